/* Makes a box of a problem smaller and tighter before its LP is solved. */
#ifndef RBC_SEARCH_PRESOLVE_PRESOLVE_H
#define RBC_SEARCH_PRESOLVE_PRESOLVE_H

#include "search/lp/problem.h"

/* Returns a problem that holds a cheapest point of the box, if the box has one within the cutoff,
 * with room for `spare_rows` cuts. NULL means that the box is empty, unless the search is halted.
 * `problem` comes from rbc_problem_restrict(), and is used up. `effort` limits dominance. */
rbc_problem *rbc_presolve(rbc_search *search, rbc_problem *problem, int spare_rows, int64_t effort);

#endif
