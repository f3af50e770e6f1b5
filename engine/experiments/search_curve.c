#include "engine/experiments/search_curve.h"

#include "engine/experiments/generator.h"
#include "engine/library/library_build.h"
#include "search/graph/cblr.h"
#include "search/graph/deepening.h"

enum { LIBRARY_DEMANDS = 10, STEPS = 100 };

const int rbc_search_curve_sizes[RBC_SEARCH_CURVE_SIZES] = {25, 50, 100, 200, 300, 400, 500, 600};

typedef rbc_status method(rbc_state *state, const rbc_task *task, rbc_answer *answer,
                          rbc_error *err);

typedef struct {
    uint64_t seed;
    rbc_generator *generator;
    rbc_casebase library;
    rbc_state *state;
    rbc_predictor *predictor;
    rbc_wide need[RBC_PAPER_SIZE];
    rbc_wide optimum;
} run;

static rbc_status draw_demands(run *r, rbc_demand_list *demands, rbc_error *err)
{
    for (int k = 0; k < LIBRARY_DEMANDS; k++) {
        const rbc_demand *drawn;
        rbc_demand *kept;
        RBC_TRY(rbc_generator_next(r->generator, &drawn, err));
        RBC_TRY(rbc_demand_list_add(demands, drawn->catalog, &kept, err));
        RBC_TRY(rbc_demand_copy(kept, drawn, err));
    }
    return RBC_OK;
}

/* As `rbc library build --explore full` does. */
static rbc_status build_library(run *r, rbc_error *err)
{
    const rbc_catalog *catalog = rbc_generator_catalog(r->generator);
    RBC_TRY(rbc_state_create(&catalog->model, &r->state, err));
    RBC_TRY(rbc_predictor_create(catalog, &r->predictor, err));
    rbc_build_options options = {
        .memory = &r->library,
        .wanted = LIBRARY_DEMANDS,
        .threads = 1,
        .study = {.seconds = -1, .seed = r->seed, .explore = RBC_EXPLORE_FULL}};
    rbc_demand_list demands = {0};
    rbc_build_report report;
    rbc_status status = draw_demands(r, &demands, err);
    if (status == RBC_OK)
        status = rbc_library_build(catalog, &demands, &options, &report, err);
    rbc_demand_list_clear(&demands);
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
    rbc_status status = solve(r->state, &task, &answer, err);
    double seconds = (double)(rbc_now() - start) * 1e-9;
    if (is_exact)
        r->optimum = answer.cost;
    rbc_score_add(score, &(rbc_attempt){answer.outcome, answer.cost, seconds}, r->optimum);
    return status;
}

static rbc_status try_library(run *r, rbc_order order, int size, rbc_score *score, rbc_error *err)
{
    rbc_vote vote = rbc_vote_for(RBC_USUAL_RETRIEVAL, RBC_METHOD_CBLR, order);
    rbc_case_index_options options = {
        .sample = true, .most_cases = size, .seed = r->seed, .distance = vote.distance};
    rbc_case_index *index;
    rbc_status status = rbc_case_index_create(&r->library, rbc_generator_catalog(r->generator),
                                              &options, &index, err);
    if (status == RBC_OK)
        status = try_method(r, rbc_cblr_solve, order,
                            rbc_predictor_advise(r->predictor, index, vote, NULL), score, err);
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
        status = build_library(&r, err);
    if (status == RBC_OK)
        status = test_on_new_demand(&r, curve, err);
    rbc_casebase_clear(&r.library);
    rbc_state_destroy(r.state);
    rbc_predictor_destroy(r.predictor);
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
