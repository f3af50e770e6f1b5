#include "rbc/io/cell/quantity.h"

#include "rbc/base/ascii.h"
#include "rbc/io/cell/cell.h"

#include <stdio.h>
#include <string.h>

#define DIGITS "0123456789"

typedef struct {
    char number[RBC_LONGEST_NUMBER + 1], unit[RBC_UNIT_ROOM];
    char smaller[RBC_LONGEST_NUMBER + 1]; /* the inches after feet, or the minutes after hours */
    int per_unit;                         /* 12 or 60, if there are any */
} parts;

/* Such as `¾`, in UTF-8. */
static size_t fraction_at(const char *text)
{
    const unsigned char *byte = (const unsigned char *)text;
    if (byte[0] == 0xc2 && byte[1] >= 0xbc && byte[1] <= 0xbe)
        return 2;
    return byte[0] == 0xe2 && byte[1] == 0x85 && byte[2] >= 0x90 && byte[2] <= 0x9e ? 3 : 0;
}

static const char *start_of_digits(const char *text)
{
    while (*text != '\0' && !rbc_is_digit(*text) && fraction_at(text) == 0)
        text++;
    return text;
}

/* Passes over a number with its signs and currency. */
static const char *end_of_number(const char *text)
{
    text = start_of_digits(text);
    for (;;) {
        text += strspn(text, DIGITS "., ");
        bool is_group = *text == '\'' && strspn(text + 1, DIGITS) == 3;
        bool is_exponent = (*text == 'e' || *text == 'E') &&
                           rbc_is_digit(text[1 + (text[1] == '-' || text[1] == '+')]);
        if (is_group || ((*text == '/' || *text == '-') && rbc_is_digit(text[1])))
            text++;
        else if (is_exponent)
            text += 2;
        else if (fraction_at(text) > 0)
            text += fraction_at(text);
        else
            break;
    }
    int32_t currency;
    size_t length = rbc_currency_at(text, &currency);
    return strchr("/ ", text[length]) ? text + length : text;
}

static void copy_trimmed(char *out, const char *start, const char *end)
{
    const char *trimmed = rbc_trim_spaces(out, stpncpy(out, start, end - start));
    memmove(out, trimmed, strlen(trimmed) + 1);
}

static bool is_spelling_of(const char *text, const char *unit)
{
    rbc_number factor;
    return rbc_unit_factor(text, unit, 0, &factor) && factor.numerator == factor.denominator;
}

/* `rest` follows the first number of `7' 6"`, `7 ft 6 in` or `7 h 30 min`. */
static bool split_compound(const char *rest, parts *out)
{
    char larger[RBC_LONGEST_NUMBER + 1], smaller[RBC_LONGEST_NUMBER + 1];
    const char *digits = start_of_digits(rest), *end = end_of_number(digits);
    const char *dash = rest + strcspn(rest, "-");
    if (*digits == '\0')
        return false;
    copy_trimmed(larger, rest, dash < digits ? dash : digits);
    copy_trimmed(out->smaller, digits, end);
    copy_trimmed(smaller, end, end + strlen(end));
    if (is_spelling_of(larger, "ft") && (*smaller == '\0' || is_spelling_of(smaller, "in"))) {
        out->per_unit = 12;
        stpcpy(out->unit, "in");
    } else if (is_spelling_of(larger, "h") && is_spelling_of(smaller, "min")) {
        out->per_unit = 60;
        stpcpy(out->unit, "min");
    }
    return out->per_unit > 0;
}

static bool split(const char *text, parts *out)
{
    size_t length = strlen(text);
    out->unit[0] = '\0';
    out->per_unit = 0;
    if (length > RBC_LONGEST_NUMBER)
        return false;
    const char *end = end_of_number(text);
    char unit[RBC_LONGEST_NUMBER + 1];
    copy_trimmed(unit, end, text + length);
    if (*unit == '\0' || (!rbc_unit_is_known(unit) && rbc_cell_classify(text) == RBC_CELL_NUMBER)) {
        stpcpy(out->number, text);
        return true;
    }
    copy_trimmed(out->number, text, end);
    /* `500M` may be memory in Kubernetes, which only a conversion can tell. */
    if (!rbc_is_unit(unit) && strcmp(unit, "M") != 0)
        return split_compound(end, out);
    stpcpy(out->unit, unit);
    return true;
}

