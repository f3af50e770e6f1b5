#include "engine/solve/running.h"

#include "rbc/base/environment.h"
#include "rbc/model/levels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *format_fraction(const mpq_t fraction)
{
    enum { SIGN_SLASH_AND_END = 3 };
    char *text = malloc(mpz_sizeinbase(mpq_numref(fraction), 10) +
                        mpz_sizeinbase(mpq_denref(fraction), 10) + SIGN_SLASH_AND_END);
    if (text)
        mpq_get_str(text, 10, fraction);
    return text;
}

/* A component without a column has nothing that scales, so it need not run at all. */
static rbc_status list_levels(rbc_result *result, const rbc_scenario *posed,
                              const rbc_levels *levels, rbc_error *err)
{
    size_t resources = posed->catalog->model.resources;
    result->running = calloc(result->used + 1, sizeof *result->running);
    result->fixed = malloc(resources + 1);
    if (!result->running || !result->fixed)
        return rbc_no_memory(err);
    memcpy(result->fixed, posed->idling.fixed, resources);
    mpq_t level;
    mpq_init(level);
    bool fits = true;
    for (int32_t u = 0, k = 0; u < result->used && fits; u++) {
        rbc_use use = result->uses[u];
        if (!posed->idling.idles[use.component])
            continue;
        mpq_set_si(level, levels ? 0 : use.count, 1);
        if (levels && k < levels->width && levels->component[k] == use.component)
            rbc_levels_get(levels, k++, level);
        rbc_running running = {use.component, format_fraction(level), mpq_get_d(level)};
        result->running[result->running_count++] = running;
        fits = running.level != NULL;
    }
    mpq_clear(level);
    return fits ? RBC_OK : rbc_no_memory(err);
}

/* Takes what the component gives from `lack`. False if its level is out of range. */
static bool subtract_use(const rbc_result *result, const rbc_model *model, rbc_use use, mpq_t *lack)
{
    const rbc_running *running = rbc_result_running_of(result, use.component);
    mpq_t count, level, term;
    mpq_inits(count, level, term, NULL);
    mpq_set_si(count, use.count, 1);
    if (running)
        mpq_set_str(level, running->level, 10);
    for (int32_t e = model->start[use.component]; e < model->start[use.component + 1]; e++) {
        rbc_mpq_set_number(term, rbc_number_whole(model->amount[e]));
        mpq_mul(term, term, model->scales[e] ? level : count);
        mpq_sub(lack[model->resource[e]], lack[model->resource[e]], term);
    }
    bool in_range = mpq_sgn(level) >= 0 && mpq_cmp(level, count) <= 0;
    mpq_clears(count, level, term, NULL);
    return in_range;
}

/* From the model and the levels as they are reported: the tableau may be the bug. */
static rbc_status recount(const rbc_result *result, const rbc_model *model, const rbc_wide *need,
                          rbc_error *err)
{
    mpq_t *lack = calloc(model->resources + 1, sizeof *lack);
    if (!lack)
        return rbc_no_memory(err);
    for (int32_t i = 0; i < model->resources; i++) {
        mpq_init(lack[i]);
        rbc_mpz_set_wide(mpq_numref(lack[i]), need[i]);
    }
    bool valid = true;
    for (int32_t u = 0; u < result->used; u++)
        valid &= subtract_use(result, model, result->uses[u], lack);
    for (int32_t i = 0; i < model->resources; i++) {
        valid &= mpq_sgn(lack[i]) <= 0;
        mpq_clear(lack[i]);
    }
    free(lack);
    return valid ? RBC_OK
                 : rbc_fail(err, RBC_ERR_INTERNAL,
                            "run levels failed their recount; this is a bug in rbc");
}

rbc_status rbc_result_set_levels(rbc_result *result, const rbc_scenario *posed,
                                 const rbc_wide *need, rbc_error *err)
{
    if (!need)
        return list_levels(result, posed, NULL, err);
    int64_t *counts = calloc(posed->model->components + 1, sizeof *counts);
    if (!counts)
        return rbc_no_memory(err);
    for (int32_t u = 0; u < result->used; u++)
        counts[result->uses[u].component] = result->uses[u].count;
    rbc_levels levels;
    rbc_level_outcome outcome = rbc_levels_solve(
        &levels, (rbc_level_question){posed->model, need, counts, .goal = RBC_LEAST_LEVELS});
    rbc_status status = rbc_levels_status(outcome, err);
    if (status == RBC_OK)
        status = list_levels(result, posed, &levels, err);
    rbc_levels_clear(&levels);
    free(counts);
    return status == RBC_OK ? recount(result, posed->model, need, err) : status;
}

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
