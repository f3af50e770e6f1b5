#include "rbc/model/pooling.h"

#include <string.h>

/* Of the resource of dimension d. False on overflow. */
static bool pool_dimension(const rbc_demand *demand, int32_t d, const rbc_model *model,
                           const rbc_wide *need, rbc_wide *pooled)
{
    const rbc_items *items = demand->catalog->items;
    int32_t resource = items->resource[d];
    rbc_wide total = 0, units;
    for (int32_t i = 0; i < items->count; i++)
        total += rbc_items_wanted(items, need, i) * rbc_item_size(items, i)[d];
    rbc_number unit = demand->catalog->resource_units[resource], taken, sum;
    if (!rbc_number_multiply(rbc_number_whole(total), items->unit[d], &taken) ||
        !rbc_number_add(demand->amounts[resource], taken, &sum) ||
        !rbc_number_units_up(sum, unit, &units) || rbc_wide_abs(units) > RBC_MAX_SCALED)
        return false;
    if (units > pooled[resource])
        pooled[resource] = units;
    for (int32_t row = items->first + items->count; row < model->resources; row++) {
        if (rbc_label_of_row(model, row).resource != resource)
            continue;
        if (!rbc_number_add(demand->at_most[resource], taken, &sum) ||
            !rbc_number_units_down(sum, unit, &units) || rbc_wide_abs(units) > RBC_MAX_SCALED)
            return false;
        pooled[row] = -units;
    }
    return true;
}

rbc_status rbc_pool_items(const rbc_demand *demand, const rbc_model *model, const rbc_wide *need,
                          rbc_wide *pooled, rbc_error *err)
{
    const rbc_items *items = demand->catalog->items;
    memcpy(pooled, need, model->resources * sizeof *need);
    rbc_wide placed = 0;
    for (int32_t row = items->first; row < model->resources; row++) {
        rbc_row_label label = rbc_label_of_row(model, row);
        if (!rbc_is_item(demand->catalog, label.resource))
            continue;
        rbc_wide wanted = rbc_items_wanted(items, need, label.resource - items->first);
        if (label.kind == RBC_ROW_LIMIT) {
            pooled[row] += wanted;
        } else {
            pooled[row] -= wanted;
            placed += wanted;
        }
        if (placed > RBC_MOST_PLACED)
            return rbc_fail(err, RBC_ERR_RANGE, "too many items to place: the limit is 10^12");
    }
    for (int32_t d = 0; d < items->dimensions; d++)
        if (items->resource[d] >= 0 && !pool_dimension(demand, d, model, need, pooled))
            return rbc_fail(err, RBC_ERR_RANGE, "the items' sums have too many digits");
    return RBC_OK;
}

int64_t rbc_items_fitting(const rbc_catalog *catalog, int32_t component, int32_t item)
{
    const rbc_items *items = catalog->items;
    int64_t count = items->max[item];
    for (int32_t d = 0; d < items->dimensions; d++) {
        int64_t size = rbc_item_size(items, item)[d];
        rbc_wide room = rbc_items_capacity(catalog, component, d);
        if (size > 0 && room / size < count)
            count = (int64_t)(room / size);
    }
    return count;
}
