#include "rbc/io/heading.h"

#include <stddef.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* What follows `word` and any spaces, or NULL. Unlike strncasecmp(), it ignores the locale. */
static const char *after(const char *text, const char *word)
{
    for (; *word; word++, text++)
        if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *word)
            return NULL;
    return text + strspn(text, " \n");
}

static bool is_word(const char *text, const char *word)
{
    const char *rest = after(text, word);
    return rest && *rest == '\0';
}

rbc_heading rbc_heading_of(const char *text)
{
    static const struct {
        const char *word;
        rbc_heading heading;
    } words[] = {
        {"name", {RBC_HEADING_NAME, 0}},         {"component", {RBC_HEADING_NAME, 1}},
        {"part", {RBC_HEADING_NAME, 2}},         {"item", {RBC_HEADING_NAME, 3}},
        {"price", {RBC_HEADING_PRICE, 0}},       {"cost", {RBC_HEADING_PRICE, 2}},
        {"min", {RBC_HEADING_MIN, 0}},           {"max", {RBC_HEADING_MAX, 0}},
        {"setup", {RBC_HEADING_SETUP, 0}},       {"pack", {RBC_HEADING_PACK, 0}},
        {"requires", {RBC_HEADING_REQUIRES, 0}}, {"excludes", {RBC_HEADING_EXCLUDES, 0}},
    };
    for (size_t i = 0; i < COUNT(words); i++) {
        rbc_heading heading = words[i].heading;
        const char *rest = after(text, words[i].word);
        if (rest && *rest == '\0')
            return heading;
        if (!rest || heading.role != RBC_HEADING_PRICE)
            continue;
        if (*rest == '@')
            return (rbc_heading){RBC_HEADING_BREAK, 0};
        if (*rest == '(' || *rest == '[') /* such as `Price (EUR)` */
            return (rbc_heading){RBC_HEADING_PRICE, heading.rank + 1};
    }
    return (rbc_heading){RBC_HEADING_OTHER, 0};
}

const char *rbc_heading_lookalike(const char *text)
{
    static const char *const pairs[][2] = {
        {"minimum", "min"},      {"maximum", "max"},       {"limit", "max"},
        {"min count", "min"},    {"min_count", "min"},     {"min qty", "min"},
        {"max count", "max"},    {"max_count", "max"},     {"max qty", "max"},
        {"setup cost", "setup"}, {"setup_cost", "setup"},  {"pack size", "pack"},
        {"pack_size", "pack"},   {"require", "requires"},  {"required", "requires"},
        {"exclude", "excludes"}, {"excluded", "excludes"},
    };
    for (size_t i = 0; i < COUNT(pairs); i++)
        if (is_word(text, pairs[i][0]))
            return pairs[i][1];
    return NULL;
}

bool rbc_names_a_total(const char *name)
{
    static const char *const words[] = {"total", "totals", "grand total", "sum", "summe", "gesamt"};
    for (size_t i = 0; i < COUNT(words); i++) {
        const char *rest = after(name, words[i]);
        if (rest && (*rest == '\0' || strcmp(rest, ":") == 0))
            return true;
    }
    return false;
}
