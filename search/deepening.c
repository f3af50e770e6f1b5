/* Each round is a depth-first search that goes no dearer than a cap and no deeper than a depth.
 * Whatever it leaves out has a lower bound, and the least of those is a bound on the optimum.
 * Depth has its own limit because free components make endless paths at one cost. */
#include "search/deepening.h"

#include "rbc/configuration.h"
#include "search/state_table.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_DEPTH = 64,
    MAX_DEPTH = 1 << 19,
    TABLE_BYTES = 48 << 20,
    WORK_BETWEEN_CHECKS = 1 << 15 /* in resources and components looked at */
};

typedef struct {
    rbc_choices choices;
    int32_t tried;
} frame;

typedef struct {
    rbc_wide cost; /* the least at which the state was reached in that round */
    int64_t round;
} visit;

typedef struct {
    rbc_state *state;
    const rbc_task *task;
    rbc_answer *answer;
    rbc_state_table visited;
    frame *path;
    int32_t depth, max_depth;
    int64_t round, work;
    rbc_wide cap;
    rbc_wide worthwhile; /* the highest cost that is within the budget and beats the best so far */
    /* The least bound of what this round has left out, for each reason. */
    rbc_wide too_dear, too_deep, too_big;
    bool found, stopped;
} search;

static rbc_wide least(rbc_wide a, rbc_wide b)
{
    return a < b ? a : b;
}

static bool close_enough(const search *s)
{
    const rbc_answer *answer = s->answer;
    return s->found && rbc_wide_to_double(answer->cost - answer->bound) <=
                           s->task->gap * rbc_wide_to_double(answer->cost);
}

/* Takes a valid configuration unless the caller rejects it. */
static bool offer(search *s, const int64_t *counts, rbc_wide cost)
{
    if (s->task->reject) {
        s->work = WORK_BETWEEN_CHECKS; /* the callback may be slow */
        if (s->task->reject(s->task->reject_context, counts))
            return false;
    }
    memmove(s->answer->counts, counts, s->state->model->components * sizeof *counts);
    s->answer->cost = cost;
    s->worthwhile = cost - 1;
    s->found = true;
    s->stopped = close_enough(s);
    return true;
}

/* A full table only means that some work is repeated. */
static bool seen_as_cheap(search *s)
{
    rbc_key key = rbc_state_key(s->state, s->task->reject != NULL);
    visit *last = rbc_state_table_find(&s->visited, key);
    if (last && last->round == s->round && last->cost <= s->state->cost)
        return true;
    if (last || (last = rbc_state_table_add(&s->visited, key)))
        *last = (visit){s->state->cost, s->round};
    return false;
}

/* Looks at the current state, and returns whether it is to be expanded. */
static bool enter(search *s)
{
    rbc_state *state = s->state;
    rbc_wide bound = rbc_state_bound(state);
    if (bound == RBC_DEAD_END || bound > s->worthwhile)
        return false;
    if (bound > s->cap) {
        s->too_dear = least(s->too_dear, bound);
        return false;
    }
    if (seen_as_cheap(s))
        return false;
    bool rejected = rbc_state_complete(state) && state->cost <= s->worthwhile &&
                    !offer(s, state->counts, state->cost);
    if (bound > s->worthwhile)
        return false;
    if (s->depth == s->max_depth) {
        s->too_deep = least(s->too_deep, bound);
        return false;
    }
    s->path[s->depth++] =
        (frame){rejected ? rbc_state_all_choices(state) : rbc_state_choices(state), 0};
    return true;
}

static bool must_stop(search *s)
{
    s->work += 16 + s->state->model->resources + s->state->model->components;
    if (s->work >= WORK_BETWEEN_CHECKS) {
        s->work = 0;
        s->stopped |= rbc_limits_reached(&s->task->limits);
    }
    return s->stopped;
}

