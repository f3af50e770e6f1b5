/* Threads take turns at reading a run of demands, answer it into a piece of text, and write out
 * whichever pieces are next in line. A run is sized to take about a millisecond, so that quick
 * demands share the cost of the lock. If one proves slow, the rest of its run is given back for
 * other threads to take. */
#include "engine/cli/support/batch.h"

#include "engine/api/solver.h"
#include "rbc/base/parallel.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <utlist.h>

enum {
    LONGEST_RUN = 256,
    SPARE_PIECES = 4,
    RUN_BYTES = 1 << 18,
    RUN_NANOSECONDS = 1000000,
    /* How much finished text may pile up behind a slow demand. Behind a slow write, or a thread
     * that only waits for a processor, it is a little for each thread, so memory stays flat. */
    BEHIND_DEMAND_BYTES = 1 << 24,
    BYTES_PER_THREAD = 1 << 15
};

struct item {
    rbc_demand *demand;
    int64_t line;
};

struct piece {
    struct piece *prev, *next; /* in the order of the demands */
    struct piece *next_returned;
    struct item returned; /* the one demand of a piece that was given back */
    rbc_text text;
    bool slow, done;
    rbc_status status; /* of what came after `text` */
    rbc_error error;
};

struct worker {
    struct shared *shared;
    rbc_solver *solver;
    struct piece *piece;
    struct item items[LONGEST_RUN];
    int count, at;  /* of the items in the present run */
    int run_length; /* for the next */
    bool first, alone;
    int64_t began;
    cli_tally tally;
};

struct shared {
    const cli_batch *batch;
    rbc_solver *first_solver;
    int threads, longest_run;
    atomic_int_fast64_t answered;
    atomic_int spare_threads; /* on which a long search may start threads of its own */
    bool shares_threads;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    struct piece *pieces, *returned, *unused;
    size_t held_bytes;
    int busy; /* workers that may yet give demands back */
    bool begun, reading, writing, ended, failed;
    cli_tally tally;
};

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

/* Call with the lock held. */
static void abandon(struct shared *shared, cli_exit code)
{
    shared->tally.code = cli_worse(shared->tally.code, code);
    shared->failed = true;
    cli_abandon();
    pthread_cond_broadcast(&shared->changed);
}

/* Call with the lock held. NULL for `before` puts it last. */
static struct piece *add_piece(struct shared *shared, struct piece *before)
{
    struct piece *piece = shared->unused;
    if (piece)
        shared->unused = piece->next;
    else if (!(piece = calloc(1, sizeof *piece)))
        return NULL;
    *piece = (struct piece){.text = piece->text};
    if (before)
        DL_APPEND_ELEM(shared->pieces, before, piece);
    else
        DL_APPEND(shared->pieces, piece);
    return piece;
}

/* Keeps the first `kept` items of the run. */
static void give_back(struct worker *worker, int kept)
{
    struct shared *shared = worker->shared;
    if (worker->count <= kept)
        return;
    pthread_mutex_lock(&shared->lock);
    for (struct piece *piece; worker->count > kept && (piece = add_piece(shared, worker->piece));) {
        piece->returned = worker->items[--worker->count];
        worker->items[worker->count].demand = NULL;
        LL_PREPEND2(shared->returned, piece, next_returned);
    }
    pthread_cond_broadcast(&shared->changed);
    pthread_mutex_unlock(&shared->lock);
}

static void mark_slow(struct worker *worker)
{
    if (worker->piece->slow)
        return;
    pthread_mutex_lock(&worker->shared->lock);
    worker->piece->slow = true;
    pthread_cond_broadcast(&worker->shared->changed);
    pthread_mutex_unlock(&worker->shared->lock);
}

static bool on_progress(void *context, const rbc_progress *progress)
{
    struct worker *worker = context;
    if (progress->seconds > 2e-9 * RUN_NANOSECONDS) {
        give_back(worker, worker->at + 1);
        mark_slow(worker);
        char cost[40] = "", bound[40] = "";
        if (!isnan(progress->cost))
            snprintf(cost, sizeof cost, ", cost %.8g", progress->cost);
        if (!isnan(progress->bound))
            snprintf(bound, sizeof bound, ", bound %.8g", progress->bound);
        cli_progress("%lld answered; %s: %.1f s%s%s",
                     (long long)atomic_load(&worker->shared->answered),
                     worker->items[worker->at].demand->name, progress->seconds, cost, bound);
    }
    return cli_abandoned();
}

