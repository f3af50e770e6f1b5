#include "rbc/io/reader/resource_columns.h"

#include "rbc/base/arena.h"
#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/io/reader/catalog_roles.h"

#include <inttypes.h>

/* Beside other resources, `Qty` may be the stock or what is wanted. Alone it is the resource. */
static const char ROLES_OF_QUANTITY[] = "max min own";

void rbc_resource_columns_clear(rbc_resource_columns *all)
{
    for (int32_t n = 0; n < all->headings.count; n++) {
        for (int k = 0; k < all->at[n].fault_count; k++)
            free(all->at[n].faults[k]);
        free(all->at[n].place);
    }
    rbc_names_clear(&all->headings);
    rbc_stem_index_clear(&all->stems);
    rbc_text_columns_clear(&all->text);
    free(all->at);
    *all = (rbc_resource_columns){0};
}

static void start_reading(rbc_resource_column *c, const char *heading)
{
    memset(&c->seen, 0, sizeof c->seen);
    c->seen.resource = -1;
    rbc_unit_of_heading(heading, c->seen.measure.unit);
    c->seen.is_unit_stated = c->seen.measure.unit[0] != '\0';
}

void rbc_resource_columns_restart(rbc_resource_columns *all)
{
    for (int32_t n = 0; n < all->headings.count; n++) {
        rbc_resource_column *c = &all->at[n];
        c->has_all_faults = c->fault_count > 0;
        c->is_text |= c->has_all_faults;
        start_reading(c, all->headings.names[n]);
    }
    rbc_text_columns_clear(&all->text);
    all->must_read_again = false;
}

static bool wants_faults(const rbc_resource_column *c)
{
    return !c->has_all_faults && c->fault_count < RBC_FAULTS_OF_A_KIND;
}

/* `err` holds the fault. */
static rbc_status add_fault(rbc_resource_columns *all, rbc_resource_column *c, rbc_error *err)
{
    c->is_text |= !c->seen.has_amounts;
    all->must_read_again |= !c->is_text;
    if (!wants_faults(c))
        return RBC_OK;
    if (!(c->faults[c->fault_count] = strdup(err->message)))
        return rbc_no_memory(err);
    c->fault_count++;
    return RBC_OK;
}

static rbc_status add(rbc_resource_columns *all, const rbc_table *table, const char *heading,
                      int32_t *number, rbc_error *err)
{
    *number = all->headings.count;
    if (!rbc_reserve(all->at, all->room, *number + 1))
        return rbc_no_memory(err);
    rbc_resource_column *c = &all->at[*number];
    *c = (rbc_resource_column){0};
    start_reading(c, heading);
    RBC_TRY(rbc_table_locate(table, rbc_names_add(&all->headings, heading, err), err));
    c->place = rbc_format("%s:%" PRId64, table->name, table->line);
    return c->place ? RBC_OK : rbc_no_memory(err);
}

/* Within one table `ram_gb` and `RAM (MB)` are two columns, but between tables they are one. */
static rbc_status find(rbc_resource_columns *all, const rbc_columns *columns, const char *heading,
                       int32_t *number, rbc_error *err)
{
    *number = rbc_names_find_any_case(&all->headings, heading);
    if (*number >= 0 || all->table == 1)
        return RBC_OK;
    *number = rbc_names_match(&all->headings, heading);
    if (*number < 0)
        RBC_TRY(rbc_stem_index_find(&all->stems, &all->headings, heading, number, err));
    if (*number >= 0 &&
        (all->at[*number].table == all->table ||
         rbc_names_find_any_case(&columns->headings, all->headings.names[*number]) >= 0))
        *number = -1;
    return RBC_OK;
}

static void doubt_sum(const rbc_table *table, const char *heading, rbc_error *err)
{
    rbc_table_error(
        table, err,
        "'%.100s' may not add up over units; if it does, use --column 'resource=%.100s'", heading,
        heading);
}

