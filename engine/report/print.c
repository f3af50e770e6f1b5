#include "engine/report/print.h"

#include "rbc/base/environment.h"
#include "rbc/io/xlsx/workbook_writer.h"

#include <errno.h>
#include <math.h>

/* In lowest terms, its denominator then has no factor but 2 and 5. */
static bool has_short_decimal(const char *fraction)
{
    long denominator = strtol(strchr(fraction, '/') + 1, NULL, 10);
    return denominator > 0 && 1000000 % denominator == 0;
}

void rbc_text_add_readable(rbc_text *out, const char *exact, double value)
{
    enum { DIGITS = 6 };
    if (!strchr(exact, '/')) {
        rbc_text_add(out, exact);
        return;
    }
    int whole_digits = value == 0 ? 1 : (int)floor(log10(fabs(value))) + 1;
    if (has_short_decimal(exact) && whole_digits < 10)
        rbc_text_print(out, "%.15g", value);
    else
        rbc_text_print(out, "~%.*g",
                       whole_digits > DIGITS && whole_digits <= 15 ? whole_digits : DIGITS, value);
}

static bool is_empty(const rbc_report *report, rbc_report_cell cell)
{
    const char *text = rbc_report_cell_text(report, cell);
    return text ? !*text : !isfinite(cell.number);
}

static bool is_shown(const rbc_report *report, size_t column, rbc_audience audience)
{
    rbc_audience own = report->columns[column].audience;
    if (own != RBC_UNLESS_ZERO && own != RBC_FOR_ALL && own != audience)
        return false;
    if (own != RBC_UNLESS_ZERO && (audience == RBC_FOR_PROGRAMS || report->count == 0))
        return true;
    for (size_t row = 0; row < rbc_report_rows(report); row++) {
        rbc_report_cell cell = rbc_report_at(report, row, column);
        if (own == RBC_UNLESS_ZERO ? cell.number != 0 : !is_empty(report, cell))
            return true;
    }
    return false;
}

/* The columns of a report that one audience sees. */
typedef struct {
    const rbc_report *report;
    size_t *columns; /* which the caller frees */
    size_t count, rows;
} view;

/* A lack of memory shows in `out`, and leaves the view empty. */
static view view_for(const rbc_report *report, rbc_audience audience, rbc_text *out)
{
    view v = {report,
              .columns = report->pool.failed ? NULL : calloc(report->width + 1, sizeof(size_t))};
    out->failed |= !v.columns;
    for (size_t column = 0; v.columns && column < report->width; column++)
        if (is_shown(report, column, audience))
            v.columns[v.count++] = column;
    v.rows = v.columns ? rbc_report_rows(report) : 0;
    return v;
}

static const rbc_report_heading *heading_at(const view *v, size_t k)
{
    return &v->report->columns[v->columns[k]];
}

static bool holds_numbers(const view *v, size_t k)
{
    rbc_report_type type = heading_at(v, k)->type;
    return type != RBC_REPORT_TEXT && type != RBC_REPORT_BOOLEAN;
}

static void add_real(rbc_text *out, double value, int decimals)
{
    if (decimals == 0)
        rbc_text_print(out, "%.15g", value);
    else /* with no sign if it rounds to 0 */
        rbc_text_print(out, "%.*f", decimals, fabs(value) < 0.5 * pow(10, -decimals) ? 0 : value);
}

/* `style` is that of CSV or JSON. */
static void add_for_programs(rbc_text *out, const view *v, size_t row, size_t k,
                             rbc_escape_style style)
{
    rbc_report_cell cell = rbc_report_at(v->report, row, v->columns[k]);
    const char *text = rbc_report_cell_text(v->report, cell);
    bool is_json = style == RBC_ESCAPE_JSON; /* which has no fractions */
    if (text && (heading_at(v, k)->type == RBC_REPORT_TEXT || (is_json && strchr(text, '/'))))
        rbc_text_add_name(out, style, text);
    else if (text)
        rbc_text_add(out, text);
    else if (isfinite(cell.number))
        add_real(out, cell.number, heading_at(v, k)->decimals);
    else if (is_json)
        rbc_text_add(out, "null");
}

