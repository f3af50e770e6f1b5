#include "engine/solve/trial_box.h"

#include "engine/solve/method.h"
#include "rbc/model/editor.h"

#define SEARCH_SHARE 0.9 /* of the time; the rest is for the LPs */

enum {
    WIDTH = 256, /* of the box, times the sum of the relaxation's counts */
    MOST_SUMS = 8
};

typedef struct {
    const rbc_model *model;
    const rbc_part *part;
    const rbc_task *task;
    rbc_editor boxed;
    int64_t side;
    rbc_wide best_cost; /* in the box, or RBC_NO_BUDGET */
    bool has_lost_a_side;
    rbc_cost_bounds bounds; /* within the box */
} trial;

bool rbc_wants_trial_box(const rbc_catalog *catalog, const rbc_model *model)
{
    bool has_parts = false, has_choices = model->rules;
    for (int32_t j = 0; catalog->origin && j < model->components; j++) {
        has_parts |= catalog->origin->part[j] != RBC_PART_VARIABLE;
        has_choices |= !rbc_is_divisible(model, j);
    }
    return has_parts && has_choices;
}

static bool is_capped(const trial *t, int32_t j)
{
    return t->boxed.max[j] != t->model->max[j];
}

/* The other part of a free variable, or -1. */
static int32_t partner(const trial *t, int32_t j)
{
    if (t->part[j] == RBC_PART_NEGATIVE)
        return j - 1;
    return j + 1 < t->model->components && t->part[j + 1] == RBC_PART_NEGATIVE ? j + 1 : -1;
}

static void drop_side(trial *t, int32_t j)
{
    t->boxed.max[j] = RBC_UNLIMITED;
    t->has_lost_a_side = true;
}

/* `cut` is NULL, or the columns whose sum has to reach the side of the box. */
static rbc_status relax(const trial *t, rbc_arena *arena, const rbc_wide *cut, rbc_editor *lp,
                        rbc_error *err)
{
    RBC_TRY(rbc_editor_copy(lp, arena, t->model, (rbc_added_rows){.cut = cut}, err));
    memcpy(lp->need, t->task->need, sizeof *lp->need * t->model->resources);
    if (cut)
        lp->need[t->model->resources] = t->side;
    return rbc_editor_relax(lp, arena) ? RBC_OK : rbc_no_memory(err);
}

static rbc_status solve_lp(const trial *t, rbc_editor *lp, rbc_outcome *outcome, rbc_error *err)
{
    rbc_task task = rbc_side_task(t->task, lp->need);
    task.budget = t->best_cost;
    rbc_answer answer = {.counts = lp->counts};
    RBC_TRY(rbc_probe_once(&lp->model, &task, &answer, err));
    *outcome = answer.outcome;
    return RBC_OK;
}

/* Caps nothing unless the relaxation has an optimum to take the measure from. */
static rbc_status draw_box(trial *t, rbc_error *err)
{
    const rbc_model *model = t->model;
    RBC_LOCAL_ARENA(arena);
    rbc_editor lp;
    rbc_outcome outcome;
    RBC_TRY(relax(t, &arena, NULL, &lp, err));
    RBC_TRY(solve_lp(t, &lp, &outcome, err));
    rbc_wide size = 1;
    for (int32_t j = 0; j < model->components; j++)
        if (model->max[j] == RBC_UNLIMITED)
            size += lp.counts[j] + 1 + rbc_rules_of(model, j)->min_order;
    if (!rbc_outcome_has_counts(outcome) || size > RBC_MAX_COUNT / WIDTH)
        return RBC_OK;
    t->side = (int64_t)size * WIDTH;
    for (int32_t j = 0; j < model->components; j++)
        if (model->max[j] == RBC_UNLIMITED && model->price[j] == 0)
            t->boxed.max[j] = t->side;
    return RBC_OK;
}

/* Any value of a free variable can be had with one part at 0. */
static rbc_status prove_part(trial *t, int32_t j, rbc_error *err)
{
    RBC_LOCAL_ARENA(arena);
    rbc_editor lp;
    rbc_outcome outcome = RBC_UNKNOWN;
    if (!rbc_limits_reached(&t->task->limits)) {
        RBC_TRY(relax(t, &arena, NULL, &lp, err));
        lp.min[j] = t->side;
        lp.max[partner(t, j)] = 0;
        RBC_TRY(solve_lp(t, &lp, &outcome, err));
    }
    if (outcome != RBC_INFEASIBLE)
        drop_side(t, j);
    return RBC_OK;
}

