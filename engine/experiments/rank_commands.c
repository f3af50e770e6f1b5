/* Label ranking on files: rbc rank evaluate, predict and select. */
#include "cases/io/dataset.h"
#include "cases/io/notation.h"
#include "cases/learn/active_selection.h"
#include "cases/learn/evaluation.h"
#include "engine/api/learner_settings.h"
#include "engine/experiments/commands.h"
#include "engine/report/report.h"

typedef struct {
    rbc_dataset file;
    rbc_examples examples;
} ranking_data;

typedef struct {
    const char *const *files;
    const rbc_options *options;
    rbc_report **out;
    rbc_watch *watch;
    rbc_limits limits;
    char stage[48]; /* shown before each step */
    rbc_learning settings;
    ranking_data training, queries;
    rbc_ranker *ranker;
} call;

static void clear_call(call *c)
{
    rbc_ranker_destroy(c->ranker);
    rbc_dataset_clear(&c->queries.file);
    rbc_examples_clear(&c->queries.examples);
    rbc_dataset_clear(&c->training.file);
    rbc_examples_clear(&c->training.examples);
}

static void show_step(const void *context, int trial, rbc_learning_step step)
{
    const call *c = context;
    char line[96];
    rbc_learning_describe(trial, step, line, sizeof line);
    rbc_watch_report(c->watch, step.index, step.count, "%s%s", c->stage, line);
}

/* With `training`, the rows are queries. */
static rbc_status load(const char *path, const rbc_options *options, const ranking_data *training,
                       ranking_data *data, rbc_error *err)
{
    RBC_LOCAL_ARENA(arena);
    const char **nominal = RBC_TAKE_ZEROS(&arena, const char *, options->nominal.count + 1);
    if (!nominal)
        return rbc_no_memory(err);
    for (int i = 0; !training && i < options->nominal.count; i++)
        nominal[i] = options->nominal.items[i];
    rbc_read_options reading = rbc_options_reading(options);
    data->file = (rbc_dataset){.training = training ? &training->file : NULL, .nominal = nominal};
    rbc_status status = rbc_dataset_load(&data->file, path, &reading, err);
    data->file.nominal = NULL;
    RBC_TRY(status);
    if (!training && !data->file.calibrated && rbc_options_given(options, "neutral"))
        rbc_note(&options->notes,
                 "%s: no ranking has the calibration label *, so --neutral changes nothing", path);
    return rbc_dataset_examples(&data->file, (int)options->neutral, &data->examples, err);
}

static rbc_status report_evaluation(const call *c, int folds, const rbc_evaluation *evaluation,
                                    rbc_error *err)
{
    static const rbc_report_heading columns[] = {
        {"learner", .type = RBC_REPORT_TEXT},
        {"examples", .type = RBC_REPORT_INTEGER},
        {"labels", .type = RBC_REPORT_INTEGER},
        {"folds", .type = RBC_REPORT_INTEGER},
        {"kendall", "Kendall's tau", .type = RBC_REPORT_REAL, .decimals = 4},
        {"spearman", "Spearman's rho", .type = RBC_REPORT_REAL, .decimals = 4},
        {"footrule", .type = RBC_REPORT_REAL, .decimals = 4},
        {"position_error", "position error", .type = RBC_REPORT_REAL, .decimals = 4},
        {"kendall_se", "standard error of tau", .type = RBC_REPORT_REAL, .decimals = 4},
        {"tuning_seconds", "seconds tuning", .type = RBC_REPORT_REAL, .decimals = 4},
        {"training_seconds", "seconds training", .type = RBC_REPORT_REAL, .decimals = 4},
        {"predicting_seconds", "seconds predicting", .type = RBC_REPORT_REAL, .decimals = 4},
        {"baseline", "baseline tau, of the consensus", .type = RBC_REPORT_REAL, .decimals = 4},
    };
    rbc_report report = RBC_RECORD_OF(columns);
    rbc_report_add_text(&report, c->settings.learner->name);
    rbc_report_add_integer(&report, c->training.examples.count);
    rbc_report_add_integer(&report, c->training.examples.space.labels);
    rbc_report_add_integer(&report, folds);
    for (int m = 0; m < RBC_MEASURES; m++)
        rbc_report_add_real(&report, rbc_mean_value(&evaluation->measures[m]));
    rbc_report_add_real(&report, rbc_mean_error(&evaluation->measures[RBC_KENDALL]));
    rbc_report_add_real(&report, evaluation->tuning_seconds);
    rbc_report_add_real(&report, evaluation->training_seconds);
    rbc_report_add_real(&report, evaluation->predicting_seconds);
    rbc_report_add_real(&report, rbc_mean_value(&evaluation->baseline[RBC_KENDALL]));
    return rbc_report_finish(&report, c->out, err);
}

