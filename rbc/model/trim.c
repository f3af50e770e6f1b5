/* Drops the units that a search kept only because they cost nothing. */
#include "rbc/model/configuration.h"
#include "rbc/model/levels.h"

#include <stdlib.h>
#include <string.h>

struct trim {
    const rbc_model *model;
    const rbc_wide *need;
    const rbc_limits *limits;
    rbc_levels levels; /* of the counts that were last tried, if components may idle */
    int64_t *counts;
    rbc_wide *net, *cost;
    /* Only loops of free components need these, so they are allocated on demand. */
    rbc_wide *trial_net;
    int64_t *trial, *earlier;
};

static bool is_reducible(const rbc_model *model, const int64_t *counts, int32_t j)
{
    return counts[j] > model->min[j] && rbc_has_free_units(model, j) && !rbc_is_divisible(model, j);
}

static bool is_required(const struct trim *trim, int32_t component)
{
    const rbc_model *model = trim->model;
    for (int32_t j = 0; model->rules && j < model->components; j++)
        for (int32_t k = 0; trim->counts[j] > 0 && k < model->rules[j].required_count; k++)
            if (model->rules[j].required[k] == component)
                return true;
    return false;
}

/* The fewest units of j that the other components and the demand can do with. */
static int64_t fewest_at_full_speed(const struct trim *trim, int32_t j)
{
    const rbc_model *model = trim->model;
    rbc_wide removable = trim->counts[j] - model->min[j];
    for (int32_t e = model->start[j]; e < model->start[j + 1] && removable > 0; e++) {
        int32_t i = model->resource[e];
        rbc_wide spare;
        if (model->amount[e] < 0 || __builtin_sub_overflow(trim->net[i], trim->need[i], &spare))
            continue;
        rbc_wide units = rbc_wide_floor_divide(spare, model->amount[e]);
        removable = units < removable ? units : removable;
    }
    return trim->counts[j] - (int64_t)removable;
}

static bool has_levels(struct trim *trim, const int64_t *counts)
{
    return trim->model->scales && !rbc_limits_reached(trim->limits) &&
           rbc_levels_solve_again(&trim->levels, counts) == RBC_LEVELS_FOUND;
}

/* The fewest at any levels. The counts that work are a range, so bisection finds its end, after a
 * first try that nearly always settles it. */
static int64_t fewest_at_any_levels(struct trim *trim, int32_t j)
{
    int64_t count = trim->counts[j], low = trim->model->min[j], high = count;
    for (int64_t trial = high - 1; low < high; trial = low + (high - 1 - low) / 2) {
        trim->counts[j] = trial;
        if (has_levels(trim, trim->counts))
            high = trial;
        else
            low = trial + 1;
    }
    trim->counts[j] = count;
    return high;
}

static int64_t fewest_units(struct trim *trim, int32_t j)
{
    int64_t fewest =
        trim->model->scales ? fewest_at_any_levels(trim, j) : fewest_at_full_speed(trim, j);
    return fewest == 0 && is_required(trim, j) ? 1 : fewest;
}

static bool lower_to(struct trim *trim, int32_t j, rbc_wide count)
{
    const rbc_model *model = trim->model;
    rbc_wide before = 0, after = 0;
    if (count >= trim->counts[j] ||
        rbc_component_cost(model, j, trim->counts[j], &before) != RBC_FAULT_NONE ||
        rbc_component_cost(model, j, (int64_t)count, &after) != RBC_FAULT_NONE || after > before)
        return false;
    int64_t change = (int64_t)count - trim->counts[j];
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
        rbc_wide sum = trim->net[model->resource[e]];
        if (!rbc_wide_add_product(&sum, model->amount[e], change))
            return false;
    }
    rbc_add_units(model, j, change, trim->net);
    trim->counts[j] += change;
    *trim->cost += after - before;
    return true;
}

static bool lower(struct trim *trim, int32_t j)
{
    int64_t fewest = fewest_units(trim, j);
    if (!trim->model->rules)
        return lower_to(trim, j, fewest);
    const rbc_rules *rules = &trim->model->rules[j];
    for (int32_t tier = 0; tier <= rules->break_count; tier++) {
        rbc_wide bought = rbc_least_purchase(rules, fewest, tier);
        if (lower_to(trim, j, bought > fewest ? bought : fewest))
            return true;
    }
    return false;
}

static bool allocate(struct trim *trim)
{
    size_t n = trim->model->components, m = trim->model->resources;
    if (trim->trial_net)
        return true;
    trim->trial_net = malloc(m * sizeof(rbc_wide) + 2 * n * sizeof(int64_t));
    if (!trim->trial_net)
        return false;
    trim->trial = (int64_t *)(trim->trial_net + m);
    trim->earlier = trim->trial + n;
    memcpy(trim->earlier, trim->counts, n * sizeof(int64_t));
    return true;
}

