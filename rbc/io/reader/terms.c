#include "rbc/io/reader/terms.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/io/reader/tiers.h"

typedef struct rbc_tier {
    int64_t from;
    rbc_number price;
} tier;

void rbc_row_terms_clear(rbc_row_terms *row)
{
    free(row->tiers);
    *row = (rbc_row_terms){0};
}

/* `free` and `#REF!` are prices that the user has to mend, not missing ones. */
static bool is_no_price(const char *cell)
{
    if (*cell == '#')
        return rbc_is_word(cell, "#n/a");
    return !strpbrk(cell, "0123456789") && rbc_cell_classify(cell) != RBC_CELL_NUMBER &&
           !rbc_is_word(cell, "free") && !rbc_starts_with_word(cell, "incl");
}

int32_t rbc_price_column(const rbc_roles *roles, const rbc_table *table)
{
    if (roles->reserved[RBC_HEADING_PRICE] >= 0)
        return roles->reserved[RBC_HEADING_PRICE];
    for (int32_t k = 0; k < roles->tier_count; k++)
        if (!is_no_price(table->cells[roles->tiers[k].column]))
            return roles->tiers[k].column;
    return roles->tiers[0].column;
}

bool rbc_is_unpriced(const rbc_roles *roles, const rbc_table *table)
{
    return is_no_price(table->cells[rbc_price_column(roles, table)]);
}

static rbc_status add_tier(rbc_row_terms *row, rbc_table *table, int32_t column, int64_t from,
                           const char *text, rbc_error *err)
{
    if (!rbc_reserve(row->tiers, row->tier_room, row->tier_count + 1))
        return rbc_no_memory(err);
    tier *added = &row->tiers[row->tier_count];
    added->from = from;
    rbc_status status = rbc_table_price(table, column, text, &row->price_unit, &added->price, err);
    row->tier_count += status == RBC_OK;
    return status;
}

static rbc_status read_tier_cell(rbc_row_terms *row, rbc_table *table, int32_t column,
                                 rbc_error *err)
{
    rbc_status status = RBC_OK;
    for (const char *rest = table->cells[column]; status == RBC_OK && *rest != '\0';) {
        char price[RBC_LONGEST_NUMBER + 1];
        int64_t from;
        if (!(rest = rbc_next_tier(rest, &from, price)))
            return rbc_table_fail(table, err, RBC_ERR_INPUT,
                                  "column '%.100s': '%.60s' is no list of tiers like "
                                  "'1-99:0.09; 100-:0.05'",
                                  table->header[column], table->cells[column]);
        status = add_tier(row, table, column, from, price, err);
    }
    return status;
}

static rbc_status read_tier_columns(rbc_row_terms *row, const rbc_roles *roles, rbc_table *table,
                                    rbc_error *err)
{
    rbc_status status = RBC_OK;
    for (int32_t k = 0; status == RBC_OK && k < roles->tier_count; k++) {
        const rbc_tier_column *column = &roles->tiers[k];
        const char *cell = table->cells[column->column];
        if (!is_no_price(cell))
            status = add_tier(row, table, column->column, column->from, cell, err);
    }
    return status;
}

/* Nothing is sold below the first tier, so that is the price and a minimum order. */
static void start_at_first_tier(rbc_row_terms *row)
{
    tier *first = row->tiers;
    for (size_t k = 1; k < row->tier_count; k++)
        if (row->tiers[k].from < first->from)
            first = &row->tiers[k];
    row->terms.price = first->price;
    if (first->from > 1 && first->from > row->terms.min_order)
        row->terms.min_order = first->from;
    *first = row->tiers[--row->tier_count];
}

static rbc_status read_prices(rbc_row_terms *row, const rbc_roles *roles, rbc_table *table,
                              rbc_error *err)
{
    int32_t column = rbc_price_column(roles, table);
    const char *cell = table->cells[column];
    if (*cell == '\0')
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "'%.100s' has no price; write 0 if free, or use --skip-unpriced",
                              rbc_cell_in_role(roles, table, RBC_HEADING_NAME));
    if (is_no_price(cell))
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "column '%.100s': '%.60s' is not a number; --skip-unpriced leaves "
                              "such rows out",
                              table->header[column], cell);
    bool has_column = roles->reserved[RBC_HEADING_PRICE] >= 0;
    bool has_tier_cell = has_column && rbc_cell_has_tiers(cell);
    rbc_status status = RBC_OK;
    if (has_tier_cell)
        status = read_tier_cell(row, table, column, err);
    else if (has_column)
        status = rbc_table_price(table, column, cell, &row->price_unit, &row->terms.price, err);
    if (status == RBC_OK)
        status = read_tier_columns(row, roles, table, err);
    if (status == RBC_OK && (has_tier_cell || !has_column))
        start_at_first_tier(row);
    return status;
}

rbc_status rbc_row_terms_read(rbc_row_terms *row, const rbc_roles *roles, rbc_table *table,
                              rbc_faults *faults, rbc_error *err)
{
    static const rbc_heading_role counted[] = {RBC_HEADING_MIN, RBC_HEADING_MAX, RBC_HEADING_PACK,
                                               RBC_HEADING_MIN_ORDER};
    rbc_terms *terms = &row->terms;
    int64_t *counts[] = {&terms->min, &terms->max, &terms->pack, &terms->min_order};
    *terms = rbc_terms_at(rbc_number_whole(0));
    row->tier_count = 0;
    rbc_status status = RBC_OK;
    for (int k = 0; status == RBC_OK && k < RBC_COUNT(counted); k++) {
        const char *cell = rbc_cell_in_role(roles, table, counted[k]);
        if (*cell == '\0' || (counted[k] == RBC_HEADING_MAX && rbc_cell_is_unlimited(cell)))
            continue;
        status = rbc_table_pieces(table, roles->reserved[counted[k]], counts[k], err);
        status = rbc_faults_add(faults, (int)counted[k], status, err);
    }
    if (status == RBC_OK)
        status =
            rbc_faults_add(faults, RBC_HEADING_PRICE, read_prices(row, roles, table, err), err);
    if (status != RBC_OK || *rbc_cell_in_role(roles, table, RBC_HEADING_SETUP) == '\0')
        return status;
    status = rbc_table_decimal(table, roles->reserved[RBC_HEADING_SETUP], &terms->setup, err);
    return rbc_faults_add(faults, RBC_HEADING_SETUP, status, err);
}

static rbc_status add_links(const char *cell, rbc_link link, rbc_builder *builder, rbc_error *err)
{
    if (*cell == '\0')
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

rbc_status rbc_row_terms_add_rules(const rbc_row_terms *row, const rbc_roles *roles,
                                   const rbc_table *table, rbc_builder *builder, rbc_error *err)
{
    rbc_status status = RBC_OK;
    for (size_t k = 0; status == RBC_OK && k < row->tier_count; k++)
        status = rbc_builder_break(builder, row->tiers[k].from, row->tiers[k].price, err);
    if (status == RBC_OK)
        status = add_links(rbc_cell_in_role(roles, table, RBC_HEADING_REQUIRES), RBC_LINK_REQUIRES,
                           builder, err);
    if (status == RBC_OK)
        status = add_links(rbc_cell_in_role(roles, table, RBC_HEADING_EXCLUDES), RBC_LINK_EXCLUDES,
                           builder, err);
    return rbc_table_locate(table, status, err);
}
