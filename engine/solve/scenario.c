#include "engine/solve/scenario.h"

#include "rbc/base/names.h"
#include "rbc/model/blend.h"
#include "rbc/model/extent.h"

/* Most demands are whole in thousandths, so that one compiled model serves them all. */
static const rbc_number usual_step = {1, 1000};

/* A pattern that is a very name means that name alone. */
static void mark(const rbc_catalog *catalog, const rbc_strings *patterns, bool of_resources,
                 bool *marks)
{
    const char *const *names = of_resources ? catalog->resource_names : catalog->component_names;
    int32_t count = of_resources ? catalog->model.resources : catalog->model.components;
    for (int k = 0; k < patterns->count; k++) {
        const char *pattern = patterns->items[k];
        int32_t named = of_resources ? rbc_catalog_find_resource(catalog, pattern)
                                     : rbc_catalog_find_component(catalog, pattern);
        if (named >= 0)
            marks[named] = true;
        for (int32_t index = 0; named < 0 && index < count; index++)
            marks[index] |= rbc_wildcards_match(pattern, names[index], false);
    }
}

rbc_status rbc_what_if_extents(const rbc_what_if *what_if, const rbc_catalog *catalog,
                               rbc_arena *arena, rbc_extent **out, rbc_error *err)
{
    const rbc_model *model = &catalog->model;
    rbc_extent *extents = *out = RBC_TAKE(arena, rbc_extent, model->components);
    if (!extents)
        return rbc_no_memory(err);
    for (int32_t j = 0; j < model->components; j++)
        extents[j] = rbc_catalog_extent(catalog, j);
    for (int k = 0; k < what_if->divisible.count; k++)
        RBC_TRY(rbc_mark_divisible(catalog, what_if->divisible.items[k], extents, err));
    for (size_t k = 0; k < what_if->min.count; k++)
        extents[what_if->min.items[k].component].min = what_if->min.items[k].value;
    for (size_t k = 0; k < what_if->max.count; k++)
        extents[what_if->max.items[k].component].max = what_if->max.items[k].value;
    for (size_t k = 0; k < what_if->own.count; k++)
        extents[what_if->own.items[k].component].owned = what_if->own.items[k].value;
    for (int32_t j = 0; j < model->components; j++)
        RBC_TRY(rbc_extent_check(&extents[j], model->rules ? model->rules[j].pack : 1,
                                 catalog->component_names[j], err));
    return RBC_OK;
}

rbc_status rbc_what_if_shares(const rbc_what_if *what_if, const rbc_catalog *catalog,
                              rbc_arena *arena, rbc_share **out, rbc_error *err)
{
    *out = NULL;
    if (!catalog->shares && what_if->min.share_count + what_if->max.share_count == 0)
        return RBC_OK;
    rbc_share *shares = *out = RBC_TAKE(arena, rbc_share, catalog->model.components);
    if (!shares)
        return rbc_no_memory(err);
    for (int32_t j = 0; j < catalog->model.components; j++)
        shares[j] = rbc_catalog_share_of(catalog, j);
    for (size_t k = 0; k < what_if->min.share_count; k++)
        shares[what_if->min.shares[k].component].min = what_if->min.shares[k].value;
    for (size_t k = 0; k < what_if->max.share_count; k++)
        shares[what_if->max.shares[k].component].max = what_if->max.shares[k].value;
    return RBC_OK;
}

static rbc_status apply_exclusions(rbc_scenario *scenario, rbc_arena *arena, rbc_error *err)
{
    int32_t components = scenario->model->components;
    bool *excluded = RBC_TAKE_ZEROS(arena, bool, components);
    scenario->stated_max = RBC_COPY(arena, scenario->editor.max, components);
    if (!excluded || !scenario->stated_max)
        return rbc_no_memory(err);
    mark(scenario->catalog, &scenario->what_if->exclude, false, excluded);
    for (int32_t j = 0; j < components; j++)
        if (excluded[j])
            scenario->editor.max[j] = 0;
    return RBC_OK;
}

