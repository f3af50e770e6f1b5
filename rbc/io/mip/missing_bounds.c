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
    const rbc_variable *variable = &program->variables[j];
    bool improves =
        program->maximizing ? variable->cost.numerator > 0 : variable->cost.numerator < 0;
    return upper ? improves && !variable->bounds.has_upper : !variable->bounds.has_lower;
}

static bool list_lacking(const rbc_integer_program *program, bool upper, variable_list *list)
{
    list->count = 0;
    for (int32_t j = 0; j < program->variable_names.count; j++)
        if (lacks_bound(program, j, upper))
            list->variables[list->count++] = j;
    return list->count > 0;
}

static rbc_status propagate_lower(rbc_integer_program *program, const variable_list *list,
                                  rbc_error *err)
{
    rbc_interval *implied = calloc(program->variable_names.count, sizeof *implied);
    rbc_status status =
        implied ? rbc_propagate_row_bounds(program, implied, err) : rbc_no_memory(err);
    for (int32_t k = 0; status == RBC_OK && k < list->count; k++) {
        int32_t j = list->variables[k];
        program->variables[j].bounds.lower = implied[j].lower;
        program->variables[j].bounds.has_lower = implied[j].has_lower;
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

/* By way of a catalogue with no prices. Stored libraries count down from these very bounds. */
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

static rbc_status find_side(rbc_integer_program *program, rbc_lp_bounder lp, bool upper,
                            variable_list *list, rbc_error *err)
{
    rbc_status status = RBC_OK;
    if (list_lacking(program, upper, list))
        status = (upper ? propagate_upper : propagate_lower)(program, list, err);
    if (status == RBC_OK && list_lacking(program, upper, list))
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
        if (bounds->lower.numerator >= 0)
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
    list_lacking(program, false, &unbounded_below);
    rbc_status status = find_side(program, lp, false, &lacking, err);
    if (status == RBC_OK)
        status = find_side(program, lp, true, &lacking, err);
    make_negative(program, &unbounded_below);
    free(room);
    return status;
}
