#include "engine/api/solver.h"

#include "engine/questions/questions.h"
#include "engine/solve/features.h"
#include "engine/solve/trace.h"
#include "rbc/base/environment.h"
#include "rbc/model/catalog_store.h"
#include "rbc/model/extent.h"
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
    return RBC_OK;
}

void rbc_solver_free(rbc_solver *solver)
{
    RBC_OWN_ENVIRONMENT;
    if (!solver)
        return;
    rbc_library_link_close(&solver->link);
    rbc_posed_clear(&solver->posed);
    rbc_options_clear(&solver->settings);
    free(solver->in_use);
    rbc_text_clear(&solver->inputs);
    rbc_sign_notes_clear(&solver->signs);
    free(solver);
}

rbc_status rbc_solver_set(rbc_solver *solver, const char *option, const char *value, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    rbc_status status = rbc_set_solver_option(&solver->settings, option, value, err);
    if (status == RBC_OK && rbc_options_find(&solver->settings, option)->groups & RBC_GROUP_WHAT_IF)
        rbc_posed_clear(&solver->posed);
    solver->has_new_options = true;
    solver->is_prepared = false;
    return status;
}

void rbc_solver_on_note(rbc_solver *solver, void (*note)(void *context, const char *note),
                        void *context)
{
    rbc_options_on_note(&solver->settings, note, context);
}

unsigned rbc_solver_extras(const rbc_solver *solver)
{
    const rbc_options *settings = &solver->settings;
    return rbc_question_extras(settings) | (settings->verify ? RBC_EXTRA_GLPK : 0) |
           (settings->sensitivity ? RBC_EXTRA_SENSITIVITY : 0) |
           (settings->what_if.idle.count > 0 ? RBC_EXTRA_RUNNING : 0) |
           (solver->catalog->items ? RBC_EXTRA_LOADS : 0) |
           (rbc_has_divisible(solver->catalog, &settings->what_if) ? RBC_EXTRA_EXACT : 0) |
           (settings->stats ? RBC_EXTRA_STATS : 0) |
           (settings->have.count > 0 ? RBC_EXTRA_GIVEN : 0);
}

const char *rbc_solver_extra(const rbc_solver *solver, size_t k)
{
    unsigned extras = rbc_solver_extras(solver);
    for (int bit = 0; rbc_extra_names[bit]; bit++)
        if (extras >> bit & 1 && k-- == 0)
            return rbc_extra_names[bit];
    return NULL;
}

void rbc_solver_on_progress(rbc_solver *solver,
                            bool (*stop)(void *context, const rbc_progress *progress),
                            void *context)
{
    solver->stopper = (rbc_stopper){stop, context};
}

void rbc_solver_set_reject(rbc_solver *solver, bool (*reject)(void *context, const int64_t *counts),
                           void *context)
{
    solver->is_prepared &= solver->reject == reject;
    solver->reject = reject;
    solver->reject_context = context;
}

void rbc_solver_set_ranker(rbc_solver *solver, rbc_rank_function *rank, void *context)
{
    solver->is_prepared &= !rank == !solver->settings.ranker.rank;
    rbc_options_set_ranker(&solver->settings, rank, context);
}

rbc_status rbc_solver_set_library(rbc_solver *solver, rbc_library *library, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    if (library && library->catalog != solver->catalog)
        return rbc_fail(err, RBC_ERR_INPUT, "the library was opened for another catalogue");
    rbc_library_link_close(&solver->link);
    solver->is_prepared = false;
    rbc_library_link_open(&solver->link, library);
    rbc_posed_set_trainer(&solver->posed, rbc_library_link_trainer(&solver->link));
    return RBC_OK;
}

static unsigned features_of(const rbc_solver *solver)
{
    const rbc_options *settings = &solver->settings;
    const rbc_library *library = solver->link.library;
    return rbc_features_of(solver->catalog, &settings->what_if, settings->order) |
           rbc_question_features(settings) | (settings->verify ? RBC_WITH_VERIFY : 0) |
           (settings->sensitivity ? RBC_WITH_SENSITIVITY : 0) |
           (library && library->learns ? RBC_WITH_LEARN : 0) |
           (settings->trace ? RBC_WITH_TRACE : 0) | (settings->ranker.rank ? RBC_WITH_RANKER : 0) |
           (settings->have.count > 0 ? RBC_WITH_CHECK : 0) | (solver->reject ? RBC_WITH_REJECT : 0);
}

