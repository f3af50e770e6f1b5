/* libzip makes the archive. libxlsxwriter is of no use here: it reports neither a failed write of
 * its temporary files nor a lack of memory. */
#include "rbc/io/xlsx/workbook_writer.h"

#include <math.h>
#include <stdlib.h>
#include <utf8proc.h>
#include <zip.h>

enum { MOST_ROWS = 1048576, MOST_COLUMNS = 16384, LONGEST_TEXT = 32767 /* in UTF-16 */ };

#define DECLARATION "<?xml version='1.0' encoding='UTF-8' standalone='yes'?>\n"
#define SCHEMAS "http://schemas.openxmlformats.org/"
#define SPREADSHEET "xmlns='" SCHEMAS "spreadsheetml/2006/main'"
#define RELATION SCHEMAS "officeDocument/2006/relationships"
#define RELATIONSHIPS DECLARATION "<Relationships xmlns='" SCHEMAS "package/2006/relationships'>"
#define PART_TYPE "application/vnd.openxmlformats-officedocument.spreadsheetml."

/* Style 1 is bold. */
static const char styles[] = DECLARATION
    "<styleSheet " SPREADSHEET "><fonts count='2'><font><sz val='11'/><name val='Calibri'/></font>"
    "<font><b/><sz val='11'/><name val='Calibri'/></font></fonts><fills count='2'><fill>"
    "<patternFill patternType='none'/></fill><fill><patternFill patternType='gray125'/></fill>"
    "</fills><borders count='1'><border/></borders><cellStyleXfs count='1'><xf/></cellStyleXfs>"
    "<cellXfs count='2'><xf xfId='0'/><xf fontId='1' xfId='0' applyFont='1'/></cellXfs>"
    "<cellStyles count='1'><cellStyle name='Normal' xfId='0' builtinId='0'/></cellStyles>"
    "</styleSheet>";

/* The header stays in view, and the columns are wide enough for most part numbers. */
static const char sheet_start[] = DECLARATION
    "<worksheet " SPREADSHEET "><sheetViews><sheetView workbookViewId='0'>"
    "<pane ySplit='1' topLeftCell='A2' activePane='bottomLeft' state='frozen'/></sheetView>"
    "</sheetViews><sheetFormatPr defaultColWidth='16.7' defaultRowHeight='15'/><sheetData>";

rbc_status rbc_workbook_check_support(rbc_error *err)
{
    (void)err;
    return RBC_OK;
}

/* As in AB12. */
static void add_reference(rbc_text *xml, size_t row, size_t column)
{
    char letters[4] = "", *first = &letters[3];
    for (size_t rest = column + 1; rest > 0; rest = (rest - 1) / 26)
        *--first = (char)('A' + (rest - 1) % 26);
    rbc_text_add(xml, first);
    rbc_text_add_integer(xml, (int64_t)row + 1, 1);
}

static bool looks_like_escape(const char *text)
{
    return strncmp(text, "_x", 2) == 0 && strspn(text + 2, "0123456789abcdefABCDEF") == 4 &&
           text[6] == '_';
}

/* What XML cannot hold is written as in _xFFFF_. Returns the text's length in UTF-16. */
static size_t add_string(rbc_text *xml, const char *text)
{
    size_t units = 0;
    for (utf8proc_ssize_t length; *text; text += length > 0 ? length : 1) {
        utf8proc_int32_t code;
        length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
        units += code > 0xffff ? 2 : 1;
        if (length < 0)
            rbc_text_add(xml, "\uFFFD");
        else if (code == '<' || code == '>' || code == '&' || code == '\r')
            rbc_text_print(xml, "&#%d;", code);
        else if ((code < ' ' && code != '\t' && code != '\n') || code == 0xfffe || code == 0xffff ||
                 looks_like_escape(text))
            rbc_text_print(xml, "_x%04X_", (unsigned)code);
        else
            rbc_text_add_bytes(xml, text, length);
    }
    return units;
}

