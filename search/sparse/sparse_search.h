/* Branch and bound for problems that are too large for a dense tableau. */
#ifndef RBC_SEARCH_SPARSE_SPARSE_SEARCH_H
#define RBC_SEARCH_SPARSE_SPARSE_SEARCH_H

#include "search/core/search.h"

/* Call it between rbc_search_begin() and rbc_search_end(). It may stop short of a proof where
 * doubles cannot decide. Without the task's sparse solver it only makes a greedy guess. */
void rbc_sparse_search(rbc_search *search);

#endif
