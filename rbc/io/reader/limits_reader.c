#include "rbc/io/reader/demands_reader.h"

#include "rbc/base/ascii.h"
#include "rbc/io/table/heading.h"
#include "rbc/model/blend.h"

#include <stdlib.h>

typedef struct {
    rbc_records records;
    rbc_demand *demand;

    rbc_side headed;  /* every side that has a column; none if there is a row per side */
    rbc_side *stated; /* per resource */
    int32_t parts;    /* the column that is headed as the offers' `provides`, or -1 */
    int64_t rows;     /* that held limits */
} reader;

rbc_status rbc_limit_read_cell(rbc_records *records, int32_t column, rbc_asked *asked,
                               rbc_demand *demand, rbc_error *err)
{
    if (asked->side == RBC_AT_MOST && rbc_cell_is_unlimited(records->table->cells[column]))
        return rbc_asked_state(asked, NULL, demand, err);
    rbc_number amount;
    RBC_TRY(rbc_records_amount(records, column, asked, &amount, err));
    return rbc_asked_state(asked, &amount, demand, err);
}

static rbc_status read_ratio(reader *r, int32_t i, rbc_asked *asked, rbc_error *err)
{
    const char *const *names = r->demand->catalog->resource_names;
    for (rbc_side side = RBC_AT_LEAST; side <= RBC_AT_MOST; side++)
        if (asked->side & side &&
            rbc_demand_ratio(r->demand, &(rbc_ratio){asked->resource, asked->per, .side = side}))
            return rbc_table_fail(r->records.table, err, RBC_ERR_INPUT,
                                  "'%.100s/%.100s' has a second %s limit", names[asked->resource],
                                  names[asked->per], side == RBC_AT_LEAST ? "lower" : "upper");
    return rbc_limit_read_cell(&r->records, i, asked, r->demand, err);
}

/* Unlike a limit that is left open, a part with no quantity is still wanted. */
static bool is_quantity_column(const reader *r, int32_t i)
{
    return r->headed == RBC_AT_LEAST && r->records.columns.at[i].role == RBC_ROLE_NEED &&
           rbc_heading_of(r->records.table->header[i], RBC_ROLE(NEED)).role == RBC_ROLE_NEED;
}

/* A parts list may name a part on several lines, whose quantities add up. */
static rbc_status read_limit(reader *r, int32_t i, rbc_asked asked, rbc_error *err)
{
    const rbc_table *table = r->records.table;
    const char *name = r->demand->catalog->resource_names[asked.resource];
    rbc_side repeated = r->stated[asked.resource] & asked.side;
    rbc_number *need = &r->demand->amounts[asked.resource], before = *need;
    if (is_quantity_column(r, i) && !rbc_is_quantity(table->cells[i]) &&
        !rbc_cell_is_error(table->cells[i]))
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "column '%.60s' does not say how many of '%.100s'; write a number, "
                              "or leave such rows out with --where '%.60s>0'",
                              table->header[i], name, table->header[i]);
    if (*table->cells[i] == '\0' || rbc_says_no_limit(table->cells[i]))
        return RBC_OK;
    if (asked.is_ratio)
        return read_ratio(r, i, &asked, err);
    if (repeated && (r->records.columns.at[i].role != RBC_ROLE_NEED || asked.side != RBC_AT_LEAST))
        return rbc_table_fail(table, err, RBC_ERR_INPUT, "'%.100s' has a second %s limit", name,
                              repeated & RBC_AT_LEAST ? "lower" : "upper");
    r->stated[asked.resource] |= asked.side;
    RBC_TRY(rbc_limit_read_cell(&r->records, i, &asked, r->demand, err));
    if (is_quantity_column(r, i) && asked.side == RBC_AT_LEAST && need->numerator < 0)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "column '%.60s': '%.60s' is negative; if that is a supply of "
                              "'%.100s', use --column 'min=%.60s'",
                              table->header[i], table->cells[i], name, table->header[i]);
    if (repeated && !rbc_number_add(before, *need, need))
        return rbc_table_fail(table, err, RBC_ERR_RANGE, "the sum of '%.100s' is too long", name);
    return RBC_OK;
}

static bool holds_limits(const reader *r, int32_t i)
{
    const rbc_column *c = &r->records.columns.at[i];
    return r->headed ? c->asked.side != RBC_NO_SIDE : c->role == RBC_ROLE_RESOURCE;
}

