/* The bounded search of Brinker and Hüllermeier (2007), section 4.2: add one component at a time in
 * the predicted order, and backtrack at the calibration label. */
#ifndef RBC_SEARCH_GRAPH_CBLR_H
#define RBC_SEARCH_GRAPH_CBLR_H

#include "search/graph/state.h"
#include "search/task.h"

/* Solves for the state's model, with the state as scratch memory. A step is one added component,
 * even one that is taken back at once. The caller recounts the answer and, unless the task can
 * reject, trims its free components.
 *
 * Unlike the paper's, it leaves a state that it has seen or that cannot beat the best so far. When
 * the advice runs dry it goes on past the calibration label, which can end in a proof. Its order is
 * the greedy one, weighted by the advice. */
rbc_status rbc_cblr_solve(rbc_state *state, const rbc_task *task, rbc_answer *answer,
                          rbc_error *err);

/* With none of that, for reproducing the paper. It proves nothing, and needs `advice.order`. */
rbc_status rbc_cblr_solve_as_published(rbc_state *state, const rbc_task *task, rbc_answer *answer,
                                       rbc_error *err);

#endif
