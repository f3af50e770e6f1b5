/* Pool-based active learning: which unlabelled examples are most worth labelling next. */
#ifndef RBC_CASES_LEARN_ACTIVE_SELECTION_H
#define RBC_CASES_LEARN_ACTIVE_SELECTION_H

#include "cases/learn/ranker.h"

typedef struct {
    int place; /* in the pool */
    double doubt;
} rbc_choice;

/* Writes `count` choices, which is at most the pool's size, the most doubtful first. An example
 * is put off if an earlier choice is nearer to it than any training example, since that choice may
 * settle the doubt. Exact repeats of either come last. */
rbc_status rbc_select_examples(const rbc_ranker *ranker, rbc_sample pool, int count,
                               rbc_choice *choices, rbc_error *err);

#endif
