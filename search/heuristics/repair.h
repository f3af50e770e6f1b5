/* Makes a point valid greedily, in time about linear in the model. It works on counts of
 * components, since a column that an equality ties to others cannot move alone. */
#ifndef RBC_SEARCH_HEURISTICS_REPAIR_H
#define RBC_SEARCH_HEURISTICS_REPAIR_H

#include "search/lp/node.h"

/* Adds to the counts what they lack, takes away what is needless, and offers them. It may well come
 * to nothing, as when supplies are tight. */
void rbc_repair(rbc_search *search, int64_t *counts);

/* Likewise for the solved node's point, rounded. With NULL it starts from nothing. */
void rbc_repair_node(rbc_search *search, const rbc_node *node);
void rbc_repair_rounded_down(rbc_search *search, const rbc_node *node);

/* Offers `search->point`, and then what is left of it without its needless units. */
void rbc_offer_trimmed(rbc_search *search);

#endif
