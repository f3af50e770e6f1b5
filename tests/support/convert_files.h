/* Converts the file `input`, with the file `demands` or else its own. */
#ifndef RBC_TESTS_SUPPORT_CONVERT_FILES_H
#define RBC_TESTS_SUPPORT_CONVERT_FILES_H

#include "engine/rbc.h"

static inline rbc_status convert_files(const char *input, const char *demands, const char *output,
                                       rbc_error *err)
{
    rbc_catalog *catalog = NULL;
    rbc_demand_stream *stream = NULL;
    rbc_status status = rbc_catalog_load(input, NULL, &catalog, err);
    if (status == RBC_OK)
        status = rbc_demands_open(catalog, demands, NULL, &stream, err);
    if (status == RBC_OK)
        status = rbc_catalog_write(catalog, stream, output, NULL, err);
    rbc_demands_close(stream);
    rbc_catalog_free(catalog);
    return status;
}

#endif
