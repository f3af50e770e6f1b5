/* Iterative deepening on cost: search under a cap just above the bound, and raise the cap until a
 * point appears. A tight cap fixes most columns at the root, so the rounds that fail are cheap,
 * and each of them raises the proved bound. */
#include "search/exact.h"

#include "search/certify.h"
#include "search/propagate.h"
#include "search/rational.h"
#include "search/root.h"
#include "search/tree.h"

#include <stdlib.h>

struct rbc_exact {
    rbc_search search; /* first, so that `assist` finds the rest */
    rbc_roots roots;
    const rbc_node *top; /* solved; its box holds a cheapest point */
    double usual_margin;
};

rbc_status rbc_exact_create(const rbc_model *model, rbc_exact **out, rbc_error *err)
{
    *out = NULL;
    rbc_exact *exact = calloc(1, sizeof *exact);
    if (!exact)
        return rbc_no_memory(err);
    rbc_status status = rbc_search_init(&exact->search, model, err);
    if (status != RBC_OK) {
        free(exact);
        return status;
    }
    *out = exact;
    return RBC_OK;
}

void rbc_exact_destroy(rbc_exact *exact)
{
    if (!exact)
        return;
    rbc_roots_free(&exact->roots);
    rbc_search_free(&exact->search);
    free(exact);
}

static rbc_wide whole_below(double value)
{
    return value < 0x1p62 ? (rbc_wide)(int64_t)floor(value) : (rbc_wide)fmin(value, 0x1p125);
}

static void record_bound(rbc_search *search, const rbc_node *node)
{
    double bound = rbc_certify_bound(search, node);
    rbc_wide excluded = node->problem->offset - 1;
    if (bound > 0)
        rbc_wide_add(excluded, whole_below(ceil(bound)), &excluded);
    rbc_search_exclude(search, excluded < search->cutoff ? excluded : search->cutoff);
}

static bool search_round(rbc_search *search, const rbc_node *top, bool thorough)
{
    rbc_arena_mark mark = search->arena.at;
    rbc_node node;
    if (!rbc_node_copy(search, top, &node))
        return false;
    double cutoff = rbc_problem_cutoff(search, node.problem);
    bool proved = !rbc_certify_narrow(search, &node, cutoff);
    if (!proved && thorough) {
        proved = rbc_tree_conquer(search, &node);
    } else if (!proved) {
        for (int i = 0; i < node.rows; i++) {
            int32_t j = node.basic[i];
            if (j >= 0 && node.upper[j] == INFINITY && cutoff < 0x1p50 * node.problem->price[j])
                node.upper[j] = rbc_max(node.lower[j], floor(cutoff / node.problem->price[j]) + 1);
        }
        proved = rbc_tree_search(search, &node);
    }
    rbc_arena_release(&search->arena, mark);
    return proved;
}

static void assist(rbc_search *search)
{
    rbc_exact *exact = (rbc_exact *)search;
    rbc_wide cutoff = search->cutoff;
    int64_t work_limit = search->work_limit;
    int64_t share = search->work / 8;
    search->next_assist = INT64_MAX;
    search->cutoff = search->wanted;
    search->work_limit = search->work + share;
    if (search_round(search, exact->top, true))
        rbc_search_exclude(search, search->cutoff);
    search->work_limit = search->work + 2 * share;
    if (search->program.columns <= RBC_MOST_LATTICE_COLUMNS && rbc_rational_search(search))
        rbc_search_exclude(search, search->cutoff);
    search->cutoff = cutoff < search->wanted ? cutoff : search->wanted;
    search->work_limit = work_limit;
    search->next_assist = 2 * search->work;
}

static void deepen(rbc_exact *exact, const rbc_node *top)
{
    rbc_search *search = &exact->search;
    exact->top = top;
    search->assist = assist;
    search->next_assist = search->work + 3000000;
    double base = rbc_wide_to_double(top->problem->offset) + top->objective;
    double margin = exact->usual_margin > 0 ? exact->usual_margin * 0.5 : 1e-4 * base;
    while (!rbc_search_halted(search)) {
        rbc_wide cap = whole_below(base + margin);
        if (cap < search->bound) {
            cap = search->bound;
            margin = rbc_max(margin, rbc_wide_to_double(cap) - base);
        }
        if (margin > 4 * (base + top->problem->price[rbc_max(0, top->problem->columns - 1) > 0
                                                         ? top->problem->columns - 1
                                                         : 0]))
            cap = RBC_NO_BUDGET;
        search->cutoff = cap < search->wanted ? cap : search->wanted;
        bool last = search->cutoff == search->wanted;
        bool proved = search_round(search, top, 1);
        if (proved)
            rbc_search_exclude(search, search->cutoff);
        else if (last)
            break;
        margin = rbc_max(margin * 2, 1);
    }
    if (search->found) {
        double seen = rbc_max(1, rbc_wide_to_double(search->best_cost) - base);
        exact->usual_margin = exact->usual_margin > 0
                                  ? exact->usual_margin * pow(seen / exact->usual_margin, 0.25)
                                  : seen;
    }
}

static void search_exactly(rbc_search *search)
{
    search->cutoff = search->wanted;
    if (!rbc_search_halted(search) && rbc_rational_search(search))
        rbc_search_exclude(search, search->cutoff);
}

static void search_dense(rbc_exact *exact, const rbc_problem *problem)
{
    rbc_search *search = &exact->search;
    rbc_node root;
    if (!rbc_node_start(search, problem, &root))
        return;
    rbc_node strong;
    const rbc_node *top = &root;
    rbc_box_state state = rbc_tree_solve(search, &root);
    if (state == RBC_BOX_UNSURE || (state == RBC_BOX_OPEN && 0)) {
        state = rbc_tree_strengthen(search, &root, 0, &strong);
        top = &strong;
    }
    if (state == RBC_BOX_EMPTY) {
        rbc_search_exclude(search, search->cutoff);
        return;
    }
    if (state == RBC_BOX_OPEN) {
        record_bound(search, top);
        deepen(exact, top);
    }
    search->next_assist = INT64_MAX;
    search_exactly(search);
}

rbc_status rbc_exact_solve(rbc_exact *exact, const rbc_task *task, rbc_answer *answer,
                           rbc_error *err)
{
    rbc_search *search = &exact->search;
    rbc_search_begin(search, task, err);
    const rbc_problem *problem = NULL;
    switch (search->stopped ? RBC_ROOT_FAILED : rbc_roots_get(&exact->roots, search, &problem)) {
    case RBC_ROOT_DENSE:
        search_dense(exact, problem);
        break;
    case RBC_ROOT_TOO_WIDE: /* the sparse search belongs here */
    case RBC_ROOT_TOO_HIGH:
        search_exactly(search);
        break;
    case RBC_ROOT_FAILED:
        break;
    }
    return rbc_search_end(search, answer);
}
