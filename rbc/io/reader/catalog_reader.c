#include "rbc/io/reader/catalog_reader.h"

#include "rbc/base/array.h"
#include "rbc/io/reader/limit_rows.h"
#include "rbc/io/reader/ordinary.h"
#include "rbc/io/reader/terms.h"
#include "rbc/io/table/filter.h"
#include "rbc/model/catalog_store.h"

#include <inttypes.h>
#include <math.h>

/* Kinds of fault, after those of the roles. */
enum { BAD_ROW = RBC_HEADING_OTHER + 1, BAD_COMPONENT, BAD_COLUMN };

/* A second reading may settle the decimal mark otherwise, and so find more text. */
enum { MOST_READINGS = 4 };

typedef struct {
    const char *sheet;
    int64_t line;
} place;

/* One reading of all the sheets. */
typedef struct {
    const rbc_read_options *options;
    rbc_ordinaries *ordinaries;
    rbc_builder *builder;
    rbc_faults faults;
    rbc_row_terms terms;
    rbc_limit_rows foot;
    rbc_text name;
    rbc_names sheet_names;
    bool *found_columns; /* per --column */
    place *places;       /* of each component */
    size_t count, place_room;
    place header, first_unpriced;
    int64_t unpriced, filtered; /* rows that were left out */
} reader;

typedef struct {
    rbc_table *table;
    const char *name; /* outlasts the table */
    rbc_roles roles;
    rbc_filter filter;
    int32_t *ordinary; /* per column: its number among the ordinaries, or -1 */
    double *sums;      /* per column */
    size_t rows;       /* of components */
    bool has_units_row, lacks_rows;
} sheet;

static const char *name_cell(const sheet *s, const rbc_table *table)
{
    return rbc_cell_in_role(&s->roles, table, RBC_HEADING_NAME);
}

/* A first row with no name and no number. */
static rbc_status find_units_row(sheet *s, rbc_error *err)
{
    rbc_table *ahead;
    bool found = false;
    rbc_status status = rbc_table_twin(s->table, &ahead, err);
    if (status == RBC_OK && ahead)
        status = rbc_table_next(ahead, &found, err);
    s->has_units_row = found && *name_cell(s, ahead) == '\0';
    for (int32_t i = 0; s->has_units_row && i < ahead->columns; i++)
        s->has_units_row = rbc_cell_classify(ahead->cells[i]) != RBC_CELL_NUMBER;
    rbc_table_close(ahead);
    return status == RBC_ERR_INPUT ? RBC_OK : status; /* a bad row is reported in its turn */
}

static rbc_status open_columns(reader *r, sheet *s, rbc_error *err)
{
    rbc_table *table = s->table;
    s->ordinary = calloc(table->columns, sizeof *s->ordinary);
    s->sums = calloc(table->columns, sizeof *s->sums);
    rbc_first_cell *first = calloc(table->columns, sizeof *first);
    rbc_status status =
        s->ordinary && s->sums && first ? find_units_row(s, err) : rbc_no_memory(err);
    for (int32_t i = 0; status == RBC_OK && i < table->columns; i++)
        first[i].wanted =
            s->roles.uses[i] == RBC_COLUMN_ORDINARY || s->roles.uses[i] == RBC_COLUMN_ROW_NUMBERS;
    if (status == RBC_OK)
        status = rbc_table_survey(table, s->has_units_row, first, err);
    bool all_rows_count = s->filter.count == 0 && !r->options->skip_unpriced;
    if (status == RBC_OK || status == RBC_ERR_INPUT)
        status = rbc_ordinaries_open(r->ordinaries, table, &s->roles, first, all_rows_count,
                                     r->builder, s->ordinary, err);
    free(first);
    return status;
}

/* Or -1, also while the column is on its way to being text. */
static int32_t resource_of(const reader *r, const sheet *s, int32_t i)
{
    const rbc_ordinary *c = s->ordinary[i] < 0 ? NULL : &r->ordinaries->columns[s->ordinary[i]];
    return c && !c->is_text && c->fault_count == 0 ? c->index : -1;
}

/* A spreadsheet sums its cells before it rounds them, so a total is only close. */
static bool sums_column(const sheet *s, int32_t i)
{
    rbc_number exact;
    double total;
    if (rbc_table_amount(s->table, i, &(rbc_shared_unit){0}, &exact, NULL) == RBC_OK)
        total = rbc_number_to_double(exact);
    else if (rbc_table_double(s->table, i, &total, NULL) != RBC_OK)
        return false;
    return fabs(total - s->sums[i]) <= 0.01 * fabs(s->sums[i]) + 1e-9;
}

