#include "rbc/base/number.h"
#include "rbc/base/random.h"
#include "tests/support/reading.h"
#include "tests/support/suite.h"

#include <gmp.h>
#include <stdio.h>

static const char *as_printed(const char *text, bool price)
{
    static rbc_error result;
    rbc_number number;
    bool mended;
    if (rbc_number_parse_printed(text, price, &number, &mended, &result) == RBC_OK)
        rbc_number_format(number, result.message);
    return result.message;
}

static const reading_case numbers[] = {
    {"0.1", "0.1", NULL},
    {"-1.5e-3", "-0.0015", NULL},
    {"+45/7", "45/7", NULL},
    {"6/4", "1.5", NULL},
    {".5", "0.5", NULL},
    {"007.", "7", NULL},
    {"-0", "0", NULL},
    {"0e999999999999", "0", NULL},
    {"9999999999999999999", "9999999999999999999", NULL},
    {"1.000000000000000000000000000000000000000000000", "1", NULL},
    {"0.333333333333333", "1/3", NULL},
    {"-0.666666666666667", "-2/3", NULL},
    {"0.666666666666666", "2/3", NULL},
    {"0.30000000000000004", "0.3", NULL},
    {"2.9999999999999996", "3", NULL},
    {"3.33333333333333E-02", "1/30", NULL},
    {"0.00100300902708124", "1/997", NULL},
    {"0.000999000999000999", "0.000999000999000999", NULL}, /* 1/1001 */
    {"0.33333333333333", "0.33333333333333", NULL},         /* 14 digits */
    {"0.333333333333333333", "0.333333333333333333", NULL}, /* 18 digits */
    {"333333.333333333", "333333.333333333", NULL},         /* 9 decimals */
    {"3.14159265358979", "3.14159265358979", NULL},
    {"", "'' is not a number", NULL},
    {"1e", "'1e' is not a number", NULL},
    {"0x10", "'0x10' is not a number", NULL},
    {"1.2.3", "'1.2.3' is not a number", NULL},
    {"1/0", "'1/0' divides by zero", NULL},
    {"1e39", "'1e39' is too large...", NULL},
    {"1e-39", "'1e-39' is too large, too small...", NULL},
};

START_TEST(numbers_are_read_exactly_or_refused)
{
    check_case(&numbers[_i], as_printed(numbers[_i].text, false));
}
END_TEST

START_TEST(a_price_stays_a_decimal)
{
    ck_assert_str_eq(as_printed("0.333333333333333", true), "0.333333333333333");
    ck_assert_str_eq(as_printed("0.30000000000000004", true), "0.3");
    ck_assert_str_eq(as_printed("1/2", true), "'1/2' is a fraction; a price must be a decimal");
}
END_TEST

START_TEST(a_decimal_that_looks_rounded_is_written_so_that_it_lasts)
{
    char text[RBC_NUMBER_TEXT];
    rbc_number number;
    ck_assert_int_eq(rbc_number_parse("0.333333333333333", &number, NULL), RBC_OK);
    ck_assert_str_eq(as_printed(rbc_number_format_lasting(number, text), false),
                     "0.333333333333333");
}
END_TEST

START_TEST(every_small_fraction_is_found_again_from_its_printed_digits)
{
    rbc_random random = {1};
    for (int denominator = 1; denominator <= 1000; denominator++) {
        int64_t numerator = rbc_random_between(&random, 1, 100 * denominator);
        for (int digits = 15; digits <= 17; digits++) {
            char text[40];
            snprintf(text, sizeof text, "%.*e", digits - 1, (double)numerator / denominator);
            rbc_number read;
            bool mended;
            if (rbc_number_parse_printed(text, false, &read, &mended, NULL) != RBC_OK ||
                read.numerator * denominator != numerator * read.denominator)
                ck_abort_msg("%s is not read as %d/%d", text, (int)numerator, denominator);
        }
    }
}
END_TEST

static void set_whole(mpz_t out, rbc_wide value)
{
    rbc_wide size = rbc_wide_abs(value);
    mpz_import(out, 1, 1, sizeof size, 0, 0, &size);
    if (value < 0)
        mpz_neg(out, out);
}

static void set_number(mpq_t out, rbc_number number)
{
    set_whole(mpq_numref(out), number.numerator);
    set_whole(mpq_denref(out), number.denominator);
}

static bool equals(mpq_t expected, rbc_number number)
{
    mpq_t found;
    mpq_init(found);
    set_number(found, number);
    bool equal = mpq_equal(expected, found); /* only if both are in lowest terms */
    mpq_clear(found);
    return equal;
}

static rbc_wide random_positive(rbc_random *random)
{
    rbc_wide high = rbc_random_next(random) >> 2, bits = high << 64 | rbc_random_next(random);
    return 1 + (bits >> rbc_random_between(random, 0, 125));
}

static rbc_number random_number(rbc_random *random)
{
    rbc_wide top = random_positive(random), bottom = random_positive(random);
    rbc_wide common = rbc_wide_gcd(top, bottom);
    return (rbc_number){top / common, bottom / common};
}

START_TEST(arithmetic_agrees_with_gmp_or_reports_overflow)
{
    rbc_random random = {2};
    mpq_t x, y, z;
    mpq_inits(x, y, z, NULL);
    int fitted = 0;
    for (int round = 0; round < 20000; round++) {
        rbc_number a = random_number(&random), b = random_number(&random), c;
        a.numerator *= round % 2 ? -1 : 1;
        set_number(x, a);
        set_number(y, b);
        bool right = rbc_number_compare(a, b) == (mpq_cmp(x, y) > 0) - (mpq_cmp(x, y) < 0);
        mpq_add(z, x, y);
        right &= !rbc_number_add(a, b, &c) || equals(z, c);
        mpq_mul(z, x, y);
        right &= !rbc_number_multiply(a, b, &c) || equals(z, c);
        mpq_div(z, x, y);
        mpz_cdiv_q(mpq_numref(z), mpq_numref(z), mpq_denref(z));
        mpz_set_ui(mpq_denref(z), 1);
        rbc_wide units;
        if (rbc_number_units_up(a, b, &units)) {
            right &= equals(z, rbc_number_whole(units));
            fitted++;
        }
        if (!right)
            ck_abort_msg("round %d differs", round);
    }
    mpq_clears(x, y, z, NULL);
    ck_assert_int_gt(fitted, 5000);
}
END_TEST

START_TEST(the_longest_decimal_is_written_in_full)
{
    char text[RBC_NUMBER_TEXT];
    rbc_number_format((rbc_number){-RBC_WIDE_MAX, (rbc_wide)1 << 126}, text);
    ck_assert_str_eq(text, "-1.99999999999999999999999999999999999998824505649177712492031263462777"
                           "7543221813344432279124784912482937215827405452728271484375");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("number");
    TCase *cases = tcase_create("number");
    tcase_add_loop_test(cases, numbers_are_read_exactly_or_refused, 0, COUNT(numbers));
    tcase_add_test(cases, a_price_stays_a_decimal);
    tcase_add_test(cases, a_decimal_that_looks_rounded_is_written_so_that_it_lasts);
    tcase_add_test(cases, every_small_fraction_is_found_again_from_its_printed_digits);
    tcase_add_test(cases, arithmetic_agrees_with_gmp_or_reports_overflow);
    tcase_add_test(cases, the_longest_decimal_is_written_in_full);
    suite_add_tcase(suite, cases);
    return suite;
}
