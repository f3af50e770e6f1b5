#include "rbc/io/table/columns.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/model/catalog_store.h"

rbc_role rbc_role_of_choice(const char *choice, const char **heading)
{
    for (rbc_role role = 0; role < RBC_ROLE_NONE; role++) {
        const char *name = rbc_role_name(role);
        if (name && rbc_starts_with_word(choice, name) && choice[strlen(name)] == '=') {
            *heading = choice + strlen(name) + 1;
            return role;
        }
    }
    *heading = choice;
    return RBC_ROLE_NONE;
}

bool rbc_has_reached(const rbc_table_form *form, const char *option)
{
    return rbc_names_find(form->reached, option) >= 0 ||
           (form->catalog && rbc_names_find(&form->catalog->store->reached, option) >= 0);
}

bool rbc_form_knows(const rbc_table_form *form, const rbc_read_options *options,
                    const char *heading)
{
    rbc_side side;
    if (form->catalog && (rbc_resource_named(form->catalog, heading, &side) >= 0 ||
                          rbc_names_a_ratio(form->catalog, heading)))
        return true;
    if (*heading == '-' || (*heading >= '0' && *heading <= '9'))
        return false;
    /* These are as common among the cells of a table as above them. */
    rbc_role_set vague = RBC_ROLE(UNIT) | RBC_ROLE(PER);
    if (rbc_heading_of(heading, form->roles & ~vague).role != RBC_ROLE_NONE ||
        (form->knows && form->knows(heading)))
        return true;
    for (int k = 0; k < options->columns.count; k++) {
        const char *chosen = strchr(options->columns.items[k], '=');
        if (chosen && rbc_is_word(heading, chosen + 1))
            return true;
    }
    return false;
}

void rbc_columns_clear(rbc_columns *columns)
{
    for (int32_t i = 0; columns->at && i < columns->table->columns; i++)
        free(columns->at[i].label);
    for (size_t k = 0; k < columns->repeat_count; k++)
        rbc_text_clear(&columns->repeats[k].both);
    rbc_names_clear(&columns->headings);
    rbc_stem_index_clear(&columns->stems);
    free(columns->at);
    free(columns->first);
    free(columns->names);
    free(columns->repeats);
    free(columns->of_heading);
    *columns = (rbc_columns){0};
}

void rbc_columns_assign(rbc_columns *columns, int32_t column, rbc_role role)
{
    rbc_role old = columns->at[column].role;
    if (old < RBC_ROLE_TIER && columns->in_role[old] == column && !columns->at[column].is_chosen)
        columns->in_role[old] = -1;
    columns->at[column].role = role;
    if (role < RBC_ROLE_TIER && columns->in_role[role] < 0)
        columns->in_role[role] = column;
    if (role == RBC_ROLE_NAME)
        columns->names[columns->name_count++] = column;
}

int32_t rbc_columns_find(const rbc_columns *columns, const char *heading)
{
    int32_t number = rbc_names_match(&columns->headings, heading);
    if (number >= 0)
        return columns->of_heading[number];
    int32_t found = -1;
    for (int32_t k = 0; k < columns->headings.count; k++) {
        const char *other = columns->headings.names[k];
        char unit[RBC_UNIT_ROOM];
        if (!rbc_starts_with_word(other, heading) || !strpbrk(other, "([") ||
            rbc_unit_of_heading(other, unit) != strlen(heading))
            continue;
        if (found >= 0)
            return -1;
        found = columns->of_heading[k];
    }
    return found;
}

rbc_status rbc_columns_survey(rbc_columns *columns, rbc_error *err)
{
    bool wants_any = false;
    for (int32_t i = 0; i < columns->table->columns; i++)
        wants_any |= columns->first[i].wanted = rbc_column_is_free(columns, i);
    return wants_any ? rbc_table_survey(columns->table, columns->first, err) : RBC_OK;
}

