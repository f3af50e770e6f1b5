#include "rbc/io/table/heading.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/io/cell/cell.h"
#include "rbc/io/cell/unit.h"

const char *rbc_role_name(rbc_role role)
{
    static const char *const names[RBC_ROLE_NONE + 1] = {[RBC_ROLE_NAME] = "name",
                                                         [RBC_ROLE_PRICE] = "price",
                                                         [RBC_ROLE_MIN] = "min",
                                                         [RBC_ROLE_MAX] = "max",
                                                         [RBC_ROLE_SETUP] = "setup",
                                                         [RBC_ROLE_PACK] = "pack",
                                                         [RBC_ROLE_MIN_ORDER] = "min_order",
                                                         [RBC_ROLE_OWN] = "own",
                                                         [RBC_ROLE_DIVISIBLE] = "divisible",
                                                         [RBC_ROLE_REQUIRES] = "requires",
                                                         [RBC_ROLE_EXCLUDES] = "excludes",
                                                         [RBC_ROLE_PROVIDES] = "provides",
                                                         [RBC_ROLE_AMOUNT] = "amount",
                                                         [RBC_ROLE_NEED] = "need",
                                                         [RBC_ROLE_COUNT] = "count",
                                                         [RBC_ROLE_DEMAND] = "demand",
                                                         [RBC_ROLE_MATCH] = "match",
                                                         [RBC_ROLE_RESOURCE] = "resource",
                                                         [RBC_ROLE_SKIP] = "skip"};
    return names[role];
}

/* What follows `word`, which ends at a bar, and any spaces; or NULL. Letter case is ignored, and an
 * underscore or line break passes for a space. */
static const char *after(const char *text, const char *word)
{
    for (; *word != '|'; word++, text++) {
        int plain = rbc_ascii_lower(*text);
        if (plain != *word && !(*word == ' ' && (plain == '_' || plain == '\n')))
            return NULL;
    }
    return text + strspn(text, " \n");
}

static const char *next_word(const char *words)
{
    return strchr(words, '|') + 1;
}

/* What follows any of the `words`, each of which ends at a bar, or NULL. */
static const char *after_any(const char *text, const char *words)
{
    const char *rest = NULL;
    for (; *words && !rest; words = next_word(words))
        rest = after(text, words);
    return rest;
}

/* Whether it is one of the words, and then nothing or else what `may_follow`. */
static bool is_any_before(const char *text, const char *words, bool (*may_follow)(const char *))
{
    for (; *words; words = next_word(words)) {
        const char *rest = after(text, words);
        if (rest && (*rest == '\0' || (may_follow && may_follow(rest + strspn(rest, " _")))))
            return true;
    }
    return false;
}

static bool is_any(const char *text, const char *words)
{
    return is_any_before(text, words, NULL);
}

static bool is_bracket(const char *rest)
{
    return *rest == '(' || *rest == '[';
}

static bool is_at_sign(const char *rest)
{
    return *rest == '@';
}

/* As in `Price (EUR)`, `price_usd`, `Cost each` or `Price per 100`. */
static bool qualifies_price(const char *rest)
{
    return is_bracket(rest) || rbc_currency_of(rest) != 0 || is_any(rest, "each|") ||
           *rest == '/' || after_any(rest, "per |");
}

