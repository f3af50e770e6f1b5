/* Iterative deepening on cost: search under a cap just above the bound, and raise the cap until a
 * point appears. A tight cap fixes most columns at the root, so the rounds that fail are cheap,
 * and each of them raises the proved bound. */
#ifndef RBC_SEARCH_EXACT_COST_CAP_H
#define RBC_SEARCH_EXACT_COST_CAP_H

#include "search/enumerate/dual_cache.h"

/* Returns with the search stopped, unless doubles cannot settle the problem. `dual_cache` is the
 * root's, or NULL. */
void rbc_cost_cap_search(rbc_search *search, const rbc_problem *root, rbc_dual_cache *dual_cache);

#endif
