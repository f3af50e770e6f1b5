/* One demand as a table of lower and upper limits: a row per resource, or a row per side. */
#ifndef RBC_IO_CSV_LIMITS_READER_H
#define RBC_IO_CSV_LIMITS_READER_H

#include "rbc/io/csv/table.h"
#include "rbc/model/demand.h"

/* Sets the sides that the table states, and leaves the rest. */
rbc_status rbc_limit_table_read(rbc_source *source, rbc_demand *demand, rbc_error *err);

/* Sets one side from a filled cell of the current row. An upper limit may be `unlimited`. */
rbc_status rbc_limit_read_cell(rbc_table *table, int32_t column, int32_t resource, rbc_side side,
                               rbc_demand *demand, rbc_error *err);

#endif
