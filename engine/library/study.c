#include "engine/library/study.h"

#include "engine/solve/method.h"
#include "rbc/base/digest.h"
#include "rbc/model/limited_model.h"
#include "search/graph/cblr.h"

#include <stdlib.h>

/* Work is about a nanosecond. So 150 demands that are never proved take two to four minutes. */
#define DEMAND_WORK 8e8
#define PACKING_SHARE 0.25 /* of that: loads are found early, and the rest goes into proofs */
#define LABEL_WORK 2e6     /* for one state; an unproved finish is nearly as good a label */

enum {
    VISITING_STEPS = 40, /* a few sweeps of the beam */
    LABELLED_STATES = 10
};

rbc_status rbc_study_open(rbc_study *study, const rbc_catalog *catalog, rbc_error *err)
{
    size_t components = (size_t)catalog->model.components + 1;
    *study = (rbc_study){
        .need = calloc(rbc_most_rows(&catalog->model) + 1, sizeof *study->need),
        .counts = calloc(components, sizeof *study->counts),
        .visited = calloc(components * LABELLED_STATES, sizeof *study->visited),
    };
    rbc_status status = study->need && study->counts && study->visited
                            ? rbc_recorder_open(&study->recorder, catalog, err)
                            : rbc_no_memory(err);
    if (status == RBC_OK)
        status = rbc_labeller_open(&study->labeller, &study->recorder, err);
    return status == RBC_OK ? rbc_predictor_create(catalog, &study->predictor, err) : status;
}

void rbc_study_close(rbc_study *study)
{
    rbc_recorder_close(&study->recorder);
    rbc_labeller_close(&study->labeller);
    rbc_predictor_destroy(study->predictor);
    free(study->need);
    free(study->counts);
    free(study->visited);
    *study = (rbc_study){0};
}

static rbc_task task_for(rbc_study *study, const rbc_study_turn *turn)
{
    const rbc_study_options *options = turn->options;
    uint64_t key = rbc_demand_key(turn->demand, study->recorder.base.resources.digests);
    return (rbc_task){
        .need = study->need,
        .budget = RBC_NO_BUDGET,
        .max_steps = RBC_UNLIMITED,
        .seed = rbc_digest(options->seed, key),
        .limits = {RBC_NEVER, options->cancelled, options->context},
    };
}

static rbc_advice advice_for(rbc_study *study, const rbc_study_turn *turn, const rbc_demand *demand)
{
    rbc_vote vote = rbc_vote_for(RBC_USUAL_RETRIEVAL, RBC_ORDER_CASES);
    return turn->index ? rbc_predictor_advise(study->predictor, turn->index, vote, demand)
                       : (rbc_advice){0};
}

typedef struct {
    rbc_searcher searcher;
    rbc_limits limits;
    double most_work;
} allowance;

static bool is_used_up(void *context)
{
    const allowance *a = context;
    return (double)rbc_exact_work(a->searcher.exact) > a->most_work ||
           rbc_limits_reached(&a->limits);
}

/* A new searcher each time, as an old one has learnt from whichever demands its thread got. */
static rbc_status solve_within(const rbc_model *model, rbc_task task, double most_work,
                               rbc_study_turn *turn, rbc_answer *answer, rbc_error *err)
{
    allowance a = {{.method = RBC_METHOD_EXACT, .model = model}, task.limits, most_work};
    task.limits.cancelled = is_used_up;
    task.limits.context = &a;
    rbc_status status = rbc_searcher_run(&a.searcher, &task, answer, err);
    turn->work += a.searcher.exact ? rbc_exact_work(a.searcher.exact) : 0;
    rbc_searcher_clear(&a.searcher);
    return status;
}

static rbc_status record_answer(rbc_study *study, const rbc_study_turn *turn, const rbc_task *task,
                                const rbc_answer *answer, rbc_error *err)
{
    rbc_recorder *recorder = &study->recorder;
    if (answer->outcome == RBC_INFEASIBLE)
        return rbc_recorder_add_solved(recorder, turn->demand, NULL, 0, true, err);
    if (!rbc_outcome_has_counts(answer->outcome))
        return RBC_OK;
    bool proved = answer->outcome == RBC_OPTIMAL;
    rbc_status status =
        rbc_recorder_add_solved(recorder, turn->demand, answer->counts, answer->cost, proved, err);
    if (status == RBC_OK && (proved || turn->is_last))
        status = rbc_label_parts(&study->labeller, study->need, answer->counts, task->seed, err);
    return status;
}

