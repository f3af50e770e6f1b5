#include "engine/questions/conflict.h"

#include "rbc/base/array.h"
#include "rbc/model/blend.h"

static void add(rbc_conflict *conflict, rbc_condition_kind kind, int32_t subject, int32_t other)
{
    conflict->failed |= !rbc_reserve(conflict->conditions, conflict->room, conflict->count + 1);
    if (!conflict->failed)
        conflict->conditions[conflict->count++] =
            (rbc_condition){.kind = kind, .subject = subject, .other = other, .kept = true};
}

static void list_rules(const rbc_model *model, rbc_conflict *conflict)
{
    const rbc_rules *rules = model->rules;
    for (int32_t j = 0; j < model->components; j++)
        if (rules[j].pack > 1)
            add(conflict, RBC_CONDITION_PACK, j, -1);
    for (int32_t j = 0; j < model->components; j++)
        if (rules[j].min_order > !rbc_is_divisible(model, j))
            add(conflict, RBC_CONDITION_MIN_ORDER, j, -1);
    for (int32_t j = 0; j < model->components; j++)
        for (int32_t k = 0; k < rules[j].required_count; k++)
            add(conflict, RBC_CONDITION_REQUIRES, j, rules[j].required[k]);
    for (int32_t j = 0; j < model->components; j++)
        for (int32_t k = 0; k < rules[j].excluded_count; k++)
            if (j < rules[j].excluded[k])
                add(conflict, RBC_CONDITION_EXCLUDES, j, rules[j].excluded[k]);
}

static void list_bounds(const rbc_posed *posed, rbc_conflict *conflict)
{
    const rbc_model *model = posed->model;
    for (int32_t j = 0; j < model->components; j++)
        if (model->min[j] > 0)
            add(conflict, RBC_CONDITION_MIN, j, -1);
    for (int32_t j = 0; j < model->components; j++)
        if (posed->scenario.stated_max[j] != RBC_UNLIMITED)
            add(conflict, RBC_CONDITION_MAX, j, -1);
    for (int k = 0; k < posed->scenario.what_if->exclude.count; k++)
        add(conflict, RBC_CONDITION_PATTERN, (int32_t)k, -1);
}

static void list_added_rows(const rbc_posed *posed, rbc_conflict *conflict)
{
    for (int32_t row = posed->catalog->model.resources; row < posed->model->resources; row++) {
        rbc_row_label label = rbc_label_of_row(posed->model, row);
        rbc_condition_kind kind =
            label.kind == RBC_ROW_LIMIT ? RBC_CONDITION_LIMIT : RBC_CONDITION_COUNT;
        add(conflict, rbc_is_blend_row(label) ? RBC_CONDITION_BLEND : kind, row, label.resource);
    }
}

rbc_status rbc_list_conditions(const rbc_posed *posed, rbc_conflict *conflict, rbc_error *err)
{
    const rbc_model *model = posed->model;
    if (posed->scenario.budget != RBC_NO_BUDGET)
        add(conflict, RBC_CONDITION_BUDGET, -1, -1);
    if (model->max_kinds != RBC_UNLIMITED)
        add(conflict, RBC_CONDITION_KINDS, -1, -1);
    list_added_rows(posed, conflict);
    if (model->rules)
        list_rules(model, conflict);
    list_bounds(posed, conflict);
    /* What was asked for comes last, so that the conflict is told in its terms. */
    for (int asked = 0; asked <= 1; asked++)
        for (int32_t i = 0; i < posed->catalog->model.resources; i++)
            if ((posed->need[i] > 0) == asked)
                add(conflict, RBC_CONDITION_NEED, i, -1);
    return conflict->failed ? rbc_no_memory(err) : RBC_OK;
}

