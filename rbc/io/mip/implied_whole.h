/* Finds continuous variables that may as well be integers, which the search can then branch on. */
#ifndef RBC_IO_MIP_IMPLIED_WHOLE_H
#define RBC_IO_MIP_IMPLIED_WHOLE_H

#include "rbc/io/mip/integer_program.h"

/* Call a row whole if it has one continuous variable, and dividing by that one's coefficient leaves
 * its sides and other coefficients whole. Whatever the integers are, such a row gives the variable
 * whole limits. So the variable of a whole equation is whole in every solution. And one whose rows
 * and bounds are all whole can move to a whole end of its range at no loss, with no other changing.
 *
 * The flows of a network are whole at a vertex too, but get far better cuts as they are.
 *
 * All this holds only for the file's own sides. So a small model that could take others is left
 * alone, and so is one with no integers. */
rbc_status rbc_mark_implied_whole(rbc_integer_program *program, rbc_error *err);

#endif
