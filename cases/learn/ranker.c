#include "cases/learn/ranker.h"

#include "rbc/base/parallel.h"

#include <stdlib.h>

enum { LARGEST_BATCH = 4096 };

struct rbc_ranker {
    rbc_learning settings;
    rbc_training training;
    rbc_scaling *scaling;
    float *points;
    rbc_ranking *rankings;
    void *state;
};

rbc_learning rbc_learning_defaults(const rbc_learner *learner)
{
    return (rbc_learning){
        .learner = learner,
        .open = RBC_SETS_ALL,
        .neighbours = 5,
        .weighting = RBC_DISTANCE_WEIGHTS,
        .penalty = 1,
        .gamma = 1,
        .trees = 100,
        .leaf = 1,
        .threads = 1,
    };
}

static bool prepare(rbc_ranker *ranker, rbc_sample sample)
{
    const rbc_examples *examples = sample.examples;
    ranker->scaling = rbc_scaling_fit(sample, ranker->settings.scale);
    ranker->points = ranker->scaling ? rbc_scaling_apply(ranker->scaling, sample) : NULL;
    ranker->rankings = calloc(sample.count, sizeof *ranker->rankings);
    if (!ranker->points || !ranker->rankings)
        return false;
    for (int i = 0; i < sample.count; i++)
        ranker->rankings[i] = examples->rankings[rbc_sample_row(sample, i)];
    ranker->training =
        (rbc_training){examples->space,  sample.count, examples->dimensions, ranker->points,
                       ranker->rankings, sample,       examples->categories};
    return true;
}

rbc_status rbc_ranker_train(rbc_sample sample, const rbc_learning *settings, rbc_ranker **out,
                            rbc_error *err)
{
    *out = NULL;
    if (sample.count < 1 || sample.examples->dimensions < 1)
        return rbc_fail(err, RBC_ERR_INPUT, "there is nothing to learn from");
    rbc_ranker *ranker = calloc(1, sizeof *ranker);
    if (!ranker)
        return rbc_no_memory(err);
    ranker->settings = *settings;
    ranker->state = calloc(1, settings->learner->state_size);
    rbc_status status =
        ranker->state && prepare(ranker, sample)
            ? settings->learner->train(&ranker->training, &ranker->settings, ranker->state, err)
            : rbc_no_memory(err);
    if (status == RBC_OK)
        *out = ranker;
    else
        rbc_ranker_destroy(ranker);
    return status;
}

void rbc_ranker_destroy(rbc_ranker *ranker)
{
    if (!ranker)
        return;
    if (ranker->state)
        ranker->settings.learner->clear(ranker->state);
    free(ranker->state);
    free(ranker->scaling);
    free(ranker->points);
    free(ranker->rankings);
    free(ranker);
}

const rbc_training *rbc_ranker_training(const rbc_ranker *ranker)
{
    return &ranker->training;
}

float *rbc_ranker_points(const rbc_ranker *ranker, rbc_sample sample)
{
    return rbc_scaling_apply(ranker->scaling, sample);
}

typedef struct {
    const rbc_ranker *ranker;
    rbc_queries all;
    int batch;
} prediction;

static rbc_status predict_batch(void *context, int worker, int64_t index, rbc_error *err)
{
    (void)worker;
    const prediction *job = context;
    const rbc_ranker *ranker = job->ranker;
    rbc_label_space space = ranker->training.space;
    size_t slots = rbc_label_slots(space);
    int first = (int)index * job->batch;
    rbc_queries batch = {
        .points = &job->all.points[(size_t)first * ranker->training.dimensions],
        .count = job->all.count - first < job->batch ? job->all.count - first : job->batch,
        .scores = &job->all.scores[first * slots],
        .doubts = job->all.doubts ? &job->all.doubts[first] : NULL,
    };
    rbc_learning_step step = {"query", first, job->all.count};
    RBC_TRY(rbc_learning_proceed(&ranker->settings, step, err));
    RBC_TRY(ranker->settings.learner->predict(ranker->state, &batch, err));
    for (int i = 0; i < batch.count; i++)
        rbc_tie_close_scores(&batch.scores[i * slots], space, ranker->settings.tie_gap);
    return RBC_OK;
}

static float *new_scores(rbc_label_space space, int count)
{
    return calloc((size_t)count * rbc_label_slots(space) + 1, sizeof(float));
}

rbc_status rbc_ranker_predict(const rbc_ranker *ranker, rbc_sample queries, float *scores,
                              double *doubts, rbc_error *err)
{
    float *points = rbc_ranker_points(ranker, queries);
    float *unwanted = scores ? NULL : new_scores(ranker->training.space, queries.count);
    int threads = ranker->settings.threads;
    int share = queries.count / threads + 1;
    prediction job = {ranker,
                      {points, queries.count, scores ? scores : unwanted, doubts},
                      share < LARGEST_BATCH ? share : LARGEST_BATCH};
    int batches = (queries.count + job.batch - 1) / job.batch;
    rbc_status status = points && job.all.scores
                            ? rbc_parallel_for(threads, batches, predict_batch, &job, err)
                            : rbc_no_memory(err);
    free(points);
    free(unwanted);
    return status;
}

rbc_status rbc_train_and_predict(rbc_sample training, const rbc_learning *settings,
                                 rbc_sample queries, float **scores, rbc_error *err)
{
    *scores = new_scores(training.examples->space, queries.count);
    if (!*scores)
        return rbc_no_memory(err);
    rbc_ranker *ranker;
    rbc_status status = rbc_ranker_train(training, settings, &ranker, err);
    if (status == RBC_OK)
        status = rbc_ranker_predict(ranker, queries, *scores, NULL, err);
    rbc_ranker_destroy(ranker);
    return status;
}
