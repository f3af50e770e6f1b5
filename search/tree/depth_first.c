#include "search/tree/depth_first.h"

#include "search/cuts/separate.h"
#include "search/lp/safe_bound.h"
#include "search/presolve/presolve.h"
#include "search/rational/rational_search.h"
#include "search/tree/branching.h"

enum { MOST_DEPTH = 2000, MOST_NESTING = 60, MOST_BYTES = 1 << 29 };

/* Where a node stands in the whole search. */
typedef struct {
    int depth;   /* nodes above it that wait for their second branch */
    int nesting; /* problems above its own */
    bool split;  /* its box is less than its problem's by some branching */
} position;

static bool explore(rbc_search *search, rbc_node *node, position at, rbc_box_state state);

rbc_box_state rbc_tree_solve(rbc_search *search, rbc_node *node)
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

static rbc_problem *restrict_to(rbc_search *search, const rbc_node *node, bool split)
{
    return split ? rbc_problem_restrict_branch(search, node->problem, node->lower, node->upper)
                 : rbc_problem_restrict(search, node->problem, node->lower, node->upper, 0);
}

/* How much to spend on making a problem tighter. */
typedef struct {
    int rounds; /* of cuts, at most */
    int64_t work;
} allowance;

/* A round that closes much of the gap earns the next, whatever the allowance. */
static rbc_box_state add_cuts(rbc_search *search, rbc_problem *problem, rbc_node *root, int rounds,
                              int64_t work_limit)
{
    double gap = rbc_problem_cutoff(search, problem) - root->objective;
    if (search->tuning.usual.margin > 0 && search->cutoff == search->wanted)
        gap = rbc_min(gap, search->tuning.usual.margin);
    double first = root->objective;
    double gain = 0;
    for (int round = 0, stalls = 0; round < rounds && stalls < 2; round++) {
        double before = root->objective;
        if ((round >= (int)search->tuning.parameters[RBC_LEAST_ROUNDS] &&
             search->work > work_limit && gain < 0.3 * gap) ||
            rbc_cuts_add(search, problem, root) == 0)
            break;
        rbc_box_state state = rbc_tree_solve(search, root);
        if (state != RBC_BOX_OPEN)
            return state;
        rbc_cuts_remove_slack(problem, root);
        gain = root->objective - before;
        stalls = gain > 0.02 * (gap < INFINITY ? gap : before - first) ? 0 : stalls + 1;
    }
    return RBC_BOX_OPEN;
}

static rbc_box_state strengthen(rbc_search *search, const rbc_node *node, bool split,
                                allowance allowed, rbc_node *root)
{
    int64_t work_limit = search->work + allowed.work;
    root->problem = NULL;
    rbc_problem *problem = restrict_to(search, node, split);
    if (problem) {
        int spare_rows = allowed.rounds > 0 ? 10 + problem->constraints : 0;
        problem = rbc_presolve(search, problem, spare_rows, allowed.work / 24);
    }
    if (!problem || !rbc_node_start(search, problem, root))
        return rbc_search_halted(search) ? RBC_BOX_UNSURE : RBC_BOX_EMPTY;
    rbc_box_state state = rbc_tree_solve(search, root);
    if (state != RBC_BOX_OPEN)
        return state;
    rbc_cuts_remove_slack(problem, root);
    return add_cuts(search, problem, root, allowed.rounds, work_limit);
}

rbc_box_state rbc_tree_strengthen_within(rbc_search *search, const rbc_node *node, int64_t effort,
                                         rbc_node *root)
{
    return strengthen(search, node, false, (allowance){20, effort}, root);
}

static bool restart(rbc_search *search, const rbc_node *node, position at, allowance allowed)
{
    rbc_arena_mark mark = search->arena.at;
    rbc_node root;
    rbc_box_state state = strengthen(search, node, at.split, allowed, &root);
    bool proved = state == RBC_BOX_EMPTY;
    if (!proved && !rbc_search_halted(search))
        proved = explore(search, &root, (position){at.depth + 1, at.nesting + 1, false}, state);
    rbc_arena_release(&search->arena, mark);
    return proved;
}

/* Doubles could not decide. A fresh problem has smaller numbers and a tableau without drift; if
 * this is one already, exact arithmetic has to. */
static bool decide_exactly(rbc_search *search, const rbc_node *node, position at)
{
    if (rbc_search_halted(search))
        return false;
    if ((at.split || at.nesting == 0) && at.nesting < MOST_NESTING)
        return restart(search, node, at, (allowance){0});
    return rbc_rational_search_box(search, node->problem, node->lower, node->upper);
}

