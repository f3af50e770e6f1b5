/* A deletion filter (Chinneck and Dravnieks, 1991) that lets conditions go in blocks.
 *
 * Every probe has a budget of steps, so that an easy reason is not held up by a hard side question,
 * and so that the same demand gets the same reason on any machine. */
#include "engine/questions/conflict.h"

#include "engine/questions/maximize.h"

enum {
    MANY_CONDITIONS = 1000,
    FIRST_STEPS = 300,
    STEP_GROWTH = 16,
    REFINING_NANOSECONDS = 1000000000,
    MOST_REMEDY_STEPS =
        100000 /* for each probe: a remedy always works, but may not be the nearest */
};

struct finder {
    const rbc_posed *posed;
    rbc_conflict *conflict;
    rbc_relaxation relaxation;
    rbc_answer answer;
    size_t *open, open_count; /* conditions that are kept, but not known to be essential */
    rbc_error *err;
};

static rbc_status probe(struct finder *finder)
{
    rbc_relaxation *relaxation = &finder->relaxation;
    return rbc_probe(&relaxation->searcher, &relaxation->task, &finder->answer, finder->err);
}

static bool found(const struct finder *finder)
{
    return rbc_outcome_has_counts(finder->answer.outcome);
}

static bool out_of_time(const struct finder *finder)
{
    return rbc_limits_reached(&finder->relaxation.task.limits);
}

static void keep_block(struct finder *finder, size_t first, size_t end, bool kept)
{
    for (size_t k = first; k < end; k++)
        finder->conflict->conditions[finder->open[k]].kept = kept;
}

/* Puts the block back unless the rest are proved to conflict. */
static rbc_status drop_block(struct finder *finder, size_t first, size_t end, bool *gone)
{
    keep_block(finder, first, end, false);
    rbc_relaxation_apply(&finder->relaxation, finder->conflict, false, NULL);
    rbc_status status = probe(finder);
    *gone = status == RBC_OK && finder->answer.outcome == RBC_INFEASIBLE;
    keep_block(finder, first, end, !*gone);
    return status;
}

/* Lets go of a block of open conditions, or of as many as the conflict can do without. `needed`
 * says that it is known not to do without them all. */
static rbc_status filter(struct finder *finder, size_t first, size_t end, bool needed, bool *gone)
{
    *gone = false;
    if (out_of_time(finder))
        return RBC_OK;
    if (!needed) {
        RBC_TRY(drop_block(finder, first, end, gone));
        if (*gone)
            return RBC_OK;
        needed = found(finder);
    }
    if (end - first == 1) {
        finder->conflict->conditions[finder->open[first]].essential = needed;
        return RBC_OK;
    }
    /* An option is nearly always to blame, and probes without it are the slow ones. */
    bool is_option = finder->conflict->conditions[finder->open[first]].kind <= RBC_CONDITION_COUNT;
    size_t middle = is_option ? first + 1 : first + (end - first) / 2;
    bool half_gone;
    RBC_TRY(filter(finder, first, middle, false, &half_gone));
    return filter(finder, middle, end, needed && half_gone, &half_gone);
}

static size_t list_open(struct finder *finder)
{
    finder->open_count = 0;
    for (size_t k = 0; k < finder->conflict->count; k++)
        if (finder->conflict->conditions[k].kept && !finder->conflict->conditions[k].essential)
            finder->open[finder->open_count++] = k;
    return finder->open_count;
}

/* Every probe of a huge catalogue is slow, unless its rows are gone. So this first tries without
 * all that the demand leaves at 0. */
static rbc_status drop_unstated_needs(struct finder *finder)
{
    finder->open_count = 0;
    for (size_t k = 0; k < finder->conflict->count; k++) {
        const rbc_condition *condition = &finder->conflict->conditions[k];
        if (condition->kind == RBC_CONDITION_NEED &&
            finder->posed->demand->amounts[condition->subject].numerator == 0)
            finder->open[finder->open_count++] = k;
    }
    bool gone;
    return finder->open_count > 0 ? drop_block(finder, 0, finder->open_count, &gone) : RBC_OK;
}

/* No configuration has a use for a component that provides nothing kept, and that nothing forces
 * in. Its max can go without a probe. */
