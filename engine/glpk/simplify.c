/* Plain reductions of a linear integer program, in exact integers. They stand in for GLPK's own
 * presolver, which can ignore the time limit, loop for ever, or abort. */
#include "engine/glpk/cheaper.h"

#include <glpk.h>
#include <string.h>

/* Dominance is quadratic, so it ends after this many entries: a few dozen milliseconds. */
enum { MOST_COMPARISONS = 10000000 };

static void *zeroed(size_t count, size_t size)
{
    void *block = glp_alloc((int)count + 1, (int)size);
    return memset(block, 0, (count + 1) * size);
}

static void remove_zero_columns(rbc_linear *linear)
{
    int32_t *place = zeroed(linear->column_count, sizeof *place);
    int32_t kept = 0;
    for (int32_t j = 0; j < linear->column_count; j++) {
        place[j] = linear->columns[j].upper > 0 ? kept : -1;
        if (place[j] >= 0)
            linear->columns[kept++] = linear->columns[j];
    }
    linear->column_count = kept;
    for (rbc_linear_row *row = linear->rows; row < linear->rows + linear->row_count; row++) {
        size_t end = row->start;
        for (size_t e = row->start; e < row->end; e++) {
            rbc_linear_entry entry = linear->entries[e];
            if (place[entry.column] >= 0)
                linear->entries[end++] = (rbc_linear_entry){place[entry.column], entry.coefficient};
        }
        row->end = end;
    }
    glp_free(place);
}

/* Where nothing consumes, no unit need give more than is lacking. Returns false if nothing is. */
static bool clip_row(rbc_linear *linear, const rbc_linear_row *row)
{
    rbc_wide lacking = row->bound;
    for (size_t e = row->start; e < row->end; e++) {
        rbc_linear_entry entry = linear->entries[e];
        int64_t lower = linear->columns[entry.column].lower;
        if (entry.coefficient < 0 || !rbc_wide_add_product(&lacking, entry.coefficient, -lower))
            return true;
    }
    if (lacking <= 0)
        return false;
    for (size_t e = row->start; e < row->end; e++) {
        rbc_linear_entry *entry = &linear->entries[e];
        if (entry->coefficient > lacking && linear->columns[entry->column].lower == 0)
            entry->coefficient = lacking;
    }
    return true;
}

/* Columns are whole, so the bound may be rounded up. */
static void divide_row(rbc_linear *linear, rbc_linear_row *row)
{
    rbc_wide factor = 0;
    for (size_t e = row->start; e < row->end && factor != 1; e++)
        factor = rbc_wide_gcd(linear->entries[e].coefficient, factor);
    if (factor <= 1)
        return;
    for (size_t e = row->start; e < row->end; e++)
        linear->entries[e].coefficient /= factor;
    row->bound = rbc_wide_ceil_divide(row->bound, factor);
}

static bool holds_level(const rbc_linear *linear, const rbc_linear_row *row)
{
    for (size_t e = row->start; e < row->end; e++)
        if (linear->columns[linear->entries[e].column].is_level)
            return true;
    return false;
}

static void tighten_rows(rbc_linear *linear)
{
    int32_t kept = 0;
    for (rbc_linear_row *row = linear->rows; row < linear->rows + linear->row_count; row++) {
        bool may_round = !row->equality && !holds_level(linear, row);
        if (may_round && !clip_row(linear, row))
            continue;
        if (may_round)
            divide_row(linear, row);
        linear->rows[kept++] = *row;
    }
    linear->row_count = kept;
}

typedef struct {
    int32_t row;
    rbc_wide coefficient;
} column_entry;

typedef struct {
    rbc_linear *linear;
    size_t *start; /* column j has entries[start[j]] .. entries[start[j + 1] - 1] */
    column_entry *entries;
    bool *in_equality;
    rbc_wide *candidate; /* per row: the column that might be dominated */
    int32_t provided;    /* how many of those entries are positive */
    int64_t comparisons;
} dominance;

