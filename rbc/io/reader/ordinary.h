/* The columns of a catalogue that have no role. Each is a resource if all its cells are amounts,
 * and otherwise text. Sheets share a column by its heading.
 *
 * A column may prove to be text only after amounts were taken from it. The catalogue is then read
 * again, which costs less than looking at every cell twice in every file. */
#ifndef RBC_IO_READER_ORDINARY_H
#define RBC_IO_READER_ORDINARY_H

#include "rbc/io/table/roles.h"
#include "rbc/io/table/unit.h"
#include "rbc/model/builder.h"
#include "rbc/model/text_columns.h"

typedef struct {
    bool is_text, is_skipped;
    bool has_numbers, is_consumed;      /* of text */
    int64_t near_numbers, words;        /* likewise, in cells */
    char *faults[RBC_FAULTS_OF_A_KIND]; /* its first cells that are no amounts */
    int fault_count;
    bool has_all_faults; /* they come from an earlier reading */
    char *place;         /* of its heading, as FILE:LINE */
    int32_t index;       /* among the resources or the text columns; -1 until it is added */
    rbc_shared_unit unit;
    int sheet; /* the last that had it, counted from 1 */
} rbc_ordinary;

/* Starts as zeros. */
typedef struct {
    rbc_names headings;
    rbc_ordinary *columns;
    size_t room;
    rbc_text_columns text;
    int sheet;
    bool must_read_again;
} rbc_ordinaries;

void rbc_ordinaries_clear(rbc_ordinaries *all);

/* Forgets all but which columns are text, and why. */
void rbc_ordinaries_restart(rbc_ordinaries *all);

/* Sets `numbers`, per column of the table, to its place in `all`, or -1. `first` holds their first
 * cells; with `all_rows_count`, one of words settles that the column is text. */
rbc_status rbc_ordinaries_open(rbc_ordinaries *all, rbc_table *table, const rbc_roles *roles,
                               const rbc_first_cell *first, bool all_rows_count,
                               rbc_builder *builder, int32_t *numbers, rbc_error *err);

/* Takes a filled cell for `component`, the builder's last. `*amount` is 0 if it holds none. */
rbc_status rbc_ordinaries_read(rbc_ordinaries *all, int32_t number, rbc_table *table,
                               int32_t column, rbc_builder *builder, int32_t component,
                               rbc_number *amount, rbc_error *err);

/* Says what became of each column. One that is text but is consumed would change the answer, so it
 * adds to `faults`, with kinds from `first_kind` up. */
rbc_status rbc_ordinaries_finish(rbc_ordinaries *all, const rbc_notes *notes, rbc_faults *faults,
                                 int first_kind, rbc_error *err);

#endif
