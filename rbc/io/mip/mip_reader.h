/* Reads a mixed-integer program from an MPS or LP file, as a catalogue with one demand. */
#ifndef RBC_IO_MIP_MIP_READER_H
#define RBC_IO_MIP_MIP_READER_H

#include "rbc/io/format.h"
#include "rbc/model/catalog.h"

rbc_status rbc_mip_read(rbc_source *source, rbc_file_format format, rbc_catalog **out,
                        rbc_error *err);

#endif
