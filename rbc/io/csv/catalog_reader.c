#include "rbc/io/csv/catalog_reader.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/base/names.h"
#include "rbc/io/csv/heading.h"
#include "rbc/io/csv/limit_rows.h"
#include "rbc/io/csv/table.h"
#include "rbc/model/builder.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef enum { RESERVED, UNHEADED, SKIPPED, RESOURCE, BREAK, TEXT } column_use;

typedef struct {
    column_use use;
    int32_t resource;
    int64_t from;
    double sum;
    bool has_words, has_near_numbers; /* of a TEXT column */
} column;

typedef struct {
    rbc_table *table;
    rbc_builder *builder;
    column *columns;
    rbc_first_cell *first;
    int32_t reserved[RBC_HEADING_BREAK]; /* the column in each role, or -1 */
    bool has_units_row;
    rbc_limit_rows foot;
    int64_t *lines; /* of each component */
    size_t count, line_room;
} reader;

static bool is_reserved(const void *context, const char *heading)
{
    (void)context;
    return rbc_heading_of(heading).role != RBC_HEADING_OTHER;
}

static rbc_status duplicate_column(const rbc_table *table, int32_t i, rbc_error *err)
{
    return rbc_table_fail(table, err, RBC_ERR_INPUT, "duplicate column '%.100s'", table->header[i]);
}

static rbc_status read_break_heading(reader *r, int32_t i, rbc_error *err)
{
    const char *heading = r->table->header[i], *from = strchr(heading, '@') + 1;
    rbc_number number;
    r->columns[i].use = BREAK;
    if (from[strspn(from, " 0123456789")] == '\0' &&
        rbc_number_parse(from + strspn(from, " "), &number, NULL) == RBC_OK &&
        rbc_number_to_count(number, &r->columns[i].from, NULL) == RBC_OK && r->columns[i].from > 0)
        return RBC_OK;
    return rbc_table_fail(r->table, err, RBC_ERR_INPUT,
                          "column '%.100s': a price break is price@N, for a whole N of 1 or more",
                          heading);
}

static rbc_status claim_roles(reader *r, rbc_error *err)
{
    const rbc_table *table = r->table;
    int ranks[RBC_HEADING_BREAK] = {0};
    const char *rivals[RBC_HEADING_BREAK] = {0};
    memset(r->reserved, -1, sizeof r->reserved);
    for (int32_t i = 0; i < table->columns; i++) {
        rbc_heading heading = rbc_heading_of(table->header[i]);
        r->columns[i].use = RESOURCE;
        if (heading.role == RBC_HEADING_BREAK && read_break_heading(r, i, err) != RBC_OK)
            return RBC_ERR_INPUT;
        if (heading.role >= RBC_HEADING_BREAK)
            continue;
        if (r->reserved[heading.role] < 0 || heading.rank < ranks[heading.role]) {
            r->reserved[heading.role] = i;
            ranks[heading.role] = heading.rank;
            rivals[heading.role] = NULL;
        } else if (heading.rank == ranks[heading.role]) {
            rivals[heading.role] = table->header[i];
        }
    }
    for (int role = 0; role < RBC_HEADING_BREAK; role++)
        if (rivals[role])
            return rbc_table_fail(table, err, RBC_ERR_INPUT,
                                  "duplicate column: '%.100s' and '%.100s' mean the same; keep one",
                                  table->header[r->reserved[role]], rivals[role]);
    return RBC_OK;
}

static rbc_status missing_column(const rbc_table *table, const char *word, const char *others,
                                 rbc_error *err)
{
    const char *nearest = rbc_nearest_name(word, table->header, table->columns);
    if (table->columns == 1)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "no header with 'name' and 'price', separated by commas, semicolons "
                              "or tabs");
    if (nearest)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "the header has no '%s' column (or %s); is it '%.100s'?", word,
                              others, nearest);
    return rbc_table_fail(table, err, RBC_ERR_INPUT, "the header has no '%s' column (or %s)", word,
                          others);
}

