#include "search/lp/node.h"

#include <string.h>

#define TIE 1e-14            /* of the highest price */
#define PERTURBATION 0x1p-37 /* of a price */
#define LEAST_FREE_COST 1e-3 /* costs are whole, so a bound that loses this much is as good */

enum { MANY_FREE_COLUMNS = 24 }; /* fewer have too few ties to stall on */

/* The part of a node's block that holds its tableau, or what stands in for it. */
RBC_INLINE size_t tableau_doubles(const rbc_node *node)
{
    return node->problem->matrix
               ? (size_t)node->row_room * node->stride
               : (size_t)rbc_padded(node->row_room + (int)(sizeof(rbc_lu) / sizeof(double)) + 1);
}

RBC_INLINE void lay_out(rbc_node *node, double *block)
{
    int columns = node->problem->stride + RBC_LANES;
    if (node->problem->matrix) {
        node->tableau = block;
    } else {
        node->weight = block;
        node->lu = (rbc_lu *)(block + node->row_room);
    }
    node->reduced = block + tableau_doubles(node);
    node->direction = node->reduced + node->stride;
    node->range = node->direction + node->stride;
    node->lower = node->range + node->stride + RBC_LANES;
    node->upper = node->lower + columns;
    node->value = node->upper + node->problem->stride;
    node->basic = (int32_t *)(node->value + node->row_room);
    node->nonbasic = node->basic + node->row_room;
}

RBC_INLINE bool allocate(rbc_search *search, rbc_node *node)
{
    size_t doubles = tableau_doubles(node) + 3 * (size_t)node->stride + node->row_room +
                     2 * (size_t)(node->problem->stride + RBC_LANES);
    node->bytes = sizeof(double) * doubles + sizeof(int32_t) * (node->row_room + node->stride);
    double *block = rbc_arena_take(&search->arena, node->bytes);
    if (!block)
        return false;
    lay_out(node, block);
    search->work += 20 + (int64_t)node->bytes / 40;
    return true;
}

RBC_INLINE void start_row(rbc_node *node, int i)
{
    const rbc_problem *problem = node->problem;
    node->basic[i] = ~i;
    if (!node->tableau) {
        node->weight[i] = 1;
        node->value[i] = 0; /* until the solve */
        return;
    }
    const double *from = rbc_problem_row(problem, i);
    double *to = rbc_node_row(node, i);
    double scale = problem->scale[i];
    for (int j = 0; j < node->stride; j += RBC_LANES)
        RBC_AT(to + j) = scale * RBC_AT(from + j);
    node->value[i] = scale * (rbc_dot(from, problem->lower, node->stride) - problem->need[i]);
}

/* They come first, among the levels and among the others. */
static int count_free_columns(const rbc_problem *problem)
{
    int count = 0;
    for (int j = 0; j < problem->levels && problem->price[j] == 0; j++)
        count++;
    for (int j = problem->levels; j < problem->columns && problem->price[j] == 0; j++)
        count++;
    return count;
}

RBC_VECTORISED void rbc_node_perturbed_prices(const rbc_node *node, double *prices)
{
    const double golden_ratio = 0.6180339887; /* whose multiples spread most evenly */
    const rbc_problem *problem = node->problem;
    double share = node->free_cost > 0 ? node->free_cost / count_free_columns(problem) : 0;
    for (int j = 0; j < problem->stride; j += RBC_LANES) {
        rbc_lanes turn = (j + (rbc_lanes){0, 1, 2, 3}) * golden_ratio;
        rbc_lanes spread = 1.5 + (turn - rbc_nearest(turn)); /* from 1 to 2 */
        rbc_lanes price = RBC_AT(problem->price + j);
        RBC_AT(prices + j) = price * (1 - PERTURBATION * spread);
        if (share > 0 && problem->price[j] == 0) {
            rbc_lanes upper = RBC_AT(problem->upper + j);
            RBC_AT(prices + j) +=
                rbc_where((price == 0) & (upper >= 1), share * spread / (2 * upper));
        }
    }
}

