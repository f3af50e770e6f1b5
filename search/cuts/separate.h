/* Rounds of cutting planes at the root of a problem. */
#ifndef RBC_SEARCH_CUTS_SEPARATE_H
#define RBC_SEARCH_CUTS_SEPARATE_H

#include "search/lp/node.h"

/* Adds to both the problem and its solved root node the best cuts that the node's point breaks,
 * as far as there is room. They hold in the node's box. Returns how many. */
int rbc_cuts_add(rbc_search *search, rbc_problem *problem, rbc_node *node);

/* Removes from both the cuts that do not bind. */
void rbc_cuts_remove_slack(rbc_search *search, rbc_problem *problem, rbc_node *node);

#endif
