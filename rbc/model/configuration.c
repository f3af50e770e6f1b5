#include "rbc/model/configuration.h"

#include "rbc/model/levels.h"

#include <string.h>

/* How many breaks a purchase reaches. */
static int32_t tier_of(const rbc_rules *rules, rbc_wide bought)
{
    int32_t low = 0;
    int32_t high = rules->break_count;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (bought >= rules->breaks[middle].from)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

rbc_wide rbc_least_purchase(const rbc_rules *rules, int64_t count, int32_t tier)
{
    int64_t from = tier > 0 ? rules->breaks[tier - 1].from : 0;
    int64_t least = count - rules->owned > from ? count - rules->owned : from;
    if (least > 0 && least < rules->min_order)
        least = rules->min_order;
    return rbc_wide_ceil_divide(least, rules->pack) * rules->pack;
}

/* Within a tier fewer units cost less, so only the least purchase of each can be the best. */
static rbc_fault_kind cheapest_purchase(const rbc_rules *rules, rbc_wide list_price, int64_t count,
                                        rbc_purchase *best)
{
    rbc_fault_kind fault = RBC_FAULT_PACK;
    for (int32_t tier = 0; tier <= rules->break_count; tier++) {
        rbc_wide bought = rbc_least_purchase(rules, count, tier);
        if (bought > count)
            break;
        tier = tier_of(rules, bought); /* those that this skips have the same least purchase */
        rbc_purchase purchase = {.bought = (int64_t)bought,
                                 .price = tier > 0 ? rules->breaks[tier - 1].price : list_price,
                                 .cost = bought > 0 ? rules->setup : 0};
        if (!rbc_wide_add_product(&purchase.cost, purchase.price, bought)) {
            fault = fault == RBC_FAULT_NONE ? fault : RBC_FAULT_OVERFLOW;
        } else if (fault != RBC_FAULT_NONE || purchase.cost < best->cost) {
            *best = purchase;
            fault = RBC_FAULT_NONE;
        }
    }
    return fault;
}

rbc_fault_kind rbc_component_cost(const rbc_model *model, int32_t component, int64_t count,
                                  rbc_wide *cost)
{
    if (!model->rules)
        return rbc_wide_multiply(model->price[component], count, cost) ? RBC_FAULT_NONE
                                                                       : RBC_FAULT_OVERFLOW;
    rbc_purchase purchase = {0};
    rbc_fault_kind fault =
        cheapest_purchase(&model->rules[component], model->price[component], count, &purchase);
    if (fault == RBC_FAULT_NONE)
        *cost = purchase.cost;
    return fault;
}

rbc_purchase rbc_purchase_for(const rbc_model *model, int32_t component, int64_t count)
{
    if (!model->rules) {
        rbc_purchase loose = {count, model->price[component], 0};
        if (!rbc_wide_multiply(loose.price, count, &loose.cost))
            loose.cost = RBC_WIDE_MAX;
        return loose;
    }
    rbc_rules rules = model->rules[component];
    rbc_purchase purchase = {.cost = RBC_WIDE_MAX};
    if (cheapest_purchase(&rules, model->price[component], count, &purchase) == RBC_FAULT_PACK) {
        rules.pack = rules.min_order = 1;
        cheapest_purchase(&rules, model->price[component], count, &purchase);
    }
    return purchase;
}

static rbc_fault broken_dependency(const rbc_rules *rules, int32_t component, const int64_t *counts)
{
    for (int32_t k = 0; k < rules->required_count; k++)
        if (counts[rules->required[k]] <= 0)
            return (rbc_fault){RBC_FAULT_REQUIRES, component, rules->required[k]};
    for (int32_t k = 0; k < rules->excluded_count; k++)
        if (counts[rules->excluded[k]] > 0)
            return (rbc_fault){RBC_FAULT_EXCLUDES, component, rules->excluded[k]};
    return (rbc_fault){RBC_FAULT_NONE, -1, -1};
}

bool rbc_add_units(const rbc_model *model, int32_t component, int64_t units, rbc_wide *net)
{
    for (int32_t e = model->start[component]; e < model->start[component + 1]; e++) {
        rbc_wide amount = model->amount[e], *sum = &net[model->resource[e]];
        /* A product of two 64-bit numbers needs no check, and is one instruction. */
        if (rbc_wide_fits_64(amount) ? !rbc_wide_add(*sum, (rbc_wide)(int64_t)amount * units, sum)
                                     : !rbc_wide_add_product(sum, amount, units))
            return false;
    }
    return true;
}

static bool net_amount(const rbc_model *model, const int64_t *counts, int32_t resource,
                       rbc_wide *net)
{
    *net = 0;
    for (int32_t j = 0; j < model->components; j++)
        for (int32_t e = model->start[j]; counts[j] != 0 && e < model->start[j + 1]; e++)
            if (model->resource[e] == resource &&
                !rbc_wide_add_product(net, model->amount[e], counts[j]))
                return false;
    return true;
}

bool rbc_most_amount(const rbc_model *model, const rbc_wide *need, const rbc_limits *limits,
                     const int64_t *counts, int32_t resource, rbc_wide *net)
{
    if (!model->scales)
        return net_amount(model, counts, resource, net);
    rbc_levels levels;
    rbc_level_question question = {model, need, counts, RBC_MOST_YIELD, resource, .limits = limits};
    bool fits = rbc_levels_solve(&levels, question) == RBC_LEVELS_FOUND;
    if (fits) {
        mpq_t yield;
        mpq_init(yield);
        rbc_levels_yield(&levels, yield);
        mpz_fdiv_q(mpq_numref(yield), mpq_numref(yield), mpq_denref(yield));
        fits = rbc_mpz_get_wide(mpq_numref(yield), net);
        mpq_clear(yield);
    }
    rbc_levels_clear(&levels);
    return fits;
}

rbc_fault rbc_recount_at_full_speed(const rbc_model *model, const rbc_wide *need,
                                    const int64_t *counts, rbc_wide *net, rbc_wide *cost)
{
    memset(net, 0, model->resources * sizeof *net);
    *cost = 0;
    int64_t kinds = 0;
    for (int32_t j = 0; j < model->components; j++) {
        if (counts[j] < model->min[j])
            return (rbc_fault){RBC_FAULT_MIN, j, -1};
        if (counts[j] > model->max[j])
            return (rbc_fault){RBC_FAULT_MAX, j, -1};
        if (counts[j] == 0)
            continue;
        if (++kinds > model->max_kinds)
            return (rbc_fault){RBC_FAULT_KINDS, j, -1};
        if (model->rules) {
            rbc_fault fault = broken_dependency(&model->rules[j], j, counts);
            if (fault.kind != RBC_FAULT_NONE)
                return fault;
        }
        rbc_wide part = 0;
        rbc_fault_kind kind = rbc_component_cost(model, j, counts[j], &part);
        if (kind != RBC_FAULT_NONE)
            return (rbc_fault){kind, j, -1};
        if (!rbc_wide_add(*cost, part, cost) || !rbc_add_units(model, j, counts[j], net))
            return (rbc_fault){RBC_FAULT_OVERFLOW, j, -1};
    }
    for (int32_t i = 0; i < model->resources; i++)
        if (net[i] < need[i])
            return (rbc_fault){RBC_FAULT_SHORT, i, -1};
    return (rbc_fault){RBC_FAULT_NONE, -1, -1};
}

rbc_fault rbc_recount(const rbc_model *model, const rbc_wide *need, const int64_t *counts,
                      rbc_wide *net, rbc_wide *cost)
{
    rbc_fault fault = rbc_recount_at_full_speed(model, need, counts, net, cost);
    if (fault.kind != RBC_FAULT_SHORT || !model->scales)
        return fault;
    rbc_levels levels;
    rbc_level_outcome outcome = rbc_levels_solve(
        &levels, (rbc_level_question){model, need, counts, .goal = RBC_ANY_LEVELS});
    rbc_levels_clear(&levels);
    if (outcome != RBC_LEVELS_NONE)
        fault.kind = outcome == RBC_LEVELS_FOUND ? RBC_FAULT_NONE : RBC_FAULT_OVERFLOW;
    return fault;
}
