#include "rbc/io/reader/catalog_reader.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/io/reader/catalog_roles.h"
#include "rbc/io/reader/resource_columns.h"
#include "rbc/io/reader/terms.h"
#include "rbc/model/draft.h"

#include <inttypes.h>

/* Kinds of fault, after those of the roles. */
enum { BAD_ROW = RBC_ROLE_NONE + 1, BAD_COMPONENT, BAD_ROW_OF_AMOUNTS, BAD_AMOUNT, BAD_COLUMN };

/* A second reading may settle the decimal mark otherwise, and so find more text. */
enum { MOST_READINGS = 4 };

typedef struct {
    const char *sheet;
    int64_t line;
} place;

typedef struct {
    place place;
    int32_t provided; /* among the resource columns, or -1 */
} origin;

/* One reading of all the tables. */
typedef struct {
    const rbc_read_options *options;
    rbc_source *source, *amounts;
    rbc_resource_columns *resources;
    rbc_builder *builder;
    rbc_faults faults;
    rbc_row_terms terms;
    rbc_limit_rows foot;
    rbc_text offer_name;
    rbc_names sheet_names, reached;
    origin *origins; /* of each component */
    size_t count, origin_room;
    place header, first_unpriced;
    int64_t unpriced, left_out;                  /* rows */
    bool *lacks_price;                           /* per sheet */
    bool *is_listed;                             /* per component, in a table of amounts */
    int32_t subheading_currency, first_currency; /* of the last subheading, and of the first row */
    bool has_decimal_comma;
    rbc_error name_heading, link_advice;
} reader;

typedef struct {
    reader *reader;
    rbc_records records;
    const char *name; /* outlasts the table */
    rbc_tier_columns tiers;

} sheet;

/* An offer with no name of its own has that of its part. */
static const char *name_of_row(const sheet *s)
{
    const char *name = s->records.name;
    return *name != '\0' ? name : rbc_cell_in_role(&s->records.columns, RBC_ROLE_PROVIDES);
}

/* Its part is still a resource, though perhaps one that nothing provides. */
static rbc_status leave_out(reader *r, sheet *s, rbc_error *err)
{
    RBC_TRY(rbc_resource_columns_provided(r->resources, &s->records, &(int32_t){0}, err));
    return rbc_builder_leave_out(r->builder, name_of_row(s), err);
}

/* Such as a subheading, or a total under its label: with no amount and no rule, and without both a
 * name and a price, it can be nothing that is bought. */
static bool is_remark_row(const sheet *s, const char *name, int32_t price_column)
{
    const rbc_table *table = s->records.table;
    if (*name != '\0' && *table->cells[price_column] != '\0')
        return false;
    if (*name != '\0' && s->records.is_unproved_summary)
        return true;
    for (int32_t i = 0; i < table->columns; i++) {
        rbc_role role = s->records.columns.at[i].role;
        const char *cell = table->cells[i];
        bool is_term = role > RBC_ROLE_NAME && role <= RBC_ROLE_TIER && role != RBC_ROLE_CURRENCY;
        bool is_amount = (role == RBC_ROLE_NONE || role == RBC_ROLE_RESOURCE) &&
                         (rbc_is_quantity(cell) || rbc_cell_is_error(cell));
        if (*cell != '\0' && i != price_column && (is_term || is_amount))
            return false;
    }
    return true;
}

static bool has_same_terms(const rbc_builder *builder, int32_t j, const rbc_row_terms *row)
{
    const rbc_terms *terms = &builder->drafts[j].terms;
    rbc_extent extent = rbc_builder_extent_of(builder, j);
    rbc_share share = rbc_builder_share_of(builder, j);
    const rbc_number pairs[][2] = {{terms->price, row->terms.price},
                                   {terms->setup, row->terms.setup},
                                   {extent.min, row->extent.min},
                                   {extent.max, row->extent.max},
                                   {extent.min_order, row->extent.min_order},
                                   {extent.owned, row->extent.owned},
                                   {share.min, row->share.min},
                                   {share.max, row->share.max}};
    bool same = terms->pack == row->terms.pack && extent.is_divisible == row->extent.is_divisible;
    for (int k = 0; same && k < RBC_COUNT(pairs); k++)
        same = rbc_number_compare(pairs[k][0], pairs[k][1]) == 0;
    return same;
}

