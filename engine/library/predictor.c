#include "engine/library/predictor.h"

#include <stdlib.h>
#include <string.h>

const rbc_vote rbc_vote_for_cblr = {3, RBC_EQUAL_WEIGHTS, rbc_borda};
const rbc_vote rbc_vote_for_branching = {10, RBC_DISTANCE_WEIGHTS, rbc_borda};

struct rbc_predictor {
    const rbc_case_index *index;
    rbc_vote vote;
    rbc_tally *tally;
    double *need;
    float *point;
    int64_t *start;
    int32_t components;
    rbc_neighbour nearest[RBC_MOST_NEIGHBOURS];
};

rbc_status rbc_predictor_create(const rbc_catalog *catalog, rbc_predictor **out, rbc_error *err)
{
    const rbc_model *model = &catalog->model;
    rbc_predictor *predictor = *out = calloc(1, sizeof *predictor);
    if (!predictor)
        return rbc_no_memory(err);
    predictor->components = model->components;
    predictor->tally = rbc_tally_new((rbc_label_space){model->components, 1});
    predictor->need = calloc(model->resources + 1, sizeof *predictor->need);
    predictor->point = calloc(model->resources + 1, sizeof *predictor->point);
    predictor->start = calloc(model->components + 1, sizeof *predictor->start);
    if (predictor->tally && predictor->need && predictor->point && predictor->start)
        return RBC_OK;
    rbc_predictor_destroy(predictor);
    *out = NULL;
    return rbc_no_memory(err);
}

void rbc_predictor_destroy(rbc_predictor *predictor)
{
    if (!predictor)
        return;
    rbc_tally_destroy(predictor->tally);
    free(predictor->need);
    free(predictor->point);
    free(predictor->start);
    free(predictor);
}

/* Fills predictor->point, and returns the demand's size. */
static double place(rbc_predictor *predictor, const rbc_wide *need)
{
    const rbc_embedding *embedding = &predictor->index->embedding;
    for (int32_t i = 0; i < embedding->resources; i++)
        predictor->need[i] = rbc_wide_to_double(need[i]);
    return rbc_embedding_place(embedding, predictor->need, predictor->point);
}

static rbc_voters call_voters(rbc_predictor *predictor, const rbc_wide *need)
{
    const rbc_case_index *index = predictor->index;
    place(predictor, need);
    int count = rbc_index_nearest(index->case_points, predictor->point, predictor->vote.neighbours,
                                  predictor->nearest);
    return (rbc_voters){index->rankings, predictor->nearest, count, predictor->vote.weighting};
}

static int32_t predict_order(void *context, const rbc_wide *remaining, int32_t *order)
{
    rbc_predictor *predictor = context;
    rbc_voters voters = call_voters(predictor, remaining);
    rbc_ranking ranking = predictor->vote.aggregate(predictor->tally, &voters);
    int count = rbc_ranking_acceptable(&ranking);
    for (int k = 0; k < count; k++)
        order[k] = ranking.entries[k].label;
    return count;
}

static int32_t find_precedents(void *context, const rbc_wide *need, int32_t wanted,
                               rbc_precedent *nearest)
{
    rbc_predictor *predictor = context;
    const rbc_case_index *index = predictor->index;
    double size = place(predictor, need);
    int count = rbc_index_nearest(index->precedent_points, predictor->point,
                                  wanted < RBC_MOST_NEIGHBOURS ? wanted : RBC_MOST_NEIGHBOURS,
                                  predictor->nearest);
    for (int k = 0; k < count; k++) {
        nearest[k] = index->precedents[predictor->nearest[k].index];
        nearest[k].scale = size / nearest[k].scale;
    }
    return count;
}

static const int64_t *recall_start(rbc_predictor *predictor, const rbc_demand *demand)
{
    const rbc_known_demand *known = rbc_case_index_recall(predictor->index, demand);
    if (!known || known->precedent < 0)
        return NULL;
    const rbc_precedent *stored = &predictor->index->precedents[known->precedent];
    memset(predictor->start, 0, predictor->components * sizeof *predictor->start);
    for (int32_t k = 0; k < stored->used; k++)
        predictor->start[stored->component[k]] = stored->count[k];
    return predictor->start;
}

rbc_advice rbc_predictor_advise(rbc_predictor *predictor, const rbc_case_index *index,
                                rbc_vote vote, const rbc_demand *demand)
{
    predictor->index = index;
    predictor->vote = vote;
    return (rbc_advice){
        .order = index->case_count > 0 ? predict_order : NULL,
        .precedents = index->precedent_count > 0 ? find_precedents : NULL,
        .context = predictor,
        .start = demand ? recall_start(predictor, demand) : NULL,
    };
}

double rbc_predictor_doubt(rbc_predictor *predictor, const rbc_wide *need)
{
    rbc_voters voters = call_voters(predictor, need);
    return rbc_disagreement(predictor->tally, &voters);
}
