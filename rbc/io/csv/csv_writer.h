/* Writes a catalogue, and demands on it, as tables. A failed write shows in ferror(). */
#ifndef RBC_IO_CSV_CSV_WRITER_H
#define RBC_IO_CSV_CSV_WRITER_H

#include "rbc/model/demand.h"

#include <stdio.h>

/* Refuses a catalogue that would be read back as another. */
rbc_status rbc_csv_write_catalog(FILE *stream, const rbc_catalog *catalog, rbc_error *err);

/* The first one brings the header. */
void rbc_csv_write_demand(FILE *stream, const rbc_demand *demand, bool first);

#endif
