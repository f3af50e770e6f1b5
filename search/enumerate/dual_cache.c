#include "search/enumerate/dual_cache.h"

#include <string.h>

/* A rate is kept this far from 0, beside its terms, so that dividing by it leaves some digits. */
#define LEAST_RATE 1e-7

enum { MOST_COLUMNS = 512 };

rbc_ladder *rbc_ladder_create(rbc_arena *memory, const rbc_problem *problem)
{
    if (RBC_STATE_NEED + problem->rows > RBC_STATE_SIZE || problem->columns > MOST_COLUMNS ||
        problem->clauses.count > 0 || !problem->exact_prices)
        return NULL;
    rbc_ladder *ladder = RBC_TAKE(memory, rbc_ladder, 1);
    rbc_rung *rungs = RBC_TAKE(memory, rbc_rung, problem->columns);
    if (memory->failed)
        return NULL;
    *ladder = (rbc_ladder){problem, memory, RBC_STATE_NEED + problem->rows, .rungs = rungs};
    for (int j = 0; j < problem->columns; j++) {
        rungs[j] = (rbc_rung){.unit[RBC_STATE_MONEY] = problem->price[j]};
        for (int i = 0; i < problem->rows; i++)
            rungs[j].unit[RBC_STATE_NEED + i] = rbc_problem_row(problem, i)[j];
    }
    return ladder;
}

typedef struct {
    double least; /* the true rate is no lower */
    double size;  /* the sum of its terms' magnitudes */
} rate;

/* Every valid point has weights . (the state that it leaves) >= 0. A column's rate is how much one
 * unit lowers that product. */
static rate rate_of(const rbc_ladder *ladder, const double *weights, int column)
{
    rate r = {0};
    for (int t = 0; t < ladder->terms; t++) {
        double term = weights[t] * ladder->rungs[column].unit[t];
        r.least += term;
        r.size += fabs(term);
    }
    r.least -= (ladder->terms + 2) * RBC_ROUNDING * r.size;
    return r;
}

/* Weighs money enough that no unlimited column before `column` has a negative rate. */
static void raise_money(const rbc_ladder *ladder, double *weights, int column)
{
    const rbc_problem *problem = ladder->problem;
    for (int j = 0; j < column; j++) {
        rate r = rate_of(ladder, weights, j);
        if (problem->upper[j] == INFINITY && problem->price[j] > 0 && r.least < 1e-13 * r.size)
            weights[RBC_STATE_MONEY] += (1e-12 * r.size - r.least) / problem->price[j];
    }
}

/* The most that the columns before `column` can add to the product, or more. */
static double most_added(const rbc_ladder *ladder, const double *weights, int column)
{
    double sum = 0;
    for (int j = 0; j < column; j++) {
        double least = rate_of(ladder, weights, j).least;
        sum += least < 0 ? -least * ladder->problem->upper[j] : 0;
    }
    return sum * (1 + (column + 2) * RBC_ROUNDING);
}

static double *weight_at(const rbc_ladder *ladder, int column, int side, int index, int term)
{
    rbc_lanes *block = ladder->rungs[column].blocks[side] + index / RBC_LANES * ladder->terms;
    return (double *)(block + term) + index % RBC_LANES;
}

static void append(rbc_ladder *ladder, int column, int side, const double *weights, double divisor)
{
    rbc_rung *rung = &ladder->rungs[column];
    if (!rung->blocks[side])
        rung->blocks[side] = RBC_TAKE(ladder->memory, rbc_lanes, RBC_RUNG_BLOCKS * ladder->terms);
    if (!rung->blocks[side] || rung->count[side] == RBC_RUNG_BLOCKS * RBC_LANES)
        return;
    int index = rung->count[side]++;
    ladder->limits++;
    for (int t = 0; t < ladder->terms; t++) {
        double weight = weights[t] / divisor;
        ladder->largest[t] = rbc_max(ladder->largest[t], fabs(weight));
        for (int copy = index; copy < rbc_padded(index + 1); copy++) /* no lane stays empty */
            *weight_at(ladder, column, side, copy, t) = weight;
    }
}

void rbc_ladder_add(rbc_ladder *ladder, int column, const double *multipliers)
{
    double weights[RBC_STATE_SIZE] = {0};
    for (int t = 0; t < ladder->terms; t++)
        if (t != RBC_STATE_ONE && multipliers[t] > 1e-60 && multipliers[t] < 1e60)
            weights[t] = t == RBC_STATE_MONEY ? multipliers[t] : -multipliers[t];
    raise_money(ladder, weights, column);
    weights[RBC_STATE_ONE] = most_added(ladder, weights, column);
    rate own = rate_of(ladder, weights, column);
    if (own.size == 0 || weights[RBC_STATE_ONE] == INFINITY)
        return;
    /* Counts are never negative, so a lower rate is safe. */
    double least = LEAST_RATE * own.size;
    bool from_below = own.least < least;
    append(ladder, column, from_below, weights,
           from_below ? rbc_max(-own.least, least) : own.least);
}

void rbc_ladder_read(const rbc_ladder *ladder, int column, int side, int index, double *multipliers)
{
    memset(multipliers, 0, sizeof *multipliers * RBC_STATE_SIZE);
    for (int t = 0; t < ladder->terms; t++)
        multipliers[t] = fabs(*weight_at(ladder, column, side, index, t));
}
