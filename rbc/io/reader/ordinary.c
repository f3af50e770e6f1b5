#include "rbc/io/reader/ordinary.h"

#include "rbc/base/array.h"

#include <inttypes.h>

void rbc_ordinaries_clear(rbc_ordinaries *all)
{
    for (int32_t n = 0; n < all->headings.count; n++) {
        for (int k = 0; k < all->columns[n].fault_count; k++)
            free(all->columns[n].faults[k]);
        free(all->columns[n].place);
    }
    rbc_names_clear(&all->headings);
    rbc_text_columns_clear(&all->text);
    free(all->columns);
    *all = (rbc_ordinaries){0};
}

void rbc_ordinaries_restart(rbc_ordinaries *all)
{
    for (int32_t n = 0; n < all->headings.count; n++) {
        rbc_ordinary *c = &all->columns[n];
        c->has_all_faults = c->fault_count > 0;
        c->is_text |= c->has_all_faults;
        c->index = -1;
        c->unit = (rbc_shared_unit){0};
    }
    rbc_text_columns_clear(&all->text);
    all->must_read_again = false;
}

static bool wants_faults(const rbc_ordinary *c)
{
    return !c->has_all_faults && c->fault_count < RBC_FAULTS_OF_A_KIND;
}

/* `err` holds the fault. */
static rbc_status add_fault(rbc_ordinaries *all, rbc_ordinary *c, rbc_error *err)
{
    all->must_read_again |= !c->is_text;
    if (!wants_faults(c))
        return RBC_OK;
    if (!(c->faults[c->fault_count] = strdup(err->message)))
        return rbc_no_memory(err);
    c->fault_count++;
    return RBC_OK;
}

static rbc_status find_or_add(rbc_ordinaries *all, const rbc_table *table, const char *heading,
                              bool is_text, int32_t *number, rbc_error *err)
{
    *number = rbc_names_find_any_case(&all->headings, heading);
    if (*number >= 0)
        return RBC_OK;
    *number = all->headings.count;
    if (!rbc_reserve(all->columns, all->room, *number + 1))
        return rbc_no_memory(err);
    rbc_ordinary *c = &all->columns[*number];
    *c = (rbc_ordinary){.is_text = is_text, .index = -1};
    rbc_status status = rbc_table_locate(table, rbc_names_add(&all->headings, heading, err), err);
    if (status == RBC_OK && !(c->place = rbc_format("%s:%" PRId64, table->name, table->line)))
        return rbc_no_memory(err);
    return status;
}

static void note_doubts(const rbc_table *table, const rbc_roles *roles, const char *heading)
{
    const char *meant = rbc_heading_lookalike(heading);
    rbc_heading_role role = rbc_heading_of(heading).role;
    if (rbc_names_a_stock(heading))
        rbc_table_note(table,
                       "column '%s' is read as a resource; if it is the most that can be bought, "
                       "use --column 'max=%s', and for units at hand, --own",
                       heading, heading);
    else if (role == RBC_HEADING_PRICE && roles->reserved[role] >= 0)
        rbc_table_note(table, "column '%.100s' is read as a resource, since '%.100s' is the price",
                       heading, table->header[roles->reserved[role]]);
    else if (meant && (*meant == 'm' || *meant == 's' || strcmp(meant, "pack") == 0))
        rbc_table_note(table,
                       "column '%s' is read as a resource; did you mean '%s'? Then use "
                       "--column '%s=%s'",
                       heading, meant, meant, heading);
    else if (meant)
        rbc_table_note(table, "column '%s' is read as a resource; did you mean '%s'?", heading,
                       meant);
}

static bool is_words(const rbc_first_cell *first)
{
    rbc_quantity quantity;
    return first->kind >= RBC_CELL_ALMOST && !rbc_quantity_split(first->text, &quantity);
}

static rbc_status open_column(rbc_ordinaries *all, rbc_table *table, const rbc_roles *roles,
                              int32_t i, rbc_builder *builder, int32_t number, rbc_error *err)
{
    rbc_ordinary *c = &all->columns[number];
    const char *heading = all->headings.names[number];
    bool is_duplicate = c->sheet == all->sheet;
    c->sheet = all->sheet;
    c->is_skipped |= roles->uses[i] == RBC_COLUMN_SKIPPED;
    if (c->is_text)
        rbc_table_mark_text(table, i);
    if (is_duplicate) {
        rbc_table_error(table, err, "duplicate column '%.100s'", table->header[i]);
        return add_fault(all, c, err);
    }
    if (c->index >= 0)
        return RBC_OK;
    if (c->is_text)
        return rbc_text_columns_add(&all->text, heading, &c->index, err);
    note_doubts(table, roles, heading);
    return rbc_table_locate(table, rbc_builder_resource(builder, heading, &c->index, err), err);
}

static rbc_status skip_unheaded(rbc_table *table, int32_t i, const rbc_first_cell *first,
                                rbc_error *err)
{
    if (first->kind == RBC_CELL_NUMBER)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "%s:%" PRId64 ": '%s' stands in column %d, which has no heading",
                        table->name, first->line, first->text, i + 1);
    if (first->kind != RBC_CELL_EMPTY)
        rbc_table_note(table, "column %d holds text, and is skipped", i + 1);
    rbc_table_mark_text(table, i);
    return RBC_OK;
}

