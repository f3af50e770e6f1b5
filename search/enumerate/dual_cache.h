/* What earlier LPs have shown about each column of a root problem, for any demand.
 *
 * Suppose that counts are chosen dearest column first. A sum of rows in which no cheaper column has
 * a negative rate bounds the next count by what is still needed and what may still be spent. Few
 * such sums ever decide anything, so they are kept, a rung of them per column, and evaluating a
 * rung replaces an LP. */
#ifndef RBC_SEARCH_ENUMERATE_DUAL_CACHE_H
#define RBC_SEARCH_ENUMERATE_DUAL_CACHE_H

#include "search/lp/problem.h"

/* A state holds the money left, a 1, and what each row still needs, padded with zeros. */
enum { RBC_STATE_MONEY, RBC_STATE_ONE, RBC_STATE_NEED, RBC_STATE_SIZE = 16 };
enum { RBC_RUNG_BLOCKS = 6 };
enum { RBC_LEARNING_SLOWDOWN = 10 }; /* how many times more work a climb may take if it learns */

/* Side 0 says count <= state . weights, and side 1 says -count <= state . weights. A block holds
 * the weights of four such limits, a lane each. */
typedef struct {
    rbc_lanes *blocks[2]; /* block b starts at b * terms */
    int count[2];
    _Alignas(rbc_lanes) double unit[RBC_STATE_SIZE]; /* what one unit takes from a state */
} rbc_rung;

typedef struct {
    const rbc_problem *problem;
    rbc_arena *memory;
    int terms; /* of a state, before its padding */
    rbc_rung *rungs;
    double largest[RBC_STATE_SIZE]; /* magnitude of any weight */
    int limits;                     /* on all rungs */
    bool learns;
} rbc_ladder;

/* An empty one. NULL if the problem has too many rows, clauses or inexact prices, or without
 * memory. The problem's needs may change later, but nothing else. */
rbc_ladder *rbc_ladder_create(rbc_arena *memory, const rbc_problem *problem);

/* Adds the limit that `multipliers` give, if there is one and the rung has room. They are laid out
 * like a state, and any numbers are safe. */
void rbc_ladder_add(rbc_ladder *ladder, int column, const double *multipliers);

/* Multipliers that give a limit of the rung again. */
void rbc_ladder_read(const rbc_ladder *ladder, int column, int side, int index,
                     double *multipliers);

#endif
