/* The first part of `guided`: a search of the head of a ranking, which widens as it goes on. */
#ifndef RBC_SEARCH_GUIDED_CORE_SEARCH_H
#define RBC_SEARCH_GUIDED_CORE_SEARCH_H

#include "search/exact/root_cache.h"

enum { RBC_FIRST_CORE_STEPS = 20 }; /* each later core gets twice as many as the last */

/* It does nothing if the task has no ranking, or the catalogue is too narrow to gain. If it finds
 * no point it gives its steps back, so that the search of all components has as many as it would
 * have had. Returns true if the budget is too small for anything wider. */
bool rbc_core_search(rbc_search *search, rbc_roots *roots);

#endif
