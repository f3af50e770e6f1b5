/* How an exploration tells what it saw, without knowing what becomes of it. */
#ifndef RBC_SEARCH_GRAPH_OBSERVER_H
#define RBC_SEARCH_GRAPH_OBSERVER_H

#include "search/graph/state.h"

typedef struct {
    int32_t component;
    rbc_wide cost; /* the least found for finishing with it, or RBC_DEAD_END if beyond reach */
} rbc_successor;

/* One state, and what it leads to. Nothing is known of a component that is not listed. */
typedef struct {
    const rbc_wide *remaining; /* per resource */
    const rbc_successor *successors;
    int32_t count;
    rbc_wide reach; /* no dearer finish was looked for */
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

#endif
