/* A first plan, with no LP. */
#ifndef RBC_SEARCH_PACKING_GREEDY_H
#define RBC_SEARCH_PACKING_GREEDY_H

#include "search/packing/packer.h"

/* Per kind: about what its share of the cheapest unit for it costs. It is above 0, or infinite if
 * no type holds the kind. In the packer's arena; NULL without memory. */
double *rbc_estimate_shares(rbc_packer *packer);

/* Keeps adding the load that is worth the most for its price, by those shares, and offers that. */
void rbc_pack_greedily(rbc_packer *packer, const double *shares);

#endif
