/* Finds continuous variables that may as well be integers, which the search can then branch on. */
#ifndef RBC_IO_MIP_IMPLIED_WHOLE_H
#define RBC_IO_MIP_IMPLIED_WHOLE_H

#include "rbc/io/mip/integer_program.h"

/* Call a row whole if, divided by some number, it has whole sides and coefficients, and those of
 * its continuous variables are 1 or -1. A variable is marked as an integer in two cases.
 *
 * It is the only continuous one of a whole equation. Then it is whole in every solution.
 *
 * Or it belongs to a group of continuous variables that shares no row with any other, where all
 * bounds and rows are whole, and each variable has at most one 1 and one -1 in the rows that it
 * shares within the group. Those rows are a network's, and so totally unimodular, which the rows
 * with one variable of the group do not change. So whatever the integers are, each vertex of what
 * is left to the group is whole, and one is optimal (Hoffman and Kruskal, 1956).
 *
 * Both hold only for the file's own sides. So a small model that could take others is left alone,
 * and so is one with no integers. */
rbc_status rbc_mark_implied_whole(rbc_integer_program *program, rbc_error *err);

#endif