/* Whether one side of the branch is proved empty without a pivot. */
static bool refuted(rbc_search *search, const rbc_node *node, const rbc_branch *branch, bool up,
                    double cutoff)
{
    if (branch->row < 0 || node->objective + branch->penalty[up] <= cutoff)
        return false;
    /* Any step that passes the cutoff will do, and a short one keeps clear of rounding noise. */
    double gain = rbc_min(branch->penalty[up], 2 * fabs(cutoff - node->objective) + 1);
    rbc_dual_step step = {branch->row, up ? 1 : -1, gain / branch->distance[up]};
    double *bound = up ? &node->lower[branch->column] : &node->upper[branch->column];
    double before = *bound;
    *bound = branch->split + up;
    bool empty = rbc_safe_prune(search, node, step, cutoff);
    *bound = before;
    if (empty)
        rbc_branch_learn(search, node, branch, up,
                         rbc_min(branch->penalty[up], 2 * (cutoff - node->objective)));
    return empty;
}

static rbc_box_state descend(rbc_search *search, rbc_node *node, const rbc_branch *branch, bool up)
{
    rbc_search_count(search, RBC_NODES, 1);
    double before = node->objective;
    if (!rbc_branch_take(search, node, branch, up))
        return RBC_BOX_EMPTY;
    rbc_box_state state = rbc_tree_solve(search, node);
    rbc_branch_learn(search, node, branch, up, node->objective - before);
    return state;
}

static bool explore_first_side(rbc_search *search, const rbc_node *node, const rbc_branch *branch,
                               position at)
{
    if (at.depth >= MOST_DEPTH || (size_t)at.depth * node->bytes > MOST_BYTES)
        return false;
    rbc_arena_mark mark = search->arena.at;
    rbc_node child;
    bool proved = rbc_node_copy(search, node, &child) &&
                  explore(search, &child, (position){at.depth + 1, at.nesting, true},
                          descend(search, &child, branch, branch->up_first));
    rbc_arena_release(&search->arena, mark);
    return proved;
}

/* The two sides of a branch tend to be alike. If the first took long, the second is worth a
 * presolve and cuts of its own, which its narrower bounds make strong. */
static bool earns_cuts(const rbc_search *search, const rbc_node *node, position at, int64_t spent)
{
    double entries = (double)node->rows * (node->problem->columns + 20) + 200;
    return (double)spent > search->tuning.parameters[RBC_RECUT_AFTER] * entries &&
           at.nesting < MOST_NESTING - 2;
}

/* A proof visits every column of the problem, fixed or not. If `work` is about to be spent on the
 * node and most columns are fixed, it moves to a problem without them. */
static void shed_fixed_columns(rbc_search *search, rbc_node *node, position at, double work)
{
    int columns = node->problem->columns;
    if (work < 4.0 * (node->problem->rows * (columns + 20) + 200) ||
        rbc_node_movable(node) > columns * 0.8 - 8)
        return;
    rbc_problem *problem = restrict_to(search, node, at.split);
    rbc_node moved;
    if (problem && rbc_node_transfer(search, node, problem, &moved))
        *node = moved;
}

/* The first side of each branch gets a copy of the node, and the second the node itself. */
static bool explore(rbc_search *search, rbc_node *node, position at, rbc_box_state state)
{
    while (state == RBC_BOX_OPEN) {
        if (search->work >= search->next_assist)
            search->assist(search->assist_context);
        double cutoff = rbc_problem_cutoff(search, node->problem);
        rbc_branch branch;
        if (!rbc_branch_choose(search, node, cutoff, &branch)) {
            rbc_branch_offer(search, node);
            cutoff = rbc_problem_cutoff(search, node->problem);
            return rbc_safe_bound(search, node, NULL) > cutoff || decide_exactly(search, node, at);
        }
        bool up = branch.penalty[1] < branch.penalty[0];
        int64_t before = search->work;
        if (!refuted(search, node, &branch, !up, cutoff)) {
            if (!explore_first_side(search, node, &branch, at))
                return false;
            up = !branch.up_first;
        } else if (refuted(search, node, &branch, up, cutoff)) {
            return true;
        }
        at.split = true;
        int64_t spent = search->work - before;
        state = descend(search, node, &branch, up);
        if (state == RBC_BOX_OPEN && earns_cuts(search, node, at, spent))
            return restart(search, node, at, (allowance){3, spent / 2});
        if (state == RBC_BOX_OPEN)
            shed_fixed_columns(search, node, at, (double)spent);
    }
    return state == RBC_BOX_EMPTY || decide_exactly(search, node, at);
}

bool rbc_tree_search(rbc_search *search, rbc_node *node)
{
    shed_fixed_columns(search, node, (position){0}, search->tuning.usual.work / 2);
    return explore(search, node, (position){0}, RBC_BOX_OPEN);
}

bool rbc_tree_restart(rbc_search *search, const rbc_node *node)
{
    return restart(search, node, (position){0}, (allowance){3, search->work / 8});
}
