#include "rbc/io/csv/csv_writer.h"

#include "rbc/base/array.h"
#include "rbc/base/escape.h"
#include "rbc/base/names.h"
#include "rbc/base/text.h"
#include "rbc/io/reader/catalog_roles.h"
#include "rbc/io/table/columns.h"
#include "rbc/model/blend.h"
#include "rbc/model/extent.h"

#include <inttypes.h>

/* Which of the optional columns the catalogue fills. */
typedef struct {
    bool has[RBC_ROLE_EXCLUDES + 1];
    int64_t *breaks; /* rising, each once */
    size_t break_count, break_room;
} layout;

static bool fills(const rbc_catalog *catalog, int32_t j, rbc_role role)
{
    const rbc_rules *rules = rbc_rules_of(&catalog->model, j);
    rbc_extent extent = rbc_catalog_extent(catalog, j);
    rbc_share share = rbc_catalog_share_of(catalog, j);
    const bool filled[] = {true,
                           true,
                           extent.min.numerator > 0 || rbc_share_has_min(&share),
                           rbc_extent_has_max(&extent) || rbc_share_has_max(&share),
                           rules->setup != 0,
                           rules->pack != 1,
                           extent.min_order.numerator > !extent.is_divisible,
                           extent.owned.numerator > 0,
                           extent.is_divisible,
                           rules->required_count > 0,
                           rules->excluded_count > 0};
    return filled[role];
}

static int by_value(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static bool plan(layout *columns, const rbc_catalog *catalog)
{
    const rbc_model *model = &catalog->model;
    size_t count = 0;
    for (int32_t j = 0; j < model->components; j++) {
        const rbc_rules *rules = rbc_rules_of(model, j);
        for (rbc_role role = 0; role <= RBC_ROLE_EXCLUDES; role++)
            columns->has[role] |= fills(catalog, j, role);
        for (int32_t k = 0; k < rules->break_count; k++) {
            if (!rbc_reserve(columns->breaks, columns->break_room, count + 1))
                return false;
            columns->breaks[count++] = rules->breaks[k].from;
        }
    }
    if (count > 0)
        qsort(columns->breaks, count, sizeof *columns->breaks, by_value);
    for (size_t k = 0; k < count; k++)
        if (k == 0 || columns->breaks[k] != columns->breaks[columns->break_count - 1])
            columns->breaks[columns->break_count++] = columns->breaks[k];
    return true;
}

static rbc_status check_catalog(const rbc_catalog *catalog, rbc_error *err)
{
    if (catalog->origin)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "a table cannot hold maximisation, a constant, negative costs or negative "
                        "bounds; convert to .json");
    for (int32_t i = 0; i < catalog->model.resources; i++) {
        const char *name = catalog->resource_names[i];
        rbc_heading heading = rbc_heading_of(name, RBC_ROLES_UP_TO(DIVISIBLE) | RBC_ROLE(PER));
        bool is_alias = heading.rank > 0 && heading.role <= RBC_ROLE_PRICE;
        int64_t from;
        if ((heading.role != RBC_ROLE_NONE && !is_alias) ||
            RBC_IS_AMONG(name, "requires", "excludes") ||
            rbc_tier_of_heading(name, &from) == RBC_TIER_PRICED)
            return rbc_fail(err, RBC_ERR_INPUT,
                            "in a table, the resource '%.100s' would be a reserved column; rename "
                            "it, or convert to .json",
                            name);
    }
    for (int32_t j = 1; j < catalog->model.components; j++) {
        rbc_summary summary = rbc_summary_named(catalog->component_names[j]);
        if (summary == RBC_SUM || summary == RBC_MEAN)
            return rbc_fail(err, RBC_ERR_INPUT,
                            "in a table, the component '%.100s' would pass for a summary; rename "
                            "it, or convert to .json",
                            catalog->component_names[j]);
    }
    return RBC_OK;
}

static void write_amount(FILE *stream, rbc_number amount)
{
    char text[RBC_NUMBER_TEXT];
    fputc(',', stream);
    if (amount.numerator != 0)
        fputs(rbc_number_format_lasting(amount, text), stream);
}

