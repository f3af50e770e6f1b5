/* Why a demand is infeasible, in the user's words. */
#ifndef RBC_ENGINE_QUESTIONS_CONFLICT_TEXT_H
#define RBC_ENGINE_QUESTIONS_CONFLICT_TEXT_H

#include "engine/rbc.h"
#include "engine/solve/scenario.h"

/* For a task that is proved infeasible; it keeps to the task's time limit. The caller frees `*out`
 * and `*report`, which starts as NULL. `report` may be NULL. */
rbc_status rbc_conflict_text(const rbc_scenario *scenario, const rbc_demand *demand,
                             const rbc_task *task, char **out, rbc_report **report, rbc_error *err);

#endif
