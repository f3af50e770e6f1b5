#include "search/graph/successors.h"

#include "search/exact/exact.h"
#include "search/graph/greedy.h"
#include "search/graph/state_index.h"
#include "search/graph/state_lp.h"

#include <stdlib.h>

enum { SOLVES_AT_LEAST = 8 }; /* no solve gets more than one part in this many of the work left */

#define UNPROVED ((rbc_wide)-1)
#define KNOWN (-1.0) /* the merit of a component that the best configuration adds */

typedef struct {
    rbc_state *state;
    const rbc_successor_question *asked;
    rbc_merit *candidates;     /* the merit is about the least that a configuration with it costs */
    rbc_successor *successors; /* by rising cost of the whole configuration */
    int32_t count;
    int64_t *counts, *start;
    int64_t work;
    rbc_state_lp lp;
    rbc_arena memory;
} labelling;

static int cheapest_first(const void *left, const void *right)
{
    const rbc_merit *a = left, *b = right;
    return a->merit != b->merit ? (a->merit < b->merit ? -1 : 1) : a->component - b->component;
}

/* The cost of the state's LP and the component's reduced cost. It only sets the order. */
static void estimate_candidates(labelling *l)
{
    const rbc_model *model = l->state->model;
    double *prices = RBC_TAKE_ZEROS(&l->memory, double, model->resources + 1);
    bool is_solved = prices && rbc_state_lp_solve(&l->lp, l->state, 0);
    double least = rbc_wide_to_double(l->state->cost);
    for (int32_t k = 0; is_solved && k < l->lp.prices.count; k++)
        prices[l->lp.prices.of[k].resource] = l->lp.prices.of[k].price;
    for (int32_t j = 0; is_solved && j < model->components; j++)
        least += l->lp.units[j] * rbc_wide_to_double(model->price[j]);
    for (int32_t j = 0; j < model->components; j++) {
        double reduced = rbc_wide_to_double(model->price[j]);
        for (int32_t e = model->start[j]; is_solved && e < model->start[j + 1]; e++)
            reduced -= prices[model->resource[e]] * l->state->index->amount[e];
        bool is_known = l->asked->whole[j] > l->state->counts[j];
        l->candidates[j] = (rbc_merit){j, is_known ? KNOWN : least + fmax(reduced, 0)};
    }
    qsort(l->candidates, model->components, sizeof *l->candidates, cheapest_first);
}

/* The least cost of a configuration with at least the state's counts, if that is within `cap`. */
static rbc_status solve_from_here(labelling *l, rbc_wide cap, rbc_wide *cost, rbc_error *err)
{
    rbc_model from_here = *l->state->model;
    from_here.min = l->state->counts;
    for (int32_t j = 0; j < from_here.components; j++)
        l->start[j] = l->asked->whole[j] > from_here.min[j] ? l->asked->whole[j] : from_here.min[j];
    rbc_task task = *l->asked->task;
    task.budget = cap;
    task.advice = (rbc_advice){.start = l->start};
    task.most_work =
        1 + (task.most_work > l->work ? task.most_work - l->work : 0) / SOLVES_AT_LEAST;
    rbc_answer answer = {.outcome = RBC_UNKNOWN, .counts = l->counts};
    rbc_exact *exact;
    RBC_TRY(rbc_exact_create(&from_here, &exact, err));
    rbc_status status = rbc_exact_solve(exact, &task, &answer, err);
    l->work += rbc_exact_work(exact) + from_here.start[from_here.components];
    rbc_exact_destroy(exact);
    if (answer.outcome == RBC_OPTIMAL || (answer.outcome == RBC_FEASIBLE && !l->asked->is_proved))
        *cost = answer.cost;
    else if (answer.outcome == RBC_INFEASIBLE)
        *cost = RBC_DEAD_END;
    return status == RBC_ERR_RANGE ? RBC_OK : status;
}

static rbc_status cost_with(labelling *l, int32_t j, rbc_wide cap, rbc_wide *cost, rbc_error *err)
{
    rbc_move move = rbc_state_add(l->state, j);
    *cost = move == RBC_BLOCKED ? RBC_DEAD_END : UNPROVED;
    if (move != RBC_MOVED)
        return RBC_OK;
    rbc_status status = RBC_OK;
    if (l->state->counts[j] <= l->asked->whole[j])
        *cost = l->asked->cost;
    else
        status = solve_from_here(l, cap, cost, err);
    rbc_state_remove(l->state, j);
    return status;
}

static void insert(labelling *l, rbc_successor successor)
{
    int32_t at = l->count++;
    for (; at > 0 && l->successors[at - 1].cost > successor.cost; at--)
        l->successors[at] = l->successors[at - 1];
    l->successors[at] = successor;
}

static rbc_status label_all(labelling *l, rbc_error *err)
{
    const rbc_successor_question *asked = l->asked;
    int32_t components = l->state->model->components;
    bool is_large = components > 2 * asked->wanted;
    for (const rbc_merit *next = l->candidates; next < l->candidates + components; next++) {
        rbc_wide cap = asked->cap, cost;
        if (is_large && l->count >= asked->wanted && l->successors[asked->wanted - 1].cost < cap)
            cap = l->successors[asked->wanted - 1].cost;
        bool is_spent =
            l->work >= asked->task->most_work || rbc_limits_reached(&asked->task->limits);
        if (next->merit != KNOWN &&
            (is_spent || (is_large && next->merit > rbc_wide_to_double(cap))))
            break;
        RBC_TRY(cost_with(l, next->component, cap, &cost, err));
        if (cost != UNPROVED && (cost != RBC_DEAD_END || cap == asked->cap))
            insert(l, (rbc_successor){next->component, cost});
    }
    return RBC_OK;
}

static rbc_status label_and_report(labelling *l, rbc_observer observer, rbc_error *err)
{
    const rbc_state *state = l->state;
    estimate_candidates(l);
    RBC_TRY(label_all(l, err));
    for (int32_t k = 0; k < l->count && l->successors[k].cost != RBC_DEAD_END; k++)
        l->successors[k].cost -= state->cost;
    for (int32_t j = 0; j < state->model->components; j++)
        l->counts[j] = l->asked->whole[j] - state->counts[j];
    rbc_sighting sighting = {state->remaining,
                             l->successors,
                             l->count,
                             l->asked->cap - state->cost,
                             state,
                             l->counts,
                             l->asked->cost - state->cost};
    return l->count > 0 ? observer.report(observer.context, &sighting, err) : RBC_OK;
}

rbc_status rbc_explore_state(rbc_state *state, const rbc_successor_question *question,
                             rbc_observer observer, int64_t *work, rbc_error *err)
{
    int32_t room = state->model->components + 1;
    labelling l = {state, question, .count = 0};
    l.candidates = RBC_TAKE(&l.memory, rbc_merit, room);
    l.successors = RBC_TAKE(&l.memory, rbc_successor, room);
    l.counts = RBC_TAKE(&l.memory, int64_t, room);
    l.start = RBC_TAKE(&l.memory, int64_t, room);
    rbc_status status = l.memory.failed ? rbc_no_memory(err) : label_and_report(&l, observer, err);
    *work += l.work;
    rbc_state_lp_clear(&l.lp);
    rbc_arena_clear(&l.memory);
    return status;
}