static void write_price(FILE *stream, const rbc_catalog *catalog, rbc_wide scaled)
{
    char text[RBC_NUMBER_TEXT];
    fputs(rbc_number_format(rbc_catalog_price(catalog, scaled), text), stream);
}

static rbc_status write_links(FILE *stream, const rbc_catalog *catalog, const int32_t *others,
                              int32_t count, rbc_error *err)
{
    RBC_LOCAL(rbc_text_clear) rbc_text cell = {0};
    for (int32_t k = 0; k < count; k++) {
        const char *name = catalog->component_names[others[k]];
        if (strchr(name, '|'))
            return rbc_fail(err, RBC_ERR_INPUT,
                            "a rule in a table cannot name '%.100s', which holds a '|'; rename "
                            "it, or convert to .json",
                            name);
        rbc_text_add(&cell, k > 0 ? "|" : "");
        rbc_text_add(&cell, name);
    }
    rbc_write_escaped(stream, RBC_ESCAPE_CSV, rbc_text_string(&cell));
    return cell.failed ? rbc_no_memory(err) : RBC_OK;
}

static rbc_status write_optional(FILE *stream, const rbc_catalog *catalog, int32_t j, rbc_role role,
                                 rbc_error *err)
{
    const rbc_model *model = &catalog->model;
    const rbc_rules *rules = rbc_rules_of(model, j);
    if (role == RBC_ROLE_REQUIRES)
        return write_links(stream, catalog, rules->required, rules->required_count, err);
    if (role == RBC_ROLE_EXCLUDES)
        return write_links(stream, catalog, rules->excluded, rules->excluded_count, err);
    rbc_extent extent = rbc_catalog_extent(catalog, j);
    char text[RBC_NUMBER_TEXT];
    if (role == RBC_ROLE_SETUP)
        write_price(stream, catalog, rules->setup);
    else if (role == RBC_ROLE_PACK)
        fprintf(stream, "%" PRId64, rules->pack);
    else if (role == RBC_ROLE_DIVISIBLE)
        fputs("yes", stream);
    else if (role == RBC_ROLE_MIN || role == RBC_ROLE_MAX)
        fputs(rbc_bound_format(catalog, j, role == RBC_ROLE_MAX, text), stream);
    else
        fputs(
            rbc_number_format_lasting(role == RBC_ROLE_OWN ? extent.owned : extent.min_order, text),
            stream);
    return RBC_OK;
}

static rbc_status write_component(FILE *stream, const rbc_catalog *catalog, const layout *columns,
                                  int32_t j, rbc_error *err)
{
    const rbc_model *model = &catalog->model;
    rbc_write_escaped(stream, RBC_ESCAPE_CSV, catalog->component_names[j]);
    fputc(',', stream);
    write_price(stream, catalog, model->price[j]);
    for (int32_t i = 0, k = model->start[j]; i < model->resources; i++) {
        bool listed = k < model->start[j + 1] && model->resource[k] == i;
        write_amount(stream, listed ? rbc_catalog_amount(catalog, k++) : rbc_number_whole(0));
    }
    for (rbc_role role = RBC_ROLE_MIN; role <= RBC_ROLE_EXCLUDES; role++) {
        if (columns->has[role])
            fputc(',', stream);
        if (fills(catalog, j, role))
            RBC_TRY(write_optional(stream, catalog, j, role, err));
    }
    const rbc_rules *rules = rbc_rules_of(model, j);
    for (size_t column = 0, k = 0; column < columns->break_count; column++) {
        fputc(',', stream);
        if (k < (size_t)rules->break_count && rules->breaks[k].from == columns->breaks[column])
            write_price(stream, catalog, rules->breaks[k++].price);
    }
    fputc('\n', stream);
    return RBC_OK;
}

