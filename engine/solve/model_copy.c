#include "engine/solve/model_copy.h"

#include "rbc/model/configuration.h"

#include <stdlib.h>

rbc_status rbc_model_copy_init(rbc_model_copy *copy, const rbc_model *base, rbc_error *err)
{
    size_t n = base->components, entries = base->start[n] + n + 1, rows = base->resources + 1;
    *copy = (rbc_model_copy){.model = *base,
                             .base = base,
                             .start = calloc(n + 1, sizeof(int32_t)),
                             .resource = calloc(entries, sizeof(int32_t)),
                             .amount = calloc(entries, sizeof(rbc_wide)),
                             .price = calloc(n + 1, sizeof(rbc_wide)),
                             .min = calloc(n + 1, sizeof(int64_t)),
                             .max = calloc(n + 1, sizeof(int64_t)),
                             .rules = calloc(n + 1, sizeof(rbc_rules)),
                             .scales = calloc(entries, sizeof(bool)),
                             .need = calloc(rows, sizeof(rbc_wide)),
                             .net = calloc(rows, sizeof(rbc_wide)),
                             .counts = calloc(n + 1, sizeof(int64_t))};
    if (!copy->start || !copy->resource || !copy->amount || !copy->price || !copy->min ||
        !copy->max || !copy->rules || !copy->scales || !copy->need || !copy->net || !copy->counts) {
        rbc_model_copy_clear(copy);
        return rbc_no_memory(err);
    }
    for (size_t j = 0; j < n; j++) {
        copy->price[j] = base->price[j];
        copy->min[j] = base->min[j];
        copy->max[j] = base->max[j];
        copy->rules[j] = base->rules ? base->rules[j] : (rbc_rules){.pack = 1};
    }
    rbc_model *model = &copy->model;
    model->start = copy->start;
    model->resource = copy->resource;
    model->amount = copy->amount;
    model->price = copy->price;
    model->min = copy->min;
    model->max = copy->max;
    model->rules = base->rules ? copy->rules : NULL;
    model->scales = base->scales ? copy->scales : NULL;
    rbc_model_copy_set_rows(copy, NULL, false);
    return RBC_OK;
}

void rbc_model_copy_clear(rbc_model_copy *copy)
{
    free(copy->start);
    free(copy->resource);
    free(copy->amount);
    free(copy->price);
    free(copy->min);
    free(copy->max);
    free(copy->rules);
    free(copy->scales);
    free(copy->need);
    free(copy->net);
    free(copy->counts);
    *copy = (rbc_model_copy){0};
}

/* If there is an extra row, its `amounts` are all -1 unless they are given. */
static void set_rows(rbc_model_copy *copy, const bool *kept, bool extra, const rbc_wide *amounts)
{
    const rbc_model *base = copy->base;
    int32_t entries = 0;
    for (int32_t j = 0; j < base->components; j++) {
        for (int32_t e = base->start[j]; e < base->start[j + 1]; e++) {
            if (!kept || kept[base->resource[e]]) {
                copy->resource[entries] = base->resource[e];
                copy->scales[entries] = rbc_entry_scales(base, e);
                copy->amount[entries++] = base->amount[e];
            }
        }
        if (extra && (!amounts || amounts[j] != 0)) {
            copy->resource[entries] = base->resources;
            copy->scales[entries] = false;
            copy->amount[entries++] = amounts ? amounts[j] : -1;
        }
        copy->start[j + 1] = entries;
    }
    copy->model.resources = base->resources + extra;
}

void rbc_model_copy_set_rows(rbc_model_copy *copy, const bool *kept, bool count_units)
{
    set_rows(copy, kept, count_units, NULL);
}

void rbc_model_copy_add_row(rbc_model_copy *copy, const rbc_wide *amounts)
{
    set_rows(copy, NULL, true, amounts);
}

void rbc_model_copy_level_prices(rbc_model_copy *copy)
{
    for (int32_t j = 0; j < copy->model.components; j++) {
        rbc_rules *rules = &copy->rules[j];
        copy->price[j] = 1;
        rules->setup = 0;
        rules->break_count = 0;
        if (rbc_smallest_order(rules) == 1) /* else owned units make more counts possible */
            rules->owned = 0;
    }
}
