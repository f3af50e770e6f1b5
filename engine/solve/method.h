/* Runs any of the searches, and lets no answer out that has not been recounted. */
#ifndef RBC_ENGINE_SOLVE_METHOD_H
#define RBC_ENGINE_SOLVE_METHOD_H

#include "search/exact/exact.h"
#include "search/graph/state.h"

/* In the order of RBC_METHOD_NAMES. */
typedef enum {
    RBC_METHOD_EXACT,
    RBC_METHOD_GUIDED,
    RBC_METHOD_CBLR,
    RBC_METHOD_DEEPENING
} rbc_method;
#define RBC_METHOD_NAMES "exact|guided|cblr|deepening"

/* Starts as {.method = ..., .model = ...}. The model must not change until it is cleared. */
typedef struct {
    rbc_method method;
    const rbc_model *model;
    rbc_wide *net; /* of the last configuration found, per resource */
    rbc_exact *exact;
    bool is_trained; /* `exact` has had what a library knows of it */
    rbc_state *state;
} rbc_searcher;

/* Makes the method's scratch memory, unless that is done. */
rbc_status rbc_searcher_prepare(rbc_searcher *searcher, rbc_error *err);

/* Frees that memory. The searcher can be used again, and its model may change before then. */
void rbc_searcher_clear(rbc_searcher *searcher);

/* A configuration is recounted and, unless the task can reject, trimmed. */
rbc_status rbc_searcher_run(rbc_searcher *searcher, const rbc_task *task, rbc_answer *answer,
                            rbc_error *err);

/* For a model that is asked only one thing. */
rbc_status rbc_search_once(rbc_method method, const rbc_model *model, const rbc_task *task,
                           rbc_answer *answer, rbc_error *err);

/* The same need, budget and limits, for an exact search of another question. */
static inline rbc_task rbc_plain_task(rbc_task task)
{
    task.gap = 0;
    task.max_steps = RBC_UNLIMITED;
    task.bounds = NULL;
    task.advice = (rbc_advice){0};
    task.reject = NULL;
    return task;
}

/* Only cblr has a greedy order and the paper's search. A random one is a baseline for any. */
static inline bool rbc_method_takes_order(rbc_method method, rbc_order order)
{
    return method == RBC_METHOD_CBLR || order == RBC_ORDER_CASES ||
           (order == RBC_ORDER_RANDOM && method != RBC_METHOD_DEEPENING);
}

static inline bool rbc_outcome_has_counts(rbc_outcome outcome)
{
    return outcome == RBC_OPTIMAL || outcome == RBC_FEASIBLE;
}

#endif