static void drop_needless_maxima(struct finder *finder)
{
    rbc_relaxation_apply(&finder->relaxation, finder->conflict, false, NULL);
    const rbc_model *model = &finder->relaxation.copy.model;
    for (size_t k = 0; k < finder->conflict->count && !model->rules; k++) {
        rbc_condition *condition = &finder->conflict->conditions[k];
        int32_t j = condition->subject;
        if (condition->kind != RBC_CONDITION_MAX || model->min[j] > 0)
            continue;
        condition->kept = false;
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
            condition->kept |= model->amount[e] > 0;
    }
}

static rbc_status minimize(struct finder *finder)
{
    int64_t *steps = &finder->relaxation.task.max_steps;
    *steps = FIRST_STEPS;
    if (finder->conflict->count > MANY_CONDITIONS)
        RBC_TRY(drop_unstated_needs(finder));
    drop_needless_maxima(finder);
    /* A probe may also be unknown because its numbers are too large, which no budget mends. */
    for (; *steps < INT64_MAX / STEP_GROWTH; *steps *= STEP_GROWTH) {
        bool gone;
        if (list_open(finder) == 0 || out_of_time(finder))
            break;
        RBC_TRY(filter(finder, 0, finder->open_count, false, &gone));
    }
    return RBC_OK;
}

static rbc_status test_fractions(struct finder *finder)
{
    for (size_t k = 0; k < finder->conflict->count; k++) {
        const rbc_condition *condition = &finder->conflict->conditions[k];
        /* These speak of whole units by themselves. */
        if (condition->kept &&
            (condition->kind == RBC_CONDITION_PACK || condition->kind == RBC_CONDITION_REQUIRES))
            return RBC_OK;
    }
    rbc_relaxation_apply(&finder->relaxation, finder->conflict, true, NULL);
    if (!rbc_relaxation_split_units(&finder->relaxation))
        return RBC_OK;
    RBC_TRY(probe(finder));
    finder->conflict->whole_units = found(finder);
    return RBC_OK;
}

/* Each of these three starts from a configuration that breaks only `condition`. */

static rbc_status nearest_need(struct finder *finder, rbc_condition *condition, bool all)
{
    rbc_relaxation *relaxation = &finder->relaxation;
    rbc_relaxation_apply(relaxation, finder->conflict, all, NULL);
    rbc_wide *need = relaxation->copy.need;
    rbc_maximum maximum = {condition->subject, need, need[condition->subject]};
    rbc_status status = rbc_raise_need(&relaxation->searcher, &relaxation->task, &maximum,
                                       &finder->answer, finder->err);
    condition->nearest = need[condition->subject];
    condition->settled = rbc_maximum_is_proved(&maximum);
    return status;
}

static rbc_status nearest_budget(struct finder *finder, rbc_condition *condition)
{
    rbc_task task = finder->relaxation.task;
    task.max_steps *= STEP_GROWTH;
    condition->nearest = finder->answer.cost;
    rbc_status status =
        rbc_searcher_run(&finder->relaxation.searcher, &task, &finder->answer, finder->err);
    if (status == RBC_OK && found(finder) && finder->answer.cost < condition->nearest)
        condition->nearest = finder->answer.cost;
    condition->settled = finder->answer.outcome == RBC_OPTIMAL;
    return status;
}

static rbc_status nearest_kinds(struct finder *finder, rbc_condition *condition)
{
    rbc_editor *copy = &finder->relaxation.copy;
    while (found(finder)) {
        int64_t kinds = 0;
        for (int32_t j = 0; j < copy->model.components; j++)
            kinds += finder->answer.counts[j] > 0;
        condition->nearest = kinds;
        if (kinds - 1 <= copy->base->max_kinds)
            break;
        rbc_searcher_clear(&finder->relaxation.searcher);
        copy->model.max_kinds = kinds - 1;
        RBC_TRY(probe(finder));
    }
    condition->settled = finder->answer.outcome != RBC_UNKNOWN;
    return RBC_OK;
}

static bool is_nearer(const rbc_condition *a, const rbc_condition *b)
{
    if (a->remedy != b->remedy)
        return a->remedy > b->remedy;
    bool is_cap = a->kind == RBC_CONDITION_BUDGET || a->kind == RBC_CONDITION_KINDS;
    return is_cap ? a->nearest <= b->nearest : a->nearest >= b->nearest;
}

