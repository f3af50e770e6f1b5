/* Gives the parts of a packing their turns, each time with more effort. */
#include "search/packing/parts.h"

#include "search/packing/lp_parts.h"

enum {
    FIRST_EFFORT = 2000000, /* which settles a dozen items */
    GROWTH = 3,             /* of the effort, from round to round */
    GENERATION_SHARE = 20,  /* efforts that the LP may take to converge: all else rests on it */
    /* One knapsack gets one part in this many of the effort: for the bound, and in a dive. */
    BOUND_KNAPSACKS = 4,
    DIVE_KNAPSACKS = 16,
    IDLE_SHARE = 8 /* likewise for a method whose last turn hardly helped */
};

#define MOST_EFFORT (INT64_C(1) << 56) /* so that no multiple of it overflows */
#define NOISE 0.3                      /* of a dive that would else repeat an earlier one */

typedef struct {
    rbc_packer *packer;
    double *shares; /* per kind: what an item should cost, by the latest LP if there was one */
    rbc_fleets fleets;
    rbc_repacking repacking; /* has no `run` in one of its own parts */
    rbc_gap_search gap;
    bool do_fleets_pay, does_repacking_pay;
} strategy;

static void take_solution(strategy *s, const rbc_master *master)
{
    rbc_packer *packer = s->packer;
    if (!master->is_short)
        memcpy(s->shares, master->dual, sizeof *s->shares * packer->instance.kinds);
    rbc_loads_reset(&packer->basis);
    for (int c = 0; c < master->columns; c++)
        if (rbc_master_type_in(master, c) >= 0)
            rbc_loads_copy(&packer->basis, &packer->pool, master->load[c], 0);
}

/* Solves the LP over all types, and dives from it. The opening does without exact pricing. */
static void generate_and_dive(strategy *s, int64_t effort, bool is_opening)
{
    rbc_packer *packer = s->packer;
    int64_t work = GENERATION_SHARE * effort;
    if (!rbc_master_is_affordable(&packer->instance, work) || rbc_packer_halted(packer))
        return;
    bool for_bound = !is_opening && !(s->gap.costs.row && s->gap.costs.row->is_tight);
    rbc_pricing_effort pricing = {packer->work + work,
                                  .knapsack = for_bound ? effort / BOUND_KNAPSACKS : 0};
    rbc_arena_mark mark = packer->arena.at;
    rbc_master master;
    if (rbc_master_open(&master, packer, packer->instance.side.max, true) &&
        rbc_generate_loads(&master, pricing)) {
        take_solution(s, &master);
        const rbc_worth_row *row =
            for_bound ? rbc_fleets_add_row(&s->fleets, &master, effort) : NULL;
        if (row)
            rbc_gap_search_take_row(&s->gap, &master, row);
        pricing = (rbc_pricing_effort){packer->work + work,
                                       is_opening ? 0 : effort / DIVE_KNAPSACKS, .only_used = true};
        rbc_dive_style style = {.is_by_type = is_opening,
                                .noise = effort > FIRST_EFFORT ? NOISE : 0};
        rbc_dive_for_plan(&master, pricing, style, NULL);
    }
    rbc_master_close(&master);
    rbc_arena_release(&packer->arena, mark);
}

static void search_fleets(strategy *s, int64_t effort)
{
    const double least_progress = 0.1; /* of the gap */
    rbc_packer *packer = s->packer;
    double gap = rbc_wide_to_double(packer->wanted) - rbc_wide_to_double(packer->bound);
    rbc_fleets_search(&s->fleets, s->do_fleets_pay ? effort : effort / IDLE_SHARE);
    double rest = rbc_wide_to_double(packer->wanted) - rbc_wide_to_double(packer->bound);
    s->do_fleets_pay = !packer->found || s->fleets.is_open || rest < (1 - least_progress) * gap;
}

static void repack(strategy *s, int64_t effort)
{
    if (!s->gap.costs.row)
        effort *= GROWTH; /* with no LP yet, it is all that there is */
    else if (!s->does_repacking_pay)
        effort /= IDLE_SHARE;
    if (s->repacking.run)
        s->does_repacking_pay = rbc_repack(&s->repacking, s->shares, effort);
}

static void take_turns(strategy *s)
{
    rbc_packer *packer = s->packer;
    rbc_pack_greedily(packer, s->shares);
    generate_and_dive(s, FIRST_EFFORT, true);
    rbc_choose_among(packer, &packer->pool, FIRST_EFFORT / 2);
    for (int64_t effort = FIRST_EFFORT; effort < MOST_EFFORT && !rbc_packer_halted(packer);
         effort *= GROWTH) {
        generate_and_dive(s, effort, false);
        search_fleets(s, effort);
        repack(s, effort);
        rbc_gap_search_run(&s->gap, effort);
    }
}

/* Returns whether the packer is halted. */
static bool run(rbc_packer *packer, void (*run_part)(rbc_packer *part))
{
    strategy s = {packer, rbc_estimate_shares(packer), .repacking = {packer, .run = run_part},
                  .do_fleets_pay = true, .does_repacking_pay = true};
    rbc_gap_search_init(&s.gap, packer);
    bool has_memory = rbc_fleets_init(&s.fleets, packer);
    for (int32_t k = 0; has_memory && k < packer->instance.kinds; k++)
        if (s.shares[k] == INFINITY)
            rbc_packer_exclude(packer, RBC_NO_BUDGET);
    if (packer->instance.kinds == 0) /* an ordinary problem */
        rbc_packer_exclude(packer, rbc_choose_among(packer, &packer->pool, MOST_EFFORT));
    else if (!rbc_packer_halted(packer))
        take_turns(&s);
    rbc_gap_search_clear(&s.gap);
    return rbc_packer_halted(packer);
}

static void run_part(rbc_packer *part)
{
    run(part, NULL);
}

const char *rbc_packer_run(rbc_packer *packer)
{
    return run(packer, run_part) ? NULL : "a part of it is too large to search";
}
