/* Typed cells in memory: a sheet of a workbook, or a table that a program passes. */
#ifndef RBC_IO_CELL_GRID_H
#define RBC_IO_CELL_GRID_H

#include "rbc/base/text.h"

/* What is known of a cell besides its text. A cell of a CSV file has none of these. */
enum {
    RBC_CELL_TYPED = 1,    /* a number with a decimal point, and any unit or currency as text */
    RBC_CELL_EXACT = 2,    /* and one that no program has rounded */
    RBC_CELL_COMPOUND = 4, /* and one that was shown in several units, as 7:30 is */
    RBC_CELL_MERGED = 8    /* it shows the value of the first cell of its range */
};

/* Of a grid's text, and of its rows times its width. A few bytes of XML can stand for a lot. */
enum { RBC_MAX_GRID = 1 << 28 };

typedef struct {
    uint32_t start; /* of its text */
    uint32_t column : 24, flags : 8;
} rbc_grid_cell;

typedef struct {
    uint32_t end; /* of its cells */
    bool is_hidden;
} rbc_grid_row;

/* All zeros is an empty one. Row k, from 0, is line k + 1 in messages. */
typedef struct {
    rbc_text text; /* each cell's ends with a zero byte */
    rbc_grid_cell *cells;
    rbc_grid_row *rows;
    size_t cell_count, cell_room, row_count, row_room;
    size_t filled_rows;
    int32_t width;
    bool *hidden_columns;  /* NULL, or as many as a sheet can have */
    bool is_frame;         /* its first row is the header, and no row is a remark */
    int32_t index_columns; /* of a frame: the last ones, which mostly just label its rows */
} rbc_grid;

void rbc_grid_clear(rbc_grid *grid);

rbc_status rbc_grid_add_row(rbc_grid *grid, bool is_hidden, rbc_error *err);

/* Adds to the last row, by rising column. The text is trimmed, and adds nothing if it is empty. */
rbc_status rbc_grid_add_cell(rbc_grid *grid, int32_t column, const char *text, unsigned flags,
                             rbc_error *err);

static inline size_t rbc_grid_row_start(const rbc_grid *grid, size_t row)
{
    return row > 0 ? grid->rows[row - 1].end : 0;
}

/* From 0, and inclusive. */
typedef struct {
    int32_t top, left, bottom, right;
} rbc_grid_range;

/* Repeats the first cell of each range in the others: a number in all, but text only downwards,
 * since text across columns is a title. */
rbc_status rbc_grid_merge(rbc_grid *grid, const rbc_grid_range *ranges, size_t count,
                          rbc_error *err);

#endif
