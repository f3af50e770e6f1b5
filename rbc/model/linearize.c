#include "rbc/model/linearize.h"

#include "rbc/base/arena.h"
#include "rbc/base/array.h"
#include "rbc/model/count_bounds.h"

/* After the first failure, additions do nothing, so it is checked only at the end. */
typedef struct {
    const rbc_model *model;
    rbc_linear *linear;
    size_t column_room, row_room, entry_room;
    int64_t *upper; /* per component, a bound that keeps an optimum */
    int32_t *used;  /* per component, its 0-1 column, or -1 while there is none */
    int32_t *level; /* per component, the column that bears the amounts that scale */
    bool no_memory, overflow;
    int32_t unbounded;
} writer;

static bool has_failed(const writer *w)
{
    return w->no_memory || w->overflow || w->unbounded >= 0;
}

static int32_t add_column(writer *w, rbc_linear_column column)
{
    rbc_linear *linear = w->linear;
    w->no_memory |= !rbc_reserve(linear->columns, w->column_room, linear->column_count + 1);
    if (has_failed(w))
        return 0;
    linear->columns[linear->column_count] = column;
    return linear->column_count++;
}

static void add_row(writer *w, int32_t subject, const char *role, rbc_wide bound, bool equality)
{
    rbc_linear *linear = w->linear;
    w->no_memory |= !rbc_reserve(linear->rows, w->row_room, linear->row_count + 1);
    if (!has_failed(w))
        linear->rows[linear->row_count++] = (rbc_linear_row){
            linear->entry_count, linear->entry_count, bound, equality, false, subject, role};
}

/* To the last row. */
static void add_entry(writer *w, int32_t column, rbc_wide coefficient)
{
    rbc_linear *linear = w->linear;
    w->no_memory |= !rbc_reserve(linear->entries, w->entry_room, linear->entry_count + 1);
    if (has_failed(w) || coefficient == 0)
        return;
    linear->entries[linear->entry_count++] = (rbc_linear_entry){column, coefficient};
    linear->rows[linear->row_count - 1].end = linear->entry_count;
}

/* a * first + b * second >= bound */
static void add_pair(writer *w, int32_t subject, const char *role, rbc_wide a, int32_t first,
                     rbc_wide b, int32_t second, rbc_wide bound)
{
    add_row(w, subject, role, bound, false);
    add_entry(w, first, a);
    add_entry(w, second, b);
}

static void add_counts(writer *w)
{
    const rbc_model *model = w->model;
    for (int32_t j = 0; j < model->components; j++) {
        int64_t max = model->max[j] < model->min[j] ? model->min[j] : model->max[j];
        add_column(w, (rbc_linear_column){model->min[j], max, model->price[j], j, NULL,
                                          .is_level = rbc_is_divisible(model, j)});
    }
}

/* A component that gains nothing by idling runs at its count. */
static void add_levels(writer *w)
{
    for (int32_t j = 0; j < w->model->components; j++) {
        rbc_linear_column level = {0, RBC_UNLIMITED, 0, j, "level", .is_level = true};
        w->level[j] = rbc_gains_by_idling(w->model, j) ? add_column(w, level) : j;
    }
}

static void add_resources(writer *w, const rbc_wide *need)
{
    const rbc_model *model = w->model;
    rbc_linear *linear = w->linear;
    size_t entries = model->start[model->components];
    for (int32_t i = 0; i < model->resources; i++)
        add_row(w, i, NULL, need[i], false);
    w->no_memory |= !rbc_reserve(linear->entries, w->entry_room, entries);
    if (has_failed(w) || model->resources < 1)
        return;
    for (size_t k = 0; k < entries; k++)
        linear->rows[model->resource[k]].end++;
    for (int32_t i = 0; i < model->resources; i++) {
        size_t length = linear->rows[i].end;
        linear->rows[i].start = linear->rows[i].end = linear->entry_count;
        linear->entry_count += length;
    }
    for (int32_t j = 0; j < model->components; j++)
        for (int32_t k = model->start[j]; k < model->start[j + 1]; k++)
            linear->entries[linear->rows[model->resource[k]].end++] =
                (rbc_linear_entry){rbc_entry_scales(model, k) ? w->level[j] : j, model->amount[k]};
}

/* For a count that a 0-1 column has to switch off. */
static int64_t finite_bound(writer *w, int32_t j)
{
    if (w->upper[j] == RBC_UNLIMITED && w->unbounded < 0)
        w->unbounded = j;
    if (!has_failed(w))
        w->linear->columns[j].upper = w->upper[j];
    return w->upper[j];
}

