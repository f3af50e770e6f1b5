/* Takes out the continuous variables that writers add to a pure integer program. */
#ifndef RBC_IO_MIP_CONTINUOUS_H
#define RBC_IO_MIP_CONTINUOUS_H

#include "rbc/io/mip/integer_program.h"

/* A range's slack goes into the sides of its row, and a variable that bounds or rows fix is
 * substituted. Any other is refused. They keep their places, with no cost and no terms. */
rbc_status rbc_remove_continuous(rbc_integer_program *program, rbc_error *err);

#endif
