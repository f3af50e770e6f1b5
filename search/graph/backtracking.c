#include "search/graph/backtracking.h"

#include "rbc/base/array.h"
#include "search/graph/greedy.h"

enum {
    MAX_OPTIONS = 1 << 21, /* on all of the path */
    TABLE_BYTES = 48 << 20,
    CHOICES_PER_STEP = 100 /* about as many as the lots that the beam tries in one */
};

/* A state on the path. Its options run from the end of its parent's to `end`. */
typedef struct {
    size_t next, end;
    int64_t traced;
} frame;

typedef struct {
    rbc_walk *walk;
    bool as_published;
    int64_t until, paid_choices;
    rbc_state_table visited;
    frame *path;
    int32_t *options;
    size_t depth, path_room, option_room;
    rbc_merit *merits;
    bool out_of_memory;
    bool left_gaps; /* a state was not entered or expanded, so there can be no proof */
    bool out_of_steps;
} search;

/* Without rules, the price alone shows this. */
static bool too_dear(const search *s, int32_t component)
{
    const rbc_state *state = s->walk->state;
    return !state->model->rules &&
           state->model->price[component] > s->walk->worthwhile - state->cost;
}

/* Writes the choices in the order to try them, and returns how many are left. */
static int32_t list_options(search *s, rbc_choices choices, int32_t *options)
{
    const rbc_advice *advice = &s->walk->task->advice;
    if (s->as_published && advice->order)
        return advice->order(advice->context, s->walk->state->remaining, options);
    int32_t count = 0;
    for (int32_t k = 0; k < choices.count; k++)
        if (s->as_published || !too_dear(s, choices.components[k]))
            options[count++] = choices.components[k];
    if (!s->as_published)
        rbc_greedy_sort(s->walk->state, options, count, s->merits);
    return count;
}

static int64_t traced_parent(const search *s)
{
    return s->depth > 0 ? s->path[s->depth - 1].traced : 0;
}

/* Takes steps for looking at the state and its choices, unless too few are left. */
static bool pay_for(search *s, rbc_choices choices)
{
    int64_t owed = 1 + choices.count - s->paid_choices;
    int64_t steps = (owed + CHOICES_PER_STEP - 1) / CHOICES_PER_STEP;
    if (steps > s->until - s->walk->answer->steps)
        return false;
    s->walk->answer->steps += steps;
    s->paid_choices = steps * CHOICES_PER_STEP - owed;
    return true;
}

static bool expand(search *s, rbc_choices choices)
{
    size_t first = s->depth > 0 ? s->path[s->depth - 1].end : 0;
    s->out_of_steps = !s->as_published && !pay_for(s, choices);
    if (s->out_of_steps || first + choices.count > MAX_OPTIONS) {
        s->left_gaps = true;
        return false;
    }
    if (!rbc_reserve(s->path, s->path_room, s->depth + 1) ||
        !rbc_reserve(s->options, s->option_room, first + choices.count + 1)) {
        s->out_of_memory = s->walk->stopped = true;
        return false;
    }
    rbc_choices options = {s->options + first, list_options(s, choices, s->options + first)};
    int64_t traced = rbc_walk_trace(s->walk, RBC_TRACE_EXPANDED, traced_parent(s), 0, options);
    s->path[s->depth++] = (frame){first, first + options.count, traced};
    return true;
}

/* Looks at the current state, and returns whether it is now on the path. */
static bool enter(search *s)
{
    rbc_state *state = s->walk->state;
    if (s->as_published) {
        rbc_walk_offer_state(s->walk, traced_parent(s));
        return !rbc_state_complete(state) && expand(s, rbc_state_all_choices(state));
    }
    rbc_wide bound = rbc_state_bound(state);
    if (!rbc_walk_is_open(s->walk, bound) || rbc_walk_seen_as_cheap(s->walk, &s->visited))
        return false;
    if (!rbc_walk_offer_state(s->walk, traced_parent(s)))
        return expand(s, rbc_state_all_choices(state));
    return rbc_walk_is_open(s->walk, bound) && expand(s, rbc_state_choices(state));
}

static rbc_move add_unit(search *s, int32_t component)
{
    rbc_walk *walk = s->walk;
    if (s->as_published)
        return rbc_walk_step(walk, component);
    if (too_dear(s, component) ||
        (!walk->task->reject && rbc_state_is_sated(walk->state, component)))
        return RBC_BLOCKED;
    return rbc_state_add(walk->state, component);
}

static void try_component(search *s, int32_t component)
{
    rbc_move move = add_unit(s, component);
    s->left_gaps |= move == RBC_TOO_BIG;
    if (move == RBC_MOVED && !enter(s))
        rbc_state_remove(s->walk->state, component);
}

static void descend(search *s)
{
    enter(s);
    while (s->depth > 0 && !s->out_of_steps && !rbc_walk_must_stop(s->walk)) {
        frame *top = &s->path[s->depth - 1];
        if (top->next < top->end)
            try_component(s, s->options[top->next++]);
        else if (--s->depth > 0)
            rbc_state_remove(s->walk->state, s->options[top[-1].next - 1]);
    }
    free(s->path);
    free(s->options);
}

bool rbc_backtrack_to_proof(rbc_walk *walk, int64_t until)
{
    search s = {.walk = walk,
                .until = until,
                .visited = {.value_size = sizeof(rbc_wide), .max_bytes = TABLE_BYTES}};
    s.merits = calloc(walk->state->model->components + 1, sizeof *s.merits);
    s.out_of_memory = !s.merits;
    if (!s.out_of_memory)
        descend(&s);
    if (!s.out_of_memory && !walk->stopped && !s.left_gaps)
        walk->answer->bound = RBC_DEAD_END;
    free(s.merits);
    rbc_state_table_clear(&s.visited);
    return !s.out_of_memory;
}

bool rbc_backtrack_as_published(rbc_walk *walk)
{
    search s = {.walk = walk, .as_published = true};
    descend(&s);
    return !s.out_of_memory;
}
