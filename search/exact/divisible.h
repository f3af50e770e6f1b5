/* The exact LP of a box, for programs with divisible components. A point is only its whole columns,
 * so this is what finds its amounts and its cost. It also closes a box that ties with the best
 * point, which no safe bound can. */
#ifndef RBC_SEARCH_EXACT_DIVISIBLE_H
#define RBC_SEARCH_EXACT_DIVISIBLE_H

#include "search/rational/sifting.h"

/* The LP that is left once all whole columns are fixed. From one point or demand to the next only
 * its needs change, so it keeps its basis, and the exact tableaus of earlier ones. Zero it to
 * start. */
typedef struct {
    rbc_reach reach;
    rbc_problem *problem;              /* NULL until it is first needed */
    rbc_node node;                     /* its problem is NULL if it has to start anew */
    int solves;                        /* since then */
    struct rbc_kept_tableau *tableaus; /* by the digest of their basis */
    int places;
    rbc_arena memory, node_memory;
} rbc_amounts_lp;

/* What `settle` of rbc_search does. */
bool rbc_settle_box(rbc_search *search, rbc_amounts_lp *kept, int64_t *lower, int64_t *upper,
                    bool is_guess);

void rbc_amounts_lp_clear(rbc_amounts_lp *kept);

#endif
