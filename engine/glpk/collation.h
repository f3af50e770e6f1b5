/* What GLPK makes of the pieces of a transcript, joined into one program. Its numbers are still
 * tickets, and its names are as they stand in the transcript. */
#ifndef RBC_ENGINE_GLPK_COLLATION_H
#define RBC_ENGINE_GLPK_COLLATION_H

#include "engine/glpk/transcript.h"
#include "rbc/base/names.h"

typedef struct {
    double lower, upper;
    bool ranged;
} rbc_collated_row;

typedef struct {
    double cost, lower, upper;
    size_t start, count;  /* of its entries */
    bool integer, binary; /* the second only in LP, where it stands apart from the bounds */
} rbc_collated_column;

typedef struct {
    int32_t row, column;
    double value;
} rbc_collated_entry;

/* Starts as zeros. */
typedef struct {
    rbc_names row_names, column_names;
    rbc_collated_row *rows;
    rbc_collated_column *columns;
    rbc_collated_entry *entries;
    size_t row_room, column_room, entry_count, entry_room;
    double constant;
    bool maximizing;
} rbc_collation;

/* The caller clears `out`, after a failure too. */
rbc_status rbc_collate(const rbc_transcript *transcript, rbc_collation *out, rbc_error *err);
void rbc_collation_clear(rbc_collation *collation);

#endif
