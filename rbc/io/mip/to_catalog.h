/* The steps from a mixed-integer program to the catalogue that it amounts to. */
#ifndef RBC_IO_MIP_TO_CATALOG_H
#define RBC_IO_MIP_TO_CATALOG_H

#include "rbc/io/mip/integer_program.h"
#include "rbc/model/catalog.h"

/* The continuous variables that writers of models add for their own ends. */

/* A range's slack goes into the sides of its row. If bounds or rows fix all the other continuous
 * variables of a model with integers, they are substituted too. They keep their places, with no
 * cost and no terms. */
rbc_status rbc_substitute_helpers(rbc_integer_program *program, rbc_error *err);

/* Where a variable with a cost and no bound to stop it stands in just one equation, as `total` in
 * "total = 3 a + 5 b", subtracts from the objective the multiple of that which leaves it no cost.
 */
rbc_status rbc_spread_defined_costs(rbc_integer_program *program, rbc_error *err);

/* Finds continuous variables that may as well be integers, which the search can then branch on.
 * Call a row whole if it has one continuous variable, and dividing by that one's coefficient leaves
 * its sides and other coefficients whole. Whatever the integers are, such a row gives the variable
 * whole limits. So the variable of a whole equation is whole in every solution. And one whose rows
 * and bounds are all whole can move to a whole end of its range at no loss, with no other changing.
 *
 * The flows of a network are whole at a vertex too, but get far better cuts as they are.
 *
 * All this holds only for the file's own sides. So a small model that could take others is left
 * alone, and so is one with no integers. */
rbc_status rbc_mark_implied_whole(rbc_integer_program *program, rbc_error *err);

/* Bounds that single rows imply, in exact arithmetic, for variables of any kind.
 * Fills `bounds`, one per variable, with limits that every solution keeps. They lie within the
 * variable's own, even where the rows then show that there is no solution. */
rbc_status rbc_propagate_row_bounds(const rbc_integer_program *program, rbc_interval *bounds,
                                    rbc_error *err);

/* Finds the bounds that make a catalogue simpler, and that a file does not state.
 * Where single rows imply it, gives each variable the bound towards which the objective improves,
 * or one bound if it has no cost. */
rbc_status rbc_find_missing_bounds(rbc_integer_program *program, rbc_error *err);

/* The catalogue that a mixed-integer program amounts to. */

/* Each side of a row becomes a resource, and the right-hand sides the catalogue's one demand. Each
 * variable is counted from its cheaper bound, which makes its cost a price. If one cannot be, the
 * objective becomes a row instead: see rbc_part. An integer's bounds must be whole. */
rbc_status rbc_integer_program_to_catalog(rbc_integer_program *program, rbc_catalog **out,
                                          rbc_error *err);

/* Likewise with no objective. */
rbc_status rbc_integer_program_to_unpriced(rbc_integer_program *program, rbc_catalog **out,
                                           rbc_error *err);

#endif
