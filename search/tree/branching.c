#include "search/tree/branching.h"

#include "search/lp/debug_solution.h"
#include "search/presolve/propagate.h"

#include <string.h>

#define MOST_SAMPLES 12 /* of a pseudocost; older ones fade */
#define LEAST_GAIN 1e-3 /* of the price, so that a product of gains is not 0 */

/* Scores on scales of their own: totals come first, then branches with a side refuted at once. */
#define TOTAL_SCORE 1e250
#define FORCED_SCORE 1e100

#define PAYING_PROPAGATION 0.3 /* of the nodes, cut off */
enum { USUAL_SWEEPS = 2, LEAST_NODES = 32, TRIAL_INTERVAL = 256, NODE_MEMORY = 1000 };

enum { MOST_WEIGHED = 8 }; /* more hardly shrink the tree */

static bool is_total(const rbc_search *search, const rbc_node *node, int j)
{
    return node->problem->origin[j] >= search->program.columns;
}

/* The least that one pivot adds to the cost per unit that the row's variable moves: down, up. */
RBC_INLINE void first_pivot_rates(const rbc_node *node, const double *row,
                                  const double *inverse_reduced, double rates[2])
{
    rbc_lanes down = rbc_spread(0);
    rbc_lanes up = rbc_spread(0);
    for (int k = 0; k < node->stride; k += RBC_LANES) {
        rbc_lanes entry = RBC_AT(row + k);
        rbc_lanes ease =
            rbc_where(rbc_abs(entry) > RBC_SMALLEST_PIVOT, entry * RBC_AT(inverse_reduced + k));
        down = rbc_larger(down, -ease);
        up = rbc_larger(up, ease);
    }
    rates[0] = 1 / rbc_largest_of(down);
    rates[1] = 1 / rbc_largest_of(up);
}

RBC_INLINE void invert_reduced(const rbc_node *node, double *inverse)
{
    for (int k = 0; k < node->stride; k += RBC_LANES)
        RBC_AT(inverse + k) =
            rbc_where(RBC_AT(node->range + k) > 0, 1 / (RBC_AT(node->reduced + k) + node->tie));
}

RBC_INLINE int list_fractional(const rbc_node *node, int32_t *restrict listed)
{
    int count = 0, levels = node->problem->levels;
    for (int i = 0; i < node->rows; i++) {
        listed[count] = i;
        count += (node->basic[i] >= levels) & (rbc_node_fractionality(node, i) >= RBC_INTEGRALITY);
    }
    return count;
}

/* Fills in the branch on row i, and returns how good it looks. */
RBC_INLINE double weigh(rbc_search *search, const rbc_node *node, int i, double room,
                        const double *inverse_reduced, rbc_branch *branch)
{
    const float *parameters = search->tuning.parameters;
    int32_t j = node->basic[i];
    double split = floor(node->value[i]);
    double fraction = node->value[i] - split;
    *branch = (rbc_branch){j, i, split, .distance = {fraction, 1 - fraction}};
    rbc_arena_mark mark = search->arena.at;
    const double *row = rbc_node_get_row(search, node, i);
    if (row)
        first_pivot_rates(node, row, inverse_reduced, branch->penalty);
    rbc_arena_release(&search->arena, mark);

    const rbc_pseudocost *history = &search->tuning.pseudocosts[node->problem->origin[j]];
    double expected[2];
    for (int up = 0; up < 2; up++) {
        branch->penalty[up] *= branch->distance[up];
        double usual = history->gain[up] * (1 + branch->distance[up]) / 2;
        expected[up] =
            rbc_min(branch->penalty[up], room) + parameters[RBC_HISTORY] * rbc_min(usual, room);
    }
    branch->up_first = (parameters[RBC_ALWAYS_UP] != 0) | (expected[1] < expected[0]);
    double dearness = node->problem->price[j] + 1;
    double weights[] = {1, sqrt(dearness), dearness};
    double least = 1e-6 * rbc_min(room, node->objective + 1);
    double score =
        (expected[0] + least) * (expected[1] + least) * weights[(int)parameters[RBC_PRICE_WEIGHT]];
    /* A side that is refuted at once costs no node. */
    double forced =
        FORCED_SCORE * (1 + rbc_min(FORCED_SCORE, rbc_min(branch->penalty[0], branch->penalty[1])));
    if (is_total(search, node, j))
        return TOTAL_SCORE * (1 + node->problem->origin[j] - search->program.columns);
    return score + forced * (rbc_max(branch->penalty[0], branch->penalty[1]) > room);
}

