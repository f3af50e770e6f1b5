/* What a configuration provides and consumes, and which resources hold it in place. */
#include "engine/solve/result.h"
#include "rbc/base/environment.h"
#include "rbc/model/catalog_items.h"

#include <math.h>

/* In the model's units. `consumed` is negative, and `spare` is rounded down. */
struct sums {
    rbc_wide provided, consumed, spare;
    rbc_wide least_draw; /* the least that one unit in use consumes, or 0 */
    bool is_fractional;  /* levels move it, or items take some: the sums above leave that out */
};

static bool add_up(const rbc_result *result, const rbc_wide *need, struct sums *sums)
{
    const rbc_model *model = &result->catalog->model;
    for (int32_t k = 0; k < result->used; k++) {
        int32_t j = result->uses[k].component;
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
            struct sums *sum = &sums[model->resource[e]];
            sum->is_fractional |= rbc_result_entry_scales(result, j, e);
            if (model->amount[e] < 0 && (!sum->least_draw || -model->amount[e] < sum->least_draw))
                sum->least_draw = -model->amount[e];
            if (!rbc_wide_add_product(model->amount[e] > 0 ? &sum->provided : &sum->consumed,
                                      model->amount[e], result->uses[k].count))
                return false;
        }
    }
    for (int32_t i = 0; i < model->resources; i++)
        if (!rbc_wide_add(sums[i].provided + sums[i].consumed, -need[i], &sums[i].spare))
            return false;
    return true;
}

static bool convert(const struct sums *sums, rbc_number unit, rbc_number needed,
                    rbc_balance *balance)
{
    rbc_number provided, consumed, net, spare;
    if (!rbc_number_multiply(rbc_number_whole(sums->provided), unit, &provided) ||
        !rbc_number_multiply(rbc_number_whole(-sums->consumed), unit, &consumed) ||
        !rbc_number_multiply(rbc_number_whole(sums->provided + sums->consumed), unit, &net) ||
        !rbc_number_add(net, (rbc_number){-needed.numerator, needed.denominator}, &spare))
        return false;
    rbc_value_set(&balance->provided, provided);
    rbc_value_set(&balance->consumed, consumed);
    rbc_value_set(&balance->needed, needed);
    rbc_value_set(&balance->spare, spare);
    balance->tight = sums->spare >= 0 && (sums->spare < sums->least_draw ||
                                          (spare.numerator == 0 && sums->provided != 0));
    return true;
}

/* Of the demanded resources, marks the one that runs short first when component j is cut back, if
 * that is within one unit. */
static void mark_first_short(const rbc_model *model, int32_t j, const rbc_wide *need,
                             const struct sums *sums, rbc_balance *balances)
{
    int32_t first = -1;
    double least_share = INFINITY;
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
        int32_t i = model->resource[e];
        double share = rbc_wide_to_double(sums[i].spare) / rbc_wide_to_double(model->amount[e]);
        if (need[i] > 0 && sums[i].spare >= 0 && sums[i].spare < model->amount[e] &&
            share < least_share) {
            least_share = share;
            first = i;
        }
    }
    if (first >= 0)
        balances[first].tight = true;
}

/* Marks the limits that another unit of component j would pass. */
static void mark_full(const rbc_demand *demand, int32_t j, const struct sums *sums,
                      rbc_balance *balances)
{
    const rbc_model *model = &demand->catalog->model;
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
        int32_t i = model->resource[e];
        rbc_wide most, room;
        if (rbc_demand_limits(demand, i) &&
            rbc_number_units_down(demand->at_most[i], demand->catalog->resource_units[i], &most) &&
            rbc_wide_add(most, -(sums[i].provided + sums[i].consumed), &room))
            balances[i].tight |= room >= 0 && room < model->amount[e];
    }
}

