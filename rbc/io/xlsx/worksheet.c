/* The cells of one sheet, as a spreadsheet program shows them, but unrounded. */
#include "rbc/io/xlsx/worksheet.h"

#include "rbc/base/array.h"
#include "rbc/io/cell/cell.h"

#include <time.h>
#include <utf8proc.h>

enum { MOST_ROWS = 1 << 20, MOST_COLUMNS = 1 << 14 }; /* the format's own limits */
enum { SHOWN_DIGITS = 15 };                           /* of a double, by every spreadsheet */
enum { SHOWN_ROOM = RBC_NUMBER_TEXT + 2 * RBC_UNIT_ROOM };

typedef enum { NUMBER, SHARED, BOOLEAN, STRING, INLINE } cell_type;

typedef struct {
    const rbc_workbook *workbook;
    rbc_grid *grid;
    rbc_grid_range *merges;
    size_t merge_count, merge_room;
    int32_t described_columns;
    bool in_data; /* elsewhere, a <row> says where a control is drawn */

    int32_t column; /* of the present cell, from 1 */
    cell_type type;
    const rbc_number_style *style;
    rbc_text value;
    bool in_cell, has_formula, has_value, in_phonetics;
} reader;

static bool is(const char *a, const char *b)
{
    return *a == *b && strcmp(a, b) == 0;
}

void rbc_add_xlsx_text(rbc_text *out, const char *text)
{
    enum { ESCAPE_LENGTH = sizeof "_x000D_" - 1 };
    while (*text != '\0') {
        size_t plain = strcspn(text, "_\r\n");
        rbc_text_add_bytes(out, text, plain);
        text += plain;
        if (strncmp(text, "_x", 2) == 0 && strspn(text + 2, "0123456789ABCDEFabcdef") == 4 &&
            text[6] == '_') {
            int32_t code = (int32_t)strtol(text + 2, NULL, 16);
            utf8proc_uint8_t bytes[4];
            if (code < ' ' || !utf8proc_codepoint_valid(code))
                code = code < ' ' ? ' ' : U'\ufffd';
            rbc_text_add_bytes(out, (char *)bytes, utf8proc_encode_char(code, bytes));
            text += ESCAPE_LENGTH;
        } else if (*text != '\0') {
            rbc_text_add(out, *text++ == '_' ? "_" : " ");
        }
    }
}

static rbc_status misplaced(const reader *r, rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_INPUT, "the workbook is damaged, near row %zu",
                    r->grid->row_count);
}

/* To shrink it to nothing is to hide it too. */
static bool is_hidden(const char **attributes, const char *size_name)
{
    const char *hidden = rbc_xml_attribute(attributes, "hidden");
    return is(hidden, "1") || is(hidden, "true") ||
           is(rbc_xml_attribute(attributes, size_name), "0");
}

static rbc_status open_row(reader *r, const char **attributes, rbc_error *err)
{
    const char *given = rbc_xml_attribute(attributes, "r");
    size_t number = *given ? strtoul(given, NULL, 10) : r->grid->row_count + 1;
    if (number <= r->grid->row_count || number > MOST_ROWS || r->in_cell)
        return misplaced(r, err);
    while (r->grid->row_count < number - 1)
        RBC_TRY(rbc_grid_add_row(r->grid, false, err));
    r->column = 0;
    return rbc_grid_add_row(r->grid, is_hidden(attributes, "ht"), err);
}

static rbc_status describe_columns(reader *r, const char **attributes, rbc_error *err)
{
    if (!is_hidden(attributes, "width"))
        return RBC_OK;
    bool **hidden = &r->grid->hidden_columns;
    if (r->described_columns++ == MOST_COLUMNS)
        return misplaced(r, err);
    if (!*hidden && !(*hidden = calloc(MOST_COLUMNS, sizeof **hidden)))
        return rbc_no_memory(err);
    long first = strtol(rbc_xml_attribute(attributes, "min"), NULL, 10);
    long last = strtol(rbc_xml_attribute(attributes, "max"), NULL, 10);
    for (long column = first; column >= 1 && column <= last && column <= MOST_COLUMNS; column++)
        (*hidden)[column - 1] = true;
    return RBC_OK;
}

