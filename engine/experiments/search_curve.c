#include "engine/experiments/search_curve.h"

#include "engine/experiments/generator.h"
#include "engine/library/study.h"
#include "search/graph/cblr.h"
#include "search/graph/deepening.h"

enum { LIBRARY_DEMANDS = 10, STEPS = 100 };

const int rbc_search_curve_sizes[RBC_SEARCH_CURVE_SIZES] = {25, 50, 100, 200, 300, 400, 500, 600};

typedef rbc_status method(rbc_state *state, const rbc_task *task, rbc_answer *answer,
                          rbc_error *err);

typedef struct {
    uint64_t seed;
    rbc_generator *generator;
    rbc_recorder published;
    rbc_study improved;
    rbc_wide need[RBC_PAPER_SIZE];
    rbc_wide optimum;
} run;

/* As in the paper: it deepens to the optimum, and explores to twice that cost. */
static rbc_status explore_as_published(run *r, const rbc_demand *demand, rbc_error *err)
{
    rbc_state *state = r->improved.labeller.state;
    rbc_task task = {.need = r->need,
                     .budget = RBC_NO_BUDGET,
                     .max_steps = RBC_UNLIMITED,
                     .limits.deadline = RBC_NEVER};
    rbc_answer answer = {.counts = r->improved.posed.answer.counts};
    rbc_status status = rbc_demand_scale(demand, r->need, err);
    if (status == RBC_OK)
        status = rbc_deepening_solve(state, &task, &answer, err);
    if (status != RBC_OK || answer.outcome != RBC_OPTIMAL)
        return status;
    rbc_exploration exploration = {r->need, 2 * answer.cost, RBC_UNLIMITED, task.limits,
                                   .as_published = true};
    bool finished;
    return rbc_explore(state, &exploration, rbc_recorder_observer(&r->published), &finished, err);
}

static rbc_status study_as_a_build_does(run *r, const rbc_demand *demand, rbc_error *err)
{
    const rbc_recorder *recorder = &r->improved.recorder;
    rbc_study_options options = {.seconds = -1, .seed = r->seed};
    rbc_study_turn turn = {&options, demand, .share = 1, .is_last = true};
    rbc_case_index *index = NULL;
    rbc_status status = rbc_study_solve(&r->improved, &turn, err);
    if (status == RBC_OK)
        status = rbc_case_index_create(&recorder->base, recorder->catalog, NULL, &index, err);
    turn.index = index;
    if (status == RBC_OK)
        status = rbc_study_visits(&r->improved, &turn, err);
    rbc_case_index_destroy(index);
    return status;
}

static rbc_status build_libraries(run *r, rbc_error *err)
{
    const rbc_catalog *catalog = rbc_generator_catalog(r->generator);
    rbc_status status = rbc_recorder_open(&r->published, catalog, err);
    if (status == RBC_OK)
        status = rbc_study_open(&r->improved, catalog, NULL, err);
    for (int k = 0; k < LIBRARY_DEMANDS && status == RBC_OK; k++) {
        const rbc_demand *demand;
        status = rbc_generator_next(r->generator, &demand, err);
        if (status == RBC_OK)
            status = explore_as_published(r, demand, err);
        if (status == RBC_OK)
            status = study_as_a_build_does(r, demand, err);
    }
    return status;
}

/* Deepening goes first, and sets the optimum. */
static rbc_status try_method(run *r, method *solve, rbc_order order, rbc_advice advice,
                             rbc_score *score, rbc_error *err)
{
    bool is_exact = solve == rbc_deepening_solve;
    rbc_task task = {
        .need = r->need,
        .budget = RBC_NO_BUDGET,
        .max_steps = is_exact ? RBC_UNLIMITED : STEPS,
        .limits.deadline = RBC_NEVER,
        .advice = advice,
        .order = order,
    };
    int64_t counts[RBC_PAPER_SIZE];
    rbc_answer answer = {.counts = counts};
    int64_t start = rbc_now();
    rbc_status status = solve(r->improved.labeller.state, &task, &answer, err);
    double seconds = (double)(rbc_now() - start) * 1e-9;
    if (is_exact)
        r->optimum = answer.cost;
    rbc_score_add(score, &(rbc_attempt){answer.outcome, answer.cost, seconds}, r->optimum);
    return status;
}

static rbc_status try_library(run *r, rbc_order order, int size, rbc_score *score, rbc_error *err)
{
    const rbc_recorder *recorder =
        order == RBC_ORDER_PUBLISHED ? &r->published : &r->improved.recorder;
    rbc_vote vote = rbc_vote_for(RBC_USUAL_RETRIEVAL, order);
    rbc_case_index_options options = {
        .sample = true, .most_cases = size, .seed = r->seed, .distance = vote.distance};
    rbc_case_index *index;
    rbc_status status =
        rbc_case_index_create(&recorder->base, recorder->catalog, &options, &index, err);
    if (status == RBC_OK)
        status =
            try_method(r, rbc_cblr_solve, order,
                       rbc_predictor_advise(r->improved.predictor, index, vote, NULL), score, err);
    rbc_case_index_destroy(index);
    return status;
}

static rbc_status test_on_new_demand(run *r, rbc_search_curve *curve, rbc_error *err)
{
    const rbc_demand *demand;
    rbc_status status = rbc_generator_next(r->generator, &demand, err);
    if (status == RBC_OK)
        status = rbc_demand_scale(demand, r->need, err);
    if (status == RBC_OK)
        status = try_method(r, rbc_deepening_solve, RBC_ORDER_GREEDY, (rbc_advice){0},
                            &curve->deepening, err);
    if (status == RBC_OK)
        status =
            try_method(r, rbc_cblr_solve, RBC_ORDER_GREEDY, (rbc_advice){0}, &curve->greedy, err);
    for (int k = 0; k < RBC_SEARCH_CURVE_SIZES && status == RBC_OK; k++) {
        status = try_library(r, RBC_ORDER_PUBLISHED, rbc_search_curve_sizes[k],
                             &curve->published[k], err);
        if (status == RBC_OK)
            status = try_library(r, RBC_ORDER_CASES, rbc_search_curve_sizes[k], &curve->improved[k],
                                 err);
    }
    return status;
}

rbc_status rbc_search_curve_run(rbc_search_curve *curve, uint64_t seed, rbc_error *err)
{
    run r = {.seed = seed};
    rbc_status status =
        rbc_generator_create(RBC_PAPER_SIZE, RBC_PAPER_SIZE, seed, &r.generator, err);
    if (status == RBC_OK)
        status = build_libraries(&r, err);
    if (status == RBC_OK)
        status = test_on_new_demand(&r, curve, err);
    rbc_recorder_close(&r.published);
    rbc_study_close(&r.improved);
    rbc_generator_destroy(r.generator);
    return status;
}

void rbc_search_curve_merge(rbc_search_curve *curve, const rbc_search_curve *other)
{
    for (int k = 0; k < RBC_SEARCH_CURVE_SIZES; k++) {
        rbc_score_add_mean(&curve->published[k], &other->published[k]);
        rbc_score_add_mean(&curve->improved[k], &other->improved[k]);
    }
    rbc_score_add_mean(&curve->greedy, &other->greedy);
    rbc_score_add_mean(&curve->deepening, &other->deepening);
}
