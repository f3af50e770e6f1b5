/* The rows at the foot of a catalogue that have no price, and are called minimum or maximum. */
#ifndef RBC_IO_READER_LIMIT_ROWS_H
#define RBC_IO_READER_LIMIT_ROWS_H

#include "rbc/io/reader/resource_columns.h"
#include "rbc/model/demand.h"

/* All zeros is an empty one. */
typedef struct {
    struct rbc_stated_limit *limits;
    size_t count, room;
    rbc_side sides; /* of the rows so far */
    rbc_side side;  /* of the current row, or RBC_NO_SIDE if it is no row of limits */
    int32_t label;  /* the column that says so */
    int64_t line;   /* of the first */
} rbc_limit_rows;

/* Sets `side` for the table's current row. A priced row below the limits is an error. */
rbc_status rbc_limit_rows_enter(rbc_limit_rows *rows, const rbc_table *table, int32_t name_column,
                                int32_t price_column, rbc_error *err);

/* Takes the cells of such a row.  */
rbc_status rbc_limit_rows_read(rbc_limit_rows *rows, rbc_records *records,
                               const rbc_resource_columns *all, rbc_error *err);

/* Gives the catalogue its limits, if there were any. */
rbc_status rbc_limit_rows_attach(const rbc_limit_rows *rows, const rbc_resource_columns *all,
                                 rbc_catalog *catalog, rbc_error *err);

void rbc_limit_rows_clear(rbc_limit_rows *rows);

#endif
