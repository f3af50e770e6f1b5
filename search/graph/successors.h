/* What an exploration would report of one state, where the whole graph is too large: each successor
 * is solved on its own, under a cost cap. */
#ifndef RBC_SEARCH_GRAPH_SUCCESSORS_H
#define RBC_SEARCH_GRAPH_SUCCESSORS_H

#include "search/graph/exploration.h"

typedef struct {
    const rbc_task *task; /* its need, seed and limits; `most_work` is for all the solves */
    const int64_t *whole; /* the best configuration that has at least the state's counts */
    rbc_wide cost;        /* of that */
    bool is_proved;       /* to be the cheapest */
    rbc_wide cap;
    int32_t wanted; /* of a large catalogue, only so many of the best successors are looked for */
} rbc_successor_question;

/* If the best configuration is proved, it lists no successor whose cost is not. Adds to `*work`. */
rbc_status rbc_explore_state(rbc_state *state, const rbc_successor_question *question,
                             rbc_observer observer, int64_t *work, rbc_error *err);

#endif
