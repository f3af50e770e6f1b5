#include "engine/library/predictor.h"

#include "rbc/base/array.h"

#include <stdlib.h>
#include <string.h>

/* A core takes some dozens of components, which is more than ten cases list. */
enum { PUBLISHED_NEIGHBOURS = 3, NEIGHBOURS = 10, CORE_NEIGHBOURS = 30 };

struct rbc_predictor {
    const rbc_case_index *index;
    rbc_vote vote;
    rbc_tally *tally;
    double *need;
    float *point;
    int64_t *start;
    int32_t components;
    rbc_neighbour nearest[RBC_MOST_NEIGHBOURS];

    /* Of the latest ranking. */
    rbc_voters voters;
    double size;
    double *units, *unit_weights; /* per component */
    const rbc_shadow_prices *prices[RBC_MOST_NEIGHBOURS];

    rbc_unit_load *ranked_loads;
    size_t load_room;
};

rbc_vote rbc_vote_for(rbc_retrieval retrieval, rbc_method method, rbc_order order)
{
    rbc_vote vote = {method == RBC_METHOD_GUIDED ? CORE_NEIGHBOURS : NEIGHBOURS,
                     RBC_DISTANCE_WEIGHTS, rbc_borda, RBC_DISTANCE_DIRECTION, true};
    if (order == RBC_ORDER_PUBLISHED)
        vote = (rbc_vote){PUBLISHED_NEIGHBOURS, RBC_EQUAL_WEIGHTS, rbc_borda,
                          RBC_DISTANCE_EUCLIDEAN, false};
    if (retrieval.neighbours > 0)
        vote.neighbours = (int)retrieval.neighbours;
    if (retrieval.distance >= 0)
        vote.distance = retrieval.distance;
    if (retrieval.aggregate == RBC_AGGREGATE_VOTE)
        vote.aggregate = rbc_plurality;
    return vote;
}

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
    predictor->units = calloc(model->components + 1, sizeof *predictor->units);
    predictor->unit_weights = calloc(model->components + 1, sizeof *predictor->unit_weights);
    if (predictor->tally && predictor->need && predictor->point && predictor->start &&
        predictor->units && predictor->unit_weights)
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
    free(predictor->units);
    free(predictor->unit_weights);
    free(predictor->ranked_loads);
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
    predictor->size = place(predictor, need);
    int count = rbc_index_nearest(index->case_points, predictor->point, predictor->vote.neighbours,
                                  predictor->nearest);
    return (rbc_voters){predictor->vote.by_spending ? index->spending : index->rankings,
                        predictor->nearest, count, predictor->vote.weighting};
}

rbc_voters rbc_predictor_voters(const rbc_predictor *predictor)
{
    return predictor->voters;
}

static int32_t predict_order(void *context, const rbc_wide *remaining, int32_t *order)
{
    rbc_predictor *predictor = context;
    predictor->voters = call_voters(predictor, remaining);
    rbc_ranking ranking = predictor->vote.aggregate(predictor->tally, &predictor->voters);
    int count = rbc_ranking_acceptable(&ranking);
    for (int k = 0; k < count; k++)
        order[k] = ranking.entries[k].label;
    return count;
}

/* Each component's mean count among the voters that use it, scaled to the size of the demand. */
static void average_units(rbc_predictor *predictor)
{
    memset(predictor->units, 0, predictor->components * sizeof *predictor->units);
    memset(predictor->unit_weights, 0, predictor->components * sizeof *predictor->unit_weights);
    for (int v = 0; v < predictor->voters.count; v++) {
        const rbc_precedent *rest = &predictor->index->cases[predictor->nearest[v].index].rest;
        double weight = rbc_voter_weight(&predictor->voters, v);
        for (int32_t k = 0; k < rest->used && weight > 0; k++) {
            int32_t j = rest->component[k];
            double units = (double)rest->count[k] * predictor->size / rest->scale;
            predictor->unit_weights[j] += weight;
            predictor->units[j] +=
                (units - predictor->units[j]) * weight / predictor->unit_weights[j];
        }
    }
}

static rbc_forecast forecast(void *context)
{
    rbc_predictor *predictor = context;
    average_units(predictor);
    int32_t count = 0;
    for (int v = 0; v < predictor->voters.count; v++) {
        predictor->prices[count] = &predictor->index->cases[predictor->nearest[v].index].prices;
        count += predictor->prices[count]->count > 0;
    }
    return (rbc_forecast){predictor->units, predictor->prices, count};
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

/* For the point that was placed last. */
static rbc_voters call_load_voters(rbc_predictor *predictor)
{
    const rbc_case_index *index = predictor->index;
    int count = rbc_index_nearest(index->precedent_points, predictor->point,
                                  predictor->vote.neighbours, predictor->nearest);
    return (rbc_voters){index->loads.rankings, predictor->nearest, count,
                        predictor->vote.weighting};
}

/* By the votes of the nearest solved demands. It is empty without memory. */
static rbc_load_advice rank_loads(void *context, const rbc_demand *demand)
{
    rbc_predictor *predictor = context;
    const rbc_case_index *index = predictor->index;
    const rbc_load_index *loads = &index->loads;
    rbc_tally *tally = loads->space.labels > 0 ? rbc_tally_new(loads->space) : NULL;
    if (!tally)
        return (rbc_load_advice){0};
    for (int32_t i = 0; i < index->embedding.resources; i++)
        predictor->need[i] = rbc_number_to_double(demand->amounts[i]) /
                             rbc_number_to_double(index->catalog->resource_units[i]);
    rbc_embedding_place(&index->embedding, predictor->need, predictor->point);
    rbc_voters voters = call_load_voters(predictor);
    rbc_ranking ranking = predictor->vote.aggregate(tally, &voters);
    int count = rbc_reserve(predictor->ranked_loads, predictor->load_room, ranking.count)
                    ? ranking.count
                    : 0;
    for (int k = 0; k < count; k++)
        predictor->ranked_loads[k] = loads->loads[loads->example[ranking.entries[k].label]];
    rbc_tally_destroy(tally);
    rbc_load_advice advice = {.ranked = {predictor->ranked_loads, count}};
    const rbc_known_demand *known = rbc_case_index_recall(index, demand);
    if (known && known->precedent >= 0) {
        advice.start.of = loads->loads + loads->first[known->precedent];
        advice.start.count = loads->first[known->precedent + 1] - loads->first[known->precedent];
    }
    return advice;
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
        .forecast = forecast,
        .loads = rank_loads,
    };
}

static double doubt_about_loads(rbc_predictor *predictor, const rbc_wide *need)
{
    const rbc_load_index *loads = &predictor->index->loads;
    rbc_tally *tally = loads->space.labels > 1 ? rbc_tally_new(loads->space) : NULL;
    if (!tally)
        return 1;
    place(predictor, need);
    rbc_voters voters = call_load_voters(predictor);
    double doubt = rbc_disagreement(tally, &voters);
    rbc_tally_destroy(tally);
    return doubt;
}

double rbc_predictor_doubt(rbc_predictor *predictor, const rbc_wide *need)
{
    if (predictor->index->catalog->items)
        return doubt_about_loads(predictor, need);
    rbc_voters voters = call_voters(predictor, need);
    return rbc_disagreement(predictor->tally, &voters);
}
