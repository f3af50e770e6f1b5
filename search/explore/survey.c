#include "search/explore/survey.h"

#include "rbc/base/random.h"
#include "rbc/model/configuration.h"
#include "search/exact/exact.h"
#include "search/graph/greedy.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_STOPS = 10,
    TRIALS = 8,      /* other components tried at each stop */
    NEAR_ENOUGH = 16 /* a finish within 1/16 of the best is ahead of the calibration label */
};

#define UNTRIED ((rbc_wide)-1)

struct rbc_survey {
    const rbc_model *model;
    rbc_model linear; /* no rules and no `min`: a finish is found on this, and then judged */
    rbc_exact *exact; /* on `linear`; made when first needed */
    double *weights;
    rbc_wide *remaining, *need, *net; /* per resource */
    /* The rest is per component. */
    int64_t *zeros, *taken, *goal, *trial;
    rbc_wide *total; /* the least cost of a configuration with more of it than `taken` */
    rbc_successor *successors;
};

rbc_status rbc_survey_create(const rbc_model *model, rbc_survey **out, rbc_error *err)
{
    rbc_survey *survey = *out = calloc(1, sizeof *survey);
    if (!survey)
        return rbc_no_memory(err);
    size_t n = model->components + 1, m = model->resources + 1;
    *survey = (rbc_survey){
        .model = model,
        .linear = *model,
        .weights = calloc(m, sizeof *survey->weights),
        .remaining = calloc(3 * m, sizeof *survey->remaining),
        .zeros = calloc(4 * n, sizeof *survey->zeros),
        .total = calloc(n, sizeof *survey->total),
        .successors = calloc(n, sizeof *survey->successors),
    };
    if (!survey->weights || !survey->remaining || !survey->zeros || !survey->total ||
        !survey->successors) {
        rbc_survey_destroy(survey);
        *out = NULL;
        return rbc_no_memory(err);
    }
    survey->need = survey->remaining + m;
    survey->net = survey->need + m;
    survey->taken = survey->zeros + n;
    survey->goal = survey->taken + n;
    survey->trial = survey->goal + n;
    survey->linear.min = survey->zeros;
    survey->linear.rules = NULL;
    survey->linear.max_kinds = RBC_UNLIMITED;
    rbc_greedy_weights(model, survey->weights);
    return RBC_OK;
}

void rbc_survey_destroy(rbc_survey *survey)
{
    if (!survey)
        return;
    rbc_exact_destroy(survey->exact);
    free(survey->weights);
    free(survey->remaining);
    free(survey->zeros);
    free(survey->total);
    free(survey->successors);
    free(survey);
}

static bool supply(const rbc_model *model, int32_t j, int64_t units, rbc_wide *remaining)
{
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
        if (!rbc_wide_add_product(&remaining[model->resource[e]], model->amount[e], -units))
            return false;
    return true;
}

static rbc_wide cost_if_valid(rbc_survey *survey, const rbc_wide *need, const int64_t *counts)
{
    rbc_wide cost;
    rbc_fault fault = rbc_recount(survey->model, need, counts, survey->net, &cost);
    return fault.kind == RBC_FAULT_NONE ? cost : RBC_DEAD_END;
}

/* A configuration is a finish for every component of which it has more than is taken. */
static void credit(rbc_survey *survey, const int64_t *counts, rbc_wide cost)
{
    for (int32_t j = 0; j < survey->model->components; j++)
        if (counts[j] > survey->taken[j] &&
            (survey->total[j] == UNTRIED || cost < survey->total[j]))
            survey->total[j] = cost;
}

/* The untried component that a greedy search would be most tempted by, or -1. */
static int32_t most_tempting(const rbc_survey *survey)
{
    rbc_state here = {
        .model = survey->model, .counts = survey->taken, .remaining = survey->remaining};
    int32_t best = -1;
    double most = 0;
    for (int32_t j = 0; j < survey->model->components; j++) {
        if (survey->total[j] != UNTRIED || survey->taken[j] >= survey->model->max[j])
            continue;
        double merit = rbc_greedy_merit(&here, survey->weights, j);
        if (best < 0 || merit > most) {
            best = j;
            most = merit;
        }
    }
    return best;
}

