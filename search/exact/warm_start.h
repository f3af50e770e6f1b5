/* An earlier demand's optimal basis. Only the needs differ, so it is dual feasible for others. */
#ifndef RBC_SEARCH_EXACT_WARM_START_H
#define RBC_SEARCH_EXACT_WARM_START_H

#include "search/lp/node.h"

/* Zero it to start. */
typedef struct {
    rbc_node node; /* its problem is NULL if there is none */
    double *need;
    int64_t uses;
    const rbc_problem *last; /* that was started from nothing */
    rbc_arena memory;
} rbc_warm_start;

/* Starts a node on a root problem: from the kept basis if that is the problem's. A problem that
 * comes twice in a row has its basis kept. False without memory. */
bool rbc_warm_start_node(rbc_search *search, rbc_warm_start *warm, const rbc_problem *problem,
                         rbc_node *node);

#endif
