/* The inside of an rbc_exact, for the files that implement search/exact.h. */
#ifndef RBC_SEARCH_EXACT_STATE_H
#define RBC_SEARCH_EXACT_STATE_H

#include "search/exact.h"
#include "search/root.h"

struct rbc_exact {
    rbc_search search;
    rbc_roots roots;
};

#endif
