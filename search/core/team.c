#include "search/core/team.h"

#include "rbc/base/environment.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

enum { WAIT_NANOSECONDS = 1000000 }; /* between the polls of a thread that waits */

typedef struct helper {
    rbc_search search;
    rbc_task task;
    pthread_t thread;
    struct helper *next;
} helper;

typedef struct rbc_team {
    helper *helpers;   /* only the leader touches these */
    atomic_int wanted; /* idle threads, less the jobs on offer */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    rbc_job *offered;
    bool stopped, found;
    rbc_wide best_cost;
    int64_t best[];
} rbc_team;

/* Call with the lock held, like the next two. */
static void trade(rbc_search *search)
{
    rbc_team *team = search->team;
    if (search->found && (!team->found || search->best_cost < team->best_cost)) {
        memcpy(team->best, search->best, sizeof *team->best * search->program.columns);
        team->best_cost = search->best_cost;
        team->found = true;
    } else if (team->found) {
        rbc_search_keep(search, team->best, team->best_cost);
    }
    if (!search->is_helper)
        team->stopped |= search->stopped || search->arena.failed;
    else
        search->stopped |= team->stopped;
}

static void run_offered(rbc_search *search)
{
    rbc_team *team = search->team;
    rbc_job *job = team->offered;
    team->offered = job->next_offered;
    job->state = RBC_JOB_TAKEN;
    trade(search);
    pthread_mutex_unlock(&team->lock);
    rbc_search_count(search, RBC_SHARED_SUBTREES, 1);
    rbc_wide cutoff = search->cutoff;
    rbc_search_cap(search, job->cutoff);
    bool proved = job->run(search, job);
    rbc_search_cap(search, cutoff);
    pthread_mutex_lock(&team->lock);
    trade(search);
    job->proved = proved;
    job->state = RBC_JOB_DONE;
    atomic_fetch_add(&team->wanted, 1);
    pthread_cond_broadcast(&team->changed);
}

static void wait_briefly(rbc_team *team)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += WAIT_NANOSECONDS;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_cond_timedwait(&team->changed, &team->lock, &until);
}

