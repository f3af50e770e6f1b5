/* The dual simplex method with long steps, on either kind of node. */
#include "search/lp/revised.h"

#include <stdlib.h>

#define FEASIBILITY 1e-9 /* of a basic value; rows are scaled to entries near 1 */
#define NEGLIGIBLE 1e-13 /* in a pivot's column: such a row is left as it is */

enum { LONG_ROW = 100 }; /* two quick passes over it then beat one that keeps positions */
enum { FEW_FLIPS = 64 }; /* each costs a pass over the row; for more, the row is sorted */
enum { MOST_PIVOTS = 200, MOST_PIVOTS_PER_ROW = 20 }; /* beyond their sum, it must be cycling */

RBC_INLINE double outside_by(const rbc_node *node, int i)
{
    int32_t slot = rbc_slot(node->basic[i]);
    return rbc_max(node->lower[slot] - node->value[i], node->value[i] - node->upper[slot]);
}

/* `lengths` has the known ones and else 0, or is NULL where rows are too short to be worth that. */
RBC_INLINE double squared_length(const rbc_node *node, double *lengths, int i)
{
    if (lengths && (lengths[i] != 0 || !node->tableau))
        return lengths[i];
    double length = rbc_dot(rbc_node_row(node, i), rbc_node_row(node, i), node->stride) + 1;
    if (lengths)
        lengths[i] = length;
    return length;
}

/* The row that is furthest outside its bounds for its length, or -1 if none is. Here and below,
 * a list built without branches saves the mispredictions that would dominate so short a loop. */
RBC_INLINE int choose_leaving(const rbc_node *node, double *lengths, int32_t *restrict listed,
                              double *sign, double *distance)
{
    int count = 0;
    for (int i = 0; i < node->rows; i++) {
        listed[count] = i;
        count += outside_by(node, i) > FEASIBILITY;
    }
    if (count == 0)
        return -1;
    int best = listed[0];
    double best_score = 0;
    for (int c = 0; count > 1 && c < count; c++) {
        double outside = outside_by(node, listed[c]);
        double score = outside * outside / squared_length(node, lengths, listed[c]);
        best = rbc_pick(score > best_score, listed[c], best);
        best_score = rbc_max(score, best_score);
    }
    *sign = copysign(1, node->lower[rbc_slot(node->basic[best])] - node->value[best]);
    *distance = outside_by(node, best);
    return best;
}

/* The position of the largest positive entry, or -1. */
RBC_INLINE int largest_at(const double *scores, int count)
{
    if (count >= LONG_ROW) {
        double largest = rbc_largest_magnitude(scores, count);
        int k = 0;
        while (largest > 0 && !rbc_any(RBC_AT(scores + k) == largest))
            k += RBC_LANES;
        while (largest > 0 && scores[k] != largest)
            k++;
        return largest > 0 ? k : -1;
    }
    rbc_lanes best = rbc_spread(0);
    rbc_lanes where = rbc_spread(-1);
    rbc_lanes position = {0, 1, 2, 3};
    for (int k = 0; k < count; k += RBC_LANES) {
        rbc_mask better = RBC_AT(scores + k) > best;
        best = rbc_select(better, RBC_AT(scores + k), best);
        where = rbc_select(better, position, where);
        position += RBC_LANES;
    }
    return (int)rbc_largest_of(rbc_select(best == rbc_largest_of(best), where, rbc_spread(-1)));
}

typedef struct {
    int entering; /* -1 if the step passes the cutoff */
    int flip_count;
    int *flips; /* columns that go all the way to their other bound first */
} ratio_choice;

typedef struct {
    double score;
    int k;
} breakpoint;

static int highest_score_first(const void *one, const void *other)
{
    const breakpoint *a = one, *b = other;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return a->k - b->k;
}

/* Writes the positions of the positive scores, highest first, and then -1. False without memory. */
__attribute__((noinline)) static bool sort_breakpoints(rbc_search *search, const double *scores,
                                                       int count, int *order)
{
    rbc_arena_mark mark = search->scratch.at;
    breakpoint *points = RBC_TAKE(&search->scratch, breakpoint, count);
    if (!points)
        return false;
    int listed = 0;
    for (int k = 0; k < count; k++)
        if (scores[k] > 0)
            points[listed++] = (breakpoint){scores[k], k};
    qsort(points, listed, sizeof *points, highest_score_first);
    for (int p = 0; p < listed; p++)
        order[p] = points[p].k;
    order[listed] = -1;
    search->work += count + 100 * (int64_t)listed;
    rbc_arena_release(&search->scratch, mark);
    return true;
}

