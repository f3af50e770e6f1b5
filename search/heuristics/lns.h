/* Better points by searching small boxes around the best one (large neighbourhood search: Shaw,
 * 1998). Each kind of box adapts its size, and gets turns in proportion to what it has gained. */
#ifndef RBC_SEARCH_HEURISTICS_LNS_H
#define RBC_SEARCH_HEURISTICS_LNS_H

#include "rbc/base/random.h"
#include "search/lp/node.h"

enum { RBC_UPSTREAM, RBC_BOTH_WAYS, RBC_NEIGHBOURHOODS };

typedef struct {
    double size;        /* about how many columns it frees */
    double gains, work; /* recent ones */
} rbc_neighbourhood;

typedef struct {
    rbc_random random;
    rbc_neighbourhood kinds[RBC_NEIGHBOURHOODS];
    double effort; /* for one box; it grows while nothing is found */
} rbc_lns;

void rbc_lns_start(rbc_lns *lns, uint64_t seed);

/* Works until the search is halted, but raises its work limit while it gains. It proves nothing.
 * `root` is solved. */
void rbc_lns_run(rbc_search *search, rbc_lns *lns, const rbc_node *root);

#endif
