/* Bounds on a program's variables from its LP relaxation, by GLPK's simplex in rational numbers. */
#ifndef RBC_ENGINE_GLPK_EXACT_BOUNDS_H
#define RBC_ENGINE_GLPK_EXACT_BOUNDS_H

#include "rbc/io/mip/integer_program.h"

/* An rbc_lp_bounder. */
rbc_status rbc_glpk_bound_variables(rbc_integer_program *program, const int32_t *variables,
                                    int32_t count, bool upper, rbc_error *err);

#endif
