#include "search/lp/problem.h"

#include <string.h>

enum { SPARSE_BELOW = 5 }; /* one entry in this many */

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

RBC_INLINE double scale_for(double largest)
{
    uint64_t bits;
    memcpy(&bits, &largest, sizeof bits);
    bits &= UINT64_C(0x7ff) << 52; /* only its exponent */
    memcpy(&largest, &bits, sizeof bits);
    return largest > 0 ? 0.5 / largest : 1;
}

RBC_VECTORISED void rbc_problem_rescale(rbc_problem *problem, int row)
{
    problem->scale[row] =
        scale_for(rbc_largest_magnitude(rbc_problem_row(problem, row), problem->stride));
}

static void fit_rows_to_bits(rbc_problem *problem, int rows)
{
    while (rows > 64 << problem->row_shift)
        problem->row_shift++;
}

/* Returns the number of entries that are not zero. */
RBC_INLINE int64_t index_signs(rbc_problem *problem)
{
    fit_rows_to_bits(problem, problem->constraints);
    rbc_mask entries = {0};
    for (int j = 0; j < problem->stride; j += RBC_LANES) {
        rbc_mask provides = {0};
        rbc_mask consumes = {0};
        for (int i = 0; i < problem->constraints; i++) {
            int64_t bit = (int64_t)(UINT64_C(1) << (i >> problem->row_shift));
            provides |= (RBC_AT(rbc_problem_row(problem, i) + j) > 0) & bit;
            consumes |= (RBC_AT(rbc_problem_row(problem, i) + j) < 0) & bit;
            entries -= RBC_AT(rbc_problem_row(problem, i) + j) != 0;
        }
        *(rbc_mask *)(problem->provides + j) = provides;
        *(rbc_mask *)(problem->consumes + j) = consumes;
    }
    return entries[0] + entries[1] + entries[2] + entries[3];
}

static bool reserve_support(rbc_arena *arena, rbc_problem *problem, int rows, int64_t entries)
{
    problem->support_start = RBC_TAKE(arena, int32_t, rows + 1);
    problem->support = RBC_TAKE(arena, int32_t, entries + 1);
    if (arena->failed)
        return false;
    problem->support_start[0] = 0;
    return true;
}

