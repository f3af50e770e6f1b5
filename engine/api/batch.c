/* Threads take turns at reading a run of demands, answer it into a piece of text, and deliver
 * whichever pieces are next in line. A run is sized to take about a millisecond, so that quick
 * demands share the cost of the lock. If one proves slow, the rest of its run is given back for
 * other threads to take. */
#include "engine/api/batch.h"

#include "engine/api/demands.h"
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
    char *fault; /* why its row could not be read, or NULL */
};

struct piece {
    struct piece *prev, *next; /* in the order of the demands */
    struct piece *next_returned;
    struct item returned; /* the one demand of a piece that was given back */
    rbc_text text;
    size_t bytes; /* of memory that its answers hold */
    bool slow, done;
    rbc_status status; /* of what came after `text` */
    rbc_error error;
};

struct worker {
    struct shared *shared;
    int number;
    rbc_solver *solver;
    struct piece *piece;
    struct item items[LONGEST_RUN];
    int count, at;  /* of the items in the present run */
    int run_length; /* for the next */
    bool first, alone;
    int64_t began;
};

struct shared {
    const rbc_batch *batch;
    int threads, longest_run;
    rbc_batch_memory memory;
    atomic_int_fast64_t answered;
    atomic_int spare_threads; /* on which a long search may start threads of its own */
    atomic_bool failed;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    struct piece *pieces, *returned, *unused;
    size_t held_bytes;
    int busy; /* workers that may yet give demands back */
    bool begun, reading, writing, ended;
    rbc_status status; /* of the first failure */
    rbc_error error;
};

static bool is_over(struct shared *shared)
{
    return atomic_load(&shared->failed) || shared->batch->cancelled(shared->batch->context);
}

/* Call with the lock held. */
static void abandon(struct shared *shared, rbc_status status, const rbc_error *error)
{
    if (!atomic_exchange(&shared->failed, true)) {
        shared->status = status;
        shared->error = *error;
    }
    if (shared->batch->abandon)
        shared->batch->abandon();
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
        worker->items[worker->count] = (struct item){0};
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
        char cost[40] = "", bound[40] = "", line[256];
        if (!isnan(progress->cost))
            snprintf(cost, sizeof cost, ", cost %.8g", progress->cost);
        if (!isnan(progress->bound))
            snprintf(bound, sizeof bound, ", bound %.8g", progress->bound);
        int64_t answered = atomic_load(&worker->shared->answered);
        snprintf(line, sizeof line, "; %.100s: %.1f s%s%s", worker->items[worker->at].demand->name,
                 progress->seconds, cost, bound);
        worker->shared->batch->progress(worker->shared->batch->context, answered, line);
    }
    return is_over(worker->shared);
}

static void clear_item(const struct item *item)
{
    rbc_demand_free(item->demand);
    free(item->fault);
}

/* With "keep-going", a bad row is an item like any other. */
static rbc_status read_item(const rbc_batch *batch, struct item *item, bool *found, rbc_error *err)
{
    free(item->fault);
    item->fault = NULL;
    rbc_status status = rbc_demand_stream_next(batch->demands, item->demand, found, err);
    if (status == RBC_OK || !batch->solver->settings.keep_going ||
        !rbc_demand_stream_pass_over(batch->demands, status, item->demand))
        return status;
    *found = true;
    item->fault = strdup(err->message);
    return item->fault ? RBC_OK : rbc_no_memory(err);
}

