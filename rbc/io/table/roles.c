#include "rbc/io/table/roles.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/base/names.h"
#include "rbc/io/reader/tiers.h"
#include "rbc/io/table/unit.h"

enum { SKIP = RBC_HEADING_OTHER + 1, DEMAND };

static const struct {
    const char *word;
    int role;
} choices[] = {{"name", RBC_HEADING_NAME},
               {"price", RBC_HEADING_PRICE},
               {"min", RBC_HEADING_MIN},
               {"max", RBC_HEADING_MAX},
               {"min_order", RBC_HEADING_MIN_ORDER},
               {"pack", RBC_HEADING_PACK},
               {"setup", RBC_HEADING_SETUP},
               {"demand", DEMAND},
               {"skip", SKIP}};

const char *rbc_heading_for(const char *choice, const char *role)
{
    size_t length = strlen(role);
    return rbc_starts_with_word(choice, role) && choice[length] == '=' ? choice + length + 1 : NULL;
}

bool rbc_is_catalog_heading(const void *context, const char *heading)
{
    const rbc_read_options *options = context;
    for (int k = 0; k < options->columns.count; k++) {
        const char *equals = strchr(options->columns.items[k], '=');
        if (equals && rbc_is_same_heading(heading, equals + 1))
            return true;
    }
    return rbc_heading_of(heading).role != RBC_HEADING_OTHER || rbc_is_part_number(heading);
}

static void reserve(rbc_roles *roles, int role, int32_t i)
{
    roles->uses[i] = RBC_COLUMN_RESERVED;
    if (roles->reserved[role] < 0)
        roles->reserved[role] = i;
    if (role == RBC_HEADING_NAME)
        roles->names[roles->name_count++] = i;
}

/* Of several sheets, one may lack the column. */
static rbc_status obey(rbc_roles *roles, const rbc_table *table, const char *choice, bool may_lack,
                       bool *found, rbc_error *err)
{
    const char *heading = NULL;
    int k = 0;
    while (k < RBC_COUNT(choices) && !(heading = rbc_heading_for(choice, choices[k].word)))
        k++;
    if (!heading)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "--column: '%s' is not ROLE=HEADING, with one of the roles name, price, "
                        "min, max, min_order, pack, setup, demand and skip",
                        choice);
    int role = choices[k].role;
    int32_t i = role == DEMAND ? -1 : rbc_table_find_column(table, heading);
    /* The column to skip may be one of the demands. */
    *found |= i >= 0 || role == DEMAND || role == SKIP;
    if (i < 0)
        return *found || may_lack ? RBC_OK : rbc_table_lacks(table, "--column", heading, err);
    if (role != SKIP && role != RBC_HEADING_NAME && roles->reserved[role] >= 0)
        return rbc_fail(err, RBC_ERR_INPUT, "--column: only one column can be the %s",
                        choices[k].word);
    if (role != SKIP)
        reserve(roles, role, i);
    else if (roles->uses[i] == RBC_COLUMN_ORDINARY)
        roles->uses[i] = RBC_COLUMN_SKIPPED;
    return RBC_OK;
}

static void add_tier(rbc_roles *roles, int32_t i, int64_t from)
{
    roles->uses[i] = RBC_COLUMN_TIER;
    roles->tiers[roles->tier_count++] = (rbc_tier_column){i, from};
    if (roles->reserved[RBC_HEADING_PRICE] == i)
        roles->reserved[RBC_HEADING_PRICE] = -1;
}

static bool is_tier(const rbc_roles *roles, const rbc_table *table, int32_t i,
                    rbc_tier_heading kind, int64_t *from)
{
    return i < table->columns && roles->uses[i] == RBC_COLUMN_ORDINARY &&
           rbc_tier_of_heading(table->header[i], from) == kind;
}

/* A lone `Price (100+)` is just the price. */
static rbc_status find_priced_tiers(rbc_roles *roles, const rbc_table *table, rbc_error *err)
{
    int64_t from;
    int32_t prices = roles->reserved[RBC_HEADING_PRICE] >= 0;
    for (int32_t i = 0; i < table->columns; i++) {
        rbc_heading_role role = rbc_heading_of(table->header[i]).role;
        prices += role == RBC_HEADING_PRICE || role == RBC_HEADING_BREAK ||
                  is_tier(roles, table, i, RBC_TIER_PRICED, &from);
    }
    for (int32_t i = 0; i < table->columns; i++) {
        const char *heading = table->header[i];
        rbc_heading_role role = rbc_heading_of(heading).role;
        if (is_tier(roles, table, i, RBC_TIER_PRICED, &from)) {
            if (prices > 1 || role != RBC_HEADING_PRICE)
                add_tier(roles, i, from);
        } else if (role == RBC_HEADING_BREAK && roles->uses[i] == RBC_COLUMN_ORDINARY) {
            return rbc_table_fail(
                table, err, RBC_ERR_INPUT,
                "column '%.100s': a price break is price@N, for a whole N of 1 or more", heading);
        }
    }
    return RBC_OK;
}