/* Adds one of the component, and looks for a finish that costs at most `reach` in all. */
static rbc_status try_component(rbc_survey *survey, const rbc_task *task, int32_t j, rbc_wide reach,
                                rbc_error *err)
{
    const rbc_model *model = survey->model;
    survey->total[j] = RBC_DEAD_END;
    memcpy(survey->need, survey->remaining, model->resources * sizeof *survey->need);
    if (model->price[j] > reach || !supply(model, j, 1, survey->need))
        return RBC_OK;
    rbc_status status =
        survey->exact ? RBC_OK : rbc_exact_create(&survey->linear, &survey->exact, err);
    rbc_task finish = *task;
    finish.need = survey->need;
    finish.budget = reach - model->price[j];
    rbc_answer answer = {.counts = survey->trial};
    if (status == RBC_OK)
        status = rbc_exact_solve(survey->exact, &finish, &answer, err);
    if (status != RBC_OK || (answer.outcome != RBC_OPTIMAL && answer.outcome != RBC_FEASIBLE))
        return status == RBC_ERR_RANGE ? RBC_OK : status;
    for (int32_t k = 0; k < model->components; k++)
        survey->trial[k] += survey->taken[k];
    /* Any cheap part can be thrown in with a good configuration. That makes it no good choice. */
    if (cost_if_valid(survey, task->need, survey->trial) == RBC_DEAD_END)
        survey->trial[j]++;
    credit(survey, survey->trial, cost_if_valid(survey, task->need, survey->trial));
    return RBC_OK;
}

/* What is taken may break a rule, or be a part of a pack, so it is priced without the rules. */
static rbc_wide linear_cost_to_go(const rbc_survey *survey)
{
    rbc_wide cost = 0;
    for (int32_t j = 0; j < survey->model->components; j++)
        if (!rbc_wide_add_product(&cost, survey->model->price[j],
                                  survey->goal[j] - survey->taken[j]))
            return RBC_WIDE_MAX / 2;
    return cost < RBC_WIDE_MAX / 2 ? cost : RBC_WIDE_MAX / 2;
}

static rbc_status report_stop(rbc_survey *survey, const rbc_task *task, rbc_wide goal_cost,
                              rbc_observer observer, rbc_error *err)
{
    int32_t components = survey->model->components;
    rbc_wide to_go = linear_cost_to_go(survey), margin = to_go / NEAR_ENOUGH + 1;
    for (int32_t j = 0; j < components; j++)
        survey->total[j] = UNTRIED;
    credit(survey, survey->goal, goal_cost);
    int trials = 0;
    for (; trials < TRIALS && task->max_steps > 0 && !rbc_limits_reached(&task->limits); trials++) {
        int32_t j = most_tempting(survey);
        rbc_status status = j < 0 ? RBC_OK : try_component(survey, task, j, to_go + margin, err);
        if (status != RBC_OK)
            return status;
    }
    rbc_sighting sighting = {survey->remaining, survey->successors, 0,
                             trials > 0 ? to_go + margin : 0};
    for (int32_t j = 0; j < components; j++) {
        if (survey->total[j] == UNTRIED)
            continue;
        rbc_wide extra = survey->total[j] - goal_cost;
        survey->successors[sighting.count++] = (rbc_successor){
            j, survey->total[j] == RBC_DEAD_END || extra > margin ? RBC_DEAD_END : to_go + extra};
    }
    /* The components that were passed over set a lone choice apart too. */
    bool teaches = sighting.count < components || rbc_sighting_tells_apart(&sighting);
    return teaches ? observer.report(observer.context, &sighting, err) : RBC_OK;
}

/* Takes about a third of what is left of each component, and at least one unit in all. Returns
 * whether anything is left after that. */
static bool advance(rbc_survey *survey, rbc_random *random)
{
    const rbc_model *model = survey->model;
    bool moved = false, is_left = true;
    while (!moved && is_left) {
        is_left = false;
        for (int32_t j = 0; j < model->components; j++) {
            int64_t left = survey->goal[j] - survey->taken[j];
            int64_t units = left > 0 ? (left + rbc_random_between(random, 0, 2)) / 3 : 0;
            if (units > 0 && !supply(model, j, units, survey->remaining))
                return false;
            survey->taken[j] += units;
            moved |= units > 0;
            is_left |= left > units;
        }
    }
    return is_left;
}

rbc_status rbc_survey_run(rbc_survey *survey, const rbc_task *task, const int64_t *counts,
                          rbc_observer observer, rbc_error *err)
{
    const rbc_model *model = survey->model;
    rbc_wide cost = cost_if_valid(survey, task->need, counts);
    memcpy(survey->goal, counts, model->components * sizeof *counts);
    memcpy(survey->taken, model->min, model->components * sizeof *counts);
    memcpy(survey->remaining, task->need, model->resources * sizeof *task->need);
    bool is_left = cost != RBC_DEAD_END &&
                   memcmp(survey->goal, survey->taken, model->components * sizeof *counts) != 0;
    for (int32_t j = 0; j < model->components && is_left; j++)
        is_left = supply(model, j, model->min[j], survey->remaining);
    rbc_random random = {task->seed};
    rbc_status status = RBC_OK;
    for (int stop = 0; stop < MOST_STOPS && is_left && status == RBC_OK; stop++) {
        status = report_stop(survey, task, cost, observer, err);
        is_left = advance(survey, &random);
    }
    return status;
}
