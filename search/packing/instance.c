#define _GNU_SOURCE /* NOLINT: without it, glibc hides qsort_r() of POSIX.1-2024 */

#include "search/packing/instance.h"

#include "rbc/model/editor.h"

#include <stdlib.h>

enum { MOST_RIVALS = 2000 }; /* to compare a component with, which keeps the time linear */

typedef struct {
    const rbc_packing_demand *demand;
    const rbc_model *model;
    rbc_packing_instance *instance;
    rbc_arena *arena;
    int32_t *row_of;    /* per row of the model: its row in the side model, or -1 */
    int32_t *dimension; /* per row of the model, or -1 */
    bool *is_required;  /* per component: by some other */
    int32_t count;      /* of the candidates */
    int32_t *candidate; /* components */
    int64_t *capacity;  /* a row of dimensions for each component */
} reducer;

static int64_t *capacity_of(const reducer *r, int32_t component)
{
    return r->capacity + (size_t)component * r->instance->dimensions;
}

static bool is_capped(const rbc_packing_demand *demand, int32_t item)
{
    return demand->catalog->items->max[item] < demand->wanted[item];
}

static int by_size(const void *a, const void *b, void *context)
{
    const rbc_items *items = context;
    int32_t left = *(const int32_t *)a, right = *(const int32_t *)b;
    for (int32_t d = 0; d < items->dimensions; d++)
        if (rbc_item_size(items, left)[d] != rbc_item_size(items, right)[d])
            return rbc_item_size(items, left)[d] > rbc_item_size(items, right)[d] ? -1 : 1;
    return left - right;
}

static bool find_kinds(const reducer *r)
{
    const rbc_packing_demand *demand = r->demand;
    const rbc_items *items = demand->catalog->items;
    rbc_packing_instance *in = r->instance;
    int32_t *order = RBC_TAKE(r->arena, int32_t, items->count);
    in->kind_of = RBC_TAKE(r->arena, int32_t, items->count);
    in->size = RBC_TAKE(r->arena, int64_t, (size_t)items->count * items->dimensions);
    in->wanted = RBC_TAKE_ZEROS(r->arena, int64_t, items->count);
    in->most = RBC_TAKE_ZEROS(r->arena, int64_t, items->count);
    if (r->arena->failed)
        return false;
    int32_t count = 0;
    for (int32_t i = 0; i < items->count; i++) {
        in->kind_of[i] = -1;
        order[count] = i;
        count += demand->wanted[i] > 0;
    }
    qsort_r(order, count, sizeof *order, by_size, (void *)items);
    size_t bytes = sizeof *in->size * in->dimensions;
    for (int32_t k = 0, open = -1; k < count; k++) { /* `open` is the latest kind with no `max` */
        int32_t i = order[k];
        bool joins = open >= 0 && !is_capped(demand, i) &&
                     memcmp(rbc_kind_size(in, open), rbc_item_size(items, i), bytes) == 0;
        int32_t kind = in->kind_of[i] = joins ? open : in->kinds++;
        open = is_capped(demand, i) ? open : kind;
        memcpy(in->size + (size_t)kind * in->dimensions, rbc_item_size(items, i), bytes);
        in->wanted[kind] += demand->wanted[i];
        in->most[kind] += is_capped(demand, i) ? items->max[i] : demand->wanted[i];
        in->placed += demand->wanted[i];
    }
    return true;
}

/* A row can be broken if it is consumed, or if it needs more than holding the items ensures. */
static void find_rows(const reducer *r)
{
    const rbc_model *model = r->model;
    const rbc_items *items = r->demand->catalog->items;
    for (int32_t i = 0; i < model->resources; i++) {
        r->row_of[i] = r->demand->need[i] > 0;
        r->dimension[i] = -1;
    }
    for (int32_t d = 0; d < items->dimensions && items->resource[d] >= 0; d++) {
        r->row_of[items->resource[d]] = r->demand->has_need[d];
        r->dimension[items->resource[d]] = d;
    }
    for (int32_t e = 0; e < model->start[model->components]; e++)
        r->row_of[model->resource[e]] |= model->amount[e] < 0;
    rbc_packing_instance *in = r->instance;
    for (int32_t i = 0; i < model->resources; i++) {
        in->need[in->side.resources] = r->demand->need[i];
        bool can_break = r->row_of[i];
        r->row_of[i] = can_break ? in->side.resources++ : -1;
    }
}

