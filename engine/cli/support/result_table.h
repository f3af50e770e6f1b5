/* A table of results, printed as aligned text, as CSV, or as one JSON object a row. */
#ifndef RBC_ENGINE_CLI_SUPPORT_RESULT_TABLE_H
#define RBC_ENGINE_CLI_SUPPORT_RESULT_TABLE_H

#include "engine/cli/support/cli.h"

typedef struct {
    const char *key;     /* in CSV and JSON; NULL ends the list */
    const char *heading; /* in text; NULL uses the key */
} cli_column;

/* Starts as {.columns = ...}. Cells are added from left to right, row after row. */
typedef struct {
    const cli_column *columns;
    bool sideways;  /* as text, a line per column: for a table of one row */
    bool continues; /* as CSV, no heading: these rows follow others */
    rbc_text cells;
} cli_table;

void cli_table_text(cli_table *table, const char *text);     /* NULL leaves the cell empty */
void cli_table_number(cli_table *table, const char *number); /* as rbc_number_format() writes it */
void cli_table_exact(cli_table *table, bool present, rbc_number number);
void cli_table_literal(cli_table *table, const char *json); /* written as it is, such as true */
void cli_table_integer(cli_table *table, int64_t value);
void cli_table_real(cli_table *table, double value, int decimals); /* empty if it is not finite */

/* Both free the cells. An empty cell is null in JSON. */
void cli_table_render(cli_table *table, rbc_output_format format, rbc_text *out);

#endif
