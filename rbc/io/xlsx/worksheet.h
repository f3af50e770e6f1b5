/* Reads one sheet, with what the sheets of a workbook share. */
#ifndef RBC_IO_XLSX_WORKSHEET_H
#define RBC_IO_XLSX_WORKSHEET_H

#include "rbc/base/names.h"
#include "rbc/io/xlsx/number_style.h"
#include "rbc/io/xlsx/package.h"
#include "rbc/io/xlsx/workbook.h"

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
    char *main_part, *strings_part, *styles_part;

    rbc_names sheet_names;
    rbc_sheet_entry *sheets;
    size_t sheet_room;

    rbc_text strings; /* each ends with a zero byte */
    uint32_t *string_starts;
    size_t string_count, string_room;

    rbc_number_style *styles; /* per cell style */
    size_t style_count, style_room;
    bool counts_from_1904;
    bool awaits_calculation; /* its writer could not calculate, and left zeros for the results */
};

/* Adds the content of a <t> element on one line, with its _xHHHH_ escapes undone. */
void rbc_add_xlsx_text(rbc_text *out, const char *text);

rbc_status rbc_worksheet_read(const rbc_workbook *workbook, const char *part, rbc_grid *out,
                              rbc_error *err);

#endif
