#include "rbc/io/cell/cell.h"

#include "rbc/base/array.h"
#include "rbc/base/ascii.h"

#include <stdio.h>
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

/* The ASCII character that the next one stands for, or FOREIGN. */
static char next_simple(const char **text, size_t available, int32_t *currency)
{
    size_t length = rbc_is_digit(**text) ? 0 : rbc_currency_at(*text, currency);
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
    if (code == 0x2044)
        return '/';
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
    for (; rbc_is_digit(**text); count++)
        *(*out)++ = *(*text)++;
    return count;
}

/* Groups of three after the first; before the last of them, India's groups of two also do. */
static bool copy_groups(const char **text, char **out)
{
    char separator = **text;
    size_t last = 0, middle = 0;
    while (**text == separator && rbc_is_digit((*text)[1])) {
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
    bool grouped =
        *text != '\0' && *text != point && strchr(".,' ", *text) && rbc_is_digit(text[1]);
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

/* Three numbers as in `47 3/4` or `47-3/4`, written as one fraction. Returns where they end. */
static const char *copy_mixed_fraction(const char *text, char *out)
{
    enum { LONGEST_PART = 9 };
    long parts[3];
    for (int k = 0; k < 3; k++) {
        size_t length = strspn(text, "0123456789");
        if (length == 0 || length > LONGEST_PART)
            return NULL;
        parts[k] = strtol(text, NULL, 10);
        text += length;
        if ((k == 0 && *text != ' ' && *text != '-') || (k == 1 && *text != '/'))
            return NULL;
        text += k < 2;
        text += k == 0 ? strspn(text, " ") : 0;
    }
    snprintf(out, RBC_LONGEST_NUMBER, "%ld/%ld", parts[0] * parts[2] + parts[1], parts[2]);
    return parts[1] < parts[2] ? text : NULL;
}

/* Spells out a character such as `¾` after a space. Returns its length, or 0 for any other. */
static size_t spell_fraction(const char *text, char **out)
{
    enum { LONGEST = 4, FRACTION_SLASH = 0x2044 };
    utf8proc_int32_t code, parts[LONGEST];
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
    if (!(code >= 0xbc && code <= 0xbe) && !(code >= 0x2150 && code <= 0x215e))
        return 0;
    utf8proc_ssize_t count =
        utf8proc_decompose_char(code, parts, LONGEST, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT, NULL);
    *(*out)++ = ' ';
    for (int k = 0; k < count; k++)
        *(*out)++ = parts[k] == FRACTION_SLASH ? '/' : (char)parts[k];
    return (size_t)length;
}

/* A fraction that is spelt out takes at most twice its bytes. */
enum { SIMPLE_ROOM = 2 * RBC_LONGEST_NUMBER + 1 };

static bool simplify(const char *cell, char simple[SIMPLE_ROOM], int32_t *currency)
{
    const char *start = simple;
    size_t length = strlen(cell);
    *currency = 0;
    if (length > RBC_LONGEST_NUMBER)
        return false;
    for (const char *end = cell + length; cell < end;) {
        size_t spelt = *cell & 0x80 ? spell_fraction(cell, &simple) : 0;
        cell += spelt;
        if (spelt == 0)
            *simple++ = next_simple(&cell, end - cell, currency);
    }
    *simple = '\0';
    return simple - start <= RBC_LONGEST_NUMBER;
}

bool rbc_cell_read(const char *cell, rbc_decimal mark, rbc_cell_number *out)
{
    char simple[SIMPLE_ROOM] = {0};
    if (!simplify(cell, simple, &out->currency))
        return false;
    ornaments seen = {0};
    const char *digits = scan_ornaments(simple, true, &seen);
    if (*digits == '\0' && seen.currency == 1 && seen.minus == 1) { /* the accountant's `$ -` */
        memcpy(out->plain, "+0", 3);
        return true;
    }
    const char *rest = strchr(digits, '/') ? copy_mixed_fraction(digits, out->plain + 1) : NULL;
    if (!rest)
        rest = copy_number(digits, mark == RBC_DECIMAL_COMMA ? ',' : '.', out->plain + 1);
    if (!rest || *scan_ornaments(rest, false, &seen) != '\0')
        return false;
    out->plain[0] = seen.minus || seen.open ? '-' : '+';
    return seen.minus + seen.plus + seen.open <= 1 && seen.open == seen.close && seen.currency <= 1;
}

bool rbc_is_among(const char *text, const char *const *words)
{
    for (; words && *words; words++)
        if (rbc_is_word(text, *words))
            return true;
    return false;
}

bool rbc_cell_is_error(const char *cell)
{
    size_t length = strlen(cell);
    if (*cell == '#')
        return strchr("!?", cell[length - 1]) || strspn(cell, "#") == length ||
               RBC_IS_AMONG(cell, "#n/a", "#nv");
    return strncmp(cell, "Err:", strlen("Err:")) == 0 || (*cell == '=' && length > 1);
}

/* Digits, and then at most one short word. */
static bool has_unit(const char *cell)
{
    enum { LONGEST_UNIT = 10 };
    char simple[SIMPLE_ROOM] = {0};
    int32_t currency;
    if (!simplify(cell, simple, &currency))
        return false;
    const char *digits = simple + strspn(simple, "-+$ ~<>.");
    const char *unit = digits + strspn(digits, "0123456789.,' ");
    if (unit == digits || (*unit == '\0' && rbc_is_digit(*simple))) /* such as 1.2.3 */
        return false;
    size_t length = strlen(unit);
    return length <= LONGEST_UNIT && strcspn(unit, "0123456789 ") == length;
}

/* Spares most words the search for a number. */
static bool may_hold_number(const char *cell)
{
    for (; *cell != '\0'; cell++)
        if (rbc_is_digit(*cell) || *cell & 0x80 || *cell == '$')
            return true;
    return false;
}

rbc_cell_kind rbc_cell_classify(const char *cell)
{
    rbc_cell_number number;
    if (*cell == '\0')
        return RBC_CELL_EMPTY;
    if (cell[strspn(cell, "0123456789")] == '\0')
        return RBC_CELL_NUMBER;
    if (rbc_cell_is_error(cell) ||
        RBC_IS_AMONG(cell + (*cell == '-'), "nan", "inf", "infinity", "∞"))
        return RBC_CELL_ALMOST;
    if (!may_hold_number(cell))
        return RBC_CELL_TEXT;
    if (rbc_cell_read(cell, RBC_DECIMAL_POINT, &number) ||
        rbc_cell_read(cell, RBC_DECIMAL_COMMA, &number))
        return RBC_CELL_NUMBER;
    return has_unit(cell) ? RBC_CELL_ALMOST : RBC_CELL_TEXT;
}

const char *rbc_cell_advice(const char *cell)
{
    if (strcmp(cell, RBC_UNCALCULATED) == 0 || *cell == '=')
        return "; its formula has no saved value, so open the workbook and save it again";
    return "";
}

bool rbc_cell_is_placeholder(const char *cell)
{
    return RBC_IS_AMONG(cell, "n/a", "na", "n.a.", "none", "null", "?", "unknown", "tbd", "--");
}

bool rbc_cell_is_sold_out(const char *cell)
{
    char letters[sizeof "temporarily out of stock!"];
    size_t length = 0;
    if (strlen(cell) >= sizeof letters)
        return false;
    for (; *cell != '\0'; cell++)
        if (*cell >= '0' && *cell != '_') /* all but spaces and punctuation */
            letters[length++] = *cell;
    letters[length] = '\0';
    return RBC_IS_AMONG(letters, "outofstock", "temporarilyoutofstock", "currentlyoutofstock",
                        "nostock", "notinstock", "soldout", "discontinued", "obsolete", "endoflife",
                        "currentlyunavailable", "nolongeravailable", "ausverkauft");
}

bool rbc_cell_is_unlimited(const char *cell)
{
    return RBC_IS_AMONG(cell, "inf", "infinity", "∞", "unlimited", "no limit");
}
