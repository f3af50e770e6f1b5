/* Everything that is wrong with a given configuration. */
#include "engine/api/idling.h"

#include "engine/questions/prose.h"
#include "engine/solve/running.h"
#include "rbc/base/array.h"
#include "rbc/base/environment.h"
#include "rbc/base/text.h"
#include "rbc/model/configuration.h"
#include "rbc/model/levels.h"

#include <stdarg.h>
#include <stdio.h>

struct judgement {
    const rbc_scenario *scenario;
    const int64_t *counts;
    rbc_result *result;
    size_t room;
    bool out_of_memory;
};

static void RBC_PRINTF(2) add_fault(struct judgement *judgement, const char *format, ...)
{
    rbc_result *result = judgement->result;
    va_list arguments;
    va_start(arguments, format);
    char *fault = rbc_vformat(format, arguments);
    va_end(arguments);
    if (fault && rbc_reserve(result->faults, judgement->room, result->fault_count + 1)) {
        result->faults[result->fault_count++] = fault;
    } else {
        free(fault);
        judgement->out_of_memory = true;
    }
}

static void judge_rules(struct judgement *judgement, int32_t j)
{
    const rbc_model *model = judgement->scenario->model;
    const char *const *names = judgement->scenario->catalog->component_names;
    const rbc_rules *rules = &model->rules[j];
    const int64_t *counts = judgement->counts;
    rbc_wide cost;
    bool can_be_bought = rbc_component_cost(model, j, counts[j], &cost) != RBC_FAULT_PACK;
    if (!can_be_bought && counts[j] - rules->owned < rules->min_order)
        add_fault(judgement, "%s has a minimum order of %lld, which does not make %lld", names[j],
                  (long long)rules->min_order, (long long)counts[j]);
    else if (!can_be_bought)
        add_fault(judgement, "%s comes in packs of %lld, which do not make %lld", names[j],
                  (long long)rules->pack, (long long)counts[j]);
    for (int32_t k = 0; k < rules->required_count; k++)
        if (counts[rules->required[k]] == 0)
            add_fault(judgement, "%s requires %s", names[j], names[rules->required[k]]);
    for (int32_t k = 0; k < rules->excluded_count; k++)
        if (counts[rules->excluded[k]] > 0 && j < rules->excluded[k])
            add_fault(judgement, "%s and %s exclude each other", names[j],
                      names[rules->excluded[k]]);
}

static void judge_components(struct judgement *judgement)
{
    const rbc_model *model = judgement->scenario->model;
    for (int32_t j = 0; j < model->components; j++) {
        const char *name = judgement->scenario->catalog->component_names[j];
        long long count = judgement->counts[j];
        if (count < model->min[j])
            add_fault(judgement, "%lld %s is below the min of %lld", count, name,
                      (long long)model->min[j]);
        if (count > model->max[j] && model->max[j] == 0)
            add_fault(judgement, "%s is excluded", name);
        else if (count > model->max[j])
            add_fault(judgement, "%lld %s is above the max of %lld", count, name,
                      (long long)model->max[j]);
        if (count > 0 && model->rules)
            judge_rules(judgement, j);
    }
    if (judgement->result->used > model->max_kinds)
        add_fault(judgement, "%d kinds of component are more than the %lld allowed",
                  (int)judgement->result->used, (long long)model->max_kinds);
}

static bool is_continuous(const rbc_scenario *scenario, int32_t resource)
{
    return scenario->idling.continuous && scenario->idling.continuous[resource];
}

/* Returns false on overflow. */
static bool judge_resources(struct judgement *judgement, const rbc_demand *demand,
                            const rbc_wide *need, const rbc_wide *net)
{
    const rbc_scenario *scenario = judgement->scenario;
    for (int32_t i = 0; i < scenario->model->resources; i++) {
        char text[RBC_NUMBER_TEXT];
        rbc_number lack;
        if (net[i] >= need[i] || is_continuous(scenario, i))
            continue;
        if (!rbc_scenario_amount(scenario, i, -net[i], &lack))
            return false;
        if (rbc_scenario_counts_units(scenario, i))
            add_fault(judgement, "%s units in all are more than the %lld allowed",
                      rbc_number_format(lack, text), (long long)-need[i]);
        else if (rbc_number_add(lack, demand->amounts[i], &lack))
            add_fault(judgement, "%s is short by %s", scenario->catalog->resource_names[i],
                      rbc_number_format(lack, text));
        else
            return false;
    }
    return true;
}

