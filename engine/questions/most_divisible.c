/* The most of a row where components are divisible. No whole need can ask for that, so a column
 * that makes up what the row lacks of a ceiling becomes the only one with a price. */
#include "engine/questions/stages.h"

#include "rbc/model/pieces.h"

enum { LACK_PRICE = 1000000000, CEILING_GROWTH = 1000 };

bool rbc_budget_can_be_row(const rbc_stages *s)
{
    const rbc_model *model = s->model;
    for (int32_t j = 0; s->task.budget != RBC_NO_BUDGET && j < model->components; j++) {
        const rbc_rules *rules = rbc_rules_of(model, j);
        if (rules->setup > 0 || rules->owned > 0 || rules->break_count > 0)
            return false;
    }
    return true;
}

/* A least cost that an earlier stage has proved is held exactly, where the budget is rounded up. */
static rbc_status turn_budget_into_row(rbc_stages *s)
{
    if (s->task.budget == RBC_NO_BUDGET)
        return RBC_OK;
    int32_t row = s->model->resources;
    rbc_wide *amounts = RBC_TAKE(s->task.memory, rbc_wide, s->model->components);
    if (!amounts)
        return rbc_no_memory(s->err);
    for (int32_t j = 0; j < s->model->components; j++)
        amounts[j] = -s->model->price[j];
    RBC_TRY(rbc_stages_add_row(s, amounts, -1, -s->task.budget));
    bool is_held = s->best.exact_cost && s->best.bound == s->task.budget;
    s->task.budget = RBC_NO_BUDGET;
    if (!is_held)
        return RBC_OK;
    RBC_LOCAL_FRACTION(least);
    mpq_set_str(least, s->best.exact_cost, 10);
    mpq_neg(least, least);
    return rbc_stages_need_exactly(s, row, least);
}

static rbc_wide largest_entry(const rbc_model *model, int32_t row)
{
    rbc_wide largest = 1;
    for (int32_t e = 0; e < model->start[model->components]; e++)
        if (model->resource[e] == row && rbc_wide_abs(model->amount[e]) > largest)
            largest = rbc_wide_abs(model->amount[e]);
    return largest;
}

/* Like a slack, the lack is counted from 1, so that a limit on kinds can allow for it. */
static rbc_status price_the_lack(const rbc_stages *s, int32_t row, rbc_wide step, rbc_editor *copy)
{
    int32_t lack = s->model->components;
    bool *divisible = RBC_TAKE(s->task.memory, bool, lack + 1);
    if (!divisible)
        return rbc_no_memory(s->err);
    RBC_TRY(rbc_editor_copy(copy, s->task.memory, s->model, (rbc_added_rows){.spare_columns = 1},
                            s->err));
    rbc_editor_use_unit_prices(copy);
    memset(copy->price, 0, lack * sizeof *copy->price);
    memcpy(copy->need, s->task.need, s->model->resources * sizeof *copy->need);
    copy->model.divisible = memcpy(divisible, s->model->divisible, lack);
    divisible[lack] = true;
    copy->rules[lack] = (rbc_rules){.pack = 1};
    rbc_write_column(copy, LACK_PRICE, 1, RBC_UNLIMITED);
    rbc_write_entry(copy, row, step);
    copy->model.max_kinds += copy->model.max_kinds != RBC_UNLIMITED;
    return RBC_OK;
}

/* Without a known ceiling, ever higher ones are tried until something is lacking. */
static rbc_status find_least_lack(const rbc_stages *s, rbc_maximum maximum, rbc_task task,
                                  rbc_answer *found, mpq_t most)
{
    int32_t row = maximum.resource;
    rbc_wide step = largest_entry(s->model, row), reached = s->task.need[row];
    rbc_editor copy;
    RBC_TRY(price_the_lack(s, row, step, &copy));
    task.budget = RBC_NO_BUDGET;
    for (bool is_too_low = true; is_too_low;) {
        rbc_wide ceiling = maximum.ceiling;
        if (ceiling == RBC_NO_CEILING &&
            (!rbc_wide_multiply(rbc_wide_abs(reached) + step, CEILING_GROWTH, &ceiling) ||
             ceiling > RBC_MAX_SCALED))
            return rbc_fail(s->err, RBC_ERR_RANGE, "an amount has too many digits");
        copy.need[row] = ceiling + step;
        RBC_TRY(rbc_search_repriced(s, &copy, task, found));
        if (!rbc_outcome_has_counts(found->outcome))
            return RBC_OK;
        is_too_low = found->cost == LACK_PRICE && maximum.ceiling == RBC_NO_CEILING;
        reached = ceiling;
    }
    rbc_get_amount(found->counts, found->amounts, s->model->components, most);
    rbc_mpq_multiply(most, rbc_number_whole(-step));
    rbc_mpq_add_wide(most, copy.need[row]);
    return RBC_OK;
}

rbc_status rbc_settle_divisible_row(rbc_stages *s, rbc_maximum maximum, rbc_task task)
{
    RBC_LOCAL_FRACTION(most);
    int32_t row = maximum.resource;
    rbc_stages unpriced = *s;
    rbc_answer found = {.steps = s->best.steps};
    RBC_TRY(turn_budget_into_row(&unpriced));
    RBC_TRY(find_least_lack(&unpriced, maximum, task, &found, most));
    s->best.steps = found.steps;
    s->has_doubt = unpriced.has_doubt || found.outcome != RBC_OPTIMAL;
    rbc_wide whole, *need = rbc_stages_edit_need(s);
    if (!need)
        return rbc_no_memory(s->err);
    if (!rbc_outcome_has_counts(found.outcome) || !rbc_mpq_round_down(most, &whole) ||
        whole < need[row])
        return RBC_OK;
    need[row] = whole;
    RBC_TRY(rbc_price_answer(s->model, s->task.memory, &found, NULL, s->err));
    RBC_TRY(rbc_stages_keep(s, &found));
    return rbc_stages_need_exactly(s, row, most);
}