/* Reads a place such as B12, from 1, and returns what follows. A part that it lacks is 0. */
static const char *scan_place(const char *text, int32_t *column, int32_t *row)
{
    for (*column = 0; *text >= 'A' && *text <= 'Z' && *column <= MOST_COLUMNS; text++)
        *column = 26 * *column + (*text - 'A' + 1);
    for (*row = 0; *text >= '0' && *text <= '9' && *row <= MOST_ROWS; text++)
        *row = 10 * *row + (*text - '0');
    return text;
}

static cell_type type_of(const char *type)
{
    if (*type == '\0' || is(type, "n"))
        return NUMBER;
    if (is(type, "s"))
        return SHARED;
    if (is(type, "b"))
        return BOOLEAN;
    return is(type, "inlineStr") ? INLINE : STRING;
}

static rbc_status open_cell(reader *r, const char **attributes, rbc_error *err)
{
    static const rbc_number_style general;
    int32_t column, row;
    scan_place(rbc_xml_attribute(attributes, "r"), &column, &row);
    if (column == 0)
        column = r->column + 1;
    if (r->grid->row_count == 0 || column <= r->column || column > MOST_COLUMNS || r->in_cell)
        return misplaced(r, err);
    size_t style = strtoul(rbc_xml_attribute(attributes, "s"), NULL, 10);
    r->column = column;
    r->type = type_of(rbc_xml_attribute(attributes, "t"));
    r->style = style < r->workbook->style_count ? &r->workbook->styles[style] : &general;
    r->value.length = 0;
    r->in_cell = true;
    r->has_formula = r->has_value = false;
    return RBC_OK;
}

/* A range such as B2:B4. */
static rbc_status add_merge(reader *r, const char *text, rbc_error *err)
{
    int32_t left, top, right, bottom;
    text = scan_place(text, &left, &top);
    if (*text != ':' || left == 0 || top == 0)
        return RBC_OK;
    scan_place(text + 1, &right, &bottom);
    if (right < left)
        return RBC_OK;
    if (!rbc_reserve(r->merges, r->merge_room, r->merge_count + 1))
        return rbc_no_memory(err);
    r->merges[r->merge_count++] = (rbc_grid_range){top - 1, left - 1, bottom - 1, right - 1};
    return RBC_OK;
}

static rbc_status on_open(void *context, const char *name, const char **attributes, rbc_error *err)
{
    reader *r = context;
    r->in_data |= is(name, "sheetData");
    if (r->in_data && is(name, "c"))
        return open_cell(r, attributes, err);
    if (r->in_data && is(name, "row"))
        return open_row(r, attributes, err);
    if (is(name, "col"))
        return describe_columns(r, attributes, err);
    if (is(name, "mergeCell"))
        return add_merge(r, rbc_xml_attribute(attributes, "ref"), err);
    if (is(name, "is")) { /* which has the last word over a <v> beside it */
        r->type = INLINE;
        r->value.length = 0;
    }
    r->has_formula |= is(name, "f");
    r->in_phonetics |= is(name, "rPh");
    return RBC_OK;
}

/* Rounds away binary noise, but not the digits that show a fraction. */
static void show_digits(double value, char shown[RBC_NUMBER_TEXT])
{
    rbc_number fraction;
    bool is_fraction;
    snprintf(shown, RBC_NUMBER_TEXT, "%.*g", SHOWN_DIGITS + 2, value);
    if (rbc_number_parse_printed(shown, false, &fraction, &is_fraction, NULL) != RBC_OK ||
        !is_fraction || rbc_number_is_decimal(fraction))
        snprintf(shown, RBC_NUMBER_TEXT, "%.*g", SHOWN_DIGITS, value);
}

static const char *show_date(const reader *r, double day, char shown[SHOWN_ROOM])
{
    enum { EPOCH_1900 = 25569, EPOCH_1904 = 24107, LAST_DAY = 2958465, DAY = 86400 };
    struct tm date;
    if (day < 0 || day > LAST_DAY)
        return "####";
    time_t time = ((time_t)day - (r->workbook->counts_from_1904 ? EPOCH_1904 : EPOCH_1900)) * DAY;
    strftime(shown, SHOWN_ROOM, "%Y-%m-%d", gmtime_r(&time, &date));
    return shown;
}