/* `model` has the rows of the demand's limits. */
static rbc_status pack_within(rbc_study *study, const rbc_model *model, const rbc_task *task,
                              double most_work, rbc_study_turn *turn, rbc_error *err)
{
    const rbc_catalog *catalog = study->recorder.catalog;
    rbc_options settings;
    rbc_options_init(&settings, NULL, RBC_GROUP_SOLVER, catalog);
    rbc_scenario scenario = {catalog, &settings.what_if, model, catalog->price_unit,
                             .budget = RBC_NO_BUDGET};
    rbc_packing_lessons lessons = {0};
    rbc_packing packing = {&scenario, &settings, turn->demand,
                           .most_work = isinf(most_work) ? 0 : (int64_t)most_work,
                           .lessons = &lessons};
    if (turn->index) /* which the predictor has from the task's advice */
        packing.advice = rbc_predictor_rank_loads(study->predictor, turn->demand);
    rbc_answer answer = {.counts = study->counts};
    rbc_result *result;
    rbc_status status = rbc_pack(&packing, task, &answer, &result, err);
    turn->work += lessons.work;
    turn->outcome = answer.outcome;
    if (status == RBC_OK)
        status = rbc_outcome_has_counts(answer.outcome)
                     ? rbc_recorder_add_packed(&study->recorder, turn->demand, answer.counts,
                                               answer.cost, answer.outcome == RBC_OPTIMAL, result,
                                               &lessons, err)
                     : record_answer(study, turn, task, &answer, err);
    rbc_result_free(result);
    free(lessons.loads);
    rbc_options_clear(&settings);
    return status;
}

rbc_status rbc_study_solve(rbc_study *study, rbc_study_turn *turn, rbc_error *err)
{
    const rbc_model *model = &study->recorder.catalog->model;
    rbc_limited_model limited = {.model = *model};
    rbc_status status = rbc_limited_need(turn->demand, study->need, err);
    if (status == RBC_OK && turn->demand->limit_count > 0)
        status = rbc_limited_model_init(&limited, model, turn->demand, err);
    if (status != RBC_OK)
        return status;
    rbc_task task = task_for(study, turn);
    task.advice = advice_for(study, turn, turn->demand);
    double seconds = turn->options->seconds * turn->share;
    if (seconds >= 0)
        task.limits.deadline = rbc_now() + (int64_t)(seconds * 1e9);
    double most_work = seconds >= 0 ? INFINITY : DEMAND_WORK * turn->share;
    if (study->recorder.catalog->items) {
        status = pack_within(study, &limited.model, &task, PACKING_SHARE * most_work, turn, err);
    } else {
        rbc_answer answer = {.counts = study->counts};
        status = solve_within(&limited.model, task, most_work, turn, &answer, err);
        turn->outcome = answer.outcome;
        if (status == RBC_OK)
            status = record_answer(study, turn, &task, &answer, err);
    }
    rbc_limited_model_clear(&limited);
    return status;
}

/* A uniform sample of the states that a search expands (Vitter's reservoir). */
typedef struct {
    int64_t *counts;
    int32_t components;
    int64_t seen;
    rbc_random random;
} state_sample;

static int64_t sample_state(void *context, const rbc_trace_node *node)
{
    state_sample *sample = context;
    /* Backtracking has no estimates, and takes no advice. */
    if (node->kind == RBC_TRACE_BEST || node->parent == 0 || node->estimate == 0)
        return 1;
    int64_t place = sample->seen < LABELLED_STATES
                        ? sample->seen
                        : rbc_random_between(&sample->random, 0, sample->seen);
    sample->seen++;
    if (place < LABELLED_STATES)
        memcpy(sample->counts + place * sample->components, node->counts,
               sample->components * sizeof *node->counts);
    return 1;
}

static rbc_status label_visit(rbc_study *study, rbc_study_turn *turn, const int64_t *part,
                              rbc_error *err)
{
    rbc_model from_here = study->recorder.catalog->model;
    from_here.min = part;
    rbc_answer answer = {.counts = study->counts};
    rbc_status status =
        solve_within(&from_here, task_for(study, turn), LABEL_WORK, turn, &answer, err);
    if (status != RBC_OK || answer.outcome == RBC_UNKNOWN)
        return status == RBC_ERR_RANGE ? RBC_OK : status;
    return rbc_label_state(&study->labeller, study->need, part,
                           answer.outcome == RBC_INFEASIBLE ? NULL : answer.counts, err);
}

rbc_status rbc_study_visits(rbc_study *study, rbc_study_turn *turn, rbc_error *err)
{
    rbc_status status = rbc_demand_scale(turn->demand, study->need, err);
    if (status != RBC_OK || study->recorder.catalog->items) /* which cblr cannot pack */
        return status;
    rbc_task task = task_for(study, turn);
    state_sample sample = {study->visited, study->recorder.catalog->model.components,
                           .random = {task.seed}};
    task.advice = advice_for(study, turn, NULL);
    task.max_steps = VISITING_STEPS;
    task.tracer = (rbc_tracer){sample_state, &sample};
    rbc_answer answer = {.counts = study->counts};
    status = rbc_cblr_solve(study->labeller.state, &task, &answer, err);
    for (int64_t k = 0; k < sample.seen && k < LABELLED_STATES && status == RBC_OK; k++)
        status = label_visit(study, turn, sample.counts + k * sample.components, err);
    return status;
}
