#define _GNU_SOURCE /* NOLINT: for a wait that a change of the date cannot prolong */

#include "engine/api/watch.h"

#include "rbc/base/environment.h"

#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <time.h>

enum { INTERVAL = 10000000, SECOND = 1000000000 }; /* nanoseconds */

typedef struct {
    char line[256];
    int64_t done, all;
} stage;

struct rbc_watch {
    rbc_stopper stopper;
    rbc_watched_work *work;
    void *context;
    int64_t began;
    atomic_bool is_stopped;
    rbc_status status;
    rbc_error error;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t finished;
    bool is_finished;
    stage stage;
};

bool rbc_watch_is_stopped(void *watch)
{
    return atomic_load(&((rbc_watch *)watch)->is_stopped);
}

void rbc_watch_report(rbc_watch *watch, int64_t done, int64_t all, const char *format, ...)
{
    /* A report that would have to wait is dropped: another soon follows. */
    if (!watch->stopper.stop || pthread_mutex_trylock(&watch->lock) != 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(watch->stage.line, sizeof watch->stage.line, format, arguments);
    va_end(arguments);
    watch->stage.done = done;
    watch->stage.all = all;
    pthread_mutex_unlock(&watch->lock);
}

static void *run_work(void *argument)
{
    RBC_OWN_ENVIRONMENT;
    rbc_watch *watch = argument;
    watch->status = watch->work(watch->context, watch, &watch->error);
    pthread_mutex_lock(&watch->lock);
    watch->is_finished = true;
    pthread_cond_signal(&watch->finished);
    pthread_mutex_unlock(&watch->lock);
    return NULL;
}

static void ask_host(rbc_watch *watch, const stage *latest)
{
    rbc_progress progress = {.seconds = (double)(rbc_now() - watch->began) / SECOND,
                             .cost = NAN,
                             .bound = NAN,
                             .stage = latest->line,
                             .done = latest->done,
                             .all = latest->all};
    RBC_HOST_ENVIRONMENT;
    if (watch->stopper.stop(watch->stopper.context, &progress))
        atomic_store(&watch->is_stopped, true);
}

/* Waits for an interval, or returns false as soon as the work is over. */
static bool goes_on(rbc_watch *watch, stage *latest)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += (until.tv_nsec + INTERVAL) / SECOND;
    until.tv_nsec = (until.tv_nsec + INTERVAL) % SECOND;
    pthread_mutex_lock(&watch->lock);
    if (!watch->is_finished)
        pthread_cond_clockwait(&watch->finished, &watch->lock, CLOCK_MONOTONIC, &until);
    bool is_finished = watch->is_finished;
    *latest = watch->stage;
    pthread_mutex_unlock(&watch->lock);
    return !is_finished;
}

rbc_status rbc_watch_run(rbc_stopper stopper, rbc_watched_work *work, void *context, rbc_error *err)
{
    rbc_watch watch = {.stopper = stopper,
                       .work = work,
                       .context = context,
                       .began = rbc_now(),
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .finished = PTHREAD_COND_INITIALIZER};
    stage latest = {.line = "starting"};
    watch.stage = latest;
    if (stopper.stop)
        ask_host(&watch, &latest);
    pthread_t thread;
    /* As in rbc_parallel_for(), the caller does the work if no thread can be started. */
    if (stopper.stop && pthread_create(&thread, NULL, run_work, &watch) == 0) {
        while (!rbc_watch_is_stopped(&watch) && goes_on(&watch, &latest))
            ask_host(&watch, &latest);
        pthread_join(thread, NULL);
    } else {
        run_work(&watch);
    }
    if (watch.status != RBC_OK && err)
        *err = watch.error;
    return watch.status;
}
