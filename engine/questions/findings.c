/* What a question adds to a result: amounts, shortfalls and changes. They are counted anew, from
 * the configuration as it is reported. */
#include "engine/questions/stages.h"

#include "rbc/model/configuration.h"
#include "rbc/model/pooling.h"
#include "search/audit.h"

#include <stdlib.h>

bool rbc_is_provided(const rbc_catalog *catalog, int32_t resource)
{
    const rbc_model *model = &catalog->model;
    for (int32_t e = 0; e < model->start[model->components]; e++)
        if (model->resource[e] == resource && model->amount[e] > 0)
            return true;
    return false;
}

rbc_status rbc_price_answer(const rbc_model *model, rbc_arena *memory, rbc_answer *answer,
                            rbc_wide *need, rbc_error *err)
{
    bool fits = true;
    answer->cost = 0;
    for (int32_t j = 0; j < model->components && fits; j++) {
        rbc_wide part = rbc_purchase_for(model, j, answer->counts[j]).cost;
        fits = part != RBC_WIDE_MAX && rbc_wide_add(answer->cost, part, &answer->cost);
    }
    if (fits && model->divisible) {
        if (!need && !(need = RBC_TAKE_ZEROS(memory, rbc_wide, model->resources)))
            return rbc_no_memory(err);
        RBC_LOCAL_FRACTION(cost);
        rbc_mpq_add_wide(cost, answer->cost);
        rbc_fault fault = rbc_round_amounts(model, answer->counts, answer->amounts, need, cost);
        fits = fault.kind != RBC_FAULT_OVERFLOW && rbc_mpq_round_up(cost, &answer->cost);
        if (!(answer->exact_cost = rbc_mpq_text(memory, cost)))
            return rbc_no_memory(err);
    }
    return fits ? RBC_OK : rbc_fail(err, RBC_ERR_RANGE, "the cost has too many digits");
}

/* A fraction that is too long is rounded to the resource's unit, on the side that can be had. */
static bool read_amount(mpq_t amount, rbc_number unit, bool rounds_down, rbc_number *out)
{
    if (rbc_mpq_get_number(amount, out))
        return true;
    rbc_wide units;
    rbc_mpq_multiply(amount, (rbc_number){unit.denominator, unit.numerator});
    return (rounds_down ? rbc_mpq_round_down : rbc_mpq_round_up)(amount, &units) &&
           rbc_number_multiply(rbc_number_whole(units), unit, out);
}

/* What the result gives, less what its items take; or what it consumes. */
static bool find_amount(const rbc_stages *s, rbc_objective objective, const rbc_result *result,
                        rbc_number *amount)
{
    const rbc_posed *posed = s->posed;
    int32_t resource = objective.resource;
    rbc_number taken;
    if (rbc_is_item(posed->catalog, resource))
        return rbc_posed_amount(posed, resource, s->task.need[resource], amount);
    if (!rbc_items_take(posed->demand, resource, &taken))
        return false;
    RBC_LOCAL_FRACTION(net);
    RBC_LOCAL_FRACTION(part);
    rbc_result_exact_sums(result, resource, net, part);
    mpq_sub(net, net, part);
    rbc_mpq_set_number(part, taken);
    mpq_sub(net, net, part);
    if (!objective.maximizes && !rbc_is_provided(posed->catalog, resource))
        mpq_neg(net, net);
    return read_amount(net, posed->scenario.units[resource], objective.maximizes, amount);
}

static rbc_status make_room(rbc_figures *list, size_t count, rbc_error *err)
{
    list->items = calloc(count + 1, sizeof *list->items);
    return list->items ? RBC_OK : rbc_no_memory(err);
}

static rbc_status list_amounts(const rbc_stages *s, rbc_result *result)
{
    const rbc_objectives *objectives = &s->question->objectives;
    rbc_figures *list = &result->amounts;
    RBC_TRY(make_room(list, objectives->count, s->err));
    for (size_t k = 0; k < objectives->count; k++) {
        rbc_objective objective = objectives->items[k];
        if (objective.resource == RBC_COST)
            continue;
        list->items[list->count].index = objective.resource;
        if (!find_amount(s, objective, result, &list->items[list->count++].value))
            return rbc_fail(s->err, RBC_ERR_RANGE, "the amount has too many digits");
    }
    return RBC_OK;
}

static rbc_status list_shortfalls(const rbc_stages *s, const int64_t *counts, rbc_result *result)
{
    const rbc_posed *posed = s->posed;
    rbc_figures *list = &result->shortfalls;
    RBC_LOCAL_ARENA(arena);
    rbc_wide *net = RBC_TAKE_ZEROS(&arena, rbc_wide, posed->model->resources);
    if (!net)
        return rbc_no_memory(s->err);
    RBC_TRY(make_room(list, posed->catalog->model.resources, s->err));
    bool fits = true;
    for (int32_t j = 0; j < posed->model->components && fits; j++)
        fits = rbc_add_units(posed->model, j, counts[j], net);
    for (int32_t i = 0; i < posed->catalog->model.resources && fits; i++) {
        if (net[i] >= posed->need[i])
            continue;
        rbc_number *lack = &list->items[list->count].value;
        list->items[list->count++].index = i;
        fits = rbc_posed_amount(posed, i, -net[i], lack) &&
               rbc_number_add(*lack, posed->demand->amounts[i], lack);
    }
    return fits ? RBC_OK : rbc_fail(s->err, RBC_ERR_RANGE, "a shortfall has too many digits");
}

static rbc_status list_changes(const rbc_stages *s, const int64_t *counts, rbc_result *result)
{
    const int64_t *from = s->question->from;
    rbc_figures *list = &result->changes;
    size_t changed = 0;
    for (int32_t j = 0; j < s->posed->model->components; j++)
        changed += counts[j] != from[j];
    RBC_TRY(make_room(list, changed, s->err));
    for (int32_t j = 0; list->count < changed; j++)
        if (counts[j] != from[j])
            list->items[list->count++] = (rbc_figure){j, rbc_number_whole(counts[j] - from[j])};
    return RBC_OK;
}

static rbc_status call_short(const rbc_stages *s, rbc_result *result)
{
    result->outcome = RBC_SHORT;
    if (!s->has_doubt)
        return RBC_OK;
    free(result->reason);
    result->reason = strdup("it is not proved that no more of the demand can be met");
    return result->reason ? RBC_OK : rbc_no_memory(s->err);
}

rbc_status rbc_stages_result(const rbc_stages *s, rbc_answer answer, rbc_result **out)
{
    bool has_counts = rbc_outcome_has_counts(answer.outcome);
    if (has_counts && s->model->scales)
        RBC_TRY(rbc_find_levels(s->model, &s->task, &answer, s->err));
    RBC_TRY(rbc_result_create(s->posed, &answer, out, s->err));
    rbc_result *result = *out;
    result->unbounded = s->latest;
    if (!has_counts)
        return RBC_OK;
    if (s->has_doubt)
        result->outcome = RBC_FEASIBLE;
    RBC_TRY(list_amounts(s, result));
    if (s->question->from)
        RBC_TRY(list_changes(s, answer.counts, result));
    if (!s->is_short)
        return RBC_OK;
    RBC_TRY(list_shortfalls(s, answer.counts, result));
    return call_short(s, result);
}
