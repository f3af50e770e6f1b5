/* What earlier LPs have shown about each column of a root problem, for any demand.
 *
 * Suppose that counts are chosen dearest column first. A sum of rows in which no cheaper column has
 * a negative rate bounds the next count by what is still needed and what may still be spent. Few
 * such sums ever decide anything, so they are kept, a level of them per column, and evaluating a
 * level replaces an LP. */
#ifndef RBC_SEARCH_ENUMERATE_DUAL_CACHE_H
#define RBC_SEARCH_ENUMERATE_DUAL_CACHE_H

#include "search/lp/problem.h"

/* A residual holds the money left, a 1, and what each row still needs, padded with zeros. */
enum { RBC_RESIDUAL_MONEY, RBC_RESIDUAL_ONE, RBC_RESIDUAL_NEED, RBC_RESIDUAL_SIZE = 16 };
enum { RBC_LEVEL_BLOCKS = 6 };
enum {
    RBC_LEARNING_SLOWDOWN = 10
}; /* how many times more work an enumeration may take if it learns */

/* Side 0 says count <= residual . weights, and side 1 says -count <= residual . weights. A block
 * holds the weights of four such limits, a lane each. */
typedef struct {
    rbc_lanes *blocks[2]; /* block b starts at b * terms */
    int count[2];
    _Alignas(rbc_lanes) double unit[RBC_RESIDUAL_SIZE]; /* what one unit takes from a residual */
} rbc_level;

typedef struct {
    const rbc_problem *problem;
    rbc_arena *memory;
    int terms; /* of a residual, before its padding */
    rbc_level *levels;
    double largest[RBC_RESIDUAL_SIZE]; /* magnitude of any weight */
    int limits;                        /* on all levels */
    bool learns;
} rbc_dual_cache;

/* An empty one. NULL if the problem has too many rows, clauses or inexact prices, or without
 * memory. The problem's needs may change later, but nothing else. */
rbc_dual_cache *rbc_dual_cache_create(rbc_arena *memory, const rbc_problem *problem);

/* Adds the limit that `multipliers` give, if there is one and the level has room. They are laid out
 * like a residual, and any numbers are safe. */
void rbc_dual_cache_add(rbc_dual_cache *dual_cache, int column, const double *multipliers);

/* Multipliers that give a limit of the level again. */
void rbc_dual_cache_read(const rbc_dual_cache *dual_cache, int column, int side, int index,
                         double *multipliers);

#endif
