/* Answers a stream of demands on several threads, and delivers the answers in the stream's order.
 * An answer is any bytes, so that the threads can share the work of rendering it too. */
#ifndef RBC_ENGINE_API_BATCH_H
#define RBC_ENGINE_API_BATCH_H

#include "engine/rbc.h"
#include "rbc/base/text.h"

/* One demand's turn on one thread. */
typedef struct {
    rbc_solver *solver;
    const rbc_demand *demand;
    int worker; /* below the number of threads; no two turns at once share one */
    bool first; /* of the stream */
    bool alone; /* the stream is known to hold no other */
    rbc_text *out;
    const rbc_demand_stream *demands;
    int64_t line;      /* of the demand */
    const char *fault; /* with "keep-going", why it could not be read; else NULL */
} rbc_turn;

/* As rbc_solve(). With "keep-going", a bad demand has a result that says why. */
rbc_status rbc_solve_turn(const rbc_turn *turn, rbc_result **out, rbc_error *err);

/* The callbacks come on any thread. */
typedef struct {
    rbc_solver *solver; /* one thread uses it, and the others copy it */
    rbc_demand_stream *demands;
    int threads;
    size_t answer_bytes; /* about how much memory an answer holds besides its bytes */
    void *context;

    rbc_status (*answer)(void *context, const rbc_turn *turn, rbc_error *err);
    /* Gets some whole answers, one call at a time. `pauses` says that no more are ready. */
    rbc_status (*deliver)(void *context, rbc_text *answers, bool pauses, rbc_error *err);
    void (*discard)(const rbc_text *answers); /* those after a failure; may be NULL */
    void (*abandon)(void);                    /* after one, wakes a read that waits; may be NULL */
    /* `slow` is "", or tells of a long solve as in "; plant: 2.5 s, cost 80". */
    void (*progress)(void *context, int64_t answered, const char *slow);
    /* Once it is true, solves end as at their time limit, and no more begin. */
    bool (*cancelled)(void *context);
} rbc_batch;

/* Refuses options that do not go together, and a stream for which nothing gave any demands. But
 * with "maximize", "have" or a least count, even a demand for nothing is a question, and
 * the run answers that. */
rbc_status rbc_batch_check(const rbc_batch *batch, rbc_error *err);

/* It makes that check first. A failure ends the run after the answers before it. A cancellation is
 * no failure. */
rbc_status rbc_batch_run(const rbc_batch *batch, rbc_error *err);

#endif
