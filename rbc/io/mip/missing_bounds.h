/* Finds the bounds that make a catalogue simpler, and that a file does not state. */
#ifndef RBC_IO_MIP_MISSING_BOUNDS_H
#define RBC_IO_MIP_MISSING_BOUNDS_H

#include "rbc/io/mip/integer_program.h"

/* Where single rows imply it, gives each variable the bound towards which the objective improves,
 * or one bound if it has no cost. */
rbc_status rbc_find_missing_bounds(rbc_integer_program *program, rbc_error *err);

#endif
