#include "engine/experiments/curve.h"

#include "engine/glpk/verify.h"
#include "engine/library/library_build.h"
#include "engine/library/own_ranker.h"
#include "engine/library/predictor.h"
#include "engine/library/training.h"
#include "engine/library/trial.h"
#include "engine/solve/posed.h"
#include "rbc/base/parallel.h"
#include "rbc/base/random.h"

#include <stdlib.h>

enum { USUAL_SIZES = 5, SIZE_FACTOR = 3 };

typedef struct {
    rbc_posed posed;
    rbc_predictor *predictor;
    rbc_own_ranker ranker;
} worker;

typedef struct {
    const rbc_curve_plan *plan;
    rbc_curve *curve;
    int64_t demands;
    uint64_t edition;
    worker *workers;
    int64_t most_cases[RBC_CURVE_ROOM]; /* per size */
    rbc_mean cases[RBC_CURVE_ROOM];     /* what the libraries had of those */

    /* The trial under way: one fold of one repeat, on its library. */
    int repeat, fold;
    uint64_t seed;
    const rbc_casebase *base;
    int64_t case_count;
    rbc_case_index *indexes[RBC_CURVE_ROOM][RBC_DISTANCES];
} measurement;

static rbc_limits limits_from_now(const rbc_curve_plan *plan, double seconds)
{
    return (rbc_limits){rbc_now() + (int64_t)(seconds * 1e9), rbc_watch_is_stopped, plan->watch};
}

static bool is_cancelled(const rbc_curve_plan *plan)
{
    return rbc_watch_is_stopped(plan->watch);
}

static bool goes_on(const rbc_curve_plan *plan, const char *stage, int64_t done, int64_t all)
{
    rbc_watch_report(plan->watch, done, all, "%s: %lld of %lld", stage, (long long)done + 1,
                     (long long)all);
    return !is_cancelled(plan);
}

static int fold_count(const rbc_curve_plan *plan)
{
    return plan->folds > 0 ? plan->folds : 1;
}

static bool is_in_trial(const measurement *m, int64_t d)
{
    return m->curve->folds[m->repeat * m->demands + d] == m->fold;
}

static rbc_vote vote_of(const rbc_curve_plan *plan, const rbc_curve_search *search)
{
    return rbc_vote_for(plan->retrieval, search->method, search->order);
}

/* A library's training and trial rest on all its demands, so a sample of it goes without. */
static bool is_whole(const measurement *m, int size)
{
    return size > 0 && m->most_cases[size] >= m->case_count;
}

/* What one cell asks of each demand. */
typedef struct {
    const rbc_curve_search *search;
    int size;
    int64_t steps;
    double seconds;
    rbc_trial_result trial;
} setting;

static rbc_status take_advice(const measurement *m, worker *w, const setting *s, rbc_task *task,
                              rbc_error *err)
{
    rbc_vote vote = vote_of(m->plan, s->search);
    const rbc_case_index *index = m->indexes[s->size][vote.distance];
    rbc_advice advice = rbc_predictor_advise(w->predictor, index, vote, w->posed.demand);
    advice = rbc_trial_filter(s->trial, advice, s->search->method, task, s->seconds);
    RBC_TRY(rbc_own_ranker_advise(&w->ranker, m->plan->catalog, m->plan->ranker, &advice, err));
    rbc_posed_advise(&w->posed, task, advice);
    return RBC_OK;
}

/* The time includes retrieval. */
static rbc_status try_demand(const measurement *m, worker *w, const setting *s, int64_t d,
                             rbc_attempt *out, rbc_error *err)
{
    rbc_posed *posed = &w->posed;
    int64_t start = rbc_now();
    RBC_TRY(rbc_pose(posed, m->plan->demands->items[d], err));
    rbc_task task = rbc_posed_task(posed);
    task.max_steps = s->steps;
    task.seed = m->seed;
    task.order = s->search->order;
    task.limits = limits_from_now(m->plan, s->seconds);
    if (s->size > 0)
        RBC_TRY(take_advice(m, w, s, &task, err));
    RBC_TRY(rbc_posed_solve(posed, &task, err));
    *out = (rbc_attempt){posed->answer.outcome, posed->answer.cost,
                         (double)(rbc_now() - start) * 1e-9};
    return RBC_OK;
}

