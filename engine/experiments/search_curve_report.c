/* rbc experiment search-curve */
#include "engine/api/watch.h"
#include "engine/experiments/commands.h"
#include "engine/experiments/curve_plot.h"
#include "engine/experiments/search_curve.h"
#include "rbc/base/digest.h"
#include "rbc/base/parallel.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SIZES = RBC_SEARCH_CURVE_SIZES };

typedef struct {
    const rbc_options *options;
    FILE *svg;
    rbc_report **out;
    rbc_watch *watch;
    rbc_search_curve *runs; /* kept apart and summed in order, so that threads change nothing */
} experiment;

static rbc_status run_one(void *context, int worker, int64_t index, rbc_error *err)
{
    (void)worker;
    experiment *e = context;
    if (rbc_watch_is_stopped(e->watch))
        return RBC_OK;
    int64_t runs = e->options->runs;
    rbc_watch_report(e->watch, index, runs, "run %" PRId64 " of %" PRId64, index + 1, runs);
    return rbc_search_curve_run(&e->runs[index], rbc_digest(e->options->seed, index), err);
}

static void add_row(rbc_report *report, const char *search, int size, const rbc_score *score)
{
    rbc_report_add_text(report, search);
    rbc_report_add_integer(report, size);
    rbc_report_add_integer(report, score->demands);
    rbc_report_add_score(report, score);
}

static rbc_status report_curve(const rbc_search_curve *curve, rbc_report **out, rbc_error *err)
{
    static const rbc_report_heading columns[] = {
        {"search", .type = RBC_REPORT_TEXT},
        {"size", "cases", .type = RBC_REPORT_INTEGER},
        {"runs", .type = RBC_REPORT_INTEGER},
        RBC_SCORE_COLUMNS,
    };
    rbc_report report = RBC_REPORT_OF(columns);
    for (int k = 0; k < SIZES; k++)
        add_row(&report, "published", rbc_search_curve_sizes[k], &curve->published[k]);
    for (int k = 0; k < SIZES; k++)
        add_row(&report, "improved", rbc_search_curve_sizes[k], &curve->improved[k]);
    add_row(&report, "greedy", 0, &curve->greedy);
    add_row(&report, "deepening", 0, &curve->deepening);
    if (curve->deepening.demands > 0)
        rbc_text_print(
            &report.footnote,
            "\nAt %d cases the paper reports a ratio of at most 1.10, and that deepening takes\n"
            "10 times as long. Here it takes %.2g times as long as the published search, and\n"
            "%.2g times as long as the improved one (--method cblr).\n",
            rbc_search_curve_sizes[SIZES - 1],
            curve->deepening.seconds.mean / curve->published[SIZES - 1].seconds.mean,
            curve->deepening.seconds.mean / curve->improved[SIZES - 1].seconds.mean);
    return rbc_report_finish(&report, out, err);
}

static void plot_curve(const rbc_search_curve *curve, FILE *svg)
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
    rbc_plot_write(&(rbc_plot){title, panels, 2, 0}, svg);
}

static rbc_status run_experiment(void *context, rbc_watch *watch, rbc_error *err)
{
    experiment *e = context;
    int64_t count = e->options->runs;
    e->watch = watch;
    e->runs = calloc(count, sizeof *e->runs);
    rbc_status status =
        e->runs ? rbc_parallel_for(rbc_options_threads(e->options), count, run_one, e, err)
                : rbc_no_memory(err);
    rbc_search_curve curve = {0};
    for (int64_t k = 0; k < count && status == RBC_OK; k++)
        rbc_search_curve_merge(&curve, &e->runs[k]);
    free(e->runs);
    if (status == RBC_OK && e->svg)
        plot_curve(&curve, e->svg);
    return status == RBC_OK ? report_curve(&curve, e->out, err) : status;
}

rbc_status rbc_experiment_search_curve(const rbc_options *options, FILE *svg, rbc_report **out,
                                       rbc_error *err)
{
    *out = NULL;
    experiment e = {.options = options, .svg = svg, .out = out};
    return rbc_watch_run(options->stopper, run_experiment, &e, err);
}
