/* The run levels and divisible amounts in a result, and the amounts that follow from them. */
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

static bool runs_at_level(const rbc_result *result, int32_t component, int32_t entry)
{
    return rbc_result_running_of(result, component) &&
           !result->fixed[result->catalog->model.resource[entry]];
}

bool rbc_result_entry_scales(const rbc_result *result, int32_t component, int32_t entry)
{
    return runs_at_level(result, component, entry) ||
           (result->exact_cost && rbc_result_use_of(result, component)->divided);
}

void rbc_result_exact_count(const rbc_use *use, mpq_t count)
{
    if (use->divided)
        mpq_set_str(count, use->divided->amount, 10);
    else
        mpq_set_si(count, use->count, 1);
}

static void set_product(mpq_t product, rbc_wide scaled, rbc_number unit)
{
    rbc_mpq_set_number(product, rbc_number_whole(scaled));
    rbc_mpq_multiply(product, unit);
}

void rbc_order_line_init(rbc_order_line *line, const rbc_result *result, const rbc_use *use)
{
    mpq_inits(line->count, line->owned, line->bought, line->price, line->setup, line->cost, NULL);
    rbc_result_exact_count(use, line->count);
    const rbc_purchase *whole = &use->purchase;
    rbc_piece piece = {.bought = whole->bought, .price = whole->price};
    if (use->divided)
        piece = use->divided->piece;
    else
        piece.setup = whole->cost - whole->bought * whole->price;
    int64_t grain = use->divided ? use->divided->grain : 1;
    set_product(line->bought, piece.bought - (piece.buys_more ? piece.from : 0),
                (rbc_number){1, grain});
    if (piece.buys_more)
        mpq_add(line->bought, line->bought, line->count);
    mpq_sub(line->owned, line->count, line->bought);
    set_product(line->price, piece.price, result->price_unit);
    rbc_mpq_multiply(line->price, rbc_number_whole(grain));
    set_product(line->setup, piece.setup, result->price_unit);
    mpq_mul(line->cost, line->bought, line->price);
    mpq_add(line->cost, line->cost, line->setup);
}

void rbc_order_line_clear(rbc_order_line *line)
{
    mpq_clears(line->count, line->owned, line->bought, line->price, line->setup, line->cost, NULL);
}

void rbc_result_exact_flow(const rbc_result *result, int32_t component, int32_t entry, mpq_t flow)
{
    if (runs_at_level(result, component, entry))
        mpq_set_str(flow, rbc_result_running_of(result, component)->level, 10);
    else
        rbc_result_exact_count(rbc_result_use_of(result, component), flow);
    rbc_mpq_multiply(flow, rbc_catalog_amount(result->catalog, entry));
}

void rbc_result_exact_sums(const rbc_result *result, int32_t resource, mpq_t provided,
                           mpq_t consumed)
{
    const rbc_model *model = &result->catalog->model;
    RBC_LOCAL_FRACTION(flow);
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
    RBC_LOCAL_FRACTION(flow);
    rbc_result_exact_flow(result, component, entry, flow);
    rbc_value_set_fraction(out, flow);
}
