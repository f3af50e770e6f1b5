/* Left-looking elimination (Gilbert and Peierls, 1988). Singletons go first, then the shortest
 * column, which pivots on the shortest of its rows whose entry is large enough. */
#include "search/lp/lu.h"

#include "rbc/base/simd.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#define PIVOT_THRESHOLD 0.02 /* of the column's largest entry: less fill below, more error */
#define SINGULAR 1e-12
#define NEGLIGIBLE 1e-15

typedef struct {
    double inverse; /* of the pivot */
    int32_t row, position;
    int32_t upper, lower, end; /* where its entries of U and of L start, and where they end */
} elimination;

struct rbc_lu_factors {
    int rows, lower_count, entry_count;
    elimination *steps;
    int32_t *with_lower; /* the steps that have entries in L */
    rbc_nonzero *entries;
    /* U once more, by rows and with positions for indexes, so that a solve can skip its zeros. */
    int32_t *upper_row_start;
    rbc_nonzero *upper_rows;
};

struct rbc_lu_update {
    double inverse;
    int position, length;
    rbc_nonzero entries[];
};

typedef struct {
    rbc_arena *scratch;
    const rbc_sparse_column *columns;
    const int32_t *basic;
    struct rbc_lu_factors made;
    int entry_room, done;

    /* The pattern of the basis, and how much of each line is yet to be eliminated. */
    int32_t *row_start, *row_position;
    int32_t *row_count, *column_count; /* a column that is done has -1 */
    int32_t *step_of_row;              /* or -1 */
    int32_t *singletons, *remaining;   /* positions; those that are done are skipped */
    int singleton_count, remaining_count;

    /* The column in hand, and a bit for each step of L that it has yet to go through. */
    double *values;
    int32_t *touched;
    bool *is_touched;
    uint64_t *pending;
    int touched_count;
    int64_t work;
} factoriser;

static bool allocate(factoriser *f, int rows, int entries)
{
    rbc_arena *scratch = f->scratch;
    f->entry_room = 2 * entries + rows;
    f->made = (struct rbc_lu_factors){.rows = rows, .steps = RBC_TAKE(scratch, elimination, rows)};
    f->made.with_lower = RBC_TAKE(scratch, int32_t, rows);
    f->made.entries = RBC_TAKE(scratch, rbc_nonzero, f->entry_room);
    f->row_start = RBC_TAKE(scratch, int32_t, rows + 1);
    f->row_position = RBC_TAKE(scratch, int32_t, entries);
    f->row_count = RBC_TAKE_ZEROS(scratch, int32_t, rows);
    f->column_count = RBC_TAKE(scratch, int32_t, rows);
    f->step_of_row = RBC_TAKE(scratch, int32_t, rows);
    f->singletons = RBC_TAKE(scratch, int32_t, 2 * rows);
    f->remaining = RBC_TAKE(scratch, int32_t, rows);
    f->values = RBC_TAKE_ZEROS(scratch, double, rows);
    f->touched = RBC_TAKE(scratch, int32_t, rows);
    f->is_touched = RBC_TAKE_ZEROS(scratch, bool, rows);
    f->pending = RBC_TAKE_ZEROS(scratch, uint64_t, rows / 64 + 1);
    return !scratch->failed;
}

static void index_pattern(factoriser *f)
{
    int rows = f->made.rows;
    for (int p = 0; p < rows; p++) {
        rbc_sparse_column column = f->columns[f->basic[p]];
        for (const rbc_nonzero *e = column.first; e < column.last; e++)
            f->row_count[e->index]++;
        f->column_count[p] = (int32_t)(column.last - column.first);
        if (f->column_count[p] == 1)
            f->singletons[f->singleton_count++] = p;
        else
            f->remaining[f->remaining_count++] = p;
    }
    int32_t end = 0;
    for (int i = 0; i < rows; i++) {
        f->row_start[i] = end += f->row_count[i];
        f->step_of_row[i] = -1;
    }
    f->row_start[rows] = end;
    for (int p = 0; p < rows; p++) {
        rbc_sparse_column column = f->columns[f->basic[p]];
        for (const rbc_nonzero *e = column.first; e < column.last; e++)
            f->row_position[--f->row_start[e->index]] = p;
    }
}