/* Returns false on overflow. */
static bool judge_limits(struct judgement *judgement, const rbc_demand *demand, const rbc_wide *net)
{
    const rbc_catalog *catalog = demand->catalog;
    for (int32_t i = 0; i < catalog->model.resources; i++) {
        char amount_text[RBC_NUMBER_TEXT], limit_text[RBC_NUMBER_TEXT];
        rbc_number amount;
        if (!rbc_demand_limits(demand, i) || is_continuous(judgement->scenario, i))
            continue;
        if (!rbc_scenario_amount(judgement->scenario, i, net[i], &amount))
            return false;
        if (rbc_number_compare(amount, demand->at_most[i]) > 0)
            add_fault(judgement, "%s is at most %s, but comes to %s", catalog->resource_names[i],
                      rbc_number_format(demand->at_most[i], limit_text),
                      rbc_number_format(amount, amount_text));
    }
    return true;
}

/* The catalogue's resource that a row of the posed model stands for; or the one that counts units.
 */
static int32_t resource_of(const rbc_scenario *scenario, const rbc_demand *demand, int32_t row)
{
    int32_t limit = row - scenario->model->resources, i = -1;
    while (limit >= 0)
        limit -= rbc_demand_limits(demand, ++i);
    return i < 0 ? row : i;
}

static void name_conflict(struct judgement *judgement, const rbc_demand *demand,
                          const rbc_levels *levels)
{
    const rbc_scenario *scenario = judgement->scenario;
    rbc_prose_list names = {0};
    mpq_t multiplier;
    mpq_init(multiplier);
    for (int32_t i = 0; i < levels->rows; i++) {
        int32_t row = levels->resource[i], resource = resource_of(scenario, demand, row);
        rbc_levels_multiplier(levels, i, multiplier);
        if (mpq_sgn(multiplier) > 0)
            rbc_text_print(rbc_prose_item(&names), "the %s %s",
                           row == resource ? "need for" : "limit on",
                           scenario->catalog->resource_names[resource]);
    }
    mpq_clear(multiplier);
    rbc_text text = {0};
    rbc_prose_join(&text, &names, " and ");
    add_fault(judgement, "no run levels meet %s", rbc_text_string(&text));
    judgement->out_of_memory |= text.failed;
    rbc_text_clear(&text);
}

/* Raises the need for resource i as near to what is wanted as levels allow. */
static rbc_status raise_need(struct judgement *judgement, rbc_level_question question,
                             rbc_wide *need, rbc_wide wanted, rbc_error *err)
{
    const rbc_scenario *scenario = judgement->scenario;
    int32_t i = question.resource;
    rbc_levels levels;
    rbc_status status = rbc_levels_status(rbc_levels_solve(&levels, question), err);
    mpq_t most, lack;
    mpq_inits(most, lack, NULL);
    if (status == RBC_OK) {
        rbc_levels_yield(&levels, most);
        rbc_mpq_set_number(lack, rbc_number_whole(wanted));
        mpq_sub(lack, lack, most);
        need[i] = wanted;
    }
    if (mpq_sgn(lack) > 0) {
        mpz_fdiv_q(mpq_numref(most), mpq_numref(most), mpq_denref(most));
        rbc_mpz_get_wide(mpq_numref(most), &need[i]);
        rbc_mpq_set_number(most, scenario->idling.units[i]);
        mpq_mul(lack, lack, most);
        rbc_value value;
        rbc_value_set_fraction(&value, lack);
        add_fault(judgement, "%s is short by %s", scenario->catalog->resource_names[i], value.text);
    }
    mpq_clears(most, lack, NULL);
    rbc_levels_clear(&levels);
    return status;
}

/* The resources that levels move. What is asked for gets its turn in the catalogue's order, so a
 * shortage shows in the last of those that compete. `need` is scratch, per row. */
static rbc_status judge_levels(struct judgement *judgement, const rbc_solver *solver,
                               rbc_wide *need, rbc_error *err)
{
    const rbc_scenario *scenario = judgement->scenario;
    rbc_scenario posed = rbc_solver_posed(solver);
    for (int32_t row = 0; row < posed.model->resources; row++) {
        need[row] = solver->need[row];
        if (!is_continuous(scenario, resource_of(scenario, solver->demand, row)))
            need[row] = -RBC_WIDE_MAX;
        else if (row < scenario->model->resources && need[row] > 0)
            need[row] = 0;
    }
    rbc_level_question question = {posed.model, need, judgement->counts, .goal = RBC_ANY_LEVELS};
    rbc_levels levels;
    rbc_level_outcome outcome = rbc_levels_solve(&levels, question);
    if (outcome == RBC_LEVELS_NONE)
        name_conflict(judgement, solver->demand, &levels);
    rbc_levels_clear(&levels);
    rbc_status status = rbc_levels_status(outcome, err);
    bool found = outcome == RBC_LEVELS_FOUND;
    question.goal = RBC_MOST_YIELD;
    for (int32_t i = 0; i < scenario->model->resources && found && status == RBC_OK; i++) {
        question.resource = i;
        if (is_continuous(scenario, i) && solver->need[i] > 0)
            status = raise_need(judgement, question, need, solver->need[i], err);
    }
    return status == RBC_OK
               ? rbc_result_set_levels(judgement->result, &posed, found ? need : NULL, err)
               : status;
}

