#include "search/lp/debug_solution.h"

#ifndef NDEBUG

#include <stdlib.h>

/* Turns the point, a value per slot of the program, into the problem's terms. */
static void shift(const rbc_program *program, const rbc_problem *problem, int64_t *point)
{
    const rbc_problem *parent = problem->parent;
    if (!parent)
        return;
    shift(program, parent, point);
    for (int s = 0; s < problem->shift_count; s++)
        point[problem->shifts[s].column] -= problem->shifts[s].value;
    if (!problem->has_totals || parent->has_totals)
        return;
    for (int32_t total = program->columns; total < rbc_program_slots(program); total++)
        for (int32_t j = 0; j < total; j++)
            point[total] += (int64_t)rbc_share_in_total(program, total, j) * point[j];
}

/* The caller frees it. NULL without memory. */
static int64_t *shifted_point(const rbc_search *search, const rbc_problem *problem)
{
    int64_t *point = calloc((size_t)rbc_program_slots(&search->program) + 1, sizeof *point);
    if (point) {
        memcpy(point, search->debug_solution, sizeof *point * search->program.columns);
        shift(&search->program, problem, point);
    }
    return point;
}

bool rbc_debug_solution_in(const rbc_search *search, const rbc_problem *problem,
                           const double *lower, const double *upper)
{
    int64_t *point = rbc_debug_solution_is_wanted(search) ? shifted_point(search, problem) : NULL;
    bool inside = point != NULL;
    for (int j = 0; inside && j < problem->columns; j++) {
        double value = (double)point[problem->origin[j]];
        inside = value >= lower[j] && value <= upper[j];
        point[problem->origin[j]] = 0;
    }
    /* The columns that the problem has dropped are fixed at their shifts. */
    for (int32_t j = 0; inside && j < rbc_program_slots(&search->program); j++)
        inside = point[j] == 0;
    free(point);
    return inside;
}

bool rbc_debug_solution_meets_rows(const rbc_search *search, const rbc_problem *problem)
{
    int64_t *point = shifted_point(search, problem);
    bool meets = true;
    for (int i = 0; point && meets && i < problem->rows; i++) {
        rbc_row row = rbc_problem_entries(problem, i);
        long double sum = 0, size = 0;
        for (int e = 0; e < row.length; e++) {
            int64_t value = point[problem->origin[rbc_row_column(row, e)]];
            sum += (long double)row.entry[e] * value;
            size += fabsl((long double)row.entry[e] * value);
        }
        bool may_be_rounded = i < problem->constraints && problem->doubt[i] != 0;
        meets = sum + size * (may_be_rounded ? RBC_ROUNDING : 0x1p-60) >= problem->need[i];
    }
    free(point);
    return meets;
}

#endif