/* A new price may be no whole multiple of the catalogue's unit, so all move to a finer one. */
static rbc_status apply_prices(rbc_scenario *scenario, rbc_arena *arena, rbc_error *err)
{
    const rbc_edits *edits = &scenario->what_if->price;
    rbc_editor *editor = &scenario->editor;
    rbc_number *unit = &scenario->price_unit;
    rbc_wide factor = 1;
    bool fits = true;
    for (size_t k = 0; k < edits->count && fits; k++)
        if (edits->items[k].value.numerator > 0)
            fits = rbc_number_common_unit(*unit, edits->items[k].value, unit);
    fits = fits && rbc_number_units_up(scenario->catalog->price_unit, *unit, &factor) &&
           rbc_editor_multiply_prices(editor, arena, factor, NULL);
    for (size_t k = 0; k < edits->count && fits; k++) {
        int32_t j = edits->items[k].component;
        editor->rules[j].break_count = 0;
        fits = rbc_number_units_up(edits->items[k].value, *unit, &editor->price[j]) &&
               editor->price[j] <= RBC_MAX_SCALED;
    }
    if (arena->failed)
        return rbc_no_memory(err);
    if (!fits)
        return rbc_fail(err, RBC_ERR_RANGE, "the new prices and the others span too many digits");
    return RBC_OK;
}

static rbc_status apply_idling(rbc_scenario *scenario, rbc_arena *arena, rbc_error *err)
{
    const rbc_catalog *catalog = scenario->catalog;
    rbc_editor *editor = &scenario->editor;
    int32_t components = catalog->model.components, resources = catalog->model.resources;
    bool *idles = scenario->idles = RBC_TAKE_ZEROS(arena, bool, components);
    bool *fixed = scenario->fixed = RBC_TAKE_ZEROS(arena, bool, editor->model.resources + 1);
    if (!idles || !fixed)
        return rbc_no_memory(err);
    mark(catalog, &scenario->what_if->idle, false, idles);
    mark(catalog, &scenario->what_if->fixed, true, fixed);
    for (int32_t row = resources; row < editor->model.resources; row++)
        fixed[row] = true; /* these count units */
    for (int32_t j = 0; j < components; j++) {
        idles[j] &= !rbc_is_divisible(&editor->model, j);
        for (int32_t e = editor->start[j]; e < editor->start[j + 1]; e++) {
            editor->scales[e] = idles[j] && !fixed[editor->resource[e]];
            scenario->continuous[editor->resource[e]] |= editor->scales[e];
        }
    }
    editor->model.scales = editor->scales;
    return RBC_OK;
}

static rbc_status allow_fractions(rbc_scenario *scenario, rbc_arena *arena, rbc_error *err)
{
    const rbc_catalog *catalog = scenario->catalog;
    scenario->continuous = RBC_TAKE_ZEROS(arena, bool, scenario->model->resources + 1);
    scenario->units = scenario->finer_units =
        RBC_COPY(arena, catalog->resource_units, catalog->model.resources);
    if (!scenario->continuous || !scenario->units)
        return rbc_no_memory(err);
    if (scenario->what_if->idle.count > 0)
        RBC_TRY(apply_idling(scenario, arena, err));
    return scenario->grain ? rbc_scale_to_grains(scenario, arena, err) : RBC_OK;
}

static rbc_status edit_model(rbc_scenario *scenario, rbc_arena *arena, rbc_error *err)
{
    const rbc_what_if *what_if = scenario->what_if;
    rbc_editor *editor = &scenario->editor;
    rbc_extent *extents;
    RBC_TRY(rbc_what_if_extents(what_if, scenario->catalog, arena, &extents, err));
    rbc_added_rows added = {.counts_units = what_if->max_count != RBC_UNLIMITED};
    rbc_share *shares;
    RBC_TRY(rbc_what_if_shares(what_if, scenario->catalog, arena, &shares, err));
    if ((scenario->shares = shares))
        RBC_TRY(rbc_share_rows(scenario->catalog, shares, arena, &added, err));
    RBC_TRY(rbc_editor_copy(editor, arena, &scenario->catalog->model, added, err));
    scenario->model = &editor->model;
    RBC_TRY(rbc_write_extents(scenario, arena, extents, err));
    if (what_if->max_kinds < editor->model.components)
        editor->model.max_kinds = what_if->max_kinds;
    RBC_TRY(apply_exclusions(scenario, arena, err));
    if (what_if->price.count > 0)
        RBC_TRY(apply_prices(scenario, arena, err));
    return what_if->idle.count > 0 || scenario->grain ? allow_fractions(scenario, arena, err)
                                                      : RBC_OK;
}