static void write_header(FILE *stream, const rbc_catalog *catalog, const layout *columns)
{
    fputs("name,price", stream);
    for (int32_t i = 0; i < catalog->model.resources; i++) {
        fputc(',', stream);
        rbc_write_escaped(stream, RBC_ESCAPE_CSV, catalog->resource_names[i]);
    }
    for (rbc_role role = RBC_ROLE_MIN; role <= RBC_ROLE_EXCLUDES; role++)
        if (columns->has[role])
            fprintf(stream, ",%s", rbc_role_name(role));
    for (size_t k = 0; k < columns->break_count; k++)
        fprintf(stream, ",price@%" PRId64, columns->breaks[k]);
    fputc('\n', stream);
}

static void write_units(FILE *stream, const rbc_catalog *catalog, const layout *columns)
{
    bool has_units = false;
    for (int32_t i = 0; i < catalog->model.resources; i++)
        has_units |= rbc_catalog_unit(catalog, i).unit[0] != '\0';
    if (!has_units)
        return;
    fputc(',', stream);
    for (int32_t i = 0; i < catalog->model.resources; i++) {
        rbc_stated_unit measure = rbc_catalog_unit(catalog, i);
        fputc(',', stream);
        rbc_write_escaped(stream, RBC_ESCAPE_CSV, measure.unit);
    }
    for (rbc_role role = RBC_ROLE_MIN; role <= RBC_ROLE_EXCLUDES; role++)
        fputs(columns->has[role] ? "," : "", stream);
    for (size_t k = 0; k < columns->break_count; k++)
        fputc(',', stream);
    fputc('\n', stream);
}

rbc_status rbc_csv_write_catalog(FILE *stream, const rbc_catalog *catalog, rbc_error *err)
{
    layout columns = {0};
    rbc_status status = check_catalog(catalog, err);
    if (status == RBC_OK && !plan(&columns, catalog))
        status = rbc_no_memory(err);
    if (status == RBC_OK) {
        write_header(stream, catalog, &columns);
        write_units(stream, catalog, &columns);
    }
    for (int32_t j = 0; status == RBC_OK && j < catalog->model.components; j++)
        status = write_component(stream, catalog, &columns, j, err);
    free(columns.breaks);
    return status;
}

static rbc_status temporary_file_failed(rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_IO, "cannot keep the demands in a temporary file");
}

rbc_status rbc_csv_demands_open(rbc_csv_demands *table, const rbc_catalog *catalog, rbc_error *err)
{
    size_t room = catalog->model.resources + 1;
    *table = (rbc_csv_demands){.catalog = catalog,
                               .rows = tmpfile(),
                               .has_column = calloc(room, sizeof *table->has_column),
                               .has_slip = calloc(room, sizeof *table->has_slip)};
    if (!table->has_column || !table->has_slip)
        return rbc_no_memory(err);
    RBC_TRY(rbc_sign_notes_init(&table->signs, catalog, err));
    return table->rows ? RBC_OK : temporary_file_failed(err);
}

static void add_column(rbc_csv_demands *table, rbc_ratio column)
{
    for (int32_t k = 0; column.per >= 0 && k < table->limit_count; k++) {
        const rbc_ratio *known = &table->limited[k];
        if (known->resource == column.resource && known->per == column.per &&
            known->side == column.side)
            return;
    }
    if (rbc_reserve(table->limited, table->limit_room, table->limit_count + 1))
        table->limited[table->limit_count++] = column;
    else
        table->lacks_memory = true;
}

/* NULL for an empty cell. */
static const rbc_number *limit_under(const rbc_ratio *column, const rbc_demand *demand)
{
    if (column->per < 0)
        return rbc_demand_limits(demand, column->resource) ? &demand->at_most[column->resource]
                                                           : NULL;
    const rbc_ratio *ratio = rbc_demand_ratio(demand, column);
    return ratio ? &ratio->value : NULL;
}