RBC_VECTORISED void rbc_branch_set_penalties(rbc_search *search, const rbc_node *node,
                                             rbc_branch *branch)
{
    double *inverse_reduced = RBC_TAKE(&search->arena, double, node->stride);
    const double *row = rbc_node_get_row(search, node, branch->row);
    if (!inverse_reduced || !row)
        return;
    invert_reduced(node, inverse_reduced);
    first_pivot_rates(node, row, inverse_reduced, branch->penalty);
    for (int up = 0; up < 2; up++)
        branch->penalty[up] *= branch->distance[up];
}

/* A column without pseudocosts is taken to cost its price. */
static double promise(const rbc_search *search, const rbc_node *node, int i)
{
    int32_t j = node->basic[i];
    if (is_total(search, node, j))
        return INFINITY;
    double price = node->problem->price[j] + 1;
    const rbc_pseudocost *history = &search->tuning.pseudocosts[node->problem->origin[j]];
    double fraction = node->value[i] - floor(node->value[i]);
    double score = sqrt(price) * (1 + fraction) * (2 - fraction);
    for (int up = 0; up < 2; up++)
        score *= history->samples[up] > 0 ? history->gain[up] + LEAST_GAIN * price : price;
    return score;
}

/* Where each row has to be computed, only the few most promising are weighed. */
static int keep_promising(rbc_search *search, const rbc_node *node, int32_t *listed, int count)
{
    double scores[MOST_WEIGHED + 1];
    int32_t rows[MOST_WEIGHED + 1];
    int kept = 0;
    for (int c = 0; c < count; c++) {
        double score = promise(search, node, listed[c]);
        int at = kept;
        for (; at > 0 && scores[at - 1] < score; at--) {
            scores[at] = scores[at - 1];
            rows[at] = rows[at - 1];
        }
        scores[at] = score;
        rows[at] = listed[c];
        kept += kept < MOST_WEIGHED;
    }
    memcpy(listed, rows, sizeof *rows * kept);
    search->work += 10 * (int64_t)count;
    return kept;
}

RBC_INLINE bool choose_fractional(rbc_search *search, const rbc_node *node, double room,
                                  double *inverse_reduced, rbc_branch *branch)
{
    int32_t *listed = RBC_TAKE(&search->arena, int32_t, node->rows);
    rbc_branch *candidates = RBC_TAKE(&search->arena, rbc_branch, node->rows);
    int count = search->arena.failed ? 0 : list_fractional(node, listed);
    if (count == 0)
        return false;
    if (!node->tableau)
        count = keep_promising(search, node, listed, count);
    invert_reduced(node, inverse_reduced);
    int best = 0;
    double best_score = -1;
    for (int c = 0; c < count; c++) {
        double score = weigh(search, node, listed[c], room, inverse_reduced, &candidates[c]);
        best = rbc_pick(score > best_score, c, best);
        best_score = rbc_max(score, best_score);
    }
    search->work += (int64_t)count * (12 + node->stride / 4);
    *branch = candidates[best];
    return true;
}

/* Splits on a literal of the broken clause whose columns hold the most money. */
static bool choose_literal(const rbc_node *node, const double *values, rbc_branch *branch)
{
    const rbc_clauses *clauses = &node->problem->clauses;
    double best_score = -1;
    for (int32_t c = 0; c < clauses->count; c++) {
        const rbc_literal *chosen = NULL;
        double stake = 0;
        for (int32_t l = clauses->start[c]; l < clauses->start[c + 1]; l++) {
            const rbc_literal *literal = &clauses->literals[l];
            int32_t j = literal->column;
            double value = (double)literal->value;
            double missing = literal->at_least ? value - values[j] : values[j] - value;
            if (missing < RBC_INTEGRALITY) {
                chosen = NULL;
                break;
            }
            if (literal->at_least ? node->upper[j] < value : node->lower[j] > value)
                continue;
            stake += missing * node->problem->price[j];
            chosen = chosen ? chosen : literal;
        }
        if (chosen && stake > best_score) {
            best_score = stake;
            *branch = (rbc_branch){chosen->column, -1, (double)(chosen->value - chosen->at_least),
                                   .up_first = true};
        }
    }
    return best_score >= 0;
}