static rbc_status find_subtotal(rbc_solver *solver, rbc_error *err)
{
    const char *heading = solver->settings.subtotal;
    const rbc_names *texts = &solver->catalog->store->text.headings;
    solver->subtotal = heading ? rbc_names_match(texts, heading) : -1;
    if (!heading || solver->subtotal >= 0)
        return RBC_OK;
    rbc_error cause;
    rbc_error_unknown(&cause, "text column", heading, (const char *const *)texts->names,
                      texts->count);
    return rbc_fail(err, RBC_ERR_INPUT, "--subtotal: %s", cause.message);
}

/* Only after a change, which spares a batch of tiny demands its cost. */
static rbc_status follow_settings(rbc_solver *solver, rbc_error *err)
{
    const rbc_options *settings = &solver->settings;
    rbc_posed *posed = &solver->posed;
    RBC_TRY(rbc_features_check(settings->method, features_of(solver), err));
    if (settings->order == RBC_ORDER_PUBLISHED && !solver->link.library && !settings->ranker.rank)
        return rbc_fail(
            err, RBC_ERR_INPUT,
            "--order published follows a library's ranking, so it needs --library FILE");
    RBC_TRY(rbc_question_check(settings, err));
    RBC_TRY(rbc_list_in_use(settings, &solver->in_use, err));
    rbc_text_clear(&solver->inputs);
    rbc_inputs_add(&solver->inputs, settings->from);
    rbc_inputs_add(&solver->inputs, solver->link.library ? solver->link.library->path : NULL);
    if (solver->has_new_options && rbc_options_given(settings, "steps") &&
        !rbc_method_can(settings->method, RBC_WITH_STEPS))
        rbc_note(&settings->notes, "--steps limits only the methods guided and cblr");
    solver->has_new_options = false;
    RBC_TRY(find_subtotal(solver, err));
    if (!posed->catalog) {
        RBC_TRY(rbc_posed_init(posed, solver->catalog, &settings->what_if, err));
        rbc_posed_set_trainer(posed, rbc_library_link_trainer(&solver->link));
    }
    posed->method = settings->method;
    RBC_TRY(rbc_posed_prepare(posed, err));
    solver->is_prepared = true;
    return RBC_OK;
}

rbc_status rbc_solver_prepare(rbc_solver *solver, rbc_error *err)
{
    const rbc_options *settings = &solver->settings;
    if (!solver->is_prepared)
        RBC_TRY(follow_settings(solver, err));
    if (!solver->link.library)
        return RBC_OK;
    return rbc_library_link_prepare(
        &solver->link, rbc_vote_for(settings->retrieval, settings->method, settings->order),
        settings->method, settings->time_limit, err);
}

static double rough_cost(const rbc_solver *solver, bool known, rbc_wide cost)
{
    rbc_number number;
    known = known && rbc_posed_cost(&solver->posed, cost, &number);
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
        solver->stopped = solver->stopper.stop(solver->stopper.context, &progress);
    }
    return solver->stopped;
}

static bool is_rejected(void *context, const int64_t *counts)
{
    const rbc_solver *solver = context;
    RBC_HOST_ENVIRONMENT;
    return solver->reject(solver->reject_context, counts);
}

static rbc_limits limits_from(rbc_solver *solver, int64_t start)
{
    return (rbc_limits){.deadline = start + (int64_t)(solver->settings.time_limit * 1e9),
                        .cancelled = solver->stopper.stop ? is_stopped : NULL,
                        .context = solver};
}

/* A reader has done this for the demands that it made. */
static rbc_status note_signs(rbc_solver *solver, const rbc_demand *demand, rbc_error *err)
{
    if (!solver->signs.is_noted) {
        rbc_sign_notes_clear(&solver->signs);
        RBC_TRY(rbc_sign_notes_init(&solver->signs, solver->catalog, err));
    }
    rbc_sign_notes_check(&solver->signs, demand, &solver->settings.notes);
    return RBC_OK;
}

/* Starts the clock, and poses the demand. */
static rbc_status begin(rbc_solver *solver, const rbc_demand *demand, rbc_task *task,
                        rbc_error *err)
{
    const rbc_options *settings = &solver->settings;
    RBC_TRY(rbc_solver_prepare(solver, err));
    solver->began = rbc_now();
    solver->stopped = false;
    solver->bounds = (rbc_cost_bounds){0};
    RBC_TRY(rbc_pose(&solver->posed, demand, err));
    if (demand->is_set_in_code && settings->notes.write)
        RBC_TRY(note_signs(solver, demand, err));
    *task = rbc_posed_task(&solver->posed);
    if (rbc_method_can(settings->method, RBC_WITH_STEPS))
        task->max_steps = settings->steps;
    else
        task->spare_threads = solver->spare_threads;
    task->gap = settings->gap;
    task->seed = settings->seed;
    task->order = settings->order;
    task->limits = limits_from(solver, solver->began);
    task->reject = solver->reject ? is_rejected : NULL;
    task->reject_context = solver;
    return RBC_OK;
}

