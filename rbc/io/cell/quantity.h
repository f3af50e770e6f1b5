/* A number with what is written around it, such as `4.0 GiB`, `$0.08 hourly` or `7' 6"`. */
#ifndef RBC_IO_CELL_QUANTITY_H
#define RBC_IO_CELL_QUANTITY_H

#include "rbc/io/cell/cell.h"
#include "rbc/io/cell/unit.h"

typedef struct {
    rbc_number value;
    char unit[RBC_UNIT_ROOM]; /* or "" */
    int32_t currency;         /* or 0 */
    bool is_compound;         /* it was in several units, and `unit` is rbc's choice */
    bool is_restored;         /* it was taken for a fraction that a program had rounded */
} rbc_quantity;

/* How to read one. */
enum {
    RBC_AS_PRICE = 1, /* which is never a fraction */
    RBC_AS_EXACT = 2  /* which no program has rounded */
};

/* Whether it is one with either decimal mark. */
bool rbc_is_quantity(const char *text);

/* The only decimal mark with which it is one, or RBC_DECIMAL_AUTO. `*is_ambiguous` says whether
 * the mark changes its value, as that of `1,234`. */
rbc_decimal rbc_quantity_mark(const char *text, bool *is_ambiguous);

/* A message gives the text; the caller adds the place. */
rbc_status rbc_quantity_read(const char *text, rbc_decimal mark, unsigned how, rbc_quantity *out,
                             rbc_error *err);

/* The short way for what a program wrote: a bare number with a decimal point. False for others. */
bool rbc_quantity_read_plain(const char *text, unsigned how, rbc_quantity *out);

rbc_status rbc_refuse_ambiguous_mark(const char *text, rbc_error *err);

#endif
