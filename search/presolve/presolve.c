#include "search/presolve/presolve.h"

#include "search/presolve/dominance.h"
#include "search/presolve/implied_bounds.h"
#include "search/presolve/propagate.h"

#include <string.h>

enum {
    MOST_PASSES = 4,
    MOST_SWEEPS = 6,        /* around a cycle, bounds can creep for ever */
    MOST_ROWS_TO_PAIR = 24, /* the pairs grow as the square */
    WORTH_A_PASS = 8        /* if the last removed one column in this many */
};

static int64_t entries_of(const rbc_problem *problem)
{
    return problem->sparse ? 4 * problem->entries : (int64_t)problem->constraints * problem->stride;
}

static int64_t common_factor(const double *numbers, int count)
{
    int64_t factor = 0;
    for (int j = 0; j < count && factor != 1; j++)
        if (numbers[j] != 0)
            factor = (int64_t)rbc_wide_gcd((int64_t)numbers[j], factor);
    return factor;
}

/* Counts are whole, so a row may be divided by its entries' common factor and its need rounded
 * up. */
static void divide_row(rbc_problem *problem, int i)
{
    rbc_row row = rbc_problem_entries(problem, i);
    int64_t factor = common_factor(row.entry, row.length);
    if (factor <= 1)
        return;
    for (int e = 0; e < row.length; e++)
        row.entry[e] /= (double)factor;
    problem->need[i] = (double)(int64_t)rbc_wide_ceil_divide((int64_t)problem->need[i], factor);
    rbc_problem_row_changed(problem, i);
}

static void divide_rows(rbc_search *search, rbc_problem *problem)
{
    for (int i = 0; i < problem->constraints; i++)
        if (problem->doubt[i] == 0)
            divide_row(problem, i);
    if (problem->exact_prices)
        problem->price_step = (double)common_factor(problem->price, problem->columns);
    search->work += entries_of(problem) / 2 + 20 * (int64_t)problem->constraints;
}

static bool propagate(rbc_search *search, rbc_problem *problem)
{
    rbc_box box = {.lower = problem->lower, .upper = problem->upper};
    for (int sweep = 0; sweep < MOST_SWEEPS && !rbc_search_halted(search); sweep++) {
        box.changes = 0;
        if (!rbc_propagate_cutoff(problem, &box, rbc_problem_cutoff(search, problem)) ||
            !rbc_propagate_rows(search, problem, &box) ||
            !rbc_propagate_clauses(search, problem, &box))
            return false;
        if (box.changes == 0)
            break;
    }
    return true;
}

/* The most that any point of the box can lack in row i, or more. */
RBC_INLINE double worst_shortfall(const rbc_problem *problem, int i, bool *exact)
{
    rbc_row row = rbc_problem_entries(problem, i);
    rbc_lanes least = rbc_spread(0);
    rbc_lanes size = rbc_spread(0);
    for (int e = 0; row.column && e < row.length; e++) {
        double term =
            row.entry[e] * (row.entry[e] < 0 ? problem->upper : problem->lower)[row.column[e]];
        least[0] += term;
        size[0] += fabs(term);
    }
    for (int j = 0; !row.column && j < problem->stride; j += RBC_LANES) {
        rbc_lanes entry = RBC_AT(row.entry + j);
        rbc_lanes term =
            entry * rbc_select(entry < 0, RBC_AT(problem->upper + j), RBC_AT(problem->lower + j));
        least += term;
        size += rbc_abs(term);
    }
    double doubt = problem->doubt[i] == RBC_NOT_WHOLE ? 0 : problem->doubt[i];
    double magnitude = rbc_sum_of(size) + fabs(problem->need[i]) + doubt;
    double shortfall = problem->need[i] + doubt - rbc_sum_of(least);
    *exact = problem->doubt[i] == 0 && magnitude < RBC_EXACT_BELOW / 4;
    return *exact ? shortfall : shortfall + magnitude * RBC_ROUNDING * (problem->stride + 4);
}

/* The row is about to rely on its consumers' upper bounds. */
static void close_consumers(rbc_problem *problem, rbc_row row)
{
    for (int e = 0; e < row.length; e++)
        problem->open[rbc_row_column(row, e)] &= row.entry[e] >= 0;
}

/* One unit that makes up the worst shortfall alone gains nothing by giving more. */
RBC_INLINE void clip_entries(rbc_problem *problem, int i, double shortfall)
{
    rbc_row row = rbc_problem_entries(problem, i);
    double largest = row.column ? 0 : rbc_largest_magnitude(row.entry, problem->stride);
    for (int e = 0; row.column && e < row.length; e++)
        largest = rbc_max(largest, fabs(row.entry[e]));
    if (largest <= shortfall)
        return;
    close_consumers(problem, row);
    for (int e = 0; e < row.length; e++) {
        double entry = row.entry[e];
        if (fabs(entry) <= shortfall)
            continue;
        row.entry[e] = copysign(shortfall, entry);
        problem->need[i] += (row.entry[e] - entry) *
                            (entry > 0 ? problem->lower : problem->upper)[rbc_row_column(row, e)];
    }
    rbc_problem_row_changed(problem, i);
}