static rbc_status cross_validate(call *c, rbc_error *err)
{
    const rbc_examples *examples = &c->training.examples;
    int folds = (int)c->options->folds;
    if (examples->count < 2)
        return rbc_fail(err, RBC_ERR_INPUT, "%s: cross-validation needs at least two examples",
                        c->files[0]);
    if (folds > examples->count && rbc_options_given(c->options, "folds"))
        return rbc_fail(err, RBC_ERR_INPUT, "%s: %d folds need as many examples, and it has %d",
                        c->files[0], folds, examples->count);
    folds = folds < examples->count ? folds : examples->count;
    rbc_evaluation evaluation = {0};
    for (int fold = 0; fold < folds; fold++) {
        snprintf(c->stage, sizeof c->stage, "fold %d of %d, ", fold + 1, folds);
        RBC_TRY(rbc_evaluate_fold(examples, &c->settings, folds, fold, &evaluation, err));
    }
    return report_evaluation(c, folds, &evaluation, err);
}

static rbc_status predict_all(call *c, rbc_error *err)
{
    static const rbc_report_heading columns[] = {
        {"row", .type = RBC_REPORT_INTEGER, .audience = RBC_FOR_PROGRAMS},
        {"ranking", "", .type = RBC_REPORT_TEXT}};
    rbc_label_space space = c->training.examples.space;
    rbc_sample queries = rbc_all_examples(&c->queries.examples);
    RBC_LOCAL_ARENA(arena);
    float *scores = RBC_TAKE_ZEROS(&arena, float, (size_t)queries.count *rbc_label_slots(space));
    RBC_TRY(scores ? rbc_ranker_predict(c->ranker, queries, scores, NULL, err)
                   : rbc_no_memory(err));
    rbc_report report = RBC_REPORT_OF(columns);
    for (int row = 0; row < queries.count; row++) {
        rbc_text ranking = {0};
        rbc_ranking_print(&ranking, &scores[(size_t)row * rbc_label_slots(space)], space,
                          &c->training.file.labels);
        rbc_report_add_integer(&report, row + 1);
        rbc_report_take_text(&report, &ranking);
    }
    return rbc_report_finish(&report, c->out, err);
}

static rbc_status select_some(call *c, rbc_error *err)
{
    static const rbc_report_heading columns[] = {
        {"row", .type = RBC_REPORT_INTEGER},
        {"line", .type = RBC_REPORT_INTEGER},
        {"doubt", .type = RBC_REPORT_REAL, .decimals = 6},
    };
    rbc_sample pool = rbc_all_examples(&c->queries.examples);
    int count = c->options->count < pool.count ? (int)c->options->count : pool.count;
    RBC_LOCAL_ARENA(arena);
    rbc_choice *choices = RBC_TAKE_ZEROS(&arena, rbc_choice, count + 1);
    RBC_TRY(choices ? rbc_select_examples(c->ranker, pool, count, choices, err)
                    : rbc_no_memory(err));
    rbc_report report = RBC_REPORT_OF(columns);
    for (int i = 0; i < count; i++) {
        rbc_report_add_integer(&report, choices[i].place + 1);
        rbc_report_add_integer(&report, c->queries.file.lines[choices[i].place]);
        rbc_report_add_real(&report, choices[i].doubt);
    }
    return rbc_report_finish(&report, c->out, err);
}

/* If there are queries, it trains a ranker for them before it answers. */
static rbc_status run(const rbc_experiment *job, rbc_watch *watch,
                      rbc_status (*answer)(call *c, rbc_error *err), rbc_error *err)
{
    const char *training = job->files[0], *queries = job->files[1];
    if (queries && strcmp(training, "-") == 0 && strcmp(queries, "-") == 0)
        return rbc_fail(err, RBC_ERR_INPUT, "only one of the two files can be standard input");
    RBC_LOCAL(clear_call)
    call c = {job->files, job->options, job->out, watch, .limits = rbc_watch_limits(watch)};
    RBC_TRY(rbc_learning_from_options(c.options, &c.settings, err));
    c.settings.limits = &c.limits;
    c.settings.progress = show_step;
    c.settings.progress_context = &c;
    RBC_TRY(load(training, c.options, NULL, &c.training, err));
    if (queries) {
        RBC_TRY(load(queries, c.options, &c.training, &c.queries, err));
        RBC_TRY(rbc_tune_and_train(&c.training.examples, c.settings, &c.options->notes,
                                   &(rbc_tuned){0}, &c.ranker, err));
    }
    return answer(&c, err);
}

rbc_status rbc_rank_evaluate(void *context, rbc_watch *watch, rbc_error *err)
{
    return run(context, watch, cross_validate, err);
}

rbc_status rbc_rank_predict(void *context, rbc_watch *watch, rbc_error *err)
{
    return run(context, watch, predict_all, err);
}

rbc_status rbc_rank_select(void *context, rbc_watch *watch, rbc_error *err)
{
    return run(context, watch, select_some, err);
}
