/* Why items cannot be packed, in the user's words. */
#ifndef RBC_ENGINE_QUESTIONS_PACKING_REASON_H
#define RBC_ENGINE_QUESTIONS_PACKING_REASON_H

#include "engine/solve/scenario.h"
#include "search/packing/instance.h"

/* For a packing that is proved infeasible. `pooled` is the demand that `demand->need` was scaled
 * from. Any amount that it says would do has been packed. It keeps to the task's time limit. The
 * caller frees `*out`. */
rbc_status rbc_packing_reason(const rbc_scenario *scenario, const rbc_packing_demand *demand,
                              const rbc_demand *pooled, const rbc_task *task, char **out,
                              rbc_error *err);

#endif
