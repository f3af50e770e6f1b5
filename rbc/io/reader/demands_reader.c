#include "rbc/io/reader/demands_reader.h"

#include "rbc/io/table/heading.h"
#include "rbc/model/catalog_store.h"

#include <stdlib.h>

/* A longer table is no table of limits, and a batch is spared the search for their names. */
enum { ROWS_OF_LIMITS = 100 };

static bool heads_limits(const char *heading)
{
    return rbc_side_of_label(heading) != RBC_NO_SIDE ||
           rbc_heading_of(heading, RBC_ROLE(NEED)).role == RBC_ROLE_NEED;
}

static rbc_status refuse_stray(const rbc_demand_table *demands, int32_t i, int64_t line,
                               rbc_error *err)
{
    const rbc_table *table = demands->records.table;
    const char *heading = table->header[i];
    if (!heads_limits(heading))
        return rbc_records_refuse_stray(&demands->records, i, line, err);
    return rbc_source_fail(table->source, table->header_line, err, RBC_ERR_INPUT,
                           "'%.100s' is no resource; for a table of limits, use --limits", heading);
}

/* A cell of a column that is no resource. Only text may be skipped, and not what the catalogue has
 * too: a demand's `region` does not choose the components. */
static rbc_status judge_stray(rbc_demand_table *demands, int32_t i, rbc_cell_kind kind,
                              int64_t line, rbc_error *err)
{
    rbc_records *records = &demands->records;
    rbc_column *column = &records->columns.at[i];
    const char *heading = records->table->header[i];
    if (kind == RBC_CELL_NUMBER || (kind == RBC_CELL_ALMOST && !column->has_text))
        return refuse_stray(demands, i, line, err);
    if (kind == RBC_CELL_EMPTY || column->has_text)
        return RBC_OK;
    if (rbc_text_columns_reason(&demands->catalog->store->text, heading))
        return rbc_source_fail(
            records->table->source, line, err, RBC_ERR_INPUT,
            "the catalogue has a column '%.60s' too, but a demand "
            "cannot choose components by it; use --where '%.60s=VALUE', or --column "
            "'skip=%.60s'",
            heading, heading, heading);

    rbc_table_note(
        records->table, "column '%.100s' holds text, and is skipped%s", heading,
        rbc_has_names(&records->columns) ? "" : "; --column demand=HEADING names the demands");
    column->has_text = true;
    return RBC_OK;
}

static bool is_unjudged(const rbc_demand_table *demands, int32_t i)
{
    const rbc_columns *columns = &demands->records.columns;
    return rbc_column_is_free(columns, i) && !columns->at[i].has_text;
}

/* Those that have not shown any text. An empty one changes nothing, unless it is a slip. */
static rbc_status refuse_strays(const rbc_demand_table *demands, bool even_if_empty, rbc_error *err)
{
    const rbc_catalog *catalog = demands->catalog;
    for (int32_t i = 0; i < demands->records.table->columns; i++)
        if (is_unjudged(demands, i) &&
            (even_if_empty || rbc_nearest_name(demands->records.table->header[i],
                                               catalog->resource_names, catalog->model.resources)))
            return refuse_stray(demands, i, 0, err);
    return RBC_OK;
}

/* In a file, a mistyped heading is found before the first demand is solved. */
static rbc_status survey_strays(rbc_demand_table *demands, rbc_error *err)
{
    rbc_columns *columns = &demands->records.columns;
    const rbc_table *table = columns->table;
    const rbc_grid *grid = rbc_source_grid(table->source);
    const rbc_first_cell *first = columns->first;
    RBC_TRY(rbc_columns_survey(columns, err));
    /* Not in CSV, where programs rely on such demands being numbered. */
    if (grid && !grid->is_frame && !rbc_has_names(columns) && first[0].kind == RBC_CELL_TEXT)
        rbc_columns_assign(columns, 0, RBC_ROLE_NAME);
    for (int32_t i = 0; i < table->columns; i++)
        if (rbc_column_is_free(columns, i) && !rbc_cell_is_placeholder(first[i].text))
            RBC_TRY(judge_stray(demands, i, first[i].kind, first[i].line, err));
    return RBC_OK;
}

static rbc_status refuse_second_ratio(const rbc_columns *columns, int32_t i, rbc_error *err)
{
    const rbc_asked *ratio = &columns->at[i].asked;
    for (int32_t k = 0; k < i; k++) {
        const rbc_asked *other = &columns->at[k].asked;
        if (columns->at[k].role == RBC_ROLE_RESOURCE && other->is_ratio &&
            other->resource == ratio->resource && other->per == ratio->per &&
            other->side & ratio->side)
            return rbc_table_fail(columns->table, err, RBC_ERR_INPUT, "duplicate column '%.100s'",
                                  columns->table->header[i]);
    }
    return RBC_OK;
}

