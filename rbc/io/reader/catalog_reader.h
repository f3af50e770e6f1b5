/* A catalogue as a table: a row for each component or offer, and perhaps other tables of amounts.
 */
#ifndef RBC_IO_READER_CATALOG_READER_H
#define RBC_IO_READER_CATALOG_READER_H

#include "rbc/io/source.h"
#include "rbc/model/catalog.h"

rbc_status rbc_catalog_read_table(rbc_source *source, rbc_catalog **out, rbc_error *err);

#endif
