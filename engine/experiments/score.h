/* How a bounded search did against the optimum, over many demands. */
#ifndef RBC_ENGINE_EXPERIMENTS_SCORE_H
#define RBC_ENGINE_EXPERIMENTS_SCORE_H

#include "engine/report/report.h"
#include "rbc/base/mean.h"
#include "search/task.h"

/* One search of one demand. */
typedef struct {
    rbc_outcome outcome;
    rbc_wide cost; /* if the outcome has a configuration */
    double seconds;
} rbc_attempt;

/* cost / optimum. It is NaN for no answer, and for a dearer answer to an optimum of 0. */
double rbc_attempt_ratio(const rbc_attempt *attempt, rbc_wide optimum);

/* Berthold's primal gap: (cost - optimum) / cost, and 1 for no answer. So any answer is
 * better than none. */
double rbc_attempt_gap(const rbc_attempt *attempt, rbc_wide optimum);

/* All zeros is an empty one. */
typedef struct {
    int64_t demands;
    rbc_mean ratio, gap, optimal, unanswered, seconds;
} rbc_score;

void rbc_score_add(rbc_score *score, const rbc_attempt *attempt, rbc_wide optimum);

/* Adds the means of `repeats` as one demand: attempts at one demand are not independent, and would
 * make the intervals too narrow. */
void rbc_score_add_mean(rbc_score *score, const rbc_score *repeats);

/* Half the 95% confidence interval, or NaN if there are too few measurements. */
double rbc_score_margin(const rbc_mean *mean);

/* The two-sided p-value of Student's test that the true mean is 0; NaN likewise. */
double rbc_score_p_value(const rbc_mean *mean);

/* clang-format off */
#define RBC_RATIO_COLUMN(name, title) \
    {name, title, RBC_REPORT_REAL, .decimals = 6, .shown_decimals = 4}
#define RBC_SHARE_COLUMN(name, title) \
    {name, title, RBC_REPORT_REAL, .decimals = 4, .shown_decimals = 1, .is_share = true}
#define RBC_GAP_COLUMN \
    {"gap", NULL, RBC_REPORT_REAL, .decimals = 6, .shown_decimals = 2, .is_share = true}
#define RBC_SECONDS_COLUMN {"seconds", NULL, RBC_REPORT_REAL, .decimals = 9, .shown_decimals = 6}
#define RBC_SCORE_COLUMNS                                                               \
    RBC_RATIO_COLUMN("ratio", "cost ratio"), RBC_RATIO_COLUMN("ratio_low", "95% from"), \
    RBC_RATIO_COLUMN("ratio_high", "to"), RBC_SHARE_COLUMN("optimal", NULL),            \
    RBC_SHARE_COLUMN("unanswered", "no answer"), RBC_SECONDS_COLUMN
/* clang-format on */

/* Adds the cells of RBC_SCORE_COLUMNS. The ratio's interval is cut off at 1. */
void rbc_report_add_score(rbc_report *report, const rbc_score *score);

#endif
