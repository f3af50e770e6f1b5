/* Lists every load that a plan may need, given a floor on the worth of each type's loads. */
#ifndef RBC_SEARCH_PACKING_LISTING_H
#define RBC_SEARCH_PACKING_LISTING_H

#include "search/packing/packer.h"

typedef struct {
    const int64_t *weight;  /* per kind */
    const rbc_wide *floors; /* per type */
    int32_t most_loads;
    int64_t effort;
} rbc_listing;

/* Any load that reaches its floor lies within one of the result, of its own type or of one that can
 * take it over. Returns false if there are too many, or if it takes too long. */
bool rbc_list_loads(rbc_packer *packer, const rbc_listing *listing, rbc_loads *loads);

#endif
