/* Branch and bound on a budget of steps, which it spends where the predicted ranking points. */
#ifndef RBC_SEARCH_GUIDED_H
#define RBC_SEARCH_GUIDED_H

#include "search/task.h"

/* Scratch memory for one model. Use one per thread. */
typedef struct rbc_guided rbc_guided;

/* The model must outlive the result and not change. */
rbc_status rbc_guided_create(const rbc_model *model, rbc_guided **out, rbc_error *err);
void rbc_guided_destroy(rbc_guided *guided); /* accepts NULL */

/* A step is one LP solve, in a dive or a round of cuts too. The caller recounts the answer, and
 * trims its free components. */
rbc_status rbc_guided_solve(rbc_guided *guided, const rbc_task *task, rbc_answer *answer,
                            rbc_error *err);

#endif
