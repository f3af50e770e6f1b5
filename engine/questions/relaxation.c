#include "engine/questions/relaxation.h"

#include "rbc/base/array.h"

static bool add(rbc_conflict *conflict, rbc_condition_kind kind, int32_t subject, int32_t other)
{
    if (!rbc_reserve(conflict->conditions, conflict->room, conflict->count + 1))
        return false;
    conflict->conditions[conflict->count++] =
        (rbc_condition){.kind = kind, .subject = subject, .other = other, .kept = true};
    return true;
}

static bool list_rules(const rbc_model *model, rbc_conflict *conflict)
{
    const rbc_rules *rules = model->rules;
    bool fits = true;
    for (int32_t j = 0; j < model->components; j++)
        if (rules[j].pack > 1)
            fits = fits && add(conflict, RBC_CONDITION_PACK, j, -1);
    for (int32_t j = 0; j < model->components; j++)
        if (rules[j].min_order > 1)
            fits = fits && add(conflict, RBC_CONDITION_MIN_ORDER, j, -1);
    for (int32_t j = 0; j < model->components; j++)
        for (int32_t k = 0; k < rules[j].required_count; k++)
            fits = fits && add(conflict, RBC_CONDITION_REQUIRES, j, rules[j].required[k]);
    for (int32_t j = 0; j < model->components; j++)
        for (int32_t k = 0; k < rules[j].excluded_count; k++)
            if (j < rules[j].excluded[k])
                fits = fits && add(conflict, RBC_CONDITION_EXCLUDES, j, rules[j].excluded[k]);
    return fits;
}

static bool list_bounds(const rbc_scenario *scenario, rbc_conflict *conflict)
{
    const rbc_model *model = scenario->model;
    bool fits = true;
    for (int32_t j = 0; j < model->components; j++)
        if (model->min[j] > 0)
            fits = fits && add(conflict, RBC_CONDITION_MIN, j, -1);
    for (int32_t j = 0; j < model->components; j++)
        if (rbc_scenario_stated_max(scenario, j) != RBC_UNLIMITED)
            fits = fits && add(conflict, RBC_CONDITION_MAX, j, -1);
    for (size_t k = 0; k < scenario->what_if->exclude.count; k++)
        fits = fits && add(conflict, RBC_CONDITION_PATTERN, (int32_t)k, -1);
    return fits;
}

static bool list_limits(const rbc_model *model, const rbc_demand *demand, rbc_conflict *conflict)
{
    bool fits = true;
    for (int32_t i = 0, row = model->resources - demand->limit_count; row < model->resources; i++)
        if (rbc_demand_limits(demand, i))
            fits = add(conflict, RBC_CONDITION_LIMIT, row++, i) && fits;
    return fits;
}

rbc_status rbc_list_conditions(const rbc_scenario *scenario, const rbc_demand *demand,
                               const rbc_task *task, rbc_conflict *conflict, rbc_error *err)
{
    const rbc_model *model = scenario->model;
    int32_t resources = scenario->catalog->model.resources;
    bool fits = (task->budget == RBC_NO_BUDGET || add(conflict, RBC_CONDITION_BUDGET, -1, -1)) &&
                (model->max_kinds == RBC_UNLIMITED || add(conflict, RBC_CONDITION_KINDS, -1, -1)) &&
                (!rbc_scenario_counts_units(scenario, resources) ||
                 add(conflict, RBC_CONDITION_COUNT, resources, -1)) &&
                list_limits(model, demand, conflict) &&
                (!model->rules || list_rules(model, conflict)) && list_bounds(scenario, conflict);
    /* What was asked for comes last, so that the conflict is told in its terms. */
    for (int asked = 0; asked <= 1; asked++)
        for (int32_t i = 0; i < resources; i++)
            if ((task->need[i] > 0) == asked)
                fits = fits && add(conflict, RBC_CONDITION_NEED, i, -1);
    return fits ? RBC_OK : rbc_no_memory(err);
}

rbc_status rbc_relaxation_init(rbc_relaxation *relaxation, const rbc_scenario *scenario,
                               const rbc_task *task, rbc_error *err)
{
    const rbc_model *model = scenario->model;
    *relaxation = (rbc_relaxation){.scenario = scenario, .original = task};
    rbc_model_copy *copy = &relaxation->copy;
    rbc_status status = rbc_model_copy_init(copy, model, err);
    if (status != RBC_OK)
        return status;
    relaxation->task = rbc_plain_task(*task);
    relaxation->task.need = copy->need;
    relaxation->searcher = (rbc_searcher){.method = RBC_METHOD_EXACT, .model = &copy->model};
    relaxation->kept_rows = calloc(model->resources + 1, sizeof(bool));
    size_t *first = relaxation->first_link = calloc(model->components + 1, sizeof *first);
    if (!relaxation->kept_rows || !first)
        return rbc_no_memory(err);
    for (int32_t j = 0; j < model->components; j++)
        first[j + 1] = first[j] + copy->rules[j].required_count + copy->rules[j].excluded_count;
    relaxation->links = calloc(first[model->components] + 1, sizeof(int32_t));
    return relaxation->links ? RBC_OK : rbc_no_memory(err);
}

