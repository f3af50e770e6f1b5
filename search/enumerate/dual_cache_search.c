#include "search/enumerate/dual_cache_search.h"

#include "search/lp/safe_bound.h"

#include <string.h>

/* A column that nothing limits ends the enumeration if it could pass this. */
#define MOST_COUNT 0x1p20

typedef struct {
    rbc_lanes lanes[RBC_RESIDUAL_SIZE / RBC_LANES];
} residual;

/* A column that the box allows to be positive. */
typedef struct {
    double rate; /* its reduced cost, or less; 0 if it must be positive */
    double lower, upper;
    const rbc_level *level;
    int column;
} candidate;

typedef struct {
    rbc_search *search;
    rbc_dual_cache *dual_cache;
    const candidate *end;
    double *counts; /* per column */
    double cutoff;
    double bound; /* of the box; a point costs this plus rate * count for each candidate, or more */
    double error; /* of any limit */
    residual reach; /* no residual has larger magnitudes */
} enumeration;

/* The tightest of one side's limits. */
RBC_INLINE double tightest(const rbc_level *level, int side, int terms, const double *values,
                           double money)
{
    rbc_lanes least = rbc_spread(INFINITY);
    const rbc_lanes *block = level->blocks[side];
    for (int left = level->count[side]; left > 0; left -= RBC_LANES, block += terms) {
        rbc_lanes sum = block[RBC_RESIDUAL_ONE] + money * block[RBC_RESIDUAL_MONEY];
        for (int t = RBC_RESIDUAL_NEED; t < terms; t++)
            sum += values[t] * block[t];
        least = rbc_smaller(least, sum);
    }
    return -rbc_largest_of(-least);
}

/* The duals that end the LP of the columns before `column`. False if it stays within the cutoff. */
static bool refute(const enumeration *c, int column, double *multipliers)
{
    rbc_search *search = c->search;
    const rbc_problem *problem = c->dual_cache->problem;
    double *lower = RBC_TAKE(&search->arena, double, 2 * problem->stride);
    rbc_node node;
    if (!lower || !rbc_node_start(search, problem, &node))
        return false;
    double *upper = lower + problem->stride;
    for (int j = 0; j < problem->columns; j++) {
        lower[j] = j < column ? problem->lower[j] : c->counts[j];
        upper[j] = j < column ? problem->upper[j] : c->counts[j];
    }
    rbc_node_narrow_all(&node, lower, upper);
    rbc_dual_step step;
    rbc_lp_result result = rbc_node_solve(search, &node, INFINITY, &step);
    if (result == RBC_LP_STUCK || (result == RBC_LP_OPTIMAL && node.objective <= c->cutoff + 1e-3))
        return false;
    bool ray = result == RBC_LP_BEYOND;
    multipliers[RBC_RESIDUAL_MONEY] = !ray;
    double *duals = multipliers + RBC_RESIDUAL_NEED;
    for (int k = 0; k < node.width; k++)
        if (node.nonbasic[k] < 0)
            duals[~node.nonbasic[k]] =
                ray ? -step.sign * rbc_node_row(&node, step.row)[k] : node.reduced[k];
    if (ray && node.basic[step.row] < 0)
        duals[~node.basic[step.row]] = step.sign;
    for (int i = 0; i < problem->rows; i++)
        duals[i] *= problem->scale[i];
    return true;
}

static void estimate_error(enumeration *c)
{
    const rbc_dual_cache *dual_cache = c->dual_cache;
    c->error = 0;
    for (int t = 0; t < dual_cache->terms; t++)
        c->error += ((const double *)&c->reach)[t] * dual_cache->largest[t];
    c->error *= (dual_cache->terms + 4) * RBC_ROUNDING;
}

/* `before` is the residual that the candidate's present count was chosen from. */
static void learn(enumeration *c, const candidate *at, const double *before)
{
    double count = c->counts[at->column], money = c->cutoff + before[RBC_RESIDUAL_MONEY];
    int terms = c->dual_cache->terms;
    if (count > tightest(at->level, 0, terms, before, money) ||
        -count > tightest(at->level, 1, terms, before, money))
        return; /* a limit that was learnt meanwhile knows */
    rbc_arena_mark mark = c->search->arena.at;
    double multipliers[RBC_RESIDUAL_SIZE] = {0};
    if (refute(c, at->column, multipliers))
        rbc_dual_cache_add(c->dual_cache, at->column, multipliers);
    rbc_arena_release(&c->search->arena, mark);
    estimate_error(c);
}

static void offer(enumeration *c)
{
    rbc_problem_expand(c->search, c->dual_cache->problem, c->counts, c->search->point);
    rbc_search_offer(c->search);
    c->cutoff = rbc_problem_cutoff(c->search, c->dual_cache->problem);
}

RBC_INLINE void finish(enumeration *c, const double *values)
{
    double worst = -(c->cutoff + values[RBC_RESIDUAL_MONEY]);
    for (int t = RBC_RESIDUAL_NEED; t < c->dual_cache->terms; t++)
        worst = rbc_max(worst, values[t]);
    if (worst <= 0)
        offer(c);
}

