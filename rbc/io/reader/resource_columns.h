/* The resources and the text of a catalogue, as its tables give them. A column with no role is a
 * resource if all its cells are amounts that add up, and otherwise text. Tables share a column by
 * its heading.
 *
 * A column may prove to be text only after amounts were taken from it. The catalogue is then read
 * again, which costs less than looking at every cell twice in every file. */
#ifndef RBC_IO_READER_RESOURCE_COLUMNS_H
#define RBC_IO_READER_RESOURCE_COLUMNS_H

#include "rbc/io/table/faults.h"
#include "rbc/io/table/records.h"
#include "rbc/model/builder.h"
#include "rbc/model/demand.h"
#include "rbc/model/text_columns.h"

typedef struct {
    char *place; /* of its heading, as FILE:LINE */
    int table;   /* the last that had it, counted from 1 */
    bool is_text;
    bool is_given_text;     /* by its role */
    bool is_given_resource; /* by --column */
    bool is_hidden, is_status;

    char *faults[RBC_FAULTS_OF_A_KIND]; /* why it is text: its heading, or its first odd cells */
    int fault_count;
    bool has_all_faults;    /* they come from an earlier reading */
    const char *rule_roles; /* that it may have been meant for: see rbc_roles_in_doubt() */

    struct {
        int32_t resource; /* once all tables are read; or -1 */
        int32_t currency;
        bool is_percentage;
        rbc_stated_unit measure;
        bool is_unit_stated; /* by a heading or a label, for plain numbers too */
        bool has_amounts, has_plain_amounts;
        bool has_numbers, has_errors, is_consumed, may_be_rule;
        int64_t near_numbers, words;
        uint64_t basis; /* of its last cell: see rbc_price_basis_key() */
        bool has_two_bases, has_no_basis;
    } seen; /* in this reading */
} rbc_resource_column;

/* Starts as zeros. */
typedef struct {
    rbc_names headings;
    rbc_resource_column *at;
    size_t room;
    rbc_stem_index stems;
    rbc_text_columns text;
    int table;
    bool must_read_again;
} rbc_resource_columns;

void rbc_resource_columns_clear(rbc_resource_columns *all);

/* Forgets all but which columns are text, and why. */
void rbc_resource_columns_restart(rbc_resource_columns *all);

/* Sets the `number` of each column that is a resource or text to its place in `all`. */
rbc_status rbc_resource_columns_open(rbc_resource_columns *all, rbc_records *records,
                                     rbc_error *err);

/* Where the amounts of a row go. The builder numbers them by their place in `all` until the end. */
typedef struct {
    rbc_builder *builder;
    int32_t component;
    bool is_late; /* the row is not the one that made the component */
} rbc_row_target;

/* Takes the current row's cells in those columns. */
rbc_status rbc_resource_columns_read(rbc_resource_columns *all, rbc_records *records,
                                     rbc_row_target target, rbc_error *err);

/* The place in `all` of the resource that the current row provides, or -1 if it names none. */
rbc_status rbc_resource_columns_provided(rbc_resource_columns *all, rbc_records *records,
                                         int32_t *number, rbc_error *err);
/* Takes the row's amount of it. */
rbc_status rbc_resource_columns_provide(rbc_resource_columns *all, int32_t number,
                                        rbc_records *records, rbc_row_target target,
                                        rbc_error *err);

/* A cell in the unit of the amounts so far, without counting it among them. */
rbc_status rbc_resource_columns_limit(const rbc_resource_columns *all, int32_t number,
                                      rbc_records *records, int32_t column, rbc_number *out,
                                      rbc_error *err);

/* Gives the builder the resources, and says what became of the other columns. One that could change
 * the answer adds to `faults`, with kinds from `first_kind` up. */
rbc_status rbc_resource_columns_finish(rbc_resource_columns *all, rbc_builder *builder,
                                       const rbc_notes *notes, rbc_faults *faults, int first_kind,
                                       rbc_error *err);

/* The rows at the foot of a catalogue that have no price, and are called minimum or maximum. */

/* All zeros is an empty one. */
typedef struct {
    struct rbc_stated_limit *limits;
    size_t count, room;
    rbc_side sides; /* of the rows so far */
    rbc_side side;  /* of the current row, or RBC_NO_SIDE if it is no row of limits */
    int32_t label;  /* the column that says so */
    int64_t line;   /* of the first */
} rbc_limit_rows;

/* Sets `side` for the table's current row. A priced row below the limits is an error. */
rbc_status rbc_limit_rows_enter(rbc_limit_rows *rows, const rbc_table *table, int32_t name_column,
                                int32_t price_column, rbc_error *err);

/* Takes the cells of such a row.  */
rbc_status rbc_limit_rows_read(rbc_limit_rows *rows, rbc_records *records,
                               const rbc_resource_columns *all, rbc_error *err);

/* Gives the catalogue its limits, if there were any. */
rbc_status rbc_limit_rows_attach(const rbc_limit_rows *rows, const rbc_resource_columns *all,
                                 rbc_catalog *catalog, rbc_error *err);

void rbc_limit_rows_clear(rbc_limit_rows *rows);

/* A table of amounts by component: a column for each resource, or a row for each amount. */

/* The catalogue that is being read, whose components are all there. */
typedef struct {
    rbc_builder *builder;
    rbc_resource_columns *resources;
    rbc_names *reached;
    const char *name_heading; /* of its names */
    bool *is_listed;          /* per component: set if it has a row */
    rbc_faults *faults;
    int kind; /* for those, as in rbc_records_each() */
} rbc_amounts_target;

rbc_status rbc_amounts_read(rbc_source *source, rbc_amounts_target target, rbc_error *err);

#endif