static const struct {
    const char *words;
    rbc_heading heading;
} meanings[] = {
    {"name|", {RBC_ROLE_NAME, 0}},
    {"component|", {RBC_ROLE_NAME, 1}},
    {"part|", {RBC_ROLE_NAME, 2}},
    {"item|", {RBC_ROLE_NAME, 3}},
    {"component name|part name|item name|product name|", {RBC_ROLE_NAME, 4}},
    {"product|", {RBC_ROLE_NAME, 5}},
    {"part number|part no|part no.|part #|part#|item number|item no|item no.|sku|mpn|",
     {RBC_ROLE_NAME, RBC_RANK_OF_PART_NUMBERS}},
    {"price|", {RBC_ROLE_PRICE, 0}},
    {"unit price|", {RBC_ROLE_PRICE, 3}},
    {"cost|", {RBC_ROLE_PRICE, 6}},
    {"unit cost|", {RBC_ROLE_PRICE, 9}},
    {"net price|sale price|discounted price|your price|",
     {RBC_ROLE_PRICE, RBC_RANK_OF_REDUCED_PRICES}},
    {"min|", {RBC_ROLE_MIN, 0}},
    {"min count|min. count|minimum count|", {RBC_ROLE_MIN, 1}},
    {"max|", {RBC_ROLE_MAX, 0}},
    {"maximum|max qty|max. qty|maximum qty|max quantity|max. quantity|maximum quantity|max count|"
     "max. count|maximum count|max units|max order|max order qty|maximum order|",
     {RBC_ROLE_MAX, 1}},
    {"min %|min%|min (%)|minimum %|minimum (%)|", {RBC_ROLE_MIN, 2}},
    {"max %|max%|max (%)|maximum %|maximum (%)|", {RBC_ROLE_MAX, 2}},
    {"setup|", {RBC_ROLE_SETUP, 0}},
    {"setup cost|setup fee|setup charge|set-up|set-up cost|set-up fee|", {RBC_ROLE_SETUP, 3}},
    {"pack|", {RBC_ROLE_PACK, 0}},
    {"order multiple|order multiples|order increment|", {RBC_ROLE_PACK, 1}},
    {"multiple|multiples|mult|mult.|", {RBC_ROLE_PACK, 2}},
    {"min order|min. order|minimum order|moq|min order qty|min. order qty|minimum order qty|min "
     "order quantity|minimum order quantity|",
     {RBC_ROLE_MIN_ORDER, 0}},
    {"own|", {RBC_ROLE_OWN, 0}},
    {"owned|", {RBC_ROLE_OWN, 1}},
    {"divisible|divisible?|", {RBC_ROLE_DIVISIBLE, 0}},
    {"requires|", {RBC_ROLE_REQUIRES, 0}},
    {"required|require|depends "
     "on|depends|dependency|dependencies|prerequisite|prerequisites|needs|",
     {RBC_ROLE_REQUIRES, 1}},
    {"excludes|", {RBC_ROLE_EXCLUDES, 0}},
    {"excluded|exclude|conflicts with|conflicts|incompatible with|incompatible|",
     {RBC_ROLE_EXCLUDES, 1}},
    {"currency|currency code|price currency|ccy|curr|curr.|währung|", {RBC_ROLE_CURRENCY, 1}},
    {"per|price per|price unit|pricing unit|price basis|billing|billing period|billing unit|",
     {RBC_ROLE_PER, 1}},
    {"provides|", {RBC_ROLE_PROVIDES, 1}},
    {"resource|nutrient|", {RBC_ROLE_PROVIDES, 2}},
    {"amount|", {RBC_ROLE_AMOUNT, 1}},
    {"unit|units|uom|", {RBC_ROLE_UNIT, 1}},
    {"qty|qty.|quantity|count|amount|qty needed|quantity needed|qty required|quantity "
     "required|required qty|required quantity|",
     {RBC_ROLE_NEED, 1}},
    {"count|quantity|qty|qty.|", {RBC_ROLE_COUNT, 0}},
    {"replicas|copies|pieces|pcs|", {RBC_ROLE_COUNT, 1}},
};

rbc_heading rbc_heading_of(const char *text, rbc_role_set roles)
{
    for (int k = 0; k < RBC_COUNT(meanings); k++) {
        rbc_heading heading = meanings[k].heading;
        if (roles >> heading.role & 1 && is_any(text, meanings[k].words))
            return heading;
    }
    for (int k = 0; k < RBC_COUNT(meanings); k++) {
        rbc_heading heading = meanings[k].heading;
        bool is_money = heading.role == RBC_ROLE_PRICE || heading.role == RBC_ROLE_SETUP;
        if (!is_money || !(roles >> heading.role & 1))
            continue;
        if (heading.role == RBC_ROLE_PRICE && is_any_before(text, meanings[k].words, is_at_sign))
            return (rbc_heading){RBC_ROLE_TIER, 0};
        /* Beside `Price (EUR)`, a `Price per core` is only derived. */
        bool is_rate = strchr(text, '/') || rbc_contains_word(text, "per");
        if (is_any_before(text, meanings[k].words, qualifies_price))
            return (rbc_heading){heading.role, heading.rank + 1 + is_rate};
    }
    return (rbc_heading){RBC_ROLE_NONE, 0};
}

#define WORD_BREAKS " _-.,:?/\n"

size_t rbc_find_word(const char **text)
{
    const char *word = *text += strspn(*text, WORD_BREAKS);
    size_t length = strcspn(word, WORD_BREAKS "([");
    for (size_t k = 1; k < length; k++)
        if (word[k - 1] >= 'a' && word[k] >= 'A' && word[k] <= 'Z')
            return k;
    return length;
}

static bool is_listed(const char *word, size_t length, const char *words)
{
    int first = rbc_ascii_lower(*word);
    for (const char *at = words; (at = strchr(at, first)); at++)
        if ((at == words || at[-1] == '|') && strcspn(at, "|") == length && after(word, at))
            return true;
    return false;
}

static bool has_any(const char *heading, const char *words)
{
    for (size_t length; (length = rbc_find_word(&heading)) > 0; heading += length)
        if (is_listed(heading, length, words))
            return true;
    return false;
}

