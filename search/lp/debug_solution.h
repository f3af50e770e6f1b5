/* A valid point that the task knows beforehand, and that no cut, bound or reduction may lose (after
 * SCIP's debug solution). The recount catches a wrong configuration; this catches a wrong prune.
 * Only builds with assertions look at it.
 *
 * Dominance may trade the point for another that is no dearer. So it is checked only where a whole
 * box is declared empty: had such a point been found there, the cutoff would lie below it. */
#ifndef RBC_SEARCH_LP_DEBUG_SOLUTION_H
#define RBC_SEARCH_LP_DEBUG_SOLUTION_H

#include "search/lp/node.h"

#ifdef NDEBUG

#define rbc_debug_solution_in(search, problem, lower, upper) false
#define RBC_ASSERT_IF(premise, conclusion) ((void)(premise))

#else

/* Whether the point lies in that box of the problem, and within the cutoff. */
bool rbc_debug_solution_in(const rbc_search *search, const rbc_problem *problem,
                           const double *lower, const double *upper);

/* Whether it meets all the problem's rows, cuts included. It must lie in the problem's box. */
bool rbc_debug_solution_meets_rows(const rbc_search *search, const rbc_problem *problem);

#define RBC_ASSERT_IF(premise, conclusion) assert(!(premise) || (conclusion))

#endif

#define rbc_debug_solution_in_node(search, node) \
    rbc_debug_solution_in(search, (node)->problem, (node)->lower, (node)->upper)

#endif
