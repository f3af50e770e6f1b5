#include "engine/solve/method.h"

#include "rbc/model/configuration.h"
#include "search/graph/cblr.h"
#include "search/graph/deepening.h"
#include "search/guided/guided.h"

#include <stdlib.h>

rbc_status rbc_searcher_prepare(rbc_searcher *searcher, rbc_error *err)
{
    const rbc_model *model = searcher->model;
    if (!searcher->net)
        searcher->net = calloc(model->resources + 1, sizeof *searcher->net);
    if (!searcher->net)
        return rbc_no_memory(err);
    switch (searcher->method) {
    case RBC_METHOD_EXACT:
    case RBC_METHOD_GUIDED:
        return searcher->exact ? RBC_OK : rbc_exact_create(model, &searcher->exact, err);
    case RBC_METHOD_CBLR:
    case RBC_METHOD_DEEPENING:
        return searcher->state ? RBC_OK : rbc_state_create(model, &searcher->state, err);
    }
    return RBC_OK;
}

void rbc_searcher_clear(rbc_searcher *searcher)
{
    free(searcher->net);
    rbc_exact_destroy(searcher->exact);
    rbc_state_destroy(searcher->state);
    *searcher = (rbc_searcher){.method = searcher->method, .model = searcher->model};
}

/* Every step of these searches is a node, and all their time is search. */
static rbc_status search_graph(rbc_searcher *searcher, const rbc_task *task, rbc_answer *answer,
                               rbc_error *err)
{
    bool is_cblr = searcher->method == RBC_METHOD_CBLR;
    int64_t began = task->statistics ? rbc_now() : 0;
    rbc_status status = is_cblr ? rbc_cblr_solve(searcher->state, task, answer, err)
                                : rbc_deepening_solve(searcher->state, task, answer, err);
    if (task->statistics) {
        task->statistics->algorithms |= 1U << (is_cblr ? RBC_CBLR : RBC_DEEPENING);
        task->statistics->counts[RBC_NODES] += answer->steps;
        task->statistics->nanoseconds[RBC_PHASE_SEARCH] += rbc_now() - began;
    }
    return status;
}

static rbc_status search(rbc_searcher *searcher, const rbc_task *task, rbc_answer *answer,
                         rbc_error *err)
{
    if (searcher->method == RBC_METHOD_EXACT)
        return rbc_exact_solve(searcher->exact, task, answer, err);
    if (searcher->method == RBC_METHOD_GUIDED)
        return rbc_guided_solve(searcher->exact, task, answer, err);
    return search_graph(searcher, task, answer, err);
}

static bool needs_levels(const rbc_model *model, const int64_t *counts)
{
    for (int32_t j = 0; j < model->components; j++)
        if (counts[j] > 0 && rbc_gains_by_idling(model, j))
            return true;
    return false;
}

/* Recounts from the model alone: the search's own running sums may be the bug. Its levels came
 * from the model alone already, and those that are reported get a recount of their own. */
static rbc_status audit(rbc_searcher *searcher, const rbc_task *task, rbc_answer *answer,
                        rbc_error *err)
{
    rbc_wide cost;
    rbc_fault fault = rbc_recount_at_full_speed(searcher->model, task->need, answer->counts,
                                                searcher->net, &cost);
    if (fault.kind == RBC_FAULT_SHORT && needs_levels(searcher->model, answer->counts))
        fault.kind = RBC_FAULT_NONE;
    if (fault.kind == RBC_FAULT_OVERFLOW)
        return rbc_fail(err, RBC_ERR_RANGE, "the configuration's sums are too large to check");
    if (fault.kind != RBC_FAULT_NONE || cost != answer->cost || cost > task->budget)
        return rbc_fail(err, RBC_ERR_INTERNAL,
                        "a configuration failed its recount (fault %d at %d); this is a bug in rbc",
                        (int)fault.kind, (int)fault.subject);
    if (answer->outcome == RBC_OPTIMAL)
        answer->bound = cost;
    if (!task->reject)
        rbc_trim(searcher->model, task->need, &task->limits, answer->counts, searcher->net,
                 &answer->cost);
    if (answer->cost < answer->bound)
        return rbc_fail(err, RBC_ERR_INTERNAL,
                        "a configuration is cheaper than its bound; this is a bug in rbc");
    if (answer->cost == answer->bound)
        answer->outcome = RBC_OPTIMAL;
    return RBC_OK;
}

rbc_status rbc_searcher_run(rbc_searcher *searcher, const rbc_task *task, rbc_answer *answer,
                            rbc_error *err)
{
    *answer = (rbc_answer){.outcome = RBC_UNKNOWN, .counts = answer->counts};
    rbc_status status = rbc_searcher_prepare(searcher, err);
    if (status == RBC_OK)
        status = search(searcher, task, answer, err);
    if (status == RBC_OK && rbc_outcome_has_counts(answer->outcome))
        status = audit(searcher, task, answer, err);
    if (status == RBC_OK && task->bounds && answer->outcome != RBC_INFEASIBLE)
        *task->bounds =
            (rbc_cost_bounds){rbc_outcome_has_counts(answer->outcome), answer->cost, answer->bound};
    return status;
}

rbc_status rbc_search_once(rbc_method method, const rbc_model *model, const rbc_task *task,
                           rbc_answer *answer, rbc_error *err)
{
    rbc_searcher searcher = {.method = method, .model = model};
    rbc_status status = rbc_searcher_run(&searcher, task, answer, err);
    rbc_searcher_clear(&searcher);
    return status;
}
