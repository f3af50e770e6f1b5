/* Better points by searching small boxes around the best one, or around the LP's (large
 * neighbourhood search: Danna, Rothberg and Le Pape, 2005). It proves nothing. */
#ifndef RBC_SEARCH_HEURISTICS_LNS_H
#define RBC_SEARCH_HEURISTICS_LNS_H

#include "rbc/base/random.h"
#include "search/lp/node.h"

enum { RBC_NEIGHBOURHOODS = 2 };

typedef struct {
    rbc_random random;
    double share[RBC_NEIGHBOURHOODS]; /* of the problem that each kind of box leaves free */
    int turn;
} rbc_lns;

void rbc_lns_start(rbc_lns *lns, uint64_t seed);

/* Works until the search is halted. `top` is solved. It changes the search's cutoff. */
void rbc_lns_run(rbc_search *search, rbc_lns *lns, const rbc_node *top);

#endif
