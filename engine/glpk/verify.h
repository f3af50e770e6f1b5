/* GLPK's second opinion on an answer. */
#ifndef RBC_ENGINE_GLPK_VERIFY_H
#define RBC_ENGINE_GLPK_VERIFY_H

#include "search/task.h"

/* Uses the task's need, budget, reject and limits, and takes a minute at most if those have no
 * deadline. Whatever goes wrong inside GLPK is inconclusive; only a lack of memory is an error. */
rbc_status rbc_glpk_verify(const rbc_model *model, const rbc_task *task, const rbc_answer *answer,
                           rbc_verdict *out, rbc_error *err);

#endif
