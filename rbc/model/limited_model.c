#include "rbc/model/limited_model.h"

#include <stdlib.h>

static void add_entry(rbc_limited_model *copy, int32_t j, int32_t row, rbc_wide amount, bool scales)
{
    int32_t entry = copy->start[j + 1]++;
    copy->resource[entry] = row;
    copy->amount[entry] = amount;
    copy->scales[entry] = scales;
}

/* `negated` is each resource's new row, or 0 if it gets none. */
static void copy_entries(rbc_limited_model *copy, const rbc_model *base, const int32_t *negated)
{
    for (int32_t j = 0; j < base->components; j++) {
        copy->start[j + 1] = copy->start[j];
        for (int32_t e = base->start[j]; e < base->start[j + 1]; e++)
            add_entry(copy, j, base->resource[e], base->amount[e], rbc_entry_scales(base, e));
        for (int32_t e = base->start[j]; e < base->start[j + 1]; e++)
            if (negated[base->resource[e]] > 0)
                add_entry(copy, j, negated[base->resource[e]], -base->amount[e],
                          rbc_entry_scales(base, e));
    }
}

rbc_status rbc_limited_model_init(rbc_limited_model *copy, const rbc_model *base,
                                  const rbc_demand *demand, rbc_error *err)
{
    size_t room = 2 * (size_t)base->start[base->components] + 1;
    *copy = (rbc_limited_model){.model = *base,
                                .limited = calloc(demand->limit_count + 1, sizeof(int32_t)),
                                .start = calloc(base->components + 1, sizeof(int32_t)),
                                .resource = calloc(room, sizeof(int32_t)),
                                .amount = calloc(room, sizeof(rbc_wide)),
                                .scales = calloc(room, sizeof(bool))};
    int32_t *negated = calloc(base->resources + 1, sizeof *negated);
    if (!copy->limited || !copy->start || !copy->resource || !copy->amount || !copy->scales ||
        !negated) {
        free(negated);
        rbc_limited_model_clear(copy);
        return rbc_no_memory(err);
    }
    for (int32_t i = 0; copy->limit_count < demand->limit_count; i++) {
        if (rbc_demand_limits(demand, i)) {
            negated[i] = copy->model.resources++;
            copy->limited[copy->limit_count++] = i;
        }
    }
    copy_entries(copy, base, negated);
    free(negated);
    copy->model.start = copy->start;
    copy->model.resource = copy->resource;
    copy->model.amount = copy->amount;
    copy->model.scales = base->scales ? copy->scales : NULL;
    return RBC_OK;
}

void rbc_limited_model_clear(rbc_limited_model *copy)
{
    free(copy->limited);
    free(copy->start);
    free(copy->resource);
    free(copy->amount);
    free(copy->scales);
    *copy = (rbc_limited_model){0};
}

bool rbc_limited_model_serves(const rbc_limited_model *copy, const rbc_demand *demand)
{
    if (copy->limit_count != demand->limit_count)
        return false;
    for (int32_t k = 0; k < copy->limit_count; k++)
        if (!rbc_demand_limits(demand, copy->limited[k]))
            return false;
    return true;
}

rbc_status rbc_limited_need(const rbc_demand *demand, rbc_wide *need, rbc_error *err)
{
    rbc_status status = rbc_demand_scale(demand, need, err);
    if (status != RBC_OK)
        return status;
    return rbc_demand_scale_limits(demand, need + demand->catalog->model.resources, err);
}
