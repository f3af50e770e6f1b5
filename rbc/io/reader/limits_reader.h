/* One demand as a table of lower and upper limits: a row per resource, or a row per side. */
#ifndef RBC_IO_READER_LIMITS_READER_H
#define RBC_IO_READER_LIMITS_READER_H

#include "rbc/io/table/records.h"

/* Sets the sides that the table states, and adds them to `stated`, per resource. `reached` is as in
 * rbc_table_form. */
rbc_status rbc_limit_table_read(rbc_source *source, rbc_names *reached, rbc_demand *demand,
                                rbc_side *stated, rbc_error *err);

/* Sets the side that is asked from a filled cell. An upper limit may be `unlimited`. */
rbc_status rbc_limit_read_cell(rbc_records *records, int32_t column, rbc_asked *asked,
                               rbc_demand *demand, rbc_error *err);

#endif