static bool may_name_row(const reader *r, int32_t i)
{
    const rbc_columns *columns = &r->records.columns;
    rbc_role role = columns->at[i].role;
    if (columns->name_count > 0 && columns->at[columns->names[0]].is_chosen)
        return role == RBC_ROLE_NAME;
    if (r->parts >= 0)
        return i == r->parts;
    return !holds_limits(r, i) && (role == RBC_ROLE_NAME || role == RBC_ROLE_NONE);
}

/* A subheading or a row of units states none, nor does a part of which none is wanted. */
static bool states_limits(const reader *r)
{
    for (int32_t i = 0; i < r->records.table->columns; i++) {
        const char *cell = r->records.table->cells[i];
        if (!holds_limits(r, i))
            continue;
        if (is_quantity_column(r, i)
                ? *cell != '\0' && strcmp(cell, "0") != 0
                : rbc_is_quantity(cell) || rbc_cell_classify(cell) == RBC_CELL_ALMOST)
            return true;
    }
    return false;
}

/* The cell that was most likely meant to name the row. */
static const char *likely_name(const reader *r)
{
    const rbc_table *table = r->records.table;
    const char *name = r->parts >= 0 ? table->cells[r->parts]
                                     : rbc_cell_in_role(&r->records.columns, RBC_ROLE_NAME);
    for (int32_t i = 0; i < table->columns && *name == '\0'; i++)
        if (may_name_row(r, i) && rbc_cell_classify(table->cells[i]) >= RBC_CELL_ALMOST)
            name = table->cells[i];
    return name;
}

static bool says_not_wanted(const char *heading, const char *cell)
{
    static const char *const phrases[] = {
        "dnp", "dnf", "do not populate", "do not fit", "not fitted", "exclude from bom", NULL};
    if (RBC_IS_AMONG(cell, "no", "n", "false", "0"))
        return RBC_IS_AMONG(heading, "populate", "populated", "fitted", "mounted", "include");
    return rbc_is_among(cell, phrases) || (*cell != '\0' && rbc_is_among(heading, phrases));
}

/* Numbers under another heading may be limits that would be lost, unless both sides are there. */
static rbc_status judge_other_column(reader *r, int32_t i, rbc_error *err)
{
    const rbc_table *table = r->records.table;
    rbc_column *column = &r->records.columns.at[i];
    const char *heading = table->header[i];
    if (column->role != RBC_ROLE_NONE || column->is_hidden ||
        rbc_filter_tests(&r->records.filter, i, false))
        return RBC_OK;
    if (says_not_wanted(heading, table->cells[i]))
        return rbc_table_fail(
            table, err, RBC_ERR_INPUT,
            "this part may not be wanted; use --where '%.60s!=%s', or --column 'skip=%.60s'",
            heading, table->cells[i], heading);
    if (rbc_cell_classify(table->cells[i]) != RBC_CELL_NUMBER || rbc_names_a_remark(heading))
        return RBC_OK;
    if (!r->headed)
        return rbc_records_refuse_stray(&r->records, i, table->line, err);
    bool is_parts_list = r->records.columns.in_role[RBC_ROLE_NEED] >= 0 &&
                         (rbc_is_word(heading, "value") || rbc_contains_word(heading, "price") ||
                          rbc_contains_word(heading, "cost"));
    if (r->headed != RBC_EXACTLY && !is_parts_list)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "column '%.60s' holds numbers; say what they are with --column "
                              "'need=%.60s', 'max=%.60s' or 'skip=%.60s'",
                              heading, heading, heading, heading);
    rbc_table_note(table, "column '%.100s' is no limit, and is skipped", heading);
    column->role = RBC_ROLE_SKIP;
    return RBC_OK;
}

/* A very name in any column comes before one in another unit. Sets -1 if no cell is either. */
static rbc_status find_resource(reader *r, rbc_asked *asked, int32_t *column, rbc_error *err)
{
    const rbc_catalog *catalog = r->demand->catalog;
    rbc_columns *columns = &r->records.columns;
    const char **cells = r->records.table->cells;
    rbc_side side;
    *asked = rbc_asked_for(catalog, -1);
    for (int pass = 0; pass < 2; pass++) {
        for (*column = 0; *column < r->records.table->columns; ++*column) {
            const char *cell = cells[*column];
            if (*cell == '\0' || !may_name_row(r, *column) ||
                (pass == 0 && rbc_resource_named(catalog, cell, &side) < 0))
                continue;
            RBC_TRY(rbc_asked_find(catalog, &columns->stems, cell, asked, err));
            if (asked->resource >= 0)
                return RBC_OK;
        }
    }
    return RBC_OK;
}

