/* Writes tables as an .xlsx workbook, with libxlsxwriter. */
#ifndef RBC_IO_XLSX_WORKBOOK_WRITER_H
#define RBC_IO_XLSX_WORKBOOK_WRITER_H

#include "rbc/base/error.h"

#include <stdio.h>

/* Cells are stored one after another, each as its kind, its text and a zero byte. */
enum {
    RBC_XLSX_ROW = 'r', /* starts a row of the sheet that its text names; the first is the header */
    RBC_XLSX_TEXT = 't',
    RBC_XLSX_NUMBER = 'n' /* as rbc_number_format() writes it */
};

/* Fails in a build without workbooks. */
rbc_status rbc_workbook_check_support(rbc_error *err);

/* `sheets` ends with NULL. A failed write to the stream shows in ferror(). */
rbc_status rbc_workbook_write(FILE *stream, const char *const *sheets, const char *cells,
                              size_t size, rbc_error *err);

#endif
