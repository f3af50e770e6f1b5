#include "engine/cli/support/score_table.h"

#include <math.h>

static void add_share(cli_table *table, double share, cli_format format)
{
    if (format != CLI_AS_TEXT || !isfinite(share)) {
        cli_table_real(table, share, 4);
        return;
    }
    char text[16];
    snprintf(text, sizeof text, "%.1f%%", 100 * share);
    cli_table_number(table, text);
}

void cli_table_score(cli_table *table, const rbc_score *score, cli_format format)
{
    int decimals = format == CLI_AS_TEXT ? 4 : 6;
    double ratio = rbc_score_ratio(score), margin = rbc_score_margin(score);
    cli_table_real(table, ratio, decimals);
    cli_table_real(table, ratio - margin < 1 ? 1 : ratio - margin, decimals);
    cli_table_real(table, ratio + margin, decimals);
    add_share(table, rbc_score_optimal_share(score), format);
    add_share(table, rbc_score_unanswered_share(score), format);
    cli_table_real(table, rbc_score_mean_seconds(score), format == CLI_AS_TEXT ? 6 : 9);
}

rbc_plot_point cli_ratio_point(double x, const rbc_score *score)
{
    double margin = rbc_score_margin(score);
    return (rbc_plot_point){x, rbc_score_ratio(score), isfinite(margin) ? margin : 0, .least = 1};
}

rbc_plot_point cli_optimal_point(double x, const rbc_score *score)
{
    return (rbc_plot_point){.x = x, .y = 100 * rbc_score_optimal_share(score)};
}

cli_exit cli_plot_open(const cli_arguments *arguments, cli_file *file)
{
    *file = (cli_file){0};
    const char *path = cli_text(arguments, "plot");
    if (cli_ends_in(path, ".png") || cli_ends_in(path, ".pdf"))
        cli_note("%s will hold SVG, which is all that --plot draws", path);
    return path ? cli_file_open(path, file) : CLI_SUCCESS;
}

cli_exit cli_plot_close(cli_file *file, const rbc_plot *plot)
{
    if (!file->stream)
        return CLI_SUCCESS;
    if (plot)
        rbc_plot_write(plot, file->stream);
    return cli_file_close(file, plot != NULL);
}
