#include "engine/cli/support/learner_options.h"

#include "cases/learn/tuning.h"
#include "engine/cli/support/workload.h"

#include <stdlib.h>

const rbc_limits cli_until_interrupted = {.deadline = RBC_NEVER, .cancelled = cli_interrupted};

/* In the order of the choices of --learner. */
static const rbc_learner *const learners[] = {&rbc_cblr_learner, &rbc_vote_learner,
                                              &rbc_cc_learner,   &rbc_pw_learner,
                                              &rbc_ppw_learner,  &rbc_forest_learner};

static const struct {
    const char *name;
    unsigned setting;
} flags[] = {
    {"scale", RBC_SETS_SCALE},       {"neighbours", RBC_SETS_NEIGHBOURS},
    {"weights", RBC_SETS_WEIGHTING}, {"kernel", RBC_SETS_KERNEL},
    {"penalty", RBC_SETS_PENALTY},   {"gamma", RBC_SETS_GAMMA},
    {"trees", RBC_SETS_TREES},       {"leaf", RBC_SETS_LEAF},
    {"tie-gap", RBC_SETS_TIE_GAP},
};

/* The context, if any, is text to put in front. */
static void show_progress(const void *context, int trial, rbc_learning_step step)
{
    char stage[32] = "";
    if (trial > 0)
        snprintf(stage, sizeof stage, "tuning, trial %d, ", trial);
    cli_progress("%s%s%s %d of %d", context ? (const char *)context : "", stage, step.unit,
                 step.index + 1, step.count);
}

static void read_given(const cli_arguments *arguments, rbc_learning *s)
{
    if (!(s->open & RBC_SETS_SCALE))
        s->scale = cli_choice(arguments, "scale");
    if (!(s->open & RBC_SETS_NEIGHBOURS))
        s->neighbours = (int)cli_integer(arguments, "neighbours");
    if (!(s->open & RBC_SETS_WEIGHTING))
        s->weighting = cli_choice(arguments, "weights");
    if (!(s->open & RBC_SETS_KERNEL))
        s->kernel = cli_choice(arguments, "kernel");
    if (!(s->open & RBC_SETS_PENALTY))
        s->penalty = cli_real(arguments, "penalty");
    if (!(s->open & RBC_SETS_GAMMA))
        s->gamma = cli_real(arguments, "gamma");
    if (!(s->open & RBC_SETS_LEAF))
        s->leaf = (int)cli_integer(arguments, "leaf");
    s->trees = (int)cli_integer(arguments, "trees");
    s->tie_gap = cli_real(arguments, "tie-gap");
    s->seed = cli_integer(arguments, "seed");
    s->threads = cli_threads(arguments);
    s->limits = &cli_until_interrupted;
    s->progress = show_progress;
}

rbc_status cli_learning_settings(const cli_arguments *arguments, rbc_learning *settings,
                                 rbc_error *err)
{
    *settings = rbc_learning_defaults(learners[cli_choice(arguments, "learner")]);
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        if (!cli_given(arguments, flags[i].name))
            continue;
        if (!(settings->learner->settings & flags[i].setting))
            return rbc_fail(err, RBC_ERR_INPUT, "the learner %s has no use for --%s",
                            settings->learner->name, flags[i].name);
        settings->open &= ~flags[i].setting;
    }
    read_given(arguments, settings);
    if (cli_given(arguments, "gamma")) {
        if (settings->kernel == RBC_KERNEL_LINEAR)
            return rbc_fail(err, RBC_ERR_INPUT, "the linear kernel has no use for --gamma");
        settings->open &= ~RBC_SETS_KERNEL;
    }
    return RBC_OK;
}

rbc_status cli_load_rankings(const cli_arguments *arguments, const char *path,
                             const cli_ranking_data *training, cli_ranking_data *data,
                             rbc_error *err)
{
    const char **nominal = calloc(arguments->setting_count + 1, sizeof *nominal);
    if (!nominal)
        return rbc_no_memory(err);
    for (int i = 0, count = 0; !training && i < arguments->setting_count; i++)
        if (strcmp(arguments->settings[i].option->name, "nominal") == 0)
            nominal[count++] = arguments->settings[i].value;
    rbc_read_options options = cli_read_options(arguments);
    data->file = (rbc_dataset){.training = training ? &training->file : NULL, .nominal = nominal};
    rbc_status status = rbc_dataset_load(&data->file, path, &options, err);
    data->file.nominal = NULL;
    free(nominal);
    if (status != RBC_OK)
        return status;
    if (!training && !data->file.calibrated && cli_given(arguments, "neutral"))
        cli_note("%s: no ranking has the calibration label *, so --neutral changes nothing", path);
    return rbc_dataset_examples(&data->file, (int)cli_integer(arguments, "neutral"),
                                &data->examples, err);
}

void cli_ranking_data_clear(cli_ranking_data *data)
{
    rbc_dataset_clear(&data->file);
    rbc_examples_clear(&data->examples);
}

/* As options, so that the next run can skip the tuning. */
static void note_tuned(const rbc_learning *s, unsigned tuned)
{
    static const char *const scales[] = {"standard", "range", "none"};
    rbc_text text = {0};
    if (tuned & RBC_SETS_SCALE)
        rbc_text_print(&text, " --scale %s", scales[s->scale]);
    if (tuned & RBC_SETS_NEIGHBOURS)
        rbc_text_print(&text, " --neighbours %d", s->neighbours);
    if (tuned & RBC_SETS_WEIGHTING)
        rbc_text_print(&text, " --weights %s",
                       s->weighting == RBC_EQUAL_WEIGHTS ? "equal" : "distance");
    if (tuned & RBC_SETS_KERNEL)
        rbc_text_print(&text, " --kernel %s", s->kernel == RBC_KERNEL_RBF ? "rbf" : "linear");
    if (tuned & RBC_SETS_PENALTY)
        rbc_text_print(&text, " --penalty %g", s->penalty);
    if (tuned & RBC_SETS_GAMMA && s->kernel == RBC_KERNEL_RBF)
        rbc_text_print(&text, " --gamma %g", s->gamma);
    if (tuned & RBC_SETS_LEAF)
        rbc_text_print(&text, " --leaf %d", s->leaf);
    if (tuned & RBC_SETS_TIE_GAP)
        rbc_text_print(&text, " --tie-gap %g", s->tie_gap);
    if (text.length > 0)
        cli_note("tuning chose%s", rbc_text_string(&text));
    rbc_text_clear(&text);
}

rbc_status cli_tune_and_train(const cli_ranking_data *data, rbc_learning settings, rbc_ranker **out,
                              rbc_error *err)
{
    rbc_sample all = rbc_all_examples(&data->examples);
    unsigned open = rbc_worth_tuning(all, &settings);
    rbc_status status = rbc_tune(all, &settings, err);
    if (status != RBC_OK)
        return status;
    note_tuned(&settings, open);
    return rbc_ranker_train(all, &settings, out, err);
}
