/* The two steps of rbc_scenario_init() that know of divisible components. */
#ifndef RBC_ENGINE_SOLVE_GRAINS_H
#define RBC_ENGINE_SOLVE_GRAINS_H

#include "engine/solve/scenario.h"

/* Writes every component's bounds, least order and owned units, in its grain. */
rbc_status rbc_write_extents(rbc_scenario *scenario, rbc_arena *arena, const rbc_extent *extents,
                             rbc_error *err);

/* Once all rows and prices are written, per unit of each component: makes them per grain. */
rbc_status rbc_scale_to_grains(rbc_scenario *scenario, rbc_arena *arena, rbc_error *err);

#endif