/* Walks the duals along `step`'s row, past each column whose whole range is not enough. */
RBC_INLINE void test_ratios(rbc_search *search, const rbc_node *node, const double *row,
                            double distance, double cutoff, double *scores, rbc_dual_step *step,
                            ratio_choice *choice)
{
    for (int k = 0; k < node->stride; k += RBC_LANES) {
        rbc_lanes pull = step->sign * RBC_AT(row + k);
        rbc_mask helps = (pull > RBC_SMALLEST_PIVOT) & (RBC_AT(node->range + k) > 0);
        RBC_AT(scores + k) = rbc_where(helps, pull / (RBC_AT(node->reduced + k) + node->tie));
    }
    double room = cutoff - node->objective;
    choice->entering = -1;
    choice->flip_count = 0;
    step->length = 0;
    for (bool is_sorted = false;;) {
        int *next = choice->flips + choice->flip_count;
        if (choice->flip_count == FEW_FLIPS)
            is_sorted = sort_breakpoints(search, scores, node->stride, next);
        if (!is_sorted) {
            *next = largest_at(scores, node->stride);
            search->work += node->stride / 2;
        }
        int k = *next;
        if (k < 0) {
            step->length = INFINITY;
            return;
        }
        double pull = step->sign * row[k];
        double length = node->reduced[k] / pull;
        room -= (length - step->length) * distance;
        step->length = length;
        if (room < 0)
            return;
        distance -= pull * node->range[k];
        if (distance <= FEASIBILITY) {
            choice->entering = k;
            return;
        }
        scores[k] = 0;
        choice->flip_count++;
    }
}

/* What a flip does to everything but the tableau and the basic values. */
RBC_INLINE void turn_around(rbc_node *node, int k)
{
    node->objective += node->range[k] * node->reduced[k];
    node->reduced[k] = -node->reduced[k];
    node->direction[k] = -node->direction[k];
}

/* How far nonbasic k moves as the step's variable goes to its bound. */
RBC_INLINE double primal_step(const rbc_node *node, const rbc_dual_step *step, double inverse)
{
    const double *bounds = step->sign > 0 ? node->lower : node->upper;
    return (bounds[rbc_slot(node->basic[step->row])] - node->value[step->row]) * inverse;
}

/* Likewise for a pivot that swaps the step's variable for nonbasic k. `factor` times `row` is the
 * step's row over minus the pivot, whose inverse is given. */
RBC_INLINE void exchange(rbc_node *node, const rbc_dual_step *step, int k, const double *row,
                         double factor, double inverse, double distance)
{
    int32_t leaving = node->basic[step->row];
    int32_t entering = node->nonbasic[k];
    double rate = node->reduced[k];
    for (int j = 0; j < node->stride; j += RBC_LANES) {
        rbc_lanes reduced = RBC_AT(node->reduced + j) + rate * factor * RBC_AT(row + j);
        RBC_AT(node->reduced + j) = rbc_where(reduced > 0, reduced);
    }
    double direction = node->direction[k];
    node->reduced[k] = rate * (step->sign * inverse);
    node->objective += rate * distance;
    node->value[step->row] =
        (direction > 0 ? node->lower : node->upper)[rbc_slot(entering)] + direction * distance;
    node->basic[step->row] = entering;
    node->nonbasic[k] = leaving;
    node->direction[k] = step->sign;
    node->range[k] = node->upper[rbc_slot(leaving)] - node->lower[rbc_slot(leaving)];
}

RBC_INLINE void flip_tableau(rbc_node *node, int k)
{
    double range = node->range[k];
    for (int i = 0; i < node->rows; i++) {
        double *entry = rbc_node_row(node, i) + k;
        node->value[i] += range * *entry;
        *entry = -*entry;
    }
    turn_around(node, k);
}

/* Returns how many rows changed. */
RBC_INLINE int pivot_tableau(rbc_node *node, const rbc_dual_step *step, int k,
                             double *restrict factors, int32_t *restrict listed)
{
    const int stride = node->stride;
    const int rows = node->rows;
    double *pivot_row = rbc_node_row(node, step->row);
    double inverse = 1 / pivot_row[k];
    double distance = primal_step(node, step, inverse);
    double own_factor = step->sign * inverse;
    double direction = node->direction[k];
    for (int j = 0; j < stride; j += RBC_LANES) {
        RBC_AT(factors + j) = -inverse * RBC_AT(pivot_row + j);
        RBC_AT(pivot_row + j) = direction * RBC_AT(factors + j);
    }

    int changed = 0;
    pivot_row[k] = 0;
    for (int i = 0; i < rows; i++) {
        double *entry = rbc_node_row(node, i) + k;
        listed[changed] = i;
        changed += fabs(*entry) >= NEGLIGIBLE;
    }
    double *value = node->value;
    for (int c = 0; c < changed; c++) {
        double *row = rbc_node_row(node, listed[c]);
        double entry = row[k];
        rbc_add_multiple(row, entry, factors, stride);
        row[k] = entry * own_factor;
        value[listed[c]] += entry * distance;
    }
    pivot_row[k] = direction * own_factor;
    exchange(node, step, k, factors, 1, inverse, distance);
    return changed;
}

