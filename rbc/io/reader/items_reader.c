#include "rbc/io/reader/items_reader.h"

#include "rbc/io/reader/limits_reader.h"
#include "rbc/io/table/faults.h"
#include "rbc/io/table/heading.h"
#include "rbc/model/catalog_store.h"

#include <stdlib.h>

/* What a column holds, if not a dimension. */
enum { NAME = -1, COUNT = -2, MAX = -3, UNKNOWN = -4, TEXT = -5, SKIPPED = -6 };

typedef struct {
    const rbc_catalog *base;
    rbc_table *table;
    int32_t *holds; /* per column */
    int32_t name_column;
    rbc_item_list list;
    rbc_faults faults;
} reader;

static int32_t match_resource(const rbc_catalog *base, const char *heading)
{
    return *heading == '\0' ? -1 : rbc_names_match(&base->store->resources, heading);
}

/* Of a heading that is no resource. */
static int32_t role_of(const char *heading)
{
    static const char *const counts[] = {"count", "quantity", "qty", NULL};
    if (rbc_is_among(heading, counts))
        return COUNT;
    return rbc_heading_of(heading).role == RBC_HEADING_MAX ? MAX : UNKNOWN;
}

static bool is_expected(const void *base, const char *heading)
{
    return match_resource(base, heading) >= 0 || role_of(heading) != UNKNOWN ||
           rbc_heading_of(heading).role == RBC_HEADING_NAME;
}

static rbc_status match_column(reader *r, int32_t i, rbc_error *err)
{
    const char *heading = r->table->header[i];
    int32_t resource = match_resource(r->base, heading), holds = role_of(heading);
    if (resource >= 0) {
        holds = 0;
        while (holds < r->list.dimensions && r->list.resource[holds] != resource)
            holds++;
        if (holds == RBC_MAX_DIMENSIONS)
            return rbc_table_fail(r->table, err, RBC_ERR_RANGE,
                                  "the items name too many resources: the limit is %d",
                                  RBC_MAX_DIMENSIONS);
        r->list.resource[holds] = resource;
        r->list.dimensions += holds == r->list.dimensions;
    }
    for (int32_t k = 0; holds != UNKNOWN && k < i; k++)
        if (r->holds[k] == holds)
            return rbc_table_fail(r->table, err, RBC_ERR_INPUT, "duplicate column '%.100s'",
                                  heading);
    r->holds[i] = holds;
    r->list.has_counts |= holds == COUNT;
    if (holds == UNKNOWN)
        rbc_table_mark_text(r->table, i);
    return RBC_OK;
}

/* The column that is headed most like a name, or else the first if it has no other use. */
static int32_t find_name_column(const reader *r)
{
    int32_t best = -1;
    int best_rank = 0;
    for (int32_t i = 0; i < r->table->columns; i++) {
        rbc_heading heading = rbc_heading_of(r->table->header[i]);
        if (r->holds[i] == UNKNOWN && heading.role == RBC_HEADING_NAME &&
            (best < 0 || heading.rank < best_rank)) {
            best = i;
            best_rank = heading.rank;
        }
    }
    return best < 0 && r->holds[0] == UNKNOWN ? 0 : best;
}

static rbc_status unknown_column(const reader *r, int32_t i, rbc_error *err)
{
    const rbc_table *table = r->table;
    if (*table->header[i] == '\0')
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "a number in column %d, which has no heading", i + 1);
    rbc_error cause;
    int32_t none;
    rbc_catalog_match_resource(r->base, table->header[i], &none, &cause);
    if (!rbc_nearest_name(table->header[i], r->base->resource_names, r->base->model.resources))
        rbc_error_set(&cause, "%.300s; remove the column, or head it 'count' or 'max'",
                      cause.message);
    rbc_error_at(err, table->name, table->header_line, cause.message);
    return RBC_ERR_INPUT;
}

static rbc_status read_header(reader *r, rbc_error *err)
{
    rbc_table *table = r->table;
    r->holds = calloc(table->columns, sizeof *r->holds);
    rbc_status status = r->holds ? RBC_OK : rbc_no_memory(err);
    for (int32_t i = 0; i < table->columns && status == RBC_OK; i++)
        status = match_column(r, i, err);
    if (status != RBC_OK)
        return status;
    r->name_column = find_name_column(r);
    if (r->name_column < 0)
        return rbc_table_fail(table, err, RBC_ERR_INPUT, "the items have no column 'name'");
    r->holds[r->name_column] = NAME;
    if (r->name_column > 0 && *table->header[0] == '\0')
        r->holds[0] = SKIPPED; /* row numbers, as R and pandas write them */
    if (r->list.dimensions > 0)
        return RBC_OK;
    for (int32_t i = 0; i < table->columns; i++)
        if (r->holds[i] == UNKNOWN && *table->header[i] != '\0')
            return unknown_column(r, i, err);
    return rbc_table_fail(table, err, RBC_ERR_INPUT,
                          "the header names no resource; add a column for each that the items "
                          "take up, headed as in the catalogue");
}

