/* First the head of the ranking is searched, if there is one. Then comes a shortlist of components,
 * and then all of them. What is left of a large budget goes to the search of `exact`, whose steps
 * are quicker and whose proofs are surer. */
#include "search/guided/guided.h"

#include "search/exact/internal.h"
#include "search/guided/core_search.h"
#include "search/guided/shortlist.h"
#include "search/heuristics/best_first.h"
#include "search/heuristics/box_trace.h"
#include "search/heuristics/simple_rounding.h"
#include "search/lp/safe_bound.h"
#include "search/tree/relaxation.h"

#include <string.h>

enum {
    SHORTLIST_LENGTH = 8,        /* besides the LP's own columns */
    MOST_SHORTLIST_STEPS = 200,  /* by then it is exhausted, or too long a list */
    MOST_BEST_FIRST_STEPS = 1000 /* beyond that, depth first gains more in the same time */
};

static int steps_left(const rbc_search *search, double share, int most)
{
    return (int)rbc_min(share * (double)(search->task->max_steps - search->steps), most);
}

static void search_best_first(rbc_search *search, const rbc_problem *root, const double *votes)
{
    rbc_node top;
    double *upper = RBC_TAKE(&search->arena, double, root->stride);
    if (!upper || !rbc_node_start(search, root, &top))
        return;
    rbc_box_state state = rbc_tree_solve(search, &top);
    if (state == RBC_BOX_EMPTY)
        rbc_search_exclude(search, search->cutoff);
    if (state != RBC_BOX_OPEN)
        return;
    rbc_search_exclude(search, rbc_safe_excluded_cost(search, &top));
    rbc_simple_rounding(search, &top);
    rbc_best_first_plan plan = {root, top.lower, upper, votes,
                                .steps = steps_left(search, 1.0 / 3, MOST_SHORTLIST_STEPS)};
    if (rbc_shortlist_draw(search, &top, votes, SHORTLIST_LENGTH, upper))
        rbc_best_first_search(search, &plan);
    plan.upper = top.upper;
    plan.steps = steps_left(search, 1, MOST_BEST_FIRST_STEPS);
    plan.proves = true;
    rbc_search_exclude(search, rbc_best_first_search(search, &plan));
}

/* Nothing is reused, so that an answer does not depend on the demands before it. */
static rbc_reuse open_best_first(rbc_exact *exact, const rbc_problem *root, const void *votes)
{
    search_best_first(&exact->search, root, votes);
    return (rbc_reuse){0};
}

static void search_all(rbc_exact *exact)
{
    rbc_search *search = &exact->search;
    search->tuning.usual = (rbc_averages){0};
    const double *votes = rbc_advice_poll(search);
    rbc_advice_adapt(search, 0);
    rbc_exact_search(exact, open_best_first, votes);
}

/* It works on a copy of the pseudocosts, so that an unproved answer does not depend on the demands
 * that its thread happened to get before. Trained settings are left aside: they save time, and what
 * is short here is steps. */
rbc_status rbc_guided_solve(rbc_exact *exact, const rbc_task *task, rbc_answer *answer,
                            rbc_error *err)
{
    rbc_search *search = &exact->search;
    rbc_search_begin(search, task, err);
    rbc_trace_root(search);
    rbc_tuning lasting = search->tuning;
    rbc_pseudocost *copy =
        RBC_COPY(&search->arena, lasting.pseudocosts, rbc_program_slots(&search->program));
    if (copy && !search->stopped) {
        search->tuning.pseudocosts = copy;
        memcpy(search->tuning.parameters, exact->untrained, sizeof exact->untrained);
        if (rbc_core_search(search, &exact->roots))
            search->stopped = true;
        if (!search->stopped && (!search->found || search->steps < task->max_steps))
            search_all(exact);
        search->tuning = lasting;
    }
    return rbc_search_end(search, answer);
}
