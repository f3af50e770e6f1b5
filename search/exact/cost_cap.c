#include "search/exact/cost_cap.h"

#include "search/enumerate/dual_cache_search.h"
#include "search/heuristics/lns.h"
#include "search/heuristics/precedent_fixing.h"
#include "search/lp/safe_bound.h"
#include "search/presolve/implied_bounds.h"
#include "search/rational/rational_search.h"
#include "search/tree/depth_first.h"

enum { FIRST_ASSIST = 3000000, LONG_SEARCH = 50000000 };

typedef struct {
    rbc_search *search;
    rbc_node top;      /* solved; its box holds a cheapest point */
    double base;       /* the cost of its LP */
    int64_t root_work; /* what the first LP took */
    int64_t effort;    /* last allowed for strengthening it */
    rbc_dual_cache
        *dual_cache; /* NULL unless the top is its problem, and enumeration is still affordable */
    rbc_lns lns;
} cap_search;

static double dearest_price(const rbc_problem *problem)
{
    return problem->columns > 0 ? problem->price[problem->columns - 1] : 0;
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
        if (most >= 0 && most < 0x1p50)
            node->upper[j] = rbc_max(node->lower[j], (double)(int64_t)most);
    }
    rbc_node_measure_ranges(node);
    return limited;
}

static bool is_bounded(const rbc_node *node)
{
    bool bounded = true;
    for (int j = 0; j < node->problem->columns; j++)
        bounded &= node->upper[j] < INFINITY;
    return bounded;
}

/* Searches a solved copy of the top under the cutoff. */
static bool search_copy(rbc_search *search, rbc_node *node, bool thorough)
{
    double cutoff = rbc_problem_cutoff(search, node->problem);
    if (cutoff == INFINITY && !is_bounded(node))
        rbc_imply_upper_bounds(search, node);
    bool limited = limit_counts(node, cutoff);
    return !rbc_reduced_cost_fixing(search, node, cutoff) ||
           (limited && !thorough ? rbc_tree_search(search, node) : rbc_tree_restart(search, node));
}

static bool enumerate_top(cap_search *d)
{
    rbc_search *search = d->search;
    int64_t work_limit = search->work_limit;
    search->work_limit = (int64_t)search->tuning.parameters[RBC_ENUMERATION_WORK] *
                         (d->dual_cache->learns ? RBC_LEARNING_SLOWDOWN : 1);
    bool proved = rbc_dual_cache_search(search, d->dual_cache, &d->top);
    search->work_limit = work_limit;
    return proved;
}

/* Searches the top under `cap`, and records what that proves. */
static bool search_round(cap_search *d, rbc_wide cap, bool thorough)
{
    rbc_search *search = d->search;
    rbc_search_cap(search, cap);
    rbc_search_count(search, RBC_COST_CAPS, 1);
    rbc_arena_mark mark = search->arena.at;
    rbc_node node;
    bool proved = d->dual_cache ? enumerate_top(d)
                                : rbc_node_copy(search, &d->top, &node) &&
                                      search_copy(search, &node, thorough);
    rbc_arena_release(&search->arena, mark);
    if (proved)
        rbc_search_exclude(search, search->cutoff);
    return proved;
}

/* Where the LP's bound is usually reached, the whole task is to find a point that reaches it, and
 * that is quickest among the few components that similar demands used. */
static void try_precedents(cap_search *d)
{
    rbc_search *search = d->search;
    if (!search->task->advice.precedents || !rbc_tuning_expects_no_gap(&search->tuning))
        return;
    rbc_wide cap = rbc_whole_below(ceil(d->base * (1 - 1e-9)));
    rbc_search_cap(search, cap);
    int64_t work_limit = search->work_limit;
    search->work_limit = search->work + (int64_t)search->tuning.usual.work;
    rbc_arena_mark mark = search->arena.at;
    rbc_node node;
    if (rbc_node_copy(search, &d->top, &node) && rbc_precedents_narrow(search, &node))
        search_copy(search, &node, false);
    rbc_arena_release(&search->arena, mark);
    search->work_limit = work_limit;
}