rbc_status rbc_ordinaries_open(rbc_ordinaries *all, rbc_table *table, const rbc_roles *roles,
                               const rbc_first_cell *first, bool all_rows_count,
                               rbc_builder *builder, int32_t *numbers, rbc_error *err)
{
    rbc_status status = RBC_OK;
    all->sheet++;
    for (int32_t i = 0; status == RBC_OK && i < table->columns; i++) {
        rbc_column_use use = roles->uses[i];
        numbers[i] = -1;
        if (use == RBC_COLUMN_ROW_NUMBERS) {
            if (first[i].kind != RBC_CELL_EMPTY)
                rbc_table_note(table, "column %d has no heading, and is skipped", i + 1);
            rbc_table_mark_text(table, i);
        } else if (use == RBC_COLUMN_ORDINARY && *table->header[i] == '\0') {
            status = skip_unheaded(table, i, &first[i], err);
        } else if (use == RBC_COLUMN_ORDINARY || use == RBC_COLUMN_SKIPPED) {
            bool is_text = use == RBC_COLUMN_SKIPPED || (all_rows_count && is_words(&first[i]));
            status = find_or_add(all, table, table->header[i], is_text, &numbers[i], err);
            if (status == RBC_OK)
                status = open_column(all, table, roles, i, builder, numbers[i], err);
        }
    }
    return status;
}

/* Also for what is nearly a number, such as `-300 W idle`. */
static bool looks_negative(const char *cell, rbc_cell_kind kind)
{
    rbc_cell_number number;
    if (kind == RBC_CELL_NUMBER)
        return (rbc_cell_read(cell, RBC_DECIMAL_POINT, &number) ||
                rbc_cell_read(cell, RBC_DECIMAL_COMMA, &number)) &&
               *number.plain == '-';
    bool has_sign = *cell == '-' || *cell == '(' || strncmp(cell, "−", strlen("−")) == 0 ||
                    strncmp(cell, "–", strlen("–")) == 0;
    return has_sign && (kind == RBC_CELL_ALMOST || strcspn(cell, "0123456789") <= strlen("− "));
}

static rbc_status read_text(rbc_ordinaries *all, rbc_ordinary *c, const rbc_table *table,
                            int32_t column, int32_t component, rbc_error *err)
{
    const char *cell = table->cells[column];
    rbc_cell_kind kind = rbc_cell_classify(cell);
    bool is_negative = looks_negative(cell, kind) && strpbrk(cell, "0123456789");
    c->is_consumed |= is_negative;
    c->has_numbers |= kind == RBC_CELL_NUMBER;
    c->near_numbers += kind == RBC_CELL_ALMOST || is_negative;
    c->words += kind == RBC_CELL_TEXT && !is_negative && !rbc_cell_is_placeholder(cell);
    rbc_status status = RBC_OK;
    if (kind != RBC_CELL_NUMBER && wants_faults(c)) {
        rbc_table_error(table, err, "column '%.100s': '%.60s' is not a number%s",
                        table->header[column], cell, rbc_cell_advice(cell));
        status = add_fault(all, c, err);
    }
    return status == RBC_OK ? rbc_text_columns_set(&all->text, component, c->index, cell, err)
                            : status;
}

rbc_status rbc_ordinaries_read(rbc_ordinaries *all, int32_t number, rbc_table *table,
                               int32_t column, rbc_builder *builder, int32_t component,
                               rbc_number *amount, rbc_error *err)
{
    rbc_ordinary *c = &all->columns[number];
    *amount = rbc_number_whole(0);
    if (c->is_text)
        return read_text(all, c, table, column, component, err);
    if (!wants_faults(c))
        return RBC_OK;
    rbc_status status = rbc_table_amount(table, column, &c->unit, amount, err);
    if (status == RBC_ERR_INPUT || status == RBC_ERR_RANGE)
        return add_fault(all, c, err);
    if (status != RBC_OK)
        return status;
    return rbc_table_locate(table, rbc_builder_amount(builder, c->index, *amount, err), err);
}

/* One `-5V` among descriptions is not. */
static bool is_meant_as_amounts(const rbc_ordinary *c)
{
    return c->has_numbers || c->near_numbers > c->words;
}

static void note_text(const rbc_ordinary *c, const char *heading, const rbc_notes *notes)
{
    const char *meant = rbc_heading_lookalike(heading);
    if (is_meant_as_amounts(c))
        rbc_note(notes, "%s; nothing consumes that column, so it is kept as text", c->faults[0]);
    else if (meant)
        rbc_note(notes, "%s: column '%s' holds text, and is skipped; did you mean '%s'?", c->place,
                 heading, meant);
    else
        rbc_note(notes, "%s: column '%.100s' holds text, and is skipped", c->place, heading);
}

rbc_status rbc_ordinaries_finish(rbc_ordinaries *all, const rbc_notes *notes, rbc_faults *faults,
                                 int first_kind, rbc_error *err)
{
    for (int32_t n = 0; n < all->headings.count; n++) {
        rbc_ordinary *c = &all->columns[n];
        const char *heading = all->headings.names[n];
        if (!c->is_text && *c->unit.unit != '\0')
            rbc_note(notes, "%s: column '%.100s' is counted in %s", c->place, heading,
                     c->unit.unit);
        if (!c->is_text || c->index < 0)
            continue;
        char **reason = &all->text.reasons[c->index];
        bool has_fault = !c->is_skipped && c->fault_count > 0;
        *reason = has_fault ? strdup(c->faults[0])
                            : rbc_format("%s: column '%.100s' is skipped", c->place, heading);
        if (!*reason)
            return rbc_no_memory(err);
        bool matters = has_fault && c->is_consumed && is_meant_as_amounts(c);
        for (int k = 0; matters && k < c->fault_count; k++) {
            rbc_error_set(err, "%s; if the column is no resource, use --column 'skip=%.100s'",
                          c->faults[k], heading);
            rbc_faults_add(faults, first_kind + n, RBC_ERR_INPUT, err);
        }
        if (has_fault && !matters)
            note_text(c, heading, notes);
    }
    return RBC_OK;
}