rbc_status rbc_columns_lack(const rbc_columns *columns, const char *option, const char *heading,
                            rbc_error *err)
{
    enum { LISTED = 12 };
    const rbc_table *table = columns->table;
    const char *nearest = rbc_nearest_name(heading, table->header, table->columns);
    if (nearest)
        return rbc_table_fail(table, err, RBC_ERR_INPUT,
                              "%s: there is no column '%.100s'; did you mean '%.100s'?", option,
                              heading, nearest);
    rbc_error list = {""};
    for (int32_t i = 0; i < table->columns && i < LISTED; i++)
        rbc_error_set(&list, "%s%s'%.40s'", list.message, i > 0 ? ", " : "", table->header[i]);
    return rbc_table_fail(table, err, RBC_ERR_INPUT, "%s: there is no column '%.100s', only %s%s",
                          option, heading, list.message, table->columns > LISTED ? ", ..." : "");
}

rbc_status rbc_columns_require(const rbc_columns *columns, const rbc_table_form *form,
                               rbc_role_set roles, rbc_error *err)
{
    rbc_strings choices = rbc_source_options(columns->table->source)->columns;
    for (int k = 0; k < choices.count; k++) {
        const char *heading;
        if (roles >> rbc_role_of_choice(choices.items[k], &heading) & 1 &&
            !rbc_has_reached(form, choices.items[k]))
            return rbc_columns_lack(columns, "--column", heading, err);
    }
    return RBC_OK;
}

rbc_status rbc_columns_label(rbc_columns *columns, int32_t column, const char *label,
                             rbc_error *err)
{
    rbc_column *c = &columns->at[column];
    label += strspn(label, "([");
    label += rbc_starts_with_word(label, "in ") ? strlen("in ") : 0;
    free(c->label);
    if (!(c->label = strndup(label, strcspn(label, ")]"))))
        return rbc_no_memory(err);
    char unit[RBC_UNIT_ROOM];
    rbc_unit_of_label(c->label, unit);
    rbc_unit_in_context(columns->table->header[column], unit);
    if (*unit != '\0')
        stpcpy(c->asked.unit, unit);
    /* A word such as `seats` converts to nothing, so the catalogue can have no other. */
    c->asked.is_label = *unit != '\0' && !rbc_unit_is_known(unit);
    return RBC_OK;
}

static rbc_status index_heading(rbc_columns *columns, int32_t i, rbc_error *err)
{
    const char *heading = columns->table->header[i];
    if (*heading == '\0')
        return RBC_OK;
    int32_t known = rbc_names_find_any_case(&columns->headings, heading);
    if (known < 0) {
        columns->of_heading[columns->headings.count] = i;
        return rbc_table_locate(columns->table, rbc_names_add(&columns->headings, heading, err),
                                err);
    }
    if (!rbc_reserve(columns->repeats, columns->repeat_room, columns->repeat_count + 1))
        return rbc_no_memory(err);
    columns->at[i].role = RBC_ROLE_IGNORED;
    if (!columns->at[i].is_hidden)
        columns->repeats[columns->repeat_count++] =
            (rbc_repeated_column){.first = columns->of_heading[known], .again = i};
    return RBC_OK;
}

static rbc_status refuse_role(const char *choice, rbc_error *err)
{
    rbc_error list = {""};
    for (rbc_role role = 0; role < RBC_ROLE_NONE; role++)
        if (rbc_role_name(role))
            rbc_error_set(&list, "%s%s%s", list.message, role > 0 ? ", " : "", rbc_role_name(role));
    return rbc_fail(err, RBC_ERR_INPUT,
                    "--column: '%.100s' is not ROLE=HEADING, with one of the roles %s", choice,
                    list.message);
}