/* Returns whether the stream has more. */
static bool read_run(struct worker *worker, rbc_status *status, rbc_error *err)
{
    cli_workload *workload = worker->shared->batch->workload;
    for (worker->count = 0; worker->count < worker->run_length; worker->count++) {
        if (worker->count > 0 && workload->stream && rbc_demand_stream_may_wait(workload->stream))
            return true;
        struct item *item = &worker->items[worker->count];
        bool found = false;
        if (!item->demand)
            *status = rbc_demand_new(workload->catalog, &item->demand, err);
        if (*status == RBC_OK)
            *status = cli_workload_next(workload, item->demand, &found, err);
        if (*status != RBC_OK || !found)
            return false;
        item->line = workload->stream ? rbc_demand_stream_line(workload->stream) : 0;
    }
    return true;
}

/* Call with the lock held. A bad row gets a piece of its own, since the run may yet be split. */
static void take_from_stream(struct worker *worker)
{
    struct shared *shared = worker->shared;
    rbc_status status = RBC_OK;
    rbc_error error;
    shared->reading = true;
    pthread_mutex_unlock(&shared->lock);
    bool more = read_run(worker, &status, &error);
    if (cli_abandoned())
        status = RBC_OK; /* a wait that was given up is no fault of the input */
    pthread_mutex_lock(&shared->lock);
    worker->first = !shared->begun;
    worker->alone = worker->first && worker->count == 1 && !more && status == RBC_OK;
    shared->begun = true;
    shared->reading = false;
    shared->ended = !more;
    worker->piece = add_piece(shared, NULL);
    struct piece *last = status == RBC_OK ? worker->piece : add_piece(shared, NULL);
    if (!worker->piece || !last) {
        abandon(shared, cli_error("out of memory"));
    } else if (status != RBC_OK) {
        last->status = status;
        last->error = error;
        last->done = true;
    }
    pthread_cond_broadcast(&shared->changed);
}

static bool is_backed_up(const struct shared *shared)
{
    bool behind_demand = !shared->writing && shared->pieces && shared->pieces->slow;
    return shared->held_bytes >
           (behind_demand ? BEHIND_DEMAND_BYTES : (size_t)shared->threads * BYTES_PER_THREAD);
}

/* Call with the lock held. Returns false when there is no work left. */
static bool take_run(struct worker *worker)
{
    struct shared *shared = worker->shared;
    worker->piece = NULL;
    while (!worker->piece) {
        if (shared->returned) {
            worker->piece = shared->returned;
            shared->returned = worker->piece->next_returned;
            rbc_demand_free(worker->items[0].demand);
            worker->items[0] = worker->piece->returned;
            worker->count = 1;
            worker->first = worker->alone = false;
        } else if (cli_abandoned() || (shared->ended && shared->busy == 0)) {
            return false;
        } else if (shared->ended || shared->reading || is_backed_up(shared)) {
            atomic_fetch_add(&shared->spare_threads, 1);
            pthread_cond_wait(&shared->changed, &shared->lock);
            atomic_fetch_sub(&shared->spare_threads, 1);
        } else {
            take_from_stream(worker);
        }
    }
    shared->busy++;
    return true;
}

static rbc_status make_solver(const cli_batch *batch, rbc_solver **out, rbc_error *err)
{
    rbc_status status = cli_new_solver(batch->arguments, batch->workload->catalog, out, err);
    if (status == RBC_OK)
        status = rbc_solver_set(*out, "reason", "true", err);
    if (status == RBC_OK && batch->adopt)
        status = batch->adopt(batch->context, *out, err);
    return status == RBC_OK ? rbc_solver_prepare(*out, err) : status;
}

static void name_place(const cli_workload *workload, const struct item *item, rbc_error *err)
{
    if (item->line > 0)
        rbc_error_set(err, "%s:%lld: %s", rbc_demand_stream_file(workload->stream),
                      (long long)item->line, err->message);
    else if (workload->stream)
        rbc_error_set(err, "%s: demand '%s': %s", rbc_demand_stream_file(workload->stream),
                      item->demand->name, err->message);
}

static void answer_run(struct worker *worker)
{
    const cli_batch *batch = worker->shared->batch;
    struct piece *piece = worker->piece;
    if (worker->count == 0)
        return;
    if (!worker->solver && (piece->status = make_solver(batch, &worker->solver, &piece->error)))
        return;
    rbc_solver_on_progress(worker->solver, on_progress, worker);
    if (worker->shared->shares_threads)
        worker->solver->spare_threads = &worker->shared->spare_threads;
    cli_turn turn = {.solver = worker->solver,
                     .first = worker->first,
                     .alone = worker->alone,
                     .out = &piece->text,
                     .tally = &worker->tally};
    worker->began = rbc_now();
    for (worker->at = 0; worker->at < worker->count && !cli_abandoned(); worker->at++) {
        turn.demand = worker->items[worker->at].demand;
        piece->status = batch->answer(batch->context, &turn, &piece->error);
        if (piece->status != RBC_OK) {
            name_place(batch->workload, &worker->items[worker->at], &piece->error);
            return;
        }
        turn.first = false;
        /* The solver has just read the clock, which spares doing it again. */
        if (worker->solver->began - worker->began > 2 * RUN_NANOSECONDS)
            give_back(worker, worker->at + 1);
    }
    int64_t fitting = (int64_t)worker->count * RUN_NANOSECONDS / (rbc_now() - worker->began + 1);
    int most = worker->shared->longest_run;
    worker->run_length = fitting < 1 ? 1 : fitting > most ? most : (int)fitting;
    cli_progress("%lld answered",
                 (long long)atomic_fetch_add(&worker->shared->answered, worker->at) + worker->at);
}

