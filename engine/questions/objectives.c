/* The stage that finds the most of a row. Where the row can stand for the prices, that is one
 * search. Else ever larger needs are probed. */
#include "engine/questions/stages.h"

#include "rbc/model/configuration.h"
#include "rbc/model/pooling.h"

static bool is_item(const rbc_stages *s, int32_t row)
{
    return rbc_is_item(s->posed->catalog, row);
}

/* A row of `model` times `sign`, per column of the stages' own. NULL without memory. */
static rbc_wide *read_row(const rbc_stages *s, const rbc_model *model, int32_t row, int sign)
{
    rbc_wide *amounts = RBC_TAKE_ZEROS(s->task.memory, rbc_wide, s->model->components);
    for (int32_t j = 0; amounts && j < model->components; j++)
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
            if (model->resource[e] == row)
                amounts[j] = sign * model->amount[e];
    return amounts;
}

/* Counts that are rounded up overstate it, so the best configuration gives no less. */
static bool find_consumption(const rbc_stages *s, const rbc_wide *amounts, rbc_wide *net)
{
    bool fits = true;
    *net = 0;
    for (int32_t j = 0; j < s->model->components; j++)
        if (amounts[j] < 0)
            fits &= rbc_wide_add_product(net, amounts[j], s->best.counts[j]);
    return fits;
}

/* Its need is what the best configuration gives, so that it rules out nothing better. */
static rbc_status add_met_row(rbc_stages *s, const rbc_wide *amounts, int32_t resource)
{
    int32_t row = s->model->resources;
    rbc_wide reached;
    RBC_TRY(rbc_stages_add_row(s, amounts, resource, 0));
    if (s->model->divisible
            ? !find_consumption(s, amounts, &reached)
            : !rbc_most_amount(s->model, s->task.need, NULL, s->best.counts, row, &reached))
        return rbc_fail(s->err, RBC_ERR_RANGE, "an amount has too many digits");
    return rbc_stages_need_fraction(s, row, rbc_number_whole(reached));
}

/* For a row that no column adds to: one more than the least counts leave of it. */
static rbc_wide ceiling_of(const rbc_model *model, int32_t row)
{
    rbc_wide most;
    return !model->scales && rbc_most_amount(model, NULL, NULL, model->min, row, &most) ? most + 1
                                                                                        : 1;
}

rbc_status rbc_row_of(rbc_stages *s, const rbc_wide *amounts, rbc_maximum *maximum)
{
    int32_t row = s->model->resources;
    RBC_TRY(add_met_row(s, amounts, -1));
    *maximum = (rbc_maximum){row, .ceiling = ceiling_of(s->model, row)};
    return RBC_OK;
}

static bool is_objective(const rbc_objectives *objectives, int32_t resource)
{
    for (size_t k = 0; k < objectives->count; k++)
        if (objectives->items[k].resource == resource)
            return true;
    return false;
}

/* More of an item leaves less of what it takes up. Under a limit on that, a count that cannot be
 * had says nothing of higher ones. */
static rbc_status refuse_limited_room(const rbc_stages *s, int32_t resource)
{
    const rbc_demand *demand = s->posed->demand;
    const rbc_items *items = demand->catalog->items;
    const char *const *names = demand->catalog->resource_names;
    for (int32_t d = 0; d < items->dimensions; d++) {
        int32_t room = items->resource[d];
        if (room < 0 || rbc_item_size(items, resource - items->first)[d] == 0)
            continue;
        bool is_limited = rbc_demand_limits(demand, room);
        if (is_limited || is_objective(&s->question->objectives, room))
            return rbc_fail(
                s->err, RBC_ERR_INPUT,
                "--maximize %.100s cannot be used with %s on '%.100s', which that item takes up",
                names[resource], is_limited ? "an upper limit" : "an objective", names[room]);
    }
    return RBC_OK;
}

rbc_status rbc_check_objectives(const rbc_stages *s)
{
    const rbc_objectives *objectives = &s->question->objectives;
    for (size_t k = 0; k < objectives->count; k++)
        if (objectives->items[k].maximizes && is_item(s, objectives->items[k].resource))
            RBC_TRY(refuse_limited_room(s, objectives->items[k].resource));
    return RBC_OK;
}