static void index_columns(dominance *d)
{
    const rbc_linear *linear = d->linear;
    for (int32_t i = 0; i < linear->row_count; i++)
        for (size_t e = linear->rows[i].start; e < linear->rows[i].end; e++)
            d->start[linear->entries[e].column]++;
    for (int32_t j = 0; j < linear->column_count; j++)
        d->start[j + 1] += d->start[j];
    for (int32_t i = 0; i < linear->row_count; i++) {
        for (size_t e = linear->rows[i].start; e < linear->rows[i].end; e++) {
            rbc_linear_entry entry = linear->entries[e];
            d->entries[--d->start[entry.column]] = (column_entry){i, entry.coefficient};
            d->in_equality[entry.column] |= linear->rows[i].equality;
        }
    }
}

static bool does_as_much(dominance *d, int32_t rival, rbc_wide units)
{
    int32_t covered = 0;
    for (size_t e = d->start[rival]; e < d->start[rival + 1]; e++) {
        rbc_wide amount, wanted = d->candidate[d->entries[e].row];
        d->comparisons++;
        if (!rbc_wide_multiply(d->entries[e].coefficient, units, &amount) || amount < wanted)
            return false;
        covered += wanted > 0;
    }
    return covered == d->provided;
}

/* Tries one unit of the rival, and as many as the candidate's cost would buy. */
static bool replaces(dominance *d, int32_t rival, rbc_wide cost)
{
    const rbc_linear_column *column = &d->linear->columns[rival];
    d->comparisons++;
    if (column->upper != RBC_UNLIMITED || column->cost > cost || d->in_equality[rival])
        return false;
    rbc_wide units = column->cost > 0 ? rbc_wide_floor_divide(cost, column->cost) : 1;
    return does_as_much(d, rival, units) || (units > 1 && does_as_much(d, rival, 1));
}

/* A rival has to appear in each row that the candidate provides to, so one of them is searched. */
static bool is_dominated(dominance *d, int32_t j)
{
    const rbc_linear *linear = d->linear;
    const rbc_linear_row *shortest = NULL;
    d->provided = 0;
    for (size_t e = d->start[j]; e < d->start[j + 1]; e++) {
        const rbc_linear_row *row = &linear->rows[d->entries[e].row];
        if (d->entries[e].coefficient < 0)
            continue;
        d->provided++;
        if (!shortest || row->end - row->start < shortest->end - shortest->start)
            shortest = row;
    }
    if (!shortest)
        return true;
    for (size_t e = shortest->start; e < shortest->end; e++) {
        int32_t rival = linear->entries[e].column;
        if (rival != j && replaces(d, rival, linear->columns[j].cost))
            return true;
    }
    return false;
}

/* A fixed column replaces no other, so of two equal ones, one stays. */
static void fix_dominated_columns(rbc_linear *linear)
{
    dominance d = {.linear = linear};
    d.start = zeroed(linear->column_count, sizeof *d.start);
    d.entries = zeroed(linear->entry_count, sizeof *d.entries);
    d.in_equality = zeroed(linear->column_count, sizeof *d.in_equality);
    d.candidate = zeroed(linear->row_count, sizeof *d.candidate);
    index_columns(&d);
    for (int32_t j = 0; j < linear->column_count && d.comparisons < MOST_COMPARISONS; j++) {
        for (size_t e = d.start[j]; e < d.start[j + 1]; e++)
            d.candidate[d.entries[e].row] = d.entries[e].coefficient;
        if (!d.in_equality[j] && !linear->columns[j].is_level && is_dominated(&d, j))
            linear->columns[j].upper = linear->columns[j].lower;
        for (size_t e = d.start[j]; e < d.start[j + 1]; e++)
            d.candidate[d.entries[e].row] = 0;
    }
    glp_free(d.candidate);
    glp_free(d.in_equality);
    glp_free(d.entries);
    glp_free(d.start);
}

void rbc_glpk_simplify(rbc_linear *linear)
{
    remove_zero_columns(linear);
    tighten_rows(linear);
    fix_dominated_columns(linear);
    remove_zero_columns(linear);
}
