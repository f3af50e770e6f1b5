/* The steps that a solve takes only where components may idle. */
#ifndef RBC_ENGINE_API_IDLING_H
#define RBC_ENGINE_API_IDLING_H

#include "engine/api/solver.h"
#include "engine/questions/maximize.h"

/* Refuses what does not go with idling. */
rbc_status rbc_solver_check_idling(const rbc_solver *solver, rbc_error *err);

/* Sets `need` and `current` for a demand, with or without idling. */
rbc_status rbc_solver_pose(rbc_solver *solver, const rbc_demand *demand, rbc_error *err);

/* After rbc_maximize(): finds the fraction that can be had, and poses the demand anew with that.
 * `*proved` tells whether it is the most. */
rbc_status rbc_solver_settle_maximum(rbc_solver *solver, const rbc_task *task, rbc_maximum *maximum,
                                     rbc_answer *peak, bool *proved, rbc_error *err);

/* Gives every rank its levels. */
rbc_status rbc_solver_add_levels(const rbc_solver *solver, rbc_result *first, rbc_error *err);

#endif
