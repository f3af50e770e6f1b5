/* What all parts of one branch and bound share: the best point so far, and when to stop. */
#ifndef RBC_SEARCH_CORE_SEARCH_H
#define RBC_SEARCH_CORE_SEARCH_H

#include "rbc/base/simplex.h"
#include "search/core/parameters.h"
#include "search/core/program.h"
#include "search/task.h"

enum { RBC_WORK_PER_STEP = 120 }; /* the bookkeeping around an LP solve */

struct rbc_node;

typedef struct rbc_search {
    rbc_program program;
    rbc_arena arena;
    rbc_arena scratch; /* for a function that also leaves something in `arena` */
    rbc_tuning tuning;
    rbc_thresholds thresholds;
    rbc_mechanisms disabled;
    rbc_phase phase; /* that the time now counts for */

    const rbc_task *task;
    rbc_error *err;
    rbc_status status;
    bool stopped;     /* by a limit, a failure, or a proof */
    bool is_helper;   /* on a thread of another search's team */
    bool until_found; /* the running part ends at the first point */
    bool is_walking;  /* see `walker` */

    int64_t *best; /* per column */
    bool found;
    rbc_wide best_cost;
    rbc_wide wanted; /* the highest cost still of interest, given budget, best point and gap */
    rbc_wide cutoff; /* the highest cost being searched for just now */
    rbc_wide bound;  /* proved: no point is cheaper */

    /* A point that may be dearer than the best, for a walk that leaves a local optimum. While that
     * takes a step, every valid point within the cutoff goes here, and lowers the cutoff. */
    rbc_wide walker_cost;
    int64_t *walker;

    const int64_t *debug_solution; /* the task's, per column; or NULL */
    rbc_wide debug_cost;

    /* With divisible components, all those costs are rounded up, so a point of `best_cost` may
     * still be better, and is wanted. To exclude a cost then says that no better point has it. */
    mpq_t best_exact_cost;
    const char **best_amounts; /* as in rbc_answer */
    rbc_arena best_memory;
    /* Solves the LP of a box of the program in exact arithmetic, and keeps its optimum if that is a
     * better point. Returns whether the box holds no further one within the cutoff. A guess is
     * dropped if doubles see no gain in it. Of the bounds, it reads those of the components'
     * columns, and overwrites the rest. */
    bool (*settle)(struct rbc_search *search, int64_t *lower, int64_t *upper, bool is_guess);
    int64_t unsettled_work; /* on boxes that it could not close */

    /* The least cost of a point with a count above RBC_MAX_COUNT, or RBC_NO_BUDGET. Such points
     * count for no proof, and make it an error if nothing else is as cheap. */
    rbc_wide uncountable_cost;
    const char *obstacle; /* why a box was last set aside */
    int64_t set_aside;    /* how many were */

    int64_t steps;
    /* Effort in units of roughly a nanosecond. Decisions follow this and never the clock, so
     * that runs repeat. */
    int64_t work;
    int64_t work_limit;  /* of the part that is running */
    int64_t next_poll;   /* the work at which to look at the clock again */
    int64_t levels_time; /* in nanoseconds: how long those of the best point took to find */
    /* Called between nodes once `work` reaches `next_assist`, to let other methods have a turn. */
    void (*assist)(void *context);
    void *assist_context;
    int64_t next_assist;

    /* A node's parts each get a whole search, which the tree is itself a piece of. So it reaches
     * them through these: rbc_search_parts(), and a search of one part for about `effort`, which
     * takes its limits from this search and returns false if it fails. NULL outside `exact`. */
    bool (*search_parts)(struct rbc_search *search, const struct rbc_node *node);
    bool (*solve_part)(struct rbc_search *search, const rbc_model *model,
                       const rbc_clauses *clauses, rbc_task *task, int64_t effort,
                       rbc_answer *answer);

    struct rbc_team *team;                        /* NULL while it works alone */
    void (*poll_team)(struct rbc_search *search); /* set once it has a job to share */
    struct rbc_job *jobs;                         /* the newest that is open */

    rbc_statistics statistics; /* of this demand */
    int64_t phase_began;       /* on rbc_now()'s clock, if the task wants statistics */

    int64_t *point; /* per column: the candidate that rbc_search_offer() judges */
    rbc_wide *net;  /* scratch, per row */
} rbc_search;

rbc_status rbc_search_init(rbc_search *search, const rbc_model *model, rbc_error *err);
rbc_status rbc_search_init_variant(rbc_search *search, const rbc_model *model, rbc_variant variant,
                                   rbc_error *err);
void rbc_search_clear(rbc_search *search);

/* Forgets the last demand, and leaves the needs as they are. */
void rbc_search_reset(rbc_search *search, const rbc_task *task, rbc_error *err);

