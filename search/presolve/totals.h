/* Adds the program's totals to a problem as columns, so that the tree can branch on them. */
#ifndef RBC_SEARCH_PRESOLVE_TOTALS_H
#define RBC_SEARCH_PRESOLVE_TOTALS_H

#include "search/lp/node.h"

/* The node's box without its cuts, and with two rows that tie each total to its columns. It is
 * only for restricting. NULL without memory. */
rbc_problem *rbc_with_totals(rbc_search *search, const rbc_node *node);

#endif
