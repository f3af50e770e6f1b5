/* What the fuzz targets share. Besides the sanitizers' findings, a broken promise aborts. */
#ifndef RBC_TESTS_FUZZ_FUZZ_H
#define RBC_TESTS_FUZZ_FUZZ_H

#include "rbc/io/stream/demand_stream.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool holds, const char *promise)
{
    if (holds)
        return;
    fprintf(stderr, "broken: %s\n", promise);
    abort();
}

/* A catalogue of the tests' own, which must load. Targets run in the project's root. */
rbc_catalog *fuzz_catalog_file(const char *path);

/* Reads the bytes as a file of that name. What is accepted must be written in every format without
 * harm, and must come back the same from an instance file. */
void fuzz_input(const char *name, const uint8_t *data, size_t size);

/* Reads the stream to its end or its first error, and closes it. */
void fuzz_demands(const rbc_catalog *catalog, rbc_demand_stream *stream);

/* Likewise for a catalogue that was read in another way. It is destroyed. */
void fuzz_catalog(rbc_catalog *catalog);

/* Options for reading, which vary with the size of the input. */
rbc_read_options fuzz_options(size_t size);

#endif
