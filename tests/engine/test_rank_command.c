#include "tests/support/command.h"
#include "tests/support/suite.h"

#define TRIPS "examples/commute/trips.csv"
#define NEW "examples/commute/new.csv"

START_TEST(every_learner_puts_vehicles_last_for_a_short_way_and_first_for_a_long_one)
{
    static const char *const learners[] = {"cblr", "cc", "pw", "ppw", "forest"};
    command_result r = run_command(
        "rbc rank predict " TRIPS " " NEW " --learner %s | sed -n '1p;4p'", learners[_i]);
    assert_contains(r.out, ">bus>taxi\n");
    assert_contains(r.out, ">bike>walk\n");
}
END_TEST

START_TEST(the_options_that_tuning_reports_give_the_same_predictions)
{
    command_result r = run_command(
        "set -e; p='rbc rank predict " TRIPS " " TRIPS " --learner %s'; $p >$T/a 2>$T/note;"
        "$p $(sed -n 's/.*tuning chose//p' $T/note) >$T/b; cmp $T/a $T/b; grep -c chose $T/note",
        _i ? "ppw" : "cblr");
    ck_assert_int_eq(r.code, 0);
    ck_assert_str_eq(r.err, "");
}
END_TEST

START_TEST(ties_and_the_calibration_label_are_printed)
{
    command_result r =
        run_command("printf 'x,ranking\\n1,b>*|*>a|a~c\\n' >$T/t; printf 'x\\n2\\n' |"
                    "rbc rank predict $T/t - --format json");
    ck_assert_str_eq(r.out, "{\"row\":1,\"ranking\":\"b>*>a~c\"}\n");
}
END_TEST

START_TEST(an_infinite_position_ties_a_label_for_last)
{
    command_result r =
        run_command("printf 'x,L1,L2,L3,L4\\n1,1,2,inf,inf\\n9,Inf,INF,2,1\\n' >$T/t;"
                    "printf 'x\\n1.5\\n9.5\\n' | rbc rank predict $T/t - --neighbours 1");
    ck_assert_str_eq(r.out, "L1>L2>L3~L4\nL4>L3>L1~L2\n");
}
END_TEST

/* Two columns of 70 and 75 values, as text and as a column of 0 and 1 for each value. */
#define TOWNS                                                                                     \
    "seq %d %d | awk -v wide=%d 'function put(v, n, s,  i) { if (!wide) printf \"%%s,\", NR < 2 " \
    "? s : s v;"                                                                                  \
    " else for (i = 0; i < n; i++) printf \"%%s,\", NR < 2 ? s i : v == i }"                      \
    "{ t = $1 * 37 %% 70; put(t, 70, \"town\"); put($1 %% 75, 75, \"shop\"); x = sin($1);"        \
    "print (NR < 2 ? \"x,ranking\" : x \",\" (t %% 3 + x > 1 ? \"a>b>c\" : x > 0 ? \"c>a>b\" : "  \
    "\"b>c>a\")) }'"

START_TEST(a_column_of_many_values_predicts_as_an_indicator_for_each_does)
{
    static const struct {
        int rows;
        const char *options;
    } runs[] = {
        {300, "--neighbours 5 --weights distance"},
        {1500, "--neighbours 5 --weights distance"}, /* enough for the index to build a tree */
        {300, "--learner pw --kernel rbf --gamma 0.5 --penalty 10"},
        {300, "--learner pw --kernel linear --penalty 10"},
    };
    for (int wide = 0; wide <= 1; wide++) {
        command_result r =
            run_command(TOWNS " >$T/t; " TOWNS " | rbc rank predict $T/t - --scale none %s >$T/%d",
                        0, runs[_i].rows, wide, 2000, 2200, wide, runs[_i].options, wide);
        ck_assert_msg(r.code == 0, "%s", r.err);
    }
    ck_assert_str_eq(run_command("cmp $T/0 $T/1 && wc -l <$T/0").out, "200\n");
}
END_TEST

START_TEST(evaluation_holds_out_every_kth_row)
{
    /* Odd and even rows are opposites, so with two folds every prediction is wrong. */
    command_result r = run_command("printf 'x,L1,L2\\n1,1,2\\n1,2,1\\n1,1,2\\n1,2,1\\n' | rbc rank "
                                   "evaluate - --folds 2 --format json");
    assert_contains(
        r.out,
        "\"kendall\":-1.0000,\"spearman\":-1.0000,\"footrule\":2.0000,\"position_error\":1.0000");
}
END_TEST

START_TEST(the_baseline_ignores_the_features)
{
    /* x tells the ranking, and three in four are a>b: the consensus scores (3 - 1) / 4. */
    command_result r =
        run_command("(echo x,ranking; yes '0,a>b' | head -30; yes '9,b>a' | head -10) |"
                    "rbc rank evaluate - --format json");
    assert_contains(r.out, "\"kendall\":1.0000");
    assert_contains(r.out, "\"baseline\":0.5000");
}
END_TEST

START_TEST(select_names_the_row_between_two_opinions)
{
    command_result r =
        run_command("printf 'x,ranking\\n0,a>b\\n10,b>a\\n' >$T/t; printf 'x\\n0\\n\\n5\\n9\\n' |"
                    "rbc rank select $T/t - --count 1 --format csv");
    ck_assert_str_eq(r.out, "row,line,doubt\n2,4,1.000000\n");
}
END_TEST

START_TEST(a_label_that_only_one_row_has_gets_a_note)
{
    command_result r = run_command("sed 3s/bike/bkie/ " TRIPS " | rbc rank evaluate -");
    assert_contains(r.err, ":3: no other row has the label 'bkie'");
    ck_assert_str_eq(run_command("rbc rank evaluate " TRIPS).err, "");
}
END_TEST

