#include "rbc/model/demand.h"

#include "rbc/base/array.h"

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
    free(demand);
}

void rbc_demand_reset(rbc_demand *demand)
{
    demand->name[0] = '\0';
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

rbc_status rbc_demand_scale(const rbc_demand *demand, rbc_wide *need, rbc_error *err)
{
    const rbc_catalog *catalog = demand->catalog;
    for (int32_t i = 0; i < catalog->model.resources; i++) {
        rbc_number amount = demand->amounts[i], unit = catalog->resource_units[i];
        need[i] = amount.numerator;
        bool as_it_is =
            amount.numerator == 0 || (amount.denominator | unit.numerator | unit.denominator) == 1;
        if ((as_it_is || rbc_number_units_up(amount, unit, &need[i])) &&
            rbc_wide_abs(need[i]) <= RBC_MAX_SCALED)
            continue;
        char amount_text[RBC_NUMBER_TEXT], unit_text[RBC_NUMBER_TEXT];
        return rbc_fail(err, RBC_ERR_RANGE,
                        "%s of '%.100s' is too much to count exactly in steps of %s",
                        rbc_number_format(amount, amount_text), catalog->resource_names[i],
                        rbc_number_format(unit, unit_text));
    }
    return RBC_OK;
}
