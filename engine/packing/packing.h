/* The cheapest units that hold a demand's items, and what goes in each. See docs/packing.md. */
#ifndef RBC_ENGINE_PACKING_PACKING_H
#define RBC_ENGINE_PACKING_PACKING_H

#include "engine/library/library_link.h"
#include "engine/run/result.h"

/* For a catalogue with items: refuses the settings that a packing cannot honour. */
rbc_status rbc_packing_check(const rbc_settings *settings, rbc_error *err);

typedef struct {
    const rbc_scenario *scenario; /* its model has the rows of the demand's upper limits */
    const rbc_settings *settings;
    const rbc_demand *demand;
    rbc_library_link *link; /* which advises, and may learn */
} rbc_packing;

/* The task's need and advice are not used. The result has its loads, or else its reason. */
rbc_status rbc_pack(const rbc_packing *packing, const rbc_task *task, rbc_answer *answer,
                    rbc_result **out, rbc_error *err);

#endif
