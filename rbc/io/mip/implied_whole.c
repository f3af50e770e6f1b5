#include "rbc/io/mip/implied_whole.h"

#include "rbc/base/arena.h"

enum { FEW_INTEGERS = 50 };

typedef struct {
    rbc_number unit; /* the size of its first continuous coefficient */
    int32_t first, continuous;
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

static rbc_number size_of(rbc_number number)
{
    return (rbc_number){rbc_wide_abs(number.numerator), number.denominator};
}

static void study_rows(const rbc_integer_program *program, row_facts *rows)
{
    const rbc_variable *variables = program->variables;
    for (int32_t i = 0; i < program->row_names.count; i++)
        rows[i] = (row_facts){0};
    for (int32_t j = 0; j < program->variable_names.count; j++) {
        for (size_t k = variables[j].start; !variables[j].integer && k < variables[j].end; k++) {
            const rbc_term *term = &program->terms[k];
            row_facts *row = &rows[term->row];
            rbc_number size = size_of(term->coefficient);
            if (row->continuous == 0)
                *row = (row_facts){size, j, 0, has_whole_ends(&program->rows[term->row], size)};
            row->continuous++;
            row->is_whole &= rbc_number_compare(size, row->unit) == 0;
        }
    }
    for (int32_t j = 0; j < program->variable_names.count; j++) {
        for (size_t k = variables[j].start; variables[j].integer && k < variables[j].end; k++) {
            row_facts *row = &rows[program->terms[k].row];
            row->is_whole = row->is_whole && is_multiple(program->terms[k].coefficient, row->unit);
        }
    }
}

static void mark(rbc_integer_program *program, int32_t j)
{
    program->variables[j].integer = true;
    rbc_interval_round(&program->variables[j].bounds);
    program->relies_on_sides = true;
}

/* A gap is a bound too, and an integer's bounds have to be countable. */
static bool may_be_integer(const rbc_variable *variable)
{
    const rbc_interval *bounds = &variable->bounds;
    return !variable->is_substituted && variable->gap.denominator == 1 &&
           (!bounds->has_lower || rbc_wide_abs(bounds->lower.numerator) <= RBC_MAX_COUNT / 2) &&
           (!bounds->has_upper || rbc_wide_abs(bounds->upper.numerator) <= RBC_MAX_COUNT / 2);
}

static void mark_defined(rbc_integer_program *program, const row_facts *rows)
{
    for (int32_t i = 0; i < program->row_names.count; i++)
        if (rows[i].continuous == 1 && rows[i].is_whole &&
            rbc_interval_is_point(&program->rows[i]) &&
            may_be_integer(&program->variables[rows[i].first]))
            mark(program, rows[i].first);
}

static bool suits_network(const rbc_integer_program *program, const row_facts *rows,
                          const rbc_variable *variable)
{
    int shared[2] = {0, 0}; /* by sign */
    for (size_t k = variable->start; k < variable->end; k++) {
        const row_facts *row = &rows[program->terms[k].row];
        if (!row->is_whole)
            return false;
        shared[program->terms[k].coefficient.numerator > 0] += row->continuous > 1;
    }
    return shared[0] <= 1 && shared[1] <= 1 && may_be_integer(variable) &&
           has_whole_ends(&variable->bounds, rbc_number_whole(1));
}

static int32_t group_of(int32_t *parent, int32_t j)
{
    while (parent[j] != j)
        j = parent[j] = parent[parent[j]];
    return j;
}

/* `parent` and `is_spoilt` are zeros, per variable. */
static void mark_networks(rbc_integer_program *program, const row_facts *rows, int32_t *parent,
                          bool *is_spoilt)
{
    const rbc_variable *variables = program->variables;
    int32_t count = program->variable_names.count;
    for (int32_t j = 0; j < count; j++) {
        parent[j] = j;
        for (size_t k = variables[j].start; !variables[j].integer && k < variables[j].end; k++) {
            int32_t other = group_of(parent, rows[program->terms[k].row].first);
            parent[group_of(parent, j)] = other;
        }
    }
    for (int32_t j = 0; j < count; j++)
        if (variables[j].integer || !suits_network(program, rows, &variables[j]))
            is_spoilt[group_of(parent, j)] = true;
    for (int32_t j = 0; j < count; j++)
        if (!is_spoilt[group_of(parent, j)])
            mark(program, j);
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
    row_facts *rows = RBC_TAKE(&arena, row_facts, program->row_names.count + 1);
    int32_t *parent = RBC_TAKE_ZEROS(&arena, int32_t, program->variable_names.count);
    bool *is_spoilt = RBC_TAKE_ZEROS(&arena, bool, program->variable_names.count);
    if (!rows || !parent || !is_spoilt)
        return rbc_no_memory(err);
    study_rows(program, rows);
    mark_defined(program, rows);
    study_rows(program, rows);
    mark_networks(program, rows, parent, is_spoilt);
    return RBC_OK;
}
