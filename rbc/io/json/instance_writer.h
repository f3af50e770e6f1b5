/* Writes an instance file: the catalogue, then any number of demands, then the end.
 * A failed write shows in ferror(). */
#ifndef RBC_IO_JSON_INSTANCE_WRITER_H
#define RBC_IO_JSON_INSTANCE_WRITER_H

#include "rbc/model/demand.h"

#include <stdio.h>

void rbc_instance_write_catalog(FILE *stream, const rbc_catalog *catalog);
void rbc_instance_write_demand(FILE *stream, const rbc_demand *demand, bool first);
void rbc_instance_write_end(FILE *stream);

#endif