void rbc_report_print_csv_heading(const rbc_report *report, rbc_text *out)
{
    view v = view_for(report, RBC_FOR_PROGRAMS, out);
    for (size_t k = 0; k < v.count; k++) {
        rbc_text_add_csv(out, heading_at(&v, k)->name);
        rbc_text_add(out, k + 1 < v.count ? "," : "\n");
    }
    free(v.columns);
}

void rbc_report_print_csv_rows(const rbc_report *report, rbc_text *out)
{
    view v = view_for(report, RBC_FOR_PROGRAMS, out);
    for (size_t row = 0; row < v.rows; row++) {
        for (size_t k = 0; k < v.count; k++) {
            add_for_programs(out, &v, row, k, RBC_ESCAPE_CSV);
            rbc_text_add(out, k + 1 < v.count ? "," : "\n");
        }
    }
    free(v.columns);
}

static void print_json(const rbc_report *report, rbc_text *out)
{
    view v = view_for(report, RBC_FOR_PROGRAMS, out);
    for (size_t row = 0; row < v.rows; row++) {
        for (size_t k = 0; k < v.count; k++) {
            rbc_text_add(out, k > 0 ? "," : "{");
            rbc_text_add_json(out, heading_at(&v, k)->name);
            rbc_text_add(out, ":");
            add_for_programs(out, &v, row, k, RBC_ESCAPE_JSON);
        }
        rbc_text_add(out, "}\n");
    }
    free(v.columns);
}

/* Line 0 has the titles, and line 1 the first row. The result lasts until `scratch` changes. */
static const char *shown_text(const view *v, size_t line, size_t k, rbc_text *scratch)
{
    const rbc_report_heading *heading = heading_at(v, k);
    if (line == 0)
        return heading->title ? heading->title : heading->name;
    rbc_report_cell cell = rbc_report_at(v->report, line - 1, v->columns[k]);
    const char *text = rbc_report_cell_text(v->report, cell);
    int decimals = heading->shown_decimals ? heading->shown_decimals : heading->decimals;
    if (is_empty(v->report, cell))
        return "";
    if (text && heading->type != RBC_REPORT_EXACT)
        return text;
    scratch->length = 0;
    if (text)
        rbc_text_add_readable(scratch, text, cell.number);
    else
        add_real(scratch, heading->is_share ? 100 * cell.number : cell.number, decimals);
    rbc_text_add(scratch, heading->is_share ? "%" : "");
    return rbc_text_string(scratch);
}

static void add_padded(rbc_text *out, const char *text, int width, bool to_right)
{
    int padding = width - rbc_terminal_width(text);
    rbc_text_add_spaces(out, to_right ? padding : 0);
    rbc_text_add_printable(out, text);
    rbc_text_add_spaces(out, to_right ? 2 : padding + 2);
}

static void end_line(rbc_text *out)
{
    while (out->length > 0 && out->bytes[out->length - 1] == ' ')
        out->length--;
    rbc_text_add(out, "\n");
}

static int wider(int width, const char *text)
{
    int own = rbc_terminal_width(text);
    return own > width ? own : width;
}

static void print_columns(const view *v, rbc_text *scratch, rbc_text *out)
{
    int *widths = calloc(v->count + 1, sizeof *widths);
    out->failed |= !widths;
    bool has_titles = false;
    for (size_t k = 0; widths && k < v->count; k++) {
        has_titles |= *shown_text(v, 0, k, scratch) != '\0';
        for (size_t line = 0; line <= v->rows; line++)
            widths[k] = wider(widths[k], shown_text(v, line, k, scratch));
    }
    for (size_t line = has_titles ? 0 : 1; widths && line <= v->rows; line++) {
        for (size_t k = 0; k < v->count; k++) {
            const char *text = shown_text(v, line, k, scratch);
            add_padded(out, text, wider(widths[k], text), holds_numbers(v, k));
        }
        end_line(out);
    }
    free(widths);
}

