#include "rbc/io/reader/resource_columns.h"

#include "rbc/io/reader/catalog_roles.h"
#include "rbc/model/draft.h"

#include <stdlib.h>

typedef struct {
    rbc_amounts_target to;
    rbc_records records;

    bool *has_row; /* per component */
} reader;

static bool names_amounts(const char *heading)
{
    return RBC_IS_AMONG(heading, "amount", "quantity", "qty", "value", "content");
}

/* Besides the names, a row for each amount has one column of text and one that is headed as an
 * amount. */
static rbc_status find_long_form(rbc_columns *columns, rbc_error *err)
{
    const rbc_first_cell *first = columns->first;
    const rbc_table *table = columns->table;
    int32_t *in_role = columns->in_role, texts = 0, text = -1, numbers = 0, number = -1;
    for (int32_t i = 0; i < table->columns; i++) {
        if (!rbc_column_is_free(columns, i) || rbc_names_a_remark(table->header[i]))
            continue;
        if (in_role[RBC_ROLE_AMOUNT] < 0 && names_amounts(table->header[i]))
            rbc_columns_assign(columns, i, RBC_ROLE_AMOUNT);
        else if (first[i].kind == RBC_CELL_TEXT && texts++ == 0)
            text = i;
        else if (first[i].kind != RBC_CELL_TEXT && numbers++ == 0)
            number = i;
    }
    if (in_role[RBC_ROLE_PROVIDES] >= 0 && in_role[RBC_ROLE_AMOUNT] < 0 && numbers == 1)
        rbc_columns_assign(columns, number, RBC_ROLE_AMOUNT);
    if (in_role[RBC_ROLE_PROVIDES] < 0 && in_role[RBC_ROLE_AMOUNT] >= 0) {
        if (texts == 0 || (numbers > 0 && !columns->at[in_role[RBC_ROLE_AMOUNT]].is_chosen))
            rbc_columns_assign(columns, in_role[RBC_ROLE_AMOUNT], RBC_ROLE_NONE);
        else if (texts == 1)
            rbc_columns_assign(columns, text, RBC_ROLE_PROVIDES);
        else
            return rbc_table_fail(table, err, RBC_ERR_INPUT,
                                  "several columns may name the resource; say which, as with "
                                  "--column 'provides=%.100s'",
                                  table->header[text]);
    }
    if (in_role[RBC_ROLE_PROVIDES] >= 0 && in_role[RBC_ROLE_AMOUNT] < 0 && numbers > 1)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "several columns may hold the amount; say which, as with --column "
                              "'amount=%.100s'",
                              table->header[number]);
    for (int32_t i = 0; in_role[RBC_ROLE_PROVIDES] >= 0 && i < table->columns; i++)
        if (columns->at[i].role == RBC_ROLE_NONE)
            columns->at[i].role = RBC_ROLE_IGNORED;
    if (in_role[RBC_ROLE_AMOUNT] < 0 && in_role[RBC_ROLE_UNIT] >= 0)
        rbc_columns_assign(columns, in_role[RBC_ROLE_UNIT], RBC_ROLE_IGNORED);
    return RBC_OK;
}

/* A rule or a price would be lost here, or taken for a resource. */
static rbc_status refuse_terms(const rbc_columns *columns, rbc_error *err)
{
    for (int32_t i = 0; i < columns->table->columns; i++) {
        const char *heading = columns->table->header[i];
        if (rbc_column_is_free(columns, i) &&
            rbc_heading_of(heading, RBC_ROLES_UP_TO(EXCLUDES) & ~RBC_ROLE(NAME)).role !=
                RBC_ROLE_NONE)
            return rbc_table_fail(columns->table, err, RBC_ERR_INPUT,
                                  "column '%.100s' belongs beside the prices; move it, or use "
                                  "--column 'resource=%.100s'",
                                  heading, heading);
    }
    return RBC_OK;
}

/* Failing a heading like the catalogue's, the first column that starts with a component. */
static int32_t find_names(const reader *r)
{
    const rbc_columns *columns = &r->records.columns;
    const rbc_first_cell *first = columns->first;
    const rbc_names *components = &r->to.builder->catalog->store->components;
    int32_t alike = rbc_columns_find(columns, r->to.name_heading);
    for (int32_t i = 0; alike < 0 && i < columns->table->columns; i++)
        if (first[i].kind == RBC_CELL_TEXT && rbc_names_match(components, first[i].text) >= 0)
            return i;
    return alike >= 0 ? alike : 0;
}

