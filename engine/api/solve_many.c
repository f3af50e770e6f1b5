/* A batch whose answers are the results themselves. */
#include "engine/api/batch.h"
#include "engine/api/solver.h"
#include "engine/api/watch.h"
#include "rbc/base/environment.h"
#include "rbc/base/parallel.h"
#include "rbc/io/stream/demand_stream.h"

typedef struct {
    rbc_demand *demand;
    rbc_result *result;
} answer;

typedef struct {
    rbc_batch batch;
    rbc_watch *watch;
    bool (*take)(void *context, rbc_demand *demand, rbc_result *result);
    void *context;
} call;

static void free_answer(answer a)
{
    rbc_demand_free(a.demand);
    rbc_result_free(a.result);
}

static answer answer_at(const rbc_text *answers, size_t offset)
{
    answer a;
    memcpy(&a, answers->bytes + offset, sizeof a);
    return a;
}

static rbc_status solve_one(void *context, const rbc_turn *turn, rbc_error *err)
{
    (void)context;
    answer a = {0};
    rbc_status status = rbc_solve_turn(turn, &a.result, err);
    if (status == RBC_OK)
        status = rbc_demand_new(turn->demand->catalog, &a.demand, err);
    if (status == RBC_OK)
        status = rbc_demand_copy(a.demand, turn->demand, err);
    if (status == RBC_OK)
        rbc_text_add_bytes(turn->out, (const char *)&a, sizeof a);
    if (status == RBC_OK && turn->out->failed)
        status = rbc_no_memory(err);
    if (status != RBC_OK)
        free_answer(a);
    return status;
}

static rbc_status deliver(void *context, rbc_text *answers, bool pauses, rbc_error *err)
{
    (void)pauses;
    const call *c = context;
    RBC_HOST_ENVIRONMENT;
    bool is_stopped = false;
    for (size_t offset = 0; offset < answers->length; offset += sizeof(answer)) {
        answer a = answer_at(answers, offset);
        if (is_stopped)
            free_answer(a);
        else
            is_stopped = c->take(c->context, a.demand, a.result);
    }
    return is_stopped ? rbc_fail(err, RBC_STOPPED, "stopped by the callback") : RBC_OK;
}

static void discard(const rbc_text *answers)
{
    for (size_t offset = 0; offset < answers->length; offset += sizeof(answer))
        free_answer(answer_at(answers, offset));
}

static void report(void *context, int64_t answered, const char *slow)
{
    const call *c = context;
    int64_t size = rbc_demand_stream_size(c->batch.demands);
    rbc_watch_report(c->watch, answered, size == RBC_UNKNOWN_SIZE ? 0 : size, "%lld answered%s",
                     (long long)answered, slow);
}

static bool is_cancelled(void *context)
{
    return rbc_watch_is_stopped(((call *)context)->watch);
}

static rbc_status run(void *context, rbc_watch *watch, rbc_error *err)
{
    call *c = context;
    c->watch = watch;
    RBC_TRY(rbc_batch_run(&c->batch, err));
    return is_cancelled(c) ? rbc_fail(err, RBC_STOPPED, "interrupted") : RBC_OK;
}

rbc_status rbc_solve_many(rbc_solver *solver, rbc_demand_stream *demands, int threads,
                          bool (*take)(void *context, rbc_demand *demand, rbc_result *result),
                          void *context, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    if (threads < 0 || threads > RBC_MAX_THREADS)
        return rbc_fail(err, RBC_ERR_RANGE, "threads: %d is not from 0 to %d", threads,
                        RBC_MAX_THREADS);
    size_t demand_bytes = rbc_resource_count(solver->catalog) * sizeof(rbc_number);
    call c = {.batch = {.solver = solver,
                        .demands = demands,
                        .threads = threads > 0 ? threads : rbc_core_count(),
                        .answer_bytes = sizeof(rbc_result) + demand_bytes,
                        .context = &c,
                        .answer = solve_one,
                        .deliver = deliver,
                        .discard = discard,
                        .progress = report,
                        .cancelled = is_cancelled},
              .take = take,
              .context = context};
    return rbc_watch_run(solver->stopper, run, &c, err);
}
