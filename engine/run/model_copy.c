#include "engine/run/model_copy.h"

#include <stdlib.h>

rbc_status rbc_variant_init(rbc_variant *variant, const rbc_model *base, rbc_error *err)
{
    size_t n = base->components, entries = base->start[n] + n + 1, rows = base->resources + 1;
    *variant = (rbc_variant){.model = *base,
                             .base = base,
                             .start = calloc(n + 1, sizeof(int32_t)),
                             .resource = calloc(entries, sizeof(int32_t)),
                             .amount = calloc(entries, sizeof(rbc_wide)),
                             .price = calloc(n + 1, sizeof(rbc_wide)),
                             .min = calloc(n + 1, sizeof(int64_t)),
                             .max = calloc(n + 1, sizeof(int64_t)),
                             .rules = calloc(n + 1, sizeof(rbc_rules)),
                             .need = calloc(rows, sizeof(rbc_wide)),
                             .net = calloc(rows, sizeof(rbc_wide)),
                             .counts = calloc(n + 1, sizeof(int64_t))};
    if (!variant->start || !variant->resource || !variant->amount || !variant->price ||
        !variant->min || !variant->max || !variant->rules || !variant->need || !variant->net ||
        !variant->counts) {
        rbc_variant_clear(variant);
        return rbc_no_memory(err);
    }
    for (size_t j = 0; j < n; j++) {
        variant->price[j] = base->price[j];
        variant->min[j] = base->min[j];
        variant->max[j] = base->max[j];
        variant->rules[j] = base->rules ? base->rules[j] : (rbc_rules){.pack = 1};
    }
    rbc_model *model = &variant->model;
    model->start = variant->start;
    model->resource = variant->resource;
    model->amount = variant->amount;
    model->price = variant->price;
    model->min = variant->min;
    model->max = variant->max;
    model->rules = base->rules ? variant->rules : NULL;
    rbc_variant_set_rows(variant, NULL, false);
    return RBC_OK;
}

void rbc_variant_clear(rbc_variant *variant)
{
    free(variant->start);
    free(variant->resource);
    free(variant->amount);
    free(variant->price);
    free(variant->min);
    free(variant->max);
    free(variant->rules);
    free(variant->need);
    free(variant->net);
    free(variant->counts);
    *variant = (rbc_variant){0};
}

void rbc_variant_set_rows(rbc_variant *variant, const bool *kept, bool count_units)
{
    const rbc_model *base = variant->base;
    int32_t entries = 0;
    for (int32_t j = 0; j < base->components; j++) {
        for (int32_t e = base->start[j]; e < base->start[j + 1]; e++) {
            if (!kept || kept[base->resource[e]]) {
                variant->resource[entries] = base->resource[e];
                variant->amount[entries++] = base->amount[e];
            }
        }
        if (count_units) {
            variant->resource[entries] = base->resources;
            variant->amount[entries++] = -1;
        }
        variant->start[j + 1] = entries;
    }
    variant->model.resources = base->resources + count_units;
}

void rbc_variant_level_prices(rbc_variant *variant)
{
    for (int32_t j = 0; j < variant->model.components; j++) {
        rbc_rules *rules = &variant->rules[j];
        variant->price[j] = 1;
        rules->setup = 0;
        rules->break_count = 0;
        if (rules->pack == 1) /* owned units can make up a broken pack */
            rules->owned = 0;
    }
}
