#include "rbc/io/reader/limits_reader.h"

#include "rbc/io/table/side.h"
#include "rbc/model/catalog_store.h"

#include <stdlib.h>

typedef struct {
    int32_t resource; /* or -1 */
    rbc_side side;
    bool is_noted;
} meaning;

typedef struct {
    rbc_table *table;
    rbc_demand *demand;
    meaning *columns;
    rbc_side headed;  /* every side that has a column; none if there is a row per side */
    rbc_side *stated; /* per resource */
    int64_t rows;     /* that held limits */
} reader;

static int32_t match_resource(const rbc_catalog *catalog, const char *name)
{
    return *name == '\0' ? -1 : rbc_names_match(&catalog->store->resources, name);
}

static bool is_expected(const void *catalog, const char *heading)
{
    return match_resource(catalog, heading) >= 0 || rbc_side_of_heading(heading) != RBC_NO_SIDE;
}

rbc_status rbc_limit_amount(rbc_table *table, int32_t column, const rbc_shared_unit *known,
                            rbc_number *out, rbc_error *err)
{
    if (rbc_cell_classify(table->cells[column]) == RBC_CELL_NUMBER)
        return rbc_table_number(table, column, out, err);
    rbc_shared_unit shared = *known;
    rbc_status status = rbc_table_amount(table, column, &shared, out, err);
    bool is_new_unit = status == RBC_OK && *shared.unit != '\0' && *known->unit == '\0';
    return is_new_unit ? rbc_table_fail(table, err, RBC_ERR_INPUT,
                                        "column '%.100s': '%.60s' has a unit; write the number "
                                        "alone, in the catalogue's unit",
                                        table->header[column], table->cells[column])
                       : status;
}

rbc_status rbc_limit_read_cell(rbc_table *table, int32_t column, int32_t resource, rbc_side side,
                               rbc_demand *demand, rbc_error *err)
{
    if (side == RBC_AT_MOST && rbc_cell_is_unlimited(table->cells[column])) {
        rbc_demand_lift_limit(demand, resource);
        return RBC_OK;
    }
    rbc_number amount;
    rbc_status status = rbc_limit_amount(table, column, &(rbc_shared_unit){0}, &amount, err);
    return status == RBC_OK ? rbc_demand_bound(demand, resource, side, amount, err) : status;
}

static rbc_status read_limit(reader *r, int32_t i, int32_t resource, rbc_side side, rbc_error *err)
{
    const char *cell = r->table->cells[i];
    if (*cell == '\0' || rbc_says_no_limit(cell))
        return RBC_OK;
    if (r->stated[resource] & side)
        return rbc_table_fail(r->table, err, RBC_ERR_INPUT, "'%.100s' has a second %s limit",
                              r->demand->catalog->resource_names[resource],
                              r->stated[resource] & side & RBC_AT_LEAST ? "lower" : "upper");
    r->stated[resource] |= side;
    return rbc_limit_read_cell(r->table, i, resource, side, r->demand, err);
}

static rbc_status unknown_resource(const reader *r, const char *name, rbc_error *err)
{
    int32_t resource;
    rbc_catalog_match_resource(r->demand->catalog, name, &resource, err);
    return rbc_table_locate(r->table, RBC_ERR_INPUT, err);
}

static bool holds_limits(const reader *r, int32_t i)
{
    return r->headed ? r->columns[i].side != RBC_NO_SIDE : r->columns[i].resource >= 0;
}

static bool has_number(const reader *r, int32_t i)
{
    rbc_cell_kind kind = rbc_cell_classify(r->table->cells[i]);
    return kind == RBC_CELL_NUMBER || (kind == RBC_CELL_ALMOST && holds_limits(r, i));
}

/* A subheading or a row of units states none. */
static bool states_limits(const reader *r)
{
    for (int32_t i = 0; i < r->table->columns; i++)
        if (holds_limits(r, i) && has_number(r, i))
            return true;
    return false;
}

/* The cell that was most likely meant to name the row. */
static const char *first_text(const reader *r)
{
    for (int32_t i = 0; i < r->table->columns; i++)
        if (!holds_limits(r, i) && rbc_cell_classify(r->table->cells[i]) >= RBC_CELL_ALMOST)
            return r->table->cells[i];
    return "";
}

