/* The run levels in a result, and the amounts that follow from them. */
#include "engine/solve/result.h"

#include "rbc/base/environment.h"

#include <stdio.h>
#include <stdlib.h>

static int by_component(const void *key, const void *running)
{
    return *(const int32_t *)key - ((const rbc_running *)running)->component;
}

const rbc_running *rbc_result_running_of(const rbc_result *result, int32_t component)
{
    return result->running ? bsearch(&component, result->running, result->running_count,
                                     sizeof *result->running, by_component)
                           : NULL;
}

bool rbc_result_entry_scales(const rbc_result *result, int32_t component, int32_t entry)
{
    return rbc_result_running_of(result, component) &&
           !result->fixed[result->catalog->model.resource[entry]];
}

void rbc_result_exact_flow(const rbc_result *result, int32_t component, int32_t entry, mpq_t flow)
{
    if (rbc_result_entry_scales(result, component, entry))
        mpq_set_str(flow, rbc_result_running_of(result, component)->level, 10);
    else
        mpq_set_si(flow, rbc_result_count(result, component), 1);
    mpq_t amount;
    mpq_init(amount);
    rbc_mpq_set_number(amount, rbc_catalog_amount(result->catalog, entry));
    mpq_mul(flow, flow, amount);
    mpq_clear(amount);
}

void rbc_result_exact_sums(const rbc_result *result, int32_t resource, mpq_t provided,
                           mpq_t consumed)
{
    const rbc_model *model = &result->catalog->model;
    mpq_t flow;
    mpq_init(flow);
    mpq_set_ui(provided, 0, 1);
    mpq_set_ui(consumed, 0, 1);
    for (int32_t u = 0; u < result->used; u++) {
        int32_t j = result->uses[u].component;
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
            if (model->resource[e] != resource)
                continue;
            rbc_result_exact_flow(result, j, e, flow);
            if (model->amount[e] > 0)
                mpq_add(provided, provided, flow);
            else
                mpq_sub(consumed, consumed, flow);
        }
    }
    mpq_clear(flow);
}

void rbc_value_set_fraction(rbc_value *value, const mpq_t fraction)
{
    RBC_OWN_ENVIRONMENT;
    rbc_number number;
    if (rbc_mpq_get_number(fraction, &number)) {
        rbc_value_set(value, number);
        return;
    }
    value->value = mpq_get_d(fraction);
    if (gmp_snprintf(value->text, sizeof value->text, "%Qd", fraction) >= (int)sizeof value->text)
        snprintf(value->text, sizeof value->text, "%.17g", value->value);
}

void rbc_result_flow(const rbc_result *result, int32_t component, int32_t entry, rbc_value *out)
{
    mpq_t flow;
    mpq_init(flow);
    rbc_result_exact_flow(result, component, entry, flow);
    rbc_value_set_fraction(out, flow);
    mpq_clear(flow);
}
