#include "rbc/io/mip/to_catalog.h"

#include "rbc/model/builder.h"
#include "rbc/model/catalog_store.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    rbc_integer_program *program;
    bool priced;
    rbc_builder *builder;
    int32_t (*resources)[2]; /* per row, for its lower and its upper side; or -1 */
    int32_t resource_count;
    int32_t *upper_sides; /* as in rbc_catalog_store */
    rbc_number *needs, constant;
} converter;

static rbc_number times(rbc_number number, int sign)
{
    return (rbc_number){number.numerator * sign, number.denominator};
}

/* Rows may differ in letter case alone, and resources may not. */
static rbc_status add_resource(converter *c, const char *row, const char *suffix, rbc_number need,
                               int32_t *resource, rbc_error *err)
{
    char name[RBC_MAX_NAME + 32]; /* the builder refuses what is too long */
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

static rbc_status add_row(converter *c, int32_t i, rbc_error *err)
{
    const rbc_interval *row = &c->program->rows[i];
    const char *name = c->program->row_names.names[i];
    rbc_status status = RBC_OK;
    c->resources[i][0] = c->resources[i][1] = -1;
    if (row->has_lower)
        status = add_resource(c, name, "", row->lower, &c->resources[i][0], err);
    if (status == RBC_OK && row->has_upper)
        status = add_resource(c, name, row->has_lower ? " (upper)" : "", times(row->upper, -1),
                              &c->resources[i][1], err);
    if (status == RBC_OK && row->has_upper)
        c->upper_sides[c->resources[i][!row->has_lower]] = c->resources[i][1];
    return status;
}

static rbc_terms terms_of(const converter *c, const rbc_variable *variable)
{
    const rbc_interval *bounds = &variable->bounds;
    rbc_number cost =
        c->priced ? times(variable->cost, c->program->maximizing ? -1 : 1) : rbc_number_whole(0);
    int64_t lower = bounds->has_lower ? (int64_t)bounds->lower.numerator : -RBC_UNLIMITED;
    int64_t upper = bounds->has_upper ? (int64_t)bounds->upper.numerator : RBC_UNLIMITED;
    rbc_terms terms = rbc_terms_at(times(cost, cost.numerator < 0 ? -1 : 1));
    if (upper < lower) {
        terms.min = 1;
        terms.max = 0;
    } else if (cost.numerator < 0 || !bounds->has_lower) {
        terms.mirrored = true;
        terms.offset = upper;
        terms.max = bounds->has_lower ? upper - lower : RBC_UNLIMITED;
    } else {
        terms.offset = lower < 0 ? lower : 0;
        terms.min = lower - terms.offset;
        terms.max = upper == RBC_UNLIMITED ? upper : upper - terms.offset;
    }
    return terms;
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

static rbc_status add_term(converter *c, const rbc_term *term, const rbc_terms *terms,
                           rbc_error *err)
{
    rbc_status status = RBC_OK;
    for (int side = 0; status == RBC_OK && side < 2; side++) {
        int32_t resource = c->resources[term->row][side];
        if (resource < 0)
            continue;
        rbc_number amount = times(term->coefficient, side == 0 ? 1 : -1);
        status = add_multiple(c, &c->needs[resource], amount, -terms->offset, err);
        if (status == RBC_OK)
            status = rbc_builder_amount(c->builder, resource,
                                        times(amount, terms->mirrored ? -1 : 1), err);
    }
    return status;
}

static rbc_status add_variable(converter *c, int32_t j, rbc_error *err)
{
    const rbc_variable *variable = &c->program->variables[j];
    const rbc_interval *bounds = &variable->bounds;
    const char *name = c->program->variable_names.names[j];
    c->program->culprit = j;
    if ((bounds->has_lower && rbc_wide_abs(bounds->lower.numerator) > RBC_MAX_COUNT) ||
        (bounds->has_upper && rbc_wide_abs(bounds->upper.numerator) > RBC_MAX_COUNT))
        return rbc_fail(err, RBC_ERR_RANGE, "a bound of '%.100s' is beyond 1e18", name);
    rbc_terms terms = terms_of(c, variable);
    rbc_status status = rbc_builder_component(c->builder, name, &terms, err);
    if (status == RBC_OK)
        status = add_multiple(c, &c->constant, variable->cost, terms.offset, err);
    for (size_t k = variable->start; status == RBC_OK && k < variable->end; k++)
        status = add_term(c, &c->program->terms[k], &terms, err);
    return status;
}

/* Only the integers are components. */
static int32_t variable_of(const rbc_integer_program *program, int32_t component)
{
    for (int32_t j = 0; component >= 0 && j < program->variable_names.count; j++)
        if (program->variables[j].integer && component-- == 0)
            return j;
    return -1;
}

static rbc_status build(converter *c, rbc_catalog **out, rbc_error *err)
{
    rbc_integer_program *program = c->program;
    rbc_status status = rbc_builder_create(&c->builder, err);
    for (int32_t i = 0; status == RBC_OK && i < program->row_names.count; i++)
        status = add_row(c, i, err);
    for (int32_t j = 0; status == RBC_OK && j < program->variable_names.count; j++)
        if (program->variables[j].integer)
            status = add_variable(c, j, err);
    if (status == RBC_OK) {
        int32_t component = -1;
        rbc_builder_objective(c->builder, c->constant, program->maximizing);
        status = rbc_builder_finish(c->builder, out, &component, err);
        program->culprit = variable_of(program, component);
    }
    rbc_builder_destroy(c->builder);
    return status;
}

static rbc_status convert(rbc_integer_program *program, bool priced, rbc_catalog **out,
                          rbc_error *err)
{
    size_t rows = program->row_names.count;
    converter c = {.program = program,
                   .priced = priced,
                   .resources = calloc(rows + 1, sizeof *c.resources),
                   .upper_sides = calloc(2 * rows + 1, sizeof *c.upper_sides),
                   .needs = calloc(2 * rows + 1, sizeof *c.needs),
                   .constant = program->constant};
    rbc_status status =
        c.resources && c.upper_sides && c.needs ? build(&c, out, err) : rbc_no_memory(err);
    free(c.resources);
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