/* Numbers under another heading may be limits that would be lost, unless both sides are there. */
static rbc_status judge_other_column(reader *r, int32_t i, rbc_error *err)
{
    const char *heading = r->table->header[i];
    bool numbers_rows = i == 0 && *heading == '\0'; /* as R and pandas write them */
    if (r->columns[i].is_noted || numbers_rows || !has_number(r, i))
        return RBC_OK;
    if (!r->headed)
        return unknown_resource(r, heading, err);
    if (r->headed != RBC_EXACTLY)
        return rbc_table_fail(r->table, err, RBC_ERR_INPUT,
                              "column '%.100s' holds numbers; head it 'min' or 'max', or remove it",
                              heading);
    rbc_table_note(r->table, "column '%.100s' is no limit, and is skipped", heading);
    r->columns[i].is_noted = true;
    return RBC_OK;
}

/* A row names a resource if the columns name sides, and the other way round. */
static meaning name_of_row(const reader *r)
{
    meaning row = {.resource = -1};
    for (int32_t i = 0; i < r->table->columns && row.resource < 0 && !row.side; i++) {
        if (holds_limits(r, i))
            continue;
        if (r->headed)
            row.resource = match_resource(r->demand->catalog, r->table->cells[i]);
        else
            row.side = rbc_side_of_heading(r->table->cells[i]);
    }
    return row;
}

static rbc_status read_row(reader *r, rbc_error *err)
{
    meaning row = name_of_row(r);
    if (row.resource < 0 && !row.side) {
        if (!states_limits(r))
            return RBC_OK;
        if (r->headed)
            return unknown_resource(r, first_text(r), err);
        return rbc_table_fail(r->table, err, RBC_ERR_INPUT,
                              "the row '%.100s' is called neither minimum nor maximum",
                              first_text(r));
    }
    r->rows++;
    rbc_status status = RBC_OK;
    for (int32_t i = 0; i < r->table->columns && status == RBC_OK; i++) {
        if (!holds_limits(r, i))
            status = judge_other_column(r, i, err);
        else if (r->headed)
            status = read_limit(r, i, row.resource, r->columns[i].side, err);
        else
            status = read_limit(r, i, r->columns[i].resource, row.side, err);
    }
    return status;
}

static rbc_status read_header(reader *r, rbc_error *err)
{
    rbc_table *table = r->table;
    bool has_resources = false;
    for (int32_t i = 0; i < table->columns; i++) {
        r->columns[i] = (meaning){.resource = match_resource(r->demand->catalog, table->header[i]),
                                  .side = rbc_side_of_heading(table->header[i])};
        has_resources |= r->columns[i].resource >= 0;
        r->headed |= r->columns[i].side;
    }
    if (has_resources)
        r->headed = RBC_NO_SIDE;
    else if (!r->headed)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "the header names no resource, and has no column 'min' or 'max'");
    static const char *const unit_headings[] = {"unit", "units", "uom", NULL};
    for (int32_t i = 0; i < table->columns; i++) {
        if (holds_limits(r, i))
            continue;
        rbc_table_mark_text(table, i);
        if (rbc_is_among(table->header[i], unit_headings))
            rbc_table_note(table,
                           "column '%.100s' converts nothing: limits are in the catalogue's units",
                           table->header[i]);
    }
    return RBC_OK;
}

static rbc_status read_table(reader *r, rbc_error *err)
{
    r->columns = calloc(r->table->columns, sizeof *r->columns);
    r->stated = calloc(r->demand->catalog->model.resources + 1, sizeof *r->stated);
    rbc_status status = r->columns && r->stated ? read_header(r, err) : rbc_no_memory(err);
    bool found = false;
    while (status == RBC_OK && (status = rbc_table_next(r->table, &found, err)) == RBC_OK && found)
        status = read_row(r, err);
    if (status == RBC_OK && r->rows == 0)
        return rbc_fail(err, RBC_ERR_INPUT, "%s: the table holds no limits", r->table->name);
    return status;
}

rbc_status rbc_limit_table_read(rbc_source *source, rbc_demand *demand, rbc_error *err)
{
    reader r = {.demand = demand};
    rbc_status status = rbc_source_hold(source, err);
    if (status == RBC_OK)
        status =
            rbc_table_open(source, (rbc_headings){is_expected, demand->catalog}, &r.table, err);
    if (status == RBC_OK)
        status = read_table(&r, err);
    rbc_table_close(r.table);
    free(r.columns);
    free(r.stated);
    return status;
}
