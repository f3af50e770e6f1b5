#include "engine/questions/maximize.h"

#include "engine/solve/model_copy.h"
#include "rbc/model/catalog.h"
#include "rbc/model/configuration.h"

#include <stdlib.h>
#include <string.h>

rbc_status rbc_probe(rbc_searcher *searcher, const rbc_task *task, rbc_answer *answer,
                     rbc_error *err)
{
    rbc_task any = *task;
    any.gap = 1;
    any.bounds = NULL;
    int64_t steps = answer->steps;
    answer->outcome = RBC_UNKNOWN;
    if (rbc_limits_reached(&task->limits))
        return RBC_OK;
    rbc_status status = rbc_searcher_run(searcher, &any, answer, err);
    answer->steps += steps;
    if (status != RBC_ERR_RANGE)
        return status;
    answer->outcome = RBC_UNKNOWN;
    return RBC_OK;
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
    if (failures >= 2)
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
        rbc_wide target = next_target(*reached, too_high, too_high == *reached + 1 ? 2 : failures);
        bool decisive = target == *reached + 1;
        rbc_task probe = *task;
        probe.limits = rbc_limits_share(task->limits, decisive ? 1 : 0.25);
        maximum->need[maximum->resource] = target;
        rbc_status status = rbc_probe(searcher, &probe, trial, err);
        if (status != RBC_OK || (decisive && trial->outcome == RBC_UNKNOWN))
            return status;
        if (rbc_outcome_has_counts(trial->outcome)) {
            if (!rbc_most_amount(searcher->model, maximum->need, &task->limits, trial->counts,
                                 maximum->resource, reached))
                *reached = target;
            memcpy(best->counts, trial->counts, searcher->model->components * sizeof(int64_t));
            best->cost = trial->cost;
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
    if (!rbc_most_amount(searcher->model, maximum->need, &task->limits, answer->counts,
                         maximum->resource, &reached) ||
        rbc_wide_abs(reached) > RBC_MAX_SCALED)
        return rbc_fail(err, RBC_ERR_RANGE, "an amount has too many digits");
    rbc_answer trial = {.counts = calloc(searcher->model->components + 1, sizeof(int64_t))};
    if (!trial.counts)
        return rbc_no_memory(err);
    rbc_status status = climb_up(searcher, task, maximum, &reached, answer, &trial, err);
    maximum->need[maximum->resource] = reached;
    answer->steps += trial.steps;
    free(trial.counts);
    return status;
}

/* There is no limit exactly if there is a ray: counts that can be added again and again, since they
 * yield the resource, consume nothing on balance and fit any budget; and a valid configuration that
 * already buys all that the ray uses. Adding multiples of every pack then breaks no rule. */
struct ray_search {
    const rbc_task *task;
    rbc_model_copy rays, bases;
    rbc_answer answer;
    bool unbounded;
    rbc_error *err;
};

static rbc_status probe_copy(struct ray_search *search, rbc_model_copy *copy, rbc_task task,
                             bool *found)
{
    rbc_searcher searcher = {.method = RBC_METHOD_EXACT, .model = &copy->model};
    search->answer.counts = copy->counts;
    rbc_status status = rbc_probe(&searcher, &task, &search->answer, search->err);
    rbc_searcher_clear(&searcher);
    *found = status == RBC_OK && rbc_outcome_has_counts(search->answer.outcome);
    return status;
}

static rbc_status find_ray(struct ray_search *search, bool *found)
{
    rbc_task task = *search->task;
    task.need = search->rays.need;
    task.budget = RBC_NO_BUDGET;
    return probe_copy(search, &search->rays, task, found);
}

/* Under a budget, a ray's last tier is free, so more units cost no more than these do. */
static rbc_status find_base(struct ray_search *search)
{
    rbc_model_copy *bases = &search->bases;
    for (int32_t j = 0; j < bases->model.components; j++) {
        int64_t least = search->rays.counts[j] > 0 ? bases->rules[j].owned + 1 : 0;
        bases->min[j] = bases->base->min[j] > least ? bases->base->min[j] : least;
    }
    return probe_copy(search, bases, *search->task, &search->unbounded);
}

/* If no configuration uses all of a ray's components, any other ray lacks one of them. */
static rbc_status search_rays(struct ray_search *search)
{
    rbc_model_copy *rays = &search->rays;
    bool found;
    rbc_status status = find_ray(search, &found);
    if (found)
        status = find_base(search);
    if (status != RBC_OK || !found || search->unbounded)
        return status;

    int32_t count = 0;
    for (int32_t j = 0; j < rays->model.components; j++)
        count += rays->counts[j] > 0 && rays->min[j] == 0;
    int32_t *used = calloc(count + 1, sizeof *used);
    if (!used)
        return rbc_no_memory(search->err);
    for (int32_t j = 0, k = 0; k < count; j++)
        if (rays->counts[j] > 0 && rays->min[j] == 0)
            used[k++] = j;
    for (int32_t k = 0; k < count && status == RBC_OK && !search->unbounded; k++) {
        rays->max[used[k]] = 0;
        status = search_rays(search);
        rays->max[used[k]] = RBC_UNLIMITED;
        rays->min[used[k]] = 1;
    }
    for (int32_t k = 0; k < count; k++)
        rays->min[used[k]] = 0;
    free(used);
    return status;
}

static void describe_rays(rbc_model_copy *rays, const rbc_task *task, int32_t resource)
{
    const rbc_model *model = rays->base;
    for (int32_t j = 0; j < model->components; j++) {
        const rbc_rules *rules = &rays->rules[j];
        rbc_wide last_price =
            rules->break_count > 0 ? rules->breaks[rules->break_count - 1].price : model->price[j];
        bool affordable = task->budget == RBC_NO_BUDGET || last_price == 0;
        rays->min[j] = 0;
        rays->max[j] = model->max[j] == RBC_UNLIMITED && affordable ? RBC_UNLIMITED : 0;
    }
    rbc_model_copy_level_prices(rays);
    rays->model.rules = NULL;
    rays->model.max_kinds = RBC_UNLIMITED;
    rays->need[resource] = 1;
}

static rbc_status test_for_limit(const rbc_model *model, const rbc_task *task, int32_t resource,
                                 rbc_answer *answer, rbc_error *err)
{
    struct ray_search search = {.task = task, .err = err};
    rbc_status status = rbc_model_copy_init(&search.rays, model, err);
    if (status == RBC_OK)
        status = rbc_model_copy_init(&search.bases, model, err);
    if (status == RBC_OK) {
        describe_rays(&search.rays, task, resource);
        status = search_rays(&search);
    }
    answer->steps += search.answer.steps;
    if (search.unbounded)
        answer->outcome = RBC_UNBOUNDED;
    rbc_model_copy_clear(&search.rays);
    rbc_model_copy_clear(&search.bases);
    return status;
}

rbc_status rbc_maximize(const rbc_model *model, const rbc_task *task, rbc_maximum *maximum,
                        rbc_answer *answer, rbc_error *err)
{
    rbc_searcher searcher = {.method = RBC_METHOD_EXACT, .model = model};
    rbc_task probe = rbc_plain_task(*task);
    probe.gap = 1;
    rbc_status status = rbc_searcher_run(&searcher, &probe, answer, err);
    if (status == RBC_OK && rbc_outcome_has_counts(answer->outcome)) {
        answer->outcome = RBC_FEASIBLE;
        show_progress(task, answer);
        probe.limits = rbc_limits_share(task->limits, 0.5);
        status = test_for_limit(model, &probe, maximum->resource, answer, err);
    }
    probe.limits = rbc_limits_share(task->limits, 0.8);
    probe.bounds = task->bounds;
    if (status == RBC_OK && answer->outcome == RBC_FEASIBLE) {
        status = rbc_raise_need(&searcher, &probe, maximum, answer, err);
        if (status == RBC_ERR_RANGE && model->scales && rbc_limits_reached(&probe.limits))
            status = RBC_OK; /* the answer meets the need as it was */
    }
    rbc_searcher_clear(&searcher);
    return status;
}
