/* Rounding a quotient never carries it past a whole number, so floor(a / b) in doubles is never
 * too low, and ceil(a / b) never too high. */
#include "search/presolve/propagate.h"

/* Around a cycle, a level's bounds would creep for ever, so a smaller step is not taken. */
#define LEVEL_GROWTH (1 + 1e-6)
#define LEVEL_STEP 1e-9

RBC_INLINE void lower_upper_bound(const rbc_problem *problem, rbc_box *box, int j, double upper)
{
    if (upper < box->upper[j] && upper < RBC_EXACT_BELOW) {
        box->upper[j] = upper;
        box->settled &= ~problem->provides[j];
        box->changes++;
    }
}

RBC_INLINE void raise_lower_bound(const rbc_problem *problem, rbc_box *box, int j, double lower)
{
    if (lower > box->lower[j] && lower < RBC_EXACT_BELOW) {
        box->lower[j] = lower;
        box->settled &= ~problem->consumes[j];
        box->changes++;
    }
}

RBC_VECTORISED bool rbc_propagate_cutoff(const rbc_problem *problem, rbc_box *box, double cutoff)
{
    if (cutoff == INFINITY)
        return true;
    double spent = rbc_dot(problem->price, box->lower, problem->stride);
    double room = cutoff - spent;
    if (!problem->exact_prices || spent + cutoff >= RBC_EXACT_BELOW)
        room += (spent + fabs(cutoff)) * RBC_ROUNDING * (problem->stride + 4);
    if (room < 0)
        return false;
    rbc_mask touched = {0};
    for (int j = 0; j < problem->stride; j += RBC_LANES) {
        rbc_lanes range = room / RBC_AT(problem->price + j);
        rbc_lanes upper = RBC_AT(box->lower + j) + rbc_floor(range);
        if (j < problem->levels) /* one for the fraction, and one for rounding */
            upper +=
                rbc_where(j + (rbc_lanes){0, 1, 2, 3} < (double)problem->levels, rbc_spread(2));
        rbc_mask tighter = (upper < RBC_AT(box->upper + j)) & (upper < 0x1p50);
        RBC_AT(box->upper + j) = rbc_select(tighter, upper, RBC_AT(box->upper + j));
        touched |= tighter & *(rbc_mask *)(problem->provides + j);
    }
    box->settled &= ~(uint64_t)(touched[0] | touched[1] | touched[2] | touched[3]);
    return true;
}

/* The most that a box can put into a row. */
typedef struct {
    double most;       /* without the columns that could add any amount */
    double size;       /* the sum of its terms' magnitudes */
    double swing;      /* the most that one column can take away from it */
    int64_t unlimited; /* how many columns could add any amount */
} capacity;

RBC_INLINE capacity dense_capacity(const rbc_problem *problem, const rbc_box *box, int i)
{
    const double *row = rbc_problem_row(problem, i);
    rbc_lanes most = rbc_spread(0);
    rbc_lanes size = rbc_spread(0);
    rbc_lanes swing = rbc_spread(0);
    rbc_mask endless = {0};
    for (int j = 0; j < problem->stride; j += RBC_LANES) {
        rbc_lanes entry = RBC_AT(row + j);
        rbc_lanes lower = RBC_AT(box->lower + j);
        rbc_lanes upper = RBC_AT(box->upper + j);
        rbc_lanes term = entry * rbc_select(entry > 0, upper, lower);
        rbc_mask infinite = term == INFINITY;
        term = rbc_where(~infinite, term);
        endless -= infinite;
        most += term;
        size += rbc_abs(term);
        swing = rbc_larger(rbc_abs(entry) * (upper - lower), swing); /* skips 0 * infinity */
    }
    return (capacity){rbc_sum_of(most), rbc_sum_of(size), rbc_largest_of(swing),
                      endless[0] + endless[1] + endless[2] + endless[3]};
}

RBC_INLINE capacity sparse_capacity(const rbc_problem *problem, const rbc_box *box, int i)
{
    rbc_row row = problem->sparse[i];
    capacity c = {0};
    for (int e = 0; e < row.length; e++) {
        int32_t j = row.column[e];
        double term = rbc_max(row.entry[e] * box->upper[j], row.entry[e] * box->lower[j]);
        c.swing = rbc_max(fabs(row.entry[e]) * (box->upper[j] - box->lower[j]), c.swing);
        if (term == INFINITY) {
            c.unlimited++;
            continue;
        }
        c.most += term;
        c.size += fabs(term);
    }
    return c;
}

/* limit_column() for a level. `surplus` errs upwards by more than these operations can round away.
 */
