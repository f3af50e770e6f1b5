#include "search/enumerate/dual_cache.h"

#include <string.h>

/* A rate is kept this far from 0, beside its terms, so that dividing by it leaves some digits. */
#define LEAST_RATE 1e-7

enum { MOST_COLUMNS = 512 };

rbc_dual_cache *rbc_dual_cache_create(rbc_arena *memory, const rbc_problem *problem)
{
    if (RBC_RESIDUAL_NEED + problem->rows > RBC_RESIDUAL_SIZE || problem->columns > MOST_COLUMNS ||
        problem->clauses.count > 0 || !problem->exact_prices || !problem->matrix)
        return NULL;
    rbc_dual_cache *dual_cache = RBC_TAKE(memory, rbc_dual_cache, 1);
    rbc_level *levels = RBC_TAKE(memory, rbc_level, problem->columns);
    if (memory->failed)
        return NULL;
    *dual_cache =
        (rbc_dual_cache){problem, memory, RBC_RESIDUAL_NEED + problem->rows, .levels = levels};
    for (int j = 0; j < problem->columns; j++) {
        levels[j] = (rbc_level){.unit[RBC_RESIDUAL_MONEY] = problem->price[j]};
        for (int i = 0; i < problem->rows; i++)
            levels[j].unit[RBC_RESIDUAL_NEED + i] = rbc_problem_row(problem, i)[j];
    }
    return dual_cache;
}

typedef struct {
    double least; /* the true rate is no lower */
    double size;  /* the sum of its terms' magnitudes */
} rate;

/* Every valid point has weights . (the residual that it leaves) >= 0. A column's rate is how much
 * one unit lowers that product. */
static rate rate_of(const rbc_dual_cache *dual_cache, const double *weights, int column)
{
    rate r = {0};
    for (int t = 0; t < dual_cache->terms; t++) {
        double term = weights[t] * dual_cache->levels[column].unit[t];
        r.least += term;
        r.size += fabs(term);
    }
    r.least -= (dual_cache->terms + 2) * RBC_ROUNDING * r.size;
    return r;
}

/* Weighs money enough that no unlimited column before `column` has a negative rate. Returns the
 * most that those columns can add to the product, or more: weighing money only raises rates. */
static double raise_money(const rbc_dual_cache *dual_cache, double *weights, int column)
{
    const rbc_problem *problem = dual_cache->problem;
    double added = 0;
    for (int j = 0; j < column; j++) {
        rate r = rate_of(dual_cache, weights, j);
        if (problem->upper[j] == INFINITY && problem->price[j] > 0 && r.least < 1e-13 * r.size) {
            weights[RBC_RESIDUAL_MONEY] += (1e-12 * r.size - r.least) / problem->price[j];
            r = rate_of(dual_cache, weights, j);
        }
        added += r.least < 0 ? -r.least * problem->upper[j] : 0;
    }
    return added * (1 + (column + 2) * RBC_ROUNDING);
}

static double *weight_at(const rbc_dual_cache *dual_cache, int column, int side, int index,
                         int term)
{
    rbc_lanes *block =
        dual_cache->levels[column].blocks[side] + index / RBC_LANES * dual_cache->terms;
    return (double *)(block + term) + index % RBC_LANES;
}

static void append(rbc_dual_cache *dual_cache, int column, int side, const double *weights,
                   double divisor)
{
    rbc_level *level = &dual_cache->levels[column];
    if (!level->blocks[side])
        level->blocks[side] =
            RBC_TAKE(dual_cache->memory, rbc_lanes, RBC_LEVEL_BLOCKS * dual_cache->terms);
    if (!level->blocks[side] || level->count[side] == RBC_LEVEL_BLOCKS * RBC_LANES)
        return;
    int index = level->count[side]++;
    dual_cache->limits++;
    for (int t = 0; t < dual_cache->terms; t++) {
        double weight = weights[t] / divisor;
        dual_cache->largest[t] = rbc_max(dual_cache->largest[t], fabs(weight));
        for (int copy = index; copy < rbc_padded(index + 1); copy++) /* no lane stays empty */
            *weight_at(dual_cache, column, side, copy, t) = weight;
    }
}

void rbc_dual_cache_add(rbc_dual_cache *dual_cache, int column, const double *multipliers)
{
    double weights[RBC_RESIDUAL_SIZE] = {0};
    for (int t = 0; t < dual_cache->terms; t++)
        if (t != RBC_RESIDUAL_ONE && multipliers[t] > 1e-60 && multipliers[t] < 1e60)
            weights[t] = t == RBC_RESIDUAL_MONEY ? multipliers[t] : -multipliers[t];
    weights[RBC_RESIDUAL_ONE] = raise_money(dual_cache, weights, column);
    rate own = rate_of(dual_cache, weights, column);
    if (own.size == 0 || weights[RBC_RESIDUAL_ONE] == INFINITY)
        return;
    /* Counts are never negative, so a lower rate is safe. */
    double least = LEAST_RATE * own.size;
    bool from_below = own.least < least;
    append(dual_cache, column, from_below, weights,
           from_below ? rbc_max(-own.least, least) : own.least);
}

void rbc_dual_cache_read(const rbc_dual_cache *dual_cache, int column, int side, int index,
                         double *multipliers)
{
    memset(multipliers, 0, sizeof *multipliers * RBC_RESIDUAL_SIZE);
    for (int t = 0; t < dual_cache->terms; t++)
        multipliers[t] = fabs(*weight_at(dual_cache, column, side, index, t));
}