static const char *show_number(const reader *r, const char *stored, char shown[SHOWN_ROOM],
                               unsigned *flags)
{
    const rbc_number_style *style = r->style;
    const char *unit = style->unit;
    char digits[RBC_NUMBER_TEXT];
    double value;
    if (style->shown_as != RBC_SHOWN_PLAIN || strlen(stored) > SHOWN_DIGITS) {
        if (!rbc_double_parse(stored, &value))
            return stored;
        if (style->shown_as == RBC_SHOWN_DATE)
            return show_date(r, value, shown);
        if (style->shown_as == RBC_SHOWN_PERCENT) {
            value *= 100;
            unit = "%";
        } else if (style->shown_as == RBC_SHOWN_TIME) {
            value *= 24;
            unit = "h";
            *flags |= RBC_CELL_COMPOUND;
        }
        show_digits(value, digits);
        stored = digits;
    }
    *flags |= RBC_CELL_TYPED;
    char *end = stpcpy(stpcpy(shown, style->currency), stored);
    if (*unit != '\0')
        stpcpy(stpcpy(end, *unit == '%' ? "" : " "), unit);
    return shown;
}

/* NULL for a shared string that does not exist. */
static const char *show(reader *r, char shown[SHOWN_ROOM], unsigned *flags)
{
    const rbc_workbook *workbook = r->workbook;
    const char *stored = rbc_text_string(&r->value);
    bool is_blank = *stored == '\0' && !(r->has_value && r->type >= STRING);
    if (r->has_formula && (is_blank || (workbook->awaits_calculation && is(stored, "0"))))
        return RBC_UNCALCULATED;
    if (*stored == '\0' || r->type >= STRING)
        return stored;
    if (r->type == NUMBER)
        return show_number(r, stored, shown, flags);
    if (r->type == BOOLEAN)
        return is(stored, "0") ? "FALSE" : "TRUE";
    size_t k = strtoul(stored, NULL, 10);
    return k < workbook->string_count ? workbook->strings.bytes + workbook->string_starts[k] : NULL;
}

static rbc_status close_cell(reader *r, rbc_error *err)
{
    char shown[SHOWN_ROOM];
    unsigned flags = 0;
    const char *text = show(r, shown, &flags);
    r->in_cell = false;
    if (r->value.failed)
        return rbc_no_memory(err);
    if (!text)
        return misplaced(r, err);
    /* To strike out its name is to hide a row. A later cell may just be an old price. */
    size_t row = r->grid->row_count - 1;
    if (r->style->is_struck && *text != '\0' &&
        r->grid->cell_count == rbc_grid_row_start(r->grid, row))
        r->grid->rows[row].is_hidden = true;
    return rbc_grid_add_cell(r->grid, r->column - 1, text, flags, err);
}

static rbc_status on_close(void *context, const char *name, const char *text, rbc_error *err)
{
    reader *r = context;
    if (r->in_cell && is(name, "c"))
        return close_cell(r, err);
    if (is(name, "sheetData"))
        r->in_data = false;
    if (is(name, "rPh"))
        r->in_phonetics = false;
    bool is_value = is(name, "v") ? !r->has_value : is(name, "t") && !r->in_phonetics;
    if (r->in_cell && is_value) {
        rbc_add_xlsx_text(&r->value, text);
        r->has_value = true;
    }
    return r->value.length > RBC_MAX_GRID ? misplaced(r, err) : RBC_OK;
}

rbc_status rbc_worksheet_read(const rbc_workbook *workbook, const char *part, rbc_grid *out,
                              rbc_error *err)
{
    reader r = {.workbook = workbook, .grid = out};
    rbc_status status =
        rbc_package_read(workbook->archive, part, (rbc_xml_handler){on_open, on_close, &r}, err);
    if (status == RBC_OK)
        status = rbc_grid_merge(out, r.merges, r.merge_count, err);
    rbc_text_clear(&r.value);
    free(r.merges);
    return status;
}
