/* Lists every load that a plan may need, given a floor on the worth of each type's loads. */
#define _GNU_SOURCE /* NOLINT: without it, glibc hides qsort_r() of POSIX.1-2024 */

#include "search/packing/parts.h"

#include "search/lp/node.h"

#include <stdlib.h>

/* Of the magnitudes in a bound. It is far more than rounding can add up to over 2000 terms. */
#define SAFETY 1e-10

enum {
    BUCKETS = 256,             /* into which a table divides a dimension */
    MOST_TABLES = 4,           /* each is looked up at every step */
    MOST_COUNTED = 12,         /* of a kind in a table; more are taken as any number */
    WORK_BEFORE_TABLES = 30000 /* about what they cost */
};

/* The rates miss that room is often too small to be of use. A table knows that for one dimension:
 * per place in the order and bucket of room, the most that the kinds from there on are worth, less
 * their other sizes at the rates. Sizes are rounded down, so it errs on the high side. */
typedef struct {
    int32_t dimension;
    int64_t step; /* the room in one bucket */
    double *most;
} table;

/* With any rates per dimension that are not negative, a load is worth no more than the room at
 * those rates, plus the `margin` of each item: its weight less its size at those rates. */
typedef struct {
    rbc_packer *packer;
    const rbc_packing_instance *in;
    const rbc_listing *listing;
    rbc_loads *loads;
    int64_t until;
    rbc_search search; /* for the LP that suggests the rates */

    int32_t type, count;
    int32_t *order;  /* the kinds that fit, by falling margin */
    double *margin;  /* per kind */
    int64_t *counts; /* per kind */
    int64_t room[RBC_MAX_DIMENSIONS];
    double rate[RBC_MAX_DIMENSIONS];
    table tables[MOST_TABLES];
    int table_count;
    int64_t tables_due; /* the work at which to make them */
} lister;

/* The duals of the knapsack's LP, in which the items that are left out cost their weights. */
static void suggest_rates(lister *l)
{
    const rbc_packing_instance *in = l->in;
    memset(l->rate, 0, sizeof l->rate);
    rbc_arena_release(&l->search.arena, (rbc_arena_mark){0});
    rbc_problem *problem = rbc_problem_create(&l->search.arena, l->count, in->dimensions, true);
    if (!problem)
        return;
    problem->rows = problem->constraints = in->dimensions;
    memset(problem->matrix, 0, sizeof(double) * problem->rows * problem->stride);
    for (int32_t c = 0; c < l->count; c++) {
        problem->price[c] = (double)l->listing->weight[l->order[c]];
        problem->upper[c] = (double)rbc_fitting(in, l->order[c], l->room, RBC_UNLIMITED);
    }
    for (int32_t d = 0; d < in->dimensions; d++) {
        double *row = rbc_problem_row(problem, d);
        for (int32_t c = 0; c < l->count; c++)
            row[c] = (double)rbc_kind_size(in, l->order[c])[d];
        problem->need[d] = rbc_dot(row, problem->upper, problem->stride) - (double)l->room[d];
        rbc_problem_row_changed(problem, d);
    }
    rbc_node node;
    if (!rbc_node_start(&l->search, problem, &node))
        return;
    rbc_node_solve(&l->search, &node, INFINITY, &(rbc_dual_step){0});
    for (int k = 0; k < node.width; k++)
        if (node.nonbasic[k] < 0 && node.reduced[k] > 0 && isfinite(node.reduced[k]))
            l->rate[~node.nonbasic[k]] = node.reduced[k] * problem->scale[~node.nonbasic[k]];
}

static double at_rates(const lister *l, const int64_t *amounts)
{
    double sum = 0;
    for (int32_t d = 0; d < l->in->dimensions; d++)
        sum += l->rate[d] * (double)amounts[d];
    return sum;
}

