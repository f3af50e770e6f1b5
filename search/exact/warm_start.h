/* The last demand's optimal basis. Only the needs differ, so it is dual feasible for the next. */
#ifndef RBC_SEARCH_EXACT_WARM_START_H
#define RBC_SEARCH_EXACT_WARM_START_H

#include "search/lp/node.h"

/* Zero it to start. */
typedef struct {
    rbc_node node; /* its problem is NULL if there is none */
    double *need;
    int uses; /* since it was last solved from nothing */
    rbc_arena memory;
} rbc_warm_start;

/* Solves the LP of a root problem, if the last one was the same or is worth keeping. `node` is then
 * a copy, and otherwise a node just started. False without memory. */
bool rbc_warm_start_node(rbc_search *search, rbc_warm_start *warm, const rbc_problem *problem,
                         rbc_node *node);

#endif