static rbc_status open_column(rbc_resource_columns *all, rbc_records *records, int32_t i,
                              int32_t *number, rbc_error *err)
{
    rbc_table *table = records->table;
    rbc_column *column = &records->columns.at[i];
    const char *heading = table->header[i];
    RBC_TRY(find(all, &records->columns, heading, number, err));
    if (*number < 0)
        RBC_TRY(add(all, table, heading, number, err));
    else if (column->asked.unit[0] == '\0')
        rbc_unit_of_heading(heading, column->asked.unit);
    rbc_resource_column *c = &all->at[*number];
    c->table = all->table;
    c->is_given_resource |= column->role == RBC_ROLE_RESOURCE;
    c->is_given_text |= column->role != RBC_ROLE_RESOURCE && column->role != RBC_ROLE_NONE;
    c->is_hidden |= column->is_hidden;
    c->is_text |= c->is_given_text;
    if (c->is_text)
        rbc_table_mark_text(table, i);
    if (column->role != RBC_ROLE_NONE)
        return RBC_OK;
    c->seen.is_percentage |= rbc_may_not_add_up(heading) &&
                             (strchr(heading, '%') || rbc_contains_word(heading, "percent") ||
                              rbc_contains_word(heading, "pct"));
    c->rule_roles = rbc_roles_in_doubt(heading);
    c->is_status = rbc_names_a_status(heading);
    if (records->columns.in_role[RBC_ROLE_PROVIDES] >= 0 &&
        rbc_heading_of(heading, RBC_ROLE(COUNT)).role == RBC_ROLE_COUNT)
        c->rule_roles = "amount max";
    else if (rbc_heading_of(heading, RBC_ROLE(COUNT)).role == RBC_ROLE_COUNT &&
             rbc_ascii_lower(*heading) == 'q')
        c->rule_roles = ROLES_OF_QUANTITY;
    if (column->is_hidden && records->options->hidden != RBC_HIDDEN_KEEP)
        rbc_table_error(table, err, "column '%.100s' is hidden; --hidden keep reads it", heading);
    else if (rbc_may_not_add_up(heading) && !c->seen.is_percentage)
        doubt_sum(table, heading, err);
    else
        return RBC_OK;
    RBC_TRY(add_fault(all, c, err));
    c->has_all_faults = true;
    return RBC_OK;
}

rbc_status rbc_resource_columns_open(rbc_resource_columns *all, rbc_records *records,
                                     rbc_error *err)
{
    const rbc_role_set kept = RBC_ROLE(NONE) | RBC_ROLE(RESOURCE) | RBC_ROLE(SKIP) |
                              RBC_ROLE(MATCH) | RBC_ROLE(CURRENCY) | RBC_ROLE(PER) |
                              (records->form.roles & RBC_ROLE(PRICE) ? RBC_ROLE(PROVIDES) : 0);
    all->table++;
    for (int32_t i = 0; i < records->table->columns; i++)
        if (kept >> records->columns.at[i].role & 1 && *records->table->header[i] != '\0')
            RBC_TRY(open_column(all, records, i, &records->columns.at[i].number, err));
    return RBC_OK;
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
    return has_sign && strpbrk(cell, "0123456789") &&
           (kind == RBC_CELL_ALMOST || strcspn(cell, "0123456789") <= strlen("− "));
}

/* As in `approx. -300`. */
static bool holds_negative(const char *cell)
{
    const char *sign = strstr(cell, " -");
    return sign && strpbrk(cell, "0123456789") == sign + 2;
}

/* Under another heading, `unavailable` may be said of anything. */
static bool is_not_for_sale(const rbc_resource_column *c, const char *cell)
{
    return rbc_cell_is_sold_out(cell) ||
           (c->is_status && RBC_IS_AMONG(cell, "unavailable", "not available", "inactive",
                                         "retired", "eol", "no", "false"));
}

/* Of words, only `sold out` and its like, or those under a heading such as `Stock`, can be a rule.
 */
