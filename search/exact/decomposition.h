/* Solves the parts of a box apart. In one tree their nodes multiply; apart, they add up.
 *
 * Each part becomes a model of its own, which gets the whole search. Parts take turns of growing
 * length, so that a hard one keeps no other from having a point and a bound. */
#ifndef RBC_SEARCH_EXACT_DECOMPOSITION_H
#define RBC_SEARCH_EXACT_DECOMPOSITION_H

#include "search/lp/node.h"

/* Like the tree, returns true once the solved node is proved to hold no further point within the
 * cutoff. Returns false at once if it has no parts. */
bool rbc_search_parts(rbc_search *search, const rbc_node *node);

/* Likewise for a node that holds a cheapest point, and records what that proves. If a few links
 * hold its parts together, it branches on those: for `trial`, or to the end if that looks good. It
 * changes the search's cutoff and work limit. */
void rbc_search_root_parts(rbc_search *search, const rbc_node *root, int64_t trial);

#endif
