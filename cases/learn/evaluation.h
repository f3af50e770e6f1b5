/* Cross-validation of a learner, with its open settings tuned inside each training fold. */
#ifndef RBC_CASES_LEARN_EVALUATION_H
#define RBC_CASES_LEARN_EVALUATION_H

#include "cases/learn/ranker.h"
#include "rbc/base/mean.h"

/* Starts as {0}. */
typedef struct {
    rbc_mean measures[RBC_MEASURES]; /* over the held-out examples */
    rbc_mean baseline[RBC_MEASURES]; /* of the consensus ranking, which looks at no feature */
    double tuning_seconds, training_seconds, predicting_seconds;
} rbc_evaluation;

/* Adds one fold: every `folds`-th example, from number `fold`. */
rbc_status rbc_evaluate_fold(const rbc_examples *examples, const rbc_learning *settings, int folds,
                             int fold, rbc_evaluation *evaluation, rbc_error *err);

/* Adds every measure of the scores that were predicted for a sample. */
void rbc_measure_sample(rbc_sample sample, const float *scores, rbc_mean measures[RBC_MEASURES]);

#endif
