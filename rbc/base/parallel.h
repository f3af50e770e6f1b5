/* A loop whose iterations run on several threads. */
#ifndef RBC_BASE_PARALLEL_H
#define RBC_BASE_PARALLEL_H

#include "rbc/base/error.h"

#include <stdint.h>

enum { RBC_MAX_THREADS = 1024 };

/* How many cores this process may use, by its affinity and its quota: from 1 to RBC_MAX_THREADS. */
int rbc_core_count(void);

/* The cores' worth of time that Linux's control groups allow, or infinity. `groups` is a file like
 * /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup. */
double rbc_cpu_quota(const char *groups, const char *mount);

/* `worker` is below the number of threads, and no two calls at once share one. */
typedef rbc_status (*rbc_loop_body)(void *context, int worker, int64_t index, rbc_error *err);

/* Calls `body` for each index below `count`, handing them out one at a time in rising order. The
 * caller is worker 0, and does all the work if no thread can be started. A failure ends the loop,
 * and the one with the lowest index is returned. */
rbc_status rbc_parallel_for(int threads, int64_t count, rbc_loop_body body, void *context,
                            rbc_error *err);

#endif