/* The column that is alone in some row, if one is, or else the shortest. */
static int choose_column(factoriser *f, int32_t *lone_rows, int *lone_count)
{
    while (f->singleton_count > 0) {
        int p = f->singletons[--f->singleton_count];
        if (f->column_count[p] >= 0)
            return p;
    }
    while (*lone_count > 0) {
        int32_t i = lone_rows[--*lone_count];
        for (int32_t e = f->row_start[i]; f->step_of_row[i] < 0 && e < f->row_start[i + 1]; e++)
            if (f->column_count[f->row_position[e]] >= 0)
                return f->row_position[e];
    }
    int best = -1;
    for (int k = f->remaining_count - 1; k >= 0 && (best < 0 || f->column_count[best] > 2); k--) {
        int p = f->remaining[k];
        if (f->column_count[p] < 0)
            f->remaining[k] = f->remaining[--f->remaining_count];
        else if (best < 0 || f->column_count[p] < f->column_count[best])
            best = p;
        f->work++;
    }
    return best;
}

static inline void add_to_column(factoriser *f, int32_t row, double value)
{
    f->values[row] += value;
    if (f->is_touched[row])
        return;
    f->is_touched[row] = true;
    f->touched[f->touched_count++] = row;
    int32_t step = f->step_of_row[row];
    if (step >= 0 && f->made.steps[step].lower < f->made.steps[step].end)
        f->pending[step / 64] |= UINT64_C(1) << step % 64;
}

/* A step of L only reaches rows that were eliminated after it, so one rising pass does. */
static void eliminate_column(factoriser *f, int position)
{
    rbc_sparse_column column = f->columns[f->basic[position]];
    f->touched_count = 0;
    for (const rbc_nonzero *e = column.first; e < column.last; e++)
        add_to_column(f, e->index, e->value);
    int first = f->made.lower_count > 0 ? f->made.with_lower[0] : f->done + 64;
    for (int word = first / 64; word <= f->done / 64; word++) {
        for (; f->pending[word]; f->pending[word] &= f->pending[word] - 1) {
            const elimination *step = &f->made.steps[64 * word + __builtin_ctzll(f->pending[word])];
            double value = f->values[step->row];
            for (int32_t e = step->lower; e < step->end; e++)
                add_to_column(f, f->made.entries[e].index, -value * f->made.entries[e].value);
            f->work += 2 * (step->end - step->lower);
        }
    }
}

static int choose_pivot(const factoriser *f)
{
    double largest = 0;
    for (const int32_t *i = f->touched; i < f->touched + f->touched_count; i++)
        if (f->step_of_row[*i] < 0 && fabs(f->values[*i]) > largest)
            largest = fabs(f->values[*i]);
    int best = -1;
    for (const int32_t *i = f->touched; largest > SINGULAR && i < f->touched + f->touched_count;
         i++)
        if (f->step_of_row[*i] < 0 && fabs(f->values[*i]) >= PIVOT_THRESHOLD * largest &&
            (best < 0 || f->row_count[*i] < f->row_count[best]))
            best = *i;
    return best;
}

static bool store_step(factoriser *f, int position, int row)
{
    struct rbc_lu_factors *made = &f->made;
    if (made->entry_count + f->touched_count > f->entry_room) {
        rbc_nonzero *larger = RBC_TAKE(f->scratch, rbc_nonzero, f->entry_room *= 2);
        if (!larger)
            return false;
        made->entries = memcpy(larger, made->entries, sizeof *larger * made->entry_count);
    }
    elimination *step = &made->steps[f->done];
    *step = (elimination){1 / f->values[row], row, position, .upper = made->entry_count};
    f->values[row] = 0;
    for (const int32_t *i = f->touched; i < f->touched + f->touched_count; i++)
        if (f->step_of_row[*i] >= 0 && fabs(f->values[*i]) > NEGLIGIBLE)
            made->entries[made->entry_count++] = (rbc_nonzero){f->values[*i], *i};
    step->lower = made->entry_count;
    for (const int32_t *i = f->touched; i < f->touched + f->touched_count; i++) {
        if (f->step_of_row[*i] < 0 && fabs(f->values[*i]) > NEGLIGIBLE)
            made->entries[made->entry_count++] = (rbc_nonzero){f->values[*i] * step->inverse, *i};
        f->values[*i] = 0;
        f->is_touched[*i] = false;
    }
    step->end = made->entry_count;
    if (step->lower < step->end)
        made->with_lower[made->lower_count++] = f->done;
    f->step_of_row[row] = f->done++;
    return true;
}

