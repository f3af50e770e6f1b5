#include "engine/library/study.h"

#include "rbc/model/configuration.h"
#include "search/explore/exploration.h"
#include "search/graph/deepening.h"

#include <stdlib.h>

/* Steps decide between the two explorations, so that builds repeat unless time runs out. */
enum { DEEPENING_STEPS = 20000, EXPLORATION_STEPS = 200000, SURVEY_STEPS = 100 };

rbc_status rbc_study_open(rbc_study *study, const rbc_catalog *catalog, rbc_error *err)
{
    const rbc_model *model = &catalog->model;
    *study = (rbc_study){
        .need = calloc(2 * (size_t)model->resources + 1, sizeof *study->need),
        .counts = calloc(model->components + 1, sizeof *study->counts),
    };
    rbc_status status = study->need && study->counts
                            ? rbc_recorder_open(&study->recorder, catalog, err)
                            : rbc_no_memory(err);
    if (status == RBC_OK)
        status = rbc_state_create(model, &study->state, err);
    if (status == RBC_OK)
        status = rbc_exact_create(model, &study->exact, err);
    return status == RBC_OK ? rbc_survey_create(model, &study->survey, err) : status;
}

void rbc_study_close(rbc_study *study)
{
    rbc_recorder_close(&study->recorder);
    rbc_state_destroy(study->state);
    rbc_exact_destroy(study->exact);
    rbc_survey_destroy(study->survey);
    free(study->need);
    free(study->counts);
    *study = (rbc_study){0};
}

static rbc_task task_with(const rbc_study *study, const rbc_study_options *options, int64_t steps,
                          double seconds)
{
    return (rbc_task){
        .need = study->need,
        .budget = RBC_NO_BUDGET,
        .max_steps = steps,
        .seed = options->seed,
        .limits = {seconds < 1e9 ? rbc_now() + (int64_t)(seconds * 1e9) : RBC_NEVER,
                   options->cancelled, options->context},
    };
}

static rbc_status explore_fully(rbc_study *study, const rbc_study_options *options,
                                rbc_answer *answer, bool *finished, rbc_error *err)
{
    *finished = false;
    rbc_task task =
        task_with(study, options, options->as_published ? RBC_UNLIMITED : DEEPENING_STEPS,
                  options->seconds / 4);
    rbc_status status = rbc_deepening_solve(study->state, &task, answer, err);
    if (status != RBC_OK || answer->outcome != RBC_OPTIMAL || answer->cost > RBC_WIDE_MAX / 4)
        return status;
    rbc_exploration exploration = {
        .need = study->need,
        .cap = 2 * answer->cost,
        .max_steps = options->as_published ? RBC_UNLIMITED : EXPLORATION_STEPS,
        .limits = task.limits,
        .as_published = options->as_published,
    };
    return rbc_explore(study->state, &exploration, rbc_recorder_observer(&study->recorder),
                       finished, err);
}

/* A library must not teach needless free components. */
static rbc_status recount(rbc_study *study, rbc_answer *answer, rbc_error *err)
{
    const rbc_model *model = study->state->model;
    rbc_wide *net = study->need + model->resources;
    if (rbc_recount(model, study->need, answer->counts, net, &answer->cost).kind != RBC_FAULT_NONE)
        return rbc_fail(err, RBC_ERR_INTERNAL,
                        "a configuration for the library failed its recount");
    rbc_trim(model, study->need, answer->counts, net, &answer->cost);
    return RBC_OK;
}

rbc_status rbc_study_demand(rbc_study *study, const rbc_demand *demand,
                            const rbc_study_options *options, rbc_error *err)
{
    rbc_answer answer = {.counts = study->counts};
    bool explored = false;
    rbc_status status = rbc_demand_scale(demand, study->need, err);
    if (status == RBC_OK)
        status = explore_fully(study, options, &answer, &explored, err);
    if (status == RBC_OK && !explored) {
        rbc_task task = task_with(study, options, RBC_UNLIMITED, options->seconds);
        status = rbc_exact_solve(study->exact, &task, &answer, err);
    }
    if (status != RBC_OK)
        return status;
    if (answer.outcome != RBC_OPTIMAL && answer.outcome != RBC_FEASIBLE) {
        study->unmet++;
        return answer.outcome == RBC_INFEASIBLE
                   ? rbc_recorder_add_solved(&study->recorder, demand, NULL, 0, true, err)
                   : RBC_OK;
    }
    status = recount(study, &answer, err);
    if (status == RBC_OK && !explored) {
        rbc_task task = task_with(study, options, SURVEY_STEPS, options->seconds / 4);
        status = rbc_survey_run(study->survey, &task, answer.counts,
                                rbc_recorder_observer(&study->recorder), err);
    }
    study->explored += explored;
    study->surveyed += !explored;
    return status != RBC_OK
               ? status
               : rbc_recorder_add_solved(&study->recorder, demand, answer.counts, answer.cost,
                                         answer.outcome == RBC_OPTIMAL, err);
}
