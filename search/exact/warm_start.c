#include "search/exact/warm_start.h"

static void keep(rbc_warm_start *warm, const rbc_node *node)
{
    rbc_arena_release(&warm->memory, (rbc_arena_mark){0});
    warm->need = RBC_COPY(&warm->memory, node->problem->need, node->problem->rows);
    if (!warm->need || !rbc_node_keep(&warm->memory, node, &warm->node))
        warm->node.problem = NULL;
}

bool rbc_warm_start_node(rbc_search *search, rbc_warm_start *warm, const rbc_problem *problem,
                         rbc_node *node)
{
    if (!warm || !rbc_search_may(search, RBC_USE_KEPT_BASIS) ||
        rbc_problem_size(problem) < (double)search->thresholds.warm_entries)
        return rbc_node_start(search, problem, node);
    if (warm->node.problem == problem) {
        if (!rbc_node_keep(&search->arena, &warm->node, node))
            return false;
        rbc_node_follow_needs(node, warm->need);
        search->work += (int64_t)node->bytes / 40;
        warm->uses++;
        return true;
    }
    if (!rbc_node_start(search, problem, node))
        return false;
    rbc_dual_step step;
    bool comes_back = warm->last == problem; /* or keeping it would only cost a copy */
    warm->last = problem;
    if (comes_back && rbc_node_solve(search, node, INFINITY, &step) == RBC_LP_OPTIMAL)
        keep(warm, node);
    return true;
}