/* The row's own unit comes first, then that of a row of units, and then that of a heading. */
static void take_row_unit(const reader *r, int32_t i, rbc_asked *asked)
{
    const rbc_columns *columns = &r->records.columns;
    const char *cell = rbc_cell_in_role(columns, RBC_ROLE_UNIT);
    const char *heading = columns->table->header[i], *per = strchr(cell, '/');
    char own[RBC_UNIT_ROOM];
    if (asked->unit[0] == '\0' && strpbrk(heading, "(["))
        rbc_unit_of_heading(heading, asked->unit);
    asked->is_label = columns->at[i].asked.is_label;
    if (columns->at[i].asked.unit[0] != '\0')
        stpcpy(asked->unit, columns->at[i].asked.unit);
    rbc_resource_unit(r->demand->catalog, asked->resource, own);
    size_t length = strcspn(cell, " ");
    if (per && !strchr(own, '/') && RBC_IS_AMONG(per, "/day", "/d"))
        length = strcspn(cell, " /");
    if (length == 0 || length >= RBC_UNIT_ROOM)
        return;
    *stpncpy(asked->unit, cell, length) = '\0';
    rbc_unit_in_context(r->demand->catalog->resource_names[asked->resource], asked->unit);
    asked->is_label = true;
}

/* A sign may stand in any column, but a `Max` may as well be a brand. */
static rbc_side side_in_cell(const reader *r)
{
    const rbc_table *table = r->records.table;
    for (int32_t i = 0; i < table->columns; i++) {
        const char *cell = table->cells[i];
        bool is_side = RBC_IS_AMONG(cell, "<=", "≤", "==") ||
                       RBC_IS_AMONG(table->header[i], "type", "kind", "sense", "side", "bound",
                                    "constraint", "direction", "rule", "min/max");
        is_side &= strlen(cell) <= strlen("at least");
        if (is_side && r->records.columns.at[i].role == RBC_ROLE_NONE &&
            rbc_side_of_label(cell) != RBC_NO_SIDE)
            return rbc_side_of_label(cell);
    }
    return RBC_AT_LEAST;
}

static rbc_status read_row_of_resource(reader *r, rbc_error *err)
{
    const rbc_table *table = r->records.table;
    rbc_asked row;
    int32_t name_column;
    RBC_TRY(find_resource(r, &row, &name_column, err));
    if (row.resource < 0 && !states_limits(r))
        return RBC_OK;
    if (row.resource < 0)
        return rbc_table_locate(table, rbc_refuse_unknown(r->demand->catalog, likely_name(r), err),
                                err);
    r->rows++;
    if (row.side == RBC_AT_LEAST)
        row.side = side_in_cell(r);
    for (int32_t i = 0; i < table->columns; i++) {
        rbc_asked asked = row;
        if (holds_limits(r, i)) {
            /* A name such as `sodium<=`, or a cell such as `max`, says which side a quantity is
             * for. */
            if (row.side == RBC_AT_LEAST || r->records.columns.at[i].role != RBC_ROLE_NEED)
                asked.side = r->records.columns.at[i].asked.side;
            take_row_unit(r, i, &asked);
            RBC_TRY(read_limit(r, i, asked, err));
        } else if (i != name_column) {
            RBC_TRY(judge_other_column(r, i, err));
        }
    }
    return RBC_OK;
}

static rbc_status read_row_of_side(reader *r, rbc_error *err)
{
    const rbc_table *table = r->records.table;
    rbc_side side = RBC_NO_SIDE;
    for (int32_t i = 0; i < table->columns && !side; i++)
        if (!holds_limits(r, i))
            side = rbc_side_of_heading(table->cells[i]);
    if (!side && states_limits(r))
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "the row '%.100s' is called neither minimum nor maximum",
                              likely_name(r));
    r->rows += side != RBC_NO_SIDE;
    for (int32_t i = 0; side && i < table->columns; i++) {
        rbc_asked asked = r->records.columns.at[i].asked;
        asked.side = side;
        RBC_TRY(holds_limits(r, i) ? read_limit(r, i, asked, err) : judge_other_column(r, i, err));
    }
    return RBC_OK;
}

static rbc_side side_of_column(const rbc_columns *columns, int32_t i)
{
    const rbc_column *column = &columns->at[i];
    if (column->role == RBC_ROLE_MIN || column->role == RBC_ROLE_NEED)
        return RBC_AT_LEAST;
    if (column->role == RBC_ROLE_MAX)
        return RBC_AT_MOST;
    return column->role == RBC_ROLE_NONE ? rbc_side_of_heading(columns->table->header[i])
                                         : RBC_NO_SIDE;
}

