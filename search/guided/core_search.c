/* Each core gets two searches. Depth first under a rising cost cap finds the better points for its
 * time, when it finds any. Best first, with its dives and roundings, nearly always finds one. */
#include "search/guided/core_search.h"

#include "rbc/base/random.h"
#include "search/exact/root_node.h"
#include "search/guided/core.h"
#include "search/heuristics/advice.h"
#include "search/heuristics/best_first.h"
#include "search/heuristics/simple_rounding.h"
#include "search/lp/safe_bound.h"

enum {
    /* A core saves nothing on a catalogue with fewer components, in all or for each resource. */
    LEAST_COMPONENTS = 100,
    LEAST_WIDTH = 4, /* likewise for each component of the core */

    FIRST_HEAD = 32,     /* components, before the LP says how many an answer takes */
    HEAD_PER_BASIC = 2,  /* and then, for each that the LP uses */
    MOST_STEPS = 300,    /* on all the cores */
    STEPS_PER_ROUND = 8, /* of the budget, that earn one more round of pricing */
    NODES_PER_STEP = 25, /* depth first: they take about as long as one box of best first */
    CUT_ROUNDS = 3,
    CUT_WORK = 1000000,
    EASY = 200 /* work for each entry of the core: a proof that takes no more needs no cuts */
};

#define FIRST_MARGIN 0.15 /* of the money between the LP's point and the nearest whole one */
#define VOTE_PER_RANK 2.0 /* as the ranking and the precedents have together in a poll */

typedef struct {
    rbc_core core;
    int32_t *order; /* the advised components, best first */
    int32_t ranked, taken;
    double *votes;
    rbc_random random;
} core_search;

static bool rank(core_search *s, rbc_search *search)
{
    const rbc_task *task = search->task;
    int32_t components = search->program.model->components;
    s->order = RBC_TAKE(&search->arena, int32_t, components + 1);
    s->votes = RBC_TAKE_ZEROS(&search->arena, double, components + 1);
    if (search->arena.failed || task->order != RBC_ORDER_CASES)
        return !search->arena.failed;
    s->ranked = task->advice.order(task->advice.context, rbc_advised_need(task), s->order);
    for (int32_t k = 0; k < s->ranked; k++)
        s->votes[s->order[k]] = VOTE_PER_RANK * rbc_reciprocal_rank(k);
    return s->ranked > 0;
}

/* Adds the next `count` of the ranking. Where that ends too soon, the duals choose the rest. */
static void take_head(core_search *s, int count)
{
    const rbc_search *search = s->core.search;
    int32_t components = search->program.model->components;
    if (search->task->order == RBC_ORDER_GREEDY) {
        rbc_core_add_greedily(&s->core, count);
    } else if (search->task->order == RBC_ORDER_RANDOM) {
        for (int k = 0; k < count; k++)
            rbc_core_add(&s->core, (int32_t)rbc_random_between(&s->random, 0, components - 1));
    } else {
        while (count > 0 && s->taken < s->ranked)
            count -= rbc_core_add(&s->core, s->order[s->taken++]);
        if (count > 0 && s->core.is_priced)
            rbc_core_add_by_price(&s->core, count);
    }
}

static double money_in_fractions(const rbc_node *node)
{
    double money = 0;
    for (int i = 0; i < node->rows; i++)
        if (node->basic[i] >= 0)
            money += rbc_node_fractionality(node, i) * node->problem->price[node->basic[i]];
    return money;
}

/* Returns whether the box holds no other point within the cap. */
static bool search_under_cap(rbc_search *search, const rbc_node *root, rbc_wide cap)
{
    rbc_search_cap(search, cap);
    rbc_search_count(search, RBC_COST_CAPS, 1);
    rbc_arena_mark mark = search->arena.at;
    rbc_node view;
    bool proved =
        rbc_node_view(search, root, &view) && rbc_root_node_search_view(search, &view, false);
    rbc_arena_release(&search->arena, mark);
    return proved;
}

static rbc_box_state solve_root(rbc_search *search, const rbc_problem *problem, rbc_node *root)
{
    double usual_work = search->tuning.usual.work;
    if (usual_work > 0 && usual_work < EASY * rbc_problem_size(problem))
        return rbc_node_start(search, problem, root) ? rbc_tree_solve(search, root)
                                                     : RBC_BOX_UNSURE;
    return rbc_strengthen(search, (rbc_domain){problem, problem->lower, problem->upper, false},
                          (rbc_allowance){.rounds = CUT_ROUNDS, .work = CUT_WORK}, root);
}