static rbc_status add_component(reader *r, sheet *s, const char *name, int32_t provided,
                                rbc_error *err)
{
    rbc_records *records = &s->records;
    const rbc_table *table = records->table;
    if (!rbc_reserve(r->origins, r->origin_room, r->count + 1) || !r->origins)
        return rbc_no_memory(err);
    rbc_status status = rbc_builder_component(r->builder, name, &r->terms.terms, err);
    if (status == RBC_ERR_INPUT && rbc_builder_find(r->builder, name) >= 0)
        rbc_error_set(err,
                      "%s; repeat --column name=HEADING to join columns, or choose rows "
                      "with --where",
                      err->message);
    RBC_TRY(rbc_table_locate(table, status, err));
    rbc_row_target target = {r->builder, (int32_t)r->count, false};
    r->origins[r->count++] = (origin){{s->name, table->line}, provided};
    RBC_TRY(rbc_resource_columns_read(r->resources, records, target, err));
    RBC_TRY(rbc_resource_columns_provide(r->resources, provided, records, target, err));
    status = rbc_row_terms_add_rules(&r->terms, &records->columns, r->builder, err);
    return rbc_table_locate(table, status, err);
}

/* A name that comes again is another offer of the same part, or else one more amount of the same
 * component. */
static rbc_status add_row(reader *r, sheet *s, const char *name, rbc_error *err)
{
    int32_t provided;
    RBC_TRY(rbc_resource_columns_provided(r->resources, &s->records, &provided, err));
    int32_t namesake = provided >= 0 && r->origins ? rbc_builder_find(r->builder, name) : -1;
    if (namesake >= 0 && r->origins[namesake].provided == provided) {
        r->offer_name.length = 0;
        rbc_text_print(&r->offer_name, "%s (line %" PRId64 ")", name, s->records.table->line);
        name = rbc_text_string(&r->offer_name);
        if (r->offer_name.failed)
            return rbc_no_memory(err);
    } else if (namesake >= 0 && s->records.columns.in_role[RBC_ROLE_AMOUNT] >= 0 &&
               has_same_terms(r->builder, namesake, &r->terms)) {
        rbc_row_target target = {r->builder, namesake, true};
        return rbc_resource_columns_provide(r->resources, provided, &s->records, target, err);
    }
    return add_component(r, s, name, provided, err);
}

/* Passed over as a row with no price, it would leave the rows below under the wrong headings. */
static bool is_another_header(const rbc_table *table)
{
    rbc_role_set wanted = RBC_ROLE(NAME) | RBC_ROLE(PRICE), found = 0;
    for (int32_t i = 0; i < table->columns; i++)
        if (*table->cells[i] > '9')
            found |= 1U << rbc_heading_of(table->cells[i], wanted).role;
    return (found & wanted) == wanted;
}

static rbc_status read_component(reader *r, sheet *s, int32_t price_column, rbc_error *err)
{
    rbc_records *records = &s->records;
    const rbc_table *table = records->table;
    const char *name = name_of_row(s);

    const char *price = table->cells[price_column];
    bool has_no_price = !rbc_is_digit(*price) && rbc_is_no_price(price);
    if (has_no_price && is_another_header(table))
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "this looks like the header of another table; give that a sheet of "
                              "its own, and use --sheet for each");
    if (r->options->skip_unpriced && has_no_price) {
        if (r->unpriced++ == 0)
            r->first_unpriced = (place){s->name, table->line};
        return leave_out(r, s, err);
    }
    if (is_remark_row(s, name, price_column)) {
        const char *last = strrchr(name, ' '); /* `Euro pallets` state none */
        bool is_of_prices = !last || rbc_contains_word(name, "price");
        int32_t currency = rbc_price_basis_of(is_of_prices ? name : last, false).currency;
        if (currency != 0 && records->columns.in_role[RBC_ROLE_CURRENCY] < 0)
            r->subheading_currency = currency;
        rbc_table_note(table, "this row has nothing to buy, and is skipped");
        return RBC_OK;
    }
    if (*name == '\0')
        return rbc_table_fail(table, err, RBC_ERR_INPUT, "the row has no name");
    if (records->is_unproved_summary && !rbc_records_chooses_names(records)) {
        const char *heading = table->header[records->columns.names[0]];
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "'%.60s' may be a component or a summary; keep it with --where "
                              "'%.100s=*', or leave it out with --where '%.100s!=%.60s'",
                              name, heading, heading, name);
    }
    if (r->count == 0)
        r->first_currency = r->subheading_currency;
    if (r->subheading_currency != r->first_currency && r->subheading_currency != r->terms.currency)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "a subheading above gives this row a currency that the rows before "
                              "it may not have; convert them, or give it in a column 'currency'");
    RBC_TRY(rbc_row_terms_read(&r->terms, records, &s->tiers, &r->faults, err));
    return add_row(r, s, name, err);
}

