#include "rbc/io/reader/items_reader.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/io/reader/item_tags.h"
#include "rbc/io/table/faults.h"
#include "rbc/model/catalog_store.h"

#include <inttypes.h>
#include <stdio.h>

/* An item is named only at the end, when it is known whether another has its name. */
typedef struct {
    int32_t name; /* among the `names` */
    int64_t line;
} written_name;

typedef struct {
    const rbc_catalog *base;
    rbc_records records;
    rbc_names reached;

    rbc_item_list list;
    rbc_faults faults;
    rbc_names names, unit_words;
    written_name *written;
    int32_t *uses; /* per name */
    size_t written_room, use_room;
} reader;

static rbc_status add_dimension(reader *r, int32_t i, rbc_error *err)
{
    const rbc_table *table = r->records.table;
    rbc_item_list *list = &r->list;
    rbc_asked asked = r->records.columns.at[i].asked;
    for (int32_t d = 0; d < list->dimensions; d++)
        if (list->resource[d] == asked.resource)
            return rbc_table_fail(table, err, RBC_ERR_INPUT, "duplicate column '%.100s'",
                                  table->header[i]);
    if (asked.side != RBC_AT_LEAST)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "column '%.100s': an item has sizes, and no limits",
                              table->header[i]);
    if (rbc_names_a_kind(table->header[i]) && !r->records.columns.at[i].is_chosen)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "column '%.60s' may name a kind of unit; use --column 'match=%.60s', "
                              "or if it adds up, --column 'resource=%.60s'",
                              table->header[i], table->header[i], table->header[i]);
    if (list->dimensions == RBC_MAX_DIMENSIONS)
        return rbc_table_fail(table, err, RBC_ERR_RANGE,
                              "the items name too many resources: the limit is %d",
                              RBC_MAX_DIMENSIONS);
    r->records.columns.at[i].number = list->dimensions;
    list->resource[list->dimensions++] = asked.resource;
    return RBC_OK;
}

/* Pieces lie end to end in one direction only: the widths of two do not add up as their lengths. */
static rbc_status refuse_second_extent(const rbc_columns *columns, rbc_error *err)
{
    const rbc_table *table = columns->table;
    int32_t first = -1;
    for (int32_t i = 0; i < table->columns; i++) {
        const char *heading = table->header[i];
        if (columns->at[i].role != RBC_ROLE_RESOURCE ||
            !(rbc_names_an_extent(heading) || RBC_IS_AMONG(heading, "l", "w", "h")))
            continue;
        if (first >= 0 && !(columns->at[i].is_chosen || columns->at[first].is_chosen)) {
            if (rbc_starts_with_word(heading, "len"))
                heading = table->header[first];
            return rbc_table_fail(table, err, RBC_ERR_INPUT,
                                  "items add up in one direction only; if their '%.60s' must be "
                                  "that of their unit, use --column 'match=%.60s', and if it adds "
                                  "up too, --column 'resource=%.60s'",
                                  heading, heading, heading);
        }
        if (!columns->at[i].is_chosen)
            first = i;
    }
    return RBC_OK;
}

/* The first column serves as the name if it has no other use, and is no misspelt resource. */
static rbc_status find_other_name(rbc_columns *columns, rbc_error *err)
{
    if (columns->name_count > 0 || columns->at[0].role != RBC_ROLE_NONE)
        return RBC_OK;
    columns->first->wanted = true;
    RBC_TRY(rbc_table_survey(columns->table, columns->first, err));
    if (!rbc_is_quantity(columns->first->text) || rbc_names_a_remark(columns->table->header[0]))
        rbc_columns_assign(columns, 0, RBC_ROLE_NAME);
    return RBC_OK;
}

static rbc_status read_header(reader *r, rbc_error *err)
{
    rbc_records *records = &r->records;
    rbc_columns *columns = &records->columns;
    const rbc_table *table = records->table;

    /* A heading that --column makes the count here may be the `max` of the catalogue. */
    if (columns->in_role[RBC_ROLE_MAX] == columns->in_role[RBC_ROLE_COUNT])
        columns->in_role[RBC_ROLE_MAX] = -1;
    r->list.has_counts = columns->in_role[RBC_ROLE_COUNT] >= 0;
    for (int32_t i = 0; i < table->columns; i++)
        if (columns->at[i].role == RBC_ROLE_RESOURCE)
            RBC_TRY(add_dimension(r, i, err));
    RBC_TRY(rbc_item_tags_find_columns(records, err));
    RBC_TRY(find_other_name(columns, err));
    RBC_TRY(refuse_second_extent(columns, err));
    if (r->list.dimensions > 0)
        return RBC_OK;
    for (int32_t i = 0; i < table->columns; i++)
        if (rbc_column_is_free(columns, i))
            return rbc_records_refuse_stray(records, i, table->line, err);
    return rbc_table_fail(table, err, RBC_ERR_INPUT,
                          "the header names no resource; add a column for each that the items "
                          "take up, headed as in the catalogue");
}

