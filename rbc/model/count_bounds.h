/* Finite bounds on counts, where they follow from the model. */
#ifndef RBC_MODEL_COUNT_BOUNDS_H
#define RBC_MODEL_COUNT_BOUNDS_H

#include "rbc/base/error.h"
#include "rbc/model/model.h"

/* Both fill `upper`, one per component, with RBC_UNLIMITED where they find no bound. A bound is
 * never below the component's `min`, even if that shows the demand to be infeasible. */

/* Bounds that every valid configuration keeps. Ignores prices and rules. */
rbc_status rbc_bound_valid_counts(const rbc_model *model, const rbc_wide *need, int64_t *upper,
                                  rbc_error *err);

/* Bounds that one cheapest configuration keeps, all at once, provided that it costs at most `cap`.
 * RBC_WIDE_MAX is no cap. */
rbc_status rbc_bound_optimal_counts(const rbc_model *model, const rbc_wide *need, rbc_wide cap,
                                    int64_t *upper, rbc_error *err);

#endif
