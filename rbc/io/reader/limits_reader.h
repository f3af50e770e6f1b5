/* One demand as a table of lower and upper limits: a row per resource, or a row per side. */
#ifndef RBC_IO_READER_LIMITS_READER_H
#define RBC_IO_READER_LIMITS_READER_H

#include "rbc/io/table/unit.h"
#include "rbc/model/demand.h"

/* Sets the sides that the table states, and leaves the rest. */
rbc_status rbc_limit_table_read(rbc_source *source, rbc_demand *demand, rbc_error *err);

/* A bare number is in the catalogue's unit. Any other must have the `known` unit of the cells
 * above, or one that converts to the heading's. */
rbc_status rbc_limit_amount(rbc_table *table, int32_t column, const rbc_shared_unit *known,
                            rbc_number *out, rbc_error *err);

/* Sets one side from a filled cell of the current row. An upper limit may be `unlimited`. */
rbc_status rbc_limit_read_cell(rbc_table *table, int32_t column, int32_t resource, rbc_side side,
                               rbc_demand *demand, rbc_error *err);

#endif
