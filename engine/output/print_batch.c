#include "engine/output/print_batch.h"

#include "engine/api/solver.h"
#include "engine/output/output.h"

enum { CACHE_LINE = 64 };

typedef struct {
    rbc_batch_tally tally;
    char apart[CACHE_LINE]; /* from the next thread's */
} worker;

typedef struct {
    const rbc_print_job *job;
    rbc_writer writer;
    rbc_text text; /* what comes before the answers, and then what comes after them */
    worker *workers;
    bool is_told_in_full; /* there was one demand, which needs no summary */
} run;

static void count(rbc_batch_tally *tally, const rbc_result *result)
{
    tally->demands++;
    tally->outcomes[result->given ? result->given->outcome : result->outcome]++;
    for (const rbc_result *rank = result; rank; rank = rank->next)
        tally->verdicts[rank->verdict]++;
}

static void add_up(rbc_batch_tally *total, const rbc_batch_tally *part)
{
    total->demands += part->demands;
    for (int k = 0; k < RBC_COUNT(total->outcomes); k++)
        total->outcomes[k] += part->outcomes[k];
    for (int k = 0; k < RBC_COUNT(total->verdicts); k++)
        total->verdicts[k] += part->verdicts[k];
}

static rbc_status answer(void *context, const rbc_turn *turn, rbc_error *err)
{
    run *r = context;
    rbc_result *result;
    RBC_TRY(rbc_solve_turn(turn, &result, err));
    count(&r->workers[turn->worker].tally, result);
    if (rbc_is_told_in_full(turn, result))
        r->is_told_in_full = true;
    rbc_status status = rbc_writer_add(&r->writer, turn, result, err);
    rbc_result_free(result);
    return status;
}

static rbc_status print(const run *r, rbc_text *text, bool flush, rbc_error *err)
{
    return r->job->write(text, flush) ? RBC_OK : rbc_fail(err, RBC_STOPPED, "cannot write");
}

static rbc_status deliver(void *context, rbc_text *answers, bool pauses, rbc_error *err)
{
    run *r = context;
    rbc_writer_join(&r->writer, answers);
    return print(r, answers, pauses, err);
}

static void write_summary(rbc_text *out, const rbc_batch_tally *tally, double seconds)
{
    rbc_text_print(out, "%s%lld demand%s in ", tally->demands > 0 ? "\n" : "",
                   (long long)tally->demands, tally->demands == 1 ? "" : "s");
    rbc_write_duration(out, seconds);
    const char *separator = ": ";
    for (rbc_outcome outcome = RBC_OPTIMAL; outcome <= RBC_BAD_DEMAND; outcome++) {
        if (tally->outcomes[outcome] > 0) {
            rbc_text_print(out, "%s%lld %s", separator, (long long)tally->outcomes[outcome],
                           rbc_outcome_name(outcome));
            separator = ", ";
        }
    }
    rbc_text_add(out, "\n");
}

static void summarize(run *r, const rbc_batch_tally *tally, double seconds)
{
    bool is_text = r->writer.format == RBC_FORMAT_TEXT && !(r->writer.extras & RBC_EXTRA_GIVEN);
    if (is_text && r->is_told_in_full)
        return;
    if (is_text)
        write_summary(&r->text, tally, seconds);
    if (!(r->writer.extras & RBC_EXTRA_GLPK))
        return;
    char verdicts[128];
    snprintf(verdicts, sizeof verdicts, "GLPK: %lld agrees, %lld inconclusive, %lld refutes",
             (long long)tally->verdicts[RBC_VERDICT_AGREES],
             (long long)tally->verdicts[RBC_VERDICT_INCONCLUSIVE],
             (long long)tally->verdicts[RBC_VERDICT_REFUTES]);
    if (is_text)
        rbc_text_print(&r->text, "%s\n", verdicts);
    else
        rbc_note(r->writer.notes, "%s", verdicts);
}

static rbc_status print_all(run *r, rbc_batch_tally *tally, rbc_error *err)
{
    const rbc_print_job *job = r->job;
    int64_t began = rbc_now();
    rbc_batch batch = {.solver = job->solver,
                       .demands = job->demands,
                       .threads = job->threads,
                       .context = r,
                       .answer = answer,
                       .deliver = deliver,
                       .discard = rbc_format_gathers(job->format) ? rbc_writer_discard : NULL,
                       .abandon = job->abandon,
                       .progress = job->progress,
                       .cancelled = job->cancelled};
    RBC_TRY(rbc_batch_check(&batch, err)); /* no heading comes before a refusal */
    RBC_TRY(rbc_writer_begin(&r->writer, job->solver->catalog, &r->text, err));
    RBC_TRY(print(r, &r->text, true, err));
    rbc_status status = rbc_batch_run(&batch, err);
    for (int t = 0; t < job->threads; t++)
        add_up(tally, &r->workers[t].tally);
    RBC_TRY(status);
    summarize(r, tally, (double)(rbc_now() - began) / 1e9);
    RBC_TRY(rbc_writer_end(&r->writer, &r->text, err));
    return print(r, &r->text, true, err);
}

rbc_status rbc_print_batch(const rbc_print_job *job, rbc_batch_tally *tally, rbc_error *err)
{
    *tally = (rbc_batch_tally){0};
    run r = {job,
             {job->format, rbc_solver_extras(job->solver), .notes = &job->solver->settings.notes},
             .workers = calloc(job->threads, sizeof *r.workers)};
    rbc_status status = r.workers ? print_all(&r, tally, err) : rbc_no_memory(err);
    rbc_writer_clear(&r.writer);
    rbc_text_clear(&r.text);
    free(r.workers);
    return status;
}
