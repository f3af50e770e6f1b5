/* Loads from outside. They only advise: each is cut down to what is wanted and what fits. */
#ifndef RBC_SEARCH_PACKING_ADVICE_H
#define RBC_SEARCH_PACKING_ADVICE_H

#include "search/packing/packer.h"

/* Fills a count per kind, and returns the load's type; -1 if it is of no use. A component that is
 * no type hands its load on. */
int32_t rbc_adapt_load(rbc_packer *packer, const rbc_unit_load *load, int64_t *counts);

/* Offers the start, and puts the head of the ranking in the pool. */
void rbc_take_advice(rbc_packer *packer, rbc_load_advice advice);

#endif
