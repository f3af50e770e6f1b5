/* Rounds the LP over loads to a plan, and generates loads for what each rounding leaves. */
#include "search/packing/lp_parts.h"

typedef struct {
    rbc_master *master;
    rbc_loads plan;
    int64_t *counts; /* scratch, per kind */
    double noise;
} diver;

/* Fixes up to so many units of a column's load, as far as they hold anything. */
static bool fix_units(diver *d, int column, double units)
{
    rbc_master *master = d->master;
    const rbc_loads *pool = &master->packer->pool;
    int32_t kinds = master->packer->instance.kinds, type = pool->of[master->load[column]].type;
    rbc_loads_spread(pool, master->load[column], master->left, d->counts, kinds);
    int64_t useful = 0, spare = master->max[type] - master->taken[type];
    for (int32_t k = 0; k < kinds; k++)
        if (d->counts[k] > 0 && (master->left[k] - 1) / d->counts[k] >= useful)
            useful = (master->left[k] - 1) / d->counts[k] + 1;
    int64_t fixed = (int64_t)rbc_min(units, (double)(useful < spare ? useful : spare));
    if (fixed < 1)
        return false;
    rbc_loads_add(&d->plan, type, d->counts, kinds, fixed);
    rbc_master_fix(master, type, d->counts, fixed);
    return true;
}

/* With noise, some are held back, which leaves the last roundings more to choose from. */
static bool fix_whole_units(diver *d)
{
    rbc_master *master = d->master;
    bool any = false;
    for (int c = 0; c < master->columns; c++) {
        double whole = master->load[c] < 0 ? 0 : floor(master->value[c] + RBC_INTEGRALITY);
        if (whole < 1)
            continue;
        bool holds_one_back = rbc_random_unit(&master->packer->random) < d->noise;
        any |= fix_units(d, c, holds_one_back ? whole - 1 : whole);
    }
    return any;
}

static bool round_one_up(diver *d)
{
    rbc_master *master = d->master;
    for (;;) {
        int best = -1;
        double best_score = 0;
        for (int c = 0; c < master->columns; c++) {
            if (rbc_master_type_in(master, c) < 0)
                continue;
            double score = rbc_min(master->value[c], 1) *
                           (1 - d->noise * rbc_random_unit(&master->packer->random));
            if (score > best_score) {
                best = c;
                best_score = score;
            }
        }
        if (best < 0 || fix_units(d, best, 1))
            return best >= 0;
        master->value[best] = 0;
    }
}

/* Whether each item that is left fits in some other type that is open. */
static bool can_close(const rbc_master *master, int32_t type)
{
    const rbc_packing_instance *in = &master->packer->instance;
    for (int32_t k = 0; k < in->kinds; k++) {
        int32_t t = 0;
        while (master->left[k] > 0 && t < in->side.components &&
               (t == type || master->threshold[t] == INFINITY || master->is_closed[t] ||
                rbc_fitting(in, k, rbc_type_capacity(in, t), 1) == 0))
            t++;
        if (t == in->side.components)
            return false;
    }
    return true;
}

/* Settles the dearest type that the LP uses a step further. The cheaper ones are all still free to
 * make up for the rounding, and it is they that bear the last of it. */
static bool round_dearest_type(diver *d)
{
    rbc_master *master = d->master;
    rbc_random *random = &master->packer->random;
    int32_t type = -1;
    for (int c = 0; c < master->columns; c++)
        type = rbc_master_type_in(master, c) > type ? rbc_master_type_in(master, c) : type;
    if (type < 0)
        return false;
    int best = -1;
    double usage = 0, best_score = 0;
    bool any = false;
    for (int c = 0; c < master->columns; c++) {
        if (rbc_master_type_in(master, c) != type)
            continue;
        double score = master->value[c] * (1 - d->noise * rbc_random_unit(random));
        best = score > best_score ? c : best;
        best_score = rbc_max(score, best_score);
        usage += master->value[c];
        any |= fix_units(d, c, floor(master->value[c] + RBC_INTEGRALITY));
    }
    if (any)
        return true;
    bool rounds_down =
        usage < 0.5 + d->noise * (rbc_random_unit(random) - 0.5) && can_close(master, type);
    if (rounds_down || !fix_units(d, best, 1))
        rbc_master_close_type(master, type);
    return true;
}

static bool is_all_placed(const rbc_master *master)
{
    for (int32_t k = 0; k < master->packer->instance.kinds; k++)
        if (master->left[k] > 0)
            return false;
    return true;
}

/* Returns whether the LP has changed. */
static bool fix_more(diver *d, rbc_dive_style style)
{
    if (style.is_by_type)
        return round_dearest_type(d);
    return fix_whole_units(d) || round_one_up(d);
}

void rbc_dive_for_plan(rbc_master *master, rbc_pricing_effort effort, rbc_dive_style style,
                       const int64_t *fleet)
{
    rbc_packer *packer = master->packer;
    rbc_arena_mark mark = packer->arena.at;
    diver d = {master, .counts = RBC_TAKE(&packer->arena, int64_t, packer->instance.kinds),
               .noise = style.noise};
    while (d.counts && fix_more(&d, style) && !is_all_placed(master)) {
        bool is_solved = rbc_generate_loads(master, effort);
        if (!is_solved || (fleet && master->is_short))
            break;
    }
    if (d.counts && is_all_placed(master))
        rbc_packer_offer(packer, &d.plan, fleet);
    rbc_loads_clear(&d.plan);
    rbc_arena_release(&packer->arena, mark);
}
