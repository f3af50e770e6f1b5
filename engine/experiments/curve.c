#include "engine/experiments/curve.h"

#include "engine/glpk/sparse_lp.h"
#include "engine/glpk/verify.h"
#include "engine/library/library_link.h"
#include "engine/library/training.h"
#include "rbc/base/parallel.h"

#include <stdlib.h>

typedef struct {
    rbc_answer answer; /* without its counts */
    double seconds;
} attempt;

typedef struct {
    rbc_searcher searcher;
    rbc_predictor *predictor;
    rbc_wide *need;
    int64_t *counts;
} worker;

typedef struct {
    const rbc_curve_plan *plan;
    rbc_curve *curve;
    int64_t demands, cells;
    worker *workers;
    rbc_case_index **indexes; /* per size */
    attempt *attempts;        /* per cell and then for `exact`, a row of demands */
} measurement;

static rbc_limits limits_from_now(const rbc_curve_plan *plan)
{
    return (rbc_limits){rbc_now() + (int64_t)(plan->seconds * 1e9), plan->cancelled, NULL};
}

static bool goes_on(const rbc_curve_plan *plan, const char *stage, int64_t done, int64_t all)
{
    if (plan->progress)
        plan->progress(stage, done, all);
    return !plan->cancelled || !plan->cancelled(NULL);
}

/* The time includes retrieval. `index` may be NULL. */
static rbc_status try_demand(const rbc_curve_plan *plan, worker *w, const rbc_demand *demand,
                             const rbc_case_index *index, rbc_task *task, attempt *out,
                             rbc_error *err)
{
    rbc_status status = rbc_searcher_prepare(&w->searcher, err);
    int64_t start = rbc_now();
    task->need = w->need;
    task->budget = RBC_NO_BUDGET;
    task->sparse = &rbc_glpk_sparse_solver;
    task->seed = plan->seed;
    task->limits = limits_from_now(plan);
    if (index)
        task->advice =
            rbc_predictor_advise(w->predictor, index, rbc_method_vote(plan->method), demand);
    out->answer.counts = w->counts;
    if (status == RBC_OK)
        status = rbc_demand_scale(demand, w->need, err);
    if (status == RBC_OK)
        status = rbc_searcher_run(&w->searcher, task, &out->answer, err);
    out->seconds = (double)(rbc_now() - start) * 1e-9;
    return status;
}

static rbc_status find_optimum(void *context, int thread, int64_t d, rbc_error *err)
{
    measurement *m = context;
    if (!goes_on(m->plan, "proving optima", d, m->demands))
        return RBC_OK;
    attempt *exact = &m->attempts[m->cells * m->demands + d];
    rbc_reference *reference = &m->curve->references[d];
    rbc_task task = {.max_steps = RBC_UNLIMITED};
    rbc_status status = try_demand(m->plan, &m->workers[thread], m->plan->demands->items[d], NULL,
                                   &task, exact, err);
    reference->outcome = exact->answer.outcome;
    reference->cost = exact->answer.cost;
    task.limits = limits_from_now(m->plan);
    if (status != RBC_OK)
        return status;
    rbc_opinion opinion;
    status = rbc_glpk_verify(&m->plan->catalog->model, &task, &exact->answer, &opinion, err);
    reference->verdict = opinion.verdict;
    return status;
}

/* Each cell starts with a fresh searcher, as a run of `rbc solve` would. A library's training rests
 * on all its demands, so a sample of it goes without. */
static rbc_status try_cell(void *context, int thread, int64_t cell, rbc_error *err)
{
    measurement *m = context;
    const rbc_curve_plan *plan = m->plan;
    worker *w = &m->workers[thread];
    rbc_searcher_clear(&w->searcher);
    w->searcher.method = plan->method;
    rbc_status status = rbc_searcher_prepare(&w->searcher, err);
    int64_t size = plan->sizes[cell / plan->step_count];
    if (w->searcher.exact && size > 0 && (size_t)size == plan->base->tables[RBC_CASES].count)
        rbc_training_recall(plan->base, rbc_catalog_edition(plan->catalog), w->searcher.exact);
    for (int64_t d = 0;
         d < m->demands && status == RBC_OK && goes_on(plan, "measuring", cell, m->cells); d++) {
        rbc_task task = {.max_steps = plan->steps[cell % plan->step_count]};
        attempt *out = &m->attempts[cell * m->demands + d];
        out->answer.outcome = RBC_UNKNOWN;
        if (m->curve->references[d].outcome != RBC_INFEASIBLE)
            status = try_demand(plan, w, plan->demands->items[d],
                                m->indexes[cell / plan->step_count], &task, out, err);
    }
    return status;
}