/* Raises `enough` to the units of each column that would make up the shortfall alone. */
RBC_INLINE void count_enough(const rbc_problem *problem, rbc_row row, double shortfall,
                             double *enough)
{
    for (int e = 0; row.column && e < row.length; e++)
        if (row.entry[e] > 0)
            enough[row.column[e]] = rbc_max(enough[row.column[e]], shortfall / row.entry[e]);
    for (int j = 0; !row.column && j < problem->stride; j += RBC_LANES) {
        rbc_lanes units = rbc_where(RBC_AT(row.entry + j) > 0, shortfall / RBC_AT(row.entry + j));
        RBC_AT(enough + j) = rbc_larger(RBC_AT(enough + j), units);
    }
}

/* Drops rows that always hold, clips the others, and bounds each column by the units that would
 * meet all its rows in the worst case: any more could be left out. Returns the rows dropped. */
RBC_VECTORISED static int tighten(rbc_search *search, rbc_problem *problem, double *enough)
{
    int dropped = 0;
    memset(enough, 0, sizeof *enough * problem->stride);
    for (int i = 0; i < problem->constraints; i++) {
        rbc_row row = rbc_problem_entries(problem, i);
        bool exact;
        double shortfall = worst_shortfall(problem, i, &exact);
        if (shortfall <= 0) {
            close_consumers(problem, row);
            problem->need[i] = -INFINITY;
            dropped++;
            continue;
        }
        if (exact)
            clip_entries(problem, i, shortfall);
        count_enough(problem, row, shortfall, enough);
    }
    for (int j = 0; j < problem->columns; j++) {
        double upper = problem->lower[j] + (j < problem->levels ? enough[j] : ceil(enough[j]));
        if (upper < problem->upper[j] && upper < RBC_EXACT_BELOW &&
            search->program.column[problem->origin[j]].may_shrink)
            problem->upper[j] = upper;
    }
    search->work += entries_of(problem) + 20 * (int64_t)problem->constraints;
    return dropped;
}

/* Whether row i is at least row k times a share so large that meeting row k leaves row i less than
 * one short. Both rows are exact and their needs positive; counts are never negative. */
RBC_INLINE bool implies(const rbc_problem *problem, int k, int i)
{
    const double *strong = rbc_problem_row(problem, k);
    const double *weak = rbc_problem_row(problem, i);
    double share = (problem->need[i] - 0.999) / problem->need[k] * (1 + 4 * RBC_ROUNDING);
    for (int j = 0; j < problem->stride; j += RBC_LANES) {
        rbc_lanes entry = share * RBC_AT(strong + j);
        if (rbc_any(entry + rbc_abs(entry) * 2 * RBC_ROUNDING > RBC_AT(weak + j)))
            return false;
    }
    return true;
}

static bool is_exact_need(const rbc_problem *problem, int i)
{
    return problem->need[i] > 0 && problem->doubt[i] == 0;
}

/* A row that cannot bind still hides dominance between columns, so it is emptied too. Returns the
 * rows dropped. */
RBC_VECTORISED static int drop_implied(rbc_search *search, rbc_problem *problem)
{
    if (problem->sparse || problem->constraints > MOST_ROWS_TO_PAIR)
        return 0;
    int dropped = 0;
    for (int i = 0; i < problem->constraints; i++) {
        for (int k = 0; k < problem->constraints && is_exact_need(problem, i); k++) {
            if (k == i || !is_exact_need(problem, k) || !implies(problem, k, i))
                continue;
            problem->need[i] = -INFINITY;
            memset(rbc_problem_row(problem, i), 0, sizeof(double) * problem->stride);
            dropped++;
        }
    }
    search->work += 8 * (int64_t)problem->constraints * problem->constraints;
    return dropped;
}

static int count_fixed(const rbc_problem *problem)
{
    int fixed = 0;
    for (int j = 0; j < problem->columns; j++)
        fixed += problem->lower[j] == problem->upper[j];
    return fixed;
}

static rbc_problem *reduce(rbc_search *search, rbc_problem *problem, int spare_rows, int64_t effort)
{
    const float *parameters = search->tuning.parameters;
    double *scratch = RBC_TAKE(&search->arena, double, problem->stride);
    if (!scratch)
        return NULL;
    divide_rows(search, problem);
    for (int pass = 1;; pass++) {
        if (!propagate(search, problem))
            return NULL;
        int removed = tighten(search, problem, scratch);
        if (pass == 1 && rbc_search_may(search, RBC_USE_DIFFERENCES))
            rbc_bound_differences(search, problem);
        if (pass == 1 && parameters[RBC_DOMINANCE] != 0 &&
            rbc_search_may(search, RBC_USE_DOMINANCE)) {
            removed += drop_implied(search, problem);
            rbc_fix_dominated(search, problem, effort);
        }
        if (pass == 1 && parameters[RBC_EXCHANGE] != 0 && rbc_search_may(search, RBC_USE_EXCHANGE))
            rbc_bound_by_exchange(search, problem, effort);
        removed += count_fixed(problem);
        bool last = pass == MOST_PASSES || removed * WORTH_A_PASS <= problem->columns;
        problem = rbc_problem_restrict(search, problem, problem->lower, problem->upper,
                                       last ? spare_rows : 0);
        if (!problem)
            return NULL;
        divide_rows(search, problem);
        if (last)
            return propagate(search, problem) ? problem : NULL;
    }
}

rbc_problem *rbc_presolve(rbc_search *search, rbc_problem *problem, int spare_rows, int64_t effort)
{
    rbc_search_count(search, RBC_PRESOLVES, 1);
    rbc_phase outer = rbc_search_enter(search, RBC_PHASE_PRESOLVE);
    problem = reduce(search, problem, spare_rows, effort);
    rbc_search_leave(search, outer);
    return problem;
}
