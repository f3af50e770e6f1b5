/* A part of the program as a matrix of doubles.
 *
 * The root problem holds what a demand can reach. Every other one is the restriction of a parent
 * to a box: fixed columns are gone, and the rest count from their lower bounds, so that both the
 * matrix and its numbers shrink as the search narrows. Levels, and the other columns after
 * them, stay sorted by price. */
#ifndef RBC_SEARCH_LP_PROBLEM_H
#define RBC_SEARCH_LP_PROBLEM_H

#include "search/core/search.h"
#include "search/lp/lanes.h"

#include <assert.h>
#include <string.h>

/* Whole numbers below this, and their sums, are exact in doubles. */
#define RBC_EXACT_BELOW 0x1p52
/* Twice the largest relative error of one operation. */
#define RBC_ROUNDING 0x1p-52

/* The doubt of a row whose numbers are exact, but which holds a level. It adds nothing. */
#define RBC_NOT_WHOLE 0x1p-1000

/* For a cost of 0 or more. The result leaves room for a sum. */
static inline rbc_wide rbc_whole_below(double cost)
{
    return cost < 0x1p62 ? (rbc_wide)(int64_t)cost : (rbc_wide)fmin(cost, 0x1p125);
}

/* Rounded up. */
static inline double rbc_range_of_level(double lower, double upper)
{
    return lower == 0 ? upper : (upper - lower) * (1 + 2 * RBC_ROUNDING);
}

typedef struct {
    int32_t column; /* of the program */
    int64_t value;
} rbc_shift;

/* The entries of one row, by rising column. */
typedef struct {
    double *entry;
    int32_t *column; /* NULL if there is an entry for every column */
    int length;
} rbc_row;

/* At least one of `matrix` and `sparse` is there. A problem with a matrix gets a dense tableau, and
 * one without gets the revised simplex method. */
typedef struct rbc_problem {
    int columns, stride; /* `stride` is `columns`, padded */
    /* The first columns are levels. Their values and bounds need not be whole, so no row that holds
     * one counts as exact. */
    int levels;
    int constraints; /* the rows that define the problem; the later ones are cuts */
    int rows, row_room;
    double *matrix;  /* by rows; each says matrix[i] . x >= need[i] */
    rbc_row *sparse; /* the constraints without their zeros; the cuts too, if there is no matrix */
    int64_t entries; /* of those constraints */
    double *need;
    /* 0 for a row of exact whole numbers. Otherwise each entry may be off by one rounding, and
     * the true need lies between `need` and `need + doubt`. */
    double *doubt;
    double *scale; /* the power of two that brings a row's largest entry near 1 */
    double *price; /* rounded, unless `exact_prices` */
    bool exact_prices;
    bool has_totals;       /* its prices are those of rbc_price_beside_totals() */
    double price_step;     /* every cost is a multiple of this */
    double *lower, *upper; /* whole but for levels; below RBC_EXACT_BELOW or infinite */
    /* Whether a column may stand in for others: its upper bound only cuts off points that are too
     * dear, invalid or wasteful, and no row has been weakened by relying on it. */
    bool *open;
    /* Per column, the constraints where its entry is positive, and negative: row i is bit
     * i >> row_shift. */
    uint64_t *provides, *consumes;
    int row_shift;
    rbc_clauses clauses;

    int32_t *origin; /* each column's index in the program */
    const struct rbc_problem *parent;
    const rbc_shift *shifts; /* a point of the parent is a point of this plus these */
    int shift_count;
    rbc_wide offset; /* the cost of all shifts up to the root, rounded down */
} rbc_problem;

static inline double *rbc_problem_row(const rbc_problem *problem, int row)
{
    assert(problem->matrix && row < problem->row_room);
    return problem->matrix + (size_t)row * problem->stride;
}

static inline bool rbc_problem_row_is_sparse(const rbc_problem *problem, int row)
{
    return problem->sparse && (row < problem->constraints || !problem->matrix);
}

/* A row in the shortest form that the problem has. */
static inline rbc_row rbc_problem_entries(const rbc_problem *problem, int row)
{
    return rbc_problem_row_is_sparse(problem, row)
               ? problem->sparse[row]
               : (rbc_row){rbc_problem_row(problem, row), NULL, problem->columns};
}

static inline int32_t rbc_row_column(rbc_row row, int e)
{
    return row.column ? row.column[e] : e;
}

RBC_INLINE double rbc_row_dot(rbc_row row, const double *values)
{
    if (!row.column)
        return rbc_dot(row.entry, values, rbc_padded(row.length));
    double sum = 0;
    for (int e = 0; e < row.length; e++)
        sum += row.entry[e] * values[row.column[e]];
    return sum;
}

static inline double rbc_problem_highest_price(const rbc_problem *problem)
{
    return rbc_max(problem->columns > 0 ? problem->price[problem->columns - 1] : 0,
                   problem->levels > 0 ? problem->price[problem->levels - 1] : 0);
}

double rbc_problem_entry(const rbc_problem *problem, int row, int column);

/* The power of two that brings `largest` to between 0.5 and 1. */
RBC_INLINE double rbc_scale_for(double largest)
{
    uint64_t bits;
    memcpy(&bits, &largest, sizeof bits);
    bits &= UINT64_C(0x7ff) << 52; /* only its exponent */
    memcpy(&largest, &bits, sizeof bits);
    return largest > 0 ? 0.5 / largest : 1;
}