static rbc_status find_reserved_columns(reader *r, rbc_error *err)
{
    rbc_status status = claim_roles(r, err);
    if (status != RBC_OK)
        return status;
    /* R and pandas leave the first heading empty: for row names, or else for row numbers. */
    if (*r->table->header[0] == '\0' && r->reserved[RBC_HEADING_NAME] < 0)
        r->reserved[RBC_HEADING_NAME] = 0;
    else if (*r->table->header[0] == '\0')
        r->columns[0].use = UNHEADED;
    if (r->reserved[RBC_HEADING_PRICE] < 0)
        return missing_column(r->table, "price", "'cost'", err);
    if (r->reserved[RBC_HEADING_NAME] < 0)
        return missing_column(r->table, "name", "'component', 'part' or 'item'", err);
    const char *price = r->table->header[r->reserved[RBC_HEADING_PRICE]];
    if (strpbrk(price, "0123456789") || rbc_contains_word(price, "pack"))
        rbc_table_note(r->table, "column '%.100s' is read as the price of one unit", price);
    for (int role = 0; role < RBC_HEADING_BREAK; role++) {
        if (r->reserved[role] < 0)
            continue;
        r->columns[r->reserved[role]].use = RESERVED;
        if (role == RBC_HEADING_NAME || role >= RBC_HEADING_REQUIRES)
            rbc_table_mark_text(r->table, r->reserved[role]);
    }
    return RBC_OK;
}

static const char *cell_in_role(const reader *r, const rbc_table *table, rbc_heading_role role)
{
    return r->reserved[role] < 0 ? "" : table->cells[r->reserved[role]];
}

/* A first row with no name and no number. */
static rbc_status find_units_row(reader *r, rbc_error *err)
{
    rbc_table *ahead;
    bool found = false;
    rbc_status status = rbc_table_twin(r->table, &ahead, err);
    if (status == RBC_OK && ahead)
        status = rbc_table_next(ahead, &found, err);
    r->has_units_row = found && *cell_in_role(r, ahead, RBC_HEADING_NAME) == '\0';
    for (int32_t i = 0; r->has_units_row && i < ahead->columns; i++)
        r->has_units_row = rbc_cell_classify(ahead->cells[i]) != RBC_CELL_NUMBER;
    rbc_table_close(ahead);
    return status;
}

static rbc_status add_resource(reader *r, int32_t i, int32_t *count, rbc_error *err)
{
    const rbc_table *table = r->table;
    const char *heading = table->header[i], *meant = rbc_heading_lookalike(heading);
    rbc_status status = rbc_builder_resource(r->builder, heading, &r->columns[i].resource, err);
    if (status != RBC_OK)
        return rbc_table_locate(table, status, err);
    if (r->columns[i].resource != (*count)++)
        return duplicate_column(table, i, err);
    if (meant)
        rbc_table_note(table, "column '%s' is read as a resource; did you mean '%s'?", heading,
                       meant);
    else if (rbc_heading_of(heading).role == RBC_HEADING_PRICE)
        rbc_table_note(table, "column '%.100s' is read as a resource, since '%.100s' is the price",
                       heading, table->header[r->reserved[RBC_HEADING_PRICE]]);
    return RBC_OK;
}

