/* What the sheets of a workbook share. */
#ifndef RBC_IO_XLSX_WORKBOOK_STATE_H
#define RBC_IO_XLSX_WORKBOOK_STATE_H

#include "rbc/base/names.h"
#include "rbc/io/xlsx/package.h"
#include "rbc/io/xlsx/workbook.h"

/* Of the shared strings, and of a sheet as CSV: a few bytes of XML can stand for many of these. */
enum { RBC_MAX_SHEET_TEXT = 1 << 28 };

typedef struct {
    int32_t link; /* its number among `link_ids`, or -1 */
    bool hidden;
} rbc_sheet_entry;

struct rbc_workbook {
    rbc_text file;
    zip_t *archive;

    rbc_names link_ids;
    char **link_parts; /* NULL for a part that is no worksheet */
    size_t link_room;
    char *strings_part, *styles_part;

    rbc_names sheet_names;
    rbc_sheet_entry *sheets;
    size_t sheet_room;

    rbc_text strings; /* each ends with a zero byte */
    uint32_t *string_starts;
    size_t string_count, string_room;

    bool *is_date; /* per cell style */
    size_t style_count, style_room;
    bool counts_from_1904;
};

/* Adds the content of a <t> element on one line, with its _xHHHH_ escapes undone. */
void rbc_add_xlsx_text(rbc_text *out, const char *text);

rbc_status rbc_worksheet_read(const rbc_workbook *workbook, const char *part, char mark,
                              rbc_sheet *out, rbc_error *err);

#endif
