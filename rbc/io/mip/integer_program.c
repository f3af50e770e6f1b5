#include "rbc/io/mip/integer_program.h"

#include "rbc/model/builder.h"
#include "rbc/model/catalog_store.h"
#include "rbc/model/count_bounds.h"
#include "rbc/model/demand.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const rbc_integer_program *program;
    int64_t *lower, *upper;  /* per variable; `upper` may be RBC_UNLIMITED */
    int32_t (*resources)[2]; /* per row, for its lower and its upper side; or -1 */
    int32_t culprit;         /* the variable that a failure is about */

    /* Of the catalogue that is being built. */
    bool priced;
    rbc_builder *builder;
    rbc_number *needs, constant;
    int32_t resource_count;
} converter;

void rbc_integer_program_clear(rbc_integer_program *program)
{
    rbc_names_clear(&program->variable_names);
    rbc_names_clear(&program->row_names);
    free(program->variables);
    free(program->rows);
    free(program->terms);
}

static rbc_number times(rbc_number number, int sign)
{
    return (rbc_number){number.numerator * sign, number.denominator};
}

static const char *culprit_name(const converter *c)
{
    return c->program->variable_names.names[c->culprit];
}

static rbc_status round_bounds(converter *c, int32_t j, rbc_error *err)
{
    const rbc_interval *bounds = &c->program->variables[j].bounds;
    c->culprit = j;
    if (!bounds->has_lower)
        return rbc_fail(err, RBC_ERR_INPUT, "variable '%.100s' has no lower bound; give it one",
                        culprit_name(c));
    rbc_wide lower = rbc_wide_ceil_divide(bounds->lower.numerator, bounds->lower.denominator);
    rbc_wide upper = bounds->has_upper
                         ? rbc_wide_floor_divide(bounds->upper.numerator, bounds->upper.denominator)
                         : 0;
    if (rbc_wide_abs(lower) > RBC_MAX_COUNT || rbc_wide_abs(upper) > RBC_MAX_COUNT)
        return rbc_fail(err, RBC_ERR_RANGE, "a bound of '%.100s' is beyond 1e18", culprit_name(c));
    c->lower[j] = (int64_t)lower;
    c->upper[j] = bounds->has_upper ? (int64_t)upper : RBC_UNLIMITED;
    return RBC_OK;
}

/* Rows may differ in letter case alone, and resources may not. */
static rbc_status add_resource(converter *c, const char *row, const char *suffix, rbc_number need,
                               int32_t *resource, rbc_error *err)
{
    char name[RBC_MAX_NAME];
    snprintf(name, sizeof name, "%s%s", row, suffix);
    for (int attempt = 2;; attempt++) {
        rbc_status status = rbc_builder_resource(c->builder, name, resource, err);
        if (status == RBC_OK && *resource == c->resource_count)
            break;
        if (status != RBC_OK && status != RBC_ERR_INPUT)
            return status;
        snprintf(name, sizeof name, "%s%s (%d)", row, suffix, attempt);
    }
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
    return status;
}

static rbc_number minimised_cost(const converter *c, int32_t j)
{
    return times(c->program->variables[j].cost, c->program->maximizing ? -1 : 1);
}

static rbc_terms terms_of(const converter *c, int32_t j)
{
    rbc_number cost = c->priced ? minimised_cost(c, j) : rbc_number_whole(0);
    int64_t lower = c->lower[j], upper = c->upper[j];
    rbc_terms terms = rbc_terms_at(times(cost, cost.numerator < 0 ? -1 : 1));
    if (upper < lower) {
        terms.min = 1;
        terms.max = 0;
    } else if (cost.numerator < 0) {
        terms.mirrored = true;
        terms.offset = upper;
        terms.max = upper - lower;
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
                    culprit_name(c));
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
    rbc_terms terms = terms_of(c, j);
    c->culprit = j;
    rbc_status status = rbc_builder_component(c->builder, culprit_name(c), &terms, err);
    if (status == RBC_OK)
        status = add_multiple(c, &c->constant, variable->cost, terms.offset, err);
    for (size_t k = j > 0 ? variable[-1].end : 0; status == RBC_OK && k < variable->end; k++)
        status = add_term(c, &c->program->terms[k], &terms, err);
    return status;
}