static rbc_wide generous_cap(const cap_search *d)
{
    return rbc_whole_below(2 *
                           (rbc_wide_to_double(d->search->bound) + dearest_price(d->top.problem)));
}

/* Rounds that fail find no point, so a long search lends a steady share of its work to methods
 * that do, and to the lattice search, which is far better on some small problems. */
static void assist(void *context)
{
    cap_search *d = context;
    rbc_search *search = d->search;
    rbc_wide cutoff = search->cutoff;
    int64_t work_limit = search->work_limit;
    int64_t share = search->work / 6;
    search->next_assist = INT64_MAX;
    if (!search->found) {
        search->work_limit = search->work + 4 * share;
        search->until_found = true;
        search_round(d, generous_cap(d), true);
        search->until_found = false;
    }
    search->work_limit = search->work + share;
    rbc_phase outer = rbc_search_enter(search, RBC_PHASE_HEURISTICS);
    rbc_lns_run(search, &d->lns, &d->top);
    rbc_search_leave(search, outer);
    search->work_limit = search->work + 2 * share;
    if (search->program.columns <= RBC_MOST_LATTICE_COLUMNS)
        rbc_rational_search(search, NULL);
    else if (d->top.problem->columns <= RBC_MOST_LATTICE_COLUMNS && search->work > LONG_SEARCH)
        rbc_rational_search(search, d->top.problem);
    rbc_search_cap(search, cutoff);
    search->work_limit = work_limit;
    search->next_assist = search->work + search->work / 2;
}

static void set_top(cap_search *d, const rbc_node *node)
{
    d->top = *node;
    d->base = rbc_wide_to_double(node->problem->offset) + node->objective;
}

static rbc_box_state strengthen_top(cap_search *d, int64_t effort)
{
    rbc_search *search = d->search;
    search->cutoff = search->wanted;
    d->effort = effort;
    rbc_node node;
    rbc_box_state state = rbc_tree_strengthen_within(search, &d->top, effort, &node);
    if (state == RBC_BOX_EMPTY)
        rbc_search_exclude(search, search->cutoff);
    if (state == RBC_BOX_OPEN) {
        set_top(d, &node);
        rbc_search_exclude(search, rbc_safe_excluded_cost(search, &node));
    }
    return state;
}

static int64_t presolve_price(const cap_search *d)
{
    const rbc_problem *problem = d->top.problem;
    return d->root_work + 4 * (int64_t)problem->rows * (problem->columns + 20) + 4000;
}

/* Presolve and cuts cost more than an easy demand's whole tree, so they are bought only with a
 * share of the work that has been done, or that demands usually take. */
static int64_t earned_effort(const rbc_search *search)
{
    double expected = rbc_max((double)search->work, search->tuning.usual.work);
    return (int64_t)(expected * search->tuning.parameters[RBC_TOP_SHARE]);
}

static void strengthen_if_earned(cap_search *d)
{
    int64_t effort = earned_effort(d->search);
    int64_t price = presolve_price(d);
    if (effort > (d->effort == 0 ? price : 3 * (d->effort + price)))
        strengthen_top(d, effort + 1);
}

/* The next cap, from a margin above the base. It is none at all where caps have stopped helping. */
static rbc_wide cap_for(const cap_search *d, double *margin)
{
    const rbc_search *search = d->search;
    *margin = rbc_max(*margin, rbc_wide_to_double(search->bound) - d->base);
    if (*margin > 4 * (d->base + dearest_price(d->top.problem)) ||
        d->base + *margin * 1.3 > rbc_wide_to_double(search->wanted))
        return RBC_NO_BUDGET;
    rbc_wide cap = rbc_whole_below(d->base + *margin);
    return cap > search->bound ? cap : search->bound;
}

/* Where any point will do, a cap only serves to keep the counts finite. */
static void find_any(cap_search *d)
{
    rbc_search *search = d->search;
    strengthen_top(d, 8 * presolve_price(d));
    if (!rbc_search_halted(search) && !is_bounded(&d->top))
        search_round(d, generous_cap(d), true);
    if (!rbc_search_halted(search))
        search_round(d, RBC_NO_BUDGET, false);
}

