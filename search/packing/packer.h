/* What all parts of one packing share: the loads so far, the best plan, the bound, and when to
 * stop. A plan is a set of loads, each with its number of units. */
#ifndef RBC_SEARCH_PACKING_PACKER_H
#define RBC_SEARCH_PACKING_PACKER_H

#include "rbc/base/random.h"
#include "rbc/model/editor.h"
#include "search/packing/instance.h"
#include "search/packing/loads.h"
#include "search/task.h"

typedef struct {
    const rbc_packing_demand *demand;
    rbc_packing_instance instance;
    const rbc_task *task; /* its need is not used */
    rbc_error *err;
    rbc_status status;
    bool stopped; /* by one of the task's limits */
    rbc_arena arena;
    rbc_random random;

    rbc_loads pool;  /* every load so far; those that an LP or a plan has used have units */
    rbc_loads basis; /* those that the latest LP over all types used */

    bool found;
    rbc_loads plan;  /* the best; it holds exactly the items */
    int64_t *counts; /* per type: its fleet, which may have empty units */
    rbc_wide cost;
    rbc_wide wanted; /* the highest cost still of interest, given budget, best plan and gap */
    rbc_wide bound;  /* proved: no plan is cheaper; RBC_NO_BUDGET if there is none at all */

    /* Effort in units of roughly a nanosecond, as in rbc_search. Runs on one thread repeat. */
    int64_t work, work_limit, next_poll;
    int64_t steps;
    rbc_loads trimmed; /* scratch for rbc_packer_offer() */
} rbc_packer;

/* Needs clearing even if it fails. */
rbc_status rbc_packer_init(rbc_packer *packer, const rbc_packing_demand *demand,
                           const rbc_task *task, rbc_error *err);
void rbc_packer_clear(rbc_packer *packer);

/* Whether to return: a limit is reached, something failed, or nothing more is wanted. */
bool rbc_packer_halted(rbc_packer *packer);

/* Records that no plan costs `cost` or less. */
void rbc_packer_exclude(rbc_packer *packer, rbc_wide cost);

/* Takes the surplus out of a plan that holds at least the items, completes its fleet to meet the
 * side model, and keeps it if it is the best. `fleet` is a count per type that may do, or NULL. */
void rbc_packer_offer(rbc_packer *packer, const rbc_loads *plan, const int64_t *fleet);

/* A question for the exact search. */
typedef struct {
    rbc_wide budget;
    int64_t effort;       /* it stops after about so much work */
    int64_t steps;        /* or after so many LPs; 0 for no limit */
    bool is_master;       /* its points are plans: they count as progress, and it may use threads */
    const int64_t *start; /* as in rbc_advice */
} rbc_subtask;

/* The answer's counts are the editor's. After a failure, nothing is known. */
rbc_answer rbc_packer_search(rbc_packer *packer, const rbc_editor *model, rbc_subtask subtask);

/* The highest cost that such an answer rules out; -1 for none. */
static inline rbc_wide rbc_excluded_by(const rbc_answer *answer, rbc_wide budget)
{
    return answer->outcome == RBC_INFEASIBLE ? budget : answer->bound - 1;
}

static inline void rbc_packer_count(const rbc_packer *packer, rbc_counter counter, int64_t more)
{
    if (packer->task->statistics)
        packer->task->statistics->counts[counter] += more;
}

#endif
