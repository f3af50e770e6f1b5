/* Branch and bound in exact arithmetic. It is a hundred times slower a node than the tree of
 * doubles, but no number troubles it, and it branches on lattice directions. */
#ifndef RBC_SEARCH_RATIONAL_RATIONAL_SEARCH_H
#define RBC_SEARCH_RATIONAL_RATIONAL_SEARCH_H

#include "search/lp/problem.h"

enum { RBC_MOST_LATTICE_COLUMNS = 40 };

/* Searches a problem that holds a cheapest point, or the whole program if it is NULL, for all that
 * is wanted, and records what that proves. */
void rbc_rational_search(rbc_search *search, const rbc_problem *problem);

/* Like the tree, returns true once the box is proved to hold no further point within the cutoff. */
bool rbc_rational_search_box(rbc_search *search, const rbc_problem *problem, const double *lower,
                             const double *upper);

#endif
