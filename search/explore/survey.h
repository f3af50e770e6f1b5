/* Exploration on a budget, for problems whose search graph is too large to visit.
 *
 * It walks to a given configuration, and stops at a few states on the way. At each it tries some
 * other components too, and finishes from them with a short branch and bound. */
#ifndef RBC_SEARCH_EXPLORE_SURVEY_H
#define RBC_SEARCH_EXPLORE_SURVEY_H

#include "search/graph/observer.h"
#include "search/task.h"

/* Scratch memory for one model. Use one per thread. */
typedef struct rbc_survey rbc_survey;

/* The model must outlive the result and not change. */
rbc_status rbc_survey_create(const rbc_model *model, rbc_survey **out, rbc_error *err);
void rbc_survey_destroy(rbc_survey *survey); /* accepts NULL */

/* `counts` is a valid configuration for `task->need`. Each finish gets `task->max_steps`, and with
 * 0 only the configuration itself is reported on. At `task->limits` it stops trying others. */
rbc_status rbc_survey_run(rbc_survey *survey, const rbc_task *task, const int64_t *counts,
                          rbc_observer observer, rbc_error *err);

#endif
