#include "engine/cli/support/batch.h"

#include "engine/api/batch.h"
#include "engine/api/solver.h"

#include <stdlib.h>

enum { CACHE_LINE = 64 };

typedef struct {
    cli_tally tally;
    char apart[CACHE_LINE]; /* from the next thread's */
} worker;

typedef struct {
    const cli_batch *batch;
    worker *workers;
} run;

void cli_tally_add(cli_tally *tally, const rbc_result *result)
{
    static const cli_exit codes[RBC_UNBOUNDED + 1] = {[RBC_INFEASIBLE] = CLI_INFEASIBLE,
                                                      [RBC_UNKNOWN] = CLI_UNKNOWN,
                                                      [RBC_UNBOUNDED] = CLI_INFEASIBLE};
    tally->demands++;
    tally->outcomes[result->outcome]++;
    for (const rbc_result *rank = result; rank; rank = rank->next)
        tally->verdicts[rank->verdict]++;
    tally->code = cli_worse(tally->code, codes[result->outcome]);
    if (result->verdict == RBC_VERDICT_REFUTES)
        tally->code = CLI_SELF_CHECK;
}

static void merge_tally(cli_tally *total, const cli_tally *part)
{
    total->demands += part->demands;
    for (int k = 0; k <= RBC_UNBOUNDED; k++)
        total->outcomes[k] += part->outcomes[k];
    for (int k = 0; k <= RBC_VERDICT_REFUTES; k++)
        total->verdicts[k] += part->verdicts[k];
    total->code = cli_worse(total->code, part->code);
}

static rbc_status answer(void *context, const rbc_turn *turn, rbc_error *err)
{
    const run *r = context;
    cli_turn counted = {.solver = turn->solver,
                        .demand = turn->demand,
                        .first = turn->first,
                        .alone = turn->alone,
                        .out = turn->out,
                        .tally = &r->workers[turn->worker].tally};
    return r->batch->answer(r->batch->context, &counted, err);
}

/* A failed write is reported when the command ends. */
static rbc_status print(void *context, rbc_text *answers, bool pauses, rbc_error *err)
{
    rbc_text *gathered = ((const run *)context)->batch->gathered;
    if (gathered && answers->length > 0) {
        rbc_text_add_bytes(gathered, answers->bytes, answers->length);
        answers->length = 0;
    }
    bool written = cli_write(answers) && (!pauses || cli_flush());
    return written ? RBC_OK : rbc_fail(err, RBC_STOPPED, "cannot write");
}

static void show_progress(void *context, int64_t answered, const char *slow)
{
    (void)context;
    cli_progress("%lld answered%s", (long long)answered, slow);
}

static rbc_status make_solver(const cli_batch *batch, rbc_solver **out, rbc_error *err)
{
    rbc_status status =
        cli_new_solver(batch->workload->arguments, batch->workload->catalog, out, err);
    if (status == RBC_OK)
        status = rbc_solver_set(*out, "reason", "true", err);
    if (status == RBC_OK)
        status = rbc_solver_set_library(*out, batch->library, err);
    return status == RBC_OK ? rbc_solver_prepare(*out, err) : status;
}

static cli_exit answer_all(const cli_batch *batch, rbc_solver *solver, cli_tally *tally)
{
    int threads = rbc_options_threads(&batch->workload->arguments->options);
    run r = {batch, calloc(threads, sizeof *r.workers)};
    if (!r.workers)
        return cli_error("out of memory");
    rbc_error err;
    rbc_status status = rbc_batch_run(&(rbc_batch){.solver = solver,
                                                   .demands = batch->workload->stream,
                                                   .threads = threads,
                                                   .context = &r,
                                                   .answer = answer,
                                                   .deliver = print,
                                                   .abandon = cli_abandon,
                                                   .progress = show_progress,
                                                   .cancelled = cli_interrupted},
                                      &err);
    for (int t = 0; t < threads; t++)
        merge_tally(tally, &r.workers[t].tally);
    free(r.workers);
    return cli_worse(tally->code, status == RBC_STOPPED ? CLI_BAD_INPUT : cli_report(status, &err));
}

cli_exit cli_batch_run(const cli_batch *batch, cli_tally *tally)
{
    *tally = (cli_tally){0};
    rbc_error err;
    rbc_solver *solver;
    cli_exit code = cli_report(make_solver(batch, &solver, &err), &err);
    if (code == CLI_SUCCESS) {
        int method = solver->settings.method;
        if (rbc_options_given(&batch->workload->arguments->options, "steps") &&
            (method == RBC_METHOD_EXACT || method == RBC_METHOD_DEEPENING))
            cli_note("--steps limits only the methods guided and cblr");
        fputs(batch->heading, cli_output());
        cli_flush();
        code = answer_all(batch, solver, tally);
    }
    rbc_solver_free(solver);
    return code;
}