static rbc_status build(converter *c, bool priced, rbc_catalog **out, rbc_error *err)
{
    const rbc_integer_program *program = c->program;
    c->priced = priced;
    c->constant = program->constant;
    c->resource_count = 0;
    c->culprit = -1;
    c->builder = NULL;
    c->needs = calloc(2 * (size_t)program->row_names.count + 1, sizeof *c->needs);
    rbc_status status = c->needs ? rbc_builder_create(&c->builder, err) : rbc_no_memory(err);
    for (int32_t i = 0; status == RBC_OK && i < program->row_names.count; i++)
        status = add_row(c, i, err);
    for (int32_t j = 0; status == RBC_OK && j < program->variable_names.count; j++)
        status = add_variable(c, j, err);
    if (status == RBC_OK) {
        rbc_builder_objective(c->builder, c->constant, program->maximizing);
        status = rbc_builder_finish(c->builder, out, &c->culprit, err);
    }
    rbc_builder_destroy(c->builder);
    if (status != RBC_OK) {
        free(c->needs);
        return status;
    }
    (*out)->store->needs = c->needs;
    (*out)->has_demands = true;
    return RBC_OK;
}

static bool lacks_upper_bound(const converter *c, int32_t j)
{
    return minimised_cost(c, j).numerator < 0 && c->upper[j] == RBC_UNLIMITED;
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

/* Takes the missing upper bounds from the rows, by way of a catalogue with no prices. */
static rbc_status imply_upper_bounds(converter *c, rbc_error *err)
{
    int32_t count = c->program->variable_names.count;
    rbc_catalog *unpriced = NULL;
    int64_t *counts = calloc(count, sizeof *counts);
    rbc_status status = counts ? build(c, false, &unpriced, err) : rbc_no_memory(err);
    if (status == RBC_OK)
        status = bound_counts(unpriced, counts, err);
    for (int32_t j = 0; status == RBC_OK && j < count; j++) {
        if (!lacks_upper_bound(c, j))
            continue;
        c->culprit = j;
        if (counts[j] == RBC_UNLIMITED)
            status = rbc_fail(err, RBC_ERR_INPUT,
                              "variable '%.100s' improves the objective as it grows, and has no "
                              "upper bound; give it one",
                              culprit_name(c));
        else
            c->upper[j] = counts[j] + (c->lower[j] < 0 ? c->lower[j] : 0);
    }
    rbc_catalog_destroy(unpriced);
    free(counts);
    return status;
}

static rbc_status convert(converter *c, rbc_catalog **out, rbc_error *err)
{
    bool lacking = false;
    rbc_status status = RBC_OK;
    for (int32_t j = 0; status == RBC_OK && j < c->program->variable_names.count; j++) {
        status = round_bounds(c, j, err);
        lacking |= lacks_upper_bound(c, j);
    }
    if (status == RBC_OK && lacking)
        status = imply_upper_bounds(c, err);
    return status == RBC_OK ? build(c, true, out, err) : status;
}

rbc_status rbc_integer_program_to_catalog(const rbc_integer_program *program, const char *file,
                                          rbc_catalog **out, rbc_error *err)
{
    *out = NULL;
    converter c = {.program = program,
                   .lower = calloc(program->variable_names.count + 1, sizeof *c.lower),
                   .upper = calloc(program->variable_names.count + 1, sizeof *c.upper),
                   .resources = calloc(program->row_names.count + 1, sizeof *c.resources),
                   .culprit = -1};
    rbc_status status =
        c.lower && c.upper && c.resources ? convert(&c, out, err) : rbc_no_memory(err);
    if (status != RBC_OK && err)
        rbc_error_at(err, file, c.culprit < 0 ? 1 : program->variables[c.culprit].line,
                     err->message);
    free(c.lower);
    free(c.upper);
    free(c.resources);
    return status;
}
