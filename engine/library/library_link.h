/* One solver's use of a shared library: the scratch memory and the snapshot that are its own. */
#ifndef RBC_ENGINE_LIBRARY_LIBRARY_LINK_H
#define RBC_ENGINE_LIBRARY_LIBRARY_LINK_H

#include "engine/library/library.h"
#include "engine/library/predictor.h"
#include "engine/solve/method.h"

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

/* Hands a prepared search the tuning that the library keeps for it. */
void rbc_library_link_train(const rbc_library_link *link, rbc_searcher *searcher);

/* Reads the cases now if the method always needs them, or if reading them in a solve would take
 * much of its time limit. */
rbc_status rbc_library_link_prepare(rbc_library_link *link, rbc_vote vote, rbc_method method,
                                    double time_limit, rbc_error *err);

/* Good until the next call. */
rbc_status rbc_library_link_advise(rbc_library_link *link, rbc_vote vote, const rbc_demand *demand,
                                   rbc_advice *advice, rbc_error *err);

/* Likewise, but nothing is read or indexed until the search asks for it. It gets nothing if that
 * fails, so call rbc_library_link_check() afterwards. The link must stay where it is. */
rbc_status rbc_library_link_advise_lazily(rbc_library_link *link, rbc_vote vote,
                                          const rbc_demand *demand, rbc_advice *advice,
                                          rbc_error *err);
rbc_status rbc_library_link_check(const rbc_library_link *link, rbc_error *err);

/* Tells a library that learns how a demand was answered. `as_given` says that the question was the
 * plain one, on the catalogue as it is: only then does a proof carry over. */
rbc_status rbc_library_link_report(rbc_library_link *link, const rbc_demand *demand,
                                   const rbc_answer *answer, bool as_given, rbc_error *err);

/* rbc_pack(), with the library's advice. A library that learns is told the result, as above. */
rbc_status rbc_library_link_pack(rbc_library_link *link, rbc_packing packing, bool as_given,
                                 const rbc_task *task, rbc_answer *answer, rbc_result **out,
                                 rbc_error *err);

#endif
