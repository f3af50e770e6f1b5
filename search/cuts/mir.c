#include "search/cuts/mir.h"

#include <string.h>

/* A need this close to a whole number gives a cut that is weak or badly scaled. */
#define LEAST_FRACTION 0.005

/* Adds the combination to `entries`, erring upwards, and its need to `*need`, erring downwards. */
RBC_INLINE void combine(rbc_search *search, const rbc_problem *problem,
                        const rbc_multiple *multiples, int count, double *entries, double *need)
{
    double relative = (count + 4) * RBC_ROUNDING;
    const double *sums = rbc_problem_combine(search, problem, multiples, count);
    for (int j = 0; sums && j < problem->stride; j += RBC_LANES) {
        rbc_lanes size = rbc_abs(RBC_AT(entries + j)) + RBC_AT(sums + problem->stride + j);
        RBC_AT(entries + j) = RBC_AT(entries + j) + RBC_AT(sums + j) + relative * size;
    }
    double size = fabs(*need);
    for (int t = 0; t < count; t++) {
        double term = multiples[t].multiplier * problem->need[multiples[t].row];
        *need += term;
        size += fabs(term);
    }
    *need -= relative * size;
}

/* need + sign * entries . anchor, erring downwards. */
RBC_INLINE double move_need(const rbc_node *node, const double *side, const double *entries,
                            double need, double sign)
{
    int stride = node->problem->stride;
    rbc_lanes sum = rbc_spread(0);
    rbc_lanes size = rbc_spread(0);
    for (int j = 0; j < stride; j += RBC_LANES) {
        rbc_lanes term =
            RBC_AT(entries + j) *
            rbc_select(RBC_AT(side + j) < 0, RBC_AT(node->upper + j), RBC_AT(node->lower + j));
        sum += term;
        size += rbc_abs(term);
    }
    return need + sign * rbc_sum_of(sum) -
           (rbc_per_lane(stride) + 5) * RBC_ROUNDING * (rbc_sum_of(size) + fabs(need));
}

/* The rounding function for a whole variable, erring upwards. */
RBC_INLINE rbc_lanes round_entries(rbc_lanes entry, double fraction)
{
    rbc_lanes whole = rbc_floor(entry);
    rbc_lanes rounded = whole * fraction + rbc_smaller(entry - whole, rbc_spread(fraction));
    return rounded + rbc_where(entry != 0, 2 * RBC_ROUNDING * (rbc_abs(entry) + 1));
}

/* A level is not rounded: it keeps its entry if that helps to meet the need, and else loses it. */
RBC_INLINE void round_columns(const rbc_problem *problem, const double *side, double fraction,
                              double *entries)
{
    int j = 0;
    for (; j < problem->levels; j += RBC_LANES) {
        rbc_lanes entry = RBC_AT(side + j) * RBC_AT(entries + j);
        rbc_mask is_level = j + (rbc_lanes){0, 1, 2, 3} < (double)problem->levels;
        RBC_AT(entries + j) = RBC_AT(side + j) * rbc_select(is_level, rbc_where(entry > 0, entry),
                                                            round_entries(entry, fraction));
    }
    for (; j < problem->stride; j += RBC_LANES)
        RBC_AT(entries + j) =
            RBC_AT(side + j) * round_entries(RBC_AT(side + j) * RBC_AT(entries + j), fraction);
}

/* Clears the entries that are only noise or belong to fixed columns, and rejects wild cuts. */
RBC_INLINE bool tidy(const rbc_node *node, rbc_cut *cut, double noise)
{
    int stride = node->problem->stride;
    rbc_lanes lost = rbc_spread(0);
    rbc_lanes size = rbc_spread(0);
    for (int j = 0; j < stride; j += RBC_LANES) {
        rbc_lanes entry = RBC_AT(cut->entries + j);
        rbc_lanes lower = RBC_AT(node->lower + j);
        rbc_lanes upper = RBC_AT(node->upper + j);
        rbc_lanes most = entry * rbc_select(entry > 0, upper, lower);
        rbc_mask clear = ((rbc_abs(entry) < noise) & (most < 1e-7)) | (lower == upper);
        lost += rbc_where(clear, most);
        size += rbc_where(clear, rbc_abs(most));
        RBC_AT(cut->entries + j) = rbc_where(~clear, entry);
    }
    cut->need -= rbc_sum_of(lost) +
                 (rbc_per_lane(stride) + 5) * RBC_ROUNDING * (rbc_sum_of(size) + fabs(cut->need));
    double largest = rbc_largest_magnitude(cut->entries, stride);
    return largest > 1e-6 && largest < 1e6 && isfinite(cut->need);
}

