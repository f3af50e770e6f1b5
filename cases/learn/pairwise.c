/* Ranking by pairwise comparison: an SVM for each pair of labels votes for one of them (`pw`), or
 * splits its vote by probability (`ppw`). See Brinker, "Active Learning of Label Ranking
 * Functions", 2004, sections 2.2 and 3.
 *
 * A pair that some example ties gets two SVMs with half a vote each. One counts ties for the first
 * label and one for the second, so they disagree where a tie is to be expected. */
#include "cases/learn/kernel.h"
#include "cases/learn/svm.h"
#include "rbc/base/arena.h"
#include "rbc/base/parallel.h"

#include <stdlib.h>

enum { FEWEST_TO_HOLD_OUT = 10 };

typedef struct {
    int first, second; /* slots; a positive output is a preference for the first */
    int tie_class;     /* what a tie counts as: 1 or -1; 0 if the examples have none */
    bool trained;      /* if it was seen in both orders */
    double vote;       /* otherwise: the first one's share, whatever the query */
    rbc_sigmoid sigmoid;
} pair;

typedef struct {
    rbc_machine machine; /* an output for each pair */
    pair *pairs;
    bool soft;
    rbc_svm_points *points; /* while training */
} pairwise_model;

static void training_row(const void *context, int i, float *row)
{
    rbc_kernel_row(context, i, row);
}

/* Sets each example's class, and returns the size of the smaller one. A pair seen in one order only
 * casts a full vote for that order. */
static int classify(const rbc_training *training, pair *p, signed char *classes)
{
    int ahead = 0, behind = 0;
    for (int i = 0; i < training->count; i++) {
        rbc_preferences known = rbc_sample_preferences(training->sample, i);
        bool tie = rbc_is_tie(known, p->first, p->second);
        classes[i] = (signed char)(tie ? p->tie_class : rbc_preference(known, p->first, p->second));
        ahead += classes[i] > 0;
        behind += classes[i] < 0;
    }
    p->trained = ahead > 0 && behind > 0;
    p->vote = (1 + (ahead > 0) - (behind > 0)) / 2.0;
    return ahead < behind ? ahead : behind;
}

/* An SVM is too sure of its own examples, most of all on noisy data, so the sigmoid is fitted to
 * held-out outputs. With few examples of a class those are too erratic. */
static rbc_status train_with_sigmoid(const pairwise_model *model, rbc_svm_task *task, int rarer,
                                     rbc_sigmoid *sigmoid, rbc_error *err)
{
    int count = model->machine.training->count;
    RBC_LOCAL_ARENA(arena);
    double *outputs = RBC_TAKE_ZEROS(&arena, double, count);
    if (!outputs)
        return rbc_no_memory(err);
    bool hold_out = rarer >= FEWEST_TO_HOLD_OUT && !model->machine.settings->as_published;
    RBC_TRY(rbc_svm_train(model->points, task, hold_out ? NULL : outputs, err));
    if (hold_out)
        RBC_TRY(rbc_svm_cross_validate(model->points, task, outputs, err));
    *sigmoid = rbc_sigmoid_fit(outputs, task->classes, count);
    return RBC_OK;
}

static rbc_status train_pair(void *context, int worker, int64_t index, rbc_error *err)
{
    (void)worker;
    pairwise_model *model = context;
    rbc_machine *machine = &model->machine;
    pair *p = &model->pairs[index];
    size_t count = machine->training->count;
    RBC_LOCAL_ARENA(arena);
    signed char *classes = RBC_TAKE(&arena, signed char, count);
    rbc_svm_task task = {classes, machine->settings->penalty, RBC_TAKE_ZEROS(&arena, double, count),
                         0};
    if (!classes || !task.weights)
        return rbc_no_memory(err);
    rbc_learning_step step = {"SVM", (int)index, machine->outputs};
    RBC_TRY(rbc_learning_proceed(machine->settings, step, err));
    int rarer = classify(machine->training, p, classes);
    if (p->trained)
        RBC_TRY(model->soft ? train_with_sigmoid(model, &task, rarer, &p->sigmoid, err)
                            : rbc_svm_train(model->points, &task, NULL, err));
    for (size_t i = 0; i < count; i++)
        machine->weights[i * machine->outputs + index] = task.weights[i];
    machine->biases[index] = task.bias;
    return RBC_OK;
}

