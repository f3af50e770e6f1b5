/* A catalogue as a table: a row per component. */
#ifndef RBC_IO_CATALOG_CSV_H
#define RBC_IO_CATALOG_CSV_H

#include "rbc/catalog.h"
#include "rbc/io/source.h"

rbc_status rbc_catalog_read_csv(rbc_source *source, rbc_catalog **out, rbc_error *err);

#endif
