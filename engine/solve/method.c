#include "engine/solve/method.h"

#include "search/audit.h"
#include "search/graph/cblr.h"
#include "search/graph/deepening.h"
#include "search/guided/guided.h"
#include "search/packing/packing.h"

#include <stdlib.h>

/* A method works either on an LP's tree or on the paper's graph of states. */
static const struct {
    rbc_status (*on_tree)(rbc_exact *, const rbc_task *, rbc_answer *, rbc_error *);
    rbc_status (*on_graph)(rbc_state *, const rbc_task *, rbc_answer *, rbc_error *);
    rbc_algorithm algorithm; /* of the latter, for the statistics */
} methods[] = {
    [RBC_METHOD_EXACT] = {.on_tree = rbc_exact_solve},
    [RBC_METHOD_GUIDED] = {.on_tree = rbc_guided_solve},
    [RBC_METHOD_CBLR] = {.on_graph = rbc_cblr_solve, RBC_CBLR},
    [RBC_METHOD_DEEPENING] = {.on_graph = rbc_deepening_solve, RBC_DEEPENING},
};

rbc_status rbc_searcher_prepare(rbc_searcher *searcher, rbc_error *err)
{
    if (methods[searcher->method].on_tree)
        return searcher->exact ? RBC_OK : rbc_exact_create(searcher->model, &searcher->exact, err);
    return searcher->state ? RBC_OK : rbc_state_create(searcher->model, &searcher->state, err);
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
    int64_t began = task->statistics ? rbc_now() : 0;
    rbc_status status = methods[searcher->method].on_graph(searcher->state, task, answer, err);
    if (task->statistics) {
        task->statistics->algorithms |= 1U << methods[searcher->method].algorithm;
        task->statistics->counts[RBC_NODES] += answer->steps;
        task->statistics->nanoseconds[RBC_PHASE_SEARCH] += rbc_now() - began;
    }
    return status;
}

typedef struct {
    const rbc_exact *exact;
    const rbc_task *task;
} allowance;

static bool is_used_up(void *context)
{
    const allowance *a = context;
    return rbc_exact_work(a->exact) > a->task->most_work || rbc_limits_reached(&a->task->limits);
}

static rbc_status search_within_work(rbc_searcher *searcher, const rbc_task *task,
                                     rbc_answer *answer, rbc_error *err)
{
    allowance a = {searcher->exact, task};
    rbc_task limited = *task;
    limited.limits.cancelled = is_used_up;
    limited.limits.context = &a;
    return methods[searcher->method].on_tree(searcher->exact, &limited, answer, err);
}

static rbc_status search(rbc_searcher *searcher, const rbc_task *task, rbc_answer *answer,
                         rbc_error *err)
{
    if (task->packed)
        return rbc_pack(searcher->model, task, answer, err);
    RBC_TRY(rbc_searcher_prepare(searcher, err));
    if (methods[searcher->method].on_graph)
        return search_graph(searcher, task, answer, err);
    rbc_status status = task->most_work > 0
                            ? search_within_work(searcher, task, answer, err)
                            : methods[searcher->method].on_tree(searcher->exact, task, answer, err);
    answer->work = rbc_exact_work(searcher->exact);
    return status;
}

rbc_status rbc_searcher_run(rbc_searcher *searcher, const rbc_task *task, rbc_answer *answer,
                            rbc_error *err)
{
    *answer = (rbc_answer){.outcome = RBC_UNKNOWN, .counts = answer->counts};
    if (!searcher->net)
        searcher->net = calloc(searcher->model->resources + 1, sizeof *searcher->net);
    if (!searcher->net)
        return rbc_no_memory(err);
    RBC_TRY(search(searcher, task, answer, err));
    RBC_TRY(rbc_accept(searcher->model, task, answer, searcher->net, err));
    if (task->bounds && answer->outcome != RBC_INFEASIBLE)
        *task->bounds =
            (rbc_cost_bounds){rbc_outcome_has_counts(answer->outcome), answer->cost, answer->bound};
    return RBC_OK;
}

rbc_status rbc_search_once(rbc_method method, const rbc_model *model, const rbc_task *task,
                           rbc_answer *answer, rbc_error *err)
{
    rbc_searcher searcher = {.method = method, .model = model};
    rbc_status status = rbc_searcher_run(&searcher, task, answer, err);
    rbc_searcher_clear(&searcher);
    return status;
}

rbc_status rbc_probe(rbc_searcher *searcher, const rbc_task *task, rbc_answer *answer,
                     rbc_error *err)
{
    rbc_task any = *task;
    any.gap = 1;
    any.bounds = NULL;
    int64_t steps = answer->steps;
    answer->outcome = RBC_UNKNOWN;
    if (rbc_limits_reached(&task->limits))
        return RBC_OK;
    rbc_status status = rbc_searcher_run(searcher, &any, answer, err);
    answer->steps += steps;
    if (status != RBC_ERR_RANGE)
        return status;
    answer->outcome = RBC_UNKNOWN;
    return RBC_OK;
}

rbc_status rbc_probe_once(const rbc_model *model, const rbc_task *task, rbc_answer *answer,
                          rbc_error *err)
{
    rbc_searcher searcher = {.method = RBC_METHOD_EXACT, .model = model};
    rbc_status status = rbc_probe(&searcher, task, answer, err);
    rbc_searcher_clear(&searcher);
    return status;
}
