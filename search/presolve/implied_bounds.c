#include "search/presolve/implied_bounds.h"

#include "search/lp/safe_bound.h"

#include <string.h>

/* Its last row asks for a sum of 1. */
static rbc_problem *describe_directions(rbc_search *search, const rbc_node *node)
{
    const rbc_problem *problem = node->problem;
    int sum = problem->constraints;
    rbc_arena *arena = &search->arena;
    rbc_problem *directions = rbc_problem_create(arena, problem->columns, sum + 1, problem->matrix);
    if (!directions)
        return NULL;
    if (problem->matrix)
        memcpy(directions->matrix, problem->matrix, sizeof(double) * sum * problem->stride);
    else if ((directions->sparse = RBC_TAKE(arena, rbc_row, sum + 1)))
        memcpy(directions->sparse, problem->sparse, sizeof(rbc_row) * sum);
    else
        return NULL;
    directions->rows = directions->constraints = sum;
    memcpy(directions->scale, problem->scale, sizeof(double) * sum);
    memset(directions->need, 0, sizeof(double) * sum);
    for (int j = 0; j < problem->columns; j++) {
        directions->price[j] = node->upper[j] == INFINITY;
        directions->upper[j] = node->upper[j] == INFINITY ? INFINITY : 0;
    }
    return rbc_problem_add_cut(arena, directions, directions->price, 1) ? directions : NULL;
}

static void apply_ray(rbc_search *search, rbc_problem *directions, rbc_node ray, rbc_dual_step step,
                      rbc_node *node)
{
    const rbc_problem *problem = node->problem;
    double *rates = RBC_TAKE(&search->arena, double, problem->stride);
    if (!rates)
        return;
    /* The same multipliers, on the real needs and the real box, and without the last row. */
    int sum = problem->constraints;
    memcpy(directions->need, problem->need, sizeof(double) * sum);
    rbc_row last = rbc_problem_entries(directions, sum);
    memset(last.entry, 0, sizeof *last.entry * last.length);
    directions->need[sum] = 0;
    ray.lower = node->lower;
    ray.upper = node->upper;
    double room = rbc_max(-rbc_safe_ray(search, &ray, step, rates), 0) * (1 + 4 * RBC_ROUNDING);
    for (int j = 0; j < problem->columns; j++) {
        if (node->upper[j] < INFINITY || !(rates[j] > 0))
            continue;
        double upper = node->lower[j] + floor(room / rates[j]);
        if (j < problem->levels)
            upper = ceil(upper) + 2; /* one for the fraction, and one for rounding */
        if (upper < 0x1p50)
            rbc_node_narrow(node, j, node->lower[j], upper);
    }
}

void rbc_imply_upper_bounds(rbc_search *search, rbc_node *node)
{
    rbc_arena_mark mark = search->arena.at;
    rbc_problem *directions = describe_directions(search, node);
    rbc_node ray;
    rbc_dual_step step;
    if (directions && rbc_node_start(search, directions, &ray) && rbc_search_step(search) &&
        rbc_node_solve(search, &ray, INFINITY, &step) == RBC_LP_BEYOND && step.row >= 0)
        apply_ray(search, directions, ray, step, node);
    rbc_arena_release(&search->arena, mark);
}

/* By how much row i can ask an unlimited column to exceed another, or its own lower bound. Infinite
 * if the row ties such columns in any other way. */
static double widest_difference(const rbc_problem *problem, int i)
{
    rbc_row row = rbc_problem_entries(problem, i);
    double shortfall = problem->need[i], size = fabs(shortfall);
    double least_provided = INFINITY, consumed = 0;
    int providers = 0, consumers = 0;
    for (int e = 0; e < row.length; e++) {
        int32_t j = rbc_row_column(row, e);
        double entry = row.entry[e];
        bool is_unlimited = problem->upper[j] == INFINITY;
        double least = entry * (entry < 0 && !is_unlimited ? problem->upper : problem->lower)[j];
        shortfall -= least;
        size += fabs(least);
        if (is_unlimited && entry > 0) {
            providers++;
            least_provided = rbc_min(least_provided, entry);
        } else if (is_unlimited && entry < 0) {
            consumers++;
            consumed = -entry;
        }
    }
    if (providers == 0)
        return 0;
    bool is_difference = providers == 1 && consumers == 1 && consumed == least_provided;
    bool is_exact = problem->doubt[i] == 0 && size < RBC_EXACT_BELOW;
    return is_exact && (consumers == 0 || is_difference) ? floor(shortfall / least_provided) + 1
                                                         : INFINITY;
}

void rbc_bound_differences(rbc_search *search, rbc_problem *problem)
{
    int unlimited = 0;
    for (int j = 0; j < problem->columns; j++) {
        if (problem->upper[j] < INFINITY)
            continue;
        if (j < problem->levels || !search->program.column[problem->origin[j]].may_shrink)
            return;
        unlimited++;
    }
    double widest = 0;
    for (int i = 0; unlimited > 0 && i < problem->constraints && widest < INFINITY; i++) {
        if (problem->need[i] > -INFINITY)
            widest = rbc_max(widest, widest_difference(problem, i));
        search->work += 2 * rbc_problem_entries(problem, i).length;
    }
    for (int j = 0; unlimited > 0 && j < problem->columns; j++)
        if (problem->upper[j] == INFINITY && problem->lower[j] + unlimited * widest < 0x1p50)
            problem->upper[j] = problem->lower[j] + unlimited * widest;
}
