/* A resource has no limit exactly if there is a ray: counts that can be added again and again,
 * since they yield the resource, consume nothing on balance and fit any budget; and a valid
 * configuration that already buys all that the ray uses. Adding multiples of every pack then breaks
 * no rule. */
#include "engine/questions/maximize.h"

#include "rbc/model/editor.h"
#include "rbc/model/pooling.h"

#include <stdlib.h>

struct ray_search {
    const rbc_task *task;
    rbc_editor rays, bases;
    rbc_answer answer;
    bool unbounded;
    rbc_error *err;
};

static rbc_status probe_copy(struct ray_search *search, rbc_editor *copy, const rbc_task *task,
                             bool *found)
{
    search->answer.counts = copy->counts;
    rbc_status status = rbc_probe_once(&copy->model, task, &search->answer, search->err);
    *found = status == RBC_OK && rbc_outcome_has_counts(search->answer.outcome);
    return status;
}

static rbc_status find_ray(struct ray_search *search, bool *found)
{
    rbc_task task = *search->task;
    task.need = search->rays.need;
    task.budget = RBC_NO_BUDGET;
    task.packed = NULL;
    return probe_copy(search, &search->rays, &task, found);
}

/* Under a budget, a ray's last tier is free, so more units cost no more than these do. */
static rbc_status find_base(struct ray_search *search)
{
    rbc_editor *bases = &search->bases;
    for (int32_t j = 0; j < bases->model.components; j++) {
        int64_t least = search->rays.counts[j] > 0 ? bases->rules[j].owned + 1 : 0;
        bases->min[j] = bases->base->min[j] > least ? bases->base->min[j] : least;
    }
    return probe_copy(search, bases, search->task, &search->unbounded);
}

/* If no configuration uses all of a ray's components, any other ray lacks one of them. */
static rbc_status search_rays(struct ray_search *search)
{
    rbc_editor *rays = &search->rays;
    bool found;
    rbc_status status = find_ray(search, &found);
    if (found)
        status = find_base(search);
    if (status != RBC_OK || !found || search->unbounded)
        return status;

    int32_t count = 0;
    for (int32_t j = 0; j < rays->model.components; j++)
        count += rays->counts[j] > 0 && rays->min[j] == 0;
    int32_t *used = calloc(count + 1, sizeof *used);
    if (!used)
        return rbc_no_memory(search->err);
    for (int32_t j = 0, k = 0; k < count; j++)
        if (rays->counts[j] > 0 && rays->min[j] == 0)
            used[k++] = j;
    for (int32_t k = 0; k < count && status == RBC_OK && !search->unbounded; k++) {
        rays->max[used[k]] = 0;
        status = search_rays(search);
        rays->max[used[k]] = RBC_UNLIMITED;
        rays->min[used[k]] = 1;
    }
    for (int32_t k = 0; k < count; k++)
        rays->min[used[k]] = 0;
    free(used);
    return status;
}

/* The `max` of a component in a ray: no limit if any number of units may be added, and else 0. */
static int64_t most_in_ray(const rbc_model *model, const rbc_task *task, int32_t j)
{
    int32_t breaks = model->rules ? model->rules[j].break_count : 0;
    rbc_wide last_price = breaks > 0 ? model->rules[j].breaks[breaks - 1].price : model->price[j];
    bool affordable = task->budget == RBC_NO_BUDGET || last_price == 0;
    return model->max[j] == RBC_UNLIMITED && affordable ? RBC_UNLIMITED : 0;
}

static rbc_status describe_rays(rbc_editor *rays, rbc_arena *arena, const rbc_model *model,
                                const rbc_task *task, int32_t resource, rbc_error *err)
{
    RBC_TRY(rbc_editor_copy(rays, arena, model, (rbc_added_rows){0}, err));
    for (int32_t j = 0; j < model->components; j++) {
        rays->price[j] = 1;
        rays->min[j] = 0;
        rays->max[j] = most_in_ray(model, task, j);
    }
    rays->model.rules = NULL;
    rays->model.max_kinds = RBC_UNLIMITED;
    rays->need[resource] = 1;
    return RBC_OK;
}

/* What one more of the item adds to a row, in the model's units. False on overflow. */
static bool item_amount(const rbc_catalog *catalog, int32_t item, rbc_row_label row,
                        rbc_number *amount)
{
    const rbc_items *items = catalog->items;
    bool is_limit = row.kind == RBC_ROW_LIMIT;
    *amount = rbc_number_whole(is_limit && row.resource == items->first + item ? -1 : 0);
    for (int32_t d = 0; row.resource >= 0 && d < items->dimensions; d++) {
        if (items->resource[d] != row.resource)
            continue;
        int64_t size = rbc_item_size(items, item)[d];
        rbc_number unit = catalog->resource_units[row.resource];
        return rbc_number_multiply(rbc_number_whole(-size), items->unit[d], amount) &&
               rbc_number_multiply(*amount, (rbc_number){unit.denominator, unit.numerator}, amount);
    }
    return true;
}

