#include "rbc/io/reader/terms.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/base/digest.h"
#include "rbc/io/cell/cell.h"
#include "rbc/io/reader/catalog_roles.h"

#include <stdio.h>

typedef struct rbc_tier {
    int64_t from;
    rbc_number price;
} tier;

typedef struct rbc_money_column {
    bool is_known;
    rbc_price_basis basis;
    int32_t size_column; /* that may say how much of its rate a unit is, or -1 */
} money_column;

void rbc_row_terms_clear(rbc_row_terms *row)
{
    free(row->tiers);
    free(row->money);
    *row = (rbc_row_terms){0};
}

rbc_status rbc_row_terms_begin(rbc_row_terms *row, const rbc_table *table, rbc_error *err)
{
    free(row->money);
    row->money = calloc(table->columns, sizeof *row->money);
    return row->money ? RBC_OK : rbc_no_memory(err);
}

/* `free` and `#REF!` are prices that the user has to mend, not missing ones. */
bool rbc_is_no_price(const char *cell)
{
    if (*cell == '#')
        return rbc_is_word(cell, "#n/a");
    return !strpbrk(cell, "0123456789") && rbc_cell_classify(cell) != RBC_CELL_NUMBER &&
           !rbc_is_word(cell, "free") && !rbc_starts_with_word(cell, "incl");
}

int32_t rbc_price_column(const rbc_columns *columns, const rbc_tier_columns *tiers)
{
    if (columns->in_role[RBC_ROLE_PRICE] >= 0)
        return columns->in_role[RBC_ROLE_PRICE];
    for (int32_t k = 0; k < tiers->count; k++)
        if (!rbc_is_no_price(columns->table->cells[tiers->at[k].column]))
            return tiers->at[k].column;
    return tiers->at[0].column;
}

/* Such as `kg` or `weight (g)` beside a price per kg. */
static int32_t find_size_column(const rbc_columns *columns, const char *rate)
{
    for (int32_t i = 0; *rate != '\0' && i < columns->table->columns; i++) {
        const char *heading = columns->table->header[i];
        char unit[RBC_UNIT_ROOM];
        rbc_number factor;
        rbc_unit_of_heading(heading, unit);
        bool is_size = rbc_contains_word(heading, "weight") || rbc_contains_word(heading, "size") ||
                       rbc_starts_with_word(heading, "volume") || rbc_names_an_extent(heading);
        if ((columns->at[i].role == RBC_ROLE_NONE || columns->at[i].role == RBC_ROLE_RESOURCE) &&
            (rbc_unit_factor(heading, rate, 1000, &factor) ||
             (is_size && rbc_unit_factor(unit, rate, 1000, &factor))))
            return i;
    }
    return -1;
}

/* A row of units or --unit has the last word over the heading. */
static const money_column *money_of(rbc_row_terms *row, const rbc_columns *columns, int32_t i)
{
    money_column *money = &row->money[i];
    if (money->is_known)
        return money;
    const rbc_column *column = &columns->at[i];
    rbc_price_basis basis = rbc_price_basis_of(columns->table->header[i], false);
    rbc_price_basis label = rbc_price_basis_of(column->label ? column->label : "", false);
    int32_t currency = label.currency != 0 ? label.currency : basis.currency;
    basis.is_unclear &= column->role == RBC_ROLE_PRICE;
    if (label.is_stated)
        basis = label;
    basis.currency = currency;
    *money = (money_column){true, basis, find_size_column(columns, basis.rate)};
    return money;
}

/* A currency that rbc does not know still differs from the others. */
static int32_t code_of(const char *currency)
{
    int32_t known = rbc_currency_of(currency);
    return known != 0 ? known : -1 - (int32_t)(rbc_digest_text(0, currency) >> 33);
}

static int32_t currency_of_row(const rbc_columns *columns)
{
    const char *cell = rbc_cell_in_role(columns, RBC_ROLE_CURRENCY);
    const char *per = rbc_cell_in_role(columns, RBC_ROLE_PER);
    if (*cell != '\0')
        return code_of(cell);
    return *per != '\0' ? rbc_price_basis_of(per, false).currency : 0;
}

