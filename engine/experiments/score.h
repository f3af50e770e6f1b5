/* How a bounded search did against the optimum, over many demands. */
#ifndef RBC_ENGINE_EXPERIMENTS_SCORE_H
#define RBC_ENGINE_EXPERIMENTS_SCORE_H

#include "search/task.h"

/* All zeros is an empty one. */
typedef struct {
    int64_t demands, unanswered, optimal;
    int64_t ratios; /* the answered demands, but for dearer answers to an optimum of 0 */
    double excess, squared_excess; /* sums of (ratio - 1), which loses fewer digits */
    double seconds;
} rbc_score;

void rbc_score_add(rbc_score *score, const rbc_answer *answer, rbc_wide optimum, double seconds);
void rbc_score_merge(rbc_score *score, const rbc_score *other);

/* These are NaN where there are too few demands. */
double rbc_score_ratio(const rbc_score *score);
double rbc_score_margin(const rbc_score *score); /* half the 95% confidence interval of the ratio */
double rbc_score_optimal_share(const rbc_score *score);
double rbc_score_unanswered_share(const rbc_score *score);
double rbc_score_mean_seconds(const rbc_score *score);

#endif
