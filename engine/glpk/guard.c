#include "engine/glpk/guard.h"

#include "rbc/base/environment.h"

#include <glpk.h>
#include <limits.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

enum {
    MILLISECOND = 1000000,
    POLL_INTERVAL = 2 * MILLISECOND,
    GRACE = 10 * MILLISECOND /* for GLPK to stop by itself, which keeps what it has found */
};

typedef struct {
    rbc_glpk_work work;
    void *context;
    rbc_glpk_call call;
    rbc_error line; /* GLPK prints a line in pieces */
    size_t line_length;
    jmp_buf escape;
    rbc_status status;
    rbc_error *err;
    atomic_bool cancelled, overdue;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool finished;
} guard;

static void remember(guard *g, const char *text)
{
    for (; *text; text++) {
        if (*text == '\n') {
            g->line.message[g->line_length] = '\0';
            g->line_length = 0;
            g->call.said[1] = g->call.said[0];
            g->call.said[0] = g->line;
        } else if (g->line_length + 1 < sizeof g->line.message) {
            g->line.message[g->line_length++] = *text;
        }
    }
}

static int on_output(void *context, const char *text)
{
    guard *g = context;
    if (atomic_load(&g->overdue)) {
        g->status = rbc_fail(g->err, RBC_ERR_INTERNAL, "GLPK did not stop at its limit");
        longjmp(g->escape, 1);
    }
    remember(g, text);
    return 1;
}

static void on_error(void *context)
{
    guard *g = context;
    const char *cause = g->call.said[1].message; /* the last line is a place in GLPK's source */
    rbc_status status = strstr(cause, "memory") ? RBC_ERR_MEMORY : RBC_ERR_INTERNAL;
    g->status = rbc_fail(g->err, status, "GLPK failed: %s", cause);
    longjmp(g->escape, 1);
}

static void run_hooked(guard *g)
{
    glp_term_hook(on_output, g);
    glp_error_hook(on_error, g);
    if (setjmp(g->escape) == 0)
        g->status = g->work(g->context, &g->call, g->err);
}

static void *thread_main(void *context)
{
    RBC_OWN_ENVIRONMENT;
    guard *g = context;
    if (glp_init_env() == 0) {
        run_hooked(g);
        glp_free_env();
    } else {
        g->status = rbc_no_memory(g->err);
    }
    pthread_mutex_lock(&g->lock);
    g->finished = true;
    pthread_cond_signal(&g->changed);
    pthread_mutex_unlock(&g->lock);
    return NULL;
}

static bool is_cancelled(void *context)
{
    guard *g = context;
    return atomic_load(&g->cancelled);
}

static bool finishes_soon(guard *g)
{
    int64_t until = rbc_now() + POLL_INTERVAL;
    struct timespec when = {.tv_sec = until / 1000000000, .tv_nsec = until % 1000000000};
    pthread_mutex_lock(&g->lock);
    if (!g->finished)
        pthread_cond_timedwait(&g->changed, &g->lock, &when);
    bool finished = g->finished;
    pthread_mutex_unlock(&g->lock);
    return finished;
}

/* Polls here, so that the caller's callback is only ever called on the caller's thread. */
static void watch(guard *g, const rbc_limits *limits)
{
    while (!rbc_limits_reached(limits))
        if (finishes_soon(g))
            return;
    atomic_store(&g->cancelled, true);
    for (int64_t end = rbc_now() + GRACE; rbc_now() < end;)
        if (finishes_soon(g))
            return;
    atomic_store(&g->overdue, true);
}

/* A new thread inherits the signal mask, and the host's handlers should not run on ours. */
static bool start_thread(guard *g, pthread_t *thread)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(thread, NULL, thread_main, g) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

rbc_status rbc_glpk_run(rbc_glpk_work work, void *context, const rbc_limits *limits, rbc_error *err)
{
    if (!glp_config("TLS"))
        return rbc_fail(err, RBC_ERR_INTERNAL, "this GLPK was built without thread support");
    guard g = {.work = work, .context = context, .err = err, .lock = PTHREAD_MUTEX_INITIALIZER};
    g.call.limits = (rbc_limits){limits ? limits->deadline : RBC_NEVER, is_cancelled, &g};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&g.changed, &monotonic);
    pthread_condattr_destroy(&monotonic);

    pthread_t thread;
    if (start_thread(&g, &thread)) {
        if (limits)
            watch(&g, limits);
        pthread_join(thread, NULL);
    } else {
        g.status = rbc_fail(err, RBC_ERR_MEMORY, "cannot start a thread for GLPK");
    }
    pthread_cond_destroy(&g.changed);
    pthread_mutex_destroy(&g.lock);
    return g.status;
}

int rbc_glpk_milliseconds(const rbc_glpk_call *call)
{
    if (call->limits.deadline == RBC_NEVER)
        return INT_MAX;
    int64_t left = (call->limits.deadline - rbc_now()) / MILLISECOND + 1;
    if (left > INT_MAX)
        return INT_MAX;
    return left < 1 ? 1 : (int)left;
}
