/* CPLEX LP, as the well-known solvers and modelling tools write it. */
#ifndef RBC_IO_MIP_LP_READER_H
#define RBC_IO_MIP_LP_READER_H

#include "rbc/io/mip/mip_input.h"

/* Fills the input's program, or records a failure there. */
void rbc_lp_read(rbc_mip_input *in);

#endif
