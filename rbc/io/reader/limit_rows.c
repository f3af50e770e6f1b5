#include "rbc/io/reader/resource_columns.h"

#include "rbc/base/array.h"
#include "rbc/io/table/heading.h"
#include "rbc/model/blend.h"
#include "rbc/model/catalog_store.h"

#include <inttypes.h>

typedef struct rbc_stated_limit {
    int32_t number; /* among the resource columns */
    rbc_side side;
    rbc_number amount;
} stated_limit;

/* The label is the row's name or, if it has none, stands in any other column. */
static void find_label(rbc_limit_rows *rows, const rbc_table *table, int32_t name_column)
{
    rows->label = name_column;
    rows->side = rbc_side_of_label(table->cells[name_column]);
    for (int32_t i = 0; *table->cells[name_column] == '\0' && !rows->side && i < table->columns;
         i++) {
        rows->label = i;
        rows->side = rbc_side_of_label(table->cells[i]);
    }
}

rbc_status rbc_limit_rows_enter(rbc_limit_rows *rows, const rbc_table *table, int32_t name_column,
                                int32_t price_column, rbc_error *err)
{
    const char *price = table->cells[price_column];
    rows->side = RBC_NO_SIDE;
    if (*price == '\0' || *table->cells[name_column] == '\0')
        find_label(rows, table, name_column);
    if (*price != '\0' && rows->label != price_column)
        rows->side = RBC_NO_SIDE;
    if (rows->side == RBC_NO_SIDE && rows->sides && *price != '\0')
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "this row has a price, but stands below the limits in line %" PRId64
                              "; move those to the foot, or give that row a price",
                              rows->line);
    if (rows->side == RBC_NO_SIDE)
        return RBC_OK;
    const char *label = table->cells[rows->label];
    if (rows->sides & rows->side)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "'%.100s' is a second row of such limits; keep one", label);
    if (!rows->sides)
        rows->line = table->line;
    rows->sides |= rows->side;
    static const char *const kinds[] = {[RBC_AT_LEAST] = "lower limits",
                                        [RBC_AT_MOST] = "upper limits",
                                        [RBC_EXACTLY] = "exact amounts"};
    rbc_table_note(table, "'%.100s' is read as %s", label, kinds[rows->side]);
    return RBC_OK;
}

static rbc_status read_limit(rbc_limit_rows *rows, rbc_records *records,
                             const rbc_resource_columns *all, int32_t number, int32_t column,
                             rbc_error *err)
{
    const rbc_table *table = records->table;
    const char *cell = table->cells[column];
    const rbc_resource_column *c = number < 0 ? NULL : &all->at[number];
    if (column == rows->label || *cell == '\0' || rbc_says_no_limit(cell) ||
        (rows->side == RBC_AT_MOST && rbc_cell_is_unlimited(cell)) ||
        records->columns.at[column].role == RBC_ROLE_IGNORED || (c && c->is_given_text))
        return RBC_OK;
    if (!c || c->is_text || c->fault_count > 0) {
        if (rbc_cell_classify(cell) == RBC_CELL_TEXT)
            return RBC_OK;
        if (c && c->fault_count > 0 && c->seen.words <= c->seen.near_numbers + c->seen.has_numbers)
            return rbc_fail(err, RBC_ERR_INPUT, "%s", c->faults[0]);
        return rbc_table_fail(
            table, err, RBC_ERR_INPUT,
            "column '%.100s' is not read as a resource, so it takes no limit; empty the cell",
            table->header[column]);
    }
    if (!rbc_reserve(rows->limits, rows->room, rows->count + 1))
        return rbc_no_memory(err);
    stated_limit *limit = &rows->limits[rows->count++];
    *limit = (stated_limit){.number = number, .side = rows->side};
    return rbc_resource_columns_limit(all, number, records, column, &limit->amount, err);
}

rbc_status rbc_limit_rows_read(rbc_limit_rows *rows, rbc_records *records,
                               const rbc_resource_columns *all, rbc_error *err)
{
    for (int32_t i = 0; i < records->table->columns; i++)
        RBC_TRY(read_limit(rows, records, all, records->columns.at[i].number, i, err));
    return RBC_OK;
}

rbc_status rbc_limit_rows_attach(const rbc_limit_rows *rows, const rbc_resource_columns *all,
                                 rbc_catalog *catalog, rbc_error *err)
{
    if (!rows->sides)
        return RBC_OK;
    catalog->has_demands = true;
    RBC_TRY(rbc_demand_create(catalog, &catalog->store->limits, err));
    for (const stated_limit *limit = rows->limits; limit && limit < rows->limits + rows->count;
         limit++) {
        const rbc_resource_column *c = &all->at[limit->number];
        if (c->is_text) /* as a later table made it */
            return rbc_fail(err, RBC_ERR_INPUT, "%s: column '%.100s' has a limit, but is text",
                            c->place, all->headings.names[limit->number]);
        if (rbc_refuse_percentage(catalog, c->seen.resource, err) != RBC_OK)
            return rbc_fail(err, RBC_ERR_INPUT, "%s: %s", c->place, err->message);
        RBC_TRY(rbc_demand_bound(catalog->store->limits, c->seen.resource, limit->side,
                                 limit->amount, err));
    }
    return RBC_OK;
}

void rbc_limit_rows_clear(rbc_limit_rows *rows)
{
    free(rows->limits);
    *rows = (rbc_limit_rows){0};
}
