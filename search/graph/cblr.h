/* The bounded search that case-based label ranking leads. */
#ifndef RBC_SEARCH_GRAPH_CBLR_H
#define RBC_SEARCH_GRAPH_CBLR_H

#include "search/graph/state.h"
#include "search/task.h"

/* Solves for the state's model, with the state as scratch memory. The caller recounts the answer
 * and, unless the task can reject, trims its free components.
 *
 * A beam of lots looks for configurations, and backtracking by units for a proof. The task's
 * `order` says whose ranking the beam follows, or asks for the paper's search instead. */
rbc_status rbc_cblr_solve(rbc_state *state, const rbc_task *task, rbc_answer *answer,
                          rbc_error *err);

#endif