START_TEST(select_puts_off_rows_like_an_earlier_choice_and_those_already_labelled)
{
    command_result r = run_command(
        "printf 'x,ranking\\n0,a>b\\n10,b>a\\n20,a>b\\n' >$T/t;"
        "printf 'x\\n10\\n5\\n5.01\\n4.9\\n18\\n' | rbc rank select $T/t - --format csv |"
        "sed 1d | cut -d, -f1 | tr -d '\\n'");
    ck_assert_msg(strncmp(r.out + 1, "5", 1) == 0 && strcmp(r.out + 4, "1") == 0, "%s", r.out);
}
END_TEST

START_TEST(no_doubt_is_printed_without_a_sign)
{
    command_result r = run_command("printf 'x,ranking\\n1,a~b\\n' >$T/t;"
                                   "rbc rank select $T/t $T/t --learner cc --format csv");
    ck_assert_str_eq(r.out, "row,line,doubt\n1,2,0.000000\n");
}
END_TEST

#define COLOURS "x,c,ranking\\n1,red,a>b\\n9,blue,b>a\\n"

/* Training data, queries, and what standard error must say. */
static const char *const remarks[][3] = {
    {COLOURS, "x,c\\n1,red\\n,\\n9,blue\\n", "q:3: an empty row is no query"},
    {COLOURS, "x,c\\n,\\n9,blue\\n", "q:2: an empty row is no query"},
    {COLOURS, "x,c\\nsome,red\\n9,blue\\n", "q:2: column 'x': 'some' is not a number"},
    {COLOURS "2,Red,a>b\\n", "x,c\\n", "t:4: a nominal value differs from another only in case"},
    {"x,ranking\\n1,\"a>b,c\"\\n", "x\\n", "t:2: 'b,c' is read as one label"},
    {"n,ranking\\n'\"$(seq -f %g,a~b 20)\"'", "n\\n", "the feature 'n' counts the rows"},
    {"x,ranking\\n1,a>b>c\\n5,c>b~a\\n", "x\\n", " --tie-gap 0\n"},
};

START_TEST(what_may_be_misread_is_not_passed_in_silence)
{
    command_result r = run_command("cd $T; printf '%s' >t; printf '%s' >q; rbc rank predict t q",
                                   remarks[_i][0], remarks[_i][1]);
    assert_contains(r.err, remarks[_i][2]);
}
END_TEST

static const char *const refusals[][2] = {
    {"rank evaluate " TRIPS " --learner forest --gamma 1", "forest has no use for --gamma"},
    {"rank evaluate " TRIPS " --folds 61", "61 folds need as many examples"},
    {"rank evaluate - <<E\nx,ranking\n1,a>b\nE\n", "needs at least two examples"},
    {"rank evaluate " NEW, "new.csv:1: no column holds a ranking"},
    {"rank evaluate " TRIPS " --nominal bag", "did you mean 'bags'"},
    {"experiment active-table --qrank " TRIPS, "at least 200 examples"},
};

START_TEST(bad_usage_is_explained)
{
    command_result r = run_command("rbc %s", refusals[_i][0]);
    ck_assert_int_eq(r.code, 3);
    assert_contains(r.err, refusals[_i][1]);
}
END_TEST

START_TEST(experiments_print_the_published_figure_and_plot_at_any_thread_count)
{
    static const char *const experiments[][2] = {
        {"cblr-table --labels 5", "\"spearman_published\":0.969"},
        {"active-table --examples 20 --qrank " TRIPS, "\"published\":0.931"},
    };
    command_result r = run_command("set -e; e='rbc experiment %s --runs 2 --format json';"
                                   "$e --threads 1 >$T/a; $e --threads 2 --plot $T/p.svg | cmp - "
                                   "$T/a; cat $T/a; tail -1 $T/p.svg",
                                   experiments[_i][0]);
    ck_assert_int_eq(r.code, 0);
    assert_contains(r.out, experiments[_i][1]);
    assert_contains(r.out, "</svg>");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("rank command");
    TCase *cases = tcase_create("rank command");
    tcase_add_loop_test(
        cases, every_learner_puts_vehicles_last_for_a_short_way_and_first_for_a_long_one, 0, 5);
    tcase_add_loop_test(cases, the_options_that_tuning_reports_give_the_same_predictions, 0, 2);
    tcase_add_test(cases, ties_and_the_calibration_label_are_printed);
    tcase_add_test(cases, an_infinite_position_ties_a_label_for_last);
    tcase_add_loop_test(cases, a_column_of_many_values_predicts_as_an_indicator_for_each_does, 0,
                        4);
    tcase_add_test(cases, evaluation_holds_out_every_kth_row);
    tcase_add_test(cases, the_baseline_ignores_the_features);
    tcase_add_test(cases, select_names_the_row_between_two_opinions);
    tcase_add_test(cases, a_label_that_only_one_row_has_gets_a_note);
    tcase_add_loop_test(cases, bad_usage_is_explained, 0, sizeof refusals / sizeof *refusals);
    tcase_add_loop_test(cases, experiments_print_the_published_figure_and_plot_at_any_thread_count,
                        0, 2);
    tcase_add_test(cases, select_puts_off_rows_like_an_earlier_choice_and_those_already_labelled);
    tcase_add_loop_test(cases, what_may_be_misread_is_not_passed_in_silence, 0,
                        sizeof remarks / sizeof *remarks);
    tcase_add_test(cases, no_doubt_is_printed_without_a_sign);
    suite_add_tcase(suite, cases);
    return suite;
}
