/* Table 1 of Brinker and Hüllermeier, "Label Ranking in Case-Based Reasoning", 2007: case-based
 * label ranking against plain k-NN, on an agent that maximises expected utility. */
#ifndef RBC_ENGINE_EXPERIMENTS_CBLR_TABLE_H
#define RBC_ENGINE_EXPERIMENTS_CBLR_TABLE_H

#include "cases/learn/learner.h"

enum { RBC_CBLR_TABLE_LEARNERS = 2, RBC_CBLR_TABLE_EXAMPLES = 1000 };

extern const rbc_learner *const rbc_cblr_table_learners[RBC_CBLR_TABLE_LEARNERS];

typedef struct {
    int labels, states;
    int examples; /* to train on; as many as in the paper are tested */
} rbc_cblr_cell;

typedef struct {
    double position; /* the position error, rescaled so that 1 is best and -1 worst */
    double spearman;
} rbc_cblr_accuracy;

/* One run, on a problem drawn from `random`. `limits` may be NULL. */
rbc_status rbc_cblr_table_run(rbc_cblr_cell cell, rbc_random random, const rbc_limits *limits,
                              rbc_cblr_accuracy results[RBC_CBLR_TABLE_LEARNERS], rbc_error *err);

/* NaN where the paper has no figure. */
rbc_cblr_accuracy rbc_cblr_table_published(rbc_cblr_cell cell, int learner);

#endif
