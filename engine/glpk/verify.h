/* GLPK's second opinion on an answer. It shares the model with search/, and nothing else. */
#ifndef RBC_ENGINE_GLPK_VERIFY_H
#define RBC_ENGINE_GLPK_VERIFY_H

#include "search/task.h"

typedef struct {
    rbc_verdict verdict;
    /* The cost below which GLPK found nothing: 0 if it got nowhere, and RBC_NO_BUDGET if it found
     * nothing at any cost. */
    rbc_wide bound;
} rbc_opinion;

/* Uses the task's need, budget, reject and limits, and takes a minute at most if those have no
 * deadline. Whatever goes wrong inside GLPK is inconclusive; only a lack of memory is an error. */
rbc_status rbc_glpk_verify(const rbc_model *model, const rbc_task *task, const rbc_answer *answer,
                           rbc_opinion *out, rbc_error *err);

#endif