/* Whether skipping the zeros of a row is quicker than going through it with vectors. */
static inline bool rbc_is_mostly_zeros(int rows, int columns, int64_t entries)
{
    enum { SPARSE_BELOW = 5 }; /* one entry in this many */
    return entries * SPARSE_BELOW < (int64_t)rows * columns;
}

/* Whether a dense tableau is the quicker LP for a problem of that shape. */
bool rbc_prefers_tableau(const rbc_search *search, int rows, int columns, int64_t entries);

/* About how many numbers a pivot has to go through, counted as those of a dense tableau. */
double rbc_problem_size(const rbc_problem *problem);

/* A problem without rows, whose columns the caller fills in. NULL without memory. */
rbc_problem *rbc_problem_create(rbc_arena *arena, int columns, int row_room, bool has_matrix);

/* Call it after writing to rbc_problem_entries(). */
void rbc_problem_row_changed(rbc_problem *problem, int row);

/* Appends a cut, given with an entry per column. There must be room. False without memory. */
bool rbc_problem_add_cut(rbc_arena *arena, rbc_problem *problem, const double *entries,
                         double need);

/* The last row takes its place. */
void rbc_problem_remove_cut(rbc_problem *problem, int row);

/* Fills in `provides` and `consumes` once the constraints are written. */
void rbc_problem_index(rbc_problem *problem);

typedef struct {
    int row;
    double multiplier;
} rbc_multiple;

void rbc_problem_combine_sparse(rbc_search *search, const rbc_problem *problem,
                                const rbc_multiple *multiples, int count, double *sums);

/* For `chains` times RBC_LANES columns, from column j on. */
RBC_INLINE void rbc_problem_combine_block(const rbc_problem *problem, const rbc_multiple *multiples,
                                          int count, int j, int chains, double *sums)
{
    rbc_lanes sum[RBC_CHAINS] = {0}, size[RBC_CHAINS] = {0};
    for (const rbc_multiple *multiple = multiples; multiple < multiples + count; multiple++) {
        const double *row = rbc_problem_row(problem, multiple->row) + j;
        for (int c = 0; c < chains; c++) {
            rbc_lanes entry = RBC_AT(row + c * RBC_LANES);
            sum[c] += multiple->multiplier * entry;
            size[c] += fabs(multiple->multiplier) * rbc_abs(entry);
        }
    }
    for (int c = 0; c < chains; c++) {
        RBC_AT(sums + j + c * RBC_LANES) = sum[c];
        RBC_AT(sums + problem->stride + j + c * RBC_LANES) = size[c];
    }
}

/* Per column, the sum of the rows' multiples, and after those the sum of their magnitudes. It is in
 * the arena, or NULL without memory. */
RBC_INLINE double *rbc_problem_combine(rbc_search *search, const rbc_problem *problem,
                                       const rbc_multiple *multiples, int count)
{
    double *sums = RBC_TAKE(&search->arena, double, 2 * problem->stride);
    if (sums && !problem->matrix)
        rbc_problem_combine_sparse(search, problem, multiples, count, sums);
    if (!sums || !problem->matrix)
        return sums;
    int j = 0;
    for (; j + RBC_BLOCK <= problem->stride; j += RBC_BLOCK)
        rbc_problem_combine_block(problem, multiples, count, j, RBC_CHAINS, sums);
    for (; j < problem->stride; j += RBC_LANES)
        rbc_problem_combine_block(problem, multiples, count, j, 1, sums);
    return sums;
}

/* The points of `parent` between `lower` and `upper`, with room for `spare_rows` cuts. Rows whose
 * need is minus infinity are left out. NULL if the search has to stop. */
rbc_problem *rbc_problem_restrict(rbc_search *search, const rbc_problem *parent,
                                  const double *lower, const double *upper, int spare_rows);

/* Likewise for a box that branching made. A column with a lowered upper bound is no longer open. */
rbc_problem *rbc_problem_restrict_branch(rbc_search *search, const rbc_problem *parent,
                                         const double *lower, const double *upper);

/* Sets `problem->clauses` to what is undecided of `clauses`. Their column j lies between lower[j]
 * and upper[j], and is column place[j] of the problem, counted from shift[j] (NULL for 0). */
void rbc_problem_take_clauses(rbc_arena *arena, rbc_problem *problem, const rbc_clauses *clauses,
                              const int32_t *place, const double *lower, const double *upper,
                              const double *shift);

/* The search's cutoff in this problem's terms, rounded up. */
static inline double rbc_problem_cutoff(const rbc_search *search, const rbc_problem *problem)
{
    if (search->cutoff == RBC_NO_BUDGET)
        return INFINITY;
    double cutoff = rbc_wide_to_double(search->cutoff - problem->offset);
    if (cutoff >= RBC_EXACT_BELOW)
        return cutoff * (1 + RBC_ROUNDING);
    return problem->price_step > 1 ? floor(cutoff / problem->price_step) * problem->price_step
                                   : cutoff;
}

/* Writes whole `values`, one per column of the problem, as a value per column of the program.
 * Levels get 0. */
void rbc_problem_expand(const rbc_search *search, const rbc_problem *problem, const double *values,
                        int64_t *expanded);

/* Likewise for a box, or for the whole program if `problem` is NULL. Levels get the program's
 * bounds, since theirs are not whole. Returns false if some bounds cross. */
bool rbc_problem_expand_box(const rbc_search *search, const rbc_problem *problem,
                            const double *lower, const double *upper, int64_t *least,
                            int64_t *most);

#endif