static rbc_status read_row(void *context, rbc_record record, rbc_error *err)
{
    sheet *s = context;
    reader *r = s->reader;
    rbc_records *records = &s->records;
    const rbc_columns *columns = &records->columns;
    int32_t price = rbc_price_column(columns, &s->tiers);
    int32_t name = columns->in_role[columns->name_count > 0 ? RBC_ROLE_NAME : RBC_ROLE_PROVIDES];
    /* --where chooses components, and the limits hold whichever those are. */
    if (!records->table->row.is_hidden || r->options->hidden == RBC_HIDDEN_KEEP) {
        RBC_TRY(rbc_limit_rows_enter(&r->foot, records->table, name, price, err));
        if (r->foot.side != RBC_NO_SIDE)
            return rbc_limit_rows_read(&r->foot, records, r->resources, err);
    }
    if (record == RBC_RECORD)
        return read_component(r, s, price, err);
    r->left_out++;
    return leave_out(r, s, err);
}

/* Keeps what later messages need of the header. */
static rbc_status remember_header(reader *r, sheet *s, rbc_error *err)
{
    const rbc_columns *columns = &s->records.columns;
    const rbc_table *table = s->records.table;
    const char *name = table->name;
    int32_t number;
    name += strlen(name) > RBC_MAX_NAME ? strlen(name) - RBC_MAX_NAME : 0;
    RBC_TRY(rbc_names_intern(&r->sheet_names, name, &number, err));
    s->name = r->sheet_names.names[number];
    r->header = (place){s->name, table->header_line};
    if (columns->name_count > 0)
        rbc_error_set(&r->name_heading, "%s", table->header[columns->names[0]]);
    for (rbc_role role = RBC_ROLE_REQUIRES; role <= RBC_ROLE_EXCLUDES; role++) {
        const char *heading =
            columns->in_role[role] < 0 ? NULL : table->header[columns->in_role[role]];
        if (heading && rbc_heading_of(heading, RBC_CATALOG_ROLES).rank > 0)
            rbc_error_set(&r->link_advice,
                          "; if column '%.60s' is no such rule, use --column 'skip=%.60s'", heading,
                          heading);
    }
    return RBC_OK;
}

/* Sets `err` unless every option that can only be meant for the catalogue has named a column. */
static rbc_status require_options(const reader *r, const rbc_records *records, rbc_error *err)
{
    RBC_TRY(rbc_columns_require(&records->columns, &records->form,
                                RBC_CATALOG_ROLES & ~RBC_SHARED_ROLES & ~RBC_ROLE(MATCH), err));
    for (int k = 0; k < r->options->units.count; k++)
        if (!rbc_has_reached(&records->form, r->options->units.items[k]))
            return rbc_fail(err, RBC_ERR_INPUT, "--unit '%.100s': the catalogue has no such column",
                            r->options->units.items[k]);
    return r->options->more_tables ? RBC_OK : rbc_records_require_options(records, err);
}

static rbc_status open_records(reader *r, rbc_records *records, rbc_error *err)
{
    rbc_table_form form = {.roles = RBC_CATALOG_ROLES, .reached = &r->reached};
    return rbc_records_open(records, r->source, form, err);
}

static void close_sheet(sheet *s)
{
    rbc_records_close(&s->records);
    free(s->tiers.at);
}

static rbc_status read_sheet(reader *r, sheet *s, bool *lacks_price, bool is_needed, rbc_error *err)
{
    rbc_records *records = &s->records;
    RBC_TRY(open_records(r, records, err));
    RBC_TRY(rbc_catalog_roles_settle(records, &s->tiers, err));
    *lacks_price = records->columns.in_role[RBC_ROLE_PRICE] < 0 && s->tiers.count == 0;
    if (*lacks_price && !is_needed)
        return RBC_OK;
    RBC_TRY(rbc_catalog_roles_require(records, !*lacks_price, &r->faults, err));
    if (!r->amounts && r->options->sheets.count <= 1)
        RBC_TRY(require_options(r, records, err));
    if (r->faults.count > 0)
        return RBC_OK;
    RBC_TRY(remember_header(r, s, err));

    RBC_TRY(rbc_row_terms_begin(&r->terms, records->table, err));
    RBC_TRY(rbc_resource_columns_open(r->resources, records, err));
    RBC_TRY(rbc_records_each(records, read_row, s, &r->faults, BAD_ROW, err));
    r->has_decimal_comma |= records->table->decimal.mark == RBC_DECIMAL_COMMA;
    return RBC_OK;
}

