/* Everything that is wrong with a given configuration. */
#include "engine/questions/questions.h"

#include "engine/questions/maximize.h"
#include "engine/questions/prose.h"
#include "rbc/base/array.h"
#include "rbc/model/blend.h"
#include "rbc/model/extent.h"
#include "rbc/model/pooling.h"
#include "search/audit.h"

#include <stdarg.h>

struct judgement {
    rbc_posed *posed;
    const rbc_task *task;
    const rbc_number *given;
    const int64_t *counts; /* of the model, rounded up */
    rbc_wide *net;         /* per row, of those at full speed */
    rbc_wide *need;        /* which they meet just if what was given meets the posed one */
    char **faults;
    size_t fault_count, room;
    bool out_of_memory;
    bool is_undecided; /* a limit came before the items were placed, or shown not to fit */
};

static void RBC_PRINTF(2) add_fault(struct judgement *judgement, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *fault = rbc_vformat(format, arguments);
    va_end(arguments);
    if (fault && rbc_reserve(judgement->faults, judgement->room, judgement->fault_count + 1)) {
        judgement->faults[judgement->fault_count++] = fault;
    } else {
        free(fault);
        judgement->out_of_memory = true;
    }
}

/* Adds a fault that was built in `text`, which it clears. */
static void take_fault(struct judgement *judgement, rbc_text *text)
{
    add_fault(judgement, "%s", rbc_text_string(text));
    judgement->out_of_memory |= text->failed;
    rbc_text_clear(text);
}

/* The sign of what was given, less so many grains. `text` gets those in the user's units. */
static int compare_with(const struct judgement *judgement, int32_t j, int64_t grains,
                        char text[RBC_NUMBER_TEXT])
{
    rbc_number units = rbc_in_units(&judgement->posed->scenario, j, grains);
    rbc_number_format(units, text);
    return rbc_number_compare(judgement->given[j], units);
}

static void judge_rules(struct judgement *judgement, int32_t j)
{
    const rbc_model *model = judgement->posed->model;
    const char *const *names = judgement->posed->catalog->component_names;
    const rbc_rules *rules = &model->rules[j];
    const int64_t *counts = judgement->counts;
    rbc_wide cost;
    char given[RBC_NUMBER_TEXT], least[RBC_NUMBER_TEXT];
    bool can_be_bought = rbc_component_cost(model, j, counts[j], &cost) != RBC_FAULT_PACK;
    if (compare_with(judgement, j, rules->owned, least) > 0 &&
        compare_with(judgement, j, rules->min_order, least) < 0)
        can_be_bought = false;
    if (!can_be_bought &&
        counts[j] - rules->owned <= rules->min_order - !rbc_is_divisible(model, j)) {
        compare_with(judgement, j, rules->min_order, least);
        add_fault(judgement, "%s has a minimum order of %s, which does not make %s", names[j],
                  least, rbc_number_format(judgement->given[j], given));
    } else if (!can_be_bought)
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
    const rbc_model *model = judgement->posed->model;
    int32_t kinds = 0;
    for (int32_t j = 0; j < model->components; j++) {
        const char *name = judgement->posed->catalog->component_names[j];
        long long count = judgement->counts[j];
        char given[RBC_NUMBER_TEXT], bound[RBC_NUMBER_TEXT];
        if (count <= model->min[j] && compare_with(judgement, j, model->min[j], bound) < 0)
            add_fault(judgement, "%s %s is below the min of %s",
                      rbc_number_format(judgement->given[j], given), name, bound);
        if (count > model->max[j] && model->max[j] == 0)
            add_fault(judgement, "%s is excluded", name);
        else if (count > model->max[j] && compare_with(judgement, j, model->max[j], bound) > 0)
            add_fault(judgement, "%s %s is above the max of %s",
                      rbc_number_format(judgement->given[j], given), name, bound);
        if (count > 0 && model->rules)
            judge_rules(judgement, j);
        kinds += count > 0;
    }
    if (kinds > model->max_kinds)
        add_fault(judgement, "%d kinds of component are more than the %lld allowed", kinds,
                  (long long)model->max_kinds);
}

static bool is_continuous(const rbc_posed *posed, int32_t row)
{
    rbc_row_label label = rbc_label_of_row(posed->model, row);
    int32_t resource = rbc_is_blend_row(label) ? -1 : label.resource;
    if (label.kind == RBC_ROW_RATIO && posed->scenario.idles) {
        const rbc_ratio *ratio = &posed->demand->ratios[label.resource];
        resource = posed->scenario.continuous[ratio->per] ? ratio->per : ratio->resource;
    }
    return posed->scenario.idles && resource >= 0 && posed->scenario.continuous[resource];
}