void rbc_relaxation_clear(rbc_relaxation *relaxation)
{
    rbc_searcher_clear(&relaxation->searcher);
    rbc_model_copy_clear(&relaxation->copy);
    free(relaxation->kept_rows);
    free(relaxation->links);
    free(relaxation->first_link);
    *relaxation = (rbc_relaxation){0};
}

static int32_t *required_by(const rbc_relaxation *relaxation, int32_t j)
{
    return relaxation->links + relaxation->first_link[j];
}

static int32_t *excluded_by(const rbc_relaxation *relaxation, int32_t j)
{
    return required_by(relaxation, j) + relaxation->copy.base->rules[j].required_count;
}

static void lift_everything(rbc_relaxation *relaxation)
{
    rbc_model_copy *copy = &relaxation->copy;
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
                                         .required = required_by(relaxation, j),
                                         .excluded = excluded_by(relaxation, j),
                                         .breaks = base->rules[j].breaks};
    }
}

static void exclude_pattern(rbc_relaxation *relaxation, int32_t place)
{
    const rbc_scenario *scenario = relaxation->scenario;
    const char *pattern = scenario->what_if->exclude.items[place];
    for (int32_t j = 0; j < scenario->model->components; j++)
        if (scenario->model->max[j] == 0 && rbc_pattern_covers(scenario->catalog, pattern, j))
            relaxation->copy.max[j] = 0;
}

static void enforce(rbc_relaxation *relaxation, const rbc_condition *condition)
{
    rbc_model_copy *copy = &relaxation->copy;
    int32_t subject = condition->subject, other = condition->other;
    switch (condition->kind) {
    case RBC_CONDITION_BUDGET:
        relaxation->task.budget = relaxation->original->budget;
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
        required_by(relaxation, subject)[copy->rules[subject].required_count++] = other;
        break;
    case RBC_CONDITION_EXCLUDES:
        excluded_by(relaxation, subject)[copy->rules[subject].excluded_count++] = other;
        excluded_by(relaxation, other)[copy->rules[other].excluded_count++] = subject;
        break;
    case RBC_CONDITION_MIN:
        copy->min[subject] = copy->base->min[subject];
        break;
    case RBC_CONDITION_MAX:
        copy->max[subject] = rbc_scenario_stated_max(relaxation->scenario, subject);
        break;
    case RBC_CONDITION_PATTERN:
        exclude_pattern(relaxation, subject);
        break;
    case RBC_CONDITION_COUNT:
    case RBC_CONDITION_LIMIT:
    case RBC_CONDITION_NEED:
        relaxation->kept_rows[subject] = true;
        copy->need[subject] = relaxation->original->need[subject];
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
    rbc_model_copy_set_rows(&relaxation->copy, relaxation->kept_rows, false);
    if (relaxation->task.budget == RBC_NO_BUDGET &&
        !(without && without->kind == RBC_CONDITION_BUDGET))
        rbc_model_copy_level_prices(&relaxation->copy);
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
static bool split_needs(rbc_relaxation *relaxation, const rbc_demand *demand, int64_t parts)
{
    const rbc_scenario *scenario = relaxation->scenario;
    rbc_wide *need = relaxation->copy.need, *budget = &relaxation->task.budget;
    rbc_number factor = rbc_number_whole(parts), scaled;
    bool fits = *budget == RBC_NO_BUDGET ||
                (rbc_number_multiply(scenario->what_if->budget, factor, &scaled) &&
                 rbc_number_units_down(scaled, scenario->price_unit, budget));
    int32_t resources = scenario->catalog->model.resources, row = resources;
    if (rbc_scenario_counts_units(scenario, row))
        need[row++] *= parts;
    for (int32_t i = 0; i < resources && fits; i++) {
        rbc_number unit = rbc_scenario_units(scenario)[i];
        fits = split_amount(demand->amounts[i], unit, parts, &need[i]);
        if (fits && rbc_demand_limits(demand, i))
            fits = split_amount(demand->at_most[i], unit, -parts, &need[row++]);
    }
    return fits;
}

bool rbc_relaxation_split_units(rbc_relaxation *relaxation, const rbc_demand *demand)
{
    rbc_model_copy *copy = &relaxation->copy;
    int64_t parts = choose_parts(&copy->model);
    bool fits = split_needs(relaxation, demand, parts);
    for (int32_t j = 0; j < copy->model.components; j++) {
        rbc_rules *rules = &copy->rules[j];
        rules->pack = 1;
        fits = fits && rules->break_count == 0 && split_count(&copy->min[j], parts) &&
               split_count(&copy->max[j], parts) && split_count(&rules->owned, parts) &&
               (rules->min_order <= 1 || split_count(&rules->min_order, parts)) &&
               rbc_wide_multiply(rules->setup, parts, &rules->setup) &&
               rules->setup <= RBC_MAX_SCALED;
    }
    return fits;
}
