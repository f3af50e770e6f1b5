/* Lets a sheet of a workbook stand in for the bytes of a file. */
#ifndef RBC_IO_SHEET_BYTES_H
#define RBC_IO_SHEET_BYTES_H

#include "rbc/io/bytes.h"
#include "rbc/io/xlsx/workbook.h"

bool rbc_is_zip_archive(const rbc_bytes *file);

/* `*out` needs closing even if this fails. */
rbc_status rbc_workbook_from_bytes(rbc_bytes *file, rbc_workbook **out, rbc_error *err);

/* The sheet as CSV, named FILE[SHEET]. `*out` needs closing even if this fails. */
rbc_status rbc_sheet_bytes(const rbc_workbook *workbook, const rbc_bytes *file, const char *sheet,
                           char mark, const rbc_notes *notes, rbc_bytes **out, rbc_error *err);

#endif
