/* The conditions of --where, on the rows of one table. */
#ifndef RBC_IO_TABLE_FILTER_H
#define RBC_IO_TABLE_FILTER_H

#include "rbc/io/table/columns.h"

/* All zeros passes every row. */
typedef struct {
    struct rbc_condition *conditions;
    int count;
} rbc_filter;

/* Takes the conditions on columns of this table. Needs clearing even if it fails. */
rbc_status rbc_filter_init(rbc_filter *filter, const rbc_columns *columns,
                           const rbc_table_form *form, rbc_error *err);
void rbc_filter_clear(rbc_filter *filter);

/* Whether the current row meets them all. */
rbc_status rbc_filter_test(rbc_filter *filter, const rbc_columns *columns, bool *passes,
                           rbc_error *err);

/* Whether a condition is on that column; with `by_equality`, one with `=`. */
bool rbc_filter_tests(const rbc_filter *filter, int32_t column, bool by_equality);

/* Refuses a --where that has reached no table. */
rbc_status rbc_filter_require(const rbc_columns *columns, const rbc_table_form *form,
                              rbc_error *err);

#endif
