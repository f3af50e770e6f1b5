/* A core problem: the demand on a few of the components. The duals of its LP price all the others,
 * which says what the core lacks and gives a bound that is true of the whole catalogue. */
#ifndef RBC_SEARCH_GUIDED_CORE_H
#define RBC_SEARCH_GUIDED_CORE_H

#include "search/exact/root_cache.h"

/* It lies in the search's arena. */
typedef struct {
    rbc_search *search;
    const rbc_problem *whole;
    rbc_reach reach; /* `reached` says which columns of the program are in the core */
    int components;  /* that were added */

    /* Of the latest pricing: no point is cheaper than `bound`, and each unit of a column of `whole`
     * adds at least its rate, if that is positive. */
    bool is_priced;
    int basics; /* components that its LP uses */
    double bound;
    double *rates;
    double *duals; /* per row of the program */
} rbc_core;

/* Starts with the components that have a minimum. The program must have no levels. False if the
 * search has to go without a core. */
bool rbc_core_open(rbc_core *core, rbc_search *search, rbc_roots *roots);

/* Returns false if it is in the core already, or may not be used. */
bool rbc_core_add(rbc_core *core, int32_t component);

/* Adds up to `count` of those that cover most of the demand for their price. */
void rbc_core_add_greedily(rbc_core *core, int count);

/* Adds up to `count` of those that the duals value most for their price, but none that is too dear
 * to be in a better point. Returns how many. */
int rbc_core_add_by_price(rbc_core *core, int count);

/* Adds what its LP lacks, and records the bound. It ends after so many `rounds` in which the LP has
 * a point, or once they gain little. Returns false if it gets no point, or the search is halted. */
bool rbc_core_price(rbc_core *core, int64_t rounds);

/* The core as it is now, or NULL without memory. */
const rbc_problem *rbc_core_problem(rbc_core *core);

/* No point that uses a column outside the core costs this or less. */
rbc_wide rbc_core_excluded_outside(const rbc_core *core);

#endif