static bool may_state_rule(const rbc_resource_column *c, const rbc_records *records, int32_t column)
{
    const char *cell = records->table->cells[column];
    if (!c->rule_roles)
        return is_not_for_sale(c, cell) && !records->table->row.is_hidden &&
               !rbc_filter_tests(&records->filter, column, false);
    if (strpbrk(cell, "0123456789"))
        return !rbc_filter_tests(&records->filter, column, true);
    return strstr(c->rule_roles, "own") && !rbc_filter_tests(&records->filter, column, false) &&
           !RBC_IS_AMONG(cell, "yes", "y", "true", "in stock", "available", "unlimited");
}

/* Under any heading, a column of nothing but currencies or periods says what the prices are in. */
static void watch_basis(rbc_resource_column *c, const rbc_columns *columns, int32_t column)
{
    const char *cell = columns->table->cells[column];
    if (c->seen.has_no_basis || rbc_cell_is_placeholder(cell))
        return;
    uint64_t basis = rbc_price_basis_key(cell);
    const rbc_column *left = &columns->at[column > 0 ? column - 1 : 0];
    bool is_unit = rbc_names_a_unit(columns->table->header[column]) > 0 ||
                   (left->unit_column == column && left->role > RBC_ROLE_PRICE);
    c->seen.has_no_basis = basis == 0 || (is_unit && rbc_unit_is_known(cell));
    c->seen.has_two_bases |= c->seen.basis != 0 && basis != c->seen.basis;
    c->seen.basis = basis;
}

static rbc_status read_text(rbc_resource_columns *all, int32_t number, rbc_records *records,
                            int32_t column, int32_t component, rbc_error *err)
{
    rbc_resource_column *c = &all->at[number];
    const char *cell = records->table->cells[column];
    if (!c->is_given_text) {
        bool has_conflict = records->columns.at[column].has_conflict;
        rbc_cell_kind kind = rbc_cell_classify(cell);
        if (has_conflict && cell[strspn(cell, "-0123456789.,| ")] == '\0')
            kind = RBC_CELL_ALMOST;
        bool is_negative = looks_negative(cell, kind) || (has_conflict && strstr(cell, "| -"));
        c->seen.is_consumed |= is_negative || holds_negative(cell);
        c->seen.has_numbers |= kind == RBC_CELL_NUMBER;
        c->seen.has_errors |= rbc_cell_is_error(cell);
        c->seen.near_numbers += kind == RBC_CELL_ALMOST || is_negative;
        c->seen.words += kind == RBC_CELL_TEXT && !is_negative && !rbc_cell_is_placeholder(cell);
        c->seen.may_be_rule |= may_state_rule(c, records, column);
        watch_basis(c, &records->columns, column);
    }
    return rbc_text_columns_set(&all->text, component, number, cell, err);
}

static rbc_status refuse_unit(const char *text, const char *unit, const char *own, rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_INPUT, "'%.60s' is not in the unit of the column, %s%s", text,
                    *own ? own : "which has none", rbc_unit_advice(unit, own));
}

/* The first unit that a column shows is its own, and others are converted to that. `label` is the
 * unit that a heading or a row of units gives its plain numbers. */
