#include "rbc/base/text.h"
#include "tests/support/suite.h"

START_TEST(text_grows_to_hold_whatever_is_added)
{
    rbc_text text = {0};
    for (int i = 0; i < 1000; i++) {
        rbc_text_print(&text, "%03d", i);
        rbc_text_add_json(&text, "\001");
        rbc_text_add_spaces(&text, 1);
    }
    ck_assert_uint_eq(text.length, 12000);
    ck_assert_str_eq(rbc_text_string(&text) + 11976, "998\"\\u0001\" 999\"\\u0001\" ");
    rbc_text_clear(&text);
}
END_TEST

START_TEST(integers_are_written_in_full)
{
    rbc_text text = {0};
    rbc_text_add_integer(&text, INT64_MIN, 1);
    rbc_text_add_integer(&text, -42, 4);
    rbc_text_add_integer(&text, 0, 1);
    ck_assert_str_eq(rbc_text_string(&text), "-9223372036854775808-00420");
    rbc_text_clear(&text);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("text");
    TCase *cases = tcase_create("text");
    tcase_add_test(cases, text_grows_to_hold_whatever_is_added);
    tcase_add_test(cases, integers_are_written_in_full);
    suite_add_tcase(suite, cases);
    return suite;
}
