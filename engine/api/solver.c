#include "engine/api/solver.h"

#include "engine/api/idling.h"
#include "engine/api/questions.h"
#include "engine/glpk/verify.h"
#include "engine/questions/conflict_text.h"
#include "rbc/base/environment.h"
#include "search/packing/packing.h"

#include <math.h>
#include <stdlib.h>

rbc_status rbc_solver_new(const rbc_catalog *catalog, rbc_solver **out, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    rbc_solver *solver = *out = calloc(1, sizeof *solver);
    if (!solver)
        return rbc_no_memory(err);
    solver->catalog = catalog;
    rbc_options_init(&solver->settings, NULL, RBC_GROUP_SOLVER, catalog);
    solver->need = calloc(rbc_most_rows(&catalog->model) + 1, sizeof *solver->need);
    solver->counts = calloc(catalog->model.components + 1, sizeof *solver->counts);
    if (solver->need && solver->counts)
        return RBC_OK;
    rbc_solver_free(solver);
    *out = NULL;
    return rbc_no_memory(err);
}

static void forget_scenario(rbc_solver *solver)
{
    rbc_limited_searchers_clear(&solver->limited);
    rbc_searcher_clear(&solver->searcher);
    rbc_scenario_clear(&solver->scenario);
}

void rbc_solver_free(rbc_solver *solver)
{
    RBC_OWN_ENVIRONMENT;
    if (!solver)
        return;
    rbc_library_link_close(&solver->link);
    forget_scenario(solver);
    rbc_options_clear(&solver->settings);
    free(solver->need);
    free(solver->counts);
    free(solver);
}

rbc_status rbc_solver_set(rbc_solver *solver, const char *option, const char *value, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    rbc_status status = rbc_options_set(&solver->settings, option, value, err);
    if (status == RBC_OK && rbc_options_find(&solver->settings, option)->groups & RBC_GROUP_WHAT_IF)
        forget_scenario(solver);
    return status;
}

void rbc_solver_on_progress(rbc_solver *solver,
                            bool (*stop)(void *context, const rbc_progress *progress),
                            void *context)
{
    solver->stop = stop;
    solver->stop_context = context;
}

void rbc_solver_set_reject(rbc_solver *solver, bool (*reject)(void *context, const int64_t *counts),
                           void *context)
{
    solver->reject = reject;
    solver->reject_context = context;
}

rbc_status rbc_solver_set_library(rbc_solver *solver, rbc_library *library, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    if (library && library->catalog != solver->catalog)
        return rbc_fail(err, RBC_ERR_INPUT, "the library was opened for another catalogue");
    rbc_library_link_close(&solver->link);
    solver->searcher.is_trained = false;
    return library ? rbc_library_link_open(&solver->link, library, err) : RBC_OK;
}

static rbc_status check_combination(const rbc_solver *solver, rbc_error *err)
{
    const rbc_options *settings = &solver->settings;
    if (solver->catalog->items && !solver->reject)
        return rbc_packing_check(settings, err);
    if (solver->catalog->items)
        return rbc_fail(err, RBC_ERR_INPUT, "a reject callback cannot be used with items");
    if (!rbc_method_takes_order(settings->method, settings->order))
        return rbc_fail(err, RBC_ERR_INPUT, "that order needs the method cblr");
    if (solver->reject && settings->method != RBC_METHOD_CBLR &&
        settings->method != RBC_METHOD_DEEPENING)
        return rbc_fail(err, RBC_ERR_INPUT, "a reject callback needs the method cblr or deepening");
    if (solver->reject && (settings->maximize >= 0 || solver->catalog->origin))
        return rbc_fail(err, RBC_ERR_INPUT,
                        "a reject callback cannot be used with maximize or shifted variables");
    return rbc_solver_check_idling(solver, err);
}

rbc_status rbc_solver_prepare(rbc_solver *solver, rbc_error *err)
{
    rbc_status status = check_combination(solver, err);
    if (status == RBC_OK && !solver->scenario.model)
        status =
            rbc_scenario_init(&solver->scenario, solver->catalog, &solver->settings.what_if, err);
    if (status != RBC_OK)
        return status;
    solver->searcher.method = solver->settings.method;
    solver->searcher.model = solver->scenario.model;
    status = rbc_searcher_prepare(&solver->searcher, err);
    if (status == RBC_OK && !solver->searcher.is_trained)
        rbc_library_link_train(&solver->link, &solver->searcher);
    const rbc_options *settings = &solver->settings;
    if (status == RBC_OK)
        status = rbc_library_link_prepare(&solver->link,
                                          rbc_vote_for(settings->retrieval, settings->order),
                                          settings->method, settings->time_limit, err);
    return status;
}