static rbc_status refuse_no_side(const rbc_columns *columns, rbc_error *err)
{
    const rbc_table *table = columns->table;
    const char *likely = "HEADING";
    for (int32_t i = table->columns - 1; i > 0; i--)
        if (columns->at[i].role == RBC_ROLE_NONE)
            likely = table->header[i];
    return rbc_table_fail(table, err, RBC_ERR_INPUT,
                          "the header names no resource, and has no column 'min', 'max' or 'Qty'; "
                          "say which holds the least amounts, as with --column 'need=%.100s'",
                          likely);
}

static rbc_status read_header(reader *r, rbc_error *err)
{
    rbc_columns *columns = &r->records.columns;
    int32_t need = columns->in_role[RBC_ROLE_NEED];
    bool has_resources = false;
    for (int32_t i = 0; i < columns->table->columns; i++) {
        has_resources |= columns->at[i].role == RBC_ROLE_RESOURCE;
        columns->at[i].asked.side = side_of_column(columns, i);
        r->headed |= i != need ? columns->at[i].asked.side : RBC_NO_SIDE;
    }
    if (need >= 0 && r->headed & RBC_AT_LEAST && !columns->at[need].is_chosen) {
        rbc_columns_assign(columns, need, RBC_ROLE_NONE);
        columns->at[need].asked.side = RBC_NO_SIDE;
    } else if (need >= 0) {
        r->headed |= RBC_AT_LEAST;
    }
    if (has_resources)
        r->headed = RBC_NO_SIDE;
    else if (!r->headed)
        return refuse_no_side(columns, err);
    for (int32_t i = 0; r->headed && i < columns->table->columns; i++) {
        rbc_column *c = &columns->at[i];
        c->unit_column = -1;
        if (c->asked.side != RBC_NO_SIDE && c->role == RBC_ROLE_NONE)
            c->role = c->asked.side == RBC_AT_LEAST ? RBC_ROLE_MIN : RBC_ROLE_MAX;
    }
    return RBC_OK;
}

static bool is_expected(const char *heading)
{
    return rbc_side_of_heading(heading) != RBC_NO_SIDE ||
           rbc_heading_of(heading, RBC_ROLE(PROVIDES)).role == RBC_ROLE_PROVIDES;
}

/* A reference such as `C1` beside it may be the name of another part. */
static int32_t find_parts(const rbc_records *records)
{
    rbc_strings choices = records->options->columns;
    const char *heading;
    for (int k = 0; k < choices.count; k++)
        if (rbc_role_of_choice(choices.items[k], &heading) == RBC_ROLE_PROVIDES)
            return rbc_columns_find(&records->columns, heading);
    return -1;
}

static rbc_status read_table(reader *r, rbc_source *source, rbc_names *reached, rbc_error *err)
{
    rbc_records *records = &r->records;
    rbc_table_form form = {.roles = RBC_ROLE(NAME) | RBC_ROLE(MIN) | RBC_ROLE(MAX) |
                                    RBC_ROLE(NEED) | RBC_ROLE(UNIT),
                           .catalog = r->demand->catalog,
                           .knows = is_expected,
                           .reached = reached};
    RBC_TRY(rbc_source_hold(source, err));
    RBC_TRY(rbc_records_open(records, source, form, err));
    RBC_TRY(records->options->more_tables
                ? rbc_columns_require(&records->columns, &form, RBC_ROLE(NEED), err)
                : rbc_records_require_options(records, err));

    RBC_TRY(read_header(r, err));
    r->parts = find_parts(records);
    rbc_record record;
    while (RBC_TRY_AND(rbc_records_next(records, &record, err), record != RBC_NO_RECORD))
        if (record == RBC_RECORD)
            RBC_TRY(r->headed ? read_row_of_resource(r, err) : read_row_of_side(r, err));
    RBC_TRY(rbc_records_conclude(records, err));
    if (r->rows == 0)
        return rbc_fail(err, RBC_ERR_INPUT, "%s: the table holds no limits", records->table->name);
    return RBC_OK;
}

rbc_status rbc_limit_table_read(rbc_source *source, rbc_names *reached, rbc_demand *demand,
                                rbc_side *stated, rbc_error *err)
{
    reader r = {.demand = demand, .stated = stated};
    rbc_error fault; /* `err` may be NULL */
    rbc_status status = read_table(&r, source, reached, &fault);
    rbc_records_close(&r.records);

    return status == RBC_OK ? RBC_OK : rbc_fail(err, status, "%s", fault.message);
}
