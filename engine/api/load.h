/* Loads a catalogue from a file of any format: a table, an instance file, MPS or LP. */
#ifndef RBC_ENGINE_API_LOAD_H
#define RBC_ENGINE_API_LOAD_H

#include "rbc/io/source.h"
#include "rbc/model/catalog.h"

/* Demands in the file stay with the catalogue: see rbc_demand_stream_open(). */
rbc_status rbc_input_load(const char *path, const rbc_read_options *options, rbc_catalog **out,
                          rbc_error *err);

/* Takes over `source`, on failure too. */
rbc_status rbc_input_read(rbc_source *source, rbc_catalog **out, rbc_error *err);

#endif