RBC_INLINE bool round_rows(rbc_search *search, const rbc_node *node, const double *side,
                           const rbc_multiple *multiples, int count, rbc_cut *cut,
                           rbc_multiple *surpluses)
{
    const rbc_problem *problem = node->problem;
    /* entries . x - multipliers . surpluses >= need */
    memset(cut->entries, 0, sizeof(double) * problem->stride);
    double need = 0;
    combine(search, problem, multiples, count, cut->entries, &need);
    need = move_need(node, side, cut->entries, need, -1);
    double fraction = need - floor(need);
    if (!(fraction > LEAST_FRACTION && fraction < 1 - LEAST_FRACTION && fabs(need) < 1e9) ||
        !(rbc_largest_magnitude(cut->entries, problem->stride) < 1e9))
        return false;
    /* A smaller need is valid too, and this one makes `fraction` exact. */
    fraction = floor(fraction * 0x1p40 - 1) * 0x1p-40;
    assert(fraction > 0 && fraction < need - floor(need));

    round_columns(problem, side, fraction, cut->entries);
    cut->need = move_need(node, side, cut->entries, fraction * ceil(need), 1);

    int kept = 0;
    for (int t = 0; t < count; t++) {
        int row = multiples[t].row;
        double entry = -multiples[t].multiplier;
        bool whole = row < problem->constraints && problem->doubt[row] == 0;
        /* Near 0 the two functions agree, and the one for a continuous surplus has no error. */
        double rounded = rbc_max(entry, 0);
        if (whole && fabs(entry) < 1e9 && (entry > fraction || entry < fraction - 1))
            rounded = round_entries(rbc_spread(entry), fraction)[0];
        if (rounded != 0)
            surpluses[kept++] = (rbc_multiple){row, rounded};
    }
    combine(search, problem, surpluses, kept, cut->entries, &cut->need);
    return tidy(node, cut, 1e-9);
}

RBC_VECTORISED bool rbc_mir_cut(rbc_search *search, const rbc_node *node, const double *side,
                                const rbc_multiple *multiples, int count, rbc_cut *cut)
{
    rbc_arena_mark mark = search->arena.at;
    rbc_multiple *surpluses = RBC_TAKE(&search->arena, rbc_multiple, count);
    bool made = !search->arena.failed &&
                round_rows(search, node, side, multiples, count, cut, surpluses) &&
                !search->arena.failed;
    search->work +=
        60 + (int64_t)((node->problem->matrix ? count : 0) + 10) * node->problem->stride / 4;
    rbc_arena_release(&search->arena, mark);
    return made;
}

bool rbc_clause_cut(const rbc_node *node, int clause, rbc_cut *cut)
{
    const rbc_clauses *clauses = &node->problem->clauses;
    memset(cut->entries, 0, sizeof(double) * node->problem->stride);
    cut->need = 1;
    double size = 1;
    for (int32_t l = clauses->start[clause]; l < clauses->start[clause + 1]; l++) {
        rbc_literal literal = clauses->literals[l];
        double far = (literal.at_least ? node->lower : node->upper)[literal.column];
        double way = literal.at_least ? (double)literal.value - far : far - (double)literal.value;
        if (!(way > 0 && way < 1e6) || cut->entries[literal.column] != 0)
            return false;
        double entry = (literal.at_least ? 1 : -1) / way * (1 + 2 * RBC_ROUNDING);
        cut->entries[literal.column] = entry;
        cut->need += entry * far;
        size += fabs(entry * far);
    }
    cut->need -= size * RBC_ROUNDING * (clauses->start[clause + 1] - clauses->start[clause] + 2);
    return true;
}
