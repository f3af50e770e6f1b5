/* Demands as a table: a row each. */
#ifndef RBC_IO_READER_DEMANDS_READER_H
#define RBC_IO_READER_DEMANDS_READER_H

#include "rbc/base/names.h"
#include "rbc/io/source.h"
#include "rbc/io/table/records.h"
#include "rbc/io/table/sign_notes.h"
#include "rbc/model/demand.h"

typedef struct {
    const rbc_catalog *catalog;
    const rbc_sign_notes *signs;
    rbc_records records;

    int32_t (*columns)[RBC_EXACTLY + 1]; /* per resource and side, counted from 1; 0 for none */
    bool names_items, noted_empty_row;
} rbc_demand_table;

/* `reached` is as in rbc_table_form. Needs closing even if it fails. */
rbc_status rbc_demand_table_open(rbc_demand_table *demands, const rbc_catalog *catalog,
                                 const rbc_sign_notes *signs, rbc_source *source,
                                 rbc_names *reached, rbc_error *err);
void rbc_demand_table_close(rbc_demand_table *demands); /* harmless on zeros */

/* Sets what the row states, and leaves the rest. `*line` is where it stands, or 0 after the last.
 */
rbc_status rbc_demand_table_next(rbc_demand_table *demands, rbc_demand *demand, int64_t *line,
                                 rbc_error *err);

/* One demand as a table of lower and upper limits: a row per resource, or a row per side. */

/* Sets the sides that the table states, and adds them to `stated`, per resource. `reached` is as in
 * rbc_table_form. */
rbc_status rbc_limit_table_read(rbc_source *source, rbc_names *reached, rbc_demand *demand,
                                rbc_side *stated, rbc_error *err);

/* Sets the side that is asked from a filled cell. An upper limit may be `unlimited`. */
rbc_status rbc_limit_read_cell(rbc_records *records, int32_t column, rbc_asked *asked,
                               rbc_demand *demand, rbc_error *err);

#endif