static rbc_status judge_idling(struct judgement *judgement, const rbc_solver *solver,
                               rbc_error *err)
{
    rbc_wide *need = calloc(solver->current->model->resources + 1, sizeof *need);
    rbc_status status = need ? judge_levels(judgement, solver, need, err) : rbc_no_memory(err);
    free(need);
    return status;
}

static rbc_status add_up(const rbc_scenario *scenario, const int64_t *counts, rbc_wide *net,
                         rbc_wide *cost, rbc_error *err)
{
    const rbc_model *model = scenario->model;
    memset(net, 0, model->resources * sizeof *net);
    for (int32_t j = 0; j < model->components; j++) {
        if (counts[j] < 0 || counts[j] > RBC_MAX_COUNT)
            return rbc_fail(err, RBC_ERR_RANGE, "the count of '%s' is not from 0 to 1e18",
                            scenario->catalog->component_names[j]);
        rbc_wide part = rbc_purchase_for(model, j, counts[j]).cost;
        if (part == RBC_WIDE_MAX || !rbc_wide_add(*cost, part, cost) ||
            !rbc_add_units(model, j, counts[j], net))
            return rbc_fail(err, RBC_ERR_RANGE, "the configuration's sums are too large to check");
    }
    return RBC_OK;
}

static rbc_status judge(rbc_solver *solver, const rbc_demand *demand, const rbc_answer *answer,
                        rbc_result *result, rbc_error *err)
{
    struct judgement judgement = {&solver->scenario, answer->counts, result, 0, false};
    if (!judge_resources(&judgement, demand, solver->need, solver->searcher.net) ||
        !judge_limits(&judgement, demand, solver->searcher.net))
        return rbc_fail(err, RBC_ERR_RANGE, "a balance has too many digits");
    rbc_status status =
        solver->scenario.idling.idles ? judge_idling(&judgement, solver, err) : RBC_OK;
    if (status != RBC_OK)
        return status;
    judge_components(&judgement);
    char cost[RBC_NUMBER_TEXT], budget[RBC_NUMBER_TEXT];
    if (answer->cost > solver->scenario.budget)
        add_fault(&judgement, "the cost of %s is over the budget of %s",
                  rbc_number_format(result->cost, cost),
                  rbc_number_format(solver->settings.what_if.budget, budget));
    if (result->fault_count == 0 && solver->reject && rbc_solver_rejects(solver, answer->counts))
        add_fault(&judgement, "the reject callback rules it out");
    result->has_bound = false;
    result->outcome = result->fault_count > 0 ? RBC_INFEASIBLE : RBC_FEASIBLE;
    return judgement.out_of_memory ? rbc_no_memory(err) : RBC_OK;
}

rbc_status rbc_check(rbc_solver *solver, const rbc_demand *demand, const int64_t *counts,
                     rbc_result **out, rbc_error *err)
{
    RBC_OWN_ENVIRONMENT;
    *out = NULL;
    if (solver->catalog->origin)
        return rbc_fail(err, RBC_ERR_INPUT, "a model with shifted variables cannot be checked");
    if (solver->catalog->items)
        return rbc_fail(err, RBC_ERR_INPUT, "counts cannot be checked against items");
    memcpy(solver->counts, counts, solver->catalog->model.components * sizeof *counts);
    rbc_answer answer = {.outcome = RBC_FEASIBLE, .counts = solver->counts};
    rbc_status status = rbc_solver_prepare(solver, err);
    if (status == RBC_OK)
        status = rbc_solver_pose(solver, demand, err);
    if (status == RBC_OK)
        status = add_up(&solver->scenario, counts, solver->searcher.net, &answer.cost, err);
    if (status == RBC_OK)
        status = rbc_result_create(&solver->scenario, &answer, out, err);
    if (status == RBC_OK)
        status = judge(solver, demand, &answer, *out, err);
    if (status != RBC_OK) {
        rbc_result_free(*out);
        *out = NULL;
    }
    return status;
}