/* Bracket one demand. rbc_search_begin() offers the advised start, if there is one. */
void rbc_search_begin(rbc_search *search, const rbc_task *task, rbc_error *err);
rbc_status rbc_search_end(rbc_search *search, rbc_answer *answer);

/* Judges `search->point` exactly, and keeps it if it is the best. Returns whether it is valid.
 * Levels take long to find, so with idling, only a better point counts as valid. With divisible
 * components, any does whose LP was solved. */
bool rbc_search_offer(rbc_search *search);

/* Likewise for a mere guess, whose numbers may be too large without that being an error. */
bool rbc_search_try(rbc_search *search);

/* For a point that has been judged valid. */
void rbc_search_keep(rbc_search *search, const int64_t *point, rbc_wide cost);

/* With divisible components: whether that is less than the best point costs. */
static inline bool rbc_search_improves(const rbc_search *search, const mpq_t cost)
{
    return !search->found || mpq_cmp(cost, search->best_exact_cost) < 0;
}

/* For exact arithmetic that is part of the search. */
rbc_simplex_account rbc_search_account(rbc_search *search, int64_t most_limbs);

/* Records a valid point that has a count above RBC_MAX_COUNT. */
void rbc_search_note_uncountable(rbc_search *search, rbc_wide cost);

/* If only such a point is proved cheapest, lets the search go on for another of that cost. */
bool rbc_search_reopen_uncountable(rbc_search *search);

/* Offers a count per component. */
bool rbc_search_offer_counts(rbc_search *search, const int64_t *counts);

/* Records that no point costs `cost` or less. Stops the search if nothing else is wanted. */
void rbc_search_exclude(rbc_search *search, rbc_wide cost);

/* Stops the search because a count or a sum is beyond the number range. */
void rbc_search_overflow(rbc_search *search);

/* Reports progress, and stops the search if one of the task's limits is reached. */
void rbc_search_poll(rbc_search *search);

void rbc_search_charge_phase(rbc_search *search);

/* Time counts for `phase` until rbc_search_leave() is given the result. */
static inline rbc_phase rbc_search_enter(rbc_search *search, rbc_phase phase)
{
    rbc_phase outer = search->phase;
    if (search->task->statistics && outer != RBC_PHASE_HEURISTICS) {
        rbc_search_charge_phase(search);
        search->phase = phase;
    }
    return outer;
}

static inline void rbc_search_leave(rbc_search *search, rbc_phase outer)
{
    if (search->phase != outer) {
        rbc_search_charge_phase(search);
        search->phase = outer;
    }
}

static inline bool rbc_search_may(const rbc_search *search, rbc_mechanism mechanism)
{
    return !(search->disabled >> mechanism & 1);
}

static inline void rbc_search_count(rbc_search *search, rbc_counter counter, int64_t more)
{
    search->statistics.counts[counter] += more;
}

static inline void rbc_search_uses(rbc_search *search, rbc_algorithm algorithm)
{
    search->statistics.algorithms |= 1U << algorithm;
}

/* Whether the running part has to return: a limit is reached, or the arena ran dry. */
static inline bool rbc_search_halted(rbc_search *search)
{
    if (search->work >= search->next_poll)
        rbc_search_poll(search);
    return search->stopped || search->arena.failed || search->work >= search->work_limit;
}

static inline void rbc_search_release_scratch(rbc_search *search, rbc_arena_mark mark)
{
    rbc_arena_release(&search->scratch, mark);
    search->arena.failed |= search->scratch.failed;
}

/* The work so far, or what demands usually take if that is more. */
static inline double rbc_search_expected_work(const rbc_search *search)
{
    double usual = search->tuning.usual.work;
    return (double)search->work > usual ? (double)search->work : usual;
}

/* The highest cost that would improve on the best point, even if by less than the gap. */
static inline rbc_wide rbc_search_improving(const rbc_search *search)
{
    return search->found ? search->best_cost - 1 : search->wanted;
}

static inline bool rbc_debug_solution_is_wanted(const rbc_search *search)
{
    return search->debug_solution && search->debug_cost <= search->cutoff;
}

/* Searches under `cap` from now on, or under what is wanted if that is less. */
static inline void rbc_search_cap(rbc_search *search, rbc_wide cap)
{
    search->cutoff = cap < search->wanted ? cap : search->wanted;
}

static inline bool rbc_search_may_step(rbc_search *search)
{
    return search->steps < search->task->max_steps && !rbc_search_halted(search);
}

/* Counts one LP solve, or returns false if there must be no more. */
static inline bool rbc_search_step(rbc_search *search)
{
    search->stopped |= search->steps >= search->task->max_steps;
    if (rbc_search_halted(search))
        return false;
    search->steps++;
    search->work += RBC_WORK_PER_STEP;
    return true;
}

#endif
