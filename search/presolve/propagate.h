/* Bounds that follow from other bounds: through one row, through the cutoff, or through a clause.
 * Each function narrows a box of the problem, and returns false if that proves it empty. */
#ifndef RBC_SEARCH_PRESOLVE_PROPAGATE_H
#define RBC_SEARCH_PRESOLVE_PROPAGATE_H

#include "search/lp/problem.h"

typedef struct {
    double *lower, *upper;
    int changes;      /* counts the bounds that moved */
    uint64_t settled; /* the rows, as the problem numbers them in bits, with nothing new to say */
} rbc_box;

bool rbc_propagate_cutoff(const rbc_problem *problem, rbc_box *box, double cutoff);
bool rbc_propagate_rows(rbc_search *search, const rbc_problem *problem, rbc_box *box);
bool rbc_propagate_clauses(rbc_search *search, const rbc_problem *problem, rbc_box *box);

#endif
