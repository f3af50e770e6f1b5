/* rbc experiment active-table */
#include "engine/cli/support/learner_options.h"
#include "engine/cli/support/result_table.h"
#include "engine/cli/support/score_table.h"
#include "engine/experiments/active_table.h"
#include "rbc/base/mean.h"
#include "rbc/base/parallel.h"

#include <stdlib.h>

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
    int runs, threads;
    uint64_t seed;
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
    cli_progress("%s, %d labels, run %d of %d", setting_names[study->setting], study->labels,
                 (int)run + 1, e->runs);
    return rbc_active_table_run(study, rbc_random_stream(e->seed, stream), &cli_until_interrupted,
                                &e->curves[run], err);
}

static rbc_status measure(experiment *e, outcome *o, rbc_error *err)
{
    e->study = &o->study;
    rbc_status status = rbc_parallel_for(e->threads, e->runs, run_once, e, err);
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

static void add_row(cli_table *table, const outcome *o, int strategy, int point, int runs)
{
    cli_table_text(table, setting_names[o->study.setting]);
    cli_table_integer(table, o->study.labels);
    cli_table_text(table, rbc_active_learners[strategy / 2]->name);
    cli_table_text(table, strategy % 2 ? "active" : "random");
    cli_table_integer(table, (point + 1) * RBC_ACTIVE_STRIDE);
    cli_table_integer(table, runs);
    cli_table_real(table, o->spearman[strategy][point].y, 3);
    cli_table_real(table, o->spearman[strategy][point].error, 3);
    cli_table_real(table, o->on_orderings[strategy][point].y, 3);
    cli_table_real(table, o->on_orderings[strategy][point].error, 3);
    cli_table_real(table, o->published[strategy][point].y, 3);
}

static void print_table(const experiment *e, cli_format format)
{
    static const cli_column columns[] = {
        {"setting", NULL},        {"labels", NULL},       {"learner", NULL},
        {"selection", NULL},      {"examples", NULL},     {"runs", NULL},
        {"spearman", NULL},       {"spearman_se", "±"},   {"on_orderings", "on orderings"},
        {"on_orderings_se", "±"}, {"published", "paper"}, {0},
    };
    cli_table table = {.columns = columns};
    for (const outcome *o = e->outcomes; o < e->outcomes + e->count; o++)
        for (int s = 0; s < STRATEGIES; s++)
            for (int p = 0; p < o->study.points; p++)
                add_row(&table, o, s, p, e->runs);
    cli_table_print(&table, format);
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

static cli_exit close_plot(const experiment *e, cli_file *file, bool complete)
{
    rbc_plot_panel panels[2 * MOST_STUDIES];
    for (int i = 0; complete && i < e->count; i++)
        lay_out_panels(&e->outcomes[i], &panels[2 * i], &panels[2 * i + 1]);
    rbc_plot plot = {"Active and random selection of examples", panels, 2 * e->count, 2};
    return cli_plot_close(file, complete ? &plot : NULL);
}

static rbc_status load_qrank(const cli_arguments *arguments, cli_ranking_data *data,
                             rbc_active_study *study, rbc_error *err)
{
    const char *path = cli_text(arguments, "qrank");
    rbc_read_options options = rbc_options_reading(&arguments->options);
    rbc_status status = rbc_dataset_load(&data->file, path, &options, err);
    if (status == RBC_OK)
        status = rbc_dataset_examples(&data->file, 1, &data->examples, err);
    if (status != RBC_OK)
        return status;
    study->labels = data->examples.space.labels;
    study->data = &data->examples;
    status = rbc_active_table_check(study, err);
    return status == RBC_OK ? status : rbc_fail(err, status, "%s: %s", path, err->message);
}

static rbc_status plan(const cli_arguments *arguments, experiment *e, cli_ranking_data *qrank,
                       rbc_error *err)
{
    int examples = (int)cli_integer(arguments, "examples");
    if (examples % RBC_ACTIVE_STRIDE != 0)
        return rbc_fail(err, RBC_ERR_INPUT, "--examples takes a multiple of %d", RBC_ACTIVE_STRIDE);
    int points = examples / RBC_ACTIVE_STRIDE;
    int64_t labels[RBC_LIST_ROOM];
    int label_counts = cli_integers(arguments, "labels", labels);
    e->outcomes = calloc(2 * label_counts + 1, sizeof *e->outcomes);
    e->curves = calloc(e->runs, sizeof *e->curves);
    if (!e->outcomes || !e->curves)
        return rbc_no_memory(err);
    for (rbc_active_setting setting = 0; setting < RBC_QRANK_SETTING; setting++)
        for (int i = 0; i < label_counts; i++)
            e->outcomes[e->count++].study =
                (rbc_active_study){setting, (int)labels[i], NULL, points};
    if (!cli_given(arguments, "qrank")) {
        cli_note("QRank is left out; give its data with --qrank");
        return RBC_OK;
    }
    rbc_active_study *study = &e->outcomes[e->count++].study;
    *study = (rbc_active_study){.setting = RBC_QRANK_SETTING, .points = points};
    return load_qrank(arguments, qrank, study, err);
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
    cli_ranking_data qrank = {0};
    rbc_error err;
    rbc_status status = plan(arguments, &e, &qrank, &err);
    for (int i = 0; status == RBC_OK && i < e.count; i++)
        status = measure(&e, &e.outcomes[i], &err);
    if (status == RBC_OK)
        print_table(&e, cli_chosen_format(arguments));
    code = cli_worse(cli_report(status, &err), close_plot(&e, &file, status == RBC_OK));
    cli_ranking_data_clear(&qrank);
    free(e.outcomes);
    free(e.curves);
    return code;
}

static const rbc_option options[] = {
    {"runs", RBC_OPTION_INTEGER, "N", "runs of each setting", .initial = "10", .min = 1,
     .max = 100000},
    {"labels", RBC_OPTION_INTEGERS, "N,...", "numbers of labels for Linear and MinMax",
     .initial = "10", .min = 2, .max = RBC_MAX_LABELS},
    {"examples", RBC_OPTION_INTEGER, "N", "how many to label in the end", .initial = "100",
     .min = RBC_ACTIVE_STRIDE, .max = RBC_ACTIVE_STRIDE * POINTS},
    {"qrank", RBC_OPTION_INPUT, "FILE", .help = "ranking data for QRank; the paper uses 'vehicle'"},
    {0},
};

const cli_command cli_active_table = {
    .name = "experiment active-table",
    .operands = "",
    .summary = "compare active with random selection of examples",
    .details = "Repeats Table 1 of Brinker, \"Active Learning of Label Ranking Functions\" (2004). "
               "The published\n"
               "figures match Spearman's formula applied to orderings, so that is shown beside "
               "true Spearman.\n",
    .options = options,
    .groups = RBC_GROUP_PLOT | RBC_GROUP_FORMAT | RBC_GROUP_OUTPUT | RBC_GROUP_READING |
              RBC_GROUP_SEED | RBC_GROUP_THREADS,
    .run = run_experiment,
};
