#include "engine/packing/generation.h"

#include "engine/packing/knapsack.h"

enum {
    WEIGHT_BITS = 32, /* a load of a million items is then still exact in doubles */
    ENOUGH_LOADS = 4  /* from exact searches in one round: the duals that follow will differ */
};

/* Returns the shift. */
static int round_duals(const rbc_master *master, int64_t *weight)
{
    int32_t kinds = master->packer->instance.kinds;
    double largest = 0;
    for (int32_t k = 0; k < kinds; k++)
        largest = rbc_max(largest, master->left[k] > 0 ? master->dual[k] : 0);
    bool is_usable = largest > 0x1p-30 && isfinite(largest);
    int shift = is_usable ? WEIGHT_BITS - 1 - ilogb(largest) : 0;
    for (int32_t k = 0; k < kinds; k++)
        weight[k] = is_usable && master->left[k] > 0 && master->dual[k] > 0
                        ? (int64_t)ldexp(master->dual[k], shift)
                        : 0;
    return shift;
}

typedef struct {
    rbc_master *master;
    rbc_knapsack knapsack;
    int shift;
    int32_t next; /* the type at which the exact searches go on */
} pricing;

/* Returns whether the knapsack's load is new. */
static bool add_load(rbc_packer *packer, const rbc_knapsack *knapsack)
{
    int32_t known = packer->pool.count;
    return rbc_loads_add(&packer->pool, knapsack->type, knapsack->counts, packer->instance.kinds,
                         0) == known;
}

static bool is_wanted(const pricing *p, rbc_wide worth)
{
    return rbc_master_wants(p->master, p->knapsack.type,
                            ldexp(rbc_wide_to_double(worth), -p->shift));
}

static int price_greedily(pricing *p)
{
    rbc_packer *packer = p->master->packer;
    int added = 0;
    for (int32_t t = 0; t < packer->instance.side.components && !rbc_packer_halted(packer); t++) {
        p->knapsack.type = t;
        if (p->master->hurdle[t] < INFINITY &&
            is_wanted(p, rbc_fill_greedily(packer, &p->knapsack)))
            added += add_load(packer, &p->knapsack);
    }
    return added;
}

static int price_exactly(pricing *p, rbc_pricing_effort effort)
{
    const double margin = 1e-6; /* a load that gains less is not worth a round */
    rbc_packer *packer = p->master->packer;
    int32_t types = packer->instance.side.components;
    int added = 0;
    for (int32_t tried = 0; tried < types && added < ENOUGH_LOADS && packer->work < effort.until &&
                            !rbc_packer_halted(packer);
         tried++) {
        p->knapsack.type = p->next;
        p->next = (p->next + 1) % types;
        double hurdle = p->master->hurdle[p->knapsack.type];
        rbc_wide floor = rbc_whole_below(ldexp(rbc_max(hurdle, 0) * (1 + margin), p->shift)), most;
        if (rbc_fill_exactly(packer, &p->knapsack, floor, effort.knapsack, &most))
            added += add_load(packer, &p->knapsack);
    }
    return added;
}

bool rbc_generate_loads(rbc_master *master, rbc_pricing_effort effort)
{
    rbc_packer *packer = master->packer;
    rbc_arena_mark mark = packer->arena.at;
    int64_t *weight = RBC_TAKE(&packer->arena, int64_t, packer->instance.kinds);
    pricing p = {master, .knapsack = {0, weight, master->left,
                                      RBC_TAKE(&packer->arena, int64_t, packer->instance.kinds)}};
    bool is_solved;
    while ((is_solved = rbc_master_solve(master)) && packer->work < effort.until) {
        rbc_packer_count(packer, RBC_PRICING_ROUNDS, 1);
        p.shift = round_duals(master, weight);
        if (price_greedily(&p) == 0 && (effort.knapsack == 0 || price_exactly(&p, effort) == 0))
            break;
    }
    rbc_arena_release(&packer->arena, mark);
    return is_solved;
}

bool rbc_weigh(rbc_master *master, int64_t effort, rbc_worth_row *row)
{
    rbc_packer *packer = master->packer;
    const rbc_packing_instance *in = &packer->instance;
    row->shift = round_duals(master, row->weight);
    row->total = 0;
    for (int32_t k = 0; k < in->kinds; k++)
        row->total += (rbc_wide)row->weight[k] * in->wanted[k];
    rbc_arena_mark mark = packer->arena.at;
    rbc_knapsack knapsack = {0, row->weight, in->wanted,
                             RBC_TAKE(&packer->arena, int64_t, in->kinds)};
    for (; knapsack.type < in->side.components && !rbc_packer_halted(packer); knapsack.type++) {
        rbc_wide known = rbc_fill_greedily(packer, &knapsack);
        rbc_fill_exactly(packer, &knapsack, known, effort, &row->most[knapsack.type]);
    }
    rbc_arena_release(&packer->arena, mark);
    return !rbc_packer_halted(packer);
}