static rbc_status share_currency(rbc_row_terms *row, const rbc_columns *columns, int32_t stated,
                                 const char *text, int32_t shown, rbc_error *err)
{
    if (stated == 0)
        stated = currency_of_row(columns);
    int32_t currency = shown == 0 || rbc_currency_shows_as(stated, shown) ? stated : shown;
    if (row->currency == 0)
        row->currency = currency;
    if (currency == 0 || currency == row->currency)
        return RBC_OK;
    return rbc_fail(err, RBC_ERR_INPUT,
                    "'%.60s' is in another currency than the prices before it; convert them, or "
                    "choose some with --where or --sheet",
                    text);
}

static rbc_status share_rate(rbc_row_terms *row, const char *text, rbc_price_basis basis,
                             rbc_error *err)
{
    char rate[sizeof row->rate];
    stpcpy(rate, basis.rate);
    if (basis.count > 1 && *rate != '\0')
        snprintf(rate, sizeof rate, "%lld %s", (long long)basis.count, basis.rate);
    if (!row->has_rate)
        stpcpy(row->rate, rate);
    row->has_rate = true;
    if (rbc_is_word(rate, row->rate))
        return RBC_OK;
    return rbc_fail(err, RBC_ERR_INPUT,
                    "'%.60s' is per %s, and the prices before it per %s; convert them, or choose "
                    "some with --where or --sheet",
                    text, *rate ? rate : "unit", *row->rate ? row->rate : "unit");
}

/* Whether the amount in that column, or with -1 in any, is that of the basis. */
static bool has_amount(rbc_records *records, int32_t column, rbc_price_basis basis)
{
    const rbc_table *table = records->table;
    int32_t first = column < 0 ? 0 : column, last = column < 0 ? table->columns - 1 : column;
    for (int32_t i = first; i <= last; i++) {
        rbc_role role = records->columns.at[i].role;
        rbc_quantity amount;
        rbc_number factor = rbc_number_whole(1);
        char headed[RBC_UNIT_ROOM];
        if ((role != RBC_ROLE_NONE && role != RBC_ROLE_RESOURCE && role != RBC_ROLE_AMOUNT) ||
            rbc_records_quantity(records, i, 0, &amount, NULL) != RBC_OK)
            continue;
        rbc_unit_of_heading(table->header[i], headed);
        if (!rbc_unit_factor(*amount.unit ? amount.unit : headed, basis.rate, 1000, &factor))
            factor = rbc_number_whole(1);
        if (rbc_number_multiply(amount.value, factor, &amount.value) &&
            rbc_number_compare(amount.value, rbc_number_whole(basis.count)) == 0)
            return true;
    }
    return false;
}

/* A row with 100 of something may be the box that a price per 100 is for, and a price per kg is not
 * that of a row with 25. */
static bool is_unclear(rbc_records *records, const money_column *money, rbc_price_basis basis)
{
    if (basis.is_unclear || basis.rate[0] == '\0')
        return basis.is_unclear || (basis.count > 1 && has_amount(records, -1, basis));
    int32_t size = strcmp(basis.rate, money->basis.rate) == 0
                       ? money->size_column
                       : find_size_column(&records->columns, basis.rate);
    return size >= 0 && *records->table->cells[size] != '\0' && !has_amount(records, size, basis);
}