/* A row with no name may say so in another column. */
static bool is_labelled_total(const rbc_table *table)
{
    for (int32_t i = 0; i < table->columns; i++)
        if (rbc_names_a_total(table->cells[i]))
            return true;
    return false;
}

static bool is_totals_row(const reader *r, const sheet *s, const char *name)
{
    const rbc_table *table = s->table;
    if (*name == '\0' && is_labelled_total(table)) {
        rbc_table_note(table, "this row only sums the rows above it, and is skipped");
        return true;
    }
    if (*name == '\0' ? s->rows < 2 && !s->lacks_rows
                      : (s->rows == 0 && !s->lacks_rows) || !rbc_names_a_total(name))
        return false;
    int32_t price = rbc_price_column(&s->roles, table);
    bool sums = *name != '\0' || *table->cells[price] != '\0';
    bool can_check = *name == '\0' || !s->lacks_rows;
    for (int32_t i = 0; sums && can_check && i < table->columns; i++)
        if (resource_of(r, s, i) >= 0 || i == price)
            sums = *table->cells[i] == '\0' || sums_column(s, i);
    if (sums)
        rbc_table_note(table, "this row only sums the rows above it, and is skipped");
    else if (*name != '\0')
        rbc_table_note(table, "'%s' is read as a component; if it sums others, remove it", name);
    return sums;
}

/* Only columns that are not read are filled, as in the title above the limits at the foot. */
static bool is_remark_row(const reader *r, const sheet *s)
{
    for (int32_t i = 0; i < s->table->columns; i++) {
        if (*s->table->cells[i] == '\0')
            continue;
        if (s->ordinary[i] < 0 ||
            (resource_of(r, s, i) >= 0 && !r->ordinaries->columns[s->ordinary[i]].is_skipped))
            return false;
    }
    return true;
}

/* NULL if there is no memory. */
static const char *name_of_row(reader *r, const sheet *s)
{
    if (s->roles.name_count == 1)
        return name_cell(s, s->table);
    r->name.length = 0;
    for (int32_t k = 0; k < s->roles.name_count; k++) {
        const char *part = s->table->cells[s->roles.names[k]];
        rbc_text_add(&r->name, r->name.length > 0 && *part != '\0' ? "/" : "");
        rbc_text_add(&r->name, part);
    }
    const char *name = rbc_text_string(&r->name);
    return r->name.failed ? NULL : name;
}

static rbc_status leave_out(reader *r, sheet *s, rbc_error *err)
{
    const char *name = name_of_row(r, s);
    s->lacks_rows = true;
    return name ? rbc_builder_leave_out(r->builder, name, err) : rbc_no_memory(err);
}

static rbc_status add_component(reader *r, sheet *s, const char *name, rbc_error *err)
{
    rbc_table *table = s->table;
    if (!rbc_reserve(r->places, r->place_room, r->count + 1))
        return rbc_no_memory(err);
    rbc_status status = rbc_builder_component(r->builder, name, &r->terms.terms, err);
    if (status == RBC_ERR_INPUT && rbc_builder_has_component(r->builder, name))
        rbc_error_set(err,
                      "%s; repeat --column name=HEADING to join columns, or choose rows "
                      "with --where",
                      err->message);
    if (status != RBC_OK)
        return rbc_table_locate(table, status, err);
    int32_t component = (int32_t)r->count;
    r->places[r->count++] = (place){s->name, table->line};
    s->rows++;
    s->sums[rbc_price_column(&s->roles, table)] += rbc_number_to_double(r->terms.terms.price);
    for (int32_t i = 0; status == RBC_OK && i < table->columns; i++) {
        rbc_number amount;
        if (*table->cells[i] == '\0' || s->ordinary[i] < 0)
            continue;
        status = rbc_ordinaries_read(r->ordinaries, s->ordinary[i], table, i, r->builder, component,
                                     &amount, err);
        s->sums[i] += rbc_number_to_double(amount);
    }
    return status == RBC_OK ? rbc_row_terms_add_rules(&r->terms, &s->roles, table, r->builder, err)
                            : status;
}