static rbc_status ask(rbc_solver *solver, const rbc_question *question, rbc_task *task,
                      rbc_result **out, rbc_error *err)
{
    task->bounds = &solver->bounds;
    if (!solver->settings.stats)
        return rbc_ask(&solver->posed, question, task, out, err);
    task->statistics = calloc(1, sizeof *task->statistics);
    rbc_status status =
        task->statistics ? rbc_ask(&solver->posed, question, task, out, err) : rbc_no_memory(err);
    if (status == RBC_OK)
        (*out)->statistics = task->statistics;
    else
        free(task->statistics);
    task->statistics = NULL; /* a reason's searches do not count */
    return status;
}

/* A search that was stopped is incomplete, so its trace replaces no other. */
static rbc_status ask_with_trace(rbc_solver *solver, const rbc_question *question, rbc_task *task,
                                 rbc_result **out, rbc_error *err)
{
    const char *path = solver->settings.trace;
    const char *library = solver->link.library ? solver->link.library->path : NULL;
    RBC_TRY(rbc_output_spare_inputs(path, &library, 1, err));
    rbc_trace *trace;
    rbc_status status = rbc_trace_open(path, &solver->posed, &task->tracer, &trace, err);
    if (status == RBC_OK)
        status = ask(solver, question, task, out, err);
    if (status == RBC_OK)
        status = rbc_trace_commit(trace, !solver->stopped, &solver->settings.notes, err);
    task->tracer = (rbc_tracer){0};
    rbc_trace_close(trace);
    return status;
}

static rbc_status complete(const rbc_solver *solver, rbc_result *first, rbc_error *err)
{
    int64_t nanoseconds = rbc_now() - solver->began, rank = 0;
    unsigned extras = rbc_solver_extras(solver);
    rbc_result *result = first;
    do {
        result->nanoseconds = nanoseconds;
        result->extras = extras;
        result->subtotal = solver->subtotal;
        if (extras & RBC_EXTRA_RANK && result->has_cost)
            result->rank = ++rank;
        if (!rbc_inputs_copy(&result->inputs, &solver->inputs))
            return rbc_no_memory(err);
    } while ((result = result->next));
    return RBC_OK;
}

static rbc_status explain(const rbc_solver *solver, const rbc_task *task, rbc_result *result,
                          rbc_error *err)
{
    unsigned features = features_of(solver);
    bool may_allow_short =
        !(features & (RBC_WITH_SHORT | RBC_WITH_CHECK)) &&
        rbc_features_check(solver->settings.method, features | RBC_WITH_SHORT, NULL) == RBC_OK;
    return rbc_explain(&solver->posed, task, may_allow_short, result, err);
}

static rbc_status solve(rbc_solver *solver, const rbc_demand *demand, rbc_result **out,
                        rbc_error *err)
{
    const rbc_options *settings = &solver->settings;
    rbc_task task;
    RBC_TRY(begin(solver, demand, &task, err));
    const rbc_claim *claims = NULL;
    rbc_question question = {settings->top,
                             settings->objectives,
                             settings->tradeoff,
                             settings->allow_short,
                             solver->in_use,
                             settings->max_changes,
                             settings->verify ? &claims : NULL};
    RBC_TRY(rbc_library_link_begin(&solver->link, settings, &solver->posed, &task, err));
    RBC_TRY((settings->trace ? ask_with_trace : ask)(solver, &question, &task, out, err));
    RBC_TRY(rbc_library_link_finish(&solver->link, settings, &solver->posed, &task, err));
    RBC_TRY(complete(solver, *out, err));
    if (settings->reason && (*out)->outcome == RBC_INFEASIBLE && !(*out)->reason)
        RBC_TRY(explain(solver, &task, *out, err));
    if (settings->sensitivity && (*out)->outcome == RBC_OPTIMAL) {
        task.limits =
            limits_from(solver, rbc_now()); /* like GLPK, it gets a time limit of its own */
        RBC_TRY(rbc_find_sensitivity(&solver->posed, &task, *out, err));
    }
    if (!settings->verify)
        return RBC_OK;
    task.limits = limits_from(solver, rbc_now()); /* GLPK gets a time limit of its own */
    return rbc_verify(&solver->posed, claims, &task, *out, err);
}

