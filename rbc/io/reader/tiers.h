/* Price tiers as distributors write them: a heading for each, or all in one cell. */
#ifndef RBC_IO_READER_TIERS_H
#define RBC_IO_READER_TIERS_H

#include "rbc/io/cell/cell.h"

typedef enum {
    RBC_TIER_NONE,
    RBC_TIER_PRICED, /* `Price 10+`, `Unit cost (10-99)`, `100+ price` */
    RBC_TIER_OPEN,   /* `10+`, `Qty 10`, which might be a resource */
    RBC_TIER_RANGE   /* `10-99`, likewise */
} rbc_tier_heading;

/* `*from` is the count at which the tier starts. */
rbc_tier_heading rbc_tier_of_heading(const char *heading, int64_t *from);

/* Whether it starts like `20-180:0.005,200-:0.004` or `1+ $0.10; 10+ $0.08`. */
bool rbc_cell_has_tiers(const char *cell);

/* Takes the next tier of such a cell, and returns what follows it; NULL if there is no tier. */
const char *rbc_next_tier(const char *text, int64_t *from, char price[RBC_LONGEST_NUMBER + 1]);

#endif