RBC_VECTORISED bool rbc_node_start(rbc_search *search, const rbc_problem *problem, rbc_node *node)
{
    *node = (rbc_node){.problem = problem,
                       .rows = problem->rows,
                       .row_room = problem->row_room,
                       .width = problem->columns,
                       .stride = problem->stride};
    if (!allocate(search, node))
        return false;
    node->lower[-1] = 0;
    node->upper[-1] = INFINITY;
    for (int j = 0; j < node->stride; j += RBC_LANES) {
        RBC_AT(node->direction + j) = rbc_spread(1);
        RBC_AT(node->lower + j) = RBC_AT(problem->lower + j);
        RBC_AT(node->upper + j) = RBC_AT(problem->upper + j);
        RBC_AT(node->range + j) = RBC_AT(problem->upper + j) - RBC_AT(problem->lower + j);
        for (int lane = 0; lane < RBC_LANES; lane++)
            node->nonbasic[j + lane] = j + lane;
    }
    for (int i = 0; i < node->rows; i++)
        start_row(node, i);
    if (node->lu)
        node->lu->factors = NULL;
    node->objective = rbc_dot(problem->price, problem->lower, node->stride);
    double highest = rbc_problem_highest_price(problem);
    node->tie = TIE * rbc_max(1, highest);
    if (count_free_columns(problem) >= MANY_FREE_COLUMNS &&
        rbc_search_may(search, RBC_USE_PERTURBATION))
        node->free_cost = rbc_max(LEAST_FREE_COST, PERTURBATION * highest);
    rbc_node_perturbed_prices(node, node->reduced);
    return true;
}

/* Everything but the bounds, whose layout follows `problem`. */
RBC_INLINE bool copy_tableau(rbc_search *search, const rbc_node *from, const rbc_problem *problem,
                             rbc_node *node)
{
    int32_t *source = RBC_TAKE(&search->arena, int32_t, from->width + from->rows + 2);
    if (!source)
        return false;
    int width = 0;
    for (int k = 0; k < from->width; k++) {
        source[width] = k;
        width += from->range[k] > 0;
    }
    int32_t *kept = source + width;
    int rows = 0;
    for (int i = 0; i < from->rows; i++) {
        kept[rows] = i;
        rows += ~from->basic[i] < problem->constraints || !from->tableau;
    }
    *node = *from;
    node->problem = problem;
    node->width = width;
    node->stride = rbc_padded(width);
    node->rows = node->row_room = rows;
    if (!allocate(search, node))
        return false;
    bool is_one_block = from->range == from->direction + from->stride; /* a view is not */
    if (is_one_block && width == from->width && rows == from->row_room &&
        problem == from->problem) {
        memcpy(node->reduced - tableau_doubles(node), from->reduced - tableau_doubles(node),
               node->bytes);
        return true;
    }
    if (node->lu) {
        *node->lu = *from->lu;
        memcpy(node->weight, from->weight, sizeof *node->weight * rows);
    }
    for (int i = 0; i < rows; i++) {
        if (node->tableau)
            rbc_gather(rbc_node_row(node, i), rbc_node_row(from, kept[i]), source, width);
        node->value[i] = from->value[kept[i]];
        node->basic[i] = from->basic[kept[i]];
    }
    rbc_gather(node->reduced, from->reduced, source, width);
    rbc_gather(node->direction, from->direction, source, width);
    rbc_gather(node->range, from->range, source, width);
    for (int k = 0; k < width; k++)
        node->nonbasic[k] = from->nonbasic[source[k]];
    if (problem == from->problem)
        memcpy(node->lower - 1, from->lower - 1,
               sizeof(double) * (2 * problem->stride + RBC_LANES + 1));
    return true;
}

RBC_VECTORISED bool rbc_node_copy(rbc_search *search, const rbc_node *from, rbc_node *node)
{
    return copy_tableau(search, from, from->problem, node);
}

