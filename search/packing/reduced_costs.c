/* What a worth row says of each load, in whole numbers.
 *
 * Price the items at their weights, and the side model's rows at any multipliers that are not
 * negative. Every plan then costs at least `bound`, plus the `surcharge` of any type that it uses,
 * plus what any one of its loads is worth less than the most for its type (Lagrangian relaxation).
 * So a plan of a given cost can only have the loads whose worth reaches a floor. */
#include "search/packing/lp_parts.h"

/* Multipliers get so many bits more than weights, as a row's amounts may be large. */
enum { FINER_BITS = 24, MOST_SHIFT = 100 };

static bool shift_up(rbc_wide value, int bits, rbc_wide *out)
{
    return bits <= MOST_SHIFT && rbc_wide_multiply(value, (rbc_wide)1 << bits, out);
}

static rbc_wide multiplier(const rbc_reduced_costs *costs, const rbc_master *master, int32_t row)
{
    double dual = master->dual[master->packer->instance.kinds + row];
    return dual > 0 ? rbc_whole_below(ldexp(dual, costs->shift)) : 0;
}

void rbc_reduced_costs_init(rbc_reduced_costs *costs, const rbc_master *master,
                            const rbc_worth_row *row)
{
    const rbc_packing_instance *in = &master->packer->instance;
    const rbc_model *side = &in->side;
    costs->row = row;
    costs->shift = row->shift + FINER_BITS > 0 ? row->shift + FINER_BITS : 0;
    int finer = costs->shift - row->shift;
    bool fits = shift_up(row->total, finer, &costs->total);
    for (int32_t i = 0; fits && i < side->resources; i++)
        fits = rbc_wide_add_product(&costs->total, multiplier(costs, master, i), in->need[i]);
    for (int32_t t = 0; fits && t < side->components; t++) {
        fits = shift_up(row->most[t], finer, &costs->rate[t]);
        for (int32_t e = side->start[t]; fits && e < side->start[t + 1]; e++)
            fits = rbc_wide_add_product(
                &costs->rate[t], multiplier(costs, master, side->resource[e]), side->amount[e]);
    }
    costs->is_known = fits;
}

/* The least that `count` units cost, less their worth. False on overflow. */
static bool net_cost(const rbc_reduced_costs *costs, const rbc_model *side, int32_t type,
                     rbc_wide count, rbc_wide *out)
{
    rbc_wide bought = count - (side->rules ? side->rules[type].owned : 0), cost = 0;
    if (bought > 0 && side->rules)
        cost = side->rules[type].setup;
    return (bought <= 0 || rbc_wide_add_product(&cost, bought, rbc_least_unit_price(side, type))) &&
           shift_up(cost, costs->shift, out) &&
           rbc_wide_add_product(out, -count, costs->rate[type]);
}

/* The least of that, from `low` units to as many as a plan that costs `cap` can have. It is linear
 * up to the units at hand and beyond them, so only the ends of those two ranges count. False if
 * there is no least, or on overflow; RBC_WIDE_MAX if there is no such count. */
static bool least_net_cost(const rbc_reduced_costs *costs, const rbc_model *side, int32_t type,
                           rbc_wide low, rbc_wide cap, rbc_wide *least)
{
    rbc_wide owned = side->rules ? side->rules[type].owned : 0, high = side->max[type];
    rbc_wide price = rbc_least_unit_price(side, type);
    low = low > side->min[type] ? low : side->min[type];
    if (price > 0 && cap / price < high - owned)
        high = owned + cap / price;
    rbc_wide ends[] = {low, owned, owned + 1, high};
    *least = RBC_WIDE_MAX;
    for (int k = 0; k < 4; k++) {
        rbc_wide cost;
        if (ends[k] < low || ends[k] > high)
            continue;
        if (!net_cost(costs, side, type, ends[k], &cost))
            return false;
        *least = cost < *least ? cost : *least;
    }
    return true;
}

/* Of the plans that cost `cap` or less. False if nothing is known. */
static bool find_bound(const rbc_reduced_costs *costs, const rbc_model *side, rbc_wide cap,
                       rbc_wide *bound)
{
    *bound = costs->total;
    for (int32_t t = 0; costs->is_known && t < side->components; t++) {
        rbc_wide least;
        if (!least_net_cost(costs, side, t, 0, cap, &least) || least == RBC_WIDE_MAX ||
            !rbc_wide_add(*bound, least, bound))
            return false;
    }
    return costs->is_known;
}

rbc_wide rbc_lagrangian_excluded(const rbc_reduced_costs *costs,
                                 const rbc_packing_instance *instance, rbc_wide cap)
{
    rbc_wide bound;
    if (!find_bound(costs, &instance->side, cap, &bound) || bound <= 0)
        return -1;
    rbc_wide excluded = (bound - 1) >> costs->shift;
    return excluded < cap ? excluded : cap;
}

void rbc_worth_floors(const rbc_reduced_costs *costs, const rbc_packing_instance *instance,
                      rbc_wide cap, rbc_wide *floors)
{
    const rbc_model *side = &instance->side;
    rbc_wide bound, gap = 0;
    bool is_known = find_bound(costs, side, cap, &bound) && shift_up(cap, costs->shift, &gap) &&
                    !__builtin_sub_overflow(gap, bound, &gap);
    for (int32_t t = 0; t < side->components; t++) {
        rbc_wide any, used, slack;
        floors[t] = 0;
        if (!is_known || !least_net_cost(costs, side, t, 0, cap, &any) ||
            !least_net_cost(costs, side, t, 1, cap, &used))
            continue;
        if (used == RBC_WIDE_MAX)
            floors[t] = RBC_WIDE_MAX;
        else if (!__builtin_sub_overflow(used, any, &slack) &&
                 !__builtin_sub_overflow(gap, slack, &slack))
            floors[t] = slack < 0
                            ? RBC_WIDE_MAX
                            : costs->row->most[t] - (slack >> (costs->shift - costs->row->shift));
    }
}
