/* Best-first branch and cut with dives, for a search that has few LP solves to spend. It makes the
 * most of each: every box is presolved anew, its LP's point is rounded off, and the cuts that this
 * point breaks go to the box's two halves. */
#ifndef RBC_SEARCH_HEURISTICS_BEST_FIRST_H
#define RBC_SEARCH_HEURISTICS_BEST_FIRST_H

#include "search/lp/node.h"

typedef struct {
    const rbc_problem *problem;
    const double *lower, *upper; /* the box to search */
    const double *votes;         /* a shortlist's */
    int steps;
    bool proves; /* it also spends steps on boxes that seem to hold nothing */
} rbc_best_first_plan;

/* Offers every valid point met. Returns a cost up to which the box is proved to hold no other. */
rbc_wide rbc_best_first_search(rbc_search *search, const rbc_best_first_plan *plan);

#endif