static void fill_table(lister *l, table *t)
{
    memset(t->most + (size_t)l->count * BUCKETS, 0, sizeof *t->most * BUCKETS);
    for (int32_t c = l->count - 1; c >= 0; c--) {
        int32_t k = l->order[c];
        int64_t size = rbc_kind_size(l->in, k)[t->dimension], buckets = size / t->step;
        int64_t count = rbc_fitting(l->in, k, rbc_type_capacity(l->in, l->type), RBC_UNLIMITED);
        double value = rbc_max(l->margin[k] + l->rate[t->dimension] * (double)size, 0);
        double *row = t->most + (size_t)c * BUCKETS;
        const double *next = row + BUCKETS;
        for (int b = 0; b < BUCKETS; b++)
            row[b] = next[b] + (buckets == 0 ? (double)count * value : 0);
        for (int64_t b = buckets; buckets > 0 && count > MOST_COUNTED && b < BUCKETS; b++)
            row[b] = rbc_max(row[b], row[b - buckets] + value);
        for (int64_t n = 1; buckets > 0 && count <= MOST_COUNTED && n <= count; n++)
            for (int64_t b = n * buckets; b < BUCKETS; b++)
                row[b] = rbc_max(row[b], next[b - n * buckets] + (double)n * value);
    }
    l->packer->work += l->count * BUCKETS;
}

/* For the dimensions that have a rate, and then for others. */
static void make_tables(lister *l)
{
    l->tables_due = INT64_MAX;
    for (int with_rate = 1; with_rate >= 0; with_rate--) {
        for (int32_t d = 0; d < l->in->dimensions && l->table_count < MOST_TABLES; d++) {
            if ((l->rate[d] > 0) != with_rate)
                continue;
            table *t = &l->tables[l->table_count];
            *t = (table){d, rbc_type_capacity(l->in, l->type)[d] / BUCKETS + 1,
                         RBC_TAKE(&l->search.arena, double, (size_t)(l->count + 1) * BUCKETS)};
            if (!t->most)
                return;
            fill_table(l, t);
            l->table_count++;
        }
    }
}

/* Whether the kinds from place `first` on may still bring the load up to its floor. */
static bool passes_tables(const lister *l, int32_t first, double slack)
{
    for (const table *t = l->tables; t < l->tables + l->table_count; t++) {
        int64_t room = l->room[t->dimension];
        if (slack - l->rate[t->dimension] * (double)room +
                t->most[(size_t)first * BUCKETS + room / t->step] <
            0)
            return false;
    }
    return true;
}

/* A load to which nothing can be added, and which no earlier type can take over. */
static bool is_needed(const lister *l)
{
    const rbc_packing_instance *in = l->in;
    for (int32_t c = l->count - 1; c >= 0; c--)
        if (l->counts[l->order[c]] < in->most[l->order[c]] &&
            rbc_fitting(in, l->order[c], l->room, 1) > 0)
            return false;
    int64_t used[RBC_MAX_DIMENSIONS];
    for (int32_t d = 0; d < in->dimensions; d++)
        used[d] = rbc_type_capacity(in, l->type)[d] - l->room[d];
    l->packer->work += 2 * l->type;
    return rbc_cheapest_holder(in, l->type, used) == l->type;
}

/* Lists the loads that add kinds from place `first` on. `slack` is what the bound exceeds the floor
 * by, with the margins of the items so far. Returns false to give up. */
