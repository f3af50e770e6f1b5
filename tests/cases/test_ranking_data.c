#include "cases/io/dataset.h"
#include "rbc/base/text.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static rbc_error err;

static rbc_status read_text(rbc_dataset *set, const char *text)
{
    rbc_source *source;
    ck_assert_int_eq(rbc_source_from_memory("f", text, strlen(text), NULL, &source, &err), RBC_OK);
    rbc_status status = rbc_dataset_read(set, source, &err);
    rbc_source_close(source);
    return status;
}

static rbc_examples examples_of(rbc_dataset *set, const char *text)
{
    rbc_examples examples;
    ck_assert_msg(read_text(set, text) == RBC_OK, "%s", err.message);
    ck_assert_int_eq(rbc_dataset_examples(set, 1, &examples, &err), RBC_OK);
    return examples;
}

#define HEAD "@relation r\n@attribute x numeric\n@attribute L RANKING {L1,L2,L3}\n@data\n"

/* The second ranking is not its own inverse, so positions cannot pass for an ordering. */
static const char *const alike[] = {
    HEAD "1.5,\tL1>L2>L3\n-2,\tL2>L3>L1\n",
    "\xef\xbb\xbf% remark\r\n@RELATION 'a b'\r\n\r\n@Attribute 'x y'\tREAL % why\r\n@attribute "
    "note string\r\n"
    "@attribute L ranking{ L1 , 'L2',L3 }\r\n@DATA\r\n1.5 ,'a, \\'b', 'L1>L2>L3'\r\n% "
    "no\r\n-2e0,b,l2 > l3 > l1 % yes",
    HEAD "1.5\tL1>L2>L3\n7\t?\n-2\tL3>L1|L2>L3\n",
    HEAD "1.5,L1>L2>L3,{1}\n-2,L2>L3>L1, { 1.0 }\n",
    "@relation r\n@attribute bag relational\n@attribute x numeric\n@attribute in RELATIONAL\n"
    "@attribute c {u,v}\n@end in\n@END bag\n@attribute x numeric\n@attribute L RANKING {L1,L2,L3}\n"
    "@data\n\"1,'u'\\n2,'v'\",1.5,L1>L2>L3\n?,-2,L2>L3>L1\n",
    "x,L1,L2,L3\n1.5,1,2,3\n-2,3,1,2\n",
    "2,1,3\n1.5,1,2,3\n-2,3,1,2\n",
    "2,1,3,\r\n1.5,1,2,3\r\n-2,3,1,2\r\n\r\n",
    "x,L1,L2,L3\n1.5,1,2,inf\n-2,+Infinity,1.0,2.0\n",
    "My data\n\nl3;X;l1;l2;id\n3;1,5;1;2;7\n;;;;\n2,0;\xe2\x88\x92"
    "2;3;1;8\n",
    "Unnamed: 0,x,L1,L2,L3\n0,1.5,1,2,3\n1,-2,3,1,2\n",
    ",x,L1,L2,L3\n0,1.5,1,2,3\n1,-2,3,1,2\n",
    "x\tO1\tO2\tO3\nDOUBLE\tNUMERIC\tNUMERIC\tNUMERIC\n\r\n1.5\t1\t2\t3\r\n-2\t2\t3\t1\r\n",
    "x,O1,O2,O3\n1.5,L1,L2,L3\n-2,L2,L3,L1\n",
    "x,L1,L2,L3\nkg,-,-,-\n1.5,1,2,3\n-2,3,1,2\n",
    "x,L1,L2,L3,Remarks\n1.5,1,2,3,checked\n-2,3,1,2,checked\n",
    "Ranking,x\nL1>L2>L3,1.5\nL2>L3>L1,-2\n",
};

START_TEST(every_format_reads_alike)
{
    static const float expected[2][3] = {{1, 2, 3}, {3, 1, 2}};
    rbc_dataset set = {0};
    rbc_examples examples = examples_of(&set, alike[_i]);
    ck_assert_int_eq(examples.count, 2);
    ck_assert_int_eq(examples.dimensions, 1);
    ck_assert_int_eq(rbc_label_slots(examples.space), 3);
    ck_assert(examples.features[0] == 1.5 && examples.features[1] == -2);
    for (int i = 0; i < 6; i++)
        ck_assert(rbc_ranking_rank(&examples.rankings[i / 3], i % 3) == expected[i / 3][i % 3]);
    rbc_examples_clear(&examples);
    rbc_dataset_clear(&set);
}
END_TEST

/* It has a decimal comma, and its capital of i is not I. */
START_TEST(a_turkish_locale_changes_no_keyword_or_number)
{
    static const char *const texts[] = {
        "@RELATION r\n@ATTRIBUTE x NUMERIC\n@ATTRIBUTE L RANKING {a,b}\n@DATA\n1.5,a>b\n",
        "ID,x,RANKING\n7,1.5,a>b\n",
        "x,L1,L2\nINR 1.5,1,INF\n",
    };
    ck_assert_int_eq(run_command("localedef -i tr_TR -f ISO-8859-9 $T/tr").code, 0);
    setenv("LOCPATH", scratch_folder(), 1);
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "tr"));
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        rbc_dataset set = {0};
        ck_assert_msg(read_text(&set, texts[i]) == RBC_OK, "%s", err.message);
        ck_assert(set.feature_names.count == 1 && set.count == 1 && set.values[0] == 1.5);
        rbc_dataset_clear(&set);
    }
    setlocale(LC_ALL, "C");
}
END_TEST

