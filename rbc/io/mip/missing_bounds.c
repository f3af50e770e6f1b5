#include "rbc/io/mip/missing_bounds.h"

#include "rbc/io/mip/row_bounds.h"
#include "rbc/io/mip/to_catalog.h"
#include "rbc/model/catalog_store.h"
#include "rbc/model/count_bounds.h"
#include "rbc/model/demand.h"

#include <stdlib.h>

typedef struct {
    int32_t *variables;
    int32_t count;
} variable_list;

static bool lacks_bound(const rbc_integer_program *program, int32_t j, bool upper)
{
    const rbc_interval *bounds = &program->variables[j].bounds;
    rbc_wide cost = program->variables[j].cost.numerator;
    if (cost == 0)
        return !upper && !bounds->has_lower && !bounds->has_upper;
    bool improves_upwards = program->maximizing == (cost > 0);
    return upper == improves_upwards && !(upper ? bounds->has_upper : bounds->has_lower);
}

static bool list_lacking(const rbc_integer_program *program, bool upper, variable_list *list)
{
    list->count = 0;
    for (int32_t j = 0; j < program->variable_names.count; j++)
        if (lacks_bound(program, j, upper))
            list->variables[list->count++] = j;
    return list->count > 0;
}

/* Two such bounds are never too far apart. */
static bool is_countable(rbc_number bound)
{
    return rbc_wide_abs(bound.numerator) <= RBC_MAX_COUNT / 2;
}

static void take_missing(rbc_interval *bounds, const rbc_interval *implied)
{
    if (!bounds->has_lower && implied->has_lower && is_countable(implied->lower)) {
        bounds->lower = implied->lower;
        bounds->has_lower = true;
    }
    if (!bounds->has_upper && implied->has_upper && is_countable(implied->upper)) {
        bounds->upper = implied->upper;
        bounds->has_upper = true;
    }
}

/* A variable that nothing depends on may as well be 0. */
static rbc_status propagate_free(rbc_integer_program *program, rbc_error *err)
{
    rbc_interval *implied = calloc(program->variable_names.count, sizeof *implied);
    rbc_status status =
        implied ? rbc_propagate_row_bounds(program, implied, err) : rbc_no_memory(err);
    for (int32_t j = 0; status == RBC_OK && j < program->variable_names.count; j++) {
        rbc_variable *variable = &program->variables[j];
        if (!variable->bounds.has_lower || lacks_bound(program, j, true))
            take_missing(&variable->bounds, &implied[j]);
        if (variable->start == variable->end && variable->cost.numerator == 0 &&
            lacks_bound(program, j, false)) {
            variable->bounds.upper = rbc_number_whole(0);
            variable->bounds.has_upper = true;
        }
    }
    free(implied);
    return status;
}

static rbc_status bound_counts(const rbc_catalog *catalog, int64_t *counts, rbc_error *err)
{
    rbc_wide *need = calloc(catalog->model.resources + 1, sizeof *need);
    rbc_demand demand = {.catalog = catalog, .amounts = catalog->store->needs};
    rbc_status status = need ? rbc_demand_scale(&demand, need, err) : rbc_no_memory(err);
    if (status == RBC_OK)
        status = rbc_bound_valid_counts(&catalog->model, need, counts, err);
    free(need);
    return status;
}

/* For a program whose variables all have lower bounds, by way of a catalogue with no prices. Stored
 * libraries count down from these very bounds. */
static rbc_status propagate_upper(rbc_integer_program *program, const variable_list *list,
                                  rbc_error *err)
{
    rbc_catalog *unpriced = NULL;
    int64_t *counts = calloc(program->variable_names.count, sizeof *counts);
    rbc_status status =
        counts ? rbc_integer_program_to_unpriced(program, &unpriced, err) : rbc_no_memory(err);
    if (status == RBC_OK)
        status = bound_counts(unpriced, counts, err);
    for (int32_t k = 0; status == RBC_OK && k < list->count; k++) {
        int32_t j = list->variables[k];
        int32_t c = rbc_catalog_find_component(unpriced, program->variable_names.names[j]);
        rbc_interval *bounds = &program->variables[j].bounds;
        int64_t offset = unpriced->origin ? unpriced->origin->offset[c] : 0;
        bounds->has_upper = counts[c] != RBC_UNLIMITED;
        bounds->upper = rbc_number_whole((rbc_wide)counts[c] + offset);
    }
    rbc_catalog_destroy(unpriced);
    free(counts);
    return status;
}

static rbc_status bound_by_lp(rbc_integer_program *program, rbc_lp_bounder lp, bool upper,
                              variable_list *list, rbc_error *err)
{
    rbc_status status = RBC_OK;
    if (list_lacking(program, upper, list))
        status = lp(program, list->variables, list->count, upper, err);
    if (status != RBC_OK || !list_lacking(program, upper, list))
        return status;
    return rbc_integer_program_refuse(
        program, list->variables[0],
        upper ? "improves the objective as it grows, and has no upper bound; give it one"
              : "has no lower bound; give it one",
        err);
}

/* An implied bound holds only for the file's own right-hand sides. A negative one shifts the
 * variable, and a shifted catalogue takes no other demands. */
static void make_negative(rbc_integer_program *program, const variable_list *list)
{
    for (int32_t k = 0; k < list->count; k++) {
        rbc_interval *bounds = &program->variables[list->variables[k]].bounds;
        if (bounds->has_lower && bounds->lower.numerator >= 0)
            bounds->lower = rbc_number_whole(-1);
    }
}

rbc_status rbc_find_missing_bounds(rbc_integer_program *program, rbc_lp_bounder lp, rbc_error *err)
{
    size_t count = program->variable_names.count;
    int32_t *room = calloc(2 * count + 1, sizeof *room);
    if (!room)
        return rbc_no_memory(err);
    variable_list unbounded_below = {room, 0}, lacking = {room + count, 0};
    for (int32_t j = 0; j < program->variable_names.count; j++)
        if (!program->variables[j].bounds.has_lower)
            unbounded_below.variables[unbounded_below.count++] = j;
    rbc_status status = RBC_OK;
    if (unbounded_below.count > 0)
        status = propagate_free(program, err);
    else if (list_lacking(program, true, &lacking))
        status = propagate_upper(program, &lacking, err);
    if (status == RBC_OK)
        status = bound_by_lp(program, lp, false, &lacking, err);
    if (status == RBC_OK)
        status = bound_by_lp(program, lp, true, &lacking, err);
    make_negative(program, &unbounded_below);
    free(room);
    return status;
}
