/* Tiny problems, solved without a single pivot.
 *
 * Eliminating the columns one by one (Fourier and Motzkin) gives, for each column, the combinations
 * of rows that bound it once the columns before it are chosen. They do not depend on the demand,
 * so they are found once, and a search only evaluates them. All numbers are small and whole, and
 * so exact. */
#ifndef RBC_SEARCH_ENUMERATE_FOURIER_MOTZKIN_H
#define RBC_SEARCH_ENUMERATE_FOURIER_MOTZKIN_H

#include "search/lp/problem.h"

typedef struct rbc_projection rbc_projection;

/* NULL if the problem is too large, has clauses, or there is no memory. */
rbc_projection *rbc_projection_create(rbc_search *search, rbc_arena *memory,
                                      const rbc_problem *problem);

/* Searches the problem with its present needs, and records what that proves. It gives up after a
 * few hundred nodes, and is not tried any more once that is usual. */
void rbc_projection_search(rbc_search *search, rbc_projection *projection);

#endif
