#include "engine/questions/stages.h"

#include "rbc/model/configuration.h"

rbc_wide *rbc_stages_edit_need(rbc_stages *s)
{
    rbc_wide *need = RBC_COPY(s->task.memory, s->task.need, s->model->resources);
    if (need)
        s->task.need = need;
    return need;
}

/* A copy of the model, with the need. */
static rbc_status copy_model(const rbc_stages *s, rbc_added_rows added, rbc_editor **out)
{
    rbc_editor *copy = *out = RBC_TAKE(s->task.memory, rbc_editor, 1);
    if (!copy)
        return rbc_no_memory(s->err);
    RBC_TRY(rbc_editor_copy(copy, s->task.memory, s->model, added, s->err));
    memcpy(copy->need, s->task.need, s->model->resources * sizeof *copy->need);
    return RBC_OK;
}

static void use_model(rbc_stages *s, const rbc_editor *copy)
{
    s->model = &copy->model;
    s->task.need = copy->need;
}

rbc_status rbc_stages_add_row(rbc_stages *s, const rbc_wide *amounts, int32_t resource,
                              rbc_wide need)
{
    rbc_editor *copy;
    RBC_TRY(copy_model(s, (rbc_added_rows){.cut = amounts}, &copy));
    for (int32_t j = 0; j < copy->model.components; j++)
        for (int32_t e = copy->start[j]; e < copy->start[j + 1]; e++)
            if (copy->resource[e] == resource)
                copy->scales[copy->start[j + 1] - 1] = copy->scales[e];
    copy->need[s->model->resources] = need;
    use_model(s, copy);
    return RBC_OK;
}

/* Multiplies each row by its factor, where that is not 0. */
static rbc_status refine_rows(const rbc_stages *s, rbc_editor *copy, const rbc_wide *factors)
{
    for (int32_t e = 0; e < copy->start[copy->model.components]; e++) {
        rbc_wide factor = factors[copy->resource[e]], *amount = &copy->amount[e];
        if (factor != 0 &&
            (!rbc_wide_multiply(*amount, factor, amount) || rbc_wide_abs(*amount) > RBC_MAX_SCALED))
            return rbc_fail(s->err, RBC_ERR_RANGE, "a need and its amounts span too many digits");
    }
    return RBC_OK;
}

rbc_status rbc_stages_need_fraction(rbc_stages *s, int32_t row, rbc_number need)
{
    if (rbc_wide_abs(need.numerator) > RBC_MAX_SCALED)
        return rbc_fail(s->err, RBC_ERR_RANGE, "an amount has too many digits");
    if (need.denominator == 1) {
        rbc_wide *whole = rbc_stages_edit_need(s);
        if (!whole)
            return rbc_no_memory(s->err);
        whole[row] = need.numerator;
        return RBC_OK;
    }
    rbc_editor *copy;
    RBC_TRY(copy_model(s, (rbc_added_rows){0}, &copy));
    rbc_wide *factors = copy->net;
    factors[row] = need.denominator;
    RBC_TRY(refine_rows(s, copy, factors));
    copy->need[row] = need.numerator;
    use_model(s, copy);
    return RBC_OK;
}

rbc_status rbc_stages_need_exactly(rbc_stages *s, int32_t row, const mpq_t need)
{
    rbc_number number;
    rbc_status status = rbc_mpq_get_number(need, &number) ? rbc_stages_need_fraction(s, row, number)
                                                          : RBC_ERR_RANGE;
    s->has_doubt |= status == RBC_ERR_RANGE;
    return status == RBC_ERR_RANGE ? RBC_OK : status;
}

static int32_t row_of(const rbc_slack *slack, int32_t *next_new)
{
    return slack->row >= 0 ? slack->row : (*next_new)++;
}

/* Gives the slacks the counts that go with the start. */
static void extend_start(rbc_stages *s, rbc_editor *copy)
{
    int32_t old = copy->base->components;
    const int64_t *start = s->task.advice.start;
    s->task.advice = (rbc_advice){0}; /* a library knows only the catalogue's columns */
    if (!start)
        return;
    memset(copy->net, 0, copy->model.resources * sizeof *copy->net);
    for (int32_t j = 0; j < old; j++)
        if (!rbc_add_units(&copy->model, j, copy->counts[j] = start[j], copy->net))
            return;
    for (int32_t j = old; j < copy->model.components; j++) {
        int32_t row = copy->resource[copy->start[j]];
        rbc_wide lack = copy->need[row] - copy->net[row];
        copy->counts[j] = lack < 1 ? 1 : lack > copy->max[j] ? copy->max[j] : (int64_t)lack;
    }
    s->task.advice.start = s->best.counts = copy->counts;
}

