/* MPS and LP files, from their text to the answer in their own terms. */
#include "engine/rbc.h"
#include "rbc/base/text.h"
#include "tests/support/reading.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static rbc_result *solve(const rbc_catalog *catalog, const char *gap)
{
    rbc_demand_stream *stream;
    rbc_demand *demand;
    rbc_solver *solver;
    rbc_result *result;
    bool found;
    ck_assert_int_eq(rbc_demands_open(catalog, NULL, NULL, &stream, NULL), RBC_OK);
    ck_assert_int_eq(rbc_demand_new(catalog, &demand, NULL), RBC_OK);
    ck_assert(rbc_demands_next(stream, demand, &found, NULL) == RBC_OK && found);
    ck_assert_int_eq(rbc_solver_new(catalog, &solver, NULL), RBC_OK);
    ck_assert_int_eq(rbc_solver_set(solver, "gap", gap, NULL), RBC_OK);
    ck_assert_int_eq(rbc_solve(solver, demand, &result, NULL), RBC_OK);
    rbc_solver_free(solver);
    rbc_demand_free(demand);
    rbc_demands_close(stream);
    return result;
}

/* Like "14 x=2 y=1", or "infeasible", or the error. */
static const char *optimum_of(const char *file, const char *text)
{
    static char answer[1024];
    const char *read = read_catalog(file, text);
    if (strncmp(read, file, strlen(file)) == 0)
        return read;
    rbc_catalog *catalog = catalog_from(file, text);
    rbc_result *result = solve(catalog, "0");
    rbc_value cost, bound;
    char *end = stpcpy(answer, rbc_result_cost(result, &cost) ? cost.text : "infeasible");
    if (rbc_result_outcome(result) != RBC_INFEASIBLE) {
        ck_assert(rbc_result_outcome(result) == RBC_OPTIMAL && rbc_result_bound(result, &bound));
        ck_assert_str_eq(bound.text, cost.text);
        for (size_t j = 0; j < rbc_component_count(catalog); j++)
            end += sprintf(end, " %s=%lld", rbc_component_name(catalog, j),
                           (long long)rbc_result_count(result, j));
    }
    rbc_result_free(result);
    rbc_catalog_free(catalog);
    return answer;
}

#define BEGIN " M 'MARKER' 'INTORG'\n"
#define END " M 'MARKER' 'INTEND'\n"
/* One integer `x`, which costs 1 and stands in one row `r`. */
#define ONE(head, type, tail) \
    head "ROWS\n N obj\n " type " r\nCOLUMNS\n" BEGIN " x obj 1 r 1\n" END tail "ENDATA\n"
#define MAX "NAME\nOBJSENSE\n    MAX\n"
#define WIDE "BOUNDS\n LO B x -50\n UP B x 50\n"

