#include "rbc/base/number.h"

#include "rbc/base/ascii.h"
#include "rbc/base/environment.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 37, MAX_POWER = 38 }; /* of ten, in 127 bits */

enum { MAX_DENOMINATOR = 1000 }; /* of a fraction that is restored from its decimal */

/* digits * 10^exponent, as it was written. */
typedef struct {
    rbc_wide digits; /* without trailing zeros */
    int64_t exponent;
    int64_t significant, decimals; /* with them */
    bool too_long;
} decimal;

static rbc_wide power_of_ten(int64_t exponent)
{
    rbc_wide power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}

static rbc_wide divide_exactly(rbc_wide a, rbc_wide divisor)
{
    return divisor == 1 ? a : rbc_wide_floor_divide(a, divisor);
}

static rbc_number reduced(rbc_wide numerator, rbc_wide denominator)
{
    rbc_wide common = denominator == 1 ? 1 : rbc_wide_gcd(numerator, denominator);
    return (rbc_number){divide_exactly(numerator, common), divide_exactly(denominator, common)};
}

/* The scanners return where they stopped, or NULL if there is no number. */
static const char *scan_exponent(const char *text, int64_t *exponent)
{
    bool negative = *text == '-';
    text += negative || *text == '+';
    if (!rbc_is_digit(*text))
        return NULL;
    int64_t value = 0;
    for (; rbc_is_digit(*text); text++)
        if (value < INT32_MAX)
            value = value * 10 + (*text - '0');
    *exponent = negative ? -value : value;
    return text;
}

static const char *scan_decimal(const char *text, decimal *out)
{
    decimal d = {0};
    int64_t zeros = 0, exponent = 0;
    bool any = false, after_point = false;
    for (; rbc_is_digit(*text) || (*text == '.' && !after_point); text++) {
        if (*text == '.') {
            after_point = true;
            continue;
        }
        any = true;
        d.decimals += after_point;
        d.significant += d.significant > 0 || *text != '0';
        if (*text == '0') {
            zeros += d.significant > 0;
        } else if (d.significant > MAX_DIGITS) {
            d.too_long = true;
        } else {
            d.digits = d.digits * power_of_ten(zeros + 1) + (*text - '0');
            zeros = 0;
        }
    }
    if (any && (*text == 'e' || *text == 'E'))
        text = scan_exponent(text + 1, &exponent);
    d.decimals -= exponent;
    d.exponent = d.digits == 0 ? 0 : zeros - d.decimals;
    *out = d;
    return any ? text : NULL;
}

static bool value_of(const decimal *d, rbc_number *out)
{
    if (d->too_long || d->exponent > MAX_POWER || d->exponent < -MAX_POWER)
        return false;
    if (d->exponent < 0) {
        *out = reduced(d->digits, power_of_ten(-d->exponent));
        return true;
    }
    out->denominator = 1;
    return rbc_wide_multiply(d->digits, power_of_ten(d->exponent), &out->numerator);
}

/* The first convergent of `digits / scale` that is less than `tolerance / scale` away, or just that
 * far if `inclusive`. Any fraction that close, with so small a denominator, is one (Legendre). */
static bool find_near_fraction(rbc_wide digits, rbc_wide scale, rbc_wide tolerance, bool inclusive,
                               rbc_number *out)
{
    rbc_number last = {1, 0}, before = {0, 1};
    for (rbc_wide a = digits, b = scale; b != 0;) {
        rbc_wide whole = a / b, rest = a % b;
        rbc_number next = {whole * last.numerator + before.numerator,
                           whole * last.denominator + before.denominator};
        if (next.denominator > MAX_DENOMINATOR)
            break;
        rbc_wide error = rbc_wide_abs(next.numerator * scale - digits * next.denominator);
        if (error < tolerance * next.denominator + inclusive) {
            *out = next;
            return error != 0;
        }
        before = last;
        last = next;
        a = b;
        b = rest;
    }
    return false;
}