/* Whether it has a word of each list that is not empty, and no other that says what it is of. */
static bool is_made_of(const char *heading, const char *first, const char *second)
{
    static const char fillers[] =
        "count|qty|quantity|units|unit|pcs|pieces|instances|nodes|replicas|servings|order|purchase|"
        "buy|"
        "sold|size|cost|fee|level|status|available|allowed|current|total|warehouse|factory|"
        "supplier|standard|std|customer|free|day|per|in|on|of|";
    if (!has_any(heading, first) || (*second != '\0' && !has_any(heading, second)))
        return false;
    for (size_t length; (length = rbc_find_word(&heading)) > 0; heading += length)
        if (!is_listed(heading, length, first) && !is_listed(heading, length, second) &&
            !is_listed(heading, length, fillers))
            return false;
    return true;
}

static bool is_count_but_no_year(const char *rest)
{
    enum { FIRST_YEAR = 1990, LAST_YEAR = 2100 };
    char *end;
    long number = strtol(rest, &end, 10);
    return number > 1 && *end == '\0' && (number < FIRST_YEAR || number > LAST_YEAR);
}

const char *rbc_roles_in_doubt(const char *heading)
{
    static const char *const kinds[][3] = {
        {"minimum|min|moq|mindestmenge|mindestbestellmenge|", "", "min min_order"},
        {"maximum|max|limit|quota|", "", "max"},
        {"maximum|max|", "stock|inventory|", "max"},
        {"most|", "at|", "max"},
        {"maximum|max|", "no|#|number|", "max"},
        {"upper|", "bound|limit|", "max"},
        {"lower|", "bound|limit|", "min"},
        {"stock|instock|inventory|onhand|qoh|available|availability|avail|bestand|"
         "lagerbestand|",
         "", "max own"},
        {"hand|", "on|stock|inventory|", "max own"},
        {"left|remaining|", "units|qty|quantity|", "max own"},
        {"setup|fee|shipping|freight|", "", "setup"},
        {"fee|", "one|time|", "setup"},
        {"set|", "up|", "setup"},
        {"setup|shipping|delivery|freight|fixed|installation|upfront|", "cost|fee|price|charge|",
         "setup"},
        {"pack|multiple|multiples|mult|increment|spq|", "", "pack"},
        {"package|pkg|box|case|reel|carton|", "qty|quantity|units|pcs|pieces|pack|", "pack"},
        {"lot|", "size|", "pack"},
        {"break|", "", "min_order"},
        {"break|", "price|", "min_order"},
        {"required|", "", "min"},
    };
    for (int k = 0; k < RBC_COUNT(kinds); k++)
        if (is_made_of(heading, kinds[k][0], kinds[k][1]))
            return kinds[k][2];
    /* That of one place, as `Stock EU`, but not the bar or sheet that parts are cut from. */
    if (after_any(heading, "stock |inventory |") && !rbc_names_an_extent(heading) &&
        !has_any(heading, "no|nr|number|#|id|code|name|type|size|value|days|date|"))
        return "max own";
    const char *rest = after_any(heading, "price|");
    return rest && is_count_but_no_year(rest + strspn(rest, "_")) ? "price" : NULL;
}

/* Whether one of the words ends the heading, but for a unit. */
static bool ends_in_any(const char *heading, const char *words)
{
    bool ends = false;
    for (size_t length; (length = rbc_find_word(&heading)) > 0; heading += length) {
        ends = is_listed(heading, length, words) ||
               (ends && (strlen(heading) <= strlen("°C") || rbc_unit_is_known(heading)));
    }
    return ends;
}

bool rbc_may_not_add_up(const char *heading)
{
    if (strchr(heading, '%')) /* a share of the daily value does */
        return !strstr(heading, "DV") && !rbc_contains_word(heading, "daily");
    return strstr(heading, "°") || rbc_contains_word(heading, "(pct") ||
           rbc_contains_word(heading, "(percent") ||
           ends_in_any(heading,
                       "temp|temperature|percent|percentage|pct|ppm|latency|change|discount|"
                       "margin|rating|latitude|longitude|lat|lon|lng|voltage|volts|dbm|"
                       "tolerance|altitude|elevation|efficiency|");
}

bool rbc_names_an_extent(const char *heading)
{
    return ends_in_any(heading, "length|len|width|height|depth|thickness|diameter|dia|gauge|");
}

bool rbc_names_a_status(const char *heading)
{
    return ends_in_any(heading, "status|lifecycle|") || is_any(heading, "active|orderable|");
}

bool rbc_names_a_kind(const char *heading)
{
    return is_any(heading, "grade|alloy|class|type|kind|zone|tier|generation|version|material|");
}

bool rbc_names_a_remark(const char *heading)
{
    return is_any_before(
        heading,
        "description|desc|note|notes|comment|comments|remark|remarks|about|url|link|"
        "label|id|no|no.|nr|#|line|line no|row|pos|position|ref|reference|"
        "references|designator|date|updated|",
        is_bracket);
}

int rbc_names_a_unit(const char *heading)
{
    const char *word = heading, *end = heading;
    for (size_t length; (length = rbc_find_word(&word)) > 0; end = word += length)
        if (is_any_before(word, "unit|units|uom|unit of measure|", is_bracket))
            return (int)(end - heading);
    return -1;
}