/* This and the next return a cost up to which the problem is proved to hold no other point. */
static rbc_wide raise_cap(rbc_search *search, const rbc_problem *problem)
{
    rbc_node root;
    rbc_box_state state = solve_root(search, problem, &root);
    if (state != RBC_BOX_OPEN)
        return state == RBC_BOX_EMPTY ? search->cutoff : -1;
    rbc_simple_rounding(search, &root);
    rbc_wide excluded = rbc_safe_excluded_cost(search, &root);
    double cost = root.objective + rbc_wide_to_double(root.problem->offset);
    double margin = 1 + FIRST_MARGIN * money_in_fractions(&root);
    for (rbc_wide cap = -1; cap < search->wanted && rbc_search_may_step(search);) {
        double dearest = problem->columns > 0 ? problem->price[problem->columns - 1] : 0;
        cap = margin > cost + dearest ? RBC_NO_BUDGET : rbc_whole_below(cost + margin);
        if (search_under_cap(search, &root, cap))
            excluded = search->cutoff;
        margin *= 2;
    }
    return excluded;
}

static rbc_wide search_depth_first(rbc_search *search, const rbc_problem *problem, int64_t steps)
{
    const rbc_task *task = search->task;
    rbc_task by_nodes = *task;
    int64_t before = search->steps;
    by_nodes.max_steps = steps * NODES_PER_STEP;
    search->task = &by_nodes;
    search->steps = 0;
    rbc_wide excluded = raise_cap(search, problem);
    if (search->steps == by_nodes.max_steps) /* which has stopped this part alone */
        search->stopped = search->status != RBC_OK || search->bound > search->wanted;
    search->task = task;
    search->steps = before + (search->steps + NODES_PER_STEP - 1) / NODES_PER_STEP;
    search->cutoff = search->wanted;
    return excluded;
}

/* Records what the search of the core proves of the whole. */
static void search_core(core_search *s, int64_t steps, int64_t depth_first_steps)
{
    rbc_search *search = s->core.search;
    rbc_arena_mark mark = search->arena.at;
    const rbc_problem *problem = rbc_core_problem(&s->core);
    if (!problem)
        return;
    int64_t until = search->steps + steps;
    rbc_wide inside = -1;
    if (depth_first_steps > 0)
        inside = search_depth_first(search, problem, depth_first_steps);
    if (inside < search->cutoff) {
        rbc_best_first_plan plan = {problem, problem->lower, problem->upper, s->votes,
                                    .steps = (int)(until - search->steps)};
        rbc_wide proved = rbc_best_first_search(search, &plan);
        inside = proved > inside ? proved : inside;
    }
    rbc_wide outside = rbc_core_excluded_outside(&s->core);
    rbc_search_exclude(search, inside < outside ? inside : outside);
    rbc_arena_release(&search->arena, mark);
}

static int64_t steps_left(const rbc_search *search, int64_t most)
{
    int64_t left = search->task->max_steps - search->steps;
    return left < most ? left : most;
}

/* Returns false if nothing is left that could improve on the best point. */
static bool widen(core_search *s)
{
    int before = s->core.components, more = 1 + before / 2;
    take_head(s, more);
    rbc_core_add_by_price(&s->core, more);
    return s->core.components > before;
}

static bool may_widen(const core_search *s)
{
    rbc_search *search = s->core.search;
    return rbc_search_may_step(search) && search->steps < MOST_STEPS &&
           LEAST_WIDTH * s->core.components < search->program.model->components;
}

static bool suits_core(const rbc_search *search)
{
    const rbc_task *task = search->task;
    const rbc_model *model = search->program.model;
    return (task->order != RBC_ORDER_CASES || task->advice.order) && search->program.levels == 0 &&
           model->components >= LEAST_COMPONENTS &&
           model->components >= LEAST_WIDTH * model->resources;
}

static bool choose_first_core(core_search *s, rbc_search *search, rbc_roots *roots)
{
    if (!rank(s, search) || !rbc_core_open(&s->core, search, roots))
        return false;
    take_head(s, FIRST_HEAD);
    if (!rbc_core_price(&s->core, 1 + search->task->max_steps / STEPS_PER_ROUND))
        return false;
    take_head(s, HEAD_PER_BASIC * s->core.basics);
    return true;
}

bool rbc_core_search(rbc_search *search, rbc_roots *roots)
{
    core_search s = {.random = {search->task->seed}};
    if (!suits_core(search) || !rbc_search_may_step(search) ||
        !choose_first_core(&s, search, roots) || search->stopped)
        return false;
    int64_t steps = steps_left(search, RBC_FIRST_CORE_STEPS);
    search_core(&s, steps, steps - steps / 3);
    if (search->found && search->task->max_steps <= RBC_FIRST_CORE_STEPS)
        return true;
    if (!search->found && !rbc_search_halted(search)) {
        search->steps = 0;
        widen(&s);
        search_core(&s, steps_left(search, 2 * steps), 0);
    }
    while (search->found && may_widen(&s) && widen(&s)) {
        steps = steps_left(search, 2 * steps);
        search_core(&s, steps, steps / 2);
    }
    if (!search->found)
        search->steps = 0;
    return false;
}