/* A waiting row is its number of limit cells, and then its text, which ends with a NUL. */
void rbc_csv_demands_add(rbc_csv_demands *table, const rbc_demand *demand)
{
    int32_t resources = table->catalog->model.resources;
    for (int32_t i = 0; i < resources; i++) {
        table->has_slip[i] |= rbc_sign_is_slip(&table->signs, demand, i, RBC_AT_LEAST, NULL) ||
                              rbc_sign_is_slip(&table->signs, demand, i, RBC_AT_MOST, NULL);
        if (rbc_demand_limits(demand, i) && !table->has_column[i]) {
            table->has_column[i] = true;
            add_column(table, (rbc_ratio){i, -1, .side = RBC_AT_MOST});
        }
    }
    for (int32_t k = 0; k < demand->ratio_count; k++)
        add_column(table, demand->ratios[k]);
    fwrite(&table->limit_count, sizeof table->limit_count, 1, table->rows);
    rbc_write_escaped(table->rows, RBC_ESCAPE_CSV, demand->name);
    for (int32_t i = 0; i < resources; i++)
        write_amount(table->rows, demand->amounts[i]);
    for (int32_t k = 0; k < table->limit_count; k++) {
        char text[RBC_NUMBER_TEXT];
        fputc(',', table->rows);
        const rbc_number *limit = limit_under(&table->limited[k], demand);
        if (limit)
            fputs(rbc_number_format_lasting(*limit, text), table->rows);
    }
    fputc('\0', table->rows);
}

static rbc_status write_heading(FILE *stream, const rbc_catalog *catalog, rbc_ratio column,
                                rbc_error *err)
{
    static const char *const signs[] = {"", [RBC_AT_LEAST] = ">=", [RBC_AT_MOST] = "<="};
    const char *const *names = catalog->resource_names;
    char heading[2 * (size_t)RBC_MAX_NAME + sizeof "/<="];
    snprintf(heading, sizeof heading, "%s%s%s%s", names[column.resource], column.per < 0 ? "" : "/",
             column.per < 0 ? "" : names[column.per], signs[column.side]);
    if (column.side != RBC_NO_SIDE && rbc_catalog_find_resource(catalog, heading) >= 0)
        return rbc_fail(err, RBC_ERR_INPUT,
                        "in a table, the resource '%.100s' would hide a limit; rename it, or "
                        "convert to .json",
                        heading);
    fputc(',', stream);
    rbc_write_escaped(stream, RBC_ESCAPE_CSV, heading);
    return RBC_OK;
}

static rbc_status write_demand_header(const rbc_csv_demands *table, FILE *stream, rbc_error *err)
{
    fputs("name", stream);
    for (int32_t i = 0; i < table->catalog->model.resources; i++) {
        rbc_side side = table->has_slip[i] ? RBC_AT_LEAST : RBC_NO_SIDE;
        RBC_TRY(write_heading(stream, table->catalog, (rbc_ratio){i, -1, .side = side}, err));
    }
    for (int32_t k = 0; k < table->limit_count; k++)
        RBC_TRY(write_heading(stream, table->catalog, table->limited[k], err));
    fputc('\n', stream);
    return RBC_OK;
}

rbc_status rbc_csv_demands_write(rbc_csv_demands *table, FILE *stream, rbc_error *err)
{
    if (table->lacks_memory)
        return rbc_no_memory(err);
    if (ferror(table->rows) || fseek(table->rows, 0, SEEK_SET) != 0)
        return temporary_file_failed(err);
    RBC_TRY(write_demand_header(table, stream, err));
    int32_t cells;
    while (fread(&cells, sizeof cells, 1, table->rows) == 1) {
        for (int byte; (byte = getc_unlocked(table->rows)) > 0;)
            putc_unlocked(byte, stream);
        for (; cells < table->limit_count; cells++)
            fputc(',', stream);
        fputc('\n', stream);
    }
    return ferror(table->rows) ? temporary_file_failed(err) : RBC_OK;
}

void rbc_csv_demands_close(rbc_csv_demands *table)
{
    if (table->rows)
        fclose(table->rows);
    free(table->limited);
    free(table->has_column);
    free(table->has_slip);
    rbc_sign_notes_clear(&table->signs);
    *table = (rbc_csv_demands){0};
}
