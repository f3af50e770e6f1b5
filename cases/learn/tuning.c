/* Learners that are costly to train are tuned by hill climbing on a grid, with cross-validation on
 * part of the examples. Climbing also keeps away from large penalties on noisy data, which is where
 * an SVM is slowest. */
#include "cases/learn/tuning.h"

#include "cases/learn/ranker.h"
#include "rbc/base/parallel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_FOLDS = 5,
    FEW_EXAMPLES = 400, /* above this, three folds are enough */
    MOST_FOR_MACHINES = 600,
    MOST_FOR_TREES = 2000,
    MOST_HELD_OUT = 1000,
    MOST_TRIALS = 64,
    ENOUGH_LABELS = 16 /* in an example, to tune the SVMs of all pairs by */
};
static const double LEAST_GAIN = 0.001;

/* A point of the grid. The last three are exponents. */
enum { KERNEL, SCALE, PENALTY, GAMMA, LEAF, AXES };
typedef struct {
    int at[AXES];
} grid_point;

static const unsigned setting_of[AXES] = {RBC_SETS_KERNEL, RBC_SETS_SCALE, RBC_SETS_PENALTY,
                                          RBC_SETS_GAMMA, RBC_SETS_LEAF};
static const grid_point lowest = {{0, RBC_SCALE_STANDARD, -3, -5, 0}};
static const grid_point highest = {{1, RBC_SCALE_RANGE, 5, 3, 4}};
enum { HIGHEST_LINEAR_PENALTY = 3 };

/* Good settings lie along a ridge on which the penalty rises as gamma falls. */
static const grid_point moves[] = {
    {{[PENALTY] = 1}},
    {{[PENALTY] = -1}},
    {{[GAMMA] = -1}},
    {{[GAMMA] = 1}},
    {{[PENALTY] = 1, [GAMMA] = -1}},
    {{[PENALTY] = -1, [GAMMA] = 1}},
    {{[SCALE] = 1}},
    {{[LEAF] = 1}},
};
enum { MOVES = sizeof moves / sizeof *moves };

typedef struct {
    rbc_sample sample;
    rbc_learning given;
    rbc_tuning_score blank;
    double spread[RBC_SCALES]; /* the total variance of the points, which sets the grid's units */
    int folds;
    grid_point tried[MOST_TRIALS];
    int trials;
    rbc_learning candidate;
    rbc_tuning_score judges[MOST_FOLDS];
} climber;

typedef struct {
    grid_point point;
    rbc_tuning_best judgement;
} foothold;

static bool is_open(const climber *c, int axis)
{
    return c->given.open & setting_of[axis];
}

static rbc_learning settings_at(const climber *c, grid_point p)
{
    rbc_learning s = c->given;
    s.kernel = p.at[KERNEL];
    if (is_open(c, SCALE))
        s.scale = p.at[SCALE];
    double spread = c->spread[s.scale];
    if (is_open(c, PENALTY))
        s.penalty = pow(4, p.at[PENALTY]) / (s.kernel == RBC_KERNEL_LINEAR ? spread : 1);
    if (is_open(c, GAMMA))
        s.gamma = pow(4, p.at[GAMMA]) / spread;
    if (is_open(c, LEAF))
        s.leaf = (int)lround(pow(3, p.at[LEAF]));
    return s;
}

static rbc_status judge_fold(void *context, int worker, int64_t fold, rbc_error *err)
{
    (void)worker;
    climber *c = context;
    int *rows = malloc(c->sample.count * sizeof *rows);
    if (!rows)
        return rbc_no_memory(err);
    rbc_sample kept, held_out;
    rbc_sample_split(c->sample, c->folds, (int)fold, rows, &kept, &held_out);
    int most = c->given.learner->settings & RBC_SETS_KERNEL ? MOST_FOR_MACHINES : MOST_FOR_TREES;
    if (kept.count > most) { /* each fold takes another stretch */
        kept.rows += (kept.count - most) / (c->folds - 1) * fold;
        kept.count = most;
    }
    held_out.count = held_out.count < MOST_HELD_OUT ? held_out.count : MOST_HELD_OUT;
    float *scores;
    rbc_status status = rbc_train_and_predict(kept, &c->candidate, held_out, &scores, err);
    size_t slots = rbc_label_slots(c->blank.space);
    c->judges[fold] = c->blank;
    for (int i = 0; status == RBC_OK && i < held_out.count; i++)
        rbc_tuning_score_add(&c->judges[fold], rbc_sample_preferences(held_out, i),
                             &scores[i * slots]);
    free(scores);
    free(rows);
    return status;
}

