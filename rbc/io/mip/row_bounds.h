/* Bounds that single rows imply, in exact arithmetic, for variables of any kind. */
#ifndef RBC_IO_MIP_ROW_BOUNDS_H
#define RBC_IO_MIP_ROW_BOUNDS_H

#include "rbc/io/mip/integer_program.h"

/* Fills `bounds`, one per variable, with limits that every solution keeps. They lie within the
 * variable's own, even where the rows then show that there is no solution. */
rbc_status rbc_propagate_row_bounds(const rbc_integer_program *program, rbc_interval *bounds,
                                    rbc_error *err);

#endif