static rbc_status apply_basis(rbc_row_terms *row, rbc_records *records, int32_t column,
                              const char *text, rbc_quantity *price, rbc_error *err)
{
    const rbc_columns *columns = &records->columns;
    const money_column *money = money_of(row, columns, column);
    rbc_price_basis basis = money->basis;
    const char *per = rbc_cell_in_role(columns, RBC_ROLE_PER);
    if (price->unit[0] != '\0' && !rbc_unit_of_rate(price->unit) &&
        !rbc_unit_means_pieces(price->unit)) {
        /* What a format shows after a price is a remark or a currency, and must not vary. */
        if (!(rbc_table_flags(records->table, column) & RBC_CELL_TYPED) ||
            rbc_unit_is_known(price->unit))
            return rbc_fail(err, RBC_ERR_INPUT, "'%.60s' is not a number", text);
        price->currency = price->currency != 0 ? price->currency : code_of(price->unit);
        price->unit[0] = '\0';
    }
    if (price->value.numerator == 0)
        return RBC_OK;
    RBC_TRY(share_currency(row, columns, basis.currency, text, price->currency, err));
    if (columns->at[column].role == RBC_ROLE_SETUP)
        return RBC_OK;
    if (price->unit[0] != '\0' && !columns->at[column].is_label_chosen) {
        basis = rbc_price_basis_of(price->unit, true);
    } else if (*per != '\0' && !basis.is_stated) {
        /* Flour by the kg and eggs by the box are each a unit, but a month is no hour. */
        basis = rbc_price_basis_of(per, true);
        if (basis.rate[0] != '\0' && !rbc_rate_is_period(basis.rate))
            basis = money->basis;
        /* Under a bare `per`, 100 may as well be the grams that the amounts are for. */
        basis.is_unclear =
            basis.count > 1 && basis.rate[0] == '\0' &&
            rbc_is_word(records->table->header[columns->in_role[RBC_ROLE_PER]], "per");
    }
    if (is_unclear(records, money, basis))
        return rbc_fail(err, RBC_ERR_INPUT,
                        "'%.60s' may not be the price of one unit with this row's amounts; if it "
                        "is, use --unit '%.100s=each'",
                        text, records->table->header[column]);
    RBC_TRY(share_rate(row, text, basis, err));
    int64_t units = basis.is_per_pack && row->terms.pack > 0 ? row->terms.pack : basis.count;
    if (basis.rate[0] != '\0' || units == 1)
        return RBC_OK;
    if (rbc_number_multiply(price->value, (rbc_number){1, units}, &price->value) &&
        rbc_number_is_decimal(price->value))
        return RBC_OK;
    return rbc_fail(
        err, RBC_ERR_INPUT,
        "'%.60s' for %lld units gives no decimal for one; make the row stand for all of "
        "them, and use --unit '%.100s=each'",
        text, (long long)units, records->table->header[column]);
}

/* `text` is the cell or a part of it. */
static rbc_status read_money(rbc_row_terms *row, rbc_records *records, int32_t column,
                             const char *text, rbc_number *out, rbc_error *err)
{
    rbc_table *table = records->table;
    rbc_quantity price;
    RBC_TRY(rbc_table_quantity(table, column, text, RBC_AS_PRICE, &price, err));
    RBC_TRY(rbc_table_locate_cell(table, column,
                                  apply_basis(row, records, column, text, &price, err), err));
    *out = price.value;
    return RBC_OK;
}

static rbc_status add_tier(rbc_row_terms *row, rbc_records *records, int32_t column, int64_t from,
                           const char *text, rbc_error *err)
{
    if (!rbc_reserve(row->tiers, row->tier_room, row->tier_count + 1))
        return rbc_no_memory(err);
    tier *added = &row->tiers[row->tier_count];
    added->from = from;
    RBC_TRY(read_money(row, records, column, text, &added->price, err));
    row->tier_count++;
    return RBC_OK;
}

static rbc_status read_tier_cell(rbc_row_terms *row, rbc_records *records, int32_t column,
                                 rbc_error *err)
{
    const rbc_table *table = records->table;
    for (const char *rest = table->cells[column]; *rest != '\0';) {
        char price[RBC_LONGEST_NUMBER + 1];
        int64_t from;
        if (!(rest = rbc_next_tier(rest, &from, price)))
            return rbc_table_fail(table, err, RBC_ERR_INPUT,
                                  "column '%.100s': '%.60s' is no list of tiers like "
                                  "'1-99:0.09; 100-:0.05'",
                                  table->header[column], table->cells[column]);
        RBC_TRY(add_tier(row, records, column, from, price, err));
    }
    return RBC_OK;
}

static rbc_status read_tier_columns(rbc_row_terms *row, rbc_records *records,
                                    const rbc_tier_columns *tiers, rbc_error *err)
{
    for (const rbc_tier_column *t = tiers->at; t < tiers->at + tiers->count; t++) {
        const char *cell = records->table->cells[t->column];
        if (!rbc_is_no_price(cell))
            RBC_TRY(add_tier(row, records, t->column, t->from, cell, err));
    }
    return RBC_OK;
}

/* Nothing is sold below the first tier, so that is the price and a minimum order. */
static void start_at_first_tier(rbc_row_terms *row)
{
    tier *first = row->tiers;
    for (size_t k = 1; k < row->tier_count; k++)
        if (row->tiers[k].from < first->from)
            first = &row->tiers[k];
    row->terms.price = first->price;
    rbc_number from = rbc_number_whole(first->from);
    if (first->from > 1 && rbc_number_compare(from, row->extent.min_order) > 0)
        row->extent.min_order = from;
    *first = row->tiers[--row->tier_count];
}

