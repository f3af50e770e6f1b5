/* Loads from outside. They only advise: each is cut down to what is wanted and what fits. */
#ifndef RBC_SEARCH_PACKING_ADVICE_H
#define RBC_SEARCH_PACKING_ADVICE_H

#include "engine/solve/result.h"
#include "search/packing/packer.h"

/* Components and items are the catalogue's, and counts are from 0 to RBC_MAX_COUNT. */
typedef struct {
    const rbc_unit_load *ranked; /* the most promising first; their units mean nothing */
    int32_t count;
    const rbc_unit_load *start; /* a plan that may hold the items */
    int32_t start_count;
} rbc_load_advice;

/* Fills a count per kind, and returns the load's type; -1 if it is of no use. A component that is
 * no type hands its load on. */
int32_t rbc_adapt_load(rbc_packer *packer, const rbc_unit_load *load, int64_t *counts);

/* Offers the start, and puts the head of the ranking in the pool. */
void rbc_take_advice(rbc_packer *packer, const rbc_load_advice *advice);

#endif