/* False if the basis has become singular. */
RBC_INLINE bool pivot_revised(rbc_revised *revised, const rbc_dual_step *step,
                              const ratio_choice *choice)
{
    rbc_node *node = revised->node;
    int k = choice->entering;
    if (!rbc_revised_column(revised, step->row, k))
        return node->lu->updates > 0 && rbc_revised_refactorise(revised);
    rbc_revised_flip(revised, choice->flips, choice->flip_count);
    for (int f = 0; f < choice->flip_count; f++)
        turn_around(node, choice->flips[f]);
    double inverse = 1 / revised->row[k];
    double distance = primal_step(node, step, inverse);
    if (!rbc_revised_pivot(revised, step->row, k, distance))
        return false;
    exchange(node, step, k, revised->row, -inverse, inverse, distance);
    return !rbc_lu_is_worn(node->lu) || rbc_revised_refactorise(revised);
}

/* The row's only column with a positive entry, or -1. */
static int sole_provider(const rbc_node *node, int row)
{
    int found = -1;
    for (int k = 0; k < node->width; k++) {
        if (rbc_node_row(node, row)[k] > 0 && found >= 0)
            return -1;
        found = rbc_node_row(node, row)[k] > 0 ? k : found;
    }
    return found;
}

RBC_VECTORISED void rbc_node_crash_totals(rbc_search *search, rbc_node *node)
{
    const rbc_problem *problem = node->problem;
    if (!problem->has_totals || !node->tableau)
        return;
    rbc_arena_mark mark = search->arena.at;
    double *scratch = RBC_TAKE(&search->arena, double, node->stride);
    int32_t *listed = RBC_TAKE(&search->arena, int32_t, node->rows);
    int first = problem->constraints - 2 * search->program.totals;
    for (int i = problem->constraints - 1; i >= 0 && i >= first && !search->arena.failed; i--) {
        int k = sole_provider(node, i);
        if (k >= 0 && node->nonbasic[k] >= 0 && node->range[k] > 0 &&
            problem->origin[node->nonbasic[k]] >= search->program.columns)
            pivot_tableau(node, &(rbc_dual_step){i, 1, 0}, k, scratch, listed);
        search->work += node->stride;
    }
    rbc_arena_release(&search->arena, mark);
}

/* A cutoff is passed only by a margin that neither rounding nor perturbation can explain. */
RBC_INLINE double with_margin(const rbc_node *node, double cutoff)
{
    return cutoff + 1e-6 + 1e-10 * fabs(cutoff) + 2 * node->free_cost;
}

/* `revised` is NULL for a stored tableau. */
RBC_INLINE rbc_lp_result iterate(rbc_search *search, rbc_node *node, rbc_revised *revised,
                                 double cutoff, rbc_dual_step *step)
{
    double *scratch = RBC_TAKE(&search->scratch, double, node->stride);
    int32_t *listed = RBC_TAKE(&search->scratch, int32_t, node->rows);
    double *lengths = revised ? node->weight : NULL;
    if (!revised && node->stride >= RBC_LONG)
        lengths = RBC_TAKE_ZEROS(&search->scratch, double, node->rows);
    ratio_choice choice = {.flips = RBC_TAKE(&search->scratch, int, node->stride + 1)};
    int left = search->scratch.failed ? 0 : MOST_PIVOTS + MOST_PIVOTS_PER_ROW * node->rows;
    for (; left > 0 && !rbc_search_halted(search); left--) {
        double distance = 0;
        step->row = node->objective > cutoff
                        ? -1
                        : choose_leaving(node, lengths, listed, &step->sign, &distance);
        if (step->row < 0)
            return node->objective > cutoff ? RBC_LP_BEYOND : RBC_LP_OPTIMAL;
        const double *row =
            revised ? rbc_revised_row(revised, step->row) : rbc_node_row(node, step->row);
        test_ratios(search, node, row, distance, cutoff, scratch, step, &choice);
        search->work += 30 + 3 * node->rows;
        if (choice.entering < 0)
            return RBC_LP_BEYOND;
        rbc_search_count(search, RBC_PIVOTS, 1);
        if (revised) {
            if (!pivot_revised(revised, step, &choice))
                break;
            continue;
        }
        for (int f = 0; f < choice.flip_count; f++)
            flip_tableau(node, choice.flips[f]);
        int changed = pivot_tableau(node, step, choice.entering, scratch, listed);
        listed[changed] = step->row;
        for (int c = 0; lengths && c <= changed; c++)
            lengths[listed[c]] = 0;
        search->work += (int64_t)(changed + 2) * (node->stride + 16) / 8;
    }
    return RBC_LP_STUCK;
}

RBC_VECTORISED rbc_lp_result rbc_node_solve(rbc_search *search, rbc_node *node, double cutoff,
                                            rbc_dual_step *step)
{
    rbc_search_uses(search, node->tableau ? RBC_DENSE_TREE : RBC_SPARSE_TREE);
    rbc_search_count(search, RBC_LP_SOLVES, 1);
    rbc_arena_mark mark = search->scratch.at;
    rbc_lp_result result = RBC_LP_STUCK;
    rbc_revised revised;
    if (node->tableau)
        result = iterate(search, node, NULL, with_margin(node, cutoff), step);
    else if (rbc_revised_begin(&revised, search, node))
        result = iterate(search, node, &revised, with_margin(node, cutoff), step);
    rbc_search_release_scratch(search, mark);
    return result;
}
