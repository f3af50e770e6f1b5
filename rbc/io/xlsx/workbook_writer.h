/* Writes tables as an .xlsx workbook, by ECMA-376. It is built in memory, so every failure shows.
 */
#ifndef RBC_IO_XLSX_WORKBOOK_WRITER_H
#define RBC_IO_XLSX_WORKBOOK_WRITER_H

#include "rbc/base/text.h"

#include <stdio.h>

typedef struct {
    const char *text; /* NULL for a number */
    double number;    /* NaN for an empty cell */
} rbc_sheet_cell;

/* Its first row is the header. */
typedef struct {
    const char *name;
    size_t rows, columns;
    rbc_sheet_cell (*cell)(const void *context, size_t row, size_t column);
    const void *context;
} rbc_sheet_table;

/* Fails in a build without workbooks. */
rbc_status rbc_workbook_check_support(rbc_error *err);

/* Adds the file's bytes to `out`. A table or a text that no sheet can hold is refused by its place.
 */
rbc_status rbc_workbook_write(const rbc_sheet_table *sheets, int count, rbc_text *out,
                              rbc_error *err);

#endif
