#include "search/audit.h"

#include "rbc/model/configuration.h"
#include "rbc/model/levels.h"
#include "rbc/model/pieces.h"
#include "rbc/model/pooling.h"

static rbc_status failed_recount(const char *what, rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_INTERNAL, "%s failed the recount; this is a bug in rbc", what);
}

static bool load_fits(const rbc_catalog *catalog, const rbc_unit_load *load)
{
    const rbc_items *items = catalog->items;
    for (int32_t d = 0; d < items->dimensions; d++) {
        rbc_wide used = 0;
        for (int32_t e = 0; e < load->kinds; e++) {
            int32_t item = load->items[e].resource - items->first;
            if (load->items[e].count > items->max[item] ||
                !rbc_wide_add_product(&used, load->items[e].count, rbc_item_size(items, item)[d]))
                return false;
        }
        if (used > rbc_items_capacity(catalog, load->component, d))
            return false;
    }
    return true;
}

/* `placed` is zeros, per item. */
static bool loads_are_valid(const rbc_task *task, const rbc_answer *answer, rbc_wide *placed)
{
    const rbc_catalog *catalog = task->packed->catalog;
    rbc_wide units = 0;
    for (int32_t k = 0; k < answer->loads.count; k++) {
        const rbc_unit_load *load = &answer->loads.of[k];
        if (k > 0 && load[-1].component != load->component)
            units = 0;
        units += load->units;
        if (units > answer->counts[load->component] || !load_fits(catalog, load))
            return false;
        for (const rbc_held *held = load->items; held < load->items + load->kinds; held++)
            placed[held->resource - catalog->items->first] += (rbc_wide)load->units * held->count;
    }
    for (int32_t i = 0; i < catalog->items->count; i++)
        if (placed[i] != rbc_items_wanted(catalog->items, task->need, i))
            return false;
    return true;
}

static bool may_idle(const rbc_model *model, const int64_t *counts)
{
    for (int32_t j = 0; j < model->components; j++)
        if (counts[j] > 0 && rbc_gains_by_idling(model, j))
            return true;
    return false;
}

static rbc_status judge_fault(const rbc_model *model, const rbc_answer *answer, rbc_fault fault,
                              rbc_error *err)
{
    if (fault.kind == RBC_FAULT_NONE ||
        (fault.kind == RBC_FAULT_SHORT && may_idle(model, answer->counts)))
        return RBC_OK;
    if (fault.kind == RBC_FAULT_OVERFLOW)
        return rbc_fail(err, RBC_ERR_RANGE, "the configuration's sums are too large to check");
    return rbc_fail(err, RBC_ERR_INTERNAL,
                    "a configuration failed its recount (fault %d at %d); this is a bug in rbc",
                    (int)fault.kind, (int)fault.subject);
}

static rbc_status audit_counts(const rbc_model *model, const rbc_wide *need, rbc_wide budget,
                               const rbc_answer *answer, rbc_wide *net, rbc_error *err)
{
    rbc_wide cost;
    rbc_fault fault = rbc_recount_at_full_speed(model, need, answer->counts, net, &cost);
    RBC_TRY(judge_fault(model, answer, fault, err));
    return cost == answer->cost && cost <= budget ? RBC_OK : failed_recount("a cost", err);
}

static rbc_status audit_packing(const rbc_model *model, const rbc_task *task,
                                const rbc_answer *answer, rbc_wide *net, rbc_error *err)
{
    RBC_LOCAL_ARENA(scratch);
    rbc_wide *pooled = RBC_TAKE(&scratch, rbc_wide, model->resources);
    rbc_wide *placed = RBC_TAKE_ZEROS(&scratch, rbc_wide, task->packed->catalog->items->count);
    if (!pooled || !placed)
        return rbc_no_memory(err);
    RBC_TRY(rbc_pool_items(task->packed, model, task->need, pooled, err));
    RBC_TRY(audit_counts(model, pooled, task->budget, answer, net, err));
    return loads_are_valid(task, answer, placed) ? RBC_OK : failed_recount("loads", err);
}

rbc_status rbc_audit(const rbc_model *model, const rbc_task *task, const rbc_answer *answer,
                     rbc_wide *net, rbc_error *err)
{
    return task->packed ? audit_packing(model, task, answer, net, err)
                        : audit_counts(model, task->need, task->budget, answer, net, err);
}

static rbc_status keep_amounts(const rbc_model *model, rbc_arena *memory, const mpq_t cost,
                               rbc_answer *answer, rbc_error *err)
{
    const char **amounts = memory ? RBC_COPY(memory, answer->amounts, model->components) : NULL;
    for (int32_t j = 0; amounts && j < model->components; j++)
        if (amounts[j])
            amounts[j] = rbc_arena_copy(memory, amounts[j], strlen(amounts[j]) + 1);
    answer->amounts = amounts;
    answer->exact_cost = memory ? rbc_mpq_text(memory, cost) : NULL;
    return memory && memory->failed ? rbc_no_memory(err) : RBC_OK;
}

