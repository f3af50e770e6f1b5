/* Branch and bound in exact arithmetic. It is a hundred times slower a node than the tree of
 * doubles, but no number troubles it, and it branches on lattice directions. Like the tree, it
 * returns true once it has proved that its box holds no further point within the cutoff. */
#ifndef RBC_SEARCH_RATIONAL_H
#define RBC_SEARCH_RATIONAL_H

#include "search/problem.h"

enum { RBC_MOST_LATTICE_COLUMNS = 40 };

/* Searches the whole program. */
bool rbc_rational_search(rbc_search *search);

bool rbc_rational_search_box(rbc_search *search, const rbc_problem *problem, const double *lower,
                             const double *upper);

#endif
