/* The LP of what a state leaves to do. It only steers: nothing is proved by it. */
#ifndef RBC_SEARCH_GRAPH_STATE_LP_H
#define RBC_SEARCH_GRAPH_STATE_LP_H

#include "rbc/base/arena.h"
#include "search/graph/state.h"
#include "search/task.h"

/* Zero it to start. What it holds lasts until the next solve. */
typedef struct {
    double *units; /* per component; all 0 unless it was solved */
    rbc_shadow_prices prices;
    rbc_arena arena, scratch;
} rbc_state_lp;

/* Each shortage is taken as larger by the share `margin`. If nothing meets that, the prices make
 * every such dead end seem very dear. A solve that takes over a few milliseconds' work
 * stops with weaker prices. Returns false if the LP is too large, or there is no memory. */
bool rbc_state_lp_solve(rbc_state_lp *lp, const rbc_state *state, double margin);

void rbc_state_lp_clear(rbc_state_lp *lp);

#endif