/* One change that meets the whole demand is worth more than one that only lifts this conflict. */
static rbc_status find_remedy(struct finder *finder, rbc_condition *condition)
{
    bool doubtful = false;
    for (rbc_remedy remedy = RBC_REMEDY_FULL; remedy != RBC_REMEDY_NONE; remedy--) {
        bool all = remedy == RBC_REMEDY_FULL;
        rbc_relaxation_apply(&finder->relaxation, finder->conflict, all, condition);
        RBC_TRY(probe(finder));
        doubtful |= finder->answer.outcome == RBC_UNKNOWN;
        if (!found(finder))
            continue;
        rbc_condition trial = *condition;
        trial.remedy = remedy;
        rbc_status status;
        if (trial.kind == RBC_CONDITION_BUDGET)
            status = nearest_budget(finder, &trial);
        else if (trial.kind == RBC_CONDITION_KINDS)
            status = nearest_kinds(finder, &trial);
        else
            status = nearest_need(finder, &trial, all);
        trial.settled &= !doubtful;
        if (status == RBC_OK && is_nearer(&trial, condition))
            *condition = trial;
        return status == RBC_ERR_RANGE ? RBC_OK : status;
    }
    condition->settled = !doubtful;
    return RBC_OK;
}

/* With `stated_only`, it passes over the resources that the demand leaves at 0. */
static bool wants_remedy(const struct finder *finder, const rbc_condition *condition,
                         bool stated_only)
{
    if (!condition->kept || condition->settled)
        return false;
    if (condition->kind != RBC_CONDITION_NEED)
        return condition->kind <= RBC_CONDITION_LIMIT;
    return !stated_only || finder->posed->demand->amounts[condition->subject].numerator != 0;
}

static rbc_status find_remedies(struct finder *finder, rbc_limits limits, bool stated_only)
{
    rbc_conflict *conflict = finder->conflict;
    size_t left = 0;
    for (size_t k = 0; k < conflict->count; k++)
        left += wants_remedy(finder, &conflict->conditions[k], stated_only);
    for (size_t k = 0; k < conflict->count; k++) {
        rbc_condition *condition = &conflict->conditions[k];
        if (wants_remedy(finder, condition, stated_only) && !rbc_limits_reached(&limits)) {
            /* Most take far less than an even share, so each may take several. */
            finder->relaxation.task.limits = rbc_limits_share(limits, 3 / (2 + (double)left--));
            RBC_TRY(find_remedy(finder, condition));
        }
    }
    return RBC_OK;
}

static rbc_status explain(struct finder *finder, rbc_limits limits)
{
    rbc_task *task = &finder->relaxation.task;
    task->limits = rbc_limits_share(limits, 0.7);
    RBC_TRY(minimize(finder));
    task->max_steps = FIRST_STEPS;
    task->limits = rbc_limits_share(limits, 0.2);
    RBC_TRY(test_fractions(finder));
    RBC_TRY(find_remedies(finder, limits, false));
    /* A remedy that works is at hand by now, so a nearer one is not worth a long wait. */
    int64_t soon = rbc_now() + REFINING_NANOSECONDS;
    if (limits.deadline != RBC_NEVER && limits.deadline > soon)
        limits.deadline = soon;
    while ((task->max_steps *= STEP_GROWTH) <= MOST_REMEDY_STEPS)
        RBC_TRY(find_remedies(finder, limits, true));
    return RBC_OK;
}

rbc_status rbc_conflict_find(const rbc_posed *posed, const rbc_task *task, rbc_conflict *conflict,
                             rbc_error *err)
{
    *conflict = (rbc_conflict){0};
    RBC_LOCAL_ARENA(arena);
    struct finder finder = {.posed = posed, .conflict = conflict, .err = err};
    RBC_TRY(rbc_list_conditions(posed, conflict, err));
    RBC_TRY(rbc_relaxation_init(&finder.relaxation, &arena, posed, task, err));
    finder.answer.counts = finder.relaxation.copy.counts;
    finder.open = RBC_TAKE(&arena, size_t, conflict->count);
    rbc_status status = finder.open ? explain(&finder, task->limits) : rbc_no_memory(err);
    rbc_searcher_clear(&finder.relaxation.searcher);
    return status;
}