static rbc_status obey(rbc_columns *columns, const rbc_table_form *form, const char *choice,
                       rbc_error *err)
{
    const char *heading;
    rbc_role role = rbc_role_of_choice(choice, &heading);
    if (role == RBC_ROLE_NONE)
        return refuse_role(choice, err);
    int32_t i = rbc_columns_find(columns, heading), number;
    if (i < 0 || !((form->roles | RBC_ROLE(SKIP) | RBC_ROLE(RESOURCE)) >> role & 1))
        return RBC_OK;
    RBC_TRY(rbc_names_intern(form->reached, choice, &number, err));
    if (role > RBC_ROLE_NAME && role < RBC_ROLE_TIER && columns->in_role[role] >= 0 &&
        columns->in_role[role] != i)
        return rbc_fail(err, RBC_ERR_INPUT, "--column: only one column can be the %s",
                        rbc_role_name(role));
    if (role < RBC_ROLE_TIER || !columns->at[i].is_chosen)
        rbc_columns_assign(columns, i, role);
    columns->at[i].is_chosen = true;
    return RBC_OK;
}

/* A resource's very name wins over a role, which wins over a name in another unit. */
static rbc_status recognise(rbc_columns *columns, const rbc_table_form *form, int32_t i,
                            rbc_heading *meaning, rbc_error *err)
{
    const char *heading = columns->table->header[i];
    rbc_column *c = &columns->at[i];
    rbc_side side;
    *meaning = (rbc_heading){RBC_ROLE_NONE, 0};
    if (c->role != RBC_ROLE_NONE && c->role != RBC_ROLE_RESOURCE)
        return RBC_OK;
    bool is_named = form->catalog && rbc_resource_named(form->catalog, heading, &side) >= 0;
    if (!is_named && c->role == RBC_ROLE_NONE)
        *meaning = rbc_heading_of(heading, form->roles);
    c->headed_as = meaning->role;
    if (!form->catalog || meaning->role != RBC_ROLE_NONE)
        return RBC_OK;
    RBC_TRY(rbc_asked_find(form->catalog, &columns->stems, heading, &c->asked, err));
    if (c->asked.is_ratio && form->roles & RBC_ROLE(COUNT))
        return rbc_table_fail(columns->table, err, RBC_ERR_INPUT,
                              "'%.100s' is a ratio, and no size of an item", heading);
    if (c->asked.resource >= 0)
        c->role = RBC_ROLE_RESOURCE;
    else if (c->role == RBC_ROLE_RESOURCE)
        return rbc_table_locate(columns->table, rbc_refuse_unknown(form->catalog, heading, err),
                                err);
    return RBC_OK;
}

/* An index only labels its rows, unless its name means something as a heading. A slip for a
 * resource is no label either. */
static void ignore_index(rbc_columns *columns, const rbc_table_form *form, int32_t i, rbc_role role)
{
    const rbc_catalog *catalog = form->catalog;
    const char *heading = columns->table->header[i];
    bool counts = role != RBC_ROLE_NONE && role != RBC_ROLE_NAME;
    if (role == RBC_ROLE_NONE && catalog)
        counts = rbc_text_columns_reason(&catalog->store->text, heading) ||
                 rbc_nearest_name(heading, catalog->resource_names, catalog->model.resources);
    else if (role == RBC_ROLE_NONE)
        counts = rbc_roles_in_doubt(heading) != NULL;
    if (columns->at[i].role == RBC_ROLE_NONE && !counts)
        columns->at[i].role = RBC_ROLE_IGNORED;
}

