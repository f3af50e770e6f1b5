/* Closes the gap. The cheapest plan of the loads that are listed under a cap on the cost is the
 * cheapest of all, unless it costs more than the cap. The cap rises as the effort does. */
#include "search/packing/lp_parts.h"

#include "search/packing/parts.h"

enum {
    WORK_PER_LISTED = 4000, /* the search among listed loads wants at least so much for each */
    MOST_LISTED = 200000,   /* its memory grows with them */
    FEW_LOADS = 40,         /* of one type, within the whole gap */
    FEW_LOADS_EFFORT = 40000,
    /* In efforts. A search that can end in a proof gets more, as the next would start again. */
    CAPPED_SHARE = 2,
    PROVING_SHARE = 9
};

#define FIRST_MARGIN 0.1  /* of the gap */
#define MARGIN_GROWTH 1.4 /* which about triples the loads */
#define MARGIN_RETREAT 3  /* if even the first margin had too many */

void rbc_gap_search_init(rbc_gap_search *s, rbc_packer *packer)
{
    int32_t types = packer->instance.side.components;
    *s = (rbc_gap_search){packer, .costs.rate = RBC_TAKE(&packer->arena, rbc_wide, types),
                          .floors = RBC_TAKE(&packer->arena, rbc_wide, types), .cap = -1};
}

void rbc_gap_search_clear(rbc_gap_search *s)
{
    rbc_loads_clear(&s->listed);
    rbc_loads_clear(&s->trial);
}

void rbc_gap_search_take_row(rbc_gap_search *s, const rbc_master *master, const rbc_worth_row *row)
{
    rbc_reduced_costs_init(&s->costs, master, row);
    s->root_bound = rbc_lagrangian_excluded(&s->costs, &s->packer->instance, s->packer->wanted);
    s->margin = 0;
    rbc_packer_exclude(s->packer, s->root_bound);
}

/* Plans are finished off with small units, whose loads may waste much of the gap but are few. So
 * each type that has few loads within the whole gap gets them all into the pool. */
static void pool_small_types(rbc_gap_search *s)
{
    rbc_packer *packer = s->packer;
    int32_t types = packer->instance.side.components;
    rbc_arena_mark mark = packer->arena.at;
    rbc_wide *alone = RBC_TAKE(&packer->arena, rbc_wide, types);
    rbc_listing listing = {s->costs.row->weight, alone, FEW_LOADS, FEW_LOADS_EFFORT};
    rbc_worth_floors(&s->costs, &packer->instance, packer->wanted, s->floors);
    for (int32_t t = 0; alone && t < types; t++)
        alone[t] = RBC_WIDE_MAX;
    for (int32_t t = 0; alone && t < types && !rbc_packer_halted(packer); t++) {
        if (s->floors[t] == RBC_WIDE_MAX)
            continue;
        alone[t] = s->floors[t];
        bool are_few = rbc_list_loads(packer, &listing, &s->trial);
        for (int32_t index = 0; are_few && index < s->trial.count; index++)
            rbc_loads_copy(&packer->pool, &s->trial, index, 0);
        alone[t] = RBC_WIDE_MAX;
        packer->work += types;
    }
    rbc_arena_release(&packer->arena, mark);
}

static void choose_among_used(rbc_gap_search *s, int64_t effort)
{
    rbc_packer *packer = s->packer;
    rbc_loads_reset(&s->trial);
    for (int32_t index = 0; index < packer->pool.count; index++)
        if (packer->pool.of[index].units > 0)
            rbc_loads_copy(&s->trial, &packer->pool, index, 0);
    rbc_choose_among(packer, &s->trial, effort);
}

/* Raises the cap for as long as the loads under it are few enough. */
static void list_loads(rbc_gap_search *s, int64_t effort)
{
    rbc_packer *packer = s->packer;
    int64_t most = effort / WORK_PER_LISTED, until = packer->work + effort;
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
            if (s->cap < 0)
                s->margin /= MARGIN_RETREAT;
            return;
        }
        rbc_loads former = s->listed;
        s->listed = s->trial;
        s->trial = former;
        s->cap = cap;
        s->margin = s->margin * MARGIN_GROWTH + 1;
    } while (!is_all && 2 * s->listed.count < listing.most_loads);
}

/* Under a low cap, the pool's loads let the search find plans above it too. */
static void choose_among_listed(rbc_gap_search *s, int64_t effort)
{
    rbc_packer *packer = s->packer;
    bool is_all = s->cap >= packer->wanted;
    for (int32_t index = 0; !is_all && index < packer->pool.count; index++)
        rbc_loads_copy(&s->listed, &packer->pool, index, 0);
    rbc_wide excluded =
        rbc_choose_among(packer, &s->listed, (is_all ? PROVING_SHARE : CAPPED_SHARE) * effort);
    rbc_packer_exclude(packer, excluded < s->cap ? excluded : s->cap);
}

void rbc_gap_search_run(rbc_gap_search *s, int64_t effort)
{
    if (s->costs.row && !rbc_packer_halted(s->packer))
        pool_small_types(s);
    choose_among_used(s, effort);
    if (!s->costs.row || rbc_packer_halted(s->packer))
        return;
    list_loads(s, effort);
    choose_among_listed(s, effort);
}