/* What was given comes to in a row, at full speed and in the model's units. False on overflow. */
static bool exact_net(const struct judgement *judgement, int32_t row, rbc_number *net)
{
    const rbc_answer *answer = &judgement->posed->answer;
    RBC_LOCAL_FRACTION(exact);
    rbc_exact_net(judgement->posed->model, answer->counts, answer->amounts, row, exact);
    return rbc_mpq_get_number(exact, net);
}

/* For a row that is short. Returns false on overflow. */
static bool tell_row(struct judgement *judgement, int32_t row)
{
    const rbc_posed *posed = judgement->posed;
    const rbc_demand *demand = posed->demand;
    rbc_row_label label = rbc_label_of_row(posed->model, row);
    char text[RBC_NUMBER_TEXT], limit[RBC_NUMBER_TEXT];
    rbc_number amount, taken, lack;
    if (label.kind == RBC_ROW_UNITS) {
        if (!exact_net(judgement, row, &amount) ||
            !rbc_number_multiply(amount, (rbc_number){-1, posed->scenario.common_grain}, &amount))
            return false;
        add_fault(judgement, "%s units in all are more than the %lld allowed",
                  rbc_number_format(amount, text), (long long)posed->scenario.what_if->max_count);
        return true;
    }
    int32_t i = label.resource;
    const char *name = posed->catalog->resource_names[i];
    amount = rbc_number_whole(posed->need[i]);
    bool is_placed = rbc_is_item(posed->catalog, i) && posed->need[i] > 0;
    if (!(is_placed || exact_net(judgement, i, &amount)) ||
        !rbc_number_multiply(amount, posed->scenario.units[i], &amount) ||
        !rbc_items_take(demand, i, &taken) ||
        !rbc_number_add(amount, rbc_number_negate(taken), &amount))
        return false;
    if (label.kind == RBC_ROW_LIMIT)
        add_fault(judgement, "%s is at most %s, but comes to %s", name,
                  rbc_number_format(demand->at_most[i], limit), rbc_number_format(amount, text));
    else if (rbc_number_add(demand->amounts[i], rbc_number_negate(amount), &lack))
        add_fault(judgement, "%s is short by %s", name, rbc_number_format(lack, text));
    else
        return false;
    return true;
}

/* All but those that levels move. */
static rbc_status judge_rows(struct judgement *judgement, rbc_error *err)
{
    rbc_posed *posed = judgement->posed;
    rbc_wide *need = judgement->need;
    if (posed->catalog->items)
        RBC_TRY(rbc_pool_items(posed->demand, posed->model, posed->need, need, err));
    for (int32_t row = 0; row < posed->model->resources; row++)
        if (judgement->net[row] < need[row] && !is_continuous(posed, row) &&
            !rbc_is_blend_row(rbc_label_of_row(posed->model, row)) && !tell_row(judgement, row))
            return rbc_fail(err, RBC_ERR_RANGE, "a balance has too many digits");
    return RBC_OK;
}

/* Likewise for ratios and shares, of which the result has what was reached. */
static void judge_blend(struct judgement *judgement, const rbc_result *result)
{
    const rbc_posed *posed = judgement->posed;
    for (int32_t row = 0; row < posed->model->resources; row++) {
        rbc_row_label label = rbc_label_of_row(posed->model, row);
        if (!rbc_is_blend_row(label) || judgement->net[row] >= judgement->need[row] ||
            is_continuous(posed, row))
            continue;
        rbc_text fault = {0};
        rbc_value reached;
        rbc_result_reach(result, posed->demand, label, &reached);
        rbc_write_blend_row(&fault, posed->demand, posed->scenario.shares, label);
        if (*reached.text) {
            bool is_ratio = label.kind == RBC_ROW_RATIO;
            rbc_text_print(&fault, ", but comes to %.6g%s", reached.value,
                           is_ratio ? rbc_ratio_unit(posed->catalog,
                                                     posed->demand->ratios[label.resource].resource)
                                    : "%");
        }
        take_fault(judgement, &fault);
    }
}

static void name_conflict(struct judgement *judgement, const rbc_levels *levels)
{
    const rbc_posed *posed = judgement->posed;
    rbc_prose_list names = {0};
    RBC_LOCAL_FRACTION(multiplier);
    for (int32_t i = 0; i < levels->rows; i++) {
        rbc_row_label label = rbc_label_of_row(posed->model, levels->resource[i]);
        rbc_levels_multiplier(levels, i, multiplier);
        if (mpq_sgn(multiplier) > 0 && label.kind == RBC_ROW_RATIO)
            rbc_write_ratio_name(rbc_prose_item(&names), posed->catalog,
                                 &posed->demand->ratios[label.resource]);
        else if (mpq_sgn(multiplier) > 0)
            rbc_text_print(rbc_prose_item(&names), "the %s %s",
                           label.kind == RBC_ROW_NEED ? "need for" : "limit on",
                           posed->catalog->resource_names[label.resource]);
    }
    rbc_text text = {0};
    rbc_text_add(&text, "no run levels meet ");
    rbc_prose_join(&text, &names, " and ");
    take_fault(judgement, &text);
}

