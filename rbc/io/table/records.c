#include "rbc/io/table/records.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/io/cell/cell.h"
#include "rbc/model/catalog_store.h"

#include <inttypes.h>

static bool is_expected(const void *context, const char *heading)
{
    const rbc_records *records = context;
    return rbc_form_knows(&records->form, records->options, heading);
}

rbc_status rbc_records_open(rbc_records *records, rbc_source *source, rbc_table_form form,
                            rbc_error *err)
{
    *records = (rbc_records){.options = rbc_source_options(source), .form = form};
    RBC_TRY(rbc_table_open(source, (rbc_headings){is_expected, records}, &records->table, err));
    records->table->decimal.is_comma_elsewhere =
        form.catalog && form.catalog->store->has_decimal_comma;
    RBC_TRY(rbc_columns_init(&records->columns, records->table, &records->form, err));
    return rbc_filter_init(&records->filter, &records->columns, &records->form, err);
}

void rbc_records_close(rbc_records *records)
{
    rbc_summaries_clear(&records->summaries);
    rbc_filter_clear(&records->filter);
    rbc_columns_clear(&records->columns);
    rbc_table_close(records->table);
    rbc_text_clear(&records->joined_name);
    *records = (rbc_records){0};
}

rbc_status rbc_records_require_options(const rbc_records *records, rbc_error *err)
{
    /* These two may be kept for tables that come and go, and no guess hides behind their absence.
     */
    rbc_role_set optional = RBC_ROLE(SKIP) | RBC_ROLE(RESOURCE);
    RBC_TRY(rbc_columns_require(&records->columns, &records->form,
                                (records->form.roles | RBC_SHARED_ROLES) & ~optional, err));
    return rbc_filter_require(&records->columns, &records->form, err);
}

rbc_status rbc_records_conclude(const rbc_records *records, rbc_error *err)
{
    const char *name = records->table->name;
    if (records->left_out > 0 && records->rows == 0)
        return rbc_fail(err, RBC_ERR_INPUT, "%s: --where or --hidden leaves no row", name);
    if (records->left_out > 0)
        rbc_note(&records->options->notes, "%s: --where or --hidden leaves out %" PRId64 " rows",
                 name, records->left_out);
    return RBC_OK;
}

/* NULL if there is no memory. */
static const char *find_name(rbc_records *records)
{
    const rbc_columns *columns = &records->columns;
    if (columns->in_role[RBC_ROLE_DEMAND] >= 0)
        return rbc_cell_in_role(columns, RBC_ROLE_DEMAND);
    if (columns->name_count <= 1)
        return rbc_cell_in_role(columns, RBC_ROLE_NAME);
    rbc_text *name = &records->joined_name;
    name->length = 0;
    for (int32_t k = 0; k < columns->name_count; k++) {
        const char *part = records->table->cells[columns->names[k]];
        rbc_text_add(name, name->length > 0 && *part != '\0' ? "/" : "");
        rbc_text_add(name, part);
    }
    const char *joined = rbc_text_string(name);
    return name->failed ? NULL : joined;
}

bool rbc_records_chooses_names(const rbc_records *records)
{
    return rbc_filter_tests(&records->filter, records->columns.in_role[RBC_ROLE_NAME], true);
}

/* Settles what depends on the roles, which are final once the first row is read. */
static rbc_status begin(rbc_records *records, rbc_error *err)
{
    const rbc_role_set text = RBC_ROLE(NAME) | RBC_ROLE(REQUIRES) | RBC_ROLE(EXCLUDES) |
                              RBC_ROLE(PROVIDES) | RBC_ROLE(DEMAND) | RBC_ROLE(MATCH) |
                              RBC_ROLE(SKIP) | RBC_ROLE(IGNORED);
    rbc_table *table = records->table;
    records->has_begun = true;
    table->price_column = records->columns.in_role[RBC_ROLE_PRICE];
    for (int32_t i = 0; i < table->columns; i++) {
        const rbc_column *c = &records->columns.at[i];
        if (text >> c->role & 1 || (c->role == RBC_ROLE_NONE && records->form.catalog))
            rbc_table_mark_text(table, i);
        if (c->is_hidden && !c->is_chosen && c->role < RBC_ROLE_SKIP && *table->header[i] != '\0' &&
            records->options->hidden != RBC_HIDDEN_KEEP)
            return rbc_table_fail(table, err, RBC_ERR_INPUT,
                                  "column '%.100s' is hidden; say whether it counts with --hidden "
                                  "keep or --hidden skip",
                                  table->header[i]);
    }
    return RBC_OK;
}