static rbc_status find_optimum(void *context, int thread, int64_t d, rbc_error *err)
{
    measurement *m = context;
    const rbc_curve_plan *plan = m->plan;
    if (!goes_on(plan, "proving optima", d, m->demands))
        return RBC_OK;
    worker *w = &m->workers[thread];
    rbc_reference *reference = &m->curve->references[d];
    RBC_TRY(rbc_posed_prepare(&w->posed, err));
    static const rbc_curve_search exact = {.method = RBC_METHOD_EXACT};
    setting to_a_proof = {&exact, .steps = RBC_UNLIMITED, .seconds = plan->seconds};
    RBC_TRY(try_demand(m, w, &to_a_proof, d, &reference->exact, err));
    reference->outcome = reference->exact.outcome;
    reference->cost = reference->exact.cost;
    if (plan->catalog->items) /* which GLPK cannot pack */
        return RBC_OK;
    rbc_task task = rbc_posed_task(&w->posed);
    task.limits = limits_from_now(plan, plan->seconds);
    rbc_opinion opinion;
    RBC_TRY(rbc_glpk_verify(w->posed.model, &task, &w->posed.answer, &opinion, err));
    reference->verdict = opinion.verdict;
    return RBC_OK;
}

static void recall_training(void *context, rbc_exact *exact)
{
    const measurement *m = context;
    rbc_training_recall(m->base, m->plan->catalog, m->edition, exact);
}

/* Each cell starts with a fresh searcher, as a run of `rbc solve` would. */
static rbc_status renew_searcher(measurement *m, worker *w, setting *s, rbc_error *err)
{
    rbc_posed_forget(&w->posed);
    rbc_posed_set_trainer(&w->posed,
                          (rbc_trainer){is_whole(m, s->size) ? recall_training : NULL, m});
    if (is_whole(m, s->size))
        s->trial = rbc_trial_recall(m->base, m->edition);
    w->posed.method = s->search->method;
    return rbc_posed_prepare(&w->posed, err);
}

static rbc_status try_cell(void *context, int thread, int64_t cell, rbc_error *err)
{
    measurement *m = context;
    const rbc_curve_plan *plan = m->plan;
    worker *w = &m->workers[thread];
    if (!m->curve->cells[cell].attempts)
        return RBC_OK;
    rbc_attempt *attempts = m->curve->cells[cell].attempts + m->repeat * m->demands;
    rbc_curve_place place = rbc_curve_place_of(plan, m->curve, (int)cell);
    int64_t cells = m->curve->cell_count, trial = (int64_t)m->repeat * fold_count(plan) + m->fold;
    int64_t all = cells * fold_count(plan) * plan->repeats;
    double budget = plan->budgets[place.budget];
    setting s = {&plan->searches[place.search], place.size,
                 .steps = plan->is_timed ? RBC_UNLIMITED : (int64_t)budget,
                 .seconds = plan->is_timed ? budget : plan->seconds};
    RBC_TRY(renew_searcher(m, w, &s, err));
    for (int64_t d = 0; d < m->demands; d++) {
        if (!is_in_trial(m, d) || !goes_on(plan, "measuring", trial * cells + cell, all))
            continue;
        attempts[d].outcome = RBC_UNKNOWN;
        if (m->curve->references[d].outcome != RBC_INFEASIBLE)
            RBC_TRY(try_demand(m, w, &s, d, &attempts[d], err));
    }
    return RBC_OK;
}

static rbc_status open_worker(worker *w, const rbc_curve_plan *plan, rbc_error *err)
{
    RBC_TRY(rbc_posed_init(&w->posed, plan->catalog, plan->what_if, err));
    return rbc_predictor_create(plan->catalog, &w->predictor, err);
}

static void close_worker(worker *w)
{
    rbc_posed_clear(&w->posed);
    rbc_predictor_destroy(w->predictor);
    rbc_own_ranker_clear(&w->ranker);
}