static void move_nonbasic(rbc_node *node, int k, double distance)
{
    for (int i = 0; i < node->rows; i++)
        node->value[i] += distance * rbc_node_row(node, i)[k];
    node->objective += distance * node->reduced[k];
}

bool rbc_node_keep(rbc_arena *memory, const rbc_node *from, rbc_node *node)
{
    double *block = rbc_arena_copy(memory, from->reduced - tableau_doubles(from), from->bytes);
    if (!block)
        return false;
    *node = *from;
    lay_out(node, block);
    if (node->lu)
        node->lu->factors = NULL;
    return true;
}

void rbc_node_follow_needs(rbc_node *node, const double *old_need)
{
    const rbc_problem *problem = node->problem;
    for (int i = 0; node->tableau && i < node->rows; i++) {
        int32_t row = ~node->basic[i];
        if (row >= 0)
            node->value[i] -= problem->scale[row] * (problem->need[row] - old_need[row]);
    }
    for (int k = 0; node->tableau && k < node->width; k++) {
        int32_t row = ~node->nonbasic[k];
        if (row >= 0)
            move_nonbasic(node, k, problem->scale[row] * (problem->need[row] - old_need[row]));
    }
}

bool rbc_node_view(rbc_search *search, const rbc_node *from, rbc_node *view)
{
    *view = *from;
    view->range =
        RBC_COPY(&search->arena, from->range, from->upper + from->problem->stride - from->range);
    if (!view->range)
        return false;
    view->lower = view->range + (from->lower - from->range);
    view->upper = view->range + (from->upper - from->range);
    search->work += from->problem->stride / 2;
    return true;
}

int rbc_node_movable(const rbc_node *node)
{
    int count = 0;
    for (int j = 0; j < node->problem->columns; j++)
        count += node->lower[j] < node->upper[j];
    return count;
}

RBC_VECTORISED bool rbc_node_transfer(rbc_search *search, const rbc_node *from,
                                      rbc_problem *problem, rbc_node *node)
{
    const rbc_problem *parent = from->problem;
    assert(from->tableau && problem->parent == parent);
    int32_t *place = RBC_TAKE(&search->arena, int32_t, parent->columns);
    if (!place || !copy_tableau(search, from, problem, node))
        return false;
    for (int j = 0, k = 0; j < parent->columns; j++) {
        place[j] = k;
        k += from->lower[j] < from->upper[j];
    }
    for (int i = 0; i < node->rows; i++) {
        int32_t j = node->basic[i];
        if (j >= 0 && from->lower[j] == from->upper[j])
            return false;
        node->value[i] -= from->lower[rbc_slot(j)];
        node->basic[i] = j < 0 ? j : place[j];
    }
    for (int k = 0; k < node->width; k++)
        if (node->nonbasic[k] >= 0)
            node->nonbasic[k] = place[node->nonbasic[k]];
    node->lower[-1] = 0;
    node->upper[-1] = INFINITY;
    memcpy(node->lower, problem->lower, sizeof(double) * problem->stride);
    memcpy(node->upper, problem->upper, sizeof(double) * problem->stride);
    node->objective -= rbc_dot(parent->price, from->lower, parent->stride);
    memcpy(problem->scale, parent->scale, sizeof(double) * problem->rows);
    problem->price_step = parent->price_step;
    return true;
}

void rbc_node_measure_ranges(rbc_node *node)
{
    for (int k = 0; k < node->width; k++) {
        int32_t slot = rbc_slot(node->nonbasic[k]);
        node->range[k] = node->upper[slot] - node->lower[slot];
    }
}

/* Moves nonbasic k along with the bound that it sits at. */
static void follow_bound(rbc_node *node, int k, double lower, double upper)
{
    int32_t j = node->nonbasic[k];
    double distance = node->direction[k] > 0 ? lower - node->lower[j] : node->upper[j] - upper;
    node->range[k] = upper - lower;
    if (distance != 0 && node->tableau)
        move_nonbasic(node, k, distance);
}