static double rough_cost(const rbc_solver *solver, bool known, rbc_wide cost)
{
    rbc_number number;
    known = known && rbc_scenario_cost(&solver->scenario, cost, &number);
    return known ? rbc_number_to_double(number) : NAN;
}

static bool is_stopped(void *context)
{
    rbc_solver *solver = context;
    if (!solver->stopped) {
        const rbc_cost_bounds *bounds = &solver->bounds;
        rbc_progress progress = {.seconds = (double)(rbc_now() - solver->began) / 1e9,
                                 .cost = rough_cost(solver, bounds->found, bounds->cost),
                                 .bound = rough_cost(solver, bounds->bound > 0, bounds->bound)};
        RBC_HOST_ENVIRONMENT;
        solver->stopped = solver->stop(solver->stop_context, &progress);
    }
    return solver->stopped;
}

bool rbc_solver_rejects(void *context, const int64_t *counts)
{
    const rbc_solver *solver = context;
    RBC_HOST_ENVIRONMENT;
    return solver->reject(solver->reject_context, counts);
}

static rbc_limits limits_from(rbc_solver *solver, int64_t start)
{
    return (rbc_limits){.deadline = start + (int64_t)(solver->settings.time_limit * 1e9),
                        .cancelled = solver->stop ? is_stopped : NULL,
                        .context = solver};
}

static rbc_task make_task(rbc_solver *solver)
{
    rbc_method method = solver->settings.method;
    bool is_bounded = method == RBC_METHOD_GUIDED || method == RBC_METHOD_CBLR;
    return (rbc_task){.need = solver->need,
                      .budget = solver->scenario.budget,
                      .gap = solver->settings.gap,
                      .max_steps = is_bounded ? solver->settings.steps : RBC_UNLIMITED,
                      .seed = solver->settings.seed,
                      .spare_threads = is_bounded ? NULL : solver->spare_threads,
                      .order = solver->settings.order,
                      .limits = limits_from(solver, solver->began),
                      .reject = solver->reject ? rbc_solver_rejects : NULL,
                      .reject_context = solver};
}

static rbc_status take_advice(rbc_solver *solver, const rbc_demand *demand, rbc_task *task,
                              rbc_error *err)
{
    const rbc_options *settings = &solver->settings;
    rbc_vote vote = rbc_vote_for(settings->retrieval, settings->order);
    rbc_status status =
        settings->method == RBC_METHOD_CBLR
            ? rbc_library_link_advise(&solver->link, vote, demand, &task->advice, err)
            : rbc_library_link_advise_lazily(&solver->link, vote, demand, &task->advice, err);
    task->advised_need = solver->scenario.idling.plain_need;
    if (settings->what_if.price.count > 0)
        task->advice.forecast = NULL; /* its shadow prices are those of the catalogue */
    return status;
}

static bool is_as_given(const rbc_solver *solver)
{
    return solver->scenario.model == &solver->catalog->model &&
           solver->scenario.budget == RBC_NO_BUDGET && !solver->reject;
}

static rbc_status find_cheapest(rbc_solver *solver, rbc_task *task, rbc_answer *answer,
                                rbc_result **out, rbc_error *err)
{
    task->bounds = &solver->bounds;
    if (solver->catalog->items) {
        rbc_scenario posed = rbc_solver_posed(solver);
        rbc_packing packing = {&posed, &solver->settings, .demand = solver->demand};
        return rbc_library_link_pack(&solver->link, packing, is_as_given(solver), task, answer, out,
                                     err);
    }
    if (solver->settings.top > 0 || solver->settings.maximize >= 0)
        return rbc_answer_question(solver, task, answer, out, err);
    task->tracer = solver->tracer;
    rbc_status status = rbc_searcher_run(solver->current, task, answer, err);
    return status == RBC_OK ? rbc_result_create(&solver->scenario, answer, out, err) : status;
}

