/* Iterative deepening on cost: search under a cap just above the bound, and raise the cap until a
 * point appears. A tight cap fixes most columns at the root, so the rounds that fail are cheap,
 * and each of them raises the proved bound. */
#ifndef RBC_SEARCH_EXACT_COST_CAP_H
#define RBC_SEARCH_EXACT_COST_CAP_H

#include "search/enumerate/dual_cache.h"
#include "search/exact/warm_start.h"
#include "search/heuristics/primal.h"

/* What earlier demands have left for this root. Either may be NULL. */
typedef struct {
    rbc_dual_cache *dual_cache;
    rbc_warm_start *warm;
} rbc_reuse;

/* Returns with the search stopped, unless doubles cannot settle the problem. */
void rbc_cost_cap_search(rbc_search *search, const rbc_problem *problem, rbc_primal *primal,
                         rbc_reuse reuse);

#endif
