/* Shows the boxes of `guided` to the task's tracer. A box's lower bounds are what is chosen so far.
 * These do nothing if there is no tracer. */
#ifndef RBC_SEARCH_HEURISTICS_BOX_TRACE_H
#define RBC_SEARCH_HEURISTICS_BOX_TRACE_H

#include "search/lp/problem.h"

/* With the ranking that the advice gives for the whole demand. It is always node 1. */
void rbc_trace_root(rbc_search *search);

/* Fills in the counts of `node`, and returns its number. A `capped` column of the problem, or -1,
 * has the upper bound that the box's branch set. */
int64_t rbc_trace_box(rbc_search *search, const rbc_problem *problem, const double *lower,
                      const double *upper, int capped, rbc_trace_node node);

void rbc_trace_best(rbc_search *search, int64_t parent);

#endif