static rbc_status read_component(reader *r, sheet *s, rbc_error *err)
{
    rbc_table *table = s->table;
    const char *name = name_of_row(r, s);
    if (!name)
        return rbc_no_memory(err);
    if (is_totals_row(r, s, name))
        return RBC_OK;
    if (is_remark_row(r, s)) {
        rbc_table_note(table, "this row has no name, price or amount, and is skipped");
        return RBC_OK;
    }
    if (r->options->skip_unpriced && rbc_is_unpriced(&s->roles, table)) {
        if (r->unpriced++ == 0)
            r->first_unpriced = (place){s->name, table->line};
        return leave_out(r, s, err);
    }
    if (*name == '\0')
        return rbc_faults_add(&r->faults, RBC_HEADING_NAME,
                              rbc_table_fail(table, err, RBC_ERR_INPUT, "the row has no name"),
                              err);
    if (*name == '#' && !strchr("0123456789", name[1]))
        rbc_table_note(table, "'%.100s' is read as a component; to leave it out, delete the row",
                       name);
    rbc_status status = rbc_row_terms_read(&r->terms, &s->roles, table, &r->faults, err);
    if (status == RBC_OK)
        status = add_component(r, s, name, err);
    /* A limit of size would be broken again by every later row. */
    return status == RBC_ERR_INPUT ? rbc_faults_add(&r->faults, BAD_COMPONENT, status, err)
                                   : status;
}

static rbc_status read_limits(reader *r, const sheet *s, rbc_error *err)
{
    rbc_status status = RBC_OK;
    for (int32_t i = 0; status == RBC_OK && i < s->table->columns; i++) {
        const rbc_ordinary *c = s->ordinary[i] < 0 ? NULL : &r->ordinaries->columns[s->ordinary[i]];
        if (c && c->is_skipped)
            continue;
        rbc_shared_unit unit = c ? c->unit : (rbc_shared_unit){0};
        status = rbc_limit_rows_read(&r->foot, s->table, i, resource_of(r, s, i), &unit, err);
        if (status == RBC_ERR_INPUT && c && c->has_numbers && c->fault_count > 0)
            rbc_error_set(err, "%s", c->faults[0]);
    }
    return status;
}

static rbc_status read_row(reader *r, sheet *s, rbc_error *err)
{
    rbc_status status = rbc_limit_rows_enter(&r->foot, s->table, s->roles.names[0],
                                             rbc_price_column(&s->roles, s->table), err);
    if (status == RBC_OK && r->foot.side != RBC_NO_SIDE)
        return rbc_faults_add(&r->faults, BAD_ROW, read_limits(r, s, err), err);
    bool passes = false;
    if (status == RBC_OK)
        status = rbc_filter_test(&s->filter, s->table, &passes, err);
    if (status == RBC_OK && passes)
        return read_component(r, s, err);
    r->filtered++;
    status = rbc_faults_add(&r->faults, BAD_ROW, status, err);
    return status == RBC_OK ? leave_out(r, s, err) : status;
}

static rbc_status read_rows(reader *r, sheet *s, rbc_error *err)
{
    rbc_table *table = s->table;
    for (bool is_first = true;; is_first = false) {
        bool found;
        rbc_status status = rbc_table_next(table, &found, err);
        if (status == RBC_ERR_INPUT && table->has_wrong_width)
            status = rbc_faults_add(&r->faults, BAD_ROW, status, err);
        else if (!found)
            return status;
        else if (is_first && s->has_units_row)
            rbc_table_note(table, "this row of units is skipped");
        else
            status = read_row(r, s, err);
        if (status != RBC_OK)
            return status;
    }
}

static rbc_status read_table(reader *r, sheet *s, rbc_error *err)
{
    int32_t number;
    const char *name = s->table->name;
    name += strlen(name) > RBC_MAX_NAME ? strlen(name) - RBC_MAX_NAME : 0;
    rbc_status status = rbc_names_intern(&r->sheet_names, name, &number, err);
    if (status != RBC_OK)
        return status;
    s->name = r->sheet_names.names[number];
    r->header = (place){s->name, s->table->header_line};
    status = rbc_roles_init(&s->roles, s->table, r->options, r->found_columns, &r->faults, err);
    if (status == RBC_OK)
        status = rbc_filter_init(&s->filter, s->table, r->options->conditions, err);
    if (status != RBC_OK || r->faults.count > 0)
        return status;
    status = open_columns(r, s, err);
    return status == RBC_OK ? read_rows(r, s, err) : status;
}

static rbc_status read_sheets(reader *r, rbc_source *source, rbc_error *err)
{
    rbc_strings names = r->options->sheets;
    rbc_headings headings = {rbc_is_catalog_heading, r->options};
    rbc_status status = RBC_OK;
    for (int k = 0; status == RBC_OK && r->faults.count == 0 && (k == 0 || k < names.count); k++) {
        sheet s = {0};
        if (k > 0)
            status = rbc_source_turn_to(source, names.items[k], err);
        if (status == RBC_OK)
            status = rbc_table_open(source, headings, &s.table, err);
        if (status == RBC_OK)
            status = read_table(r, &s, err);
        rbc_table_close(s.table);
        rbc_roles_clear(&s.roles);
        rbc_filter_clear(&s.filter);
        free(s.ordinary);
        free(s.sums);
    }
    return status;
}

