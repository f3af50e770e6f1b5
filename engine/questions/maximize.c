#include "engine/questions/maximize.h"

#include "rbc/model/pieces.h"
#include "rbc/model/pooling.h"

static bool is_item(const rbc_task *task, int32_t resource)
{
    return task->packed && rbc_is_item(task->packed->catalog, resource);
}

static bool find_divisible_amount(const rbc_model *model, const rbc_answer *answer, int32_t row,
                                  rbc_wide *amount)
{
    RBC_LOCAL_FRACTION(net);
    rbc_exact_net(model, answer->counts, answer->amounts, row, net);
    return rbc_mpq_round_down(net, amount) && !model->scales;
}

/* What counts that meet the present need give of the resource. False if that is not known. */
static bool find_amount(const rbc_model *model, const rbc_task *task, const rbc_maximum *maximum,
                        const rbc_answer *answer, rbc_wide *amount)
{
    if (model->divisible)
        return find_divisible_amount(model, answer, maximum->resource, amount);
    if (!is_item(task, maximum->resource))
        return rbc_most_amount(model, maximum->need, &task->limits, answer->counts,
                               maximum->resource, amount);
    const rbc_items *items = task->packed->catalog->items;
    *amount = rbc_items_wanted(items, maximum->need, maximum->resource - items->first);
    return true;
}

/* While the amount still rises, no bound on its cost is known. */
static void show_progress(const rbc_task *task, const rbc_answer *most)
{
    if (task->bounds)
        *task->bounds = (rbc_cost_bounds){.found = true, .cost = most->cost};
}

/* Doubles the amount until that fails, and then bisects. */
static rbc_wide next_target(rbc_wide reached, rbc_wide too_high, int failures)
{
    /* Amounts just above the most are all hard to refute, and the lowest refutes the others. */
    if (failures >= 2 || too_high == reached + 1)
        return reached + 1;
    if (too_high == RBC_NO_CEILING)
        return reached + rbc_wide_abs(reached) + 1;
    return reached + (too_high - reached) / 2;
}

static rbc_status climb_up(rbc_searcher *searcher, const rbc_task *task, rbc_maximum *maximum,
                           rbc_wide *reached, rbc_answer *best, rbc_answer *trial, rbc_error *err)
{
    rbc_wide too_high = maximum->ceiling; /* as far as is known: a probe may run out of time */
    for (int failures = 0; *reached + 1 < maximum->ceiling && *reached < RBC_MAX_SCALED / 2;) {
        if (too_high <= *reached + 1 && task->max_steps != RBC_UNLIMITED)
            break; /* a second try would have no more steps than the first */
        if (too_high <= *reached)
            too_high = maximum->ceiling;
        rbc_wide target = next_target(*reached, too_high, failures);
        bool decisive = target == *reached + 1;
        rbc_task probe = *task;
        probe.limits = rbc_limits_share(task->limits, decisive ? 1 : 0.25);
        maximum->need[maximum->resource] = target;
        rbc_status status = rbc_probe(searcher, &probe, trial, err);
        if (status != RBC_OK || (decisive && trial->outcome == RBC_UNKNOWN))
            return status;
        if (rbc_outcome_has_counts(trial->outcome)) {
            if (!find_amount(searcher->model, task, maximum, trial, reached))
                *reached = target;
            memcpy(best->counts, trial->counts, searcher->model->components * sizeof(int64_t));
            best->cost = trial->cost;
            best->loads = trial->loads;
            best->amounts = trial->amounts;
            best->exact_cost = trial->exact_cost;
            show_progress(task, best);
            failures = 0;
        } else {
            maximum->ceiling = trial->outcome == RBC_INFEASIBLE ? target : maximum->ceiling;
            too_high = target;
            failures++;
        }
    }
    return RBC_OK;
}

rbc_status rbc_raise_need(rbc_searcher *searcher, const rbc_task *task, rbc_maximum *maximum,
                          rbc_answer *answer, rbc_error *err)
{
    rbc_wide reached;
    if (!find_amount(searcher->model, task, maximum, answer, &reached) ||
        rbc_wide_abs(reached) > RBC_MAX_SCALED)
        return rbc_fail(err, RBC_ERR_RANGE, "an amount has too many digits");
    RBC_LOCAL_ARENA(arena);
    rbc_answer trial = {.counts = RBC_TAKE_ZEROS(&arena, int64_t, searcher->model->components)};
    if (!trial.counts)
        return rbc_no_memory(err);
    rbc_status status = climb_up(searcher, task, maximum, &reached, answer, &trial, err);
    maximum->need[maximum->resource] = reached;
    answer->steps += trial.steps;
    return status;
}

bool rbc_row_scales(const rbc_model *model, int32_t row)
{
    for (int32_t e = 0; model->scales && e < model->start[model->components]; e++)
        if (model->resource[e] == row && model->scales[e])
            return true;
    return false;
}

rbc_status rbc_yield_of(rbc_level_question question, mpq_t most, rbc_error *err)
{
    RBC_LOCAL(rbc_levels_clear) rbc_levels levels = {0};
    rbc_level_outcome outcome = rbc_levels_solve(&levels, question);
    if (outcome == RBC_LEVELS_FOUND)
        rbc_levels_yield(&levels, most);
    return rbc_levels_status(outcome, err);
}
