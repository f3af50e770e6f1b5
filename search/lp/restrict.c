/* Makes a box of a problem a problem of its own. */
#include "search/lp/problem.h"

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
    problem->scale[problem->rows] = rbc_scale_for(rbc_largest_magnitude(to, problem->stride));
    return (head_start){rbc_sum_of(met), rbc_sum_of(size)};
}

/* `room` is where its entries go, and moves past them. */
RBC_INLINE head_start copy_sparse_row(rbc_problem *problem, int row, const int32_t *place,
                                      const double *lower, const double *upper, rbc_row *room)
{
    rbc_row from = problem->parent->sparse[row];
    rbc_row to = *room;
    head_start start = {0};
    double largest = 0;
    for (int e = 0; e < from.length; e++) {
        int32_t j = from.column[e];
        start.met += from.entry[e] * lower[j];
        start.size += fabs(from.entry[e] * lower[j]);
        bool stays = lower[j] < upper[j];
        to.entry[to.length] = from.entry[e];
        to.column[to.length] = place[j];
        to.length += stays;
        largest = rbc_max(largest, stays ? fabs(from.entry[e]) : 0);
    }
    *room = (rbc_row){to.entry + to.length, to.column + to.length, 0};
    problem->sparse[problem->rows] = to;
    problem->scale[problem->rows] = rbc_scale_for(largest);
    if (problem->matrix) {
        double *spread = rbc_problem_row(problem, problem->rows);
        memset(spread, 0, sizeof *spread * problem->stride);
        for (int e = 0; e < to.length; e++)
            spread[to.column[e]] = to.entry[e];
    }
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
    int sparse_rows = 0;
    int64_t entries = 1;
    for (; sparse_rows < parent->rows && rbc_problem_row_is_sparse(parent, sparse_rows);
         sparse_rows++)
        entries += parent->sparse[sparse_rows].length;
    rbc_row room = {0};
    if (parent->sparse) {
        problem->sparse = RBC_TAKE(&search->arena, rbc_row, problem->row_room);
        room.entry = RBC_TAKE(&search->arena, double, entries);
        room.column = RBC_TAKE(&search->arena, int32_t, entries);
        if (search->arena.failed)
            return;
        search->work +=
            3 * entries + (int64_t)sparse_rows * (20 + (problem->matrix ? problem->stride / 8 : 0));
    }
    for (int i = 0; i < parent->rows; i++)
        if (parent->need[i] > -INFINITY)
            finish_row(problem, i,
                       i < sparse_rows ? copy_sparse_row(problem, i, place, lower, upper, &room)
                                       : copy_dense_row(problem, i, source, lower));
    rbc_problem_index(problem);
    if (problem->matrix &&
        !rbc_is_mostly_zeros(problem->constraints, problem->columns, problem->entries))
        problem->sparse = NULL;
    search->work +=
        (int64_t)(parent->rows - sparse_rows) * (parent->stride / 4 + problem->columns + 20);
}

/* Entries are taken to thin out in proportion. */
static bool gets_matrix(const rbc_search *search, const rbc_problem *parent, int columns)
{
    if (parent->matrix)
        return true;
    int rows = 0;
    int64_t entries = 0;
    for (int i = 0; i < parent->constraints; i++) {
        rows += parent->need[i] > -INFINITY;
        entries += parent->need[i] > -INFINITY ? parent->sparse[i].length : 0;
    }
    return rbc_prefers_tableau(search, rows, columns, entries * columns / (parent->columns + 1));
}

static void take_shifts(rbc_search *search, rbc_problem *problem, const double *lower,
                        rbc_shift *shifts)
{
    const rbc_problem *parent = problem->parent;
    problem->shifts = shifts;
    problem->offset = parent->offset;
    double spent = 0;
    for (int j = 0; j < parent->levels; j++)
        spent += parent->price[j] * lower[j];
    problem->offset += rbc_whole_below(spent * (1 - RBC_ROUNDING * (parent->levels + 4)));
    for (int j = parent->levels; j < parent->columns; j++) {
        if (lower[j] == 0)
            continue;
        rbc_shift shift = {parent->origin[j], (int64_t)lower[j]};
        shifts[problem->shift_count++] = shift;
        rbc_wide price = problem->has_totals
                             ? rbc_price_beside_totals(&search->program, shift.column)
                             : search->program.column[shift.column].price;
        if (!rbc_wide_add_product(&problem->offset, price, shift.value))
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
        assert(lower[j] >= 0 && (lower[j] == floor(lower[j]) || j < parent->levels));
        source[columns] = j;
        place[j] = columns;
        columns += lower[j] < upper[j];
    }
    rbc_problem *problem = rbc_problem_create(arena, columns, parent->rows + spare_rows,
                                              gets_matrix(search, parent, columns));
    if (!problem)
        return NULL;
    problem->parent = parent;
    problem->exact_prices = parent->exact_prices;
    problem->has_totals = parent->has_totals;
    for (int j = 0; j < columns; j++) {
        problem->origin[j] = parent->origin[source[j]];
        problem->price[j] = parent->price[source[j]];
        problem->open[j] = parent->open[source[j]];
        problem->upper[j] = upper[source[j]] - lower[source[j]];
    }
    for (; problem->levels < columns && source[problem->levels] < parent->levels; problem->levels++)
        problem->upper[problem->levels] =
            rbc_range_of_level(lower[source[problem->levels]], upper[source[problem->levels]]);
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
