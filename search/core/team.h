/* Threads that help with one demand. Each has a search of its own, and they share the best point.
 *
 * A thread notes the work that it puts off as jobs. While another thread is idle it gives away the
 * oldest, which is the largest, and one that has to wait for a job takes others meanwhile. */
#ifndef RBC_SEARCH_CORE_TEAM_H
#define RBC_SEARCH_CORE_TEAM_H

#include "search/core/search.h"

typedef struct rbc_job {
    /* Returns whether it has proved its part. What it reads must not change until it is closed. */
    bool (*run)(rbc_search *search, const struct rbc_job *job);
    /* The rest belongs to the team. */
    rbc_wide cutoff;
    int64_t opened, waited; /* its owner's work then, and how much more until it was given away */
    struct rbc_job *older, *next_offered;
    bool given; /* only its owner reads this; the lock guards the next two */
    enum { RBC_JOB_OFFERED, RBC_JOB_TAKEN, RBC_JOB_DONE } state;
    bool proved;
} rbc_job;

/* A part with a work limit of its own is too short to share. */
static inline bool rbc_team_may_share(const rbc_search *search)
{
    /* A team trades points by their whole costs. */
    return search->task->spare_threads && search->work_limit == INT64_MAX &&
           !search->program.has_divisible;
}

/* Jobs are closed in the reverse order. Closing returns whether another thread has proved it. */
void rbc_job_open(rbc_search *search, rbc_job *job);
bool rbc_job_close(rbc_search *search, rbc_job *job);

/* Hands the threads back. No job may be open. */
void rbc_team_end(rbc_search *search);

#endif
