/* The catalogue that a pure integer program amounts to. */
#ifndef RBC_IO_MIP_TO_CATALOG_H
#define RBC_IO_MIP_TO_CATALOG_H

#include "rbc/io/mip/integer_program.h"
#include "rbc/model/catalog.h"

/* Each side of a row becomes a resource, and the right-hand sides the catalogue's one demand. Each
 * integer needs whole bounds: a lower one, and an upper one if it pays to be large. It is then
 * counted down from there, which makes its cost a price. */
rbc_status rbc_integer_program_to_catalog(rbc_integer_program *program, rbc_catalog **out,
                                          rbc_error *err);

/* Likewise with no prices, and so with no need of upper bounds. */
rbc_status rbc_integer_program_to_unpriced(rbc_integer_program *program, rbc_catalog **out,
                                           rbc_error *err);

#endif
