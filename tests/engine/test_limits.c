/* Upper limits and minimum orders as users write them. test_questions.c checks the answers
 * themselves against enumeration. */
#include "rbc/base/array.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"

#define IN_SCRATCH "cp tests/data/limits/* $T && cd $T && "
#define FOODS "foods-tidied.csv "
#define LIMITS "--limits limits-tidied.csv "
#define PIPED(text) "printf '" text "' | rbc solve " FOODS
#define LOWER "--need Calories=1200 --need 'Sodium mg>=300' --need 'Protein g=45' "
#define CATALOG(rows) "printf 'name,price,a,b\\nx,1,1,1\\ny,3,1,\\n" rows "' | rbc solve - "

static const struct {
    const char *command;
    int code;
    const char *out, *err; /* a part of each */
} runs[] = {
    {"rbc solve diet.csv --column name=Foods --column 'price=Price/ Serving'", 0, " 2.26 ",
     "as upper limits"},
    {"sed 's/$/,shop/' diet.csv | rbc solve - --column name=Foods --column 'price=Price/ Serving'",
     0, " 2.26 ", ":6: this row has nothing to buy"},
    {"sed 's/$/,7/;1s/7$/id/' diet.csv | rbc solve - --column name=Foods --column skip=id "
     "--column 'price=Price/ Serving'",
     0, " 2.26 ", ":6: this row has nothing to buy"},
    {"rbc solve foods.csv --column name=description --column 'price=energy (kcal)' --limits "
     "bounds.csv",
     0, "cost 528 ", ""},
    {"rbc solve " FOODS LIMITS "--verify", 0, " 2.26 ", ""},
    {"rbc solve " FOODS LOWER "--need 'Calories <= 1600' --need 'Sodium mg<=1800'", 0, " 2.26 ",
     ""},
    {PIPED("x,Calories,Calories<=,Sodium mg <=,Protein g>=\\nd,1200,1600,1800,45\\n") "-", 0,
     " 2.26 ", ""},
    {PIPED("n,unit,lb,ub\\nEnergy\\ncalories,kcal,1200,inf\\nsodium_mg,mg,NA,1800\\nprotein "
           "g,g,45,\\n") "--limits -",
     0, " 2.26 ", ""},
    {PIPED(
         ",Calories,Sodium mg,Protein g\\n,kcal,mg,g\\nmax,,1800,\\nmin,1200,,45\\n") "--limits -",
     0, " 2.26 ", ""},
    {PIPED("{\"demands\": [{\"needs\": {\"Calories\": 1200, \"Protein g\": 45}, \"at_most\": "
           "{\"Sodium mg\": 1800}}]}") "-",
     0, " 2.26 ", ""},
    {"rbc solve " FOODS LIMITS "--need 'Sodium mg<=1e6' --need 'Calories<=1e6'", 0, "cost 1.5 ",
     ""},
    {"rbc solve " FOODS "limits-tidied.csv", 3, "", "use --limits"},
    {"rbc solve parts.csv needs.csv", 0,
     "0.66  6 diode-loose\none-board        optimal             1  25 diode-bulk\ntwo-boards       "
     "optimal          1.12  28 diode-bulk",
     ""},

    /* A unit is converted, shared or refused. */
    {PIPED("n,Calories,Sodium mg,Protein g\\nmin,1200,,45 g\\nmax,,1.8 g,\\n") "--limits -", 0,
     " 2.26 ", ""},
    {"printf 'name,price,a,b\\nx,1,1,5 mg\\ny,3,1,0\\nmin,,4\\nmax,,,6 mg\\n' | rbc solve -", 0,
     "cost 10 ", ""},
    {"printf 'name,price,a,b\\nx,1,1,5 mg\\nmax,,,6 W\\n' | rbc solve -", 3, "", "not in the unit"},
    {PIPED("n,min,max\\nCalories,,2 kJ\\n") "--limits -", 3, "", "--unit 'Calories=UNIT'"},
    {PIPED("n,unit,max\\nSodium mg,g,1.8\\n") LOWER "--need 'Calories<=1600' --limits -", 0,
     " 2.26 ", ""},
    {"printf 'r,max\\nb,1\\n' >l.csv && " CATALOG("z,1,1,trace\\n") "--limits l.csv", 3, "",
     "'trace' is not a number"},

    /* An empty cell is no limit, whatever the row before it had. */
    {"printf 'a,b<=,b==\\n4,0,\\n4,,\\n4,,1\\n' >d.csv && " CATALOG("") "d.csv --format csv", 0,
     "1,optimal,12,12,y,4\n2,optimal,4,4,x,4\n3,optimal,10,10,x,1\n", ""},
    {CATALOG("Min,,4,\\nMax per day,,,1\\n"), 0, "cost 10 ", ""},
    {CATALOG(",Minimum,4,\\n,Maximum,,1\\n") "--need 'b<=2'", 0, "cost 8 ", ""},
    {"printf 'a\\n5\\n' >d.csv && " CATALOG("Maximum,,,1\\n") "d.csv", 0, "cost 13 ", ""},
    {"printf 'r,max\\nb,1\\n' >l.csv && printf 'a\\n5\\n' >d.csv && " CATALOG(
         "") "d.csv --limits l.csv",
     0, "cost 13 ", ""},
    {"printf 'name,price,a<\\nx,1,1\\n' | rbc solve - --need 'a<=2'", 0, "cost 2 ", ""},

    {CATALOG("") "--need a=4 --need 'b<=1' --budget 8", 1,
     "the demand is for 4 a, the budget is 8, and b is at most 1; a budget of 10 would do, as "
     "would a limit of 2 b, or a demand for 3 a",
     ""},
    {CATALOG("") "--need a==2.5", 1, "a is at most 2.5; only whole units make it impossible", ""},
    {"rbc solve parts.csv --need diodes==6 --exclude diode-loose", 1,
     "diode-bulk has a minimum order of 25", ""},
    {CATALOG("") "--need a=4 --need b=-1", 3, "", "write 'b<=1'"},
    {CATALOG("") "--need a=4 --need 'b>=-1'", 0, "cost 4 ", ""},
    {CATALOG("z,1,,-1\\n") "--need a=4 --need 'b<=1'", 0,
     "4         3       0      1        1  tight", ""},
    {"printf 'name,price,a,w\\nx,1,1,-1\\n' | rbc solve - --need 'w<=5'", 3, "", "write 'w=-5'"},

    {CATALOG("") "--need 'a<4'", 3, "", "<= or >="},
    {CATALOG("Pro Max,,1,1\\n"), 3, "", "no price"},
    {CATALOG("Maximum,,1,1\\nz,1,1,1\\n"), 3, "", ":5: this row has a price"},
    {PIPED("Calories,Calories==\\n1,2\\n") "-", 3, "", "both filled"},
    {PIPED("Calories,Sodum mg<=\\n1,2\\n") "-", 3, "", "did you mean 'Sodium mg'"},
    {PIPED("nutrient,min,max\\nCalories,1,2\\n") "-", 3, "", "use --limits"},
    {PIPED("n,min,max\\nCalores,1,2\\n") "--limits -", 3, "", ":2: unknown resource 'Calores'"},
    {PIPED("n,max\\nCalories,1\\nCalories,2\\n") "--limits -", 3, "", "second upper limit"},
    {PIPED("n,min,cap\\nCalories,1,2\\n") "--limits -", 3, "", "column 'cap' holds numbers"},
    {PIPED("n,Calories\\nmin,1\\ntypical,2\\n") "--limits -", 3, "", "'typical' is called neither"},
    {"rbc solve " FOODS LIMITS "--output limits-tidied.csv", 3, "", "overwrite an input"},
};

