#include "rbc/io/reader/demands_reader.h"

#include "rbc/io/reader/limits_reader.h"
#include "rbc/io/table/heading.h"
#include "rbc/io/table/roles.h"
#include "rbc/io/table/side.h"
#include "rbc/io/table/table.h"
#include "rbc/model/catalog_store.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* What a column holds, if not a resource. */
enum {
    NAME = -1,
    UNKNOWN = -2, /* empty so far; it will prove to be text, or an error */
    TEXT = -3,
    ROW_NUMBERS = -4,
    IGNORED = -5
};

/* A longer table is no table of limits, and a batch is spared the search for their names. */
enum { ROWS_OF_LIMITS = 100 };

struct rbc_demand_table {
    const rbc_catalog *catalog;
    const rbc_read_options *options;
    rbc_table *table;
    int32_t *holds;                      /* per column */
    rbc_side *sides;                     /* likewise */
    int32_t (*columns)[RBC_EXACTLY + 1]; /* per resource and side, counted from 1; 0 for none */
    int32_t name_column;
    int64_t rows; /* read so far */
    bool noted_empty_row, noted_limit_row;
};

/* The heading without its sign. A resource's own name is never taken apart. */
static rbc_side split_heading(const rbc_catalog *catalog, const char *heading,
                              char name[RBC_MAX_NAME + 2])
{
    size_t length = strnlen(heading, RBC_MAX_NAME + 1);
    rbc_side side = RBC_NO_SIDE;
    if (rbc_names_match(&catalog->store->resources, heading) < 0)
        side = rbc_side_of_sign(heading, &length);
    *stpncpy(name, heading, length) = '\0';
    return side == RBC_NO_SIDE ? RBC_AT_LEAST : side;
}

static int32_t resource_of(const rbc_catalog *catalog, const char *heading, rbc_side *side)
{
    char name[RBC_MAX_NAME + 2];
    *side = split_heading(catalog, heading, name);
    return rbc_names_match(&catalog->store->resources, name);
}

/* Whether --column gives the heading that role. */
static bool is_chosen(const rbc_demand_table *demands, const char *role, const char *heading)
{
    for (int k = 0; k < demands->options->columns.count; k++) {
        const char *chosen = rbc_heading_for(demands->options->columns.items[k], role);
        if (chosen && rbc_is_same_heading(chosen, heading))
            return true;
    }
    return false;
}

static bool is_expected(const void *context, const char *heading)
{
    const rbc_demand_table *demands = context;
    rbc_side side;
    return resource_of(demands->catalog, heading, &side) >= 0 ||
           is_chosen(demands, "demand", heading) ||
           rbc_heading_of(heading).role == RBC_HEADING_NAME;
}

static rbc_status unknown_column(const rbc_demand_table *demands, int32_t i, int64_t line,
                                 rbc_error *err)
{
    const rbc_table *table = demands->table;
    if (*table->header[i] == '\0')
        return rbc_fail(err, RBC_ERR_INPUT,
                        "%s:%" PRId64 ": a number in column %d, which has no "
                        "heading",
                        table->name, line, i + 1);
    if (rbc_side_of_label(table->header[i]) != RBC_NO_SIDE)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "%s:%" PRId64
                        ": '%.100s' is no resource; for a table of limits, use --limits",
                        table->name, table->header_line, table->header[i]);
    rbc_error cause;
    char name[RBC_MAX_NAME + 2];
    split_heading(demands->catalog, table->header[i], name);
    int32_t none;
    rbc_catalog_match_resource(demands->catalog, name, &none, &cause);
    rbc_error_at(err, table->name, table->header_line, cause.message);
    return RBC_ERR_INPUT;
}

/* A cell of a column that is no resource. Only text may be skipped. */
static rbc_status judge_stray(rbc_demand_table *demands, int32_t i, rbc_cell_kind kind,
                              int64_t line, rbc_error *err)
{
    if (kind == RBC_CELL_EMPTY)
        return RBC_OK;
    if (demands->holds[i] == ROW_NUMBERS) {
        rbc_table_note(demands->table, "column %d has no heading, and is skipped", i + 1);
        demands->holds[i] = IGNORED;
        return RBC_OK;
    }
    if (kind == RBC_CELL_NUMBER || (kind == RBC_CELL_ALMOST && demands->holds[i] == UNKNOWN))
        return unknown_column(demands, i, line, err);
    if (demands->holds[i] == UNKNOWN)
        rbc_table_note(demands->table, "column '%.100s' holds text, and is skipped%s",
                       demands->table->header[i],
                       demands->name_column < 0 ? "; --column demand=HEADING names the demands"
                                                : "");
    demands->holds[i] = TEXT;
    return RBC_OK;
}

/* Those that have not shown any text. */
static rbc_status refuse_strays(const rbc_demand_table *demands, rbc_error *err)
{
    for (int32_t i = 0; i < demands->table->columns; i++)
        if (demands->holds[i] == UNKNOWN && *demands->table->header[i] != '\0')
            return unknown_column(demands, i, 0, err);
    return RBC_OK;
}

