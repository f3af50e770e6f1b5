#include "search/lp/problem.h"

#include <stdlib.h>

/* What the revised method spends on a row, a column and an entry, in entries of a dense tableau. */
enum { ROW_WEIGHT = 350, COLUMN_WEIGHT = 16, ENTRY_WEIGHT = 4 };

static double revised_size(int rows, int columns, int64_t entries)
{
    return ROW_WEIGHT * (double)rows + COLUMN_WEIGHT * (double)columns +
           ENTRY_WEIGHT * (double)entries;
}

bool rbc_prefers_tableau(const rbc_search *search, int rows, int columns, int64_t entries)
{
    double size = (double)rows * columns;
    return size <= (double)search->thresholds.tableau_entries &&
           (size <= revised_size(rows, columns, entries) ||
            !rbc_search_may(search, RBC_USE_SPARSE_LP));
}

double rbc_problem_size(const rbc_problem *problem)
{
    enum { ROW_OVERHEAD = 20, OVERHEAD = 200 };
    return OVERHEAD + (problem->matrix
                           ? (double)problem->rows * (problem->columns + ROW_OVERHEAD)
                           : revised_size(problem->rows, problem->columns, problem->entries));
}

rbc_problem *rbc_problem_create(rbc_arena *arena, int columns, int row_room, bool has_matrix)
{
    int stride = rbc_padded(columns);
    rbc_problem *problem = RBC_TAKE(arena, rbc_problem, 1);
    double *per_column = RBC_TAKE(arena, double, 3 * stride);
    double *per_row = RBC_TAKE(arena, double, 3 * row_room);
    double *matrix = has_matrix ? RBC_TAKE(arena, double, (size_t)row_room *stride) : NULL;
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

double rbc_problem_entry(const rbc_problem *problem, int row, int column)
{
    if (problem->matrix)
        return rbc_problem_row(problem, row)[column];
    rbc_row entries = problem->sparse[row];
    int first = 0;
    for (int last = entries.length; first < last;) {
        int middle = (first + last) / 2;
        if (entries.column[middle] < column)
            first = middle + 1;
        else
            last = middle;
    }
    return first < entries.length && entries.column[first] == column ? entries.entry[first] : 0;
}

RBC_VECTORISED void rbc_problem_row_changed(rbc_problem *problem, int row)
{
    rbc_row entries = rbc_problem_entries(problem, row);
    double largest = entries.column ? 0 : rbc_largest_magnitude(entries.entry, problem->stride);
    for (int e = 0; entries.column && e < entries.length; e++) {
        largest = rbc_max(largest, fabs(entries.entry[e]));
        if (problem->matrix)
            rbc_problem_row(problem, row)[entries.column[e]] = entries.entry[e];
    }
    problem->scale[row] = rbc_scale_for(largest);
}

static bool drop_zeros(rbc_arena *arena, const double *entries, int columns, rbc_row *row)
{
    int length = 0;
    for (int j = 0; j < columns; j++)
        length += entries[j] != 0;
    *row = (rbc_row){.entry = RBC_TAKE(arena, double, length)};
    row->column = RBC_TAKE(arena, int32_t, length);
    for (int j = 0; j < columns && !arena->failed; j++) {
        if (entries[j] != 0) {
            row->entry[row->length] = entries[j];
            row->column[row->length++] = j;
        }
    }
    return !arena->failed;
}

bool rbc_problem_add_cut(rbc_arena *arena, rbc_problem *problem, const double *entries, double need)
{
    assert(problem->rows < problem->row_room);
    int row = problem->rows;
    if (problem->matrix)
        memcpy(rbc_problem_row(problem, row), entries, sizeof *entries * problem->stride);
    else if (!drop_zeros(arena, entries, problem->columns, &problem->sparse[row]))
        return false;
    problem->rows++;
    problem->need[row] = need;
    problem->doubt[row] = 1;
    rbc_problem_row_changed(problem, row);
    return true;
}

void rbc_problem_remove_cut(rbc_problem *problem, int row)
{
    assert(row >= problem->constraints && row < problem->rows);
    int last = --problem->rows;
    if (problem->matrix)
        memmove(rbc_problem_row(problem, row), rbc_problem_row(problem, last),
                sizeof(double) * problem->stride);
    else
        problem->sparse[row] = problem->sparse[last];
    problem->need[row] = problem->need[last];
    problem->scale[row] = problem->scale[last];
}

RBC_INLINE void index_dense(rbc_problem *problem)
{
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

RBC_INLINE void index_sparse(rbc_problem *problem)
{
    memset(problem->provides, 0, sizeof *problem->provides * problem->stride);
    memset(problem->consumes, 0, sizeof *problem->consumes * problem->stride);
    problem->entries = 0;
    for (int i = 0; i < problem->constraints; i++) {
        rbc_row row = problem->sparse[i];
        uint64_t bit = UINT64_C(1) << (i >> problem->row_shift);
        for (int e = 0; e < row.length; e++)
            (row.entry[e] > 0 ? problem->provides : problem->consumes)[row.column[e]] |= bit;
        problem->entries += row.length;
    }
}

RBC_VECTORISED void rbc_problem_index(rbc_problem *problem)
{
    while (problem->constraints > 64 << problem->row_shift)
        problem->row_shift++;
    if (problem->sparse)
        index_sparse(problem);
    else
        index_dense(problem);
}

void rbc_problem_combine_sparse(rbc_search *search, const rbc_problem *problem,
                                const rbc_multiple *multiples, int count, double *sums)
{
    double *size = sums + problem->stride;
    memset(sums, 0, sizeof *sums * 2 * problem->stride);
    for (const rbc_multiple *multiple = multiples; multiple < multiples + count; multiple++) {
        rbc_row row = problem->sparse[multiple->row];
        for (int e = 0; e < row.length; e++) {
            double term = multiple->multiplier * row.entry[e];
            sums[row.column[e]] += term;
            size[row.column[e]] += fabs(term);
        }
        search->work += 4 + row.length;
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

void rbc_problem_expand(const rbc_search *search, const rbc_problem *problem, const double *values,
                        int64_t *expanded)
{
    memset(expanded, 0, sizeof *expanded * rbc_program_slots(&search->program));
    for (int j = problem->levels; j < problem->columns; j++)
        expanded[problem->origin[j]] = (int64_t)values[j];
    for (; problem; problem = problem->parent)
        for (int s = 0; s < problem->shift_count; s++)
            expanded[problem->shifts[s].column] += problem->shifts[s].value;
}

bool rbc_problem_expand_box(const rbc_search *search, const rbc_problem *problem,
                            const double *lower, const double *upper, int64_t *least, int64_t *most)
{
    const rbc_program *program = &search->program;
    if (problem) {
        rbc_problem_expand(search, problem, lower, least);
        memcpy(most, least, sizeof *most * program->columns);
        for (int j = problem->levels; j < problem->columns; j++) {
            int32_t column = problem->origin[j];
            most[column] = upper[j] == INFINITY ? program->column[column].upper
                                                : least[column] + (int64_t)(upper[j] - lower[j]);
        }
    }
    bool crossed = false;
    for (int32_t j = 0; j < program->columns; j++) {
        bool is_narrowed = problem && !program->column[j].is_level;
        least[j] = is_narrowed ? least[j] : program->column[j].lower;
        if (!is_narrowed || most[j] > program->column[j].upper)
            most[j] = program->column[j].upper;
        crossed |= least[j] > most[j];
    }
    return !crossed;
}
