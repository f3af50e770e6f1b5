#include "rbc/io/cell/cell.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"
#include "rbc/io/xlsx/workbook.h"

#include <string.h>
#include <utf8proc.h>

enum { CURRENCY = '$', FOREIGN = '?' };

/* The length of the space that `text` starts with, or 0. */
static size_t space_at(const char *text, size_t available)
{
    static const char *const wide[] = {"\u00a0", "\u2007", "\u2009", "\u200b", "\u200e",
                                       "\u200f", "\u202f", "\u3000", "\ufeff"};
    if ((unsigned char)*text < 0x80)
        return *text == ' ' || (*text >= '\t' && *text <= '\r');
    for (int i = 0; i < RBC_COUNT(wide); i++)
        if (strlen(wide[i]) <= available && memcmp(text, wide[i], strlen(wide[i])) == 0)
            return strlen(wide[i]);
    return 0;
}

char *rbc_trim_spaces(char *start, char *end)
{
    for (size_t length; start < end && (length = space_at(start, end - start)) > 0;)
        start += length;
    while (start < end) {
        char *last = end - 1;
        while (last > start && (*last & 0xc0) == 0x80)
            last--;
        if (space_at(last, end - last) != (size_t)(end - last))
            break;
        end = last;
    }
    *end = '\0';
    return start;
}

size_t rbc_plain_spaces(char *text, size_t length)
{
    size_t kept = 0;
    for (size_t i = 0; i < length;) {
        size_t space = text[i] == '\t' ? 0 : space_at(text + i, length - i);
        text[kept++] = space > 0 ? ' ' : text[i];
        i += space > 0 ? space : 1;
    }
    return kept;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The length of the currency that `text` starts with, or 0. Its spellings share a `code`, which is
 * that of its sign if it has one. Cents would need scaling. */
static size_t currency_at(const char *text, int32_t *code)
{
    enum { UNSIGNED = 0x110000 }; /* past the last code point */
    static const struct {
        const char *text;
        int32_t sign;
    } written[] = {{"USD", '$'},  {"US$", '$'},  {"EUR", U'€'}, {"GBP", U'£'},   {"JPY", U'¥'},
                   {"円", U'¥'},  {"INR", U'₹'}, {"Rs.", U'₹'}, {"RUB", U'₽'}, {"руб.", U'₽'},
                   {"KRW", U'₩'}, {"CHF", 0},    {"Fr.", 0},    {"CNY", 0},      {"元", 0},
                   {"CAD", 0},    {"AUD", 0},    {"NZD", 0},    {"BRL", 0},      {"MXN", 0},
                   {"SEK", 0},    {"NOK", 0},    {"DKK", 0},    {"PLN", 0},      {"CZK", 0},
                   {"HUF", 0},    {"ZAR", 0},    {"SGD", 0},    {"HKD", 0},      {"CA$", 0},
                   {"AU$", 0},    {"NZ$", 0},    {"HK$", 0},    {"A$", 0},       {"C$", 0},
                   {"R$", 0},     {"kr.", 0},    {"kr", 0},     {"zł", 0},       {"Kč", 0}};
    for (int i = 0; i < RBC_COUNT(written); i++) {
        const char *word = written[i].text;
        if (rbc_starts_with_word(text, word)) {
            *code = written[i].sign ? written[i].sign : UNSIGNED + (int32_t)i;
            return strlen(word);
        }
    }
    utf8proc_int32_t sign;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &sign);
    if (length < 1 || utf8proc_category(sign) != UTF8PROC_CATEGORY_SC || sign == U'¢' ||
        sign == U'￠')
        return 0;
    *code = sign;
    return (size_t)length;
}

bool rbc_is_currency(const char *text)
{
    int32_t code;
    return *text != '\0' && text[currency_at(text, &code)] == '\0';
}