/* The residual's money is minus what has been spent, as the cutoff may fall. `extra` is what the
 * counts so far add to the bound. Returns whether every count was tried. */
RBC_VECTORISED static bool descend(enumeration *c, const candidate *at, const residual *from,
                                   double extra)
{
    const double *values = (const double *)from;
    double room = c->cutoff - c->bound - extra;
    while (at->rate > room && at < c->end)
        at++;
    if (at == c->end) {
        finish(c, values);
        return true;
    }
    const rbc_level *level = at->level;
    int terms = c->dual_cache->terms;
    double money = c->cutoff + values[RBC_RESIDUAL_MONEY];
    double most = rbc_min(floor(tightest(level, 0, terms, values, money) + c->error), at->upper);
    double least = rbc_max(ceil(-tightest(level, 1, terms, values, money) - c->error), at->lower);
    rbc_search_count(c->search, RBC_NODES, 1);
    c->search->work += 20 + (level->count[0] + level->count[1]) * terms / 16;
    if (most >= MOST_COUNT && least <= most && at->upper == INFINITY) {
        c->counts[at->column] = MOST_COUNT;
        if (c->dual_cache->learns)
            learn(c, at, values); /* for the next demand */
        return false;
    }
    for (double count = least; count <= most && count * at->rate <= room; count++) {
        residual next;
        for (int b = 0; b < RBC_RESIDUAL_SIZE / RBC_LANES; b++)
            next.lanes[b] = from->lanes[b] - count * RBC_AT(level->unit + b * RBC_LANES);
        c->counts[at->column] = count;
        c->search->work += 6;
        if (rbc_search_halted(c->search) || !descend(c, at + 1, &next, extra + count * at->rate))
            return false;
        if (c->dual_cache->learns)
            learn(c, at, values);
    }
    c->counts[at->column] = 0;
    return true;
}

/* The list ends with a rate of 0, which no node skips. */
RBC_INLINE void list_candidates(enumeration *c, const rbc_node *node, const double *rates,
                                candidate *next)
{
    const rbc_problem *problem = node->problem;
    for (int j = problem->columns - 1; j >= 0; j--) {
        double rate = node->lower[j] > 0 ? 0 : rbc_max(rates[j], 0);
        if (rate > c->cutoff - c->bound || node->upper[j] == 0)
            continue;
        double affordable = problem->price[j] > 0 ? floor(c->cutoff / problem->price[j]) : INFINITY;
        double upper = rbc_min(node->upper[j], affordable);
        *next++ = (candidate){rate, node->lower[j], upper, &c->dual_cache->levels[j], j};
        for (int b = 0; b < RBC_RESIDUAL_SIZE / RBC_LANES; b++)
            c->reach.lanes[b] += (upper < INFINITY ? fabs(upper) : MOST_COUNT) *
                                 rbc_abs(RBC_AT(c->dual_cache->levels[j].unit + b * RBC_LANES));
    }
    *next = (candidate){0};
    c->end = next;
}

RBC_VECTORISED bool rbc_dual_cache_search(rbc_search *search, rbc_dual_cache *dual_cache,
                                          const rbc_node *node)
{
    const rbc_problem *problem = dual_cache->problem;
    rbc_arena *arena = &search->arena;
    double *rates = RBC_TAKE(arena, double, problem->stride);
    candidate *candidates = RBC_TAKE(arena, candidate, problem->columns + 1);
    enumeration c = {search, dual_cache, .counts = RBC_TAKE(arena, double, problem->stride),
                     .cutoff = rbc_problem_cutoff(search, problem)};
    if (arena->failed || c.cutoff == INFINITY)
        return false;
    rbc_search_uses(search, RBC_DUAL_CACHE);
    memset(c.counts, 0, sizeof *c.counts * problem->stride);
    c.bound = rbc_safe_bound(search, node, rates);
    c.bound -= 1e-12 * (fabs(c.bound) + fabs(c.cutoff)); /* for the rounding of `extra` */
    if (c.bound > c.cutoff)
        return true;

    residual start = {0};
    double *values = (double *)&start, *reach = (double *)&c.reach;
    values[RBC_RESIDUAL_ONE] = reach[RBC_RESIDUAL_ONE] = 1;
    reach[RBC_RESIDUAL_MONEY] = fabs(c.cutoff);
    bool exact = true;
    for (int i = 0; i < problem->rows; i++) {
        values[RBC_RESIDUAL_NEED + i] = problem->need[i];
        reach[RBC_RESIDUAL_NEED + i] = fabs(problem->need[i]);
        exact &= problem->doubt[i] == 0;
    }
    list_candidates(&c, node, rates, candidates);
    estimate_error(&c);
    search->work += 100 + 3 * problem->columns;
    return exact && rbc_largest_magnitude(reach, RBC_RESIDUAL_SIZE) < RBC_EXACT_BELOW &&
           descend(&c, candidates, &start, 0);
}
