/* Column generation, and the weights that it leaves.
 *
 * Give each kind any weight that is not negative. If no load of a type is worth more than `most`,
 * then every fleet that holds the items has
 *
 *     the sum of most[type] * count[type] >= the weight of all the items
 *
 * All of that is in whole numbers, and `most` is proved by the exact search. The LP only suggests
 * the weights, so every bound of a packing rests on such rows and on nothing in floating point. */
#ifndef RBC_SEARCH_PACKING_GENERATION_H
#define RBC_SEARCH_PACKING_GENERATION_H

#include "search/packing/master_lp.h"

typedef struct {
    int shift;       /* the weights are the LP's duals times 2 to this power, rounded down */
    int64_t *weight; /* per kind */
    rbc_wide *most;  /* per type */
    rbc_wide total;  /* of all the items */
    bool is_tight;   /* it is proved that the LP wants no load */
} rbc_worth_row;

/* How hard to look for the loads that the LP wants. */
typedef struct {
    int64_t until;    /* the packer's work at which to give up */
    int64_t knapsack; /* the effort for each exact search; 0 for greedy loads alone */
    bool only_used;   /* exact searches keep to the types that the LP uses */
} rbc_pricing_effort;

/* Adds loads to the pool and solves again, until none is found that the LP wants. False if the LP
 * has no solution to show. */
bool rbc_generate_loads(rbc_master *master, rbc_pricing_effort effort);

/* From the duals of a solved LP in which nothing is fixed. `row` has its arrays. False if halted.
 */
bool rbc_weigh(rbc_master *master, int64_t effort, rbc_worth_row *row);

#endif
