/* The plainest witness: try every configuration. It shares no code with the product. */
#ifndef RBC_TESTS_SUPPORT_ENUMERATE_H
#define RBC_TESTS_SUPPORT_ENUMERATE_H

#include "rbc/model/model.h"

#define NO_CONFIGURATION ((rbc_wide)-1)

/* The cost of `counts`, or NO_CONFIGURATION if they are invalid. Sums must fit 128 bits. */
rbc_wide plain_cost(const rbc_model *model, const rbc_wide *need, const int64_t *counts);

/* Visits each valid configuration with no count above `box`. At most 64 components. */
void enumerate(const rbc_model *model, const rbc_wide *need, const int64_t *box,
               void (*visit)(void *context, const int64_t *counts, rbc_wide cost), void *context);

/* The least cost within `box`, or NO_CONFIGURATION. */
rbc_wide cheapest_by_enumeration(const rbc_model *model, const rbc_wide *need, const int64_t *box);

/* Likewise, and writes a configuration of that cost to `counts`, if there is one. */
rbc_wide cheapest_counts(const rbc_model *model, const rbc_wide *need, const int64_t *box,
                         int64_t *counts);

#endif
