/* The papers' synthetic data: an agent ranks its actions, given beliefs about the world's state.
 * Each call draws a new table of utilities. */
#ifndef RBC_ENGINE_EXPERIMENTS_SYNTHETIC_AGENTS_H
#define RBC_ENGINE_EXPERIMENTS_SYNTHETIC_AGENTS_H

#include "cases/ranking/examples.h"

typedef enum {
    RBC_EXPECTED_UTILITY,
    RBC_EXPECTED_UTILITY_UNIT_LENGTH, /* the same rankings, with features of length 1 */
    RBC_PESSIMISTIC_UTILITY           /* the least over the states of max(utility, 1 - belief) */
} rbc_criterion;

typedef struct {
    rbc_criterion criterion;
    int actions, states; /* labels and features */
    int count;
} rbc_decision_problem;

/* Clear the examples even if this fails. */
rbc_status rbc_draw_decisions(rbc_decision_problem problem, rbc_random *random,
                              rbc_examples *examples, rbc_error *err);

/* Replaces scores by positions from 0. Ties go to the lower label, or with `random` by chance. */
void rbc_break_ties(float *scores, int labels, rbc_random *random);

#endif
