/* The continuous variables that writers of models add for their own ends. */
#ifndef RBC_IO_MIP_CONTINUOUS_H
#define RBC_IO_MIP_CONTINUOUS_H

#include "rbc/io/mip/integer_program.h"

/* A range's slack goes into the sides of its row. If bounds or rows fix all the other continuous
 * variables of a model with integers, they are substituted too. They keep their places, with no
 * cost and no terms. */
rbc_status rbc_substitute_helpers(rbc_integer_program *program, rbc_error *err);

/* Where a variable with a cost and no bound to stop it stands in just one equation, as `total` in
 * "total = 3 a + 5 b", subtracts from the objective the multiple of that which leaves it no cost.
 */
rbc_status rbc_spread_defined_costs(rbc_integer_program *program, rbc_error *err);

#endif
