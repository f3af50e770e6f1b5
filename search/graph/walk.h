/* What the searches that add to a configuration share: the best configuration so far, the
 * reasons to stop, and the verdict. */
#ifndef RBC_SEARCH_GRAPH_WALK_H
#define RBC_SEARCH_GRAPH_WALK_H

#include "search/graph/state.h"
#include "search/graph/transpositions.h"
#include "search/task.h"

typedef struct {
    rbc_state *state;
    const rbc_task *task;
    rbc_answer *answer;
    rbc_wide worthwhile; /* the highest cost that is within the budget and beats the best so far */
    int64_t work;        /* resources and components looked at since the limits were checked */
    bool found, stopped;
    bool ignores_gap; /* the paper's search has no bound to be close to */
} rbc_walk;

enum { RBC_WALK_BETWEEN_CHECKS = 1 << 14 };

/* Clears the answer. */
rbc_walk rbc_walk_begin(rbc_state *state, const rbc_task *task, rbc_answer *answer);

/* Sets the answer's outcome from its bound. */
void rbc_walk_end(const rbc_walk *walk);

bool rbc_walk_close_enough(const rbc_walk *walk);

/* Takes a valid configuration unless the caller rejects it. */
bool rbc_walk_offer(rbc_walk *walk, const int64_t *counts, rbc_wide cost);

/* Offers the state if it is valid and cheap enough, and traces it as a child of `parent` if it is
 * taken. Returns false only if the caller rejects it. */
bool rbc_walk_offer_state(rbc_walk *walk, int64_t parent);

/* Offers the advice's configuration if it is valid. The state must be reset afterwards. */
void rbc_walk_take_start(rbc_walk *walk);

/* Whether the table, whose values are costs, has the state at no more than it costs now. If not, it
 * has from now on. A full table only means that some work is repeated. */
bool rbc_walk_seen_as_cheap(const rbc_walk *walk, rbc_state_table *visited);

/* Shows the state to the task's tracer, and returns its number there; 0 if there is no tracer. */
int64_t rbc_walk_trace(const rbc_walk *walk, rbc_trace_kind kind, int64_t parent, double estimate,
                       rbc_choices ranking);

bool rbc_walk_look(rbc_walk *walk); /* at the limits; returns whether it is stopped */

/* Whether something with this bound could still be the answer. */
static inline bool rbc_walk_is_open(const rbc_walk *walk, rbc_wide bound)
{
    return bound != RBC_DEAD_END && bound <= walk->worthwhile;
}

static inline bool rbc_walk_must_stop(rbc_walk *walk)
{
    walk->work += 16 + walk->state->model->resources + walk->state->model->components;
    return walk->work >= RBC_WALK_BETWEEN_CHECKS ? rbc_walk_look(walk) : walk->stopped;
}

/* Adds one of the component, unless more of it is of no use or no step is left. */
static inline rbc_move rbc_walk_step(rbc_walk *walk, int32_t component)
{
    if (!walk->task->reject && rbc_state_is_sated(walk->state, component))
        return RBC_BLOCKED;
    if (walk->answer->steps >= walk->task->max_steps) {
        walk->stopped = true;
        return RBC_BLOCKED;
    }
    rbc_move move = rbc_state_add(walk->state, component);
    walk->answer->steps += move == RBC_MOVED;
    return move;
}

#endif
