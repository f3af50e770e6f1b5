/* rbc experiment active-table */
#include "cases/io/dataset.h"
#include "engine/experiments/active_table.h"
#include "engine/experiments/commands.h"
#include "engine/report/plot.h"
#include "engine/report/report.h"
#include "rbc/base/mean.h"
#include "rbc/base/parallel.h"

enum {
    STRATEGIES = RBC_ACTIVE_STRATEGIES,
    POINTS = RBC_ACTIVE_POINTS,
    MOST_STUDIES = 2 * RBC_LIST_ROOM + 1
};

static const char *const setting_names[RBC_ACTIVE_SETTINGS] = {"Linear", "MinMax", "QRank"};

/* The curves of one study, as means with their standard errors. */
typedef struct {
    rbc_active_study study;
    rbc_plot_point spearman[STRATEGIES][POINTS];
    rbc_plot_point on_orderings[STRATEGIES][POINTS];
    rbc_plot_point published[STRATEGIES][POINTS];
    char title[48];
    rbc_plot_series series[3 * STRATEGIES]; /* of those three, in that order */
} outcome;

typedef struct {
    const rbc_options *options;
    rbc_watch *watch;
    int runs;
    outcome *outcomes;
    int count;
    const rbc_active_study *study; /* the one at hand */
    rbc_active_curves *curves;     /* of its runs */
} experiment;

static rbc_status run_once(void *context, int worker, int64_t run, rbc_error *err)
{
    (void)worker;
    experiment *e = context;
    const rbc_active_study *study = e->study;
    uint64_t stream = (uint64_t)study->labels << 48 | (uint64_t)study->setting << 32 | run;
    rbc_watch_report(e->watch, run, e->runs, "%s, %d labels, run %d of %d",
                     setting_names[study->setting], study->labels, (int)run + 1, e->runs);
    rbc_limits limits = rbc_watch_limits(e->watch);
    return rbc_active_table_run(study, rbc_random_stream(e->options->seed, stream), &limits,
                                &e->curves[run], err);
}

static rbc_status measure(experiment *e, outcome *o, rbc_error *err)
{
    e->study = &o->study;
    rbc_status status =
        rbc_parallel_for(rbc_options_threads(e->options), e->runs, run_once, e, err);
    for (int s = 0; s < STRATEGIES; s++)
        for (int p = 0; p < o->study.points; p++) {
            rbc_mean spearman = {0}, on_orderings = {0};
            for (int run = 0; run < e->runs; run++) {
                rbc_mean_add(&spearman, e->curves[run].at[s][p].spearman);
                rbc_mean_add(&on_orderings, e->curves[run].at[s][p].on_orderings);
            }
            double x = (p + 1) * RBC_ACTIVE_STRIDE;
            o->spearman[s][p] =
                (rbc_plot_point){x, spearman.mean, .error = rbc_mean_error(&spearman)};
            o->on_orderings[s][p] =
                (rbc_plot_point){x, on_orderings.mean, .error = rbc_mean_error(&on_orderings)};
            o->published[s][p] =
                (rbc_plot_point){.x = x, .y = rbc_active_table_published(&o->study, s, p)};
        }
    return status;
}

static void add_row(rbc_report *report, const outcome *o, int strategy, int point, int runs)
{
    rbc_report_add_text(report, setting_names[o->study.setting]);
    rbc_report_add_integer(report, o->study.labels);
    rbc_report_add_text(report, rbc_active_learners[strategy / 2]->name);
    rbc_report_add_text(report, strategy % 2 ? "active" : "random");
    rbc_report_add_integer(report, (point + 1) * RBC_ACTIVE_STRIDE);
    rbc_report_add_integer(report, runs);
    rbc_report_add_real(report, o->spearman[strategy][point].y);
    rbc_report_add_real(report, o->spearman[strategy][point].error);
    rbc_report_add_real(report, o->on_orderings[strategy][point].y);
    rbc_report_add_real(report, o->on_orderings[strategy][point].error);
    rbc_report_add_real(report, o->published[strategy][point].y);
}

static rbc_status report_table(const experiment *e, rbc_report **out, rbc_error *err)
{
    static const rbc_report_heading columns[] = {
        {"setting", .type = RBC_REPORT_TEXT},
        {"labels", .type = RBC_REPORT_INTEGER},
        {"learner", .type = RBC_REPORT_TEXT},
        {"selection", .type = RBC_REPORT_TEXT},
        {"examples", .type = RBC_REPORT_INTEGER},
        {"runs", .type = RBC_REPORT_INTEGER},
        {"spearman", .type = RBC_REPORT_REAL, .decimals = 3},
        {"spearman_se", "±", .type = RBC_REPORT_REAL, .decimals = 3},
        {"on_orderings", "on orderings", .type = RBC_REPORT_REAL, .decimals = 3},
        {"on_orderings_se", "±", .type = RBC_REPORT_REAL, .decimals = 3},
        {"published", "paper", .type = RBC_REPORT_REAL, .decimals = 3},
    };
    rbc_report report = RBC_REPORT_OF(columns);
    for (const outcome *o = e->outcomes; o < e->outcomes + e->count; o++)
        for (int s = 0; s < STRATEGIES; s++)
            for (int p = 0; p < o->study.points; p++)
                add_row(&report, o, s, p, e->runs);
    return rbc_report_finish(&report, out, err);
}