static void print_record(const view *v, rbc_text *scratch, rbc_text *out)
{
    int width = 0;
    for (size_t k = 0; k < v->count; k++)
        width = wider(width, shown_text(v, 0, k, scratch));
    for (size_t k = 0; k < v->count; k++) {
        add_padded(out, shown_text(v, 0, k, scratch), width, false);
        rbc_text_add_printable(out, shown_text(v, 1, k, scratch));
        end_line(out);
    }
}

void rbc_report_print_text(const rbc_report *report, rbc_text *out)
{
    view v = view_for(report, RBC_FOR_PEOPLE, out);
    rbc_text scratch = {0};
    if (report->is_record)
        print_record(&v, &scratch, out);
    else
        print_columns(&v, &scratch, out);
    if (report->footnote.length > 0)
        rbc_text_add_bytes(out, report->footnote.bytes, report->footnote.length);
    out->failed |= scratch.failed || report->footnote.failed;
    rbc_text_clear(&scratch);
    free(v.columns);
}

static int decimals_in(const char *number)
{
    const char *point = strchr(number, '.');
    return point ? (int)strlen(point + 1) : 0;
}

/* Those of its longest cell; but where there are any, at least those of cents. */
static int decimals_of_money(const view *v, size_t k, rbc_text *scratch)
{
    int most = 0;
    for (size_t line = 1; heading_at(v, k)->is_money && line <= v->rows; line++) {
        const char *text = shown_text(v, line, k, scratch);
        if (*text != '~' && decimals_in(text) > most)
            most = decimals_in(text);
    }
    return most == 1 ? 2 : most;
}

static void add_html_cell(rbc_text *out, const char *tag, const char *text, bool is_number,
                          int decimals)
{
    rbc_text_print(out, "<%s%s>", tag, is_number ? " class=\"n\"" : "");
    rbc_html_text(out, text);
    bool is_padded = *text && *text != '~' && !strchr(text, 'e');
    for (int place = decimals_in(text); is_padded && place < decimals; place++)
        rbc_text_add(out, place == 0 ? ".0" : "0");
    rbc_text_print(out, "</%s>", tag);
}

static void begin_html_row(rbc_text *out, const rbc_report *report, size_t row)
{
    rbc_text_add(out, "<tr");
    for (size_t column = 0; column < report->width; column++) {
        const char *class = rbc_report_cell_text(report, rbc_report_at(report, row, column));
        if (report->columns[column].audience == RBC_ROW_CLASS && class && *class)
            rbc_text_print(out, " class=\"%s\"", class);
    }
    rbc_text_add(out, ">");
}

static void print_html_rows(const view *v, rbc_text *scratch, rbc_text *out)
{
    int *decimals = calloc(v->count + 1, sizeof *decimals);
    out->failed |= !decimals;
    rbc_text_add(out, "<thead><tr>");
    for (size_t k = 0; decimals && k < v->count; k++) {
        decimals[k] = decimals_of_money(v, k, scratch);
        add_html_cell(out, "th", shown_text(v, 0, k, scratch), holds_numbers(v, k), 0);
    }
    rbc_text_add(out, "</tr></thead>\n<tbody>\n");
    for (size_t row = 0; decimals && row < v->rows; row++) {
        begin_html_row(out, v->report, row);
        for (size_t k = 0; k < v->count; k++)
            add_html_cell(out, "td", shown_text(v, row + 1, k, scratch), holds_numbers(v, k),
                          decimals[k]);
        rbc_text_add(out, "</tr>\n");
    }
    rbc_text_add(out, "</tbody>");
    free(decimals);
}