/* Call with the lock held. Few are kept, since each in time grows to the text of a whole run. */
static void retire(struct shared *shared, struct piece *piece)
{
    int kept;
    struct piece *other;
    LL_COUNT(shared->unused, other, kept);
    if (kept < SPARE_PIECES) {
        piece->text.length = 0;
        LL_PREPEND(shared->unused, piece);
    } else {
        rbc_text_clear(&piece->text);
        free(piece);
    }
}

static void gather(rbc_text *all, rbc_text *piece)
{
    if (piece->length > 0)
        rbc_text_add_bytes(all, piece->bytes, piece->length);
    piece->length = 0;
}

/* Call with the lock held. One thread at a time writes, and the others carry on. */
static void write_pieces(struct shared *shared)
{
    if (shared->writing)
        return;
    shared->writing = true;
    for (struct piece *piece; (piece = shared->pieces) && piece->done;) {
        DL_DELETE(shared->pieces, piece);
        shared->held_bytes -= piece->text.length;
        bool last = !shared->pieces || !shared->pieces->done;
        if (!shared->failed) {
            pthread_mutex_unlock(&shared->lock);
            if (shared->batch->gathered)
                gather(shared->batch->gathered, &piece->text);
            bool written = cli_write(&piece->text) && (!last || cli_flush());
            cli_exit code = written ? cli_report(piece->status, &piece->error) : CLI_BAD_INPUT;
            pthread_mutex_lock(&shared->lock);
            if (code != CLI_SUCCESS)
                abandon(shared, code);
        }
        retire(shared, piece);
    }
    shared->writing = false;
}

static rbc_status work(void *context, int number, int64_t index, rbc_error *err)
{
    (void)number, (void)err;
    struct shared *shared = context;
    /* A first run of two shows whether the first demand is the only one. */
    struct worker worker = {
        .shared = shared, .solver = index == 0 ? shared->first_solver : NULL, .run_length = 2};
    pthread_mutex_lock(&shared->lock);
    while (take_run(&worker)) {
        pthread_mutex_unlock(&shared->lock);
        answer_run(&worker);
        pthread_mutex_lock(&shared->lock);
        worker.piece->done = true;
        shared->held_bytes += worker.piece->text.length;
        shared->busy--;
        write_pieces(shared);
        pthread_cond_broadcast(&shared->changed);
    }
    merge_tally(&shared->tally, &worker.tally);
    pthread_mutex_unlock(&shared->lock);
    for (int k = 0; k < LONGEST_RUN; k++)
        rbc_demand_free(worker.items[k].demand);
    rbc_solver_free(worker.solver);
    return RBC_OK;
}

static void free_pieces(struct piece *piece)
{
    for (struct piece *next; piece; piece = next) {
        next = piece->next;
        rbc_text_clear(&piece->text);
        free(piece);
    }
}

cli_exit cli_batch_run(const cli_batch *batch, cli_tally *tally)
{
    size_t demand_bytes = (batch->workload->catalog->model.resources + 1) * sizeof(rbc_number);
    size_t fitting = RUN_BYTES / demand_bytes + 1;
    struct shared shared = {.batch = batch,
                            .longest_run = fitting < LONGEST_RUN ? (int)fitting : LONGEST_RUN,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .changed = PTHREAD_COND_INITIALIZER};
    *tally = shared.tally;
    rbc_error err;
    rbc_status status = make_solver(batch, &shared.first_solver, &err);
    if (status != RBC_OK) {
        rbc_solver_free(shared.first_solver);
        return cli_report(status, &err);
    }
    int method = shared.first_solver->settings.method;
    if (cli_given(batch->arguments, "steps") &&
        (method == RBC_METHOD_EXACT || method == RBC_METHOD_DEEPENING))
        cli_note("--steps limits only the methods guided and cblr");
    if (batch->heading) {
        fputs(batch->heading, cli_output());
        cli_flush();
    }
    int threads = cli_threads(batch->arguments);
    shared.threads = batch->workload->stream ? threads : 1;
    shared.spare_threads = threads - shared.threads;
    shared.shares_threads = threads > 1;
    rbc_parallel_for(shared.threads, shared.threads, work, &shared, NULL);
    free_pieces(shared.pieces);
    free_pieces(shared.unused);
    *tally = shared.tally;
    return tally->code;
}
