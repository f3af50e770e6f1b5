/* A catalogue with its what-if options applied. */
#ifndef RBC_ENGINE_SOLVE_SCENARIO_H
#define RBC_ENGINE_SOLVE_SCENARIO_H

#include "engine/options/options.h"
#include "rbc/model/editor.h"

/* It points into itself, so it must not be copied. */
typedef struct {
    const rbc_catalog *catalog;
    const rbc_what_if *what_if;
    /* The catalogue's own if nothing changes it. The components are always the catalogue's, and so
     * are the rows, but for one more that counts units if there is a `max_count`, and then those of
     * shares. */
    const rbc_model *model;
    const rbc_number *units; /* of the model's amounts, per resource of the catalogue */
    rbc_number price_unit;
    rbc_wide budget;           /* in price units, or RBC_NO_BUDGET */
    const int64_t *stated_max; /* each max before `exclude` made it 0 */

    const rbc_share *shares; /* per component, or NULL if none is bounded */

    /* These are NULL unless components may idle. */
    bool *idles; /* per component */
    bool *fixed; /* per row: none of its amounts scale */

    /* NULL unless components are divisible. The model counts each in 1 / `grain` of its unit, and
     * all units in 1 / `common_grain`, which is a multiple of those, or else 1. */
    const int64_t *grain;
    int64_t common_grain;

    /* These are NULL unless there is either. */
    bool *continuous;        /* per row: its net amount may be any fraction */
    rbc_number *finer_units; /* the same as `units` */

    rbc_editor editor;
} rbc_scenario;

static inline int64_t rbc_grain_of(const rbc_scenario *scenario, int32_t component)
{
    return scenario->grain ? scenario->grain[component] : 1;
}

/* A count, bound or rule of the model, in the component's own unit. */
static inline rbc_number rbc_in_units(const rbc_scenario *scenario, int32_t component,
                                      int64_t grains)
{
    rbc_number units;
    rbc_number_multiply(rbc_number_whole(grains),
                        (rbc_number){1, rbc_grain_of(scenario, component)}, &units);
    return units;
}

static inline bool rbc_has_divisible(const rbc_catalog *catalog, const rbc_what_if *what_if)
{
    return catalog->has_divisible || (what_if && what_if->divisible.count > 0);
}

/* Other than by idling, or making components divisible. */
static inline bool rbc_what_if_edits_model(const rbc_what_if *what_if)
{
    size_t edits = what_if->exclude.count + what_if->min.count + what_if->max.count +
                   what_if->price.count + what_if->own.count + what_if->min.share_count +
                   what_if->max.share_count;
    return edits > 0 || what_if->max_count != RBC_UNLIMITED || what_if->max_kinds != RBC_UNLIMITED;
}

/* Each component's extent under --divisible, --min, --max and --own, but not --exclude. Refuses a
 * fraction of a whole component, and a pack of a divisible one. */
rbc_status rbc_what_if_extents(const rbc_what_if *what_if, const rbc_catalog *catalog,
                               rbc_arena *arena, rbc_extent **out, rbc_error *err);

/* Likewise for the shares. `*out` is NULL if there are none. */
rbc_status rbc_what_if_shares(const rbc_what_if *what_if, const rbc_catalog *catalog,
                              rbc_arena *arena, rbc_share **out, rbc_error *err);

/* `what_if` is NULL for none. It and the catalogue must outlive the scenario, and not change. */
rbc_status rbc_scenario_init(rbc_scenario *scenario, rbc_arena *arena, const rbc_catalog *catalog,
                             const rbc_what_if *what_if, rbc_error *err);

/* Whole counts give whole multiples of a resource's unit, so a demand may be rounded up to one.
 * Levels and divisible components give any amount, so this gives each `continuous` resource a unit
 * in which the demand is whole. `*changed` says that the model has changed, even on failure. */
rbc_status rbc_scenario_fit(rbc_scenario *scenario, const rbc_demand *demand, bool *changed,
                            rbc_error *err);

/* The two steps of rbc_scenario_init() that know of divisible components (grains.c) */

/* Writes every component's bounds, least order and owned units, in its grain. */
rbc_status rbc_write_extents(rbc_scenario *scenario, rbc_arena *arena, const rbc_extent *extents,
                             rbc_error *err);

/* Once all rows and prices are written, per unit of each component: makes them per grain. */
rbc_status rbc_scale_to_grains(rbc_scenario *scenario, rbc_arena *arena, rbc_error *err);

#endif
