/* The columns of a catalogue's table that are no resources, kept to carry into an order. */
#ifndef RBC_MODEL_TEXT_COLUMNS_H
#define RBC_MODEL_TEXT_COLUMNS_H

#include "rbc/base/names.h"
#include "rbc/base/text.h"

/* All zeros is none. */
typedef struct {
    rbc_names headings;
    char **reasons; /* why each is no resource, with the place: for a demand that asks for it */
    size_t reason_room;
    struct rbc_text_cell *cells; /* by rising component */
    size_t cell_count, cell_room;
    rbc_text pool;
} rbc_text_columns;

void rbc_text_columns_clear(rbc_text_columns *columns);

/* Finds the column, or adds it with no reason yet. */
rbc_status rbc_text_columns_add(rbc_text_columns *columns, const char *heading, int32_t *column,
                                rbc_error *err);

/* Components come in rising order. */
rbc_status rbc_text_columns_set(rbc_text_columns *columns, int32_t component, int32_t column,
                                const char *text, rbc_error *err);

/* "" for an empty cell. */
const char *rbc_text_columns_cell(const rbc_text_columns *columns, int32_t component,
                                  int32_t column);

/* The reason of the column that a user means by that name, or NULL. */
const char *rbc_text_columns_reason(const rbc_text_columns *columns, const char *name);

#endif
