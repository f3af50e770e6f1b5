/* The catalogue that a pure integer program amounts to. */
#ifndef RBC_IO_MIP_TO_CATALOG_H
#define RBC_IO_MIP_TO_CATALOG_H

#include "rbc/io/mip/integer_program.h"
#include "rbc/model/catalog.h"

/* Each side of a row becomes a resource, and the right-hand sides the catalogue's one demand. Each
 * integer is counted from its cheaper bound, which makes its cost a price. It must have that bound,
 * or either if it has no cost, and its bounds must be whole. */
rbc_status rbc_integer_program_to_catalog(rbc_integer_program *program, rbc_catalog **out,
                                          rbc_error *err);

/* Likewise with no prices, so that either bound will do. */
rbc_status rbc_integer_program_to_unpriced(rbc_integer_program *program, rbc_catalog **out,
                                           rbc_error *err);

#endif
