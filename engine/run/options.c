#include "engine/run/options.h"

#include "rbc/base/array.h"
#include "rbc/base/names.h"

enum { MOST_OPTIONS = 64 };

int rbc_find_choice(const char *choices, const char *value)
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

static rbc_status store_choice(const rbc_option *option, const rbc_catalog *catalog,
                               const char *text, void *field, rbc_error *err)
{
    (void)catalog;
    int place = rbc_find_choice(option->value, text);
    if (place < 0)
        return rbc_fail(err, RBC_ERR_INPUT, "'%s' is not one of %s", text, option->value);
    *(int *)field = place;
    return RBC_OK;
}

static rbc_status store_switch(const rbc_option *option, const rbc_catalog *catalog,
                               const char *text, void *field, rbc_error *err)
{
    (void)option, (void)catalog;
    int place = text ? rbc_find_choice("false|true", text) : 0;
    if (place < 0)
        return rbc_fail(err, RBC_ERR_INPUT, "'%s' is neither true nor false", text);
    *(bool *)field = place;
    return RBC_OK;
}

/* Not strtod(), which follows the host program's locale. */
static rbc_status store_real(const rbc_option *option, const rbc_catalog *catalog, const char *text,
                             void *field, rbc_error *err)
{
    (void)catalog;
    rbc_number number;
    rbc_status status = rbc_number_parse(text, &number, err);
    if (status != RBC_OK)
        return status;
    double value = rbc_number_to_double(number);
    if (value < option->min || value > option->max)
        return rbc_fail(err, RBC_ERR_RANGE, "'%s' is not from %.0f to %.0f", text, option->min,
                        option->max);
    *(double *)field = value;
    return RBC_OK;
}

static rbc_status parse_whole(const char *text, int64_t min, int64_t max, rbc_number *number,
                              rbc_error *err)
{
    if (rbc_number_parse(text, number, NULL) == RBC_OK && number->denominator == 1 &&
        number->numerator >= min && number->numerator <= max)
        return RBC_OK;
    return rbc_fail(err, RBC_ERR_INPUT, "'%s' is not a whole number from %lld to %lld", text,
                    (long long)min, (long long)max);
}

static rbc_status store_whole(const rbc_option *option, const rbc_catalog *catalog,
                              const char *text, void *field, rbc_error *err)
{
    (void)catalog;
    rbc_number number = rbc_number_whole(option->none);
    int64_t max = option->max > 0 ? (int64_t)option->max : INT64_MAX;
    rbc_status status = text ? parse_whole(text, (int64_t)option->min, max, &number, err) : RBC_OK;
    if (status == RBC_OK)
        *(int64_t *)field = (int64_t)number.numerator;
    return status;
}

static rbc_status parse_money(const char *text, rbc_number *number, rbc_error *err)
{
    rbc_status status = rbc_number_parse(text, number, err);
    if (status == RBC_OK && (number->numerator < 0 || strchr(text, '/')))
        return rbc_fail(err, RBC_ERR_INPUT, "'%s' is not a decimal of 0 or more", text);
    return status;
}

static rbc_status store_budget(const rbc_option *option, const rbc_catalog *catalog,
                               const char *text, void *field, rbc_error *err)
{
    (void)option, (void)catalog;
    rbc_number budget = rbc_number_whole(-1);
    rbc_status status = text ? parse_money(text, &budget, err) : RBC_OK;
    if (status == RBC_OK)
        *(rbc_number *)field = budget;
    return status;
}

static rbc_status store_resource(const rbc_option *option, const rbc_catalog *catalog,
                                 const char *text, void *field, rbc_error *err)
{
    (void)option;
    int32_t index = -1;
    rbc_status status = text ? rbc_catalog_match_resource(catalog, text, &index, err) : RBC_OK;
    if (status == RBC_OK)
        *(int32_t *)field = index;
    return status;
}