START_TEST(ties_may_be_numbered_in_three_ways_and_positions_left_out)
{
    rbc_dataset set = {0};
    rbc_examples examples =
        examples_of(&set, "x,L1,L2,L3,L4\n0,1,2,2,3\n0,1,2,2,4\n0,1,2.5,2.5,4\n0,1,NA,,4\n");
    for (int row = 0; row < 3; row++) {
        ck_assert(rbc_ranking_rank(&examples.rankings[row], 1) == 2.5);
        ck_assert(rbc_ranking_rank(&examples.rankings[row], 3) == 4);
    }
    ck_assert_int_eq(examples.rankings[3].count, 2);
    rbc_examples_clear(&examples);
    rbc_dataset_clear(&set);
}
END_TEST

static const char *const queries[] = {
    "ranking,colour,x\nnonsense,Blue,3\n,green,\n",
    "@relation q\n@attribute colour {green,blue}\n@attribute X real\n@attribute L RANKING "
    "{z}\n@data\nblue,3,z>z\ngreen,?\n",
};

START_TEST(queries_take_their_features_and_nominal_values_from_the_training_data)
{
    rbc_dataset set = {0};
    rbc_examples training = examples_of(&set, "x,colour,ranking\n1,red,a>b\n?,blue,b>*\n2,,a~b\n");
    ck_assert_int_eq(training.dimensions, 3);
    ck_assert_int_eq(training.space.neutral, 1);
    ck_assert(isnan(training.features[3]) && isnan(training.features[7]));
    rbc_dataset asked = {.training = &set};
    rbc_examples examples = examples_of(&asked, queries[_i]);
    const double *x = examples.features;
    ck_assert(x[0] == 3 && x[1] == 0 && x[2] == 1);
    ck_assert(isnan(x[3]) && x[4] == 0 && x[5] == 0);
    rbc_dataset_clear(&asked);

    asked.training = &set;
    ck_assert_int_eq(read_text(&asked, "x\n1\n"), RBC_ERR_INPUT);
    ck_assert_str_eq(err.message, "f:1: the feature 'colour' of the training data is missing");
    rbc_dataset_clear(&asked);
    rbc_examples_clear(&examples);
    rbc_examples_clear(&training);
    rbc_dataset_clear(&set);
}
END_TEST

#define DOORS(type) "@relation r\n@attribute Doors " type "\n@attribute L RANKING {a,b}\n@data\n"

static const char *const with_three_kinds_of_door[] = {
    "Doors,ranking\n2,a>b\n4,b>a\n5more,a>b\n",
    DOORS("numeric") "2,a>b\n4,b>a\n5,a>b\n",
    DOORS("string") "2,a>b\n4,b>a\n5more,a>b\n",
};

START_TEST(declared_values_may_differ_only_in_case)
{
    rbc_dataset set = {0};
    ck_assert_msg(read_text(&set, DOORS("{s,S}") "s,a>b\nS,b>a\n") == RBC_OK, "%s", err.message);
    ck_assert(set.values[0] == 0 && set.values[1] == 1);
    rbc_dataset_clear(&set);
}
END_TEST

START_TEST(numbers_can_be_declared_nominal)
{
    rbc_dataset set = {.nominal = (const char *[]){"doors", NULL}};
    rbc_examples examples = examples_of(&set, with_three_kinds_of_door[_i]);
    ck_assert_int_eq(examples.dimensions, 3);
    rbc_examples_clear(&examples);
    rbc_dataset_clear(&set);

    set.nominal = (const char *[]){"door", NULL};
    ck_assert_int_eq(read_text(&set, with_three_kinds_of_door[_i]), RBC_ERR_INPUT);
    ck_assert_msg(strstr(err.message, " 'door'"), "%s", err.message);
    rbc_dataset_clear(&set);
}
END_TEST

START_TEST(a_column_of_many_values_takes_one_dimension)
{
    rbc_text text = {0};
    rbc_text_add(&text, "town,x,ranking\n");
    for (int row = 0; row < 20000; row++)
        rbc_text_print(&text, "t%d,%d,a>b\n", row / 2, row % 7);
    rbc_dataset set = {0}, asked = {.training = &set};
    rbc_examples training = examples_of(&set, rbc_text_string(&text));
    ck_assert_int_eq(training.dimensions, 2);
    rbc_examples examples = examples_of(&asked, "x,town\n1,t77\n1,elsewhere\n1,?\n");
    for (int row = 0; row < training.count; row++)
        for (int query = 0; query < examples.count; query++)
            if (rbc_example_features(&training, row)[1] ==
                rbc_example_features(&examples, query)[1])
                ck_assert(query == 0 && row / 2 == 77);
    ck_assert(rbc_example_features(&training, 2 * 77)[1] == examples.features[1]);
    rbc_examples_clear(&examples);
    rbc_examples_clear(&training);
    rbc_dataset_clear(&asked);
    rbc_dataset_clear(&set);
    rbc_text_clear(&text);
}
END_TEST

