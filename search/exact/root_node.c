#include "search/exact/root_node.h"

#include "search/lp/safe_bound.h"
#include "search/presolve/implied_bounds.h"
#include "search/presolve/propagate.h"
#include "search/presolve/totals.h"
#include "search/tree/depth_first.h"

enum {
    CUT_ROUNDS = 20,
    PRESOLVE_PER_ENTRY = 4,
    PRESOLVE_OVERHEAD = 3200,
    EFFORT_GROWTH = 3,   /* before strengthening again is worth its price */
    RESTART_SHARE = 8,   /* a restart under a cap gets one part in this many of the work so far */
    STALL_ENTRIES = 7000 /* added to a problem's: a small one gets a fifth of a millisecond */
};

static bool is_bounded(const rbc_node *node)
{
    bool bounded = true;
    for (int j = 0; j < node->problem->columns; j++)
        bounded &= node->upper[j] < INFINITY;
    return bounded;
}

bool rbc_root_node_is_bounded(const rbc_root_node *root)
{
    return is_bounded(&root->node);
}

static void adopt(rbc_root_node *root, const rbc_node *node, rbc_box_state state)
{
    rbc_search *search = root->search;
    if (state == RBC_BOX_EMPTY)
        rbc_search_exclude(search, search->cutoff);
    /* The duals of an LP that a limit has cut short still give a bound. */
    if (state == RBC_BOX_UNSURE && node->problem && search->stopped && !search->arena.failed)
        rbc_search_exclude(search, rbc_safe_excluded_cost(search, node));
    if (state != RBC_BOX_OPEN)
        return;
    root->node = *node;
    root->cost = rbc_wide_to_double(node->problem->offset) + node->objective;
    rbc_search_exclude(search, rbc_safe_excluded_cost(search, node));
}

void rbc_root_node_record_bound(rbc_root_node *root)
{
    rbc_search *search = root->search;
    if (!search->found || rbc_wide_to_double(search->bound) >= root->cost - 1 ||
        is_bounded(&root->node))
        return;
    rbc_arena_mark mark = search->arena.at;
    rbc_node node = root->node;
    rbc_box box = {.lower = RBC_COPY(&search->arena, node.lower, node.problem->stride)};
    node.upper = box.upper = RBC_COPY(&search->arena, node.upper, node.problem->stride);
    search->cutoff = search->wanted;
    bool possible =
        !search->arena.failed &&
        rbc_propagate_cutoff(node.problem, &box, rbc_problem_cutoff(search, node.problem));
    /* A level may be two rows away from the counts that bound it. */
    for (int sweeps = node.problem->levels > 0 ? 2 : 1; possible && sweeps > 0; sweeps--)
        possible = rbc_propagate_rows(search, node.problem, &box);
    if (possible)
        rbc_search_exclude(search, rbc_safe_excluded_cost(search, &node));
    rbc_arena_release(&search->arena, mark);
}

static double expected_work(const rbc_search *search)
{
    return rbc_max((double)search->work, search->tuning.usual.work);
}

/* Totals make every LP larger, so they wait until a search stalls, or usually does. Along chains
 * the LP is not degenerate, and they never pay. */
double rbc_root_node_until_totals(const rbc_root_node *root)
{
    const rbc_search *search = root->search;
    if (root->tried_totals || search->program.totals == 0 || rbc_tuning_is_chained(&search->tuning))
        return INFINITY;
    if (search->program.price_unit > 0)
        return 0;
    return (double)search->thresholds.totals *
               (rbc_problem_size(root->node.problem) + STALL_ENTRIES) -
           expected_work(search);
}

rbc_box_state rbc_root_node_strengthen(rbc_root_node *root, int64_t effort)
{
    rbc_search *search = root->search;
    search->cutoff = rbc_search_improving(search);
    root->effort = effort;
    rbc_domain box = rbc_box_of(&root->node, false);
    if (rbc_root_node_until_totals(root) <= 0) {
        root->tried_totals = true;
        const rbc_problem *problem = rbc_with_totals(search, &root->node);
        if (problem)
            box = (rbc_domain){problem, problem->lower, problem->upper, false};
    }
    rbc_node node;
    rbc_box_state state = rbc_strengthen(search, box, (rbc_allowance){CUT_ROUNDS, effort}, &node);
    adopt(root, &node, state);
    return state;
}

