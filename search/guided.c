/* First a shortlist of components is searched, then all of them. What is left of a large budget
 * goes to the search of `exact`, whose steps are quicker and whose proofs are surer. */
#include "search/guided.h"

#include "search/frontier.h"
#include "search/rational.h"
#include "search/root.h"
#include "search/round_off.h"
#include "search/rounds.h"
#include "search/shortlist.h"
#include "search/sparse.h"
#include "search/tree.h"

#include <stdlib.h>

enum { SHORTLIST_LENGTH = 10, MOST_FRONTIER_STEPS = 1000, MOST_SHORTLIST_STEPS = 200 };

struct rbc_guided {
    rbc_search search;
    rbc_roots roots;
};

rbc_status rbc_guided_create(const rbc_model *model, rbc_guided **out, rbc_error *err)
{
    rbc_guided *guided = *out = calloc(1, sizeof *guided);
    rbc_status status = guided ? rbc_search_init(&guided->search, model, err) : rbc_no_memory(err);
    if (status != RBC_OK) {
        free(guided);
        *out = NULL;
    }
    return status;
}

void rbc_guided_destroy(rbc_guided *guided)
{
    if (!guided)
        return;
    rbc_roots_free(&guided->roots);
    rbc_search_free(&guided->search);
    free(guided);
}

static int steps_left(const rbc_search *search, double share, int most)
{
    return (int)rbc_min(share * (double)(search->task->max_steps - search->steps), most);
}

static void search_frontiers(rbc_search *search, const rbc_problem *root, const double *votes)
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
    rbc_search_exclude(search, rbc_frontier_excluded(search, &top));
    rbc_round_off(search, &top);
    rbc_frontier_plan plan = {root, top.lower, upper, votes,
                              .steps = steps_left(search, 0.5, MOST_SHORTLIST_STEPS)};
    if (rbc_shortlist_draw(search, &top, votes, SHORTLIST_LENGTH, upper))
        rbc_frontier_search(search, &plan);
    plan.upper = top.upper;
    plan.steps = steps_left(search, 1, MOST_FRONTIER_STEPS);
    plan.proves = true;
    rbc_search_exclude(search, rbc_frontier_search(search, &plan));
}

static bool goes_on(rbc_search *search)
{
    return search->steps < search->task->max_steps && !rbc_search_halted(search);
}

rbc_status rbc_guided_solve(rbc_guided *guided, const rbc_task *task, rbc_answer *answer,
                            rbc_error *err)
{
    rbc_search *search = &guided->search;
    /* An unproved answer must not depend on which demands its thread happened to get before. */
    rbc_habits_start(&search->habits, search->program.model, search->program.columns);
    rbc_search_begin(search, task, err);
    const double *votes = search->stopped ? NULL : rbc_shortlist_poll(search);
    const rbc_problem *root = NULL;
    rbc_root_kind kind =
        votes && goes_on(search) ? rbc_roots_get(&guided->roots, search, &root) : RBC_ROOT_FAILED;
    if (kind == RBC_ROOT_DENSE)
        search_frontiers(search, root, votes);
    if (kind == RBC_ROOT_DENSE && goes_on(search))
        rbc_rounds_search(search, root);
    if (kind == RBC_ROOT_TOO_WIDE)
        rbc_sparse_search(search);
    else if (goes_on(search))
        rbc_rational_search(search);
    return rbc_search_end(search, answer);
}
