#include "search/heuristics/lns.h"

#include "search/lp/safe_bound.h"
#include "search/tree/depth_first.h"

#include <string.h>

enum { MOST_EFFORT = 4000000 }; /* for one box */

typedef struct {
    rbc_search *search;
    rbc_random *random;
    const rbc_node *top;
    double *relaxed; /* the LP's point */
    double *best;    /* the best point, moved into the top's box */
    bool *free;
    int *rows; /* scratch */
} neighbourhood;

void rbc_lns_start(rbc_lns *lns, uint64_t seed)
{
    *lns = (rbc_lns){.random = {seed}, .share = {0.1, 0.3}};
}

static void locate_best(const neighbourhood *n)
{
    const rbc_node *top = n->top;
    const rbc_problem *problem = top->problem;
    rbc_search *search = n->search;
    rbc_problem_expand(search, problem, top->lower, search->point);
    for (int j = 0; j < problem->columns; j++) {
        int32_t column = problem->origin[j];
        double above = (double)(search->best[column] - search->point[column]);
        n->best[j] = top->lower[j] + rbc_min(rbc_max(above, 0), top->upper[j] - top->lower[j]);
    }
}

/* Frees what either point uses, and a random share of the rest that favours low reduced costs. */
static void free_support(const neighbourhood *n, double share)
{
    const rbc_node *top = n->top;
    double room = rbc_problem_cutoff(n->search, top->problem) - top->objective;
    for (int j = 0; j < top->problem->columns; j++)
        n->free[j] = n->best[j] > top->lower[j] || n->relaxed[j] > top->lower[j] + 1e-6;
    for (int k = 0; k < top->width; k++)
        if (top->nonbasic[k] >= 0 &&
            rbc_random_unit(n->random) < share * 2 * (1 - top->reduced[k] / room))
            n->free[top->nonbasic[k]] = true;
}

/* Frees the providers of a random row, then of what those consume, and so on. */
static void free_region(const neighbourhood *n, double share)
{
    const rbc_problem *problem = n->top->problem;
    memset(n->free, 0, problem->columns);
    int rows = problem->constraints;
    for (int i = 0; i < rows; i++)
        n->rows[i] = i;
    int left = (int)(share * problem->columns) + 2;
    /* rows[0 .. done) are freed, and rows[done .. seen) touch a free column. */
    for (int done = 0, seen = 0; done < rows && left > 0; done++) {
        int pick = (int)rbc_random_between(n->random, done, (seen > done ? seen : rows) - 1);
        seen += seen == done;
        const double *row = rbc_problem_row(problem, n->rows[pick]);
        n->rows[pick] = n->rows[done];
        int start = (int)rbc_random_between(n->random, 0, problem->columns - 1);
        for (int step = 0; step < problem->columns && left > 0; step++) {
            int j = (start + step) % problem->columns;
            if (n->free[j] || row[j] == 0 || (row[j] < 0 && n->best[j] == n->top->lower[j]))
                continue;
            n->free[j] = true;
            left--;
            for (int i = seen; i < rows; i++) {
                if (rbc_problem_row(problem, n->rows[i])[j] != 0) {
                    int touched = n->rows[i];
                    n->rows[i] = n->rows[seen];
                    n->rows[seen++] = touched;
                }
            }
        }
    }
    n->search->work += (int64_t)rows * problem->columns;
}

/* Returns whether the box was searched to its end. */
static bool search_box(const neighbourhood *n, int64_t effort)
{
    rbc_search *search = n->search;
    rbc_arena_mark mark = search->arena.at;
    int64_t work_limit = search->work_limit;
    search->work_limit = search->work + effort;
    rbc_node box;
    bool finished = rbc_node_copy(search, n->top, &box);
    if (finished &&
        rbc_reduced_cost_fixing(search, &box, rbc_problem_cutoff(search, box.problem))) {
        for (int j = 0; j < box.problem->columns; j++) {
            if (n->free[j])
                continue;
            double at = rbc_min(rbc_max(n->best[j], box.lower[j]), box.upper[j]);
            box.lower[j] = box.upper[j] = at;
        }
        finished = rbc_tree_restart(search, &box);
    }
    search->work_limit = work_limit;
    rbc_arena_release(&search->arena, mark);
    return finished;
}

void rbc_lns_run(rbc_search *search, rbc_lns *lns, const rbc_node *top)
{
    const rbc_problem *problem = top->problem;
    rbc_arena *arena = &search->arena;
    rbc_arena_mark mark = arena->at;
    neighbourhood n = {search, &lns->random, top,
                       .relaxed = RBC_TAKE(arena, double, problem->stride)};
    n.best = RBC_TAKE(arena, double, problem->stride);
    n.free = RBC_TAKE(arena, bool, problem->columns);
    n.rows = RBC_TAKE(arena, int, problem->constraints);
    if (arena->failed)
        return;
    rbc_node_values(top, n.relaxed);
    int64_t effort = (search->work_limit - search->work) / 4;
    effort = effort < MOST_EFFORT ? effort : MOST_EFFORT;
    while (search->found && !rbc_search_halted(search)) {
        int kind = lns->turn++ % RBC_NEIGHBOURHOODS;
        double *share = &lns->share[kind];
        search->cutoff = search->wanted;
        locate_best(&n);
        (kind == 0 ? free_support : free_region)(&n, *share);
        bool finished = search_box(&n, effort);
        *share = rbc_max(0.01, rbc_min(1, *share * (finished ? 1.1 : 0.75)));
    }
    rbc_arena_release(arena, mark);
}
