#include "engine/report/report.h"

#include <assert.h>
#include <math.h>

void rbc_report_add_value(rbc_report *report, const char *text, double value)
{
    if (!rbc_reserve(report->cells, report->room, report->count + 1)) {
        report->pool.failed = true;
        return;
    }
    report->cells[report->count++] =
        (rbc_report_cell){text ? report->pool.length : SIZE_MAX, value};
    if (text)
        rbc_text_add_bytes(&report->pool, text, strlen(text) + 1);
}

void rbc_report_add_text(rbc_report *report, const char *text)
{
    rbc_report_add_value(report, text, NAN);
}

void rbc_report_add_integer(rbc_report *report, int64_t value)
{
    rbc_report_add_exact(report, true, rbc_number_whole(value));
}

void rbc_report_add_real(rbc_report *report, double value)
{
    rbc_report_add_value(report, NULL, value);
}

void rbc_report_add_exact(rbc_report *report, bool present, rbc_number number)
{
    char text[RBC_NUMBER_TEXT];
    if (present)
        rbc_report_add_value(report, rbc_number_format(number, text), rbc_number_to_double(number));
    else
        rbc_report_add_value(report, NULL, NAN);
}

void rbc_report_add_boolean(rbc_report *report, bool value)
{
    rbc_report_add_value(report, value ? "true" : "false", value);
}

void rbc_report_take_text(rbc_report *report, rbc_text *text)
{
    rbc_report_add_text(report, rbc_text_string(text));
    report->pool.failed |= text->failed;
    rbc_text_clear(text);
}

void rbc_report_append(rbc_report *report, const rbc_report *rows)
{
    report->pool.failed |= rows->pool.failed;
    for (size_t k = 0; k < rows->count && !report->pool.failed; k++)
        rbc_report_add_value(report, rbc_report_cell_text(rows, rows->cells[k]),
                             rows->cells[k].number);
}

void rbc_report_clear(rbc_report *report)
{
    free(report->cells);
    free(report->owned);
    rbc_text_clear(&report->pool);
    rbc_text_clear(&report->footnote);
    *report = (rbc_report){0};
}

rbc_status rbc_report_finish(rbc_report *report, rbc_report **out, rbc_error *err)
{
    assert(report->pool.failed || report->count % report->width == 0);
    rbc_report *kept = out && !report->pool.failed ? malloc(sizeof *kept) : NULL;
    if (kept)
        *kept = *report;
    else
        rbc_report_clear(report);
    *report = (rbc_report){0};
    if (out)
        *out = kept;
    return kept || !out ? RBC_OK : rbc_no_memory(err);
}

void rbc_report_free(rbc_report *report)
{
    if (report)
        rbc_report_clear(report);
    free(report);
}

size_t rbc_report_rows(const rbc_report *report)
{
    return report->count / report->width;
}

const char *rbc_report_column(const rbc_report *report, size_t k, rbc_report_type *type)
{
    if (k >= report->width)
        return NULL;
    if (type)
        *type = report->columns[k].type;
    return report->columns[k].name;
}

static rbc_report_cell find(const rbc_report *report, size_t row, const char *column)
{
    for (size_t k = 0; k < report->width && row < rbc_report_rows(report); k++)
        if (strcmp(report->columns[k].name, column) == 0)
            return rbc_report_at(report, row, k);
    return (rbc_report_cell){SIZE_MAX, NAN};
}

const char *rbc_report_text(const rbc_report *report, size_t row, const char *column)
{
    return rbc_report_cell_text(report, find(report, row, column));
}

double rbc_report_number(const rbc_report *report, size_t row, const char *column)
{
    return find(report, row, column).number;
}

const char *rbc_outcome_name(rbc_outcome outcome)
{
    static const char *const names[] = {"optimal",   "feasible", "infeasible", "unknown",
                                        "unbounded", "short",    "error"};
    return names[outcome];
}
