/* Extra trees that predict each label's rank. Their mean is a Borda count among the examples that
 * share a leaf with the query. */
#include "cases/learn/regression_tree.h"

#include "rbc/base/parallel.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const rbc_training *training;
    const rbc_learning *settings;
    rbc_tree_data data;
    rbc_tree *trees;
} forest;

static bool lay_out(const rbc_training *training, rbc_tree_data *data)
{
    size_t dimensions = training->dimensions;
    size_t slots = data->slots;
    size_t size = (size_t)data->count * data->vectors * sizeof *data->points;
    data->points = aligned_alloc(sizeof *data->points, size);
    data->ranks = calloc(data->count * slots + RBC_TREE_LANES, sizeof *data->ranks);
    if (!data->points || !data->ranks)
        return false;
    memset(data->points, 0, size);
    for (size_t row = 0; row < (size_t)data->count; row++) {
        memcpy(&data->points[row * data->vectors], &training->points[row * dimensions],
               dimensions * sizeof *training->points);
        float *ranks = &data->ranks[row * slots];
        rbc_ranking_spread(&training->rankings[row], training->space, ranks);
        for (size_t slot = 0; slot < slots; slot++)
            ranks[slot] -= (float)rbc_middle_rank(training->space);
    }
    return true;
}

static rbc_status grow(void *context, int worker, int64_t index, rbc_error *err)
{
    (void)worker;
    forest *model = context;
    if (!rbc_tree_grow(&model->data, rbc_random_stream(model->settings->seed, index),
                       &model->trees[index]))
        return rbc_no_memory(err);
    rbc_learning_step step = {"tree", (int)index, model->settings->trees};
    return rbc_learning_proceed(model->settings, step, err);
}

static rbc_status train(const rbc_training *training, const rbc_learning *settings, void *state,
                        rbc_error *err)
{
    forest *model = state;
    *model = (forest){
        .training = training,
        .settings = settings,
        .data = {.count = training->count,
                 .slots = rbc_label_slots(training->space),
                 .vectors = (training->dimensions + RBC_TREE_LANES - 1) / RBC_TREE_LANES,
                 .neutral = training->space.neutral,
                 .leaf = settings->leaf},
        .trees = calloc(settings->trees, sizeof *model->trees),
    };
    if (!model->trees || !lay_out(training, &model->data))
        return rbc_no_memory(err);
    return rbc_parallel_for(settings->threads, settings->trees, grow, model, err);
}

/* Adds one tree's ranks to the sums, and returns the sum of their squares. */
static double add_tree(const forest *model, const rbc_tree *tree, const float *point, float *sums)
{
    size_t slots = model->data.slots;
    int count;
    const int *rows = rbc_tree_leaf(tree, point, &count);
    float squares = 0;
    for (size_t slot = 0; slot < slots; slot++) {
        float rank = 0;
        for (int i = 0; i < count; i++)
            rank += model->data.ranks[rows[i] * slots + slot];
        rank /= (float)count;
        sums[slot] += rank;
        squares += rank * rank;
    }
    return squares;
}

/* The doubt is the variance of the trees' ranks, in the mean over the labels. */
static rbc_status predict(const void *state, const rbc_queries *queries, rbc_error *err)
{
    (void)err;
    const forest *model = state;
    size_t slots = model->data.slots;
    size_t dimensions = model->training->dimensions;
    int trees = model->settings->trees;
    memset(queries->scores, 0, queries->count * slots * sizeof *queries->scores);
    if (queries->doubts)
        memset(queries->doubts, 0, queries->count * sizeof *queries->doubts);
    for (int t = 0; t < trees; t++) /* a tree at a time, since one fits the cache */
        for (int i = 0; i < queries->count; i++) {
            double squares = add_tree(model, &model->trees[t], &queries->points[i * dimensions],
                                      &queries->scores[i * slots]);
            if (queries->doubts)
                queries->doubts[i] += squares / trees / (double)slots;
        }
    for (size_t at = 0; at < queries->count * slots; at++) {
        float mean = queries->scores[at] /= (float)trees;
        if (queries->doubts)
            queries->doubts[at / slots] -= mean * mean / (double)slots;
    }
    return RBC_OK;
}

static void clear(void *state)
{
    forest *model = state;
    for (int t = 0; model->trees && t < model->settings->trees; t++)
        rbc_tree_clear(&model->trees[t]);
    free(model->trees);
    free(model->data.points);
    free(model->data.ranks);
}

const rbc_learner rbc_forest_learner = {"forest", RBC_SETS_TREES | RBC_SETS_LEAF | RBC_SETS_TIE_GAP,
                                        NULL,     sizeof(forest),
                                        train,    predict,
                                        clear};
