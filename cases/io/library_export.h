/* Ranking data in the table that `rbc library export` writes. Its cases are the examples, their
 * remaining demands the features, and the components that they rank the labels. */
#ifndef RBC_CASES_IO_LIBRARY_EXPORT_H
#define RBC_CASES_IO_LIBRARY_EXPORT_H

#include "cases/io/dataset_reader.h"
#include "rbc/io/table/table.h"

bool rbc_is_library_export(const rbc_table *table);
rbc_status rbc_read_library_export(rbc_reader *reader, rbc_table *table, rbc_error *err);

#endif
