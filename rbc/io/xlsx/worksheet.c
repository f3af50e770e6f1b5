/* The cells of one sheet, as the CSV that a spreadsheet program would save. */
#include "rbc/base/array.h"
#include "rbc/base/number.h"
#include "rbc/io/xlsx/workbook_state.h"

#include <inttypes.h>
#include <time.h>

enum { MOST_ROWS = 1 << 20, MOST_COLUMNS = 1 << 14 }; /* the format's own limits */
enum { SHOWN_DIGITS = 15 };                           /* of a double, by every spreadsheet */

typedef enum { NUMBER, DATE, SHARED, BOOLEAN, STRING } cell_type;

typedef struct {
    size_t end;
    int32_t width; /* up to its last cell that holds anything */
} row_extent;

typedef struct {
    const rbc_workbook *workbook;
    rbc_sheet *sheet;
    char mark;
    rbc_text body; /* the rows, with no padding and no line ends */
    row_extent *rows;
    size_t row_count, row_room;
    int32_t width;

    int32_t column; /* of the present cell, from 1 */
    cell_type type;
    rbc_text value;
    bool has_formula, has_value, in_phonetics;
} reader;

static bool is(const char *a, const char *b)
{
    return *a == *b && strcmp(a, b) == 0;
}

static rbc_status misplaced(const reader *r, rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_INPUT, "the workbook is damaged, near row %zu", r->row_count);
}

static rbc_status too_large(rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_RANGE, "the sheet unpacks to more than 256 MB of text");
}

static rbc_status open_row(reader *r, const char **attributes, rbc_error *err)
{
    const char *given = rbc_xml_attribute(attributes, "r");
    size_t number = *given ? strtoul(given, NULL, 10) : r->row_count + 1;
    if (number <= r->row_count || number > MOST_ROWS)
        return misplaced(r, err);
    if (!rbc_reserve(r->rows, r->row_room, number))
        return rbc_no_memory(err);
    while (r->row_count < number)
        r->rows[r->row_count++] = (row_extent){r->body.length, 0};
    const char *hidden = rbc_xml_attribute(attributes, "hidden");
    if (r->sheet->hidden_row == 0 && (is(hidden, "1") || is(hidden, "true")))
        r->sheet->hidden_row = (int64_t)number;
    r->column = 0;
    return RBC_OK;
}

static cell_type type_of(const reader *r, const char **attributes)
{
    const char *type = rbc_xml_attribute(attributes, "t");
    if (*type != '\0' && !is(type, "n"))
        return is(type, "s") ? SHARED : is(type, "b") ? BOOLEAN : STRING;
    size_t style = strtoul(rbc_xml_attribute(attributes, "s"), NULL, 10);
    return style < r->workbook->style_count && r->workbook->is_date[style] ? DATE : NUMBER;
}

static rbc_status open_cell(reader *r, const char **attributes, rbc_error *err)
{
    int32_t column = 0;
    for (const char *letter = rbc_xml_attribute(attributes, "r");
         *letter >= 'A' && *letter <= 'Z' && column <= MOST_COLUMNS; letter++)
        column = 26 * column + (*letter - 'A' + 1);
    if (column == 0)
        column = r->column + 1;
    if (r->row_count == 0 || column <= r->column || column > MOST_COLUMNS)
        return misplaced(r, err);
    r->column = column;
    r->type = type_of(r, attributes);
    r->value.length = 0;
    r->has_formula = r->has_value = false;
    return RBC_OK;
}

/* A range such as B2:B4. */
static void notice_merge(reader *r, const char *range)
{
    const char *last = strchr(range, ':');
    int64_t top = strtol(range + strcspn(range, "0123456789"), NULL, 10);
    if (r->sheet->merged_row == 0 && last &&
        strtol(last + strcspn(last, "0123456789"), NULL, 10) > top)
        r->sheet->merged_row = top;
}

static rbc_status on_open(void *context, const char *name, const char **attributes, rbc_error *err)
{
    reader *r = context;
    if (is(name, "c"))
        return open_cell(r, attributes, err);
    if (is(name, "row"))
        return open_row(r, attributes, err);
    if (is(name, "mergeCell"))
        notice_merge(r, rbc_xml_attribute(attributes, "ref"));
    r->has_formula |= is(name, "f");
    r->in_phonetics |= is(name, "rPh");
    return RBC_OK;
}

static void add_quoted(rbc_text *out, const char *text)
{
    rbc_text_add(out, "\"");
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        rbc_text_add_bytes(out, text, quote + 1 - text);
        rbc_text_add(out, "\"");
    }
    rbc_text_add(out, text);
    rbc_text_add(out, "\"");
}

