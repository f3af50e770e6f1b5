/* Depth-first branch and cut under the search's cutoff. Every valid point met is offered.
 *
 * These functions return true once they have proved that their box holds no further point within
 * the cutoff. They return false if the search is halted, or if they had to set a part aside. */
#ifndef RBC_SEARCH_TREE_DEPTH_FIRST_H
#define RBC_SEARCH_TREE_DEPTH_FIRST_H

#include "search/tree/relaxation.h"

/* Branches on the solved node as it stands, and uses it up. */
bool rbc_tree_search(rbc_search *search, rbc_node *node);

/* Treats the box as a new problem: spends about `effort` on presolve and cuts, then branches. */
bool rbc_tree_restart(rbc_search *search, rbc_domain box, int64_t effort);

#endif
