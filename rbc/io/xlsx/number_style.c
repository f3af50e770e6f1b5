#include "rbc/io/xlsx/worksheet.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/io/cell/cell.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_CODE = 255 }; /* in Excel */

/* The format's first section, which is that of positive numbers. */
typedef struct {
    char before[LONGEST_CODE + 1], after[LONGEST_CODE + 1]; /* the text around the digits */
    bool has_digits, has_date, has_time, has_percent;
    bool is_scaled; /* it shows thousands, or its text depends on the number */
} section;

static void add_literal(section *s, const char *text, size_t length)
{
    char *side = s->has_digits ? s->after : s->before;
    size_t used = strlen(side);
    snprintf(side + used, LONGEST_CODE + 1 - used, "%.*s", (int)length, text);
}

/* The currency of a sign with its locale, or of letters that elsewhere may be anything; or NULL. */
static const char *currency_of_symbol(const char *text, size_t length)
{
    static const char *const symbols[][2] = {
        {"$-1009", "CAD"},  {"$-C0C", "CAD"},  {"$-en-CA", "CAD"}, {"$-C09", "AUD"},
        {"$-en-AU", "AUD"}, {"$-1409", "NZD"}, {"$-1004", "SGD"},  {"$-4809", "SGD"},
        {"$-80A", "MXN"},   {"¥-804", "CNY"},  {"￥-804", "CNY"},  {"¥-zh-CN", "CNY"},
        {"kr-41D", "SEK"},  {"kr-414", "NOK"}, {"kr.-406", "DKK"}, {"R", "ZAR"},
        {"Rp", "IDR"},      {"RM", "MYR"},     {"Ft", "HUF"},      {"lei", "RON"},
        {"TL", "TRY"}};
    for (int k = 0; k < RBC_COUNT(symbols); k++)
        if (strlen(symbols[k][0]) == length && strncmp(text, symbols[k][0], length) == 0)
            return symbols[k][1];
    return NULL;
}

/* `[$€-407]` is a currency, `[h]` elapsed time and `[>999]` a condition. Others are colours. */
static void read_bracket(section *s, const char *text, size_t length)
{
    const char *currency = *text == '$' ? currency_of_symbol(text + 1, length - 1) : NULL;
    if (currency)
        add_literal(s, currency, strlen(currency));
    else if (*text == '$')
        add_literal(s, text + 1, strcspn(text + 1, "-]"));
    s->has_time |= length > 0 && strspn(text, "hHmMsS") == length;
    s->is_scaled |= *text == '<' || *text == '>' || *text == '=';
}

/* Returns what follows the token. */
static const char *read_token(section *s, const char *code)
{
    if (*code == '"' || *code == '[') {
        size_t length = strcspn(code + 1, *code == '"' ? "\"" : "]");
        if (*code == '"')
            add_literal(s, code + 1, length);
        else
            read_bracket(s, code + 1, length);
        return code + 1 + length + (code[1 + length] != '\0');
    }
    if (strchr("\\_*", *code) && code[1] != '\0') { /* an escape, or padding */
        size_t length = 1;
        while ((code[1 + length] & 0xc0) == 0x80)
            length++;
        if (*code == '\\')
            add_literal(s, code + 1, length);
        return code + 1 + length;
    }
    if (rbc_starts_with_word(code, "General")) {
        s->has_digits = true;
        return code + strlen("General");
    }
    if (strchr("0123456789#?", *code)) {
        s->has_digits = true;
        s->after[0] = '\0'; /* which stood between digits */
    } else if (*code == ',') {
        s->is_scaled |= code[1] == '\0' || !strchr("0#?", code[1]);
    } else if (strchr("ydYD", *code)) {
        s->has_date = true;
    } else if (strchr("hsHS", *code)) {
        s->has_time = true;
    } else if (*code == '%') {
        s->has_percent = true;
    } else if (*code != '.' && *code != '@') {
        add_literal(s, code, 1);
    }
    return code + 1;
}

/* Keeps a currency that the text starts with, and returns the rest. */
static char *take_currency(char *text, rbc_number_style *style)
{
    int32_t code;
    text = rbc_trim_spaces(text, text + strlen(text));
    const char *known = currency_of_symbol(text, strlen(text));
    if (known) {
        stpcpy(style->currency, known);
        return text + strlen(text);
    }
    size_t length = rbc_currency_at(text, &code);
    if (length == 0 || !strchr("/ ", text[length]))
        return text;
    snprintf(style->currency, sizeof style->currency, "%.*s", (int)length, text);
    return rbc_trim_spaces(text + length, text + strlen(text));
}

rbc_number_style rbc_style_of_format(const char *code)
{
    section s = {0};
    while (*code != '\0' && *code != ';')
        code = read_token(&s, code);
    if (s.has_date || s.has_time)
        return (rbc_number_style){.shown_as = s.has_date ? RBC_SHOWN_DATE : RBC_SHOWN_TIME};
    rbc_number_style style = {.shown_as = s.has_percent ? RBC_SHOWN_PERCENT : RBC_SHOWN_PLAIN};
    char *before = take_currency(s.before, &style), *after = take_currency(s.after, &style);
    char *unit = *after == '\0' && rbc_unit_is_known(before) ? before : after;
    if (!s.is_scaled)
        rbc_unit_of_label(unit, style.unit);
    return style;
}

rbc_number_style rbc_style_of_built_in(long id)
{
    rbc_number_style style = {0};
    bool is_asian_date = (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
    if ((id >= 5 && id <= 8) || id == 42 || id == 44) /* another locale writes its own */
        stpcpy(style.currency, "$");
    else if (id == 9 || id == 10)
        style.shown_as = RBC_SHOWN_PERCENT;
    else if ((id >= 18 && id <= 21) || (id >= 45 && id <= 47))
        style.shown_as = RBC_SHOWN_TIME;
    else if ((id >= 14 && id <= 22) || is_asian_date)
        style.shown_as = RBC_SHOWN_DATE;
    return style;
}
