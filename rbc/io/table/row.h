/* The rows of any source: lines split into cells with libcsv, or the rows of a grid. */
#ifndef RBC_IO_TABLE_ROW_H
#define RBC_IO_TABLE_ROW_H

#include "rbc/io/source.h"

enum { RBC_MAX_COLUMNS = 200000 };

/* Starts as zeros but for `separator`. */
typedef struct {
    char separator;
    const char **cells; /* unquoted and trimmed; "" for a lone dash */
    int32_t count;
    int64_t line;   /* where it starts */
    uint8_t *flags; /* per cell of a grid, as in grid.h; NULL for text */
    bool is_hidden;
    bool is_one_line;  /* the caller may set this, so that no quote reaches into the next line */
    bool is_misquoted; /* it failed for that, and the next line can be read */
    bool starts_with_quote, lacks_line_end;

    size_t cell_room;
    char *text;
    size_t text_size, text_room;
    struct csv_parser *parser;
    bool complete, no_memory;
} rbc_row;

void rbc_row_clear(rbc_row *row);

/* Reads a line, or several if a quoted cell goes on. `count` is 0 after the last. The empty rows of
 * a sheet are passed over. */
rbc_status rbc_row_read(rbc_row *row, rbc_source *source, rbc_error *err);

/* Splits one line as well as it can, for a look at what it holds. False if out of memory. */
bool rbc_row_split(rbc_row *row, const char *line, size_t length);

/* Adds empty cells until there is room to read `count`. False if out of memory. */
bool rbc_row_pad(rbc_row *row, int32_t count);

/* Finds a table's header among the titles and remarks above it, and with it the separator. */

/* Whether a cell is a heading that the caller expects. The header is the early line with the most
 * of these, and among equals the first with the most words. */
typedef struct {
    bool (*knows)(const void *context, const char *heading); /* may be NULL */
    const void *context;
} rbc_headings;

/* Looks at the first lines of `source`, and leaves it anywhere. A grid's separator is a tab. */
rbc_status rbc_find_header(rbc_source *source, rbc_headings headings, int64_t *line,
                           char *separator, rbc_error *err);

#endif
