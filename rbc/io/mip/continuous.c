#include "rbc/io/mip/continuous.h"

#include "rbc/io/mip/row_bounds.h"

#include <stdlib.h>
#include <string.h>

/* GLPK, CPLEX and Gurobi write a ranged row in LP as an equation with a slack of such a name. */
static bool is_range_slack(const rbc_integer_program *program, int32_t j)
{
    const char *name = program->variable_names.names[j];
    const rbc_variable *variable = &program->variables[j];
    const rbc_interval *bounds = &variable->bounds;
    if ((strncmp(name, "~r_", 3) != 0 && strncmp(name, "Rg", 2) != 0) ||
        variable->cost.numerator != 0 || variable->end != variable->start + 1)
        return false;
    return rbc_interval_is_point(&program->rows[program->terms[variable->start].row]) &&
           bounds->has_lower && bounds->has_upper &&
           rbc_number_compare(bounds->lower, bounds->upper) <= 0;
}

static bool add_product(rbc_number *sum, rbc_number a, rbc_number b)
{
    rbc_number product;
    return rbc_number_multiply(a, b, &product) && rbc_number_add(*sum, product, sum);
}

/* The row's sides make way for whatever value within `values` the term's variable takes. */
static bool move_to_sides(rbc_interval *row, const rbc_term *term, const rbc_interval *values)
{
    rbc_number factor = rbc_number_negate(term->coefficient);
    bool rising = factor.numerator > 0;
    return (!row->has_lower ||
            add_product(&row->lower, factor, rising ? values->lower : values->upper)) &&
           (!row->has_upper ||
            add_product(&row->upper, factor, rising ? values->upper : values->lower));
}

static rbc_status substitute(rbc_integer_program *program, int32_t j, const rbc_interval *values,
                             rbc_error *err)
{
    rbc_variable *variable = &program->variables[j];
    bool fits = add_product(&program->constant, variable->cost, values->lower);
    for (size_t k = variable->start; fits && k < variable->end; k++)
        fits = move_to_sides(&program->rows[program->terms[k].row], &program->terms[k], values);
    if (!fits)
        return rbc_integer_program_refuse(program, j, "is too large to substitute exactly", err);
    if (!rbc_number_is_decimal(program->constant))
        return rbc_integer_program_refuse(
            program, j, "is fixed at a fraction, but its cost must come to a decimal", err);
    variable->end = variable->start;
    variable->cost = rbc_number_whole(0);
    variable->bounds = (rbc_interval){values->lower, values->lower, true, true};
    return RBC_OK;
}

static rbc_status substitute_fixed_by_rows(rbc_integer_program *program, rbc_error *err)
{
    int32_t count = program->variable_names.count;
    rbc_interval *implied = calloc(count + 1, sizeof *implied);
    rbc_status status =
        implied ? rbc_propagate_row_bounds(program, implied, err) : rbc_no_memory(err);
    for (int32_t j = 0; status == RBC_OK && j < count; j++) {
        if (program->variables[j].integer)
            continue;
        status = rbc_interval_is_point(&implied[j])
                     ? substitute(program, j, &implied[j], err)
                     : rbc_integer_program_refuse(
                           program, j, "is continuous; rbc solves pure integer programs", err);
    }
    free(implied);
    return status;
}

rbc_status rbc_remove_continuous(rbc_integer_program *program, rbc_error *err)
{
    rbc_status status = RBC_OK;
    bool any_left = false;
    for (int32_t j = 0; status == RBC_OK && j < program->variable_names.count; j++) {
        const rbc_variable *variable = &program->variables[j];
        if (variable->integer)
            continue;
        if (rbc_interval_is_point(&variable->bounds) || is_range_slack(program, j))
            status = substitute(program, j, &variable->bounds, err);
        else
            any_left = true;
    }
    return status == RBC_OK && any_left ? substitute_fixed_by_rows(program, err) : status;
}
