#include "search/heuristics/dive.h"

#include "search/heuristics/repair.h"
#include "search/presolve/propagate.h"
#include "search/tree/branching.h"

#include <stdlib.h>

enum {
    MOST_ROUNDS = 300, /* around a cycle that loses, rounding up never ends */
    MOST_SWEEPS = 20,
    BATCH_SHARE = 8 /* one fractional column in this many is rounded at once */
};

typedef struct {
    double priority;
    double value, lower; /* before it was rounded */
    int32_t column;
} candidate;

typedef struct {
    rbc_search *search;
    rbc_node *node;
    rbc_dive_order order;
    double *worth; /* per column: of what a unit provides, at the LP's prices */
    candidate *candidates;
} dive;

static bool solve(const dive *d)
{
    rbc_dual_step step;
    return rbc_search_step(d->search) &&
           rbc_node_solve(d->search, d->node, INFINITY, &step) == RBC_LP_OPTIMAL;
}

static void appraise(const dive *d)
{
    const rbc_node *node = d->node;
    const rbc_problem *problem = node->problem;
    memcpy(d->worth, problem->price, sizeof *d->worth * problem->columns);
    for (int k = 0; k < node->width; k++) {
        int32_t i = ~node->nonbasic[k];
        if (i < 0 || i >= problem->constraints)
            continue;
        rbc_row row = rbc_problem_entries(problem, i);
        for (int e = 0; e < row.length; e++)
            d->worth[rbc_row_column(row, e)] +=
                node->reduced[k] * problem->scale[i] * rbc_max(-row.entry[e], 0);
        d->search->work += row.length;
    }
}

static int by_priority(const void *one, const void *other)
{
    const candidate *a = one;
    const candidate *b = other;
    if (a->priority != b->priority)
        return a->priority > b->priority ? -1 : 1;
    return a->column - b->column;
}

static int list_candidates(const dive *d)
{
    const rbc_node *node = d->node;
    int count = 0;
    if (d->order == RBC_DIVE_DOWNSTREAM)
        appraise(d);
    for (int i = 0; i < node->rows; i++) {
        int32_t j = node->basic[i];
        double value = node->value[i];
        if (j < node->problem->levels || rbc_node_fractionality(node, i) < RBC_INTEGRALITY ||
            !(value < RBC_EXACT_BELOW / 2) || value < node->lower[j] || value > node->upper[j])
            continue;
        double fraction = value - floor(value);
        double priority = d->order == RBC_DIVE_DOWNSTREAM ? d->worth[j] * fraction : fraction;
        d->candidates[count++] = (candidate){priority, value, node->lower[j], j};
    }
    qsort(d->candidates, count, sizeof *d->candidates, by_priority);
    d->search->work += 60 * (int64_t)count + node->rows;
    return count;
}

/* Rounds the first `count` candidates up, or takes that back. */
static void set_lower_bounds(const dive *d, int count, bool up)
{
    for (const candidate *c = d->candidates; c < d->candidates + count; c++)
        rbc_node_narrow(d->node, c->column, up ? ceil(c->value) : c->lower,
                        d->node->upper[c->column]);
    d->search->work += (int64_t)count * d->node->width / 2;
}

/* Rounds a batch up. If the LP then fails, it tries fewer, and at last the first one down. */
static bool round_batch(const dive *d, int count)
{
    for (; count > 0; count /= 2) {
        set_lower_bounds(d, count, true);
        if (solve(d))
            return true;
        set_lower_bounds(d, count, false);
    }
    rbc_node_narrow(d->node, d->candidates->column, d->candidates->lower,
                    floor(d->candidates->value));
    return solve(d);
}

/* Narrows a column of the node to those bounds, and carries them through the rows. Returns false,
 * and leaves the node as it was, if they cannot hold. */
static bool narrow_if_possible(const dive *d, int32_t j, double lower, double upper)
{
    rbc_node *node = d->node;
    const rbc_problem *problem = node->problem;
    rbc_arena_mark mark = d->search->arena.at;
    rbc_box box = {.lower = RBC_COPY(&d->search->arena, node->lower, problem->stride)};
    box.upper = RBC_COPY(&d->search->arena, node->upper, problem->stride);
    bool possible = box.lower && box.upper && lower <= upper;
    if (possible) {
        box.lower[j] = lower;
        box.upper[j] = upper;
    }
    for (int sweep = 0, before = -1; possible && sweep < MOST_SWEEPS && box.changes > before;
         sweep++) {
        before = box.changes;
        possible = rbc_propagate_rows(d->search, problem, &box);
    }
    if (possible)
        rbc_node_narrow_all(node, box.lower, box.upper);
    rbc_arena_release(&d->search->arena, mark);
    return possible;
}

/* Rounds each up, or down where the rows forbid that. */
static bool round_with_care(const dive *d, int count)
{
    const rbc_node *node = d->node;
    for (const candidate *c = d->candidates; c < d->candidates + count; c++) {
        int32_t j = c->column;
        if (!narrow_if_possible(d, j, rbc_max(ceil(c->value), node->lower[j]), node->upper[j]) &&
            !narrow_if_possible(d, j, node->lower[j], rbc_min(floor(c->value), node->upper[j])))
            return false;
    }
    return solve(d);
}

static bool is_promising(const dive *d)
{
    return d->node->objective <= rbc_problem_cutoff(d->search, d->node->problem) + 1;
}

void rbc_dive(rbc_search *search, rbc_node *node, rbc_dive_order order)
{
    const rbc_problem *problem = node->problem;
    dive d = {search, node, order, .worth = RBC_TAKE(&search->arena, double, problem->stride)};
    d.candidates = RBC_TAKE(&search->arena, candidate, node->rows);
    bool solved = !search->arena.failed && solve(&d);
    for (int round = 0; solved && round < MOST_ROUNDS && is_promising(&d); round++) {
        rbc_branch branch;
        int count = list_candidates(&d);
        if (problem->clauses.count > 0 && rbc_branch_on_clause(search, node, &branch)) {
            solved = rbc_branch_take(search, node, &branch, true) && solve(&d);
        } else if (count > 0) {
            int batch = 1 + count / BATCH_SHARE;
            solved =
                order == RBC_DIVE_CAREFUL ? round_with_care(&d, batch) : round_batch(&d, batch);
        } else {
            if (rbc_node_nearest_point(search, node))
                rbc_offer_trimmed(search);
            return;
        }
    }
}