static void limit_level(const rbc_problem *problem, rbc_box *box, int j, double entry,
                        double surplus)
{
    double lower = box->lower[j], upper = box->upper[j];
    if (surplus < 0 && !(entry > 0 && upper == INFINITY))
        return;
    if (entry > 0) {
        double least = surplus < 0 ? -surplus / entry : upper - surplus / entry;
        if (least > lower * LEVEL_GROWTH + LEVEL_STEP && least < INFINITY)
            raise_lower_bound(problem, box, j, least);
    } else {
        double most = lower + surplus / -entry;
        if (most == lower || most * LEVEL_GROWTH + LEVEL_STEP < upper)
            lower_upper_bound(problem, box, j, most);
    }
}

/* Returns how many entries of row i are levels'. It stays out of the loops that most problems run.
 */
__attribute__((noinline, cold)) static int limit_levels(const rbc_problem *problem, rbc_box *box,
                                                        int i, double surplus)
{
    rbc_row row = rbc_problem_entries(problem, i);
    int e = 0;
    for (; e < row.length && rbc_row_column(row, e) < problem->levels; e++)
        if (row.entry[e] != 0)
            limit_level(problem, box, rbc_row_column(row, e), row.entry[e], surplus);
    return e;
}

/* No column can take more than `surplus` away from the row's capacity. A negative one is what the
 * sole unlimited column has to add. */
RBC_INLINE void limit_column(const rbc_problem *problem, rbc_box *box, int j, double entry,
                             double surplus)
{
    if (surplus < 0) {
        if (entry > 0 && box->upper[j] == INFINITY)
            raise_lower_bound(problem, box, j, ceil(-surplus / entry));
    } else if (fabs(entry) * (box->upper[j] - box->lower[j]) > surplus) {
        double range = floor(surplus / fabs(entry));
        if (entry > 0)
            raise_lower_bound(problem, box, j, box->upper[j] - range);
        else
            lower_upper_bound(problem, box, j, box->lower[j] + range);
    }
}

RBC_INLINE bool propagate_row(const rbc_problem *problem, rbc_box *box, int i)
{
    capacity c =
        (problem->sparse ? sparse_capacity(problem, box, i) : dense_capacity(problem, box, i));
    double magnitude = c.size + fabs(problem->need[i]);
    double surplus = c.most - problem->need[i];
    if (problem->doubt[i] != 0 || magnitude >= RBC_EXACT_BELOW)
        surplus += magnitude * RBC_ROUNDING * (problem->stride + 4);
    if (c.unlimited == 0 && surplus < 0)
        return false;
    if (c.unlimited == 0 ? c.swing <= surplus : c.unlimited > 1 || !(surplus < 0))
        return true;
    rbc_row row = rbc_problem_entries(problem, i);
    for (int e = problem->levels > 0 ? limit_levels(problem, box, i, surplus) : 0; e < row.length;
         e++)
        limit_column(problem, box, rbc_row_column(row, e), row.entry[e], surplus);
    return true;
}

RBC_VECTORISED bool rbc_propagate_rows(rbc_search *search, const rbc_problem *problem, rbc_box *box)
{
    int shift = problem->row_shift;
    int groups = (problem->constraints + (1 << shift) - 1) >> shift;
    uint64_t ahead = groups == 64 ? UINT64_MAX : (UINT64_C(1) << groups) - 1;
    while (ahead & ~box->settled) {
        int group = __builtin_ctzll(ahead & ~box->settled);
        ahead &= ~UINT64_C(1) << group;
        box->settled |= UINT64_C(1) << group;
        search->work += (problem->sparse ? 10 + 2 * problem->entries / problem->constraints
                                         : problem->stride / 2 + 10)
                        << shift;
        for (int i = group << shift; i < (group + 1) << shift && i < problem->constraints; i++)
            if (problem->need[i] > -INFINITY && !propagate_row(problem, box, i))
                return false;
    }
    return true;
}

static bool propagate_clause(const rbc_problem *problem, const rbc_literal *literal,
                             const rbc_literal *end, rbc_box *box)
{
    const rbc_literal *possible = NULL;
    for (; literal < end; literal++) {
        double value = (double)literal->value;
        if (literal->at_least ? box->upper[literal->column] < value
                              : box->lower[literal->column] > value)
            continue;
        if (possible)
            return true;
        possible = literal;
    }
    if (possible && possible->at_least)
        raise_lower_bound(problem, box, possible->column, (double)possible->value);
    else if (possible)
        lower_upper_bound(problem, box, possible->column, (double)possible->value);
    return possible != NULL;
}

bool rbc_propagate_clauses(rbc_search *search, const rbc_problem *problem, rbc_box *box)
{
    const rbc_clauses *clauses = &problem->clauses;
    int before;
    do {
        before = box->changes;
        search->work += 4 * (int64_t)clauses->count;
        for (int32_t c = 0; c < clauses->count; c++)
            if (!propagate_clause(problem, clauses->literals + clauses->start[c],
                                  clauses->literals + clauses->start[c + 1], box))
                return false;
    } while (box->changes > before && !rbc_search_halted(search));
    return true;
}