static void lay_out_panels(outcome *o, rbc_plot_panel *true_measure, rbc_plot_panel *papers_measure)
{
    static const char *const names[STRATEGIES] = {"cc, random", "cc, active",  "pw, random",
                                                  "pw, active", "ppw, random", "ppw, active"};
    int points = o->study.points;
    for (int s = 0; s < STRATEGIES; s++) {
        rbc_plot_style style = s % 2 ? RBC_PLOT_SOLID : RBC_PLOT_DASHED;
        o->series[s] = (rbc_plot_series){names[s], s / 2, style, o->spearman[s], points};
        o->series[STRATEGIES + s] =
            (rbc_plot_series){names[s], s / 2, style, o->on_orderings[s], points};
        o->series[2 * STRATEGIES + s] =
            (rbc_plot_series){"paper", s / 2, RBC_PLOT_CROSSES, o->published[s], points};
    }
    snprintf(o->title, sizeof o->title, "%s, %d labels", setting_names[o->study.setting],
             o->study.labels);
    rbc_plot_axis examples = {"labelled examples", false};
    *true_measure =
        (rbc_plot_panel){o->title, examples, {"Spearman's rho", false}, o->series, STRATEGIES};
    *papers_measure = (rbc_plot_panel){o->title,
                                       examples,
                                       {"Spearman's formula on orderings", false},
                                       &o->series[STRATEGIES],
                                       2 * STRATEGIES};
}

static void plot_curves(const experiment *e, FILE *svg)
{
    rbc_plot_panel panels[2 * MOST_STUDIES];
    for (int i = 0; i < e->count; i++)
        lay_out_panels(&e->outcomes[i], &panels[2 * i], &panels[2 * i + 1]);
    rbc_plot plot = {"Active and random selection of examples", panels, 2 * e->count, 2};
    rbc_plot_write(&plot, svg);
}

static rbc_status load_qrank(const rbc_options *options, rbc_examples *qrank,
                             rbc_active_study *study, rbc_error *err)
{
    rbc_read_options reading = rbc_options_reading(options);
    RBC_LOCAL(rbc_dataset_clear) rbc_dataset file = {0};
    RBC_TRY(rbc_dataset_load(&file, options->qrank, &reading, err));
    RBC_TRY(rbc_dataset_examples(&file, 1, qrank, err));
    study->labels = qrank->space.labels;
    study->data = qrank;
    rbc_status status = rbc_active_table_check(study, err);
    return status == RBC_OK ? status
                            : rbc_fail(err, status, "%s: %s", options->qrank, err->message);
}

static rbc_status plan(experiment *e, rbc_arena *arena, rbc_examples *qrank, rbc_error *err)
{
    int examples = (int)e->options->examples;
    if (examples % RBC_ACTIVE_STRIDE != 0)
        return rbc_fail(err, RBC_ERR_INPUT, "--examples takes a multiple of %d", RBC_ACTIVE_STRIDE);
    int points = examples / RBC_ACTIVE_STRIDE;
    const rbc_number_list *labels = &e->options->labels;
    e->outcomes = RBC_TAKE_ZEROS(arena, outcome, 2 * labels->count + 1);
    e->curves = RBC_TAKE_ZEROS(arena, rbc_active_curves, e->runs);
    if (!e->outcomes || !e->curves)
        return rbc_no_memory(err);
    for (rbc_active_setting setting = 0; setting < RBC_QRANK_SETTING; setting++)
        for (int i = 0; i < labels->count; i++)
            e->outcomes[e->count++].study =
                (rbc_active_study){setting, (int)labels->integers[i], NULL, points};
    if (!e->options->qrank) {
        rbc_note(&e->options->notes, "QRank is left out; give its data with --qrank");
        return RBC_OK;
    }
    rbc_active_study *study = &e->outcomes[e->count++].study;
    *study = (rbc_active_study){.setting = RBC_QRANK_SETTING, .points = points};
    return load_qrank(e->options, qrank, study, err);
}

rbc_status rbc_experiment_active_table(void *context, rbc_watch *watch, rbc_error *err)
{
    const rbc_experiment *job = context;
    RBC_LOCAL_ARENA(arena);
    RBC_LOCAL(rbc_examples_clear) rbc_examples qrank = {0};
    experiment e = {job->options, watch, .runs = (int)job->options->runs};
    RBC_TRY(plan(&e, &arena, &qrank, err));
    for (int i = 0; i < e.count; i++)
        RBC_TRY(measure(&e, &e.outcomes[i], err));
    if (job->svg)
        plot_curves(&e, job->svg);
    return report_table(&e, job->out, err);
}
