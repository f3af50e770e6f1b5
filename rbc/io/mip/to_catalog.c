#include "rbc/io/mip/to_catalog.h"

#include "rbc/base/array.h"
#include "rbc/model/builder.h"
#include "rbc/model/catalog_store.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    NAME_ROOM = RBC_MAX_NAME + 32, /* the builder refuses what is too long */
    /* A bound beyond these is a row, since a component is counted in parts that make it whole. */
    FINEST_BOUND = 10000,
    LARGEST_FRACTION = 1000000000,
    /* Of the largest cost to their common unit, for the objective to be counted in that. */
    WIDEST_COSTS = 1000000
};

typedef struct {
    int32_t of[2]; /* the resources of a row's lower and upper side, or -1 */
} sides;

typedef struct {
    rbc_integer_program *program;
    bool priced;
    rbc_builder *builder;
    sides *rows;
    sides objective; /* if it is a row */
    int32_t resource_count;
    size_t need_room, side_room;
    int32_t *upper_sides; /* as in rbc_catalog_store */
    rbc_number *needs, constant;
} converter;

static const sides no_row = {{-1, -1}};

static rbc_number times(rbc_number number, int sign)
{
    return (rbc_number){number.numerator * sign, number.denominator};
}

/* Rows may differ in letter case alone, and resources may not. */
static rbc_status add_resource(converter *c, const char *row, const char *suffix, rbc_number need,
                               int32_t *resource, rbc_error *err)
{
    if (!rbc_reserve(c->needs, c->need_room, c->resource_count + 2) ||
        !rbc_reserve(c->upper_sides, c->side_room, c->resource_count + 2))
        return rbc_no_memory(err);
    char name[NAME_ROOM];
    snprintf(name, sizeof name, "%s%s", row, suffix);
    for (int attempt = 2;; attempt++) {
        rbc_status status = rbc_builder_resource(c->builder, name, resource, err);
        if (status == RBC_OK && *resource == c->resource_count)
            break;
        if (status != RBC_OK && status != RBC_ERR_INPUT)
            return status;
        snprintf(name, sizeof name, "%s%s (%d)", row, suffix, attempt);
    }
    c->upper_sides[c->resource_count] = -1;
    c->needs[c->resource_count++] = need;
    return RBC_OK;
}

static rbc_status add_row(converter *c, const char *name, const rbc_interval *row, sides *out,
                          rbc_error *err)
{
    *out = no_row;
    if (row->has_lower)
        RBC_TRY(add_resource(c, name, "", row->lower, &out->of[0], err));
    if (!row->has_upper)
        return RBC_OK;
    RBC_TRY(add_resource(c, name, row->has_lower ? " (upper)" : "", times(row->upper, -1),
                         &out->of[1], err));
    c->upper_sides[out->of[!row->has_lower]] = out->of[1];
    return RBC_OK;
}

static rbc_number minimised_cost(const converter *c, const rbc_variable *variable)
{
    return c->priced ? times(variable->cost, c->program->maximizing ? -1 : 1) : rbc_number_whole(0);
}

static bool is_countable(rbc_number bound)
{
    return rbc_wide_abs(bound.numerator) / bound.denominator <= RBC_MAX_COUNT;
}

static bool needs_row(const rbc_variable *variable, rbc_number bound)
{
    if (variable->integer)
        return false;
    if (bound.denominator == 1)
        return rbc_wide_abs(bound.numerator) > RBC_MAX_COUNT / 2;
    return FINEST_BOUND % bound.denominator != 0 ||
           rbc_wide_abs(bound.numerator) > LARGEST_FRACTION;
}