/* Only text may be skipped: a number under a mistyped heading would let too much into a unit. */
static rbc_status judge_stray(reader *r, int32_t i, rbc_error *err)
{
    const rbc_table *table = r->records.table;
    rbc_column *column = &r->records.columns.at[i];
    bool may_count =
        i > 0 && !r->list.has_counts && RBC_IS_AMONG(table->header[i], "no", "no.", "nr", "#");
    if (rbc_cell_is_placeholder(table->cells[i]) ||
        (rbc_names_a_remark(table->header[i]) && !may_count) || column->is_hidden ||
        rbc_filter_tests(&r->records.filter, i, false))
        return RBC_OK;
    rbc_cell_kind kind = rbc_cell_classify(table->cells[i]);
    bool is_size = kind == RBC_CELL_ALMOST || rbc_is_quantity(table->cells[i]);
    if (kind == RBC_CELL_NUMBER || (is_size && !column->has_text)) {
        column->role = RBC_ROLE_SKIP; /* one error is enough */
        rbc_status status = rbc_records_refuse_stray(&r->records, i, table->line, err);
        if (!r->list.has_counts && strstr(err->message, "skip="))
            rbc_error_set(err, "%s, or 'count=%.100s' if it says how many there are", err->message,
                          table->header[i]);
        return status;
    }
    rbc_status status = rbc_item_tags_refuse_selector(&r->records, i, &r->unit_words, err);
    if (status != RBC_OK) {
        column->role = RBC_ROLE_SKIP;
        return status;
    }
    if (!column->has_text)
        rbc_table_note(table, "column '%.100s' holds text, and is skipped", table->header[i]);
    column->has_text = true;
    return RBC_OK;
}

static rbc_status read_size(reader *r, int32_t i, rbc_number *size, rbc_error *err)
{
    const rbc_table *table = r->records.table;
    rbc_asked asked = r->records.columns.at[i].asked;
    char own[RBC_UNIT_ROOM];
    rbc_resource_unit(r->base, asked.resource, own);
    /* In Kubernetes a plain number is one of bytes, so its suffixes may be mixed with those. */
    rbc_quantity plain;
    bool is_bytes = asked.unit[0] == '\0' && *own != '\0' &&
                    rbc_quantity_read_plain(table->cells[i], 0, &plain) &&
                    rbc_is_kubernetes_bytes(own, plain.value);
    if (is_bytes)
        stpcpy(asked.unit, "B");
    RBC_TRY(rbc_records_amount(&r->records, i, is_bytes ? &asked : &r->records.columns.at[i].asked,
                               size, err));
    if (size->numerator >= 0)
        return RBC_OK;
    return rbc_table_fail(table, err, RBC_ERR_INPUT,
                          "'%.100s' has a negative '%.100s'; write what it takes up, with no sign",
                          rbc_cell_in_role(&r->records.columns, RBC_ROLE_NAME), table->header[i]);
}

/* Such as a subheading. */
static bool is_remark_row(const reader *r)
{
    const rbc_table *table = r->records.table;
    for (int32_t i = 0; i < table->columns; i++) {
        rbc_role role = r->records.columns.at[i].role;
        if (*table->cells[i] != '\0' && (role == RBC_ROLE_RESOURCE || role == RBC_ROLE_COUNT))
            return false;
    }
    return true;
}

static rbc_status add_item(reader *r, const char *name, const rbc_number *size,
                           rbc_item_terms terms, rbc_error *err)
{
    int32_t number = rbc_names_find_any_case(&r->names, name), item = r->list.count;
    if (!rbc_reserve(r->written, r->written_room, item + 1) ||
        !rbc_reserve(r->uses, r->use_room, r->names.count + 1))
        return rbc_no_memory(err);
    if (number < 0) {
        number = r->names.count;
        r->uses[number] = 0;
        RBC_TRY(rbc_names_add(&r->names, name, err));
    }
    r->uses[number]++;
    r->written[item] = (written_name){number, r->records.table->line};
    return rbc_item_list_add(&r->list, size, terms, err);
}

