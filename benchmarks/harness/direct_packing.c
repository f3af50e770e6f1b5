#include "benchmarks/harness/direct_packing.h"

#include "benchmarks/harness/support.h"

#include <math.h>
#include <stdlib.h>

direct_packing direct_packing_open(const rbc_demand *demand)
{
    const rbc_catalog *catalog = demand->catalog;
    const rbc_items *items = catalog->items;
    rbc_error err;
    rbc_wide *need = allocate(catalog->model.resources, sizeof *need);
    int64_t *wanted = allocate(items->count, sizeof *wanted);
    require(rbc_demand_scale(demand, need, &err), &err);
    bool has_need[RBC_MAX_DIMENSIONS] = {false}, is_plain = demand->limit_count == 0;
    for (int32_t i = 0; i < items->first; i++)
        is_plain &= need[i] == 0;
    for (int32_t i = 0; i < items->count; i++) {
        wanted[i] = (int64_t)need[items->first + i];
        need[items->first + i] = 0;
    }
    direct_packing direct = {0};
    rbc_packing_demand posed = {catalog, &catalog->model, need, wanted, has_need};
    require(rbc_packing_instance_init(&direct.instance, &posed, &direct.arena, &err), &err);
    for (int32_t t = 0; t < direct.instance.side.components; t++)
        is_plain &= direct.instance.is_plain[t];
    if (!is_plain || direct.instance.side.resources > 0)
        die("%s: the baselines know no bounds, rules or pooled resources", demand->name);
    free(need);
    free(wanted);
    return direct;
}

void direct_packing_close(direct_packing *direct)
{
    rbc_arena_clear(&direct->arena);
}

typedef struct {
    double share;
    int32_t kind;
} sized;

static int largest_first(const void *a, const void *b)
{
    const sized *left = a, *right = b;
    if (left->share != right->share)
        return left->share > right->share ? -1 : 1;
    return left->kind - right->kind;
}

typedef struct {
    int32_t type;
    int64_t room[RBC_MAX_DIMENSIONS];
} open_unit;

/* By their largest share of a unit of that type. */
static void sort_kinds(const rbc_packing_instance *in, int32_t type, sized *order)
{
    for (int32_t k = 0; k < in->kinds; k++) {
        order[k] = (sized){0, k};
        for (int32_t d = 0; d < in->dimensions; d++)
            order[k].share =
                fmax(order[k].share, (double)rbc_kind_size(in, k)[d] /
                                         fmax((double)rbc_type_capacity(in, type)[d], 0.5));
    }
    qsort(order, in->kinds, sizeof *order, largest_first);
}

/* An item that is too large for the preferred type opens the cheapest that holds it. */
static rbc_wide first_fit(const rbc_packing_instance *in, int32_t preferred, const sized *order,
                          open_unit *units)
{
    int64_t count = 0;
    for (const sized *next = order; next < order + in->kinds; next++) {
        int32_t type = preferred;
        for (int32_t t = 0; rbc_fitting(in, next->kind, rbc_type_capacity(in, type), 1) == 0; t++)
            type = t;
        for (int64_t u = 0, left = in->wanted[next->kind]; left > 0; u++) {
            if (u == count) {
                units[count++].type = type;
                memcpy(units[u].room, rbc_type_capacity(in, type),
                       sizeof(int64_t) * in->dimensions);
            }
            int64_t placed = rbc_fitting(in, next->kind, units[u].room, left);
            rbc_take_room(in, next->kind, placed, units[u].room);
            left -= placed;
        }
    }
    rbc_wide cost = 0;
    for (open_unit *unit = units; unit < units + count; unit++) {
        int64_t used[RBC_MAX_DIMENSIONS];
        for (int32_t d = 0; d < in->dimensions; d++)
            used[d] = rbc_type_capacity(in, unit->type)[d] - unit->room[d];
        cost += in->side.price[rbc_cheapest_holder(in, unit->type, used)];
    }
    return cost;
}

