/* Three depth-first passes. The first finds each state's cheapest finish, and the most that any
 * path has left to spend on reaching it. The others follow just those paths: to count the states
 * that are worth reporting, and to report them. */
#include "search/graph/exploration.h"

#include "rbc/base/random.h"
#include "search/graph/transpositions.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 256, TABLE_BYTES = 256 << 20, STEPS_BETWEEN_CHECKS = 4096 };

typedef struct {
    rbc_wide reach;  /* the most that was left to spend here */
    rbc_wide finish; /* the least extra cost of a valid configuration, if that is within reach */
    int round;       /* the last in which it was expanded */
    int depth;       /* from 1 while it is on the path, and else 0 */
    int listings;    /* how many of the later passes have been here */
} memo;

typedef struct {
    rbc_state *state;
    const rbc_exploration *asked;
    rbc_state_table memos;
    int64_t steps;
    int round;
    bool too_large, met_cycle, improved;
    rbc_observer observer;
    rbc_successor *successors;
    int64_t *rest;
    int listings;
    int64_t states, wanted; /* that are still to come, and to report of those */
    rbc_random random;
    rbc_error *err;
} explorer;

static rbc_key key_of(const explorer *e)
{
    if (!e->asked->as_published)
        return rbc_state_key(e->state, false);
    size_t size = e->state->model->resources * sizeof *e->state->remaining;
    return (rbc_key){(const uint8_t *)e->state->remaining, size};
}

/* The search graph ends at a valid configuration, and at any that cannot become one in time. */
static bool is_leaf(const explorer *e)
{
    return rbc_state_complete(e->state) || rbc_state_bound(e->state) > e->asked->cap;
}

/* The least total cost from here, given what is known of the extra cost. */
static rbc_wide total(const explorer *e, rbc_wide finish)
{
    return finish <= e->asked->cap - e->state->cost ? e->state->cost + finish : RBC_DEAD_END;
}

static rbc_wide total_at_leaf(const explorer *e)
{
    return total(e, rbc_state_complete(e->state) ? 0 : RBC_DEAD_END);
}

static bool may_step(explorer *e)
{
    if (++e->steps > e->asked->max_steps ||
        (e->steps % STEPS_BETWEEN_CHECKS == 0 && rbc_limits_reached(&e->asked->limits)))
        e->too_large = true;
    return !e->too_large;
}

/* Returns the cost of the cheapest configuration within the cap that extends the state. A cycle
 * comes back to a finish that is not final yet, which a later round makes good. */
static rbc_wide measure(explorer *e, int depth)
{
    if (is_leaf(e))
        return total_at_leaf(e);
    rbc_state *state = e->state;
    rbc_wide reach = e->asked->cap - state->cost;
    rbc_key key = key_of(e);
    memo *known = rbc_state_table_find(&e->memos, key);
    if (known && (known->reach > reach || (known->reach == reach && known->round == e->round))) {
        e->met_cycle |= known->depth > 0 && known->depth < depth;
        return total(e, known->finish);
    }
    rbc_wide before = known ? known->finish : RBC_DEAD_END;
    if (depth == MAX_DEPTH || (!known && !(known = rbc_state_table_add(&e->memos, key)))) {
        e->too_large = true;
        return RBC_DEAD_END;
    }
    *known = (memo){.reach = reach, .finish = before, .round = e->round, .depth = depth + 1};
    rbc_wide best = total(e, before);
    for (int32_t j = 0; j < state->model->components && may_step(e); j++) {
        if (rbc_state_add(state, j) != RBC_MOVED)
            continue;
        rbc_wide cost = measure(e, depth + 1);
        best = cost < best ? cost : best;
        rbc_state_remove(state, j);
    }
    known->finish = best == RBC_DEAD_END ? best : best - state->cost;
    known->depth = 0;
    e->improved |= known->finish < before;
    return best;
}

static rbc_wide measured_total(const explorer *e)
{
    if (is_leaf(e))
        return total_at_leaf(e);
    const memo *known = rbc_state_table_find(&e->memos, key_of(e));
    return total(e, known ? known->finish : RBC_DEAD_END);
}

static rbc_wide total_with(const explorer *e, int32_t component)
{
    if (rbc_state_add(e->state, component) != RBC_MOVED)
        return RBC_DEAD_END;
    rbc_wide cost = measured_total(e);
    rbc_state_remove(e->state, component);
    return cost;
}