/* Returns whether the stream has more. */
static bool read_run(struct worker *worker, rbc_status *status, rbc_error *err)
{
    const rbc_batch *batch = worker->shared->batch;
    worker->count = 0;
    for (struct item *item = worker->items; worker->count < worker->run_length; item++) {
        if (worker->count > 0 && rbc_demand_stream_may_wait(batch->demands))
            return true;
        bool found = false;
        if (!item->demand)
            *status = rbc_demand_new(batch->solver->catalog, &item->demand, err);
        if (*status == RBC_OK)
            *status = read_item(batch, item, &found, err);
        if (*status != RBC_OK || !found)
            return false;
        item->line = rbc_demand_stream_line(batch->demands);
        worker->count++;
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
    if (is_over(shared))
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
        abandon(shared, rbc_no_memory(&error), &error);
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
            clear_item(&worker->items[0]);
            worker->items[0] = worker->piece->returned;
            worker->count = 1;
            worker->first = worker->alone = false;
        } else if (is_over(shared) || (shared->ended && shared->busy == 0)) {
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

/* It reads nothing that a solve changes, since the original is at work meanwhile. */
static rbc_status copy_solver(const rbc_solver *original, rbc_solver **out, rbc_error *err)
{
    rbc_status status = rbc_solver_new(original->catalog, out, err);
    if (status == RBC_OK)
        status = rbc_options_copy(&(*out)->settings, &original->settings, err);
    if (status == RBC_OK)
        status = rbc_solver_set_library(*out, original->link.library, err);
    if (status == RBC_OK) {
        rbc_solver_set_reject(*out, original->reject, original->reject_context);
        status = rbc_solver_prepare(*out, err); /* an answer may read its scenario first */
    }
    if (status != RBC_OK) {
        rbc_solver_free(*out);
        *out = NULL;
    }
    return status;
}

static void finish_run(struct worker *worker)
{
    struct shared *shared = worker->shared;
    int64_t fitting = (int64_t)worker->count * RUN_NANOSECONDS / (rbc_now() - worker->began + 1);
    int most = shared->longest_run;
    worker->run_length = fitting < 1 ? 1 : fitting > most ? most : (int)fitting;
    worker->piece->bytes = worker->at * shared->batch->answer_bytes;
    int64_t answered = atomic_fetch_add(&shared->answered, worker->at) + worker->at;
    shared->batch->progress(shared->batch->context, answered, "");
}

static void answer_run(struct worker *worker)
{
    const rbc_batch *batch = worker->shared->batch;
    struct piece *piece = worker->piece;
    if (worker->count == 0)
        return;
    if (batch->solver->settings.trace && (!worker->first || worker->count > 1)) {
        piece->status =
            rbc_fail(&piece->error, RBC_ERR_INPUT, "--trace takes one demand, and there are more");
        return;
    }
    if (!worker->solver &&
        (piece->status = copy_solver(batch->solver, &worker->solver, &piece->error)))
        return;
    rbc_solver_on_progress(worker->solver, on_progress, worker);
    rbc_library_link_join(&worker->solver->link, worker->alone ? NULL : &worker->shared->memory);
    if (batch->threads > 1)
        worker->solver->spare_threads = &worker->shared->spare_threads;
    rbc_turn turn = {.solver = worker->solver,
                     .demands = batch->demands,
                     .worker = worker->number,
                     .first = worker->first,
                     .alone = worker->alone,
                     .out = &piece->text};
    worker->began = rbc_now();
    for (worker->at = 0; worker->at < worker->count && !is_over(worker->shared); worker->at++) {
        const struct item *item = &worker->items[worker->at];
        turn.demand = item->demand;
        turn.line = item->line;
        turn.fault = item->fault;
        piece->status = batch->answer(batch->context, &turn, &piece->error);
        if (piece->status != RBC_OK) {
            rbc_demands_name_place(batch->demands, item->demand, item->line, &piece->error);
            return;
        }
        turn.first = false;
        /* The solver has just read the clock, which spares doing it again. */
        if (worker->solver->began - worker->began > 2 * RUN_NANOSECONDS)
            give_back(worker, worker->at + 1);
    }
    finish_run(worker);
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

/* Call with the lock held, which it lets go meanwhile. */
static void deliver(struct shared *shared, struct piece *piece)
{
    const rbc_batch *batch = shared->batch;
    bool pauses = !shared->pieces || !shared->pieces->done;
    rbc_error error;
    pthread_mutex_unlock(&shared->lock);
    rbc_status status = batch->deliver(batch->context, &piece->text, pauses, &error);
    pthread_mutex_lock(&shared->lock);
    if (status != RBC_OK)
        abandon(shared, status, &error);
    else if (piece->status != RBC_OK)
        abandon(shared, piece->status, &piece->error);
}

/* Call with the lock held. One thread at a time delivers, and the others carry on. */
static void deliver_pieces(struct shared *shared)
{
    if (shared->writing)
        return;
    shared->writing = true;
    for (struct piece *piece; (piece = shared->pieces) && piece->done;) {
        DL_DELETE(shared->pieces, piece);
        shared->held_bytes -= piece->bytes;
        if (!atomic_load(&shared->failed))
            deliver(shared, piece);
        else if (shared->batch->discard)
            shared->batch->discard(&piece->text);
        retire(shared, piece);
    }
    shared->writing = false;
}

static rbc_status work(void *context, int number, int64_t index, rbc_error *err)
{
    (void)number, (void)err;
    struct shared *shared = context;
    /* A first run of two shows whether the first demand is the only one. */
    struct worker worker = {.shared = shared,
                            .number = (int)index,
                            .solver = index == 0 ? shared->batch->solver : NULL,
                            .run_length = 2};
    pthread_mutex_lock(&shared->lock);
    while (take_run(&worker)) {
        pthread_mutex_unlock(&shared->lock);
        answer_run(&worker);
        pthread_mutex_lock(&shared->lock);
        worker.piece->done = true;
        worker.piece->bytes += worker.piece->text.length;
        shared->held_bytes += worker.piece->bytes;
        shared->busy--;
        deliver_pieces(shared);
        pthread_cond_broadcast(&shared->changed);
    }
    pthread_mutex_unlock(&shared->lock);
    for (int k = 0; k < LONGEST_RUN; k++)
        clear_item(&worker.items[k]);
    if (index > 0)
        rbc_solver_free(worker.solver);
    return RBC_OK;
}

static void free_pieces(const rbc_batch *batch, struct piece *piece)
{
    for (struct piece *next; piece; piece = next) {
        next = piece->next;
        if (batch->discard)
            batch->discard(&piece->text);
        rbc_text_clear(&piece->text);
        free(piece);
    }
}

rbc_status rbc_solve_turn(const rbc_turn *turn, rbc_result **out, rbc_error *err)
{
    rbc_solver *solver = turn->solver;
    if (!turn->fault) {
        rbc_status status = rbc_solve(solver, turn->demand, out, err);
        if (!solver->settings.keep_going || (status != RBC_ERR_INPUT && status != RBC_ERR_RANGE))
            return status;
        rbc_demands_name_place(turn->demands, turn->demand, turn->line, err);
    }
    RBC_TRY(
        rbc_result_of_error(solver->catalog, turn->fault ? turn->fault : err->message, out, err));
    return rbc_solver_complete(solver, out, err);
}

static bool makes_nothing_a_question(const rbc_solver *solver)
{
    const rbc_options *settings = &solver->settings;
    const rbc_model *model = &solver->catalog->model;
    for (int32_t j = 0; j < model->components; j++)
        if (model->min[j] > 0)
            return true;
    for (size_t k = 0; k < settings->objectives.count; k++)
        if (settings->objectives.items[k].maximizes)
            return true;
    return settings->what_if.min.count > 0 || settings->have.count > 0;
}

rbc_status rbc_batch_check(const rbc_batch *batch, rbc_error *err)
{
    RBC_TRY(rbc_demands_require(batch->demands, makes_nothing_a_question(batch->solver), err));
    return rbc_solver_prepare(batch->solver, err);
}

rbc_status rbc_batch_run(const rbc_batch *batch, rbc_error *err)
{
    rbc_solver *solver = batch->solver;
    RBC_TRY(rbc_batch_check(batch, err));
    if (solver->settings.keep_going)
        rbc_demand_stream_expect_faults(batch->demands);
    size_t demand_bytes = (solver->catalog->model.resources + 1) * sizeof(rbc_number);
    size_t fitting = RUN_BYTES / demand_bytes + 1;
    int64_t size = rbc_demand_stream_size(batch->demands);
    struct shared shared = {.batch = batch,
                            .threads =
                                size > 0 && size < batch->threads ? (int)size : batch->threads,
                            .longest_run = fitting < LONGEST_RUN ? (int)fitting : LONGEST_RUN,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .changed = PTHREAD_COND_INITIALIZER};
    shared.spare_threads = batch->threads - shared.threads;
    rbc_stopper own = solver->stopper;
    shared.status = rbc_batch_memory_open(&shared.memory, solver->catalog, solver->link.library,
                                          solver->settings.independent, &shared.error);
    if (shared.status == RBC_OK)
        rbc_parallel_for(shared.threads, shared.threads, work, &shared, NULL);
    rbc_library_link_join(&solver->link, NULL);
    rbc_batch_memory_close(&shared.memory);
    rbc_solver_on_progress(solver, own.stop, own.context);
    solver->spare_threads = NULL;
    free_pieces(batch, shared.pieces);
    free_pieces(batch, shared.unused);
    return shared.status == RBC_OK ? RBC_OK
                                   : rbc_fail(err, shared.status, "%s", shared.error.message);
}
