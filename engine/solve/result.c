#include "engine/solve/result.h"

#include "rbc/base/environment.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(((rbc_value *)0)->text) >= RBC_NUMBER_TEXT, "any number must fit");

static int64_t reported_count(const rbc_origin *origin, const int64_t *counts, int32_t j)
{
    if (!origin)
        return counts[j];
    return origin->mirrored[j] ? origin->offset[j] - counts[j] : origin->offset[j] + counts[j];
}

static bool convert_numbers(const rbc_scenario *scenario, const rbc_answer *answer,
                            rbc_result *result)
{
    if (result->has_cost && !rbc_scenario_cost(scenario, answer->cost, &result->cost))
        return false;
    if (answer->outcome == RBC_OPTIMAL)
        result->bound = result->cost;
    else if (result->has_bound)
        result->has_bound = rbc_scenario_cost(scenario, answer->bound, &result->bound);
    return true;
}

rbc_status rbc_result_create(const rbc_scenario *scenario, const rbc_answer *answer,
                             rbc_result **out, rbc_error *err)
{
    const rbc_origin *origin = scenario->catalog->origin;
    bool has_counts = rbc_outcome_has_counts(answer->outcome);
    int32_t components = has_counts ? scenario->model->components : 0, used = 0;
    for (int32_t j = 0; j < components; j++)
        used += reported_count(origin, answer->counts, j) != 0;

    rbc_result *result = *out = malloc(sizeof *result + used * sizeof *result->uses);
    if (!result)
        return rbc_no_memory(err);
    *result = (rbc_result){.catalog = scenario->catalog,
                           .outcome = answer->outcome,
                           .has_cost = has_counts,
                           .has_bound = has_counts || answer->outcome == RBC_UNKNOWN,
                           .steps = answer->steps};
    for (int32_t j = 0; result->used < used; j++) {
        int64_t count = reported_count(origin, answer->counts, j);
        result->uses[result->used] = (rbc_use){j, count};
        result->used += count != 0;
    }
    bool fits = convert_numbers(scenario, answer, result);
    bool gave_up =
        answer->obstacle && (answer->outcome == RBC_FEASIBLE || answer->outcome == RBC_UNKNOWN);
    if (fits && (!gave_up || (result->reason = strdup(answer->obstacle))))
        return RBC_OK;
    free(result);
    *out = NULL;
    return fits ? rbc_no_memory(err) : rbc_fail(err, RBC_ERR_RANGE, "the cost has too many digits");
}

void rbc_result_free(rbc_result *result)
{
    while (result) {
        rbc_result *next = result->next;
        for (size_t k = 0; k < result->fault_count; k++)
            free(result->faults[k]);
        free(result->faults);
        for (int32_t k = 0; k < result->running_count; k++)
            free(result->running[k].level);
        free(result->running);
        free(result->fixed);
        free(result->loads);
        free(result->reason);
        rbc_report_free(result->conflict);
        free(result->statistics);
        free(result);
        result = next;
    }
}

rbc_outcome rbc_result_outcome(const rbc_result *result)
{
    return result->outcome;
}

int64_t rbc_result_count(const rbc_result *result, size_t component)
{
    for (int32_t low = 0, high = result->used; low < high;) {
        int32_t middle = low + (high - low) / 2;
        const rbc_use *use = &result->uses[middle];
        if ((size_t)use->component == component)
            return use->count;
        if ((size_t)use->component < component)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

void rbc_value_set(rbc_value *value, rbc_number number)
{
    RBC_OWN_ENVIRONMENT;
    rbc_number_format(number, value->text);
    value->value = rbc_number_to_double(number);
}

static bool give(bool present, const rbc_number *number, rbc_value *out)
{
    if (present)
        rbc_value_set(out, *number);
    return present;
}

bool rbc_result_cost(const rbc_result *result, rbc_value *out)
{
    return give(result->has_cost, &result->cost, out);
}

bool rbc_result_bound(const rbc_result *result, rbc_value *out)
{
    return give(result->has_bound, &result->bound, out);
}

bool rbc_result_amount(const rbc_result *result, rbc_value *out)
{
    return give(result->has_amount, &result->amount, out);
}

double rbc_result_seconds(const rbc_result *result)
{
    RBC_OWN_ENVIRONMENT;
    return (double)result->nanoseconds / 1e9;
}

int64_t rbc_result_steps(const rbc_result *result)
{
    return result->steps;
}

rbc_verdict rbc_result_verdict(const rbc_result *result)
{
    return result->verdict;
}

const char *rbc_result_reason(const rbc_result *result)
{
    return result->reason;
}

const rbc_report *rbc_result_conflict(const rbc_result *result)
{
    return result->conflict;
}

const char *rbc_result_fault(const rbc_result *result, size_t index)
{
    return index < result->fault_count ? result->faults[index] : NULL;
}

const rbc_result *rbc_result_next(const rbc_result *result)
{
    return result->next;
}