static rbc_status judge_point(climber *c, grid_point p, foothold *out, rbc_error *err)
{
    c->tried[c->trials++] = p;
    int trial = c->candidate.trial + 1;
    c->candidate = settings_at(c, p);
    c->candidate.trial = trial;
    c->candidate.tie_gap = 0;
    c->candidate.threads = (c->given.threads + c->folds - 1) / c->folds;
    rbc_status status = rbc_parallel_for(c->given.threads, c->folds, judge_fold, c, err);
    for (int fold = 1; fold < c->folds; fold++)
        rbc_tuning_score_merge(&c->judges[0], &c->judges[fold]);
    *out = (foothold){p, rbc_tuning_score_best(&c->judges[0])};
    return status;
}

/* False if the move changes a fixed setting, leaves the grid, or has been tried. */
static bool make_move(const climber *c, grid_point *p, grid_point move)
{
    bool linear = p->at[KERNEL] == RBC_KERNEL_LINEAR;
    for (int axis = 0; axis < AXES; axis++) {
        p->at[axis] += move.at[axis];
        if ((move.at[axis] && !is_open(c, axis)) || p->at[axis] < lowest.at[axis] ||
            p->at[axis] > highest.at[axis])
            return false;
    }
    if (linear && (move.at[GAMMA] || move.at[SCALE] || p->at[PENALTY] > HIGHEST_LINEAR_PENALTY))
        return false;
    for (int i = 0; i < c->trials; i++)
        if (memcmp(&c->tried[i], p, sizeof *p) == 0)
            return false;
    return c->trials < MOST_TRIALS;
}

/* Repeats a move while it gains, and stops when none does. */
static rbc_status climb(climber *c, grid_point start, foothold *best, rbc_error *err)
{
    c->trials = 0;
    rbc_status status = judge_point(c, start, best, err);
    for (int move = 0, failures = 0; status == RBC_OK && failures < MOVES;) {
        grid_point p = best->point;
        foothold next = {.judgement.quality = -INFINITY};
        if (make_move(c, &p, moves[move]))
            status = judge_point(c, p, &next, err);
        if (next.judgement.quality > best->judgement.quality + LEAST_GAIN) {
            *best = next;
            failures = 0;
        } else {
            move = (move + 1) % MOVES;
            failures++;
        }
    }
    return status;
}

/* 0 if there is no memory. */
static double total_variance(rbc_sample sample, rbc_feature_scale scale)
{
    size_t dimensions = sample.examples->dimensions;
    rbc_scaling *scaling = rbc_scaling_fit(sample, scale);
    float *points = scaling ? rbc_scaling_apply(scaling, sample) : NULL;
    size_t numeric = dimensions - sample.examples->categories;
    /* The variances of many indicators add up to nearly 1. */
    double total = points ? sample.examples->categories : 0;
    for (size_t at = 0; points && at < sample.count * dimensions; at++) {
        if (at % dimensions >= numeric)
            continue;
        const rbc_scaling *s = &scaling[at % dimensions];
        double offset = points[at] - (s->missing - s->origin) * s->factor;
        total += offset * offset / sample.count;
    }
    total = points && !isnormal(total) ? 1 : total;
    free(points);
    free(scaling);
    return total;
}