/* Returns the bounds that only a row can state, and leaves wider ones or none in `kept`. */
static rbc_interval split_bounds(const rbc_variable *variable, rbc_interval *kept)
{
    rbc_interval row = *kept = variable->bounds, whole = variable->bounds;
    rbc_interval_round_out(&whole);
    row.has_lower &= needs_row(variable, row.lower);
    row.has_upper &= needs_row(variable, row.upper);
    if (row.has_lower) {
        kept->lower = whole.lower;
        kept->has_lower = !needs_row(variable, whole.lower);
    }
    if (row.has_upper) {
        kept->upper = whole.upper;
        kept->has_upper = !needs_row(variable, whole.upper);
    }
    return row;
}

/* 1 to count up from the lower bound, -1 to count down from the upper, or 0 if it has neither. A
 * gap has to be at the start. */
static int direction(const rbc_variable *variable, const rbc_interval *bounds, rbc_number cost)
{
    if (variable->gap.numerator > 0)
        return bounds->has_lower && bounds->lower.numerator == 0 ? 1 : -1;
    if (bounds->has_upper && (cost.numerator < 0 || !bounds->has_lower))
        return -1;
    return bounds->has_lower;
}

static bool has_price(const converter *c, const rbc_variable *variable)
{
    rbc_interval bounds;
    split_bounds(variable, &bounds);
    rbc_number cost = minimised_cost(c, variable);
    return cost.numerator == 0 ||
           direction(variable, &bounds, cost) == (cost.numerator > 0 ? 1 : -1);
}

/* The count at which the variable has that value. Bounds are small enough for it to fit. */
static rbc_number count_at(const rbc_terms *terms, rbc_number value)
{
    rbc_number_add(value, rbc_number_whole(-terms->offset), &value);
    return times(value, terms->mirrored ? -1 : 1);
}

/* Sets the offset and the mirror, and returns the bounds of the count. */
static rbc_extent shift(const rbc_variable *variable, const rbc_interval *bounds, int sign,
                        rbc_terms *terms)
{
    rbc_extent extent = RBC_ANY_EXTENT;
    extent.is_divisible = !variable->integer;
    extent.min_order = variable->gap;
    if (sign == 0)
        return extent;
    if (bounds->has_lower && bounds->has_upper &&
        rbc_number_compare(bounds->upper, bounds->lower) < 0) {
        extent.min = rbc_number_whole(1);
        extent.max = rbc_number_whole(0);
        return extent;
    }
    rbc_interval whole = *bounds;
    rbc_interval_round_out(&whole);
    terms->mirrored = sign < 0;
    if (terms->mirrored)
        terms->offset = (int64_t)whole.upper.numerator;
    else if (whole.lower.numerator < 0)
        terms->offset = (int64_t)whole.lower.numerator;
    extent.min = count_at(terms, terms->mirrored ? bounds->upper : bounds->lower);
    if (bounds->has_lower && bounds->has_upper)
        extent.max = count_at(terms, terms->mirrored ? bounds->lower : bounds->upper);
    return extent;
}

static rbc_status add_multiple(const converter *c, rbc_number *sum, rbc_number number,
                               int64_t factor, rbc_error *err)
{
    if (factor == 0 || (rbc_number_multiply(number, rbc_number_whole(factor), &number) &&
                        rbc_number_add(*sum, number, sum)))
        return RBC_OK;
    return rbc_fail(err, RBC_ERR_RANGE, "the bounds of '%.100s' are too wide to count exactly",
                    c->program->variable_names.names[c->program->culprit]);
}

/* The newest component stands for offset + sign * count, which the row has so many times. */
static rbc_status add_term(converter *c, sides row, rbc_number coefficient, int64_t offset,
                           int sign, rbc_error *err)
{
    for (int side = 0; side < 2; side++) {
        if (row.of[side] < 0)
            continue;
        rbc_number amount = times(coefficient, side == 0 ? 1 : -1);
        RBC_TRY(add_multiple(c, &c->needs[row.of[side]], amount, -offset, err));
        RBC_TRY(rbc_builder_amount(c->builder, row.of[side], times(amount, sign), err));
    }
    return RBC_OK;
}

