/* Reads the value of an option into its field. */
#include "engine/options/options.h"

#include "rbc/base/array.h"
#include "rbc/base/names.h"
#include "rbc/model/blend.h"
#include "rbc/model/extent.h"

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

static rbc_status parse_choice(const rbc_option *option, const char *text, int *field,
                               rbc_error *err)
{
    int place = find_choice(option->value, text);
    if (place < 0)
        return rbc_fail(err, RBC_ERR_INPUT, "'%s' is not one of %s", text, option->value);
    *field = (int)option->min + place;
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
        RBC_TRY(rbc_number_parse(after_blanks(text), &fraction, err));
        real = rbc_number_to_double(fraction);
    }
    if (real < option->min || (option->max > 0 && real > option->max))
        return refuse_real(option, text, err);
    *value = real;
    return RBC_OK;
}

/* Into the last place of the list. */
static rbc_status parse_new_choice(const rbc_option *option, const char *text,
                                   rbc_number_list *list, rbc_error *err)
{
    int choice;
    RBC_TRY(parse_choice(option, after_blanks(text), &choice, err));
    for (int k = 0; k < list->count - 1; k++)
        if (list->integers[k] == choice)
            return rbc_fail(err, RBC_ERR_INPUT, "'%s' is given twice", text);
    list->integers[list->count - 1] = choice;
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
    rbc_status status;
    if (option->type == RBC_OPTION_CHOICES)
        status = parse_new_choice(option, item, list, err);
    else if (option->type == RBC_OPTION_INTEGERS)
        status = parse_integer(option, item, &list->integers[place], err);
    else
        status = parse_real(option, item, &list->reals[place], err);
    free(item);
    return status;
}

static rbc_status parse_list(const rbc_option *option, const char *text, rbc_number_list *field,
                             rbc_error *err)
{
    rbc_number_list list = {0};
    while (text) {
        size_t length = strcspn(text, ",");
        RBC_TRY(add_to_list(option, text, length, &list, err));
        text = text[length] ? text + length + 1 : NULL;
    }
    *field = list;
    return RBC_OK;
}

static rbc_status parse_money(const char *text, rbc_number *field, rbc_error *err)
{
    rbc_number money;
    RBC_TRY(rbc_number_parse(text, &money, err));
    if (money.numerator < 0 || strchr(text, '/'))
        return rbc_fail(err, RBC_ERR_INPUT, "'%s' is not a decimal of 0 or more", text);
    *field = money;
    return RBC_OK;
}

static rbc_status add_text(const char *text, rbc_strings *field, rbc_error *err)
{
    const char **items = realloc((void *)field->items, (field->count + 1) * sizeof *items);
    if (!items)
        return rbc_no_memory(err);
    items[field->count++] = text;
    field->items = items;
    return RBC_OK;
}

/* NAME=VALUE, where the name may hold '=' too. */
static rbc_status add_edit(const rbc_catalog *catalog, const char *text, const rbc_option *row,
                           rbc_edits *edits, rbc_error *err)
{
    const char *equals = strrchr(text, '=');
    if (!equals)
        return rbc_fail(err, RBC_ERR_INPUT, "'%s' is not of the form NAME=VALUE", text);
    rbc_edit edit;
    char *name = strndup(text, equals - text);
    rbc_status status = name ? rbc_catalog_match_component(catalog, name, &edit.component, err)
                             : rbc_no_memory(err);
    free(name);
    RBC_TRY(status);
    rbc_number share = {0};
    if (row->type == RBC_OPTION_PRICES)
        RBC_TRY(parse_money(equals + 1, &edit.value, err));
    else
        RBC_TRY(rbc_parse_bound(after_blanks(equals + 1), &edit.value,
                                row->takes_shares ? &share : NULL, err));
    if (share.denominator != 0) {
        if (!rbc_reserve(edits->shares, edits->share_room, edits->share_count + 1))
            return rbc_no_memory(err);
        edits->shares[edits->share_count++] = (rbc_edit){edit.component, share};
        return RBC_OK;
    }
    if (!rbc_reserve(edits->items, edits->room, edits->count + 1))
        return rbc_no_memory(err);
    edits->items[edits->count++] = edit;
    return RBC_OK;
}

bool rbc_pattern_covers(const rbc_catalog *catalog, const char *pattern, int32_t component)
{
    if (!rbc_wildcards_match(pattern, catalog->component_names[component], false))
        return false;
    int32_t named = rbc_catalog_find_component(catalog, pattern);
    return named < 0 || named == component;
}

