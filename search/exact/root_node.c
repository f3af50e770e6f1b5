#include "search/exact/root_node.h"

#include "search/lp/safe_bound.h"
#include "search/presolve/implied_bounds.h"
#include "search/presolve/propagate.h"
#include "search/presolve/totals.h"
#include "search/tree/depth_first.h"

#define CLOSING_SHARE 0.2 /* of the work, for a strengthening that closes the whole gap */
#define MOSTLY_CLOSED 0.75
#define WEAK_BOUND 0.8  /* of the best point: such an LP would mislead the heuristics */
#define NARROWED 0.7    /* of the gap */
#define DEGENERATE 0.15 /* of the branches */
#define CLEAR_SAVING 1.2

enum {
    CUT_ROUNDS = 40,
    PRESOLVE_PER_ENTRY = 4,
    PRESOLVE_OVERHEAD = 3200,
    DEMAND_MEMORY = 16,
    TRIAL_INTERVAL = 64,
    LEAST_SAMPLES = 3,
    EFFORT_GROWTH = 3,   /* before strengthening again is worth its price */
    RESTART_SHARE = 20,  /* a restart under a cap gets one part in this many of the work so far */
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

/* A gap lowers only what is wanted, so the root still holds every better point if it can. But once
 * its box has been narrowed under a cutoff, it proves nothing beyond that. */
static void use_widest_cutoff(const rbc_root_node *root)
{
    rbc_search *search = root->search;
    rbc_wide improving =
        rbc_search_improving(search) + (search->found && search->program.has_divisible);
    search->cutoff = improving < root->cutoff ? improving : root->cutoff;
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
    root->cutoff = search->cutoff;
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

/* Totals make every LP larger, so they wait until a search stalls, or usually does. They pay only
 * where the LP is so degenerate that branching on a count leaves its cost as it is. */
static double work_until_totals(const rbc_root_node *root)
{
    const rbc_search *search = root->search;
    if (root->tried_totals || search->program.totals == 0 ||
        !rbc_search_may(search, RBC_USE_TOTALS))
        return INFINITY;
    if (search->program.price_unit > 0)
        return 0;
    if (search->tuning.measured.flat.mean < DEGENERATE)
        return INFINITY;
    return (double)search->thresholds.totals *
               (rbc_problem_size(root->node.problem) + STALL_ENTRIES) -
           rbc_search_expected_work(search);
}

rbc_box_state rbc_root_node_strengthen(rbc_root_node *root, int64_t effort)
{
    rbc_search *search = root->search;
    use_widest_cutoff(root);
    bool is_first = root->effort == 0;
    root->effort = effort;
    root->gap = rbc_wide_to_double(search->cutoff) - root->cost;
    rbc_domain box = rbc_box_of(&root->node, false);
    if (work_until_totals(root) <= 0) {
        root->tried_totals = true;
        const rbc_problem *problem = rbc_with_totals(search, &root->node);
        if (problem)
            box = (rbc_domain){problem, problem->lower, problem->upper, false};
    }
    rbc_node node;
    int64_t before = search->work;
    rbc_box_state state =
        rbc_strengthen(search, box, (rbc_allowance){CUT_ROUNDS, effort, true}, &node);
    adopt(root, &node, state);
    if (is_first) {
        root->strengthened_cost = state == RBC_BOX_EMPTY ? INFINITY : root->cost;
        root->plain_work = before;
        rbc_trend_add(&search->tuning.measured.strengthening_work, (double)(search->work - before),
                      DEMAND_MEMORY);
    }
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
    return (int64_t)(rbc_search_expected_work(search) * search->tuning.parameters[RBC_ROOT_SHARE]);
}

/* If they have closed most of the gap on earlier demands, they first come far sooner. Returns the
 * work that is yet to be done before that. */
static double until_first_strengthening(const rbc_root_node *root)
{
    const rbc_search *search = root->search;
    const rbc_measurements *measured = &search->tuning.measured;
    double price = (double)rbc_root_node_price(root);
    double share = search->tuning.parameters[RBC_ROOT_SHARE];
    if (rbc_search_expected_work(search) * share > price)
        return 0;
    if (search->found && search->work > search->thresholds.heuristics &&
        root->cost < WEAK_BOUND * rbc_wide_to_double(search->best_cost))
        return 0;
    if (measured->closed.mean <= MOSTLY_CLOSED)
        return INFINITY;
    price = rbc_max(price, measured->strengthening_work.mean);
    return price / CLOSING_SHARE - (double)search->work;
}

/* Whether they have saved more than they cost, so that even the plain LP is wasted. Now and
 * then a demand goes without, to measure that again. */
static bool pays_at_once(const rbc_measurements *measured)
{
    bool is_trial = measured->demands % TRIAL_INTERVAL == 0;
    bool has_lost = measured->strengthened_work.samples >= LEAST_SAMPLES &&
                    measured->strengthened_work.mean > measured->plain_work.mean;
    return !is_trial && !has_lost && measured->strengthening_work.samples > 0 &&
           measured->closed.mean > MOSTLY_CLOSED &&
           measured->closed.mean * exp(measured->plain_work.mean) >
               CLEAR_SAVING * measured->strengthening_work.mean;
}

double rbc_root_node_until_strengthening(const rbc_root_node *root)
{
    double until_totals = work_until_totals(root);
    return root->effort > 0 ? until_totals : rbc_min(until_totals, until_first_strengthening(root));
}

/* A better point tightens the cutoff, and with it every bound that presolve finds. */
static bool is_due_again(const rbc_root_node *root, int64_t effort)
{
    double gap = rbc_wide_to_double(rbc_search_improving(root->search)) - root->cost;
    bool is_promising = gap < NARROWED * root->gap;
    return effort > (is_promising ? 1 : EFFORT_GROWTH) * (root->effort + rbc_root_node_price(root));
}

void rbc_root_node_strengthen_if_earned(rbc_root_node *root)
{
    int64_t effort = earned_effort(root->search);
    if (rbc_root_node_until_strengthening(root) <= 0 ||
        (root->effort > 0 && is_due_again(root, effort)))
        rbc_root_node_strengthen(root, effort + 1);
}

static void measure_strengthening(const rbc_root_node *root)
{
    const rbc_search *search = root->search;
    rbc_measurements *measured = &root->search->tuning.measured;
    if (root->first_work == 0) {
        rbc_trend_add(&measured->strengthened_work, log((double)search->work + 1), DEMAND_MEMORY);
        return;
    }
    /* A search that was broken off is taken to have been half done. */
    double plain_work = root->effort == 0 ? (double)search->work : 2 * (double)root->plain_work;
    rbc_trend_add(&measured->plain_work,
                  log(rbc_max(plain_work, root->effort == 0 ? 0 : (double)search->work)),
                  DEMAND_MEMORY);
    double gap = rbc_wide_to_double(search->best_cost) - root->plain_cost;
    double closed = (root->strengthened_cost - root->plain_cost) / gap;
    if (root->effort > 0 && gap >= 1)
        rbc_trend_add(&measured->closed, rbc_max(rbc_min(closed, 1), 0), DEMAND_MEMORY);
}

void rbc_root_node_remember(const rbc_root_node *root, double first_cost, double rounding)
{
    rbc_search *search = root->search;
    measure_strengthening(root);
    /* Later demands will take their margins from the stronger LP. */
    if (root->effort > 0 && pays_at_once(&search->tuning.measured))
        first_cost = rbc_min(root->strengthened_cost, root->cost);
    rbc_tuning_remember(&search->tuning, rbc_wide_to_double(search->best_cost) - first_cost,
                        rounding, (double)search->work);
}

static rbc_box_state solve_as_it_is(rbc_root_node *root, rbc_warm_start *warm)
{
    rbc_search *search = root->search;
    const rbc_problem *problem = root->node.problem;
    int64_t before = search->work;
    use_widest_cutoff(root);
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
    root->cutoff = search->cutoff;
    adopt(root, &node, state);
    root->plain_cost = root->cost;
    rbc_measurements *measured = &search->tuning.measured;
    measured->first_lp_work = rbc_max(measured->first_lp_work, (double)root->first_work);
    return state == RBC_BOX_UNSURE && !rbc_search_halted(search) ? rbc_root_node_strengthen(root, 1)
                                                                 : state;
}

rbc_box_state rbc_root_node_start(rbc_root_node *root, rbc_search *search,
                                  const rbc_problem *problem, rbc_warm_start *warm, bool as_it_is)
{
    /* Until its LP is solved, the node is only a box. */
    *root = (rbc_root_node){
        search, .node = {.problem = problem, .lower = problem->lower, .upper = problem->upper}};
    root->cutoff = RBC_NO_BUDGET;
    rbc_box_state state = RBC_BOX_UNSURE;
    bool at_once = pays_at_once(&search->tuning.measured) || work_until_totals(root) <= 0;
    search->tuning.measured.demands++;
    if (at_once && !as_it_is)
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
            node->upper[j] =
                rbc_max(node->lower[j], (double)((int64_t)most + (j < problem->levels)));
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