static rbc_status read_item(void *context, rbc_record record, rbc_error *err)
{
    reader *r = context;
    rbc_records *records = &r->records;
    const rbc_columns *columns = &records->columns;
    const rbc_table *table = records->table;
    const char *name = records->name;
    if (record == RBC_RECORD_LEFT_OUT)
        return RBC_OK;
    if (is_remark_row(r) && (*name == '\0' || records->is_unproved_summary)) {
        rbc_table_note(table, "this row has nothing to place, and is skipped");
        return RBC_OK;
    }
    if (*name == '\0' && columns->name_count > 0)
        return rbc_table_fail(table, err, RBC_ERR_INPUT, "an item has no name");
    if (records->is_unproved_summary && records->rows == 1 && !rbc_records_chooses_names(records))
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "'%.60s' may be an item or a summary; keep it with --where "
                              "'%.100s=*', or move it below the others",
                              name, table->header[columns->names[0]]);
    rbc_number size[RBC_MAX_DIMENSIONS];
    rbc_item_terms terms = {.max = RBC_UNLIMITED,
                            .wanted = !r->list.has_counts && !is_remark_row(r)};
    for (int32_t i = 0; i < table->columns; i++) {
        if (strcmp(table->cells[i], "<none>") == 0) /* as kubectl prints an empty cell */
            table->cells[i] = "";
        const char *cell = table->cells[i];
        rbc_role role = columns->at[i].role;
        if (role == RBC_ROLE_RESOURCE)
            RBC_TRY(read_size(r, i, &size[columns->at[i].number], err));
        else if (*cell == '\0')
            continue;
        else if (i == columns->in_role[RBC_ROLE_COUNT])
            RBC_TRY(rbc_records_count(records, i, &terms.wanted, err));
        else if (i == columns->in_role[RBC_ROLE_MAX] && !rbc_cell_is_unlimited(cell))
            RBC_TRY(rbc_records_count(records, i, &terms.max, err));
        else if (role == RBC_ROLE_MATCH)
            RBC_TRY(rbc_item_tags_read(records, i, &r->list, &terms.tags, err));
        else if (role == RBC_ROLE_NONE)
            RBC_TRY(judge_stray(r, i, err));
    }
    return rbc_table_locate(table, add_item(r, name, size, terms, err), err);
}

/* Items that share a name, or have none, are told apart by their lines. */
static rbc_status name_items(reader *r, rbc_error *err)
{
    for (int32_t k = 0; k < r->list.count; k++) {
        written_name item = r->written[k];
        const char *written = r->names.names[item.name];
        char name[RBC_MAX_NAME + 32];
        if (*written == '\0')
            snprintf(name, sizeof name, "line %" PRId64, item.line);
        else if (r->uses[item.name] > 1)
            snprintf(name, sizeof name, "%s (line %" PRId64 ")", written, item.line);
        else
            stpcpy(name, written);
        RBC_TRY(rbc_locate(r->records.table->name, item.line,
                           rbc_item_list_name(&r->list, r->base, name, err), err));
    }
    return RBC_OK;
}

static rbc_status read_table(reader *r, rbc_source *source, rbc_catalog **out, rbc_error *err)
{
    rbc_records *records = &r->records;
    rbc_table_form form = {.roles =
                               RBC_ROLE(NAME) | RBC_ROLE(COUNT) | RBC_ROLE(MAX) | RBC_ROLE(MATCH),
                           .catalog = r->base,
                           .reached = &r->reached};
    RBC_TRY(rbc_source_hold(source, err));
    RBC_TRY(rbc_records_open(records, source, form, err));
    RBC_TRY(rbc_columns_require(&records->columns, &form, RBC_ROLE(COUNT) | RBC_ROLE(MATCH), err));
    if (!records->options->more_tables)
        RBC_TRY(rbc_records_require_options(records, err));
    RBC_TRY(read_header(r, err));
    RBC_TRY(rbc_records_each(records, read_item, r, &r->faults, 0, err));
    RBC_TRY(rbc_faults_report(&r->faults, &records->options->notes, err));
    RBC_TRY(rbc_records_conclude(records, err));
    RBC_TRY(name_items(r, err));
    const rbc_names *earlier = &r->base->store->reached;
    for (int32_t k = 0; k < earlier->count; k++)
        RBC_TRY(rbc_names_intern(&r->reached, earlier->names[k], &(int32_t){0}, err));
    rbc_status status = rbc_catalog_with_items(r->base, &r->list, out, err);
    RBC_TRY(rbc_locate(records->table->name, records->table->header_line, status, err));
    (*out)->store->reached = r->reached;
    r->reached = (rbc_names){0};
    return RBC_OK;
}

rbc_status rbc_items_read(const rbc_catalog *base, rbc_source *source, rbc_catalog **out,
                          rbc_error *err)
{
    *out = NULL;
    reader r = {.base = base};
    rbc_error fault; /* `err` may be NULL */
    rbc_status status = read_table(&r, source, out, &fault);
    rbc_records_close(&r.records);
    rbc_item_list_clear(&r.list);
    rbc_names_clear(&r.reached);
    rbc_names_clear(&r.names);
    rbc_names_clear(&r.unit_words);

    free(r.written);
    free(r.uses);
    return status == RBC_OK ? RBC_OK : rbc_fail(err, status, "%s", fault.message);
}
