#ifdef __linux__
#define _GNU_SOURCE /* NOLINT: POSIX cannot tell which cores a process may use */
#endif

#include "rbc/base/parallel.h"

#include "rbc/base/environment.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

/* Reads the whole numbers that a file starts with, and leaves the others as they are. */
static void read_numbers(const char *folder, const char *name, long *numbers, int count)
{
    char path[PATH_MAX + 32], line[64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    char *rest = file ? fgets(line, sizeof line, file) : NULL;
    for (int k = 0; rest && k < count; k++)
        numbers[k] = strtol(rest, &rest, 10);
    if (file)
        fclose(file);
}

/* The least of a control group and those above it. A container sees its own as the topmost. */
static double quota_of_group(const char *mount, const char *group)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s", mount, group);
    double cores = INFINITY;
    for (char *end = strchr(folder, '\0'); end && end >= folder + strlen(mount);
         end = strrchr(folder, '/')) {
        *end = '\0';
        long quota_and_period[2] = {0};
        read_numbers(folder, "cpu.max", quota_and_period, 2); /* version 2 */
        read_numbers(folder, "cpu.cfs_quota_us", &quota_and_period[0], 1);
        read_numbers(folder, "cpu.cfs_period_us", &quota_and_period[1], 1);
        if (quota_and_period[0] > 0 && quota_and_period[1] > 0)
            cores = fmin(cores, (double)quota_and_period[0] / (double)quota_and_period[1]);
    }
    return cores;
}

double rbc_cpu_quota(const char *groups, const char *mount)
{
    double cores = INFINITY;
    char line[PATH_MAX], cpu_mount[PATH_MAX];
    snprintf(cpu_mount, sizeof cpu_mount, "%s/cpu", mount);
    FILE *file = fopen(groups, "re");
    while (file && fgets(line, sizeof line, file)) { /* as in 0::/a/b or 3:cpu,cpuacct:/a/b */
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(++controllers, ':') : NULL;
        if (!group)
            continue;
        *group++ = '\0';
        group[strcspn(group, "\n")] = '\0';
        if (!*controllers)
            cores = fmin(cores, quota_of_group(mount, group));
        for (char *name; (name = strtok_r(controllers, ",", &controllers));)
            if (strcmp(name, "cpu") == 0)
                cores = fmin(cores, quota_of_group(cpu_mount, group));
    }
    if (file)
        fclose(file);
    return cores;
}

int rbc_core_count(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
    cores = (long)fmin((double)cores, ceil(rbc_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup")));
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