static const reading_case mps_files[] = {
    {MAX
     "ROWS\n N obj\n N spare\n L c1\n G c2\n E c3\nCOLUMNS\n" BEGIN
     " x obj 3 c1 1\n x c2 1 c3 1\n y obj 2 c1 1\n y c2 -1 spare 9\n z obj -1 c1 1\n z c3 1\n" END
     "RHS\n R obj -7 c1 4.5\n R c2 -2 c3 3\nRANGES\n R c2 3\n"
     "BOUNDS\n UP B x 10\n PL B y\n LO B z -1\n UP B z 5\nENDATA\n",
     "14 x=2 y=1 z=1", NULL},
    {ONE(MAX, "G", "RHS\n R r 4\nRANGES\n R r -3\n" WIDE), "7 x=7", NULL},
    {ONE("", "L", "RHS\n R r 4\nRANGES\n R r 6\n" WIDE), "-2 x=-2", NULL},
    {ONE(MAX, "E", "RHS\n R r 4\nRANGES\n R r 3\n" WIDE), "7 x=7", NULL},
    {ONE("", "E", "RHS\n R r 4\nRANGES\n R r -3\n" WIDE), "1 x=1", NULL},
    {ONE(MAX, "G", "RANGES\n R r 0\n" WIDE), "0 x=0", NULL},
    {ONE("", "L", "RHS\n R r 1000.1\nRANGES\n R r 999.1\n" WIDE), "1 x=1", NULL},
    {ONE("", "G", "RHS\n r 9007199254740993\nBOUNDS\n PL x\n"),
     "9007199254740993 x=9007199254740993", NULL},
    {ONE("OBJSENSE MAXIMIZE\n", "L", "RHS\n R r 9\n"), "1 x=1", "m.mps:7: 'x' and any other"},
    {ONE("", "L", "RHS\n R r 9\nBOUNDS\n BV B x\n LO B x 1\n"), "1 x=1", NULL},
    {ONE("*SENSE:Maximize\n", "L", "RHS\n R r 9.5\nBOUNDS\n LO B x 0\n"), "9 x=9", NULL},
    {ONE(MAX, "L", "RHS\n R r 9\nBOUNDS\n UP B x 1e30\n"), "9 x=9", NULL},
    {ONE(MAX, "L", "RHS\n R r 9\nBOUNDS\n LO B x 0\n UP B x 1\n"), "1 x=1", NULL},
    {ONE(MAX, "L", "RHS\n R r 9\nBOUNDS\n UI B x 2.5\n"), "2 x=2", NULL},
    {ONE(MAX, "L", "RHS\n R r 9\nBOUNDS\n BV B x 1\n"), "1 x=1", NULL},
    {ONE("", "G", "BOUNDS\n\u00a0FX\u00a0B x 2\v\n"), "2 x=2", NULL},
    {ONE("", "L", "BOUNDS\n FX B x -3\n"), "-3 x=-3", NULL},
    {ONE("* Non-zeros:  2\n", "G", "RHS\n R obj 5\n"), "5 x=0", "is read as 0 or 1"},
    {ONE("", "G", "BOUNDS\n LO B x 3\n UP B x 2\n"), "infeasible", NULL},
    {"NAME\r\nROWS\r\n N  COST\r\n G  MY ROW\r\n G  my row\r\nCOLUMNS\r\n"
     "    MARKER    'MARKER'                 'INTORG'\r\n"
     "    BIG ONE   COST               2.5   MY ROW               2\r\n"
     "              my row               1\r\n"
     "RHS\r\n"
     "              MY ROW               5\r\n"
     "BOUNDS\r\n"
     " UP           BIG ONE              9\r\n"
     "ENDATA\r\n",
     "7.5 BIG ONE=3", NULL},
    {"ROWS\n N obj\n G r\nCOLUMNS\n x obj 1 r 1\nENDATA\n",
     "m.mps:5: variable 'x' is continuous; rbc solves pure integer programs", NULL},
    {ONE("", "G", "BOUNDS\n FR B x\n"), "m.mps:6: variable 'x' has no lower bound...", NULL},
    {ONE("", "G", "BOUNDS\n UP B x -2\n"), "m.mps:6: variable 'x' has no lower bound...", NULL},
    {ONE(MAX, "G", "BOUNDS\n PL B x\n"), "m.mps:9: variable 'x' improves the objective...", NULL},
    {ONE("", "G", "BOUNDS\n SC B x 4\n"), "m.mps:9: variable 'x' is semi-continuous", NULL},
    {ONE("", "G", "RHS\n R a-b 1\n"), "m.mps:9: row 'a-b' not found", NULL},
    {ONE("", "G", "RHS\n R r one\n"), "m.mps:9: 'one' is not a number", NULL},
    {ONE("", "G", "QUADOBJ\n x x 1\n"), "m.mps:8: 'QUADOBJ' is no section of...", NULL},
    {"ROWS\n N obj\n", "m.mps:2: the file ends without ENDATA", NULL},
};

START_TEST(an_mps_file_is_solved_in_its_own_terms_or_refused)
{
    check_case(&mps_files[_i], optimum_of("m.mps", mps_files[_i].text));
}
END_TEST

#define RANGED(sense, rows) sense "\n x + y\nst\n " rows "\ngeneral\n x y\nend"

