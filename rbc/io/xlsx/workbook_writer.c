#include "rbc/io/xlsx/workbook_writer.h"

#include "rbc/base/number.h"
#include "rbc/base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <xlsxwriter.h>

enum { COLUMN_WIDTH = 16 }; /* characters: most part numbers fit */

rbc_status rbc_workbook_check_support(rbc_error *err)
{
    (void)err;
    return RBC_OK;
}

static lxw_error write_cell(lxw_worksheet *sheet, lxw_row_t row, lxw_col_t column, const char *cell,
                            lxw_format *format)
{
    rbc_number number;
    if (*cell == RBC_XLSX_NUMBER && rbc_number_parse(cell + 1, &number, NULL) == RBC_OK)
        return worksheet_write_number(sheet, row, column, rbc_number_to_double(number), format);
    return worksheet_write_string(sheet, row, column, cell + 1, format);
}

static lxw_error write_sheet(lxw_workbook *workbook, const char *name, const char *cells,
                             size_t size)
{
    lxw_worksheet *sheet = workbook_add_worksheet(workbook, name);
    lxw_format *bold = workbook_add_format(workbook);
    if (!sheet || !bold)
        return LXW_ERROR_MEMORY_MALLOC_FAILED;
    format_set_bold(bold);
    worksheet_freeze_panes(sheet, 1, 0);
    lxw_error error = worksheet_set_column(sheet, 0, LXW_COL_MAX - 1, COLUMN_WIDTH, NULL);
    lxw_row_t rows = 0;
    lxw_col_t column = 0;
    bool is_ours = false;
    for (const char *cell = cells; !error && cell < cells + size; cell += strlen(cell) + 1) {
        if (*cell == RBC_XLSX_ROW) {
            is_ours = strcmp(cell + 1, name) == 0;
            rows += is_ours;
            column = 0;
        } else if (is_ours) {
            error = write_cell(sheet, rows - 1, column++, cell, rows == 1 ? bold : NULL);
        }
    }
    return error;
}

static rbc_status write_file(const char *path, const char *const *sheets, const char *cells,
                             size_t size, rbc_error *err)
{
    lxw_workbook *workbook = workbook_new(path);
    if (!workbook)
        return rbc_no_memory(err);
    lxw_error error = LXW_NO_ERROR;
    for (; !error && *sheets; sheets++)
        error = write_sheet(workbook, *sheets, cells, size);
    if (error)
        lxw_workbook_free(workbook);
    else
        error = workbook_close(workbook);
    if (error == LXW_ERROR_WORKSHEET_INDEX_OUT_OF_RANGE)
        return rbc_fail(err, RBC_ERR_RANGE, "a sheet holds at most %d rows; use --format order",
                        LXW_ROW_MAX);
    return error ? rbc_fail(err, RBC_ERR_IO, "%s", lxw_strerror(error)) : RBC_OK;
}

static rbc_status copy_file(const char *path, FILE *stream, rbc_error *err)
{
    FILE *file = fopen(path, "rb");
    char chunk[BUFSIZ];
    for (size_t size = sizeof chunk; file && size == sizeof chunk;) {
        size = fread(chunk, 1, sizeof chunk, file);
        fwrite(chunk, 1, size, stream);
    }
    rbc_status status =
        !file || ferror(file) ? rbc_fail(err, RBC_ERR_IO, "%s: %s", path, strerror(errno)) : RBC_OK;
    if (file)
        fclose(file);
    return status;
}

/* Before version 1.1.5, libxlsxwriter writes only to a path. */
rbc_status rbc_workbook_write(FILE *stream, const char *const *sheets, const char *cells,
                              size_t size, rbc_error *err)
{
    const char *folder = getenv("TMPDIR");
    char *path = rbc_format("%s/rbc-XXXXXX", folder && *folder ? folder : "/tmp");
    if (!path)
        return rbc_no_memory(err);
    int descriptor = mkstemp(path);
    rbc_status status = descriptor < 0 ? rbc_fail(err, RBC_ERR_IO, "%s: %s", path, strerror(errno))
                                       : write_file(path, sheets, cells, size, err);
    if (status == RBC_OK)
        status = copy_file(path, stream, err);
    if (descriptor >= 0) {
        close(descriptor);
        unlink(path);
    }
    free(path);
    return status;
}
