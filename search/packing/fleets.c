/* The cheapest fleet that might hold the items, and whether it does (Benders decomposition).
 *
 * The side model, with a row for each dimension and each worth row, is an ordinary configuration
 * problem that every plan's fleet solves. So its optimum is a bound, and one that knows the rules
 * and what prices can sum to. If that fleet holds the items, the plan is optimal. If not even the
 * LP can pack it, the LP's duals make a worth row that cuts it off. */
#include "search/packing/lp_parts.h"

enum { KNAPSACKS_PER_EFFORT = 16 }; /* one knapsack may take this share of the whole */

bool rbc_fleets_init(rbc_fleets *fleets, rbc_packer *packer)
{
    const rbc_packing_instance *in = &packer->instance;
    rbc_arena *arena = &packer->arena;
    *fleets = (rbc_fleets){packer, .fleet = RBC_TAKE(arena, int64_t, in->side.components)};
    for (int r = 0; r < RBC_MOST_WORTH_ROWS && rbc_master_is_affordable(in, INT64_MAX); r++)
        fleets->rows[r] = (rbc_worth_row){.weight = RBC_TAKE(arena, int64_t, in->kinds),
                                          .most = RBC_TAKE(arena, rbc_wide, in->side.components)};
    return !arena->failed;
}

static bool cuts_off_fleet(const rbc_fleets *fleets, const rbc_worth_row *row)
{
    rbc_wide worth = 0;
    for (int32_t t = 0; t < fleets->packer->instance.side.components; t++)
        if (!rbc_wide_add_product(&worth, row->most[t], fleets->fleet[t]))
            return false;
    return worth < row->total;
}

const rbc_worth_row *rbc_fleets_add_row(rbc_fleets *fleets, rbc_master *master, int64_t effort)
{
    rbc_worth_row *row = &fleets->rows[fleets->row_count];
    if (fleets->row_count == RBC_MOST_WORTH_ROWS || !rbc_weigh(master, effort, row))
        return NULL;
    fleets->row_count++;
    fleets->is_open = fleets->is_open && !cuts_off_fleet(fleets, row);
    return row;
}

static bool write_relaxation(const rbc_fleets *fleets, rbc_editor *w)
{
    const rbc_packing_instance *in = &fleets->packer->instance;
    const rbc_model *side = &in->side;
    int32_t first_worth = side->resources + in->dimensions,
            added = in->dimensions + fleets->row_count;
    if (!rbc_editor_open(w, &fleets->packer->arena, side->components, side->resources + added,
                         side->start[side->components] + (size_t)side->components * added))
        return false;
    memcpy(w->need, in->need, sizeof *w->need * side->resources);
    for (int32_t k = 0; k < in->kinds; k++)
        for (int32_t d = 0; d < in->dimensions; d++)
            w->need[side->resources + d] += (rbc_wide)in->wanted[k] * rbc_kind_size(in, k)[d];
    for (int r = 0; r < fleets->row_count; r++)
        w->need[first_worth + r] = fleets->rows[r].total;
    for (int32_t t = 0; t < side->components; t++) {
        rbc_write_column(w, side->price[t], side->min[t], side->max[t]);
        rbc_write_entries_of(w, side, t);
        for (int32_t d = 0; d < in->dimensions; d++)
            rbc_write_entry(w, side->resources + d, rbc_type_capacity(in, t)[d]);
        for (int r = 0; r < fleets->row_count; r++)
            rbc_write_entry(w, first_worth + r, fleets->rows[r].most[t]);
    }
    w->model.rules = side->rules;
    w->model.max_kinds = side->max_kinds;
    return true;
}

/* Returns whether there is a fleet to try. */
static bool find_fleet(rbc_fleets *fleets, int64_t effort)
{
    rbc_packer *packer = fleets->packer;
    rbc_arena_mark mark = packer->arena.at;
    rbc_editor w;
    if (!write_relaxation(fleets, &w))
        return false;
    rbc_subtask subtask = {.budget = packer->found ? packer->cost - 1 : packer->wanted,
                           .effort = effort};
    rbc_answer answer = rbc_packer_search(packer, &w, subtask);
    rbc_packer_exclude(packer, rbc_excluded_by(&answer, subtask.budget));
    bool found = rbc_outcome_has_counts(answer.outcome);
    if (found)
        memcpy(fleets->fleet, w.counts, sizeof *w.counts * w.model.components);
    fleets->is_open = answer.outcome == RBC_OPTIMAL;
    rbc_arena_release(&packer->arena, mark);
    return found;
}

/* Packs within `max`. A shortage yields a worth row instead, if a fleet is being tried. Returns
 * whether there was one. */
static bool pack_within(rbc_fleets *fleets, const int64_t *max, rbc_pricing_effort effort,
                        double noise)
{
    rbc_packer *packer = fleets->packer;
    rbc_arena_mark mark = packer->arena.at;
    bool is_fleet = max == fleets->fleet, is_short = false;
    rbc_master master;
    if (rbc_master_open(&master, packer, max, !is_fleet) && rbc_generate_loads(&master, effort)) {
        is_short = master.is_short;
        if (!is_short)
            rbc_dive_for_plan(&master, effort, (rbc_dive_style){.noise = noise},
                              is_fleet ? max : NULL);
        else if (is_fleet)
            rbc_fleets_add_row(fleets, &master, effort.knapsack);
    }
    rbc_master_close(&master);
    rbc_arena_release(&packer->arena, mark);
    return is_short;
}

/* The LP knows no rules, but a fleet's choice of types respects them, and more units seldom hurt.
 */
static void pack_in_same_types(rbc_fleets *fleets, rbc_pricing_effort effort)
{
    rbc_packer *packer = fleets->packer;
    const rbc_model *side = &packer->instance.side;
    if (!side->rules && side->max_kinds == RBC_UNLIMITED)
        return;
    rbc_arena_mark mark = packer->arena.at;
    int64_t *max = RBC_TAKE(&packer->arena, int64_t, side->components);
    for (int32_t t = 0; max && t < side->components; t++)
        max[t] = fleets->fleet[t] > 0 ? side->max[t] : 0;
    if (max)
        pack_within(fleets, max, effort, 0);
    rbc_arena_release(&packer->arena, mark);
}

void rbc_fleets_search(rbc_fleets *fleets, int64_t effort)
{
    enum { MOST_DIVES = 3 }; /* into one fleet, in one call */
    const double noise = 0.5;
    rbc_packer *packer = fleets->packer;
    int64_t until = packer->work + effort;
    for (int dives = 0; dives < MOST_DIVES && packer->work < until && !rbc_packer_halted(packer);) {
        bool is_new = !fleets->is_open;
        if ((is_new && !find_fleet(fleets, until - packer->work)) ||
            !rbc_master_is_affordable(&packer->instance, effort))
            return;
        rbc_pricing_effort pricing = {packer->work + effort,
                                      .knapsack = effort / KNAPSACKS_PER_EFFORT};
        bool is_short = pack_within(fleets, fleets->fleet, pricing, is_new ? 0 : noise);
        if (is_short && is_new)
            pack_in_same_types(fleets, pricing);
        if (is_short && fleets->is_open)
            return;
        dives += !is_short;
    }
}