static rbc_status turn_to(const reader *r, int k, rbc_error *err)
{
    rbc_strings names = r->options->sheets;
    return names.count > 1 ? rbc_source_turn_to(r->source, names.items[k], err) : RBC_OK;
}

/* One that was forgotten there would consume nothing, and pass every upper limit. */
static rbc_status refuse_unlisted(reader *r, rbc_error *err)
{
    const rbc_names *names = &r->builder->catalog->store->components;
    for (size_t j = 0; r->origins && j < r->count; j++) {
        if (r->is_listed[j] || r->builder->drafts[j].terms.max == 0)
            continue;
        rbc_error_set(err,
                      "'%.100s' has no row in the table of amounts; add one, with 0 if it has "
                      "none, or leave it out with --where '%.100s!=%.100s'",
                      names->names[j], r->name_heading.message, names->names[j]);
        rbc_error_at(err, r->origins[j].place.sheet, r->origins[j].place.line, err->message);
        RBC_TRY(rbc_faults_add(&r->faults, BAD_COMPONENT, RBC_ERR_INPUT, err));
    }
    return RBC_OK;
}

static int32_t columns_with_amounts(const rbc_resource_columns *resources)
{
    int32_t count = 0;
    for (int32_t n = 0; n < resources->headings.count; n++)
        count += resources->at[n].seen.has_amounts;
    return count;
}

/* Tables that only fill in cells of the catalogue's own columns need not list every component. */
static rbc_status read_amounts(reader *r, int sheets, rbc_error *err)
{
    if (!(r->is_listed = calloc(r->count + 1, sizeof *r->is_listed)))
        return rbc_no_memory(err);
    rbc_amounts_target target = {
        r->builder,   r->resources, &r->reached,       r->name_heading.message,
        r->is_listed, &r->faults,   BAD_ROW_OF_AMOUNTS};
    int32_t own_columns = columns_with_amounts(r->resources);
    for (int k = 0; r->faults.count == 0 && k < sheets; k++) {
        if (!r->lacks_price[k])
            continue;
        RBC_TRY(turn_to(r, k, err));
        RBC_TRY(rbc_amounts_read(r->source, target, err));
    }
    if (r->faults.count == 0 && r->amounts)
        RBC_TRY(rbc_amounts_read(r->amounts, target, err));
    bool has_new = columns_with_amounts(r->resources) > own_columns;
    return has_new && r->faults.count == 0 ? refuse_unlisted(r, err) : RBC_OK;
}

/* Those with prices come first, since the others give amounts to their components. */
static rbc_status read_tables(reader *r, rbc_error *err)
{
    int count = r->options->sheets.count > 1 ? r->options->sheets.count : 1;
    for (int k = 0; r->faults.count == 0 && k < count; k++) {
        RBC_TRY(turn_to(r, k, err));
        RBC_LOCAL(close_sheet) sheet s = {.reader = r};
        RBC_TRY(read_sheet(r, &s, &r->lacks_price[k], k == count - 1 && !r->header.sheet, err));
    }
    if (r->faults.count == 0 && (r->amounts || count > 1))
        RBC_TRY(read_amounts(r, count, err));
    if (r->faults.count > 0 || (!r->amounts && count == 1))
        return RBC_OK;
    RBC_LOCAL(rbc_records_close) rbc_records last;
    RBC_TRY(open_records(r, &last, err));
    return require_options(r, &last, err);
}

static void note_prices(const reader *r)
{
    const rbc_notes *notes = &r->options->notes;
    if (r->unpriced > 0)
        rbc_note(notes,
                 "%s:%" PRId64 ": this row has no price, and is left out (%" PRId64 " in all)",
                 r->first_unpriced.sheet, r->first_unpriced.line, r->unpriced);
    if (r->terms.rate[0] != '\0')
        rbc_note(notes, "%s:%" PRId64 ": prices are per %s", r->header.sheet, r->header.line,
                 r->terms.rate);
}

