#include "engine/solve/scenario.h"

#include <stdlib.h>
#include <string.h>

static void apply_counts(const rbc_edits *edits, int64_t *counts)
{
    for (size_t k = 0; k < edits->count; k++)
        counts[edits->items[k].component] = (int64_t)edits->items[k].value.numerator;
}

static rbc_status apply_exclusions(rbc_scenario *scenario, rbc_error *err)
{
    const rbc_patterns *patterns = &scenario->what_if->exclude;
    int32_t components = scenario->model->components;
    int64_t *max = scenario->copy.max;
    scenario->stated_max = calloc(components, sizeof *max);
    if (!scenario->stated_max)
        return rbc_no_memory(err);
    memcpy(scenario->stated_max, max, components * sizeof *max);
    for (size_t k = 0; k < patterns->count; k++)
        for (int32_t j = 0; j < components; j++)
            if (rbc_pattern_covers(scenario->catalog, patterns->items[k], j))
                max[j] = 0;
    return RBC_OK;
}

static bool rescale(rbc_wide *price, rbc_wide factor)
{
    return rbc_wide_multiply(*price, factor, price) && *price <= RBC_MAX_SCALED;
}

/* `breaks` has room for a copy of them all. */
static bool rescale_prices(rbc_model_copy *copy, rbc_price_break *breaks, rbc_wide factor)
{
    bool fits = true;
    for (int32_t j = 0; j < copy->model.components; j++) {
        rbc_rules *rules = &copy->rules[j];
        fits = fits && rescale(&copy->price[j], factor) && rescale(&rules->setup, factor);
        for (int32_t k = 0; k < rules->break_count; k++) {
            breaks[k] = rules->breaks[k];
            fits = fits && rescale(&breaks[k].price, factor);
        }
        rules->breaks = breaks;
        breaks += rules->break_count;
    }
    return fits;
}

/* A new price may be no whole multiple of the catalogue's unit, so all move to a finer one. */
static rbc_status apply_prices(rbc_scenario *scenario, rbc_error *err)
{
    const rbc_edits *edits = &scenario->what_if->price;
    rbc_model_copy *copy = &scenario->copy;
    size_t break_count = 0;
    for (int32_t j = 0; j < copy->model.components; j++)
        break_count += copy->rules[j].break_count;
    scenario->breaks = calloc(break_count + 1, sizeof *scenario->breaks);
    if (!scenario->breaks)
        return rbc_no_memory(err);

    rbc_number *unit = &scenario->price_unit;
    rbc_wide factor = 1;
    bool fits = true;
    for (size_t k = 0; k < edits->count && fits; k++)
        if (edits->items[k].value.numerator > 0)
            fits = rbc_number_common_unit(*unit, edits->items[k].value, unit);
    fits = fits && rbc_number_units_up(scenario->catalog->price_unit, *unit, &factor) &&
           rescale_prices(copy, scenario->breaks, factor);
    for (size_t k = 0; k < edits->count && fits; k++) {
        int32_t j = edits->items[k].component;
        copy->rules[j].break_count = 0;
        fits = rbc_number_units_up(edits->items[k].value, *unit, &copy->price[j]) &&
               copy->price[j] <= RBC_MAX_SCALED;
    }
    return fits
               ? RBC_OK
               : rbc_fail(err, RBC_ERR_RANGE, "the new prices and the others span too many digits");
}

static bool mentions_idling(const rbc_what_if *what_if)
{
    return what_if->idle.count > 0 || what_if->fixed.count > 0;
}

static rbc_status derive_model(rbc_scenario *scenario, rbc_error *err)
{
    const rbc_what_if *what_if = scenario->what_if;
    rbc_model_copy *copy = &scenario->copy;
    rbc_status status = rbc_model_copy_init(copy, &scenario->catalog->model, err);
    if (status != RBC_OK)
        return status;
    scenario->model = &copy->model;
    apply_counts(&what_if->min, copy->min);
    apply_counts(&what_if->max, copy->max);
    for (size_t k = 0; k < what_if->own.count; k++) {
        const rbc_edit *edit = &what_if->own.items[k];
        copy->rules[edit->component].owned = (int64_t)edit->value.numerator;
        copy->model.rules = copy->rules;
    }
    if (what_if->max_kinds < copy->model.components)
        copy->model.max_kinds = what_if->max_kinds;
    if (what_if->max_count != RBC_UNLIMITED)
        rbc_model_copy_set_rows(copy, NULL, true);
    if (what_if->exclude.count > 0)
        status = apply_exclusions(scenario, err);
    if (status == RBC_OK && what_if->price.count > 0)
        status = apply_prices(scenario, err);
    if (status == RBC_OK && mentions_idling(what_if))
        status = rbc_idling_init(&scenario->idling, scenario->catalog, what_if, copy, err);
    return status;
}

