#include "search/guided/shortlist.h"

#include <stdlib.h>
#include <string.h>

enum { PRECEDENTS = 30, VOTING_PRECEDENTS = 10 };

#define LP_WEIGHT 0.3 /* of the LP's order, beside the library's */

typedef struct {
    double merit;
    int column;
} candidate;

/* Orders are fused by their reciprocal ranks. */
static double reciprocal(int place)
{
    return 1.0 / (place + 3);
}

static void poll_precedents(rbc_search *search, double *votes, int64_t *counts)
{
    const rbc_task *task = search->task;
    rbc_precedent nearest[PRECEDENTS];
    int32_t count = task->advice.precedents(task->advice.context, task->need, PRECEDENTS, nearest);
    double total = 0;
    for (int k = 0; k < count && k < VOTING_PRECEDENTS; k++)
        total += reciprocal(k);
    for (int k = 0; k < count; k++) {
        const rbc_precedent *precedent = &nearest[k];
        memset(counts, 0, sizeof *counts * search->program.model->components);
        for (int32_t u = 0; u < precedent->used; u++) {
            counts[precedent->component[u]] = precedent->count[u];
            votes[precedent->component[u]] += k < VOTING_PRECEDENTS ? reciprocal(k) / total : 0;
        }
        rbc_search_offer_counts(search, counts);
    }
}

const double *rbc_shortlist_poll(rbc_search *search)
{
    const rbc_advice *advice = &search->task->advice;
    int32_t components = search->program.model->components;
    double *votes = RBC_TAKE(&search->arena, double, components + 1);
    int64_t *counts = RBC_TAKE(&search->arena, int64_t, components + 1);
    int32_t *order = RBC_TAKE(&search->arena, int32_t, components + 1);
    if (search->arena.failed)
        return NULL;
    memset(votes, 0, sizeof *votes * components);
    if (advice->precedents)
        poll_precedents(search, votes, counts);
    int32_t ranked = advice->order ? advice->order(advice->context, search->task->need, order) : 0;
    for (int32_t k = 0; k < ranked; k++)
        votes[order[k]] += reciprocal(k);
    return votes;
}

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
        candidates[k].merit = LP_WEIGHT * reciprocal(k) +
                              rbc_shortlist_vote(search, votes, problem, candidates[k].column);
    qsort(candidates, count, sizeof *candidates, best_first);
    memcpy(upper, node->upper, sizeof *upper * problem->stride);
    for (int k = length; k < count; k++)
        upper[candidates[k].column] = node->lower[candidates[k].column];
    return true;
}
