#include "rbc/io/reader/catalog_roles.h"

#include "rbc/base/ascii.h"

#include <stdlib.h>

static rbc_heading meaning_of(const rbc_columns *columns, int32_t i)
{
    return rbc_heading_of(columns->table->header[i], RBC_CATALOG_ROLES);
}

static void add_tier(rbc_columns *columns, rbc_tier_columns *tiers, int32_t i, int64_t from)
{
    if (columns->in_role[RBC_ROLE_PRICE] == i)
        columns->in_role[RBC_ROLE_PRICE] = -1;
    columns->at[i].role = RBC_ROLE_TIER;
    tiers->at[tiers->count++] = (rbc_tier_column){i, from};
}

static bool is_tier(const rbc_columns *columns, int32_t i, rbc_tier_heading kind, int64_t *from)
{
    if (i >= columns->table->columns || columns->at[i].is_chosen)
        return false;
    rbc_role role = columns->at[i].role;
    return (role == RBC_ROLE_NONE || role == RBC_ROLE_PRICE) &&
           rbc_tier_of_heading(columns->table->header[i], from) == kind;
}

static bool may_be_price(const char *heading)
{
    return rbc_contains_word(heading, "price") || rbc_contains_word(heading, "cost");
}

/* A lone `Price (100+)` is just the price. */
static rbc_status find_priced_tiers(rbc_columns *columns, rbc_tier_columns *tiers, rbc_error *err)
{
    const rbc_table *table = columns->table;
    int64_t from;
    int32_t prices = 0;
    for (int32_t i = 0; i < table->columns; i++)
        prices +=
            columns->at[i].role == RBC_ROLE_PRICE ||
            (may_be_price(table->header[i]) && (meaning_of(columns, i).role == RBC_ROLE_PRICE ||
                                                is_tier(columns, i, RBC_TIER_PRICED, &from)));
    for (int32_t i = 0; i < table->columns; i++) {
        if (!may_be_price(table->header[i]))
            continue;
        rbc_role role = meaning_of(columns, i).role;
        if (is_tier(columns, i, RBC_TIER_PRICED, &from)) {
            if (prices > 1 || role != RBC_ROLE_PRICE)
                add_tier(columns, tiers, i, from);
        } else if (role == RBC_ROLE_TIER && columns->at[i].role == RBC_ROLE_NONE) {
            return rbc_table_fail(
                table, err, RBC_ERR_INPUT,
                "column '%.100s': a price break is price@N, for a whole N of 1 or more",
                table->header[i]);
        }
    }
    /* A tier may have outranked the plain price. */
    for (int32_t i = 0; tiers->count > 0 && i < table->columns; i++)
        if (columns->in_role[RBC_ROLE_PRICE] < 0 && columns->at[i].role == RBC_ROLE_NONE &&
            meaning_of(columns, i).role == RBC_ROLE_PRICE)
            rbc_columns_assign(columns, i, RBC_ROLE_PRICE);
    return RBC_OK;
}

/* `9-17` may be a resource, so beside a price it takes a run of headings such as `10+`. */
static void find_bare_tiers(rbc_columns *columns, rbc_tier_columns *tiers)
{
    const rbc_table *table = columns->table;
    int64_t from;
    int32_t price = columns->in_role[RBC_ROLE_PRICE], known = tiers->count;
    if (price >= 0 && rbc_tier_of_heading(table->header[price], &from) > RBC_TIER_PRICED) {
        add_tier(columns, tiers, price, from);
        price = -1;
    }
    for (int32_t i = 0; price < 0 && known == 0 && i < table->columns; i++)
        if (is_tier(columns, i, RBC_TIER_OPEN, &from) || is_tier(columns, i, RBC_TIER_RANGE, &from))
            add_tier(columns, tiers, i, from);
    if (price >= 0 && is_tier(columns, price + 2, RBC_TIER_OPEN, &from))
        for (int32_t i = price + 1; is_tier(columns, i, RBC_TIER_OPEN, &from); i++)
            add_tier(columns, tiers, i, from);
    if (tiers->count > known)
        rbc_table_note(table, "columns such as '%.100s' are read as price tiers",
                       table->header[tiers->at[known].column]);
}

static bool is_rate(const char *heading)
{
    return strchr(heading, '/') || rbc_contains_word(heading, "per");
}