static const reading_case lp_files[] = {
    {"\\ a comment\nmax\n obj: +3 x +2 y -1 z  +7\nst\n c1: x + y + z <= +4.5\n lo: x - y >= -2\n"
     " up: x - y =< 1\n x + z = 3\nbounds\n x <= 10\n -1 <= z <= 5\nbin\ngen\n x y\n z\nsemi\nend",
     "14 x=2 y=1 z=1", NULL},
    {"Maximize\n 3x + 2y\nSubject To\n x + y <= 4\n x + 3y <= 6\nGeneral\n x y\nEnd", "12 x=4 y=0",
     NULL},
    {"  Minimize\n   1.5 - 2 x[0,a-b] + é\n  Subject To\n  Bounds\n   -inf <= x[0,a-b] <= 3\n"
     "   x[0,a-b] >= 1\n  Generals\n   x[0,a-b]\n  Binaries\n   é\n  End\n",
     "-4.5 x[0,a-b]=3 é=0", NULL},
    {"min\nst\n end: 2 bin = 6\ngeneral\n bin\nend", "0 bin=3", NULL},
    {"min\n\u00a0x\nst\n 2\u00a0x >=\u202f3\f\ngeneral\n x \u00a0\nend", "2 x=2", NULL},
    {"min\n x\ngeneral\n x\nend", "0 x=0", NULL},
    {"min\n x\nst\n 0.333333333333333 x >= 1\ngeneral\n x\nend", "3 x=3", "m.lp:4: 0.3333"},
    {"min\n x\nst\n 2 x = 3\ngeneral\n x\nend", "infeasible", NULL},
    {"min\n 2 x\nst\n x >= 1\nend", "m.lp:2: variable 'x' is continuous...", NULL},
    {"min\n 2 x\nst\n x >= 1\nbounds\n x free\ngen\n x\nend", "m.lp:2: variable 'x' has no...",
     NULL},
    {RANGED("min", "r: 2.5 <= x - y <= 7"), "3 x=3 y=0", NULL},
    {RANGED("min", "0 >= -x - 2 y >= -7\n -9 <=\n - x <= -2"), "2 x=2 y=0", NULL},
    {RANGED("max", "r: 7.5 >= x + 2 y >= 0"), "7 x=7 y=0", NULL},
    {RANGED("max", "r: -1e30 <= x + 2 y <= 4"), "4 x=4 y=0", NULL},
    {RANGED("min", "r: 1 <= x >= 2"), "m.lp:4: a range is written as 1 <= x + y <= 2", NULL},
    {RANGED("min", "r: 1 = x"), "m.lp:4: a row starts with its variables", NULL},
    {RANGED("min", "r: x + 2 y - ~r_1 = 2\nbounds\n 0 <= ~r_1 <= 3.5"), "1 x=0 y=1", NULL},
    {RANGED("max", "r: x + 2 y - ~r_1 = 2\nbounds\n 0 <= ~r_1 <= 3.5"), "5 x=5 y=0", NULL},
    {RANGED("min", "r: x - y + Rgr = 9\nbounds\n Rgr <= 5"), "4 x=4 y=0", NULL},
    {RANGED("min", "r: x - y + s = 9\nbounds\n s <= 5"), "m.lp:6: variable 's' is cont...", NULL},
    {RANGED("min", "1: x + -2 y >= - -3\n 2 : y >= 1"), "6 x=5 y=1", NULL},
    {RANGED("min", "x >= 1\nbounds\n x <= inf\n 2 <= y <= Infinity"), "3 x=1 y=2", NULL},
    {RANGED("min", "x + y >="), "m.lp:5: the row above has no right-hand side", NULL},
    {"min\n x\nst\n x >= 1\ngeneral\n x\nbounds\n x >= 3\nend", "3 x=3", NULL},
    {"max\n x - y\nst\n x - y <= 9\nbounds\n 0 <= x <= +inf\n y free\nbinary\n x y\nend",
     "1 x=1 y=0", NULL},
    {"min\n x - y\nbounds\n x = 1\n y <= 0\nbinary\n x y\nend", "1 x=1 y=0", NULL},
    {"max\n x\nbounds\n x <= 5\nbinary\n x\nend", "m.lp:4: variable 'x' is binary, but...", NULL},
    {"max\n x + y\nst\n x + y <= 9\ngeneral\n x\n Binary\n y\nend",
     "m.lp:1: 'Binary' starts a section only if it is not indented", NULL},
    {"min\n x\nst\n\n x + x >= 2\nend", "m.lp:5: multiple use of variable 'x' not allowed", NULL},
    {"min\n [ x^2 ]/2\nend", "m.lp:2: '[' has no place in a linear model", NULL},
    {"min\n x\nst\n x >= 1\nsemi\n x\nend", "m.lp:6: 'x' is in a section that is not...", NULL},
    {"max: 3x;\n", "m.lp:1: expected Minimize or Maximize; only CPLEX LP files are read", NULL},
    {"min\n x\nst\n x >= 1\ngeneral\n x", "m.lp:6: the file ends without End", NULL},
};

START_TEST(an_lp_file_is_solved_in_its_own_terms_or_refused)
{
    check_case(&lp_files[_i], optimum_of("m.lp", lp_files[_i].text));
}
END_TEST

/* Row i stands on line 4 + i and asks for x_i - x_(i+1) >= i. Then come `tail`, and a name a line.
 */
static const char *long_lp_file(rbc_text *text, int rows, const char *tail)
{
    text->length = 0;
    rbc_text_add(text, "min\n x0\nst\n");
    for (int i = 0; i < rows; i++)
        rbc_text_print(text, " x%d - x%d >= %d\n", i, i + 1, i);
    rbc_text_print(text, "%sgeneral\n", tail);
    for (int i = 0; i <= rows; i++)
        rbc_text_print(text, " x%d\n", i);
    rbc_text_add(text, "end\n");
    return rbc_text_string(text);
}