static rbc_status convert(rbc_resource_column *c, const char *heading, const char *text,
                          const char *label, int kilobyte, rbc_quantity *amount, rbc_error *err)
{
    rbc_stated_unit *own = &c->seen.measure;
    bool is_plain = amount->unit[0] == '\0' || rbc_unit_means_pieces(amount->unit);
    const char *unit = is_plain ? label : amount->unit;
    rbc_number factor = rbc_number_whole(1), unused;
    if (is_plain && *label == '\0' && rbc_is_kubernetes_bytes(own->unit, amount->value))
        unit = "B";
    if (amount->value.numerator == 0)
        return RBC_OK;
    if (*unit == '\0' || rbc_unit_means_pieces(unit)) {
        c->seen.has_plain_amounts = true;
        bool is_implied = *own->unit == '\0' || c->seen.is_unit_stated ||
                          rbc_factor_to_plain(heading, own->unit, &unused);
        return is_implied ? RBC_OK : refuse_unit(text, unit, own->unit, err);
    }
    if (*own->unit != '\0') {
        if (!rbc_unit_factor(unit, own->unit, kilobyte, &factor))
            return refuse_unit(text, unit, own->unit, err);
        own->is_mixed |= !c->seen.is_unit_stated && factor.numerator != factor.denominator;
    } else if (!rbc_factor_to_plain(heading, unit, &factor)) {
        if (c->seen.has_plain_amounts && (!is_plain || rbc_unit_is_known(unit)))
            return refuse_unit(text, unit, own->unit, err);
        stpcpy(own->unit, *label ? label : unit);
        c->seen.is_unit_stated = *label != '\0';
        own->is_mixed = !*label && (amount->is_compound || rbc_is_multiplier(unit));
        if (!rbc_unit_factor(unit, own->unit, kilobyte, &factor))
            return refuse_unit(text, unit, own->unit, err);
    }
    return rbc_number_multiply(amount->value, factor, &amount->value)
               ? RBC_OK
               : rbc_fail(err, RBC_ERR_RANGE, "'%.60s' is too long to be kept exactly", text);
}

static rbc_status read_amount(rbc_resource_column *c, const char *heading, rbc_records *records,
                              int32_t column, const char *label, rbc_number *out, rbc_error *err)
{
    const rbc_table *table = records->table;
    const char *text = table->cells[column];
    rbc_quantity amount;
    RBC_TRY(rbc_records_quantity(records, column, 0, &amount, err));
    *out = amount.value;
    if (amount.currency != 0 && c->seen.currency != 0 && amount.currency != c->seen.currency)
        return rbc_table_fail(
            table, err, RBC_ERR_INPUT,
            "column '%.100s': '%.60s' is in another currency than the cells above",
            table->header[column], text);
    if (amount.currency != 0)
        c->seen.currency = amount.currency;
    if (amount.unit[0] == '\0' && *label == '\0' && c->seen.measure.unit[0] == '\0') {
        c->seen.has_plain_amounts |= out->numerator != 0;
        return RBC_OK;
    }
    rbc_unit_in_context(heading, amount.unit);
    bool is_percent = *amount.unit == '%' || (*amount.unit == '\0' && *label == '%');
    c->seen.is_percentage |= is_percent && !c->is_given_resource;
    c->seen.is_consumed |= c->seen.is_percentage && out->numerator < 0;
    rbc_status status = convert(c, heading, text, label, records->options->kilobyte, &amount, err);
    *out = amount.value;
    return rbc_table_locate_cell(table, column, status, err);
}

static rbc_status give(rbc_row_target target, int32_t number, rbc_number amount, rbc_error *err)
{
    if (target.is_late)
        return rbc_builder_late_amount(target.builder, target.component, number, amount, err);
    return rbc_builder_amount(target.builder, number, amount, err);
}

/* Nearly every cell is a plain number in a column that knows no unit, or states it. */
static bool read_plainly(rbc_resource_column *c, const rbc_records *records, int32_t i,
                         rbc_number *out)
{
    const rbc_column *column = &records->columns.at[i];
    bool has_no_say = column->asked.unit[0] == '\0' && column->unit_column < 0 &&
                      (c->seen.measure.unit[0] == '\0' || c->seen.is_unit_stated);
    if (!has_no_say || !rbc_table_plain(records->table, i, records->table->cells[i], out))
        return false;
    c->seen.has_plain_amounts |= out->numerator != 0;
    return true;
}