/* The ASCII character that the next one stands for, or FOREIGN. */
static char next_simple(const char **text, size_t available, int32_t *currency)
{
    size_t length = is_digit(**text) ? 0 : currency_at(*text, currency);
    if (length > 0) {
        *text += length;
        return CURRENCY;
    }
    if ((length = space_at(*text, available)) > 0) {
        *text += length;
        return ' ';
    }
    utf8proc_int32_t code;
    utf8proc_ssize_t taken = utf8proc_iterate((const utf8proc_uint8_t *)*text, -1, &code);
    *text += taken > 0 ? taken : 1;
    if (code == 0x2212 || (code >= 0x2010 && code <= 0x2014))
        return '-';
    if (code == 0x2019)
        return '\'';
    if (code > 0xff00 && code <= 0xff5e) /* full width */
        return (char)(code - 0xff00 + ' ');
    return code > 0 && code < 0x80 ? (char)code : FOREIGN;
}

/* What stands before and after the digits. */
typedef struct {
    int minus, plus, currency, open, close;
} ornaments;

static const char *scan_ornaments(const char *text, bool before, ornaments *seen)
{
    for (;; text++) {
        if (*text == '-')
            seen->minus++;
        else if (*text == '+' && before)
            seen->plus++;
        else if (*text == CURRENCY)
            seen->currency++;
        else if (*text == (before ? '(' : ')'))
            ++*(before ? &seen->open : &seen->close);
        else if (*text != ' ')
            return text;
    }
}

static size_t copy_digits(const char **text, char **out)
{
    size_t count = 0;
    for (; is_digit(**text); count++)
        *(*out)++ = *(*text)++;
    return count;
}

/* Groups of three after the first; before the last of them, India's groups of two also do. */
static bool copy_groups(const char **text, char **out)
{
    char separator = **text;
    size_t last = 0, middle = 0;
    while (**text == separator && is_digit((*text)[1])) {
        if (last > 0 && last != 3 && !(last == 2 && separator == ','))
            return false;
        if (middle > 0 && last != middle)
            return false;
        middle = last;
        ++*text;
        last = copy_digits(text, out);
    }
    return last == 3;
}

/* Returns where the number ends, or NULL. */
static const char *copy_number(const char *text, char point, char *out)
{
    bool leading_zero = *text == '0';
    size_t digits = copy_digits(&text, &out);
    bool grouped = *text != '\0' && *text != point && strchr(".,' ", *text) && is_digit(text[1]);
    if (grouped && (digits < 1 || digits > 3 || leading_zero || !copy_groups(&text, &out)))
        return NULL;
    if (*text == point) {
        *out++ = '.';
        text++;
        size_t decimals = copy_digits(&text, &out);
        if (decimals == 0) /* `12,-` is twelve and no cents, not a minus */
            text += strspn(text, "-");
        digits += decimals;
    }
    if (!grouped && (*text == 'e' || *text == 'E' || *text == '/')) {
        bool fraction = *text == '/';
        *out++ = *text++;
        if (!fraction && (*text == '-' || *text == '+'))
            *out++ = *text++;
        if (copy_digits(&text, &out) == 0)
            return NULL;
    }
    *out = '\0';
    return digits > 0 ? text : NULL;
}

static bool simplify(const char *cell, char simple[RBC_LONGEST_NUMBER + 1], int32_t *currency)
{
    size_t length = strlen(cell);
    *currency = 0;
    if (length > RBC_LONGEST_NUMBER)
        return false;
    for (const char *end = cell + length; cell < end;)
        *simple++ = next_simple(&cell, end - cell, currency);
    *simple = '\0';
    return true;
}

bool rbc_cell_read(const char *cell, rbc_decimal mark, rbc_cell_number *out)
{
    char simple[RBC_LONGEST_NUMBER + 1] = {0};
    if (!simplify(cell, simple, &out->currency))
        return false;
    ornaments seen = {0};
    const char *rest = scan_ornaments(simple, true, &seen);
    if (*rest == '\0' && seen.currency == 1 && seen.minus == 1) { /* the accountant's zero, `$ -` */
        memcpy(out->plain, "+0", 3);
        return true;
    }
    rest = copy_number(rest, mark == RBC_DECIMAL_COMMA ? ',' : '.', out->plain + 1);
    if (!rest || *scan_ornaments(rest, false, &seen) != '\0')
        return false;
    out->plain[0] = seen.minus || seen.open ? '-' : '+';
    return seen.minus + seen.plus + seen.open <= 1 && seen.open == seen.close && seen.currency <= 1;
}

