#include "engine/library/sampler.h"

#include "rbc/base/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KINDS = 5, MOST_UNITS = 20, TRACING_ROUNDS = 12, MOST_TRACED = 1000000 };

typedef struct {
    const rbc_model *model;
    rbc_random random;
    int64_t *counts;
    rbc_wide *net, *wanted; /* per resource */
    int32_t *provider, *candidates;
} sampler;

/* Keeps within `max`, and gives up on a sum that grows too large. */
static void add_units(sampler *s, int32_t j, int64_t units)
{
    const rbc_model *model = s->model;
    units = units < model->max[j] - s->counts[j] ? units : model->max[j] - s->counts[j];
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
        if (fabs(rbc_wide_to_double(s->net[model->resource[e]]) +
                 rbc_wide_to_double(model->amount[e]) * (double)units) > 0x1p120)
            return;
    s->counts[j] += units;
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
        s->net[model->resource[e]] += model->amount[e] * units;
}

/* Draws a provider for each resource, or -1. */
static void choose_providers(sampler *s)
{
    const rbc_model *model = s->model;
    memset(s->provider, -1, model->resources * sizeof *s->provider);
    memset(s->candidates, 0, model->resources * sizeof *s->candidates);
    for (int32_t j = 0; j < model->components; j++)
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
            if (model->amount[e] > 0 &&
                rbc_random_between(&s->random, 0, s->candidates[model->resource[e]]++) == 0)
                s->provider[model->resource[e]] = j;
}

static void make_up_shortfall(sampler *s, int32_t i)
{
    const rbc_model *model = s->model;
    int32_t j = s->provider[i], e = model->start[j];
    while (model->resource[e] != i)
        e++;
    rbc_wide units = rbc_wide_ceil_divide(-s->net[i], model->amount[e]);
    if (units <= MOST_TRACED)
        add_units(s, j, (int64_t)units);
}

static void draw_configuration(sampler *s)
{
    const rbc_model *model = s->model;
    memset(s->counts, 0, model->components * sizeof *s->counts);
    memset(s->net, 0, model->resources * sizeof *s->net);
    for (int32_t j = 0; j < model->components; j++)
        if (model->min[j] > 0 && model->min[j] <= model->max[j])
            add_units(s, j, model->min[j]);
    double size = pow(MOST_UNITS, rbc_random_unit(&s->random));
    for (int64_t kinds = rbc_random_between(&s->random, 1, MOST_KINDS);
         kinds > 0 && model->components > 0; kinds--) {
        int32_t j = (int32_t)rbc_random_between(&s->random, 0, model->components - 1);
        if (model->min[j] <= model->max[j])
            add_units(s, j, rbc_random_between(&s->random, 1, (int64_t)size));
    }
    memcpy(s->wanted, s->net, model->resources * sizeof *s->net);
    choose_providers(s);
    for (int round = 0; round < TRACING_ROUNDS; round++)
        for (int32_t i = 0; i < model->resources; i++)
            if (s->net[i] < 0 && s->provider[i] >= 0)
                make_up_shortfall(s, i);
}

static void fill_demand(sampler *s, rbc_demand *demand)
{
    draw_configuration(s);
    for (int32_t i = 0; i < s->model->resources; i++) {
        rbc_wide amount = s->net[i] < s->wanted[i] ? s->net[i] : s->wanted[i];
        if (s->net[i] >= 0 && amount < 0)
            amount = 0;
        /* Up to half less of a need, and up to half more of a supply. */
        amount -= rbc_wide_abs(amount) * rbc_random_between(&s->random, 0, 32) / 64;
        if (!rbc_number_multiply(rbc_number_whole(amount), demand->catalog->resource_units[i],
                                 &demand->amounts[i]))
            demand->amounts[i] = rbc_number_whole(0);
    }
}

rbc_status rbc_sample_demands(const rbc_catalog *catalog, size_t count, uint64_t seed,
                              rbc_demand_list *list, rbc_error *err)
{
    size_t resources = catalog->model.resources + 1;
    sampler s = {
        .model = &catalog->model,
        .random = {seed},
        .counts = calloc(catalog->model.components + 1, sizeof *s.counts),
        .net = calloc(resources, sizeof *s.net),
        .wanted = calloc(resources, sizeof *s.wanted),
        .provider = calloc(resources, sizeof *s.provider),
        .candidates = calloc(resources, sizeof *s.candidates),
    };
    rbc_status status =
        s.counts && s.net && s.wanted && s.provider && s.candidates ? RBC_OK : rbc_no_memory(err);
    for (size_t k = 0; k < count && status == RBC_OK; k++) {
        char name[32];
        snprintf(name, sizeof name, "sample-%zu", k + 1);
        rbc_demand *demand;
        status = rbc_demand_list_add(list, catalog, &demand, err);
        if (status == RBC_OK)
            status = rbc_demand_rename(demand, name, err);
        if (status == RBC_OK)
            fill_demand(&s, demand);
    }
    free(s.counts);
    free(s.net);
    free(s.wanted);
    free(s.provider);
    free(s.candidates);
    return status;
}
