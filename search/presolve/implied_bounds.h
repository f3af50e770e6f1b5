/* Upper bounds for counts that no cutoff limits, and no single row.
 *
 * If finite supplies limit every count, no direction x >= 0 has matrix . x >= 0 and a sum of 1. The
 * ray that refutes such a direction is a sum of rows that every unlimited column draws on. */
#ifndef RBC_SEARCH_PRESOLVE_IMPLIED_BOUNDS_H
#define RBC_SEARCH_PRESOLVE_IMPLIED_BOUNDS_H

#include "search/lp/node.h"

/* Makes the node's infinite upper bounds finite, or leaves them if it finds no such sum. */
void rbc_imply_upper_bounds(rbc_search *search, rbc_node *node);

/* Bounds the unlimited columns of a problem if its rows only set them apart from each other, as
 * they do start times or places in a tour. Such columns can all rise together, so no sum of rows
 * limits them; but closing every gap between their values that is wider than any row asks for
 * leaves a point valid and no dearer. */
void rbc_bound_differences(rbc_search *search, rbc_problem *problem);

#endif
