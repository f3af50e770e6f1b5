/* A first plan, with no LP. */
#include "search/packing/parts.h"

#include <math.h>

#define LARGEST_WEIGHT 0x1p30
#define BULK_POWER 1.05 /* of a share: large items go first, as small ones fill any gap */

enum { MOST_SINGLE_TYPES = 4 }; /* to try alone: if so many fail, mixing them was not the fault */

/* A free unit counts as the least price that there can be, so that ratios stay finite. */
static double unit_price(const rbc_packing_instance *in, int32_t type)
{
    return fmax(1, rbc_wide_to_double(rbc_least_unit_price(&in->side, type)));
}

double *rbc_estimate_shares(rbc_packer *packer)
{
    const rbc_packing_instance *in = &packer->instance;
    double *shares = RBC_TAKE(&packer->arena, double, in->kinds);
    for (int32_t k = 0; shares && k < in->kinds; k++) {
        shares[k] = INFINITY;
        packer->work += in->side.components;
        bool is_late = rbc_packer_halted(packer); /* then all that matters is whether it fits */
        for (int32_t t = 0; t < in->side.components && !(is_late && shares[k] < INFINITY); t++) {
            const int64_t *capacity = rbc_type_capacity(in, t);
            if (in->side.max[t] == 0 || rbc_fitting(in, k, capacity, 1) == 0)
                continue;
            double share =
                in->most[k] < in->wanted[k] ? 1 / (double)in->most[k] : 1 / LARGEST_WEIGHT;
            for (int32_t d = 0; d < in->dimensions; d++)
                if ((double)rbc_kind_size(in, k)[d] > share * (double)capacity[d])
                    share = (double)rbc_kind_size(in, k)[d] / (double)capacity[d];
            shares[k] = fmin(shares[k], share * unit_price(in, t));
        }
    }
    return shares;
}

typedef struct {
    rbc_packer *packer;
    rbc_knapsack knapsack;
    int64_t *left, *spare; /* per kind and per type */
    double *ratio;         /* per type: worth for price, when it was last filled */
} greedy;

/* Leaves the best load in the knapsack, or returns false if there is none. A ratio seldom rises as
 * items go, so a type is only filled again when its old one is the best. */
static bool choose_load(greedy *g)
{
    const rbc_packing_instance *in = &g->packer->instance;
    for (int32_t filled = -1;;) {
        int32_t best = 0;
        for (int32_t t = 1; t < in->side.components; t++)
            best = g->ratio[t] > g->ratio[best] ? t : best;
        g->packer->work += in->side.components;
        if (g->ratio[best] == 0 || rbc_packer_halted(g->packer))
            return false;
        if (best == filled)
            return true;
        filled = g->knapsack.type = best;
        rbc_wide worth = g->spare[best] > 0 ? rbc_fill_greedily(g->packer, &g->knapsack) : 0;
        g->ratio[best] = rbc_wide_to_double(worth) / unit_price(in, best);
    }
}

static void add_loads(greedy *g, rbc_loads *plan)
{
    const rbc_packing_instance *in = &g->packer->instance;
    const int64_t *counts = g->knapsack.counts;
    for (int64_t unplaced = in->placed; unplaced > 0 && choose_load(g);) {
        int64_t units = g->spare[g->knapsack.type];
        for (int32_t k = 0; k < in->kinds; k++)
            if (counts[k] > 0 && g->left[k] / counts[k] < units)
                units = g->left[k] / counts[k];
        for (int32_t k = 0; k < in->kinds; k++) {
            g->left[k] -= units * counts[k];
            unplaced -= units * counts[k];
        }
        g->spare[g->knapsack.type] -= units;
        rbc_loads_add(plan, g->knapsack.type, counts, in->kinds, units);
    }
}

/* With the types from `first` up to `end`. */
static void offer_plan(greedy *g, int32_t first, int32_t end)
{
    const rbc_packing_instance *in = &g->packer->instance;
    memcpy(g->left, in->wanted, sizeof *g->left * in->kinds);
    memcpy(g->spare, in->side.max, sizeof *g->spare * in->side.components);
    for (int32_t t = 0; t < in->side.components; t++)
        g->ratio[t] = t >= first && t < end ? INFINITY : 0;
    rbc_loads plan = {0};
    add_loads(g, &plan);
    rbc_packer_offer(g->packer, &plan, NULL);
    rbc_loads_clear(&plan);
}

static bool fits_every_kind(rbc_packer *packer, int32_t type)
{
    const rbc_packing_instance *in = &packer->instance;
    int32_t k = 0;
    while (k < in->kinds && rbc_fitting(in, k, rbc_type_capacity(in, type), 1) > 0)
        k++;
    packer->work += k;
    return k == in->kinds;
}

void rbc_pack_greedily(rbc_packer *packer, const double *shares)
{
    const rbc_packing_instance *in = &packer->instance;
    rbc_arena *arena = &packer->arena;
    rbc_arena_mark mark = arena->at;
    int64_t *weight = RBC_TAKE(arena, int64_t, in->kinds);
    greedy g = {packer, .left = RBC_TAKE(arena, int64_t, in->kinds),
                .spare = RBC_TAKE(arena, int64_t, in->side.components),
                .ratio = RBC_TAKE(arena, double, in->side.components)};
    g.knapsack = (rbc_knapsack){0, weight, g.left, RBC_TAKE(arena, int64_t, in->kinds)};
    if (!weight || !g.left || !g.spare || !g.ratio || !g.knapsack.counts)
        return;
    double largest = 0;
    for (int32_t k = 0; k < in->kinds; k++)
        largest = fmax(largest, shares[k]);
    for (int32_t k = 0; k < in->kinds; k++)
        weight[k] = 1 + (int64_t)(pow(shares[k] / largest, BULK_POWER) * LARGEST_WEIGHT);
    offer_plan(&g, 0, in->side.components);
    /* Filling knows no rules, but one type alone breaks neither `max_kinds` nor an exclusion. */
    bool may_clash = in->side.rules || in->side.max_kinds != RBC_UNLIMITED;
    for (int32_t t = 0, tries = 0; may_clash && !packer->found && t < in->side.components &&
                                   tries < MOST_SINGLE_TYPES && !rbc_packer_halted(packer);
         t++) {
        if (!fits_every_kind(packer, t))
            continue;
        offer_plan(&g, t, t + 1);
        tries++;
    }
    rbc_arena_release(arena, mark);
}
