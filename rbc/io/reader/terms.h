/* The cells of a catalogue's row that set its price and its rules. */
#ifndef RBC_IO_READER_TERMS_H
#define RBC_IO_READER_TERMS_H

#include "rbc/io/reader/catalog_roles.h"
#include "rbc/model/builder.h"

/* Starts as zeros, and serves every row of a catalogue. */
typedef struct {
    rbc_terms terms; /* but for what the next two say */
    rbc_extent extent;
    rbc_share share;
    struct rbc_tier *tiers; /* those that are price breaks */
    size_t tier_count, tier_room;

    /* What all the prices so far have in common. */
    int32_t currency;
    bool has_rate; /* which may be "" */
    char rate[2 * RBC_UNIT_ROOM];

    struct rbc_money_column *money; /* per column of the present table */
} rbc_row_terms;

void rbc_row_terms_clear(rbc_row_terms *row);

/* To be called for each table, before its first row is read. */
rbc_status rbc_row_terms_begin(rbc_row_terms *row, const rbc_table *table, rbc_error *err);

/* The column of the current row's price or, if tiers stand in for that, of its first tier. */
int32_t rbc_price_column(const rbc_columns *columns, const rbc_tier_columns *tiers);

/* Whether a price's cell is empty, or holds words such as `unavailable`. */
bool rbc_is_no_price(const char *cell);

/* A bad cell goes to `faults`, with its role as its kind, and leaves the default in its place. */
rbc_status rbc_row_terms_read(rbc_row_terms *row, rbc_records *records,
                              const rbc_tier_columns *tiers, rbc_faults *faults, rbc_error *err);

/* Gives the builder's last component its extent, breaks and links. */
rbc_status rbc_row_terms_add_rules(const rbc_row_terms *row, const rbc_columns *columns,
                                   rbc_builder *builder, rbc_error *err);

#endif
