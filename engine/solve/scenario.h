/* A catalogue with its what-if options applied: the problem that a solver really solves. */
#ifndef RBC_ENGINE_SOLVE_SCENARIO_H
#define RBC_ENGINE_SOLVE_SCENARIO_H

#include "engine/solve/idling.h"

/* It points into itself, so it must not be copied. All zeros is safe to clear. */
typedef struct {
    const rbc_catalog *catalog;
    const rbc_what_if *what_if;
    /* The catalogue's own if nothing changes it. The components are always the catalogue's, and so
     * are the resources, but for a last one that counts units if there is a `max_count`. */
    const rbc_model *model;
    rbc_number price_unit;
    rbc_wide budget;     /* in price units, or RBC_NO_BUDGET */
    int64_t *stated_max; /* each max before `exclude` made it 0; NULL if nothing is excluded */
    rbc_model_copy copy;
    rbc_price_break *breaks;
    rbc_idling idling;
} rbc_scenario;

/* Both must outlive the scenario, and not change. */
rbc_status rbc_scenario_init(rbc_scenario *scenario, const rbc_catalog *catalog,
                             const rbc_what_if *what_if, rbc_error *err);
void rbc_scenario_clear(rbc_scenario *scenario);

/* Where components may idle, each demand needs this first. If it sets `*changed`, even on failure,
 * whatever was made from the model is out of date. */
rbc_status rbc_scenario_fit(rbc_scenario *scenario, const rbc_demand *demand, bool *changed,
                            rbc_error *err);

/* Of the model's amounts, per resource of the catalogue. */
static inline const rbc_number *rbc_scenario_units(const rbc_scenario *scenario)
{
    return scenario->idling.units ? scenario->idling.units : scenario->catalog->resource_units;
}

/* Fills `need`: one per resource of the scenario's model, and then one per upper limit. */
rbc_status rbc_scenario_need(const rbc_scenario *scenario, const rbc_demand *demand, rbc_wide *need,
                             rbc_error *err);

/* A scaled cost, and a scaled amount of a resource, in the user's units. False on overflow. */
bool rbc_scenario_cost(const rbc_scenario *scenario, rbc_wide cost, rbc_number *out);
bool rbc_scenario_amount(const rbc_scenario *scenario, int32_t resource, rbc_wide amount,
                         rbc_number *out);

static inline int64_t rbc_scenario_stated_max(const rbc_scenario *scenario, int32_t component)
{
    return (scenario->stated_max ? scenario->stated_max : scenario->model->max)[component];
}

static inline bool rbc_scenario_counts_units(const rbc_scenario *scenario, int32_t resource)
{
    return resource == scenario->catalog->model.resources &&
           scenario->what_if->max_count != RBC_UNLIMITED;
}

#endif
