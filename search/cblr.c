#include "search/cblr.h"

#include "rbc/array.h"
#include "rbc/configuration.h"
#include "search/greedy.h"
#include "search/state_table.h"

enum {
    MAX_OPTIONS = 1 << 21, /* on all of the path */
    TABLE_BYTES = 48 << 20,
    WORK_BETWEEN_CHECKS = 1 << 14 /* in resources and components looked at */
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
    rbc_state *state;
    const rbc_task *task;
    rbc_answer *answer;
    pass pass;
    rbc_state_table visited; /* the least cost at which this pass has reached each state */
    frame *path;
    option *options;
    size_t depth, path_room, option_room;
    int32_t *order, *place; /* per component; places are from 1, and all 0 between uses */
    double *weights;
    rbc_wide worthwhile; /* the highest cost that is within the budget and beats the best so far */
    int64_t work;
    bool found, stopped, out_of_memory;
    bool left_gaps; /* a state was too large to enter or expand, so there can be no proof */
} search;

static bool close_enough(const search *s)
{
    const rbc_answer *answer = s->answer;
    return s->found && s->pass != AS_PUBLISHED &&
           rbc_wide_to_double(answer->cost - answer->bound) <=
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
    const rbc_model *model = s->state->model;
    return s->pass != AS_PUBLISHED && !model->rules &&
           model->price[component] > s->worthwhile - s->state->cost;
}

/* On a real catalogue even the nearest cases are far away, and may rank first what this state has
 * no use for. So a good place only multiplies the greedy merit, by up to 3. */
static double merit_of(const search *s, int32_t component)
{
    int32_t place = s->place[component];
    if (s->pass == AS_PUBLISHED)
        return -place;
    double merit = rbc_greedy_merit(s->state, s->weights, component);
    double favour = place > 0 ? 1 + 2.0 / place : 1;
    return merit > 0 ? merit * favour : merit / favour;
}

/* Orders the choices by the advice, and returns how many are left. */
static size_t list_options(search *s, rbc_choices choices, option *options)
{
    const rbc_advice *advice = &s->task->advice;
    /* A forced move needs no advice, and a valid configuration leaves no demand to ask about. */
    bool asks = advice->order &&
                (s->pass == AS_PUBLISHED || (choices.count > 1 && !rbc_state_complete(s->state)));
    int32_t advised = asks ? advice->order(advice->context, s->state->remaining, s->order) : 0;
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
        s->out_of_memory = s->stopped = true;
        return false;
    }
    s->path[s->depth++] = (frame){first, first + list_options(s, choices, s->options + first)};
    return true;
}

/* A full table only means that some work is repeated. */
static bool seen_as_cheap(search *s)
{
    rbc_key key = rbc_state_key(s->state, s->task->reject != NULL);
    rbc_wide *least = rbc_state_table_find(&s->visited, key);
    if (least && *least <= s->state->cost)
        return true;
    if (least || (least = rbc_state_table_add(&s->visited, key)))
        *least = s->state->cost;
    return false;
}

static bool is_open(const search *s, rbc_wide bound)
{
    return bound != RBC_DEAD_END && bound <= s->worthwhile;
}

/* Looks at the current state, and returns whether it is now on the path. */
static bool enter(search *s)
{
    rbc_state *state = s->state;
    bool is_better = rbc_state_complete(state) && state->cost <= s->worthwhile;
    if (s->pass == AS_PUBLISHED) {
        if (is_better)
            offer(s, state->counts, state->cost);
        return !rbc_state_complete(state) && expand(s, rbc_state_all_choices(state));
    }
    rbc_wide bound = rbc_state_bound(state);
    if (!is_open(s, bound) || seen_as_cheap(s))
        return false;
    if (is_better && !offer(s, state->counts, state->cost))
        return expand(s, rbc_state_all_choices(state));
    return is_open(s, bound) && expand(s, rbc_state_choices(state));
}

static void try_component(search *s, int32_t component)
{
    if (too_dear(s, component) || (!s->task->reject && rbc_state_is_sated(s->state, component)))
        return;
    if (s->answer->steps >= s->task->max_steps) {
        s->stopped = true;
        return;
    }
    rbc_move move = rbc_state_add(s->state, component);
    s->left_gaps |= move == RBC_TOO_BIG;
    if (move != RBC_MOVED)
        return;
    s->answer->steps++;
    if (!enter(s))
        rbc_state_remove(s->state, component);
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

/* Unless it is stopped, it leaves the state as it found it. */
static void search_pass(search *s, pass which)
{
    s->pass = which;
    s->left_gaps = false;
    enter(s);
    while (s->depth > 0 && !must_stop(s)) {
        frame *top = &s->path[s->depth - 1];
        if (top->next < top->end)
            try_component(s, s->options[top->next++].component);
        else if (--s->depth > 0)
            rbc_state_remove(s->state, s->options[top[-1].next - 1].component);
    }
    rbc_state_table_clear(&s->visited);
}

static void take_start(search *s)
{
    const int64_t *start = s->task->advice.start;
    rbc_wide cost, *scratch = s->state->remaining;
    if (start &&
        rbc_recount(s->state->model, s->task->need, start, scratch, &cost).kind == RBC_FAULT_NONE &&
        cost <= s->worthwhile)
        offer(s, start, cost);
}

static void run(search *s)
{
    rbc_answer *answer = s->answer;
    if (s->pass != AS_PUBLISHED)
        take_start(s);
    rbc_move move = rbc_state_reset(s->state, s->task->need);
    if (move != RBC_MOVED) {
        answer->bound = move == RBC_BLOCKED ? RBC_DEAD_END : 0;
        return;
    }
    if (s->pass == AS_PUBLISHED) {
        search_pass(s, AS_PUBLISHED);
        return;
    }
    answer->bound = rbc_state_bound(s->state);
    s->stopped = close_enough(s);
    if (s->task->advice.order && !s->stopped)
        search_pass(s, ADVISED);
    if (!s->stopped)
        search_pass(s, COMPLETE);
    if (!s->stopped && !s->left_gaps)
        answer->bound = RBC_DEAD_END;
}

static rbc_status solve(rbc_state *state, const rbc_task *task, pass first, rbc_answer *answer,
                        rbc_error *err)
{
    const rbc_model *model = state->model;
    search s = {
        .state = state,
        .task = task,
        .answer = answer,
        .pass = first,
        .visited = {.value_size = sizeof(rbc_wide), .max_bytes = TABLE_BYTES},
        .order = calloc(model->components + 1, sizeof *s.order),
        .place = calloc(model->components + 1, sizeof *s.place),
        .weights = calloc(model->resources + 1, sizeof *s.weights),
        .worthwhile = task->budget,
    };
    *answer = (rbc_answer){.counts = answer->counts};
    s.out_of_memory = !s.order || !s.place || !s.weights;
    if (!s.out_of_memory) {
        rbc_greedy_weights(model, s.weights);
        run(&s);
    }
    if (is_open(&s, answer->bound)) {
        answer->outcome = s.found ? RBC_FEASIBLE : RBC_UNKNOWN;
    } else {
        answer->outcome = s.found ? RBC_OPTIMAL : RBC_INFEASIBLE;
        answer->bound = answer->cost;
    }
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
