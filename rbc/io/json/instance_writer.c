#include "rbc/io/json/instance_writer.h"

#include "rbc/base/escape.h"
#include "rbc/base/names.h"
#include "rbc/io/json/instance.h"
#include "rbc/model/extent.h"

#include <inttypes.h>
#include <string.h>

/* What a double would not keep is written as a string, for the sake of other JSON readers. */
static void write_number_text(FILE *stream, const char *text)
{
    bool plain = strlen(text) <= 15 && !strpbrk(text, "/%");
    fprintf(stream, plain ? "%s" : "\"%s\"", text);
}

static void write_text_member(FILE *stream, const char *key, const char *number)
{
    fprintf(stream, ", \"%s\": ", key);
    write_number_text(stream, number);
}

static void write_member(FILE *stream, const char *key, rbc_number value)
{
    char text[RBC_NUMBER_TEXT];
    write_text_member(stream, key, rbc_number_format(value, text));
}

static void write_amount(FILE *stream, const char *resource, rbc_number amount)
{
    char text[RBC_NUMBER_TEXT];
    rbc_write_escaped(stream, RBC_ESCAPE_JSON, resource);
    fputs(": ", stream);
    write_number_text(stream, rbc_number_format_lasting(amount, text));
}

static void write_amounts(FILE *stream, const rbc_catalog *catalog, int32_t j, int sign)
{
    const rbc_model *model = &catalog->model;
    bool any = false;
    for (int32_t k = model->start[j]; k < model->start[j + 1]; k++) {
        rbc_number amount = rbc_catalog_amount(catalog, k);
        amount.numerator *= sign;
        if (amount.numerator < 0)
            continue;
        fputs(any ? ", " : sign > 0 ? ", \"provides\": {" : ", \"consumes\": {", stream);
        write_amount(stream, catalog->resource_names[model->resource[k]], amount);
        any = true;
    }
    if (any)
        fputc('}', stream);
}

static void write_links(FILE *stream, const rbc_catalog *catalog, const char *key,
                        const int32_t *others, int32_t count)
{
    if (count == 0)
        return;
    fprintf(stream, ", \"%s\": [", key);
    for (int32_t k = 0; k < count; k++) {
        rbc_write_escaped(stream, RBC_ESCAPE_JSON, catalog->component_names[others[k]]);
        fputs(k + 1 < count ? ", " : "]", stream);
    }
}

static void write_rules(FILE *stream, const rbc_catalog *catalog, const rbc_rules *rules)
{
    write_links(stream, catalog, "requires", rules->required, rules->required_count);
    write_links(stream, catalog, "excludes", rules->excluded, rules->excluded_count);
    if (rules->setup != 0)
        write_member(stream, "setup", rbc_catalog_price(catalog, rules->setup));
    if (rules->pack != 1)
        write_member(stream, "pack", rbc_number_whole(rules->pack));
    for (int32_t k = 0; k < rules->break_count; k++) {
        char text[RBC_NUMBER_TEXT];
        fprintf(stream, "%s\"%" PRId64 "\": ", k ? ", " : ", \"price_breaks\": {",
                rules->breaks[k].from);
        rbc_number price = rbc_catalog_price(catalog, rules->breaks[k].price);
        write_number_text(stream, rbc_number_format(price, text));
    }
    if (rules->break_count > 0)
        fputc('}', stream);
}

static void write_extent(FILE *stream, const rbc_catalog *catalog, int32_t j)
{
    rbc_extent extent = rbc_catalog_extent(catalog, j);
    char text[RBC_NUMBER_TEXT];
    if (extent.is_divisible)
        fputs(", \"divisible\": true", stream);
    if (*rbc_bound_format(catalog, j, false, text))
        write_text_member(stream, "min", text);
    if (*rbc_bound_format(catalog, j, true, text))
        write_text_member(stream, "max", text);
    if (extent.min_order.numerator > !extent.is_divisible)
        write_text_member(stream, "min_order", rbc_number_format_lasting(extent.min_order, text));
    if (extent.owned.numerator > 0)
        write_text_member(stream, "own", rbc_number_format_lasting(extent.owned, text));
}

