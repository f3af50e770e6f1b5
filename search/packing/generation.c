/* Column generation, and the weights that it leaves.
 *
 * Give each kind any weight that is not negative. If no load of a type is worth more than `most`,
 * then every fleet that holds the items has
 *
 *     the sum of most[type] * count[type] >= the weight of all the items
 *
 * All of that is in whole numbers, and `most` is proved by the exact search. The LP only suggests
 * the weights, so every bound of a packing rests on such rows and on nothing in floating point. */
#include "search/packing/lp_parts.h"

#include "search/packing/parts.h"

enum {
    QUICK_EFFORT = 25000, /* for the best load of a type that the LP has no use for */
    WEIGHT_BITS = 32,     /* a load of a million items is then still exact in doubles */
    ENOUGH_LOADS = 4      /* from exact searches in one round: the duals that follow will differ */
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

/* A load that is worth no more than this is not worth a round. */
static rbc_wide floor_of(const rbc_master *master, int32_t type, int shift)
{
    const double margin = 1e-6;
    return rbc_whole_below(ldexp(rbc_max(master->threshold[type], 0) * (1 + margin), shift));
}

typedef struct {
    rbc_master *master;
    rbc_knapsack knapsack;
    int shift;
    int32_t next[2]; /* the unused and the used type at which the exact searches go on */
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
        if (p->master->threshold[t] < INFINITY &&
            is_wanted(p, rbc_fill_greedily(packer, &p->knapsack)))
            added += add_load(packer, &p->knapsack);
    }
    return added;
}

/* A load in the basis is worth just its threshold, so the least gain will do. */
static int price_by_exchange(pricing *p)
{
    const rbc_master *master = p->master;
    rbc_packer *packer = master->packer;
    int added = 0;
    for (int c = 0; c < master->columns && !rbc_packer_halted(packer); c++) {
        p->knapsack.type = rbc_master_type_in(master, c);
        if (p->knapsack.type < 0)
            continue;
        rbc_loads_spread(&packer->pool, master->load[c], master->left, p->knapsack.counts,
                         packer->instance.kinds);
        if (is_wanted(p, rbc_improve_load(packer, &p->knapsack)))
            added += add_load(packer, &p->knapsack);
    }
    return added;
}

static bool is_used(const rbc_master *master, int32_t type)
{
    for (int c = 0; c < master->columns; c++)
        if (rbc_master_type_in(master, c) == type)
            return true;
    return false;
}

/* Of the types that the LP uses, or of the others, which seldom have anything to offer. */
static int price_exactly(pricing *p, rbc_pricing_effort effort, bool used)
{
    rbc_packer *packer = p->master->packer;
    int32_t types = packer->instance.side.components, *next = &p->next[used];
    int added = 0;
    for (int32_t tried = 0; tried < types && added < ENOUGH_LOADS && packer->work < effort.until &&
                            !rbc_packer_halted(packer);
         tried++) {
        p->knapsack.type = *next;
        *next = (*next + 1) % types;
        if (is_used(p->master, p->knapsack.type) != used)
            continue;
        rbc_wide floor = floor_of(p->master, p->knapsack.type, p->shift), most;
        if (rbc_fill_exactly(packer, &p->knapsack, floor, effort.knapsack, &most))
            added += add_load(packer, &p->knapsack);
    }
    return added;
}

/* Each way is tried only if the cheaper ones have found nothing. */
static bool price(pricing *p, rbc_pricing_effort effort)
{
    if (price_greedily(p) > 0 || price_by_exchange(p) > 0)
        return true;
    return effort.knapsack > 0 && (price_exactly(p, effort, true) > 0 ||
                                   (!effort.only_used && price_exactly(p, effort, false) > 0));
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
        if (!price(&p, effort))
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
    row->is_tight = true;
    for (int32_t k = 0; k < in->kinds; k++)
        row->total += (rbc_wide)row->weight[k] * in->wanted[k];
    rbc_arena_mark mark = packer->arena.at;
    rbc_knapsack knapsack = {0, row->weight, in->wanted,
                             RBC_TAKE(&packer->arena, int64_t, in->kinds)};
    for (; knapsack.type < in->side.components && !rbc_packer_halted(packer); knapsack.type++) {
        rbc_wide *most = &row->most[knapsack.type],
                 floor = floor_of(master, knapsack.type, row->shift), less;
        rbc_fill_exactly(packer, &knapsack, rbc_fill_greedily(packer, &knapsack), QUICK_EFFORT,
                         most);
        if (*most > floor) {
            if (rbc_fill_exactly(packer, &knapsack, floor, effort, &less))
                add_load(packer, &knapsack);
            *most = less < *most ? less : *most;
        }
        row->is_tight &= *most <= floor;
    }
    rbc_arena_release(&packer->arena, mark);
    return !rbc_packer_halted(packer);
}