/* The search may have paid for a dearer piece than an amount needs, but not at an optimum. */
static rbc_status accept_amounts(const rbc_model *model, const rbc_task *task, rbc_answer *answer,
                                 rbc_wide *net, mpq_t cost, mpq_t claimed, rbc_error *err)
{
    RBC_LOCAL_ARENA(scratch);
    rbc_wide *need = RBC_COPY(&scratch, task->need, model->resources), whole_cost = 0;
    if (!need)
        return rbc_no_memory(err);
    rbc_fault fault = rbc_round_amounts(model, answer->counts, answer->amounts, need, cost);
    if (fault.kind == RBC_FAULT_NONE)
        fault = rbc_recount_at_full_speed(model, need, answer->counts, net, &whole_cost);
    RBC_TRY(judge_fault(model, answer, fault, err));
    if (rbc_may_trim(task) && !model->scales)
        rbc_trim(model, need, &task->limits, answer->counts, net, &whole_cost);
    rbc_mpq_add_wide(cost, whole_cost);
    mpq_set_str(claimed, answer->exact_cost, 10);
    int order = mpq_cmp(cost, claimed);
    rbc_mpq_set_number(claimed, rbc_number_whole(answer->bound));
    if (order > 0 || (answer->outcome == RBC_OPTIMAL ? order < 0 : mpq_cmp(cost, claimed) < 0))
        return failed_recount("a cost", err);
    rbc_mpq_round_up(cost, &answer->cost);
    if (answer->cost > task->budget)
        return failed_recount("a cost", err);
    if (answer->cost == answer->bound)
        answer->outcome = RBC_OPTIMAL;
    return keep_amounts(model, task->memory, cost, answer, err);
}

rbc_status rbc_accept(const rbc_model *model, const rbc_task *task, rbc_answer *answer,
                      rbc_wide *net, rbc_error *err)
{
    if (!rbc_outcome_has_counts(answer->outcome))
        return RBC_OK;
    if (answer->amounts) {
        mpq_t cost, claimed;
        mpq_inits(cost, claimed, NULL);
        rbc_status status = accept_amounts(model, task, answer, net, cost, claimed, err);
        mpq_clears(cost, claimed, NULL);
        return status;
    }
    RBC_TRY(rbc_audit(model, task, answer, net, err));
    if (answer->outcome == RBC_OPTIMAL)
        answer->bound = answer->cost;
    if (rbc_may_trim(task))
        rbc_trim(model, task->need, &task->limits, answer->counts, net, &answer->cost);
    if (answer->cost < answer->bound)
        return rbc_fail(err, RBC_ERR_INTERNAL,
                        "a configuration is cheaper than its bound; this is a bug in rbc");
    if (answer->cost == answer->bound)
        answer->outcome = RBC_OPTIMAL;
    return RBC_OK;
}

/* Takes what component j gives from `lack`. False if its level is out of range. */
static bool subtract_use(const rbc_model *model, const rbc_answer *answer, int32_t j, mpq_t *lack)
{
    mpq_t count, level, term;
    mpq_inits(count, level, term, NULL);
    rbc_get_amount(answer->counts, answer->amounts, j, count);
    if (answer->levels[j])
        mpq_set_str(level, answer->levels[j], 10);
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
        rbc_mpq_set_number(term, rbc_number_whole(model->amount[e]));
        mpq_mul(term, term, model->scales[e] ? level : count);
        mpq_sub(lack[model->resource[e]], lack[model->resource[e]], term);
    }
    bool in_range = mpq_sgn(level) >= 0 && mpq_cmp(level, count) <= 0;
    mpq_clears(count, level, term, NULL);
    return in_range;
}

/* From the levels as they are reported: the tableau may be the bug. */
static rbc_status audit_levels(const rbc_model *model, const rbc_task *task,
                               const rbc_answer *answer, rbc_error *err)
{
    mpq_t *lack = RBC_TAKE(task->memory, mpq_t, model->resources);
    if (!lack)
        return rbc_no_memory(err);
    for (int32_t i = 0; i < model->resources; i++) {
        mpq_init(lack[i]);
        rbc_mpz_set_wide(mpq_numref(lack[i]), task->need[i]);
    }
    bool valid = true;
    for (int32_t j = 0; j < model->components; j++)
        if (answer->counts[j] > 0)
            valid &= subtract_use(model, answer, j, lack);
    for (int32_t i = 0; i < model->resources; i++) {
        valid &= mpq_sgn(lack[i]) <= 0;
        mpq_clear(lack[i]);
    }
    return valid ? RBC_OK : failed_recount("run levels", err);
}

/* NULL without memory. */
static const char *const *write_levels(const rbc_levels *found, rbc_arena *memory)
{
    const char **texts = RBC_TAKE_ZEROS(memory, const char *, found->question.model->components);
    mpq_t level;
    mpq_init(level);
    for (int32_t k = 0; texts && k < found->width; k++) {
        rbc_simplex_get(&found->simplex, k, level);
        texts[found->component[k]] = rbc_mpq_text(memory, level);
    }
    mpq_clear(level);
    return memory->failed ? NULL : texts;
}

rbc_status rbc_find_levels(const rbc_model *model, const rbc_task *task, rbc_answer *answer,
                           rbc_error *err)
{
    rbc_levels found;
    rbc_level_outcome outcome = rbc_levels_solve(
        &found, (rbc_level_question){model, task->need, answer->counts, .goal = RBC_LEAST_LEVELS,
                                     .amounts = answer->amounts});
    answer->levels = outcome == RBC_LEVELS_FOUND ? write_levels(&found, task->memory) : NULL;
    rbc_levels_clear(&found);
    RBC_TRY(rbc_levels_status(outcome, err));
    if (outcome != RBC_LEVELS_FOUND)
        return failed_recount("run levels", err);
    return answer->levels ? audit_levels(model, task, answer, err) : rbc_no_memory(err);
}
