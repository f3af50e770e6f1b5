/* Iterative deepening on cost, as in Brinker and Hüllermeier (2007), section 4.2. */
#ifndef RBC_SEARCH_GRAPH_DEEPENING_H
#define RBC_SEARCH_GRAPH_DEEPENING_H

#include "search/graph/state.h"
#include "search/task.h"

/* Solves for the state's model, with the state as scratch memory. A step is one added component.
 * The caller recounts the answer and, unless the task can reject, trims its free components. */
rbc_status rbc_deepening_solve(rbc_state *state, const rbc_task *task, rbc_answer *answer,
                               rbc_error *err);

#endif
