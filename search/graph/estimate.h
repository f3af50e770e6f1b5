/* Estimates what a state has still to pay, from the shadow prices that a search has come across:
 * the largest of their products with the remaining demand. */
#ifndef RBC_SEARCH_GRAPH_ESTIMATE_H
#define RBC_SEARCH_GRAPH_ESTIMATE_H

#include "search/graph/state.h"
#include "search/task.h"

enum { RBC_MOST_PRICE_LISTS = 256 };

typedef struct {
    double least;
    double likely; /* as if each shortage were larger by the margin */
} rbc_estimate;

typedef struct {
    const rbc_state *state;
    double margin; /* the share by which whole units are taken to overshoot; the caller sets it */
    int32_t count, room;
    int64_t stale_lists; /* that were ever added */
    int32_t oldest;      /* the list that gives way once there is no room */
    uint64_t digests[RBC_MOST_PRICE_LISTS];
    double *prices; /* by resource, and then by list */

    /* Of the state that was last taken as the base. */
    double *remaining; /* per resource; 0 for a surplus that nothing can use */
    double least[RBC_MOST_PRICE_LISTS], likely[RBC_MOST_PRICE_LISTS];
    int32_t highest; /* the list with the largest likely product */
} rbc_estimator;

/* False without memory. Close it even then. */
bool rbc_estimator_open(rbc_estimator *estimator, const rbc_state *state);
void rbc_estimator_close(rbc_estimator *estimator);

/* Take a base again afterwards. */
void rbc_estimator_add(rbc_estimator *estimator, const rbc_shadow_prices *prices);

/* Takes the state as it is now for the base, and returns the least that is still to pay. */
double rbc_estimate_base(rbc_estimator *estimator);

/* The estimate of the state, which differs from the base only in that component. */
rbc_estimate rbc_estimate_child(const rbc_estimator *estimator, int32_t component);

/* The resource's price in the list that gave the base its estimate. */
static inline double rbc_estimator_price(const rbc_estimator *estimator, int32_t resource)
{
    return estimator->prices[(size_t)resource * estimator->room + estimator->highest];
}

#endif