/* Takes the trial counts if they are valid and no dearer, and otherwise says what is wrong. */
static rbc_fault adopt_trial(struct trim *trim)
{
    const rbc_model *model = trim->model;
    rbc_wide cost;
    rbc_fault fault =
        rbc_recount_at_full_speed(model, trim->need, trim->trial, trim->trial_net, &cost);
    if (fault.kind == RBC_FAULT_SHORT && has_levels(trim, trim->trial))
        fault.kind = RBC_FAULT_NONE;
    if (fault.kind != RBC_FAULT_NONE)
        return fault;
    if (cost > *trim->cost)
        return (rbc_fault){RBC_FAULT_MAX, -1, -1};
    memcpy(trim->counts, trim->trial, model->components * sizeof *trim->counts);
    memcpy(trim->net, trim->trial_net, model->resources * sizeof *trim->net);
    *trim->cost = cost;
    return fault;
}

/* Components that feed each other give way by a few units a round, for as many rounds as they
 * have units. So the change since `earlier` is tried again, which doubles it, while that works. */
static bool repeat_change(struct trim *trim)
{
    for (bool repeated = false;; repeated = true) {
        for (int32_t j = 0; j < trim->model->components; j++)
            trim->trial[j] = trim->counts[j] - (trim->earlier[j] - trim->counts[j]);
        if (adopt_trial(trim).kind != RBC_FAULT_NONE)
            return repeated;
    }
}

static void lower_each(struct trim *trim)
{
    size_t size = trim->model->components * sizeof *trim->counts;
    /* `earlier` moves up at doubling intervals, to catch a pattern of any period (after Brent). */
    for (int64_t round = 1, interval = 4;; round++) {
        bool lowered = false;
        for (int32_t j = 0; j < trim->model->components; j++)
            lowered |= is_reducible(trim->model, trim->counts, j) && lower(trim, j);
        if (!lowered)
            return;
        bool remembered = trim->earlier != NULL;
        bool jumped =
            remembered && memcmp(trim->earlier, trim->counts, size) != 0 && repeat_change(trim);
        if ((jumped || round >= interval) && allocate(trim)) {
            memcpy(trim->earlier, trim->counts, size);
            interval = jumped ? 4 : 2 * interval;
            round = 0;
        }
    }
}

static bool restore(struct trim *trim, int32_t j)
{
    bool changed = trim->trial[j] != trim->counts[j];
    trim->trial[j] = trim->counts[j];
    return changed;
}

static bool restore_providers(struct trim *trim)
{
    const rbc_model *model = trim->model;
    bool changed = false;
    for (int32_t j = 0; j < model->components; j++)
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
            if (model->amount[e] > 0 &&
                trim->trial_net[model->resource[e]] < trim->need[model->resource[e]])
                changed |= restore(trim, j);
    return changed;
}

/* A loop that serves only itself has no single unit to spare. It shows when every free component
 * is taken out, and only those that turn out to be missed are put back. */
static bool drop_needless_loops(struct trim *trim)
{
    const rbc_model *model = trim->model;
    for (int32_t j = 0; j < model->components; j++) {
        rbc_wide cost = 1;
        if (is_reducible(trim->model, trim->counts, j) && model->min[j] == 0)
            rbc_component_cost(model, j, trim->counts[j], &cost);
        trim->trial[j] = cost == 0 ? 0 : trim->counts[j];
    }
    while (memcmp(trim->trial, trim->counts, model->components * sizeof *trim->counts) != 0) {
        rbc_fault fault = adopt_trial(trim);
        if (fault.kind == RBC_FAULT_NONE)
            return true;
        if (!(fault.kind == RBC_FAULT_SHORT && restore_providers(trim)) &&
            !(fault.kind == RBC_FAULT_REQUIRES && restore(trim, fault.other)))
            break;
    }
    return false;
}

static int32_t count_reducible(const rbc_model *model, const int64_t *counts)
{
    int32_t count = 0;
    for (int32_t j = 0; j < model->components; j++)
        count += is_reducible(model, counts, j);
    return count;
}

static bool find_first_levels(struct trim *trim)
{
    rbc_level_question question = {trim->model, trim->need, trim->counts, RBC_ANY_LEVELS,
                                   .limits = trim->limits};
    return rbc_levels_solve(&trim->levels, question) == RBC_LEVELS_FOUND;
}

void rbc_trim(const rbc_model *model, const rbc_wide *need, const rbc_limits *limits,
              int64_t *counts, rbc_wide *net, rbc_wide *cost)
{
    if (count_reducible(model, counts) == 0)
        return;
    struct trim trim = {model, need, limits, .counts = counts, .net = net, .cost = cost};
    if (!model->scales || find_first_levels(&trim)) {
        do
            lower_each(&trim);
        while (count_reducible(model, counts) >= 2 && allocate(&trim) &&
               drop_needless_loops(&trim));
    }
    rbc_levels_clear(&trim.levels);
    free(trim.trial_net);
}