static rbc_status read_prices(rbc_row_terms *row, rbc_records *records,
                              const rbc_tier_columns *tiers, rbc_error *err)
{
    const rbc_table *table = records->table;
    int32_t column = rbc_price_column(&records->columns, tiers);
    const char *cell = table->cells[column];
    if (*cell == '\0')
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "'%.100s' has no price; write 0 if free, or use --skip-unpriced",
                              rbc_cell_in_role(&records->columns, RBC_ROLE_NAME));
    if (records->columns.at[column].has_conflict)
        return rbc_records_quantity(records, column, 0, &(rbc_quantity){0}, err);
    if (rbc_is_no_price(cell))
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "column '%.100s': '%.60s' is not a number; --skip-unpriced leaves "
                              "such rows out",
                              table->header[column], cell);
    bool has_column = records->columns.in_role[RBC_ROLE_PRICE] >= 0;
    bool has_tier_cell = has_column && rbc_cell_has_tiers(cell);
    if (has_tier_cell)
        RBC_TRY(read_tier_cell(row, records, column, err));
    else if (has_column)
        RBC_TRY(read_money(row, records, column, cell, &row->terms.price, err));
    RBC_TRY(read_tier_columns(row, records, tiers, err));
    if (has_tier_cell || !has_column)
        start_at_first_tier(row);
    return RBC_OK;
}

static rbc_status read_divisible(const rbc_columns *columns, bool *out, rbc_error *err)
{
    const char *cell = rbc_cell_in_role(columns, RBC_ROLE_DIVISIBLE);
    *out = *cell != '\0' && RBC_IS_AMONG(cell, "yes", "y", "true", "1", "1.0", "x");
    if (*cell == '\0' || *out || RBC_IS_AMONG(cell, "no", "n", "false", "0", "0.0"))
        return RBC_OK;
    return rbc_table_fail(columns->table, err, RBC_ERR_INPUT,
                          "column '%.100s': '%.60s' is neither yes nor no",
                          columns->table->header[columns->in_role[RBC_ROLE_DIVISIBLE]], cell);
}

static bool is_percentage(const rbc_columns *columns, int32_t i, const char *unit)
{
    const char *label = columns->at[i].label;
    return strchr(*unit ? unit : label && *label ? label : columns->table->header[i], '%');
}

/* `share` is NULL for a role that cannot be one. */
static rbc_status read_bound(const rbc_row_terms *row, rbc_records *records, int32_t column,
                             rbc_number *out, rbc_number *share, rbc_error *err)
{
    const rbc_table *table = records->table;
    rbc_quantity read;
    rbc_status status;
    RBC_TRY(rbc_records_quantity(records, column, 0, &read, err));
    /* The builder finds out which components --divisible means. */
    bool may_divide = row->extent.is_divisible || records->options->divisible.count > 0;
    if (share && is_percentage(&records->columns, column, read.unit))
        status = rbc_share_from_percent(read.value, share, err);
    else if (read.unit[0] != '\0' && !rbc_unit_means_pieces(read.unit))
        status = rbc_fail(err, RBC_ERR_INPUT, "'%.60s' is in %s, and no count",
                          table->cells[column], read.unit);
    else if ((status = may_divide ? rbc_check_quantity(read.value, err)
                                  : rbc_number_to_count(read.value, &(int64_t){0}, err)) == RBC_OK)
        *out = read.value;
    return rbc_table_locate_cell(table, column, status, err);
}

/* Not so for a `max`, where it may be that nobody knows the stock, or that there is none. */
static bool states_no_rule(const char *cell)
{
    return *cell == '\0' || (*cell > '9' && RBC_IS_AMONG(cell, "n/a", "none"));
}

/* A column of words may only be headed like a rule. */
static rbc_status add_rule_fault(const rbc_columns *columns, rbc_role role, rbc_faults *faults,
                                 rbc_status status, rbc_error *err)
{
    int32_t i = columns->in_role[role];
    if (status == RBC_ERR_INPUT && err && !columns->at[i].is_chosen &&
        !strstr(err->message, "--") && rbc_cell_classify(columns->table->cells[i]) == RBC_CELL_TEXT)
        rbc_error_set(err, "%s; if the column is no rule, use --column 'skip=%.100s'", err->message,
                      columns->table->header[i]);
    return rbc_faults_add(faults, (int)role, status, err);
}