static bool find_printed_fraction(const decimal *d, rbc_number *out)
{
    if (d->significant < 15 || d->significant > 17 || d->decimals <= 9 || d->decimals > 20)
        return false;
    rbc_wide digits = d->digits * power_of_ten(d->exponent + d->decimals);
    return find_near_fraction(digits, power_of_ten(d->decimals), power_of_ten(d->significant - 15),
                              true, out);
}

/* Writers drop trailing zeros or add them, so those do not count as digits. The fraction is within
 * one unit of the last digit, taken as at least the 12th and at most the 15th. */
bool rbc_number_restore_fraction(const char *text, rbc_number *out)
{
    enum { FEWEST = 12, MOST = 15, SHORTEST = 7, MAX_DECIMALS = 30 };
    enum { ODDS = 10000 }; /* against any decimal being so near such a fraction by chance */
    decimal d;
    if (!scan_decimal(text + (*text == '-' || *text == '+'), &d) || d.too_long)
        return false;
    int64_t length = d.significant - (d.exponent + d.decimals);
    int64_t padding = length < FEWEST ? FEWEST - length : 0, decimals = padding - d.exponent;
    if (length < SHORTEST || d.exponent >= 0 || decimals > MAX_DECIMALS || length > MAX_DECIMALS)
        return false;
    rbc_wide scale = power_of_ten(decimals);
    rbc_wide unit = power_of_ten(length > MOST ? length - MOST : 0);
    rbc_number near;
    if (!find_near_fraction(d.digits * power_of_ten(padding), scale, unit, false, &near) ||
        rbc_number_is_decimal(near) || near.denominator * near.denominator * unit * ODDS > scale)
        return false;
    *out = *text == '-' ? rbc_number_negate(near) : near;
    return true;
}

static rbc_status parse(const char *text, bool price, rbc_number *out, bool *mended, rbc_error *err)
{
    decimal top, bottom = {0};
    const char *end = scan_decimal(text + (*text == '-' || *text == '+'), &top);
    bool fraction = end && *end == '/';
    if (fraction)
        end = scan_decimal(end + 1, &bottom);
    if (!end || *end != '\0')
        return rbc_fail(err, RBC_ERR_INPUT, "'%.60s' is not a number", text);
    if (fraction && bottom.digits == 0)
        return rbc_fail(err, RBC_ERR_INPUT, "'%.60s' divides by zero", text);
    if (fraction && price)
        return rbc_fail(err, RBC_ERR_INPUT, "'%.60s' is a fraction; a price must be a decimal",
                        text);

    rbc_number value, divisor, meant;
    bool fits = value_of(&top, &value);
    if (fits && fraction)
        fits = value_of(&bottom, &divisor) &&
               rbc_number_multiply(value, (rbc_number){divisor.denominator, divisor.numerator},
                                   &value);
    if (!fits)
        return rbc_fail(err, RBC_ERR_RANGE,
                        "'%.60s' is too large, too small or too long to be kept exactly", text);
    if (mended && !fraction && find_printed_fraction(&top, &meant) &&
        (!price || rbc_number_is_decimal(meant))) {
        value = meant;
        *mended = true;
    }
    if (*text == '-')
        value.numerator = -value.numerator;
    *out = value;
    return RBC_OK;
}

rbc_status rbc_number_parse(const char *text, rbc_number *out, rbc_error *err)
{
    return parse(text, false, out, NULL, err);
}

rbc_status rbc_number_parse_printed(const char *text, bool price, rbc_number *out, bool *mended,
                                    rbc_error *err)
{
    *mended = false;
    return parse(text, price, out, mended, err);
}

bool rbc_double_parse(const char *text, double *out)
{
    RBC_OWN_ENVIRONMENT;
    char *end;
    *out = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*out);
}

rbc_status rbc_number_to_count(rbc_number number, int64_t *count, rbc_error *err)
{
    char text[RBC_NUMBER_TEXT];
    if (number.denominator != 1 || number.numerator < 0)
        return rbc_fail(err, RBC_ERR_INPUT, "%s is not a whole number of 0 or more",
                        rbc_number_format(number, text));
    if (number.numerator > RBC_MAX_COUNT)
        return rbc_fail(err, RBC_ERR_RANGE, "%s is above the largest count, 1e18",
                        rbc_number_format(number, text));
    *count = (int64_t)number.numerator;
    return RBC_OK;
}

