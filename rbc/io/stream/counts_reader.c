#include "rbc/io/stream/counts_reader.h"

#include "rbc/base/text.h"
#include "rbc/io/format.h"
#include "rbc/io/json/tokens.h"
#include "rbc/io/table/heading.h"
#include "rbc/io/table/table.h"

#include <strings.h>

static const char several[] = "the file holds several answers; keep the one that is in use";
static const char none[] = "this answer has no configuration";

/* An inventory may name a component on several lines. */
static rbc_status add_count(int64_t *count, int64_t more, rbc_error *err)
{
    return rbc_number_to_count(rbc_number_whole((rbc_wide)*count + more), count, err);
}

static rbc_status read_json_counts(const rbc_catalog *catalog, rbc_json *json, int64_t *counts,
                                   rbc_error *err)
{
    RBC_TRY(rbc_json_expect(json, RBC_JSON_OBJECT, err));
    while (RBC_JSON_HAS_NEXT(json, err)) {
        int32_t j;
        int64_t count;
        RBC_TRY(
            rbc_json_locate(json, rbc_catalog_match_component(catalog, json->text, &j, err), err));
        RBC_TRY(rbc_json_next(json, err));
        RBC_TRY(rbc_json_count(json, &count, err));
        RBC_TRY(rbc_json_locate(json, add_count(&counts[j], count, err), err));
    }
    return RBC_OK;
}

static rbc_status read_answer(const rbc_catalog *catalog, rbc_json *json, int64_t *counts,
                              rbc_error *err)
{
    bool has_counts = false;
    RBC_TRY(rbc_json_next(json, err));
    RBC_TRY(rbc_json_expect(json, RBC_JSON_OBJECT, err));
    while (RBC_JSON_HAS_NEXT(json, err)) {
        bool is_counts = strcmp(json->text, "counts") == 0;
        has_counts |= is_counts;
        RBC_TRY(rbc_json_next(json, err));
        RBC_TRY(is_counts ? read_json_counts(catalog, json, counts, err)
                          : rbc_json_skip(json, err));
    }
    if (!has_counts)
        return rbc_json_fail(json, err, "%s: it lacks the key \"counts\"", none);
    if (rbc_json_next(json, err) != RBC_OK || json->kind != RBC_JSON_END)
        return rbc_json_fail(json, err, "%s", several);
    return RBC_OK;
}

static bool has_role(const char *heading, rbc_role role)
{
    return rbc_heading_of(heading, 1U << role).role == role;
}

static bool is_expected(const void *context, const char *heading)
{
    (void)context;
    return strcasecmp(heading, "component") == 0 || has_role(heading, RBC_ROLE_NAME) ||
           has_role(heading, RBC_ROLE_COUNT);
}

/* The column of that heading, or else the first that may have the role, or else -1. */
static int32_t find_column(const rbc_table *table, const char *heading, rbc_role role)
{
    for (int32_t i = 0; i < table->columns; i++)
        if (strcasecmp(table->header[i], heading) == 0)
            return i;
    for (int32_t i = 0; i < table->columns && role != RBC_ROLE_NONE; i++)
        if (has_role(table->header[i], role))
            return i;
    return -1;
}

typedef struct {
    rbc_table *table;
    int32_t component, count;
    int32_t demand, rank, cost; /* as rbc writes them; else -1 */
    rbc_text first, answer;     /* which answer the first row is of, and the present one */
} reader;

static const char *cell(const reader *r, int32_t column)
{
    return column < 0 ? "" : r->table->cells[column];
}

static rbc_status check_answer(reader *r, rbc_error *err)
{
    r->answer.length = 0;
    rbc_text_print(&r->answer, "%s #%s", cell(r, r->demand), cell(r, r->rank));
    if (r->first.length == 0)
        rbc_text_add(&r->first, rbc_text_string(&r->answer));
    if (r->first.failed || r->answer.failed)
        return rbc_no_memory(err);
    if (strcmp(rbc_text_string(&r->first), rbc_text_string(&r->answer)) != 0)
        return rbc_table_fail(r->table, err, RBC_ERR_INPUT, "%s", several);
    if (r->cost >= 0 && *cell(r, r->cost) == '\0')
        return rbc_table_fail(r->table, err, RBC_ERR_INPUT, "%s", none);
    return RBC_OK;
}

static rbc_status read_row(const rbc_catalog *catalog, reader *r, int64_t *counts, rbc_error *err)
{
    rbc_table *table = r->table;
    if (table->row.is_hidden)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "this row is hidden or struck through; show it or delete it");
    RBC_TRY(check_answer(r, err));
    if (*cell(r, r->component) == '\0' && *cell(r, r->count) == '\0')
        return RBC_OK;
    int32_t j;
    RBC_TRY(rbc_table_locate(
        table, rbc_catalog_match_component(catalog, cell(r, r->component), &j, err), err));
    if (*cell(r, r->count) == '\0')
        return RBC_OK;
    rbc_quantity quantity;
    int64_t count;
    RBC_TRY(rbc_table_quantity(table, r->count, cell(r, r->count), 0, &quantity, err));
    rbc_status status = rbc_number_to_count(quantity.value, &count, err);
    if (quantity.unit[0] != '\0' && !rbc_unit_means_pieces(quantity.unit))
        status = rbc_fail(err, RBC_ERR_INPUT, "'%.60s' is no count", cell(r, r->count));
    if (status == RBC_OK)
        status = add_count(&counts[j], count, err);
    return rbc_table_locate_cell(table, r->count, status, err);
}

static rbc_status read_table(const rbc_catalog *catalog, reader *r, int64_t *counts, rbc_error *err)
{
    rbc_table *table = r->table;
    r->component = find_column(table, "component", RBC_ROLE_NAME);
    r->count = find_column(table, "count", RBC_ROLE_COUNT);
    if (r->component < 0 || r->count < 0)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "expected the columns 'component' and 'count', or what rbc writes as "
                              "JSON, CSV or a workbook");
    bool is_answer = find_column(table, "bound", RBC_ROLE_NONE) >= 0;
    r->demand = find_column(table, is_answer ? "name" : "demand", RBC_ROLE_NONE);
    r->rank = is_answer ? find_column(table, "rank", RBC_ROLE_NONE) : -1;
    r->cost = is_answer ? find_column(table, "cost", RBC_ROLE_NONE) : -1;
    for (int32_t i = 0; i < table->columns; i++)
        if (i != r->count)
            rbc_table_mark_text(table, i);
    bool found;
    while (RBC_TRY_AND(rbc_table_next(table, &found, err), found))
        RBC_TRY(read_row(catalog, r, counts, err));
    return RBC_OK;
}

rbc_status rbc_counts_read(const rbc_catalog *catalog, rbc_source *source, int64_t *counts,
                           rbc_error *err)
{
    rbc_file_format format;
    RBC_TRY(rbc_format_of_source(source, &format, err));
    if (format == RBC_FILE_JSON) {
        RBC_LOCAL(rbc_json_close) rbc_json json;
        RBC_TRY(rbc_json_open(&json, source, err));
        return read_answer(catalog, &json, counts, err);
    }
    reader r = {0};
    RBC_TRY(rbc_table_open(source, (rbc_headings){is_expected, NULL}, &r.table, err));
    rbc_status status = read_table(catalog, &r, counts, err);
    rbc_text_clear(&r.first);
    rbc_text_clear(&r.answer);
    rbc_table_close(r.table);
    return status;
}