/* It holds no number, and either has no name or says `Units` or a currency in its place. */
static bool is_units_row(const rbc_records *records, const char *name)
{
    const rbc_table *table = records->table;
    const rbc_columns *columns = &records->columns;
    bool has_known_unit = false;
    for (int32_t i = 0; i < table->columns; i++) {
        const char *cell = table->cells[i];
        if (rbc_is_quantity(cell) || rbc_cell_is_error(cell))
            return false;
        char word[RBC_UNIT_ROOM];
        cell += strspn(cell, "([");
        size_t length = strcspn(cell, ")]");
        *stpncpy(word, cell, length < sizeof word ? length : 0) = '\0';
        has_known_unit |= columns->at[i].role == RBC_ROLE_RESOURCE && rbc_unit_is_known(word);
        has_known_unit |= columns->at[i].role == RBC_ROLE_PRICE && rbc_currency_of(word) != 0;
    }
    return has_known_unit || (rbc_has_names(&records->columns) && *name == '\0') ||
           rbc_names_a_unit(name) == 0;
}

static rbc_status take_units(rbc_records *records, rbc_error *err)
{
    for (int32_t i = 0; i < records->table->columns; i++)
        if (*records->table->cells[i] != '\0' && !records->columns.at[i].is_label_chosen)
            RBC_TRY(rbc_columns_label(&records->columns, i, records->table->cells[i], err));
    return RBC_OK;
}

/* As where tables were joined, a later row of units may only repeat the first. */
static rbc_status refuse_new_units(const rbc_records *records, rbc_error *err)
{
    const rbc_table *table = records->table;
    for (int32_t i = 0; i < table->columns; i++) {
        const rbc_column *c = &records->columns.at[i];
        const char *cell = table->cells[i];
        bool is_unit =
            c->role == RBC_ROLE_PRICE ? rbc_currency_of(cell) != 0 : rbc_unit_is_known(cell);
        if (is_unit && c->role != RBC_ROLE_SKIP && !(c->label && strcmp(c->label, cell) == 0))
            return rbc_table_fail(table, err, RBC_ERR_INPUT,
                                  "column '%.100s': '%.60s' may be the unit of the rows below; "
                                  "write it after each number, or give them a sheet of their own",
                                  table->header[i], cell);
    }
    return RBC_OK;
}

/* A name or price that is merged across the next columns is no amount of theirs. */
static void drop_merged_terms(const rbc_columns *columns)
{
    static const rbc_role roles[] = {RBC_ROLE_NAME, RBC_ROLE_PRICE};
    const rbc_table *table = columns->table;
    for (int k = 0; k < RBC_COUNT(roles); k++) {
        int32_t first = columns->in_role[roles[k]];
        for (int32_t i = first + 1; first >= 0 && i < table->columns; i++) {
            if (!(rbc_table_flags(table, i) & RBC_CELL_MERGED) ||
                table->cells[i] != table->cells[first])
                break;
            table->cells[i] = "";
        }
    }
}

/* Where a column is there twice and the cells differ, the first gets both, and is no number. */
static rbc_status join_repeats(rbc_columns *columns, rbc_error *err)
{
    const char **cells = columns->table->cells;
    for (size_t k = 0; k < columns->repeat_count; k++)
        columns->at[columns->repeats[k].first].has_conflict = false;
    for (size_t k = 0; k < columns->repeat_count; k++) {
        rbc_repeated_column *r = &columns->repeats[k];
        if (columns->at[r->first].has_conflict || strcmp(cells[r->first], cells[r->again]) == 0)
            continue;
        r->both.length = 0;
        rbc_text_print(&r->both, "%s | %s", cells[r->first], cells[r->again]);
        if (r->both.failed)
            return rbc_no_memory(err);
        cells[r->first] = rbc_trim_spaces(r->both.bytes, r->both.bytes + r->both.length);
        columns->at[r->first].has_conflict = true;
    }
    return RBC_OK;
}

static bool is_labelled_total(const rbc_table *table)
{
    for (int32_t i = 0; i < table->columns; i++) {
        rbc_summary summary = rbc_summary_named(table->cells[i]);
        if (summary == RBC_SUM || summary == RBC_MEAN)
            return true;
    }
    return false;
}

/* Demands may well be called `Average` or nothing, and only a catalogue's extremes have a price. */
static rbc_summary summary_to_test(const rbc_records *records, const char *name)
{
    rbc_side side;
    rbc_summary summary = *name != '\0' ? rbc_summary_named(name) : RBC_LIKE_SUM;
    if (summary == RBC_NO_SUMMARY || !rbc_has_names(&records->columns))
        return RBC_NO_SUMMARY;
    if (records->form.roles & RBC_ROLE(DEMAND))
        return summary == RBC_SUM ? summary : RBC_NO_SUMMARY;
    if (records->form.catalog && rbc_resource_named(records->form.catalog, name, &side) >= 0)
        return RBC_NO_SUMMARY;
    if (summary >= RBC_LEAST && *rbc_cell_in_role(&records->columns, RBC_ROLE_PRICE) == '\0')
        return RBC_NO_SUMMARY;
    return summary;
}

