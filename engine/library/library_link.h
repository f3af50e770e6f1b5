/* Where one solver's advice comes from: a shared library, what its batch has learnt, and a ranker.
 * It has the scratch memory and the snapshots that are that solver's own. */
#ifndef RBC_ENGINE_LIBRARY_LIBRARY_LINK_H
#define RBC_ENGINE_LIBRARY_LIBRARY_LINK_H

#include "engine/library/batch_memory.h"
#include "engine/library/own_ranker.h"
#include "engine/library/predictor.h"
#include "engine/solve/posed.h"

typedef struct {
    rbc_snapshot *snapshot;
    rbc_predictor *predictor;
    rbc_advice advice;
    bool is_consulted; /* for the latest lazy advice */
} rbc_library_view;

/* All zeros has no library, and gives no advice. */
typedef struct {
    rbc_library *library;
    rbc_batch_memory *batch; /* while it is in one */
    rbc_library *adviser;    /* of the views: `library`, or that of the batch */
    rbc_own_ranker ranker;
    rbc_library_view views[RBC_SCOPES];

    /* Of the latest lazy advice. */
    rbc_vote vote;
    rbc_status status;
    rbc_error error;
} rbc_library_link;

void rbc_library_link_open(rbc_library_link *link, rbc_library *library); /* which may be NULL */
void rbc_library_link_close(rbc_library_link *link);

/* NULL leaves the batch, which must be done before its memory is closed. */
void rbc_library_link_join(rbc_library_link *link, rbc_batch_memory *batch);

/* Of the tuning that the library keeps, if there is a library. */
rbc_trainer rbc_library_link_trainer(const rbc_library_link *link);

/* Reads the cases now if the method always needs them, or if reading them in a solve would take
 * much of its time limit. */
rbc_status rbc_library_link_prepare(rbc_library_link *link, rbc_vote vote, rbc_method method,
                                    double time_limit, rbc_error *err);

/* Good until the next call. */
rbc_status rbc_library_link_advise(rbc_library_link *link, rbc_vote vote, const rbc_demand *demand,
                                   rbc_advice *advice, rbc_error *err);

/* Advises the task of the posed demand. For `exact` nothing is read or indexed until it asks, and
 * it gets nothing if that fails, so call rbc_library_link_finish() afterwards. The link must stay
 * where it is. */
rbc_status rbc_library_link_begin(rbc_library_link *link, const rbc_options *settings,
                                  rbc_posed *posed, rbc_task *task, rbc_error *err);

/* Reports a failure of lazy advice, and tells whatever learns how the posed demand was answered. */
rbc_status rbc_library_link_finish(rbc_library_link *link, const rbc_options *settings,
                                   rbc_posed *posed, const rbc_task *task, rbc_error *err);

#endif
