/* --idle and --fixed as a user meets them. The figures follow from the three recipes. */
#include "tests/support/command.h"
#include "tests/support/suite.h"

#include <glpk.h>
#include <stdio.h>

/* A gear takes 2 plates, and a plate 1 ore. */
#define GEARS                                                                          \
    "printf 'name,price,ore,plate,gear,floor\\nmine,5,30,,,\\nsmelter,8,-20,20,,-2\\n" \
    "press,10,,-12,6,-1\\n' >$T/gears.csv; "
#define IDLE "$T/gears.csv --idle '*' --fixed 'fl*' "
#define SEVEN_GEARS IDLE "--need gear=7 --need floor=-10 "

static const struct {
    const char *command;
    int code;
    const char *says;
} cases[] = {
    {"solve " SEVEN_GEARS "--format json", 0,
     "\"running\":{\"mine\":\"7/15\",\"smelter\":\"7/10\",\"press\":\"7/6\"}"},
    {"solve " SEVEN_GEARS, 0, "smelter        1      70%"},
    {"solve " SEVEN_GEARS "--format csv", 0, "press,2,7/6"},
    {"solve " SEVEN_GEARS "--format order", 0, "smelter,1,0,1,8,8,0.7\n"},
    {"solve " SEVEN_GEARS "--format dot", 0, "running 70%"},
    {"solve " SEVEN_GEARS "--format dot", 0, "label=\"14 plate\""},
    {"solve " SEVEN_GEARS "--verify", 0, "GLPK: agrees"},
    /* Whole presses would make 12 gears, from the plates of two smelters. */
    {"solve $T/gears.csv --idle mine --need gear=7 --need floor=-10", 0, "cost 46"},
    {"solve " IDLE "--need gear==1/3 --need floor=-3 --format json", 0, "\"press\":\"1/18\""},
    /* A smelter that stands idle takes its floor only if that is fixed. */
    {"solve " IDLE "--need gear=1 --need floor=-2", 1, "a supply of 3 floor would do"},
    {"solve $T/gears.csv --idle '*' --need gear=1 --need floor=-2", 0, "cost 23"},
    {"solve " IDLE "--need floor=-9 --maximize gear", 0, "optimal, 20 gear, cost 66"},
    {"solve " IDLE "--maximize ore", 1, "there is no limit to ore"},
    {"check " SEVEN_GEARS "--have mine=1 --have smelter=1 --have press=2", 0, "58.3%"},
    {"check " SEVEN_GEARS "--have mine=1 --have smelter=1 --have press=1", 1, "gear is short by 1"},
    {"check " IDLE "--need 'ore<=-1' --need ore=-2 --need 'plate<=0' --need floor=-2 "
     "--have smelter=1",
     1, "no run levels meet the limit on ore and the limit on plate"},
    {"solve $T/gears.csv --need gear=7 --fixed floor", 3, "--fixed has no effect without --idle"},
    {"solve " SEVEN_GEARS "--fixed mine", 3, "unknown resource 'mine'"},
    {"solve " SEVEN_GEARS "--fixed 'mi*'", 3, "no resource matches 'mi*'"},
    {"solve " SEVEN_GEARS "--idle 'fl*'", 3, "no component matches 'fl*'"},
    {"solve " SEVEN_GEARS "--method cblr", 3, "--idle needs --method exact or guided"},
    {"solve " SEVEN_GEARS "--method deepening", 3, "--idle needs --method exact or guided"},
    {"solve " SEVEN_GEARS "--method guided --trace $T/tree.dot", 3,
     "--trace cannot be used with --idle"},
    {"solve " SEVEN_GEARS "--library $T/l.library --learn", 3,
     "--learn cannot be used with --idle"},
    {"convert " SEVEN_GEARS "--output $T/out.json", 3, "only an .mps or .lp file"},
    {"convert " SEVEN_GEARS "--output $T/out.csv", 3, "only an .mps or .lp file"},
    {"convert $T/gears.csv --fixed floor --output $T/out.csv", 3, "can hold --fixed"},
};

START_TEST(a_command_gives_the_known_answer_or_says_why_not)
{
    command_result r = run_command(GEARS "rbc %s 2>&1", cases[_i].command);
    assert_contains(r.out, cases[_i].says);
    ck_assert_int_eq(r.code, cases[_i].code);
}
END_TEST

