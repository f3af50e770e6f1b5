/* What a library suggests for a demand. None of it is trusted. */
#ifndef RBC_SEARCH_HEURISTICS_ADVICE_H
#define RBC_SEARCH_HEURISTICS_ADVICE_H

#include "search/lp/problem.h"

/* Orders are fused by their reciprocal ranks. */
static inline double rbc_reciprocal_rank(int place)
{
    return 1.0 / (place + 3);
}

/* A vote of about 0 to 1 per component, from the predicted ranking and from what similar demands
 * used. It is in the arena, or NULL without memory. With no advice all are 0. */
const double *rbc_advice_poll(rbc_search *search);

static inline double rbc_advice_vote(const rbc_search *search, const double *votes,
                                     const rbc_problem *problem, int j)
{
    const rbc_column *column = &search->program.column[problem->origin[j]];
    return votes && column->units > 0 ? votes[column->component] : 0;
}

/* Offers the configurations of similar demands as they are; and, for about `effort` work, scaled to
 * this demand and repaired. */
void rbc_advice_adapt(rbc_search *search, int64_t effort);

static inline const rbc_wide *rbc_advised_need(const rbc_task *task)
{
    return task->advised_need ? task->advised_need : task->need;
}

#endif
