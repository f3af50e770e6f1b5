/* What the parts of the table reader share. */
#ifndef RBC_IO_TABLE_TABLE_STATE_H
#define RBC_IO_TABLE_TABLE_STATE_H

#include "rbc/io/table/row.h"
#include "rbc/io/table/table.h"

typedef struct {
    bool is_text;
    int32_t currency; /* the first that it held, or 0 */
} rbc_column_state;

typedef struct rbc_table_state {
    rbc_source *source;
    bool owns_source;
    rbc_csv_row header, row;
    rbc_column_state *columns;
    int32_t headed_width;   /* up to the last column with a heading */
    int32_t first_width;    /* the cells in the first row */
    rbc_decimal mark;       /* AUTO until it is settled */
    int32_t price_currency; /* prices, setups and breaks share one */
    int64_t mark_line;      /* what settled it; 0 for the option */
    bool mark_is_assumed;   /* for `1.234`, which proves nothing about a later `1,234` */
    bool noted_short_row;
} rbc_table_state;

/* Looks at the first lines of `source`, and leaves it anywhere. */
rbc_status rbc_find_header(rbc_source *source, rbc_headings headings, int64_t *line,
                           char *separator, rbc_error *err);

#endif
