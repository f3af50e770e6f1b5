#include "search/core/aggregate.h"

#include "rbc/base/random.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SPEED = 1000, MOST_PER_RESOURCE = 16, FEWEST_TWINS = 6, SPARE_RECIPES = 16 };

typedef struct {
    uint64_t shape; /* equal for components that may share a recipe */
    rbc_wide size;
    int32_t component;
} candidate;

static uint64_t mix(uint64_t hash, uint64_t value)
{
    return rbc_random_next(&(rbc_random){hash ^ value});
}

/* Resources that most components touch, such as floor space or power, need not be in proportion. */
static bool is_common(const rbc_model *model, const int32_t *users, int32_t entry)
{
    return users[model->resource[entry]] > model->components / 3 + 4;
}

static candidate describe(const rbc_model *model, const int32_t *users, int32_t j)
{
    candidate c = {.component = j};
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
        if (!is_common(model, users, e))
            c.size = rbc_wide_gcd(model->amount[e], c.size);
    for (int32_t e = model->start[j]; c.size > 0 && e < model->start[j + 1]; e++) {
        c.shape = mix(c.shape, (uint64_t)model->resource[e]);
        if (!is_common(model, users, e))
            c.shape = mix(c.shape, (uint64_t)rbc_wide_floor_divide(model->amount[e], c.size));
    }
    return c;
}

static candidate describe_exactly(const rbc_model *model, int32_t j)
{
    candidate c = {.size = 1, .component = j};
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
        c.shape = mix(mix(c.shape, (uint64_t)model->resource[e]), (uint64_t)model->amount[e]);
    return c;
}

static int by_shape(const void *one, const void *other)
{
    const candidate *a = one;
    const candidate *b = other;
    if (a->shape != b->shape)
        return a->shape < b->shape ? -1 : 1;
    return a->component - b->component;
}

static bool in_proportion(const rbc_model *model, const rbc_aggregates *recipes,
                          const candidate *group, int32_t size, int32_t position)
{
    int32_t first = model->start[group->component] + position;
    rbc_wide unit = model->amount[first] / recipes->speed[group->component];
    for (int32_t g = 0; g < size; g++) {
        int32_t j = group[g].component;
        int32_t e = model->start[j] + position;
        rbc_wide expected;
        if (e >= model->start[j + 1] || model->resource[e] != model->resource[first] ||
            !rbc_wide_multiply(unit, recipes->speed[j], &expected) || model->amount[e] != expected)
            return false;
    }
    return true;
}

/* The group's speeds are set. */
static void add_recipe(const rbc_model *model, rbc_aggregates *recipes, const candidate *group,
                       int32_t size)
{
    int32_t entries = model->start[group->component + 1] - model->start[group->component];
    for (int32_t p = 0; p < entries; p++)
        if (in_proportion(model, recipes, group, size, p))
            for (int32_t g = 0; g < size; g++)
                recipes->shared[model->start[group[g].component] + p] = true;
    for (int32_t g = 0; g < size; g++)
        recipes->recipe[group[g].component] = recipes->count;
    recipes->example[recipes->count++] = group->component;
}

static void consider(const rbc_model *model, const int32_t *users, rbc_aggregates *recipes,
                     const candidate *group, int32_t size)
{
    rbc_wide unit = 0;
    bool are_all_limited = true;
    for (int32_t g = 0; g < size; g++) {
        unit = rbc_wide_gcd(group[g].size, unit);
        are_all_limited &= model->max[group[g].component] != RBC_UNLIMITED;
    }
    if (are_all_limited && model->components > MOST_PER_RESOURCE * model->resources)
        return; /* goods in stock, and not tiers of a machine: there is no chain to round along */
    for (int32_t g = 0; g < size; g++) {
        if (unit == 0 || group[g].size / unit > MOST_SPEED)
            return;
        recipes->speed[group[g].component] = (int64_t)(group[g].size / unit);
    }
    int32_t first = model->start[group->component];
    int32_t entries = model->start[group->component + 1] - first;
    bool provides = false;
    bool consumes = false;
    for (int32_t p = 0; p < entries; p++) {
        if (!is_common(model, users, first + p) && in_proportion(model, recipes, group, size, p)) {
            provides |= model->amount[first + p] > 0;
            consumes |= model->amount[first + p] < 0;
        }
    }
    if (provides && consumes)
        add_recipe(model, recipes, group, size);
}

static int32_t end_of_group(const candidate *sorted, int32_t count, int32_t first)
{
    int32_t last = first;
    while (last < count && sorted[last].shape == sorted[first].shape)
        last++;
    return last;
}

/* Each group costs two rows in every LP. Where there are so many that the rows would double, as in
 * a shop's whole list, that costs more than the branches save. */
static bool twins_are_affordable(const rbc_model *model, const candidate *sorted, int32_t count)
{
    int32_t groups = 0;
    for (int32_t first = 0, last; first < count; first = last) {
        last = end_of_group(sorted, count, first);
        groups += last - first >= FEWEST_TWINS;
    }
    return groups <= model->resources / 2 + SPARE_RECIPES;
}

