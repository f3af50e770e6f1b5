/* The exploration phase of Brinker and Hüllermeier (2007), section 4.2: every state within a cost
 * cap, with the cheapest finish through each of its successors. It takes exponential time. */
#ifndef RBC_SEARCH_GRAPH_EXPLORATION_H
#define RBC_SEARCH_GRAPH_EXPLORATION_H

#include "search/graph/state.h"
#include "search/task.h"

typedef struct {
    int32_t component;
    rbc_wide cost; /* the least found for finishing with it, or RBC_DEAD_END if beyond reach */
} rbc_successor;

/* One state, and what it leads to. Nothing is known of a component that is not listed. */
typedef struct {
    const rbc_wide *remaining; /* per resource */
    const rbc_successor *successors;
    int32_t count;
    rbc_wide reach;         /* no dearer finish was looked for */
    const rbc_state *state; /* which `remaining` is from */
    const int64_t *rest;    /* per component, what a cheapest finish adds; may be NULL */
    rbc_wide cost;          /* of that finish */
} rbc_sighting;

typedef struct {
    rbc_status (*report)(void *context, const rbc_sighting *sighting, rbc_error *err);
    void *context;
} rbc_observer;

/* A state whose successors all cost the same teaches nothing. */
static inline bool rbc_sighting_tells_apart(const rbc_sighting *sighting)
{
    for (int32_t k = 1; k < sighting->count; k++)
        if (sighting->successors[k].cost != sighting->successors[0].cost)
            return true;
    return false;
}

typedef struct {
    const rbc_wide *need;
    rbc_wide cap; /* on the cost of a whole configuration */
    int64_t max_steps;
    rbc_limits limits;
    /* Tells states apart by their remaining demand alone, even by a surplus that nothing can use.
     * That is the paper's graph, and right only for a model with no bounds or rules. */
    bool as_published;
    int64_t most_states; /* to report: the first, and a uniform sample of the others; 0 for all */
    uint64_t seed;
} rbc_exploration;

/* Reports once each state that has two distinct successor costs, and that has a finish. If the
 * graph is too large for the steps or limits, it reports nothing and clears `*finished`. The state
 * is scratch memory. */
rbc_status rbc_explore(rbc_state *state, const rbc_exploration *exploration, rbc_observer observer,
                       bool *finished, rbc_error *err);

#endif
