/* A first point, by rounding columns up and solving the LP again until it is whole. */
#ifndef RBC_SEARCH_HEURISTICS_DIVE_H
#define RBC_SEARCH_HEURISTICS_DIVE_H

#include "search/lp/node.h"

/* Which columns are rounded first. */
typedef enum {
    RBC_DIVE_NEAREST,    /* those that are nearly whole */
    RBC_DIVE_DOWNSTREAM, /* those whose products the LP values most: the rest can still adapt */
    RBC_DIVE_CAREFUL,    /* like the first, but each rounding is carried through the rows: for tight
                            ones */
} rbc_dive_order;

/* Offers the point that it reaches, if any. The node is used up, and nothing is proved. */
void rbc_dive(rbc_search *search, rbc_node *node, rbc_dive_order order);

#endif
