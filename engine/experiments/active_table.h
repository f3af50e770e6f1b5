/* Table 1 of Brinker, "Active Learning of Label Ranking Functions", 2004: learning curves with
 * examples chosen by margin and at random. */
#ifndef RBC_ENGINE_EXPERIMENTS_ACTIVE_TABLE_H
#define RBC_ENGINE_EXPERIMENTS_ACTIVE_TABLE_H

#include "cases/learn/learner.h"

typedef enum {
    RBC_LINEAR_SETTING,
    RBC_MINMAX_SETTING,
    RBC_QRANK_SETTING,
    RBC_ACTIVE_SETTINGS
} rbc_active_setting;

enum {
    RBC_ACTIVE_LEARNERS = 3,
    RBC_ACTIVE_STRATEGIES = 2 * RBC_ACTIVE_LEARNERS, /* for each learner: random, then active */
    RBC_ACTIVE_STRIDE = 10,                          /* examples between the points of a curve */
    RBC_ACTIVE_POINTS = 10
};

extern const rbc_learner *const rbc_active_learners[RBC_ACTIVE_LEARNERS];

typedef struct {
    rbc_active_setting setting;
    int labels;
    const rbc_examples *data; /* of QRank */
    int points;               /* how much of each curve to measure */
} rbc_active_study;

typedef struct {
    double spearman;
    /* Spearman's formula on the orderings, not the positions, as the paper's figures have it. It
     * changes when the labels are renumbered. */
    double on_orderings;
} rbc_active_accuracy;

typedef struct {
    rbc_active_accuracy at[RBC_ACTIVE_STRATEGIES][RBC_ACTIVE_POINTS];
} rbc_active_curves;

/* Says why the study's data will not do, if so. */
rbc_status rbc_active_table_check(const rbc_active_study *study, rbc_error *err);

/* One run: all strategies get the same problem and first examples. `limits` may be NULL. */
rbc_status rbc_active_table_run(const rbc_active_study *study, rbc_random random,
                                const rbc_limits *limits, rbc_active_curves *curves,
                                rbc_error *err);

/* NaN where the paper has no figure. */
double rbc_active_table_published(const rbc_active_study *study, int strategy, int point);

#endif