rbc_status rbc_split_assignment(const char *text, char **name, const char **value, rbc_error *err)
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
    rbc_status status = rbc_split_assignment(text, &name, &value, err);
    if (status == RBC_OK)
        status = rbc_catalog_match_component(catalog, name, &edit->component, err);
    free(name);
    if (status != RBC_OK)
        return status;
    return is_price ? parse_money(value, &edit->value, err)
                    : parse_whole(value, 0, RBC_MAX_COUNT, &edit->value, err);
}

rbc_status rbc_parse_count_edit(const rbc_catalog *catalog, const char *text, rbc_edit *edit,
                                rbc_error *err)
{
    return parse_edit(catalog, text, false, edit, err);
}

static rbc_status store_edit(const rbc_option *option, const rbc_catalog *catalog, const char *text,
                             void *field, rbc_error *err)
{
    rbc_edits *edits = field;
    if (!text) {
        free(edits->items);
        *edits = (rbc_edits){0};
        return RBC_OK;
    }
    if (!rbc_reserve(edits->items, edits->room, edits->count + 1))
        return rbc_no_memory(err);
    bool is_price = option->offset == offsetof(rbc_settings, what_if.price);
    rbc_status status = parse_edit(catalog, text, is_price, &edits->items[edits->count], err);
    edits->count += status == RBC_OK;
    return status;
}

static const char *after_character(const char *text)
{
    do
        text++;
    while ((*text & 0xc0) == 0x80);
    return text;
}