static rbc_status test_summary(rbc_records *records, const char *name, bool *is_summary,
                               rbc_error *err)
{
    const rbc_table *table = records->table;
    rbc_summary summary = summary_to_test(records, name);
    bool is_labelled =
        *name == '\0' && rbc_has_names(&records->columns) && is_labelled_total(table);
    *is_summary = is_labelled;
    bool can_sum = summary != RBC_NO_SUMMARY && records->rows + records->left_out > 0;
    if (can_sum && !rbc_source_is_pipe(table->source))
        RBC_TRY(rbc_summaries_test(&records->summaries, &records->columns,
                                   is_labelled ? RBC_SUM : summary, is_summary, err));
    else if (can_sum && records->columns.in_role[RBC_ROLE_DEMAND] < 0)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "'%.100s' may only sum the rows above it, which a pipe does not "
                              "keep; if it is a demand, say so with --column 'demand=%.100s'",
                              name, table->header[records->columns.names[0]]);
    *is_summary |= is_labelled;
    records->is_unproved_summary = summary == RBC_SUM || summary == RBC_MEAN;
    if (*is_summary)
        rbc_table_note(table, "this row only sums the rows above it, and is skipped");
    return RBC_OK;
}

/* `# old` is a comment and `#10 screw` a name. `#old` and `# 2 pencil` may be either. */
static rbc_status test_comment(const rbc_records *records, bool *is_comment, rbc_error *err)
{
    const rbc_table *table = records->table;
    const rbc_grid *grid = rbc_source_grid(table->source);
    const char *first = table->cells[0], *word = first + strspn(first, "#");
    *is_comment = false;
    if (word == first || table->row.starts_with_quote || (grid && grid->is_frame) ||
        rbc_cell_is_error(first) || rbc_records_chooses_names(records) || rbc_is_digit(*word))
        return RBC_OK;
    *is_comment = *word == ' ' && !rbc_is_digit(word[1]);
    if (*is_comment)
        rbc_table_note(table, "this row is a comment, and is skipped");
    else if (!(records->form.roles & RBC_ROLE(DEMAND)))
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "'%.100s' may be a name or a comment; keep such rows with --where "
                              "'%.100s=*', or leave them out with --where '%.100s!=#*'",
                              first, table->header[0], table->header[0]);
    return RBC_OK;
}

/* Leaves RBC_NO_RECORD for a row that is no data. */
static rbc_status judge_row(rbc_records *records, bool is_first, rbc_record *found, rbc_error *err)
{
    const rbc_table *table = records->table;
    drop_merged_terms(&records->columns);
    RBC_TRY(join_repeats(&records->columns, err));
    const char *name = records->name = find_name(records);
    bool is_no_data = false, passes;
    if (!name)
        return rbc_no_memory(err);
    if (!table->keeps_every_row) {
        if (is_first && is_units_row(records, name))
            return take_units(records, err);
        if (*name == '\0' && rbc_has_names(&records->columns) && is_units_row(records, name))
            RBC_TRY(refuse_new_units(records, err));
        RBC_TRY(test_summary(records, name, &is_no_data, err));
    }
    if (is_no_data)
        return RBC_OK;
    RBC_TRY(rbc_filter_test(&records->filter, &records->columns, &passes, err));
    if (passes && table->row.is_hidden && records->options->hidden == RBC_HIDDEN_REFUSE)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "this row is hidden or struck through; say whether such rows count "
                              "with --hidden keep or --hidden skip");
    if (!passes || (table->row.is_hidden && records->options->hidden == RBC_HIDDEN_SKIP)) {
        *found = RBC_RECORD_LEFT_OUT;
        return RBC_OK;
    }
    RBC_TRY(test_comment(records, &is_no_data, err));
    *found = is_no_data ? RBC_NO_RECORD : RBC_RECORD;
    return RBC_OK;
}

rbc_status rbc_records_next(rbc_records *records, rbc_record *found, rbc_error *err)
{
    rbc_table *table = records->table;
    *found = RBC_NO_RECORD;
    records->is_fault_of_row = false;
    if (!records->has_begun)
        RBC_TRY(begin(records, err));
    while (*found == RBC_NO_RECORD) {
        bool is_first = table->line == table->header_line, has_row;
        rbc_status status = rbc_table_next(table, &has_row, err);
        if (has_row)
            status = judge_row(records, is_first, found, err);
        records->is_fault_of_row = status == RBC_ERR_INPUT && (has_row || table->has_wrong_width);
        if (status != RBC_OK || !has_row)
            return status;
    }
    ++*(*found == RBC_RECORD ? &records->rows : &records->left_out);
    return RBC_OK;
}