/* One LP does for all the other columns. If their sum can reach the side, it drops those that are
 * large there, or all at the `last` attempt. */
static rbc_status prove_sum(trial *t, bool last, bool *is_done, rbc_error *err)
{
    int32_t components = t->model->components, summed = 0;
    RBC_LOCAL_ARENA(arena);
    rbc_wide *cut = RBC_TAKE(&arena, rbc_wide, components);
    if (!cut)
        return rbc_no_memory(err);
    for (int32_t j = 0; j < components; j++) {
        cut[j] = is_capped(t, j) && partner(t, j) < 0;
        summed += cut[j] > 0;
    }
    rbc_editor lp;
    rbc_outcome outcome = RBC_INFEASIBLE;
    RBC_TRY(relax(t, &arena, cut, &lp, err));
    if (summed > 0)
        RBC_TRY(solve_lp(t, &lp, &outcome, err));
    *is_done = outcome == RBC_INFEASIBLE || outcome == RBC_UNKNOWN || last;
    for (int32_t j = 0; outcome != RBC_INFEASIBLE && j < components; j++)
        if (cut[j] > 0 && (*is_done || lp.counts[j] >= t->side / summed))
            drop_side(t, j);
    return RBC_OK;
}

static rbc_status prove_box(trial *t, rbc_error *err)
{
    bool is_done = false;
    for (int attempt = 1; !is_done; attempt++)
        RBC_TRY(prove_sum(t, attempt == MOST_SUMS, &is_done, err));
    for (int32_t j = 0; j < t->model->components; j++)
        if (is_capped(t, j) && partner(t, j) >= 0)
            RBC_TRY(prove_part(t, j, err));
    return RBC_OK;
}

/* A display of progress may show the cost, but not yet the bound. */
static bool show_cost(void *context)
{
    const trial *t = context;
    const rbc_limits *limits = &t->task->limits;
    if (t->task->bounds)
        *t->task->bounds = (rbc_cost_bounds){t->bounds.found, t->bounds.cost, 0};
    return limits->cancelled && limits->cancelled(limits->context);
}

static rbc_status search_box(trial *t, rbc_method method, rbc_answer *answer, rbc_error *err)
{
    rbc_task task = *t->task;
    task.limits = (rbc_limits){rbc_limits_share(task.limits, SEARCH_SHARE).deadline, show_cost, t};
    task.bounds = &t->bounds;
    RBC_TRY(rbc_search_once(method, &t->boxed.model, &task, answer, err));
    if (rbc_outcome_has_counts(answer->outcome))
        t->best_cost = answer->cost;
    return RBC_OK;
}

/* Keeps the first search's point unless this one finds as good a one. */
static rbc_status search_again(trial *t, rbc_method method, rbc_answer *answer, rbc_error *err)
{
    bool has_point = rbc_outcome_has_counts(answer->outcome);
    rbc_task task = *t->task;
    task.advice.start = has_point ? answer->counts : NULL;
    rbc_answer second = {.counts = t->boxed.counts};
    RBC_TRY(rbc_search_once(method, &t->boxed.model, &task, &second, err));
    second.steps += answer->steps;
    if (has_point && !(rbc_outcome_has_counts(second.outcome) && second.cost <= answer->cost)) {
        answer->outcome = RBC_FEASIBLE;
        answer->bound = second.bound;
        answer->steps = second.steps;
        return RBC_OK;
    }
    second.counts =
        memcpy(answer->counts, second.counts, sizeof *second.counts * t->model->components);
    *answer = second;
    return RBC_OK;
}

rbc_status rbc_search_in_trial_box(rbc_method method, const rbc_model *model, const rbc_part *part,
                                   const rbc_task *task, rbc_answer *answer, rbc_error *err)
{
    RBC_LOCAL_ARENA(arena);
    trial t = {model, part, task, .best_cost = RBC_NO_BUDGET};
    RBC_TRY(rbc_editor_copy(&t.boxed, &arena, model, (rbc_added_rows){0}, err));
    RBC_TRY(draw_box(&t, err));
    RBC_TRY(search_box(&t, method, answer, err));
    RBC_TRY(prove_box(&t, err));
    return t.has_lost_a_side ? search_again(&t, method, answer, err) : RBC_OK;
}