rbc_decimal rbc_cell_evidence(const char *cell)
{
    rbc_cell_number number;
    if (!strpbrk(cell, ".,") && !strstr(cell, "．") && !strstr(cell, "，"))
        return RBC_DECIMAL_AUTO;
    bool point = rbc_cell_read(cell, RBC_DECIMAL_POINT, &number);
    bool comma = rbc_cell_read(cell, RBC_DECIMAL_COMMA, &number);
    return point == comma ? RBC_DECIMAL_AUTO : point ? RBC_DECIMAL_POINT : RBC_DECIMAL_COMMA;
}

bool rbc_is_among(const char *text, const char *const *words)
{
    for (; words && *words; words++)
        if (rbc_is_word(text, *words))
            return true;
    return false;
}

static bool is_failed_number(const char *cell)
{
    static const char *const words[] = {"nan", "inf", "infinity", "∞", "#n/a", "#nv", NULL};
    size_t length = strlen(cell);
    if (*cell == '#' && (strchr("!?", cell[length - 1]) || strspn(cell, "#") == length))
        return true;
    return rbc_is_among(cell + (*cell == '-'), words);
}

bool rbc_cell_is_fraction(const char *cell)
{
    const char *rest = cell + strspn(cell, "-0123456789 ");
    if (*rest == '/')
        return rest > cell && is_digit(rest[1]) && rest[1 + strspn(rest + 1, "0123456789")] == '\0';
    utf8proc_int32_t code;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)rest, -1, &code);
    bool is_glyph = (code >= 0xbc && code <= 0xbe) || (code >= 0x2150 && code <= 0x215e);
    return is_glyph && rest[length] == '\0';
}

/* Digits, and then at most one short word. */
static bool has_unit(const char *cell)
{
    enum { LONGEST_UNIT = 10 };
    char simple[RBC_LONGEST_NUMBER + 1] = {0};
    int32_t currency;
    if (!simplify(cell, simple, &currency))
        return false;
    const char *digits = simple + strspn(simple, "-+$ ~<>.");
    const char *unit = digits + strspn(digits, "0123456789.,' ");
    if (unit == digits || (*unit == '\0' && is_digit(*simple))) /* such as 1.2.3 */
        return false;
    size_t length = strlen(unit);
    return length <= LONGEST_UNIT && strcspn(unit, "0123456789 ") == length;
}

rbc_cell_kind rbc_cell_classify(const char *cell)
{
    rbc_cell_number number;
    if (*cell == '\0')
        return RBC_CELL_EMPTY;
    if (cell[strspn(cell, "0123456789")] == '\0' ||
        rbc_cell_read(cell, RBC_DECIMAL_POINT, &number) ||
        rbc_cell_read(cell, RBC_DECIMAL_COMMA, &number))
        return RBC_CELL_NUMBER;
    bool almost = is_failed_number(cell) || rbc_cell_is_fraction(cell) || has_unit(cell);
    return almost ? RBC_CELL_ALMOST : RBC_CELL_TEXT;
}

const char *rbc_cell_advice(const char *cell)
{
    if (strcmp(cell, RBC_UNCALCULATED) == 0)
        return "; its formula has no saved value, so open the workbook and save it again";
    if (rbc_cell_is_fraction(cell))
        return "; write a fraction like 3/2";
    return has_unit(cell) ? "; a unit belongs in the header" : "";
}

bool rbc_cell_is_placeholder(const char *cell)
{
    static const char *const words[] = {"n/a", "na",      "n.a.", "none", "null",
                                        "?",   "unknown", "tbd",  "--",   NULL};
    return rbc_is_among(cell, words);
}

bool rbc_cell_is_unlimited(const char *cell)
{
    static const char *const words[] = {"inf", "infinity", "∞", "unlimited", "no limit", NULL};
    return rbc_is_among(cell, words);
}
