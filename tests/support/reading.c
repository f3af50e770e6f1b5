#include "tests/support/reading.h"

#include "engine/api/load.h"

#include <check.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

char heard[2048];
static char said[8192];

static void hear(void *context, const char *note)
{
    (void)context;
    snprintf(heard + strlen(heard), sizeof heard - strlen(heard), "%s\n", note);
}

const rbc_read_options *listening(rbc_decimal decimal)
{
    static rbc_read_options options = {.notes.write = hear};
    options.decimal = decimal;
    heard[0] = '\0';
    return &options;
}

RBC_PRINTF(1) static void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(said + strlen(said), sizeof said - strlen(said), format, arguments);
    va_end(arguments);
}

static void say_number(const char *before, const char *between, rbc_number number)
{
    char text[RBC_NUMBER_TEXT];
    say(" %s%s%s", before, between, rbc_number_format(number, text));
}

static void say_rules(const rbc_catalog *catalog, const rbc_rules *rules)
{
    if (rules->setup != 0)
        say_number("setup", " ", rbc_catalog_price(catalog, rules->setup));
    if (rules->pack != 1)
        say_number("pack", " ", rbc_number_whole(rules->pack));
    for (int32_t k = 0; k < rules->required_count; k++)
        say(" requires %s", catalog->component_names[rules->required[k]]);
    for (int32_t k = 0; k < rules->excluded_count; k++)
        say(" excludes %s", catalog->component_names[rules->excluded[k]]);
    for (int32_t k = 0; k < rules->break_count; k++) {
        say_number("from", " ", rbc_number_whole(rules->breaks[k].from));
        say_number("at", " ", rbc_catalog_price(catalog, rules->breaks[k].price));
    }
}

const char *describe_catalog(const rbc_catalog *catalog)
{
    const rbc_model *model = &catalog->model;
    said[0] = '\0';
    for (int32_t j = 0; j < model->components; j++) {
        say("%s%s", j > 0 ? "; " : "", catalog->component_names[j]);
        say_number("", "", rbc_catalog_price(catalog, model->price[j]));
        for (int32_t k = model->start[j]; k < model->start[j + 1]; k++)
            say_number(catalog->resource_names[model->resource[k]], "=",
                       rbc_catalog_amount(catalog, k));
        if (model->min[j] != 0)
            say_number("min", " ", rbc_number_whole(model->min[j]));
        if (model->max[j] != RBC_UNLIMITED)
            say_number("max", " ", rbc_number_whole(model->max[j]));
        if (model->rules)
            say_rules(catalog, &model->rules[j]);
    }
    return said;
}

const char *describe_demands(const rbc_catalog *catalog, rbc_demand_stream *stream)
{
    rbc_demand *demand;
    rbc_error err;
    ck_assert_int_eq(rbc_demand_create(catalog, &demand, NULL), RBC_OK);
    said[0] = '\0';
    bool found;
    rbc_status status;
    while ((status = rbc_demand_stream_next(stream, demand, &found, &err)) == RBC_OK && found) {
        say("%s%s", *said ? "; " : "", demand->name);
        for (int32_t i = 0; i < catalog->model.resources; i++)
            if (demand->amounts[i].numerator != 0)
                say_number(catalog->resource_names[i], "=", demand->amounts[i]);
    }
    if (status != RBC_OK)
        say("%s%s", *said ? "; " : "", err.message);
    rbc_demand_destroy(demand);
    rbc_demand_stream_close(stream);
    return said;
}

static const char *say_error(const rbc_error *err)
{
    said[0] = '\0';
    say("%s", err->message);
    return said;
}

static rbc_catalog *load(const char *file, const char *bytes, size_t size, rbc_decimal decimal,
                         rbc_error *err)
{
    rbc_source *source;
    rbc_catalog *catalog = NULL;
    if (rbc_source_from_memory(file, bytes, size, listening(decimal), &source, err) == RBC_OK)
        rbc_input_read(source, &catalog, err);
    return catalog;
}

rbc_catalog *catalog_from(const char *file, const char *text)
{
    rbc_error err;
    rbc_catalog *catalog = load(file, text, strlen(text), RBC_DECIMAL_AUTO, &err);
    ck_assert_msg(catalog, "%s", err.message);
    return catalog;
}

const char *read_bytes(const char *file, const char *bytes, size_t size, rbc_decimal decimal)
{
    rbc_error err;
    rbc_catalog *catalog = load(file, bytes, size, decimal, &err);
    const char *result = catalog ? describe_catalog(catalog) : say_error(&err);
    rbc_catalog_destroy(catalog);
    return result;
}

const char *read_catalog(const char *file, const char *text)
{
    return read_bytes(file, text, strlen(text), RBC_DECIMAL_AUTO);
}

const char *read_demands(const rbc_catalog *catalog, const char *file, const char *text)
{
    rbc_error err;
    rbc_source *source;
    rbc_demand_stream *stream;
    if (rbc_source_from_memory(file, text, strlen(text), listening(RBC_DECIMAL_AUTO), &source,
                               &err) != RBC_OK ||
        rbc_demand_stream_from(catalog, source, &stream, &err) != RBC_OK)
        return say_error(&err);
    return describe_demands(catalog, stream);
}

void check_case(const reading_case *c, const char *result)
{
    size_t length = strlen(c->expected);
    bool open = length >= 3 && strcmp(c->expected + length - 3, "...") == 0;
    ck_assert_msg(strncmp(result, c->expected, open ? length - 3 : length + 1) == 0,
                  "got \"%s\", not \"%s\"", result, c->expected);
    ck_assert_msg(c->note ? strstr(heard, c->note) != NULL : *heard == '\0',
                  "\"%s\" came with the notes \"%s\"", result, heard);
}