/* Beside a `Unit price`, a `Price` may be that of a whole line. A `Price per core` is derived. */
static bool is_rival(const rbc_columns *columns, int32_t holder, int32_t other)
{
    const char *held = columns->table->header[holder], *heading = columns->table->header[other];
    int rank = meaning_of(columns, holder).rank, other_rank = meaning_of(columns, other).rank;
    if (columns->at[holder].role != RBC_ROLE_PRICE || rank == other_rank)
        return rank == other_rank;
    return is_rate(held) || other_rank == 1 || other_rank >= RBC_RANK_OF_REDUCED_PRICES ||
           (rbc_contains_word(heading, "unit") && !rbc_contains_word(held, "unit"));
}

static rbc_status refuse_rivals(const rbc_columns *columns, rbc_error *err)
{
    const rbc_table *table = columns->table;
    for (int32_t i = 0; i < table->columns; i++) {
        rbc_role role =
            columns->at[i].role == RBC_ROLE_NONE ? columns->at[i].headed_as : RBC_ROLE_NONE;
        int32_t holder =
            role > RBC_ROLE_NAME && role <= RBC_ROLE_EXCLUDES ? columns->in_role[role] : -1;
        if (holder < 0 || columns->at[holder].is_chosen)
            continue;
        if (is_rival(columns, holder, i))
            return rbc_table_fail(table, err, RBC_ERR_INPUT,
                                  "duplicate column: '%.100s' and '%.100s' may mean the same; keep "
                                  "one, or choose with --column '%s=HEADING'",
                                  table->header[holder], table->header[i], rbc_role_name(role));
        if (role == RBC_ROLE_PRICE)
            rbc_table_note(table,
                           "column '%.100s' is read as a resource, since '%.100s' is the price",
                           table->header[i], table->header[holder]);
    }
    return RBC_OK;
}

static void release(rbc_columns *columns, rbc_role role)
{
    int32_t i = columns->in_role[role];
    if (i >= 0 && !columns->at[i].is_chosen)
        rbc_columns_assign(columns, i, RBC_ROLE_NONE);
}

/* Under a heading such as `currency` or `required`, numbers are a resource's. */
static rbc_status release_numeric_columns(rbc_columns *columns, rbc_error *err)
{
    static const rbc_role of_text[] = {RBC_ROLE_REQUIRES, RBC_ROLE_EXCLUDES, RBC_ROLE_CURRENCY,
                                       RBC_ROLE_PROVIDES};
    for (size_t k = 0; k < sizeof of_text / sizeof *of_text; k++) {
        int32_t i = columns->in_role[of_text[k]];
        if (i < 0 || columns->at[i].is_chosen || meaning_of(columns, i).rank == 0)
            continue;
        rbc_first_cell *first = &columns->first[i];
        first->wanted = true;
        RBC_TRY(rbc_table_survey(columns->table, columns->first, err));
        if (first->kind == RBC_CELL_NUMBER || first->kind == RBC_CELL_EMPTY)
            release(columns, of_text[k]);
    }
    return RBC_OK;
}

/* `resource`, `amount` and `unit` have their roles only together. */
static void release_lone_columns(rbc_columns *columns)
{
    int32_t provides = columns->in_role[RBC_ROLE_PROVIDES];
    if (provides >= 0 && columns->in_role[RBC_ROLE_AMOUNT] < 0 &&
        !rbc_is_word(columns->table->header[provides], "provides"))
        release(columns, RBC_ROLE_PROVIDES);
    if (columns->in_role[RBC_ROLE_PROVIDES] < 0)
        release(columns, RBC_ROLE_AMOUNT);
    if (columns->in_role[RBC_ROLE_AMOUNT] < 0)
        release(columns, RBC_ROLE_UNIT);
}