/* No more room is of use than all the items together take up. False if even that is too much. */
static bool find_capacities(const reducer *r)
{
    const rbc_packing_instance *in = r->instance;
    const rbc_catalog *catalog = r->demand->catalog;
    rbc_wide total[RBC_MAX_DIMENSIONS] = {0};
    for (int32_t k = 0; k < in->kinds; k++)
        for (int32_t d = 0; d < in->dimensions; d++)
            total[d] += (rbc_wide)in->most[k] * rbc_kind_size(in, k)[d];
    const rbc_model *model = &catalog->model;
    for (int32_t j = 0; j < model->components; j++) {
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++) {
            int32_t d = r->dimension[model->resource[e]];
            if (d < 0)
                continue;
            rbc_wide room = rbc_items_room(catalog, e, d);
            room = room < total[d] ? room : total[d];
            if (!rbc_wide_fits_64(room))
                return false;
            capacity_of(r, j)[d] = (int64_t)room;
        }
        for (int32_t d = in->dimensions - 1; catalog->items->resource[d] < 0; d--) /* the tags */
            capacity_of(r, j)[d] = rbc_items_capacity(catalog, j, d) > 0 ? (int64_t)total[d] : 0;
    }
    return true;
}

/* Rounds down to a multiple of what the items that fit have in common. False if none fits. */
static bool tighten(const rbc_packing_instance *in, int64_t *capacity)
{
    rbc_wide total[RBC_MAX_DIMENSIONS], step[RBC_MAX_DIMENSIONS];
    for (int32_t d = 0; d < in->dimensions; d++)
        total[d] = step[d] = 0;
    bool holds = false, is_settled = false; /* no further kind can change the outcome */
    for (int32_t k = 0; k < in->kinds && !is_settled; k++) {
        int64_t count = rbc_fitting(in, k, capacity, RBC_UNLIMITED);
        is_settled = count > 0;
        holds |= count > 0;
        for (int32_t d = 0; count > 0 && d < in->dimensions; d++) {
            total[d] += (rbc_wide)count * rbc_kind_size(in, k)[d];
            step[d] = step[d] == 1 ? 1 : rbc_wide_gcd(rbc_kind_size(in, k)[d], step[d]);
            is_settled &= step[d] == 1 && total[d] > capacity[d];
        }
    }
    for (int32_t d = 0; d < in->dimensions; d++)
        capacity[d] = total[d] > capacity[d] && step[d] > 0
                          ? capacity[d] - capacity[d] % (int64_t)step[d]
                          : (int64_t)total[d];
    return holds;
}

/* Whether any number of units can be added to a fleet, at the list price or less. */
static bool takes_any_count(const rbc_model *model, int32_t j)
{
    const rbc_rules *rules = model->rules ? &model->rules[j] : NULL;
    return model->max[j] == RBC_UNLIMITED &&
           (!rules || (rules->setup == 0 && rules->pack == 1 && rules->min_order <= 1 &&
                       rules->required_count + rules->excluded_count + rules->break_count == 0));
}

/* Whether a fleet may have to have it, whatever else there is. */
static bool is_indispensable(const reducer *r, int32_t j)
{
    return r->model->min[j] > 0 || r->is_required[j];
}

/* Whether giving up all its units breaks no rule, and saves at least their list price. */
static bool can_be_given_up(const reducer *r, int32_t j)
{
    const rbc_rules *rules = r->model->rules ? &r->model->rules[j] : NULL;
    return !is_indispensable(r, j) && (!rules || (rules->owned == 0 && rules->break_count == 0));
}

