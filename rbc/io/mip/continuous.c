#include "rbc/io/mip/to_catalog.h"

#include "rbc/base/arena.h"

#include <string.h>

/* GLPK, CPLEX and Gurobi write a ranged row in LP as an equation with a slack of such a name. */
static bool is_range_slack(const rbc_integer_program *program, int32_t j)
{
    const char *name = program->variable_names.names[j];
    const rbc_variable *variable = &program->variables[j];
    const rbc_interval *bounds = &variable->bounds;
    if ((strncmp(name, "~r_", 3) != 0 && strncmp(name, "Rg", 2) != 0) || variable->integer ||
        variable->semi || variable->cost.numerator != 0 || variable->end != variable->start + 1)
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
    variable->is_substituted = true;
    variable->end = variable->start;
    variable->cost = rbc_number_whole(0);
    variable->bounds = (rbc_interval){values->lower, values->lower, true, true};
    return RBC_OK;
}

static bool is_left_continuous(const rbc_variable *variable)
{
    return !variable->integer && !variable->is_substituted;
}

/* A fixed variable whose cost comes to no decimal has to stay, since the constant is one. */
static bool are_all_fixed(const rbc_integer_program *program, const rbc_interval *implied)
{
    for (int32_t j = 0; j < program->variable_names.count; j++) {
        const rbc_variable *variable = &program->variables[j];
        rbc_number cost;
        if (is_left_continuous(variable) &&
            (variable->semi || !rbc_interval_is_point(&implied[j]) ||
             !rbc_number_multiply(variable->cost, implied[j].lower, &cost) ||
             !rbc_number_is_decimal(cost)))
            return false;
    }
    return true;
}

static rbc_status substitute_if_all_fixed(rbc_integer_program *program, rbc_error *err)
{
    RBC_LOCAL_ARENA(arena);
    rbc_interval *implied = RBC_TAKE(&arena, rbc_interval, program->variable_names.count);
    if (!implied)
        return rbc_no_memory(err);
    RBC_TRY(rbc_propagate_row_bounds(program, implied, err));
    if (!are_all_fixed(program, implied))
        return RBC_OK;
    for (int32_t j = 0; j < program->variable_names.count; j++)
        if (is_left_continuous(&program->variables[j]))
            RBC_TRY(substitute(program, j, &implied[j], err));
    return RBC_OK;
}

rbc_status rbc_substitute_helpers(rbc_integer_program *program, rbc_error *err)
{
    bool has_integer = false, has_continuous = false;
    for (int32_t j = 0; j < program->variable_names.count; j++) {
        const rbc_variable *variable = &program->variables[j];
        if (is_range_slack(program, j))
            RBC_TRY(substitute(program, j, &variable->bounds, err));
        has_integer |= variable->integer;
        has_continuous |= is_left_continuous(variable);
    }
    return has_integer && has_continuous ? substitute_if_all_fixed(program, err) : RBC_OK;
}

/* Sets the multiple of each row to add to the objective. False if there are none. */
static bool choose_multiples(const rbc_integer_program *program, rbc_number *multiples)
{
    bool found = false;
    for (int32_t i = 0; i < program->row_names.count; i++)
        multiples[i] = rbc_number_whole(0);
    for (int32_t j = 0; j < program->variable_names.count; j++) {
        const rbc_variable *variable = &program->variables[j];
        if (variable->integer || variable->end != variable->start + 1 ||
            !rbc_improves_without_bound(program, j))
            continue;
        const rbc_term *term = &program->terms[variable->start];
        if (rbc_interval_is_point(&program->rows[term->row]))
            found |= rbc_number_divide(rbc_number_negate(variable->cost), term->coefficient,
                                       &multiples[term->row]);
    }
    return found;
}

/* Fills in each variable's cost and then the constant. False unless all are decimals. */
static bool add_multiples(const rbc_integer_program *program, const rbc_number *multiples,
                          rbc_number *costs)
{
    int32_t count = program->variable_names.count;
    bool fits = true;
    costs[count] = program->constant;
    for (int32_t i = 0; i < program->row_names.count; i++)
        if (multiples[i].numerator != 0)
            fits &=
                add_product(&costs[count], rbc_number_negate(multiples[i]), program->rows[i].lower);
    for (int32_t j = 0; j < count; j++) {
        costs[j] = program->variables[j].cost;
        for (size_t k = program->variables[j].start; k < program->variables[j].end; k++)
            fits &= add_product(&costs[j], multiples[program->terms[k].row],
                                program->terms[k].coefficient);
    }
    for (int32_t j = 0; fits && j <= count; j++)
        fits = rbc_number_is_decimal(costs[j]);
    return fits;
}

rbc_status rbc_spread_defined_costs(rbc_integer_program *program, rbc_error *err)
{
    int32_t count = program->variable_names.count;
    RBC_LOCAL_ARENA(arena);
    rbc_number *multiples = RBC_TAKE(&arena, rbc_number, program->row_names.count + 1);
    rbc_number *costs = RBC_TAKE(&arena, rbc_number, count + 1);
    if (!multiples || !costs)
        return rbc_no_memory(err);
    if (!choose_multiples(program, multiples) || !add_multiples(program, multiples, costs))
        return RBC_OK;
    for (int32_t j = 0; j < count; j++)
        program->variables[j].cost = costs[j];
    program->constant = costs[count];
    program->relies_on_sides = true;
    return RBC_OK;
}