/* Rounds away binary noise. 1.234 becomes 1.2340, which cannot be taken for thousands. */
static const char *show_number(const char *stored, char mark, char shown[RBC_NUMBER_TEXT])
{
    double value;
    if (strlen(stored) <= SHOWN_DIGITS)
        snprintf(shown, RBC_NUMBER_TEXT, "%s", stored);
    else if (rbc_double_parse(stored, &value))
        snprintf(shown, RBC_NUMBER_TEXT, "%.*g", SHOWN_DIGITS, value);
    else
        return stored;
    char *point = strpbrk(shown, ".,");
    if (!point)
        return shown;
    *point = mark;
    const char *digits = shown + (*shown == '-');
    if (*digits != '0' && point - digits <= 3 && strlen(point + 1) == 3 && !strpbrk(point, "eE"))
        memcpy(point + 4, "0", 2);
    return shown;
}

static const char *show_date(const reader *r, const char *stored, char shown[RBC_NUMBER_TEXT])
{
    enum { EPOCH_1900 = 25569, EPOCH_1904 = 24107, LAST_DAY = 2958465, DAY = 86400 };
    double day;
    struct tm date;
    if (!rbc_double_parse(stored, &day) || day < 0 || day > LAST_DAY)
        return "####";
    time_t time = ((time_t)day - (r->workbook->counts_from_1904 ? EPOCH_1904 : EPOCH_1900)) * DAY;
    strftime(shown, RBC_NUMBER_TEXT, "%Y-%m-%d", gmtime_r(&time, &date));
    return shown;
}

/* NULL for a shared string that does not exist. */
static const char *show(reader *r, char shown[RBC_NUMBER_TEXT])
{
    const rbc_workbook *workbook = r->workbook;
    const char *stored = rbc_text_string(&r->value);
    if (*stored == '\0')
        return r->has_formula && !(r->has_value && r->type == STRING) ? RBC_UNCALCULATED : "";
    if (r->type == NUMBER)
        return show_number(stored, r->mark, shown);
    if (r->type == DATE)
        return show_date(r, stored, shown);
    if (r->type == BOOLEAN)
        return is(stored, "0") ? "FALSE" : "TRUE";
    if (r->type == STRING)
        return stored;
    size_t k = strtoul(stored, NULL, 10);
    return k < workbook->string_count ? workbook->strings.bytes + workbook->string_starts[k] : NULL;
}

static void add_commas(rbc_text *out, int32_t from_width, int32_t to_width)
{
    for (int32_t k = from_width > 0 ? from_width : 1; k < to_width; k++)
        rbc_text_add_bytes(out, ",", 1);
}

static rbc_status close_cell(reader *r, rbc_error *err)
{
    char shown[RBC_NUMBER_TEXT];
    const char *text = show(r, shown);
    row_extent *row = &r->rows[r->row_count - 1];
    if (!text || r->column <= row->width)
        return misplaced(r, err);
    if (*text == '\0')
        return RBC_OK;
    add_commas(&r->body, row->width, r->column);
    add_quoted(&r->body, text);
    *row = (row_extent){r->body.length, r->column};
    if (r->column > r->width)
        r->width = r->column;
    return r->body.length > RBC_MAX_SHEET_TEXT ? too_large(err) : RBC_OK;
}

static rbc_status on_close(void *context, const char *name, const char *text, rbc_error *err)
{
    reader *r = context;
    if (is(name, "c"))
        return close_cell(r, err);
    if (is(name, "rPh"))
        r->in_phonetics = false;
    if (is(name, "v") || (is(name, "t") && !r->in_phonetics)) {
        rbc_add_xlsx_text(&r->value, text);
        r->has_value = true;
    }
    return r->value.length > RBC_MAX_SHEET_TEXT ? too_large(err) : RBC_OK;
}

static rbc_status pad_rows(const reader *r, rbc_text *csv, rbc_error *err)
{
    for (size_t k = 0, start = 0; k < r->row_count; start = r->rows[k++].end) {
        if (r->rows[k].width > 0) {
            rbc_text_add_bytes(csv, r->body.bytes + start, r->rows[k].end - start);
            add_commas(csv, r->rows[k].width, r->width);
        }
        rbc_text_add(csv, "\n");
        if (csv->length > RBC_MAX_SHEET_TEXT)
            return too_large(err);
    }
    return csv->failed ? rbc_no_memory(err) : RBC_OK;
}

rbc_status rbc_worksheet_read(const rbc_workbook *workbook, const char *part, char mark,
                              rbc_sheet *out, rbc_error *err)
{
    reader r = {.workbook = workbook, .sheet = out, .mark = mark};
    rbc_status status =
        rbc_package_read(workbook->archive, part, (rbc_xml_handler){on_open, on_close, &r}, err);
    if (status == RBC_OK)
        status =
            r.body.failed || r.value.failed ? rbc_no_memory(err) : pad_rows(&r, &out->csv, err);
    rbc_text_clear(&r.body);
    rbc_text_clear(&r.value);
    free(r.rows);
    return status;
}
