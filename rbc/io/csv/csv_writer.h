/* Writes a catalogue, and demands on it, as tables. A failed write shows in ferror(). */
#ifndef RBC_IO_CSV_CSV_WRITER_H
#define RBC_IO_CSV_CSV_WRITER_H

#include "rbc/io/table/sign_notes.h"
#include "rbc/model/demand.h"

#include <stdio.h>

/* Refuses a catalogue that would be read back as another. */
rbc_status rbc_csv_write_catalog(FILE *stream, const rbc_catalog *catalog, rbc_error *err);

/* The header has a column for each upper limit and ratio of any demand, so the rows wait in a
 * temporary file until the last is known. */
typedef struct {
    const rbc_catalog *catalog;
    FILE *rows;
    rbc_ratio *limited; /* those columns, as they first came; `per` is -1 for a plain limit */
    int32_t limit_count;
    size_t limit_room;
    bool *has_column; /* per resource */
    rbc_sign_notes signs;
    bool *has_slip; /* per resource: it would be refused without `>=` in its heading */
    bool lacks_memory;
} rbc_csv_demands;

/* Close it on failure too. */
rbc_status rbc_csv_demands_open(rbc_csv_demands *table, const rbc_catalog *catalog, rbc_error *err);
void rbc_csv_demands_add(rbc_csv_demands *table, const rbc_demand *demand);
rbc_status rbc_csv_demands_write(rbc_csv_demands *table, FILE *stream, rbc_error *err);
void rbc_csv_demands_close(rbc_csv_demands *table);

#endif