/* Its first cell decides what a column is. The rest of them must then agree. */
static rbc_status find_resources(reader *r, rbc_error *err)
{
    rbc_table *table = r->table;
    for (int32_t i = 0; i < table->columns; i++)
        r->first[i].wanted = r->columns[i].use == RESOURCE;
    rbc_status status = rbc_table_survey(table, r->has_units_row, r->first, err);
    for (int32_t i = 0, count = 0; status == RBC_OK && i < table->columns; i++) {
        const rbc_first_cell *first = &r->first[i];
        if (first->wanted && first->kind >= RBC_CELL_ALMOST)
            r->columns[i].use = TEXT;
        else if (first->wanted && *table->header[i] != '\0')
            status = add_resource(r, i, &count, err);
        else if (first->wanted && first->kind == RBC_CELL_EMPTY)
            r->columns[i].use = UNHEADED;
        else if (first->wanted)
            status = rbc_fail(err, RBC_ERR_INPUT,
                              "%s:%" PRId64 ": '%s' stands in column %d, which has no heading",
                              table->name, first->line, first->text, i + 1);
        if (r->columns[i].use == TEXT || r->columns[i].use == UNHEADED)
            rbc_table_mark_text(table, i);
    }
    return status;
}

static rbc_status read_terms(reader *r, rbc_terms *terms, rbc_error *err)
{
    rbc_table *table = r->table;
    *terms = rbc_terms_at(rbc_number_whole(0));
    if (*cell_in_role(r, table, RBC_HEADING_PRICE) == '\0')
        return rbc_table_fail(table, err, RBC_ERR_INPUT, "'%.100s' has no price; write 0 if free",
                              cell_in_role(r, table, RBC_HEADING_NAME));
    rbc_status status =
        rbc_table_decimal(table, r->reserved[RBC_HEADING_PRICE], &terms->price, err);
    if (status == RBC_OK && *cell_in_role(r, table, RBC_HEADING_SETUP) != '\0')
        status = rbc_table_decimal(table, r->reserved[RBC_HEADING_SETUP], &terms->setup, err);
    const rbc_heading_role roles[] = {RBC_HEADING_MIN, RBC_HEADING_MAX, RBC_HEADING_PACK,
                                      RBC_HEADING_MIN_ORDER};
    int64_t *counts[] = {&terms->min, &terms->max, &terms->pack, &terms->min_order};
    for (int k = 0; status == RBC_OK && k < RBC_COUNT(roles); k++) {
        const char *cell = cell_in_role(r, table, roles[k]);
        if (*cell != '\0' && !(roles[k] == RBC_HEADING_MAX && rbc_cell_is_unlimited(cell)))
            status = rbc_table_count(table, r->reserved[roles[k]], counts[k], err);
    }
    return status;
}

static rbc_status read_links(reader *r, rbc_heading_role role, rbc_link link, rbc_error *err)
{
    const char *cell = cell_in_role(r, r->table, role);
    if (*cell == '\0')
        return RBC_OK;
    char *copy = strdup(cell);
    rbc_status status = copy ? RBC_OK : rbc_no_memory(err);
    char *rest;
    for (char *part = copy ? strtok_r(copy, "|", &rest) : NULL; status == RBC_OK && part;
         part = strtok_r(NULL, "|", &rest)) {
        const char *name = rbc_trim_spaces(part, part + strlen(part));
        if (*name != '\0')
            status = rbc_builder_link(r->builder, link, name, err);
    }
    free(copy);
    return rbc_table_locate(r->table, status, err);
}

/* The fault is placed at the text, which is more often the odd one out. */
static rbc_status check_text(reader *r, int32_t i, rbc_error *err)
{
    const rbc_table *table = r->table;
    rbc_cell_kind kind = rbc_cell_classify(table->cells[i]);
    r->columns[i].has_words |= kind == RBC_CELL_TEXT && !rbc_cell_is_placeholder(table->cells[i]);
    if (kind == RBC_CELL_ALMOST && !r->columns[i].has_near_numbers) {
        r->columns[i].has_near_numbers = true;
        r->first[i].line = table->line;
        snprintf(r->first[i].text, sizeof r->first[i].text, "%s", table->cells[i]);
    }
    if (kind != RBC_CELL_NUMBER)
        return RBC_OK;
    return rbc_fail(err, RBC_ERR_INPUT,
                    "%s:%" PRId64 ": column '%.100s': '%s' is not a number, but line %" PRId64
                    " has '%.40s'; only a column of nothing but text is skipped",
                    table->name, r->first[i].line, table->header[i], r->first[i].text, table->line,
                    table->cells[i]);
}