/* It is 1 if the component is used. No rule gains from a 1, so the converse needs no row. */
static int32_t used_column(writer *w, int32_t j)
{
    if (w->used[j] >= 0)
        return w->used[j];
    int64_t bound = finite_bound(w, j);
    if (bound <= 1 && !rbc_is_divisible(w->model, j))
        return w->used[j] = j;
    w->used[j] = add_column(w, (rbc_linear_column){0, 1, 0, j, "used", .is_level = false});
    add_pair(w, j, "if_used", bound, w->used[j], -1, j, 0);
    return w->used[j];
}

static int32_t add_packs(writer *w, int32_t j, rbc_wide price, int64_t most)
{
    rbc_wide cost = 0;
    w->overflow |= !rbc_wide_multiply(price, w->model->rules[j].pack, &cost);
    return add_column(w, (rbc_linear_column){0, most, cost, j, "packs",
                                             .is_level = rbc_is_divisible(w->model, j)});
}

/* For each price that can apply: the packs bought at it, and then whether any are. */
static void add_tiers(writer *w, int32_t j)
{
    const rbc_rules *rules = &w->model->rules[j];
    int64_t bound = finite_bound(w, j), step = !rbc_is_divisible(w->model, j);
    for (int32_t t = 0; t <= rules->break_count && !has_failed(w); t++) {
        int64_t from = t > 0 ? rules->breaks[t - 1].from : step;
        if (from < rules->min_order)
            from = rules->min_order;
        int64_t to = t < rules->break_count && rules->breaks[t].from <= bound
                         ? rules->breaks[t].from - step
                         : bound;
        int64_t fewest = (from + rules->pack - 1) / rules->pack, most = to / rules->pack;
        if (fewest > most)
            continue;
        rbc_wide price = t > 0 ? rules->breaks[t - 1].price : w->model->price[j];
        int32_t packs = add_packs(w, j, price, most);
        int32_t chosen =
            add_column(w, (rbc_linear_column){0, 1, rules->setup, j, "tier", .is_level = false});
        add_pair(w, j, "tier_to", most, chosen, -1, packs, 0);
        if (fewest > step)
            add_pair(w, j, "tier_from", -fewest, chosen, 1, packs, 0);
    }
}

/* Moves the cost from the count to columns for how it is bought. */
static void add_purchase(writer *w, int32_t j)
{
    const rbc_rules *rules = &w->model->rules[j];
    bool is_divisible = rbc_is_divisible(w->model, j);
    bool tiered = rules->setup > 0 || rules->break_count > 0 ||
                  rules->min_order > (is_divisible ? 0 : rules->pack);
    if (has_failed(w) || (!tiered && rules->pack == 1 && rules->owned == 0))
        return;
    w->linear->columns[j].cost = 0;
    int32_t first = w->linear->column_count;
    int64_t max = w->model->max[j];
    if (tiered)
        add_tiers(w, j);
    else
        add_packs(w, j, w->model->price[j], max == RBC_UNLIMITED ? max : max / rules->pack);
    int32_t end = w->linear->column_count;
    if (end - first > 2) {
        add_row(w, j, "one_tier", -1, false);
        for (int32_t chosen = first + 1; chosen < end; chosen += 2)
            add_entry(w, chosen, -1);
    }
    add_row(w, j, "bought", 0, true);
    add_entry(w, j, 1);
    for (int32_t packs = first; packs < end; packs += 2)
        add_entry(w, packs, -rules->pack);
    if (rules->owned > 0)
        add_entry(w,
                  add_column(w, (rbc_linear_column){0, rules->owned, 0, j, "owned",
                                                    .is_level = is_divisible}),
                  -1);
}

static void add_links(writer *w, int32_t j)
{
    const rbc_rules *rules = &w->model->rules[j];
    for (int32_t k = 0; k < rules->required_count; k++)
        add_pair(w, j, "requires", 1, rules->required[k], -1, used_column(w, j), 0);
    for (int32_t k = 0; k < rules->excluded_count; k++) {
        if (rules->excluded[k] < j)
            continue;
        int32_t own = used_column(w, j), other = used_column(w, rules->excluded[k]);
        add_pair(w, j, "excludes", -1, own, -1, other, -1);
    }
}

static void add_kinds(writer *w)
{
    for (int32_t j = 0; j < w->model->components; j++)
        used_column(w, j);
    add_row(w, -1, "kinds", -w->model->max_kinds, false);
    for (int32_t j = 0; j < w->model->components; j++)
        add_entry(w, w->used[j], -1);
}