static bool eliminate_all(factoriser *f)
{
    int32_t *lone_rows = f->singletons + f->made.rows;
    int lone_count = 0;
    for (int i = 0; i < f->made.rows; i++)
        if (f->row_count[i] == 1)
            lone_rows[lone_count++] = i;
    while (f->done < f->made.rows) {
        int position = choose_column(f, lone_rows, &lone_count);
        eliminate_column(f, position);
        int row = choose_pivot(f);
        if (row < 0 || !store_step(f, position, row))
            return false;
        f->column_count[position] = -1;
        for (int32_t e = f->row_start[row]; e < f->row_start[row + 1]; e++)
            if (--f->column_count[f->row_position[e]] == 1)
                f->singletons[f->singleton_count++] = f->row_position[e];
        rbc_sparse_column column = f->columns[f->basic[position]];
        for (const rbc_nonzero *e = column.first; e < column.last; e++)
            if (--f->row_count[e->index] == 1)
                lone_rows[lone_count++] = e->index;
    }
    return true;
}

static void transpose_upper(rbc_arena *arena, struct rbc_lu_factors *made)
{
    int32_t *start = made->upper_row_start = RBC_TAKE_ZEROS(arena, int32_t, made->rows + 1);
    made->upper_rows = RBC_TAKE(arena, rbc_nonzero, made->entry_count);
    if (arena->failed)
        return;
    const elimination *last = made->steps + made->rows;
    for (const elimination *step = made->steps; step < last; step++)
        for (int32_t e = step->upper; e < step->lower; e++)
            start[made->entries[e].index]++;
    for (int i = 0; i < made->rows; i++)
        start[i + 1] += start[i];
    for (const elimination *step = made->steps; step < last; step++)
        for (int32_t e = step->upper; e < step->lower; e++)
            made->upper_rows[--start[made->entries[e].index]] =
                (rbc_nonzero){made->entries[e].value, step->position};
}

static const struct rbc_lu_factors *keep(rbc_arena *arena, struct rbc_lu_factors made)
{
    transpose_upper(arena, &made);
    made.steps = RBC_COPY(arena, made.steps, made.rows);
    made.with_lower = RBC_COPY(arena, made.with_lower, made.lower_count);
    made.entries = RBC_COPY(arena, made.entries, made.entry_count);
    const struct rbc_lu_factors *kept = RBC_COPY(arena, &made, 1);
    return arena->failed ? NULL : kept;
}

bool rbc_lu_factorise(rbc_search *search, const rbc_sparse_column *columns, const int32_t *basic,
                      int rows, rbc_lu *lu)
{
    rbc_arena_mark mark = search->scratch.at;
    factoriser f = {&search->scratch, columns, basic, .work = 0};
    int entries = 0;
    for (int p = 0; p < rows; p++)
        entries += (int)(columns[basic[p]].last - columns[basic[p]].first);
    lu->factors = NULL;
    lu->updates = 0;
    lu->update_entries = 0;
    if (allocate(&f, rows, entries)) {
        index_pattern(&f);
        if (eliminate_all(&f))
            lu->factors = keep(&search->arena, f.made);
    }
    search->work += f.work + 30 * (int64_t)rows + 10 * (int64_t)(entries + f.made.entry_count);
    rbc_search_release_scratch(search, mark);
    return lu->factors != NULL;
}

static inline void subtract_multiple(double *values, double factor, const rbc_nonzero *e,
                                     const rbc_nonzero *end)
{
    for (; e < end; e++)
        values[e->index] -= factor * e->value;
}

