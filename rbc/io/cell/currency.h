/* Currencies, however they are written. A code tells one from another, and 0 is none. */
#ifndef RBC_IO_CELL_CURRENCY_H
#define RBC_IO_CELL_CURRENCY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The length of the sign or name that `text` starts with, or 0. Cents are none. */
size_t rbc_currency_at(const char *text, int32_t *code);

/* The code of a sign or name such as `€` or `usd` with nothing after it, or 0. */
int32_t rbc_currency_of(const char *text);

/* Whether an amount in the `stated` currency may be shown in that way, as CAD are with a `$`. */
bool rbc_currency_shows_as(int32_t stated, int32_t shown);

#endif
