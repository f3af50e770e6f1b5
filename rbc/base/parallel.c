#ifdef __linux__
#define _GNU_SOURCE /* NOLINT: POSIX cannot tell which cores a process may use */
#endif

#include "rbc/base/parallel.h"

#include "rbc/base/environment.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

struct loop {
    rbc_loop_body body;
    void *context;
    int64_t count;
    atomic_int_fast64_t next;
};

struct worker {
    struct loop *loop;
    int number;
    pthread_t thread;
    int64_t index; /* the last that it took */
    rbc_status status;
    rbc_error error;
};

int rbc_core_count(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#endif
    return cores < 1 ? 1 : cores > RBC_MAX_THREADS ? RBC_MAX_THREADS : (int)cores;
}

static void *work(void *argument)
{
    RBC_OWN_ENVIRONMENT;
    struct worker *worker = argument;
    struct loop *loop = worker->loop;
    while ((worker->index = atomic_fetch_add(&loop->next, 1)) < loop->count) {
        worker->status = loop->body(loop->context, worker->number, worker->index, &worker->error);
        if (worker->status != RBC_OK) {
            atomic_store(&loop->next, loop->count);
            break;
        }
    }
    return NULL;
}

rbc_status rbc_parallel_for(int threads, int64_t count, rbc_loop_body body, void *context,
                            rbc_error *err)
{
    struct loop loop = {.body = body, .context = context, .count = count};
    struct worker caller = {.loop = &loop};
    int wanted = (count < threads ? (int)count : threads) - 1, started = 0;
    struct worker *others = wanted > 0 ? calloc(wanted, sizeof *others) : NULL;
    for (; others && started < wanted; started++) {
        others[started] = (struct worker){.loop = &loop, .number = started + 1};
        if (pthread_create(&others[started].thread, NULL, work, &others[started]) != 0)
            break;
    }
    work(&caller);

    const struct worker *first = &caller;
    for (int i = 0; i < started; i++) {
        pthread_join(others[i].thread, NULL);
        if (others[i].status != RBC_OK &&
            (first->status == RBC_OK || others[i].index < first->index))
            first = &others[i];
    }
    rbc_status status = first->status;
    if (status != RBC_OK && err)
        *err = first->error;
    free(others);
    return status;
}
