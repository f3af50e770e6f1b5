#include "cases/learn/tuning.h"

#include "cases/learn/ranker.h"
#include "rbc/base/arena.h"
#include "rbc/base/parallel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIZES = 13, CANDIDATES = 2 * SIZES, MOST_LEFT_OUT = 2000, BATCHES = 16 };
static const int sizes[SIZES] = {1, 2, 3, 4, 6, 8, 11, 15, 20, 30, 45, 70, 100};

/* Another scale must win by this much, or chance would often choose it. */
static const double CLEAR_GAIN = 0.002;

typedef struct {
    int neighbours;
    rbc_weighting weighting;
} candidate;

typedef struct {
    rbc_sample sample;
    rbc_learning *settings;
    rbc_ranking *rankings;
    candidate candidates[CANDIDATES];
    int count;
    const float *points;
    const rbc_index *index;
    rbc_tuning_score judges[BATCHES]
                           [CANDIDATES]; /* fixed batches, so that sums ignore the threads */
} trial;

static void list_candidates(trial *t)
{
    const rbc_learning *given = t->settings;
    int others = t->sample.count - 1;
    for (int s = 0; s < (given->open & RBC_SETS_NEIGHBOURS ? SIZES : 1); s++) {
        int k = given->open & RBC_SETS_NEIGHBOURS ? sizes[s] : given->neighbours;
        if (s > 0 && k > others)
            break;
        t->candidates[t->count++] = (candidate){k, given->weighting};
        if (given->open & RBC_SETS_WEIGHTING)
            t->candidates[t->count++] = (candidate){k, RBC_EQUAL_WEIGHTS};
    }
}

/* Finds the neighbours of a training example, but for itself. `nearest` has room for k + 1. */
static int nearest_others(const trial *t, int example, int k, rbc_neighbour *nearest)
{
    const float *point = &t->points[(size_t)example * t->sample.examples->dimensions];
    int others = rbc_index_nearest(t->index, point, k + 1, nearest) - 1;
    int self = 0;
    while (self < others && nearest[self].index != example)
        self++;
    memmove(&nearest[self], &nearest[self + 1], (others - self) * sizeof *nearest);
    return others;
}

static rbc_status judge_batch(void *context, int worker, int64_t batch, rbc_error *err)
{
    (void)worker;
    trial *t = context;
    rbc_label_space space = t->sample.examples->space;
    int most = t->candidates[t->count - 1].neighbours;
    rbc_neighbour *nearest = calloc(most + 1, sizeof *nearest);
    rbc_tally *tally = rbc_tally_new(space);
    bool ready = nearest && tally;
    for (int i = (int)batch; ready && i < t->sample.count && i < MOST_LEFT_OUT; i += BATCHES) {
        int found = nearest_others(t, i, most, nearest);
        for (int c = 0; c < t->count; c++) {
            int k = t->candidates[c].neighbours;
            rbc_voters voters = {t->rankings, nearest, k < found ? k : found,
                                 t->candidates[c].weighting};
            rbc_ranking consensus = t->settings->learner->aggregation(tally, &voters);
            float scores[RBC_MAX_LABELS + 1];
            rbc_ranking_spread(&consensus, space, scores);
            rbc_tuning_score_add(&t->judges[batch][c], rbc_sample_preferences(t->sample, i),
                                 scores);
        }
    }
    free(nearest);
    rbc_tally_destroy(tally);
    rbc_learning_step step = {"batch", (int)batch, BATCHES};
    return ready ? rbc_learning_proceed(t->settings, step, err) : rbc_no_memory(err);
}

/* Leaves each candidate's result in the first batch's judge. */
static rbc_status try_scale(trial *t, rbc_feature_scale scale, const rbc_tuning_score *blank,
                            rbc_error *err)
{
    for (int batch = 0; batch < BATCHES; batch++)
        for (int c = 0; c < t->count; c++)
            t->judges[batch][c] = *blank;
    rbc_scaling *scaling = rbc_scaling_fit(t->sample, scale);
    float *points = scaling ? rbc_scaling_apply(scaling, t->sample) : NULL;
    rbc_index *index = NULL;
    rbc_status status =
        points ? rbc_index_build_mixed(points, t->sample.count, t->sample.examples->dimensions,
                                       t->sample.examples->categories, &index, err)
               : rbc_no_memory(err);
    t->points = points;
    t->index = index;
    if (status == RBC_OK)
        status = rbc_parallel_for(t->settings->threads, BATCHES, judge_batch, t, err);
    for (int batch = 1; batch < BATCHES; batch++)
        for (int c = 0; c < t->count; c++)
            rbc_tuning_score_merge(&t->judges[0][c], &t->judges[batch][c]);
    rbc_index_destroy(index);
    free(points);
    free(scaling);
    return status;
}

static rbc_status choose(trial *t, const rbc_tuning_score *blank, rbc_learning *chosen,
                         rbc_error *err)
{
    double best = -INFINITY;
    for (rbc_feature_scale scale = 0; scale < RBC_SCALES; scale++) {
        if (!(t->settings->open & RBC_SETS_SCALE) && scale != t->settings->scale)
            continue;
        t->settings->trial++;
        RBC_TRY(try_scale(t, scale, blank, err));
        double to_beat = best + CLEAR_GAIN;
        for (int c = 0; c < t->count; c++) {
            rbc_tuning_best judgement = rbc_tuning_score_best(&t->judges[0][c]);
            if (judgement.quality <= to_beat)
                continue;
            best = to_beat = judgement.quality;
            chosen->scale = scale;
            chosen->neighbours = t->candidates[c].neighbours;
            chosen->weighting = t->candidates[c].weighting;
            chosen->tie_gap = judgement.tie_gap;
        }
    }
    return RBC_OK;
}

rbc_status rbc_tune_nearest(rbc_sample sample, rbc_learning *settings, rbc_error *err)
{
    rbc_learning given = *settings;
    RBC_LOCAL_ARENA(arena);
    trial *t = RBC_TAKE_ZEROS(&arena, trial, 1);
    rbc_ranking *rankings = RBC_TAKE(&arena, rbc_ranking, sample.count);
    if (!t || !rankings)
        return rbc_no_memory(err);
    for (int i = 0; i < sample.count; i++)
        rankings[i] = sample.examples->rankings[rbc_sample_row(sample, i)];
    t->sample = sample;
    t->settings = &given;
    t->rankings = rankings;
    list_candidates(t);
    rbc_tuning_score blank = rbc_tuning_score_for(sample, settings);
    return choose(t, &blank, settings, err);
}
