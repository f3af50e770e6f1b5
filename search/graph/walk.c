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

bool rbc_walk_offer_state(rbc_walk *walk, int64_t parent)
{
    const rbc_state *state = walk->state;
    if (!rbc_state_complete(state) || state->cost > walk->worthwhile)
        return true;
    if (!rbc_walk_offer(walk, state->counts, state->cost))
        return false;
    rbc_walk_trace(walk, RBC_TRACE_BEST, parent, 0, (rbc_choices){0});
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

bool rbc_walk_seen_as_cheap(const rbc_walk *walk, rbc_state_table *visited)
{
    rbc_key key = rbc_state_key(walk->state, walk->task->reject != NULL);
    rbc_wide *least = rbc_state_table_find(visited, key);
    if (least && *least <= walk->state->cost)
        return true;
    if (least || (least = rbc_state_table_add(visited, key)))
        *least = walk->state->cost;
    return false;
}

int64_t rbc_walk_trace(const rbc_walk *walk, rbc_trace_kind kind, int64_t parent, double estimate,
                       rbc_choices ranking)
{
    const rbc_tracer *tracer = &walk->task->tracer;
    rbc_trace_node node = {.kind = kind,
                           .parent = parent,
                           .counts = walk->state->counts,
                           .capped = -1,
                           .estimate = estimate,
                           .ranking = ranking.components,
                           .ranked = ranking.count};
    return tracer->visit ? tracer->visit(tracer->context, &node) : 0;
}

bool rbc_walk_look(rbc_walk *walk)
{
    const rbc_task *task = walk->task;
    walk->work = 0;
    if (task->bounds)
        *task->bounds = (rbc_cost_bounds){walk->found, walk->answer->cost, walk->answer->bound};
    walk->stopped |= rbc_limits_reached(&task->limits);
    return walk->stopped;
}
