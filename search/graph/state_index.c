#include "search/graph/state_index.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double rate, amount;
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
        index->has_consumers |= model->amount[e] < 0;
        if (fabs(index->amount[e]) > resource->largest)
            resource->largest = fabs(index->amount[e]);
    }
    for (int32_t i = 0; i < model->resources; i++) {
        rbc_resource_index *resource = &index->resources[i];
        int32_t count = resource->providers.count;
        resource->providers = (rbc_choices){room, 0};
        resource->least_rate = resource->least_price = INFINITY;
        resource->largest = fmax(resource->largest, 1);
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
            offers[first + resource->providers.count++] = (offer){rate, index->amount[e], j};
            /* The margin covers three roundings here, and two when a shortfall is priced. */
            double safe = next_unit_may_be_free(model, j) ? 0 : rate * (1 - 0x1p-49);
            resource->least_rate = fmin(resource->least_rate, safe);
            resource->least_price = fmin(resource->least_price, safe * index->amount[e]);
        }
    }
    for (int32_t i = 0; i < model->resources; i++) {
        rbc_choices providers = index->resources[i].providers;
        ptrdiff_t first = providers.components - index->lists;
        qsort(offers + first, providers.count, sizeof *offers, by_rate);
        double *provided = index->amount + model->start[model->components] + first;
        index->resources[i].provided = provided;
        for (int32_t k = 0; k < providers.count; k++) {
            index->lists[first + k] = offers[first + k].component;
            provided[k] = offers[first + k].amount;
        }
    }
}

/* A resource on the path of find_tier(), and how far its providers' entries have been followed. */
typedef struct {
    int32_t resource, provider, entry;
} descent;

/* The next resource that one of its providers consumes, or -1. */
static int32_t next_input(const rbc_model *model, const rbc_state_index *index, descent *at)
{
    rbc_choices providers = index->resources[at->resource].providers;
    for (; at->provider < providers.count; at->provider++, at->entry = 0) {
        int32_t j = providers.components[at->provider];
        while (model->start[j] + at->entry < model->start[j + 1]) {
            int32_t e = model->start[j] + at->entry++;
            if (model->amount[e] < 0)
                return model->resource[e];
        }
    }
    return -1;
}

/* Depth first. A tier is 0 until its resource is reached, and 1 while that is on the path. */
static void find_tier(const rbc_model *model, rbc_state_index *index, int32_t first, descent *path,
                      int32_t *highest_input)
{
    rbc_resource_index *resources = index->resources;
    path[0] = (descent){first, 0, 0};
    resources[first].tier = 1;
    for (int32_t depth = 0; depth >= 0;) {
        int32_t input = next_input(model, index, &path[depth]);
        if (input >= 0 && resources[input].tier == 0) {
            resources[input].tier = 1;
            path[++depth] = (descent){input, 0, 0};
            continue;
        }
        if (input < 0) {
            input = path[depth--].resource;
            int32_t tier = highest_input[input] + 1; /* a cycle counts one resource twice */
            resources[input].tier = tier < model->resources ? tier : model->resources;
        }
        if (depth >= 0 && resources[input].tier > highest_input[path[depth].resource])
            highest_input[path[depth].resource] = resources[input].tier;
    }
}

/* A counting sort. Tiers run from 1 to at most `count`, and `starts` is scratch memory for 0 too.
 */
static void sort_by_tier(int32_t count, rbc_state_index *index, int32_t *starts)
{
    memset(starts, 0, ((size_t)count + 1) * sizeof *starts);
    for (int32_t i = 0; i < count; i++)
        starts[index->resources[i].tier - 1]++;
    for (int32_t tier = count; tier > 0; tier--)
        starts[tier - 1] += starts[tier];
    for (int32_t i = 0; i < count; i++)
        index->downstream_first[starts[index->resources[i].tier]++] = i;
}

/* What nothing consumes goes first, so that a cycle is entered from downstream. */
static bool find_tiers(const rbc_model *model, rbc_state_index *index)
{
    descent *path = calloc(model->resources + 1, sizeof *path);
    int32_t *highest_input = calloc(model->resources + 1, sizeof *highest_input);
    bool has_room = path && highest_input;
    for (int consumed = 0; consumed < 2 && has_room; consumed++)
        for (int32_t i = 0; i < model->resources; i++)
            if (index->resources[i].tier == 0 && index->resources[i].consumed == consumed)
                find_tier(model, index, i, path, highest_input);
    if (has_room)
        sort_by_tier(model->resources, index, highest_input);
    free(path);
    free(highest_input);
    return has_room;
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
    index->amount = calloc(2 * entries + 1, sizeof *index->amount);
    index->downstream_first = calloc(m + 1, sizeof *index->downstream_first);
    bool has_room = index->resources && index->lists && index->wanted && index->key &&
                    index->amount && index->downstream_first && offers;
    if (has_room) {
        for (size_t e = 0; e < entries; e++)
            index->amount[e] = rbc_wide_to_double(model->amount[e]);
        list_providers(model, index, offers);
        list_components(model, index, index->lists + entries);
    }
    free(offers);
    if (has_room && find_tiers(model, index))
        return index;
    rbc_state_index_destroy(index);
    return NULL;
}

void rbc_state_index_destroy(rbc_state_index *index)
{
    if (!index)
        return;
    free(index->resources);
    free(index->amount);
    free(index->downstream_first);
    free(index->lists);
    free(index->wanted);
    free(index->key);
    free(index);
}
