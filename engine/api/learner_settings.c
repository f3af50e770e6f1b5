#include "engine/api/learner_settings.h"

#include "cases/learn/tuning.h"
#include "rbc/base/text.h"

#include <stdio.h>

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

static void read_given(const rbc_options *options, rbc_learning *s)
{
    if (!(s->open & RBC_SETS_SCALE))
        s->scale = options->learner.scale;
    if (!(s->open & RBC_SETS_NEIGHBOURS))
        s->neighbours = (int)options->learner.neighbours;
    if (!(s->open & RBC_SETS_WEIGHTING))
        s->weighting = options->learner.weights;
    if (!(s->open & RBC_SETS_KERNEL))
        s->kernel = options->learner.kernel;
    if (!(s->open & RBC_SETS_PENALTY))
        s->penalty = options->learner.penalty;
    if (!(s->open & RBC_SETS_GAMMA))
        s->gamma = options->learner.gamma;
    if (!(s->open & RBC_SETS_LEAF))
        s->leaf = (int)options->learner.leaf;
    s->trees = (int)options->learner.trees;
    s->tie_gap = options->learner.tie_gap;
    s->seed = options->seed;
    s->threads = rbc_options_threads(options);
}

rbc_status rbc_learning_from_options(const rbc_options *options, rbc_learning *settings,
                                     rbc_error *err)
{
    *settings = rbc_learning_defaults(learners[options->learner.kind]);
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        if (!rbc_options_given(options, flags[i].name))
            continue;
        if (!(settings->learner->settings & flags[i].setting))
            return rbc_fail(err, RBC_ERR_INPUT, "the learner %s has no use for --%s",
                            settings->learner->name, flags[i].name);
        settings->open &= ~flags[i].setting;
    }
    read_given(options, settings);
    if (rbc_options_given(options, "gamma")) {
        if (settings->kernel == RBC_KERNEL_LINEAR)
            return rbc_fail(err, RBC_ERR_INPUT, "the linear kernel has no use for --gamma");
        settings->open &= ~RBC_SETS_KERNEL;
    }
    return RBC_OK;
}

/* Each choice goes to the list, and in short to the note. */
typedef struct {
    rbc_tuned *tuned;
    rbc_text note;
} choices;

static void add_word(choices *c, const char *name, const char *word)
{
    int k = c->tuned->count++;
    c->tuned->options[k].name = name;
    snprintf(c->tuned->options[k].value, sizeof c->tuned->options[k].value, "%s", word);
    rbc_text_print(&c->note, " --%s %s", name, word);
}

static void add_number(choices *c, const char *name, double value)
{
    int k = c->tuned->count++;
    c->tuned->options[k].name = name;
    snprintf(c->tuned->options[k].value, sizeof c->tuned->options[k].value, "%.17g", value);
    rbc_text_print(&c->note, " --%s %g", name, value);
}

static void list_choices(const rbc_learning *s, unsigned open, choices *c)
{
    static const char *const scales[] = {"standard", "range", "none"};
    if (open & RBC_SETS_SCALE)
        add_word(c, "scale", scales[s->scale]);
    if (open & RBC_SETS_NEIGHBOURS)
        add_number(c, "neighbours", s->neighbours);
    if (open & RBC_SETS_WEIGHTING)
        add_word(c, "weights", s->weighting == RBC_EQUAL_WEIGHTS ? "equal" : "distance");
    if (open & RBC_SETS_KERNEL)
        add_word(c, "kernel", s->kernel == RBC_KERNEL_RBF ? "rbf" : "linear");
    if (open & RBC_SETS_PENALTY)
        add_number(c, "penalty", s->penalty);
    if (open & RBC_SETS_GAMMA && s->kernel == RBC_KERNEL_RBF)
        add_number(c, "gamma", s->gamma);
    if (open & RBC_SETS_LEAF)
        add_number(c, "leaf", s->leaf);
    if (open & RBC_SETS_TIE_GAP)
        add_number(c, "tie-gap", s->tie_gap);
}

rbc_status rbc_tune_and_train(const rbc_examples *examples, rbc_learning settings,
                              const rbc_notes *notes, rbc_tuned *tuned, rbc_ranker **out,
                              rbc_error *err)
{
    rbc_sample all = rbc_all_examples(examples);
    unsigned open = rbc_worth_tuning(all, &settings);
    RBC_TRY(rbc_tune(all, &settings, err));
    *tuned = (rbc_tuned){0};
    choices c = {.tuned = tuned};
    list_choices(&settings, open, &c);
    if (c.note.length > 0)
        rbc_note(notes, "tuning chose%s", rbc_text_string(&c.note));
    rbc_text_clear(&c.note);
    return rbc_ranker_train(all, &settings, out, err);
}

void rbc_learning_describe(int trial, rbc_learning_step step, char *line, size_t size)
{
    char stage[32] = "";
    if (trial > 0)
        snprintf(stage, sizeof stage, "tuning, trial %d, ", trial);
    snprintf(line, size, "%s%s %d of %d", stage, step.unit, step.index + 1, step.count);
}