static void try_component(search *s, int32_t component)
{
    if (!s->task->reject && rbc_state_is_sated(s->state, component))
        return;
    if (s->answer->steps >= s->task->max_steps) {
        s->stopped = true;
        return;
    }
    rbc_move move = rbc_state_add(s->state, component);
    if (move == RBC_TOO_BIG)
        s->too_big = least(s->too_big, rbc_state_bound(s->state));
    if (move != RBC_MOVED)
        return;
    s->answer->steps++;
    if (!enter(s))
        rbc_state_remove(s->state, component);
}

static void search_round(search *s)
{
    s->round++;
    s->too_dear = s->too_deep = s->too_big = RBC_DEAD_END;
    enter(s);
    while (s->depth > 0 && !must_stop(s)) {
        frame *top = &s->path[s->depth - 1];
        if (top->tried < top->choices.count)
            try_component(s, top->choices.components[top->tried++]);
        else if (--s->depth > 0)
            rbc_state_remove(s->state, top[-1].choices.components[top[-1].tried - 1]);
    }
}

static bool is_open(const search *s, rbc_wide bound)
{
    return bound != RBC_DEAD_END && bound <= s->worthwhile;
}

static bool deepen(search *s)
{
    int32_t depth = s->max_depth == 0 ? FIRST_DEPTH : 2 * s->max_depth;
    frame *path = depth <= MAX_DEPTH ? realloc(s->path, depth * sizeof *path) : NULL;
    if (!path)
        return false;
    s->path = path;
    s->max_depth = depth;
    return true;
}

/* The cap goes to the least cost that was left out. With many distinct costs that would add one
 * state a round, so it goes further while rounds fail to double in size. */
static void search_rounds(search *s)
{
    rbc_answer *answer = s->answer;
    rbc_wide stride = 0;
    int64_t previous_size = 0;
    for (s->cap = answer->bound; is_open(s, answer->bound) && !close_enough(s);) {
        int64_t before = answer->steps;
        search_round(s);
        if (s->stopped)
            return;
        rbc_wide bound = least(s->too_dear, least(s->too_deep, s->too_big));
        answer->bound = bound > answer->bound ? bound : answer->bound;
        bool deeper = is_open(s, s->too_deep) && deepen(s);
        if (is_open(s, s->too_dear)) {
            int64_t size = answer->steps - before;
            if (size < 2 * previous_size)
                stride = least(stride + (s->too_dear - s->cap), RBC_WIDE_MAX >> 2) + stride / 2;
            previous_size = size;
            s->cap = s->too_dear + least(stride, s->worthwhile - s->too_dear);
        } else if (!deeper) {
            return;
        }
    }
}

static void take_advice(search *s)
{
    const int64_t *start = s->task->advice.start;
    rbc_wide cost, *scratch = s->state->remaining;
    if (start &&
        rbc_recount(s->state->model, s->task->need, start, scratch, &cost).kind == RBC_FAULT_NONE &&
        cost <= s->worthwhile)
        offer(s, start, cost);
}

rbc_status rbc_deepening_solve(rbc_state *state, const rbc_task *task, rbc_answer *answer,
                               rbc_error *err)
{
    search s = {.state = state,
                .task = task,
                .answer = answer,
                .visited = {.value_size = sizeof(visit), .max_bytes = TABLE_BYTES},
                .worthwhile = task->budget};
    *answer = (rbc_answer){.outcome = RBC_UNKNOWN, .counts = answer->counts};
    if (!deepen(&s))
        return rbc_no_memory(err);
    take_advice(&s);
    rbc_move move = rbc_state_reset(state, task->need);
    if (move != RBC_TOO_BIG) {
        answer->bound = move == RBC_MOVED ? rbc_state_bound(state) : RBC_DEAD_END;
        search_rounds(&s);
    }
    if (is_open(&s, answer->bound)) {
        answer->outcome = s.found ? RBC_FEASIBLE : RBC_UNKNOWN;
    } else {
        answer->outcome = s.found ? RBC_OPTIMAL : RBC_INFEASIBLE;
        answer->bound = answer->cost;
    }
    rbc_state_table_clear(&s.visited);
    free(s.path);
    return RBC_OK;
}
