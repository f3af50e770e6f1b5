/* Figure 2 of Brinker and Hüllermeier (2007): the cost of a 100-step search against the size of its
 * library, on random problems of 5 resources and 5 components. */
#ifndef RBC_ENGINE_EXPERIMENTS_SEARCH_CURVE_H
#define RBC_ENGINE_EXPERIMENTS_SEARCH_CURVE_H

#include "engine/experiments/score.h"

enum { RBC_SEARCH_CURVE_SIZES = 8 };
extern const int rbc_search_curve_sizes[RBC_SEARCH_CURVE_SIZES];

/* All zeros is an empty one. */
typedef struct {
    rbc_score published[RBC_SEARCH_CURVE_SIZES];
    rbc_score improved[RBC_SEARCH_CURVE_SIZES]; /* `--method cblr`, on the same library */
    rbc_score greedy;                           /* `--method cblr` with no library */
    rbc_score deepening;
} rbc_search_curve;

/* One run: a catalogue, a library from ten demands, and a test on one more. */
rbc_status rbc_search_curve_run(rbc_search_curve *curve, uint64_t seed, rbc_error *err);

/* Adds one run. */
void rbc_search_curve_merge(rbc_search_curve *curve, const rbc_search_curve *other);

#endif
