/* Pool-based active learning: which unlabelled examples are most worth labelling next. */
#ifndef RBC_SELECTION_H
#define RBC_SELECTION_H

#include "cases/learn/ranker.h"

typedef struct {
    int place; /* in the pool */
    double doubt;
} rbc_choice;

/* Writes `count` choices, which is at most the pool's size, the most doubtful first. Examples with
 * the same features as an earlier choice would teach little, so they come after all others. */
rbc_status rbc_select(const rbc_ranker *ranker, rbc_sample pool, int count, rbc_choice *choices,
                      rbc_error *err);

#endif
