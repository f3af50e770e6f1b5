/* Runs any of the searches, and lets no answer out that has not been audited. */
#ifndef RBC_ENGINE_SOLVE_METHOD_H
#define RBC_ENGINE_SOLVE_METHOD_H

#include "engine/local.h"
#include "search/exact/exact.h"
#include "search/graph/state.h"

/* Starts as {.method = ..., .model = ...}. The model must not change until it is cleared. */
typedef struct {
    rbc_method method; /* a task with items is packed, whatever this is */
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

#define RBC_LOCAL_SEARCHER(name, how, on) \
    RBC_LOCAL(rbc_searcher_clear) rbc_searcher name = {.method = (how), .model = (on)}

/* The answer has been through rbc_accept(). */
rbc_status rbc_searcher_run(rbc_searcher *searcher, const rbc_task *task, rbc_answer *answer,
                            rbc_error *err);

/* For a model that is asked only one thing. */
rbc_status rbc_search_once(rbc_method method, const rbc_model *model, const rbc_task *task,
                           rbc_answer *answer, rbc_error *err);

/* Whether any configuration meets the task. One whose numbers are too large is unknown. The steps
 * are added to those in `answer`. */
rbc_status rbc_probe(rbc_searcher *searcher, const rbc_task *task, rbc_answer *answer,
                     rbc_error *err);

/* Likewise with `exact`, for a model that is asked only one thing. */
rbc_status rbc_probe_once(const rbc_model *model, const rbc_task *task, rbc_answer *answer,
                          rbc_error *err);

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

/* For a search in aid of `task`: it shares the limits, and has none of the advice or the budget. */
static inline rbc_task rbc_side_task(const rbc_task *task, const rbc_wide *need)
{
    return (rbc_task){.need = need,
                      .budget = RBC_NO_BUDGET,
                      .max_steps = RBC_UNLIMITED,
                      .seed = task->seed,
                      .limits = task->limits,
                      .statistics = task->statistics,
                      .memory = task->memory};
}

#endif
