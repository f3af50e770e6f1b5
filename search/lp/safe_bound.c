#include "search/lp/safe_bound.h"

typedef struct {
    rbc_multiple *terms;
    int count;
    double sum, size; /* of multiplier * need, and of its magnitudes */
} combination;

RBC_INLINE void include(combination *c, const rbc_problem *problem, int row, double dual)
{
    if (!(dual > 1e-100)) /* also keeps products clear of underflow */
        return;
    double multiplier = dual * problem->scale[row];
    c->terms[c->count++] = (rbc_multiple){row, multiplier};
    c->sum += multiplier * problem->need[row];
    c->size += multiplier * fabs(problem->need[row]);
}

/* The bound from the duals after `step`; for a ray, with all prices taken as 0. Unless it is NULL,
 * `rates` gets a lower bound on each column's reduced cost. */
RBC_INLINE double bound_after(rbc_search *search, const rbc_node *node, rbc_dual_step step,
                              double *rates)
{
    const rbc_problem *problem = node->problem;
    rbc_arena_mark mark = search->arena.at;
    combination c = {.terms = RBC_TAKE(&search->arena, rbc_multiple, problem->rows + 1)};
    int32_t *listed = RBC_TAKE(&search->arena, int32_t, problem->rows + 1);
    bool moves = step.row >= 0;
    const double *along = moves ? rbc_node_get_row(search, node, step.row) : node->reduced;
    if (search->arena.failed || !along)
        return -INFINITY;
    /* The duals become weight * reduced - length * along. Of a ray, only the direction counts. */
    double weight = 1, length = 0;
    if (moves && step.length == INFINITY) {
        weight = 0;
        length = step.sign;
    } else if (moves) {
        length = step.sign * step.length;
    }
    int tight = 0;
    for (int k = 0; k < node->width; k++) {
        listed[tight] = k;
        tight += node->nonbasic[k] < 0;
    }
    for (const int32_t *k = listed; k < listed + tight; k++)
        include(&c, problem, ~node->nonbasic[*k], weight * node->reduced[*k] - length * along[*k]);
    if (moves && node->basic[step.row] < 0)
        include(&c, problem, ~node->basic[step.row], length);

    const double *sums = rbc_problem_combine(search, problem, c.terms, c.count);
    if (!sums)
        return -INFINITY;
    int dense_terms = problem->matrix ? c.count : 0;
    double rate_error = (c.count + 4) * RBC_ROUNDING;
    rbc_lanes sum = rbc_spread(0);
    rbc_lanes size = rbc_spread(0);
    for (int j = 0; j < problem->stride; j += RBC_LANES) {
        rbc_lanes price = weight * RBC_AT(problem->price + j);
        rbc_lanes rate = price - RBC_AT(sums + j);
        rbc_lanes magnitude = price + RBC_AT(sums + problem->stride + j);
        rate -= rate_error * magnitude; /* counts are never negative, so too low is safe */
        rbc_lanes least =
            rate * rbc_select(rate < 0, RBC_AT(node->upper + j), RBC_AT(node->lower + j));
        sum += least;
        size += rbc_abs(least);
        if (rates)
            RBC_AT(rates + j) = rate;
    }
    search->work += 30 + 2 * node->width + (int64_t)(dense_terms + 4) * problem->stride / 7;
    rbc_arena_release(&search->arena, mark);
    double error = (c.count + rbc_per_lane(problem->stride) + 6) * RBC_ROUNDING;
    double bound = c.sum + rbc_sum_of(sum) - error * (c.size + rbc_sum_of(size));
    return isfinite(bound) ? bound : -INFINITY;
}

static const rbc_dual_step no_step = {.row = -1};

RBC_VECTORISED double rbc_safe_bound(rbc_search *search, const rbc_node *node, double *rates)
{
    return bound_after(search, node, no_step, rates);
}

rbc_wide rbc_safe_excluded_cost(rbc_search *search, const rbc_node *node)
{
    double bound = rbc_safe_bound(search, node, NULL);
    rbc_wide excluded = node->problem->offset - 1;
    if (bound > 0)
        rbc_wide_add(excluded, rbc_whole_below(ceil(bound)), &excluded);
    return excluded < search->cutoff ? excluded : search->cutoff;
}

RBC_VECTORISED bool rbc_safe_prune(rbc_search *search, const rbc_node *node, rbc_dual_step step,
                                   double cutoff)
{
    bool ray = step.row >= 0 && step.length == INFINITY;
    return bound_after(search, node, step, NULL) > (ray ? 0 : cutoff);
}

double rbc_safe_ray(rbc_search *search, const rbc_node *node, rbc_dual_step step, double *rates)
{
    step.length = INFINITY;
    return bound_after(search, node, step, rates);
}

/* The tableau's own numbers tell at little cost which columns a proof would narrow to two
 * values or one. Trimming a wide range gains less than the proof costs. */
RBC_INLINE int list_narrowable(const rbc_node *node, double room, int32_t *restrict listed)
{
    int count = 0, levels = node->problem->levels;
    for (int k = 0; k < node->width; k++) {
        listed[count] = k;
        count +=
            (node->nonbasic[k] >= levels) & (node->reduced[k] * rbc_min(node->range[k], 2) > room);
    }
    return count;
}

/* Nonbasic k can move `range` from its bound at most. */
RBC_INLINE void narrow(rbc_node *node, int k, double range)
{
    int32_t j = node->nonbasic[k];
    if (node->direction[k] < 0) {
        node->lower[j] = node->upper[j] - range;
        node->settled &= ~node->problem->consumes[j];
    } else {
        node->upper[j] = node->lower[j] + range;
        node->settled &= ~node->problem->provides[j];
    }
    node->range[k] = range;
}

RBC_VECTORISED bool rbc_reduced_cost_fixing(rbc_search *search, rbc_node *node, double cutoff)
{
    rbc_arena_mark mark = search->arena.at;
    int32_t *listed = RBC_TAKE(&search->arena, int32_t, node->width);
    double *rates = RBC_TAKE(&search->arena, double, node->problem->stride);
    if (search->arena.failed)
        return true;
    int count = list_narrowable(node, cutoff - node->objective, listed);
    bool worthwhile = count > 0 || node->objective > cutoff;
    double bound = worthwhile ? bound_after(search, node, no_step, rates) : -INFINITY;
    double room = (cutoff - bound) * (1 + 4 * RBC_ROUNDING);
    for (int c = 0; room >= 0 && room < INFINITY && c < count; c++) {
        int k = listed[c];
        double rate = rates[node->nonbasic[k]] * node->direction[k];
        double range = floor(room / rate);
        if (rate > 0 && range < node->range[k] &&
            node->lower[node->nonbasic[k]] + range < RBC_EXACT_BELOW)
            narrow(node, k, range);
    }
    rbc_arena_release(&search->arena, mark);
    return !(bound > cutoff);
}
