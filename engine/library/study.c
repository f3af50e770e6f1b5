#include "engine/library/study.h"

#include "rbc/base/digest.h"
#include "search/graph/cblr.h"

#include <stdlib.h>

/* Work is about a nanosecond. So 150 demands that are never proved take two to four minutes. */
#define DEMAND_WORK 8e8
#define PACKING_SHARE 0.25 /* of that: loads are found early, and the rest goes into proofs */

enum {
    LABEL_WORK = 2000000, /* for one state; an unproved finish is nearly as good a label */
    VISITING_STEPS = 40,  /* a few sweeps of the beam */
    LABELLED_STATES = 10,
    /* Of an exploration: its steps times the components and resources, which each step looks at. */
    AFFORDABLE_EFFORT = 3000000, /* about 30 ms */
    MOST_EFFORT = 50000000       /* if the full graph is asked for */
};

rbc_status rbc_study_open(rbc_study *study, const rbc_catalog *catalog, const rbc_what_if *what_if,
                          rbc_error *err)
{
    size_t components = (size_t)catalog->model.components + 1;
    *study = (rbc_study){.visited = calloc(components * LABELLED_STATES, sizeof *study->visited)};
    if (!study->visited)
        return rbc_no_memory(err);
    RBC_TRY(rbc_posed_init(&study->posed, catalog, what_if, err));
    RBC_TRY(rbc_recorder_open(&study->recorder, catalog, err));
    RBC_TRY(rbc_labeller_open(&study->labeller, &study->recorder, err));
    return rbc_predictor_create(catalog, &study->predictor, err);
}

void rbc_study_close(rbc_study *study)
{
    rbc_recorder_close(&study->recorder);
    rbc_labeller_close(&study->labeller);
    rbc_predictor_destroy(study->predictor);
    rbc_posed_clear(&study->posed);
    free(study->visited);
    *study = (rbc_study){0};
}

static rbc_task task_for(rbc_study *study, const rbc_study_turn *turn)
{
    const rbc_study_options *options = turn->options;
    uint64_t key = rbc_demand_key(turn->demand, study->recorder.base.resources.digests);
    rbc_task task = rbc_posed_task(&study->posed);
    task.seed = rbc_digest(options->seed, key);
    task.limits = (rbc_limits){RBC_NEVER, options->cancelled, options->context};
    return task;
}

static rbc_advice advice_for(rbc_study *study, const rbc_study_turn *turn, const rbc_demand *demand)
{
    rbc_vote vote = rbc_vote_for(RBC_USUAL_RETRIEVAL, RBC_METHOD_CBLR, RBC_ORDER_CASES);
    return turn->index ? rbc_predictor_advise(study->predictor, turn->index, vote, demand)
                       : (rbc_advice){0};
}

rbc_status rbc_study_graph(rbc_study *study, rbc_study_turn *turn, rbc_error *err)
{
    const rbc_study_options *options = turn->options;
    rbc_posed *posed = &study->posed;
    if (options->explore == RBC_EXPLORE_OPTIMUM || posed->catalog->items ||
        posed->scenario.continuous)
        return RBC_OK;
    RBC_TRY(rbc_pose(posed, turn->demand, err));
    rbc_task task = task_for(study, turn);
    int64_t effort = options->explore == RBC_EXPLORE_FULL ? MOST_EFFORT : AFFORDABLE_EFFORT;
    rbc_exploration exploration = {
        .need = posed->need,
        .max_steps = effort / (1 + posed->model->components + posed->model->resources),
        .limits = task.limits,
        .most_states = options->most_cases,
        .seed = task.seed};
    RBC_TRY(rbc_demand_scale(turn->demand, posed->need, err));
    return rbc_label_graph(&study->labeller, exploration, &turn->is_explored, err);
}

rbc_status rbc_study_solve(rbc_study *study, rbc_study_turn *turn, rbc_error *err)
{
    rbc_posed *posed = &study->posed;
    rbc_posed_forget(posed); /* it has learnt from whichever demands its thread got */
    RBC_TRY(rbc_pose(posed, turn->demand, err));
    rbc_task task = task_for(study, turn);
    rbc_posed_advise(posed, &task, advice_for(study, turn, turn->demand));
    task.wants_basis = true;
    double seconds = turn->options->seconds * turn->share;
    if (seconds >= 0)
        task.limits.deadline = rbc_now() + (int64_t)(seconds * 1e9);
    else
        task.most_work = (int64_t)(DEMAND_WORK * turn->share * (task.packed ? PACKING_SHARE : 1));
    RBC_TRY(rbc_posed_solve(posed, &task, err));
    turn->work += posed->answer.work;
    turn->outcome = posed->answer.outcome;
    rbc_task successors = task_for(study, turn);
    successors.most_work = (int64_t)(seconds >= 0 ? turn->options->seconds * 1e9 : DEMAND_WORK);
    rbc_lesson lesson = {
        .as_given = rbc_posed_is_as_given(posed),
        .with_cases = !turn->is_explored && (turn->outcome == RBC_OPTIMAL || turn->is_last),
        .seed = task.seed,
        .successors = turn->options->explore == RBC_EXPLORE_FULL ? &successors : NULL};
    study->labeller.work = 0;
    RBC_TRY(rbc_label_answer(&study->labeller, posed, lesson, err));
    turn->work += study->labeller.work;
    return RBC_OK;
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
    rbc_task task = task_for(study, turn);
    task.most_work = LABEL_WORK;
    rbc_answer answer = {.counts = study->posed.answer.counts};
    rbc_status status = rbc_search_once(RBC_METHOD_EXACT, &from_here, &task, &answer, err);
    turn->work += answer.work;
    if (status != RBC_OK || answer.outcome == RBC_UNKNOWN)
        return status == RBC_ERR_RANGE ? RBC_OK : status;
    return rbc_label_state(&study->labeller, task.need, part,
                           answer.outcome == RBC_INFEASIBLE ? NULL : answer.counts, err);
}

rbc_status rbc_study_visits(rbc_study *study, rbc_study_turn *turn, rbc_error *err)
{
    RBC_TRY(rbc_pose(&study->posed, turn->demand, err));
    rbc_task task = task_for(study, turn);
    state_sample sample = {study->visited, study->recorder.catalog->model.components,
                           .random = {task.seed}};
    task.advice = advice_for(study, turn, NULL);
    task.max_steps = VISITING_STEPS;
    task.tracer = (rbc_tracer){sample_state, &sample};
    rbc_answer answer = {.counts = study->posed.answer.counts};
    rbc_status status = rbc_cblr_solve(study->labeller.state, &task, &answer, err);
    for (int64_t k = 0; k < sample.seen && k < LABELLED_STATES && status == RBC_OK; k++)
        status = label_visit(study, turn, sample.counts + k * sample.components, err);
    return status;
}
