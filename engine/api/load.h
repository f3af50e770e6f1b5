/* Loads a catalogue from a file of any format: a table, an instance file, MPS or LP. */
#ifndef RBC_ENGINE_API_LOAD_H
#define RBC_ENGINE_API_LOAD_H

#include "rbc/io/source.h"
#include "rbc/model/catalog.h"

/* A file, or unless `bytes` is NULL its contents. */
typedef struct {
    const char *path;
    const void *bytes;
    size_t size;
} rbc_input;

/* `what` names bytes that have no path. A workbook opens at the first of `sheets`. */
rbc_status rbc_input_open(rbc_input input, const char *what, rbc_strings sheets,
                          const rbc_read_options *options, rbc_source **out, rbc_error *err);

/* Demands in the file stay with the catalogue: see rbc_demand_stream_open(). */
rbc_status rbc_input_load(const char *path, const rbc_read_options *options, rbc_catalog **out,
                          rbc_error *err);

/* Takes over `source`, on failure too. */
rbc_status rbc_input_read(rbc_source *source, rbc_catalog **out, rbc_error *err);

#endif
