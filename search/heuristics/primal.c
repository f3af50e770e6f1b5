#include "search/heuristics/primal.h"

#include "search/heuristics/advice.h"
#include "search/heuristics/dive.h"
#include "search/heuristics/repair.h"
#include "search/heuristics/simple_rounding.h"
#include "search/tree/depth_first.h"

#include <stdlib.h>

/* Of the proof's work, what neighbourhoods get: at first, after a turn that gained, and as the gap
 * asks. A gap of 10% makes it even. */
#define FIRST_SHARE 0.2
#define GAINING_SHARE 0.5
#define SHARE_PER_GAP 10
#define LEAST_SHARE 0.05
#define MOST_SHARE 3
#define PATIENCE 1.5 /* times the work up to the last gain, after which the gap counts less */

#define POOR_GAP 0.75 /* neighbourhoods would take long to mend such a point */

/* Rows times size, above which the first LP can take tens of milliseconds. */
#define SLOW_TABLEAU 6e6
#define SLOW_REVISED 5e7

enum {
    ADAPTING_WORK = 3000000, /* enough for all precedents along a chain */
    OPENING_WORK = 10000000, /* among voted columns, before the first LP */
    FEW_STEPS = 1000,        /* which are better spent on a tree than on neighbourhoods */
    WIDE = 8,                /* times the core, for a tree on it to be worth a turn */
    CORE_PER_ROW = 12,       /* columns, of which a dive can nearly always make a good point */
    EARLY_TURNS = 2          /* before which the gap says little */
};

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

/* Among very many columns, a dive keeps to those of low reduced cost. One that goes downstream
 * first keeps to the LP's own, or each rounding would bring new fractions. */
static void dive(rbc_search *search, const rbc_node *root, rbc_dive_order order)
{
    rbc_arena_mark mark = search->arena.at;
    int size = order == RBC_DIVE_DOWNSTREAM ? 0 : CORE_PER_ROW * (root->rows + 4);
    rbc_node node;
    if (root->width > 2 * size) {
        const rbc_problem *core = restrict_to_core(search, root, size);
        if (core && rbc_node_start(search, core, &node)) {
            rbc_node_crash_totals(search, &node);
            rbc_dive(search, &node, order);
        }
    } else if (rbc_node_copy(search, root, &node)) {
        rbc_dive(search, &node, order);
    }
    rbc_arena_release(&search->arena, mark);
}

/* Where the LP's bound is nearly reached, a tree on the core gets there at a fraction of the cost.
 */
static void search_core(rbc_search *search, const rbc_node *root, int64_t effort)
{
    int size = CORE_PER_ROW * (root->rows + 4);
    if (root->width <= WIDE * size || rbc_search_halted(search))
        return;
    rbc_arena_mark mark = search->arena.at;
    int64_t set_aside = search->set_aside;
    const rbc_problem *core = restrict_to_core(search, root, size);
    search->work_limit = search->work + effort;
    if (core)
        rbc_tree_restart(search, (rbc_domain){core, core->lower, core->upper, false}, 0);
    search->work_limit = INT64_MAX;
    search->set_aside = set_aside;
    rbc_arena_release(&search->arena, mark);
}

static void take_advice(rbc_search *search, rbc_primal *primal)
{
    primal->is_advised = true;
    rbc_advice_adapt(search, ADAPTING_WORK);
}

static void run_lns(rbc_search *search, rbc_primal *primal, rbc_domain root, int64_t effort)
{
    rbc_arena_mark mark = search->arena.at;
    primal->lns.votes = primal->is_advised ? rbc_advice_poll(search) : NULL;
    search->work_limit = search->work + effort;
    rbc_lns_run(search, &primal->lns, root);
    search->work_limit = INT64_MAX;
    rbc_arena_release(&search->arena, mark);
}

static bool has_advice(const rbc_search *search)
{
    return search->task->advice.order && search->task->advice.precedents;
}