START_TEST(limits_are_read_told_and_refused_in_the_words_of_the_user)
{
    command_result run = run_command(IN_SCRATCH "%s", runs[_i].command);
    ck_assert_msg(run.code == runs[_i].code, "%s: %d %s", runs[_i].command, run.code, run.err);
    assert_contains(run.out, runs[_i].out);
    assert_contains(run.err, runs[_i].err);
}
END_TEST

static const char *const conversions[][2] = {
    {"c.json", "c.json"}, {"c.csv", "c.csv c-demands.csv"}, {"c.lp", "c.lp"}, {"c.mps", "c.mps"}};

START_TEST(every_format_keeps_the_limits)
{
    command_result run = run_command(IN_SCRATCH "rbc convert " FOODS LIMITS
                                                "--output %s && rbc solve %s --format csv",
                                     conversions[_i][0], conversions[_i][1]);
    assert_contains(run.out, ",optimal,2.26,");
}
END_TEST

START_TEST(a_written_table_has_a_column_for_a_limit_that_only_a_later_demand_has)
{
    command_result run =
        run_command(IN_SCRATCH "printf 'diodes,diodes<=\\n1,\\n,0\\n' | rbc convert parts.csv - "
                               "--output c.csv && cat c-demands.csv");
    ck_assert_str_eq(run.out, "name,diodes,diodes<=\n1,1,\n2,,0\n");
}
END_TEST

