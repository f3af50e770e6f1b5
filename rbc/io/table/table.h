/* The header and rows of any table: delimited text, a sheet or a frame.
 *
 * It passes over titles and empty rows, trims every cell, and settles the decimal mark. Rows are
 * read one at a time, so a pipe is served as it fills. records.h gives the columns their roles. */
#ifndef RBC_IO_TABLE_TABLE_H
#define RBC_IO_TABLE_TABLE_H

#include "rbc/io/cell/quantity.h"
#include "rbc/io/table/row.h"

/* What the cells so far say of the decimal mark. */
typedef struct {
    rbc_decimal mark; /* AUTO until it is settled */
    int64_t line;     /* of the cell that showed it; 0 for the option */
    int32_t column;   /* likewise */
    bool is_firm;    /* or else that cell may be a list or a version, and settles only its column */
    bool is_assumed; /* for `1.234`, which proves nothing about a later `1,234` */
    bool has_searched;
    bool is_comma_elsewhere; /* in the catalogue, so that a point is not to be assumed */
} rbc_mark_evidence;

typedef struct {
    const char *name; /* of the file */
    int32_t columns;
    const char *const *header; /* "" for a column with no heading */
    const char **cells;        /* of the current row; "" if empty, missing or a lone dash */
    int64_t line;              /* where the current row starts; at first, the header */
    int64_t header_line;
    bool has_wrong_width; /* the last row failed for that alone, so the next can be read */
    bool keeps_every_row; /* the caller may set this for a frame whose rows are answered in order */
    int32_t price_column; /* and this, from -1, for one that surely holds numbers */
    rbc_mark_evidence decimal;

    rbc_source *source;
    bool owns_source;
    rbc_row header_row, row;
    bool *is_text;        /* per column */
    int32_t headed_width; /* up to the last column with a heading */
    int32_t first_width;  /* the cells in the first row */
    bool has_short_row;
} rbc_table;

/* Reads from the start of `source`, which must outlive the table, to the end of the header. */
rbc_status rbc_table_open(rbc_source *source, rbc_headings headings, rbc_table **out,
                          rbc_error *err);
void rbc_table_close(rbc_table *table); /* accepts NULL */

static inline void rbc_table_release(rbc_table **table)
{
    rbc_table_close(*table);
}

#define RBC_LOCAL_TABLE(name) RBC_LOCAL(rbc_table_release) rbc_table *(name) = NULL

/* Moves to the next row that holds anything. A cell beyond the last column is an error. */
rbc_status rbc_table_next(rbc_table *table, bool *found, rbc_error *err);

/* A second, silent table at the first row, to look ahead with. `*out` is NULL for a pipe. */
rbc_status rbc_table_twin(const rbc_table *table, rbc_table **out, rbc_error *err);

/* The flags of a cell in the current row: see grid.h. */
static inline unsigned rbc_table_flags(const rbc_table *table, int32_t column)
{
    return table->row.flags ? table->row.flags[column] : 0;
}

/* Says that a column holds names, so that a `1.5` in it does not settle the decimal mark. */
static inline void rbc_table_mark_text(rbc_table *table, int32_t column)
{
    table->is_text[column] = true;
}

/* The first cell that a column holds. */
typedef struct {
    bool wanted;
    rbc_cell_kind kind;
    int64_t line;
    char text[44]; /* cut short if need be */
} rbc_first_cell;

/* Looks for it below the current row in each `wanted` column. A pipe is not searched. */
rbc_status rbc_table_survey(const rbc_table *table, rbc_first_cell *columns, rbc_error *err);

/* The short way for nearly every cell: a few digits, with a point if that is known to be the mark.
 * An empty cell is 0. False for any other. */
bool rbc_table_plain(const rbc_table *table, int32_t column, const char *text, rbc_number *out);

/* Reads `text`, which is a cell of the current row or a part of it. `how` is as in quantity.h.
 * Errors name the file, line, column and cell. */
rbc_status rbc_table_quantity(rbc_table *table, int32_t column, const char *text, unsigned how,
                              rbc_quantity *out, rbc_error *err);
/* Likewise for a measurement, which has no unit, need not be exact and may have any size. */
rbc_status rbc_table_double(rbc_table *table, int32_t column, double *out, rbc_error *err);

/* These put "FILE:LINE: " before the message. */
#define rbc_table_note(table, ...) rbc_source_note((table)->source, (table)->line, __VA_ARGS__)
#define rbc_table_error(table, err, ...) \
    rbc_table_locate(table, rbc_fail(err, RBC_ERR_INPUT, __VA_ARGS__), err)
#define rbc_table_fail(table, err, status, ...) (rbc_table_error(table, err, __VA_ARGS__), (status))

/* If `status` is a failure, these put "FILE:LINE: " and any column before the message in `err`. */
static inline rbc_status rbc_table_locate(const rbc_table *table, rbc_status status, rbc_error *err)
{
    return rbc_locate(table->name, table->line, status, err);
}

static inline rbc_status rbc_table_locate_cell(const rbc_table *table, int32_t column,
                                               rbc_status status, rbc_error *err)
{
    if (status != RBC_OK && err)
        rbc_table_error(table, err, "column '%.100s': %s", table->header[column], err->message);
    return status;
}

#endif
