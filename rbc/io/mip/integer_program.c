#include "rbc/io/mip/integer_program.h"

#include "rbc/base/array.h"
#include "rbc/model/builder.h"

/* Not every variable becomes a component, nor every row a resource: each row may have a slack, and
 * some have no side. The builder has the last word; this only stops a file that is far too large.
 */
enum { MAX_NAMES = RBC_MAX_COMPONENTS + RBC_MAX_RESOURCES };

void rbc_integer_program_clear(rbc_integer_program *program)
{
    rbc_names_clear(&program->variable_names);
    rbc_names_clear(&program->row_names);
    free(program->variables);
    free(program->rows);
    free(program->terms);
}

static rbc_status too_many(const char *what, int limit, rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_RANGE, "too many %s: the limit is %d", what, limit);
}

/* Columns, bounds and lists name the variables in order, which spares a large table's cache misses.
 */
int32_t rbc_integer_program_find(rbc_integer_program *program, const char *name)
{
    const rbc_names *names = &program->variable_names;
    for (int32_t j = program->recent; j <= program->recent + 1 && j < names->count; j++)
        if (strcmp(names->names[j], name) == 0)
            return program->recent = j;
    int32_t j = rbc_names_find(names, name);
    if (j >= 0)
        program->recent = j;
    return j;
}

rbc_status rbc_integer_program_variable(rbc_integer_program *program, const char *name,
                                        int64_t line, int32_t *index, rbc_error *err)
{
    *index = rbc_integer_program_find(program, name);
    if (*index >= 0)
        return RBC_OK;
    *index = program->variable_names.count;
    if (*index == MAX_NAMES)
        return too_many("variables", RBC_MAX_COMPONENTS, err);
    if (!rbc_reserve(program->variables, program->variable_room, *index + 1))
        return rbc_no_memory(err);
    rbc_number zero = rbc_number_whole(0);
    program->variables[*index] = (rbc_variable){
        .bounds = {zero, zero, .has_lower = true}, .cost = zero, .gap = zero, .line = line};
    return rbc_names_add(&program->variable_names, name, err);
}

rbc_status rbc_integer_program_add_row(rbc_integer_program *program, const char *name,
                                       rbc_error *err)
{
    int32_t i = program->row_names.count;
    if (i == MAX_NAMES)
        return too_many("rows", RBC_MAX_RESOURCES, err);
    if (!rbc_reserve(program->rows, program->row_room, i + 1))
        return rbc_no_memory(err);
    program->rows[i] = (rbc_interval){.lower = {0, 1}, .upper = {0, 1}};
    return rbc_names_add(&program->row_names, name, err);
}

rbc_status rbc_integer_program_add_term(rbc_integer_program *program, rbc_term term, rbc_error *err)
{
    if (term.coefficient.numerator == 0)
        return RBC_OK;
    if (program->term_count == RBC_MAX_ENTRIES)
        return too_many("numbers", RBC_MAX_ENTRIES, err);
    if (!rbc_reserve(program->terms, program->term_room, program->term_count + 1))
        return rbc_no_memory(err);
    program->terms[program->term_count++] = term;
    return RBC_OK;
}

/* A counting sort. An MPS file has usually done it already. */
static bool group_by_variable(rbc_integer_program *program)
{
    size_t count = program->term_count;
    size_t *next = calloc(program->variable_names.count + 1, sizeof *next);
    if (!next)
        return false;
    bool grouped = true;
    for (size_t k = 0; k < count; k++) {
        next[program->terms[k].variable + 1]++;
        grouped &= k == 0 || program->terms[k - 1].variable <= program->terms[k].variable;
    }
    for (int32_t j = 0; j < program->variable_names.count; j++) {
        next[j + 1] += next[j];
        program->variables[j].start = next[j];
        program->variables[j].end = next[j + 1];
    }
    rbc_term *sorted = grouped ? NULL : calloc(count, sizeof *sorted);
    if (sorted) {
        for (size_t k = 0; k < count; k++)
            sorted[next[program->terms[k].variable]++] = program->terms[k];
        free(program->terms);
        program->terms = sorted;
        program->term_room = count;
    }
    free(next);
    return grouped || sorted;
}

static int by_row(const void *a, const void *b)
{
    return ((const rbc_term *)a)->row - ((const rbc_term *)b)->row;
}

static bool merge_terms(rbc_term *terms, rbc_variable *variable)
{
    size_t kept = variable->start, end = variable->end;
    for (size_t k = kept + 1; k < end; k++) {
        if (terms[k - 1].row > terms[k].row) {
            qsort(terms + kept, end - kept, sizeof *terms, by_row);
            break;
        }
    }
    for (size_t k = kept; k < end;) {
        rbc_term sum = terms[k++];
        for (; k < end && terms[k].row == sum.row; k++)
            if (!rbc_number_add(sum.coefficient, terms[k].coefficient, &sum.coefficient))
                return false;
        if (sum.coefficient.numerator != 0)
            terms[kept++] = sum;
    }
    variable->end = kept;
    return true;
}

rbc_status rbc_integer_program_sort(rbc_integer_program *program, rbc_error *err)
{
    if (!group_by_variable(program))
        return rbc_no_memory(err);
    for (int32_t j = 0; j < program->variable_names.count; j++)
        if (!merge_terms(program->terms, &program->variables[j]))
            return rbc_integer_program_refuse(program, j, "has terms too long to add exactly", err);
    return RBC_OK;
}

rbc_status rbc_integer_program_refuse(rbc_integer_program *program, int32_t j,
                                      const char *complaint, rbc_error *err)
{
    program->culprit = j;
    return rbc_fail(err, RBC_ERR_INPUT, "variable '%.100s' %s", program->variable_names.names[j],
                    complaint);
}

bool rbc_improves_without_bound(const rbc_integer_program *program, int32_t j)
{
    const rbc_variable *variable = &program->variables[j];
    rbc_wide cost = variable->cost.numerator;
    bool upwards = program->maximizing == (cost > 0);
    return cost != 0 && !(upwards ? variable->bounds.has_upper : variable->bounds.has_lower);
}

void rbc_interval_round_out(rbc_interval *interval)
{
    rbc_number lower = interval->lower, upper = interval->upper;
    interval->lower = rbc_number_whole(rbc_wide_floor_divide(lower.numerator, lower.denominator));
    interval->upper = rbc_number_whole(rbc_wide_ceil_divide(upper.numerator, upper.denominator));
}

void rbc_interval_round(rbc_interval *interval)
{
    rbc_number lower = interval->lower, upper = interval->upper;
    interval->lower = rbc_number_whole(rbc_wide_ceil_divide(lower.numerator, lower.denominator));
    interval->upper = rbc_number_whole(rbc_wide_floor_divide(upper.numerator, upper.denominator));
}
