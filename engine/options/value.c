/* Reads the value of an option into its field. */
#include "engine/options/options.h"

#include "rbc/base/array.h"
#include "rbc/base/names.h"

#include <assert.h>

/* The place of `value` in "a|b|c", or -1. */
static int find_choice(const char *choices, const char *value)
{
    for (int place = 0;; place++) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(value) && strncmp(choices, value, length) == 0)
            return place;
        if (!choices[length])
            return -1;
        choices += length + 1;
    }
}

static rbc_status store_choice(const rbc_option *option, const char *text, int *field,
                               rbc_error *err)
{
    int place = text ? find_choice(option->value, text) : 0;
    if (place < 0)
        return rbc_fail(err, RBC_ERR_INPUT, "'%s' is not one of %s", text, option->value);
    *field = text ? (int)option->min + place : (int)option->none;
    return RBC_OK;
}

static rbc_status store_switch(const char *text, bool *field, rbc_error *err)
{
    int place = text ? find_choice("false|true", text) : 0;
    if (place < 0)
        return rbc_fail(err, RBC_ERR_INPUT, "'%s' is neither true nor false", text);
    *field = place;
    return RBC_OK;
}

static const char *after_blanks(const char *text)
{
    return text + strspn(text, " \t\n\v\f\r");
}

static rbc_status parse_integer(const rbc_option *option, const char *text, int64_t *value,
                                rbc_error *err)
{
    int64_t min = (int64_t)option->min, max = option->max > 0 ? (int64_t)option->max : INT64_MAX;
    rbc_number number;
    if (rbc_number_parse(after_blanks(text), &number, NULL) != RBC_OK || number.denominator != 1 ||
        number.numerator < min || number.numerator > max)
        return rbc_fail(err, RBC_ERR_INPUT, "'%s' is not a whole number from %lld to %lld", text,
                        (long long)min, (long long)max);
    *value = (int64_t)number.numerator;
    return RBC_OK;
}

static rbc_status refuse_real(const rbc_option *option, const char *text, rbc_error *err)
{
    if (option->max == 0)
        return rbc_fail(err, RBC_ERR_RANGE, "'%s' is less than %.15g", text, option->min);
    return rbc_fail(err, RBC_ERR_RANGE, "'%s' is not from %.15g to %.15g", text, option->min,
                    option->max);
}

/* A real need not be exact, so it may have more digits than an rbc_number holds. */
static rbc_status parse_real(const rbc_option *option, const char *text, double *value,
                             rbc_error *err)
{
    double real;
    if (!rbc_double_parse(text, &real)) {
        rbc_number fraction;
        rbc_status status = rbc_number_parse(after_blanks(text), &fraction, err);
        if (status != RBC_OK)
            return status;
        real = rbc_number_to_double(fraction);
    }
    if (real < option->min || (option->max > 0 && real > option->max))
        return refuse_real(option, text, err);
    *value = real;
    return RBC_OK;
}

static rbc_status store_integer(const rbc_option *option, const char *text, int64_t *field,
                                rbc_error *err)
{
    if (text)
        return parse_integer(option, text, field, err);
    *field = option->none;
    return RBC_OK;
}

static rbc_status store_real(const rbc_option *option, const char *text, double *field,
                             rbc_error *err)
{
    if (text)
        return parse_real(option, text, field, err);
    *field = 0;
    return RBC_OK;
}

static rbc_status add_to_list(const rbc_option *option, const char *text, size_t length,
                              rbc_number_list *list, rbc_error *err)
{
    if (list->count == RBC_LIST_ROOM)
        return rbc_fail(err, RBC_ERR_RANGE, "a list holds at most %d numbers", RBC_LIST_ROOM);
    char *item = strndup(text, length);
    if (!item)
        return rbc_no_memory(err);
    int place = list->count++;
    rbc_status status = option->type == RBC_OPTION_INTEGERS
                            ? parse_integer(option, item, &list->integers[place], err)
                            : parse_real(option, item, &list->reals[place], err);
    free(item);
    return status;
}