static rbc_status read_cell(rbc_resource_columns *all, int32_t number, rbc_records *records,
                            int32_t i, rbc_row_target target, rbc_error *err)
{
    rbc_resource_column *c = &all->at[number];
    const rbc_column *column = &records->columns.at[i];
    rbc_number amount;
    if (!c->is_text) {
        rbc_status status = RBC_OK;
        if (!read_plainly(c, records, i, &amount))
            status = read_amount(c, all->headings.names[number], records, i, column->asked.unit,
                                 &amount, err);
        if (status == RBC_OK) {
            c->seen.has_amounts = true;
            c->seen.is_consumed |= amount.numerator < 0;
            /* A pack of 500 g is no multiple to order in. */
            c->seen.may_be_rule = c->rule_roles && !(strcmp(c->rule_roles, "pack") == 0 &&
                                                     rbc_unit_is_known(c->seen.measure.unit));
            return rbc_table_locate(records->table, give(target, number, amount, err), err);
        }
        RBC_TRY(status == RBC_ERR_INPUT || status == RBC_ERR_RANGE ? add_fault(all, c, err)
                                                                   : status);
        if (!c->is_text)
            return RBC_OK;
        rbc_table_mark_text(records->table, i);
    } else if (!c->is_given_text && wants_faults(c) && !rbc_is_quantity(records->table->cells[i])) {
        const char *cell = records->table->cells[i];
        rbc_table_error(records->table, err, "column '%.100s': '%.60s' is not a number%s",
                        records->table->header[i], cell, rbc_cell_advice(cell));
        RBC_TRY(add_fault(all, c, err));
    }
    return read_text(all, number, records, i, target.component, err);
}

rbc_status rbc_resource_columns_read(rbc_resource_columns *all, rbc_records *records,
                                     rbc_row_target target, rbc_error *err)
{
    const rbc_table *table = records->table;
    for (int32_t i = 0; i < table->columns; i++) {
        const char *cell = table->cells[i];
        if (*cell == '\0')
            continue;
        const rbc_column *column = &records->columns.at[i];
        if (column->number >= 0)
            RBC_TRY(read_cell(all, column->number, records, i, target, err));
        else if (column->role == RBC_ROLE_NONE && !column->is_hidden &&
                 rbc_cell_classify(cell) == RBC_CELL_NUMBER)
            return rbc_table_fail(table, err, RBC_ERR_INPUT,
                                  "'%.60s' stands in column %d, which has no heading", cell, i + 1);
    }
    return RBC_OK;
}

rbc_status rbc_resource_columns_provided(rbc_resource_columns *all, rbc_records *records,
                                         int32_t *number, rbc_error *err)
{
    const char *name = rbc_cell_in_role(&records->columns, RBC_ROLE_PROVIDES);
    *number = *name != '\0' ? rbc_names_find_any_case(&all->headings, name) : -1;
    if (*number < 0 && *name != '\0' && all->table > 1)
        *number = rbc_names_match(&all->headings, name);
    if (*number >= 0 || *name == '\0')
        return RBC_OK;
    RBC_TRY(add(all, records->table, name, number, err));
    rbc_strings choices = records->options->columns;
    for (int k = 0; k < choices.count; k++) {
        const char *chosen;
        if (rbc_role_of_choice(choices.items[k], &chosen) == RBC_ROLE_RESOURCE)
            all->at[*number].is_given_resource |= rbc_is_word(name, chosen);
    }
    return RBC_OK;
}

