/* The catalogue that a mixed-integer program amounts to. */
#ifndef RBC_IO_MIP_TO_CATALOG_H
#define RBC_IO_MIP_TO_CATALOG_H

#include "rbc/io/mip/integer_program.h"
#include "rbc/model/catalog.h"

/* Each side of a row becomes a resource, and the right-hand sides the catalogue's one demand. Each
 * variable is counted from its cheaper bound, which makes its cost a price. If one cannot be, the
 * objective becomes a row instead: see rbc_part. An integer's bounds must be whole. */
rbc_status rbc_integer_program_to_catalog(rbc_integer_program *program, rbc_catalog **out,
                                          rbc_error *err);

/* Likewise with no objective. */
rbc_status rbc_integer_program_to_unpriced(rbc_integer_program *program, rbc_catalog **out,
                                           rbc_error *err);

#endif
