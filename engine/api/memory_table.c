/* Tables that a program passes in memory. */
#include "engine/options/options.h"
#include "rbc/base/escape.h"
#include "rbc/io/table/row.h"

static rbc_status copy_cells(const rbc_memory_table *table, rbc_grid *grid, rbc_error *err)
{
    static const unsigned flags[] = {
        [RBC_TYPE_DOUBLE] = RBC_CELL_TYPED, [RBC_TYPE_EXACT] = RBC_CELL_TYPED | RBC_CELL_EXACT};
    for (size_t row = 0; row < table->rows; row++) {
        RBC_TRY(rbc_grid_add_row(grid, false, err));
        for (size_t column = 0; column < table->columns; column++) {
            rbc_cell_type type = RBC_TYPE_TEXT;
            const char *text = table->cell(table->context, row, column, &type);
            if ((unsigned)type > RBC_TYPE_EXACT)
                return rbc_fail(err, RBC_ERR_INPUT, "row %zu, column %zu: there is no such type",
                                row, column);
            if (text && !rbc_is_utf8(text))
                return rbc_fail(err, RBC_ERR_INPUT, "row %zu, column %zu: the text is not UTF-8",
                                row, column);
            if (text)
                RBC_TRY(rbc_grid_add_cell(grid, (int32_t)column, text, flags[type], err));
        }
    }
    return RBC_OK;
}

/* It only copies text, so the callback has the host's environment. */
rbc_status rbc_options_add_table(rbc_options *options, const char *name,
                                 const rbc_memory_table *table, rbc_error *err)
{
    RBC_TRY(rbc_options_expect(&(const rbc_options *){options}, "read", err));
    if (table->columns > RBC_MAX_COLUMNS || table->index_columns > table->columns)
        return rbc_fail(err, RBC_ERR_RANGE, "%s: too many columns: the limit is %d", name,
                        RBC_MAX_COLUMNS);
    rbc_grid grid = {.width = (int32_t)table->columns,
                     .is_frame = true,
                     .index_columns = (int32_t)table->index_columns};
    rbc_status status = copy_cells(table, &grid, err);
    if (status == RBC_OK)
        return rbc_frames_add(&options->reading.frames, name, &grid, err);
    rbc_grid_clear(&grid);
    return status;
}