void rbc_report_print_html(const rbc_report *report, rbc_text *out)
{
    view v = view_for(report, RBC_FOR_PEOPLE, out);
    rbc_text scratch = {0};
    rbc_text_add(out, "<div class=\"scroll\"><table>\n");
    for (size_t k = 0; report->is_record && k < v.count; k++) {
        rbc_text_add(out, "<tr>");
        add_html_cell(out, "td", shown_text(&v, 0, k, &scratch), false, 0);
        add_html_cell(out, "td", shown_text(&v, 1, k, &scratch), true, 0);
        rbc_text_add(out, "</tr>\n");
    }
    if (!report->is_record)
        print_html_rows(&v, &scratch, out);
    rbc_text_add(out, "</table></div>\n");
    scratch.length = 0;
    if (report->footnote.length > 0) {
        rbc_text_add_bytes(&scratch, report->footnote.bytes, report->footnote.length);
        rbc_html_element(out, "p", rbc_text_string(&scratch));
    }
    out->failed |= scratch.failed || report->footnote.failed;
    rbc_text_clear(&scratch);
    free(v.columns);
}

static rbc_sheet_cell sheet_cell(const void *context, size_t line, size_t k)
{
    const view *v = context;
    if (line == 0)
        return (rbc_sheet_cell){heading_at(v, k)->name, NAN};
    rbc_report_cell cell = rbc_report_at(v->report, line - 1, v->columns[k]);
    bool is_number = !isnan(cell.number) && heading_at(v, k)->type != RBC_REPORT_BOOLEAN;
    return (rbc_sheet_cell){is_number ? NULL : rbc_report_cell_text(v->report, cell), cell.number};
}

rbc_status rbc_report_print_workbook(const rbc_report *reports, const char *const *names, int count,
                                     rbc_text *out, rbc_error *err)
{
    view *views = calloc(count, sizeof *views);
    rbc_sheet_table *sheets = calloc(count, sizeof *sheets);
    out->failed |= !views || !sheets;
    for (int k = 0; views && sheets && k < count; k++) {
        views[k] = view_for(&reports[k], RBC_FOR_PROGRAMS, out);
        sheets[k] =
            (rbc_sheet_table){names[k], views[k].rows + 1, views[k].count, sheet_cell, &views[k]};
    }
    rbc_status status =
        out->failed ? rbc_no_memory(err) : rbc_workbook_write(sheets, count, out, err);
    for (int k = 0; views && k < count; k++)
        free(views[k].columns);
    free(views);
    free(sheets);
    return status;
}

rbc_status rbc_report_print(const rbc_report *report, rbc_output_format format, rbc_text *out,
                            rbc_error *err)
{
    if (format == RBC_FORMAT_WORKBOOK)
        return rbc_report_print_workbook(report, (const char *[]){"Results"}, 1, out, err);
    if (format == RBC_FORMAT_HTML) {
        rbc_html_begin(out, "rbc");
        rbc_report_print_html(report, out);
        rbc_html_end(out);
    } else if (report->print) {
        report->print(report, format, out);
    } else if (format == RBC_FORMAT_CSV) {
        if (!report->is_continuation)
            rbc_report_print_csv_heading(report, out);
        rbc_report_print_csv_rows(report, out);
    } else if (format == RBC_FORMAT_JSON) {
        print_json(report, out);
    } else {
        rbc_report_print_text(report, out);
    }
    return out->failed ? rbc_no_memory(err) : RBC_OK;
}

rbc_status rbc_text_write(const rbc_text *text, FILE *stream, rbc_error *err)
{
    if ((text->length > 0 && fwrite(text->bytes, 1, text->length, stream) < text->length) ||
        fflush(stream) != 0)
        return rbc_fail(err, RBC_ERR_IO, "cannot write: %s", strerror(errno));
    return RBC_OK;
}

rbc_status rbc_report_write(const rbc_report *report, const char *format, FILE *stream,
                            rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    rbc_output_format chosen;
    RBC_TRY(rbc_output_format_of(format, NULL, RBC_NAMED_FORMATS, &chosen, err));
    RBC_LOCAL_TEXT(text);
    RBC_TRY(rbc_report_print(report, chosen, &text, err));
    return rbc_text_write(&text, stream, err);
}