static bool splits_box(const rbc_node *node, const rbc_branch *branch)
{
    return branch->split >= node->lower[branch->column] &&
           branch->split < rbc_min(node->upper[branch->column], RBC_EXACT_BELOW - 1);
}

bool rbc_branch_on_clause(rbc_search *search, const rbc_node *node, rbc_branch *branch)
{
    rbc_arena_mark mark = search->arena.at;
    double *values = RBC_TAKE(&search->arena, double, node->problem->stride);
    if (!values)
        return false;
    rbc_node_values(node, values);
    bool found = choose_literal(node, values, branch);
    search->work += 4 * (int64_t)node->problem->clauses.count;
    rbc_arena_release(&search->arena, mark);
    return found && splits_box(node, branch);
}

/* The last total is the weightiest. */
static int32_t open_total(const rbc_search *search, const rbc_node *node)
{
    const rbc_problem *problem = node->problem;
    int32_t best = -1;
    for (int32_t j = 0; problem->has_totals && j < problem->columns; j++)
        if (is_total(search, node, j) && node->lower[j] < node->upper[j] &&
            (best < 0 || problem->origin[j] > problem->origin[best]))
            best = j;
    return best;
}

/* Splits beside the whole value of column j, so that the LP's point stays in the first side. */
static bool split_beside(const rbc_node *node, int32_t j, rbc_branch *branch)
{
    double value = node->lower[j];
    for (int i = 0; i < node->rows; i++)
        value = node->basic[i] == j ? rint(node->value[i]) : value;
    for (int k = 0; k < node->width; k++)
        value = node->nonbasic[k] == j && node->direction[k] < 0 ? node->upper[j] : value;
    bool up = value > node->lower[j];
    *branch = (rbc_branch){j, -1, value - up, .up_first = up};
    return splits_box(node, branch);
}

bool rbc_branch_whole(rbc_search *search, const rbc_node *node, rbc_branch *branch)
{
    int32_t total = open_total(search, node);
    if (total >= 0)
        return split_beside(node, total, branch);
    for (int i = 0; i < node->rows; i++) {
        int32_t j = node->basic[i];
        if (j >= 0 && node->problem->price[j] > 0 && rint(node->value[i]) > node->lower[j])
            return split_beside(node, j, branch);
    }
    return false;
}

int rbc_branch_on_open(const rbc_search *search, const rbc_node *node, rbc_branch *branch)
{
    const rbc_problem *problem = node->problem;
    int open = 0, chosen = -1;
    for (int j = problem->levels; j < problem->columns; j++) {
        if (node->lower[j] < node->upper[j] &&
            problem->origin[j] < search->program.component_columns) {
            open++;
            chosen = j;
        }
    }
    return open == 0 || split_beside(node, chosen, branch) ? open : -1;
}

RBC_VECTORISED bool rbc_branch_choose(rbc_search *search, const rbc_node *node, double cutoff,
                                      rbc_branch *branch)
{
    if (node->problem->clauses.count > 0 && rbc_branch_on_clause(search, node, branch))
        return true;
    rbc_arena_mark mark = search->arena.at;
    double *scratch = RBC_TAKE(&search->arena, double, node->stride);
    double room = rbc_max(rbc_min(cutoff - node->objective, 1e50), 0) + 1e-6;
    bool found = scratch && choose_fractional(search, node, room, scratch, branch);
    rbc_arena_release(&search->arena, mark);
    /* Once all totals are fixed the cost is all but known, and only a point has to be found. */
    bool is_forced = found && rbc_max(branch->penalty[0], branch->penalty[1]) > room;
    int32_t total = found && !is_forced && !is_total(search, node, branch->column)
                        ? open_total(search, node)
                        : -1;
    if (total >= 0)
        return split_beside(node, total, branch);
    return found && splits_box(node, branch);
}

/* Where propagation does not pay, it is still tried now and then, in case that changes. */
static int sweeps_for_node(rbc_search *search)
{
    rbc_measurements *measured = &search->tuning.measured;
    int sweeps = (int)search->tuning.parameters[RBC_FOLLOW_ROWS];
    if (sweeps > 0 || !rbc_search_may(search, RBC_USE_PROPAGATION))
        return rbc_search_may(search, RBC_USE_PROPAGATION) ? sweeps : 0;
    if (measured->propagated.samples >= LEAST_NODES &&
        measured->propagated.mean < PAYING_PROPAGATION && ++measured->unpropagated < TRIAL_INTERVAL)
        return 0;
    measured->unpropagated = 0;
    return USUAL_SWEEPS;
}

