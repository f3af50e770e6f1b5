/* What tuning maximises: the mean of Kendall's tau over held-out predictions. Where the examples
 * have ties, it is taken for several tie gaps at once, since those need no training. */
#ifndef RBC_CASES_LEARN_TUNING_SCORE_H
#define RBC_CASES_LEARN_TUNING_SCORE_H

#include "cases/learn/learner.h"

enum { RBC_TIE_GAPS = 10 };

typedef struct {
    rbc_label_space space;
    bool ties; /* whether the examples have any */
    int gap_count;
    double gaps[RBC_TIE_GAPS], sums[RBC_TIE_GAPS];
    int count;
} rbc_judge;

typedef struct {
    double quality, tie_gap;
} rbc_judgement;

/* One that has seen nothing yet. Copy it for each candidate. */
rbc_judge rbc_judge_for(rbc_sample sample, const rbc_learning *settings);

/* The scores have had no tie gap applied. */
void rbc_judge_add(rbc_judge *judge, rbc_preferences truth, const float *scores);
void rbc_judge_merge(rbc_judge *judge, const rbc_judge *other);
rbc_judgement rbc_judge_best(const rbc_judge *judge);

#endif
