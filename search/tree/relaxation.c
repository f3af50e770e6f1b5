#include "search/tree/relaxation.h"

#include "search/cuts/separate.h"
#include "search/lp/debug_solution.h"
#include "search/lp/safe_bound.h"
#include "search/presolve/presolve.h"

/* Shares of the gap that a round of cuts closes. */
#define EARNS_A_ROUND 0.3
#define STALLS 0.05

#define HOLDS_ITS_OWN 0.2 /* of what all rounds have closed */
#define DEAR_SHARE 0.2    /* of a demand's work */
#define LEAST_DEAR_WORK 4e6

/* Shares of the cost: the gap until there is a usual one, and the most of that which counts. */
#define FIRST_GAP 0.02
#define WIDEST_GAP 0.05

enum {
    MOST_STALLS = 2,
    SPARE_ROWS = 10,    /* for cuts, besides one for each constraint */
    PRESOLVE_SHARE = 24 /* dominance gets one part in this many of the work */
};

static rbc_box_state solve(rbc_search *search, rbc_node *node)
{
    if (!rbc_search_step(search))
        return RBC_BOX_UNSURE;
    double cutoff = rbc_problem_cutoff(search, node->problem);
    rbc_dual_step step;
    rbc_lp_result result = rbc_node_solve(search, node, cutoff, &step);
    if (result == RBC_LP_BEYOND) {
        node->objective = rbc_max(node->objective, cutoff);
        return rbc_safe_prune(search, node, step, cutoff) ? RBC_BOX_EMPTY : RBC_BOX_UNSURE;
    }
    if (result == RBC_LP_STUCK)
        return RBC_BOX_UNSURE;
    return cutoff == INFINITY || rbc_reduced_cost_fixing(search, node, cutoff) ? RBC_BOX_OPEN
                                                                               : RBC_BOX_EMPTY;
}

rbc_box_state rbc_tree_solve(rbc_search *search, rbc_node *node)
{
    bool held = rbc_debug_solution_in_node(search, node);
    RBC_ASSERT_IF(held, rbc_debug_solution_meets_rows(search, node->problem));
    rbc_box_state state = solve(search, node);
    RBC_ASSERT_IF(held && rbc_debug_solution_is_wanted(search),
                  state != RBC_BOX_EMPTY && rbc_debug_solution_in_node(search, node));
    return state;
}

rbc_problem *rbc_restrict_to(rbc_search *search, rbc_domain box)
{
    return box.is_branched ? rbc_problem_restrict_branch(search, box.problem, box.lower, box.upper)
                           : rbc_problem_restrict(search, box.problem, box.lower, box.upper, 0);
}

/* About how far the LP is from the optimum. */
static double expected_gap(const rbc_search *search, const rbc_node *node, bool is_root)
{
    double gap = rbc_problem_cutoff(search, node->problem) - node->objective;
    double cost = node->objective + rbc_wide_to_double(node->problem->offset);
    double usual = search->tuning.usual.margin;
    if (is_root)
        usual = usual > 0 ? rbc_min(usual, WIDEST_GAP * cost) : FIRST_GAP * cost;
    return usual > 0 && search->cutoff >= search->wanted ? rbc_min(gap, usual) : gap;
}

/* A round that closes much of the gap earns the next, whatever the allowance. But the gap is a
 * guess, so rounds that have become dear must also hold their own against the earlier ones. */
static rbc_box_state add_cuts(rbc_search *search, rbc_problem *problem, rbc_node *root,
                              rbc_allowance allowed, int64_t began)
{
    double gap = expected_gap(search, root, allowed.is_root);
    double dear = rbc_max(DEAR_SHARE * rbc_search_expected_work(search), LEAST_DEAR_WORK);
    double first = root->objective, gain = 0;
    for (int round = 0, stalls = 0; round < allowed.rounds && stalls < MOST_STALLS; round++) {
        double before = root->objective;
        int64_t spent = search->work - began;
        bool is_allowed =
            round < (int)search->tuning.parameters[RBC_LEAST_ROUNDS] || spent <= allowed.work;
        bool is_earned = gain >= EARNS_A_ROUND * gap &&
                         ((double)spent < dear || gain > HOLDS_ITS_OWN * (before - first));
        if (!(is_allowed || is_earned) || rbc_cuts_add(search, problem, root) == 0)
            break;
        rbc_box_state state = rbc_tree_solve(search, root);
        if (state != RBC_BOX_OPEN)
            return state;
        rbc_cuts_remove_slack(search, problem, root);
        gain = root->objective - before;
        double yardstick = gap < INFINITY ? gap : before - first;
        stalls = gain > STALLS * yardstick ? 0 : stalls + 1;
    }
    return RBC_BOX_OPEN;
}

rbc_box_state rbc_presolve_and_solve(rbc_search *search, rbc_domain box, bool for_cuts,
                                     int64_t dominance_work, rbc_problem **out, rbc_node *root)
{
    root->problem = NULL;
    bool held = rbc_debug_solution_in(search, box.problem, box.lower, box.upper);
    rbc_problem *problem = rbc_restrict_to(search, box);
    if (problem) {
        int spare_rows = for_cuts ? SPARE_ROWS + problem->constraints : 0;
        problem = rbc_presolve(search, problem, spare_rows, dominance_work);
    }
    *out = problem;
    RBC_ASSERT_IF(held && rbc_debug_solution_is_wanted(search),
                  problem || rbc_search_halted(search));
    if (!problem || !rbc_node_start(search, problem, root))
        return rbc_search_halted(search) ? RBC_BOX_UNSURE : RBC_BOX_EMPTY;
    rbc_node_crash_totals(search, root);
    return rbc_tree_solve(search, root);
}

rbc_box_state rbc_strengthen(rbc_search *search, rbc_domain box, rbc_allowance allowed,
                             rbc_node *root)
{
    int64_t began = search->work;
    rbc_problem *problem;
    rbc_box_state state = rbc_presolve_and_solve(search, box, allowed.rounds > 0,
                                                 allowed.work / PRESOLVE_SHARE, &problem, root);
    if (state != RBC_BOX_OPEN)
        return state;
    rbc_cuts_remove_slack(search, problem, root);
    return add_cuts(search, problem, root, allowed, began);
}
