/* Finds the bounds that a catalogue needs and a file does not state. */
#ifndef RBC_IO_MIP_MISSING_BOUNDS_H
#define RBC_IO_MIP_MISSING_BOUNDS_H

#include "rbc/io/mip/integer_program.h"

/* An exact LP solver, which `engine` hands in. Gives each of the `count` variables a whole upper
 * bound, or else a lower one, that every solution keeps. May stop at the first that has none. */
typedef rbc_status (*rbc_lp_bounder)(rbc_integer_program *program, const int32_t *variables,
                                     int32_t count, bool upper, rbc_error *err);

/* Gives every integer the bound towards which the objective improves, or one bound if it has no
 * cost, or refuses it. Single rows are tried first, and then the LP of them all. */
rbc_status rbc_find_missing_bounds(rbc_integer_program *program, rbc_lp_bounder lp, rbc_error *err);

#endif
