#include "rbc/model/text_columns.h"

#include "rbc/base/array.h"

typedef struct rbc_text_cell {
    int32_t component, column;
    size_t start; /* in the pool */
} text_cell;

void rbc_text_columns_clear(rbc_text_columns *columns)
{
    for (int32_t k = 0; k < columns->headings.count; k++)
        free(columns->reasons[k]);
    rbc_names_clear(&columns->headings);
    rbc_text_clear(&columns->pool);
    free(columns->reasons);
    free(columns->cells);
    *columns = (rbc_text_columns){0};
}

rbc_status rbc_text_columns_add(rbc_text_columns *columns, const char *heading, int32_t *column,
                                rbc_error *err)
{
    if (!rbc_reserve(columns->reasons, columns->reason_room, columns->headings.count + 1))
        return rbc_no_memory(err);
    columns->reasons[columns->headings.count] = NULL;
    return rbc_names_intern(&columns->headings, heading, column, err);
}

rbc_status rbc_text_columns_set(rbc_text_columns *columns, int32_t component, int32_t column,
                                const char *text, rbc_error *err)
{
    if (!rbc_reserve(columns->cells, columns->cell_room, columns->cell_count + 1))
        return rbc_no_memory(err);
    columns->cells[columns->cell_count++] = (text_cell){component, column, columns->pool.length};
    rbc_text_add_bytes(&columns->pool, text, strlen(text) + 1);
    return columns->pool.failed ? rbc_no_memory(err) : RBC_OK;
}

const char *rbc_text_columns_cell(const rbc_text_columns *columns, int32_t component,
                                  int32_t column)
{
    size_t low = 0;
    for (size_t high = columns->cell_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (columns->cells[middle].component < component)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < columns->cell_count && columns->cells[low].component == component; low++)
        if (columns->cells[low].column == column)
            return columns->pool.bytes + columns->cells[low].start;
    return "";
}

const char *rbc_text_columns_reason(const rbc_text_columns *columns, const char *name)
{
    int32_t column = rbc_names_match(&columns->headings, name);
    return column < 0 ? NULL : columns->reasons[column];
}