/* In every row; or only in those with a `row_of`, if that is given. */
static bool provides_as_much(const rbc_model *model, const int32_t *row_of, int32_t one,
                             int32_t other)
{
    int32_t a = model->start[one], b = model->start[other];
    while (a < model->start[one + 1] || b < model->start[other + 1]) {
        int32_t left = a < model->start[one + 1] ? model->resource[a] : INT32_MAX;
        int32_t right = b < model->start[other + 1] ? model->resource[b] : INT32_MAX;
        int32_t row = left < right ? left : right;
        rbc_wide has = left == row ? model->amount[a++] : 0;
        rbc_wide must = right == row ? model->amount[b++] : 0;
        if (has < must && (!row_of || row_of[row] >= 0))
            return false;
    }
    return true;
}

static int by_price_then_room(const void *a, const void *b, void *context)
{
    const reducer *r = context;
    int32_t left = *(const int32_t *)a, right = *(const int32_t *)b;
    if (r->model->price[left] != r->model->price[right])
        return r->model->price[left] < r->model->price[right] ? -1 : 1;
    for (int32_t d = 0; d < r->instance->dimensions; d++)
        if (capacity_of(r, left)[d] != capacity_of(r, right)[d])
            return capacity_of(r, left)[d] > capacity_of(r, right)[d] ? -1 : 1;
    return left - right;
}

/* The candidates are by rising price, so a rival is never dearer. */
static bool drop_dominated(reducer *r)
{
    int32_t *rivals = RBC_TAKE(r->arena, int32_t, MOST_RIVALS);
    int32_t kept = 0, rival_count = 0;
    for (int32_t c = 0; rivals && c < r->count; c++) {
        int32_t j = r->candidate[c];
        bool is_dominated = false;
        for (int32_t k = can_be_given_up(r, j) ? rival_count : 0; k > 0 && !is_dominated; k--)
            is_dominated = rbc_has_room_for(capacity_of(r, rivals[k - 1]), capacity_of(r, j),
                                            r->instance->dimensions) &&
                           provides_as_much(r->model, r->row_of, rivals[k - 1], j);
        if (is_dominated)
            continue;
        r->candidate[kept++] = j;
        if (rival_count < MOST_RIVALS && takes_any_count(r->model, j))
            rivals[rival_count++] = j;
    }
    r->count = kept;
    return rivals != NULL;
}

static bool provides_for_a_row(const reducer *r, int32_t j)
{
    for (int32_t e = r->model->start[j]; e < r->model->start[j + 1]; e++)
        if (r->model->amount[e] > 0 && r->row_of[r->model->resource[e]] >= 0)
            return true;
    return false;
}

/* Tightening takes a pass over the kinds, so only what survives a first comparison gets it. */
static bool find_types(reducer *r)
{
    const rbc_model *model = r->model;
    for (int32_t j = 0; model->rules && j < model->components; j++)
        for (int32_t k = 0; k < model->rules[j].required_count; k++)
            r->is_required[model->rules[j].required[k]] = true;
    for (int32_t j = 0; j < model->components; j++)
        if (model->max[j] > 0 || is_indispensable(r, j))
            r->candidate[r->count++] = j;
    qsort_r(r->candidate, r->count, sizeof *r->candidate, by_price_then_room, r);
    if (!drop_dominated(r))
        return false;
    int32_t kept = 0;
    for (int32_t c = 0; c < r->count; c++) {
        int32_t j = r->candidate[c];
        if (tighten(r->instance, capacity_of(r, j)) || provides_for_a_row(r, j) ||
            is_indispensable(r, j))
            r->candidate[kept++] = j;
    }
    r->count = kept;
    return drop_dominated(r);
}

/* Leaves those of the linked components that are types. */
static void link_types(const reducer *r, const int32_t **links, int32_t *count)
{
    int32_t *types = RBC_TAKE(r->arena, int32_t, *count);
    int32_t kept = 0;
    for (int32_t k = 0; types && k < *count; k++)
        if (r->instance->type_of[(*links)[k]] >= 0)
            types[kept++] = r->instance->type_of[(*links)[k]];
    *links = types;
    *count = kept;
}

