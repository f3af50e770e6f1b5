#include "rbc/model/demand.h"

#include "rbc/base/array.h"
#include "rbc/io/atomic_file.h"
#include "rbc/model/catalog_store.h"

rbc_status rbc_demand_create(const rbc_catalog *catalog, rbc_demand **out, rbc_error *err)
{
    *out = NULL;
    rbc_demand *demand = calloc(1, sizeof *demand);
    if (!demand)
        return rbc_no_memory(err);
    demand->catalog = catalog;
    demand->amounts = calloc(catalog->model.resources + 1, sizeof *demand->amounts);
    if (!demand->amounts || rbc_demand_rename(demand, "", err) != RBC_OK) {
        rbc_demand_destroy(demand);
        return rbc_no_memory(err);
    }
    rbc_demand_reset(demand);
    *out = demand;
    return RBC_OK;
}

void rbc_demand_destroy(rbc_demand *demand)
{
    if (!demand)
        return;
    free(demand->name);
    free(demand->amounts);
    free(demand->at_most);
    free(demand->ratios);
    rbc_text_clear(&demand->inputs);
    free(demand);
}

static void lift_limits(rbc_demand *demand)
{
    for (int32_t i = 0; demand->limit_count > 0; i++)
        rbc_demand_lift_limit(demand, i);
}

void rbc_demand_reset(rbc_demand *demand)
{
    lift_limits(demand);
    demand->ratio_count = 0;
    demand->name[0] = '\0';
    demand->is_set_in_code = false;
    demand->inputs.length = 0;
    for (int32_t i = 0; i < demand->catalog->model.resources; i++)
        demand->amounts[i] = rbc_number_whole(0);
}

rbc_status rbc_demand_rename(rbc_demand *demand, const char *name, rbc_error *err)
{
    size_t size = strlen(name) + 1;
    if (!rbc_reserve(demand->name, demand->name_room, size))
        return rbc_no_memory(err);
    memmove(demand->name, name, size);
    return RBC_OK;
}

rbc_status rbc_demand_copy(rbc_demand *demand, const rbc_demand *from, rbc_error *err)
{
    int32_t resources = demand->catalog->model.resources;
    lift_limits(demand);
    if (from->ratio_count > 0 &&
        !rbc_reserve(demand->ratios, demand->ratio_room, from->ratio_count))
        return rbc_no_memory(err);
    if (!rbc_inputs_copy(&demand->inputs, &from->inputs))
        return rbc_no_memory(err);
    for (demand->ratio_count = 0; demand->ratio_count < from->ratio_count; demand->ratio_count++)
        demand->ratios[demand->ratio_count] = from->ratios[demand->ratio_count];
    memcpy(demand->amounts, from->amounts, resources * sizeof *demand->amounts);
    demand->is_set_in_code = from->is_set_in_code;
    rbc_status status = rbc_demand_rename(demand, from->name, err);
    for (int32_t i = 0; demand->limit_count < from->limit_count && status == RBC_OK; i++)
        if (rbc_demand_limits(from, i))
            status = rbc_demand_bound(demand, i, RBC_AT_MOST, from->at_most[i], err);
    return status;
}

rbc_status rbc_demand_bound(rbc_demand *demand, int32_t resource, rbc_side side, rbc_number amount,
                            rbc_error *err)
{
    if (side & RBC_AT_MOST) {
        if (!demand->at_most)
            demand->at_most = calloc(demand->catalog->model.resources, sizeof *demand->at_most);
        if (!demand->at_most)
            return rbc_no_memory(err);
        demand->limit_count += !rbc_demand_limits(demand, resource);
        demand->at_most[resource] = amount;
    }
    if (side & RBC_AT_LEAST)
        demand->amounts[resource] = amount;
    return RBC_OK;
}

void rbc_demand_lift_limit(rbc_demand *demand, int32_t resource)
{
    if (!rbc_demand_limits(demand, resource))
        return;
    demand->at_most[resource] = (rbc_number){0};
    demand->limit_count--;
}

static int32_t upper_side(const rbc_catalog *catalog, int32_t resource)
{
    const int32_t *sides = catalog->store->upper_sides;
    return sides && !rbc_is_item(catalog, resource) ? sides[resource] : -1;
}

rbc_status rbc_demand_state(rbc_demand *demand, int32_t resource, rbc_side side, rbc_number amount,
                            rbc_error *err)
{
    int32_t upper = upper_side(demand->catalog, resource);
    if (upper < 0)
        return rbc_demand_bound(demand, resource, side, amount, err);
    if (side & RBC_AT_MOST)
        demand->amounts[upper] = rbc_number_negate(amount);
    if (!(side & RBC_AT_LEAST))
        return RBC_OK;
    return upper == resource
               ? rbc_demand_bound(demand, resource, RBC_AT_MOST, rbc_number_negate(amount), err)
               : rbc_demand_bound(demand, resource, RBC_AT_LEAST, amount, err);
}

rbc_status rbc_refuse_plain_row(const rbc_catalog *catalog, int32_t resource, rbc_error *err)
{
    const char *name = catalog->resource_names[resource];
    if (upper_side(catalog, resource) < 0)
        return RBC_OK;
    return rbc_fail(err, RBC_ERR_INPUT,
                    "the model's row '%.100s' has an upper side; say which you mean with "
                    "'%.100s<=', '%.100s>=' or '%.100s=='",
                    name, name, name, name);
}

static rbc_status too_much(const rbc_catalog *catalog, int32_t i, rbc_number amount,
                           rbc_number unit, rbc_error *err)
{
    char amount_text[RBC_NUMBER_TEXT], unit_text[RBC_NUMBER_TEXT];
    return rbc_fail(err, RBC_ERR_RANGE,
                    "%s of '%.100s' is too much to count exactly in steps of %s",
                    rbc_number_format(amount, amount_text), catalog->resource_names[i],
                    rbc_number_format(unit, unit_text));
}

rbc_status rbc_demand_scale_in(const rbc_demand *demand, const rbc_number *units, rbc_wide *need,
                               rbc_error *err)
{
    const rbc_catalog *catalog = demand->catalog;
    for (int32_t i = 0; i < catalog->model.resources; i++) {
        rbc_number amount = demand->amounts[i], unit = units[i];
        need[i] = amount.numerator;
        bool as_it_is =
            amount.numerator == 0 || (amount.denominator | unit.numerator | unit.denominator) == 1;
        if ((!as_it_is && !rbc_number_units_up(amount, unit, &need[i])) ||
            rbc_wide_abs(need[i]) > RBC_MAX_SCALED)
            return too_much(catalog, i, amount, unit, err);
    }
    return RBC_OK;
}

rbc_status rbc_demand_scale_limits(const rbc_demand *demand, const rbc_number *units,
                                   rbc_wide *need, rbc_error *err)
{
    const rbc_catalog *catalog = demand->catalog;
    for (int32_t i = 0, row = 0; row < demand->limit_count; i++) {
        if (!rbc_demand_limits(demand, i))
            continue;
        rbc_wide most;
        if (!rbc_number_units_down(demand->at_most[i], units[i], &most) ||
            rbc_wide_abs(most) > RBC_MAX_SCALED)
            return too_much(catalog, i, demand->at_most[i], units[i], err);
        need[row++] = -most;
    }
    return RBC_OK;
}

rbc_status rbc_limited_need(const rbc_demand *demand, rbc_wide *need, rbc_error *err)
{
    const rbc_catalog *catalog = demand->catalog;
    RBC_TRY(rbc_demand_scale(demand, need, err));
    return rbc_demand_scale_limits(demand, catalog->resource_units, need + catalog->model.resources,
                                   err);
}