/* Whether the box leaves out the LP's value of a column other than the one just branched on. */
static bool cuts_off_point(const rbc_node *node, const rbc_box *box, int branched)
{
    for (int i = 0; i < node->rows; i++) {
        int32_t j = node->basic[i];
        if (j >= 0 && j != branched &&
            rbc_max(box->lower[j] - node->value[i], node->value[i] - box->upper[j]) >
                RBC_INTEGRALITY)
            return true;
    }
    return false;
}

static bool follow_bounds(rbc_search *search, rbc_node *node, int branched, int sweeps)
{
    const rbc_problem *problem = node->problem;
    rbc_arena_mark mark = search->arena.at;
    double *bounds = RBC_TAKE(&search->arena, double, 2 * problem->stride);
    if (!bounds)
        return true;
    rbc_box box = {bounds, bounds + problem->stride, .settled = node->settled};
    memcpy(box.lower, node->lower, sizeof(double) * problem->stride);
    memcpy(box.upper, node->upper, sizeof(double) * problem->stride);
    bool held = rbc_debug_solution_in_node(search, node);
    /* A count takes its place by a clause, the last place bars the others by a row, and those
     * bar their counts by clauses again. */
    bool possible = search->program.kinds_row < 0 || rbc_propagate_clauses(search, problem, &box);
    for (int sweep = 0; possible && sweep < sweeps; sweep++)
        possible = rbc_propagate_rows(search, problem, &box);
    if (possible && problem->clauses.count > 0)
        possible = rbc_propagate_clauses(search, problem, &box);
    if (sweeps > 0)
        rbc_trend_add(&search->tuning.measured.propagated,
                      !possible || (box.changes > 0 && cuts_off_point(node, &box, branched)),
                      NODE_MEMORY);
    if (possible && box.changes > 0)
        rbc_node_narrow_all(node, box.lower, box.upper);
    RBC_ASSERT_IF(held && rbc_debug_solution_is_wanted(search),
                  possible && rbc_debug_solution_in_node(search, node));
    node->settled = box.settled;
    rbc_arena_release(&search->arena, mark);
    return possible;
}

bool rbc_branch_take(rbc_search *search, rbc_node *node, const rbc_branch *branch, bool up)
{
    int j = branch->column;
    assert(branch->split == floor(branch->split));
    if (j < node->problem->levels && up) /* only a clause splits one, whose switch is off */
        return false;
    rbc_search_count(search, RBC_TOTAL_BRANCHES, is_total(search, node, j));
    node->settled &= ~(up ? node->problem->consumes : node->problem->provides)[j];
    double lower = up ? branch->split + 1 : node->lower[j];
    double upper = up ? node->upper[j] : branch->split;
    assert(node->lower[j] <= lower && lower <= upper && upper <= node->upper[j]);
    if (branch->row >= 0) { /* no nonbasic has to follow a basic column's bounds */
        node->lower[j] = lower;
        node->upper[j] = upper;
    } else {
        rbc_node_narrow(node, j, lower, upper);
    }
    int sweeps = sweeps_for_node(search);
    return (node->problem->clauses.count == 0 && sweeps == 0) ||
           follow_bounds(search, node, j, sweeps);
}

void rbc_branch_learn(rbc_search *search, const rbc_node *node, const rbc_branch *branch, bool up,
                      double gain)
{
    if (branch->row < 0 || !(gain < 1e30))
        return;
    if (search->program.totals > 0 && !node->problem->has_totals &&
        node->problem->price[branch->column] > 0)
        rbc_trend_add(&search->tuning.measured.flat, gain < 1e-3 + 1e-9 * node->objective,
                      NODE_MEMORY);
    rbc_pseudocost *history = &search->tuning.pseudocosts[node->problem->origin[branch->column]];
    if (history->samples[up] < MOST_SAMPLES)
        history->samples[up]++;
    float rate = (float)(rbc_max(gain, 0) / rbc_max(branch->distance[up], 1));
    history->gain[up] += (rate - history->gain[up]) / history->samples[up];
}

bool rbc_branch_offer(rbc_search *search, const rbc_node *node)
{
    return rbc_node_nearest_point(search, node) && rbc_search_offer(search);
}