/* Without a max, the cheapest twin would simply dominate the others. */
static void find_twins(const rbc_model *model, rbc_aggregates *recipes, candidate *candidates)
{
    int32_t count = 0;
    for (int32_t j = 0; j < model->components; j++)
        if (recipes->recipe[j] < 0 && model->max[j] > 0 && model->max[j] != RBC_UNLIMITED &&
            model->start[j] < model->start[j + 1] && !rbc_gains_by_idling(model, j))
            candidates[count++] = describe_exactly(model, j);
    qsort(candidates, count, sizeof *candidates, by_shape);
    if (!twins_are_affordable(model, candidates, count))
        return;
    for (int32_t first = 0, last; first < count; first = last) {
        last = end_of_group(candidates, count, first);
        if (last - first < FEWEST_TWINS || recipes->count == model->resources + SPARE_RECIPES)
            continue;
        for (int32_t g = first; g < last; g++)
            recipes->speed[candidates[g].component] = 1;
        add_recipe(model, recipes, candidates + first, last - first);
    }
}

static void start(const rbc_model *model, int32_t room, rbc_arena *memory, rbc_aggregates *recipes)
{
    *recipes = (rbc_aggregates){.example = RBC_TAKE(memory, int32_t, room)};
    recipes->recipe = RBC_TAKE(memory, int32_t, model->components);
    recipes->speed = RBC_TAKE(memory, int64_t, model->components);
    recipes->shared = RBC_TAKE_ZEROS(memory, bool, model->start[model->components]);
    if (!memory->failed)
        memset(recipes->recipe, -1, sizeof *recipes->recipe * model->components);
}

bool rbc_aggregates_find(const rbc_model *model, bool wanted, rbc_arena *memory,
                         rbc_aggregates *recipes)
{
    int32_t entries = model->start[model->components], count = 0;
    start(model, model->resources + SPARE_RECIPES, memory, recipes);
    if (!wanted)
        return !memory->failed;
    rbc_arena_mark mark = memory->at;
    int32_t *users = RBC_TAKE(memory, int32_t, model->resources);
    candidate *candidates = RBC_TAKE(memory, candidate, model->components);
    if (memory->failed)
        return false;
    memset(users, 0, sizeof *users * model->resources);
    for (int32_t e = 0; e < entries; e++)
        users[model->resource[e]]++;
    for (int32_t j = 0; j < model->components; j++)
        if (!rbc_gains_by_idling(model, j))
            candidates[count++] = describe(model, users, j);
    qsort(candidates, count, sizeof *candidates, by_shape);
    /* Each recipe costs two rows, so their number is kept in proportion to the resources. */
    for (int32_t first = 0, last; first < count; first = last) {
        last = end_of_group(candidates, count, first);
        if (last - first > 1 && recipes->count < model->resources)
            consider(model, users, recipes, candidates + first, last - first);
    }
    find_twins(model, recipes, candidates);
    rbc_arena_release(memory, mark);
    return true;
}

static candidate describe_scaling(const rbc_model *model, int32_t j)
{
    candidate c = {.component = j};
    for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
        if (model->scales[e])
            c.size = rbc_wide_gcd(model->amount[e], c.size);
    for (int32_t e = model->start[j]; c.size > 0 && e < model->start[j + 1]; e++)
        if (model->scales[e])
            c.shape = mix(mix(c.shape, (uint64_t)model->resource[e]),
                          (uint64_t)(model->amount[e] / c.size));
    return c;
}

/* Equal shapes only make it likely. */
static bool scale_alike(const rbc_model *model, const candidate *a, const candidate *b)
{
    int32_t e = model->start[a->component], e_end = model->start[a->component + 1];
    int32_t f = model->start[b->component], f_end = model->start[b->component + 1];
    for (;; e++, f++) {
        while (e < e_end && !model->scales[e])
            e++;
        while (f < f_end && !model->scales[f])
            f++;
        if (e == e_end || f == f_end)
            return e == e_end && f == f_end;
        if (model->resource[e] != model->resource[f] ||
            model->amount[e] / a->size != model->amount[f] / b->size)
            return false;
    }
}

/* Gives a recipe to as many of the first candidates as can share one. Returns how many. */
static int32_t add_idling_recipe(const rbc_model *model, rbc_aggregates *recipes,
                                 const candidate *group, int32_t most)
{
    rbc_wide unit = group->size, largest = group->size;
    int32_t size = 1;
    for (; size < most && scale_alike(model, group, &group[size]); size++) {
        rbc_wide common = rbc_wide_gcd(group[size].size, unit);
        largest = group[size].size > largest ? group[size].size : largest;
        if (largest / common > MOST_SPEED)
            break;
        unit = common;
    }
    for (const candidate *c = group; c < group + size; c++) {
        recipes->recipe[c->component] = recipes->count;
        recipes->speed[c->component] = (int64_t)(c->size / unit);
        for (int32_t e = model->start[c->component]; e < model->start[c->component + 1]; e++)
            recipes->shared[e] = model->scales[e];
    }
    recipes->example[recipes->count++] = group->component;
    return size;
}

bool rbc_aggregates_find_idling(const rbc_model *model, rbc_arena *memory, rbc_aggregates *recipes)
{
    start(model, model->components, memory, recipes);
    rbc_arena_mark mark = memory->at;
    candidate *candidates = RBC_TAKE(memory, candidate, model->components);
    if (memory->failed)
        return false;
    int32_t count = 0;
    for (int32_t j = 0; j < model->components; j++)
        if (rbc_gains_by_idling(model, j))
            candidates[count++] = describe_scaling(model, j);
    qsort(candidates, count, sizeof *candidates, by_shape);
    for (int32_t first = 0; first < count;)
        first += add_idling_recipe(model, recipes, candidates + first, count - first);
    rbc_arena_release(memory, mark);
    return true;
}
