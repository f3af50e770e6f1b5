/* Times one solve, by the wall clock or, on a busy machine, by processor time. */
#ifndef RBC_BENCHMARKS_HARNESS_STOPWATCH_H
#define RBC_BENCHMARKS_HARNESS_STOPWATCH_H

#include <stdbool.h>
#include <time.h>

typedef struct {
    bool cpu;
    double limit, start; /* in seconds */
} stopwatch;

static inline double stopwatch_read(const stopwatch *watch)
{
    struct timespec now;
    clock_gettime(watch->cpu ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec - watch->start;
}

static inline stopwatch stopwatch_start(bool cpu, double limit)
{
    stopwatch watch = {cpu, limit, 0};
    watch.start = stopwatch_read(&watch);
    return watch;
}

/* The limit for a solver that watches the wall clock. With processor time it is only a backstop,
 * and the solver has to ask stopwatch_out_of_cpu() as it goes. */
static inline double stopwatch_wall_limit(const stopwatch *watch)
{
    return watch->cpu ? 100 * watch->limit : watch->limit;
}

static inline bool stopwatch_out_of_cpu(const stopwatch *watch)
{
    return watch->cpu && stopwatch_read(watch) >= watch->limit;
}

#endif
