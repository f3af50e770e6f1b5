/* Turns a sheet of an .xlsx workbook into CSV, so that the one table reader serves both. */
#ifndef RBC_IO_XLSX_WORKBOOK_H
#define RBC_IO_XLSX_WORKBOOK_H

#include "rbc/base/text.h"

/* What stands in a cell whose formula was saved without a value. */
#define RBC_UNCALCULATED "#UNCALCULATED!"

typedef struct rbc_workbook rbc_workbook;

/* Takes over the file's bytes. `*out` needs closing even if this fails. Messages name no file. */
rbc_status rbc_workbook_open(rbc_text *file, rbc_workbook **out, rbc_error *err);
void rbc_workbook_close(rbc_workbook *workbook); /* accepts NULL */

/* Starts as zeros. */
typedef struct {
    const char *name;               /* lasts as long as the workbook */
    rbc_text csv;                   /* UTF-8, in which line N is row N; the caller frees it */
    int64_t hidden_row, merged_row; /* the first hidden one, and the first merged with the next */
    rbc_error others; /* if no name was given, the other sheets that could have been meant */
} rbc_sheet;

/* A NULL `name` is the first sheet that is not hidden. Numbers get the decimal mark `mark`. */
rbc_status rbc_workbook_sheet(const rbc_workbook *workbook, const char *name, char mark,
                              rbc_sheet *out, rbc_error *err);

#endif