START_TEST(a_long_lp_file_keeps_its_terms_and_its_line_numbers)
{
    rbc_text text = {0};
    rbc_catalog *catalog = catalog_from("m.lp", long_lp_file(&text, 2000, ""));
    const rbc_model *model = &catalog->model;
    ck_assert(model->components == 2001 && model->resources == 2000);
    ck_assert_str_eq(catalog->resource_names[1999], "r.2003");
    for (int j = 1; j < 2000; j++) {
        int32_t k = model->start[j];
        ck_assert(model->start[j + 1] == k + 2 && model->price[j] == 0);
        ck_assert(model->resource[k] == j - 1 && model->amount[k] == -1);
        ck_assert(model->resource[k + 1] == j && model->amount[k + 1] == 1);
    }
    rbc_catalog_free(catalog);
    ck_assert_str_eq(read_catalog("m.lp", long_lp_file(&text, 2000, " x1 + >= 1\n")),
                     "m.lp:2004: missing variable name");
    ck_assert_str_eq(read_catalog("m.lp", long_lp_file(&text, 2000, "bounds\n x1 <= y\n")),
                     "m.lp:2005: missing upper bound");
    rbc_text_free(&text);
}
END_TEST

START_TEST(a_model_is_known_by_how_it_starts)
{
    ck_assert_str_eq(optimum_of("<stdin>", mps_files[0].text), "14 x=2 y=1 z=1");
    ck_assert_str_eq(optimum_of("<stdin>", lp_files[1].text), "12 x=4 y=0");
}
END_TEST

START_TEST(the_bound_of_a_maximum_lies_above_it)
{
    rbc_catalog *catalog = catalog_from(
        "m.lp", "max\n 31 a + 44 b + 57 c + 73 d\nst\n 29 a + 41 b + 53 c + 67 d <= 1000\n"
                "general\n a b c d\nend");
    rbc_result *rough = solve(catalog, "1"), *best = solve(catalog, "0");
    rbc_value cost, bound, optimum;
    ck_assert(rbc_result_cost(rough, &cost) && rbc_result_bound(rough, &bound));
    ck_assert(rbc_result_cost(best, &optimum));
    ck_assert_str_eq(optimum.text, "1086");
    ck_assert(cost.value <= optimum.value && optimum.value <= bound.value);
    rbc_result_free(rough);
    rbc_result_free(best);
    rbc_catalog_free(catalog);
}
END_TEST

START_TEST(a_shifted_model_takes_no_other_demands)
{
    rbc_catalog *catalog = catalog_from("m.lp", lp_files[0].text);
    ck_assert_ptr_nonnull(strstr(read_demands(catalog, "d.csv", "c1\n3\n"), "no other demands"));
    rbc_catalog_free(catalog);
}
END_TEST

#define MIPLIB "/usr/share/coin/Data/Sample/" /* from coinor-libcoinutils-dev */

static const char *const published[][2] = {
    {MIPLIB "p0033.mps", "3089"}, {MIPLIB "lseu.mps", "1120"}, {MIPLIB "p0201.mps", "7615"}};

START_TEST(miplib_models_reach_their_published_optima)
{
    rbc_catalog *catalog;
    rbc_error err;
    ck_assert_msg(rbc_catalog_load(published[_i][0], NULL, &catalog, &err) == RBC_OK, "%s",
                  err.message);
    rbc_result *result = solve(catalog, "0");
    rbc_value cost;
    ck_assert(rbc_result_outcome(result) == RBC_OPTIMAL && rbc_result_cost(result, &cost));
    ck_assert_str_eq(cost.text, published[_i][1]);
    rbc_result_free(result);
    rbc_catalog_free(catalog);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("models");
    TCase *cases = tcase_create("models");
    tcase_add_loop_test(cases, an_mps_file_is_solved_in_its_own_terms_or_refused, 0,
                        COUNT(mps_files));
    tcase_add_loop_test(cases, an_lp_file_is_solved_in_its_own_terms_or_refused, 0,
                        COUNT(lp_files));
    tcase_add_test(cases, a_long_lp_file_keeps_its_terms_and_its_line_numbers);
    tcase_add_test(cases, a_model_is_known_by_how_it_starts);
    tcase_add_test(cases, the_bound_of_a_maximum_lies_above_it);
    tcase_add_test(cases, a_shifted_model_takes_no_other_demands);
    if (access(MIPLIB, F_OK) == 0) /* ./dev test installs them where there is apt */
        tcase_add_loop_test(cases, miplib_models_reach_their_published_optima, 0, COUNT(published));
    suite_add_tcase(suite, cases);
    return suite;
}
