/* Turns a fractional point into a valid one greedily, in time about linear in the program. */
#ifndef RBC_SEARCH_SPARSE_SPARSE_REPAIR_H
#define RBC_SEARCH_SPARSE_SPARSE_REPAIR_H

#include "search/core/search.h"

typedef struct {
    rbc_search *search;
    const int64_t *upper;           /* per column */
    int32_t *clause_start, *clause; /* per column, the clauses that name it */
    double *worth;       /* per row, the lowest price of a unit; infinite if not for sale */
    rbc_wide *shortfall; /* per row */
    bool overflowed;
} rbc_repair;

/* Allocates from the search's arena; false without memory. */
bool rbc_repair_init(rbc_repair *repair, rbc_search *search, const int64_t *upper);

/* Rounds `values` down, adds what is then missing, drops what is needless, and offers the result
 * to the search. It may well come to nothing. */
void rbc_repair_offer(rbc_repair *repair, const double *values, const rbc_limits *limits);

#endif
