/* The cheapest configuration, or several ranks; for the demand, or for the most of a resource. */
#include "engine/questions/questions.h"

#include "engine/glpk/verify.h"
#include "engine/questions/maximize.h"
#include "engine/questions/top.h"
#include "engine/solve/result.h"
#include "rbc/model/pooling.h"
#include "search/audit.h"

typedef struct {
    rbc_posed *posed;
    rbc_question question;
    const rbc_task *task;
    rbc_result **end, *last;
    rbc_answer peak; /* the configuration with the most of the resource to maximize, if any */
    bool peak_is_proved;
} asking;

/* What the result gives, less what its items take. If that fraction is too long, it is the need,
 * which the result meets. */
static bool find_amount(const rbc_posed *posed, int32_t resource, rbc_result *result)
{
    rbc_number taken;
    if (rbc_is_item(posed->catalog, resource))
        return rbc_posed_amount(posed, resource, posed->need[resource], &result->amount);
    if (!rbc_items_take(posed->demand, resource, &taken))
        return false;
    mpq_t net, part;
    mpq_inits(net, part, NULL);
    rbc_result_exact_sums(result, resource, net, part);
    mpq_sub(net, net, part);
    rbc_mpq_set_number(part, taken);
    mpq_sub(net, net, part);
    bool fits = rbc_mpq_get_number(net, &result->amount);
    mpq_clears(net, part, NULL);
    return fits || (posed->scenario.idles &&
                    rbc_posed_amount(posed, resource, posed->need[resource], &result->amount));
}

static rbc_status add_result(void *context, const rbc_answer *answer, rbc_error *err)
{
    asking *a = context;
    rbc_answer given = *answer;
    bool has_peak = a->peak.outcome == RBC_FEASIBLE;
    if (has_peak && answer->outcome == RBC_INFEASIBLE)
        return rbc_fail(err, RBC_ERR_INTERNAL, "two searches disagree; this is a bug in rbc");
    if (has_peak && answer->outcome == RBC_UNKNOWN) {
        given = a->peak;
        given.bound = answer->bound;
        given.obstacle = answer->obstacle;
    }
    given.steps = answer->steps + (has_peak ? a->peak.steps : 0);
    if (a->posed->scenario.idles && rbc_outcome_has_counts(given.outcome) && !given.levels)
        RBC_TRY(rbc_find_levels(a->posed->model, a->task, &given, err));
    RBC_TRY(rbc_result_create(a->posed, &given, a->end, err));
    rbc_result *result = a->last = *a->end;
    a->end = &result->next;
    if (!has_peak)
        return RBC_OK;
    if (!a->peak_is_proved)
        result->outcome = RBC_FEASIBLE;
    result->has_amount = find_amount(a->posed, a->question.maximize, result);
    return result->has_amount ? RBC_OK
                              : rbc_fail(err, RBC_ERR_RANGE, "the amount has too many digits");
}

static rbc_status list_cheapest(asking *a, const rbc_task *task, rbc_error *err)
{
    rbc_posed *posed = a->posed;
    RBC_TRY(rbc_posed_find_floor(posed, task, err));
    if (posed->floor == RBC_NO_FLOOR)
        return add_result(a, &posed->answer, err);
    if (a->question.top == 0) {
        RBC_TRY(rbc_posed_solve(posed, task, err));
        return add_result(a, &posed->answer, err);
    }
    rbc_ranks ranks = {.wanted = a->question.top, .report = add_result, .context = a};
    RBC_TRY(rbc_posed_prepare(posed, err));
    RBC_TRY(rbc_top(posed->searcher, task, &ranks, &posed->answer, err));
    a->last->cut_short = ranks.cut_short;
    return RBC_OK;
}

static rbc_status pose_with(rbc_posed *posed, int32_t resource, rbc_number amount, rbc_error *err)
{
    const rbc_demand *given = posed->demand;
    rbc_demand *raised;
    rbc_status status = rbc_demand_create(posed->catalog, &raised, err);
    if (status == RBC_OK)
        status = rbc_demand_copy(raised, given, err);
    if (status == RBC_OK)
        status = rbc_demand_bound(raised, resource, RBC_AT_LEAST, amount, err);
    if (status == RBC_OK)
        status = rbc_pose(posed, raised, err);
    posed->demand = given;
    rbc_demand_destroy(raised);
    return status;
}

/* Levels can give more than any whole need asks for. This finds that fraction, and poses the demand
 * anew with it. */
