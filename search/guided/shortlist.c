#include "search/guided/shortlist.h"

#include <stdlib.h>
#include <string.h>

#define LP_WEIGHT 0.3 /* of the LP's order, beside the library's */

typedef struct {
    double merit;
    int column;
} candidate;

static int best_first(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    if (a->merit != b->merit)
        return a->merit > b->merit ? -1 : 1;
    return a->column - b->column;
}

/* Switches and throughputs only follow the components, so they are never left out. */
static bool may_leave_out(const rbc_search *search, const rbc_node *node, int k)
{
    int32_t j = node->nonbasic[k];
    if (j < 0 || node->direction[k] < 0 || node->lower[j] == node->upper[j])
        return false;
    int32_t origin = node->problem->origin[j];
    return search->program.column[origin].units > 0 && !(search->found && search->best[origin] > 0);
}

bool rbc_shortlist_draw(rbc_search *search, const rbc_node *node, const double *votes, int length,
                        double *upper)
{
    const rbc_problem *problem = node->problem;
    candidate *candidates = RBC_TAKE(&search->arena, candidate, node->width + 1);
    int count = 0;
    for (int k = 0; candidates && k < node->width; k++)
        if (may_leave_out(search, node, k))
            candidates[count++] = (candidate){-node->reduced[k], node->nonbasic[k]};
    if (count <= length)
        return false;
    qsort(candidates, count, sizeof *candidates, best_first);
    for (int k = 0; k < count; k++)
        candidates[k].merit = LP_WEIGHT * rbc_reciprocal_rank(k) +
                              rbc_advice_vote(search, votes, problem, candidates[k].column);
    qsort(candidates, count, sizeof *candidates, best_first);
    memcpy(upper, node->upper, sizeof *upper * problem->stride);
    for (int k = length; k < count; k++)
        upper[candidates[k].column] = node->lower[candidates[k].column];
    return true;
}