/* Spreadsheets print 15 digits, but leave out zeros at the end. */
static bool restore_short_fraction(const char *plain, bool is_price, rbc_number *out)
{
    enum { FEWEST = 13, PRINTED = 15 };
    const char *digits = plain + strspn(plain, "+-0.");
    size_t length = strspn(digits, DIGITS ".");
    int significant = (int)length - (strchr(digits, '.') != NULL);
    if (significant < FEWEST || significant >= PRINTED || digits[length] != '\0' ||
        !strchr(plain, '.'))
        return false;
    char padded[RBC_LONGEST_NUMBER + PRINTED];
    snprintf(padded, sizeof padded, "%.200s%0*d", plain, PRINTED - significant, 0);
    bool is_restored;
    return rbc_number_parse_printed(padded, is_price, out, &is_restored, NULL) == RBC_OK &&
           is_restored;
}

static rbc_status parse(const char *plain, unsigned how, rbc_quantity *out, rbc_error *err)
{
    enum { LONG_DENOMINATOR = 1000000 };
    bool is_price = how & RBC_AS_PRICE;
    RBC_TRY(rbc_number_parse_printed(plain, is_price, &out->value, &out->is_restored, err));
    if (how & RBC_AS_EXACT) {
        out->is_restored = false;
        return rbc_number_parse(plain, &out->value, err);
    }
    if (out->value.denominator > LONG_DENOMINATOR && strlen(plain) <= RBC_LONGEST_NUMBER)
        out->is_restored = restore_short_fraction(plain, is_price, &out->value);
    return RBC_OK;
}

bool rbc_quantity_read_plain(const char *text, unsigned how, rbc_quantity *out)
{
    out->unit[0] = '\0';
    out->currency = 0;
    out->is_compound = false;
    return parse(text, how, out, NULL) == RBC_OK;
}

static rbc_status not_a_number(const char *text, rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_INPUT, "'%.60s' is not a number%s", text, rbc_cell_advice(text));
}

static rbc_status add_smaller(const char *text, const parts *p, rbc_decimal mark, rbc_quantity *out,
                              rbc_error *err)
{
    rbc_cell_number number;
    rbc_number smaller;
    if (!rbc_cell_read(p->smaller, mark, &number) ||
        rbc_number_parse(number.plain, &smaller, NULL) != RBC_OK)
        return not_a_number(text, err);
    if (*text == '-')
        smaller = rbc_number_negate(smaller);
    out->is_compound = true;
    return rbc_number_multiply(out->value, rbc_number_whole(p->per_unit), &out->value) &&
                   rbc_number_add(out->value, smaller, &out->value)
               ? RBC_OK
               : not_a_number(text, err);
}

rbc_status rbc_quantity_read(const char *text, rbc_decimal mark, unsigned how, rbc_quantity *out,
                             rbc_error *err)
{
    parts p;
    rbc_cell_number number;
    if (!split(text, &p) || !rbc_cell_read(p.number, mark, &number))
        return not_a_number(text, err);
    *out = (rbc_quantity){.currency = number.currency};
    stpcpy(out->unit, p.unit);
    RBC_TRY(parse(number.plain + (*number.plain == '+'), how, out, err));
    return p.per_unit > 0 ? add_smaller(text, &p, mark, out, err) : RBC_OK;
}

bool rbc_is_quantity(const char *text)
{
    parts p;
    return split(text, &p) && rbc_cell_classify(p.number) == RBC_CELL_NUMBER;
}

rbc_decimal rbc_quantity_mark(const char *text, bool *is_ambiguous)
{
    parts p;
    *is_ambiguous = false;
    if ((!strpbrk(text, ".,") && !strstr(text, "．") && !strstr(text, "，")) || !split(text, &p))
        return RBC_DECIMAL_AUTO;
    const char *number = p.per_unit > 0 ? p.smaller : p.number;
    rbc_cell_number point, comma;
    bool has_point = rbc_cell_read(number, RBC_DECIMAL_POINT, &point);
    bool has_comma = rbc_cell_read(number, RBC_DECIMAL_COMMA, &comma);
    if (has_point != has_comma)
        return has_point ? RBC_DECIMAL_POINT : RBC_DECIMAL_COMMA;
    *is_ambiguous = has_point && strcmp(point.plain, comma.plain) != 0;
    return RBC_DECIMAL_AUTO;
}

rbc_status rbc_refuse_ambiguous_mark(const char *text, rbc_error *err)
{
    return rbc_fail(err, RBC_ERR_INPUT,
                    "'%.60s' may hold a decimal mark or a thousands separator; say which with "
                    "--decimal point or --decimal comma",
                    text);
}
