/* The run levels in a result, and the amounts that follow from them. */
#ifndef RBC_ENGINE_SOLVE_RUNNING_H
#define RBC_ENGINE_SOLVE_RUNNING_H

#include "engine/solve/result.h"
#include "rbc/base/big_number.h"

/* Whether the entry of the catalogue's model counts by its component's level in this result. */
bool rbc_result_entry_scales(const rbc_result *result, int32_t component, int32_t entry);

/* rbc_result_flow(), and the sums of one resource's flows. `consumed` is 0 or more. */
void rbc_result_exact_flow(const rbc_result *result, int32_t component, int32_t entry, mpq_t flow);
void rbc_result_exact_sums(const rbc_result *result, int32_t resource, mpq_t provided,
                           mpq_t consumed);

/* A fraction that is too long for the text is rounded to 17 digits. */
void rbc_value_set_fraction(rbc_value *value, const mpq_t fraction);

#endif
