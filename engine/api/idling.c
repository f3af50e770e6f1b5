#include "engine/api/idling.h"

#include "engine/questions/most_yield.h"
#include "engine/solve/running.h"

rbc_status rbc_solver_check_idling(const rbc_solver *solver, rbc_error *err)
{
    const rbc_options *settings = &solver->settings;
    if (settings->what_if.idle.count == 0)
        return RBC_OK;
    if (settings->method != RBC_METHOD_EXACT && settings->method != RBC_METHOD_GUIDED)
        return rbc_fail(err, RBC_ERR_INPUT, "idle needs the method exact or guided");
    if (solver->link.library && solver->link.library->learns)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "a library cannot learn with idle: its cases run at full speed");
    if (solver->tracer.visit)
        return rbc_fail(err, RBC_ERR_INPUT, "a search with idle cannot be traced");
    return RBC_OK;
}

static rbc_status fit_units(rbc_solver *solver, const rbc_demand *demand, rbc_error *err)
{
    bool changed;
    rbc_status status = rbc_scenario_fit(&solver->scenario, demand, &changed, err);
    if (changed) {
        rbc_limited_searchers_clear(&solver->limited);
        rbc_searcher_clear(&solver->searcher);
    }
    return status == RBC_OK ? rbc_searcher_prepare(&solver->searcher, err) : status;
}

rbc_status rbc_solver_pose(rbc_solver *solver, const rbc_demand *demand, rbc_error *err)
{
    rbc_status status = solver->scenario.idling.idles ? fit_units(solver, demand, err) : RBC_OK;
    if (status == RBC_OK)
        status = rbc_scenario_need(&solver->scenario, demand, solver->need, err);
    solver->demand = demand;
    return status == RBC_OK ? rbc_searcher_for(&solver->limited, &solver->searcher, demand,
                                               &solver->current, err)
                            : status;
}

static rbc_status pose_with(rbc_solver *solver, int32_t resource, rbc_number amount, rbc_error *err)
{
    const rbc_demand *given = solver->demand;
    rbc_demand *raised;
    rbc_status status = rbc_demand_create(solver->catalog, &raised, err);
    if (status == RBC_OK)
        status = rbc_demand_copy(raised, given, err);
    if (status == RBC_OK)
        status = rbc_demand_bound(raised, resource, RBC_AT_LEAST, amount, err);
    if (status == RBC_OK)
        status = rbc_solver_pose(solver, raised, err);
    solver->demand = given;
    rbc_demand_destroy(raised);
    return status;
}

rbc_status rbc_solver_settle_maximum(rbc_solver *solver, const rbc_task *task, rbc_maximum *maximum,
                                     rbc_answer *peak, bool *proved, rbc_error *err)
{
    const rbc_idling *idling = &solver->scenario.idling;
    *proved = rbc_maximum_is_proved(maximum);
    if (!idling->idles || !idling->continuous[maximum->resource])
        return RBC_OK;
    mpq_t most, unit;
    mpq_inits(most, unit, NULL);
    rbc_status status = rbc_find_most_yield(solver->current->model, task, maximum, peak, most, err);
    rbc_mpq_set_number(unit, idling->units[maximum->resource]);
    mpq_mul(most, most, unit);
    rbc_number amount;
    bool fits = rbc_mpq_get_number(most, &amount);
    mpq_clears(most, unit, NULL);
    *proved = rbc_maximum_is_proved(maximum);
    if (status != RBC_OK)
        return status;
    rbc_wide whole_steps = solver->need[maximum->resource];
    status = fits ? pose_with(solver, maximum->resource, amount, err) : RBC_ERR_RANGE;
    if (status != RBC_ERR_RANGE)
        return status;
    /* The fraction is too long to be a need. */
    *proved = false;
    status = rbc_solver_pose(solver, solver->demand, err);
    solver->need[maximum->resource] = whole_steps;
    return status;
}

/* What the levels give. If that fraction is too long, it is the need, which they meet. */
static rbc_status recount_amount(const rbc_solver *solver, rbc_result *result, rbc_error *err)
{
    int32_t resource = solver->settings.maximize;
    mpq_t net, consumed;
    mpq_inits(net, consumed, NULL);
    rbc_result_exact_sums(result, resource, net, consumed);
    mpq_sub(net, net, consumed);
    bool fits =
        rbc_mpq_get_number(net, &result->amount) ||
        rbc_scenario_amount(&solver->scenario, resource, solver->need[resource], &result->amount);
    mpq_clears(net, consumed, NULL);
    return fits ? RBC_OK : rbc_fail(err, RBC_ERR_RANGE, "the amount has too many digits");
}

rbc_status rbc_solver_add_levels(const rbc_solver *solver, rbc_result *first, rbc_error *err)
{
    if (!solver->scenario.idling.idles)
        return RBC_OK;
    rbc_scenario posed = rbc_solver_posed(solver);
    rbc_status status = RBC_OK;
    for (rbc_result *result = first; result && status == RBC_OK; result = result->next) {
        if (result->has_cost)
            status = rbc_result_set_levels(result, &posed, solver->need, err);
        if (status == RBC_OK && result->has_amount)
            status = recount_amount(solver, result, err);
    }
    return status;
}