rbc_status rbc_stages_add_slacks(rbc_stages *s, const rbc_slack *slacks, int32_t count)
{
    bool *counted = RBC_TAKE_ZEROS(s->task.memory, bool, s->model->components);
    if (!counted)
        return rbc_no_memory(s->err);
    for (const rbc_slack *slack = slacks; slack < slacks + count; slack++)
        if (slack->row < 0)
            counted[slack->component] = true;
    rbc_editor *copy;
    RBC_TRY(copy_model(s, (rbc_added_rows){.counted = counted, .spare_columns = count}, &copy));
    rbc_wide *factors = copy->net;
    for (const rbc_slack *slack = slacks; slack < slacks + count; slack++)
        if (slack->row >= 0)
            factors[slack->row] = slack->need.denominator;
    RBC_TRY(refine_rows(s, copy, factors));

    int32_t next_new = s->model->resources;
    for (const rbc_slack *slack = slacks; slack < slacks + count; slack++) {
        if (slack->need.numerator >= RBC_MAX_COUNT)
            return rbc_fail(s->err, RBC_ERR_RANGE, "a need or count has more than 18 digits");
        int32_t row = row_of(slack, &next_new);
        copy->need[row] = slack->need.numerator + 1;
        copy->rules[copy->model.components] = (rbc_rules){.pack = 1};
        rbc_write_column(copy, 0, 1, (int64_t)copy->need[row]);
        rbc_write_entry(copy, row, 1);
    }
    if (copy->model.max_kinds != RBC_UNLIMITED)
        copy->model.max_kinds += count;
    extend_start(s, copy);
    use_model(s, copy);
    return RBC_OK;
}

rbc_status rbc_stages_keep(rbc_stages *s, const rbc_answer *answer)
{
    int64_t *counts = RBC_COPY(s->task.memory, answer->counts, s->model->components);
    if (!counts)
        return rbc_no_memory(s->err);
    s->best.outcome = RBC_FEASIBLE;
    s->task.advice.start = s->best.counts = counts;
    s->best.cost = answer->cost;
    s->best.loads = answer->loads;
    s->best.amounts = answer->amounts;
    s->best.exact_cost = answer->exact_cost;
    if (s->task.bounds)
        *s->task.bounds = (rbc_cost_bounds){true, answer->cost, s->best.bound};
    return RBC_OK;
}

rbc_status rbc_stages_claim(rbc_stages *s, const rbc_answer *answer, bool is_of_cost)
{
    const rbc_claim **list = s->question->claims;
    if (!list)
        return RBC_OK;
    rbc_claim *claim = RBC_TAKE(s->task.memory, rbc_claim, 1);
    if (!claim)
        return rbc_no_memory(s->err);
    *claim = (rbc_claim){s->model, s->task.need, s->task.budget, *answer, is_of_cost, *list};
    *list = claim;
    return RBC_OK;
}

rbc_status rbc_stages_find_any(rbc_stages *s)
{
    if (rbc_stages_found(s))
        return RBC_OK;
    rbc_answer any = {.counts = RBC_TAKE_ZEROS(s->task.memory, int64_t, s->model->components)};
    if (!any.counts)
        return rbc_no_memory(s->err);
    rbc_task task = rbc_plain_task(s->task);
    task.gap = 1;
    task.advice.start = s->task.advice.start;
    RBC_TRY(rbc_search_once(RBC_METHOD_EXACT, s->model, &task, &any, s->err));
    if (!rbc_outcome_has_counts(any.outcome))
        return rbc_stages_take_cheapest(s, &any);
    s->best.steps += any.steps;
    return rbc_stages_keep(s, &any);
}

rbc_status rbc_stages_searcher(rbc_stages *s, rbc_searcher *spare, rbc_searcher **out)
{
    *out = s->model == s->posed->model ? s->posed->searcher : spare;
    return *out == spare ? RBC_OK : rbc_posed_prepare(s->posed, s->err);
}

rbc_status rbc_stages_take_cheapest(rbc_stages *s, const rbc_answer *answer)
{
    rbc_answer *best = &s->best;
    if (rbc_stages_found(s) && answer->outcome == RBC_INFEASIBLE)
        return rbc_fail(s->err, RBC_ERR_INTERNAL, "two searches disagree; this is a bug in rbc");
    best->steps += answer->steps;
    best->bound = answer->bound;
    best->obstacle = answer->obstacle;
    if (rbc_outcome_has_counts(answer->outcome) &&
        (!rbc_stages_found(s) || answer->cost <= best->cost))
        RBC_TRY(rbc_stages_keep(s, answer));
    if (rbc_stages_found(s))
        return rbc_stages_claim(s, answer->outcome == RBC_OPTIMAL ? answer : best, true);
    best->outcome = answer->outcome;
    return rbc_stages_claim(s, answer, true);
}

rbc_status rbc_settle_cost(rbc_stages *s, double share)
{
    rbc_answer answer = {.counts = RBC_TAKE_ZEROS(s->task.memory, int64_t, s->model->components)};
    if (!answer.counts)
        return rbc_no_memory(s->err);
    rbc_task task = s->task;
    task.limits = rbc_limits_share(task.limits, share);
    RBC_LOCAL_SEARCHER(spare, s->posed->method, s->model);
    rbc_searcher *searcher;
    RBC_TRY(rbc_stages_searcher(s, &spare, &searcher));
    RBC_TRY(rbc_searcher_run(searcher, &task, &answer, s->err));
    RBC_TRY(rbc_stages_take_cheapest(s, &answer));
    if (rbc_stages_found(s))
        s->task.budget = s->best.cost;
    return RBC_OK;
}

rbc_status rbc_search_repriced(const rbc_stages *s, rbc_editor *copy, rbc_task task,
                               rbc_answer *found)
{
    int64_t steps = found->steps;
    task.need = copy->need;
    found->counts = copy->counts;
    RBC_TRY(rbc_search_once(RBC_METHOD_EXACT, &copy->model, &task, found, s->err));
    found->steps += steps;
    if (found->outcome == RBC_INFEASIBLE)
        return rbc_fail(s->err, RBC_ERR_INTERNAL, "two searches disagree; this is a bug in rbc");
    return RBC_OK;
}
