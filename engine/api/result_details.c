/* The lists that a result holds. */
#include "engine/solve/result.h"
#include "rbc/base/array.h"
#include "rbc/base/environment.h"

bool rbc_result_use(const rbc_result *result, size_t k, size_t *component, int64_t *count)
{
    if (k >= (size_t)result->used)
        return false;
    *component = result->uses[k].component;
    *count = result->uses[k].count;
    return true;
}

const char *rbc_result_quantity(const rbc_result *result, size_t component, double *amount)
{
    const rbc_use *use =
        component < INT32_MAX ? rbc_result_use_of(result, (int32_t)component) : NULL;
    if (amount)
        *amount =
            use && use->divided ? use->divided->value : (double)rbc_result_count(result, component);
    return use && use->divided ? use->divided->amount : NULL;
}

const char *rbc_result_exact_cost(const rbc_result *result)
{
    return result->exact_cost;
}

const char *rbc_result_running(const rbc_result *result, size_t k, size_t *component, double *level)
{
    if (k >= (size_t)result->running_count)
        return NULL;
    *component = result->running[k].component;
    *level = result->running[k].value;
    return result->running[k].level;
}

bool rbc_result_load(const rbc_result *result, size_t k, size_t *component, int64_t *units)
{
    if (k >= (size_t)result->load_count)
        return false;
    *component = result->loads[k].component;
    *units = result->loads[k].units;
    return true;
}

bool rbc_result_load_item(const rbc_result *result, size_t load, size_t k, size_t *resource,
                          int64_t *count)
{
    if (load >= (size_t)result->load_count || k >= (size_t)result->loads[load].kinds)
        return false;
    *resource = result->loads[load].items[k].resource;
    *count = result->loads[load].items[k].count;
    return true;
}

static bool give_figure(const rbc_figures *list, size_t k, size_t *index, rbc_value *out)
{
    if (k >= list->count)
        return false;
    *index = list->items[k].index;
    rbc_value_set(out, list->items[k].value);
    return true;
}

bool rbc_result_objective(const rbc_result *result, size_t k, size_t *resource, rbc_value *amount)
{
    return give_figure(&result->amounts, k, resource, amount);
}

bool rbc_result_shortfall(const rbc_result *result, size_t k, size_t *resource, rbc_value *missing)
{
    return give_figure(&result->shortfalls, k, resource, missing);
}

bool rbc_result_change(const rbc_result *result, size_t k, size_t *component, rbc_value *units)
{
    return give_figure(&result->changes, k, component, units);
}

bool rbc_result_glpk_bound(const rbc_result *result, rbc_value *out)
{
    if (result->verdict != RBC_VERDICT_INCONCLUSIVE || !result->has_glpk_bound)
        return false;
    rbc_value_set(out, result->glpk_bound);
    return true;
}

const rbc_report *rbc_result_sensitivity(const rbc_result *result)
{
    return result->sensitivity;
}

bool rbc_result_is_cut_short(const rbc_result *result)
{
    return result->cut_short;
}

#define SEARCH(constant, name) "searches." name,
#define COUNTER(constant, name) name,
#define PHASE(constant, name) "seconds." name,

const char *rbc_result_statistic(const rbc_result *result, size_t k, double *value)
{
    static const char *const names[] = {RBC_ALGORITHMS(SEARCH) RBC_COUNTERS(COUNTER)
                                            RBC_PHASES(PHASE)};
    enum { COUNTERS = RBC_ALGORITHM_COUNT, PHASES = COUNTERS + RBC_COUNTER_COUNT };
    const rbc_statistics *statistics = result->statistics;
    if (!statistics || k >= RBC_COUNT(names))
        return NULL;
    RBC_OWN_ENVIRONMENT;
    if (k < COUNTERS)
        *value = statistics->algorithms >> k & 1;
    else if (k < PHASES)
        *value = (double)statistics->counts[k - COUNTERS];
    else
        *value = (double)statistics->nanoseconds[k - PHASES] / 1e9;
    return names[k];
}
