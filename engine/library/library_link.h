/* One solver's use of a shared library: the scratch memory and the snapshot that are its own. */
#ifndef RBC_ENGINE_LIBRARY_LIBRARY_LINK_H
#define RBC_ENGINE_LIBRARY_LIBRARY_LINK_H

#include "engine/library/library.h"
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
    rbc_library_view views[RBC_SCOPES];

    /* Of the latest lazy advice. */
    rbc_vote vote;
    rbc_status status;
    rbc_error error;
} rbc_library_link;

rbc_status rbc_library_link_open(rbc_library_link *link, rbc_library *library, rbc_error *err);
void rbc_library_link_close(rbc_library_link *link);

/* Of the tuning that the library keeps, if there is a library. */
rbc_trainer rbc_library_link_trainer(const rbc_library_link *link);

/* Reads the cases now if the method always needs them, or if reading them in a solve would take
 * much of its time limit. */
rbc_status rbc_library_link_prepare(rbc_library_link *link, rbc_vote vote, rbc_method method,
                                    double time_limit, rbc_error *err);

/* Good until the next call. */
rbc_status rbc_library_link_advise(rbc_library_link *link, rbc_vote vote, const rbc_demand *demand,
                                   rbc_advice *advice, rbc_error *err);

/* Likewise, but nothing is read or indexed until the search asks for it. It gets nothing if that
 * fails, so call rbc_library_link_finish() afterwards. The link must stay where it is. */
rbc_status rbc_library_link_advise_lazily(rbc_library_link *link, rbc_vote vote,
                                          const rbc_demand *demand, rbc_advice *advice,
                                          rbc_error *err);

/* Reports a failure of lazy advice, and tells a library that learns how the posed demand was
 * answered. No proof carries over from under a reject callback. */
rbc_status rbc_library_link_finish(rbc_library_link *link, rbc_posed *posed, bool could_reject,
                                   rbc_error *err);

#endif