/* A size that takes in the first library stands for the whole of each. A ranker is measured even
 * with no cases. */
static int choose_sizes(const rbc_curve_plan *plan, int64_t cases, int64_t *sizes)
{
    int64_t usual[USUAL_SIZES], size = cases;
    for (int k = USUAL_SIZES - 1; k >= 0; k--, size /= SIZE_FACTOR)
        usual[k] = size;
    const int64_t *wanted = plan->size_count > 0 ? plan->sizes : usual;
    int count = 0;
    sizes[count++] = 0;
    for (int k = 0; k < (plan->size_count > 0 ? plan->size_count : USUAL_SIZES) && cases > 0; k++) {
        size = wanted[k] < cases ? wanted[k] : INT64_MAX;
        if (size > sizes[count - 1])
            sizes[count++] = size;
    }
    if (count == 1 && plan->ranker.rank)
        sizes[count++] = cases > 0 ? 0 : INT64_MAX;
    return count;
}

static rbc_status make_cells(measurement *m, rbc_error *err)
{
    rbc_curve *curve = m->curve;
    curve->size_count = choose_sizes(m->plan, m->case_count, m->most_cases);
    int count = m->plan->search_count * curve->size_count * m->plan->budget_count;
    curve->cells = calloc(count, sizeof *curve->cells);
    if (!curve->cells)
        return rbc_no_memory(err);
    curve->cell_count = count;
    for (int cell = 0; cell < count; cell++) {
        rbc_curve_place place = rbc_curve_place_of(m->plan, curve, cell);
        if (place.size == 0 && m->plan->searches[place.search].order == RBC_ORDER_PUBLISHED)
            continue;
        curve->cells[cell].attempts =
            calloc(m->plan->repeats * m->demands + 1, sizeof(rbc_attempt));
        if (!curve->cells[cell].attempts)
            return rbc_no_memory(err);
    }
    return RBC_OK;
}

static rbc_status sample_library(measurement *m, rbc_error *err)
{
    const rbc_curve_plan *plan = m->plan;
    rbc_case_index *whole;
    rbc_status status = rbc_case_index_create(m->base, plan->catalog, NULL, &whole, err);
    for (int64_t d = 0; d < m->demands && status == RBC_OK; d++)
        if (is_in_trial(m, d) && rbc_case_index_recall(whole, plan->demands->items[d]))
            m->curve->references[d].built_library = true;
    rbc_case_index_destroy(whole);
    for (int k = 1; k < m->curve->size_count && status == RBC_OK; k++) {
        int64_t cases = m->case_count;
        cases = m->most_cases[k] < cases ? m->most_cases[k] : cases;
        rbc_mean_add(&m->cases[k], (double)cases);
        m->curve->sizes[k] = llround(m->cases[k].mean);
        for (int search = 0; search < plan->search_count && status == RBC_OK; search++) {
            rbc_case_index_options options = {
                true, cases, m->seed, .distance = vote_of(plan, &plan->searches[search]).distance};
            rbc_case_index **index = &m->indexes[k][options.distance];
            if (!*index)
                status = rbc_case_index_create(m->base, plan->catalog, &options, index, err);
        }
    }
    return status;
}

static rbc_status test_library(measurement *m, const rbc_casebase *base, rbc_error *err)
{
    m->base = base;
    m->case_count = rbc_usable_cases(base, m->edition);
    if (m->case_count == 0 && (m->plan->catalog->items || m->workers[0].posed.scenario.continuous))
        m->case_count = (int64_t)base->tables[RBC_SOLVED].count; /* these make no other cases */
    rbc_status status = m->curve->cells ? RBC_OK : make_cells(m, err);
    if (status == RBC_OK)
        status = sample_library(m, err);
    if (status == RBC_OK)
        status = rbc_parallel_for(m->plan->threads, m->curve->cell_count, try_cell, m, err);
    for (int k = 0; k < m->curve->size_count; k++) {
        for (int distance = 0; distance < RBC_DISTANCES; distance++) {
            rbc_case_index_destroy(m->indexes[k][distance]);
            m->indexes[k][distance] = NULL;
        }
    }
    m->base = NULL;
    return status;
}

