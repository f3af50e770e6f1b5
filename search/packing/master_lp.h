/* The LP over loads, on the dense tableau of search/lp. It only steers: nothing is proved by it.
 *
 * It has a row for each kind and each row of the side model, and one for each type whose bounds
 * have come to matter. Any shortage can be bought off at a penalty, so it always has a solution.
 * Rules are left out, and a unit costs the least that it can.
 *
 * The tableau keeps its width: a load takes the place of the column that is least in demand. It
 * enters at an upper bound, which keeps the basis dual feasible. */
#ifndef RBC_SEARCH_PACKING_MASTER_LP_H
#define RBC_SEARCH_PACKING_MASTER_LP_H

#include "search/lp/node.h"
#include "search/packing/packer.h"

/* A tableau of so many rows has 30 MB, and takes milliseconds for each pivot. */
enum { RBC_MOST_MASTER_ROWS = 1000 };

typedef struct {
    rbc_packer *packer;
    const int64_t *max; /* per type */
    bool has_side;      /* or else only the items and `max` count */
    int64_t *left;      /* per kind: still to place */
    int64_t *taken;     /* per type: the units that are fixed */
    bool *is_closed;    /* per type: it gets no more */

    /* Of the latest solve, for what is left. */
    double objective;
    double *dual;      /* per row: first the kinds, then the side model's */
    double *threshold; /* per type: a load must be worth more than this to be of use */
    double *value;     /* per column */
    int32_t *load;     /* per column: its index in the pool, or -1 */
    int columns;
    bool is_short; /* some shortage is bought off */

    rbc_search search; /* only for its memory and its count of work */
    rbc_problem *problem;
    rbc_node node;
    bool is_built;
    int side_rows, rows, first_load;
    int32_t *link;      /* per type: the row that keeps its loads within its bounds, or 0 */
    double *side_scale; /* per row of the side model: brings its amounts near 1 */
    double *penalty;    /* per row with a shortage */
    double *entries;    /* scratch, per row */
    double *usage;      /* scratch, per type */
    int64_t built_at;   /* the count of pivots then */
} rbc_master;

/* Whether so much work may bring such an LP near its optimum. Never, beyond the limit on rows. */
bool rbc_master_is_affordable(const rbc_packing_instance *instance, int64_t work);

/* Takes memory from the packer's arena. Needs closing even if it returns false. */
bool rbc_master_open(rbc_master *master, rbc_packer *packer, const int64_t *max, bool has_side);
void rbc_master_close(rbc_master *master);

/* Solves it over the whole pool, with each load cut down to what is left. False if it is halted or
 * stuck. */
bool rbc_master_solve(rbc_master *master);

/* Whether a load of that type and worth would lower the objective. */
static inline bool rbc_master_wants(const rbc_master *master, int32_t type, double worth)
{
    const double tolerance = 1e-7; /* well above what rounding the duals to weights changes */
    double threshold = master->threshold[type];
    return worth - threshold > tolerance * (fabs(threshold) + 1);
}

/* The type of the load in a column that the LP uses; else -1. */
static inline int32_t rbc_master_type_in(const rbc_master *master, int column)
{
    return master->load[column] < 0 || master->value[column] < RBC_INTEGRALITY
               ? -1
               : master->packer->pool.of[master->load[column]].type;
}

/* Takes so many units with that count per kind out of the problem. */
void rbc_master_fix(rbc_master *master, int32_t type, const int64_t *counts, int64_t units);

void rbc_master_close_type(rbc_master *master, int32_t type);

#endif
