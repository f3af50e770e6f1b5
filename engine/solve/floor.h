/* The searches know no negative price. So where a variable improves the objective and has no bound
 * to be counted down from, the objective is an equation instead, and the last component is what it
 * exceeds a floor by. The floor comes from the LP relaxation. */
#ifndef RBC_ENGINE_SOLVE_FLOOR_H
#define RBC_ENGINE_SOLVE_FLOOR_H

#include "search/task.h"

#define RBC_NO_FLOOR RBC_WIDE_MAX

/* Writes the needs of the equation's two rows into `need`, which is the task's, and sets `*floor`
 * to what each cost of the model is short of the true one. If that is RBC_NO_FLOOR, the rows rule
 * nothing out, and `*instead` is infeasible, unbounded or unknown. */
rbc_status rbc_find_floor(const rbc_model *model, const rbc_task *task, rbc_wide *need,
                          rbc_wide *floor, rbc_outcome *instead, rbc_error *err);

#endif
