#include "search/graph/state_index.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double rate;
    int32_t component;
} offer;

static int by_rate(const void *left, const void *right)
{
    const offer *a = left, *b = right;
    if (a->rate != b->rate)
        return a->rate < b->rate ? -1 : 1;
    return a->component - b->component;
}

/* An owned unit is free, and the floor may already have paid for the units up to a break. */
static bool next_unit_may_be_free(const rbc_model *model, int32_t j)
{
    return model->rules && (model->rules[j].owned > 0 || model->rules[j].break_count > 0);
}

/* Sizes each resource's list of providers, and gives it its place from `room` on. */
static void place_providers(const rbc_model *model, rbc_state_index *index, const int32_t *room)
{
    for (int32_t e = 0; e < model->start[model->components]; e++) {
        rbc_resource_index *resource = &index->resources[model->resource[e]];
        resource->providers.count += model->amount[e] > 0;
        resource->consumed |= model->amount[e] < 0;
    }
    for (int32_t i = 0; i < model->resources; i++) {
        rbc_resource_index *resource = &index->resources[i];
        int32_t count = resource->providers.count;
        resource->providers = (rbc_choices){room, 0};
        resource->least_rate = INFINITY;
        room += count;
    }
}

/* `offers` runs parallel to the first part of `index->lists`. */
static void list_providers(const rbc_model *model, rbc_state_index *index, offer *offers)
{
    place_providers(model, index, index->lists);
    for (int32_t j = 0; j < model->components; j++) {
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
            if (model->amount[e] < 0 || model->max[j] <= model->min[j])
                continue;
            rbc_resource_index *resource = &index->resources[model->resource[e]];
            double rate =
                rbc_wide_to_double(model->price[j]) / rbc_wide_to_double(model->amount[e]);
            ptrdiff_t first = resource->providers.components - index->lists;
            offers[first + resource->providers.count++] = (offer){rate, j};
            /* The margin covers three roundings here, and two when a shortfall is priced. */
            double safe = next_unit_may_be_free(model, j) ? 0 : rate * (1 - 0x1p-49);
            resource->least_rate = fmin(resource->least_rate, safe);
        }
    }
    for (int32_t i = 0; i < model->resources; i++) {
        rbc_choices providers = index->resources[i].providers;
        ptrdiff_t first = providers.components - index->lists;
        qsort(offers + first, providers.count, sizeof *offers, by_rate);
        for (int32_t k = 0; k < providers.count; k++)
            index->lists[first + k] = offers[first + k].component;
    }
}

static bool has_rule(const rbc_rules *rules)
{
    return rules->setup > 0 || rules->pack > 1 || rules->owned > 0 || rules->required_count > 0 ||
           rules->excluded_count > 0 || rules->break_count > 0 || rules->min_order > 1;
}

static void list_components(const rbc_model *model, rbc_state_index *index, int32_t *room)
{
    int32_t n = model->components;
    int32_t *all = room, *keyed = all + n, *requiring = keyed + n, *discounted = requiring + n;
    index->all.components = all;
    index->keyed.components = keyed;
    index->requiring.components = requiring;
    index->discounted.components = discounted;
    for (int32_t j = 0; model->rules && j < n; j++) {
        const rbc_rules *rules = &model->rules[j];
        if (rules->required_count > 0)
            requiring[index->requiring.count++] = j;
        if (rules->break_count > 0)
            discounted[index->discounted.count++] = j;
        for (int32_t k = 0; k < rules->required_count; k++)
            index->wanted[rules->required[k]] = 1; /* a reset clears it */
    }
    for (int32_t j = 0; j < n; j++) {
        all[index->all.count++] = j;
        if (model->max[j] != RBC_UNLIMITED || model->max_kinds != RBC_UNLIMITED ||
            index->wanted[j] || (model->rules && has_rule(&model->rules[j])))
            keyed[index->keyed.count++] = j;
    }
}

rbc_state_index *rbc_state_index_create(const rbc_model *model)
{
    size_t n = model->components, m = model->resources, entries = model->start[n];
    rbc_state_index *index = calloc(1, sizeof *index);
    if (!index)
        return NULL;
    index->resources = calloc(m + 1, sizeof *index->resources);
    index->lists = calloc(entries + 4 * n + 1, sizeof *index->lists);
    index->wanted = calloc(n + 1, sizeof *index->wanted);
    index->key = calloc(n + m + 1, RBC_KEY_FIELD);
    offer *offers = calloc(entries + 1, sizeof *offers);
    if (index->resources && index->lists && index->wanted && index->key && offers) {
        list_providers(model, index, offers);
        list_components(model, index, index->lists + entries);
    } else {
        rbc_state_index_destroy(index);
        index = NULL;
    }
    free(offers);
    return index;
}

void rbc_state_index_destroy(rbc_state_index *index)
{
    if (!index)
        return;
    free(index->resources);
    free(index->lists);
    free(index->wanted);
    free(index->key);
    free(index);
}
