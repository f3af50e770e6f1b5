/* The learners that ask the nearest cases: `cblr` by the Borda count, and `vote` by plurality. */
#include "cases/learn/learner.h"

#include <stdlib.h>

enum { FEWEST_TO_DISAGREE = 5 }; /* one neighbour always agrees with itself */

typedef struct {
    const rbc_training *training;
    const rbc_learning *settings;
    rbc_index *index;
} nearest_model;

static rbc_status train(const rbc_training *training, const rbc_learning *settings, void *state,
                        rbc_error *err)
{
    nearest_model *model = state;
    *model = (nearest_model){.training = training, .settings = settings};
    return rbc_index_build_mixed(training->points, training->count, training->dimensions,
                                 training->categories, &model->index, err);
}

static rbc_status predict(const void *state, const rbc_queries *queries, rbc_error *err)
{
    const nearest_model *model = state;
    const rbc_training *training = model->training;
    const rbc_learning *settings = model->settings;
    int k = settings->neighbours < training->count ? settings->neighbours : training->count;
    int wanted = queries->doubts && k < FEWEST_TO_DISAGREE ? FEWEST_TO_DISAGREE : k;
    size_t slots = rbc_label_slots(training->space);
    rbc_neighbour *nearest = calloc(wanted, sizeof *nearest);
    rbc_tally *tally = rbc_tally_new(training->space);
    bool ready = nearest && tally;
    for (int i = 0; ready && i < queries->count; i++) {
        const float *point = &queries->points[(size_t)i * training->dimensions];
        int found = rbc_index_nearest(model->index, point, wanted, nearest);
        rbc_voters voters = {training->rankings, nearest, k, settings->weighting};
        rbc_ranking consensus = settings->learner->aggregation(tally, &voters);
        rbc_ranking_spread(&consensus, training->space, &queries->scores[i * slots]);
        /* Distance weights leave no doubt about a point that is labelled already. */
        if (queries->doubts)
            queries->doubts[i] = rbc_disagreement(
                tally, &(rbc_voters){training->rankings, nearest, found, RBC_DISTANCE_WEIGHTS});
    }
    free(nearest);
    rbc_tally_destroy(tally);
    return ready ? RBC_OK : rbc_no_memory(err);
}

static void clear(void *state)
{
    nearest_model *model = state;
    rbc_index_destroy(model->index);
}

enum { SETTINGS = RBC_SETS_SCALE | RBC_SETS_NEIGHBOURS | RBC_SETS_WEIGHTING | RBC_SETS_TIE_GAP };

const rbc_learner rbc_cblr_learner = {"cblr", SETTINGS, rbc_borda, sizeof(nearest_model),
                                      train,  predict,  clear};
const rbc_learner rbc_vote_learner = {"vote", SETTINGS, rbc_plurality, sizeof(nearest_model),
                                      train,  predict,  clear};