/* Adds to `rest` along a path to a configuration of that cost. Free components may lead in circles,
 * so it may find none. */
static bool follow_cheapest(const explorer *e, rbc_wide cost, int depth)
{
    rbc_state *state = e->state;
    if (rbc_state_complete(state) || depth == MAX_DEPTH)
        return rbc_state_complete(state);
    int32_t best = -1;
    for (int32_t j = 0; j < state->model->components; j++)
        if ((best < 0 || state->model->price[j] > state->model->price[best]) &&
            total_with(e, j) == cost)
            best = j;
    if (best < 0)
        return false;
    int64_t before = state->counts[best];
    rbc_state_add(state, best);
    e->rest[best] += state->counts[best] - before;
    bool arrives = follow_cheapest(e, cost, depth + 1);
    rbc_state_remove(state, best);
    return arrives;
}

/* Selection sampling (Knuth, Algorithm S). */
static bool is_drawn(explorer *e, int depth)
{
    bool drawn = depth == 0 || rbc_random_between(&e->random, 1, e->states) <= e->wanted;
    e->states--;
    e->wanted -= drawn;
    return drawn;
}

static rbc_status report_state(explorer *e, const memo *known, int depth)
{
    rbc_state *state = e->state;
    int32_t components = state->model->components;
    for (int32_t j = 0; j < components; j++) {
        rbc_wide cost = total_with(e, j);
        e->successors[j] = (rbc_successor){j, cost == RBC_DEAD_END ? cost : cost - state->cost};
    }
    rbc_sighting sighting = {state->remaining, e->successors,  components,
                             known->reach,     .state = state, .cost = known->finish};
    if (!rbc_sighting_tells_apart(&sighting))
        return RBC_OK;
    if (e->listings == 1) {
        e->states++;
        return RBC_OK;
    }
    if (!is_drawn(e, depth))
        return RBC_OK;
    memset(e->rest, 0, components * sizeof *e->rest);
    if (follow_cheapest(e, state->cost + known->finish, 0))
        sighting.rest = e->rest;
    return e->observer.report(e->observer.context, &sighting, e->err);
}

static rbc_status report_from(explorer *e, int depth)
{
    rbc_state *state = e->state;
    memo *known = is_leaf(e) ? NULL : rbc_state_table_find(&e->memos, key_of(e));
    if (!known || known->listings == e->listings || known->reach != e->asked->cap - state->cost ||
        known->finish == RBC_DEAD_END || depth == MAX_DEPTH)
        return RBC_OK;
    known->listings = e->listings;
    rbc_status status = report_state(e, known, depth);
    for (int32_t j = 0; j < state->model->components && status == RBC_OK; j++) {
        if (rbc_state_add(state, j) != RBC_MOVED)
            continue;
        status = report_from(e, depth + 1);
        rbc_state_remove(state, j);
    }
    return status;
}

static rbc_status explore(explorer *e)
{
    do {
        e->round++;
        e->met_cycle = e->improved = false;
        measure(e, 0);
    } while (e->met_cycle && e->improved && !e->too_large);
    if (e->too_large)
        return RBC_OK;
    e->listings = 1;
    report_from(e, 0);
    e->listings = 2;
    e->wanted = e->asked->most_states > 0 ? e->asked->most_states : e->states;
    return report_from(e, 0);
}

rbc_status rbc_explore(rbc_state *state, const rbc_exploration *exploration, rbc_observer observer,
                       bool *finished, rbc_error *err)
{
    *finished = false;
    if (rbc_state_reset(state, exploration->need) != RBC_MOVED)
        return RBC_OK;
    explorer e = {
        .state = state,
        .asked = exploration,
        .memos = {.value_size = sizeof(memo), .max_bytes = TABLE_BYTES},
        .observer = observer,
        .successors = calloc(state->model->components + 1, sizeof *e.successors),
        .rest = calloc(state->model->components + 1, sizeof *e.rest),
        .random = {exploration->seed},
        .err = err,
    };
    rbc_status status = e.successors && e.rest ? explore(&e) : rbc_no_memory(err);
    *finished = !e.too_large;
    rbc_state_table_clear(&e.memos);
    free(e.successors);
    free(e.rest);
    return status;
}