static rbc_status add_terms(converter *c, const rbc_variable *variable, sides bounds,
                            int64_t offset, int sign, rbc_error *err)
{
    const rbc_term *terms = c->program->terms;
    for (size_t k = variable->start; k < variable->end; k++)
        RBC_TRY(add_term(c, c->rows[terms[k].row], terms[k].coefficient, offset, sign, err));
    RBC_TRY(add_term(c, bounds, rbc_number_whole(1), offset, sign, err));
    return add_term(c, c->objective, times(minimised_cost(c, variable), -1), 0, sign, err);
}

/* A component that is no variable, under a name that none has. */
static rbc_status add_hidden(converter *c, const char *stem, const rbc_terms *terms,
                             bool is_divisible, rbc_error *err)
{
    char name[NAME_ROOM];
    int length = snprintf(name, sizeof name, "%.900s%s", stem,
                          terms->part == RBC_PART_NEGATIVE ? ".negative" : "");
    for (int attempt = 2; rbc_names_find(&c->program->variable_names, name) >= 0 ||
                          rbc_builder_find(c->builder, name) >= 0;
         attempt++)
        snprintf(name + length, sizeof name - length, ".%d", attempt);
    rbc_extent extent = RBC_ANY_EXTENT;
    extent.is_divisible = is_divisible;
    RBC_TRY(rbc_builder_component(c->builder, name, terms, err));
    return rbc_builder_extent(c->builder, &extent, RBC_ANY_SHARE, err);
}

/* Were both parts of an integer allowed at once, branching could raise them in turn for ever. */
static rbc_status add_negative_part(converter *c, int32_t j, sides bounds, rbc_error *err)
{
    const rbc_variable *variable = &c->program->variables[j];
    const char *name = c->program->variable_names.names[j];
    rbc_terms terms = rbc_terms_at(rbc_number_whole(0));
    terms.part = RBC_PART_NEGATIVE;
    RBC_TRY(add_hidden(c, name, &terms, !variable->integer, err));
    if (variable->integer)
        RBC_TRY(rbc_builder_link(c->builder, RBC_LINK_EXCLUDES, name, err));
    return add_terms(c, variable, bounds, 0, -1, err);
}

static rbc_status add_variable(converter *c, int32_t j, rbc_error *err)
{
    const rbc_variable *variable = &c->program->variables[j];
    const char *name = c->program->variable_names.names[j];
    c->program->culprit = j;
    rbc_interval bounds, in_row = split_bounds(variable, &bounds);
    if ((bounds.has_lower && !is_countable(bounds.lower)) ||
        (bounds.has_upper && !is_countable(bounds.upper)) || !is_countable(variable->gap))
        return rbc_fail(err, RBC_ERR_RANGE, "a bound of '%.100s' is beyond 1e18", name);
    sides row;
    RBC_TRY(add_row(c, name, &in_row, &row, err));
    c->program->relies_on_sides |= in_row.has_lower || in_row.has_upper;

    rbc_number cost = c->objective.of[0] < 0 ? minimised_cost(c, variable) : rbc_number_whole(0);
    int sign = direction(variable, &bounds, cost);
    rbc_terms terms = rbc_terms_at(times(cost, sign));
    rbc_extent extent = shift(variable, &bounds, sign, &terms);
    RBC_TRY(rbc_builder_component(c->builder, name, &terms, err));
    RBC_TRY(rbc_builder_extent(c->builder, &extent, RBC_ANY_SHARE, err));
    RBC_TRY(add_multiple(c, &c->constant, variable->cost, terms.offset, err));
    RBC_TRY(add_terms(c, variable, row, terms.offset, terms.mirrored ? -1 : 1, err));
    return sign == 0 ? add_negative_part(c, j, row, err) : RBC_OK;
}

/* It is whole if the objective is, in a unit that is not too fine. Else it counts in the largest
 * cost, which keeps it about as large as the variables. */
