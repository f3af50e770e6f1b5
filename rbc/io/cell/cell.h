/* One cell of a table: its padding, and the many ways in which people write a number in it. */
#ifndef RBC_IO_CELL_CELL_H
#define RBC_IO_CELL_CELL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What stands in a cell whose formula was saved without a value. */
#define RBC_UNCALCULATED "#UNCALCULATED!"

typedef enum { RBC_DECIMAL_AUTO, RBC_DECIMAL_POINT, RBC_DECIMAL_COMMA } rbc_decimal;

typedef enum {
    RBC_CELL_EMPTY,
    RBC_CELL_NUMBER,
    RBC_CELL_ALMOST, /* meant as a number: `8 GB`, `15%`, `#DIV/0!`, `NaN` */
    RBC_CELL_TEXT
} rbc_cell_kind;

enum { RBC_LONGEST_NUMBER = 200 };

typedef struct {
    char plain[RBC_LONGEST_NUMBER + 2]; /* as rbc_number_parse() takes it */
    int32_t currency;                   /* tells one from another; 0 for none */
} rbc_cell_number;

/* Cuts spaces of any kind from both ends of `start` .. `end`, and terminates what is left. */
char *rbc_trim_spaces(char *start, char *end);

/* Turns each space of any kind, but for a tab, into a plain one. Returns the new length. */
size_t rbc_plain_spaces(char *text, size_t length);

/* Reads the cell with that decimal mark, and the other as a separator of thousands. */
bool rbc_cell_read(const char *cell, rbc_decimal mark, rbc_cell_number *out);

rbc_cell_kind rbc_cell_classify(const char *cell);

/* What a formula leaves when it fails or was never calculated, such as `#REF!`. */
bool rbc_cell_is_error(const char *cell);

/* What to add to "is not a number"; may be "". */
const char *rbc_cell_advice(const char *cell);

/* In any letter case. `words` ends with NULL, or is NULL. */
bool rbc_is_among(const char *text, const char *const *words);
#define RBC_IS_AMONG(text, ...) rbc_is_among(text, (const char *const[]){__VA_ARGS__, NULL})

/* Text such as `n/a`, which may stand in a column of any kind. */
bool rbc_cell_is_placeholder(const char *cell);
bool rbc_cell_is_sold_out(const char *cell);
bool rbc_cell_is_unlimited(const char *cell);

/* Currencies, however they are written. A code tells one from another, and 0 is none. */

/* The length of the sign or name that `text` starts with, or 0. Cents are none. */
size_t rbc_currency_at(const char *text, int32_t *code);

/* The code of a sign or name such as `€` or `usd` with nothing after it, or 0. */
int32_t rbc_currency_of(const char *text);

/* Whether an amount in the `stated` currency may be shown in that way, as CAD are with a `$`. */
bool rbc_currency_shows_as(int32_t stated, int32_t shown);

#endif
