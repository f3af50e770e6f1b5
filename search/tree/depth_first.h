/* Depth-first branch and cut under the search's cutoff. Every valid point met is offered.
 *
 * These functions return true once they have proved that their box holds no further point within
 * the cutoff, and false if they had to stop short. */
#ifndef RBC_SEARCH_TREE_DEPTH_FIRST_H
#define RBC_SEARCH_TREE_DEPTH_FIRST_H

#include "search/lp/node.h"

/* Branches on the node as it stands, and uses it up. */
bool rbc_tree_search(rbc_search *search, rbc_node *node);

/* Treats the node's box as a new problem: presolves it, adds cuts, then branches. */
bool rbc_tree_restart(rbc_search *search, const rbc_node *node);

typedef enum { RBC_BOX_OPEN, RBC_BOX_EMPTY, RBC_BOX_UNSURE } rbc_box_state;

/* Solves the node's LP and narrows its box by reduced costs. An open node is solved. */
rbc_box_state rbc_tree_solve(rbc_search *search, rbc_node *node);

/* Makes `root` the box of `node`, with as much presolve and as many cuts as `effort` work buys. */
rbc_box_state rbc_tree_strengthen_within(rbc_search *search, const rbc_node *node, int64_t effort,
                                         rbc_node *root);

#endif