static rbc_status read_cell(reader *r, int32_t i, rbc_error *err)
{
    column *c = &r->columns[i];
    if (c->use == TEXT)
        return check_text(r, i, err);
    if (c->use == UNHEADED) {
        rbc_table_note(r->table, "column %d has no heading, and is skipped", i + 1);
        c->use = SKIPPED;
    }
    if (c->use != RESOURCE && c->use != BREAK)
        return RBC_OK;
    rbc_number value;
    rbc_status status = c->use == BREAK ? rbc_table_decimal(r->table, i, &value, err)
                                        : rbc_table_number(r->table, i, &value, err);
    if (status != RBC_OK)
        return status;
    c->sum += rbc_number_to_double(value);
    status = c->use == BREAK ? rbc_builder_break(r->builder, c->from, value, err)
                             : rbc_builder_amount(r->builder, c->resource, value, err);
    return rbc_table_locate(r->table, status, err);
}

/* A spreadsheet sums its cells before it rounds them, so a total is only close. */
static bool sums_column(reader *r, int32_t i)
{
    double total;
    return rbc_table_double(r->table, i, &total, NULL) == RBC_OK &&
           fabs(total - r->columns[i].sum) <= 0.01 * fabs(r->columns[i].sum) + 1e-9;
}

static bool is_totals_row(reader *r, const char *name)
{
    if (*name == '\0' ? r->count < 2 : r->count == 0 || !rbc_names_a_total(name))
        return false;
    bool sums = *name != '\0' || *cell_in_role(r, r->table, RBC_HEADING_PRICE) != '\0';
    for (int32_t i = 0; sums && i < r->table->columns; i++)
        if (r->columns[i].use == RESOURCE || i == r->reserved[RBC_HEADING_PRICE])
            sums = *r->table->cells[i] == '\0' || sums_column(r, i);
    if (sums)
        rbc_table_note(r->table, "this row only sums the rows above it, and is skipped");
    else if (*name != '\0')
        rbc_table_note(r->table, "'%s' is read as a component; if it sums others, remove it", name);
    return sums;
}

static rbc_status read_row(reader *r, rbc_error *err)
{
    rbc_table *table = r->table;
    const char *name = cell_in_role(r, table, RBC_HEADING_NAME);
    if (is_totals_row(r, name))
        return RBC_OK;
    if (*name == '\0')
        return rbc_table_fail(table, err, RBC_ERR_INPUT, "the row has no name");
    if (*name == '#' && !strchr("0123456789", name[1]))
        rbc_table_note(table, "'%.100s' is read as a component; to leave it out, delete the row",
                       name);
    rbc_terms terms;
    rbc_status status = read_terms(r, &terms, err);
    if (status != RBC_OK)
        return status;
    r->columns[r->reserved[RBC_HEADING_PRICE]].sum += rbc_number_to_double(terms.price);
    if (!rbc_reserve(r->lines, r->line_room, r->count + 1))
        return rbc_no_memory(err);
    r->lines[r->count++] = table->line;
    status = rbc_table_locate(table, rbc_builder_component(r->builder, name, &terms, err), err);
    for (int32_t i = 0; status == RBC_OK && i < table->columns; i++)
        if (*table->cells[i] != '\0')
            status = read_cell(r, i, err);
    if (status == RBC_OK)
        status = read_links(r, RBC_HEADING_REQUIRES, RBC_LINK_REQUIRES, err);
    if (status == RBC_OK)
        status = read_links(r, RBC_HEADING_EXCLUDES, RBC_LINK_EXCLUDES, err);
    return status;
}

