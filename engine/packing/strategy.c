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
    GENERATION_SHARE = 20,  /* efforts that the LP may take to converge: all else rests on it */
    WORK_PER_LISTED = 8000, /* the search among listed loads wants about so much for each */
    MOST_LISTED = 200000,   /* which take about 100 MB */
    IDLE_FLEETS = 8,        /* where fleets hardly narrow the gap, they get one part in this many */
};

#define MOST_EFFORT (INT64_C(1) << 56)
#define NOISE 0.3        /* of every dive but the first */
#define FIRST_MARGIN 0.1 /* of the gap */
#define MARGIN_GROWTH 1.4

typedef struct {
    rbc_packer *packer;
    rbc_fleets fleets;
    bool do_fleets_pay;
    rbc_reduced_costs costs; /* from the latest LP over all types */
    rbc_wide root_bound;
    rbc_wide *floors;
    rbc_loads listed, trial;
    rbc_wide cap;  /* every plan that costs no more can be made of the listed loads; or -1 */
    double margin; /* above the root's bound, of the next cap to try; 0 at first */
} strategy;

static bool has_converged(const strategy *s)
{
    return s->costs.row && s->costs.row->is_tight;
}

static void take_bound(strategy *s, rbc_master *master, int64_t effort)
{
    rbc_packer *packer = s->packer;
    const rbc_worth_row *row = rbc_fleets_add_row(&s->fleets, master, effort);
    if (!row)
        return;
    rbc_reduced_costs_init(&s->costs, master, row);
    s->root_bound = rbc_lagrangian_excluded(&s->costs, &packer->instance, packer->wanted);
    s->margin = 0;
    rbc_packer_exclude(packer, s->root_bound);
}

static void keep_basis(const rbc_master *master)
{
    rbc_packer *packer = master->packer;
    rbc_loads_reset(&packer->basis);
    for (int c = 0; c < master->columns; c++)
        if (master->load[c] >= 0 && master->value[c] > RBC_INTEGRALITY)
            rbc_loads_copy(&packer->basis, &packer->pool, master->load[c]);
}

/* Solves the LP over all types, with exact pricing if it is to yield a bound, and dives. */
static void generate_and_dive(strategy *s, int64_t effort, double noise, bool for_bound)
{
    rbc_packer *packer = s->packer;
    if (!rbc_master_fits(&packer->instance) || rbc_packer_halted(packer))
        return;
    rbc_arena_mark mark = packer->arena.at;
    rbc_pricing_effort pricing = {packer->work + GENERATION_SHARE * effort,
                                  for_bound ? effort / 4 : 0};
    rbc_master master;
    if (rbc_master_open(&master, packer, packer->instance.side.max, true) &&
        rbc_generate_loads(&master, pricing)) {
        keep_basis(&master);
        if (for_bound)
            take_bound(s, &master, 2 * effort);
        pricing = (rbc_pricing_effort){packer->work + GENERATION_SHARE * effort, 0};
        rbc_dive_for_plan(&master, pricing, noise, NULL);
    }
    rbc_master_close(&master);
    rbc_arena_release(&packer->arena, mark);
}

static void search_fleets(strategy *s, int64_t effort)
{
    const double least_progress = 0.1; /* of the gap */
    rbc_packer *packer = s->packer;
    rbc_wide bound = packer->bound, wanted = packer->wanted;
    rbc_fleets_search(&s->fleets, s->do_fleets_pay ? effort : effort / IDLE_FLEETS);
    s->do_fleets_pay = !packer->found || s->fleets.is_open ||
                       rbc_wide_to_double(packer->wanted - packer->bound) <
                           (1 - least_progress) * rbc_wide_to_double(wanted - bound);
}

/* Raises the cap for as long as the loads under it are few enough. */
static void list_loads(strategy *s, int64_t effort)
{
    rbc_packer *packer = s->packer;
    int64_t most = effort / WORK_PER_LISTED * 2, until = packer->work + effort;
    rbc_listing listing = {s->costs.row->weight, s->floors,
                           .most_loads = most < MOST_LISTED ? (int32_t)most : MOST_LISTED};
    double gap = rbc_wide_to_double(packer->wanted) - rbc_wide_to_double(s->root_bound);
    if (s->margin == 0)
        s->margin = fmax(FIRST_MARGIN * gap, rbc_wide_to_double(packer->bound - s->root_bound));
    bool is_all = s->cap >= packer->wanted; /* then fewer may do by now */
    do {
        is_all |= s->margin * sqrt(MARGIN_GROWTH) >= gap || packer->wanted == RBC_NO_BUDGET;
        rbc_wide cap = is_all ? packer->wanted : s->root_bound + rbc_whole_below(s->margin);
        rbc_worth_floors(&s->costs, &packer->instance, cap, s->floors);
        listing.effort = until - packer->work;
        if (!rbc_list_loads(packer, &listing, &s->trial)) {
            s->margin /= s->cap < 0 ? GROWTH : 1;
            return;
        }
        rbc_loads former = s->listed;
        s->listed = s->trial;
        s->trial = former;
        s->cap = cap;
        s->margin = s->margin * MARGIN_GROWTH + 1;
    } while (!is_all && (2 * s->listed.count < listing.most_loads));
}

static void choose(strategy *s, int64_t effort)
{
    rbc_packer *packer = s->packer;
    bool is_all = s->cap >= packer->wanted;
    for (int32_t index = 0; !is_all && index < packer->pool.count; index++)
        rbc_loads_copy(&s->listed, &packer->pool, index);
    rbc_wide excluded = rbc_choose_among(packer, &s->listed, is_all ? 9 * effort : 2 * effort);
    rbc_packer_exclude(packer, excluded < s->cap ? excluded : s->cap);
}

static void take_turns(strategy *s)
{
    rbc_packer *packer = s->packer;
    generate_and_dive(s, FIRST_EFFORT, 0, false);
    rbc_choose_among(packer, &packer->pool, FIRST_EFFORT);
    for (int64_t effort = FIRST_EFFORT; effort < MOST_EFFORT && !rbc_packer_halted(packer);
         effort *= GROWTH) {
        generate_and_dive(s, effort, NOISE, !has_converged(s));
        search_fleets(s, effort);
        if (1)
            rbc_choose_among(packer, &packer->pool, effort * 1);
        if (s->costs.row)
            list_loads(s, effort);
        choose(s, effort);
    }
}

const char *rbc_packer_run(rbc_packer *packer)
{
    const rbc_packing_instance *in = &packer->instance;
    strategy s = {packer, .do_fleets_pay = true, .cap = -1,
                  .costs.rate = RBC_TAKE(&packer->arena, rbc_wide, in->side.components),
                  .floors = RBC_TAKE(&packer->arena, rbc_wide, in->side.components)};
    const double *shares = rbc_estimate_shares(packer);
    if (!rbc_fleets_init(&s.fleets, packer))
        return NULL;
    for (int32_t k = 0; k < in->kinds; k++)
        if (shares[k] == INFINITY)
            rbc_packer_exclude(packer, RBC_NO_BUDGET);
    if (in->kinds == 0)
        rbc_packer_exclude(packer, rbc_choose_among(packer, &packer->pool, MOST_EFFORT));
    else if (!rbc_packer_halted(packer))
        rbc_pack_greedily(packer, shares);
    take_turns(&s);
    packer->arena.failed |= s.listed.failed;
    rbc_loads_clear(&s.listed);
    rbc_loads_clear(&s.trial);
    return rbc_packer_halted(packer) ? NULL : "too many loads are left to list them all";
}