/* In a file, a mistyped heading is found before the first demand is solved. */
static rbc_status survey_strays(rbc_demand_table *demands, bool in_workbook, rbc_error *err)
{
    const rbc_table *table = demands->table;
    rbc_first_cell *first = calloc(table->columns, sizeof *first);
    if (!first)
        return rbc_no_memory(err);
    for (int32_t i = 0; i < table->columns; i++)
        first[i].wanted = demands->holds[i] == UNKNOWN && *table->header[i] != '\0';
    rbc_status status = rbc_table_survey(table, 0, first, err);
    /* Not in CSV, where programs rely on such demands being numbered. */
    if (in_workbook && demands->name_column < 0 && first[0].kind == RBC_CELL_TEXT) {
        demands->name_column = 0;
        demands->holds[0] = NAME;
        first[0].kind = RBC_CELL_EMPTY;
    }
    for (int32_t i = 0; status == RBC_OK && i < table->columns; i++)
        status = judge_stray(demands, i, first[i].kind, first[i].line, err);
    free(first);
    return status == RBC_OK ? refuse_strays(demands, err) : status;
}

static rbc_status find_chosen_name(rbc_demand_table *demands, rbc_error *err)
{
    for (int k = 0; k < demands->options->columns.count; k++) {
        const char *chosen = rbc_heading_for(demands->options->columns.items[k], "demand");
        if (chosen && (demands->name_column = rbc_table_find_column(demands->table, chosen)) < 0)
            return rbc_table_lacks(demands->table, "--column", chosen, err);
    }
    return RBC_OK;
}

static void find_name_column(rbc_demand_table *demands)
{
    const rbc_table *table = demands->table;
    int best_rank = -1; /* which nothing beats, if --column has chosen */
    for (int32_t i = 0; i < table->columns; i++) {
        rbc_heading heading = rbc_heading_of(table->header[i]);
        if (demands->holds[i] == UNKNOWN && heading.role == RBC_HEADING_NAME &&
            (demands->name_column < 0 || heading.rank < best_rank)) {
            demands->name_column = i;
            best_rank = heading.rank;
        }
    }
    /* R and pandas leave the first heading empty: for row names, or else for row numbers. */
    if (*table->header[0] == '\0' && demands->name_column < 0)
        demands->name_column = 0;
    else if (*table->header[0] == '\0')
        demands->holds[0] = ROW_NUMBERS;
    if (demands->name_column >= 0)
        demands->holds[demands->name_column] = NAME;
}

static rbc_status match_columns(rbc_demand_table *demands, rbc_error *err)
{
    rbc_table *table = demands->table;
    bool any = false;
    demands->columns = calloc(demands->catalog->model.resources + 1, sizeof *demands->columns);
    demands->sides = calloc(table->columns, sizeof *demands->sides);
    demands->holds = calloc(table->columns, sizeof *demands->holds);
    rbc_status status =
        demands->columns && demands->sides && demands->holds ? RBC_OK : rbc_no_memory(err);
    if (status == RBC_OK)
        status = find_chosen_name(demands, err);
    for (int32_t i = 0; status == RBC_OK && i < table->columns; i++) {
        if (i == demands->name_column || is_chosen(demands, "skip", table->header[i])) {
            demands->holds[i] = IGNORED;
            rbc_table_mark_text(table, i);
            continue;
        }
        int32_t resource = resource_of(demands->catalog, table->header[i], &demands->sides[i]);
        any |= resource >= 0;
        demands->holds[i] = resource < 0 ? UNKNOWN : resource;
        if (resource < 0 && rbc_cell_classify(table->header[i]) == RBC_CELL_NUMBER)
            status = rbc_table_fail(
                table, err, RBC_ERR_INPUT,
                "unknown resource '%.100s'; the header names the resources, "
                "and each row below it is a demand (for a row per resource, use --limits)",
                table->header[i]);
        else if (resource < 0)
            rbc_table_mark_text(table, i);
        else if (demands->columns[resource][demands->sides[i]] > 0)
            status = rbc_table_fail(table, err, RBC_ERR_INPUT, "duplicate column '%.100s'",
                                    table->header[i]);
        else
            demands->columns[resource][demands->sides[i]] = i + 1;
    }
    if (status != RBC_OK)
        return status;
    find_name_column(demands);
    /* With no resource at all, as with another separator, text is not to be skipped. */
    return any ? RBC_OK : refuse_strays(demands, err);
}

/* The items' own counts are not used beside a table of demands, which is easy to overlook. */
static void note_missing_items(const rbc_demand_table *demands)
{
    for (int32_t i = 0; i < demands->table->columns; i++)
        if (demands->holds[i] >= 0 && rbc_is_item(demands->catalog, demands->holds[i]))
            return;
    rbc_table_note(demands->table, "no column is named after an item, so none is placed");
}