rbc_status rbc_resource_columns_provide(rbc_resource_columns *all, int32_t number,
                                        rbc_records *records, rbc_row_target target, rbc_error *err)
{
    const rbc_columns *columns = &records->columns;
    const rbc_table *table = records->table;
    int32_t i = columns->in_role[RBC_ROLE_AMOUNT], unit_column = columns->in_role[RBC_ROLE_UNIT];
    if (number < 0)
        return *rbc_cell_in_role(columns, RBC_ROLE_AMOUNT) == '\0'
                   ? RBC_OK
                   : rbc_table_fail(table, err, RBC_ERR_INPUT, "the amount '%.60s' is of nothing",
                                    table->cells[i]);
    rbc_resource_column *c = &all->at[number];
    const char *name = all->headings.names[number];
    rbc_number amount = rbc_number_whole(1);
    if (c->is_text)
        return rbc_table_fail(table, err, RBC_ERR_INPUT, "'%.100s' is also a column of text", name);
    if (i >= 0 && *table->cells[i] == '\0' && !target.is_late)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "column '%.100s' is empty; write how much of '%.100s' one unit "
                              "provides, or use --where '%.100s!=0'",
                              table->header[i], name, table->header[i]);
    if (target.is_late && !c->is_given_resource && strchr(name, '%') && rbc_may_not_add_up(name))
        c->seen.is_percentage = true;
    if (i >= 0) {
        if (unit_column >= 0)
            records->columns.at[i].unit_column = unit_column;
        RBC_TRY(read_amount(c, name, records, i, columns->at[i].asked.unit, &amount, err));
    }
    c->seen.has_amounts = true;
    return rbc_table_locate(table, give(target, number, amount, err), err);
}

rbc_status rbc_resource_columns_limit(const rbc_resource_columns *all, int32_t number,
                                      rbc_records *records, int32_t column, rbc_number *out,
                                      rbc_error *err)
{
    rbc_resource_column copy = all->at[number];
    copy.seen.is_unit_stated |= !copy.seen.measure.is_mixed;
    return read_amount(&copy, all->headings.names[number], records, column,
                       records->columns.at[column].asked.unit, out, err);
}

/* One `-5V` among descriptions is not. */
static bool is_meant_as_amounts(const rbc_resource_column *c)
{
    return !c->is_given_text && (c->seen.has_numbers || c->seen.near_numbers > c->seen.words);
}

static rbc_status refuse_rule(const rbc_resource_column *c, const char *heading, rbc_error *err)
{
    rbc_error options = {""};
    for (const char *role = c->rule_roles; role && *role != '\0'; role += strspn(role, " ")) {
        int length = (int)strcspn(role, " ");
        rbc_error_set(&options, "%s--column '%.*s=%.60s', ", options.message, length, role,
                      heading);
        role += length;
    }
    if (c->is_text && !is_meant_as_amounts(c))
        rbc_error_set(&options, "--where '%.60s=VALUE' ", heading);
    else
        rbc_error_set(&options, "%s--column 'resource=%.60s' ", options.message, heading);
    return rbc_fail(
        err, RBC_ERR_INPUT,
        "%s: column '%.60s' may limit what is bought; say what it is with %sor --column "
        "'skip=%.60s'",
        c->place, heading, options.message, heading);
}

static rbc_status refuse_bases(const rbc_resource_column *c, const char *heading, rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_INPUT,
                    "%s: column '%.60s' may give the rows different currencies, periods or units; "
                    "choose some with --where '%.60s=VALUE', or use --column 'skip=%.60s'",
                    c->place, heading, heading, heading);
}

/* In the order of the table, in which the first cells of its text need not come. `columns` is
 * scratch. */
static rbc_status list_text(rbc_resource_columns *all, int32_t *columns, rbc_error *err)
{
    for (int32_t n = 0; n < all->headings.count; n++) {
        columns[n] = -1;
        if (all->at[n].is_text && !all->at[n].is_hidden)
            RBC_TRY(
                rbc_names_intern(&all->text.headings, all->headings.names[n], &columns[n], err));
    }
    rbc_text_columns_arrange(&all->text, columns);
    return RBC_OK;
}

