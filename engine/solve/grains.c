/* Puts divisible components into a scenario's model, whose numbers are whole. Each is counted in a
 * fraction of its unit, the grain, that makes its bounds and rules whole. */
#include "engine/solve/scenario.h"

#include "rbc/base/array.h"

/* The search rounds costs up to the price unit. With the lowest price this large, that hides nearly
 * nothing from its bounds. */
#define LOWEST_PRICE 100000000
#define HIGHEST_PRICE ((rbc_wide)1 << 50)

static bool find_grain(const rbc_extent *extent, int64_t *grain)
{
    rbc_number unit = rbc_number_whole(1);
    const rbc_number terms[] = {extent->min, extent->max, extent->min_order, extent->owned};
    for (const rbc_number *term = terms; term < terms + RBC_COUNT(terms); term++)
        if (!rbc_number_common_unit(unit, (rbc_number){1, term->denominator}, &unit))
            return false;
    *grain = (int64_t)unit.denominator;
    return unit.denominator <= RBC_MAX_COUNT;
}

static bool in_grains(rbc_number amount, int64_t grain, int64_t *grains)
{
    rbc_wide whole;
    if (!rbc_number_units_up(amount, (rbc_number){1, grain}, &whole) || whole > RBC_MAX_COUNT)
        return false;
    *grains = (int64_t)whole;
    return true;
}

/* False on overflow, or without memory. */
static bool write_terms(rbc_editor *editor, rbc_arena *arena, int32_t j, const rbc_extent *extent,
                        int64_t grain)
{
    rbc_rules *rules = &editor->rules[j];
    rbc_price_break *breaks = RBC_TAKE(arena, rbc_price_break, rules->break_count);
    editor->max[j] = RBC_UNLIMITED;
    bool fits = breaks && in_grains(extent->min, grain, &editor->min[j]) &&
                (!rbc_extent_has_max(extent) || in_grains(extent->max, grain, &editor->max[j])) &&
                in_grains(extent->min_order, grain, &rules->min_order) &&
                in_grains(extent->owned, grain, &rules->owned);
    for (int32_t k = 0; k < rules->break_count && fits; k++) {
        breaks[k] = rules->breaks[k];
        fits = in_grains(rbc_number_whole(breaks[k].from), grain, &breaks[k].from);
    }
    rules->breaks = breaks;
    if (rules->min_order > 0 || rules->owned > 0)
        editor->model.rules = editor->rules;
    return fits;
}

rbc_status rbc_write_extents(rbc_scenario *scenario, rbc_arena *arena, const rbc_extent *extents,
                             rbc_error *err)
{
    rbc_editor *editor = &scenario->editor;
    int32_t components = editor->model.components;
    bool *divisible = RBC_TAKE(arena, bool, components);
    int64_t *grain = RBC_TAKE(arena, int64_t, components);
    rbc_number common = rbc_number_whole(1);
    for (int32_t j = 0; j < components && !arena->failed; j++) {
        bool fits = find_grain(&extents[j], &grain[j]) &&
                    write_terms(editor, arena, j, &extents[j], grain[j]) &&
                    rbc_number_common_unit(common, (rbc_number){1, grain[j]}, &common) &&
                    common.denominator <= RBC_MAX_COUNT;
        if (!fits && !arena->failed)
            return rbc_fail(err, RBC_ERR_RANGE, "the bounds of '%.100s' span too many digits",
                            scenario->catalog->component_names[j]);
        if ((divisible[j] = extents[j].is_divisible)) {
            editor->model.divisible = divisible;
            scenario->grain = grain;
        }
    }
    scenario->common_grain = (int64_t)common.denominator;
    return arena->failed ? rbc_no_memory(err) : RBC_OK;
}

