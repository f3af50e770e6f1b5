/* The inside of an rbc_exact, for the files that implement search/exact/exact.h. */
#ifndef RBC_SEARCH_EXACT_INTERNAL_H
#define RBC_SEARCH_EXACT_INTERNAL_H

#include "search/exact/exact.h"
#include "search/exact/root_cache.h"

struct rbc_exact {
    rbc_search search;
    rbc_roots roots;
};

#endif
