/* Demands as a table: a row each. */
#ifndef RBC_IO_READER_DEMANDS_READER_H
#define RBC_IO_READER_DEMANDS_READER_H

#include "rbc/base/names.h"
#include "rbc/io/source.h"
#include "rbc/io/table/sign_notes.h"
#include "rbc/model/demand.h"

typedef struct rbc_demand_table rbc_demand_table;

/* `reached` is as in rbc_table_form. */
rbc_status rbc_demand_table_open(const rbc_catalog *catalog, const rbc_sign_notes *signs,
                                 rbc_source *source, rbc_names *reached, rbc_demand_table **out,
                                 rbc_error *err);
void rbc_demand_table_close(rbc_demand_table *demands); /* accepts NULL */

bool rbc_demand_table_names_items(const rbc_demand_table *demands);

/* Sets what the row states, and leaves the rest. `*line` is where it stands, or 0 after the last.
 */
rbc_status rbc_demand_table_next(rbc_demand_table *demands, rbc_demand *demand, int64_t *line,
                                 rbc_error *err);

/* From now on, no quoted cell has a line break. */
void rbc_demand_table_keep_to_lines(rbc_demand_table *demands);

/* After a failure that set no line: whether the next row can be read all the same. */
bool rbc_demand_table_can_go_on(const rbc_demand_table *demands);

#endif