rbc_status rbc_relaxation_init(rbc_relaxation *relaxation, rbc_arena *arena, const rbc_posed *posed,
                               const rbc_task *task, rbc_error *err)
{
    const rbc_model *model = posed->model;
    rbc_editor *copy = &relaxation->copy;
    *relaxation = (rbc_relaxation){.posed = posed,
                                   .task = rbc_plain_task(*task),
                                   .searcher = {.method = RBC_METHOD_EXACT, .model = &copy->model},
                                   .kept_rows = RBC_TAKE(arena, bool, model->resources),
                                   .links = RBC_TAKE(arena, int32_t *, model->components)};
    RBC_TRY(rbc_editor_copy(copy, arena, model, (rbc_added_rows){0}, err));
    relaxation->task.need = copy->need;
    for (int32_t j = 0; relaxation->links && j < model->components; j++) {
        size_t count = (size_t)copy->rules[j].required_count + copy->rules[j].excluded_count;
        relaxation->links[j] = RBC_TAKE(arena, int32_t, count);
    }
    return arena->failed ? rbc_no_memory(err) : RBC_OK;
}

static int32_t *excluded_by(const rbc_relaxation *relaxation, int32_t j)
{
    return relaxation->links[j] + relaxation->copy.base->rules[j].required_count;
}

static void lift_everything(rbc_relaxation *relaxation)
{
    rbc_editor *copy = &relaxation->copy;
    const rbc_model *base = copy->base;
    relaxation->task.budget = RBC_NO_BUDGET;
    copy->model.max_kinds = RBC_UNLIMITED;
    memset(relaxation->kept_rows, 0, base->resources * sizeof(bool));
    memset(copy->need, 0, base->resources * sizeof *copy->need);
    for (int32_t j = 0; j < base->components; j++) {
        copy->price[j] = base->price[j];
        copy->min[j] = 0;
        copy->max[j] = RBC_UNLIMITED;
        if (base->rules)
            copy->rules[j] = (rbc_rules){.setup = base->rules[j].setup,
                                         .pack = 1,
                                         .owned = base->rules[j].owned,
                                         .break_count = base->rules[j].break_count,
                                         .required = relaxation->links[j],
                                         .excluded = excluded_by(relaxation, j),
                                         .breaks = base->rules[j].breaks};
    }
}

static void exclude_pattern(rbc_relaxation *relaxation, int32_t place)
{
    const rbc_posed *posed = relaxation->posed;
    const char *pattern = posed->scenario.what_if->exclude.items[place];
    for (int32_t j = 0; j < posed->model->components; j++)
        if (posed->model->max[j] == 0 && rbc_pattern_covers(posed->catalog, pattern, j))
            relaxation->copy.max[j] = 0;
}

static void enforce(rbc_relaxation *relaxation, const rbc_condition *condition)
{
    rbc_editor *copy = &relaxation->copy;
    int32_t subject = condition->subject, other = condition->other;
    switch (condition->kind) {
    case RBC_CONDITION_BUDGET:
        relaxation->task.budget = relaxation->posed->scenario.budget;
        break;
    case RBC_CONDITION_KINDS:
        copy->model.max_kinds = copy->base->max_kinds;
        break;
    case RBC_CONDITION_PACK:
        copy->rules[subject].pack = copy->base->rules[subject].pack;
        break;
    case RBC_CONDITION_MIN_ORDER:
        copy->rules[subject].min_order = copy->base->rules[subject].min_order;
        break;
    case RBC_CONDITION_REQUIRES:
        relaxation->links[subject][copy->rules[subject].required_count++] = other;
        break;
    case RBC_CONDITION_EXCLUDES:
        excluded_by(relaxation, subject)[copy->rules[subject].excluded_count++] = other;
        excluded_by(relaxation, other)[copy->rules[other].excluded_count++] = subject;
        break;
    case RBC_CONDITION_MIN:
        copy->min[subject] = copy->base->min[subject];
        break;
    case RBC_CONDITION_MAX:
        copy->max[subject] = relaxation->posed->scenario.stated_max[subject];
        break;
    case RBC_CONDITION_PATTERN:
        exclude_pattern(relaxation, subject);
        break;
    case RBC_CONDITION_COUNT:
    case RBC_CONDITION_LIMIT:
    case RBC_CONDITION_BLEND:
    case RBC_CONDITION_NEED:
        relaxation->kept_rows[subject] = true;
        copy->need[subject] = relaxation->posed->need[subject];
        break;
    }
}

