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

void cli_table_measure(cli_table *table, const char *key, double value, cli_format format)
{
    bool is_text = format == CLI_AS_TEXT;
    char text[32];
    if (strstr(key, "ratio")) {
        cli_table_real(table, value, is_text ? 4 : 6);
    } else if (strcmp(key, "seconds") == 0) {
        cli_table_real(table, value, is_text ? 6 : 9);
    } else if (strcmp(key, "gap") == 0) {
        add_share(table, value, is_text ? 2 : 3, format);
    } else if (strcmp(key, "time") == 0) {
        snprintf(text, sizeof text, "%.15g", value);
        cli_table_number(table, isnan(value) ? NULL : text);
    } else {
        add_share(table, value, 1, format);
    }
}

void cli_table_score(cli_table *table, const rbc_score *score, cli_format format)
{
    rbc_ratio_interval ratio = rbc_score_ratio(score);
    cli_table_measure(table, "ratio", ratio.mean, format);
    cli_table_measure(table, "ratio_low", ratio.low, format);
    cli_table_measure(table, "ratio_high", ratio.high, format);
    cli_table_measure(table, "optimal", rbc_mean_value(&score->optimal), format);
    cli_table_measure(table, "unanswered", rbc_mean_value(&score->unanswered), format);
    cli_table_measure(table, "seconds", rbc_mean_value(&score->seconds), format);
}

cli_exit cli_plot_open(const cli_arguments *arguments, cli_file *file)
{
    *file = (cli_file){0};
    const char *path = cli_text(arguments, "plot");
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
