#include "search/graph/walk.h"

#include "rbc/model/configuration.h"

#include <string.h>

rbc_walk rbc_walk_begin(rbc_state *state, const rbc_task *task, rbc_answer *answer)
{
    *answer = (rbc_answer){.outcome = RBC_UNKNOWN, .counts = answer->counts};
    return (rbc_walk){state, task, answer, .worthwhile = task->budget};
}

void rbc_walk_end(const rbc_walk *walk)
{
    rbc_answer *answer = walk->answer;
    if (rbc_walk_is_open(walk, answer->bound)) {
        answer->outcome = walk->found ? RBC_FEASIBLE : RBC_UNKNOWN;
    } else {
        answer->outcome = walk->found ? RBC_OPTIMAL : RBC_INFEASIBLE;
        answer->bound = answer->cost;
    }
}

bool rbc_walk_close_enough(const rbc_walk *walk)
{
    const rbc_answer *answer = walk->answer;
    return walk->found && !walk->ignores_gap &&
           rbc_wide_to_double(answer->cost - answer->bound) <=
               walk->task->gap * rbc_wide_to_double(answer->cost);
}

bool rbc_walk_offer(rbc_walk *walk, const int64_t *counts, rbc_wide cost)
{
    if (walk->task->reject) {
        walk->work = RBC_WALK_BETWEEN_CHECKS; /* the callback may be slow */
        if (walk->task->reject(walk->task->reject_context, counts))
            return false;
    }
    memmove(walk->answer->counts, counts, walk->state->model->components * sizeof *counts);
    walk->answer->cost = cost;
    walk->worthwhile = cost - 1;
    walk->found = true;
    walk->stopped = rbc_walk_close_enough(walk);
    return true;
}

void rbc_walk_take_start(rbc_walk *walk)
{
    const int64_t *start = walk->task->advice.start;
    if (!start)
        return;
    rbc_wide cost, *scratch = walk->state->remaining;
    rbc_fault fault = rbc_recount(walk->state->model, walk->task->need, start, scratch, &cost);
    if (fault.kind == RBC_FAULT_NONE && cost <= walk->worthwhile)
        rbc_walk_offer(walk, start, cost);
}
