/* The search for good points beside the proof. The wider the gap, the more of the work it gets; and
 * of that, each heuristic gets a share in proportion to what it has gained, on this demand and the
 * ones before. */
#ifndef RBC_SEARCH_HEURISTICS_PRIMAL_H
#define RBC_SEARCH_HEURISTICS_PRIMAL_H

#include "search/heuristics/lns.h"

typedef struct {
    rbc_lns lns;
    bool is_advised;   /* the advice has been tried */
    rbc_wide cost;     /* of the best point after the last turn */
    int64_t last_gain; /* the work at which that last changed */
    int turns;         /* so far */
    double share;   /* of the proof's work that the next turn gets, for what the last ones gained */
    double overrun; /* of its last turn, which the next ones make up for */
    int runs[RBC_HEURISTICS];
} rbc_primal;

/* If the demand is likely to take long, this finds a first point before the LP is solved: from the
 * task's advice if it has any, or else greedily. */
void rbc_primal_start(rbc_search *search, rbc_primal *primal, const rbc_problem *problem);

/* Takes a turn after the proof has had `work`. `root` is solved. It changes the search's cutoff and
 * work limit. */
void rbc_primal_run(rbc_search *search, rbc_primal *primal, const rbc_node *root, int64_t work);

#endif