static const char *const faults[][2] = {
    {HEAD "1,L1>L2>L3\n2,L1>L4\n", "f:6: unknown label 'L4'"},
    {HEAD "1,L1>L2>L1\n", "f:5: 'L1' stands twice"},
    {HEAD "1,L1>>L2\n", "f:5: a label is missing"},
    {HEAD "1,L1>L2|L2>L3|L3>L1\n", "f:5: the ranking 'L1>L2|L2>L3|L3>L1' contradicts itself"},
    {HEAD "1,5,L1>L2\n", "f:5: unknown label '5'"},
    {HEAD "1\n", "f:5: the row has 1 values, but there are 2 attributes"},
    {HEAD "1,L1>L2,3\n", "f:5: the row has 3 values"},
    {HEAD "one,L1>L2\n", "f:5: 'one' under 'x' is not a number"},
    {HEAD "1e999,L1>L2\n", "f:5: '1e999' under 'x' is not a number"},
    {HEAD "1,'L1>L2\n", "f:5: a quote is never closed"},
    {HEAD "1,L1>L2,{5}\n", "f:5: instance weights such as {5} are not supported"},
    {HEAD "1\tL1>L2\t{0.5} % half\n", "f:5: instance weights such as {0.5}"},
    {HEAD "1,L1>L2,{\n", "f:5: '{' is no instance weight"},
    {"@relation r\n@attribute b relational\n@data\n", "f:3: a relational attribute has no @end"},
    {"x,L1,L2,L3\n1,1,3,inf\n", "f:2: the positions are no ranking"},
    {"x,L1,L2,L3\n1,1,2,-inf\n", "f:2: "},
    {HEAD "{0 1}\n", "f:5: sparse rows"},
    {HEAD, "f:4: the file ends, and no row has a ranking"},
    {"@relation r\n@attribute x numeric\n@data\n", "f:3: no attribute has the type RANKING"},
    {"@relation r\n@attribute L RANKING {a,b\n", "f:2: the list has no closing"},
    {"@relation r\n@attribute L RANKING {a,a}\n", "f:2: there are two labels called 'a'"},
    {"@relation r\n@attribute c {u,v}\n@attribute L RANKING {a,b}\n@data\nw,a>b\n",
     "f:5: 'w' is not among the values of 'c'"},
    {"x,L1,L2,L3\n1,1,2,3\n1,0,1,2\n", "f:3: '0' under 'L1' is no position from 1 to 3"},
    {"x,L1,L2,L3\n1,1,2,4\n", "f:2: '4' under 'L3' is no position"},
    {"x,L1,L2,L3\n1,1,3,3\n", "f:2: the positions are no ranking"},
    {"x,L1,L2,L4\n1,1,2,3\n", "f:1: there is a column 'L4', but none with the number 3"},
    {"x,O1,O2,O3\n1,1,2,2\n", "f:2: label 2 stands twice"},
    {"x,O1,O2,O3\n1,1,2,7\n", "f:2: unknown label '7'"},
    {"x,L1,L2,O1,O2\n1,1,2,1,2\n", "f:1: rankings stand in two forms"},
    {"x,L1,L2\n", "f:1: no row follows the header"},
    {"x,y\n1,2\n", "f:1: no column holds a ranking"},
    {"x,x,L1,L2\n1,1,1,2\n", "f:1: there are two features called 'x'"},
    {"L1,L2\n1,2\n", "f:1: there is no feature"},
    {"x,L1,L2\n1,1,2\nl.5,1,2\n2,1,2\n", "f:3: "},
    {"x,ranking\n1,a>b\n2,a<b\n", "f:3: 'a<b' is no ranking"},
};

START_TEST(a_fault_is_named_with_its_line)
{
    rbc_dataset set = {0};
    ck_assert_int_ne(read_text(&set, faults[_i][0]), RBC_OK);
    ck_assert_msg(strncmp(err.message, faults[_i][1], strlen(faults[_i][1])) == 0, "%s",
                  err.message);
    rbc_dataset_clear(&set);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("ranking data");
    TCase *cases = tcase_create("ranking data");
    tcase_add_loop_test(cases, every_format_reads_alike, 0, sizeof alike / sizeof *alike);
    tcase_add_test(cases, a_turkish_locale_changes_no_keyword_or_number);
    tcase_add_test(cases, ties_may_be_numbered_in_three_ways_and_positions_left_out);
    tcase_add_loop_test(
        cases, queries_take_their_features_and_nominal_values_from_the_training_data, 0, 2);
    tcase_add_test(cases, a_column_of_many_values_takes_one_dimension);
    tcase_add_test(cases, declared_values_may_differ_only_in_case);
    tcase_add_loop_test(cases, numbers_can_be_declared_nominal, 0, 3);
    tcase_add_loop_test(cases, a_fault_is_named_with_its_line, 0, sizeof faults / sizeof *faults);
    suite_add_tcase(suite, cases);
    return suite;
}
