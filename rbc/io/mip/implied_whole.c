#include "rbc/io/mip/to_catalog.h"

#include "rbc/base/arena.h"

enum { FEW_INTEGERS = 50 };

typedef struct {
    rbc_number unit; /* the coefficient of its continuous variable; 0 until one is met */
    bool is_whole;
} row_facts;

static bool is_multiple(rbc_number number, rbc_number unit)
{
    return rbc_number_divide(number, unit, &number) && number.denominator == 1;
}

static bool has_whole_ends(const rbc_interval *interval, rbc_number unit)
{
    return (!interval->has_lower || is_multiple(interval->lower, unit)) &&
           (!interval->has_upper || is_multiple(interval->upper, unit));
}

/* `rows` is zeros. */
static void study_rows(const rbc_integer_program *program, row_facts *rows)
{
    const rbc_variable *variables = program->variables;
    for (int32_t j = 0; j < program->variable_names.count; j++) {
        for (size_t k = variables[j].start; !variables[j].integer && k < variables[j].end; k++) {
            const rbc_term *term = &program->terms[k];
            row_facts *row = &rows[term->row];
            row->is_whole = row->unit.numerator == 0 &&
                            has_whole_ends(&program->rows[term->row], term->coefficient);
            row->unit = term->coefficient;
        }
    }
    for (int32_t j = 0; j < program->variable_names.count; j++) {
        for (size_t k = variables[j].start; variables[j].integer && k < variables[j].end; k++) {
            row_facts *row = &rows[program->terms[k].row];
            row->is_whole = row->is_whole && is_multiple(program->terms[k].coefficient, row->unit);
        }
    }
}

/* A gap is a bound too, and an integer's bounds have to be countable. */
static bool may_be_integer(const rbc_variable *variable)
{
    const rbc_interval *bounds = &variable->bounds;
    return !variable->is_substituted && variable->gap.denominator == 1 &&
           (!bounds->has_lower || rbc_wide_abs(bounds->lower.numerator) <= RBC_MAX_COUNT / 2) &&
           (!bounds->has_upper || rbc_wide_abs(bounds->upper.numerator) <= RBC_MAX_COUNT / 2);
}

static bool is_implied_whole(const rbc_integer_program *program, const row_facts *rows,
                             const rbc_variable *variable)
{
    bool all_are_whole = has_whole_ends(&variable->bounds, rbc_number_whole(1));
    for (size_t k = variable->start; k < variable->end; k++) {
        int32_t i = program->terms[k].row;
        if (rows[i].is_whole && rbc_interval_is_point(&program->rows[i]))
            return true;
        all_are_whole &= rows[i].is_whole;
    }
    return all_are_whole;
}

static bool is_worth_trying(const rbc_integer_program *program)
{
    bool is_shifted =
        program->relies_on_sides || program->maximizing || program->constant.numerator != 0;
    int32_t integers = 0;
    for (int32_t j = 0; j < program->variable_names.count; j++) {
        const rbc_variable *variable = &program->variables[j];
        integers += variable->integer;
        is_shifted |= variable->cost.numerator < 0 || !variable->bounds.has_lower ||
                      variable->bounds.lower.numerator < 0;
    }
    return integers < program->variable_names.count && integers > (is_shifted ? 0 : FEW_INTEGERS);
}

rbc_status rbc_mark_implied_whole(rbc_integer_program *program, rbc_error *err)
{
    if (!is_worth_trying(program))
        return RBC_OK;
    RBC_LOCAL_ARENA(arena);
    row_facts *rows = RBC_TAKE_ZEROS(&arena, row_facts, program->row_names.count + 1);
    if (!rows)
        return rbc_no_memory(err);
    study_rows(program, rows);
    for (int32_t j = 0; j < program->variable_names.count; j++) {
        rbc_variable *variable = &program->variables[j];
        if (variable->integer || !may_be_integer(variable) ||
            !is_implied_whole(program, rows, variable))
            continue;
        variable->integer = program->relies_on_sides = true;
        rbc_interval_round(&variable->bounds);
    }
    return RBC_OK;
}
