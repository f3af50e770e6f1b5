#include "search/heuristics/advice.h"

#include "rbc/base/random.h"
#include "search/heuristics/repair.h"

/* Trying a precedent is cheap, but a far one's vote only blurs the ranking. */
enum { PRECEDENTS = 30, VOTING_PRECEDENTS = 10 };

static int32_t recall(const rbc_search *search, int32_t wanted, rbc_precedent *nearest)
{
    const rbc_advice *advice = &search->task->advice;
    return advice->precedents ? advice->precedents(advice->context, rbc_advised_need(search->task),
                                                   wanted, nearest)
                              : 0;
}

/* As a baseline: the same votes, for components drawn at random. */
static void shuffle(double *votes, int32_t components, uint64_t seed)
{
    rbc_random random = {seed};
    for (int32_t j = components - 1; j > 0; j--) {
        double *other = &votes[rbc_random_between(&random, 0, j)];
        double vote = *other;
        *other = votes[j];
        votes[j] = vote;
    }
}

const double *rbc_advice_poll(rbc_search *search)
{
    const rbc_advice *advice = &search->task->advice;
    int32_t components = search->program.model->components;
    double *votes = RBC_TAKE_ZEROS(&search->arena, double, components + 1);
    int32_t *order = RBC_TAKE(&search->arena, int32_t, components + 1);
    if (search->arena.failed)
        return NULL;
    rbc_precedent nearest[VOTING_PRECEDENTS];
    int32_t count = recall(search, VOTING_PRECEDENTS, nearest);
    double total = 0;
    for (int k = 0; k < count; k++)
        total += rbc_reciprocal_rank(k);
    for (int k = 0; k < count; k++)
        for (int32_t u = 0; u < nearest[k].used; u++)
            votes[nearest[k].component[u]] += rbc_reciprocal_rank(k) / total;
    int32_t ranked =
        advice->order ? advice->order(advice->context, rbc_advised_need(search->task), order) : 0;
    for (int32_t k = 0; k < ranked; k++)
        votes[order[k]] += rbc_reciprocal_rank(k);
    if (search->task->order == RBC_ORDER_RANDOM)
        shuffle(votes, components, search->task->seed);
    return votes;
}

/* A count stands for half a unit less, as it was rounded up; but what was used stays in use. */
static void scale_counts(const rbc_search *search, const rbc_precedent *precedent, double scale,
                         int64_t *counts)
{
    const rbc_model *model = search->program.model;
    memset(counts, 0, sizeof *counts * model->components);
    for (int32_t u = 0; u < precedent->used; u++) {
        int32_t j = precedent->component[u];
        double count = rbc_max(round(((double)precedent->count[u] - 0.5) * scale), 1);
        counts[j] = (int64_t)rbc_min(count, rbc_min((double)model->max[j], RBC_EXACT_BELOW));
    }
}

void rbc_advice_adapt(rbc_search *search, int64_t effort)
{
    rbc_precedent nearest[PRECEDENTS];
    int32_t count = recall(search, PRECEDENTS, nearest);
    rbc_arena_mark mark = search->arena.at;
    int64_t *counts = RBC_TAKE(&search->arena, int64_t, search->program.model->components);
    for (int k = 0; counts && k < count; k++) {
        scale_counts(search, &nearest[k], 1, counts);
        rbc_search_offer_counts(search, counts);
    }
    int64_t until = search->work + effort;
    for (int k = 0; counts && k < count && search->work < until && !rbc_search_halted(search);
         k++) {
        scale_counts(search, &nearest[k], nearest[k].scale, counts);
        rbc_repair(search, counts);
    }
    rbc_arena_release(&search->arena, mark);
}
