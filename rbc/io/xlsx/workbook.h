/* The sheets of an .xlsx workbook, as typed cells. */
#ifndef RBC_IO_XLSX_WORKBOOK_H
#define RBC_IO_XLSX_WORKBOOK_H

#include "rbc/io/cell/grid.h"

typedef struct rbc_workbook rbc_workbook;

/* Takes over the file's bytes. `*out` needs closing even if this fails. Messages name no file. */
rbc_status rbc_workbook_open(rbc_text *file, rbc_workbook **out, rbc_error *err);
void rbc_workbook_close(rbc_workbook *workbook); /* accepts NULL */

/* Starts as zeros. */
typedef struct {
    const char *name; /* lasts as long as the workbook */
    rbc_grid grid;    /* the caller clears it */
    rbc_error others; /* if no name was given, the other sheets that could have been meant */
} rbc_sheet;

/* A NULL `name` is the first sheet that is not hidden. */
rbc_status rbc_workbook_sheet(const rbc_workbook *workbook, const char *name, rbc_sheet *out,
                              rbc_error *err);

#endif
