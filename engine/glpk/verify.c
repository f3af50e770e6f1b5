#include "engine/glpk/verify.h"

#include "engine/glpk/cheaper.h"
#include "rbc/model/catalog.h"
#include "rbc/model/configuration.h"
#include "rbc/model/pieces.h"

#include <math.h>

#define DEFAULT_NANOSECONDS INT64_C(60000000000)
#define NO_POINT RBC_WIDE_MAX
/* Fractional costs have no step between them, so GLPK looks for one this much lower. */
#define LEAST_SAVING 1e-6

typedef struct {
    const rbc_model *model;
    const rbc_task *task;
    const rbc_answer *answer;
    const rbc_glpk_question *question;
    rbc_wide *net;   /* scratch, per resource */
    int64_t *best;   /* GLPK's cheapest valid configuration */
    rbc_wide cost;   /* of that, or NO_POINT */
    bool was_misled; /* it pruned by a point that is not valid */
} review;

/* NO_POINT if they are not valid. */
static rbc_wide recounted_cost(const review *r, const int64_t *counts)
{
    rbc_wide cost;
    rbc_fault fault = rbc_recount(r->model, r->task->need, counts, r->net, &cost);
    return fault.kind == RBC_FAULT_NONE ? cost : NO_POINT;
}

/* With idling as well, only the audit has its levels. */
static bool is_as_claimed(const review *r)
{
    const rbc_answer *answer = r->answer;
    if (!answer->amounts)
        return recounted_cost(r, answer->counts) == answer->cost;
    RBC_LOCAL_ARENA(arena);
    rbc_wide *need = RBC_COPY(&arena, r->task->need, r->model->resources), whole, cost = NO_POINT;
    mpq_t exact;
    mpq_init(exact);
    if (need && rbc_round_amounts(r->model, answer->counts, answer->amounts, need, exact).kind ==
                    RBC_FAULT_NONE) {
        rbc_fault fault = rbc_recount_at_full_speed(r->model, need, answer->counts, r->net, &whole);
        rbc_mpq_add_wide(exact, whole);
        if (fault.kind == RBC_FAULT_NONE || (fault.kind == RBC_FAULT_SHORT && r->model->scales))
            rbc_mpq_round_up(exact, &cost);
    }
    mpq_clear(exact);
    return cost == answer->cost;
}

/* Rounded up, with room for the rounding of the double. */
static rbc_wide cost_of_point(const review *r, const int64_t *counts)
{
    if (!r->model->divisible)
        return recounted_cost(r, counts);
    double cost = ceil(r->question->exact_cost * (1 + LEAST_SAVING / 2));
    return cost < rbc_wide_to_double(RBC_MAX_SCALED) ? (rbc_wide)cost : NO_POINT;
}

static bool is_ruled_out_by_answer(const review *r, rbc_wide cost)
{
    const rbc_answer *answer = r->answer;
    if (cost == NO_POINT || cost > r->task->budget)
        return false;
    return answer->outcome == RBC_INFEASIBLE ||
           cost < (answer->outcome == RBC_OPTIMAL ? answer->cost : answer->bound);
}

/* GLPK's tolerances accept shortfalls, so its point counts only after an exact recount. */
static bool take_point(void *context, const int64_t *counts)
{
    review *r = context;
    rbc_wide cost = counts ? cost_of_point(r, counts) : NO_POINT;
    r->was_misled |= cost == NO_POINT;
    if (counts && cost < r->cost) {
        r->cost = cost;
        memcpy(r->best, counts, sizeof *counts * r->model->components);
    }
    return !is_ruled_out_by_answer(r, r->cost);
}

static rbc_verdict judge(const review *r, const rbc_glpk_question *question)
{
    const rbc_task *task = r->task;
    const rbc_answer *answer = r->answer;
    if (is_ruled_out_by_answer(r, r->cost)) {
        bool rejected = task->reject && task->reject(task->reject_context, r->best);
        return rejected ? RBC_VERDICT_INCONCLUSIVE : RBC_VERDICT_REFUTES;
    }
    bool found_cheaper = r->cost != NO_POINT && r->cost <= question->cap;
    if (!question->finished || r->was_misled || found_cheaper)
        return RBC_VERDICT_INCONCLUSIVE;
    bool stands = rbc_outcome_has_counts(answer->outcome) ? is_as_claimed(r)
                                                          : answer->outcome == RBC_INFEASIBLE;
    return stands ? RBC_VERDICT_AGREES : RBC_VERDICT_INCONCLUSIVE;
}

static rbc_wide confirmed_bound(const review *r, const rbc_glpk_question *question)
{
    rbc_wide bound = question->bound;
    if (question->finished && !r->was_misled)
        bound = question->cap == RBC_NO_CAP ? RBC_NO_CAP : question->cap + 1;
    return r->cost < bound ? r->cost : bound;
}

static rbc_opinion ask(review *r, rbc_glpk_question *question)
{
    rbc_limits limits = r->task->limits;
    if (limits.deadline == RBC_NEVER)
        limits.deadline = rbc_now() + DEFAULT_NANOSECONDS;
    rbc_glpk_ask(question, &limits);
    return (rbc_opinion){judge(r, question), confirmed_bound(r, question)};
}

/* An answer's configuration is recounted, so all that is left to ask is whether one is cheaper. */
rbc_status rbc_glpk_verify(const rbc_model *model, const rbc_task *task, const rbc_answer *answer,
                           rbc_opinion *out, rbc_error *err)
{
    *out = (rbc_opinion){.verdict = RBC_VERDICT_INCONCLUSIVE};
    review r = {.model = model, .task = task, .answer = answer, .cost = NO_POINT};
    rbc_glpk_question question = {.components = model->components, .found = take_point};
    question.context = &r;
    question.has_divisible = model->divisible;
    r.question = &question;
    RBC_LOCAL_ARENA(arena);
    question.counts = RBC_TAKE(&arena, int64_t, model->components);
    r.best = RBC_TAKE(&arena, int64_t, model->components);
    r.net = RBC_TAKE(&arena, rbc_wide, model->resources);
    if (!question.counts || !r.best || !r.net)
        return rbc_no_memory(err);
    rbc_wide known = rbc_outcome_has_counts(answer->outcome) ? answer->cost : task->budget;
    question.cap = rbc_outcome_has_counts(answer->outcome) ? answer->cost - 1 : task->budget;
    if (model->divisible && rbc_outcome_has_counts(answer->outcome))
        question.cap -= 1 + (rbc_wide)(LEAST_SAVING * rbc_wide_to_double(answer->cost));
    rbc_status status = rbc_linear_create(model, task->need, known, &question.linear, NULL, err);
    if (status != RBC_OK)
        return status == RBC_ERR_RANGE ? RBC_OK : status;

    *out = ask(&r, &question);
    rbc_linear_destroy(question.linear);
    return RBC_OK;
}