rbc_status rbc_records_each(rbc_records *records, rbc_row_taker *take, void *context,
                            rbc_faults *faults, int kind, rbc_error *err)
{
    for (;;) {
        rbc_record record;
        rbc_status status = rbc_records_next(records, &record, err);
        bool has_row = record != RBC_NO_RECORD && status == RBC_OK;
        if (has_row)
            status = take(context, record, err);
        else if (!records->is_fault_of_row)
            return status;
        /* A limit of size would be broken again by every later row. */
        if (status == RBC_ERR_INPUT)
            status = rbc_faults_add(faults, kind + has_row, status, err);
        RBC_TRY(status);
    }
}

rbc_status rbc_records_quantity(rbc_records *records, int32_t column, unsigned how,
                                rbc_quantity *out, rbc_error *err)
{
    rbc_table *table = records->table;
    const rbc_column *c = &records->columns.at[column];
    if (c->has_conflict)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "duplicate column '%.100s', with '%.60s'; keep one",
                              table->header[column], table->cells[column]);
    RBC_TRY(rbc_table_quantity(table, column, table->cells[column], how, out, err));
    if (c->unit_column >= 0 && out->unit[0] == '\0') {
        const char *unit = table->cells[c->unit_column];
        bool asks_for_packs =
            records->form.catalog && c->role == RBC_ROLE_RESOURCE && rbc_unit_means_pack(unit);
        if ((rbc_is_unit(unit) && rbc_unit_is_known(unit)) || asks_for_packs)
            stpcpy(out->unit, unit);
        rbc_unit_in_context(table->header[column], out->unit);
    }
    return RBC_OK;
}

rbc_status rbc_records_count(rbc_records *records, int32_t column, int64_t *out, rbc_error *err)
{
    rbc_table *table = records->table;
    rbc_quantity quantity;
    RBC_TRY(rbc_records_quantity(records, column, 0, &quantity, err));
    rbc_status status = quantity.unit[0] == '\0' || rbc_unit_means_pieces(quantity.unit)
                            ? rbc_number_to_count(quantity.value, out, err)
                            : rbc_fail(err, RBC_ERR_INPUT, "'%.60s' is in %s, and no count",
                                       table->cells[column], quantity.unit);
    return rbc_table_locate_cell(table, column, status, err);
}

static void note_unchecked_unit(rbc_records *records, const rbc_asked *asked)
{
    const rbc_catalog *catalog = records->form.catalog;
    char own[RBC_UNIT_ROOM];
    if (!asked->is_label || records->noted_units)
        return;
    rbc_resource_unit(catalog, asked->resource, own);
    records->noted_units = *own == '\0' && rbc_unit_is_known(asked->unit) &&
                           !rbc_factor_to_plain(catalog->resource_names[asked->resource],
                                                asked->unit, &(rbc_number){0});
    if (records->noted_units)
        rbc_table_note(records->table,
                       "the catalogue gives '%.100s' no unit, so it is in %s there too; --unit "
                       "states another",
                       catalog->resource_names[asked->resource], asked->unit);
}

rbc_status rbc_records_convert(rbc_records *records, int32_t column, rbc_asked *asked,
                               rbc_number *out, rbc_error *err)
{
    rbc_table *table = records->table;
    rbc_quantity quantity;
    RBC_TRY(rbc_records_quantity(records, column, 0, &quantity, err));
    *out = quantity.value;
    if (quantity.unit[0] == '\0' && rbc_asked_is_plain(asked)) {
        asked->has_plain |= out->numerator != 0;
        return RBC_OK;
    }
    rbc_unit_in_context(records->form.catalog->resource_names[asked->resource], quantity.unit);
    note_unchecked_unit(records, asked);
    rbc_status status = rbc_asked_convert(records->form.catalog, asked, table->cells[column],
                                          &quantity, records->options->kilobyte, out, err);
    return rbc_table_locate_cell(table, column, status, err);
}

rbc_status rbc_records_refuse_stray(const rbc_records *records, int32_t column, int64_t line,
                                    rbc_error *err)
{
    const rbc_table *table = records->table;
    const rbc_catalog *catalog = records->form.catalog;
    const char *heading = table->header[column];
    rbc_error cause;
    if (*heading == '\0') {
        rbc_error_set(&cause, "a number in column %d, which has no heading", column + 1);
    } else {
        rbc_refuse_unknown(catalog, heading, &cause);
        if (!strstr(cause.message, "--column") && !strstr(cause.message, "did you mean"))
            rbc_error_set(&cause, "%.300s; if it does not matter, use --column 'skip=%.100s'",
                          cause.message, heading);
        line = table->header_line;
    }
    return rbc_source_fail(table->source, line, err, RBC_ERR_INPUT, "%s", cause.message);
}
