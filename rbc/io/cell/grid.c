#include "rbc/io/cell/grid.h"

#include "rbc/base/array.h"
#include "rbc/io/cell/cell.h"

enum { MOST_MERGED_CELLS = 1 << 22 };

void rbc_grid_clear(rbc_grid *grid)
{
    rbc_text_clear(&grid->text);
    free(grid->cells);
    free(grid->rows);
    free(grid->hidden_columns);
    *grid = (rbc_grid){0};
}

static rbc_status too_large(rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_RANGE, "the table unpacks to more than 256 MB of text");
}

rbc_status rbc_grid_add_row(rbc_grid *grid, bool is_hidden, rbc_error *err)
{
    if (!rbc_reserve(grid->rows, grid->row_room, grid->row_count + 1))
        return rbc_no_memory(err);
    grid->rows[grid->row_count++] = (rbc_grid_row){(uint32_t)grid->cell_count, is_hidden};
    return RBC_OK;
}

rbc_status rbc_grid_add_cell(rbc_grid *grid, int32_t column, const char *text, unsigned flags,
                             rbc_error *err)
{
    if (*text == '\0')
        return RBC_OK;
    size_t start = grid->text.length, length = strlen(text);
    rbc_text_add_bytes(&grid->text, text, length + 1);
    if (grid->text.failed || !rbc_reserve(grid->cells, grid->cell_room, grid->cell_count + 1))
        return rbc_no_memory(err);
    char *copy = rbc_trim_spaces(grid->text.bytes + start, grid->text.bytes + start + length);
    if (*copy == '\0' || rbc_is_lone_dash(copy))
        return RBC_OK;
    grid->filled_rows += grid->cell_count == rbc_grid_row_start(grid, grid->row_count - 1);
    if (column >= grid->width)
        grid->width = column + 1;
    if (grid->text.length > RBC_MAX_GRID ||
        (!grid->is_frame && grid->filled_rows * grid->width > RBC_MAX_GRID))
        return too_large(err);
    grid->cells[grid->cell_count++] = (rbc_grid_cell){(uint32_t)(copy - grid->text.bytes),
                                                      (uint32_t)column & 0xffffffU, flags & 0xff};
    grid->rows[grid->row_count - 1].end = (uint32_t)grid->cell_count;
    return RBC_OK;
}

typedef struct {
    int32_t row;
    rbc_grid_cell cell;
} placed_cell;

typedef struct {
    placed_cell *cells;
    size_t count, room;
} cell_list;

static int by_column(const void *a, const void *b)
{
    return (int)((const rbc_grid_cell *)a)->column - (int)((const rbc_grid_cell *)b)->column;
}

static int by_place(const void *a, const void *b)
{
    const placed_cell *left = a, *right = b;
    return left->row != right->row ? left->row - right->row : by_column(&left->cell, &right->cell);
}

static rbc_status list_copies(const rbc_grid *grid, rbc_grid_range range, cell_list *copies,
                              rbc_error *err)
{
    if ((size_t)range.top >= grid->row_count || range.left >= grid->width)
        return RBC_OK;
    size_t start = rbc_grid_row_start(grid, range.top);
    rbc_grid_cell key = {.column = (uint32_t)range.left & 0xffffffU};
    const rbc_grid_cell *first = bsearch(&key, grid->cells + start,
                                         grid->rows[range.top].end - start, sizeof key, by_column);
    if (!first)
        return RBC_OK;
    int32_t right = first->flags & RBC_CELL_TYPED ? range.right : range.left;
    for (int32_t row = range.top; row <= range.bottom && (size_t)row < grid->row_count; row++) {
        int32_t column = range.left + (row == range.top);
        for (; column <= right && column < grid->width; column++) {
            if (copies->count == MOST_MERGED_CELLS)
                return rbc_fail(err, RBC_ERR_RANGE, "the sheet has too many merged cells");
            if (!rbc_reserve(copies->cells, copies->room, copies->count + 1))
                return rbc_no_memory(err);
            rbc_grid_cell copy = {first->start, (uint32_t)column & 0xffffffU,
                                  first->flags | RBC_CELL_MERGED};
            copies->cells[copies->count++] = (placed_cell){row, copy};
        }
    }
    return RBC_OK;
}

/* A copy replaces what its cell held, which no spreadsheet shows. */
static rbc_status insert_copies(rbc_grid *grid, cell_list *copies, rbc_error *err)
{
    rbc_grid_cell *cells = calloc(grid->cell_count + copies->count, sizeof *cells);
    if (!cells)
        return rbc_no_memory(err);
    qsort(copies->cells, copies->count, sizeof *copies->cells, by_place);
    const placed_cell *copy = copies->cells, *last_copy = copy + copies->count;
    size_t old = 0, count = 0;
    for (size_t row = 0; row < grid->row_count; row++) {
        size_t end = grid->rows[row].end;
        for (; copy < last_copy && (size_t)copy->row == row; copy++) {
            while (old < end && grid->cells[old].column < copy->cell.column)
                cells[count++] = grid->cells[old++];
            old += old < end && grid->cells[old].column == copy->cell.column;
            cells[count++] = copy->cell;
        }
        while (old < end)
            cells[count++] = grid->cells[old++];
        grid->rows[row].end = (uint32_t)count;
    }
    free(grid->cells);
    grid->cells = cells;
    grid->cell_count = grid->cell_room = count;
    return RBC_OK;
}

rbc_status rbc_grid_merge(rbc_grid *grid, const rbc_grid_range *ranges, size_t count,
                          rbc_error *err)
{
    cell_list copies = {0};
    rbc_status status = RBC_OK;
    for (size_t k = 0; status == RBC_OK && k < count; k++)
        status = list_copies(grid, ranges[k], &copies, err);
    if (status == RBC_OK && copies.count > 0)
        status = insert_copies(grid, &copies, err);
    free(copies.cells);
    return status;
}