rbc_status rbc_row_for(rbc_stages *s, rbc_objective objective, rbc_maximum *maximum)
{
    int32_t resource = objective.resource;
    *maximum = (rbc_maximum){resource, .ceiling = RBC_NO_CEILING};
    s->latest = resource;
    if (is_item(s, resource)) {
        if (!objective.maximizes) /* no more are placed than the demand asks for */
            maximum->ceiling = s->task.need[resource] + 1;
        return RBC_OK;
    }
    bool is_provided = rbc_is_provided(s->posed->catalog, resource);
    int sign = objective.maximizes || !is_provided ? 1 : -1;
    rbc_wide least = s->posed->need[resource];
    if (sign < 0)
        maximum->ceiling = s->is_short && least > 0 ? 1 : 1 - least;
    if (sign < 0 || s->is_short) { /* its own row may have a slack */
        const rbc_wide *amounts = read_row(s, s->posed->model, resource, sign);
        maximum->resource = s->model->resources;
        RBC_TRY(amounts ? add_met_row(s, amounts, resource) : rbc_no_memory(s->err));
    }
    if (!is_provided)
        maximum->ceiling = ceiling_of(s->model, maximum->resource);
    return RBC_OK;
}

rbc_status rbc_test_row(rbc_stages *s, rbc_maximum maximum)
{
    if (maximum.ceiling != RBC_NO_CEILING)
        return RBC_OK;
    rbc_task probe = rbc_plain_task(s->task);
    probe.limits = rbc_limits_share(probe.limits, 0.5);
    return rbc_test_unbounded(s->model, &probe, maximum.resource, &s->best, s->err);
}

/* Whether the most of the row is the least cost at other prices. */
static bool can_be_prices(const rbc_stages *s, int32_t row)
{
    const rbc_model *model = s->model;
    for (int32_t j = 0; j < model->components; j++) {
        const rbc_rules *rules = model->rules ? &model->rules[j] : NULL;
        /* Its owned units must stay, as they make more counts possible, and so would be free. */
        bool has_free = rules && rules->owned > 0 && rbc_smallest_order(rules) > 1;
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
            if (model->resource[e] == row &&
                (model->amount[e] > 0 || rbc_entry_scales(model, e) || has_free))
                return false;
    }
    return s->task.budget == RBC_NO_BUDGET && !is_item(s, row);
}

/* Like climb(), it leaves the best configuration in `answer`, and its amount in the need. */
static rbc_status search_at_other_prices(const rbc_stages *s, const rbc_task *task,
                                         rbc_maximum *maximum, rbc_answer *answer)
{
    RBC_LOCAL_ARENA(arena);
    rbc_editor copy;
    const rbc_wide *prices = read_row(s, s->model, maximum->resource, -1);
    if (!prices)
        return rbc_no_memory(s->err);
    RBC_TRY(rbc_editor_copy(&copy, &arena, s->model, (rbc_added_rows){0}, s->err));
    rbc_editor_use_unit_prices(&copy);
    memcpy(copy.price, prices, copy.model.components * sizeof *prices);

    /* The row itself would tie together parts that can else be solved apart. */
    bool *kept = RBC_TAKE(&arena, bool, copy.model.resources);
    if (!kept)
        return rbc_no_memory(s->err);
    for (int32_t i = 0; i < copy.model.resources; i++) {
        kept[i] = i != maximum->resource;
        copy.need[i] = kept[i] ? task->need[i] : 0;
    }
    rbc_editor_keep_rows(&copy, kept);
    rbc_task priced = *task;
    priced.advice.start = s->best.counts;
    rbc_answer found = {0};
    RBC_TRY(rbc_search_repriced(s, &copy, priced, &found));
    answer->steps += found.steps;
    maximum->ceiling = 1 - found.bound;
    if (!rbc_outcome_has_counts(found.outcome) || -found.cost < maximum->need[maximum->resource])
        return RBC_OK;
    maximum->need[maximum->resource] = -found.cost;
    memcpy(answer->counts, found.counts, copy.model.components * sizeof *found.counts);
    answer->loads = found.loads;
    return rbc_price_answer(s->model, s->task.memory, answer, NULL, s->err);
}