void rbc_relaxation_apply(rbc_relaxation *relaxation, const rbc_conflict *conflict, bool all,
                          const rbc_condition *without)
{
    rbc_searcher_clear(&relaxation->searcher);
    lift_everything(relaxation);
    for (size_t k = 0; k < conflict->count; k++)
        if ((all || conflict->conditions[k].kept) && &conflict->conditions[k] != without)
            enforce(relaxation, &conflict->conditions[k]);
    rbc_editor_keep_rows(&relaxation->copy, relaxation->kept_rows);
    if (relaxation->task.budget == RBC_NO_BUDGET &&
        !(without && without->kind == RBC_CONDITION_BUDGET))
        rbc_editor_use_unit_prices(&relaxation->copy);
}

/* A fine grid holds a point of any region that has some width. A flat one needs the denominators of
 * its corners, and those are mostly small, or amounts. */
static int64_t choose_parts(const rbc_model *model)
{
    const int64_t most = 10000000000;
    int64_t parts = 5040;
    for (int32_t e = 0; e < model->start[model->components]; e++) {
        rbc_wide factor = rbc_wide_abs(model->amount[e]) / rbc_wide_gcd(model->amount[e], parts);
        if (factor <= most / parts)
            parts *= (int64_t)factor;
    }
    return parts;
}

static bool split_count(int64_t *count, int64_t parts)
{
    return *count == RBC_UNLIMITED ||
           (!__builtin_mul_overflow(*count, parts, count) && *count <= RBC_MAX_COUNT);
}

static bool split_amount(rbc_number amount, rbc_number unit, int64_t parts, rbc_wide *need)
{
    return rbc_number_multiply(amount, rbc_number_whole(parts), &amount) &&
           rbc_number_units_up(amount, unit, need) && rbc_wide_abs(*need) <= RBC_MAX_SCALED;
}

/* From the amounts as written: the model's needs were rounded to what whole units can give. */
static bool split_needs(rbc_relaxation *relaxation, int64_t parts)
{
    const rbc_posed *posed = relaxation->posed;
    rbc_wide *need = relaxation->copy.need, *budget = &relaxation->task.budget;
    rbc_number factor = rbc_number_whole(parts), scaled;
    bool fits = *budget == RBC_NO_BUDGET ||
                (rbc_number_multiply(posed->scenario.what_if->budget, factor, &scaled) &&
                 rbc_number_units_down(scaled, posed->scenario.price_unit, budget));
    for (int32_t row = 0; row < posed->model->resources && fits; row++) {
        rbc_row_label label = rbc_label_of_row(posed->model, row);
        const rbc_number *units = posed->scenario.units;
        int32_t i = label.resource;
        if (label.kind == RBC_ROW_UNITS || rbc_is_blend_row(label))
            need[row] *= parts;
        else if (label.kind == RBC_ROW_LIMIT)
            fits = split_amount(posed->demand->at_most[i], units[i], -parts, &need[row]);
        else
            fits = split_amount(posed->demand->amounts[i], units[i], parts, &need[row]);
    }
    return fits;
}

bool rbc_relaxation_split_units(rbc_relaxation *relaxation)
{
    rbc_editor *copy = &relaxation->copy;
    int64_t parts = choose_parts(&copy->model);
    bool fits = split_needs(relaxation, parts);
    for (int32_t j = 0; j < copy->model.components; j++) {
        rbc_rules *rules = &copy->rules[j];
        rules->pack = 1;
        fits = fits && rules->break_count == 0 && split_count(&copy->min[j], parts) &&
               split_count(&copy->max[j], parts) && split_count(&rules->owned, parts) &&
               (rules->min_order <= !rbc_is_divisible(&copy->model, j) ||
                split_count(&rules->min_order, parts)) &&
               rbc_wide_multiply(rules->setup, parts, &rules->setup) &&
               rules->setup <= RBC_MAX_SCALED;
    }
    return fits;
}
