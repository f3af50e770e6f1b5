#include "engine/packing/strategy.h"

#include "engine/packing/choice.h"
#include "engine/packing/dive.h"
#include "engine/packing/fleets.h"
#include "engine/packing/greedy.h"
#include "engine/packing/listing.h"
#include "engine/packing/reduced_costs.h"

enum {
    FIRST_EFFORT = 2000000,
    GROWTH = 3,
    WORK_PER_LISTED = 2000,
    MOST_LISTED = 200000,
};
#define MOST_EFFORT (INT64_C(1) << 56)

typedef struct {
    rbc_packer *packer;
    rbc_fleets fleets;
    rbc_reduced_costs costs;
    rbc_wide *floors;
    rbc_loads listed;
    bool has_converged;
} strategy;

static void solve_root(strategy *s, int64_t effort, double noise)
{
    rbc_packer *packer = s->packer;
    rbc_arena_mark mark = packer->arena.at;
    rbc_pricing_effort pricing = {packer->work + 20 * effort, effort / 4};
    rbc_master master;
    if (rbc_master_open(&master, packer, packer->instance.side.max, true) &&
        rbc_generate_loads(&master, s->has_converged ? (rbc_pricing_effort){0} : pricing)) {
        const rbc_worth_row *row =
            s->has_converged ? NULL : rbc_fleets_add_row(&s->fleets, &master, pricing.knapsack);
        if (row) {
            s->has_converged = packer->work < pricing.until;
            rbc_reduced_costs_init(&s->costs, &master, row);
            rbc_packer_exclude(
                packer, rbc_lagrangian_excluded(&s->costs, &packer->instance, packer->wanted));
        }
        rbc_dive_for_plan(&master, (rbc_pricing_effort){packer->work + effort, effort / 16}, noise,
                          NULL);
    }
    rbc_master_close(&master);
    rbc_arena_release(&packer->arena, mark);
}

static bool list_and_choose(strategy *s, int64_t effort)
{
    rbc_packer *packer = s->packer;
    if (!s->costs.row)
        return false;
    int64_t most = effort / WORK_PER_LISTED;
    rbc_listing listing = {s->costs.row->weight, s->floors, most < MOST_LISTED ? (int32_t)most : MOST_LISTED,
                           effort / 2};
    rbc_wide cap = packer->wanted;
    for (int tries = 0; tries < 4 && !rbc_packer_halted(packer); tries++) {
        rbc_worth_floors(&s->costs, &packer->instance, cap, s->floors);
        if (rbc_list_loads(packer, &listing, &s->listed)) {
            rbc_wide excluded = rbc_choose_among(packer, &s->listed, 4 * effort);
            rbc_packer_exclude(packer, excluded < cap ? excluded : cap);
            return true;
        }
        if (cap == packer->bound || cap == RBC_NO_BUDGET)
            break;
        cap = packer->bound + (cap - packer->bound) / 2;
    }
    return false;
}

const char *rbc_packer_run(rbc_packer *packer)
{
    const rbc_packing_instance *in = &packer->instance;
    strategy st = {packer, .has_converged = false}, *s = &st;
    s->costs.rate = RBC_TAKE(&packer->arena, rbc_wide, in->side.components);
    s->floors = RBC_TAKE(&packer->arena, rbc_wide, in->side.components);
    const double *shares = rbc_estimate_shares(packer);
    if (!rbc_fleets_init(&s->fleets, packer))
        return NULL;
    for (int32_t k = 0; k < in->kinds; k++)
        if (shares[k] == INFINITY)
            rbc_packer_exclude(packer, RBC_NO_BUDGET);
    if (in->kinds == 0)
        rbc_packer_exclude(packer, rbc_choose_among(packer, &packer->pool, MOST_EFFORT));
    if (rbc_packer_halted(packer))
        return NULL;
    rbc_pack_greedily(packer, shares);
    for (int64_t effort = FIRST_EFFORT; !rbc_packer_halted(packer) && effort < MOST_EFFORT;
         effort *= GROWTH) {
        if (rbc_master_fits(in))
            solve_root(s, effort, effort == FIRST_EFFORT ? 0 : 0.3);
        rbc_fleets_search(&s->fleets, effort);
        if (!list_and_choose(s, effort))
            rbc_choose_among(packer, &packer->pool, effort);
    }
    rbc_loads_clear(&s->listed);
    return rbc_packer_halted(packer) ? NULL : "too many loads are left to list them all";
}