/* Not fnmatch(), since brackets and backslashes are ordinary in names. */
static bool wildcards_match(const char *pattern, const char *name)
{
    const char *after_star = NULL, *retry = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (*pattern == '?' || *pattern == *name) {
            name = *pattern++ == '?' ? after_character(name) : name + 1;
        } else if (after_star) {
            pattern = after_star;
            name = retry = after_character(retry);
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

bool rbc_pattern_covers(const rbc_catalog *catalog, const char *pattern, int32_t component)
{
    if (!wildcards_match(pattern, catalog->component_names[component]))
        return false;
    int32_t named = rbc_catalog_find_component(catalog, pattern);
    return named < 0 || named == component;
}

/* A pattern that covers nothing is most likely a slip, which would go unseen. */
static rbc_status check_pattern(const rbc_catalog *catalog, const char **pattern, rbc_error *err)
{
    int32_t component;
    if (!strpbrk(*pattern, "*?")) {
        rbc_status status = rbc_catalog_match_component(catalog, *pattern, &component, err);
        if (status == RBC_OK)
            *pattern = catalog->component_names[component];
        return status;
    }
    for (component = 0; component < catalog->model.components; component++)
        if (rbc_pattern_covers(catalog, *pattern, component))
            return RBC_OK;
    return rbc_fail(err, RBC_ERR_INPUT, "no component matches '%s'", *pattern);
}

static rbc_status store_pattern(const rbc_option *option, const rbc_catalog *catalog,
                                const char *text, void *field, rbc_error *err)
{
    (void)option;
    rbc_patterns *patterns = field;
    if (!text) {
        for (size_t i = 0; i < patterns->count; i++)
            free(patterns->items[i]);
        free(patterns->items);
        *patterns = (rbc_patterns){0};
        return RBC_OK;
    }
    rbc_status status = check_pattern(catalog, &text, err);
    if (status != RBC_OK)
        return status;
    if (!rbc_reserve(patterns->items, patterns->room, patterns->count + 1))
        return rbc_no_memory(err);
    patterns->items[patterns->count] = strdup(text);
    if (!patterns->items[patterns->count])
        return rbc_no_memory(err);
    patterns->count++;
    return RBC_OK;
}

#define STORED(function, field) .store = (function), .offset = offsetof(rbc_settings, field)

const rbc_option rbc_options[] = {
    {"method", RBC_OPTION_SEARCH, RBC_METHOD_NAMES, "how to search", "exact",
     STORED(store_choice, method)},
    {"steps", RBC_OPTION_SEARCH, "N", "budget of the methods guided and cblr", "100",
     STORED(store_whole, steps)},
    {"time-limit", RBC_OPTION_SEARCH, "SECONDS", "most time for each demand", "60",
     STORED(store_real, time_limit), .max = 1e9},
    {"gap", RBC_OPTION_SEARCH, "FRACTION", "stop once (cost - bound) / cost is this small", "0",
     STORED(store_real, gap), .max = 1},
    {"seed", RBC_OPTION_SEARCH, "N", "start of the random choices", "1", STORED(store_whole, seed)},
    {"verify", RBC_OPTION_SEARCH, NULL, "ask GLPK for a second opinion",
     STORED(store_switch, verify)},

    {"exclude", RBC_OPTION_WHAT_IF, "NAME", "do without these components; * and ? are wildcards",
     STORED(store_pattern, what_if.exclude)},
    {"min", RBC_OPTION_WHAT_IF, "NAME=N", "use at least N of a component",
     STORED(store_edit, what_if.min)},
    {"max", RBC_OPTION_WHAT_IF, "NAME=N", "use at most N of a component",
     STORED(store_edit, what_if.max)},
    {"price", RBC_OPTION_WHAT_IF, "NAME=P", "replace a component's price and its breaks",
     STORED(store_edit, what_if.price)},
    {"own", RBC_OPTION_WHAT_IF, "NAME=N", "N units are at hand, and free if used",
     STORED(store_edit, what_if.own)},
    {"max-count", RBC_OPTION_WHAT_IF, "N", "use at most N units in all",
     STORED(store_whole, what_if.max_count), .max = 1e18, .none = RBC_UNLIMITED},
    {"max-kinds", RBC_OPTION_WHAT_IF, "N", "use at most N different components",
     STORED(store_whole, what_if.max_kinds), .max = 1e18, .none = RBC_UNLIMITED},
    {"budget", RBC_OPTION_WHAT_IF, "P", "spend at most P", STORED(store_budget, what_if.budget)},

    {"top", RBC_OPTION_QUESTION, "N", "list the N cheapest configurations",
     STORED(store_whole, top), .min = 1, .max = 10000},
    {"maximize", RBC_OPTION_QUESTION, "RESOURCE", "get the most of this while the demand holds",
     STORED(store_resource, maximize)},

    {"reason", RBC_OPTION_API_ONLY, NULL, "explain infeasible demands",
     STORED(store_switch, reason)},
    {0},
};

static rbc_status store(const rbc_option *option, const rbc_catalog *catalog, const char *text,
                        rbc_settings *settings, rbc_error *err)
{
    return option->store(option, catalog, text ? text : option->initial,
                         (char *)settings + option->offset, err);
}

/* Restoring a default cannot fail, and frees what the option held. */
void rbc_settings_clear(rbc_settings *settings)
{
    for (const rbc_option *option = rbc_options; option->name; option++)
        store(option, NULL, NULL, settings, NULL);
}

void rbc_settings_init(rbc_settings *settings)
{
    *settings = (rbc_settings){0};
    rbc_settings_clear(settings);
}

rbc_status rbc_settings_set(rbc_settings *settings, const rbc_catalog *catalog, const char *name,
                            const char *text, const rbc_option **changed, rbc_error *err)
{
    const char *names[MOST_OPTIONS];
    int32_t count = 0;
    const rbc_option *option = rbc_options;
    for (; option->name && strcmp(option->name, name) != 0; option++)
        names[count++] = option->name;
    if (!option->name) {
        rbc_error_unknown(err, "option", name, names, count);
        return RBC_ERR_INPUT;
    }
    *changed = option;
    if (catalog->origin && text &&
        (option->group == RBC_OPTION_WHAT_IF || option->store == store_resource))
        return rbc_fail(err, RBC_ERR_INPUT,
                        "%s: this model's variables were shifted, so edit its file instead", name);
    rbc_error cause;
    rbc_status status = store(option, catalog, text, settings, &cause);
    return status == RBC_OK ? RBC_OK : rbc_fail(err, status, "%s: %s", name, cause.message);
}
