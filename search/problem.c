#include "search/problem.h"

#include <string.h>

rbc_problem *rbc_problem_create(rbc_arena *arena, int columns, int row_room)
{
    int stride = rbc_padded(columns);
    rbc_problem *problem = RBC_TAKE(arena, rbc_problem, 1);
    double *per_column = RBC_TAKE(arena, double, 3 * stride);
    double *per_row = RBC_TAKE(arena, double, 3 * row_room);
    double *matrix = RBC_TAKE(arena, double, (size_t)row_room *stride);
    uint64_t *signs = RBC_TAKE(arena, uint64_t, 2 * stride);
    bool *open = RBC_TAKE(arena, bool, columns);
    int32_t *origin = RBC_TAKE(arena, int32_t, columns);
    if (arena->failed)
        return NULL;
    memset(per_column, 0, sizeof *per_column * 3 * stride);
    *problem = (rbc_problem){
        .columns = columns,
        .stride = stride,
        .row_room = row_room,
        .matrix = matrix,
        .need = per_row,
        .doubt = per_row + row_room,
        .scale = per_row + 2 * row_room,
        .price = per_column,
        .lower = per_column + stride,
        .upper = per_column + 2 * stride,
        .open = open,
        .provides = signs,
        .consumes = signs + stride,
        .origin = origin,
    };
    return problem;
}

RBC_VECTORISED void rbc_problem_rescale(rbc_problem *problem, int row)
{
    union {
        double number;
        uint64_t bits;
    } largest = {rbc_largest_magnitude(rbc_problem_row(problem, row), problem->stride)};
    largest.bits &= UINT64_C(0x7ff) << 52; /* only its exponent */
    problem->scale[row] = largest.number > 0 ? 0.5 / largest.number : 1;
}

RBC_VECTORISED void rbc_problem_index(rbc_problem *problem)
{
    problem->row_shift = 0;
    while (problem->constraints > 64 << problem->row_shift)
        problem->row_shift++;
    for (int j = 0; j < problem->stride; j += RBC_LANES) {
        rbc_mask provides = {0};
        rbc_mask consumes = {0};
        for (int i = 0; i < problem->constraints; i++) {
            int64_t bit = (int64_t)(UINT64_C(1) << (i >> problem->row_shift));
            provides |= (RBC_AT(rbc_problem_row(problem, i) + j) > 0) & bit;
            consumes |= (RBC_AT(rbc_problem_row(problem, i) + j) < 0) & bit;
        }
        *(rbc_mask *)(problem->provides + j) = provides;
        *(rbc_mask *)(problem->consumes + j) = consumes;
    }
}

/* Appends the clause unless it holds throughout the box. */
static void take_clause(rbc_clauses *kept, const rbc_literal *literal, const rbc_literal *end,
                        const int32_t *place, const double *lower, const double *upper,
                        const double *shift)
{
    int32_t length = kept->start[kept->count];
    for (; literal < end; literal++) {
        int32_t j = literal->column;
        double value = (double)literal->value;
        if (literal->at_least ? lower[j] >= value : upper[j] <= value)
            return;
        if (literal->at_least ? upper[j] >= value : lower[j] <= value)
            kept->literals[length++] = (rbc_literal){
                place[j], literal->at_least, literal->value - (shift ? (int64_t)shift[j] : 0)};
    }
    kept->start[++kept->count] = length;
}

void rbc_problem_take_clauses(rbc_arena *arena, rbc_problem *problem, const rbc_clauses *clauses,
                              const int32_t *place, const double *lower, const double *upper,
                              const double *shift)
{
    if (clauses->count == 0)
        return;
    rbc_clauses *kept = &problem->clauses;
    kept->start = RBC_TAKE(arena, int32_t, clauses->count + 1);
    kept->literals = RBC_TAKE(arena, rbc_literal, clauses->start[clauses->count]);
    if (arena->failed)
        return;
    kept->start[0] = 0;
    for (int32_t c = 0; c < clauses->count; c++)
        take_clause(kept, clauses->literals + clauses->start[c],
                    clauses->literals + clauses->start[c + 1], place, lower, upper, shift);
}