static void *help(void *context)
{
    RBC_OWN_ENVIRONMENT;
    rbc_search *search = context;
    rbc_team *team = search->team;
    pthread_mutex_lock(&team->lock);
    atomic_fetch_add(&team->wanted, 1);
    while (!team->stopped && !search->stopped && !search->arena.failed) {
        if (team->offered)
            run_offered(search);
        else
            pthread_cond_wait(&team->changed, &team->lock);
    }
    atomic_fetch_sub(&team->wanted, 1);
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

static void free_helper(helper *h)
{
    rbc_arena_clear(&h->search.arena);
    rbc_arena_clear(&h->search.scratch);
    free(h);
}

/* A helper shares the program, never calls the host, and reports no error: the owner of a job that
 * failed does it again. */
static bool add_helper(rbc_search *leader)
{
    helper *h = calloc(1, sizeof *h);
    if (!h)
        return false;
    h->task = *leader->task;
    h->task.limits.cancelled = NULL;
    h->task.bounds = NULL;
    h->task.statistics = NULL;
    rbc_search *search = &h->search;
    int32_t slots = rbc_program_slots(&leader->program);
    search->program = leader->program;
    search->tuning = leader->tuning;
    search->thresholds = leader->thresholds;
    search->disabled = leader->disabled;
    search->search_parts = leader->search_parts;
    search->solve_part = leader->solve_part;
    rbc_search_reset(search, &h->task, NULL);
    search->team = leader->team;
    search->poll_team = leader->poll_team;
    search->is_helper = true;
    search->tuning.pseudocosts = RBC_COPY(&search->arena, leader->tuning.pseudocosts, slots);
    search->best = RBC_TAKE_ZEROS(&search->arena, int64_t, slots);
    search->point = RBC_TAKE(&search->arena, int64_t, slots);
    search->net = RBC_TAKE(&search->arena, rbc_wide, search->program.rows);
    if (search->arena.failed || pthread_create(&h->thread, NULL, help, search) != 0) {
        free_helper(h);
        return false;
    }
    h->next = leader->team->helpers;
    leader->team->helpers = h;
    return true;
}

static bool form_team(rbc_search *leader)
{
    rbc_team *team = calloc(1, sizeof *team + sizeof *team->best * leader->program.columns);
    if (!team)
        return false;
    team->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    team->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    leader->team = team;
    return true;
}

static void recruit(rbc_search *leader)
{
    atomic_int *spare = leader->task->spare_threads;
    if (leader->work < leader->thresholds.threads || !leader->jobs || atomic_load(spare) <= 0)
        return;
    if (atomic_fetch_sub(spare, 1) <= 0 || (!leader->team && !form_team(leader)) ||
        !add_helper(leader))
        atomic_fetch_add(spare, 1);
}

static void offer_if_wanted(rbc_search *search)
{
    rbc_team *team = search->team;
    if (!team || atomic_load_explicit(&team->wanted, memory_order_relaxed) <= 0)
        return;
    rbc_job *oldest = NULL;
    for (rbc_job *job = search->jobs; job && !job->given; job = job->older)
        oldest = job;
    if (!oldest)
        return;
    oldest->given = true;
    oldest->waited = search->work - oldest->opened;
    pthread_mutex_lock(&team->lock);
    trade(search);
    oldest->state = RBC_JOB_OFFERED;
    oldest->next_offered = team->offered;
    team->offered = oldest;
    atomic_fetch_sub(&team->wanted, 1);
    pthread_cond_broadcast(&team->changed);
    pthread_mutex_unlock(&team->lock);
}

/* Takes on the task's spare threads, gives work to idle ones, and trades best points. */
static void poll_team(rbc_search *search)
{
    if (!search->is_helper)
        recruit(search);
    if (!search->team)
        return;
    pthread_mutex_lock(&search->team->lock);
    trade(search);
    pthread_mutex_unlock(&search->team->lock);
    offer_if_wanted(search);
}

void rbc_job_open(rbc_search *search, rbc_job *job)
{
    job->cutoff = search->cutoff;
    job->opened = search->work;
    job->older = search->jobs;
    job->given = false;
    search->jobs = job;
    search->poll_team = poll_team;
    if (!search->team)
        recruit(search);
    offer_if_wanted(search);
}

static void withdraw(rbc_team *team, const rbc_job *job)
{
    rbc_job **link = &team->offered;
    while (*link != job)
        link = &(*link)->next_offered;
    *link = job->next_offered;
}

static void wait_for(rbc_search *search, const rbc_job *job)
{
    rbc_team *team = search->team;
    atomic_fetch_add(&team->wanted, 1);
    while (job->state != RBC_JOB_DONE) {
        if (team->offered && !search->stopped && !search->arena.failed) {
            run_offered(search);
            continue;
        }
        trade(search);
        wait_briefly(team);
        pthread_mutex_unlock(&team->lock);
        rbc_search_poll(search);
        pthread_mutex_lock(&team->lock);
    }
    atomic_fetch_sub(&team->wanted, 1);
    trade(search);
}

bool rbc_job_close(rbc_search *search, rbc_job *job)
{
    assert(search->jobs == job);
    search->jobs = job->older;
    if (!job->given)
        return false;
    rbc_team *team = search->team;
    pthread_mutex_lock(&team->lock);
    bool taken = job->state != RBC_JOB_OFFERED;
    if (taken) {
        wait_for(search, job);
    } else {
        withdraw(team, job);
        atomic_fetch_add(&team->wanted, 1);
    }
    pthread_mutex_unlock(&team->lock);
    return taken && job->proved;
}

void rbc_team_end(rbc_search *search)
{
    assert(!search->jobs);
    rbc_team *team = search->team;
    if (!team)
        return;
    pthread_mutex_lock(&team->lock);
    team->stopped = true;
    pthread_cond_broadcast(&team->changed);
    pthread_mutex_unlock(&team->lock);
    for (helper *h = team->helpers, *next; h; h = next) {
        next = h->next;
        pthread_join(h->thread, NULL);
        search->steps += h->search.steps;
        h->search.statistics.counts[RBC_INCUMBENTS] = 0; /* the leader has counted them */
        rbc_statistics_add(&search->statistics, &h->search.statistics);
        free_helper(h);
        atomic_fetch_add(search->task->spare_threads, 1);
    }
    pthread_mutex_destroy(&team->lock);
    pthread_cond_destroy(&team->changed);
    free(team);
    search->team = NULL;
}
