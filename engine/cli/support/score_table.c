#include "engine/cli/support/score_table.h"

#include <math.h>

/* `decimals` are those of the percentage. */
static void add_share(cli_table *table, double share, int decimals, cli_format format)
{
    if (format != CLI_AS_TEXT || !isfinite(share)) {
        cli_table_real(table, share, decimals + 3);
        return;
    }
    char text[16];
    snprintf(text, sizeof text, "%.*f%%", decimals, 100 * share);
    cli_table_number(table, text);
}

void cli_table_ratio(cli_table *table, double ratio, cli_format format)
{
    cli_table_real(table, ratio, format == CLI_AS_TEXT ? 4 : 6);
}

void cli_table_gap(cli_table *table, double gap, cli_format format)
{
    add_share(table, gap, format == CLI_AS_TEXT ? 2 : 3, format);
}

void cli_table_seconds(cli_table *table, double seconds, cli_format format)
{
    cli_table_real(table, seconds, format == CLI_AS_TEXT ? 6 : 9);
}

void cli_table_score(cli_table *table, const rbc_score *score, cli_format format)
{
    double ratio = rbc_mean_value(&score->ratio), margin = rbc_score_margin(&score->ratio);
    cli_table_ratio(table, ratio, format);
    cli_table_ratio(table, ratio - margin < 1 ? 1 : ratio - margin, format);
    cli_table_ratio(table, ratio + margin, format);
    add_share(table, rbc_mean_value(&score->optimal), 1, format);
    add_share(table, rbc_mean_value(&score->unanswered), 1, format);
    cli_table_seconds(table, rbc_mean_value(&score->seconds), format);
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