/* Only text may be skipped: a number under a mistyped heading would let too much into a unit. */
static rbc_status judge_stray(reader *r, int32_t i, rbc_error *err)
{
    if (rbc_cell_is_placeholder(r->table->cells[i]))
        return RBC_OK;
    rbc_cell_kind kind = rbc_cell_classify(r->table->cells[i]);
    bool is_first = r->holds[i] == UNKNOWN;
    if (kind == RBC_CELL_NUMBER || (kind == RBC_CELL_ALMOST && is_first)) {
        r->holds[i] = SKIPPED; /* one error is enough */
        return unknown_column(r, i, err);
    }
    r->holds[i] = TEXT;
    if (is_first)
        rbc_table_note(r->table, "column '%.100s' holds text, and is skipped", r->table->header[i]);
    return RBC_OK;
}

/* A row of units, a remark, or the sum of the rows above. */
static bool is_no_item(const reader *r)
{
    const rbc_table *table = r->table;
    if (*table->cells[r->name_column] != '\0')
        return r->list.names.count > 0 && rbc_names_a_total(table->cells[r->name_column]);
    bool has_number = false;
    for (int32_t i = 0; i < table->columns; i++) {
        if (rbc_names_a_total(table->cells[i]))
            return true;
        has_number |= r->holds[i] > TEXT && rbc_cell_classify(table->cells[i]) == RBC_CELL_NUMBER;
    }
    return !has_number;
}

static rbc_status read_item(reader *r, rbc_error *err)
{
    rbc_table *table = r->table;
    if (is_no_item(r)) {
        rbc_table_note(table, r->list.names.count > 0
                                  ? "this row is a total or a remark, and is skipped"
                                  : "this row of units or remarks is skipped; sizes are taken to "
                                    "be in the catalogue's units");
        return RBC_OK;
    }
    rbc_number size[RBC_MAX_DIMENSIONS];
    int64_t max = RBC_UNLIMITED, wanted = 0;
    rbc_status status = RBC_OK;
    for (int32_t i = 0; i < table->columns && status == RBC_OK; i++) {
        const char *cell = table->cells[i];
        int32_t holds = r->holds[i];
        if (holds >= 0 && *cell == '\0')
            size[holds] = rbc_number_whole(0);
        else if (holds >= 0)
            status = rbc_limit_amount(table, i, &(rbc_shared_unit){0}, &size[holds], err);
        else if (*cell == '\0')
            continue;
        else if (holds == COUNT)
            status = rbc_table_pieces(table, i, &wanted, err);
        else if (holds == MAX && !rbc_cell_is_unlimited(cell))
            status = rbc_table_pieces(table, i, &max, err);
        else if (holds == UNKNOWN || holds == TEXT)
            status = judge_stray(r, i, err);
    }
    if (status != RBC_OK)
        return status;
    status =
        rbc_item_list_add(&r->list, r->base, table->cells[r->name_column], size, max, wanted, err);
    return rbc_table_locate(table, status, err);
}

static rbc_status read_rows(reader *r, rbc_error *err)
{
    for (;;) {
        bool found;
        rbc_status status = rbc_table_next(r->table, &found, err);
        if (status == RBC_OK && found)
            status = read_item(r, err);
        else if (!r->table->has_wrong_width)
            return status;
        /* A limit of size would be broken again by every later row. */
        if (status == RBC_ERR_INPUT)
            status = rbc_faults_add(&r->faults, 0, status, err);
        if (status != RBC_OK)
            return status;
    }
}

rbc_status rbc_items_read(const rbc_catalog *base, rbc_source *source, rbc_catalog **out,
                          rbc_error *err)
{
    *out = NULL;
    reader r = {.base = base};
    rbc_error fault; /* `err` may be NULL */
    rbc_status status = rbc_source_hold(source, &fault);
    if (status == RBC_OK)
        status = rbc_table_open(source, (rbc_headings){is_expected, base}, &r.table, &fault);
    if (status == RBC_OK)
        status = read_header(&r, &fault);
    if (status == RBC_OK)
        status = read_rows(&r, &fault);
    if (status == RBC_OK)
        status = rbc_faults_report(&r.faults, &rbc_source_options(source)->notes, &fault);
    if (status == RBC_OK && (status = rbc_catalog_with_items(base, &r.list, out, &fault)) != RBC_OK)
        rbc_error_at(&fault, r.table->name, r.table->header_line, fault.message);
    rbc_table_close(r.table);
    rbc_item_list_clear(&r.list);
    free(r.holds);
    return status == RBC_OK ? RBC_OK : rbc_fail(err, status, "%s", fault.message);
}
