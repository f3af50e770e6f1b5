/* Every answer is recounted here, from the model and the task alone: the running sums of the search
 * that found it may be the bug. */
#ifndef RBC_SEARCH_AUDIT_H
#define RBC_SEARCH_AUDIT_H

#include "search/task.h"

/* Checks an answer's counts, cost and loads, and fills in `net` at full speed. A shortage that
 * idling may lift is left to rbc_find_levels(), since that takes long. */
rbc_status rbc_audit(const rbc_model *model, const rbc_task *task, const rbc_answer *answer,
                     rbc_wide *net, rbc_error *err);

/* Whether dropping needless free units keeps a configuration valid for the task. */
static inline bool rbc_may_trim(const rbc_task *task)
{
    return !task->reject && !task->packed;
}

/* Audits any configuration that a search returns, trims it, and compares it with its bound. Its
 * amounts move to the task's memory, or are dropped if there is none. */
rbc_status rbc_accept(const rbc_model *model, const rbc_task *task, rbc_answer *answer,
                      rbc_wide *net, rbc_error *err);

/* Gives the answer levels that meet the task's need, and of which none can be lowered alone. They
 * are recounted in rationals. The model has `scales`. */
rbc_status rbc_find_levels(const rbc_model *model, const rbc_task *task, rbc_answer *answer,
                           rbc_error *err);

#endif