rbc_status rbc_catalog_roles_label(rbc_records *records, rbc_error *err)
{
    rbc_strings units = records->options->units;
    for (int k = 0; k < units.count; k++) {
        const char *equals = strrchr(units.items[k], '=');
        if (!equals || equals[1] == '\0')
            return rbc_fail(err, RBC_ERR_INPUT, "--unit: '%.100s' is not HEADING=UNIT",
                            units.items[k]);
        char *heading = strndup(units.items[k], equals - units.items[k]);
        if (!heading)
            return rbc_no_memory(err);
        int32_t i = rbc_columns_find(&records->columns, heading);
        free(heading);
        if (i < 0)
            continue;
        records->columns.at[i].is_label_chosen = true;
        RBC_TRY(rbc_columns_label(&records->columns, i, equals + 1, err));
        RBC_TRY(rbc_names_intern(records->form.reached, units.items[k], &i, err));
    }
    return RBC_OK;
}

rbc_status rbc_catalog_roles_settle(rbc_records *records, rbc_tier_columns *tiers, rbc_error *err)
{
    rbc_columns *columns = &records->columns;
    *tiers = (rbc_tier_columns){calloc(records->table->columns, sizeof *tiers->at), 0};
    if (!tiers->at)
        return rbc_no_memory(err);
    RBC_TRY(find_priced_tiers(columns, tiers, err));
    RBC_TRY(refuse_rivals(columns, err));
    find_bare_tiers(columns, tiers);
    RBC_TRY(release_numeric_columns(columns, err));
    release_lone_columns(columns);
    return rbc_catalog_roles_label(records, err);
}

/* How likely a column is to have the role, from 0 up. */
static int likelihood(const char *heading, const rbc_first_cell *first, rbc_role role)
{
    if (role == RBC_ROLE_NAME && first->kind == RBC_CELL_TEXT)
        return 1 + (rbc_contains_word(heading, "name") || rbc_contains_word(heading, "type"));
    if (role == RBC_ROLE_NAME)
        return 0;
    rbc_quantity read;
    bool is_number = rbc_quantity_read(first->text, RBC_DECIMAL_POINT, 0, &read, NULL) == RBC_OK ||
                     rbc_quantity_read(first->text, RBC_DECIMAL_COMMA, 0, &read, NULL) == RBC_OK;
    if (rbc_contains_word(heading, "pri") || rbc_contains_word(heading, "cost") ||
        (is_number && read.currency != 0))
        return 2;
    return is_number;
}

static rbc_status refuse_missing(rbc_columns *columns, rbc_role role, rbc_error *err)
{
    enum { LISTED = 6 };
    const rbc_table *table = columns->table;
    const rbc_first_cell *first = columns->first;
    RBC_TRY(rbc_columns_survey(columns, err));
    rbc_error list = {""};
    const char *best = NULL;
    for (int wanted = 2, count = 0; wanted >= 0; wanted--) {
        if (best && (wanted == 0 || role == RBC_ROLE_PRICE))
            break;
        for (int32_t i = 0; i < table->columns && count < LISTED; i++) {
            const char *heading = table->header[i];
            if (!first[i].wanted || likelihood(heading, &first[i], role) != wanted)
                continue;
            rbc_error_set(&list, "%s%s '%.40s'", list.message,
                          count++ ? "," : "; likely:", heading);
            best = best ? best : heading;
        }
    }

    const char *name = rbc_role_name(role);
    return rbc_table_fail(table, err, RBC_ERR_INPUT,
                          "the header has no '%s' column%s; say which with --column '%s=%.60s'",
                          name, list.message, name, best ? best : "HEADING");
}

rbc_status rbc_catalog_roles_require(rbc_records *records, bool has_price, rbc_faults *faults,
                                     rbc_error *err)
{
    rbc_columns *columns = &records->columns;
    bool has_names = columns->name_count > 0 || columns->in_role[RBC_ROLE_PROVIDES] >= 0;
    if (records->table->columns == 1)
        return rbc_table_fail(records->table, err, RBC_ERR_INPUT,
                              "no header with 'name' and 'price', separated by commas, semicolons "
                              "or tabs");
    if (!has_price || !has_names)
        RBC_TRY(
            rbc_columns_require(columns, &records->form, RBC_ROLE(NAME) | RBC_ROLE(PRICE), err));
    if (!has_price)
        RBC_TRY(rbc_faults_add(faults, RBC_ROLE_PRICE, refuse_missing(columns, RBC_ROLE_PRICE, err),
                               err));
    if (!has_names)
        RBC_TRY(rbc_faults_add(faults, RBC_ROLE_NAME, refuse_missing(columns, RBC_ROLE_NAME, err),
                               err));
    return RBC_OK;
}
