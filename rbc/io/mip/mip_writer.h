/* Writes a linear form as MPS or LP, in the part of each format that GLPK, CBC and HiGHS share. */
#ifndef RBC_IO_MIP_MIP_WRITER_H
#define RBC_IO_MIP_MIP_WRITER_H

#include "rbc/io/format.h"
#include "rbc/model/catalog.h"
#include "rbc/model/linearize.h"

#include <stdio.h>

/* GLPK reads no OBJSENSE, so an MPS file always minimises. This line says that it did not. */
#define RBC_MPS_NEGATED "* NEGATED: the objective below is minus one that is maximised."

/* `linear` was made from the catalogue's model. It is changed to the variables of the catalogue's
 * origin, if there is one, whose lower bounds may be -RBC_UNLIMITED. A failed write shows in
 * ferror(). */
rbc_status rbc_mip_write(FILE *stream, rbc_file_format format, const rbc_catalog *catalog,
                         rbc_linear *linear, rbc_error *err);

#endif
