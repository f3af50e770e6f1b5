/* Better points by searching small boxes around a good one (large neighbourhood search: Shaw,
 * 1998). Each kind of box adapts its size.
 *
 * The boxes lie around the search's walker, which is the best point unless it has been restarted
 * elsewhere. Once it gets no further there, the columns in which the two differ make one more box,
 * and it returns. */
#ifndef RBC_SEARCH_HEURISTICS_LNS_H
#define RBC_SEARCH_HEURISTICS_LNS_H

#include "rbc/base/random.h"
#include "search/tree/relaxation.h"

enum {
    RBC_UPSTREAM,
    RBC_BOTH_WAYS,
    RBC_AGAINST_LP, /* where the best point and the LP differ (RINS: Danna, Rothberg and Le Pape) */
    /* With votes: the first two among the components that have one, and the most voted at once. */
    RBC_VOTED_UPSTREAM,
    RBC_VOTED_BOTH_WAYS,
    RBC_MOST_VOTED,
    RBC_NEIGHBOURHOODS
};

typedef struct {
    rbc_random random;
    const double *votes;              /* per component, or NULL */
    double sizes[RBC_NEIGHBOURHOODS]; /* about how many columns each frees */
    const rbc_problem *whole;         /* the root before any cutoff narrowed it */
    rbc_wide best_cost;               /* when the walker last looked */
    int failures;                     /* boxes since it last moved */
    double effort;                    /* for one box; it grows while nothing is found */
} rbc_lns;

void rbc_lns_start(rbc_lns *lns, const rbc_problem *whole, uint64_t seed);

/* Whether the walker is on the best point, and has long found nothing there. */
bool rbc_lns_is_stuck(const rbc_search *search, const rbc_lns *lns);

/* Searches one box of that kind within `root`, whose solved LP may be NULL unless the kind needs
 * it. It changes the search's work limit, leaves memory in the arena, and proves nothing. */
void rbc_lns_search(rbc_search *search, rbc_lns *lns, int kind, rbc_domain root,
                    const rbc_node *lp);

#endif