void rbc_node_narrow(rbc_node *node, int column, double lower, double upper)
{
    assert(lower <= upper);
    for (int k = 0; k < node->width; k++)
        if (node->nonbasic[k] == column)
            follow_bound(node, k, lower, upper);
    node->lower[column] = lower;
    node->upper[column] = upper;
    node->settled &= ~(node->problem->provides[column] | node->problem->consumes[column]);
}

void rbc_node_narrow_all(rbc_node *node, const double *lower, const double *upper)
{
    for (int k = 0; k < node->width; k++)
        if (node->nonbasic[k] >= 0)
            follow_bound(node, k, lower[node->nonbasic[k]], upper[node->nonbasic[k]]);
    memcpy(node->lower, lower, sizeof *lower * node->problem->columns);
    memcpy(node->upper, upper, sizeof *upper * node->problem->columns);
    node->settled = 0;
}

void rbc_node_values(const rbc_node *node, double *values)
{
    memcpy(values, node->lower, sizeof *values * node->problem->stride);
    for (int k = 0; k < node->width; k++)
        if (node->direction[k] < 0)
            values[node->nonbasic[k]] = node->upper[node->nonbasic[k]];
    for (int i = 0; i < node->rows; i++)
        if (node->basic[i] >= 0)
            values[node->basic[i]] = node->value[i];
}

RBC_VECTORISED bool rbc_node_nearest_point(rbc_search *search, const rbc_node *node)
{
    const rbc_problem *problem = node->problem;
    rbc_arena_mark mark = search->arena.at;
    double *values = RBC_TAKE(&search->arena, double, problem->stride);
    if (!values)
        return false;
    rbc_node_values(node, values);
    bool countable = true;
    for (int j = 0; j < problem->stride; j += RBC_LANES) {
        countable &= !rbc_any(~(rbc_abs(RBC_AT(values + j)) < RBC_EXACT_BELOW / 4));
        RBC_AT(values + j) = rbc_nearest(RBC_AT(values + j));
    }
    if (countable)
        rbc_problem_expand(search, problem, values, search->point);
    rbc_arena_release(&search->arena, mark);
    return countable;
}

RBC_INLINE void express_in_nonbasics(const rbc_node *node, int row, double *to)
{
    const double *entries = rbc_problem_row(node->problem, row);
    double scale = node->problem->scale[row];
    for (int k = 0; k < node->stride; k++) {
        bool column = k < node->width && node->nonbasic[k] >= 0;
        to[k] = column ? scale * entries[node->nonbasic[k]] * node->direction[k] : 0;
    }
    for (int i = 0; i < node->rows; i++)
        if (node->basic[i] >= 0 && entries[node->basic[i]] != 0)
            rbc_add_multiple(to, scale * entries[node->basic[i]], rbc_node_row(node, i),
                             node->stride);
}

RBC_VECTORISED void rbc_node_add_row(rbc_search *search, rbc_node *node, int row,
                                     const double *values)
{
    const rbc_problem *problem = node->problem;
    assert(node->rows < node->row_room);
    if (node->tableau) {
        express_in_nonbasics(node, row, rbc_node_row(node, node->rows));
        search->work += (int64_t)(node->rows + 9) * node->stride / 8;
    } else {
        node->weight[node->rows] = 1;
        node->lu->factors = NULL;
    }
    node->value[node->rows] =
        problem->scale[row] *
        (rbc_row_dot(rbc_problem_entries(problem, row), values) - problem->need[row]);
    node->basic[node->rows++] = ~row;
}

void rbc_node_remove_row(rbc_node *node, int position)
{
    assert(node->basic[position] < 0);
    int last = --node->rows;
    if (node->tableau) {
        memmove(rbc_node_row(node, position), rbc_node_row(node, last),
                sizeof(double) * node->stride);
    } else {
        node->weight[position] = node->weight[last];
        node->lu->factors = NULL;
    }
    node->value[position] = node->value[last];
    node->basic[position] = node->basic[last];
}
