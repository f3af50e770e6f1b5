#include "engine/solve/idling.h"

#include <stdlib.h>

/* Most demands are whole in thousandths, so that one compiled model serves them all. */
static const rbc_number usual_step = {1, 1000};

static void mark(const rbc_catalog *catalog, const rbc_patterns *patterns,
                 bool (*covers)(const rbc_catalog *, const char *, int32_t), int32_t count,
                 bool *marks)
{
    for (size_t k = 0; k < patterns->count; k++)
        for (int32_t index = 0; index < count; index++)
            marks[index] = marks[index] || covers(catalog, patterns->items[k], index);
}

rbc_status rbc_idling_init(rbc_idling *idling, const rbc_catalog *catalog,
                           const rbc_what_if *what_if, rbc_model_copy *copy, rbc_error *err)
{
    if (what_if->idle.count == 0)
        return rbc_fail(err, RBC_ERR_INPUT, "fixed has no effect without idle");
    if (catalog->origin)
        return rbc_fail(err, RBC_ERR_INPUT, "idle cannot be used with shifted variables");
    int32_t components = catalog->model.components, resources = catalog->model.resources;
    *idling = (rbc_idling){.idles = calloc(components + 1, sizeof(bool)),
                           .fixed = calloc(resources + 1, sizeof(bool)),
                           .continuous = calloc(resources + 1, sizeof(bool)),
                           .units = calloc(resources + 1, sizeof(rbc_number)),
                           .plain_need = calloc(resources + 1, sizeof(rbc_wide))};
    if (!idling->idles || !idling->fixed || !idling->continuous || !idling->units ||
        !idling->plain_need)
        return rbc_no_memory(err);
    mark(catalog, &what_if->idle, rbc_pattern_covers, components, idling->idles);
    mark(catalog, &what_if->fixed, rbc_pattern_covers_resource, resources, idling->fixed);
    idling->fixed[resources] = true; /* the row that counts units */
    for (int32_t j = 0; j < components; j++) {
        for (int32_t e = copy->start[j]; e < copy->start[j + 1]; e++) {
            copy->scales[e] = idling->idles[j] && !idling->fixed[copy->resource[e]];
            idling->continuous[copy->resource[e]] |= copy->scales[e];
        }
    }
    copy->model.scales = copy->scales;
    for (int32_t i = 0; i < resources; i++)
        idling->units[i] = catalog->resource_units[i];
    return RBC_OK;
}

void rbc_idling_clear(rbc_idling *idling)
{
    free(idling->idles);
    free(idling->fixed);
    free(idling->continuous);
    free(idling->units);
    free(idling->plain_need);
    *idling = (rbc_idling){0};
}

static bool refine(rbc_number *unit, rbc_number amount)
{
    amount.numerator = rbc_wide_abs(amount.numerator);
    return amount.numerator == 0 || rbc_number_common_unit(*unit, amount, unit);
}

static bool choose_unit(const rbc_demand *demand, int32_t i, rbc_number *unit)
{
    *unit = demand->catalog->resource_units[i];
    return refine(unit, usual_step) && refine(unit, demand->amounts[i]) &&
           (!rbc_demand_limits(demand, i) || refine(unit, demand->at_most[i]));
}

/* Returns a resource whose amounts are too large, or -1. */
static int32_t rescale(const rbc_idling *idling, const rbc_catalog *catalog, rbc_model_copy *copy)
{
    const rbc_model *base = &catalog->model;
    for (int32_t j = 0; j < base->components; j++) {
        for (int32_t e = base->start[j]; e < base->start[j + 1]; e++) {
            int32_t i = base->resource[e];
            rbc_wide factor, *amount = &copy->amount[copy->start[j] + (e - base->start[j])];
            if (!rbc_number_units_up(catalog->resource_units[i], idling->units[i], &factor) ||
                !rbc_wide_multiply(base->amount[e], factor, amount) ||
                rbc_wide_abs(*amount) > RBC_MAX_SCALED)
                return i;
        }
    }
    return -1;
}

rbc_status rbc_idling_fit(rbc_idling *idling, const rbc_demand *demand, rbc_model_copy *copy,
                          bool *changed, rbc_error *err)
{
    const rbc_catalog *catalog = demand->catalog;
    int32_t too_fine = -1;
    *changed = false;
    for (int32_t i = 0; i < catalog->model.resources && too_fine < 0; i++) {
        rbc_number unit = idling->units[i];
        if (idling->continuous[i] && !choose_unit(demand, i, &unit))
            too_fine = i;
        *changed |= unit.numerator != idling->units[i].numerator ||
                    unit.denominator != idling->units[i].denominator;
        idling->units[i] = unit;
    }
    if (*changed && too_fine < 0)
        too_fine = rescale(idling, catalog, copy);
    if (too_fine < 0)
        return rbc_demand_scale(demand, idling->plain_need, err);
    idling->units[too_fine] = rbc_number_whole(0); /* so that the next demand starts anew */
    return rbc_fail(err, RBC_ERR_RANGE, "the amounts of '%.100s' span too many digits for idle",
                    catalog->resource_names[too_fine]);
}
