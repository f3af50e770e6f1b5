/* How `curve` and `experiment search-curve` show a score. */
#ifndef RBC_ENGINE_CLI_SUPPORT_SCORE_TABLE_H
#define RBC_ENGINE_CLI_SUPPORT_SCORE_TABLE_H

#include "engine/cli/support/result_table.h"
#include "engine/experiments/plot.h"
#include "engine/experiments/score.h"

/* clang-format off */
#define CLI_SCORE_COLUMNS                                                        \
    {"ratio", "cost ratio"}, {"ratio_low", "95% from"}, {"ratio_high", "to"},    \
    {"optimal", NULL}, {"unanswered", "no answer"}, {"seconds", NULL}
/* clang-format on */

/* Adds the cells of CLI_SCORE_COLUMNS. Shares are percentages in text, and else fractions. */
void cli_table_score(cli_table *table, const rbc_score *score, cli_format format);

/* Adds one such cell, or a "gap", a "time" or another ratio. */
void cli_table_measure(cli_table *table, const char *key, double value, cli_format format);

/* Opens the file of --plot, if there is one, so that a bad path shows before the work. */
cli_exit cli_plot_open(const cli_arguments *arguments, cli_file *file);
/* Writes the plot there and puts the file in place, or discards it if `plot` is NULL. */
cli_exit cli_plot_close(cli_file *file, const rbc_plot *plot);

#endif