static bool extend(lister *l, int32_t first, rbc_wide worth, double slack)
{
    const rbc_packing_instance *in = l->in;
    l->packer->work += 10;
    if (l->packer->work > l->tables_due)
        make_tables(l);
    if (!passes_tables(l, first, slack))
        return l->packer->work <= l->until;
    l->packer->work += 20 + 4 * (l->count - first);
    if (l->packer->work > l->until || rbc_packer_halted(l->packer))
        return false;
    bool is_last = true;
    double later = 0; /* the most that the kinds after this one can add */
    for (int32_t c = l->count - 1; c >= first; c--) {
        int32_t k = l->order[c];
        int64_t most = rbc_fitting(in, k, l->room, RBC_UNLIMITED);
        is_last &= most == 0;
        double margin = l->margin[k];
        for (int64_t step = 0; step < most; step++) {
            int64_t count = margin > 0 ? most - step : step + 1; /* so that the bound falls */
            if (slack + later + (double)count * margin < 0)
                break;
            rbc_take_room(in, k, l->counts[k] = count, l->room);
            bool goes_on = extend(l, c + 1, worth + (rbc_wide)count * l->listing->weight[k],
                                  slack + (double)count * margin);
            rbc_take_room(in, k, -count, l->room);
            l->counts[k] = 0;
            if (!goes_on)
                return false;
        }
        later += (double)most * rbc_max(margin, 0);
    }
    if (is_last && first > 0 && worth >= l->listing->floors[l->type] && is_needed(l))
        rbc_loads_add(l->loads, l->type, l->counts, in->kinds, 0);
    return l->loads->count <= l->listing->most_loads && !l->loads->failed;
}

static int by_margin(const void *a, const void *b, void *context)
{
    const double *margin = context;
    int32_t left = *(const int32_t *)a, right = *(const int32_t *)b;
    if (margin[left] != margin[right])
        return margin[left] > margin[right] ? -1 : 1;
    return left - right;
}

static bool list_type(lister *l)
{
    const rbc_packing_instance *in = l->in;
    rbc_wide floor = l->listing->floors[l->type];
    if (floor == RBC_WIDE_MAX || in->side.max[l->type] == 0)
        return true;
    memcpy(l->room, rbc_type_capacity(in, l->type), sizeof *l->room * in->dimensions);
    l->count = 0;
    for (int32_t k = 0; k < in->kinds; k++)
        if (rbc_fitting(in, k, l->room, 1) > 0)
            l->order[l->count++] = k;
    if (l->count == 0)
        return true;
    suggest_rates(l);
    double room = at_rates(l, l->room), magnitude = room + fabs(rbc_wide_to_double(floor));
    for (int32_t c = 0; c < l->count; c++) {
        int32_t k = l->order[c];
        double weight = (double)l->listing->weight[k], size = at_rates(l, rbc_kind_size(in, k));
        l->margin[k] = weight - size;
        magnitude += (weight + size) * (double)rbc_fitting(in, k, l->room, RBC_UNLIMITED);
    }
    qsort_r(l->order, l->count, sizeof *l->order, by_margin, l->margin);
    l->packer->work += 100 * l->count;
    l->table_count = 0;
    l->tables_due = l->packer->work + WORK_BEFORE_TABLES;
    return extend(l, 0, 0, room - rbc_wide_to_double(floor) + SAFETY * magnitude);
}

bool rbc_list_loads(rbc_packer *packer, const rbc_listing *listing, rbc_loads *loads)
{
    const rbc_packing_instance *in = &packer->instance;
    rbc_arena *arena = &packer->arena;
    rbc_arena_mark mark = arena->at;
    lister l = {packer,
                in,
                listing,
                loads,
                .until = packer->work + listing->effort,
                .search = {.work_limit = INT64_MAX, .next_poll = INT64_MAX},
                .order = RBC_TAKE(arena, int32_t, in->kinds),
                .margin = RBC_TAKE(arena, double, in->kinds),
                .counts = RBC_TAKE_ZEROS(arena, int64_t, in->kinds)};
    rbc_loads_reset(loads);
    bool is_complete = !arena->failed;
    for (; is_complete && l.type < in->side.components; l.type++)
        is_complete = list_type(&l);
    arena->failed |= l.search.arena.failed || loads->failed;
    rbc_arena_clear(&l.search.arena);
    rbc_arena_clear(&l.search.scratch);
    rbc_arena_release(arena, mark);
    return is_complete;
}
