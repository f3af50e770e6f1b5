/* What every label-ranking learner is given, and what it provides. Callers use ranker.h. */
#ifndef RBC_CASES_LEARN_LEARNER_H
#define RBC_CASES_LEARN_LEARNER_H

#include "cases/ranking/aggregation.h"
#include "cases/ranking/examples.h"
#include "rbc/base/deadline.h"
#include "rbc/base/error.h"

typedef enum { RBC_SCALE_STANDARD, RBC_SCALE_RANGE, RBC_SCALE_NONE, RBC_SCALES } rbc_feature_scale;
typedef enum { RBC_KERNEL_RBF, RBC_KERNEL_LINEAR } rbc_kernel_type;

/* The settings, as bits. */
enum {
    RBC_SETS_SCALE = 1 << 0,
    RBC_SETS_NEIGHBOURS = 1 << 1,
    RBC_SETS_WEIGHTING = 1 << 2,
    RBC_SETS_KERNEL = 1 << 3,
    RBC_SETS_PENALTY = 1 << 4,
    RBC_SETS_GAMMA = 1 << 5,
    RBC_SETS_TREES = 1 << 6,
    RBC_SETS_LEAF = 1 << 7,
    RBC_SETS_TIE_GAP = 1 << 8,
    RBC_SETS_ALL = (1 << 9) - 1
};

typedef struct rbc_learner rbc_learner;

/* A piece of work, as in "tree 3 of 100". */
typedef struct {
    const char *unit;
    int index, count;
} rbc_learning_step;

typedef struct {
    const rbc_learner *learner;
    unsigned open; /* the settings that are left to rbc_tune() */
    rbc_feature_scale scale;
    int neighbours;
    rbc_weighting weighting;
    rbc_kernel_type kernel;
    double penalty, gamma; /* an SVM's C, and the RBF kernel's exp(-gamma |x - y|^2) */
    bool as_published;     /* cc gets no constant term, and ppw holds nothing out for Platt */
    int trees;
    int leaf;       /* the fewest examples in a tree's leaf */
    double tie_gap; /* labels whose scores are this close are predicted as tied */
    uint64_t seed;
    int threads;              /* never changes a result */
    const rbc_limits *limits; /* may be NULL */
    /* Called from any thread; may be NULL. `trial` counts the candidates of tuning, or is 0. */
    void (*progress)(const void *context, int trial, rbc_learning_step step);
    const void *progress_context;
    int trial;
} rbc_learning;

/* It outlives the model that is trained on it. */
typedef struct {
    rbc_label_space space;
    int count, dimensions;
    const float *points; /* scaled, with nothing missing */
    const rbc_ranking *rankings;
    rbc_sample sample; /* has the preferences */
    int categories;    /* see rbc_examples */
} rbc_training;

typedef struct {
    const float *points;
    int count;
    float *scores;  /* for each point and slot: lower is better */
    double *doubts; /* for each point: higher is more worth labelling. NULL if not wanted. */
} rbc_queries;

struct rbc_learner {
    const char *name;
    unsigned settings;            /* those that it uses */
    rbc_aggregation *aggregation; /* of a learner that asks the nearest neighbours */
    size_t state_size;
    /* The state starts as zeros, and is cleared even if training fails. `settings` outlives it. */
    rbc_status (*train)(const rbc_training *training, const rbc_learning *settings, void *state,
                        rbc_error *err);
    /* Several threads may call it at once. */
    rbc_status (*predict)(const void *state, const rbc_queries *queries, rbc_error *err);
    void (*clear)(void *state);
};

extern const rbc_learner rbc_cblr_learner, rbc_vote_learner, rbc_cc_learner, rbc_pw_learner,
    rbc_ppw_learner, rbc_forest_learner;

/* Reports a step. Half a model is of no use, so being told to stop is a failure. */
static inline rbc_status rbc_learning_proceed(const rbc_learning *settings, rbc_learning_step step,
                                              rbc_error *err)
{
    if (settings->progress)
        settings->progress(settings->progress_context, settings->trial, step);
    if (settings->limits && rbc_limits_reached(settings->limits))
        return rbc_fail(err, RBC_ERR_RANGE, "stopped before the end");
    return RBC_OK;
}

#endif
