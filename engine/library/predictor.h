/* Answers a search's questions from case index. It is scratch memory: use one per thread. */
#ifndef RBC_ENGINE_LIBRARY_PREDICTOR_H
#define RBC_ENGINE_LIBRARY_PREDICTOR_H

#include "cases/ranking/aggregation.h"
#include "engine/library/case_index.h"

typedef struct rbc_predictor rbc_predictor;

/* How a ranking is predicted. */
typedef struct {
    int neighbours; /* from 1 to RBC_MOST_NEIGHBOURS */
    rbc_weighting weighting;
    rbc_aggregation *aggregate;
    rbc_distance distance; /* which the case index must have been made for */
    bool by_spending;      /* cases rank by the money spent, even where they know every successor */
} rbc_vote;

/* Fills in what the user left open: with the paper's choices for its search, and else with ours. */
rbc_vote rbc_vote_for(rbc_retrieval retrieval, rbc_method method, rbc_order order);

rbc_status rbc_predictor_create(const rbc_catalog *catalog, rbc_predictor **out, rbc_error *err);
void rbc_predictor_destroy(rbc_predictor *predictor); /* accepts NULL */

/* Advice for one solve, good until the next call. Only `start` is looked up at once, and only if
 * there is a `demand`. The search's model may have more resources than the catalogue, at its end.
 */
rbc_advice rbc_predictor_advise(rbc_predictor *predictor, const rbc_case_index *index,
                                rbc_vote vote, const rbc_demand *demand);

/* The cases behind the latest `order` of the advice. */
rbc_voters rbc_predictor_voters(const rbc_predictor *predictor);

/* How unsure the last advice is about a demand, from 0 to 1. */
double rbc_predictor_doubt(rbc_predictor *predictor, const rbc_wide *need);

#endif
