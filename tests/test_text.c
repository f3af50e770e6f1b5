#include "rbc/suggest.h"
#include "rbc/text.h"
#include "tests/support/suite.h"

static const struct {
    void (*add)(rbc_text *text, const char *name);
    const char *name, *written;
} escapes[] = {
    {rbc_text_add_json, "3.5\" \\ größe\n", "\"3.5\\\" \\\\ größe\\u000a\""},
    {rbc_text_add_json, "a\xff\xc3", "\"a\\ufffd\\ufffd\""},
    {rbc_text_add_csv, "plain name", "plain name"},
    {rbc_text_add_csv, "3.5\", black", "\"3.5\"\", black\""},
    {rbc_text_add_csv, "=1+1", "\"'=1+1\""},
    {rbc_text_add_printable, "\033[2Jgröße\xc2\x9b", "\\x1b[2Jgröße\\xc2\\x9b"},
};

START_TEST(names_stay_text)
{
    rbc_text text = {0};
    escapes[_i].add(&text, escapes[_i].name);
    ck_assert_str_eq(rbc_text_string(&text), escapes[_i].written);
    rbc_text_free(&text);
}
END_TEST

START_TEST(integers_are_written_in_full)
{
    rbc_text text = {0};
    rbc_text_add_integer(&text, INT64_MIN, 1);
    rbc_text_add_integer(&text, -42, 4);
    rbc_text_add_integer(&text, 0, 1);
    ck_assert_str_eq(rbc_text_string(&text), "-9223372036854775808-00420");
    rbc_text_free(&text);
}
END_TEST

START_TEST(width_counts_columns_and_not_bytes)
{
    ck_assert_uint_eq(rbc_text_width("größe"), 5);
    ck_assert_uint_eq(rbc_text_width("鉄板"), 4);
}
END_TEST

START_TEST(only_a_close_name_is_suggested)
{
    const char *names[] = {"cpu", "ram_gb", "watts"};
    ck_assert_str_eq(rbc_suggest("cup", names, 3), "cpu");
    ck_assert_str_eq(rbc_suggest("RAM GB", names, 3), "ram_gb");
    ck_assert_str_eq(rbc_suggest("ram", names, 3), "ram_gb");
    ck_assert_ptr_null(rbc_suggest("storage", names, 3));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("text");
    TCase *cases = tcase_create("text");
    tcase_add_loop_test(cases, names_stay_text, 0, sizeof escapes / sizeof *escapes);
    tcase_add_test(cases, integers_are_written_in_full);
    tcase_add_test(cases, width_counts_columns_and_not_bytes);
    tcase_add_test(cases, only_a_close_name_is_suggested);
    suite_add_tcase(suite, cases);
    return suite;
}