static rbc_status match_column(rbc_demand_table *demands, int32_t i, rbc_error *err)
{
    const rbc_table *table = demands->records.table;
    rbc_column *c = &demands->records.columns.at[i];
    const char *heading = table->header[i];
    if (c->role == RBC_ROLE_NONE && rbc_cell_classify(heading) == RBC_CELL_NUMBER)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "unknown resource '%.100s'; the header names the resources, and each "
                              "row below it is a demand (for a row per resource, use --limits)",
                              heading);
    if (c->role == RBC_ROLE_NONE && (c->is_hidden || rbc_names_a_remark(heading) ||
                                     rbc_filter_tests(&demands->records.filter, i, false)))
        c->role = RBC_ROLE_SKIP;
    if (c->role != RBC_ROLE_RESOURCE)
        return RBC_OK;
    if (c->asked.is_ratio)
        return refuse_second_ratio(&demands->records.columns, i, err);
    int32_t *column = &demands->columns[c->asked.resource][c->asked.side];
    if (*column > 0)
        return rbc_table_fail(table, err, RBC_ERR_INPUT, "duplicate column '%.100s'", heading);
    if (c->asked.side == RBC_AT_LEAST && !strchr(heading, '>'))
        RBC_TRY(rbc_table_locate(
            table, rbc_refuse_plain_row(demands->catalog, c->asked.resource, err), err));
    *column = i + 1;
    demands->names_items |= rbc_is_item(demands->catalog, c->asked.resource);
    return RBC_OK;
}

rbc_status rbc_demand_table_open(rbc_demand_table *demands, const rbc_catalog *catalog,
                                 const rbc_sign_notes *signs, rbc_source *source,
                                 rbc_names *reached, rbc_error *err)
{
    *demands = (rbc_demand_table){.catalog = catalog, .signs = signs};
    rbc_records *records = &demands->records;
    rbc_table_form form = {.roles = RBC_ROLE(NAME) | RBC_ROLE(DEMAND),
                           .catalog = demands->catalog,
                           .reached = reached};
    RBC_TRY(rbc_records_open(records, source, form, err));
    RBC_TRY(rbc_records_require_options(records, err));
    rbc_table *table = records->table;
    table->keeps_every_row = rbc_source_grid(source) && rbc_source_grid(source)->is_frame;
    demands->columns = calloc(demands->catalog->model.resources + 1, sizeof *demands->columns);

    if (!demands->columns)
        return rbc_no_memory(err);
    bool has_resources = false;
    for (int32_t i = 0; i < table->columns; i++) {
        RBC_TRY(match_column(demands, i, err));
        has_resources |= records->columns.at[i].role == RBC_ROLE_RESOURCE;
    }
    /* With no resource at all, as with another separator, text is not to be skipped. */
    for (int32_t i = 0; !has_resources && i < table->columns; i++)
        if (is_unjudged(demands, i) && heads_limits(table->header[i]))
            return refuse_stray(demands, i, 0, err);
    if (!has_resources)
        RBC_TRY(refuse_strays(demands, true, err));
    if (rbc_source_is_pipe(source))
        return RBC_OK;
    RBC_TRY(survey_strays(demands, err));
    return refuse_strays(demands, false, err);
}

void rbc_demand_table_close(rbc_demand_table *demands)
{

    rbc_records_close(&demands->records);

    free(demands->columns);
    *demands = (rbc_demand_table){0};
}

static rbc_status check_exact_amount(const rbc_demand_table *demands, int32_t i, rbc_error *err)
{
    const rbc_table *table = demands->records.table;
    for (rbc_side side = RBC_AT_LEAST; side <= RBC_AT_MOST; side++) {
        int32_t other = demands->columns[demands->records.columns.at[i].asked.resource][side] - 1;
        if (other >= 0 && *table->cells[other] != '\0')
            return rbc_table_fail(table, err, RBC_ERR_INPUT,
                                  "'%.100s' and '%.100s' are both filled; empty one",
                                  table->header[i], table->header[other]);
    }
    return RBC_OK;
}