static void add_number(rbc_text *xml, double number)
{
    if (fabs(number) < 0x1p53 && number == floor(number))
        rbc_text_add_integer(xml, (int64_t)number, 1);
    else
        rbc_text_print(xml, "%.17g", number);
}

static rbc_status refuse_text(const rbc_sheet_table *sheet, size_t row, size_t column,
                              rbc_error *err)
{
    rbc_text place = {0};
    add_reference(&place, row, column);
    rbc_error_set(err,
                  "%s!%s, under '%.60s': the text '%.40s...' is longer than the %d characters that "
                  "a workbook's cell holds; write CSV instead",
                  sheet->name, rbc_text_string(&place), sheet->cell(sheet->context, 0, column).text,
                  sheet->cell(sheet->context, row, column).text, LONGEST_TEXT);
    rbc_text_clear(&place);
    return RBC_ERR_RANGE;
}

/* False if its text is too long. */
static bool add_cell(rbc_text *xml, size_t row, size_t column, rbc_sheet_cell cell)
{
    if (cell.text ? !*cell.text : !isfinite(cell.number))
        return true;
    rbc_text_add(xml, row == 0 ? "<c s='1' r='" : "<c r='");
    add_reference(xml, row, column);
    if (!cell.text) {
        rbc_text_add(xml, "'><v>");
        add_number(xml, cell.number);
        rbc_text_add(xml, "</v></c>");
        return true;
    }
    rbc_text_add(xml, "' t='inlineStr'><is><t xml:space='preserve'>");
    size_t length = add_string(xml, cell.text);
    rbc_text_add(xml, "</t></is></c>");
    return length <= LONGEST_TEXT;
}

static rbc_status add_sheet(rbc_text *xml, const rbc_sheet_table *sheet, rbc_error *err)
{
    if (sheet->rows > MOST_ROWS || sheet->columns > MOST_COLUMNS)
        return rbc_fail(err, RBC_ERR_RANGE,
                        "%s: a sheet holds at most %d rows and %d columns; write CSV instead",
                        sheet->name, MOST_ROWS, MOST_COLUMNS);
    rbc_text_add(xml, sheet_start);
    for (size_t row = 0; row < sheet->rows && !xml->failed; row++) {
        rbc_text_print(xml, "<row r='%zu'>", row + 1);
        for (size_t column = 0; column < sheet->columns; column++)
            if (!add_cell(xml, row, column, sheet->cell(sheet->context, row, column)))
                return refuse_text(sheet, row, column, err);
        rbc_text_add(xml, "</row>");
    }
    rbc_text_add(xml, "</sheetData></worksheet>");
    return RBC_OK;
}

/* Takes over the text. In memory, only a lack of it makes libzip fail. */
static bool add_part(zip_t *archive, const char *name, rbc_text *xml)
{
    enum { FAST = 3 }; /* of zlib's levels */
    zip_source_t *source =
        xml->failed ? NULL : zip_source_buffer(archive, xml->bytes, xml->length, 1);
    if (source)
        *xml = (rbc_text){0};
    rbc_text_clear(xml);
    zip_int64_t index = source ? zip_file_add(archive, name, source, 0) : -1;
    if (index < 0)
        zip_source_free(source);
    return index >= 0 && zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, FAST) == 0;
}

static bool add_content_types(zip_t *archive, int sheets)
{
    rbc_text xml = {0};
    rbc_text_add(&xml, DECLARATION
                 "<Types xmlns='" SCHEMAS "package/2006/content-types'><Default Extension='rels' "
                 "ContentType='application/vnd.openxmlformats-package.relationships+xml'/>"
                 "<Override PartName='/xl/workbook.xml' ContentType='" PART_TYPE "sheet.main+xml'/>"
                 "<Override PartName='/xl/styles.xml' ContentType='" PART_TYPE "styles+xml'/>");
    for (int k = 1; k <= sheets; k++)
        rbc_text_print(&xml,
                       "<Override PartName='/xl/worksheets/sheet%d.xml' ContentType='" PART_TYPE
                       "worksheet+xml'/>",
                       k);
    rbc_text_add(&xml, "</Types>");
    return add_part(archive, "[Content_Types].xml", &xml);
}

