#include "search/heuristics/from_lp.h"

#include "search/heuristics/dive.h"
#include "search/heuristics/repair.h"
#include "search/heuristics/simple_rounding.h"
#include "search/tree/depth_first.h"

#include <stdlib.h>

#define MOST_NOISE 2.5 /* in the logarithm of a price */
#define UNUSED_VOTE 0.01

enum {
    WIDE = 8,          /* times the core, for a tree on it to be worth a turn */
    CORE_PER_ROW = 12, /* columns, of which a dive can nearly always make a good point */
    /* Once there is a point, a dive gets this much work, and a part of the work so far. */
    LEAST_DIVE_WORK = 3000000,
    DIVE_SHARE = 8
};

void rbc_repair_lp(rbc_search *search, const rbc_node *lp)
{
    if (lp->problem->levels > 0)
        rbc_round_up(search, lp);
    rbc_repair_node(search, lp);
    rbc_repair_rounded_down(search, lp);
}

static int rising(const void *one, const void *other)
{
    double a = *(const double *)one;
    double b = *(const double *)other;
    return (a > b) - (a < b);
}

/* The node's problem with only `size` nonbasic columns, those of the lowest reduced costs. */
static rbc_problem *restrict_to_core(rbc_search *search, const rbc_node *node, int size)
{
    enum { SAMPLES = 256 };
    double *upper = RBC_COPY(&search->arena, node->upper, node->problem->stride);
    if (!upper)
        return NULL;
    double sample[SAMPLES];
    for (int s = 0; s < SAMPLES; s++)
        sample[s] = node->reduced[(int64_t)s * node->width / SAMPLES];
    qsort(sample, SAMPLES, sizeof *sample, rising);
    double dearest = size == 0 ? -1 : sample[(int64_t)SAMPLES * size / node->width];
    for (int k = 0; k < node->width; k++)
        if (node->nonbasic[k] >= 0 && node->direction[k] > 0 && node->reduced[k] > dearest)
            upper[node->nonbasic[k]] = node->lower[node->nonbasic[k]];
    return rbc_problem_restrict_branch(search, node->problem, node->lower, upper);
}

static int core_size(const rbc_node *root)
{
    return CORE_PER_ROW * (root->rows + 4);
}

static void dive_in_core(rbc_search *search, const rbc_node *lp, int size, rbc_dive_order order)
{
    if (search->found)
        search->work_limit = search->work + LEAST_DIVE_WORK + search->work / DIVE_SHARE;
    rbc_node node;
    if (lp->width > 2 * size) {
        const rbc_problem *core = restrict_to_core(search, lp, size);
        if (core && rbc_node_start(search, core, &node)) {
            rbc_node_crash_totals(search, &node);
            rbc_dive(search, &node, order);
        }
    } else if (rbc_node_copy(search, lp, &node)) {
        rbc_dive(search, &node, order);
    }
}

void rbc_dive_to_nearest(rbc_search *search, const rbc_node *lp)
{
    dive_in_core(search, lp, core_size(lp), RBC_DIVE_NEAREST);
}

/* It keeps to the LP's own columns, or each rounding would bring new fractions. */
void rbc_dive_downstream(rbc_search *search, const rbc_node *lp)
{
    dive_in_core(search, lp, 0, RBC_DIVE_DOWNSTREAM);
}

bool rbc_has_small_core(const rbc_node *lp)
{
    return lp->width > WIDE * core_size(lp);
}

void rbc_search_lp_core(rbc_search *search, const rbc_node *lp, int64_t effort)
{
    const rbc_problem *core = restrict_to_core(search, lp, core_size(lp));
    search->work_limit = search->work + effort;
    if (core)
        rbc_tree_restart(search, (rbc_domain){core, core->lower, core->upper, false}, 0);
}

/* The prices of the result are good for nothing but its LP. */
static bool solve_with_noise(rbc_search *search, const rbc_node *lp, rbc_random *random,
                             rbc_node *node)
{
    rbc_problem *problem = rbc_problem_restrict(search, lp->problem, lp->lower, lp->upper, 0);
    if (!problem)
        return false;
    double noise = MOST_NOISE * rbc_random_unit(random); /* some restarts stay near, some go far */
    for (int j = 0; j < problem->columns; j++)
        problem->price[j] *= exp(noise * rbc_random_unit(random));
    rbc_dual_step step;
    return rbc_node_start(search, problem, node) && rbc_search_step(search) &&
           rbc_node_solve(search, node, INFINITY, &step) == RBC_LP_OPTIMAL;
}

void rbc_restart_walker(rbc_search *search, const rbc_node *lp, rbc_random *random)
{
    rbc_node node = *lp;
    if (random && !solve_with_noise(search, lp, random, &node))
        return;
    search->cutoff = RBC_NO_BUDGET;
    search->is_walking = true;
    rbc_repair_lp(search, &node);
    if (search->found)
        rbc_dive_downstream(search, &node);
    else
        dive_in_core(search, &node, core_size(&node), RBC_DIVE_CAREFUL);
    search->is_walking = false;
}

const double *rbc_lp_votes(rbc_search *search, const rbc_node *lp)
{
    const rbc_problem *problem = lp->problem;
    double *votes = RBC_TAKE_ZEROS(&search->arena, double, search->program.model->components + 1);
    double *values = RBC_TAKE(&search->arena, double, problem->stride);
    if (search->arena.failed)
        return NULL;
    rbc_node_values(lp, values);
    for (int j = 0; j < problem->columns; j++) {
        const rbc_column *column = &search->program.column[problem->origin[j]];
        if (column->units > 0)
            votes[column->component] =
                rbc_max(votes[column->component], values[j] > RBC_INTEGRALITY ? 1 : UNUSED_VOTE);
    }
    return votes;
}