static inline double dot(const double *values, const rbc_nonzero *e, const rbc_nonzero *end)
{
    double sum = 0;
    for (; e < end; e++)
        sum += values[e->index] * e->value;
    return sum;
}

void rbc_lu_ftran(rbc_search *search, const rbc_lu *lu, double *by_row, double *by_position)
{
    const struct rbc_lu_factors *f = lu->factors;
    for (int k = 0; k < f->lower_count; k++) {
        const elimination *step = &f->steps[f->with_lower[k]];
        if (by_row[step->row] != 0)
            subtract_multiple(by_row, by_row[step->row], f->entries + step->lower,
                              f->entries + step->end);
    }
    memset(by_position, 0, sizeof *by_position * f->rows);
    for (const elimination *step = f->steps + f->rows; step-- > f->steps;) {
        if (by_row[step->row] == 0)
            continue;
        double value = by_position[step->position] = by_row[step->row] * step->inverse;
        subtract_multiple(by_row, value, f->entries + step->upper, f->entries + step->lower);
    }
    for (int k = 0; k < lu->updates; k++) {
        const struct rbc_lu_update *update = lu->update[k];
        double value = by_position[update->position] *= update->inverse;
        if (value != 0)
            subtract_multiple(by_position, value, update->entries,
                              update->entries + update->length);
    }
    search->work += 2 * f->rows + (f->entry_count + lu->update_entries) / 2;
}

void rbc_lu_btran(rbc_search *search, const rbc_lu *lu, double *by_position, double *by_row)
{
    const struct rbc_lu_factors *f = lu->factors;
    for (int k = lu->updates - 1; k >= 0; k--) {
        const struct rbc_lu_update *update = lu->update[k];
        double *value = &by_position[update->position];
        *value = (*value - dot(by_position, update->entries, update->entries + update->length)) *
                 update->inverse;
    }
    memset(by_row, 0, sizeof *by_row * f->rows);
    for (const elimination *step = f->steps; step < f->steps + f->rows; step++) {
        if (by_position[step->position] == 0)
            continue;
        double value = by_row[step->row] = by_position[step->position] * step->inverse;
        const int32_t *start = f->upper_row_start + step->row;
        subtract_multiple(by_position, value, f->upper_rows + start[0], f->upper_rows + start[1]);
    }
    for (int k = f->lower_count - 1; k >= 0; k--) {
        const elimination *step = &f->steps[f->with_lower[k]];
        by_row[step->row] -= dot(by_row, f->entries + step->lower, f->entries + step->end);
    }
    search->work += 3 * f->rows + f->entry_count + lu->update_entries;
}

RBC_VECTORISED bool rbc_lu_update(rbc_search *search, rbc_lu *lu, int position,
                                  const double *solved)
{
    assert(lu->updates < RBC_MOST_UPDATES && solved[position] != 0);
    int rows = lu->factors->rows;
    int length = 0;
    for (int i = 0; i < rows; i++)
        length += fabs(solved[i]) > NEGLIGIBLE;
    struct rbc_lu_update *update =
        rbc_arena_take(&search->arena, sizeof *update + sizeof(rbc_nonzero) * (length + 1));
    if (!update)
        return false;
    *update = (struct rbc_lu_update){1 / solved[position], position, 0};
    for (int i = 0; i < rows; i++) {
        update->entries[update->length] = (rbc_nonzero){solved[i], i};
        update->length += (fabs(solved[i]) > NEGLIGIBLE) & (i != position);
    }
    lu->update[lu->updates++] = update;
    lu->update_entries += update->length;
    search->work += rows;
    return true;
}

bool rbc_lu_is_worn(const rbc_lu *lu)
{
    /* Factorising costs about as much as this many solves with the bare factors. */
    enum { FACTORISING = 40 };
    const struct rbc_lu_factors *f = lu->factors;
    return lu->updates == RBC_MOST_UPDATES ||
           lu->updates * lu->update_entries > FACTORISING * ((int64_t)f->entry_count + f->rows);
}