int64_t rbc_root_node_price(const rbc_root_node *root)
{
    return root->first_work + PRESOLVE_OVERHEAD +
           (int64_t)(PRESOLVE_PER_ENTRY * rbc_problem_size(root->node.problem));
}

/* Presolve and cuts cost more than an easy demand's whole tree, so they are bought only with a
 * share of the work that has been done, or that demands usually take. */
static int64_t earned_effort(const rbc_search *search)
{
    return (int64_t)(expected_work(search) * search->tuning.parameters[RBC_ROOT_SHARE]);
}

void rbc_root_node_strengthen_if_earned(rbc_root_node *root)
{
    int64_t effort = earned_effort(root->search);
    int64_t price = rbc_root_node_price(root);
    if (rbc_root_node_until_totals(root) <= 0 ||
        effort > (root->effort == 0 ? price : EFFORT_GROWTH * (root->effort + price)))
        rbc_root_node_strengthen(root, effort + 1);
}

static rbc_box_state solve_as_it_is(rbc_root_node *root, rbc_warm_start *warm)
{
    rbc_search *search = root->search;
    const rbc_problem *problem = root->node.problem;
    int64_t before = search->work;
    rbc_node node;
    if (!rbc_warm_start_node(search, warm, problem, &node))
        return RBC_BOX_UNSURE;
    rbc_box_state state = rbc_tree_solve(search, &node);
    /* A ray proves nothing while its basic counts have no upper bound. */
    if (state == RBC_BOX_UNSURE && !search->stopped && !is_bounded(&node) &&
        rbc_node_start(search, problem, &node)) {
        rbc_imply_upper_bounds(search, &node);
        state = rbc_tree_solve(search, &node);
    }
    root->first_work = search->work - before;
    root->node = node;
    adopt(root, &node, state);
    return state == RBC_BOX_UNSURE && !rbc_search_halted(search) ? rbc_root_node_strengthen(root, 1)
                                                                 : state;
}

rbc_box_state rbc_root_node_start(rbc_root_node *root, rbc_search *search,
                                  const rbc_problem *problem, rbc_warm_start *warm, bool as_it_is)
{
    /* Until its LP is solved, the node is only a box. */
    *root = (rbc_root_node){
        search, .node = {.problem = problem, .lower = problem->lower, .upper = problem->upper}};
    rbc_box_state state = RBC_BOX_UNSURE;
    /* Along chains, presolve does most of the first LP's work for less. */
    if (!as_it_is &&
        (rbc_tuning_is_chained(&search->tuning) || rbc_root_node_until_totals(root) <= 0))
        state = rbc_root_node_strengthen(root, earned_effort(search) + 1);
    return state == RBC_BOX_UNSURE && !rbc_search_halted(search) ? solve_as_it_is(root, warm)
                                                                 : state;
}

/* Safe bounds need finite counts. A cutoff limits the priced columns; free ones need presolve. */
static bool limit_counts(rbc_node *node, double cutoff)
{
    const rbc_problem *problem = node->problem;
    bool limited = true;
    for (int j = 0; j < problem->columns; j++) {
        if (node->upper[j] < INFINITY)
            continue;
        limited &= problem->price[j] > 0;
        double most = cutoff / problem->price[j] * (1 + 2 * RBC_ROUNDING);
        if (most >= 0 && most < RBC_EXACT_BELOW / 4)
            node->upper[j] = rbc_max(node->lower[j], (double)(int64_t)most);
    }
    rbc_node_measure_ranges(node);
    return limited;
}

bool rbc_root_node_search_view(rbc_search *search, rbc_node *view, bool with_presolve)
{
    double cutoff = rbc_problem_cutoff(search, view->problem);
    if (cutoff == INFINITY && !is_bounded(view))
        rbc_imply_upper_bounds(search, view);
    with_presolve |= !limit_counts(view, cutoff);
    if (!rbc_reduced_cost_fixing(search, view, cutoff))
        return true;
    /* What is left of a sparse problem may suit a tableau. */
    with_presolve |= !view->tableau && rbc_node_movable(view) < view->problem->columns / 2;
    if (with_presolve)
        return rbc_tree_restart(search, rbc_box_of(view, false), search->work / RESTART_SHARE);
    rbc_node copy;
    return rbc_node_copy(search, view, &copy) && rbc_tree_search(search, &copy);
}