static rbc_status read_extent(rbc_row_terms *row, rbc_records *records, rbc_faults *faults,
                              rbc_error *err)
{
    const rbc_columns *columns = &records->columns;
    rbc_extent *extent = &row->extent;
    const struct {
        rbc_role role;
        rbc_number *quantity, *share;
    } bounds[] = {{RBC_ROLE_MIN, &extent->min, &row->share.min},
                  {RBC_ROLE_MAX, &extent->max, &row->share.max},
                  {RBC_ROLE_MIN_ORDER, &extent->min_order, NULL},
                  {RBC_ROLE_OWN, &extent->owned, NULL}};
    *extent = RBC_ANY_EXTENT;
    row->share = RBC_ANY_SHARE;
    rbc_status status = read_divisible(columns, &extent->is_divisible, err);
    RBC_TRY(rbc_faults_add(faults, RBC_ROLE_DIVISIBLE, status, err));
    for (int k = 0; k < RBC_COUNT(bounds); k++) {
        rbc_role role = bounds[k].role;
        const char *cell = rbc_cell_in_role(columns, role);
        if (role == RBC_ROLE_MAX ? *cell == '\0' || rbc_cell_is_unlimited(cell)
                                 : states_no_rule(cell))
            continue;
        if (role == RBC_ROLE_MAX && *cell > '9' && rbc_cell_is_sold_out(cell)) {
            extent->max = rbc_number_whole(0);
            continue;
        }
        status = read_bound(row, records, columns->in_role[role], bounds[k].quantity,
                            bounds[k].share, err);
        RBC_TRY(add_rule_fault(columns, role, faults, status, err));
    }
    if (states_no_rule(rbc_cell_in_role(columns, RBC_ROLE_PACK)))
        return RBC_OK;
    status = rbc_records_count(records, columns->in_role[RBC_ROLE_PACK], &row->terms.pack, err);
    return add_rule_fault(columns, RBC_ROLE_PACK, faults, status, err);
}

rbc_status rbc_row_terms_read(rbc_row_terms *row, rbc_records *records,
                              const rbc_tier_columns *tiers, rbc_faults *faults, rbc_error *err)
{
    const rbc_columns *columns = &records->columns;
    rbc_terms *terms = &row->terms;
    *terms = rbc_terms_at(rbc_number_whole(0));
    row->tier_count = 0;
    RBC_TRY(read_extent(row, records, faults, err));
    RBC_TRY(rbc_faults_add(faults, RBC_ROLE_PRICE, read_prices(row, records, tiers, err), err));
    const char *setup = rbc_cell_in_role(columns, RBC_ROLE_SETUP);
    if (states_no_rule(setup))
        return RBC_OK;
    rbc_status status =
        read_money(row, records, columns->in_role[RBC_ROLE_SETUP], setup, &terms->setup, err);
    return add_rule_fault(columns, RBC_ROLE_SETUP, faults, status, err);
}

static rbc_status add_links(const char *cell, rbc_link link, rbc_builder *builder, rbc_error *err)
{
    if (*cell == '\0' || (states_no_rule(cell) && rbc_builder_find(builder, cell) < 0))
        return RBC_OK;
    char *copy = strdup(cell);
    rbc_status status = copy ? RBC_OK : rbc_no_memory(err);
    char *rest;
    for (char *part = copy ? strtok_r(copy, "|", &rest) : NULL; status == RBC_OK && part;
         part = strtok_r(NULL, "|", &rest)) {
        const char *name = rbc_trim_spaces(part, part + strlen(part));
        if (*name != '\0')
            status = rbc_builder_link(builder, link, name, err);
    }
    free(copy);
    return status;
}

rbc_status rbc_row_terms_add_rules(const rbc_row_terms *row, const rbc_columns *columns,
                                   rbc_builder *builder, rbc_error *err)
{
    RBC_TRY(rbc_builder_extent(builder, &row->extent, row->share, err));
    for (size_t k = 0; k < row->tier_count; k++)
        RBC_TRY(rbc_builder_break(builder, row->tiers[k].from, row->tiers[k].price, err));
    RBC_TRY(
        add_links(rbc_cell_in_role(columns, RBC_ROLE_REQUIRES), RBC_LINK_REQUIRES, builder, err));
    return add_links(rbc_cell_in_role(columns, RBC_ROLE_EXCLUDES), RBC_LINK_EXCLUDES, builder, err);
}