static void write_component(FILE *stream, const rbc_catalog *catalog, int32_t j)
{
    const rbc_model *model = &catalog->model;
    fputs("    {\"name\": ", stream);
    rbc_write_escaped(stream, RBC_ESCAPE_JSON, catalog->component_names[j]);
    write_member(stream, "price", rbc_catalog_price(catalog, model->price[j]));
    write_amounts(stream, catalog, j, 1);
    write_amounts(stream, catalog, j, -1);
    write_extent(stream, catalog, j);
    if (model->rules)
        write_rules(stream, catalog, &model->rules[j]);
    if (catalog->origin && catalog->origin->offset[j] != 0)
        write_member(stream, "offset", rbc_number_whole(catalog->origin->offset[j]));
    if (catalog->origin && catalog->origin->mirrored[j])
        fputs(", \"mirrored\": true", stream);
    fputs(j + 1 < model->components ? "},\n" : "}\n", stream);
}

static void write_units(FILE *stream, const rbc_catalog *catalog)
{
    bool any = false;
    for (int32_t i = 0; i < catalog->model.resources; i++) {
        rbc_stated_unit measure = rbc_catalog_unit(catalog, i);
        if (measure.unit[0] == '\0')
            continue;
        fputs(any ? ", " : "  \"units\": {", stream);
        rbc_write_escaped(stream, RBC_ESCAPE_JSON, catalog->resource_names[i]);
        fputs(": ", stream);
        rbc_write_escaped(stream, RBC_ESCAPE_JSON,
                          measure.is_percentage ? RBC_PERCENTAGE_UNIT : measure.unit);
        any = true;
    }
    if (any)
        fputs("},\n", stream);
}

void rbc_instance_write_catalog(FILE *stream, const rbc_catalog *catalog)
{
    fputs("{\n  \"format\": 1,\n", stream);
    if (catalog->origin) {
        fprintf(stream, "  \"objective\": {\"maximize\": %s",
                catalog->origin->maximizing ? "true" : "false");
        write_member(stream, "constant", catalog->origin->constant);
        fputs("},\n", stream);
    }
    fputs("  \"resources\": [", stream);
    for (int32_t i = 0; i < catalog->model.resources; i++) {
        fputs(i > 0 ? ", " : "", stream);
        rbc_write_escaped(stream, RBC_ESCAPE_JSON, catalog->resource_names[i]);
    }
    fputs("],\n", stream);
    write_units(stream, catalog);
    fputs("  \"components\": [\n", stream);
    for (int32_t j = 0; j < catalog->model.components; j++)
        write_component(stream, catalog, j);
    fputs("  ],\n  \"demands\": [", stream);
}

/* `separator` is what goes before the next member of the object. */
static void write_ratios(FILE *stream, const rbc_demand *demand, rbc_side side,
                         const char **separator)
{
    const char *const *names = demand->catalog->resource_names;
    for (int32_t k = 0; k < demand->ratio_count; k++) {
        const rbc_ratio *ratio = &demand->ratios[k];
        char name[2 * RBC_MAX_NAME + 2];
        if (ratio->side != side)
            continue;
        snprintf(name, sizeof name, "%s/%s", names[ratio->resource], names[ratio->per]);
        fputs(*separator, stream);
        write_amount(stream, name, ratio->value);
        *separator = ", ";
    }
}

static void write_limits(FILE *stream, const rbc_demand *demand)
{
    const char *opening = ", \"at_most\": {", *separator = opening;
    for (int32_t i = 0, written = 0; written < demand->limit_count; i++) {
        if (!rbc_demand_limits(demand, i))
            continue;
        fputs(separator, stream);
        separator = ", ";
        written++;
        write_amount(stream, demand->catalog->resource_names[i], demand->at_most[i]);
    }
    write_ratios(stream, demand, RBC_AT_MOST, &separator);
    if (separator != opening)
        fputc('}', stream);
}

void rbc_instance_write_demand(FILE *stream, const rbc_demand *demand, bool first)
{
    fputs(first ? "\n    {" : ",\n    {", stream);
    if (demand->name[0] != '\0') {
        fputs("\"name\": ", stream);
        rbc_write_escaped(stream, RBC_ESCAPE_JSON, demand->name);
        fputs(", ", stream);
    }
    fputs("\"needs\": {", stream);
    const char *separator = "";
    for (int32_t i = 0; i < demand->catalog->model.resources; i++) {
        if (demand->amounts[i].numerator == 0)
            continue;
        fputs(separator, stream);
        write_amount(stream, demand->catalog->resource_names[i], demand->amounts[i]);
        separator = ", ";
    }
    write_ratios(stream, demand, RBC_AT_LEAST, &separator);
    fputc('}', stream);
    write_limits(stream, demand);
    fputc('}', stream);
}

void rbc_instance_write_end(FILE *stream)
{
    fputs("\n  ]\n}\n", stream);
}