static rbc_status store_list(const rbc_option *option, const char *text, rbc_number_list *field,
                             rbc_error *err)
{
    rbc_number_list list = {0};
    while (text) {
        size_t length = strcspn(text, ",");
        rbc_status status = add_to_list(option, text, length, &list, err);
        if (status != RBC_OK)
            return status;
        text = text[length] ? text + length + 1 : NULL;
    }
    *field = list;
    return RBC_OK;
}

static rbc_status parse_money(const char *text, rbc_number *number, rbc_error *err)
{
    rbc_status status = rbc_number_parse(text, number, err);
    if (status == RBC_OK && (number->numerator < 0 || strchr(text, '/')))
        return rbc_fail(err, RBC_ERR_INPUT, "'%s' is not a decimal of 0 or more", text);
    return status;
}

static rbc_status store_money(const char *text, rbc_number *field, rbc_error *err)
{
    rbc_number money = rbc_number_whole(-1);
    rbc_status status = text ? parse_money(text, &money, err) : RBC_OK;
    if (status == RBC_OK)
        *field = money;
    return status;
}

static rbc_status store_texts(const char *text, rbc_strings *field, rbc_error *err)
{
    const char **items = (const char **)field->items;
    if (!text) {
        free(items);
        *field = (rbc_strings){0};
        return RBC_OK;
    }
    if (!(items = realloc(items, (field->count + 1) * sizeof *items)))
        return rbc_no_memory(err);
    items[field->count++] = text;
    field->items = items;
    return RBC_OK;
}

static rbc_status store_resource(const rbc_catalog *catalog, const char *text, int32_t *field,
                                 rbc_error *err)
{
    int32_t index = -1;
    rbc_status status = text ? rbc_catalog_match_resource(catalog, text, &index, err) : RBC_OK;
    if (status == RBC_OK)
        *field = index;
    return status;
}

/* Splits NAME=VALUE at its last '='. `*name` is the caller's to free. */
static rbc_status split_assignment(const char *text, char **name, const char **value,
                                   rbc_error *err)
{
    const char *equals = strrchr(text, '=');
    *name = NULL;
    if (!equals)
        return rbc_fail(err, RBC_ERR_INPUT, "'%s' is not of the form NAME=VALUE", text);
    *name = strndup(text, equals - text);
    *value = equals + 1;
    return *name ? RBC_OK : rbc_no_memory(err);
}

static rbc_status parse_edit(const rbc_catalog *catalog, const char *text, bool is_price,
                             rbc_edit *edit, rbc_error *err)
{
    char *name;
    const char *value;
    rbc_status status = split_assignment(text, &name, &value, err);
    if (status == RBC_OK)
        status = rbc_catalog_match_component(catalog, name, &edit->component, err);
    free(name);
    if (status != RBC_OK)
        return status;
    if (is_price)
        return parse_money(value, &edit->value, err);
    int64_t count = 0;
    status = parse_integer(&(rbc_option){.max = RBC_MAX_COUNT}, value, &count, err);
    edit->value = rbc_number_whole(count);
    return status;
}

static rbc_status store_edit(const rbc_catalog *catalog, const char *text, bool is_price,
                             rbc_edits *edits, rbc_error *err)
{
    if (!text) {
        free(edits->items);
        *edits = (rbc_edits){0};
        return RBC_OK;
    }
    if (!rbc_reserve(edits->items, edits->room, edits->count + 1))
        return rbc_no_memory(err);
    rbc_status status = parse_edit(catalog, text, is_price, &edits->items[edits->count], err);
    if (status == RBC_OK)
        edits->count++;
    return status;
}

bool rbc_pattern_covers(const rbc_catalog *catalog, const char *pattern, int32_t component)
{
    if (!rbc_wildcards_match(pattern, catalog->component_names[component], false))
        return false;
    int32_t named = rbc_catalog_find_component(catalog, pattern);
    return named < 0 || named == component;
}

