#include "search/tree/depth_first.h"

#include "search/core/team.h"
#include "search/lp/debug_solution.h"
#include "search/lp/safe_bound.h"
#include "search/rational/rational_search.h"
#include "search/tree/branching.h"

#define TIE 1e-10 /* of a cost */

enum {
    MOST_DEPTH = 2000,       /* of the recursion; columns without bounds make endless branches */
    MOST_NESTING = 60,       /* of restarts */
    SPARE_NESTING = 2,       /* for those that doubles need */
    RESTART_OVERHEAD = 2000, /* in entries: cuts cost a tiny problem more than its size says */
    RESTART_ROUNDS = 2,      /* of cuts */
    UNSETTLED_SHARE = 4,
    FEW_OPEN = 12,       /* columns, which are quicker to fix one by one than to settle */
    MOST_SET_ASIDE = 100 /* boxes; after that a failure ends the whole tree */
};

/* Above this, and room for the bounds of that many levels, a box is set aside. */
enum { MOST_BYTES = 96 << 20, LEAST_LEVELS = 100 };

/* Where a node stands in the whole search. */
typedef struct {
    int depth;   /* nodes above it that wait for their second branch */
    int nesting; /* problems above its own */
    bool split;  /* its box is less than its problem's by some branching */
} position;

static bool explore(rbc_search *search, rbc_node *node, position at, rbc_box_state state);

static bool restart(rbc_search *search, rbc_domain box, position at, rbc_allowance allowed)
{
    rbc_arena_mark mark = search->arena.at;
    bool held = rbc_debug_solution_in(search, box.problem, box.lower, box.upper);
    rbc_node root;
    rbc_box_state state = rbc_strengthen(search, box, allowed, &root);
    bool proved = state == RBC_BOX_EMPTY;
    if (state == RBC_BOX_OPEN && search->search_parts && allowed.work >= search->thresholds.parts)
        proved = search->search_parts(search, &root);
    if (!proved && !rbc_search_halted(search))
        proved = explore(search, &root, (position){at.depth + 1, at.nesting + 1, false}, state);
    RBC_ASSERT_IF(held && proved, !rbc_debug_solution_is_wanted(search));
    rbc_arena_release(&search->arena, mark);
    return proved;
}

/* A small problem is better off with the lattice search at once. */
static bool gives_up(rbc_search *search)
{
    return rbc_search_halted(search) || rbc_suits_lattice(search, search->program.columns) ||
           ++search->set_aside > MOST_SET_ASIDE;
}

/* With divisible components: whether the box's own LP closes it, in exact arithmetic. Cuts may have
 * raised the node's LP above that, so attempts that fail get only a share of the work. */
static bool settle(rbc_search *search, const rbc_node *node, bool is_last_resort)
{
    if (!is_last_resort && search->unsettled_work > search->work / UNSETTLED_SHARE)
        return false;
    rbc_arena_mark mark = search->arena.at;
    int64_t before = search->work;
    int64_t *lower = RBC_TAKE(&search->arena, int64_t, rbc_program_slots(&search->program));
    int64_t *upper = RBC_TAKE(&search->arena, int64_t, rbc_program_slots(&search->program));
    bool is_settled =
        !search->arena.failed &&
        (!rbc_problem_expand_box(search, node->problem, node->lower, node->upper, lower, upper) ||
         search->settle(search, lower, upper, false));
    search->unsettled_work += is_settled ? 0 : search->work - before;
    rbc_arena_release(&search->arena, mark);
    return is_settled;
}

/* Without an LP to go by: the dearest column stays at its lower bound, or rises. */
static bool split_blindly(rbc_search *search, const rbc_node *node, position at)
{
    int j = node->problem->columns - 1, levels = node->problem->levels;
    while (j >= levels && node->lower[j] == node->upper[j])
        j--;
    if (j < levels && search->program.levels > 0) { /* the box holds one count of each */
        rbc_problem_expand(search, node->problem, node->lower, search->point);
        bool is_judged = rbc_search_offer(search) || !search->program.has_divisible;
        return is_judged && !rbc_search_halted(search);
    }
    if (j < 0 || at.nesting >= MOST_NESTING || node->lower[j] + 1 >= RBC_EXACT_BELOW ||
        gives_up(search))
        return false;
    rbc_domain box = rbc_box_of(node, true);
    double upper = node->upper[j];
    node->upper[j] = node->lower[j];
    bool proved = restart(search, box, at, (rbc_allowance){0});
    node->upper[j] = upper;
    node->lower[j]++;
    return restart(search, box, at, (rbc_allowance){0}) && proved;
}

/* Doubles could not decide. A fresh problem has smaller numbers and a tableau without drift; if
 * this is one already, exact arithmetic has to. */
