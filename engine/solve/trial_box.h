/* A bound from doubles is safe only if every column of the LP has an upper bound, or a price that
 * yields one. A model's added parts leave columns with neither, and then each node would need exact
 * arithmetic. So the search runs within a wide box, and LPs then prove that nothing outside is as
 * cheap. The sides of the box that they cannot prove are dropped for a second search. */
#ifndef RBC_ENGINE_SOLVE_TRIAL_BOX_H
#define RBC_ENGINE_SOLVE_TRIAL_BOX_H

#include "rbc/model/catalog.h"
#include "search/task.h"

/* Whether the catalogue has such parts, and its model is more than an LP. */
bool rbc_wants_trial_box(const rbc_catalog *catalog, const rbc_model *model);

/* As rbc_search_once(). `part` is that of the catalogue's origin. */
rbc_status rbc_search_in_trial_box(rbc_method method, const rbc_model *model, const rbc_part *part,
                                   const rbc_task *task, rbc_answer *answer, rbc_error *err);

#endif