static rbc_status finish(reader *r, rbc_catalog **out, rbc_error *err)
{
    if (!r->header.sheet)
        return RBC_OK; /* the header has its fault */
    RBC_TRY(rbc_resource_columns_finish(r->resources, r->builder, &r->options->notes, &r->faults,
                                        BAD_COLUMN, err));
    if (r->faults.count > 0)
        return RBC_OK;
    if (r->count == 0 && r->left_out > 0)
        return rbc_fail(err, RBC_ERR_INPUT, "%s: no row with a price meets every --where",
                        r->header.sheet);
    note_prices(r);
    int32_t culprit;
    rbc_builder_divide(r->builder, r->options->divisible);
    rbc_status status = rbc_builder_finish(r->builder, out, &culprit, err);
    if (status != RBC_OK) {
        place at = culprit >= 0 && r->origins ? r->origins[culprit].place : r->header;
        if (strstr(err->message, "unknown component"))
            rbc_error_set(err, "%s%s", err->message, r->link_advice.message);
        return rbc_locate(at.sheet, at.line, status, err);
    }
    rbc_catalog_store *store = (*out)->store;
    store->has_decimal_comma = r->has_decimal_comma;
    store->text = r->resources->text;
    store->reached = r->reached;
    r->resources->text = (rbc_text_columns){0};
    r->reached = (rbc_names){0};
    return rbc_limit_rows_attach(&r->foot, r->resources, *out, err);
}

/* Leaves `*out` NULL if the catalogue must be read again. */
static rbc_status read_once(reader *r, rbc_catalog **out, rbc_error *err)
{
    r->lacks_price = calloc(r->options->sheets.count + 1, sizeof *r->lacks_price);
    rbc_status status = r->lacks_price ? rbc_builder_create(&r->builder, err) : rbc_no_memory(err);
    if (status == RBC_OK)
        status = read_tables(r, err);
    if (status == RBC_OK && r->resources->must_read_again)
        return RBC_OK;
    if (status == RBC_OK)
        status = finish(r, out, err);
    RBC_TRY(rbc_faults_add(&r->faults, -1, status, err));
    return rbc_faults_report(&r->faults, &r->options->notes, err);
}

static void clear_reader(reader *r)
{
    rbc_builder_destroy(r->builder);
    rbc_row_terms_clear(&r->terms);
    rbc_limit_rows_clear(&r->foot);
    rbc_text_clear(&r->offer_name);
    rbc_names_clear(&r->sheet_names);
    rbc_names_clear(&r->reached);
    free(r->lacks_price);
    free(r->is_listed);
    free(r->origins);
}

static rbc_status read_until_settled(rbc_source *source, rbc_catalog **out, rbc_error *err)
{
    const rbc_read_options options = *rbc_source_options(source);
    RBC_LOCAL_SOURCE(amounts);
    RBC_TRY(rbc_source_hold(source, err));
    if (options.amounts) {
        RBC_TRY(rbc_source_open(options.amounts, &options, &amounts, err));
        RBC_TRY(rbc_source_hold(amounts, err));
    }
    RBC_LOCAL(rbc_resource_columns_clear) rbc_resource_columns resources = {0};
    for (int reading = 0; reading < MOST_READINGS; reading++) {
        RBC_LOCAL(clear_reader)
        reader r = {
            .options = &options, .source = source, .amounts = amounts, .resources = &resources};
        RBC_TRY(read_once(&r, out, err));
        rbc_source_mute(source);
        if (*out)
            return RBC_OK;
        rbc_resource_columns_restart(&resources);
        if (amounts)
            rbc_source_mute(amounts);
    }
    return rbc_fail(err, RBC_ERR_INPUT, "%s: its columns mix decimal marks; use --decimal",
                    rbc_source_name(source));
}

rbc_status rbc_catalog_read_table(rbc_source *source, rbc_catalog **out, rbc_error *err)
{

    rbc_error fault; /* `err` may be NULL */
    *out = NULL;
    rbc_status status = read_until_settled(source, out, &fault);
    if (status == RBC_OK)
        return RBC_OK;
    rbc_catalog_destroy(*out);
    *out = NULL;
    return rbc_fail(err, status, "%s", fault.message);
}