static bool decide_exactly(rbc_search *search, const rbc_node *node, position at)
{
    if (rbc_search_halted(search))
        return false;
    if (search->program.has_divisible && settle(search, node, !at.split && at.nesting > 0))
        return true;
    if ((at.split || at.nesting == 0) && at.nesting < MOST_NESTING)
        return restart(search, rbc_box_of(node, at.split), at, (rbc_allowance){0});
    return rbc_rational_search_box(search, node->problem, node->lower, node->upper) ||
           split_blindly(search, node, at);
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
    assert(!empty || !rbc_debug_solution_in_node(search, node));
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

static bool may_copy(const rbc_search *search, position at)
{
    size_t most = search->thresholds.copying_bytes;
    return at.depth < MOST_DEPTH &&
           (search->arena.held <= most || rbc_arena_used(&search->arena) <= most);
}

/* The two sides of a branch tend to be alike. If the first took long, the second is worth a
 * presolve and cuts of its own, which its narrower bounds make strong. */
static bool earns_cuts(const rbc_search *search, const rbc_node *node, position at, int64_t spent)
{
    return rbc_search_may(search, RBC_USE_RESTARTS) &&
           (double)spent > search->tuning.parameters[RBC_RECUT_AFTER] *
                               (rbc_problem_size(node->problem) + RESTART_OVERHEAD) &&
           at.nesting < MOST_NESTING - SPARE_NESTING && may_copy(search, at);
}

/* A proof visits every column of the problem, fixed or not. If `work` is about to be spent on the
 * node and a fifth of its columns are fixed, it moves to a problem without them. */
static void shed_fixed_columns(rbc_search *search, rbc_node *node, position at, double work)
{
    enum { LEAST_SHED = 8 };
    int columns = node->problem->columns;
    double price = rbc_problem_size(node->problem) / RBC_LANES + (double)node->rows * node->width;
    if (!node->tableau || work < price || !rbc_search_may(search, RBC_USE_SHEDDING) ||
        rbc_node_movable(node) > columns * 0.8 - LEAST_SHED)
        return;
    rbc_problem *problem = rbc_restrict_to(search, rbc_box_of(node, at.split));
    rbc_node moved;
    if (problem && rbc_node_transfer(search, node, problem, &moved))
        *node = moved;
}

/* A restart then moves that cost into the exact offset, and the rest is in small numbers. */
static bool has_fixed_cost_in_units(const rbc_search *search, const rbc_node *node)
{
    int j = node->problem->columns - 1; /* no other price is as high as the unit */
    return node->problem->has_totals && j >= 0 && node->lower[j] == node->upper[j] &&
           rbc_is_cost_in_units(&search->program, node->problem->origin[j]);
}

/* One side of a branch, on a copy of the node. Another thread may take it on. */
typedef struct {
    rbc_job job;
    const rbc_node *node;
    const rbc_branch *branch;
    bool up;
    position at;
} subtree;

static bool explore_copy(rbc_search *search, const rbc_job *job)
{
    const subtree *side = (const subtree *)job;
    position at = {side->at.depth + 1, side->at.nesting, true};
    rbc_arena_mark mark = search->arena.at;
    rbc_node child;
    assert(at.depth <= MOST_DEPTH + MOST_NESTING && at.nesting <= MOST_NESTING + 1);
    bool proved = false;
    if (rbc_node_copy(search, side->node, &child)) {
        rbc_box_state state = descend(search, &child, side->branch, side->up);
        proved = state == RBC_BOX_OPEN && earns_cuts(search, &child, at, job->waited)
                     ? restart(search, rbc_box_of(&child, true), at,
                               (rbc_allowance){RESTART_ROUNDS, job->waited / 2, false})
                     : explore(search, &child, at, state);
    }
    rbc_arena_release(&search->arena, mark);
    return proved;
}

/* `*second_is_proved` tells whether another thread has done the other side meanwhile. */
static bool explore_first_side(rbc_search *search, const rbc_node *node, const rbc_branch *branch,
                               position at, bool *second_is_proved)
{
    subtree first = {.node = node, .branch = branch, .up = branch->up_first, .at = at};
    if (!rbc_team_may_share(search))
        return explore_copy(search, &first.job);
    subtree second = {{.run = explore_copy}, node, branch, !branch->up_first, at};
    rbc_job_open(search, &second.job);
    bool proved = explore_copy(search, &first.job);
    *second_is_proved = rbc_job_close(search, &second.job);
    return proved;
}

/* The first side uses up the node, and the second starts again from its bounds. */
static bool explore_without_copy(rbc_search *search, rbc_node *node, const rbc_branch *branch,
                                 position at)
{
    if (at.depth >= MOST_DEPTH || at.nesting >= MOST_NESTING ||
        rbc_arena_used(&search->arena) >
            MOST_BYTES + LEAST_LEVELS * 2 * sizeof(double) * node->problem->stride) {
        search->obstacle = "the tree reached its limit on depth or memory";
        return false;
    }
    double *lower = RBC_COPY(&search->arena, node->lower, node->problem->stride);
    double *upper = RBC_COPY(&search->arena, node->upper, node->problem->stride);
    if (search->arena.failed)
        return false;
    if (branch->up_first)
        upper[branch->column] = branch->split;
    else
        lower[branch->column] = branch->split + 1;
    rbc_domain second = {node->problem, lower, upper, true};
    rbc_arena_mark mark = search->arena.at;
    bool proved = explore(search, node, (position){at.depth + 1, at.nesting, true},
                          descend(search, node, branch, branch->up_first));
    rbc_arena_release(&search->arena, mark);
    return (proved || !gives_up(search)) && restart(search, second, at, (rbc_allowance){0}) &&
           proved;
}

typedef enum { SPLIT, PROVED, UNDECIDED } choice;

static bool ties_with_best(const rbc_search *search, const rbc_node *node)
{
    double best = rbc_wide_to_double(search->best_cost - 1 - node->problem->offset);
    return search->found && node->objective >= best - TIE * fabs(best);
}

/* A whole LP point that ties with the best. Once every count is fixed, it is the box's only one. */
static choice close_tie(rbc_search *search, rbc_node *node, rbc_branch *branch)
{
    if (!rbc_reduced_cost_fixing(search, node, rbc_problem_cutoff(search, node->problem)))
        return PROVED;
    int open = rbc_branch_on_open(search, node, branch);
    if (open > FEW_OPEN && settle(search, node, false))
        return PROVED;
    if (open == 0 && rbc_branch_offer(search, node))
        return PROVED;
    return open > 0 ? SPLIT : UNDECIDED;
}

static choice choose(rbc_search *search, rbc_node *node, rbc_branch *branch)
{
    bool has_divisible = search->program.has_divisible;
    if (rbc_branch_choose(search, node, rbc_problem_cutoff(search, node->problem), branch))
        return has_divisible && ties_with_best(search, node) && settle(search, node, false) ? PROVED
                                                                                            : SPLIT;
    rbc_branch_offer(search, node);
    if (rbc_safe_bound(search, node, NULL) > rbc_problem_cutoff(search, node->problem))
        return PROVED;
    if (has_divisible)
        return close_tie(search, node, branch);
    bool suits_lattice = rbc_suits_lattice(search, node->problem->columns);
    return !suits_lattice && rbc_branch_whole(search, node, branch) ? SPLIT : UNDECIDED;
}

/* The first side of each branch gets a copy of the node, and the second the node itself. */
static bool explore(rbc_search *search, rbc_node *node, position at, rbc_box_state state)
{
    bool proved = true; /* of the first sides so far */
    while (state == RBC_BOX_OPEN) {
        if (search->work >= search->next_assist)
            search->assist(search->assist_context);
        if (at.split && at.nesting < MOST_NESTING - SPARE_NESTING &&
            has_fixed_cost_in_units(search, node))
            return restart(search, rbc_box_of(node, true), at,
                           (rbc_allowance){RESTART_ROUNDS, 0, false}) &&
                   proved;
        rbc_branch branch;
        choice chosen = choose(search, node, &branch);
        if (chosen != SPLIT)
            return (chosen == PROVED || decide_exactly(search, node, at)) && proved;
        double cutoff = rbc_problem_cutoff(search, node->problem);
        bool up = branch.penalty[1] < branch.penalty[0];
        int64_t before = search->work;
        if (!refuted(search, node, &branch, !up, cutoff)) {
            if (!may_copy(search, at))
                return explore_without_copy(search, node, &branch, at) && proved;
            bool second_is_proved = false;
            bool first_is_proved = explore_first_side(search, node, &branch, at, &second_is_proved);
            proved &= first_is_proved;
            if (second_is_proved || (!first_is_proved && gives_up(search)))
                return proved;
            up = !branch.up_first;
        } else if (refuted(search, node, &branch, up, cutoff)) {
            return proved;
        }
        at.split = true;
        int64_t spent = search->work - before;
        state = descend(search, node, &branch, up);
        if (state == RBC_BOX_OPEN && earns_cuts(search, node, at, spent))
            return restart(search, rbc_box_of(node, true), at,
                           (rbc_allowance){RESTART_ROUNDS, spent / 2, false}) &&
                   proved;
        if (state == RBC_BOX_OPEN)
            shed_fixed_columns(search, node, at, (double)spent);
    }
    return (state == RBC_BOX_EMPTY || decide_exactly(search, node, at)) && proved;
}

bool rbc_tree_search(rbc_search *search, rbc_node *node)
{
    bool held = rbc_debug_solution_in_node(search, node);
    shed_fixed_columns(search, node, (position){0}, search->tuning.usual.work / 2);
    bool proved = explore(search, node, (position){0}, RBC_BOX_OPEN);
    RBC_ASSERT_IF(held && proved, !rbc_debug_solution_is_wanted(search));
    return proved;
}

bool rbc_tree_restart(rbc_search *search, rbc_domain box, int64_t effort)
{
    return restart(search, box, (position){0}, (rbc_allowance){RESTART_ROUNDS, effort, false});
}
