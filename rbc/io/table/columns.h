/* The columns of a table, each with its role: by --column, or else by its heading. */
#ifndef RBC_IO_TABLE_COLUMNS_H
#define RBC_IO_TABLE_COLUMNS_H

#include "rbc/io/table/asked.h"
#include "rbc/io/table/heading.h"
#include "rbc/io/table/table.h"

/* What a reader takes. */
typedef struct {
    rbc_role_set roles;
    const rbc_catalog *catalog;         /* whose resources may head columns, or NULL */
    bool (*knows)(const char *heading); /* other headings that it expects; may be NULL */
    rbc_names *reached; /* gains each --column, --where and --unit that names a column here */
} rbc_table_form;

typedef struct {
    rbc_role role;
    rbc_role headed_as; /* which another column may have taken */
    bool is_chosen;     /* by --column */
    bool is_hidden;
    bool has_conflict;   /* its heading is there twice, and the cells of this row differ */
    int32_t unit_column; /* that gives the unit of each of its cells, or -1 */
    char *label;         /* from the row of units or --unit, or NULL */
    bool is_label_chosen;
    bool has_text;   /* it has no role, and has shown text, so it is no misspelt resource */
    int32_t number;  /* the reader's own, or -1: among a catalogue's resources or the items'
                        dimensions */
    rbc_asked asked; /* the resource that it holds, if the form has a catalogue; its unit in any */
} rbc_column;

/* A column whose heading an earlier one has. */
typedef struct {
    int32_t first, again;
    rbc_text both; /* where their cells differ */
} rbc_repeated_column;

typedef struct {
    rbc_table *table;
    rbc_column *at;
    rbc_first_cell *first;          /* per column, as far as rbc_columns_survey() has looked */
    int32_t in_role[RBC_ROLE_TIER]; /* the column, or -1 */
    int32_t *names;                 /* the columns that are joined into the name */
    int32_t name_count;
    rbc_repeated_column *repeats;
    size_t repeat_count, repeat_room;
    rbc_names headings;
    int32_t *of_heading;
    rbc_stem_index stems; /* of the catalogue's resources */
} rbc_columns;

/* For rbc_headings. */
bool rbc_form_knows(const rbc_table_form *form, const rbc_read_options *options,
                    const char *heading);

/* Needs clearing even if it fails. */
rbc_status rbc_columns_init(rbc_columns *columns, rbc_table *table, const rbc_table_form *form,
                            rbc_error *err);
void rbc_columns_clear(rbc_columns *columns);

/* Gives a column a role, in place of any that it had. */
void rbc_columns_assign(rbc_columns *columns, int32_t column, rbc_role role);

/* The column that a user means by that heading, which may lack its unit in brackets; or -1. */
int32_t rbc_columns_find(const rbc_columns *columns, const char *heading);

/* Finds the first cell of each column with a heading and no role. A pipe is not searched. */
rbc_status rbc_columns_survey(rbc_columns *columns, rbc_error *err);

static inline bool rbc_column_is_free(const rbc_columns *columns, int32_t i)
{
    return columns->at[i].role == RBC_ROLE_NONE && *columns->table->header[i] != '\0';
}

static inline bool rbc_has_names(const rbc_columns *columns)
{
    return columns->name_count > 0 || columns->in_role[RBC_ROLE_DEMAND] >= 0;
}

/* Takes the unit of a column's plain numbers from text such as `[kg]`. */
rbc_status rbc_columns_label(rbc_columns *columns, int32_t column, const char *label,
                             rbc_error *err);

/* The error for an option that names no column. It lists those that there are. */
rbc_status rbc_columns_lack(const rbc_columns *columns, const char *option, const char *heading,
                            rbc_error *err);

/* Refuses a --column for one of those roles that has reached no table. */
rbc_status rbc_columns_require(const rbc_columns *columns, const rbc_table_form *form,
                               rbc_role_set roles, rbc_error *err);

/* The role in `ROLE=HEADING`, or RBC_ROLE_NONE. */
rbc_role rbc_role_of_choice(const char *choice, const char **heading);

/* Whether an option has named a column of the form's table, or of one before it. */
bool rbc_has_reached(const rbc_table_form *form, const char *option);

/* The cell of the current row, or "" if no column has that role. */
static inline const char *rbc_cell_in_role(const rbc_columns *columns, rbc_role role)
{
    return columns->in_role[role] < 0 ? "" : columns->table->cells[columns->in_role[role]];
}

/* The conditions of --where, on the rows of one table. */

/* All zeros passes every row. */
typedef struct {
    struct rbc_condition *conditions;
    int count;
} rbc_filter;

/* Takes the conditions on columns of this table. Needs clearing even if it fails. */
rbc_status rbc_filter_init(rbc_filter *filter, const rbc_columns *columns,
                           const rbc_table_form *form, rbc_error *err);
void rbc_filter_clear(rbc_filter *filter);

/* Whether the current row meets them all. */
rbc_status rbc_filter_test(rbc_filter *filter, const rbc_columns *columns, bool *passes,
                           rbc_error *err);

/* Whether a condition is on that column; with `by_equality`, one with `=`. */
bool rbc_filter_tests(const rbc_filter *filter, int32_t column, bool by_equality);

/* Refuses a --where that has reached no table. */
rbc_status rbc_filter_require(const rbc_columns *columns, const rbc_table_form *form,
                              rbc_error *err);

/* Rows such as `Total` and `Average`, which are no data if they agree with the rows above. */

typedef enum {
    RBC_NO_SUMMARY,
    RBC_SUM,
    RBC_LIKE_SUM, /* `Servers Total`, or no name at all */
    RBC_MEAN,
    RBC_LEAST,
    RBC_MOST
} rbc_summary;

/* What a row of that name may be. */
rbc_summary rbc_summary_named(const char *name);

/* The rows are tallied only once one needs it, by a twin that follows behind. Starts as zeros. */
typedef struct {
    rbc_table *behind;
    struct rbc_tally *tallies; /* per column: of all rows, and of those since the last summary */
} rbc_summaries;

void rbc_summaries_clear(rbc_summaries *summaries);

/* Whether the current row is that summary of the rows above it. Not for a pipe. */
rbc_status rbc_summaries_test(rbc_summaries *summaries, const rbc_columns *columns,
                              rbc_summary summary, bool *agrees, rbc_error *err);

#endif
