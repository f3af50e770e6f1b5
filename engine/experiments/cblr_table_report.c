/* rbc experiment cblr-table */
#include "engine/experiments/cblr_table.h"
#include "engine/experiments/commands.h"
#include "engine/report/plot.h"
#include "engine/report/report.h"
#include "rbc/base/mean.h"
#include "rbc/base/parallel.h"

enum { LEARNERS = RBC_CBLR_TABLE_LEARNERS, STATE_COUNTS = 3, CURVE_POINTS = 5, CURVE_STATES = 10 };
static const int state_counts[STATE_COUNTS] = {5, 10, 20};
static const int curve_examples[CURVE_POINTS] = {10, 30, 100, 300, RBC_CBLR_TABLE_EXAMPLES};

typedef struct {
    const rbc_options *options;
    rbc_watch *watch;
    int runs;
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
    rbc_watch_report(e->watch, run, e->runs, "%d labels, %d states, run %d of %d", e->cell.labels,
                     e->cell.states, (int)run + 1, e->runs);
    rbc_limits limits = rbc_watch_limits(e->watch);
    return rbc_cblr_table_run(e->cell, rbc_random_stream(e->options->seed, stream), &limits,
                              e->results[run], err);
}

static rbc_status measure(experiment *e, rbc_cblr_cell cell, cell_means *means, rbc_error *err)
{
    e->cell = cell;
    *means = (cell_means){0};
    rbc_status status =
        rbc_parallel_for(rbc_options_threads(e->options), e->runs, run_once, e, err);
    for (int run = 0; run < e->runs; run++)
        for (int l = 0; l < LEARNERS; l++) {
            rbc_mean_add(&means->position[l], e->results[run][l].position);
            rbc_mean_add(&means->spearman[l], e->results[run][l].spearman);
        }
    return status;
}

static void add_figure(rbc_report *report, const rbc_mean *ours, double published)
{
    rbc_report_add_real(report, rbc_mean_value(ours));
    rbc_report_add_real(report, rbc_mean_error(ours));
    rbc_report_add_real(report, published);
}

static rbc_status measure_table(experiment *e, rbc_report **out, rbc_error *err)
{
    static const rbc_report_heading columns[] = {
        {"labels", .type = RBC_REPORT_INTEGER},
        {"states", .type = RBC_REPORT_INTEGER},
        {"learner", .type = RBC_REPORT_TEXT},
        {"runs", .type = RBC_REPORT_INTEGER},
        {"position", .type = RBC_REPORT_REAL, .decimals = 3},
        {"position_se", "±", .type = RBC_REPORT_REAL, .decimals = 3},
        {"position_published", "paper", .type = RBC_REPORT_REAL, .decimals = 3},
        {"spearman", .type = RBC_REPORT_REAL, .decimals = 3},
        {"spearman_se", "±", .type = RBC_REPORT_REAL, .decimals = 3},
        {"spearman_published", "paper", .type = RBC_REPORT_REAL, .decimals = 3},
    };
    RBC_LOCAL(rbc_report_clear) rbc_report report = RBC_REPORT_OF(columns);
    const rbc_number_list *labels = &e->options->labels;
    for (int i = 0; i < labels->count * STATE_COUNTS; i++) {
        rbc_cblr_cell cell = {(int)labels->integers[i / STATE_COUNTS],
                              state_counts[i % STATE_COUNTS], RBC_CBLR_TABLE_EXAMPLES};
        cell_means means;
        RBC_TRY(measure(e, cell, &means, err));
        for (int l = 0; l < LEARNERS; l++) {
            rbc_cblr_accuracy published = rbc_cblr_table_published(cell, l);
            rbc_report_add_integer(&report, cell.labels);
            rbc_report_add_integer(&report, cell.states);
            rbc_report_add_text(&report, rbc_cblr_table_learners[l]->name);
            rbc_report_add_integer(&report, e->runs);
            add_figure(&report, &means.position[l], published.position);
            add_figure(&report, &means.spearman[l], published.spearman);
        }
    }
    return rbc_report_finish(&report, out, err);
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
        RBC_TRY(measure(e, cell, &means, err));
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

static rbc_status plot_curves(experiment *e, FILE *svg, rbc_error *err)
{
    const rbc_number_list *labels = &e->options->labels;
    curves all[RBC_LIST_ROOM];
    rbc_plot_panel panels[RBC_LIST_ROOM];
    for (int i = 0; i < labels->count; i++)
        RBC_TRY(measure_curves(e, (int)labels->integers[i], &all[i], &panels[i], err));
    rbc_plot plot = {"Case-based label ranking and plain k-NN", panels, labels->count,
                     labels->count > 1 ? 2 : 1};
    rbc_plot_write(&plot, svg);
    return RBC_OK;
}

rbc_status rbc_experiment_cblr_table(void *context, rbc_watch *watch, rbc_error *err)
{
    const rbc_experiment *job = context;
    RBC_LOCAL_ARENA(arena);
    experiment e = {job->options, watch, .runs = (int)job->options->runs};
    if (!(e.results = rbc_arena_take_zeros(&arena, e.runs * sizeof *e.results)))
        return rbc_no_memory(err);
    if (job->svg)
        RBC_TRY(plot_curves(&e, job->svg, err));
    return measure_table(&e, job->out, err);
}
