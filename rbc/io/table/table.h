/* The one reader of delimited text, for catalogues, demands and ranking data.
 *
 * It finds the header and the separator, passes over titles and empty rows, trims every cell,
 * and settles the decimal mark. Rows are read one at a time, so a pipe is served as it fills. */
#ifndef RBC_IO_TABLE_TABLE_H
#define RBC_IO_TABLE_TABLE_H

#include "rbc/base/number.h"
#include "rbc/io/cell/cell.h"
#include "rbc/io/source.h"

/* Whether a cell is a heading that the caller expects. The header is the early line with the most
 * of these, and among equals the first with the most words. */
typedef struct {
    bool (*knows)(const void *context, const char *heading); /* may be NULL */
    const void *context;
} rbc_headings;

typedef struct {
    const char *name; /* of the file */
    int32_t columns;
    const char *const *header; /* "" for a column with no heading */
    const char *const *cells;  /* of the current row; "" if empty, missing or a lone dash */
    int64_t line;              /* where the current row starts; at first, the header */
    int64_t header_line;
    bool has_wrong_width; /* the last row failed for that alone, so the next can be read */
    struct rbc_table_state *state;
} rbc_table;

/* Reads from the start of `source`, which must outlive the table, to the end of the header. */
rbc_status rbc_table_open(rbc_source *source, rbc_headings headings, rbc_table **out,
                          rbc_error *err);
void rbc_table_close(rbc_table *table); /* accepts NULL */

/* Moves to the next row that holds anything. A cell beyond the last column is an error. */
rbc_status rbc_table_next(rbc_table *table, bool *found, rbc_error *err);

/* A second, silent table at the first row, to look ahead with. `*out` is NULL for a pipe. */
rbc_status rbc_table_twin(const rbc_table *table, rbc_table **out, rbc_error *err);

/* The column that a user means by that heading, or -1. */
int32_t rbc_table_find_column(const rbc_table *table, const char *heading);
/* The error for an option that names no column. It lists those that there are. */
rbc_status rbc_table_lacks(const rbc_table *table, const char *option, const char *heading,
                           rbc_error *err);

/* Says that a column holds names, so that a `1.5` in it does not settle the decimal mark. */
void rbc_table_mark_text(rbc_table *table, int32_t column);

/* The first cell that a column holds. */
typedef struct {
    bool wanted;
    rbc_cell_kind kind;
    int64_t line;
    char text[44]; /* cut short if need be */
} rbc_first_cell;

/* Looks ahead for it in each `wanted` column. In a pipe, they all stay RBC_CELL_EMPTY. */
rbc_status rbc_table_survey(const rbc_table *table, int skipped_rows, rbc_first_cell *columns,
                            rbc_error *err);

/* A cell of the current row; an empty one is 0. Errors name the file, line, column and cell. */
rbc_status rbc_table_number(rbc_table *table, int32_t column, rbc_number *out, rbc_error *err);
/* Likewise for a price, which is never a fraction. */
rbc_status rbc_table_decimal(rbc_table *table, int32_t column, rbc_number *out, rbc_error *err);
/* Either of those, for `text` that is a part of the cell. */
rbc_status rbc_table_part(rbc_table *table, int32_t column, const char *text, bool price,
                          rbc_number *out, rbc_error *err);
/* Likewise for a count or a bound. */
rbc_status rbc_table_count(rbc_table *table, int32_t column, int64_t *out, rbc_error *err);
/* Likewise for a measurement, which need not be exact and may have any size. */
rbc_status rbc_table_double(rbc_table *table, int32_t column, double *out, rbc_error *err);

/* These put "FILE:LINE: " before the message. */
void rbc_table_error(const rbc_table *table, rbc_error *err, const char *format, ...) RBC_PRINTF(3);
void rbc_table_note(const rbc_table *table, const char *format, ...) RBC_PRINTF(2);
#define rbc_table_fail(table, err, status, ...) (rbc_table_error(table, err, __VA_ARGS__), (status))

/* Puts "FILE:LINE: " before the message in `err` if `status` is a failure, and returns it. */
rbc_status rbc_table_locate(const rbc_table *table, rbc_status status, rbc_error *err);

#endif