bool rbc_pattern_covers_resource(const rbc_catalog *catalog, const char *pattern, int32_t resource)
{
    if (!rbc_wildcards_match(pattern, catalog->resource_names[resource], false))
        return false;
    int32_t named = rbc_catalog_find_resource(catalog, pattern);
    return named < 0 || named == resource;
}

/* A pattern that covers nothing is most likely a slip, which would go unseen. */
static rbc_status check_pattern(const rbc_catalog *catalog, bool of_resources, const char **pattern,
                                rbc_error *err)
{
    const char *const *names = of_resources ? catalog->resource_names : catalog->component_names;
    int32_t count = of_resources ? catalog->model.resources : catalog->model.components, index;
    if (!strpbrk(*pattern, "*?")) {
        rbc_status status = of_resources
                                ? rbc_catalog_match_resource(catalog, *pattern, &index, err)
                                : rbc_catalog_match_component(catalog, *pattern, &index, err);
        if (status == RBC_OK)
            *pattern = names[index];
        return status;
    }
    for (index = 0; index < count; index++)
        if (rbc_wildcards_match(*pattern, names[index], false))
            return RBC_OK;
    return rbc_fail(err, RBC_ERR_INPUT, "no %s matches '%s'",
                    of_resources ? "resource" : "component", *pattern);
}

static rbc_status store_pattern(const rbc_catalog *catalog, bool of_resources, const char *text,
                                rbc_patterns *patterns, rbc_error *err)
{
    if (!text) {
        free(patterns->items);
        *patterns = (rbc_patterns){0};
        return RBC_OK;
    }
    rbc_status status = check_pattern(catalog, of_resources, &text, err);
    if (status != RBC_OK)
        return status;
    if (!rbc_reserve(patterns->items, patterns->room, patterns->count + 1))
        return rbc_no_memory(err);
    patterns->items[patterns->count++] = text;
    return RBC_OK;
}

rbc_status rbc_option_parse(const rbc_option *row, const char *text, rbc_options *options,
                            rbc_error *err)
{
    assert(row->offset > 0);
    void *field = (char *)options + row->offset;
    const rbc_catalog *catalog = options->catalog;
    if (!text)
        text = row->initial;
    if (text && !catalog && row->type >= RBC_OPTION_RESOURCE)
        return RBC_OK;
    switch (row->type) {
    case RBC_OPTION_SWITCH:
        return store_switch(text, field, err);
    case RBC_OPTION_CHOICE:
        return store_choice(row, text, field, err);
    case RBC_OPTION_INTEGER:
        return store_integer(row, text, field, err);
    case RBC_OPTION_REAL:
        return store_real(row, text, field, err);
    case RBC_OPTION_INTEGERS:
    case RBC_OPTION_REALS:
        return store_list(row, text, field, err);
    case RBC_OPTION_MONEY:
        return store_money(text, field, err);
    case RBC_OPTION_TEXT:
    case RBC_OPTION_INPUT:
    case RBC_OPTION_OUTPUT:
        *(const char **)field = text;
        return RBC_OK;
    case RBC_OPTION_TEXTS:
        return store_texts(text, field, err);
    case RBC_OPTION_RESOURCE:
        return store_resource(catalog, text, field, err);
    case RBC_OPTION_PATTERNS:
    case RBC_OPTION_RESOURCE_PATTERNS:
        return store_pattern(catalog, row->type == RBC_OPTION_RESOURCE_PATTERNS, text, field, err);
    case RBC_OPTION_COUNTS:
    case RBC_OPTION_PRICES:
        return store_edit(catalog, text, row->type == RBC_OPTION_PRICES, field, err);
    }
    return rbc_fail(err, RBC_ERR_INTERNAL, "the option has no type; this is a bug in rbc");
}