rbc_wide first_fit_decreasing(const direct_packing *direct)
{
    const rbc_packing_instance *in = &direct->instance;
    sized *order = allocate(in->kinds + 1, sizeof *order);
    open_unit *units = allocate(in->placed + 1, sizeof *units);
    rbc_wide best = in->kinds > 0 ? RBC_WIDE_MAX : 0;
    for (int32_t t = 0; t < in->side.components; t++) {
        sort_kinds(in, t, order);
        rbc_wide cost = first_fit(in, t, order, units);
        best = cost < best ? cost : best;
    }
    free(order);
    free(units);
    return best;
}

static void start_row(rbc_linear *linear, rbc_wide bound)
{
    linear->rows[linear->row_count++] =
        (rbc_linear_row){linear->entry_count, linear->entry_count, .bound = bound};
}

static void add_entry(rbc_linear *linear, int32_t column, rbc_wide coefficient)
{
    if (coefficient == 0)
        return;
    linear->entries[linear->entry_count++] = (rbc_linear_entry){column, coefficient};
    linear->rows[linear->row_count - 1].end++;
}

/* Its columns are the types and then the kinds. Items of no size would need no unit in this model.
 */
static void add_slot(rbc_linear *linear, const rbc_packing_instance *in)
{
    int32_t types = in->side.components, first = linear->column_count;
    start_row(linear, -1);
    for (int32_t t = 0; t < types; t++) {
        add_entry(linear, linear->column_count, -1);
        linear->columns[linear->column_count++] =
            (rbc_linear_column){.upper = 1, .cost = in->side.price[t]};
    }
    for (int32_t k = 0; k < in->kinds; k++)
        linear->columns[linear->column_count++] = (rbc_linear_column){.upper = in->most[k]};
    for (int32_t d = 0; d < in->dimensions; d++) {
        start_row(linear, 0);
        for (int32_t t = 0; t < types; t++)
            add_entry(linear, first + t, rbc_type_capacity(in, t)[d]);
        for (int32_t k = 0; k < in->kinds; k++)
            add_entry(linear, first + types + k, -rbc_kind_size(in, k)[d]);
    }
}

double time_direct_model(const direct_packing *direct, const peer *solver, int64_t units,
                         rbc_wide target, stopwatch watch)
{
    enum { UNITS_PER_SPARE = 10 };
    const rbc_packing_instance *in = &direct->instance;
    int32_t slots = (int32_t)(units + units / UNITS_PER_SPARE + 1),
            width = in->side.components + in->kinds;
    size_t columns = (size_t)slots * width;
    rbc_linear linear = {
        .columns = allocate(columns, sizeof *linear.columns),
        .rows = allocate((size_t)slots * (in->dimensions + 1) + in->kinds, sizeof *linear.rows),
        .entries = allocate(columns * (in->dimensions + 1), sizeof *linear.entries)};
    for (int32_t s = 0; s < slots; s++)
        add_slot(&linear, in);
    for (int32_t k = 0; k < in->kinds; k++) {
        start_row(&linear, in->wanted[k]);
        for (int32_t s = 0; s < slots; s++)
            add_entry(&linear, s * width + in->side.components + k, 1);
    }
    int64_t *values = allocate(columns, sizeof *values);
    void *loaded = solver->load(&linear);
    solver->set_bounds(loaded, &linear);
    solver->set_target(loaded, rbc_wide_to_double(target) + 0.5);
    watch = stopwatch_start(watch.cpu, watch.limit);
    rbc_outcome outcome = solver->solve(loaded, &watch, linear.column_count, values);
    double seconds = stopwatch_read(&watch);
    rbc_wide cost = 0;
    for (int32_t j = 0; j < linear.column_count; j++)
        cost += linear.columns[j].cost * values[j];
    solver->destroy(loaded);
    free(values);
    free(linear.columns);
    free(linear.rows);
    free(linear.entries);
    return (outcome == RBC_OPTIMAL || outcome == RBC_FEASIBLE) && cost <= target ? seconds
                                                                                 : INFINITY;
}
