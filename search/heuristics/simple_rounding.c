#include "search/heuristics/simple_rounding.h"

#include "search/heuristics/repair.h"

#include <string.h>

#define LP_NOISE 1e-9 /* a value no further above a whole number stands for that */

/* Sets the `units` of each column that alone make up for every `lack`, or infinity. */
RBC_INLINE void measure_lack(const rbc_problem *problem, const double *point, double *lack,
                             double *units)
{
    memset(units, 0, sizeof *units * problem->stride);
    for (int i = 0; i < problem->constraints; i++) {
        const double *row = rbc_problem_row(problem, i);
        lack[i] = problem->need[i] - rbc_dot(row, point, problem->stride);
        for (int j = 0; lack[i] > 0 && j < problem->stride; j += RBC_LANES) {
            rbc_lanes entry = RBC_AT(row + j);
            rbc_lanes enough = rbc_select(entry > 0, lack[i] / entry, rbc_spread(INFINITY));
            RBC_AT(units + j) = rbc_larger(RBC_AT(units + j), enough);
        }
    }
}

RBC_INLINE bool makes_up(const rbc_problem *problem, int j, double units, const double *lack)
{
    for (int i = 0; i < problem->constraints; i++)
        if (rbc_problem_row(problem, i)[j] * units < lack[i])
            return false;
    return true;
}

RBC_INLINE void complete(rbc_search *search, const rbc_problem *problem, double *point,
                         double *lack, double *units)
{
    double room =
        rbc_problem_cutoff(search, problem) - rbc_dot(point, problem->price, problem->stride) + 0.5;
    if (room <= 0)
        return;
    measure_lack(problem, point, lack, units);
    search->work += (int64_t)problem->constraints * problem->stride / 2;
    int best = -1;
    for (int j = 0; j < problem->columns; j++) {
        units[j] = ceil(units[j]);
        if (units[j] * problem->price[j] < room &&
            point[j] + units[j] <= rbc_min(problem->upper[j], RBC_EXACT_BELOW) &&
            makes_up(problem, j, units[j], lack)) {
            best = j;
            room = units[j] * problem->price[j];
        }
    }
    if (best < 0)
        return;
    point[best] += units[best];
    rbc_problem_expand(search, problem, point, search->point);
    rbc_search_offer(search);
}

void rbc_round_up(rbc_search *search, const rbc_node *node)
{
    const rbc_problem *problem = node->problem;
    rbc_arena_mark mark = search->arena.at;
    double *point = RBC_TAKE(&search->arena, double, problem->stride);
    if (!point)
        return;
    rbc_node_values(node, point);
    bool countable = true;
    for (int j = 0; j < problem->columns; j++) {
        point[j] = ceil(point[j] - LP_NOISE);
        countable &= fabs(point[j]) < RBC_EXACT_BELOW;
    }
    if (countable) {
        rbc_problem_expand(search, problem, point, search->point);
        rbc_search_try(search);
    }
    rbc_arena_release(&search->arena, mark);
}

RBC_VECTORISED void rbc_simple_rounding(rbc_search *search, const rbc_node *node)
{
    const rbc_problem *problem = node->problem;
    if (problem->levels > 0) {
        rbc_round_up(search, node);
        return;
    }
    if (!problem->matrix) {
        rbc_repair_node(search, node);
        return;
    }
    rbc_arena_mark mark = search->arena.at;
    double *point = RBC_TAKE(&search->arena, double, problem->stride);
    double *units = RBC_TAKE(&search->arena, double, problem->stride);
    double *lack = RBC_TAKE(&search->arena, double, problem->constraints + 1);
    for (int nearest = 0; nearest < 2 && !search->arena.failed; nearest++) {
        rbc_node_values(node, point);
        bool countable = true;
        for (int j = 0; j < problem->columns; j++) {
            point[j] = floor(point[j] + (nearest ? 0.5 : 1e-6));
            countable &= fabs(point[j]) < RBC_EXACT_BELOW;
        }
        if (countable)
            complete(search, problem, point, lack, units);
    }
    rbc_arena_release(&search->arena, mark);
}
