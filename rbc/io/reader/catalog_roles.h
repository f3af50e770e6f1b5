/* What is particular to the header of a catalogue: tiers, rival prices, and what it must have. */
#ifndef RBC_IO_READER_CATALOG_ROLES_H
#define RBC_IO_READER_CATALOG_ROLES_H

#include "rbc/io/cell/cell.h"
#include "rbc/io/cell/unit.h"
#include "rbc/io/table/faults.h"
#include "rbc/io/table/records.h"

#define RBC_CATALOG_ROLES (RBC_ROLES_UP_TO(UNIT) | RBC_ROLE(MATCH))

typedef struct {
    int32_t column;
    int64_t from;
} rbc_tier_column;

/* Without a price column, a row's first tier is its price. */
typedef struct {
    rbc_tier_column *at;
    int32_t count;
} rbc_tier_columns;

/* Settles the roles that a heading alone does not. The caller frees `tiers->at`, on failure too. */
rbc_status rbc_catalog_roles_settle(rbc_records *records, rbc_tier_columns *tiers, rbc_error *err);

/* Applies each --unit that names a column of the table. */
rbc_status rbc_catalog_roles_label(rbc_records *records, rbc_error *err);

/* Adds a fault for a missing price, and one for missing names. */
rbc_status rbc_catalog_roles_require(rbc_records *records, bool has_price, rbc_faults *faults,
                                     rbc_error *err);

/* Price tiers as distributors write them: a heading for each, or all in one cell. */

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

/* What a heading such as `Price (EUR per 100)` says of the prices below it. */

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
