/* Choosing among given loads is a configuration problem: each is a component that provides its
 * items. A load of a plain type bears that type's price and amounts. Any other consumes a place in
 * a unit of its type, which stays a component with all its bounds and rules. */
#ifndef RBC_SEARCH_PACKING_CHOICE_H
#define RBC_SEARCH_PACKING_CHOICE_H

#include "search/packing/packer.h"

/* Adds the loads of the best plan to these, and offers the best plan of them all that so much
 * effort finds. No plan of them costs the result or less. */
rbc_wide rbc_choose_among(rbc_packer *packer, rbc_loads *loads, int64_t effort);

#endif
