/* The columns of a catalogue's table that are no resources: their cells, to carry into an order and
 * to match items by, and why they are none. */
#ifndef RBC_MODEL_TEXT_COLUMNS_H
#define RBC_MODEL_TEXT_COLUMNS_H

#include "rbc/base/names.h"
#include "rbc/base/text.h"

typedef struct {
    char *reason;  /* with its place: for a demand that asks for the column */
    bool is_words; /* and no amounts that could not be read */
} rbc_unread_column;

/* All zeros is none. */
typedef struct {
    rbc_names headings; /* of those whose cells are kept, as a hidden one's are not */
    struct rbc_text_cell *cells;
    size_t cell_count, cell_room;
    rbc_text pool;

    rbc_names unread;
    rbc_unread_column *whys;
    size_t why_room;
} rbc_text_columns;

void rbc_text_columns_clear(rbc_text_columns *columns);

/* `column` is a number among the headings, and components come in rising order. */
rbc_status rbc_text_columns_set(rbc_text_columns *columns, int32_t component, int32_t column,
                                const char *text, rbc_error *err);
/* For a caller that did neither: `renumbered` has the column for each of its own numbers, or -1 for
 * one whose cells are dropped. */
void rbc_text_columns_arrange(rbc_text_columns *columns, const int32_t *renumbered);

/* "" for an empty cell. */
const char *rbc_text_columns_cell(const rbc_text_columns *columns, int32_t component,
                                  int32_t column);

rbc_status rbc_text_columns_explain(rbc_text_columns *columns, const char *heading,
                                    const char *reason, bool is_words, rbc_error *err);

/* The reason of the column that a user means by that name, or NULL. */
const char *rbc_text_columns_reason(const rbc_text_columns *columns, const char *name);

/* The number of the column of words that a user means by that name, or -1. */
int32_t rbc_text_columns_find_words(const rbc_text_columns *columns, const char *name);

#endif
