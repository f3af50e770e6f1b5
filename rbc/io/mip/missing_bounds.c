#include "rbc/io/mip/to_catalog.h"

#include "rbc/base/arena.h"
#include "rbc/model/catalog_store.h"
#include "rbc/model/count_bounds.h"
#include "rbc/model/demand.h"

/* Counting down from further away would cost a continuous variable too many of a double's digits.
 */
enum { FURTHEST_CONTINUOUS = 1000000000 };

/* Two such bounds of an integer are never too far apart. */
static bool is_near(const rbc_variable *variable, rbc_number bound)
{
    rbc_wide furthest = variable->integer ? RBC_MAX_COUNT / 2 : FURTHEST_CONTINUOUS;
    return rbc_wide_abs(bound.numerator) <= furthest;
}

/* An implied bound holds only for the file's own right-hand sides. A negative one shifts the
 * variable, and a shifted catalogue takes no other demands. */
static void take_missing(rbc_variable *variable, rbc_interval implied)
{
    rbc_interval *bounds = &variable->bounds;
    rbc_interval_round_out(&implied);
    if (!bounds->has_lower && implied.has_lower && is_near(variable, implied.lower)) {
        bounds->lower = implied.lower.numerator < 0 ? implied.lower : rbc_number_whole(-1);
        bounds->has_lower = true;
    }
    if (!bounds->has_upper && implied.has_upper && is_near(variable, implied.upper)) {
        bounds->upper = implied.upper;
        bounds->has_upper = true;
    }
}

/* A variable that nothing depends on may as well be 0. */
static rbc_status propagate(rbc_integer_program *program, rbc_error *err)
{
    RBC_LOCAL_ARENA(arena);
    rbc_interval *implied = RBC_TAKE(&arena, rbc_interval, program->variable_names.count);
    RBC_TRY(implied ? rbc_propagate_row_bounds(program, implied, err) : rbc_no_memory(err));
    for (int32_t j = 0; j < program->variable_names.count; j++) {
        rbc_variable *variable = &program->variables[j];
        rbc_interval *bounds = &variable->bounds;
        if (variable->gap.numerator == 0 &&
            (!bounds->has_lower || rbc_improves_without_bound(program, j)))
            take_missing(variable, implied[j]);
        if (variable->start == variable->end && variable->cost.numerator == 0 &&
            !bounds->has_lower && !bounds->has_upper) {
            bounds->upper = rbc_number_whole(0);
            bounds->has_upper = true;
        }
    }
    return RBC_OK;
}

static void release_catalog(rbc_catalog **catalog)
{
    rbc_catalog_destroy(*catalog);
}

/* For a program of integers that all have lower bounds, by way of a catalogue with no prices.
 * Stored libraries count down from these very bounds. */
static rbc_status propagate_upper(rbc_integer_program *program, rbc_error *err)
{
    RBC_LOCAL(release_catalog) rbc_catalog *unpriced = NULL;
    RBC_TRY(rbc_integer_program_to_unpriced(program, &unpriced, err));
    RBC_LOCAL_ARENA(arena);
    int64_t *counts = RBC_TAKE(&arena, int64_t, unpriced->model.components);
    rbc_wide *need = RBC_TAKE(&arena, rbc_wide, unpriced->model.resources);
    if (!counts || !need)
        return rbc_no_memory(err);
    rbc_demand demand = {.catalog = unpriced, .amounts = unpriced->store->needs};
    RBC_TRY(rbc_demand_scale(&demand, need, err));
    RBC_TRY(rbc_bound_valid_counts(&unpriced->model, need, counts, err));
    for (int32_t j = 0; j < program->variable_names.count; j++) {
        if (!rbc_improves_without_bound(program, j))
            continue;
        int32_t c = rbc_catalog_find_component(unpriced, program->variable_names.names[j]);
        rbc_interval *bounds = &program->variables[j].bounds;
        int64_t offset = unpriced->origin ? unpriced->origin->offset[c] : 0;
        bounds->has_upper = counts[c] != RBC_UNLIMITED;
        bounds->upper = rbc_number_whole((rbc_wide)counts[c] + offset);
    }
    return RBC_OK;
}

rbc_status rbc_find_missing_bounds(rbc_integer_program *program, rbc_error *err)
{
    bool lacks_any = false, all_are_counts = true;
    for (int32_t j = 0; j < program->variable_names.count; j++) {
        const rbc_variable *variable = &program->variables[j];
        lacks_any |= !variable->bounds.has_lower || rbc_improves_without_bound(program, j);
        all_are_counts &= variable->is_substituted ||
                          (variable->integer && variable->bounds.has_lower && !variable->semi);
    }
    if (!lacks_any)
        return RBC_OK;
    return all_are_counts ? propagate_upper(program, err) : propagate(program, err);
}