static rbc_status check_options(const reader *r, rbc_error *err)
{
    for (int k = 0; k < r->options->columns.count; k++)
        if (!r->found_columns[k])
            return rbc_fail(err, RBC_ERR_INPUT, "--column '%s': no sheet has that column",
                            r->options->columns.items[k]);
    if (r->count == 0 && r->filtered > 0)
        return rbc_fail(err, RBC_ERR_INPUT, "%s: no row with a price meets every --where",
                        r->header.sheet);
    return RBC_OK;
}

static void note_prices(const reader *r)
{
    const rbc_notes *notes = &r->options->notes;
    if (r->unpriced > 0)
        rbc_note(notes,
                 "%s:%" PRId64 ": this row has no price, and is left out (%" PRId64 " in all)",
                 r->first_unpriced.sheet, r->first_unpriced.line, r->unpriced);
    if (*r->terms.price_unit.unit != '\0')
        rbc_note(notes, "%s:%" PRId64 ": prices, and so costs, are '%s'", r->header.sheet,
                 r->header.line, r->terms.price_unit.unit);
}

static rbc_status finish(reader *r, rbc_catalog **out, rbc_error *err)
{
    rbc_status status =
        rbc_ordinaries_finish(r->ordinaries, &r->options->notes, &r->faults, BAD_COLUMN, err);
    if (status != RBC_OK || r->faults.count > 0 || (status = check_options(r, err)) != RBC_OK)
        return status;
    note_prices(r);
    int32_t culprit;
    status = rbc_builder_finish(r->builder, out, &culprit, err);
    if (status != RBC_OK) {
        place at = culprit >= 0 && r->places ? r->places[culprit] : r->header;
        rbc_error_at(err, at.sheet, at.line, err->message);
        return status;
    }
    (*out)->store->text = r->ordinaries->text;
    r->ordinaries->text = (rbc_text_columns){0};
    return rbc_limit_rows_attach(&r->foot, out, err);
}

/* Leaves `*out` NULL if the catalogue must be read again. */
static rbc_status read_once(reader *r, rbc_source *source, rbc_catalog **out, rbc_error *err)
{
    r->found_columns = calloc(r->options->columns.count + 1, sizeof *r->found_columns);
    rbc_status status =
        r->found_columns ? rbc_builder_create(&r->builder, err) : rbc_no_memory(err);
    if (status == RBC_OK)
        status = read_sheets(r, source, err);
    if (status == RBC_OK && r->ordinaries->must_read_again)
        return RBC_OK;
    if (status == RBC_OK)
        status = finish(r, out, err);
    status = rbc_faults_add(&r->faults, -1, status, err);
    return status == RBC_OK ? rbc_faults_report(&r->faults, &r->options->notes, err) : status;
}

static void clear_reader(reader *r)
{
    rbc_builder_destroy(r->builder);
    rbc_row_terms_clear(&r->terms);
    rbc_limit_rows_clear(&r->foot);
    rbc_text_clear(&r->name);
    rbc_names_clear(&r->sheet_names);
    free(r->found_columns);
    free(r->places);
}

rbc_status rbc_catalog_read_csv(rbc_source *source, rbc_catalog **out, rbc_error *err)
{
    *out = NULL;
    const rbc_read_options options = *rbc_source_options(source);
    rbc_ordinaries ordinaries = {0};
    rbc_error fault; /* `err` may be NULL */
    rbc_status status = rbc_source_hold(source, &fault);
    for (int reading = 0; status == RBC_OK && !*out && reading < MOST_READINGS; reading++) {
        reader r = {.options = &options, .ordinaries = &ordinaries};
        if (reading > 0 && options.sheets.count > 1)
            status = rbc_source_turn_to(source, options.sheets.items[0], &fault);
        if (status == RBC_OK)
            status = read_once(&r, source, out, &fault);
        clear_reader(&r);
        rbc_ordinaries_restart(&ordinaries);
        rbc_source_mute(source);
    }
    rbc_ordinaries_clear(&ordinaries);
    if (status == RBC_OK && !*out)
        return rbc_fail(err, RBC_ERR_INPUT, "%s: its columns mix decimal marks; use --decimal",
                        rbc_source_name(source));
    return status == RBC_OK ? RBC_OK : rbc_fail(err, status, "%s", fault.message);
}
