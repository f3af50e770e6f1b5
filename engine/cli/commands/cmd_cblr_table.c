/* rbc experiment cblr-table */
#include "engine/cli/support/learner_options.h"
#include "engine/cli/support/result_table.h"
#include "engine/cli/support/score_table.h"
#include "engine/experiments/cblr_table.h"
#include "rbc/base/mean.h"
#include "rbc/base/parallel.h"

#include <stdlib.h>

enum { LEARNERS = RBC_CBLR_TABLE_LEARNERS, STATE_COUNTS = 3, CURVE_POINTS = 5, CURVE_STATES = 10 };
static const int state_counts[STATE_COUNTS] = {5, 10, 20};
static const int curve_examples[CURVE_POINTS] = {10, 30, 100, 300, RBC_CBLR_TABLE_EXAMPLES};

typedef struct {
    int64_t labels[RBC_LIST_ROOM];
    int label_counts;
    int runs, threads;
    uint64_t seed;
    rbc_cblr_cell cell;                     /* the one at hand */
    rbc_cblr_accuracy (*results)[LEARNERS]; /* of its runs */
} experiment;

typedef struct {
    rbc_mean position[LEARNERS], spearman[LEARNERS];
} cell_means;

static rbc_status run_once(void *context, int worker, int64_t run, rbc_error *err)
{
    (void)worker;
    experiment *e = context;
    uint64_t stream = (uint64_t)e->cell.labels << 48 | (uint64_t)e->cell.states << 32 | run;
    cli_progress("%d labels, %d states, run %d of %d", e->cell.labels, e->cell.states, (int)run + 1,
                 e->runs);
    return rbc_cblr_table_run(e->cell, rbc_random_stream(e->seed, stream), &cli_until_interrupted,
                              e->results[run], err);
}

static rbc_status measure(experiment *e, rbc_cblr_cell cell, cell_means *means, rbc_error *err)
{
    e->cell = cell;
    *means = (cell_means){0};
    rbc_status status = rbc_parallel_for(e->threads, e->runs, run_once, e, err);
    for (int run = 0; run < e->runs; run++)
        for (int l = 0; l < LEARNERS; l++) {
            rbc_mean_add(&means->position[l], e->results[run][l].position);
            rbc_mean_add(&means->spearman[l], e->results[run][l].spearman);
        }
    return status;
}

static void add_figure(cli_table *table, const rbc_mean *ours, double published)
{
    cli_table_real(table, rbc_mean_value(ours), 3);
    cli_table_real(table, rbc_mean_error(ours), 3);
    cli_table_real(table, published, 3);
}

static rbc_status print_table(experiment *e, cli_format format, rbc_error *err)
{
    static const cli_column columns[] = {
        {"labels", NULL},
        {"states", NULL},
        {"learner", NULL},
        {"runs", NULL},
        {"position", NULL},
        {"position_se", "±"},
        {"position_published", "paper"},
        {"spearman", NULL},
        {"spearman_se", "±"},
        {"spearman_published", "paper"},
        {0},
    };
    cli_table table = {.columns = columns};
    for (int i = 0; i < e->label_counts * STATE_COUNTS; i++) {
        rbc_cblr_cell cell = {(int)e->labels[i / STATE_COUNTS], state_counts[i % STATE_COUNTS],
                              RBC_CBLR_TABLE_EXAMPLES};
        cell_means means;
        rbc_status status = measure(e, cell, &means, err);
        if (status != RBC_OK) {
            rbc_text_clear(&table.cells);
            return status;
        }
        for (int l = 0; l < LEARNERS; l++) {
            rbc_cblr_accuracy published = rbc_cblr_table_published(cell, l);
            cli_table_integer(&table, cell.labels);
            cli_table_integer(&table, cell.states);
            cli_table_text(&table, rbc_cblr_table_learners[l]->name);
            cli_table_integer(&table, e->runs);
            add_figure(&table, &means.position[l], published.position);
            add_figure(&table, &means.spearman[l], published.spearman);
        }
    }
    cli_table_print(&table, format);
    return RBC_OK;
}