RBC_VECTORISED void rbc_problem_index(rbc_arena *arena, rbc_problem *problem)
{
    int64_t entries = index_signs(problem);
    if (entries * SPARSE_BELOW >= (int64_t)problem->constraints * problem->columns ||
        !reserve_support(arena, problem, problem->constraints, entries))
        return;
    int32_t count = 0;
    for (int i = 0; i < problem->constraints; i++) {
        for (int j = 0; j < problem->columns; j++) {
            problem->support[count] = j;
            count += rbc_problem_row(problem, i)[j] != 0;
        }
        problem->support_start[i + 1] = count;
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

/* What the lower bounds put into a row, and the sum of the terms' magnitudes. */
typedef struct {
    double met, size;
} head_start;

RBC_INLINE head_start copy_dense_row(rbc_problem *problem, int row, const int32_t *source,
                                     const double *lower)
{
    const double *from = rbc_problem_row(problem->parent, row);
    rbc_lanes met = rbc_spread(0);
    rbc_lanes size = rbc_spread(0);
    for (int j = 0; j < problem->parent->stride; j += RBC_LANES) {
        rbc_lanes term = RBC_AT(from + j) * RBC_AT(lower + j);
        met += term;
        size += rbc_abs(term);
    }
    double *to = rbc_problem_row(problem, problem->rows);
    rbc_gather(to, from, source, problem->columns);
    problem->scale[problem->rows] = scale_for(rbc_largest_magnitude(to, problem->stride));
    return (head_start){rbc_sum_of(met), rbc_sum_of(size)};
}

/* It indexes the row too. */
RBC_INLINE head_start copy_sparse_row(rbc_problem *problem, int row, const int32_t *place,
                                      const double *lower, const double *upper)
{
    const rbc_problem *parent = problem->parent;
    const double *from = rbc_problem_row(parent, row);
    int i = problem->rows;
    double *to = rbc_problem_row(problem, i);
    memset(to, 0, sizeof *to * problem->stride);
    head_start start = {0};
    double largest = 0;
    int32_t count = problem->support_start[i];
    for (int32_t e = parent->support_start[row]; e < parent->support_start[row + 1]; e++) {
        int32_t j = parent->support[e];
        start.met += from[j] * lower[j];
        start.size += fabs(from[j] * lower[j]);
        if (lower[j] >= upper[j])
            continue;
        int32_t k = problem->support[count++] = place[j];
        to[k] = from[j];
        largest = rbc_max(largest, fabs(from[j]));
        problem->provides[k] |= (uint64_t)(from[j] > 0) << (i >> problem->row_shift);
        problem->consumes[k] |= (uint64_t)(from[j] < 0) << (i >> problem->row_shift);
    }
    problem->support_start[i + 1] = count;
    problem->scale[i] = scale_for(largest);
    return start;
}

RBC_INLINE void finish_row(rbc_problem *problem, int row, head_start start)
{
    const rbc_problem *parent = problem->parent;
    double magnitude = start.size + fabs(parent->need[row]);
    bool exact = parent->doubt[row] == 0 && magnitude < RBC_EXACT_BELOW;
    double error = exact ? 0 : magnitude * RBC_ROUNDING * (parent->stride + 4);
    int i = problem->rows++;
    problem->need[i] = parent->need[row] - start.met - error;
    problem->doubt[i] = parent->doubt[row] + 3 * error;
    problem->constraints += row < parent->constraints;
}

RBC_INLINE void take_rows(rbc_search *search, rbc_problem *problem, const int32_t *source,
                          const int32_t *place, const double *lower, const double *upper)
{
    const rbc_problem *parent = problem->parent;
    int sparse_rows = parent->support ? parent->constraints : 0;
    if (parent->support) {
        int32_t entries = parent->support_start[sparse_rows];
        if (!reserve_support(&search->arena, problem, sparse_rows, entries))
            return;
        int kept = 0;
        for (int i = 0; i < sparse_rows; i++)
            kept += parent->need[i] > -INFINITY;
        fit_rows_to_bits(problem, kept);
        memset(problem->provides, 0, sizeof *problem->provides * problem->stride);
        memset(problem->consumes, 0, sizeof *problem->consumes * problem->stride);
        search->work += 3 * (int64_t)entries + (int64_t)sparse_rows * (20 + problem->stride / 8);
    }
    for (int i = 0; i < parent->rows; i++)
        if (parent->need[i] > -INFINITY)
            finish_row(problem, i,
                       i < sparse_rows ? copy_sparse_row(problem, i, place, lower, upper)
                                       : copy_dense_row(problem, i, source, lower));
    if (!parent->support)
        index_signs(problem);
    search->work +=
        (int64_t)(parent->rows - sparse_rows) * (parent->stride / 4 + problem->columns + 20);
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
    take_rows(search, problem, source, place, lower, upper);
    take_shifts(search, problem, lower, shifts);
    rbc_problem_take_clauses(arena, problem, &parent->clauses, place, lower, upper, lower);
    search->work += 100 + 4 * parent->columns;
    return arena->failed || search->stopped ? NULL : problem;
}

rbc_problem *rbc_problem_restrict_branch(rbc_search *search, const rbc_problem *parent,
                                         const double *lower, const double *upper)
{
    rbc_problem *problem = rbc_problem_restrict(search, parent, lower, upper, 0);
    for (int j = 0, k = 0; problem && j < parent->columns; j++)
        if (lower[j] < upper[j])
            problem->open[k++] &= upper[j] == parent->upper[j];
    return problem;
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
