/* What can be asked of a posed demand. Each question edits it, and calls the searches. A caller
 * frees any result, on failure too. */
#ifndef RBC_ENGINE_QUESTIONS_QUESTIONS_H
#define RBC_ENGINE_QUESTIONS_QUESTIONS_H

#include "engine/solve/result.h"

typedef struct {
    int64_t top;      /* how many ranks; 0 for only the cheapest */
    int32_t maximize; /* a resource, or -1 */
} rbc_question;

/* Leaves the first rank as the posed answer, and any amount that was reached in the posed need. */
rbc_status rbc_ask(rbc_posed *posed, rbc_question question, const rbc_task *task, rbc_result **out,
                   rbc_error *err);

/* After that, gives every rank GLPK's verdict, within the task's limits. */
rbc_status rbc_verify(rbc_posed *posed, rbc_question question, const rbc_task *task,
                      rbc_result *first, rbc_error *err);

/* Gives the result of a demand that is proved infeasible its reason, within the task's limits. */
rbc_status rbc_explain(const rbc_posed *posed, const rbc_task *task, rbc_result *result,
                       rbc_error *err);

/* Gives the result of the posed answer, which is optimal, its sensitivity. A figure that is not
 * proved within the task's limits has no value. */
rbc_status rbc_find_sensitivity(const rbc_posed *posed, const rbc_task *task, rbc_result *result,
                                rbc_error *err);

/* Lists everything that is wrong with a count per component, in the user's units. */
rbc_status rbc_check_counts(rbc_posed *posed, const rbc_task *task, const rbc_number *given,
                            rbc_result **out, rbc_error *err);

#endif