static rbc_status score_demand(measurement *m, int64_t d, rbc_error *err)
{
    rbc_reference *reference = &m->curve->references[d];
    for (int64_t cell = 0; cell < m->cells; cell++) {
        const rbc_answer *answer = &m->attempts[cell * m->demands + d].answer;
        if (!rbc_outcome_has_counts(answer->outcome) ||
            (rbc_outcome_has_counts(reference->outcome) && answer->cost >= reference->cost))
            continue;
        if (reference->outcome == RBC_OPTIMAL)
            return rbc_fail(err, RBC_ERR_INTERNAL,
                            "demand '%s': a proved optimum was beaten; this is a bug in rbc",
                            m->plan->demands->items[d]->name);
        reference->outcome = RBC_FEASIBLE;
        reference->cost = answer->cost;
    }
    for (int64_t cell = 0; cell <= m->cells && rbc_outcome_has_counts(reference->outcome); cell++) {
        const attempt *tried = &m->attempts[cell * m->demands + d];
        rbc_score_add(cell < m->cells ? &m->curve->scores[cell] : &m->curve->exact, &tried->answer,
                      reference->cost, tried->seconds);
    }
    return RBC_OK;
}

static rbc_status open_worker(worker *w, const rbc_catalog *catalog, rbc_error *err)
{
    w->searcher = (rbc_searcher){.method = RBC_METHOD_EXACT, .model = &catalog->model};
    w->need = calloc(catalog->model.resources + 1, sizeof *w->need);
    w->counts = calloc(catalog->model.components + 1, sizeof *w->counts);
    return w->need && w->counts ? rbc_predictor_create(catalog, &w->predictor, err)
                                : rbc_no_memory(err);
}

static void close_worker(worker *w)
{
    rbc_searcher_clear(&w->searcher);
    rbc_predictor_destroy(w->predictor);
    free(w->need);
    free(w->counts);
}

static rbc_status sample_library(measurement *m, rbc_error *err)
{
    const rbc_curve_plan *plan = m->plan;
    rbc_case_index *whole;
    rbc_status status = rbc_case_index_create(plan->base, plan->catalog, NULL, &whole, err);
    for (int64_t d = 0; d < m->demands && status == RBC_OK; d++)
        m->curve->references[d].built_library =
            rbc_case_index_recall(whole, plan->demands->items[d]);
    rbc_case_index_destroy(whole);
    for (int k = 0; k < plan->size_count && status == RBC_OK; k++) {
        rbc_case_index_options options = {
            .sample = true, .most_cases = plan->sizes[k], .seed = plan->seed};
        if (plan->sizes[k] > 0)
            status =
                rbc_case_index_create(plan->base, plan->catalog, &options, &m->indexes[k], err);
    }
    return status;
}

static rbc_status measure(measurement *m, rbc_error *err)
{
    const rbc_curve_plan *plan = m->plan;
    rbc_status status = sample_library(m, err);
    for (int t = 0; t < plan->threads && status == RBC_OK; t++)
        status = open_worker(&m->workers[t], plan->catalog, err);
    if (status == RBC_OK)
        status = rbc_parallel_for(plan->threads, m->demands, find_optimum, m, err);
    if (status == RBC_OK)
        status = rbc_parallel_for(plan->threads, m->cells, try_cell, m, err);
    bool is_whole = goes_on(plan, "scoring", 0, 1);
    for (int64_t d = 0; d < m->demands && status == RBC_OK && is_whole; d++)
        status = score_demand(m, d, err);
    return status;
}

rbc_status rbc_curve_measure(const rbc_curve_plan *plan, rbc_curve *curve, rbc_error *err)
{
    measurement m = {
        .plan = plan,
        .curve = curve,
        .demands = (int64_t)plan->demands->count,
        .cells = plan->size_count * plan->step_count,
        .workers = calloc(plan->threads, sizeof *m.workers),
        .indexes = calloc(plan->size_count, sizeof(rbc_case_index *)),
    };
    m.attempts = calloc((m.cells + 1) * m.demands + 1, sizeof *m.attempts);
    *curve = (rbc_curve){
        .references = calloc(m.demands + 1, sizeof *curve->references),
        .scores = calloc(m.cells, sizeof *curve->scores),
    };
    rbc_status status = m.workers && m.indexes && m.attempts && curve->references && curve->scores
                            ? measure(&m, err)
                            : rbc_no_memory(err);
    for (int t = 0; m.workers && t < plan->threads; t++)
        close_worker(&m.workers[t]);
    for (int k = 0; m.indexes && k < plan->size_count; k++)
        rbc_case_index_destroy(m.indexes[k]);
    free(m.workers);
    free(m.indexes);
    free(m.attempts);
    return status;
}

void rbc_curve_clear(rbc_curve *curve)
{
    free(curve->references);
    free(curve->scores);
    *curve = (rbc_curve){0};
}