rbc_status rbc_demand_table_open(const rbc_catalog *catalog, rbc_source *source,
                                 rbc_demand_table **out, rbc_error *err)
{
    *out = NULL;
    rbc_demand_table *demands = calloc(1, sizeof *demands);
    if (!demands)
        return rbc_no_memory(err);
    *demands = (rbc_demand_table){
        .catalog = catalog, .options = rbc_source_options(source), .name_column = -1};
    rbc_status status =
        rbc_table_open(source, (rbc_headings){is_expected, demands}, &demands->table, err);
    if (status == RBC_OK)
        status = match_columns(demands, err);
    if (status == RBC_OK && catalog->items)
        note_missing_items(demands);
    if (status == RBC_OK && !rbc_source_is_pipe(source))
        status = survey_strays(demands, rbc_source_is_workbook(source), err);
    if (status == RBC_OK)
        *out = demands;
    else
        rbc_demand_table_close(demands);
    return status;
}

void rbc_demand_table_close(rbc_demand_table *demands)
{
    if (!demands)
        return;
    rbc_table_close(demands->table);
    free(demands->holds);
    free(demands->sides);
    free(demands->columns);
    free(demands);
}

/* It has no name where the others have one, and words under every resource that it fills. */
static bool is_units_row(const rbc_demand_table *demands)
{
    const rbc_table *table = demands->table;
    if (demands->name_column < 0 || *table->cells[demands->name_column] != '\0')
        return false;
    bool any = false;
    for (int32_t i = 0; i < table->columns; i++) {
        if (demands->holds[i] < 0 || *table->cells[i] == '\0')
            continue;
        if (rbc_cell_classify(table->cells[i]) != RBC_CELL_TEXT)
            return false;
        any = true;
    }
    return any;
}

static rbc_status check_exact_amount(const rbc_demand_table *demands, int32_t i, rbc_error *err)
{
    const rbc_table *table = demands->table;
    for (rbc_side side = RBC_AT_LEAST; side <= RBC_AT_MOST; side++) {
        int32_t other = demands->columns[demands->holds[i]][side] - 1;
        if (other >= 0 && *table->cells[other] != '\0')
            return rbc_table_fail(table, err, RBC_ERR_INPUT,
                                  "'%.100s' and '%.100s' are both filled; empty one",
                                  table->header[i], table->header[other]);
    }
    return RBC_OK;
}

static rbc_status read_amount(const rbc_demand_table *demands, int32_t i, rbc_demand *demand,
                              rbc_error *err)
{
    rbc_side side = demands->sides[i];
    if (side == RBC_AT_LEAST)
        return rbc_table_number(demands->table, i, &demand->amounts[demands->holds[i]], err);
    rbc_status status = side == RBC_EXACTLY ? check_exact_amount(demands, i, err) : RBC_OK;
    return status == RBC_OK
               ? rbc_limit_read_cell(demands->table, i, demands->holds[i], side, demand, err)
               : status;
}

static void note_limit_row(rbc_demand_table *demands, const char *name)
{
    if (demands->noted_limit_row || rbc_side_of_label(name) == RBC_NO_SIDE)
        return;
    rbc_table_note(demands->table,
                   "'%.100s' is solved as a demand for at least these amounts; if the rows are the "
                   "limits of one demand, use --limits",
                   name);
    demands->noted_limit_row = true;
}

static rbc_status read_name(const rbc_table *table, const char *name, rbc_demand *demand,
                            rbc_error *err)
{
    if (rbc_names_a_total(name))
        rbc_table_note(table, "'%s' is solved as a demand; if it only sums others, remove it",
                       name);
    return rbc_demand_rename(demand, name, err);
}

rbc_status rbc_demand_table_next(rbc_demand_table *demands, rbc_demand *demand, int64_t *line,
                                 rbc_error *err)
{
    rbc_table *table = demands->table;
    bool found;
    *line = 0;
    rbc_status status = rbc_table_next(table, &found, err);
    if (found && demands->rows == 0 && is_units_row(demands)) {
        rbc_table_note(table, "this row of units is skipped");
        status = rbc_table_next(table, &found, err);
    }
    if (!found)
        return status == RBC_OK ? refuse_strays(demands, err) : status;
    bool asks = false;
    for (int32_t i = 0; status == RBC_OK && i < table->columns; i++) {
        int32_t holds = demands->holds[i];
        const char *cell = table->cells[i];
        if (*cell == '\0' || holds == IGNORED)
            continue;
        asks |= holds >= 0;
        if (holds >= 0)
            status = read_amount(demands, i, demand, err);
        else if (holds == NAME)
            status = read_name(table, cell, demand, err);
        else
            status = judge_stray(demands, i, rbc_cell_classify(cell), table->line, err);
        if (holds < 0 && demands->rows < ROWS_OF_LIMITS)
            note_limit_row(demands, cell);
    }
    if (status == RBC_OK && !asks && !demands->noted_empty_row) {
        rbc_table_note(table, "this row has no amounts, and is solved as a demand for nothing");
        demands->noted_empty_row = true;
    }
    demands->rows++;
    *line = table->line;
    return status;
}
