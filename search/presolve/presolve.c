#include "search/presolve/presolve.h"

#include "search/presolve/dominance.h"
#include "search/presolve/propagate.h"

#include <string.h>

enum { MOST_PASSES = 4, MOST_SWEEPS = 6, MOST_ROWS_TO_PAIR = 24 };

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
    double *row = rbc_problem_row(problem, i);
    int64_t factor = common_factor(row, problem->columns);
    if (factor <= 1)
        return;
    for (int j = 0; j < problem->columns; j++)
        row[j] /= (double)factor;
    problem->need[i] = (double)(int64_t)rbc_wide_ceil_divide((int64_t)problem->need[i], factor);
    rbc_problem_rescale(problem, i);
}

static void divide_rows(rbc_search *search, rbc_problem *problem)
{
    for (int i = 0; i < problem->constraints; i++)
        if (problem->doubt[i] == 0)
            divide_row(problem, i);
    if (problem->exact_prices)
        problem->price_step = (double)common_factor(problem->price, problem->columns);
    search->work += (int64_t)problem->constraints * (problem->columns / 2 + 20);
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
    const double *row = rbc_problem_row(problem, i);
    rbc_lanes least = rbc_spread(0);
    rbc_lanes size = rbc_spread(0);
    for (int j = 0; j < problem->stride; j += RBC_LANES) {
        rbc_lanes entry = RBC_AT(row + j);
        rbc_lanes term =
            entry * rbc_select(entry < 0, RBC_AT(problem->upper + j), RBC_AT(problem->lower + j));
        least += term;
        size += rbc_abs(term);
    }
    double magnitude = rbc_sum_of(size) + fabs(problem->need[i]) + problem->doubt[i];
    double shortfall = problem->need[i] + problem->doubt[i] - rbc_sum_of(least);
    *exact = problem->doubt[i] == 0 && magnitude < RBC_EXACT_BELOW / 4;
    return *exact ? shortfall : shortfall + magnitude * RBC_ROUNDING * (problem->stride + 4);
}

/* The row is about to rely on its consumers' upper bounds. */
static void close_consumers(rbc_problem *problem, const double *row)
{
    for (int j = 0; j < problem->columns; j++)
        problem->open[j] &= row[j] >= 0;
}

/* One unit that makes up the worst shortfall alone gains nothing by giving more. */
static void clip_entries(rbc_problem *problem, int i, double shortfall)
{
    double *row = rbc_problem_row(problem, i);
    close_consumers(problem, row);
    for (int j = 0; j < problem->columns; j++) {
        if (fabs(row[j]) <= shortfall)
            continue;
        double clipped = copysign(shortfall, row[j]);
        problem->need[i] += (clipped - row[j]) * (row[j] > 0 ? problem->lower : problem->upper)[j];
        row[j] = clipped;
    }
}

/* Drops rows that always hold, clips the others, and bounds each column by the units that would
 * meet all its rows in the worst case: any more could be left out. Returns the rows dropped. */
RBC_VECTORISED static int tighten(rbc_search *search, rbc_problem *problem, double *enough)
{
    int dropped = 0;
    memset(enough, 0, sizeof *enough * problem->stride);
    for (int i = 0; i < problem->constraints; i++) {
        const double *row = rbc_problem_row(problem, i);
        bool exact;
        double shortfall = worst_shortfall(problem, i, &exact);
        if (shortfall <= 0) {
            close_consumers(problem, row);
            problem->need[i] = -INFINITY;
            dropped++;
            continue;
        }
        if (exact && rbc_largest_magnitude(row, problem->stride) > shortfall)
            clip_entries(problem, i, shortfall);
        for (int j = 0; j < problem->stride; j += RBC_LANES) {
            rbc_lanes units = rbc_where(RBC_AT(row + j) > 0, shortfall / RBC_AT(row + j));
            RBC_AT(enough + j) = rbc_larger(RBC_AT(enough + j), units);
        }
    }
    for (int j = 0; j < problem->columns; j++) {
        double upper = problem->lower[j] + ceil(enough[j]);
        if (upper < problem->upper[j] && upper < RBC_EXACT_BELOW &&
            search->program.column[problem->origin[j]].may_shrink)
            problem->upper[j] = upper;
    }
    search->work += (int64_t)problem->constraints * (problem->stride + 20);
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
    if (problem->support || problem->constraints > MOST_ROWS_TO_PAIR)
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
    const float *settings = search->tuning.parameters;
    double *scratch = RBC_TAKE(&search->arena, double, problem->stride);
    if (!scratch)
        return NULL;
    divide_rows(search, problem);
    for (int pass = 1;; pass++) {
        if (!propagate(search, problem))
            return NULL;
        int removed = tighten(search, problem, scratch);
        if (pass == 1 && settings[RBC_DOMINANCE] != 0) {
            removed += drop_implied(search, problem);
            rbc_fix_dominated(search, problem, effort);
        }
        if (pass == 1 && settings[RBC_EXCHANGE] != 0)
            rbc_bound_by_exchange(search, problem, effort);
        removed += count_fixed(problem);
        bool last = pass == MOST_PASSES || removed * 8 <= problem->columns;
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