#define ALIKE                                                         \
    "printf 'name,price,a,b\\nx,1,1,1\\ny,3,1,\\n' >c.csv && printf " \
    "'name,a,a<=,b<=\\nfree,4,,\\nnone,4,,0\\none,4,,1\\nless,4,1,\\n' >d.csv && "

static const char *const recordings[] = {
    "rbc solve c.csv d.csv --library l --learn",
    "rbc library build c.csv d.csv --library l --threads 2",
    "sed s/y,3/y,7/ c.csv >old.csv && rbc library build old.csv d.csv --library l >log && rbc "
    "library refresh c.csv --library l"};

START_TEST(a_library_keeps_demands_apart_that_differ_only_in_a_limit)
{
    command_result run =
        run_command(IN_SCRATCH ALIKE "%s >log; rbc library export l", recordings[_i]);
    assert_contains(run.out, "demand,free,optimal,4,");
    assert_contains(run.out, "demand,none,optimal,12,");
    assert_contains(run.out, "demand,one,optimal,10,");
    assert_contains(run.out, "demand,less,infeasible,");
    /* With no steps, an answer can only be recalled. */
    run = run_command("cd $T && rbc solve c.csv d.csv --library l --method cblr --steps 0 --format "
                      "csv | cut -d, -f1,3");
    assert_contains(run.out, "free,4\nnone,12\none,10\none,10\nless,\n");
}
END_TEST

START_TEST(a_curve_is_measured_against_the_optima_under_the_limits)
{
    command_result run =
        run_command(IN_SCRATCH ALIKE "rbc curve c.csv d.csv --folds 2 --per-demand --format csv");
    ck_assert_int_eq(run.code, 0);
    assert_contains(run.out, ",none,optimal,12,12,true,");
    assert_contains(run.out, ",one,optimal,10,10,true,");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("limits");
    TCase *cases = tcase_create("limits");
    tcase_add_loop_test(cases, limits_are_read_told_and_refused_in_the_words_of_the_user, 0,
                        RBC_COUNT(runs));
    tcase_add_loop_test(cases, every_format_keeps_the_limits, 0, RBC_COUNT(conversions));
    tcase_add_test(cases, a_written_table_has_a_column_for_a_limit_that_only_a_later_demand_has);
    tcase_add_loop_test(cases, a_library_keeps_demands_apart_that_differ_only_in_a_limit, 0,
                        RBC_COUNT(recordings));
    tcase_add_test(cases, a_curve_is_measured_against_the_optima_under_the_limits);
    suite_add_tcase(suite, cases);
    return suite;
}