/* A round that was a small share of the work so far is followed by a longer stride. */
static double growth(const rbc_search *search, int64_t round_work)
{
    double share = (double)(round_work + 1) / (double)(search->work + 1);
    return search->tuning.parameters[RBC_GROWTH] * pow(rbc_max(share, 0.05), -0.2);
}

static double cost_of_rounding_up(const rbc_node *node)
{
    double cost = 0;
    for (int i = 0; i < node->rows; i++)
        if (node->basic[i] >= 0)
            cost += node->problem->price[node->basic[i]] *
                    (ceil(node->value[i] - 1e-6) - node->value[i]);
    return cost;
}

static void deepen(cap_search *d, rbc_dual_cache *dual_cache)
{
    rbc_search *search = d->search;
    double rounding = cost_of_rounding_up(&d->top);
    if (!dual_cache)
        strengthen_if_earned(d);
    if (!rbc_search_halted(search))
        try_precedents(d);
    d->dual_cache = dual_cache;
    double first_base = d->base;
    double margin = search->tuning.usual.margin > 0
                        ? rbc_tuning_first_margin(&search->tuning, rounding)
                        : 1e-4 * d->base;
    margin = rbc_max(margin, search->task->gap * d->base);
    while (!rbc_search_halted(search)) {
        rbc_wide cap = cap_for(d, &margin);
        int64_t before = search->work;
        bool proved = search_round(d, cap, false);
        double next = d->base + rbc_max(margin * growth(search, search->work - before), 1);
        if (!proved && d->dual_cache) {
            d->dual_cache = NULL; /* the tree takes over this round */
            next = d->base + margin;
        } else if (!proved && cap >= search->wanted) {
            break;
        }
        if (!search->stopped && !d->dual_cache)
            strengthen_if_earned(d);
        margin = rbc_max(next - d->base, margin / 4);
    }
    if (search->found)
        rbc_tuning_remember(&search->tuning, rbc_wide_to_double(search->best_cost) - first_base,
                            rounding, (double)search->work);
}

static rbc_box_state solve_root(cap_search *d, const rbc_problem *root)
{
    rbc_search *search = d->search;
    int64_t before = search->work;
    rbc_node node = d->top;
    rbc_box_state state = rbc_tree_solve(search, &node);
    /* A ray proves nothing while its basic counts have no upper bound. */
    if (state == RBC_BOX_UNSURE && !is_bounded(&node) && rbc_node_start(search, root, &node)) {
        rbc_imply_upper_bounds(search, &node);
        state = rbc_tree_solve(search, &node);
    }
    d->root_work = search->work - before;
    set_top(d, &node);
    if (state == RBC_BOX_EMPTY)
        rbc_search_exclude(search, search->cutoff);
    else if (state == RBC_BOX_OPEN)
        rbc_search_exclude(search, rbc_safe_excluded_cost(search, &node));
    else if (!rbc_search_halted(search))
        state = strengthen_top(d, 1);
    return state;
}

void rbc_cost_cap_search(rbc_search *search, const rbc_problem *root, rbc_dual_cache *dual_cache)
{
    cap_search d = {.search = search};
    if (!rbc_node_start(search, root, &d.top))
        return;
    rbc_box_state state = RBC_BOX_UNSURE;
    /* Along chains, presolve does most of the first LP's work for less. */
    if (search->tuning.parameters[RBC_FOLLOW_ROWS] > 0 && !dual_cache)
        state = strengthen_top(&d, earned_effort(search) + 1);
    if (state == RBC_BOX_UNSURE && !rbc_search_halted(search))
        state = solve_root(&d, root);
    if (state != RBC_BOX_OPEN)
        return;
    rbc_lns_start(&d.lns, search->task->seed);
    search->assist = assist;
    search->assist_context = &d;
    search->next_assist = search->work + FIRST_ASSIST;
    if (search->task->gap >= 1)
        find_any(&d);
    else
        deepen(&d, d.top.problem == root ? dual_cache : NULL);
    search->next_assist = INT64_MAX;
    search->assist_context = NULL;
}
