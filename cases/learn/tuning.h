/* Chooses the settings that were left open, from the training examples alone. */
#ifndef RBC_CASES_LEARN_TUNING_H
#define RBC_CASES_LEARN_TUNING_H

#include "cases/learn/learner.h"

/* The open settings that rbc_tune() would choose. */
unsigned rbc_worth_tuning(rbc_sample sample, const rbc_learning *settings);

/* Afterwards no setting is open. */
rbc_status rbc_tune(rbc_sample sample, rbc_learning *settings, rbc_error *err);

/* Its way for learners that ask the nearest neighbours: leave-one-out, which for them costs one
 * retrieval an example. `sample` is in random order. */
rbc_status rbc_tune_nearest(rbc_sample sample, rbc_learning *settings, rbc_error *err);

/* What tuning maximises: the mean of Kendall's tau over held-out predictions. Where the examples
 * have ties, it is taken for several tie gaps at once, since those need no training. */

enum { RBC_TIE_GAPS = 10 };

typedef struct {
    rbc_label_space space;
    bool ties; /* whether the examples have any */
    int gap_count;
    double gaps[RBC_TIE_GAPS], sums[RBC_TIE_GAPS];
    int count;
} rbc_tuning_score;

typedef struct {
    double quality, tie_gap;
} rbc_tuning_best;

/* One that has seen nothing yet. Copy it for each candidate. */
rbc_tuning_score rbc_tuning_score_for(rbc_sample sample, const rbc_learning *settings);

/* The scores have had no tie gap applied. */
void rbc_tuning_score_add(rbc_tuning_score *judge, rbc_preferences truth, const float *scores);
void rbc_tuning_score_merge(rbc_tuning_score *judge, const rbc_tuning_score *other);
rbc_tuning_best rbc_tuning_score_best(const rbc_tuning_score *judge);

#endif