static rbc_status tune_by_climbing(rbc_sample sample, rbc_learning *settings, rbc_error *err)
{
    climber c = {
        .sample = sample, .given = *settings, .blank = rbc_tuning_score_for(sample, settings)};
    c.folds = sample.count > FEW_EXAMPLES ? 3
              : sample.count < MOST_FOLDS ? sample.count
                                          : MOST_FOLDS;
    for (rbc_feature_scale scale = 0; scale < RBC_SCALES; scale++) {
        c.spread[scale] = total_variance(sample, scale);
        if (c.spread[scale] == 0)
            return rbc_no_memory(err);
    }
    foothold best;
    grid_point start = {{[KERNEL] = is_open(&c, KERNEL) ? RBC_KERNEL_RBF : settings->kernel}};
    rbc_status status = climb(&c, start, &best, err);
    /* The linear kernel is the limit of a falling gamma, so it needs a try only if gamma fell. */
    if (status == RBC_OK && is_open(&c, KERNEL) && best.point.at[GAMMA] < 0) {
        foothold linear;
        start = (grid_point){{[KERNEL] = RBC_KERNEL_LINEAR, [SCALE] = best.point.at[SCALE]}};
        status = climb(&c, start, &linear, err);
        best = linear.judgement.quality > best.judgement.quality ? linear : best;
    }
    *settings = settings_at(&c, best.point);
    settings->tie_gap = best.judgement.tie_gap;
    return status;
}

static bool is_pairwise(const rbc_learner *learner)
{
    return learner == &rbc_pw_learner || learner == &rbc_ppw_learner;
}

static double mean_labels_ranked(rbc_sample sample)
{
    int64_t ranked = 0;
    for (int i = 0; i < sample.count; i++)
        for (int label = 0; label < sample.examples->space.labels; label++)
            ranked += rbc_is_known(rbc_sample_preferences(sample, i), label);
    return (double)ranked / sample.count;
}

/* All pairs share their settings, so some of them are enough to choose by. The tie gap is counted
 * in votes, and needs one trial with every label. */
static rbc_status tune_on_some_labels(rbc_sample sample, rbc_learning *settings, rbc_error *err)
{
    double share = ENOUGH_LABELS / mean_labels_ranked(sample);
    if (share >= 1)
        return tune_by_climbing(sample, settings, err);
    int labels = sample.examples->space.labels;
    int *order = rbc_permutation(labels, &(rbc_random){settings->seed});
    if (!order)
        return rbc_no_memory(err);
    RBC_LOCAL(rbc_examples_clear) rbc_examples fewer;
    rbc_learning tuned = *settings;
    rbc_status status =
        rbc_sample_restrict(sample, order, (int)lround(share * labels), &fewer, err);
    free(order);
    RBC_TRY(status);
    RBC_TRY(tune_by_climbing(rbc_all_examples(&fewer), &tuned, err));
    tuned.tie_gap = settings->tie_gap;
    tuned.open &= RBC_SETS_TIE_GAP;
    *settings = tuned;
    return settings->open ? tune_by_climbing(sample, settings, err) : RBC_OK;
}

/* More trees are never worse, so their number is not tuned. Nor is a tie gap without ties. */
unsigned rbc_worth_tuning(rbc_sample sample, const rbc_learning *settings)
{
    if (sample.count < 2)
        return 0;
    unsigned open = settings->open & settings->learner->settings & ~RBC_SETS_TREES;
    if (!(open & RBC_SETS_KERNEL) && settings->kernel == RBC_KERNEL_LINEAR)
        open &= ~RBC_SETS_GAMMA;
    return rbc_tuning_score_for(sample, settings).ties ? open : open & ~RBC_SETS_TIE_GAP;
}

rbc_status rbc_tune(rbc_sample sample, rbc_learning *settings, rbc_error *err)
{
    settings->open = rbc_worth_tuning(sample, settings);
    if (!settings->open)
        return RBC_OK;
    int *rows = rbc_permutation(sample.count, &(rbc_random){settings->seed});
    if (!rows)
        return rbc_no_memory(err);
    for (int i = 0; i < sample.count; i++)
        rows[i] = rbc_sample_row(sample, rows[i]);
    sample.rows = rows;
    rbc_status status;
    if (settings->learner->aggregation)
        status = rbc_tune_nearest(sample, settings, err);
    else if (is_pairwise(settings->learner))
        status = tune_on_some_labels(sample, settings, err);
    else
        status = tune_by_climbing(sample, settings, err);
    settings->open = 0;
    free(rows);
    return status;
}
