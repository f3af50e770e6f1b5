#include "search/graph/cblr.h"

#include "rbc/base/array.h"
#include "search/graph/greedy.h"
#include "search/graph/transpositions.h"
#include "search/graph/walk.h"

enum {
    MAX_OPTIONS = 1 << 21, /* on all of the path */
    TABLE_BYTES = 48 << 20
};

typedef enum {
    AS_PUBLISHED,
    ADVISED, /* only what is ahead of the calibration label */
    COMPLETE /* everything that may lead to a cheaper configuration */
} pass;

typedef struct {
    int32_t component;
    double merit;
} option;

/* A state on the path. Its options run from the end of its parent's to `end`. */
typedef struct {
    size_t next, end;
} frame;

typedef struct {
    rbc_walk walk;
    pass pass;
    rbc_state_table visited; /* the least cost at which this pass has reached each state */
    frame *path;
    option *options;
    size_t depth, path_room, option_room;
    int32_t *order, *place; /* per component; places are from 1, and all 0 between uses */
    double *weights;
    bool out_of_memory;
    bool left_gaps; /* a state was too large to enter or expand, so there can be no proof */
} search;

static int best_first(const void *left, const void *right)
{
    const option *a = left, *b = right;
    if (a->merit != b->merit)
        return a->merit > b->merit ? -1 : 1;
    return a->component - b->component;
}

/* Without rules, the price alone shows this, and no step need be spent on it. */
static bool too_dear(const search *s, int32_t component)
{
    const rbc_model *model = s->walk.state->model;
    return s->pass != AS_PUBLISHED && !model->rules &&
           model->price[component] > s->walk.worthwhile - s->walk.state->cost;
}

/* On a real catalogue even the nearest cases are far away, and may rank first what this state has
 * no use for. So a good place only multiplies the greedy merit, by up to 3. */
static double merit_of(const search *s, int32_t component)
{
    int32_t place = s->place[component];
    if (s->pass == AS_PUBLISHED)
        return -place;
    double merit = rbc_greedy_merit(s->walk.state, s->weights, component);
    double favour = place > 0 ? 1 + 2.0 / place : 1;
    return merit > 0 ? merit * favour : merit / favour;
}

/* Orders the choices by the advice, and returns how many are left. */
static size_t list_options(search *s, rbc_choices choices, option *options)
{
    const rbc_advice *advice = &s->walk.task->advice;
    /* A forced move needs no advice, and a valid configuration leaves no demand to ask about. */
    bool asks = advice->order && (s->pass == AS_PUBLISHED ||
                                  (choices.count > 1 && !rbc_state_complete(s->walk.state)));
    int32_t advised = asks ? advice->order(advice->context, s->walk.state->remaining, s->order) : 0;
    for (int32_t k = 0; k < advised; k++)
        s->place[s->order[k]] = k + 1;
    size_t count = 0;
    for (int32_t k = 0; k < choices.count; k++) {
        int32_t j = choices.components[k];
        if ((s->place[j] > 0 || s->pass == COMPLETE || !asks) && !too_dear(s, j))
            options[count++] = (option){j, merit_of(s, j)};
    }
    for (int32_t k = 0; k < advised; k++)
        s->place[s->order[k]] = 0;
    qsort(options, count, sizeof *options, best_first);
    return count;
}

static bool expand(search *s, rbc_choices choices)
{
    size_t first = s->depth > 0 ? s->path[s->depth - 1].end : 0;
    if (first + choices.count > MAX_OPTIONS) {
        s->left_gaps = true;
        return false;
    }
    if (!rbc_reserve(s->path, s->path_room, s->depth + 1) ||
        !rbc_reserve(s->options, s->option_room, first + choices.count + 1)) {
        s->out_of_memory = s->walk.stopped = true;
        return false;
    }
    s->path[s->depth++] = (frame){first, first + list_options(s, choices, s->options + first)};
    return true;
}

/* A full table only means that some work is repeated. */
static bool seen_as_cheap(search *s)
{
    rbc_key key = rbc_state_key(s->walk.state, s->walk.task->reject != NULL);
    rbc_wide *least = rbc_state_table_find(&s->visited, key);
    if (least && *least <= s->walk.state->cost)
        return true;
    if (least || (least = rbc_state_table_add(&s->visited, key)))
        *least = s->walk.state->cost;
    return false;
}

