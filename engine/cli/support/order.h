/* Results as the order to place: in CSV, or with their balances as the cells of a workbook. */
#ifndef RBC_ENGINE_CLI_SUPPORT_ORDER_H
#define RBC_ENGINE_CLI_SUPPORT_ORDER_H

#include "engine/cli/support/report.h"

void cli_add_order_heading(rbc_text *out, const rbc_catalog *catalog, cli_extras extras);
rbc_status cli_add_order(const cli_turn *turn, const char *name, const rbc_result *result,
                         cli_extras extras, rbc_error *err);

/* These gather cells, which cli_write_workbook() then writes to cli_output(). */
void cli_add_workbook_headings(rbc_text *cells, const rbc_catalog *catalog, cli_extras extras);
rbc_status cli_add_workbook_rows(const cli_turn *turn, const char *name, const rbc_result *result,
                                 cli_extras extras, rbc_error *err);
cli_exit cli_write_workbook(const rbc_text *cells, cli_extras extras);

#endif
