#include "engine/api/load.h"
#include "tests/support/reading.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

/* The cases are written with single quotes. */
static const char *as_json(const char *text)
{
    static char json[1024];
    *stpncpy(json, text, sizeof json - 1) = '\0';
    for (char *quote; (quote = strchr(json, '\''));)
        *quote = '"';
    return json;
}

#define WITH(keys) "{'components': [{'name': 'a', 'price': 1, " keys "}]}"
#define AT "i.json:1: components[0]"

static const reading_case instances[] = {
    {"\ufeff{'format': 1, '$schema': 'x', /* why */ 'components': [\r\n"
     "{'consumes': {'w': 5}, 'provides': {'air': '45/7', 'w': 1}, 'price': '9.50', 'name': 'fan'},"
     "{'name': 'psu', 'price': 4.55e1, 'provides': {'w': 300}, 'min': 1, 'max': null}]}",
     "fan 9.5 w=-4 air=45/7; psu 45.5 w=300 min 1", NULL},
    {"{'components': [{'name': 'a', 'price': 9, 'requires': ['b'], 'excludes': ['c'], 'setup': 50,"
     "'pack': 6, 'price_breaks': {'10': 8.5, '4': 8.75}}, {'name': 'b', 'price': 0},"
     "{'name': 'c', 'price': 0}]}",
     "a 9 setup 50 pack 6 requires b excludes c from 4 at 8.75 from 10 at 8.5; b 0; c 0 excludes a",
     NULL},
    {WITH("'provides': {'u': 9007199254740993}"), "a 1 u=9007199254740993", NULL},
    {WITH("'provides': {'u': 0.30000000000000004}"), "a 1 u=0.3", "is read as 0.3"},
    {WITH("'provides': {'\\u00e9\\ud83d\\udd0c': 1}"), "a 1 é\U0001f50c=1", NULL},
    {WITH("'provides': {'\xe9': 1}"), "a 1 é=1", "Windows-1252"},
    {WITH("'provide': {}"), AT ".provide: unknown key 'provide'; did you mean 'provides'?", NULL},
    {WITH("'price': 2"), AT ".price: duplicate key", NULL},
    {WITH("'provides': {'u': 1, 'u': 2}"), AT ".provides.u: duplicate resource 'u'", NULL},
    {WITH("'provides': {'u': 1}, 'consumes': {'U': 2}"), AT ".consumes.U: the resources...", NULL},
    {WITH("'consumes': {'u': -1}"), AT ".consumes.u: what is consumed is written without...", NULL},
    {WITH("'provides': {'u': true}"), AT ".provides.u: expected a number, not true or false", NULL},
    {WITH("'provides': {'u': '1,5'}"), AT ".provides.u: '1,5' is not a number", NULL},
    {WITH("'provides': {'u\\u0000': 1}"), AT ".provides: a string holds a NUL character", NULL},
    {WITH("'requires': 'b'"), AT ".requires: expected an array, not a string", NULL},
    {WITH("'max': 1.5"), "i.json:1: max: 1.5 is not a whole number, and 'a' is not divisible",
     NULL},
    {WITH("'price_breaks': {'0': 1}"), AT ".price_breaks.0: a price break starts at...", NULL},
    {WITH("'max': NaN"), AT ".max: not valid JSON near '1, \"max\": NaN}'...", NULL},
    {WITH(""), AT ".price: not valid JSON: something is missing before '}', or a comma...", NULL},
    {WITH("'min': 0") "{}", "i.json:1: not valid JSON near...", NULL},
    {"{'components': [\n{'name': 'a'}]}", "i.json:2: components[0]: 'a' has no price...", NULL},
    {"{'components': [{'name': 'a', 'price': 1},\n{'name': 'b', 'price': 1, 'requires': ['x']}\n]}",
     "i.json:2: 'b' requires an unknown component 'x'...", NULL},
    {"{'components': [", "i.json:1: components: not valid JSON: the file is empty or cut...", NULL},
    {"{'format': 2}", "i.json:1: format: this rbc reads format 1, not 2", NULL},
    {"[]", "i.json:1: expected an object, not an array", NULL},
    {"{}", "i.json:1: the catalogue has no components", NULL},
    {"{'demands': [[[[[[[[[]]]]]]]]]}", "i.json:1: demands[0][0][0][0][0][0][0]: nested...", NULL},
    {"{'demands': [{}, {'needs': {'cpus': 1}}],\n"
     "'components': [{'name': 'a', 'price': 1, 'provides': {'cpu': 1}}]}",
     "i.json:1: demands[1].needs.cpus: unknown resource 'cpus'; did you mean 'cpu'?", NULL},
};

