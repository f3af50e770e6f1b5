/* Each round is a depth-first search that goes no dearer than a cap and no deeper than a depth.
 * Whatever it leaves out has a lower bound, and the least of those is a bound on the optimum.
 * Depth has its own limit because free components make endless paths at one cost. */
#include "search/graph/deepening.h"

#include "search/graph/transpositions.h"
#include "search/graph/walk.h"

#include <stdlib.h>

enum { FIRST_DEPTH = 64, MAX_DEPTH = 1 << 19, TABLE_BYTES = 48 << 20 };

typedef struct {
    rbc_choices choices;
    int32_t tried;
} frame;

typedef struct {
    rbc_wide cost; /* the least at which the state was reached in that round */
    int64_t round;
} visit;

typedef struct {
    rbc_walk walk;
    rbc_state_table visited;
    frame *path;
    int32_t depth, max_depth;
    int64_t round;
    rbc_wide cap;
    /* The least bound of what this round has left out, for each reason. */
    rbc_wide too_dear, too_deep, too_big;
} search;

static rbc_wide least(rbc_wide a, rbc_wide b)
{
    return a < b ? a : b;
}

/* A full table only means that some work is repeated. */
static bool seen_as_cheap(search *s)
{
    rbc_key key = rbc_state_key(s->walk.state, s->walk.task->reject != NULL);
    visit *last = rbc_state_table_find(&s->visited, key);
    if (last && last->round == s->round && last->cost <= s->walk.state->cost)
        return true;
    if (last || (last = rbc_state_table_add(&s->visited, key)))
        *last = (visit){s->walk.state->cost, s->round};
    return false;
}

/* Looks at the current state, and returns whether it is to be expanded. */
static bool enter(search *s)
{
    rbc_state *state = s->walk.state;
    rbc_wide bound = rbc_state_bound(state);
    if (!rbc_walk_is_open(&s->walk, bound))
        return false;
    if (bound > s->cap) {
        s->too_dear = least(s->too_dear, bound);
        return false;
    }
    if (seen_as_cheap(s))
        return false;
    bool rejected = rbc_state_complete(state) && state->cost <= s->walk.worthwhile &&
                    !rbc_walk_offer(&s->walk, state->counts, state->cost);
    if (bound > s->walk.worthwhile)
        return false;
    if (s->depth == s->max_depth) {
        s->too_deep = least(s->too_deep, bound);
        return false;
    }
    s->path[s->depth++] =
        (frame){rejected ? rbc_state_all_choices(state) : rbc_state_choices(state), 0};
    return true;
}

static void try_component(search *s, int32_t component)
{
    rbc_move move = rbc_walk_step(&s->walk, component);
    if (move == RBC_TOO_BIG)
        s->too_big = least(s->too_big, rbc_state_bound(s->walk.state));
    if (move == RBC_MOVED && !enter(s))
        rbc_state_remove(s->walk.state, component);
}

static void search_round(search *s)
{
    s->round++;
    s->too_dear = s->too_deep = s->too_big = RBC_DEAD_END;
    enter(s);
    while (s->depth > 0 && !rbc_walk_must_stop(&s->walk)) {
        frame *top = &s->path[s->depth - 1];
        if (top->tried < top->choices.count)
            try_component(s, top->choices.components[top->tried++]);
        else if (--s->depth > 0)
            rbc_state_remove(s->walk.state, top[-1].choices.components[top[-1].tried - 1]);
    }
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
    rbc_answer *answer = s->walk.answer;
    rbc_wide stride = 0;
    int64_t previous_size = 0;
    for (s->cap = answer->bound;
         rbc_walk_is_open(&s->walk, answer->bound) && !rbc_walk_close_enough(&s->walk);) {
        int64_t before = answer->steps;
        search_round(s);
        if (s->walk.stopped)
            return;
        rbc_wide bound = least(s->too_dear, least(s->too_deep, s->too_big));
        answer->bound = bound > answer->bound ? bound : answer->bound;
        bool deeper = rbc_walk_is_open(&s->walk, s->too_deep) && deepen(s);
        if (rbc_walk_is_open(&s->walk, s->too_dear)) {
            int64_t size = answer->steps - before;
            if (size < 2 * previous_size)
                stride = least(stride + (s->too_dear - s->cap), RBC_WIDE_MAX >> 2) + stride / 2;
            previous_size = size;
            s->cap = s->too_dear + least(stride, s->walk.worthwhile - s->too_dear);
        } else if (!deeper) {
            return;
        }
    }
}

rbc_status rbc_deepening_solve(rbc_state *state, const rbc_task *task, rbc_answer *answer,
                               rbc_error *err)
{
    search s = {.walk = rbc_walk_begin(state, task, answer),
                .visited = {.value_size = sizeof(visit), .max_bytes = TABLE_BYTES}};
    if (!deepen(&s))
        return rbc_no_memory(err);
    rbc_walk_take_start(&s.walk);
    rbc_move move = rbc_state_reset(state, task->need);
    if (move != RBC_TOO_BIG) {
        answer->bound = move == RBC_MOVED ? rbc_state_bound(state) : RBC_DEAD_END;
        search_rounds(&s);
    }
    rbc_walk_end(&s.walk);
    rbc_state_table_clear(&s.visited);
    free(s.path);
    return RBC_OK;
}
