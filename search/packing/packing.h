/* The cheapest units that hold a demand's items, and what goes in each. See docs/use/packing.md. */
#ifndef RBC_SEARCH_PACKING_PACKING_H
#define RBC_SEARCH_PACKING_PACKING_H

#include "search/task.h"

/* For a task with items. Under `max_steps`, a step is a fixed amount of work. */
rbc_status rbc_pack(const rbc_model *model, const rbc_task *task, rbc_answer *answer,
                    rbc_error *err);

#endif