static rbc_status add_objective_part(converter *c, rbc_error *err)
{
    rbc_number unit = rbc_number_whole(0), largest = unit;
    bool is_whole = true;
    for (int32_t j = 0; j < c->program->variable_names.count; j++) {
        const rbc_variable *variable = &c->program->variables[j];
        rbc_number size = times(variable->cost, variable->cost.numerator < 0 ? -1 : 1);
        if (size.numerator == 0)
            continue;
        is_whole = is_whole && variable->integer && rbc_number_common_unit(unit, size, &unit);
        if (rbc_number_compare(size, largest) > 0)
            largest = size;
    }
    rbc_wide width;
    is_whole = is_whole && rbc_number_units_up(largest, unit, &width) && width <= WIDEST_COSTS;
    rbc_terms terms = rbc_terms_at(is_whole ? unit : largest);
    terms.part = RBC_PART_EXCESS;
    RBC_TRY(add_hidden(c, "objective", &terms, !is_whole, err));
    return add_term(c, c->objective, terms.price, 0, 1, err);
}

/* Only those that were not substituted are components, and some are followed by a negative part. */
static int32_t variable_of(const converter *c, int32_t component)
{
    for (int32_t j = 0; component >= 0 && j < c->program->variable_names.count; j++)
        if (rbc_builder_find(c->builder, c->program->variable_names.names[j]) == component)
            return j;
    return -1;
}

static rbc_status build(converter *c, rbc_catalog **out, rbc_error *err)
{
    rbc_integer_program *program = c->program;
    for (int32_t i = 0; i < program->row_names.count; i++)
        RBC_TRY(add_row(c, program->row_names.names[i], &program->rows[i], &c->rows[i], err));
    bool has_prices = true;
    for (int32_t j = 0; j < program->variable_names.count; j++)
        has_prices &= has_price(c, &program->variables[j]);
    rbc_interval zero = {{0, 1}, {0, 1}, true, true};
    if (!has_prices)
        RBC_TRY(add_row(c, "objective", &zero, &c->objective, err));
    for (int32_t j = 0; j < program->variable_names.count; j++)
        if (!program->variables[j].is_substituted)
            RBC_TRY(add_variable(c, j, err));
    if (!has_prices)
        RBC_TRY(add_objective_part(c, err));
    rbc_builder_objective(c->builder, c->constant, program->maximizing);
    if (program->relies_on_sides)
        rbc_builder_keep_origin(c->builder);
    int32_t component = -1;
    rbc_status status = rbc_builder_finish(c->builder, out, &component, err);
    program->culprit = variable_of(c, component);
    return status;
}

static rbc_status convert(rbc_integer_program *program, bool priced, rbc_catalog **out,
                          rbc_error *err)
{
    converter c = {.program = program,
                   .priced = priced,
                   .rows = calloc(program->row_names.count + 1, sizeof *c.rows),
                   .objective = no_row,
                   .constant = program->constant};
    bool has_room = c.rows && rbc_reserve(c.needs, c.need_room, 1) &&
                    rbc_reserve(c.upper_sides, c.side_room, 1);
    rbc_status status = has_room ? rbc_builder_create(&c.builder, err) : rbc_no_memory(err);
    if (status == RBC_OK)
        status = build(&c, out, err);
    rbc_builder_destroy(c.builder);
    free(c.rows);
    if (status != RBC_OK) {
        free(c.needs);
        free(c.upper_sides);
        return status;
    }
    (*out)->store->needs = c.needs;
    (*out)->store->upper_sides = c.upper_sides;
    (*out)->has_demands = true;
    return RBC_OK;
}

rbc_status rbc_integer_program_to_catalog(rbc_integer_program *program, rbc_catalog **out,
                                          rbc_error *err)
{
    return convert(program, true, out, err);
}

rbc_status rbc_integer_program_to_unpriced(rbc_integer_program *program, rbc_catalog **out,
                                           rbc_error *err)
{
    return convert(program, false, out, err);
}
