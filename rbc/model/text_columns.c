#include "rbc/model/text_columns.h"

#include "rbc/base/array.h"

typedef struct rbc_text_cell {
    int32_t component, column;
    size_t start; /* in the pool */
} text_cell;

void rbc_text_columns_clear(rbc_text_columns *columns)
{
    for (int32_t k = 0; k < columns->unread.count; k++)
        free(columns->whys[k].reason);
    rbc_names_clear(&columns->unread);
    rbc_names_clear(&columns->headings);
    rbc_text_clear(&columns->pool);
    free(columns->whys);
    free(columns->cells);
    *columns = (rbc_text_columns){0};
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

static int by_component(const void *a, const void *b)
{
    const text_cell *left = a, *right = b;
    if (left->component != right->component)
        return left->component - right->component;
    return (left->start > right->start) - (left->start < right->start);
}

void rbc_text_columns_arrange(rbc_text_columns *columns, const int32_t *renumbered)
{
    size_t kept = 0;
    bool is_sorted = true;
    for (size_t k = 0; k < columns->cell_count; k++) {
        text_cell cell = columns->cells[k];
        cell.column = renumbered[cell.column];
        is_sorted &= kept == 0 || columns->cells[kept - 1].component <= cell.component;
        if (cell.column >= 0)
            columns->cells[kept++] = cell;
    }
    columns->cell_count = kept;
    if (!is_sorted)
        qsort(columns->cells, kept, sizeof *columns->cells, by_component);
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

rbc_status rbc_text_columns_explain(rbc_text_columns *columns, const char *heading,
                                    const char *reason, bool is_words, rbc_error *err)
{
    int32_t count = columns->unread.count;
    char *copy = rbc_reserve(columns->whys, columns->why_room, count + 1) ? strdup(reason) : NULL;
    rbc_status status = copy ? rbc_names_add(&columns->unread, heading, err) : rbc_no_memory(err);
    if (status == RBC_OK)
        columns->whys[count] = (rbc_unread_column){copy, is_words};
    else
        free(copy);
    return status;
}

const char *rbc_text_columns_reason(const rbc_text_columns *columns, const char *name)
{
    int32_t column = rbc_names_match(&columns->unread, name);
    return column < 0 ? NULL : columns->whys[column].reason;
}

int32_t rbc_text_columns_find_words(const rbc_text_columns *columns, const char *name)
{
    int32_t unread = rbc_names_match(&columns->unread, name);
    return unread < 0 || columns->whys[unread].is_words ? rbc_names_match(&columns->headings, name)
                                                        : -1;
}
