/* Converts the file `input`, with the file `demands` or else its own. */
#ifndef RBC_TESTS_SUPPORT_CONVERT_FILES_H
#define RBC_TESTS_SUPPORT_CONVERT_FILES_H

#include "engine/api/convert.h"
#include "engine/api/load.h"
#include "rbc/io/stream/demand_stream.h"

static inline rbc_status supply_from_stream(void *stream, rbc_demand *demand, bool *found,
                                            rbc_error *err)
{
    return rbc_demand_stream_next(stream, demand, found, err);
}

static inline rbc_status convert_files(const rbc_conversion *conversion, rbc_error *err)
{
    rbc_catalog *catalog = NULL;
    rbc_demand_stream *stream = NULL;
    rbc_status status = rbc_input_load(conversion->input, &conversion->reading, &catalog, err);
    if (status == RBC_OK)
        status = rbc_demand_stream_open(catalog, conversion->demands, &conversion->reading, &stream,
                                        err);
    if (status == RBC_OK)
        status = rbc_convert_problem(conversion, catalog, supply_from_stream, stream, err);
    rbc_demand_stream_close(stream);
    rbc_catalog_destroy(catalog);
    return status;
}

#endif
