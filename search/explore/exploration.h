/* The exploration phase of Brinker and Hüllermeier (2007), section 4.2: every state within a cost
 * cap, with the cheapest finish through each of its successors. It takes exponential time. */
#ifndef RBC_SEARCH_EXPLORE_EXPLORATION_H
#define RBC_SEARCH_EXPLORE_EXPLORATION_H

#include "search/graph/observer.h"
#include "search/task.h"

typedef struct {
    const rbc_wide *need;
    rbc_wide cap; /* on the cost of a whole configuration */
    int64_t max_steps;
    rbc_limits limits;
    /* Tells states apart by their remaining demand alone, even by a surplus that nothing can use.
     * That is the paper's graph, and right only for a model with no bounds or rules. */
    bool as_published;
} rbc_exploration;

/* Reports once each state that has two distinct successor costs. If the graph is too large for the
 * steps or limits, it reports nothing and clears `*finished`. The state is scratch memory. */
rbc_status rbc_explore(rbc_state *state, const rbc_exploration *exploration, rbc_observer observer,
                       bool *finished, rbc_error *err);

#endif
