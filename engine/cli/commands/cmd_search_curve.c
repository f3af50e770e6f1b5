/* rbc experiment search-curve */
#include "engine/cli/support/score_table.h"
#include "engine/experiments/curve_plot.h"
#include "engine/experiments/search_curve.h"
#include "rbc/base/digest.h"
#include "rbc/base/parallel.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SIZES = RBC_SEARCH_CURVE_SIZES };

typedef struct {
    uint64_t seed;
    int64_t count;
    rbc_search_curve *runs; /* kept apart and summed in order, so that threads change nothing */
} experiment;

static rbc_status run_one(void *context, int worker, int64_t index, rbc_error *err)
{
    (void)worker;
    experiment *e = context;
    if (cli_interrupted(NULL))
        return RBC_OK;
    cli_progress("run %" PRId64 " of %" PRId64, index + 1, e->count);
    return rbc_search_curve_run(&e->runs[index], rbc_digest(e->seed, index), err);
}

static void add_row(cli_table *table, const char *search, int size, const rbc_score *score,
                    cli_format format)
{
    cli_table_text(table, search);
    cli_table_integer(table, size);
    cli_table_integer(table, score->demands);
    cli_table_score(table, score, format);
}

static void print_curve(const rbc_search_curve *curve, cli_format format)
{
    static const cli_column columns[] = {
        {"search", NULL}, {"size", "cases"}, {"runs", NULL}, CLI_SCORE_COLUMNS, {0}};
    cli_table table = {.columns = columns};
    for (int k = 0; k < SIZES; k++)
        add_row(&table, "published", rbc_search_curve_sizes[k], &curve->published[k], format);
    for (int k = 0; k < SIZES; k++)
        add_row(&table, "improved", rbc_search_curve_sizes[k], &curve->improved[k], format);
    add_row(&table, "greedy", 0, &curve->greedy, format);
    add_row(&table, "deepening", 0, &curve->deepening, format);
    cli_table_print(&table, format);
    if (format == CLI_AS_TEXT && curve->deepening.demands > 0)
        fprintf(
            cli_output(),
            "\nAt %d cases the paper reports a ratio of at most 1.10, and that deepening takes\n"
            "10 times as long. Here it takes %.2g times as long as the published search, and\n"
            "%.2g times as long as the improved one (--method cblr).\n",
            rbc_search_curve_sizes[SIZES - 1],
            curve->deepening.seconds.mean / curve->published[SIZES - 1].seconds.mean,
            curve->deepening.seconds.mean / curve->improved[SIZES - 1].seconds.mean);
}

static cli_exit plot_curve(const rbc_search_curve *curve, cli_file *file)
{
    enum { SEARCHES = 3 };
    static const char *const names[SEARCHES] = {"as published", "improved (--method cblr)",
                                                "improved, greedy with no library"};
    rbc_plot_point ratios[SEARCHES][SIZES], optimal[SEARCHES][SIZES];
    rbc_plot_series series[2][SEARCHES];
    for (int s = 0; s < SEARCHES; s++) {
        for (int k = 0; k < SIZES; k++) {
            const rbc_score *scores[] = {&curve->published[k], &curve->improved[k], &curve->greedy};
            ratios[s][k] = rbc_ratio_point(rbc_search_curve_sizes[k], scores[s]);
            optimal[s][k] = rbc_percent_point(rbc_search_curve_sizes[k], &scores[s]->optimal);
        }
        rbc_plot_style style = s == SEARCHES - 1 ? RBC_PLOT_DASHED : RBC_PLOT_SOLID;
        series[0][s] = (rbc_plot_series){names[s], s, style, ratios[s], SIZES};
        series[1][s] = (rbc_plot_series){names[s], s, style, optimal[s], SIZES};
    }
    rbc_plot_axis cases = {"cases in the library", true};
    rbc_plot_panel panels[] = {
        {NULL, cases, {"cost / optimum (mean, 95% interval)", false}, series[0], SEARCHES},
        {NULL, cases, {"solved optimally (%)", false}, series[1], SEARCHES},
    };
    char title[96];
    snprintf(title, sizeof title, "100 steps on random 5 × 5 problems, %" PRId64 " runs",
             curve->greedy.demands);
    return cli_plot_close(file, &(rbc_plot){title, panels, 2, 0});
}

static cli_exit search_curve(const cli_arguments *arguments)
{
    cli_file plot;
    cli_exit code = cli_plot_open(arguments, &plot);
    if (code != CLI_SUCCESS)
        return code;
    rbc_error err;
    experiment e = {cli_integer(arguments, "seed"), cli_integer(arguments, "runs"), NULL};
    e.runs = calloc(e.count, sizeof *e.runs);
    rbc_status status = e.runs
                            ? rbc_parallel_for(cli_threads(arguments), e.count, run_one, &e, &err)
                            : rbc_no_memory(&err);
    rbc_search_curve curve = {0};
    for (int64_t k = 0; k < e.count && status == RBC_OK; k++)
        rbc_search_curve_merge(&curve, &e.runs[k]);
    free(e.runs);
    if (status != RBC_OK) {
        cli_plot_close(&plot, NULL);
        return cli_report(status, &err);
    }
    print_curve(&curve, cli_chosen_format(arguments));
    return plot_curve(&curve, &plot);
}

static const rbc_option options[] = {
    {"runs", RBC_OPTION_INTEGER, "N", "how many catalogues to draw", .initial = "400", .min = 1,
     .max = 1e5},
    {0},
};

const cli_command cli_search_curve = {
    .name = "experiment search-curve",
    .operands = "",
    .summary = "repeat Figure 2 of Brinker and Hüllermeier (2007)",
    .details =
        "Each run draws a 5 by 5 catalogue, builds a library from ten demands, and gives each\n"
        "search 100 steps on one more. Runs with no answer are left out of the ratio.\n",
    .options = options,
    .groups =
        RBC_GROUP_PLOT | RBC_GROUP_FORMAT | RBC_GROUP_OUTPUT | RBC_GROUP_SEED | RBC_GROUP_THREADS,
    .run = search_curve,
};