static rbc_status keep_if_ok(rbc_status status, rbc_result **out)
{
    if (status != RBC_OK) {
        rbc_result_free(*out);
        *out = NULL;
    }
    return status;
}

rbc_status rbc_solver_complete(const rbc_solver *solver, rbc_result **result, rbc_error *err)
{
    (*result)->extras = rbc_solver_extras(solver);
    bool is_copied = rbc_inputs_copy(&(*result)->inputs, &solver->inputs);
    return keep_if_ok(is_copied ? RBC_OK : rbc_no_memory(err), result);
}

static rbc_status list_given_counts(const rbc_solver *solver, rbc_number *counts, rbc_error *err)
{
    const rbc_edits *have = &solver->settings.have;
    for (const rbc_edit *edit = have->items; edit < have->items + have->count; edit++) {
        if (counts[edit->component].numerator > 0)
            return rbc_fail(err, RBC_ERR_INPUT, "--have: '%s' is given twice",
                            solver->catalog->component_names[edit->component]);
        counts[edit->component] = edit->value;
    }
    return RBC_OK;
}

/* A valid configuration is also a check on the search. */
static rbc_status compare_with_given(rbc_result *best, rbc_error *err)
{
    const rbc_result *given = best->given;
    best->has_saving =
        best->has_cost && rbc_number_add(given->cost, rbc_number_negate(best->cost), &best->saving);
    if (given->outcome != RBC_FEASIBLE)
        return RBC_OK;
    if (best->has_saving && best->saving.numerator < 0)
        best->saving = rbc_number_whole(0); /* the search ended short of the given one */
    if (best->outcome == RBC_INFEASIBLE ||
        (best->has_bound && rbc_number_compare(given->cost, best->bound) < 0))
        return rbc_fail(err, RBC_ERR_INTERNAL,
                        "the given configuration disproves the search; this is a bug in rbc");
    return RBC_OK;
}

/* `whole` is NULL for the option "have". */
static rbc_status check(rbc_solver *solver, const rbc_demand *demand, const int64_t *whole,
                        rbc_result **out, rbc_error *err)
{
    RBC_LOCAL_ARENA(arena);
    rbc_number *counts = RBC_TAKE(&arena, rbc_number, solver->catalog->model.components);
    if (!counts)
        return rbc_no_memory(err);
    for (int32_t j = 0; j < solver->catalog->model.components; j++)
        counts[j] = rbc_number_whole(whole ? whole[j] : 0);
    if (!whole)
        RBC_TRY(list_given_counts(solver, counts, err));
    rbc_task task;
    unsigned questions =
        RBC_WITH_TOP | RBC_WITH_MAXIMIZE | RBC_WITH_SENSITIVITY; /* which only a solve asks */
    unsigned features = (features_of(solver) & ~questions) | RBC_WITH_CHECK;
    RBC_TRY(rbc_features_check(solver->settings.method, features, err));
    RBC_TRY(begin(solver, demand, &task, err));
    RBC_TRY(keep_if_ok(rbc_check_counts(&solver->posed, &task, counts, out, err), out));
    RBC_TRY(rbc_solver_complete(solver, out, err));
    (*out)->extras &= RBC_EXTRA_RUNNING | RBC_EXTRA_LOADS | RBC_EXTRA_EXACT;
    return RBC_OK;
}

static rbc_status check_and_solve(rbc_solver *solver, const rbc_demand *demand, rbc_result **out,
                                  rbc_error *err)
{
    rbc_result *given = NULL;
    rbc_status status = check(solver, demand, NULL, &given, err);
    if (status == RBC_OK)
        status = solve(solver, demand, out, err);
    if (status != RBC_OK) {
        rbc_result_free(given);
        return status;
    }
    (*out)->given = given;
    return compare_with_given(*out, err);
}

rbc_status rbc_solve(rbc_solver *solver, const rbc_demand *demand, rbc_result **out, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    *out = NULL;
    bool checks = solver->settings.have.count > 0;
    return keep_if_ok((checks ? check_and_solve : solve)(solver, demand, out, err), out);
}

rbc_status rbc_check(rbc_solver *solver, const rbc_demand *demand, const int64_t *counts,
                     rbc_result **out, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    *out = NULL;
    return check(solver, demand, counts, out, err);
}
