/* A configuration: a table of `component` and `count`, or one answer as rbc writes it. */
#ifndef RBC_IO_STREAM_COUNTS_READER_H
#define RBC_IO_STREAM_COUNTS_READER_H

#include "rbc/io/source.h"
#include "rbc/model/catalog.h"

/* Adds to `counts`, which has one per component. */
rbc_status rbc_counts_read(const rbc_catalog *catalog, rbc_source *source, int64_t *counts,
                           rbc_error *err);

#endif