/* The learning curves for one number of labels. */
typedef struct {
    char title[48];
    rbc_plot_point ours[LEARNERS][CURVE_POINTS], published[LEARNERS];
    rbc_plot_series series[2 * LEARNERS];
} curves;

static rbc_status measure_curves(experiment *e, int labels, curves *c, rbc_plot_panel *panel,
                                 rbc_error *err)
{
    static const char *const names[LEARNERS][2] = {{"cblr", "cblr, paper"},
                                                   {"plain k-NN", "plain k-NN, paper"}};
    for (int p = 0; p < CURVE_POINTS; p++) {
        rbc_cblr_cell cell = {labels, CURVE_STATES, curve_examples[p]};
        cell_means means;
        rbc_status status = measure(e, cell, &means, err);
        if (status != RBC_OK)
            return status;
        for (int l = 0; l < LEARNERS; l++) {
            c->ours[l][p] = (rbc_plot_point){cell.examples, means.spearman[l].mean,
                                             .error = rbc_mean_error(&means.spearman[l])};
            c->published[l] = (rbc_plot_point){.x = cell.examples,
                                               .y = rbc_cblr_table_published(cell, l).spearman};
        }
    }
    for (int l = 0; l < LEARNERS; l++) {
        c->series[2 * l] =
            (rbc_plot_series){names[l][0], l, RBC_PLOT_SOLID, c->ours[l], CURVE_POINTS};
        c->series[2 * l + 1] =
            (rbc_plot_series){names[l][1], l, RBC_PLOT_CROSSES, &c->published[l], 1};
    }
    snprintf(c->title, sizeof c->title, "%d labels, %d states", labels, CURVE_STATES);
    *panel = (rbc_plot_panel){
        c->title, {"training examples", true}, {"Spearman's rho", false}, c->series, 2 * LEARNERS};
    return RBC_OK;
}

static cli_exit run_experiment(const cli_arguments *arguments)
{
    cli_file file;
    cli_exit code = cli_plot_open(arguments, &file);
    if (code != CLI_SUCCESS)
        return code;
    experiment e = {.runs = (int)cli_integer(arguments, "runs"),
                    .threads = cli_threads(arguments),
                    .seed = cli_integer(arguments, "seed")};
    e.label_counts = cli_integers(arguments, "labels", e.labels);
    e.results = calloc(e.runs, sizeof *e.results);
    rbc_error err;
    rbc_status status =
        e.results ? print_table(&e, cli_chosen_format(arguments), &err) : rbc_no_memory(&err);

    curves all[RBC_LIST_ROOM];
    rbc_plot_panel panels[RBC_LIST_ROOM];
    for (int i = 0; status == RBC_OK && cli_given(arguments, "plot") && i < e.label_counts; i++)
        status = measure_curves(&e, (int)e.labels[i], &all[i], &panels[i], &err);
    free(e.results);
    rbc_plot plot = {"Case-based label ranking and plain k-NN", panels, e.label_counts,
                     e.label_counts > 1 ? 2 : 1};
    return cli_worse(cli_report(status, &err),
                     cli_plot_close(&file, status == RBC_OK ? &plot : NULL));
}

static const rbc_option options[] = {
    {"runs", RBC_OPTION_INTEGER, "N", "problems to draw for each cell", .initial = "30", .min = 1,
     .max = 1000000},
    {"labels", RBC_OPTION_INTEGERS, "N,...", "numbers of labels", .initial = "5,10,15,20", .min = 2,
     .max = RBC_MAX_LABELS},
    {0},
};

const cli_command cli_cblr_table = {
    .name = "experiment cblr-table",
    .operands = "",
    .summary = "compare case-based label ranking with plain k-NN",
    .details =
        "Repeats Table 1 of Brinker and Hüllermeier, \"Label Ranking in Case-Based Reasoning\" "
        "(2007).\n"
        "'position' is the position error, rescaled so that 1 is best. Beside each mean stand its\n"
        "standard error and the published figure. With --plot, it also measures learning curves.\n",
    .options = options,
    .groups =
        RBC_GROUP_PLOT | RBC_GROUP_FORMAT | RBC_GROUP_OUTPUT | RBC_GROUP_SEED | RBC_GROUP_THREADS,
    .run = run_experiment,
};