static rbc_status read_header(reader *r, rbc_error *err)
{
    rbc_columns *columns = &r->records.columns;
    if (!(r->has_row = calloc(rbc_builder_last(r->to.builder) + 2, sizeof *r->has_row)))
        return rbc_no_memory(err);
    RBC_TRY(rbc_columns_survey(columns, err));
    if (columns->name_count == 0)
        rbc_columns_assign(columns, find_names(r), RBC_ROLE_NAME);
    RBC_TRY(find_long_form(columns, err));
    RBC_TRY(refuse_terms(columns, err));
    RBC_TRY(rbc_catalog_roles_label(&r->records, err));
    return rbc_resource_columns_open(r->to.resources, &r->records, err);
}

/* Sets -1 for a row that is to be passed over. A misspelt name would lose an amount. */
static rbc_status find_component(reader *r, int32_t *component, rbc_error *err)
{
    const rbc_builder *builder = r->to.builder;
    const rbc_names *names = &builder->catalog->store->components;
    const char *name = r->records.name;
    bool is_left_out = rbc_names_find(&builder->left_out, name) >= 0;
    *component = is_left_out ? rbc_names_find(names, name) : rbc_names_match(names, name);
    if (*component >= 0 || r->records.options->skip_unpriced ||
        rbc_names_match(&builder->left_out, name) >= 0)
        return RBC_OK;
    rbc_error cause;
    rbc_error_set(&cause, "unknown component '%.100s'", name);
    if (r->to.faults->count < RBC_FAULTS_OF_A_KIND) /* each suggestion looks at every name */
        rbc_error_unknown(&cause, "component", name, (const char *const *)names->names,
                          names->count);
    return rbc_table_fail(r->records.table, err, RBC_ERR_INPUT,
                          "%s%s --skip-unpriced leaves out those that have no price", cause.message,
                          strchr(cause.message, '?') ? "" : ";");
}

static rbc_status read_row(void *context, rbc_record record, rbc_error *err)
{
    reader *r = context;
    rbc_records *records = &r->records;
    rbc_row_target target = {r->to.builder, .is_late = true};
    bool is_long = records->columns.in_role[RBC_ROLE_PROVIDES] >= 0;
    rbc_status status = find_component(r, &target.component, err);
    if (status == RBC_OK && target.component >= 0)
        r->to.is_listed[target.component] = true;
    if (record == RBC_RECORD_LEFT_OUT) {
        if (status == RBC_OK && target.component >= 0 && !is_long)
            r->to.builder->drafts[target.component].terms.max = 0;
        return RBC_OK;
    }
    if (status != RBC_OK || target.component < 0)
        return status;
    if (is_long) {
        int32_t provided;
        RBC_TRY(rbc_resource_columns_provided(r->to.resources, records, &provided, err));
        return rbc_resource_columns_provide(r->to.resources, provided, records, target, err);
    }
    if (r->has_row[target.component])
        return rbc_table_fail(records->table, err, RBC_ERR_INPUT,
                              "'%.100s' has a second row; for a row per amount, use --column "
                              "provides=HEADING --column amount=HEADING",
                              rbc_cell_in_role(&records->columns, RBC_ROLE_NAME));
    r->has_row[target.component] = true;
    return rbc_resource_columns_read(r->to.resources, records, target, err);
}

static rbc_status read_table(reader *r, rbc_source *source, rbc_error *err)
{
    rbc_table_form form = {.roles = RBC_ROLE(NAME) | RBC_ROLE(PROVIDES) | RBC_ROLE(AMOUNT) |
                                    RBC_ROLE(UNIT) | RBC_ROLE(MATCH),
                           .reached = r->to.reached};
    RBC_TRY(rbc_records_open(&r->records, source, form, err));
    RBC_TRY(read_header(r, err));
    return rbc_records_each(&r->records, read_row, r, r->to.faults, r->to.kind, err);
}

rbc_status rbc_amounts_read(rbc_source *source, rbc_amounts_target target, rbc_error *err)
{
    reader r = {.to = target};
    rbc_status status = read_table(&r, source, err);
    rbc_records_close(&r.records);

    free(r.has_row);
    return status;
}
