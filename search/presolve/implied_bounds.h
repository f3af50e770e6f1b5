/* Upper bounds for counts that no cutoff limits, and no single row.
 *
 * If finite supplies limit every count, no direction x >= 0 has matrix . x >= 0 and a sum of 1. The
 * ray that refutes such a direction is a sum of rows that every unlimited column draws on. */
#ifndef RBC_SEARCH_PRESOLVE_IMPLIED_BOUNDS_H
#define RBC_SEARCH_PRESOLVE_IMPLIED_BOUNDS_H

#include "search/lp/node.h"

/* Makes the node's infinite upper bounds finite, or leaves them if it finds no such sum. */
void rbc_imply_upper_bounds(rbc_search *search, rbc_node *node);

#endif