START_TEST(an_instance_is_read_or_refused_with_its_path)
{
    check_case(&instances[_i], read_catalog("i.json", as_json(instances[_i].text)));
}
END_TEST

START_TEST(its_demands_may_come_first_and_can_be_read_again)
{
    rbc_catalog *catalog =
        catalog_from("no extension",
                     as_json(" {'demands': [{'needs': {'u': 3, 'idle': -1}, 'name': 'small'}, {}],"
                             "'resources': ['idle'],"
                             "'components': [{'name': 'a', 'price': 1, 'provides': {'u': 1}}]}"));
    ck_assert(catalog->has_demands);
    for (int round = 0; round < 2; round++) {
        rbc_demand_stream *stream;
        ck_assert_int_eq(rbc_demand_stream_open(catalog, NULL, NULL, &stream, NULL), RBC_OK);
        ck_assert_str_eq(describe_demands(catalog, stream), "small idle=-1 u=3; 2");
    }
    rbc_catalog_destroy(catalog);
}
END_TEST

static const reading_case late_demands[] = {
    {"{'name': '\\'][/*'} /* ]' **/, // ]'\n{'needs': {'u': '1/3'}}", "a 1 u=2", NULL},
    {"{'needs': {'u': 1},\n'name': 'x}", "i.json:1202: demands[1200].name: not valid JSON...",
     NULL},
};

/* Those after the first thousand are only checked for their syntax on loading. */
START_TEST(many_demands_hide_neither_the_catalogue_nor_the_place_of_a_fault)
{
    char *text = malloc(8192), *end = stpcpy(text, "{\"demands\": [");
    for (int k = 0; k < 1200; k++)
        end = stpcpy(end, "{},\n");
    end = stpcpy(end, as_json(late_demands[_i].text));
    stpcpy(end, as_json("\n], 'components': [{'name': 'a', 'price': 1, 'provides': {'u': 2}}]}"));
    check_case(&late_demands[_i], read_catalog("i.json", text));
    free(text);
}
END_TEST

/* Never edit that file: users hold others like it. */
START_TEST(a_file_of_format_1_opens_in_every_version)
{
    rbc_catalog *catalog;
    rbc_demand_stream *stream;
    rbc_error err;
    ck_assert_msg(rbc_input_load("tests/data/format-1.json", NULL, &catalog, &err) == RBC_OK, "%s",
                  err.message);
    ck_assert_str_eq(describe_catalog(catalog),
                     "psu 45.5 watts=300 min 1 max 2; "
                     "fan 9 watts=-5 air=1/3 setup 5 pack 2 requires psu excludes vent from 10 at "
                     "8.5; vent 70 air=2 max 4 excludes fan");
    const rbc_origin *origin = catalog->origin;
    ck_assert(origin->maximizing && origin->constant.numerator == 1000);
    ck_assert(origin->mirrored[2] && origin->offset[2] == 4 && !origin->mirrored[1]);
    ck_assert_int_eq(rbc_demand_stream_open(catalog, NULL, NULL, &stream, NULL), RBC_OK);
    ck_assert_str_eq(describe_demands(catalog, stream), "small air=3; 2 idle=-1 air=0.0015");
    rbc_catalog_destroy(catalog);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("instance");
    TCase *cases = tcase_create("instance");
    tcase_add_loop_test(cases, an_instance_is_read_or_refused_with_its_path, 0, COUNT(instances));
    tcase_add_test(cases, its_demands_may_come_first_and_can_be_read_again);
    tcase_add_loop_test(cases, many_demands_hide_neither_the_catalogue_nor_the_place_of_a_fault, 0,
                        COUNT(late_demands));
    tcase_add_test(cases, a_file_of_format_1_opens_in_every_version);
    suite_add_tcase(suite, cases);
    return suite;
}