RBC_INLINE void take_row(rbc_problem *problem, const rbc_problem *parent, int row,
                         const int32_t *source, const double *lower)
{
    const double *from = rbc_problem_row(parent, row);
    rbc_lanes met = rbc_spread(0);
    rbc_lanes size = rbc_spread(0);
    for (int j = 0; j < parent->stride; j += RBC_LANES) {
        rbc_lanes term = RBC_AT(from + j) * RBC_AT(lower + j);
        met += term;
        size += rbc_abs(term);
    }
    double magnitude = rbc_sum_of(size) + fabs(parent->need[row]);
    bool exact = parent->doubt[row] == 0 && magnitude < RBC_EXACT_BELOW;
    double error = exact ? 0 : magnitude * RBC_ROUNDING * (parent->stride + 4);

    int i = problem->rows++;
    double *to = rbc_problem_row(problem, i);
    rbc_gather(to, from, source, problem->columns);
    problem->need[i] = parent->need[row] - rbc_sum_of(met) - error;
    problem->doubt[i] = parent->doubt[row] + 3 * error;
    rbc_problem_rescale(problem, i);
    problem->constraints += row < parent->constraints;
}

static void take_shifts(rbc_search *search, rbc_problem *problem, const double *lower,
                        rbc_shift *shifts)
{
    const rbc_problem *parent = problem->parent;
    problem->shifts = shifts;
    problem->offset = parent->offset;
    for (int j = 0; j < parent->columns; j++) {
        if (lower[j] == 0)
            continue;
        rbc_shift shift = {parent->origin[j], (int64_t)lower[j]};
        shifts[problem->shift_count++] = shift;
        if (!rbc_wide_add_product(&problem->offset, search->program.column[shift.column].price,
                                  shift.value))
            rbc_search_overflow(search);
    }
}

RBC_VECTORISED rbc_problem *rbc_problem_restrict(rbc_search *search, const rbc_problem *parent,
                                                 const double *lower, const double *upper,
                                                 int spare_rows)
{
    rbc_arena *arena = &search->arena;
    int32_t *source = RBC_TAKE(arena, int32_t, parent->columns + 1);
    int32_t *place = RBC_TAKE(arena, int32_t, parent->columns);
    rbc_shift *shifts = RBC_TAKE(arena, rbc_shift, parent->columns);
    if (arena->failed)
        return NULL;
    int columns = 0;
    for (int j = 0; j < parent->columns; j++) {
        source[columns] = j;
        place[j] = columns;
        columns += lower[j] < upper[j];
    }
    rbc_problem *problem = rbc_problem_create(arena, columns, parent->rows + spare_rows);
    if (!problem)
        return NULL;
    problem->parent = parent;
    problem->exact_prices = parent->exact_prices;
    for (int j = 0; j < columns; j++) {
        problem->origin[j] = parent->origin[source[j]];
        problem->price[j] = parent->price[source[j]];
        problem->open[j] = parent->open[source[j]];
        problem->upper[j] = upper[source[j]] - lower[source[j]];
    }
    for (int i = 0; i < parent->rows; i++)
        if (parent->need[i] > -INFINITY)
            take_row(problem, parent, i, source, lower);
    rbc_problem_index(problem);
    take_shifts(search, problem, lower, shifts);
    rbc_problem_take_clauses(arena, problem, &parent->clauses, place, lower, upper, lower);
    search->work += 100 + (int64_t)parent->rows * (parent->stride / 4 + columns + 20);
    return arena->failed || search->stopped ? NULL : problem;
}

void rbc_problem_expand(const rbc_search *search, const rbc_problem *problem, const double *values,
                        int64_t *expanded)
{
    memset(expanded, 0, sizeof *expanded * search->program.columns);
    for (int j = 0; j < problem->columns; j++)
        expanded[problem->origin[j]] = (int64_t)values[j];
    for (; problem; problem = problem->parent)
        for (int s = 0; s < problem->shift_count; s++)
            expanded[problem->shifts[s].column] += problem->shifts[s].value;
}
