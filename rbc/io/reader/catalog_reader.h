/* A catalogue as a table: a row per component. */
#ifndef RBC_IO_READER_CATALOG_READER_H
#define RBC_IO_READER_CATALOG_READER_H

#include "rbc/io/source.h"
#include "rbc/model/catalog.h"

rbc_status rbc_catalog_read_csv(rbc_source *source, rbc_catalog **out, rbc_error *err);

#endif
