/* Takes the rows that `rbc library export` writes into a library. Nothing in them is believed. */
#ifndef RBC_ENGINE_LIBRARY_IMPORT_H
#define RBC_ENGINE_LIBRARY_IMPORT_H

#include "engine/library/recorder.h"
#include "rbc/io/table/table.h"

typedef struct {
    int64_t demands, cases;
    int64_t skipped; /* demands whose row is untrue of the catalogue */
} rbc_import_report;

/* Reads the rest of the table into the recorder's case base. */
rbc_status rbc_import_rows(rbc_table *table, rbc_recorder *recorder, const rbc_limits *limits,
                           rbc_import_report *report, rbc_error *err);

#endif