static rbc_status read_amount(rbc_demand_table *demands, int32_t i, rbc_demand *demand,
                              rbc_error *err)
{
    rbc_records *records = &demands->records;
    rbc_asked *asked = &records->columns.at[i].asked;
    if (asked->is_ratio)
        return rbc_limit_read_cell(records, i, asked, demand, err);
    if (asked->side == RBC_AT_LEAST && !demands->catalog->store->upper_sides)
        return rbc_records_amount(records, i, asked, &demand->amounts[asked->resource], err);
    if (asked->side == RBC_EXACTLY)
        RBC_TRY(check_exact_amount(demands, i, err));
    return rbc_limit_read_cell(records, i, asked, demand, err);
}

/* As a demand, a row of maxima would ask for at least those. */
static rbc_status refuse_limit_row(const rbc_records *records, const char *cell, int32_t i,
                                   rbc_error *err)
{
    if (records->columns.in_role[RBC_ROLE_DEMAND] >= 0 || rbc_side_of_label(cell) != RBC_AT_MOST)
        return RBC_OK;
    return rbc_table_fail(records->table, err, RBC_ERR_INPUT,
                          "'%.100s' may hold upper limits; if the rows are the limits of one "
                          "demand, use --limits, and else --column 'demand=%.100s'",
                          cell, records->table->header[i]);
}

/* A heading with `>=` shows that its resource's numbers are of the net amount, whatever their sign.
 */
static rbc_status refuse_slips(const rbc_demand_table *demands, const rbc_demand *demand,
                               rbc_error *err)
{
    const rbc_table *table = demands->records.table;
    for (int32_t i = 0; i < table->columns; i++) {
        const rbc_column *c = &demands->records.columns.at[i];
        rbc_error why;
        if (c->role != RBC_ROLE_RESOURCE || c->asked.is_ratio || *table->cells[i] == '\0' ||
            !rbc_sign_is_slip(demands->signs, demand, c->asked.resource, c->asked.side, &why))
            continue;
        int32_t lower = demands->columns[c->asked.resource][RBC_AT_LEAST] - 1;
        if (lower < 0 || !(strstr(table->header[lower], ">=") || strstr(table->header[lower], "≥")))
            return rbc_table_fail(table, err, RBC_ERR_INPUT,
                                  "column '%.60s': %s; a column '%.60s>=' says that it is meant",
                                  table->header[i], why.message,
                                  demands->catalog->resource_names[c->asked.resource]);
    }
    return RBC_OK;
}

static rbc_status read_row(rbc_demand_table *demands, rbc_demand *demand, rbc_error *err)
{
    rbc_records *records = &demands->records;
    const rbc_table *table = records->table;
    RBC_TRY(rbc_demand_rename(demand, records->name, err));
    bool asks = false, has_label = false, has_supply = false;
    for (int32_t i = 0; i < table->columns; i++) {
        const char *cell = table->cells[i];
        if (*cell == '\0')
            continue;
        rbc_role role = records->columns.at[i].role;
        asks |= role == RBC_ROLE_RESOURCE;
        if (role == RBC_ROLE_RESOURCE)
            RBC_TRY(read_amount(demands, i, demand, err));
        else if (role == RBC_ROLE_NONE && !rbc_cell_is_placeholder(cell))
            RBC_TRY(judge_stray(demands, i, rbc_cell_classify(cell), table->line, err));
        if (records->rows <= ROWS_OF_LIMITS &&
            (role == RBC_ROLE_NAME || (role == RBC_ROLE_NONE && !has_label)))
            RBC_TRY(refuse_limit_row(records, cell, i, err));
        has_label |= role == RBC_ROLE_NAME || role == RBC_ROLE_NONE;
        has_supply |= role == RBC_ROLE_RESOURCE &&
                      demand->amounts[records->columns.at[i].asked.resource].numerator < 0;
    }
    if ((has_supply || demand->limit_count > 0) && !rbc_has_real_supply(demands->signs, demand))
        RBC_TRY(refuse_slips(demands, demand, err));
    if (!asks && !demands->noted_empty_row) {
        rbc_table_note(table, "this row has no amounts, and is solved as a demand for nothing");
        demands->noted_empty_row = true;
    }
    return RBC_OK;
}

rbc_status rbc_demand_table_next(rbc_demand_table *demands, rbc_demand *demand, int64_t *line,
                                 rbc_error *err)
{
    rbc_record record;
    *line = 0;
    do
        RBC_TRY(rbc_records_next(&demands->records, &record, err));
    while (record == RBC_RECORD_LEFT_OUT);
    if (record == RBC_NO_RECORD)
        return rbc_records_conclude(&demands->records, err);
    *line = demands->records.table->line;
    return read_row(demands, demand, err);
}