/* A pattern that covers nothing is most likely a slip, which would go unseen. */
static rbc_status add_pattern(const rbc_catalog *catalog, bool of_resources, const char *pattern,
                              rbc_strings *patterns, rbc_error *err)
{
    const char *const *names = of_resources ? catalog->resource_names : catalog->component_names;
    int32_t count = of_resources ? catalog->model.resources : catalog->model.components, index;
    if (!strpbrk(pattern, "*?")) {
        RBC_TRY(of_resources ? rbc_catalog_match_resource(catalog, pattern, &index, err)
                             : rbc_catalog_match_component(catalog, pattern, &index, err));
        return add_text(names[index], patterns, err);
    }
    for (index = 0; index < count; index++)
        if (rbc_wildcards_match(pattern, names[index], false))
            return add_text(pattern, patterns, err);
    return rbc_fail(err, RBC_ERR_INPUT, "no %s matches '%s'",
                    of_resources ? "resource" : "component", pattern);
}

/* A resource that is called cost comes before the cost. */
static rbc_status add_objective(const rbc_catalog *catalog, bool maximizes, const char *text,
                                rbc_objectives *objectives, rbc_error *err)
{
    int32_t resource = RBC_COST;
    if (strcmp(text, "cost") != 0 || rbc_catalog_find_resource(catalog, text) >= 0)
        RBC_TRY(rbc_catalog_match_resource(catalog, text, &resource, err));
    if (resource != RBC_COST)
        RBC_TRY(rbc_refuse_percentage(catalog, resource, err));
    if (resource == RBC_COST && maximizes)
        return rbc_fail(err, RBC_ERR_INPUT, "the cost can only be minimized");
    for (size_t k = 0; k < objectives->count; k++)
        if (objectives->items[k].resource == resource)
            return rbc_fail(err, RBC_ERR_INPUT, "'%.100s' is an objective already", text);
    if (!rbc_reserve(objectives->items, objectives->room, objectives->count + 1))
        return rbc_no_memory(err);
    objectives->items[objectives->count++] = (rbc_objective){resource, maximizes};
    return RBC_OK;
}

static void drop_objectives(rbc_objectives *objectives, bool maximizes)
{
    size_t kept = 0;
    for (size_t k = 0; k < objectives->count; k++)
        if (objectives->items[k].maximizes != maximizes)
            objectives->items[kept++] = objectives->items[k];
    objectives->count = kept;
    if (kept > 0)
        return;
    free(objectives->items);
    *objectives = (rbc_objectives){0};
}

rbc_status rbc_option_parse(const rbc_option *row, const char *text, rbc_options *options,
                            rbc_error *err)
{
    void *field = (char *)options + row->offset;
    const rbc_catalog *catalog = options->catalog;
    if (!catalog && row->type >= RBC_OPTION_OBJECTIVES) /* a reader takes its patterns unchecked */
        return row->groups & RBC_GROUP_SHEETS ? add_text(text, field, err) : RBC_OK;
    switch (row->type) {
    case RBC_OPTION_SWITCH:
        if (strcmp(text, "true") != 0)
            return rbc_fail(err, RBC_ERR_INPUT, "'%s' is neither true nor false", text);
        *(bool *)field = true;
        return RBC_OK;
    case RBC_OPTION_CHOICE:
        return parse_choice(row, text, field, err);
    case RBC_OPTION_INTEGER:
        return parse_integer(row, text, field, err);
    case RBC_OPTION_REAL:
        return parse_real(row, text, field, err);
    case RBC_OPTION_INTEGERS:
    case RBC_OPTION_REALS:
    case RBC_OPTION_CHOICES:
        return parse_list(row, text, field, err);
    case RBC_OPTION_MONEY:
        return parse_money(text, field, err);
    case RBC_OPTION_TEXTS:
        return add_text(text, field, err);
    case RBC_OPTION_OBJECTIVES:
        return add_objective(catalog, row->min > 0, text, field, err);
    case RBC_OPTION_PATTERNS:
    case RBC_OPTION_RESOURCE_PATTERNS:
        return add_pattern(catalog, row->type == RBC_OPTION_RESOURCE_PATTERNS, text, field, err);
    case RBC_OPTION_COUNTS:
    case RBC_OPTION_PRICES:
        return add_edit(catalog, text, row, field, err);
    default:
        *(const char **)field = text;
        return RBC_OK;
    }
}

void rbc_option_reset(const rbc_option *row, rbc_options *options)
{
    assert(row->offset > 0);
    void *field = (char *)options + row->offset;
    rbc_option_type type = row->type;
    if (row->initial) {
        rbc_option_parse(row, row->initial, options, NULL);
    } else if (type == RBC_OPTION_OBJECTIVES) {
        drop_objectives(field, row->min > 0);
    } else if (type == RBC_OPTION_CHOICE) {
        *(int *)field = (int)row->none;
    } else if (type == RBC_OPTION_INTEGER) {
        *(int64_t *)field = row->none;
    } else if (type == RBC_OPTION_MONEY) {
        *(rbc_number *)field = rbc_number_whole(-1);
    } else {
        if (type == RBC_OPTION_COUNTS || type == RBC_OPTION_PRICES) {
            free(((rbc_edits *)field)->items);
            free(((rbc_edits *)field)->shares);
        } else if (rbc_option_repeats(row)) {
            free((void *)((rbc_strings *)field)->items);
        }
        memset(field, 0, row->size);
    }
}
