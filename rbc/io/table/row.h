/* Splits lines into cells, with libcsv. */
#ifndef RBC_IO_TABLE_ROW_H
#define RBC_IO_TABLE_ROW_H

#include "rbc/io/source.h"

enum { RBC_MAX_COLUMNS = 200000 };

/* Starts as zeros but for `separator`. */
typedef struct {
    char separator;
    const char **cells; /* unquoted and trimmed; "" for a lone dash */
    int32_t count;
    int64_t line; /* where it starts */

    size_t cell_room;
    char *text;
    size_t text_size, text_room;
    struct csv_parser *parser;
    bool complete, no_memory;
} rbc_csv_row;

void rbc_csv_row_clear(rbc_csv_row *record);

/* Reads a line, or several if a quoted cell goes on. `count` is 0 after the last. */
rbc_status rbc_csv_row_read(rbc_csv_row *record, rbc_source *source, rbc_error *err);

/* Splits one line as well as it can, for a look at what it holds. False if out of memory. */
bool rbc_csv_row_split(rbc_csv_row *record, const char *line, size_t length);

/* Adds empty cells until there is room to read `count`. False if out of memory. */
bool rbc_csv_row_pad(rbc_csv_row *record, int32_t count);

#endif
