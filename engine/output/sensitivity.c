/* The figures of --sensitivity in each format. */
#include "engine/output/columns.h"

enum { KIND, SUBJECT, VALUE }; /* the columns of the result's report */

static const char *text_at(const rbc_report *figures, size_t row, int column)
{
    return rbc_report_cell_text(figures, rbc_report_at(figures, row, column));
}

/* The first row of that kind from `row` on, or the number of rows. */
static size_t next_of(const rbc_report *figures, rbc_sensitivity_kind kind, size_t row)
{
    while (row < rbc_report_rows(figures) &&
           strcmp(text_at(figures, row, KIND), rbc_sensitivity_keys[kind]) != 0)
        row++;
    return row;
}

static void copy_cell(rbc_report *to, const rbc_report *figures, size_t row, int column)
{
    rbc_report_add_value(to, text_at(figures, row, column),
                         rbc_report_at(figures, row, column).number);
}

rbc_report rbc_sensitivity_table(const rbc_result *result, rbc_sensitivity_kind kind)
{
    static const rbc_report_heading columns[RBC_SENSITIVITY_KINDS][3] = {
        {TEXT("need or limit"), EXACT("saving without it"), TEXT("")},
        {TEXT("need"), EXACT("cost of one more"), TEXT("")},
        {TEXT("unused"), EXACT("used below a price of"), TEXT("")}};
    const rbc_report *figures = result->sensitivity;
    rbc_report table = RBC_REPORT_OF(columns[kind]);
    for (size_t row = 0; figures && (row = next_of(figures, kind, row)) < rbc_report_rows(figures);
         row++) {
        copy_cell(&table, figures, row, SUBJECT);
        copy_cell(&table, figures, row, VALUE);
        rbc_report_add_text(&table, text_at(figures, row, VALUE) ? NULL : "unproved");
    }
    return table;
}

void rbc_add_sensitivity(rbc_report *sheet, const char *label, const rbc_result *result)
{
    const rbc_report *figures = result->sensitivity;
    for (size_t row = 0; figures && row < rbc_report_rows(figures); row++) {
        rbc_report_add_text(sheet, label);
        for (int column = KIND; column <= VALUE; column++)
            copy_cell(sheet, figures, row, column);
    }
}

bool rbc_sensitivity_is_rounded(const rbc_result *result)
{
    const rbc_report *figures = result->sensitivity;
    for (size_t row = 0; figures && row < rbc_report_rows(figures); row++)
        if (text_at(figures, row, VALUE) && rbc_fraction_is_rounded(text_at(figures, row, VALUE)))
            return true;
    return false;
}

static void write_json_value(rbc_text *out, const rbc_report *figures, size_t row, bool is_exact)
{
    const char *value = text_at(figures, row, VALUE);
    if (!value)
        rbc_text_add(out, "null");
    else if (is_exact)
        rbc_text_add_json(out, value);
    else
        rbc_write_decimal(out, rbc_report_at(figures, row, VALUE).number);
}

void rbc_write_sensitivity_json(rbc_text *out, const rbc_result *result, bool is_exact)
{
    const rbc_report *figures = result->sensitivity;
    for (int kind = 0; figures && kind < RBC_SENSITIVITY_KINDS; kind++) {
        size_t first = next_of(figures, kind, 0), rows = rbc_report_rows(figures);
        if (kind == RBC_MARGINAL_COSTS && first == rows)
            continue;
        rbc_text_print(out, ",\"%s\":{", rbc_sensitivity_keys[kind]);
        for (size_t row = first; row < rows; row = next_of(figures, kind, row + 1)) {
            rbc_text_add(out, row > first ? "," : "");
            rbc_text_add_json(out, text_at(figures, row, SUBJECT));
            rbc_text_add(out, ":");
            write_json_value(out, figures, row, is_exact);
        }
        rbc_text_add(out, "}");
    }
}