static rbc_status read_component_or_limits(reader *r, rbc_error *err)
{
    rbc_status status = rbc_limit_rows_enter(&r->foot, r->table, r->reserved[RBC_HEADING_NAME],
                                             r->reserved[RBC_HEADING_PRICE], err);
    if (status == RBC_OK && r->foot.side == RBC_NO_SIDE)
        return read_row(r, err);
    for (int32_t i = 0; status == RBC_OK && i < r->table->columns; i++)
        status =
            rbc_limit_rows_read(&r->foot, r->table, i,
                                r->columns[i].use == RESOURCE ? r->columns[i].resource : -1, err);
    return status;
}

static rbc_status read_rows(reader *r, rbc_error *err)
{
    bool found;
    rbc_status status = rbc_table_next(r->table, &found, err);
    if (found && r->has_units_row) {
        rbc_table_note(r->table, "this row of units is skipped");
        status = rbc_table_next(r->table, &found, err);
    }
    while (status == RBC_OK && found) {
        status = read_component_or_limits(r, err);
        if (status == RBC_OK)
            status = rbc_table_next(r->table, &found, err);
    }
    r->table->line = r->table->header_line;
    return status;
}

/* To skip `300 W` in every row would drop a resource, so such a column is refused. */
static rbc_status report_text_column(const reader *r, int32_t i, rbc_error *err)
{
    const char *heading = r->table->header[i], *meant = rbc_heading_lookalike(heading);
    if (r->columns[i].has_near_numbers && !r->columns[i].has_words)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "%s:%" PRId64 ": column '%.100s': '%s' is not a number%s; if the column is "
                        "no resource, remove it",
                        r->table->name, r->first[i].line, heading, r->first[i].text,
                        rbc_cell_advice(r->first[i].text));
    if (*heading == '\0')
        rbc_table_note(r->table, "column %d holds text, and is skipped", i + 1);
    else if (meant)
        rbc_table_note(r->table, "column '%s' holds text, and is skipped; did you mean '%s'?",
                       heading, meant);
    else
        rbc_table_note(r->table, "column '%.100s' holds text, and is skipped", heading);
    return RBC_OK;
}

static rbc_status finish(reader *r, rbc_catalog **out, rbc_error *err)
{
    for (int32_t i = 0; i < r->table->columns; i++)
        if (r->columns[i].use == TEXT && report_text_column(r, i, err) != RBC_OK)
            return RBC_ERR_INPUT;
    int32_t culprit;
    rbc_status status = rbc_builder_finish(r->builder, out, &culprit, err);
    if (status == RBC_OK)
        return rbc_limit_rows_attach(&r->foot, out, err);
    if (culprit >= 0 && r->lines)
        r->table->line = r->lines[culprit];
    return rbc_table_locate(r->table, status, err);
}

static rbc_status read_table(reader *r, rbc_catalog **out, rbc_error *err)
{
    r->columns = calloc(r->table->columns, sizeof *r->columns);
    r->first = calloc(r->table->columns, sizeof *r->first);
    if (!r->columns || !r->first)
        return rbc_no_memory(err);
    rbc_status status = rbc_builder_create(&r->builder, err);
    if (status == RBC_OK)
        status = find_reserved_columns(r, err);
    if (status == RBC_OK)
        status = find_units_row(r, err);
    if (status == RBC_OK)
        status = find_resources(r, err);
    if (status == RBC_OK)
        status = read_rows(r, err);
    return status == RBC_OK ? finish(r, out, err) : status;
}

rbc_status rbc_catalog_read_csv(rbc_source *source, rbc_catalog **out, rbc_error *err)
{
    *out = NULL;
    reader r = {0};
    rbc_status status = rbc_source_hold(source, err);
    if (status == RBC_OK)
        status = rbc_table_open(source, (rbc_headings){is_reserved, NULL}, &r.table, err);
    if (status == RBC_OK)
        status = read_table(&r, out, err);
    rbc_table_close(r.table);
    rbc_builder_destroy(r.builder);
    free(r.columns);
    free(r.first);
    rbc_limit_rows_clear(&r.foot);
    free(r.lines);
    return status;
}
