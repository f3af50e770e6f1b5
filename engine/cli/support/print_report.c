#include "engine/cli/support/print_report.h"

static rbc_report_type type_of(const rbc_report *report, const char *key)
{
    rbc_report_type type = RBC_REPORT_TEXT;
    const char *name;
    for (size_t k = 0; (name = rbc_report_column(report, k, &type)); k++)
        if (strcmp(name, key) == 0)
            break;
    return type;
}

void cli_print_report(const rbc_report *report, cli_table table, cli_real_style *style,
                      cli_format format)
{
    for (size_t row = 0; row < rbc_report_rows(report); row++) {
        for (const cli_column *column = table.columns; column->key; column++) {
            const char *text = rbc_report_text(report, row, column->key);
            rbc_report_type type = type_of(report, column->key);
            if (type == RBC_REPORT_REAL)
                style(&table, column->key, rbc_report_number(report, row, column->key), format);
            else if (type == RBC_REPORT_TEXT)
                cli_table_text(&table, text);
            else if (type == RBC_REPORT_BOOLEAN)
                cli_table_literal(&table, text);
            else
                cli_table_number(&table, text);
        }
    }
    cli_table_print(&table, format);
}

static void to_hundredths(cli_table *table, const char *key, double value, cli_format format)
{
    (void)key, (void)format;
    cli_table_real(table, value, 2);
}

cli_exit cli_conclude(const cli_arguments *arguments, rbc_status status, rbc_report *report,
                      const cli_column *columns, const rbc_error *err)
{
    if (status == RBC_STOPPED) {
        cli_note("%s", err->message);
        return CLI_INTERRUPTED;
    }
    if (status == RBC_OK)
        cli_print_report(report, (cli_table){.columns = columns, .sideways = true}, to_hundredths,
                         cli_chosen_format(arguments));
    rbc_report_free(report);
    return cli_report(status, err);
}
