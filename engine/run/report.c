#include "engine/run/report.h"

#include <assert.h>
#include <math.h>

#define NO_TEXT SIZE_MAX

typedef struct rbc_report_cell {
    size_t start; /* of its text in the pool, or NO_TEXT */
    double number;
} cell;

static void add(rbc_report *report, const char *text, double number)
{
    if (!rbc_reserve(report->cells, report->room, report->count + 1)) {
        report->pool.failed = true;
        return;
    }
    report->cells[report->count++] = (cell){text ? report->pool.length : NO_TEXT, number};
    if (text)
        rbc_text_add_bytes(&report->pool, text, strlen(text) + 1);
}

void rbc_report_add_text(rbc_report *report, const char *text)
{
    add(report, text, NAN);
}

void rbc_report_add_integer(rbc_report *report, int64_t value)
{
    rbc_report_add_exact(report, true, rbc_number_whole(value));
}

void rbc_report_add_real(rbc_report *report, double value)
{
    add(report, NULL, value);
}

void rbc_report_add_exact(rbc_report *report, bool present, rbc_number number)
{
    char text[RBC_NUMBER_TEXT];
    if (present)
        add(report, rbc_number_format(number, text), rbc_number_to_double(number));
    else
        add(report, NULL, NAN);
}

void rbc_report_add_boolean(rbc_report *report, bool value)
{
    add(report, value ? "true" : "false", value);
}

static void clear(rbc_report *report)
{
    free(report->cells);
    rbc_text_clear(&report->pool);
}

rbc_status rbc_report_finish(rbc_report *report, rbc_report **out, rbc_error *err)
{
    assert(report->pool.failed || report->count % report->width == 0);
    rbc_report *kept = out && !report->pool.failed ? malloc(sizeof *kept) : NULL;
    if (kept)
        *kept = *report;
    else
        clear(report);
    if (out)
        *out = kept;
    return kept || !out ? RBC_OK : rbc_no_memory(err);
}

void rbc_report_free(rbc_report *report)
{
    if (report)
        clear(report);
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

static cell find(const rbc_report *report, size_t row, const char *column)
{
    for (size_t k = 0; k < report->width && row < rbc_report_rows(report); k++)
        if (strcmp(report->columns[k].name, column) == 0)
            return report->cells[row * report->width + k];
    return (cell){NO_TEXT, NAN};
}

const char *rbc_report_text(const rbc_report *report, size_t row, const char *column)
{
    size_t start = find(report, row, column).start;
    return start == NO_TEXT ? NULL : report->pool.bytes + start;
}

double rbc_report_number(const rbc_report *report, size_t row, const char *column)
{
    return find(report, row, column).number;
}

const char *rbc_outcome_name(rbc_outcome outcome)
{
    static const char *const names[] = {"optimal", "feasible", "infeasible", "unknown",
                                        "unbounded"};
    return names[outcome];
}