/* Tests a fold on what `rbc library build` makes of the demands outside it. */
static rbc_status test_fold(measurement *m, rbc_error *err)
{
    const rbc_curve_plan *plan = m->plan;
    RBC_LOCAL_ARENA(arena);
    rbc_demand_list borrowed = {.items = RBC_TAKE(&arena, rbc_demand *, m->demands)};
    if (!borrowed.items)
        return rbc_no_memory(err);
    for (int64_t d = 0; d < m->demands; d++)
        if (!is_in_trial(m, d))
            borrowed.items[borrowed.count++] = plan->demands->items[d];
    RBC_LOCAL(rbc_casebase_clear) rbc_casebase base = {0};
    rbc_build_options options = {
        .memory = &base,
        .wanted = borrowed.count,
        .threads = plan->threads,
        .study = {.seconds = -1,
                  .seed = m->seed,
                  .what_if = plan->what_if,
                  .cancelled = rbc_watch_is_stopped,
                  .context = plan->watch},
    };
    rbc_build_report report;
    RBC_TRY(rbc_library_build(plan->catalog, &borrowed, &options, &report, err));
    return test_library(m, &base, err);
}

/* Each demand gets a fold at random. The folds' sizes differ by at most one. */
static rbc_status cross_validate(measurement *m, rbc_error *err)
{
    const rbc_curve_plan *plan = m->plan;
    int *folds = m->curve->folds + m->repeat * m->demands;
    rbc_random random = {m->seed};
    for (int64_t d = 0; d < m->demands; d++) {
        int64_t other = rbc_random_between(&random, 0, d);
        folds[d] = folds[other];
        folds[other] = (int)(d % plan->folds);
    }
    for (m->fold = 0; m->fold < plan->folds &&
                      goes_on(plan, "building the library of fold", m->fold, plan->folds);
         m->fold++)
        RBC_TRY(test_fold(m, err));
    return RBC_OK;
}

static rbc_status measure(measurement *m, rbc_error *err)
{
    const rbc_curve_plan *plan = m->plan;
    for (int t = 0; t < plan->threads; t++)
        RBC_TRY(open_worker(&m->workers[t], plan, err));
    m->curve->price_unit = m->workers[0].posed.scenario.price_unit;
    RBC_TRY(rbc_parallel_for(plan->threads, m->demands, find_optimum, m, err));
    for (; m->repeat < plan->repeats && !is_cancelled(plan); m->repeat++) {
        m->seed = plan->seed + m->repeat;
        RBC_TRY(plan->folds > 0 ? cross_validate(m, err) : test_library(m, plan->base, err));
    }
    return is_cancelled(plan) ? RBC_OK : rbc_curve_score(plan, m->curve, err);
}

rbc_status rbc_curve_run(const rbc_curve_plan *plan, rbc_curve *curve, rbc_error *err)
{
    measurement m = {
        .plan = plan,
        .curve = curve,
        .demands = (int64_t)plan->demands->count,
        .edition = rbc_catalog_edition(plan->catalog),
        .workers = calloc(plan->threads, sizeof *m.workers),
        .seed = plan->seed,
    };
    *curve = (rbc_curve){
        .references = calloc(m.demands + 1, sizeof *curve->references),
        .folds = calloc(plan->repeats * m.demands + 1, sizeof *curve->folds),
    };
    rbc_status status =
        m.workers && curve->references && curve->folds ? measure(&m, err) : rbc_no_memory(err);
    for (int t = 0; m.workers && t < plan->threads; t++)
        close_worker(&m.workers[t]);
    free(m.workers);
    return status;
}

void rbc_curve_clear(rbc_curve *curve)
{
    for (int cell = 0; cell < curve->cell_count; cell++)
        free(curve->cells[cell].attempts);
    free(curve->cells);
    free(curve->references);
    free(curve->folds);
    *curve = (rbc_curve){0};
}