void rbc_primal_start(rbc_search *search, rbc_primal *primal, const rbc_problem *problem)
{
    *primal = (rbc_primal){.share = FIRST_SHARE};
    rbc_lns_start(&primal->lns, search->task->seed);
    double lp_size = problem->rows * rbc_problem_size(problem);
    bool is_slow = problem->matrix
                       ? lp_size > SLOW_TABLEAU
                       : lp_size > SLOW_REVISED || rbc_tuning_is_chained(&search->tuning);
    /* Where demands prove to be easy, advice would only delay them. */
    double expected = search->tuning.usual.work;
    if (expected == 0 || is_slow)
        expected = rbc_max(expected, 2 * lp_size);
    bool is_advised =
        has_advice(search) && (is_slow || expected > (double)search->thresholds.heuristics);
    if (!is_advised && !is_slow)
        return;
    rbc_phase outer = rbc_search_enter(search, RBC_PHASE_HEURISTICS);
    if (is_advised)
        take_advice(search, primal);
    if (!search->found)
        rbc_repair_node(search, NULL);
    if (is_advised && search->task->max_steps > FEW_STEPS)
        run_lns(search, primal, (rbc_domain){problem, problem->lower, problem->upper, false},
                (int64_t)rbc_min(OPENING_WORK, expected / 2));
    search->cutoff = search->wanted;
    rbc_search_leave(search, outer);
}

static double gap(const rbc_search *search)
{
    return search->found
               ? 1 - rbc_wide_to_double(search->bound) / rbc_wide_to_double(search->best_cost)
               : 1;
}

/* Dives are poor along chains, and repairs are poor elsewhere. */
static void construct(rbc_search *search, const rbc_node *root, int turn)
{
    bool is_chained = rbc_tuning_is_chained(&search->tuning);
    if (root->problem->levels > 0)
        rbc_round_up(search, root);
    if (turn == 0 && !is_chained)
        dive(search, root, RBC_DIVE_NEAREST);
    if (turn == 0 && (is_chained || !search->found)) {
        rbc_repair_node(search, root);
        rbc_repair_node(search, NULL);
    }
    int downstream_turn = is_chained ? 0 : 1; /* elsewhere, neighbourhoods come first */
    if (turn == downstream_turn && gap(search) > POOR_GAP)
        dive(search, root, RBC_DIVE_DOWNSTREAM);
    else if (turn == 1 && !search->found)
        dive(search, root, RBC_DIVE_NEAREST);
}

/* The wider the gap, the less likely a proof, and the more a better point is worth; but one that
 * has stood for long is likely the optimum. */
static double share_for_gap(const rbc_search *search, const rbc_primal *primal)
{
    double freshness = rbc_min(1, PATIENCE * (double)primal->last_gain / (double)search->work);
    return rbc_max(rbc_min(SHARE_PER_GAP * gap(search), MOST_SHARE) * freshness * freshness,
                   LEAST_SHARE);
}

void rbc_primal_run(rbc_search *search, rbc_primal *primal, const rbc_node *root, int64_t work)
{
    rbc_phase outer = rbc_search_enter(search, RBC_PHASE_HEURISTICS);
    search->cutoff = rbc_search_improving(search);
    search->work_limit = INT64_MAX;
    if (has_advice(search) && !primal->is_advised)
        take_advice(search, primal);
    construct(search, root, primal->turns);
    search_core(search, root, work);
    if (search->found && !search->stopped) {
        rbc_wide before = search->best_cost;
        double share = primal->turns < EARLY_TURNS
                           ? primal->share
                           : rbc_max(primal->share, share_for_gap(search, primal));
        run_lns(search, primal, rbc_box_of(root, false), (int64_t)(share * (double)work));
        primal->share = search->best_cost < before ? GAINING_SHARE : primal->share / 2;
    }
    if (search->found && search->best_cost != primal->cost) {
        primal->cost = search->best_cost;
        primal->last_gain = search->work;
    }
    primal->turns++;
    rbc_search_leave(search, outer);
}
