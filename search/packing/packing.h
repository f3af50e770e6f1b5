/* The cheapest units that hold a demand's items, and what goes in each. See docs/packing.md. */
#ifndef RBC_SEARCH_PACKING_PACKING_H
#define RBC_SEARCH_PACKING_PACKING_H

#include "engine/solve/result.h"
#include "search/packing/advice.h"

/* For a catalogue with items: refuses the settings that a packing cannot honour. */
rbc_status rbc_packing_check(const rbc_options *settings, rbc_error *err);

/* What a packing has learnt besides its result. The caller frees `loads`, even on failure. */
typedef struct {
    rbc_unit_load *loads; /* that its LP used, with no units, in one block with their items */
    int32_t count;
    int64_t work;
} rbc_packing_lessons;

typedef struct {
    const rbc_scenario *scenario; /* its model has the rows of the demand's upper limits */
    const rbc_options *settings;
    const rbc_demand *demand;
    rbc_load_advice advice;
    int64_t most_work;            /* as in rbc_exact_work(); 0 for no limit */
    rbc_packing_lessons *lessons; /* is filled in, unless it is NULL */
} rbc_packing;

/* The task's need and advice are not used. The result has its loads, or else its reason. */
rbc_status rbc_pack(const rbc_packing *packing, const rbc_task *task, rbc_answer *answer,
                    rbc_result **out, rbc_error *err);

#endif