/* `9-17` may be a resource, so beside a price it takes a run of headings such as `10+`. */
static void find_bare_tiers(rbc_roles *roles, const rbc_table *table)
{
    int64_t from;
    int32_t price = roles->reserved[RBC_HEADING_PRICE], known = roles->tier_count;
    if (price >= 0 && rbc_tier_of_heading(table->header[price], &from) > RBC_TIER_PRICED) {
        add_tier(roles, price, from);
        price = -1;
    }
    for (int32_t i = 0; price < 0 && known == 0 && i < table->columns; i++)
        if (is_tier(roles, table, i, RBC_TIER_OPEN, &from) ||
            is_tier(roles, table, i, RBC_TIER_RANGE, &from))
            add_tier(roles, i, from);
    if (price >= 0 && is_tier(roles, table, price + 2, RBC_TIER_OPEN, &from))
        for (int32_t i = price + 1; is_tier(roles, table, i, RBC_TIER_OPEN, &from); i++)
            add_tier(roles, i, from);
    if (roles->tier_count > known)
        rbc_table_note(table, "columns such as '%.100s' are read as price tiers",
                       table->header[roles->tiers[known].column]);
}

static rbc_status claim(rbc_roles *roles, const rbc_table *table, rbc_heading_role role,
                        rbc_error *err)
{
    int32_t best = -1, rival = -1;
    int rank = 0;
    for (int32_t i = 0; i < table->columns; i++) {
        rbc_heading heading = rbc_heading_of(table->header[i]);
        if (heading.role != role || roles->uses[i] != RBC_COLUMN_ORDINARY)
            continue;
        if (best < 0 || heading.rank < rank) {
            best = i;
            rank = heading.rank;
            rival = -1;
        } else if (heading.rank == rank) {
            rival = i;
        }
    }
    if (best >= 0)
        reserve(roles, role, best);
    if (rival < 0)
        return RBC_OK;
    return rbc_table_fail(table, err, RBC_ERR_INPUT,
                          "duplicate column: '%.100s' and '%.100s' mean the same; keep one, or "
                          "choose with --column",
                          table->header[best], table->header[rival]);
}

static void find_other_name(rbc_roles *roles, const rbc_table *table)
{
    /* R and pandas leave the first heading empty: for row names, or else for row numbers. */
    if (*table->header[0] == '\0' && roles->name_count == 0)
        reserve(roles, RBC_HEADING_NAME, 0);
    else if (*table->header[0] == '\0' && roles->uses[0] == RBC_COLUMN_ORDINARY)
        roles->uses[0] = RBC_COLUMN_ROW_NUMBERS;
    for (int32_t i = 0; roles->name_count == 0 && i < table->columns; i++)
        if (roles->uses[i] == RBC_COLUMN_ORDINARY && rbc_is_part_number(table->header[i]))
            reserve(roles, RBC_HEADING_NAME, i);
}

/* How likely a column is to have the role, from 0 up. */
static int likelihood(const char *heading, const rbc_first_cell *first, bool for_price)
{
    if (!for_price && first->kind == RBC_CELL_TEXT)
        return 1 + (rbc_contains_word(heading, "name") || rbc_contains_word(heading, "type"));
    if (!for_price)
        return 0;
    rbc_quantity quantity;
    rbc_cell_number number;
    const char *text = rbc_quantity_split(first->text, &quantity) ? quantity.number : first->text;
    bool is_number = rbc_cell_read(text, RBC_DECIMAL_POINT, &number) ||
                     rbc_cell_read(text, RBC_DECIMAL_COMMA, &number);
    if (rbc_contains_word(heading, "pri") || rbc_contains_word(heading, "cost") ||
        (is_number && number.currency != 0))
        return 2;
    return is_number;
}