static bool changes_model(const rbc_what_if *what_if)
{
    return what_if->exclude.count > 0 || what_if->min.count > 0 || what_if->max.count > 0 ||
           what_if->price.count > 0 || what_if->own.count > 0 || mentions_idling(what_if) ||
           what_if->max_count != RBC_UNLIMITED || what_if->max_kinds != RBC_UNLIMITED;
}

rbc_status rbc_scenario_init(rbc_scenario *scenario, const rbc_catalog *catalog,
                             const rbc_what_if *what_if, rbc_error *err)
{
    *scenario = (rbc_scenario){.catalog = catalog,
                               .what_if = what_if,
                               .model = &catalog->model,
                               .price_unit = catalog->price_unit,
                               .budget = RBC_NO_BUDGET};
    rbc_status status = changes_model(what_if) ? derive_model(scenario, err) : RBC_OK;
    if (status == RBC_OK && what_if->budget.numerator >= 0 &&
        !rbc_number_units_down(what_if->budget, scenario->price_unit, &scenario->budget))
        status = rbc_fail(err, RBC_ERR_RANGE, "the budget and the prices span too many digits");
    if (status != RBC_OK)
        rbc_scenario_clear(scenario);
    return status;
}

void rbc_scenario_clear(rbc_scenario *scenario)
{
    rbc_model_copy_clear(&scenario->copy);
    free(scenario->stated_max);
    free(scenario->breaks);
    rbc_idling_clear(&scenario->idling);
    *scenario = (rbc_scenario){0};
}

static rbc_status foreign_demand(rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_INPUT, "the demand was made for another catalogue");
}

rbc_status rbc_scenario_fit(rbc_scenario *scenario, const rbc_demand *demand, bool *changed,
                            rbc_error *err)
{
    *changed = false;
    if (demand->catalog != scenario->catalog)
        return foreign_demand(err);
    return scenario->idling.idles
               ? rbc_idling_fit(&scenario->idling, demand, &scenario->copy, changed, err)
               : RBC_OK;
}

static rbc_status scale_demand(const rbc_scenario *scenario, const rbc_demand *demand,
                               rbc_wide *need, rbc_error *err)
{
    if (scenario->what_if->max_count != RBC_UNLIMITED)
        need[scenario->catalog->model.resources] = -scenario->what_if->max_count;
    rbc_status status = rbc_demand_scale(demand, need, err);
    if (status != RBC_OK || demand->limit_count == 0)
        return status;
    return rbc_demand_scale_limits(demand, need + scenario->model->resources, err);
}

rbc_status rbc_scenario_need(const rbc_scenario *scenario, const rbc_demand *demand, rbc_wide *need,
                             rbc_error *err)
{
    if (demand->catalog != scenario->catalog)
        return foreign_demand(err);
    if (!scenario->idling.units)
        return scale_demand(scenario, demand, need, err);
    rbc_catalog in_finer_units = *demand->catalog;
    rbc_demand finer = *demand;
    in_finer_units.resource_units = scenario->idling.units;
    finer.catalog = &in_finer_units;
    return scale_demand(scenario, &finer, need, err);
}

bool rbc_scenario_cost(const rbc_scenario *scenario, rbc_wide cost, rbc_number *out)
{
    const rbc_origin *origin = scenario->catalog->origin;
    rbc_number signed_cost = rbc_number_whole(origin && origin->maximizing ? -cost : cost);
    return rbc_number_multiply(signed_cost, scenario->price_unit, out) &&
           (!origin || rbc_number_add(*out, origin->constant, out));
}

bool rbc_scenario_amount(const rbc_scenario *scenario, int32_t resource, rbc_wide amount,
                         rbc_number *out)
{
    rbc_number unit = rbc_scenario_counts_units(scenario, resource)
                          ? rbc_number_whole(1)
                          : rbc_scenario_units(scenario)[resource];
    return rbc_number_multiply(rbc_number_whole(amount), unit, out);
}