/* Such a resource is tight only if it is at its need or its limit. False on overflow. */
static bool fill_fractional(const rbc_result *result, const rbc_demand *demand,
                            const rbc_demand *placed, int32_t i, rbc_balance *balance)
{
    rbc_number taken;
    if (!rbc_items_take(placed, i, &taken))
        return false;
    RBC_LOCAL_FRACTION(provided);
    RBC_LOCAL_FRACTION(consumed);
    RBC_LOCAL_FRACTION(net);
    RBC_LOCAL_FRACTION(amount);
    rbc_result_exact_sums(result, i, provided, consumed);
    rbc_mpq_set_number(amount, taken);
    mpq_add(consumed, consumed, amount);
    mpq_sub(net, provided, consumed);
    rbc_value_set_fraction(&balance->provided, provided);
    rbc_value_set_fraction(&balance->consumed, consumed);
    rbc_mpq_set_number(amount, demand->amounts[i]);
    mpq_sub(amount, net, amount);
    rbc_value_set_fraction(&balance->spare, amount);
    balance->tight = mpq_sgn(amount) == 0 && (mpq_sgn(provided) > 0 || mpq_sgn(consumed) > 0);
    if (rbc_demand_limits(demand, i)) {
        rbc_mpq_set_number(amount, demand->at_most[i]);
        balance->tight |= mpq_equal(net, amount);
    }
    return true;
}

/* The loads provide the items. `amounts` gets as many of each as take up room: those that are
 * placed, or those that are needed if that is more. */
static void add_items(const rbc_result *result, const rbc_wide *need, struct sums *sums,
                      rbc_number *amounts)
{
    const rbc_items *items = result->catalog->items;
    for (int32_t d = 0; d < items->dimensions; d++)
        if (items->resource[d] >= 0)
            sums[items->resource[d]].is_fractional = true;
    for (int32_t k = 0; k < result->load_count; k++) {
        const rbc_unit_load *load = &result->loads[k];
        for (const rbc_held *held = load->items; held < load->items + load->kinds; held++)
            sums[held->resource].provided += (rbc_wide)load->units * held->count;
    }
    for (int32_t i = items->first; i < items->first + items->count; i++) {
        sums[i].spare += sums[i].provided;
        amounts[i] = rbc_number_whole(sums[i].spare > 0 ? sums[i].provided : need[i]);
    }
}

rbc_status rbc_result_balances(const rbc_result *result, const rbc_demand *demand,
                               rbc_balance *balances, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    if (demand->catalog != result->catalog)
        return rbc_fail(err, RBC_ERR_INPUT, "the demand was made for another catalogue");
    if (!result->has_cost)
        return rbc_fail(err, RBC_ERR_INPUT, "the result holds no configuration");
    if (result->catalog->origin)
        return rbc_fail(err, RBC_ERR_INPUT, "a model with shifted variables has no balances");
    const rbc_catalog *catalog = result->catalog;
    RBC_LOCAL_ARENA(arena);
    rbc_wide *need = RBC_TAKE(&arena, rbc_wide, catalog->model.resources);
    struct sums *sums = RBC_TAKE_ZEROS(&arena, struct sums, catalog->model.resources);
    rbc_demand placed = {catalog,
                         .amounts = RBC_TAKE(&arena, rbc_number, catalog->model.resources)};
    if (!need || !sums || !placed.amounts)
        return rbc_no_memory(err);
    RBC_TRY(rbc_demand_scale(demand, need, err));
    bool fits = add_up(result, need, sums);
    if (catalog->items)
        add_items(result, need, sums, placed.amounts);
    for (int32_t i = 0; i < catalog->model.resources && fits; i++)
        fits = convert(&sums[i], catalog->resource_units[i], demand->amounts[i], &balances[i]);
    for (int32_t k = 0; k < result->used && fits; k++) {
        mark_first_short(&catalog->model, result->uses[k].component, need, sums, balances);
        mark_full(demand, result->uses[k].component, sums, balances);
    }
    for (int32_t i = 0; i < catalog->model.resources && fits; i++)
        fits = !sums[i].is_fractional || fill_fractional(result, demand, &placed, i, &balances[i]);
    return fits ? RBC_OK : rbc_fail(err, RBC_ERR_RANGE, "a balance has too many digits");
}
