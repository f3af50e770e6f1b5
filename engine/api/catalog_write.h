/* Writes a catalogue and its demands for the public API and the command line. */
#ifndef RBC_ENGINE_API_CATALOG_WRITE_H
#define RBC_ENGINE_API_CATALOG_WRITE_H

#include "engine/rbc.h"

/* rbc_catalog_write(), where no output may replace the file `input` either. That may be NULL. */
rbc_status rbc_catalog_write_sparing(const rbc_catalog *catalog, rbc_demand_stream *demands,
                                     const char *path, const char *input,
                                     const rbc_options *options, rbc_error *err);

#endif
