/* Reads a pure integer program from an MPS or LP file, as a catalogue with one demand. */
#ifndef RBC_ENGINE_GLPK_READER_H
#define RBC_ENGINE_GLPK_READER_H

#include "rbc/io/source.h"
#include "rbc/model/catalog.h"

rbc_status rbc_glpk_read_mps(rbc_source *source, rbc_catalog **out, rbc_error *err);
rbc_status rbc_glpk_read_lp(rbc_source *source, rbc_catalog **out, rbc_error *err);

#endif