rbc_status rbc_scenario_init(rbc_scenario *scenario, rbc_arena *arena, const rbc_catalog *catalog,
                             const rbc_what_if *what_if, rbc_error *err)
{
    static const rbc_what_if none = {
        .max_count = RBC_UNLIMITED, .max_kinds = RBC_UNLIMITED, .budget = {-1, 1}};
    what_if = what_if ? what_if : &none;
    *scenario = (rbc_scenario){.catalog = catalog,
                               .what_if = what_if,
                               .model = &catalog->model,
                               .units = catalog->resource_units,
                               .price_unit = catalog->price_unit,
                               .budget = RBC_NO_BUDGET,
                               .common_grain = 1,
                               .stated_max = catalog->model.max};
    if (what_if->fixed.count > 0 && what_if->idle.count == 0)
        return rbc_fail(err, RBC_ERR_INPUT, "--fixed has no effect without --idle");
    if (rbc_what_if_edits_model(what_if) || catalog->shares || what_if->idle.count > 0 ||
        rbc_has_divisible(catalog, what_if))
        RBC_TRY(edit_model(scenario, arena, err));
    if (what_if->budget.numerator >= 0 &&
        !rbc_number_units_down(what_if->budget, scenario->price_unit, &scenario->budget))
        return rbc_fail(err, RBC_ERR_RANGE, "the budget and the prices span too many digits");
    return RBC_OK;
}

static bool refine(rbc_number *unit, rbc_number amount)
{
    amount.numerator = rbc_wide_abs(amount.numerator);
    return amount.numerator == 0 || rbc_number_common_unit(*unit, amount, unit);
}

static bool refine_for(const rbc_demand *demand, int32_t i, rbc_number *unit)
{
    return refine(unit, usual_step) && refine(unit, demand->amounts[i]) &&
           (!rbc_demand_limits(demand, i) || refine(unit, demand->at_most[i]));
}

/* With divisible components a unit only gets finer, within reason, since a change costs a batch far
 * more than a solve does. */
static bool choose_unit(const rbc_scenario *scenario, const rbc_demand *demand, int32_t i,
                        rbc_number *unit)
{
    if (scenario->grain && unit->numerator > 0 && refine_for(demand, i, unit) &&
        unit->denominator <= RBC_MAX_COUNT)
        return true;
    return rbc_number_multiply(demand->catalog->resource_units[i],
                               (rbc_number){1, scenario->common_grain}, unit) &&
           (!scenario->continuous[i] || refine_for(demand, i, unit));
}

/* Returns a resource whose amounts are too large, or -1. */
static int32_t rescale_amounts(rbc_scenario *scenario)
{
    const rbc_catalog *catalog = scenario->catalog;
    const rbc_model *base = &catalog->model;
    for (int32_t j = 0; j < base->components; j++) {
        rbc_wide *amount = &scenario->editor.amount[scenario->editor.start[j]];
        for (int32_t e = base->start[j]; e < base->start[j + 1]; e++, amount++) {
            int32_t i = base->resource[e];
            rbc_wide factor;
            if (!rbc_number_units_up(catalog->resource_units[i], scenario->units[i], &factor) ||
                !rbc_wide_multiply(base->amount[e], factor / rbc_grain_of(scenario, j), amount) ||
                rbc_wide_abs(*amount) > RBC_MAX_SCALED)
                return i;
        }
    }
    return -1;
}

rbc_status rbc_scenario_fit(rbc_scenario *scenario, const rbc_demand *demand, bool *changed,
                            rbc_error *err)
{
    const rbc_catalog *catalog = scenario->catalog;
    rbc_number *units = scenario->finer_units;
    int32_t too_fine = -1;
    *changed = false;
    for (int32_t i = 0; i < catalog->model.resources && too_fine < 0; i++) {
        rbc_number unit = units[i];
        if ((scenario->continuous[i] || unit.numerator == 0) &&
            !choose_unit(scenario, demand, i, &unit))
            too_fine = i;
        *changed |=
            unit.numerator != units[i].numerator || unit.denominator != units[i].denominator;
        units[i] = unit;
    }
    if (*changed && too_fine < 0)
        too_fine = rescale_amounts(scenario);
    if (too_fine < 0)
        return RBC_OK;
    units[too_fine] = rbc_number_whole(0); /* so that the next demand starts anew */
    return rbc_fail(err, RBC_ERR_RANGE,
                    "the amounts of '%.100s' and the demand span too many digits",
                    catalog->resource_names[too_fine]);
}