bool rbc_number_is_decimal(rbc_number number)
{
    rbc_wide rest = number.denominator;
    while ((rest & 1) == 0)
        rest >>= 1;
    while (!rbc_wide_fits_64(rest) && rest % 5 == 0)
        rest /= 5;
    if (!rbc_wide_fits_64(rest))
        return false;
    int64_t small = (int64_t)rest;
    while (small % 5 == 0)
        small /= 5;
    return small == 1;
}

static char *put_whole(char *text, rbc_wide value)
{
    char digits[40];
    char *first = digits + sizeof digits;
    for (; !rbc_wide_fits_64(value); value /= 10)
        *--first = (char)('0' + value % 10);
    uint64_t small = (uint64_t)value;
    do
        *--first = (char)('0' + small % 10);
    while ((small /= 10) != 0);
    size_t length = digits + sizeof digits - first;
    memcpy(text, first, length);
    return text + length;
}

/* One step of long division. Ten times `rest` may not fit, so large ones are added up. */
static char next_decimal(rbc_wide *rest, rbc_wide denominator)
{
    if (denominator < INT64_MAX / 10) {
        int64_t tenfold = (int64_t)*rest * 10;
        *rest = tenfold % (int64_t)denominator;
        return (char)('0' + tenfold / (int64_t)denominator);
    }
    char digit = '0';
    rbc_wide sum = 0, gap = denominator - *rest;
    for (int i = 0; i < 10; i++) {
        if (sum >= gap)
            digit++;
        sum += sum >= gap ? -gap : *rest;
    }
    *rest = sum;
    return digit;
}

static char *format(rbc_number number, bool as_fraction, char *text)
{
    char *end = text;
    if (number.numerator < 0)
        *end++ = '-';
    rbc_wide size = rbc_wide_abs(number.numerator);
    if (number.denominator == 1) {
        end = put_whole(end, size);
    } else if (!as_fraction && rbc_number_is_decimal(number)) {
        rbc_wide whole = rbc_wide_floor_divide(size, number.denominator);
        end = put_whole(end, whole);
        *end++ = '.';
        for (rbc_wide rest = size - whole * number.denominator; rest != 0;)
            *end++ = next_decimal(&rest, number.denominator);
    } else {
        end = put_whole(end, size);
        *end++ = '/';
        end = put_whole(end, number.denominator);
    }
    *end = '\0';
    return text;
}

char *rbc_number_format(rbc_number number, char text[RBC_NUMBER_TEXT])
{
    return format(number, false, text);
}

char *rbc_number_format_lasting(rbc_number number, char text[RBC_NUMBER_TEXT])
{
    rbc_number read;
    bool mended = false;
    format(number, false, text);
    if (number.denominator != 1 && (parse(text, false, &read, &mended, NULL) != RBC_OK || mended))
        format(number, true, text);
    return text;
}

bool rbc_fraction_is_rounded(const char *fraction)
{
    enum { SURELY_SHORT = 15 };
    rbc_number number;
    char text[RBC_NUMBER_TEXT];
    return strlen(fraction) > 2 * SURELY_SHORT ||
           rbc_number_parse(fraction, &number, NULL) != RBC_OK || !rbc_number_is_decimal(number) ||
           strlen(rbc_number_format(number, text)) > SURELY_SHORT;
}

double rbc_number_to_double(rbc_number number)
{
    const rbc_wide exact = (rbc_wide)1 << 53;
    if (rbc_wide_abs(number.numerator) <= exact && number.denominator <= exact)
        return (double)(int64_t)number.numerator / (double)(int64_t)number.denominator;
    return (double)((long double)number.numerator / (long double)number.denominator);
}

static rbc_wide remainder_of(rbc_number number)
{
    rbc_wide rest = number.numerator % number.denominator;
    return rest < 0 ? rest + number.denominator : rest;
}

