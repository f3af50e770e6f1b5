/* A trained label ranker, whichever learner made it. */
#ifndef RBC_CASES_LEARN_RANKER_H
#define RBC_CASES_LEARN_RANKER_H

#include "cases/learn/learner.h"

typedef struct rbc_ranker rbc_ranker;

/* Every setting is open, and has the value that tuning starts from. */
rbc_learning rbc_learning_defaults(const rbc_learner *learner);

/* Takes the settings as they are: see rbc_tune(). The sample must outlive the ranker. */
rbc_status rbc_ranker_train(rbc_sample sample, const rbc_learning *settings, rbc_ranker **out,
                            rbc_error *err);
void rbc_ranker_destroy(rbc_ranker *ranker);

const rbc_training *rbc_ranker_training(const rbc_ranker *ranker);

/* The rows as its learner sees them, for the caller to free; NULL if there is no memory. */
float *rbc_ranker_points(const rbc_ranker *ranker, rbc_sample sample);

/* `scores` and `doubts` are as in rbc_queries, and either may be NULL. */
rbc_status rbc_ranker_predict(const rbc_ranker *ranker, rbc_sample queries, float *scores,
                              double *doubts, rbc_error *err);

/* Trains a ranker and predicts with it once. The caller frees the scores. */
rbc_status rbc_train_and_predict(rbc_sample training, const rbc_learning *settings,
                                 rbc_sample queries, float **scores, rbc_error *err);

/* Turns features into the points that a learner sees. It is fitted to training rows alone. */

typedef struct {
    double missing; /* stands in for a missing value: the mean */
    double origin, factor;
} rbc_scaling;

/* One for each dimension, for the caller to free; NULL if there is no memory. */
rbc_scaling *rbc_scaling_fit(rbc_sample sample, rbc_feature_scale scale);

/* A finite point for each row, for the caller to free; NULL if there is no memory. */
float *rbc_scaling_apply(const rbc_scaling *scaling, rbc_sample sample);

#endif