/* Looks at the current state, and returns whether it is now on the path. */
static bool enter(search *s)
{
    rbc_state *state = s->walk.state;
    bool is_better = rbc_state_complete(state) && state->cost <= s->walk.worthwhile;
    if (s->pass == AS_PUBLISHED) {
        if (is_better)
            rbc_walk_offer(&s->walk, state->counts, state->cost);
        return !rbc_state_complete(state) && expand(s, rbc_state_all_choices(state));
    }
    rbc_wide bound = rbc_state_bound(state);
    if (!rbc_walk_is_open(&s->walk, bound) || seen_as_cheap(s))
        return false;
    if (is_better && !rbc_walk_offer(&s->walk, state->counts, state->cost))
        return expand(s, rbc_state_all_choices(state));
    return rbc_walk_is_open(&s->walk, bound) && expand(s, rbc_state_choices(state));
}

static void try_component(search *s, int32_t component)
{
    if (too_dear(s, component))
        return;
    rbc_move move = rbc_walk_step(&s->walk, component);
    s->left_gaps |= move == RBC_TOO_BIG;
    if (move == RBC_MOVED && !enter(s))
        rbc_state_remove(s->walk.state, component);
}

/* Unless it is stopped, it leaves the state as it found it. */
static void search_pass(search *s, pass which)
{
    s->pass = which;
    s->left_gaps = false;
    enter(s);
    while (s->depth > 0 && !rbc_walk_must_stop(&s->walk)) {
        frame *top = &s->path[s->depth - 1];
        if (top->next < top->end)
            try_component(s, s->options[top->next++].component);
        else if (--s->depth > 0)
            rbc_state_remove(s->walk.state, s->options[top[-1].next - 1].component);
    }
    rbc_state_table_clear(&s->visited);
}

static void run(search *s)
{
    rbc_answer *answer = s->walk.answer;
    if (s->pass != AS_PUBLISHED)
        rbc_walk_take_start(&s->walk);
    rbc_move move = rbc_state_reset(s->walk.state, s->walk.task->need);
    if (move != RBC_MOVED) {
        answer->bound = move == RBC_BLOCKED ? RBC_DEAD_END : 0;
        return;
    }
    if (s->pass == AS_PUBLISHED) {
        search_pass(s, AS_PUBLISHED);
        return;
    }
    answer->bound = rbc_state_bound(s->walk.state);
    s->walk.stopped = rbc_walk_close_enough(&s->walk);
    if (s->walk.task->advice.order && !s->walk.stopped)
        search_pass(s, ADVISED);
    if (!s->walk.stopped)
        search_pass(s, COMPLETE);
    if (!s->walk.stopped && !s->left_gaps)
        answer->bound = RBC_DEAD_END;
}

static rbc_status solve(rbc_state *state, const rbc_task *task, pass first, rbc_answer *answer,
                        rbc_error *err)
{
    const rbc_model *model = state->model;
    search s = {
        .walk = rbc_walk_begin(state, task, answer),
        .pass = first,
        .visited = {.value_size = sizeof(rbc_wide), .max_bytes = TABLE_BYTES},
        .order = calloc(model->components + 1, sizeof *s.order),
        .place = calloc(model->components + 1, sizeof *s.place),
        .weights = calloc(model->resources + 1, sizeof *s.weights),
    };
    s.walk.ignores_gap = first == AS_PUBLISHED;
    s.out_of_memory = !s.order || !s.place || !s.weights;
    if (!s.out_of_memory) {
        rbc_greedy_weights(model, s.weights);
        run(&s);
    }
    rbc_walk_end(&s.walk);
    free(s.path);
    free(s.options);
    free(s.order);
    free(s.place);
    free(s.weights);
    return s.out_of_memory ? rbc_no_memory(err) : RBC_OK;
}

rbc_status rbc_cblr_solve(rbc_state *state, const rbc_task *task, rbc_answer *answer,
                          rbc_error *err)
{
    return solve(state, task, ADVISED, answer, err);
}

rbc_status rbc_cblr_solve_as_published(rbc_state *state, const rbc_task *task, rbc_answer *answer,
                                       rbc_error *err)
{
    return solve(state, task, AS_PUBLISHED, answer, err);
}