static void add_everything(writer *w, const rbc_wide *need)
{
    const rbc_model *model = w->model;
    add_counts(w);
    add_levels(w);
    add_resources(w, need);
    for (int32_t j = 0; j < model->components; j++)
        w->used[j] = -1;
    for (int32_t j = 0; j < model->components; j++) {
        /* Solvers take crossed bounds for a malformed model, and a row for an infeasible one. */
        if (model->max[j] < model->min[j]) {
            add_row(w, j, "max", -model->max[j], false);
            add_entry(w, j, -1);
        }
        if (w->level[j] != j)
            add_pair(w, j, "running", 1, j, -1, w->level[j], 0);
        if (model->rules) {
            add_purchase(w, j);
            add_links(w, j);
        }
    }
    if (model->max_kinds < model->components)
        add_kinds(w);
}

static rbc_status status_of(const writer *w, rbc_error *err)
{
    if (w->no_memory)
        return rbc_no_memory(err);
    if (w->unbounded >= 0)
        return rbc_fail(err, RBC_ERR_RANGE, "a rule needs a finite bound, and none is known");
    if (w->overflow)
        return rbc_fail(err, RBC_ERR_RANGE, "the price of a pack is too large");
    return RBC_OK;
}

rbc_status rbc_linear_create(const rbc_model *model, const rbc_wide *need, rbc_wide cap,
                             rbc_linear **out, int32_t *unbounded, rbc_error *err)
{
    RBC_LOCAL_ARENA(arena);
    writer w = {.model = model,
                .linear = calloc(1, sizeof *w.linear),
                .upper = RBC_TAKE_ZEROS(&arena, int64_t, model->components),
                .used = RBC_TAKE_ZEROS(&arena, int32_t, model->components),
                .level = RBC_TAKE_ZEROS(&arena, int32_t, model->components),
                .unbounded = -1};
    w.no_memory = !w.linear || !w.upper || !w.used || !w.level;
    if (!w.no_memory && (model->rules || model->max_kinds < model->components))
        w.no_memory = rbc_bound_optimal_counts(model, need, cap, w.upper, err) != RBC_OK;
    if (!w.no_memory)
        add_everything(&w, need);
    rbc_status status = status_of(&w, err);
    if (unbounded)
        *unbounded = w.unbounded;
    if (status != RBC_OK)
        rbc_linear_destroy(w.linear);
    *out = status == RBC_OK ? w.linear : NULL;

    return status;
}

void rbc_linear_name_rows(rbc_linear *linear, const rbc_model *model)
{
    for (int32_t i = 0; i < model->resources; i++) {
        rbc_linear_row *row = &linear->rows[i];
        rbc_row_label label = rbc_label_of_row(model, i);
        row->subject = label.resource;
        if (label.kind == RBC_ROW_UNITS)
            row->role = "units";
        if (label.kind == RBC_ROW_MIN_SHARE || label.kind == RBC_ROW_MAX_SHARE)
            row->role = label.kind == RBC_ROW_MIN_SHARE ? "min_share" : "max_share";
        if (label.kind == RBC_ROW_RATIO) {
            row->role = "ratio";
            row->subject = -1;
        }
        if (label.kind != RBC_ROW_LIMIT)
            continue;
        row->is_limit = true;
        row->role = "at_most";
        row->bound = -row->bound;
        for (size_t e = row->start; e < row->end; e++)
            linear->entries[e].coefficient = -linear->entries[e].coefficient;
    }
}

rbc_status rbc_linear_add_budget(rbc_linear *linear, rbc_wide budget, rbc_error *err)
{
    writer w = {.linear = linear,
                .row_room = linear->row_count,
                .entry_room = linear->entry_count,
                .unbounded = -1};
    add_row(&w, -1, "budget", -budget, false);
    for (int32_t j = 0; j < linear->column_count; j++)
        add_entry(&w, j, -linear->columns[j].cost);
    return status_of(&w, err);
}

bool rbc_linear_use_grains(rbc_linear *linear, const int64_t *grain, int32_t components)
{
    bool fits = true;
    for (int32_t j = 0; j < components; j++) {
        rbc_linear_column *column = &linear->columns[j];
        column->grain = grain[j];
        fits &= rbc_wide_multiply(column->cost, grain[j], &column->cost);
    }
    for (rbc_linear_entry *e = linear->entries; e < linear->entries + linear->entry_count; e++)
        if (e->column < components)
            fits &= rbc_wide_multiply(e->coefficient, grain[e->column], &e->coefficient);
    return fits;
}

void rbc_linear_destroy(rbc_linear *linear)
{
    if (!linear)
        return;
    free(linear->columns);
    free(linear->rows);
    free(linear->entries);
    free(linear);
}
