#include "engine/api/questions.h"

#include "engine/api/idling.h"
#include "engine/questions/maximize.h"
#include "engine/questions/top.h"
#include "rbc/model/configuration.h"

#include <stdlib.h>
#include <string.h>

struct question {
    rbc_solver *solver;
    rbc_result **end, *last;
    rbc_answer peak; /* the configuration with the most of the resource to maximize, if any */
    bool peak_is_proved;
};

static rbc_status add_amount(const struct question *question, const int64_t *counts,
                             rbc_result *result, rbc_error *err)
{
    const rbc_scenario *scenario = &question->solver->scenario;
    int32_t resource = question->solver->settings.maximize;
    rbc_wide amount;
    result->has_amount = rbc_net_amount(scenario->model, counts, resource, &amount) &&
                         rbc_scenario_amount(scenario, resource, amount, &result->amount);
    if (!question->peak_is_proved)
        result->outcome = RBC_FEASIBLE;
    return result->has_amount ? RBC_OK
                              : rbc_fail(err, RBC_ERR_RANGE, "the amount has too many digits");
}

static rbc_status add_result(void *context, const rbc_answer *answer, rbc_error *err)
{
    struct question *question = context;
    rbc_answer given = *answer;
    bool has_peak = question->peak.outcome == RBC_FEASIBLE;
    if (has_peak && answer->outcome == RBC_INFEASIBLE)
        return rbc_fail(err, RBC_ERR_INTERNAL, "two searches disagree; this is a bug in rbc");
    if (has_peak && answer->outcome == RBC_UNKNOWN) {
        given.outcome = RBC_FEASIBLE;
        given.counts = question->peak.counts;
        given.cost = question->peak.cost;
    }
    given.steps += has_peak ? question->peak.steps : 0;
    rbc_status status = rbc_result_create(&question->solver->scenario, &given, question->end, err);
    if (status != RBC_OK)
        return status;
    question->last = *question->end;
    question->end = &question->last->next;
    return has_peak ? add_amount(question, given.counts, question->last, err) : RBC_OK;
}

static rbc_status list_cheapest(struct question *question, const rbc_task *task, rbc_answer *answer,
                                rbc_error *err)
{
    rbc_solver *solver = question->solver;
    if (solver->settings.top == 0) {
        rbc_status status = rbc_searcher_run(solver->current, task, answer, err);
        return status == RBC_OK ? add_result(question, answer, err) : status;
    }
    rbc_ranks ranks = {.wanted = solver->settings.top, .report = add_result, .context = question};
    rbc_status status = rbc_top(solver->current, task, &ranks, answer, err);
    if (status == RBC_OK)
        question->last->cut_short = ranks.cut_short;
    return status;
}

static rbc_status list_for_most(struct question *question, rbc_task task, rbc_answer *answer,
                                rbc_error *err)
{
    rbc_solver *solver = question->solver;
    rbc_answer *peak = &question->peak;
    rbc_maximum maximum = {solver->settings.maximize, solver->need, RBC_NO_CEILING};
    rbc_status status = rbc_maximize(solver->current->model, &task, &maximum, peak, err);
    if (status != RBC_OK)
        return status;
    if (peak->outcome != RBC_FEASIBLE) {
        *answer = (rbc_answer){.outcome = peak->outcome,
                               .counts = answer->counts,
                               .bound = peak->bound,
                               .steps = peak->steps};
        return add_result(question, answer, err);
    }
    status =
        rbc_solver_settle_maximum(solver, &task, &maximum, peak, &question->peak_is_proved, err);
    if (status != RBC_OK)
        return status;
    task.advice.start = peak->counts;
    return list_cheapest(question, &task, answer, err);
}

rbc_status rbc_answer_question(rbc_solver *solver, const rbc_task *task, rbc_answer *answer,
                               rbc_result **out, rbc_error *err)
{
    struct question question = {.solver = solver, .end = out, .peak.outcome = RBC_UNKNOWN};
    if (solver->settings.maximize < 0)
        return list_cheapest(&question, task, answer, err);
    question.peak.counts = calloc(solver->catalog->model.components + 1, sizeof(int64_t));
    rbc_status status =
        question.peak.counts ? list_for_most(&question, *task, answer, err) : rbc_no_memory(err);
    free(question.peak.counts);
    return status;
}
