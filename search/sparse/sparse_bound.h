/* Safe bounds for the sparse search (Neumaier and Shcherbina, 2004).
 *
 * The multipliers are rounded to whole multiples of 1 / denominator and the rest is done in
 * integers, so there is no rounding to allow for. That is cheap beside a sparse LP solve. */
#ifndef RBC_SEARCH_SPARSE_SPARSE_BOUND_H
#define RBC_SEARCH_SPARSE_SPARSE_BOUND_H

#include "search/core/search.h"

typedef struct {
    const rbc_search *search;
    const int64_t *lower, *upper; /* the box, per column */
    double *row_size;             /* the largest magnitude in each row and its need */
    double *lowered;              /* scratch, per row */
    rbc_wide *multiplier;         /* per row */
    /* What the last bound rests on: a point costs at least (total + the sum of positive rates
     * times its distance from `lower`) / denominator. The denominator is 0 if there is no such sum.
     */
    rbc_wide *rate, total, denominator;
} rbc_sparse_bound;

/* Allocates from the search's arena; false without memory. The box is read at each call. */
bool rbc_sparse_bound_init(rbc_sparse_bound *bound, rbc_search *search, const int64_t *lower,
                           const int64_t *upper);

/* No point of the box that costs at most `search->wanted` is cheaper than the result. */
rbc_wide rbc_sparse_bound_from(rbc_sparse_bound *bound, const double *duals,
                               const rbc_limits *limits);

/* Whether the ray proves that the box holds no such point. */
bool rbc_sparse_bound_empty(rbc_sparse_bound *bound, const double *ray, const rbc_limits *limits);

/* Going by the last bound, no wanted point lifts a column with a rate above this. */
rbc_wide rbc_sparse_bound_room(const rbc_sparse_bound *bound);

#endif