/* What is no resource cannot be consumed, and a formula that failed may have been negative. */
static rbc_status finish_text(rbc_resource_columns *all, int32_t n, const rbc_notes *notes,
                              rbc_faults *faults, int kind, rbc_error *err)
{
    const rbc_resource_column *c = &all->at[n];
    const char *heading = all->headings.names[n];
    bool has_fault = !c->is_given_text && c->fault_count > 0, is_amounts = is_meant_as_amounts(c);
    bool matters = has_fault && (c->is_given_resource ||
                                 (is_amounts && (c->seen.is_consumed || c->seen.has_errors)));
    for (int k = 0; matters && k < c->fault_count; k++) {
        rbc_error_set(err, "%s; if the column is no resource, use --column 'skip=%.100s'",
                      c->faults[k], heading);
        rbc_faults_add(faults, kind, RBC_ERR_INPUT, err);
    }
    if (has_fault && !matters && is_amounts)
        rbc_note(notes, "%s; nothing consumes that column, so it is kept as text", c->faults[0]);
    else if (has_fault && !matters && !c->is_hidden)
        rbc_note(notes, "%s: column '%.100s' holds text, and is skipped", c->place, heading);
    rbc_error reason;
    if (has_fault)
        rbc_error_set(&reason, "%s", c->faults[0]);
    else
        rbc_error_set(&reason, "%s: column '%.100s' is skipped", c->place, heading);
    return rbc_text_columns_explain(&all->text, heading, reason.message, !is_amounts, err);
}

static rbc_status finish_resource(rbc_resource_column *c, const char *heading, rbc_builder *builder,
                                  const rbc_notes *notes, rbc_error *err)
{
    char headed[RBC_UNIT_ROOM];
    rbc_status status = rbc_builder_resource(builder, heading, &c->seen.resource, err);
    if (status != RBC_OK)
        return rbc_fail(err, status, "%s: %s", c->place, err->message);
    if (c->seen.is_percentage && c->seen.is_consumed)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "%s: '%.100s' may not add up over units; if it does, use --column "
                        "'resource=%.100s', and else 'skip=%.100s'",
                        c->place, heading, heading, heading);
    if (c->seen.is_percentage)
        return rbc_builder_unit(builder, c->seen.resource,
                                (rbc_stated_unit){"%", .is_percentage = true}, err);
    if (c->seen.measure.unit[0] == '\0')
        return RBC_OK;
    rbc_unit_of_heading(heading, headed);
    if (*headed != '\0')
        return RBC_OK;
    if (!c->seen.is_unit_stated)
        rbc_note(notes, "%s: column '%.100s' is counted in %s", c->place, heading,
                 c->seen.measure.unit);
    return rbc_builder_unit(builder, c->seen.resource, c->seen.measure, err);
}

rbc_status rbc_resource_columns_finish(rbc_resource_columns *all, rbc_builder *builder,
                                       const rbc_notes *notes, rbc_faults *faults, int first_kind,
                                       rbc_error *err)
{
    int32_t numeric = 0;
    for (int32_t n = 0; n < all->headings.count; n++)
        numeric += !all->at[n].is_text;
    RBC_LOCAL_ARENA(arena);
    int32_t *resources = RBC_TAKE(&arena, int32_t, all->headings.count);
    if (!resources)
        return rbc_no_memory(err);
    for (int32_t n = 0; n < all->headings.count; n++) {
        rbc_resource_column *c = &all->at[n];
        const char *heading = all->headings.names[n];
        bool is_resource = c->is_given_resource || c->seen.is_consumed ||
                           (c->rule_roles == ROLES_OF_QUANTITY && (c->is_text || numeric == 1));
        if (c->seen.may_be_rule && !is_resource)
            RBC_TRY(rbc_faults_add(faults, first_kind + n, refuse_rule(c, heading, err), err));
        else if (c->seen.has_two_bases && !c->seen.has_no_basis)
            RBC_TRY(rbc_faults_add(faults, first_kind + n, refuse_bases(c, heading, err), err));
        else if (c->is_text)
            RBC_TRY(finish_text(all, n, notes, faults, first_kind + n, err));
        else
            RBC_TRY(finish_resource(c, heading, builder, notes, err));
        resources[n] = c->seen.resource;
    }
    rbc_builder_renumber(builder, resources);
    return list_text(all, resources, err);
}