/* A column for the fewest of the item whose amounts are all whole. False on overflow. */
static bool write_item_column(rbc_editor *rays, const rbc_model *model, const rbc_catalog *catalog,
                              int32_t item)
{
    rbc_number unit = rbc_number_whole(1), amount;
    for (int32_t row = 0; row < model->resources; row++)
        if (!item_amount(catalog, item, rbc_label_of_row(model, row), &amount) ||
            !rbc_number_common_unit(unit, (rbc_number){1, amount.denominator}, &unit))
            return false;
    rbc_write_column(rays, 1, 1, RBC_UNLIMITED);
    for (int32_t row = 0; row < model->resources; row++) {
        rbc_wide whole;
        item_amount(catalog, item, rbc_label_of_row(model, row), &amount);
        if (!rbc_number_units_down(amount, unit, &whole) || rbc_wide_abs(whole) > RBC_MAX_SCALED)
            return false;
        rbc_write_entry(rays, row, whole);
    }
    rbc_write_entry(rays, model->resources, -unit.denominator);
    return unit.denominator <= RBC_MAX_SCALED;
}

/* The ray of an item has a last column for the items that it adds, and a last row that gives each
 * of them a place in its units. */
static rbc_status describe_item_rays(rbc_editor *rays, rbc_arena *arena, const rbc_model *model,
                                     const rbc_task *task, int32_t resource, rbc_error *err)
{
    const rbc_catalog *catalog = task->packed->catalog;
    int32_t item = resource - catalog->items->first, rows = model->resources + 1;
    size_t columns = model->components + 1;
    if (!rbc_editor_open(rays, arena, columns, rows, model->start[columns - 1] + columns + rows))
        return rbc_no_memory(err);
    for (int32_t j = 0; j < model->components; j++) {
        int64_t places = rbc_items_fitting(catalog, j, item);
        rbc_write_column(rays, 1, 0, most_in_ray(model, task, j));
        rbc_write_entries_of(rays, model, j);
        rbc_write_entry(rays, rows - 1, places < RBC_MOST_PLACED ? places : RBC_MOST_PLACED);
    }
    return write_item_column(rays, model, catalog, item)
               ? RBC_OK
               : rbc_fail(err, RBC_ERR_RANGE, "the item's sizes have too many digits");
}

/* Whether a unit that holds one of the item holds any number, and the demand allows that. */
static bool takes_no_room(const rbc_demand *demand, int32_t resource)
{
    const rbc_items *items = demand->catalog->items;
    int32_t item = resource - items->first;
    for (int32_t d = 0; d < items->dimensions; d++)
        if (items->resource[d] >= 0 && rbc_item_size(items, item)[d] > 0)
            return false;
    return items->max[item] == RBC_UNLIMITED && !rbc_demand_limits(demand, resource);
}

/* Such an item needs no ray, but only a place. */
static rbc_status find_place(struct ray_search *search, int32_t resource)
{
    rbc_editor *bases = &search->bases;
    rbc_task task = *search->task;
    task.need = memcpy(bases->need, task.need, bases->model.resources * sizeof *task.need);
    bases->need[resource] = 1;
    return probe_copy(search, bases, &task, &search->unbounded);
}

rbc_status rbc_test_unbounded(const rbc_model *model, const rbc_task *task, int32_t resource,
                              rbc_answer *answer, rbc_error *err)
{
    RBC_LOCAL_ARENA(arena);
    struct ray_search search = {.task = task, .err = err};
    RBC_TRY(rbc_editor_copy(&search.bases, &arena, model, (rbc_added_rows){0}, err));
    if (!task->packed || !rbc_is_item(task->packed->catalog, resource)) {
        RBC_TRY(describe_rays(&search.rays, &arena, model, task, resource, err));
        RBC_TRY(search_rays(&search));
    } else if (takes_no_room(task->packed, resource)) {
        RBC_TRY(find_place(&search, resource));
    } else {
        RBC_TRY(describe_item_rays(&search.rays, &arena, model, task, resource, err));
        RBC_TRY(search_rays(&search));
    }
    answer->steps += search.answer.steps;
    if (search.unbounded)
        answer->outcome = RBC_UNBOUNDED;
    return RBC_OK;
}
