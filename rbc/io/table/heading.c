#include "rbc/io/table/heading.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/io/cell/cell.h"

#include <stddef.h>
#include <string.h>

/* What follows `word`, which ends at a bar, and any spaces; or NULL. Letter case is ignored,
 * whatever the locale, and an underscore or line break passes for a space. */
static const char *after(const char *text, const char *word)
{
    for (; *word != '|'; word++, text++) {
        int plain = *text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text;
        if (plain != *word && !(*word == ' ' && (plain == '_' || plain == '\n')))
            return NULL;
    }
    return text + strspn(text, " \n");
}

/* What follows any of the `words`, each of which ends at a bar, or NULL. */
static const char *after_any(const char *text, const char *words)
{
    for (; *words; words += strcspn(words, "|") + 1) {
        const char *rest = after(text, words);
        if (rest)
            return rest;
    }
    return NULL;
}

static bool is_any(const char *text, const char *words)
{
    for (; *words; words += strcspn(words, "|") + 1) {
        const char *rest = after(text, words);
        if (rest && *rest == '\0')
            return true;
    }
    return false;
}

/* As in `Price (EUR)`, `price_usd` or `Cost each`. */
static bool qualifies_price(const char *rest)
{
    return *rest == '(' || *rest == '[' || rbc_is_currency(rest) || is_any(rest, "each|per unit|");
}

rbc_heading rbc_heading_of(const char *text)
{
    static const struct {
        const char *words;
        rbc_heading heading;
    } meanings[] = {
        {"name|", {RBC_HEADING_NAME, 0}},
        {"component|", {RBC_HEADING_NAME, 1}},
        {"part|", {RBC_HEADING_NAME, 2}},
        {"item|", {RBC_HEADING_NAME, 3}},
        {"component name|part name|item name|product name|", {RBC_HEADING_NAME, 4}},
        {"product|", {RBC_HEADING_NAME, 5}},
        {"price|", {RBC_HEADING_PRICE, 0}},
        {"unit price|", {RBC_HEADING_PRICE, 2}},
        {"cost|", {RBC_HEADING_PRICE, 4}},
        {"unit cost|", {RBC_HEADING_PRICE, 6}},
        {"min|", {RBC_HEADING_MIN, 0}},
        {"max|", {RBC_HEADING_MAX, 0}},
        {"setup|", {RBC_HEADING_SETUP, 0}},
        {"pack|", {RBC_HEADING_PACK, 0}},
        {"order multiple|order multiples|", {RBC_HEADING_PACK, 1}},
        {"multiple|multiples|", {RBC_HEADING_PACK, 2}},
        {"min order|min. order|minimum order|moq|", {RBC_HEADING_MIN_ORDER, 0}},
        {"min order qty|min. order qty|minimum order qty|min order quantity|minimum order "
         "quantity|",
         {RBC_HEADING_MIN_ORDER, 0}},
        {"requires|", {RBC_HEADING_REQUIRES, 0}},
        {"excludes|", {RBC_HEADING_EXCLUDES, 0}},
    };
    for (int i = 0; i < RBC_COUNT(meanings); i++) {
        rbc_heading heading = meanings[i].heading;
        if (is_any(text, meanings[i].words))
            return heading;
        const char *rest = after_any(text, meanings[i].words);
        if (!rest || heading.role != RBC_HEADING_PRICE)
            continue;
        if (*rest == '@')
            return (rbc_heading){RBC_HEADING_BREAK, 0};
        if (qualifies_price(rest + strspn(rest, " _")))
            return (rbc_heading){RBC_HEADING_PRICE, heading.rank + 1};
    }
    return (rbc_heading){RBC_HEADING_OTHER, 0};
}

const char *rbc_heading_lookalike(const char *text)
{
    static const char *const stems[][2] = {
        {"minimum order|min order|min. order|moq|", "min_order"},
        {"minimum|min|", "min"},
        {"maximum|max|limit|", "max"},
        {"setup|set-up|set up|", "setup"},
        {"pack|multiple|mult|increment|spq|", "pack"},
        {"requires|required|require|", "requires"},
        {"excludes|excluded|exclude|", "excludes"},
    };
    for (int i = 0; i < RBC_COUNT(stems); i++) {
        const char *rest = after_any(text, stems[i][0]);
        if (!rest)
            continue;
        rest += strspn(rest, " _-.:");
        if (*rest == '\0' || *rest == '(' || *rest == '[' ||
            after_any(rest, "count|qty|quantity|units|order|size|cost|fee|"))
            return stems[i][1];
    }
    const char *rest = after_any(text, "price|");
    return rest && strpbrk(rest, "0123456789") ? "price@N" : NULL;
}

static int plain_character(char c)
{
    return c == '_' || c == '\n' ? ' ' : rbc_ascii_lower(c);
}

bool rbc_is_same_heading(const char *a, const char *b)
{
    for (; plain_character(*a) == plain_character(*b); a++, b++)
        if (*a == '\0')
            return true;
    return false;
}

bool rbc_is_part_number(const char *text)
{
    return is_any(text, "part number|part no|part no.|part #|part#|item number|item no|item no.|"
                        "sku|mpn|");
}

bool rbc_names_a_stock(const char *text)
{
    return is_any(text, "stock|in stock|stock qty|stock quantity|stock level|inventory|on hand|"
                        "available|availability|qty available|quantity available|");
}

bool rbc_names_a_total(const char *name)
{
    const char *rest =
        after_any(name, "totals|total|grand total|subtotal|summe|sum|gesamt|average|");
    return rest && (*rest == '\0' || strcmp(rest, ":") == 0);
}