static bool copy_rules(const reducer *r)
{
    rbc_rules *rules = RBC_TAKE(r->arena, rbc_rules, r->count);
    for (int32_t t = 0; rules && t < r->count; t++) {
        rules[t] = r->model->rules[r->candidate[t]];
        link_types(r, &rules[t].required, &rules[t].required_count);
        link_types(r, &rules[t].excluded, &rules[t].excluded_count);
    }
    r->instance->side.rules = rules;
    return !r->arena->failed;
}

static bool make_side_model(const reducer *r)
{
    const rbc_model *model = r->model;
    rbc_packing_instance *in = r->instance;
    size_t entries = 0;
    for (int32_t t = 0; t < r->count; t++)
        entries += model->start[r->candidate[t] + 1] - model->start[r->candidate[t]];
    rbc_editor writer;
    in->type_of = RBC_TAKE(r->arena, int32_t, model->components);
    in->capacity = RBC_TAKE(r->arena, int64_t, (size_t)r->count * in->dimensions);
    in->is_plain = RBC_TAKE(r->arena, bool, r->count);
    if (!rbc_editor_open(&writer, r->arena, r->count, in->side.resources, entries))
        return false;
    memset(in->type_of, -1, sizeof *in->type_of * model->components);
    for (int32_t t = 0; t < r->count; t++) {
        int32_t j = r->candidate[t];
        in->type_of[j] = t;
        in->is_plain[t] =
            takes_any_count(model, j) && can_be_given_up(r, j) && model->max_kinds >= r->count;
        memcpy(in->capacity + (size_t)t * in->dimensions, capacity_of(r, j),
               sizeof *in->capacity * in->dimensions);
        rbc_write_column(&writer, model->price[j], model->min[j], model->max[j]);
        for (int32_t e = model->start[j]; e < model->start[j + 1]; e++)
            if (r->row_of[model->resource[e]] >= 0)
                rbc_write_entry(&writer, r->row_of[model->resource[e]], model->amount[e]);
    }
    in->component = r->candidate;
    in->side = writer.model;
    in->side.max_kinds = model->max_kinds < r->count ? model->max_kinds : RBC_UNLIMITED;
    return !model->rules || copy_rules(r);
}

rbc_status rbc_packing_instance_init(rbc_packing_instance *instance,
                                     const rbc_packing_demand *demand, rbc_arena *arena,
                                     rbc_error *err)
{
    const rbc_model *model = demand->model;
    int32_t dimensions = demand->catalog->items->dimensions;
    *instance = (rbc_packing_instance){.dimensions = dimensions,
                                       .need = RBC_TAKE(arena, rbc_wide, model->resources)};
    reducer r = {demand,
                 model,
                 instance,
                 arena,
                 .row_of = RBC_TAKE(arena, int32_t, model->resources),
                 .dimension = RBC_TAKE(arena, int32_t, model->resources),
                 .is_required = RBC_TAKE_ZEROS(arena, bool, model->components),
                 .candidate = RBC_TAKE(arena, int32_t, model->components),
                 .capacity =
                     RBC_TAKE_ZEROS(arena, int64_t, (size_t)model->components * dimensions)};
    if (!r.is_required || !r.capacity || !find_kinds(&r))
        return rbc_no_memory(err);
    find_rows(&r);
    if (!find_capacities(&r))
        return rbc_fail(err, RBC_ERR_RANGE,
                        "a unit's room needs more than 18 digits in the items' common unit; round "
                        "the finest of their amounts");
    return find_types(&r) && make_side_model(&r) ? RBC_OK : rbc_no_memory(err);
}

int32_t rbc_cheapest_holder(const rbc_packing_instance *instance, int32_t type, const int64_t *used)
{
    for (int32_t t = 0; t < type && instance->is_plain[type]; t++)
        if (rbc_has_room_for(rbc_type_capacity(instance, t), used, instance->dimensions) &&
            instance->is_plain[t] && provides_as_much(&instance->side, NULL, t, type))
            return t;
    return type;
}

rbc_wide rbc_least_unit_price(const rbc_model *model, int32_t type)
{
    rbc_wide price = model->price[type];
    for (int32_t k = 0; model->rules && k < model->rules[type].break_count; k++)
        if (model->rules[type].breaks[k].price < price)
            price = model->rules[type].breaks[k].price;
    return price;
}