static rbc_status climb(const rbc_stages *s, rbc_task task, rbc_maximum *maximum,
                        rbc_answer *answer)
{
    RBC_LOCAL_SEARCHER(searcher, RBC_METHOD_EXACT, s->model);
    task.bounds = s->task.bounds;
    rbc_status status = rbc_raise_need(&searcher, &task, maximum, answer, s->err);
    bool levels_are_late = status == RBC_ERR_RANGE && s->model->scales &&
                           (s->model->divisible || rbc_limits_reached(&task.limits));
    return levels_are_late ? RBC_OK : status; /* the answer meets the need as it was */
}

rbc_status rbc_hold_row(rbc_stages *s, int32_t row, mpq_t most)
{
    rbc_wide net = s->task.need[row];
    bool scales = rbc_row_scales(s->model, row);
    if (!scales && !is_item(s, row) &&
        !rbc_most_amount(s->model, s->task.need, NULL, s->best.counts, row, &net))
        return rbc_fail(s->err, RBC_ERR_RANGE, "an amount has too many digits");
    rbc_mpq_set_number(most, rbc_number_whole(net));
    rbc_level_question question = {s->model, s->task.need, s->best.counts, RBC_MOST_YIELD,
                                   .resource = row};
    if (scales)
        RBC_TRY(rbc_yield_of(question, most, s->err));
    return rbc_stages_need_exactly(s, row, most);
}

static rbc_status claim_no_more(const rbc_stages *s, int32_t row)
{
    rbc_stages more = *s;
    rbc_wide *need = rbc_stages_edit_need(&more);
    if (!need)
        return rbc_no_memory(s->err);
    /* GLPK's tolerance is wider than a step of a fraction. */
    need[row] += 1 + (s->model->divisible ? rbc_wide_abs(need[row]) / 1000000 : 0);
    rbc_answer none = {.outcome = RBC_INFEASIBLE, .counts = s->best.counts};
    return rbc_stages_claim(&more, &none, false);
}

rbc_status rbc_settle_row(rbc_stages *s, rbc_maximum maximum, double share)
{
    int32_t row = maximum.resource;
    rbc_answer answer = s->best;
    answer.counts = RBC_COPY(s->task.memory, answer.counts, s->model->components);
    maximum.need = rbc_stages_edit_need(s);
    if (!answer.counts || !maximum.need)
        return rbc_no_memory(s->err);
    rbc_task task = rbc_plain_task(s->task);
    task.limits = rbc_limits_share(task.limits, share);
    if (s->model->divisible && rbc_budget_can_be_row(s)) {
        RBC_TRY(rbc_settle_divisible_row(s, maximum, task));
        return claim_no_more(s, row);
    }
    s->has_doubt |= s->model->divisible != NULL; /* whole steps may stop short of a fraction */
    RBC_TRY(can_be_prices(s, row) ? search_at_other_prices(s, &task, &maximum, &answer)
                                  : climb(s, task, &maximum, &answer));
    if (rbc_row_scales(s->model, row) && !s->model->divisible)
        RBC_TRY(rbc_find_most_yield(s, &maximum, &answer));
    s->has_doubt |= !rbc_maximum_is_proved(&maximum);
    s->best.steps = answer.steps;
    RBC_TRY(rbc_stages_keep(s, &answer));
    return claim_no_more(s, row);
}

rbc_status rbc_settle_objective(rbc_stages *s, rbc_objective objective, double share)
{
    if (objective.resource == RBC_COST)
        return rbc_settle_cost(s, share);
    RBC_TRY(rbc_stages_find_any(s));
    if (!rbc_stages_found(s) || (is_item(s, objective.resource) && !objective.maximizes))
        return RBC_OK;
    rbc_maximum maximum;
    RBC_TRY(rbc_row_for(s, objective, &maximum));
    RBC_TRY(rbc_test_row(s, maximum));
    return rbc_stages_found(s) ? rbc_settle_row(s, maximum, share) : RBC_OK;
}