/* Raises the need for resource i as near to what is wanted as levels allow. */
static rbc_status raise_need(struct judgement *judgement, rbc_level_question question,
                             rbc_wide *need, rbc_wide wanted, rbc_error *err)
{
    const rbc_posed *posed = judgement->posed;
    int32_t i = question.resource;
    RBC_LOCAL_FRACTION(most);
    RBC_TRY(rbc_yield_of(question, most, err));
    if (mpq_cmp_z(most, RBC_MPZ(wanted)) >= 0) {
        need[i] = wanted;
        return RBC_OK;
    }
    rbc_mpq_round_down(most, &need[i]);
    rbc_mpq_add_wide(most, -wanted);
    rbc_mpq_multiply(most, rbc_number_negate(posed->scenario.units[i]));
    rbc_value lack;
    rbc_value_set_fraction(&lack, most);
    add_fault(judgement, "%s is short by %s", posed->catalog->resource_names[i], lack.text);
    return RBC_OK;
}

/* The resources that levels move. What is asked for gets its turn in the catalogue's order, so a
 * shortage shows in the last of those that compete. */
static rbc_status judge_levels(struct judgement *judgement, rbc_error *err)
{
    rbc_posed *posed = judgement->posed;
    const rbc_model *model = posed->model;
    rbc_wide *need = RBC_COPY(&posed->answer_memory, posed->need, model->resources);
    if (!need)
        return rbc_no_memory(err);
    for (int32_t row = 0; row < model->resources; row++) {
        if (!is_continuous(posed, row))
            need[row] = -RBC_WIDE_MAX;
        else if (rbc_label_of_row(model, row).kind == RBC_ROW_NEED && need[row] > 0)
            need[row] = 0;
    }
    rbc_level_question question = {model, need, judgement->counts, .goal = RBC_ANY_LEVELS,
                                   .amounts = posed->answer.amounts};
    rbc_levels levels;
    rbc_level_outcome outcome = rbc_levels_solve(&levels, question);
    if (outcome == RBC_LEVELS_NONE)
        name_conflict(judgement, &levels);
    rbc_levels_clear(&levels);
    if (outcome != RBC_LEVELS_FOUND)
        return rbc_levels_status(outcome, err);
    question.goal = RBC_MOST_YIELD;
    for (int32_t i = 0; i < posed->catalog->model.resources; i++) {
        question.resource = i;
        if (is_continuous(posed, i) && posed->need[i] > 0)
            RBC_TRY(raise_need(judgement, question, need, posed->need[i], err));
    }
    rbc_task met = *judgement->task;
    met.need = need;
    return rbc_find_levels(model, &met, &posed->answer, err);
}

/* Packs the items into just these units, with nothing else asked of them. */
static rbc_status judge_items(struct judgement *judgement, rbc_error *err)
{
    rbc_posed *posed = judgement->posed;
    const rbc_model *own = &posed->catalog->model;
    const rbc_items *items = posed->catalog->items;
    rbc_editor units;
    if (!rbc_editor_open(&units, &posed->answer_memory, own->components, own->resources,
                         own->start[own->components]))
        return rbc_no_memory(err);
    for (int32_t j = 0; j < own->components; j++) {
        rbc_write_column(&units, 1, judgement->counts[j], judgement->counts[j]);
        for (int32_t e = own->start[j]; e < own->start[j + 1]; e++)
            rbc_write_entry(&units, own->resource[e], own->amount[e] > 0 ? own->amount[e] : 0);
    }
    memcpy(units.need + items->first, posed->need + items->first, items->count * sizeof(rbc_wide));
    RBC_LOCAL_DEMAND(nothing);
    RBC_TRY(rbc_demand_create(posed->catalog, &nothing, err));
    rbc_task task = rbc_plain_task(*judgement->task);
    task.need = units.need;
    task.budget = RBC_NO_BUDGET;
    task.gap = 1;
    task.packed = nothing;
    rbc_answer packing = {.counts = units.counts};
    RBC_TRY(rbc_search_once(RBC_METHOD_EXACT, &units.model, &task, &packing, err));
    if (packing.outcome == RBC_INFEASIBLE)
        add_fault(judgement, "the items do not all fit whole in these units");
    judgement->is_undecided = packing.outcome == RBC_UNKNOWN;
    posed->answer.loads = packing.loads;
    return RBC_OK;
}

