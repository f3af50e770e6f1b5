#include "rbc/io/reader/catalog_roles.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/base/wide.h"
#include "rbc/io/cell/cell.h"

#define DIGITS "0123456789"

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " ");
}

/* What follows the first of the `words` that the text starts with, or NULL. */
static const char *after_any(const char *text, const char *const *words)
{
    for (; *words; words++)
        if (rbc_starts_with_word(text, *words))
            return skip_spaces(text + strlen(*words));
    return NULL;
}

#define AFTER_ANY(text, ...) after_any(text, (const char *const[]){__VA_ARGS__, NULL})

/* A whole number, with any groups of thousands. Returns what follows it, or NULL. */
static const char *scan_count(const char *text, int64_t *count)
{
    const char *start = text;
    for (*count = 0;; text++) {
        if (*text >= '0' && *text <= '9') {
            if (*count > RBC_MAX_COUNT / 10)
                return NULL;
            *count = 10 * *count + (*text - '0');
        } else if (*count == 0 || !(*text == ',' || *text == '.' || *text == '\'') ||
                   strspn(text + 1, DIGITS) != 3) {
            break;
        }
    }
    if (text == start)
        return NULL;
    if (rbc_ascii_lower(*text) == 'k' && *count <= RBC_MAX_COUNT / 1000) {
        *count *= 1000;
        text++;
    }
    return skip_spaces(text);
}

typedef struct {
    int64_t from, to; /* `to` is 0 if it is not given */
    bool is_open;     /* `10+`, `10-` or `>=10` */
} span;

static const char *scan_span(const char *text, span *out)
{
    const char *rest = AFTER_ANY(text, ">=", "≥", "from ");
    *out = (span){.is_open = rest != NULL};
    if (!(text = scan_count(rest ? rest : text, &out->from)))
        return NULL;
    if ((rest = AFTER_ANY(text, "+", "or more", "and up"))) {
        out->is_open = true;
        text = rest;
    } else if ((rest = AFTER_ANY(text, "-", "–", "~", "to "))) {
        text = scan_count(rest, &out->to);
        out->is_open = !text;
        text = text ? text : rest;
    }
    rest = AFTER_ANY(text, "pcs", "pieces", "units", "pc");
    return rest ? rest : text;
}

/* Passes over the words that may stand around the count. */
static const char *skip_words(const char *text, bool *priced, bool *counted)
{
    for (const char *rest = text; rest;) {
        text = rest + strspn(rest, " \n_:()[]");
        char word[8] = "";
        size_t length = strcspn(text, " \n_:()[]");
        if (length < sizeof word)
            memcpy(word, text, length);
        if ((rest = AFTER_ANY(text, "price", "cost")))
            *priced = true;
        else if ((rest = AFTER_ANY(text, "quantity", "qty.", "qty", "@")))
            *counted = true;
        else if (!(rest = AFTER_ANY(text, "unit", "each", "for ", "at ")) &&
                 rbc_currency_of(word) != 0)
            rest = text + length;
    }
    return text;
}

rbc_tier_heading rbc_tier_of_heading(const char *heading, int64_t *from)
{
    enum { FIRST_YEAR = 1990, LAST_YEAR = 2100 };
    bool priced = false, counted = false;
    span s;
    const char *rest = strpbrk(heading, DIGITS);
    if (!rest || !(rest = scan_span(skip_words(heading, &priced, &counted), &s)) ||
        *skip_words(rest, &priced, &counted) != '\0')
        return RBC_TIER_NONE;
    bool is_range = s.to >= s.from && s.to > 0 && !(s.from > FIRST_YEAR && s.to < LAST_YEAR);
    if (!is_range && !s.is_open && !(counted && s.to == 0))
        return RBC_TIER_NONE;
    *from = s.from > 0 ? s.from : 1;
    return priced ? RBC_TIER_PRICED : is_range ? RBC_TIER_RANGE : RBC_TIER_OPEN;
}

/* Returns where the price starts, or NULL. */
static const char *scan_tier_start(const char *text, int64_t *from)
{
    span s;
    if (!(text = scan_span(text, &s)))
        return NULL;
    *from = s.from > 0 ? s.from : 1;
    const char *price = AFTER_ANY(text, ":", "=", "@");
    /* With no sign between them, `1-9 0.5` is a tier but `12-` and `1 200` are numbers. */
    if (!price && (s.is_open || s.to > 0) && text[-1] == ' ')
        price = text;
    return price && strpbrk(price, DIGITS) ? price : NULL;
}

bool rbc_cell_has_tiers(const char *cell)
{
    int64_t from;
    return scan_tier_start(cell, &from) != NULL;
}

/* A comma in a run such as `0.005,200` ends the price if a tier follows. NULL where it could be
 * either of two commas. */
static const char *end_of_digits(const char *digits)
{
    int64_t from;
    const char *end = digits + strspn(digits, DIGITS ".,"), *comma = digits + strcspn(digits, ",");
    if (comma >= end)
        return end;
    if (end[-1] == ',')
        return end - 1;
    if (!scan_tier_start(comma + 1, &from))
        return end;
    bool has_point = memchr(digits, '.', comma - digits);
    return has_point || !memchr(comma + 1, ',', end - comma - 1) ? comma : NULL;
}

const char *rbc_next_tier(const char *text, int64_t *from, char price[RBC_LONGEST_NUMBER + 1])
{
    const char *start = scan_tier_start(text, from);
    const char *end = start ? end_of_digits(start + strcspn(start, DIGITS)) : NULL;
    if (!end)
        return NULL;
    end += strcspn(end, DIGITS ",;|\r\n>"); /* a currency or a rate */
    size_t length = end - start;
    while (length > 0 && strchr(" /", start[length - 1]))
        length--;
    if (length > RBC_LONGEST_NUMBER)
        return NULL;
    *stpncpy(price, start, length) = '\0';
    return end + strspn(end, " ,;|\r\n");
}