static rbc_status refuse_missing(const rbc_roles *roles, const rbc_table *table, const char *role,
                                 rbc_error *err)
{
    enum { LISTED = 6 };
    rbc_first_cell *first = calloc(table->columns, sizeof *first);
    if (!first)
        return rbc_no_memory(err);
    for (int32_t i = 0; i < table->columns; i++)
        first[i].wanted = roles->uses[i] == RBC_COLUMN_ORDINARY && *table->header[i] != '\0';
    rbc_status status = rbc_table_survey(table, 0, first, err);
    rbc_error list = {""};
    const char *best = NULL;
    for (int wanted = 2, count = 0; wanted >= 0 && !(best && (wanted == 0 || *role == 'p'));
         wanted--) {
        for (int32_t i = 0; i < table->columns && count < LISTED; i++) {
            const char *heading = table->header[i];
            if (!first[i].wanted || likelihood(heading, &first[i], *role == 'p') != wanted)
                continue;
            rbc_error_set(&list, "%s%s '%.40s'", list.message,
                          count++ ? "," : "; likely:", heading);
            best = best ? best : heading;
        }
    }
    free(first);
    if (status == RBC_ERR_MEMORY)
        return status;
    return rbc_table_fail(table, err, RBC_ERR_INPUT,
                          "the header has no '%s' column%s; say which with --column '%s=%.60s'",
                          role, list.message, role, best ? best : "HEADING");
}

static rbc_status require_name_and_price(const rbc_roles *roles, const rbc_table *table,
                                         rbc_faults *faults, rbc_error *err)
{
    bool has_price = roles->reserved[RBC_HEADING_PRICE] >= 0 || roles->tier_count > 0;
    if (table->columns == 1)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "no header with 'name' and 'price', separated by commas, semicolons "
                              "or tabs");
    rbc_status status = has_price ? RBC_OK : refuse_missing(roles, table, "price", err);
    status = rbc_faults_add(faults, RBC_HEADING_PRICE, status, err);
    if (status == RBC_OK && roles->name_count == 0)
        status = refuse_missing(roles, table, "name", err);
    return rbc_faults_add(faults, RBC_HEADING_NAME, status, err);
}

static rbc_status assign(rbc_roles *roles, const rbc_table *table, const rbc_read_options *options,
                         bool *found, rbc_faults *faults, rbc_error *err)
{
    rbc_status status = RBC_OK;
    for (int k = 0; status == RBC_OK && k < options->columns.count; k++) {
        status = obey(roles, table, options->columns.items[k], options->sheets.count > 1, &found[k],
                      err);
        status = rbc_faults_add(faults, SKIP, status, err);
    }
    if (status != RBC_OK || faults->count > 0)
        return status;
    status = find_priced_tiers(roles, table, err);
    for (rbc_heading_role role = 0; status == RBC_OK && role < RBC_HEADING_BREAK; role++)
        if (roles->reserved[role] < 0)
            status = rbc_faults_add(faults, (int)role, claim(roles, table, role, err), err);
    if (status != RBC_OK)
        return status;
    find_bare_tiers(roles, table);
    find_other_name(roles, table);
    return require_name_and_price(roles, table, faults, err);
}

rbc_status rbc_roles_init(rbc_roles *roles, rbc_table *table, const rbc_read_options *options,
                          bool *found, rbc_faults *faults, rbc_error *err)
{
    *roles = (rbc_roles){.uses = calloc(table->columns, sizeof *roles->uses),
                         .names = calloc(options->columns.count + 1, sizeof *roles->names),
                         .tiers = calloc(table->columns, sizeof *roles->tiers)};
    if (!roles->uses || !roles->names || !roles->tiers)
        return rbc_no_memory(err);
    memset(roles->reserved, -1, sizeof roles->reserved);
    rbc_status status = assign(roles, table, options, found, faults, err);
    int32_t price = roles->reserved[RBC_HEADING_PRICE];
    if (price >= 0 && (strpbrk(table->header[price], "0123456789") ||
                       rbc_contains_word(table->header[price], "pack")))
        rbc_table_note(table, "column '%.100s' is read as the price of one unit",
                       table->header[price]);
    for (int32_t k = 0; k < roles->name_count; k++)
        rbc_table_mark_text(table, roles->names[k]);
    for (int role = RBC_HEADING_REQUIRES; role < RBC_HEADING_BREAK; role++)
        if (roles->reserved[role] >= 0)
            rbc_table_mark_text(table, roles->reserved[role]);
    return status;
}

void rbc_roles_clear(rbc_roles *roles)
{
    free(roles->uses);
    free(roles->names);
    free(roles->tiers);
    *roles = (rbc_roles){0};
}