/* As a count of the model, and an amount if that is rounded. */
static rbc_status take_given(const struct judgement *judgement, int32_t j, const char **amounts,
                             rbc_error *err)
{
    rbc_posed *posed = judgement->posed;
    const char *name = posed->catalog->component_names[j];
    rbc_number grains = judgement->given[j];
    if (!rbc_is_divisible(posed->model, j))
        RBC_TRY(rbc_refuse_fraction("--have", name, grains, err));
    if (!rbc_number_multiply(grains, rbc_number_whole(rbc_grain_of(&posed->scenario, j)),
                             &grains) ||
        grains.numerator < 0 || grains.numerator / grains.denominator > RBC_MAX_COUNT)
        return rbc_fail(err, RBC_ERR_RANGE, "the count of '%s' is not from 0 to 1e18", name);
    posed->answer.counts[j] = (int64_t)rbc_wide_ceil_divide(grains.numerator, grains.denominator);
    if (grains.denominator == 1)
        return RBC_OK;
    RBC_LOCAL_FRACTION(exact);
    rbc_mpq_set_number(exact, grains);
    amounts[j] = rbc_mpq_text(&posed->answer_memory, exact);
    return amounts[j] ? RBC_OK : rbc_no_memory(err);
}

/* Makes the counts the posed answer. */
static rbc_status add_up(struct judgement *judgement, rbc_error *err)
{
    rbc_posed *posed = judgement->posed;
    rbc_answer *answer = &posed->answer;
    const int64_t *counts = judgement->counts = answer->counts;
    const char **amounts =
        RBC_TAKE_ZEROS(&posed->answer_memory, const char *, posed->model->components);
    *answer = (rbc_answer){.outcome = RBC_FEASIBLE,
                           .counts = answer->counts,
                           .amounts = posed->scenario.grain ? amounts : NULL};
    judgement->net = RBC_TAKE_ZEROS(&posed->answer_memory, rbc_wide, posed->model->resources);
    judgement->need = RBC_COPY(&posed->answer_memory, posed->need, posed->model->resources);
    if (!amounts || !judgement->net || !judgement->need)
        return rbc_no_memory(err);
    bool fits = true;
    for (int32_t j = 0; j < posed->model->components && fits; j++) {
        RBC_TRY(take_given(judgement, j, amounts, err));
        fits = rbc_add_units(posed->model, j, counts[j], judgement->net);
    }
    rbc_status status =
        fits ? rbc_price_answer(posed->model, &posed->answer_memory, answer, judgement->need, err)
             : RBC_ERR_RANGE;
    if (status == RBC_ERR_RANGE)
        return rbc_fail(err, status, "the configuration's sums are too large to check");
    return status;
}

static rbc_status judge(struct judgement *judgement, rbc_result **out, rbc_error *err)
{
    rbc_posed *posed = judgement->posed;
    const rbc_task *task = judgement->task;
    RBC_TRY(add_up(judgement, err));
    RBC_TRY(judge_rows(judgement, err));
    if (posed->scenario.idles)
        RBC_TRY(judge_levels(judgement, err));
    if (task->packed)
        RBC_TRY(judge_items(judgement, err));
    judge_components(judgement);
    RBC_TRY(rbc_result_create(posed, &posed->answer, out, err));
    judge_blend(judgement, *out);
    char cost[RBC_NUMBER_TEXT], budget[RBC_NUMBER_TEXT];
    if (posed->answer.cost > task->budget)
        add_fault(judgement, "the cost of %s is over the budget of %s",
                  rbc_number_format((*out)->cost, cost),
                  rbc_number_format(posed->scenario.what_if->budget, budget));
    if (judgement->fault_count == 0 && task->reject &&
        task->reject(task->reject_context, judgement->counts))
        add_fault(judgement, "the reject callback rules it out");
    if (judgement->out_of_memory)
        return rbc_no_memory(err);
    (*out)->has_bound = false;
    if (judgement->fault_count > 0)
        (*out)->outcome = RBC_INFEASIBLE;
    else if (judgement->is_undecided)
        (*out)->outcome = RBC_UNKNOWN;
    else if (!posed->answer.amounts)
        return rbc_audit(posed->model, task, &posed->answer, judgement->net, err);
    return RBC_OK;
}

rbc_status rbc_check_counts(rbc_posed *posed, const rbc_task *task, const rbc_number *given,
                            rbc_result **out, rbc_error *err)
{
    struct judgement judgement = {posed, task, .given = given};
    rbc_status status = judge(&judgement, out, err);
    if (*out) {
        (*out)->faults = judgement.faults;
        (*out)->fault_count = judgement.fault_count;
        return status;
    }
    for (size_t k = 0; k < judgement.fault_count; k++)
        free(judgement.faults[k]);
    free(judgement.faults);
    return status;
}
