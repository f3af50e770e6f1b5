/* What is particular to the header of a catalogue: tiers, rival prices, and what it must have. */
#ifndef RBC_IO_READER_CATALOG_ROLES_H
#define RBC_IO_READER_CATALOG_ROLES_H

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

#endif
