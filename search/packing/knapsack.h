/* Pricing: the load of a type that is worth the most, given a whole weight for each kind. */
#ifndef RBC_SEARCH_PACKING_KNAPSACK_H
#define RBC_SEARCH_PACKING_KNAPSACK_H

#include "search/packing/packer.h"

typedef struct {
    int32_t type;
    const int64_t *weight; /* per kind; never negative */
    const int64_t *left;   /* per kind: a load holds no more */
    int64_t *counts;       /* per kind: the load that is found */
} rbc_knapsack;

/* Adds what is worth the most for its share of the room, until nothing fits. Returns the worth. */
rbc_wide rbc_fill_greedily(rbc_packer *packer, const rbc_knapsack *knapsack);

/* Makes the best exchange of up to two items in the knapsack's load. Returns its worth. */
rbc_wide rbc_improve_load(rbc_packer *packer, const rbc_knapsack *knapsack);

/* No load is worth more. It takes one pass over the kinds. */
rbc_wide rbc_rough_worth(rbc_packer *packer, const rbc_knapsack *knapsack);

/* Looks for the best load among those worth more than `floor`, and returns whether it found any.
 * It is proved that none is worth more than `*most`. */
bool rbc_fill_exactly(rbc_packer *packer, const rbc_knapsack *knapsack, rbc_wide floor,
                      int64_t effort, rbc_wide *most);

#endif