static bool is_ever_tied(rbc_sample sample, int a, int b)
{
    for (int i = 0; i < sample.count; i++)
        if (rbc_is_tie(rbc_sample_preferences(sample, i), a, b))
            return true;
    return false;
}

/* Returns how many there are. */
static int list_pairs(const rbc_training *training, pair *pairs)
{
    int slots = rbc_label_slots(training->space);
    int count = 0;
    for (int a = 0; a < slots; a++)
        for (int b = a + 1; b < slots; b++) {
            bool tied = is_ever_tied(training->sample, a, b);
            pairs[count++] = (pair){.first = a, .second = b, .tie_class = tied};
            if (tied)
                pairs[count++] = (pair){.first = a, .second = b, .tie_class = -1};
        }
    return count;
}

static rbc_status train(const rbc_training *training, const rbc_learning *settings, void *state,
                        rbc_error *err)
{
    pairwise_model *model = state;
    size_t slots = rbc_label_slots(training->space);
    model->pairs = calloc(slots * (slots - 1), sizeof *model->pairs);
    if (!model->pairs)
        return rbc_no_memory(err);
    int pairs = list_pairs(training, model->pairs);
    RBC_TRY(rbc_machine_init(&model->machine, training, settings, pairs, err));
    model->soft = settings->learner == &rbc_ppw_learner;
    model->points = training->count <= RBC_MOST_TABULATED
                        ? rbc_svm_tabulate(training->count, training_row, &model->machine)
                        : rbc_svm_copy(training, settings);
    if (!model->points)
        return rbc_no_memory(err);
    rbc_status status = rbc_parallel_for(settings->threads, pairs, train_pair, model, err);
    rbc_svm_points_destroy(model->points);
    model->points = NULL;
    return status;
}

/* The paper's criterion: the least support that any classifier gives to the predicted ranking. Two
 * that are sure of a tie support no order, so each of those is taken at its word. */
static double doubt_of(const pairwise_model *model, const double *outputs, const float *scores)
{
    double least = INFINITY;
    for (int i = 0; i < model->machine.outputs; i++) {
        const pair *p = &model->pairs[i];
        double against = model->soft ? 1 - outputs[i] : -outputs[i];
        bool ahead = p->tie_class ? outputs[i] > against : scores[p->first] <= scores[p->second];
        double support = ahead ? outputs[i] : against;
        least = p->trained && support < least ? support : least;
    }
    return least == INFINITY ? 0 : model->soft - least;
}

/* A label's score is the votes against it. */
static double count_votes(const void *context, double *outputs, float *scores)
{
    const pairwise_model *model = context;
    rbc_label_space space = model->machine.training->space;
    for (int slot = 0; slot < rbc_label_slots(space); slot++)
        scores[slot] = (float)(rbc_slot_width(space, slot) - 1) / 2;
    for (int i = 0; i < model->machine.outputs; i++) {
        const pair *p = &model->pairs[i];
        double vote = p->vote;
        if (p->trained && model->soft)
            vote = outputs[i] = rbc_sigmoid_at(p->sigmoid, outputs[i]);
        else if (p->trained)
            vote = outputs[i] > 0;
        double weight = p->tie_class ? 0.5 : 1;
        scores[p->first] += (float)(weight * (1 - vote) * rbc_slot_width(space, p->second));
        scores[p->second] += (float)(weight * vote);
    }
    return doubt_of(model, outputs, scores);
}

static rbc_status predict(const void *state, const rbc_queries *queries, rbc_error *err)
{
    const pairwise_model *model = state;
    return rbc_machine_predict(&model->machine, queries, count_votes, model, err);
}

static void clear(void *state)
{
    pairwise_model *model = state;
    rbc_machine_clear(&model->machine);
    rbc_svm_points_destroy(model->points);
    free(model->pairs);
}

const rbc_learner rbc_pw_learner = {
    "pw", RBC_MACHINE_SETTINGS, NULL, sizeof(pairwise_model), train, predict, clear};
const rbc_learner rbc_ppw_learner = {
    "ppw", RBC_MACHINE_SETTINGS, NULL, sizeof(pairwise_model), train, predict, clear};
