#include "engine/library/predictor.h"

#include <stdlib.h>
#include <string.h>

const rbc_vote rbc_vote_for_cblr = {3, RBC_EQUAL_WEIGHTS, rbc_borda};
const rbc_vote rbc_vote_for_branching = {10, RBC_DISTANCE_WEIGHTS, rbc_borda};

struct rbc_adviser {
    const rbc_experience *experience;
    rbc_vote vote;
    rbc_tally *tally;
    double *need;
    float *point;
    int64_t *start;
    int32_t components;
    rbc_neighbour nearest[RBC_MOST_NEIGHBOURS];
};

rbc_status rbc_adviser_create(const rbc_catalog *catalog, rbc_adviser **out, rbc_error *err)
{
    const rbc_model *model = &catalog->model;
    rbc_adviser *adviser = *out = calloc(1, sizeof *adviser);
    if (!adviser)
        return rbc_no_memory(err);
    adviser->components = model->components;
    adviser->tally = rbc_tally_new((rbc_label_space){model->components, 1});
    adviser->need = calloc(model->resources + 1, sizeof *adviser->need);
    adviser->point = calloc(model->resources + 1, sizeof *adviser->point);
    adviser->start = calloc(model->components + 1, sizeof *adviser->start);
    if (adviser->tally && adviser->need && adviser->point && adviser->start)
        return RBC_OK;
    rbc_adviser_destroy(adviser);
    *out = NULL;
    return rbc_no_memory(err);
}

void rbc_adviser_destroy(rbc_adviser *adviser)
{
    if (!adviser)
        return;
    rbc_tally_free(adviser->tally);
    free(adviser->need);
    free(adviser->point);
    free(adviser->start);
    free(adviser);
}

/* Fills adviser->point, and returns the demand's size. */
static double place(rbc_adviser *adviser, const rbc_wide *need)
{
    const rbc_likeness *likeness = &adviser->experience->likeness;
    for (int32_t i = 0; i < likeness->resources; i++)
        adviser->need[i] = rbc_wide_to_double(need[i]);
    return rbc_likeness_place(likeness, adviser->need, adviser->point);
}

static rbc_voters call_voters(rbc_adviser *adviser, const rbc_wide *need)
{
    const rbc_experience *experience = adviser->experience;
    place(adviser, need);
    int count = rbc_index_nearest(experience->case_index, adviser->point, adviser->vote.neighbours,
                                  adviser->nearest);
    return (rbc_voters){experience->rankings, adviser->nearest, count, adviser->vote.weighting};
}

static int32_t predict_order(void *context, const rbc_wide *remaining, int32_t *order)
{
    rbc_adviser *adviser = context;
    rbc_voters voters = call_voters(adviser, remaining);
    rbc_ranking ranking = adviser->vote.aggregate(adviser->tally, &voters);
    int count = rbc_ranking_acceptable(&ranking);
    for (int k = 0; k < count; k++)
        order[k] = ranking.entries[k].label;
    return count;
}

static int32_t find_precedents(void *context, const rbc_wide *need, int32_t wanted,
                               rbc_precedent *nearest)
{
    rbc_adviser *adviser = context;
    const rbc_experience *experience = adviser->experience;
    double size = place(adviser, need);
    int count = rbc_index_nearest(experience->precedent_index, adviser->point,
                                  wanted < RBC_MOST_NEIGHBOURS ? wanted : RBC_MOST_NEIGHBOURS,
                                  adviser->nearest);
    for (int k = 0; k < count; k++) {
        nearest[k] = experience->precedents[adviser->nearest[k].index];
        nearest[k].scale = size / nearest[k].scale;
    }
    return count;
}

static const int64_t *recall_start(rbc_adviser *adviser, const rbc_demand *demand)
{
    const rbc_known_demand *known = rbc_experience_recall(adviser->experience, demand);
    if (!known || known->precedent < 0)
        return NULL;
    const rbc_precedent *stored = &adviser->experience->precedents[known->precedent];
    memset(adviser->start, 0, adviser->components * sizeof *adviser->start);
    for (int32_t k = 0; k < stored->used; k++)
        adviser->start[stored->component[k]] = stored->count[k];
    return adviser->start;
}

rbc_advice rbc_adviser_advise(rbc_adviser *adviser, const rbc_experience *experience, rbc_vote vote,
                              const rbc_demand *demand)
{
    adviser->experience = experience;
    adviser->vote = vote;
    return (rbc_advice){
        .order = experience->case_count > 0 ? predict_order : NULL,
        .precedents = experience->precedent_count > 0 ? find_precedents : NULL,
        .context = adviser,
        .start = demand ? recall_start(adviser, demand) : NULL,
    };
}

double rbc_adviser_doubt(rbc_adviser *adviser, const rbc_wide *need)
{
    rbc_voters voters = call_voters(adviser, need);
    return rbc_disagreement(adviser->tally, &voters);
}
