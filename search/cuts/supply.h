/* An LP's point as a flow of supplies, for the cuts that follow a need upstream. Counts are taken
 * from their lower bounds, so that none is negative and a column that is used at all has 1. */
#ifndef RBC_SEARCH_CUTS_SUPPLY_H
#define RBC_SEARCH_CUTS_SUPPLY_H

#include "search/cuts/mir.h"

typedef struct {
    const rbc_node *node;
    double *above; /* per column: the point less the lower bound */
    double *need;  /* per constraint: what the lower bounds leave of it, erring downwards */
    /* Column j has entries first[j] .. first[j + 1] - 1, and none if it is fixed. */
    int32_t *first;
    rbc_nonzero *entries;
} rbc_supply;

/* Hears of each cut that is found. It may be weak, or not be broken at all. */
typedef struct {
    rbc_cut *(*next)(void *context); /* where to write one; NULL if no more are wanted */
    void (*submit)(void *context);
    void *context;
} rbc_cut_sink;

/* In the search's scratch arena. False if the problem is dense or consumes nothing. */
bool rbc_supply_create(rbc_search *search, const rbc_node *node, const double *values,
                       rbc_supply *supply);

/* Submits the cut that the terms, each times its count above the lower bound, reach `need`. Returns
 * whether more cuts are wanted. */
bool rbc_supply_submit(rbc_search *search, const rbc_supply *supply, const rbc_nonzero *terms,
                       int count, double need, rbc_cut_sink sink);

static inline bool rbc_supply_is_movable(const rbc_supply *supply, int32_t j)
{
    return supply->node->lower[j] < supply->node->upper[j];
}

#endif
