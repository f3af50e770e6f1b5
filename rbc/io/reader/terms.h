/* The cells of a catalogue's row that set its price and its rules. */
#ifndef RBC_IO_READER_TERMS_H
#define RBC_IO_READER_TERMS_H

#include "rbc/io/table/roles.h"
#include "rbc/io/table/unit.h"
#include "rbc/model/builder.h"

/* Starts as zeros, and serves every row of a catalogue. */
typedef struct {
    rbc_terms terms;
    struct rbc_tier *tiers; /* those that are price breaks */
    size_t tier_count, tier_room;
    rbc_shared_unit price_unit;
} rbc_row_terms;

void rbc_row_terms_clear(rbc_row_terms *row);

/* The column of the current row's price or, if tiers stand in for that, of its first tier. */
int32_t rbc_price_column(const rbc_roles *roles, const rbc_table *table);

/* Whether that cell is empty, or holds words such as `unavailable`. */
bool rbc_is_unpriced(const rbc_roles *roles, const rbc_table *table);

/* A bad cell goes to `faults`, with its role as its kind, and leaves the default in its place. */
rbc_status rbc_row_terms_read(rbc_row_terms *row, const rbc_roles *roles, rbc_table *table,
                              rbc_faults *faults, rbc_error *err);

/* Gives the builder's last component its breaks and links. */
rbc_status rbc_row_terms_add_rules(const rbc_row_terms *row, const rbc_roles *roles,
                                   const rbc_table *table, rbc_builder *builder, rbc_error *err);

#endif