static rbc_status find_with_statistics(rbc_solver *solver, rbc_task *task, rbc_answer *answer,
                                       rbc_result **out, rbc_error *err)
{
    task->statistics = calloc(1, sizeof *task->statistics);
    rbc_status status =
        task->statistics ? find_cheapest(solver, task, answer, out, err) : rbc_no_memory(err);
    if (status == RBC_OK)
        (*out)->statistics = task->statistics;
    else
        free(task->statistics);
    task->statistics = NULL; /* a reason's searches do not count */
    return status;
}

static rbc_status verify_first(rbc_solver *solver, rbc_task task, const rbc_answer *answer,
                               rbc_result *first, rbc_error *err)
{
    first->verdict = RBC_VERDICT_INCONCLUSIVE;
    if (answer->outcome == RBC_UNBOUNDED)
        return RBC_OK;
    task.limits = limits_from(solver, rbc_now());
    rbc_opinion opinion;
    rbc_status status = rbc_glpk_verify(solver->current->model, &task, answer, &opinion, err);
    first->verdict = opinion.verdict;
    first->has_glpk_bound = opinion.bound != RBC_NO_BUDGET &&
                            rbc_scenario_cost(&solver->scenario, opinion.bound, &first->glpk_bound);
    if (status != RBC_OK || !first->has_amount || first->outcome != RBC_OPTIMAL ||
        first->verdict == RBC_VERDICT_REFUTES)
        return status;
    /* The most that can be had is a second claim: that one more cannot. */
    solver->need[solver->settings.maximize]++;
    rbc_answer none = {.outcome = RBC_INFEASIBLE, .counts = answer->counts};
    status = rbc_glpk_verify(solver->current->model, &task, &none, &opinion, err);
    if (opinion.verdict != RBC_VERDICT_AGREES)
        first->verdict = opinion.verdict;
    return status;
}

/* GLPK gets a time limit of its own. What it proves of the first rank holds for its ties. */
static rbc_status verify(rbc_solver *solver, const rbc_task *task, const rbc_answer *answer,
                         rbc_result *first, rbc_error *err)
{
    rbc_status status = verify_first(solver, *task, answer, first, err);
    for (rbc_result *result = first->next; result; result = result->next) {
        bool ties = rbc_number_compare(result->cost, first->cost) == 0;
        result->verdict = ties ? first->verdict : RBC_VERDICT_INCONCLUSIVE;
    }
    return status;
}

static void record_time(rbc_result *result, int64_t nanoseconds)
{
    do
        result->nanoseconds = nanoseconds;
    while ((result = result->next));
}

rbc_status rbc_solve(rbc_solver *solver, const rbc_demand *demand, rbc_result **out, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    *out = NULL;
    rbc_status status = rbc_solver_prepare(solver, err);
    if (status != RBC_OK)
        return status;
    solver->began = rbc_now();
    solver->stopped = false;
    solver->bounds = (rbc_cost_bounds){0};
    status = rbc_solver_pose(solver, demand, err);
    if (status != RBC_OK)
        return status;

    const rbc_options *settings = &solver->settings;
    rbc_task task = make_task(solver);
    status = take_advice(solver, demand, &task, err);
    if (status != RBC_OK)
        return status;
    rbc_answer answer = {.counts = solver->counts};
    rbc_result *first = NULL;
    status = settings->stats ? find_with_statistics(solver, &task, &answer, &first, err)
                             : find_cheapest(solver, &task, &answer, &first, err);
    if (status == RBC_OK)
        status = rbc_solver_add_levels(solver, first, err);
    if (status == RBC_OK)
        status = rbc_library_link_check(&solver->link, err);
    if (status == RBC_OK && settings->maximize < 0 && settings->top == 0 && !solver->catalog->items)
        status = rbc_library_link_report(&solver->link, demand, &answer, is_as_given(solver), err);
    if (status == RBC_OK)
        record_time(first, rbc_now() - solver->began);
    if (status == RBC_OK && settings->reason && first->outcome == RBC_INFEASIBLE &&
        !first->reason) {
        rbc_scenario posed = rbc_solver_posed(solver);
        status = rbc_conflict_text(&posed, demand, &task, &first->reason, &first->conflict, err);
    }
    if (status == RBC_OK && settings->verify)
        status = verify(solver, &task, &answer, first, err);
    if (status == RBC_OK)
        *out = first;
    else
        rbc_result_free(first);
    return status;
}
