/* Branch and bound on a budget of steps, which it spends where the predicted ranking points. */
#ifndef RBC_SEARCH_GUIDED_GUIDED_H
#define RBC_SEARCH_GUIDED_GUIDED_H

#include "search/exact/exact.h"

/* It works in the memory of `exact`, and uses what that has learnt without adding to it. A step is
 * one LP solve. The caller recounts the answer, and trims its free components. */
rbc_status rbc_guided_solve(rbc_exact *exact, const rbc_task *task, rbc_answer *answer,
                            rbc_error *err);

#endif
