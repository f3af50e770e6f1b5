/* Better points by searching small boxes around the best one (large neighbourhood search: Shaw,
 * 1998). Each kind of box adapts its size, and gets turns in proportion to what it has gained. */
#ifndef RBC_SEARCH_HEURISTICS_LNS_H
#define RBC_SEARCH_HEURISTICS_LNS_H

#include "rbc/base/random.h"
#include "search/tree/relaxation.h"

enum {
    RBC_UPSTREAM,
    RBC_BOTH_WAYS,
    /* With votes: the same two among the components that have one, and the most voted at once. */
    RBC_VOTED_UPSTREAM,
    RBC_VOTED_BOTH_WAYS,
    RBC_MOST_VOTED,
    RBC_NEIGHBOURHOODS
};

typedef struct {
    double size;        /* about how many columns it frees */
    double gains, work; /* recent ones */
} rbc_neighbourhood;

typedef struct {
    rbc_random random;
    const double *votes; /* per component, or NULL */
    rbc_neighbourhood kinds[RBC_NEIGHBOURHOODS];
    double effort; /* for one box; it grows while nothing is found */
} rbc_lns;

void rbc_lns_start(rbc_lns *lns, uint64_t seed);

/* Works until the search is halted, but raises its work limit while it gains. It proves nothing.
 * */
void rbc_lns_run(rbc_search *search, rbc_lns *lns, rbc_domain root);

#endif
