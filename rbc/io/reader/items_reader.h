/* A table of items: a row for each, with its name, what it takes up of some resources, and perhaps
 * `count` and `max`. */
#ifndef RBC_IO_READER_ITEMS_READER_H
#define RBC_IO_READER_ITEMS_READER_H

#include "rbc/io/source.h"
#include "rbc/model/catalog.h"

/* Makes a new catalogue, of `base` with those items. Either may be destroyed first. The source
 * stays the caller's. */
rbc_status rbc_items_read(const rbc_catalog *base, rbc_source *source, rbc_catalog **out,
                          rbc_error *err);

#endif
