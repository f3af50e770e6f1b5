/* The conditions of --where, on the rows of one table. */
#ifndef RBC_IO_TABLE_FILTER_H
#define RBC_IO_TABLE_FILTER_H

#include "rbc/io/table/table.h"

/* All zeros passes every row. */
typedef struct {
    struct rbc_condition *conditions;
    int count;
} rbc_filter;

/* Needs clearing even if it fails. */
rbc_status rbc_filter_init(rbc_filter *filter, const rbc_table *table, rbc_strings conditions,
                           rbc_error *err);
void rbc_filter_clear(rbc_filter *filter);

/* Whether the current row meets them all. */
rbc_status rbc_filter_test(rbc_filter *filter, rbc_table *table, bool *passes, rbc_error *err);

#endif