static bool add_relationships(zip_t *archive, int sheets)
{
    rbc_text xml = {0};
    rbc_text_add(&xml, RELATIONSHIPS "<Relationship Id='rId1' Type='" RELATION "/officeDocument' "
                                     "Target='xl/workbook.xml'/></Relationships>");
    if (!add_part(archive, "_rels/.rels", &xml))
        return false;
    rbc_text_add(&xml, RELATIONSHIPS);
    for (int k = 1; k <= sheets; k++)
        rbc_text_print(&xml,
                       "<Relationship Id='rId%d' Type='" RELATION
                       "/worksheet' Target='worksheets/sheet%d.xml'/>",
                       k, k);
    rbc_text_print(&xml,
                   "<Relationship Id='rId%d' Type='" RELATION
                   "/styles' Target='styles.xml'/></Relationships>",
                   sheets + 1);
    return add_part(archive, "xl/_rels/workbook.xml.rels", &xml);
}

static bool add_workbook_and_styles(zip_t *archive, const rbc_sheet_table *sheets, int count)
{
    rbc_text xml = {0};
    rbc_text_add(&xml, DECLARATION "<workbook " SPREADSHEET " xmlns:r='" RELATION "'>"
                                   "<bookViews><workbookView/></bookViews><sheets>");
    for (int k = 1; k <= count; k++)
        rbc_text_print(&xml, "<sheet name='%s' sheetId='%d' r:id='rId%d'/>", sheets[k - 1].name, k,
                       k);
    rbc_text_add(&xml, "</sheets></workbook>");
    if (!add_part(archive, "xl/workbook.xml", &xml))
        return false;
    rbc_text_add(&xml, styles);
    return add_part(archive, "xl/styles.xml", &xml);
}

static rbc_status add_parts(zip_t *archive, const rbc_sheet_table *sheets, int count,
                            rbc_error *err)
{
    if (!add_content_types(archive, count) || !add_relationships(archive, count) ||
        !add_workbook_and_styles(archive, sheets, count))
        return rbc_no_memory(err);
    for (int k = 0; k < count; k++) {
        char name[48];
        snprintf(name, sizeof name, "xl/worksheets/sheet%d.xml", k + 1);
        RBC_LOCAL(rbc_text_clear) rbc_text xml = {0};
        RBC_TRY(add_sheet(&xml, &sheets[k], err));
        if (!add_part(archive, name, &xml))
            return rbc_no_memory(err);
    }
    return RBC_OK;
}

static bool copy_bytes(zip_source_t *file, rbc_text *out)
{
    if (zip_source_open(file) != 0)
        return false;
    char chunk[BUFSIZ];
    zip_int64_t size;
    while ((size = zip_source_read(file, chunk, sizeof chunk)) > 0)
        rbc_text_add_bytes(out, chunk, size);
    zip_source_close(file);
    return size == 0 && !out->failed;
}

rbc_status rbc_workbook_write(const rbc_sheet_table *sheets, int count, rbc_text *out,
                              rbc_error *err)
{
    zip_source_t *file = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *archive = file ? zip_open_from_source(file, ZIP_TRUNCATE, NULL) : NULL;
    if (!archive) {
        zip_source_free(file);
        return rbc_no_memory(err);
    }
    zip_source_keep(file);
    rbc_status status = add_parts(archive, sheets, count, err);
    bool is_closed = status == RBC_OK && zip_close(archive) == 0;
    if (!is_closed)
        zip_discard(archive);
    if (status == RBC_OK && !(is_closed && copy_bytes(file, out)))
        status = rbc_no_memory(err);
    zip_source_free(file);
    return status;
}