/* Either would leave amounts that come ever closer to a least cost, and never reach it. */
static rbc_status refuse_open_ends(const rbc_scenario *scenario, int32_t j, rbc_error *err)
{
    const rbc_model *model = scenario->model;
    const rbc_rules *rules = rbc_rules_of(model, j);
    const char *const *names = scenario->catalog->component_names;
    for (int32_t k = 0; model->divisible[j] && k < rules->break_count; k++)
        if (rules->breaks[k].price > (k > 0 ? rules->breaks[k - 1].price : model->price[j]))
            return rbc_fail(err, RBC_ERR_INPUT,
                            "'%.100s' is divisible, so its price may not rise at a break; list the "
                            "dearer amounts as another component",
                            names[j]);
    for (const int32_t *k = rules->required; k < rules->required + rules->required_count; k++)
        if (model->divisible[*k] && model->min[*k] == 0 && model->max[*k] > 0 &&
            (model->rules[*k].min_order == 0 || model->rules[*k].owned > 0))
            return rbc_fail(err, RBC_ERR_INPUT,
                            "'%.100s' requires '%.100s', of which any trace would do; give that a "
                            "min_order, and own none of it",
                            names[j], names[*k]);
    return RBC_OK;
}

/* In the common grain. */
static bool scale_entries(rbc_scenario *scenario)
{
    rbc_editor *editor = &scenario->editor;
    for (int32_t j = 0; j < editor->model.components; j++)
        for (int32_t e = editor->start[j]; e < editor->start[j + 1]; e++)
            if (!rbc_wide_multiply(editor->amount[e], scenario->common_grain / scenario->grain[j],
                                   &editor->amount[e]) ||
                rbc_wide_abs(editor->amount[e]) > RBC_MAX_SCALED)
                return false;
    return true;
}

/* A power of ten. */
static rbc_wide price_refinement(const rbc_model *model)
{
    rbc_wide lowest = LOWEST_PRICE, highest = 1, factor = 1;
    for (int32_t j = 0; j < model->components; j++) {
        rbc_wide price = model->price[j];
        lowest = price > 0 && price < lowest ? price : lowest;
        highest = price > highest ? price : highest;
    }
    while (lowest * factor < LOWEST_PRICE && highest * factor < HIGHEST_PRICE / 10)
        factor *= 10;
    return factor;
}

static bool scale_prices(rbc_scenario *scenario, rbc_arena *arena)
{
    rbc_editor *editor = &scenario->editor;
    rbc_number budget = scenario->what_if->budget, unit;
    rbc_number finer = {1, price_refinement(&editor->model) * scenario->common_grain};
    rbc_wide factor;
    if (!rbc_number_multiply(scenario->price_unit, finer, &unit) ||
        (budget.numerator > 0 && !rbc_number_common_unit(unit, budget, &unit)) ||
        !rbc_number_units_up(scenario->price_unit, unit, &factor) ||
        !rbc_editor_multiply_prices(editor, arena, factor, scenario->grain))
        return false;
    scenario->price_unit = unit;
    return true;
}

rbc_status rbc_scale_to_grains(rbc_scenario *scenario, rbc_arena *arena, rbc_error *err)
{
    const rbc_model *model = scenario->model;
    for (int32_t j = 0; j < model->components; j++) {
        RBC_TRY(refuse_open_ends(scenario, j, err));
        for (int32_t e = model->start[j]; model->divisible[j] && e < model->start[j + 1]; e++)
            scenario->continuous[model->resource[e]] = true;
    }
    bool fits = scale_entries(scenario) && scale_prices(scenario, arena);
    for (int32_t i = 0; i < scenario->catalog->model.resources && fits; i++)
        fits = rbc_number_multiply(scenario->units[i], (rbc_number){1, scenario->common_grain},
                                   &scenario->finer_units[i]);
    if (arena->failed)
        return rbc_no_memory(err);
    return fits ? RBC_OK
                : rbc_fail(err, RBC_ERR_RANGE,
                           "the prices, amounts and fractional bounds span too many digits");
}