/* Each role that --column has left open goes to the heading with its lowest rank. */
static void claim_roles(rbc_columns *columns, const rbc_heading *meanings)
{
    int32_t best[RBC_ROLE_TIER];
    memset(best, -1, sizeof best);
    for (int32_t i = 0; i < columns->table->columns; i++) {
        rbc_role role = meanings[i].role;
        if (role < RBC_ROLE_TIER &&
            (best[role] < 0 || meanings[i].rank < meanings[best[role]].rank))
            best[role] = i;
    }
    /* R and pandas leave the first heading empty: for row names, or else for row numbers. */
    if (*columns->table->header[0] == '\0') {
        int32_t named = best[RBC_ROLE_NAME];
        columns->at[0].role = RBC_ROLE_IGNORED;
        if (named < 0 || meanings[named].rank == RBC_RANK_OF_PART_NUMBERS)
            best[RBC_ROLE_NAME] = 0;
    }
    for (rbc_role role = 0; role < RBC_ROLE_TIER; role++)
        if (columns->in_role[role] < 0 && best[role] >= 0)
            rbc_columns_assign(columns, best[role], role);
}

/* As `unit` after `size` or before a known resource, or `size unit` anywhere. */
static void find_unit_columns(rbc_columns *columns)
{
    const rbc_table *table = columns->table;
    for (int32_t i = 1; i < table->columns; i++) {
        int length = rbc_names_a_unit(table->header[i]);
        if (length < 0 || columns->at[i].role == RBC_ROLE_RESOURCE)
            continue;
        char heading[RBC_MAX_NAME + 1];
        *stpncpy(heading, table->header[i], length) = '\0';
        int32_t measured = length > 0 ? rbc_columns_find(columns, heading) : i - 1;
        if (length == 0 && i + 1 < table->columns && columns->at[i - 1].role != RBC_ROLE_RESOURCE &&
            columns->at[i + 1].role == RBC_ROLE_RESOURCE && !columns->at[i + 1].is_chosen)
            measured = i + 1;
        if (measured >= 0)
            columns->at[measured].unit_column = i;
    }
}

static rbc_status assign_roles(rbc_columns *columns, const rbc_table_form *form,
                               rbc_heading *meanings, rbc_error *err)
{
    rbc_table *table = columns->table;
    const rbc_read_options *options = rbc_source_options(table->source);
    const rbc_grid *grid = rbc_source_grid(table->source);
    for (int32_t i = 0; i < table->columns; i++) {
        bool is_hidden = grid && grid->hidden_columns && grid->hidden_columns[i];
        columns->at[i] = (rbc_column){.role = RBC_ROLE_NONE,
                                      .headed_as = RBC_ROLE_NONE,
                                      .is_hidden = is_hidden,
                                      .unit_column = -1,
                                      .number = -1,
                                      .asked.resource = -1};
        RBC_TRY(index_heading(columns, i, err));
        if (is_hidden && options->hidden == RBC_HIDDEN_SKIP)
            columns->at[i].role = RBC_ROLE_IGNORED;
    }
    for (int k = 0; k < options->columns.count; k++)
        RBC_TRY(obey(columns, form, options->columns.items[k], err));
    for (int32_t i = 0; i < table->columns; i++)
        RBC_TRY(recognise(columns, form, i, &meanings[i], err));
    for (int32_t k = 1; grid && k <= grid->index_columns; k++)
        ignore_index(columns, form, table->columns - k, meanings[table->columns - k].role);
    claim_roles(columns, meanings);
    find_unit_columns(columns);
    return RBC_OK;
}

rbc_status rbc_columns_init(rbc_columns *columns, rbc_table *table, const rbc_table_form *form,
                            rbc_error *err)
{
    size_t count = table->columns + 1, choices = rbc_source_options(table->source)->columns.count;
    *columns = (rbc_columns){.table = table,
                             .at = calloc(count, sizeof *columns->at),
                             .first = calloc(count, sizeof *columns->first),
                             .names = calloc(choices + 2, sizeof *columns->names),
                             .of_heading = calloc(count, sizeof *columns->of_heading)};
    memset(columns->in_role, -1, sizeof columns->in_role);
    rbc_heading *meanings = calloc(count, sizeof *meanings);
    rbc_status status =
        columns->at && columns->first && columns->names && columns->of_heading && meanings
            ? assign_roles(columns, form, meanings, err)
            : rbc_no_memory(err);
    free(meanings);
    return status;
}
