#include "rbc/io/mip/to_catalog.h"

#include <stdlib.h>

/* Each round reads every term, and goes one row further along a chain of them. */
enum { MAX_ROUNDS = 100 };

/* The least or the greatest value of a row's terms. */
typedef struct {
    rbc_number finite; /* the sum of those that have one */
    int32_t infinite;  /* how many have none */
    bool overflowed;
} extreme;

typedef struct {
    extreme least, greatest;
} activity;

/* False if the term has no such extreme. */
static bool term_extreme(const rbc_term *term, const rbc_interval *bounds, bool greatest,
                         rbc_number *out)
{
    bool upper = greatest == (term->coefficient.numerator > 0);
    return (upper ? bounds->has_upper : bounds->has_lower) &&
           rbc_number_multiply(term->coefficient, upper ? bounds->upper : bounds->lower, out);
}

static void accumulate(extreme *sum, const rbc_term *term, const rbc_interval *bounds,
                       bool greatest)
{
    rbc_number value;
    if (!term_extreme(term, bounds, greatest, &value))
        sum->infinite++;
    else if (!rbc_number_add(sum->finite, value, &sum->finite))
        sum->overflowed = true;
}

static void measure(const rbc_integer_program *program, const rbc_interval *bounds, activity *rows)
{
    for (int32_t i = 0; i < program->row_names.count; i++)
        rows[i] = (activity){.least.finite = {0, 1}, .greatest.finite = {0, 1}};
    for (int32_t j = 0; j < program->variable_names.count; j++) {
        for (size_t k = program->variables[j].start; k < program->variables[j].end; k++) {
            const rbc_term *term = &program->terms[k];
            accumulate(&rows[term->row].least, term, &bounds[j], false);
            accumulate(&rows[term->row].greatest, term, &bounds[j], true);
        }
    }
}

/* The variable's value at which the row meets `side`, with the other terms at their extreme. */
static bool solve_for(const rbc_term *term, const rbc_interval *bounds, rbc_number side,
                      const extreme *sum, bool greatest, rbc_number *out)
{
    rbc_number own, rest;
    bool finite = term_extreme(term, bounds, greatest, &own);
    if (sum->overflowed || sum->infinite > (finite ? 0 : 1) ||
        !rbc_number_add(side, rbc_number_negate(sum->finite), &rest) ||
        (finite && !rbc_number_add(rest, own, &rest)))
        return false;
    return rbc_number_divide(rest, term->coefficient, out);
}

static void narrow(rbc_interval *bounds, bool upper, rbc_number limit)
{
    if (bounds->has_lower && rbc_number_compare(limit, bounds->lower) < 0)
        limit = bounds->lower;
    if (bounds->has_upper && rbc_number_compare(limit, bounds->upper) > 0)
        limit = bounds->upper;
    *(upper ? &bounds->upper : &bounds->lower) = limit;
    *(upper ? &bounds->has_upper : &bounds->has_lower) = true;
}

/* Fractions would soon grow too long, so new bounds are widened to whole numbers. */
static rbc_interval coarsened(rbc_interval found, const rbc_interval *before)
{
    rbc_interval bounds = *before;
    rbc_interval_round_out(&found);
    if (found.has_lower)
        narrow(&bounds, false, found.lower);
    if (found.has_upper)
        narrow(&bounds, true, found.upper);
    return bounds;
}

static rbc_interval narrowed(const rbc_integer_program *program, const activity *rows,
                             const rbc_variable *variable, const rbc_interval *measured)
{
    rbc_interval bounds = *measured;
    for (size_t k = variable->start; k < variable->end; k++) {
        const rbc_term *term = &program->terms[k];
        const rbc_interval *sides = &program->rows[term->row];
        const activity *row = &rows[term->row];
        bool positive = term->coefficient.numerator > 0;
        rbc_number limit;
        if (sides->has_upper && solve_for(term, measured, sides->upper, &row->least, false, &limit))
            narrow(&bounds, positive, limit);
        if (sides->has_lower &&
            solve_for(term, measured, sides->lower, &row->greatest, true, &limit))
            narrow(&bounds, !positive, limit);
    }
    if (variable->integer)
        rbc_interval_round(&bounds);
    return variable->integer || rbc_interval_is_point(&bounds) ? bounds
                                                               : coarsened(bounds, measured);
}

/* Bounds can narrow for ever, so only a new one, or two that meet, count as progress. */
static int knowledge(const rbc_interval *bounds)
{
    return bounds->has_lower + bounds->has_upper + rbc_interval_is_point(bounds);
}

static bool is_settled(const rbc_interval *bounds)
{
    return bounds->has_lower && bounds->has_upper &&
           rbc_number_compare(bounds->lower, bounds->upper) >= 0;
}

rbc_status rbc_propagate_row_bounds(const rbc_integer_program *program, rbc_interval *bounds,
                                    rbc_error *err)
{
    activity *rows = calloc(program->row_names.count + 1, sizeof *rows);
    if (!rows)
        return rbc_no_memory(err);
    for (int32_t j = 0; j < program->variable_names.count; j++)
        bounds[j] = program->variables[j].bounds;
    bool progress = true;
    for (int round = 0; progress && round < MAX_ROUNDS; round++) {
        progress = false;
        measure(program, bounds, rows);
        for (int32_t j = 0; j < program->variable_names.count; j++) {
            if (is_settled(&bounds[j]))
                continue;
            int before = knowledge(&bounds[j]);
            bounds[j] = narrowed(program, rows, &program->variables[j], &bounds[j]);
            progress |= knowledge(&bounds[j]) > before;
        }
    }
    free(rows);
    return RBC_OK;
}