/* At full speed it would cost 51, and with fractions of machines less than 20. */
START_TEST(glpk_finds_the_same_cost_in_a_converted_file)
{
    char path[400];
    snprintf(path, sizeof path, "%s/out.%s", scratch_folder(), _i ? "lp" : "mps");
    ck_assert_int_eq(run_command(GEARS "rbc convert " SEVEN_GEARS "--output %s", path).code, 0);
    glp_term_out(GLP_OFF);
    glp_prob *problem = glp_create_prob();
    ck_assert_int_eq(
        _i ? glp_read_lp(problem, NULL, path) : glp_read_mps(problem, GLP_MPS_FILE, NULL, path), 0);
    ck_assert(glp_simplex(problem, NULL) == 0 && glp_intopt(problem, NULL) == 0);
    ck_assert_int_eq(glp_get_num_int(problem), 3);
    ck_assert_double_eq_tol(glp_mip_obj_val(problem), 33, 1e-9);
    glp_free_env();
}
END_TEST

/* Ten stages make 100 * (8.0011 / 7.0001) * ... * (8.0101 / 7.0091), which has over 40 digits. */
START_TEST(a_most_that_is_too_long_a_fraction_is_rounded_down)
{
    enum { STAGES = 10 };
    char path[400];
    snprintf(path, sizeof path, "%s/chain.csv", scratch_folder());
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs("name,price,g0,g1,g2,g3,g4,g5,g6,g7,g8,g9,g10\n", file);
    const char *commas = ",,,,,,,,,,";
    for (int k = 0; k < STAGES; k++)
        fprintf(file, "m%d,1,%.*s-7.00%d1,8.0%02d1%.*s\n", k, k, commas, k, k + 1, STAGES - 1 - k,
                commas);
    ck_assert_int_eq(fclose(file), 0);
    command_result r = run_command("rbc solve %s --idle '*' --need g0=-100 --maximize g10", path);
    assert_contains(r.out, "feasible, 380.2818 g10");
    ck_assert_int_eq(r.code, 0);
}
END_TEST

START_TEST(threads_and_a_library_change_no_cost)
{
    command_result r = run_command(
        GEARS "cd $T; (echo gear,floor; seq -f '%%g/7,-200' 1 13 900) >many.csv; "
              "rbc library build gears.csv many.csv --library l.library --sample 5 >/dev/null 2>&1 "
              "|| exit 9; "
              "costs() { rbc solve " IDLE "many.csv --format json \"$@\" | cut -d, -f2,3; }; "
              "costs --threads 1 >one; costs --threads 3 | cmp - one && "
              "costs --library l.library --method guided --steps 5000 | cmp - one && "
              "grep -c optimal one");
    ck_assert_msg(r.code == 0, "%s%s", r.out, r.err);
    ck_assert_str_eq(r.out, "70\n");
}
END_TEST

/* Only a lattice shows that even numbers never add up to 1, however far the counts go. */
START_TEST(remainders_are_settled_beside_levels)
{
    command_result r = run_command(
        "printf 'name,price,a,b,in,out\\nx,1,1,1,,\\ny,1,1,-1,,\\nz,1,-2,,,\\nu,1,,-2,,\\n"
        "mine,1,,,3,\\nmill,1,,,-2,5\\n' >$T/c.csv; "
        "rbc solve $T/c.csv --idle 'mi*' --need a==1 --need b==0 --need out=1");
    assert_contains(r.out, "infeasible");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("idle_commands");
    TCase *tests = tcase_create("idle_commands");
    tcase_add_loop_test(tests, a_command_gives_the_known_answer_or_says_why_not, 0,
                        sizeof cases / sizeof *cases);
    tcase_add_loop_test(tests, glpk_finds_the_same_cost_in_a_converted_file, 0, 2);
    tcase_add_test(tests, a_most_that_is_too_long_a_fraction_is_rounded_down);
    tcase_add_test(tests, threads_and_a_library_change_no_cost);
    tcase_add_test(tests, remainders_are_settled_beside_levels);
    suite_add_tcase(suite, tests);
    return suite;
}