int rbc_number_compare(rbc_number a, rbc_number b)
{
    rbc_wide left, right;
    /* Where the cross products overflow, the continued fractions are compared term by term. */
    while (!rbc_wide_multiply(a.numerator, b.denominator, &left) ||
           !rbc_wide_multiply(b.numerator, a.denominator, &right)) {
        left = rbc_wide_floor_divide(a.numerator, a.denominator);
        right = rbc_wide_floor_divide(b.numerator, b.denominator);
        if (left != right)
            break;
        left = remainder_of(a);
        right = remainder_of(b);
        if (left == 0 || right == 0)
            break;
        rbc_number inverse_of_a = {a.denominator, left};
        a = (rbc_number){b.denominator, right};
        b = inverse_of_a;
    }
    return (left > right) - (left < right);
}

/* The least 128-bit number has no negative, so it counts as an overflow. */
static bool has_negative(rbc_wide value)
{
    return value >= -RBC_WIDE_MAX;
}

bool rbc_number_add(rbc_number a, rbc_number b, rbc_number *sum)
{
    rbc_wide common = rbc_wide_gcd(a.denominator, b.denominator);
    rbc_wide for_a = divide_exactly(b.denominator, common);
    rbc_wide for_b = divide_exactly(a.denominator, common);
    rbc_wide numerator, denominator;
    if (!rbc_wide_multiply(a.numerator, for_a, &numerator) ||
        !rbc_wide_add_product(&numerator, b.numerator, for_b) || !has_negative(numerator) ||
        !rbc_wide_multiply(a.denominator, for_a, &denominator))
        return false;
    *sum = reduced(numerator, denominator);
    return true;
}

bool rbc_number_multiply(rbc_number a, rbc_number b, rbc_number *product)
{
    rbc_number first = reduced(a.numerator, b.denominator);
    rbc_number second = reduced(b.numerator, a.denominator);
    rbc_number result;
    if (!rbc_wide_multiply(first.numerator, second.numerator, &result.numerator) ||
        !has_negative(result.numerator) ||
        !rbc_wide_multiply(first.denominator, second.denominator, &result.denominator))
        return false;
    *product = result;
    return true;
}

bool rbc_number_divide(rbc_number a, rbc_number b, rbc_number *quotient)
{
    rbc_number inverse = {b.numerator < 0 ? -b.denominator : b.denominator,
                          rbc_wide_abs(b.numerator)};
    return rbc_number_multiply(a, inverse, quotient);
}

bool rbc_number_units_down(rbc_number value, rbc_number unit, rbc_wide *units)
{
    rbc_wide top, bottom;
    if (rbc_wide_multiply(value.numerator, unit.denominator, &top) && has_negative(top) &&
        rbc_wide_multiply(value.denominator, unit.numerator, &bottom)) {
        *units = divide_exactly(top, bottom);
        return true;
    }
    /* Cancel first, then divide in two steps: floor(floor(a / b) / c) is floor(a / bc). */
    rbc_number first = reduced(value.numerator, unit.numerator);
    rbc_number second = reduced(unit.denominator, value.denominator);
    if (!rbc_wide_multiply(first.numerator, second.numerator, &top) || !has_negative(top))
        return false;
    *units =
        rbc_wide_floor_divide(rbc_wide_floor_divide(top, first.denominator), second.denominator);
    return true;
}

bool rbc_number_units_up(rbc_number value, rbc_number unit, rbc_wide *units)
{
    value.numerator = -value.numerator;
    if (!rbc_number_units_down(value, unit, units))
        return false;
    *units = -*units;
    return true;
}

bool rbc_number_common_unit(rbc_number a, rbc_number b, rbc_number *unit)
{
    rbc_wide denominator;
    if (!rbc_wide_multiply(reduced(a.denominator, b.denominator).numerator, b.denominator,
                           &denominator))
        return false;
    *unit = (rbc_number){rbc_wide_gcd(a.numerator, b.numerator), denominator};
    return true;
}
