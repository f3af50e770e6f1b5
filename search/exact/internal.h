/* The inside of an rbc_exact, for the files that implement search/exact/exact.h. */
#ifndef RBC_SEARCH_EXACT_INTERNAL_H
#define RBC_SEARCH_EXACT_INTERNAL_H

#include "search/exact/cost_cap.h"
#include "search/exact/divisible.h"
#include "search/exact/exact.h"
#include "search/exact/root_cache.h"

struct rbc_exact {
    rbc_search search;
    rbc_roots roots;
    rbc_amounts_lp amounts_lp;
    float untrained[RBC_PARAMETERS]; /* the parameters that it started with */
};

rbc_status rbc_exact_create_variant(const rbc_model *model, rbc_variant variant, rbc_exact **out,
                                    rbc_error *err);

/* What a method tries first on a demand's root. Returns what the rest may reuse. */
typedef rbc_reuse rbc_opening(rbc_exact *exact, const rbc_problem *root, const void *context);

/* The path of a demand, between rbc_search_begin() and rbc_search_end(): its root, the opening,
 * branch and cut, and exact arithmetic for what is left. */
void rbc_exact_search(rbc_exact *exact, rbc_opening *opening, const void *context);

#endif
