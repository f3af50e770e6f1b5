/* What a heading such as `Price (EUR per 100)` says of the prices below it. */
#ifndef RBC_IO_READER_PRICE_BASIS_H
#define RBC_IO_READER_PRICE_BASIS_H

#include "rbc/io/cell/unit.h"

typedef struct {
    int32_t currency;         /* or 0 */
    int64_t count;            /* the 100 of `per 100` or `per 100 g`; else 1 */
    char rate[RBC_UNIT_ROOM]; /* the `month` or `g` that it is per; "" for pieces */
    bool is_stated;           /* it says what it is per, if only `each` */
    bool is_per_pack;
    bool is_unclear; /* `100 pcs` may be a tier, or what the price is for */
} rbc_price_basis;

/* With `is_per`, the text is only what follows a `per`. */
rbc_price_basis rbc_price_basis_of(const char *text, bool is_per);

/* Such as `month`: prices for different ones cannot be added. */
bool rbc_rate_is_period(const char *rate);

/* Tells one currency, period, count or size of bytes that a price may be for from another. 0 if the
 * cell is none of those. */
uint64_t rbc_price_basis_key(const char *cell);

#endif
