/* Branch and bound in exact arithmetic. It is a hundred times slower a node than the tree of
 * doubles, but no number troubles it, and it branches on lattice directions. */
#ifndef RBC_SEARCH_RATIONAL_RATIONAL_SEARCH_H
#define RBC_SEARCH_RATIONAL_RATIONAL_SEARCH_H

#include "search/lp/problem.h"

enum {
    RBC_MOST_LATTICE_COLUMNS = 40,
    RBC_MOST_RATIONAL_ENTRIES = 1 << 17 /* of one tableau; each is a number on the heap */
};

/* Whether the lattice search can take a box with that many free columns. */
static inline bool rbc_suits_lattice(const rbc_search *search, int columns)
{
    return columns <= RBC_MOST_LATTICE_COLUMNS &&
           (int64_t)columns * (search->program.rows + 2 * columns + 1) <= RBC_MOST_RATIONAL_ENTRIES;
}

/* Searches a problem that holds a cheapest point, or the whole program if it is NULL, for all that
 * is wanted, and records what that proves. */
void rbc_rational_search(rbc_search *search, const rbc_problem *problem);

/* Like the tree, returns true once the box is proved to hold no further point within the cutoff. */
bool rbc_rational_search_box(rbc_search *search, const rbc_problem *problem, const double *lower,
                             const double *upper);

#endif
