/* Prints the reports that the library gives. */
#ifndef RBC_ENGINE_CLI_SUPPORT_PRINT_REPORT_H
#define RBC_ENGINE_CLI_SUPPORT_PRINT_REPORT_H

#include "engine/cli/support/result_table.h"

/* Adds a cell of a column of reals. */
typedef void cli_real_style(cli_table *table, const char *key, double value, cli_format format);

/* Prints the columns that the table names. */
void cli_print_report(const rbc_report *report, cli_table table, cli_real_style *style,
                      cli_format format);

/* Prints and frees a report of one row. Or it tells why there is none: being stopped is a note. */
cli_exit cli_conclude(const cli_arguments *arguments, rbc_status status, rbc_report *report,
                      const cli_column *columns, const rbc_error *err);

#endif
