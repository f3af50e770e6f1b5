/* The dual simplex method with long steps, on a node's dense tableau. */
#include "search/lp/node.h"

#define FEASIBILITY 1e-9
#define NEGLIGIBLE 1e-13

enum { MOST_FLIPS = 32 };

RBC_INLINE double outside_by(const rbc_node *node, int i)
{
    int32_t slot = rbc_slot(node->basic[i]);
    return rbc_max(node->lower[slot] - node->value[i], node->value[i] - node->upper[slot]);
}

/* The row that is furthest outside its bounds for its length, or -1 if none is. Here and below,
 * a list built without branches saves the mispredictions that would dominate so short a loop. */
RBC_INLINE int choose_leaving(const rbc_node *node, int32_t *restrict listed, double *sign,
                              double *distance)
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
        const double *row = rbc_node_row(node, listed[c]);
        double outside = outside_by(node, listed[c]);
        double score = outside * outside / (rbc_dot(row, row, node->stride) + 1);
        best += (listed[c] - best) & -(score > best_score);
        best_score = rbc_max(score, best_score);
    }
    *sign = copysign(1, node->lower[rbc_slot(node->basic[best])] - node->value[best]);
    *distance = outside_by(node, best);
    return best;
}

/* The position of the largest positive entry, or -1. */
RBC_INLINE int largest_at(const double *scores, int count)
{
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
    int flips[MOST_FLIPS]; /* columns that go all the way to their other bound first */
} ratio_choice;

/* Walks the duals along `step`'s row, past each column whose whole range is not enough. */
RBC_INLINE void test_ratios(const rbc_node *node, double distance, double cutoff, double *scores,
                            rbc_dual_step *step, ratio_choice *choice)
{
    const double *row = rbc_node_row(node, step->row);
    for (int k = 0; k < node->stride; k += RBC_LANES) {
        rbc_lanes pull = step->sign * RBC_AT(row + k);
        rbc_mask helps = (pull > RBC_SMALLEST_PIVOT) & (RBC_AT(node->range + k) > 0);
        RBC_AT(scores + k) = rbc_where(helps, pull / (RBC_AT(node->reduced + k) + node->tie));
    }
    double room = cutoff - node->objective;
    choice->entering = -1;
    choice->flip_count = 0;
    step->length = 0;
    for (;;) {
        int k = largest_at(scores, node->stride);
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
        if (distance <= FEASIBILITY || choice->flip_count == MOST_FLIPS) {
            choice->entering = k;
            return;
        }
        scores[k] = 0;
        choice->flips[choice->flip_count++] = k;
    }
}

RBC_INLINE void flip(rbc_node *node, int k)
{
    double range = node->range[k];
    for (int i = 0; i < node->rows; i++) {
        double *entry = rbc_node_row(node, i) + k;
        node->value[i] += range * *entry;
        *entry = -*entry;
    }
    node->objective += range * node->reduced[k];
    node->reduced[k] = -node->reduced[k];
    node->direction[k] = -node->direction[k];
}

/* Swaps row r's variable for column k's. Returns how many rows changed. */
RBC_INLINE int pivot(rbc_node *node, int r, int k, double sign, double *restrict factors,
                     int32_t *restrict listed)
{
    const int stride = node->stride;
    const int rows = node->rows;
    int32_t leaving = node->basic[r];
    int32_t entering = node->nonbasic[k];
    double *pivot_row = rbc_node_row(node, r);
    double inverse = 1 / pivot_row[k];
    double bound = sign > 0 ? node->lower[rbc_slot(leaving)] : node->upper[rbc_slot(leaving)];
    double distance = (bound - node->value[r]) * inverse;
    double range = node->upper[rbc_slot(leaving)] - node->lower[rbc_slot(leaving)];
    double own_factor = sign * inverse;
    for (int j = 0; j < stride; j += RBC_LANES)
        RBC_AT(factors + j) = -inverse * RBC_AT(pivot_row + j);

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
    double rate = node->reduced[k];
    double direction = node->direction[k];
    for (int j = 0; j < stride; j += RBC_LANES) {
        rbc_lanes reduced = RBC_AT(node->reduced + j) + rate * RBC_AT(factors + j);
        RBC_AT(node->reduced + j) = rbc_where(reduced > 0, reduced);
        RBC_AT(pivot_row + j) = direction * RBC_AT(factors + j);
    }
    node->reduced[k] = rate * own_factor;
    node->objective += rate * distance;
    pivot_row[k] = direction * own_factor;
    value[r] =
        (direction > 0 ? node->lower : node->upper)[rbc_slot(entering)] + direction * distance;
    node->basic[r] = entering;
    node->nonbasic[k] = leaving;
    node->direction[k] = sign;
    node->range[k] = range;
    return changed;
}

/* A cutoff is passed only by a margin that rounding cannot explain. */
RBC_INLINE double with_margin(double cutoff)
{
    return cutoff + 1e-6 + 1e-10 * fabs(cutoff);
}

RBC_VECTORISED rbc_lp_result rbc_node_solve(rbc_search *search, rbc_node *node, double cutoff,
                                            rbc_dual_step *step)
{
    rbc_arena_mark mark = search->arena.at;
    double *scratch = RBC_TAKE(&search->arena, double, node->stride);
    int32_t *listed = RBC_TAKE(&search->arena, int32_t, node->rows);
    rbc_lp_result result = RBC_LP_STUCK;
    rbc_search_uses(search, RBC_DENSE_TREE);
    rbc_search_count(search, RBC_LP_SOLVES, 1);
    cutoff = with_margin(cutoff);
    for (int left = 200 + 20 * node->rows; left > 0 && !rbc_search_halted(search); left--) {
        double distance = 0;
        step->row =
            node->objective > cutoff ? -1 : choose_leaving(node, listed, &step->sign, &distance);
        if (step->row < 0) {
            result = node->objective > cutoff ? RBC_LP_BEYOND : RBC_LP_OPTIMAL;
            break;
        }
        ratio_choice choice;
        test_ratios(node, distance, cutoff, scratch, step, &choice);
        search->work += 30 + 3 * node->rows + (1 + choice.flip_count) * node->stride / 2;
        if (choice.entering < 0) {
            result = RBC_LP_BEYOND;
            break;
        }
        for (int f = 0; f < choice.flip_count; f++)
            flip(node, choice.flips[f]);
        rbc_search_count(search, RBC_PIVOTS, 1);
        int changed = pivot(node, step->row, choice.entering, step->sign, scratch, listed);
        search->work += (int64_t)(changed + 2) * (node->stride + 16) / 8;
    }
    rbc_arena_release(&search->arena, mark);
    return result;
}
