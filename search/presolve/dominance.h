/* Bounds that cut off a point only when another, no dearer, stays. Both functions do nothing
 * unless the problem's numbers are exact, and both stop after `effort` work unless they keep
 * finding something. */
#ifndef RBC_SEARCH_PRESOLVE_DOMINANCE_H
#define RBC_SEARCH_PRESOLVE_DOMINANCE_H

#include "search/lp/problem.h"

enum { RBC_MOST_DOMINANCE_ROWS = 64 }; /* with more, hardly any column beats another on all */

/* Fixes each column for which a few units of an open one do as much for no more money. */
void rbc_fix_dominated(rbc_search *search, rbc_problem *problem, int64_t effort);

/* If one unit of an open column does as much as k units of another for no more money, k - 1 of
 * that other are enough. */
void rbc_bound_by_exchange(rbc_search *search, rbc_problem *problem, int64_t effort);

#endif