static rbc_status raise_to_fraction(asking *a, rbc_maximum *maximum, rbc_error *err)
{
    rbc_posed *posed = a->posed;
    int32_t resource = maximum->resource;
    mpq_t most, unit;
    mpq_inits(most, unit, NULL);
    rbc_status status = rbc_find_most_yield(posed->model, a->task, maximum, &a->peak, most, err);
    rbc_mpq_set_number(unit, posed->scenario.units[resource]);
    mpq_mul(most, most, unit);
    rbc_number amount;
    bool fits = rbc_mpq_get_number(most, &amount);
    mpq_clears(most, unit, NULL);
    RBC_TRY(status);
    a->peak_is_proved = rbc_maximum_is_proved(maximum);
    rbc_wide whole_steps = posed->need[resource];
    status = fits ? pose_with(posed, resource, amount, err) : RBC_ERR_RANGE;
    if (status != RBC_ERR_RANGE)
        return status;
    a->peak_is_proved = false; /* the fraction is too long to be a need */
    status = rbc_pose(posed, posed->demand, err);
    posed->need[resource] = whole_steps;
    return status;
}

static rbc_status list_for_most(asking *a, rbc_error *err)
{
    rbc_posed *posed = a->posed;
    rbc_answer *peak = &a->peak;
    RBC_LOCAL_ARENA(memory);
    peak->counts = RBC_TAKE_ZEROS(&memory, int64_t, posed->model->components);
    if (!peak->counts)
        return rbc_no_memory(err);
    rbc_maximum maximum = {a->question.maximize, posed->need, RBC_NO_CEILING};
    RBC_TRY(rbc_maximize(posed->model, a->task, &maximum, peak, err));
    if (peak->outcome != RBC_FEASIBLE) {
        posed->answer = (rbc_answer){.outcome = peak->outcome,
                                     .counts = posed->answer.counts,
                                     .bound = peak->bound,
                                     .steps = peak->steps};
        return add_result(a, &posed->answer, err);
    }
    a->peak_is_proved = rbc_maximum_is_proved(&maximum);
    if (posed->scenario.idles && posed->scenario.continuous[maximum.resource])
        RBC_TRY(raise_to_fraction(a, &maximum, err));
    rbc_task task = *a->task;
    task.advice.start = peak->counts;
    return list_cheapest(a, &task, err);
}

rbc_status rbc_ask(rbc_posed *posed, rbc_question question, const rbc_task *task, rbc_result **out,
                   rbc_error *err)
{
    if (question.top == 0 && question.maximize < 0) {
        RBC_TRY(rbc_posed_solve(posed, task, err));
        return rbc_result_create(posed, &posed->answer, out, err);
    }
    asking a = {posed, question, task, .end = out, .peak.outcome = RBC_UNKNOWN};
    return question.maximize < 0 ? list_cheapest(&a, task, err) : list_for_most(&a, err);
}

static rbc_status verify_first(rbc_posed *posed, int32_t maximized, const rbc_task *task,
                               rbc_result *first, rbc_error *err)
{
    first->verdict = RBC_VERDICT_INCONCLUSIVE;
    if (posed->answer.outcome == RBC_UNBOUNDED)
        return RBC_OK;
    rbc_opinion opinion;
    RBC_TRY(rbc_glpk_verify(posed->model, task, &posed->answer, &opinion, err));
    first->verdict = opinion.verdict;
    first->has_glpk_bound =
        opinion.bound != RBC_NO_BUDGET && rbc_posed_cost(posed, opinion.bound, &first->glpk_bound);
    if (!first->has_amount || first->outcome != RBC_OPTIMAL ||
        first->verdict == RBC_VERDICT_REFUTES)
        return RBC_OK;
    /* The most that can be had is a second claim: that one more cannot. */
    posed->need[maximized]++;
    rbc_answer none = {.outcome = RBC_INFEASIBLE, .counts = posed->answer.counts};
    RBC_TRY(rbc_glpk_verify(posed->model, task, &none, &opinion, err));
    if (opinion.verdict != RBC_VERDICT_AGREES)
        first->verdict = opinion.verdict;
    return RBC_OK;
}

/* What GLPK proves of the first rank holds for its ties. */
rbc_status rbc_verify(rbc_posed *posed, rbc_question question, const rbc_task *task,
                      rbc_result *first, rbc_error *err)
{
    RBC_TRY(verify_first(posed, question.maximize, task, first, err));
    for (rbc_result *result = first->next; result; result = result->next) {
        bool ties = rbc_number_compare(result->cost, first->cost) == 0;
        result->verdict = ties ? first->verdict : RBC_VERDICT_INCONCLUSIVE;
    }
    return RBC_OK;
}
