/* A box of a problem with its simplex tableau, and the dual simplex method on it. This is the one
 * interface to both LPs: the tableau is either stored whole, or computed from a factorised basis.
 *
 * The tableau has a column for each nonbasic variable that is not fixed, oriented so that it
 * measures a distance t >= 0 from the variable's bound:
 *
 *     basic variable i = value[i] + tableau[i] . t        cost = objective + reduced . t
 *
 * Nothing here is exact. These numbers steer; search/lp/safe_bound.h proves. */
#ifndef RBC_SEARCH_LP_NODE_H
#define RBC_SEARCH_LP_NODE_H

#include "search/lp/lu.h"
#include "search/lp/problem.h"

#define RBC_SMALLEST_PIVOT 1e-9
#define RBC_INTEGRALITY 1e-6 /* a value nearer than this to a whole number counts as whole */

/* A variable is a column j >= 0 of the problem, or ~i for the scaled surplus of row i. */
typedef struct rbc_node {
    const rbc_problem *problem;
    int rows, row_room, width, stride;
    double *tableau; /* NULL unless the problem has a matrix; the next three then stand in */
    rbc_lu *lu;
    const rbc_sparse_column *columns; /* per variable */
    double *weight;                   /* per row: the squared length of that row of the inverse */
    double *value;
    double *reduced;
    double *direction; /* per nonbasic: 1 if it sits at its lower bound, -1 at its upper */
    double *range;     /* per nonbasic: between its bounds; 0 in the padding */
    int32_t *basic, *nonbasic;
    double *lower, *upper; /* per column; index -1 holds the bounds of every surplus */
    double objective;
    double tie;       /* reduced costs closer than this count as equal */
    double free_cost; /* the most that perturbing the prices of 0 adds to a point's cost */
    uint64_t settled; /* as in rbc_box */
    size_t bytes;     /* of the block that holds its arrays */
} rbc_node;

static inline double *rbc_node_row(const rbc_node *node, int row)
{
    assert(node->tableau && row < node->row_room);
    return node->tableau + (size_t)row * node->stride;
}

const double *rbc_node_compute_row(rbc_search *search, const rbc_node *node, int row);

/* A row of either kind of tableau. It may be in the arena, and is NULL if it cannot be had. */
static inline const double *rbc_node_get_row(rbc_search *search, const rbc_node *node, int row)
{
    return node->tableau ? rbc_node_row(node, row) : rbc_node_compute_row(search, node, row);
}

/* Writes the prices that the simplex method goes by, which break ties. Each is lowered a little,
 * and that also leaves the true reduced cost of a basic column clear of rounding noise. A price of
 * 0 is raised instead, if its column has a bound that keeps the harm within `free_cost`. */
void rbc_node_perturbed_prices(const rbc_node *node, double *prices);

/* How far a row's value is from the nearest whole number. */
RBC_INLINE double rbc_node_fractionality(const rbc_node *node, int row)
{
    return fabs(node->value[row] - rint(node->value[row]));
}

/* Whether an LP's point, as from rbc_node_values(), meets clause c. */
static inline bool rbc_clause_is_met(const rbc_clauses *clauses, int32_t c, const double *values)
{
    for (int32_t l = clauses->start[c]; l < clauses->start[c + 1]; l++) {
        rbc_literal literal = clauses->literals[l];
        double beyond = values[literal.column] - (double)literal.value;
        if ((literal.at_least ? beyond : -beyond) > -RBC_INTEGRALITY)
            return true;
    }
    return false;
}

/* Where a variable's bounds are. */
static inline int32_t rbc_slot(int32_t variable)
{
    return variable < 0 ? -1 : variable;
}

/* The whole problem at the basis of all surpluses, dual feasible as no price is negative.
 * It has room for as many rows as the problem. These two return false without memory. */
bool rbc_node_start(rbc_search *search, const rbc_problem *problem, rbc_node *node);

/* Leaves out the nonbasic columns that have become fixed. A stored tableau also loses the cuts that
 * no longer bind. */
bool rbc_node_copy(rbc_search *search, const rbc_node *from, rbc_node *node);

/* The node with bounds of its own and nothing else. Its upper bounds may be lowered where no
 * nonbasic sits, and it may be narrowed by reduced costs; to solve it, copy it. */
bool rbc_node_view(rbc_search *search, const rbc_node *from, rbc_node *view);

/* A copy in other memory, which keeps everything but a factorisation. */
bool rbc_node_keep(rbc_arena *memory, const rbc_node *from, rbc_node *node);

/* Brings the values up to date once the problem's needs have changed from `old_need`. */
void rbc_node_follow_needs(rbc_node *node, const double *old_need);

/* How many columns are not fixed. */
int rbc_node_movable(const rbc_node *node);

/* Carries a stored tableau over to `problem`, the restriction to the node's box, which takes over
 * the scale of each row. False without memory, or if a basic column is fixed. */
bool rbc_node_transfer(rbc_search *search, const rbc_node *from, rbc_problem *problem,
                       rbc_node *node);

/* Brings `range` up to date after the caller has moved bounds that no nonbasic sits at. */
void rbc_node_measure_ranges(rbc_node *node);

/* Moves one column's bounds, which must not cross; only a lower one may be relaxed. Values may lag
 * until the next solve. */
void rbc_node_narrow(rbc_node *node, int column, double lower, double upper);
void rbc_node_narrow_all(rbc_node *node, const double *lower, const double *upper);

/* Writes the LP's value of every column; `values` has the problem's stride. */
void rbc_node_values(const rbc_node *node, double *values);

/* Writes the nearest whole numbers to those as the search's point. False if one is too large. */
bool rbc_node_nearest_point(rbc_search *search, const rbc_node *node);

/* Appends a row of the problem to the tableau. `values` come from rbc_node_values(). */
void rbc_node_add_row(rbc_search *search, rbc_node *node, int row, const double *values);
void rbc_node_remove_row(rbc_node *node, int position);

/* Rows can be had again after either of those two, once this or a solve has been called. */
bool rbc_node_factorise(rbc_search *search, rbc_node *node);

/* A move of the duals along one row of the tableau. */
typedef struct {
    int row;       /* -1 for no move */
    double sign;   /* 1 if the row's variable has to rise, -1 if it has to fall */
    double length; /* infinite for a ray */
} rbc_dual_step;

typedef enum {
    RBC_LP_OPTIMAL,
    RBC_LP_BEYOND, /* `step` seems to show that the box holds nothing within the cutoff */
    RBC_LP_STUCK   /* no progress, or the search is halted */
} rbc_lp_result;

/* For a node just started: pivots each total into the row that defines it, so that the first ratio
 * tests see what its columns cost. */
void rbc_node_crash_totals(rbc_search *search, rbc_node *node);

/* What it takes from the arena is part of the node. */
rbc_lp_result rbc_node_solve(rbc_search *search, rbc_node *node, double cutoff,
                             rbc_dual_step *step);

#endif
