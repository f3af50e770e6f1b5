/* rbc solve and rbc check, from the command line to what they print. */
#include "rbc/base/array.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define RACK "examples/rack/catalog.csv "
#define RACK_DEMANDS RACK "examples/rack/demands.csv "
#define CASE(folder) "tests/data/" folder "/catalog.csv tests/data/" folder "/demands.csv "

/* The first three columns of our CSV are those of expected.csv. */
START_TEST(the_hard_and_reported_cases_get_their_known_answers)
{
    glob_t folders;
    ck_assert_int_eq(glob(_i ? "tests/data/hard/*" : "tests/data/reports/*", 0, NULL, &folders), 0);
    for (size_t k = 0; k < folders.gl_pathc; k++) {
        command_result run =
            run_command("cd %s && rbc solve catalog.csv demands.csv --format csv --time-limit 30 | "
                        "cut -d, -f1-3 | uniq | diff - expected.csv",
                        folders.gl_pathv[k]);
        ck_assert_msg(run.code == 0, "%s:\n%s%s", folders.gl_pathv[k], run.out, run.err);
    }
    globfree(&folders);
}
END_TEST

static const struct {
    const char *command;
    int code;
    const char *out[4];
} dialogues[] = {
    /* What each report's why.txt asks for. */
    {"solve " CASE("reports/free-junk") "--format json",
     0,
     {"\"counts\":{\"beam-line\":2,\"pump\":1},"}},
    {"solve " CASE("reports/missing-input"),
     1,
     {"plate needs ore, ore needs chunk, and nothing provides chunk", "24 chunk would do"}},
    {"solve " CASE("reports/lossy-loop"), 1, {"arm needs gear, and gear needs arm;"}},
    {"solve " CASE("reports/node-cap"), 1, {"a supply of 3 node_slots", "a demand for 32 vcpu"}},
    {"solve " CASE("reports/unbounded-counts"), 1, {"only whole units make it impossible"}},
    {"solve " CASE("reports/most-from-inputs"), 1, {"only whole units", "a demand for 80 plate"}},
    {"solve tests/data/reports/most-from-inputs/catalog.csv --need ore=-130 --maximize plate "
     "--format json --verify",
     0,
     {"\"status\":\"optimal\",\"amount\":80,\"amounts\":{\"plate\":80},\"cost\":32,\"bound\":32,",
      "\"glpk\":\"agrees\""}},
    {"solve " CASE("reports/top-n") "--top 9 --format csv",
     0,
     {"count,rank\n", "10,10,pack2,2,", "10,10,pack4,1,", "\nfour,optimal,11,11,pack5,1,3\n"}},

    /* Statistics name the search that ran. */
    {"solve " RACK "--need cores=48 --stats --format json",
     0,
     {"\"stats\":{\"searches\":[\"dense-branch-and-cut\"],\"nodes\":",
      "\"seconds\":{\"search\":0."}},
    {"solve " RACK "--need cores=48 --stats --method cblr", 0, {"stats: cblr, nodes "}},
    {"solve " RACK "--need cores=48 --stats --method guided",
     0,
     {"stats: best-first", "lp_solves "}},
    {"solve " CASE("hard/lattice-free-tube") "--stats --format json", 1, {"\"rational\"]"}},

    /* Formats. */
    {"solve " CASE("reports/gpu-two-small") "--format json",
     0,
     {"{\"name\":\"two-jobs\",\"status\":\"optimal\",\"cost\":2.012,\"bound\":2.012,"
      "\"counts\":{\"gpu-small\":2},\"seconds\":0."}},
    {"solve " CASE("reports/lossy-loop") "--format json",
     1,
     {"{\"name\":\"loop\",\"status\":\"infeasible\",\"bound\":null,\"seconds\":", "\"reason\":\""}},
    {"solve " CASE("reports/lossy-loop") "--format csv",
     1,
     {"name,status,cost,bound,component,count\nloop,infeasible,,,,\n"
      "with-stock,optimal,1,1,make-arm,1\n"}},
    {"solve " CASE("reports/whole-machines"),
     0,
     {"furnace             8      1     8\n", "total                           10\n",
      "plate          240       240       0      0  tight\n"}},
    {"solve " RACK "--need cores=48 --need disk_tb=1",
     0,
     {"48     16  tight\n", "1      1\nrack_units"}},
    {"solve " RACK_DEMANDS "--verify",
     0,
     {": 5 optimal\nGLPK: 5 agrees, 0 inconclusive, 0 refutes\n"}},
    /* One step finds nothing, and GLPK's search then ends at the optimum. */
    {"solve " RACK "--need cores=48 --method cblr --steps 1 --verify --format json",
     2,
     {"\"glpk\":\"inconclusive\",\"glpk_bound\":7270}"}},
    {"solve " RACK "--need cores=48 --method cblr --steps 1 --verify",
     2,
     {"GLPK: inconclusive, found nothing below 7270\n"}},
    {"solve " CASE("reports/top-n") "--top 3 --verify",
     0,
     {"GLPK: 2 agrees, 1 inconclusive, 0 refutes\n"}},
    {"solve examples/office/catalog.csv --need screens=8 --own power-strip=1",
     0,
     {"monitor         10    139    1390  price break\n", "1 owned"}},
    {"solve examples/factory/catalog.csv examples/factory/demands.csv",
     1,
     {"a demand for 8 frame"}},

    /* Options. */
    {"solve " RACK_DEMANDS "--need gpus=17 --max gpu-4u=4", 1, {": 5 infeasible\n"}},
    {"solve " RACK "--need cores=1 --exclude 'pdu-?kw'", 1, {"pdu-?kw is excluded"}},
    {"solve " RACK "--need cores=100 --budget 5000", 1, {"a budget of 12670 would do"}},
    {"solve " RACK "--need cores=1 --price web-1u=0.001", 0, {"cost 1870.001 "}},
    {"solve " CASE("reports/top-n") "--maximize units --format json",
     1,
     {"\"status\":\"unbounded\",\"bound\":null,"}},
    {"solve " RACK "--need cores=900 --method deepening --time-limit 0", 2, {": unknown"}},

    {"check " CASE("reports/top-n") "--have pack5=1", 0, {"valid, cost 11", "which saves 1: "}},
    {"check " CASE("reports/top-n") "--have pack4=1", 0, {"It is optimal"}},
    {"check " CASE("reports/top-n") "--have pack5=1 --method cblr --steps 0",
     0,
     {"valid, cost 11", "No cheaper one was found"}},
    {"check examples/office/catalog.csv --need desks=3 --have laptop=1 --have monitor=1 --format "
     "json",
     1,
     {"\"valid\":false,\"cost\":1070,\"faults\":[\"desks is short by 2\",\"sockets is short by 2\","
      "\"laptop requires dock\",\"monitor comes in packs of 2, which do not make 1\"],",
      "\"best\":{\"name\":\"demand\",\"status\":\"optimal\",\"cost\":2544.5,"}},
    {"check " CASE("reports/node-cap") "--have small=10 --format csv",
     1,
     {"\nloose,true,1.5,optimal,1.5,0,\ncap-4,false,1.5,optimal,1.66,-0.16,node_slots is short by "
      "6\n"}},

    {"--version", 0, {"rbc " RBC_VERSION}},
    {"solve --help", 0, {"Usage: rbc solve INPUT [DEMANDS]", "--time-limit SECONDS"}},
};

START_TEST(a_command_prints_what_it_should)
{
    command_result run = run_command("rbc %s", dialogues[_i].command);
    ck_assert_msg(run.code == dialogues[_i].code, "exit code %d: %s", run.code, run.err);
    for (int k = 0; k < RBC_COUNT(dialogues->out) && dialogues[_i].out[k]; k++)
        assert_contains(run.out, dialogues[_i].out[k]);
}
END_TEST

START_TEST(a_conflict_that_fractions_share_is_not_blamed_on_whole_units)
{
    ck_assert_ptr_null(strstr(run_command("rbc solve " CASE("reports/node-cap")).out, "whole"));
    ck_assert_ptr_null(strstr(run_command("rbc solve " CASE("reports/lossy-loop")).out, "whole"));
}
END_TEST

/* Two converters turn space into cargo and back at a loss, so no single row limits any count. */
static void write_ship_catalog(void)
{
    run_command("awk 'BEGIN { print \"name,price,a,b,c,space,cargo\"; "
                "print \"to-space,1,,,,15,-20\"; print \"to-cargo,1,,,,-20,15\"; "
                "print \"only-c,1,,,1,-1,\"; for (i = 1; i <= 600; i++) "
                "print \"p\" i \",\" 1000 + i \",\" i \",\" 601 - i \",,-\" 3000 + i %% 7 \",\" }' "
                ">$T/ship.csv");
}

START_TEST(a_wide_catalogue_with_a_lossy_loop_is_proved_infeasible)
{
    write_ship_catalog();
    command_result run = run_command("rbc solve $T/ship.csv --need a=9000 --need b=9000 "
                                     "--need space=-50000 --need cargo=-20000");
    ck_assert_int_eq(run.code, 1);
    assert_contains(run.out, "the supply of space is 50000");
}
END_TEST

START_TEST(too_few_kinds_for_the_resources_are_refuted_without_a_search)
{
    write_ship_catalog();
    command_result run = run_command("rbc solve $T/ship.csv --need a=9 --need c=1 --max-kinds 1 "
                                     "--need space=-50000 --format json");
    ck_assert_msg(strstr(run.out, "\"steps\":0,") || strstr(run.out, "\"steps\":1,"), "%s",
                  run.out);
    assert_contains(run.out, "a max-kinds of 2 would do");
}
END_TEST

START_TEST(a_conflict_among_thousands_of_bounds_names_only_its_own)
{
    command_result run =
        run_command("awk 'BEGIN { print \"name,price,a,b,max\"; for (i = 0; i < 3000; i++) "
                    "print \"c\" i \",1,\" (i %% 1500 == 7) \",\" (i %% 2 ? -1 : 1) \",2\" }' | "
                    "rbc solve - --need a=5");
    assert_contains(run.out,
                    "\nthe demand is for 5 a, c7 has a max of 2, c1507 has a max of 2, and "
                    "nothing else provides a; a demand for 4 a would do; --allow-short");
}
END_TEST

START_TEST(a_long_chain_is_told_by_its_ends_and_the_likeliest_remedy_comes_first)
{
    command_result run =
        run_command("printf '%%s\\n' name,price,a,b,c,d,e,f,g,ore ma,1,1,-1,,,,,, mb,1,,1,-1,,,,, "
                    "mc,1,,,1,-1,,,, "
                    "md,1,,,,1,-1,,, me,1,,,,,1,-1,, mf,1,,,,,,1,-1, mg,1,,,,,,,1,-2 | "
                    "rbc solve - --need a=5 --need ore=-7");
    assert_contains(
        run.out,
        "\nthe demand is for 5 a, that takes ore, and the supply of ore is 7; "
        "a supply of 10 ore would do, as would a demand for 3 a; "
        "the chain runs through b, c, d, e, f and g; "
        "a supply of 2 b would do, as would a supply of 2 c, 2 d, 2 e, 2 f or 2 g; --allow-short");
}
END_TEST

static const struct {
    const char *command, *message;
} mistakes[] = {
    {"slove", "did you mean 'solve'?"},
    {"solve", "solve needs INPUT"},
    {"solve a b c", "does not expect 'c'"},
    {"solve missing.csv --need a=1", "missing.csv"},
    {"solve " RACK, "holds no demands"},
    {"solve - -", "not both"},
    {"solve " RACK_DEMANDS "--time-limt 1", "did you mean --time-limit?"},
    {"solve " RACK_DEMANDS "--time-limit", "--time-limit needs a value"},
    {"solve " RACK_DEMANDS "--time-limit -1", "--time-limit: '-1' is not from 0"},
    {"solve " RACK_DEMANDS "--gap 5", "--gap: '5' is not from 0 to 1"},
    {"solve " RACK_DEMANDS "--format xml", "text|csv|json"},
    {"solve " RACK_DEMANDS "--method best", "--method: 'best' is not one of"},
    {"solve " RACK_DEMANDS "--threads 0", "from 1 to"},
    {"solve " RACK_DEMANDS "--seed 1e19", "--seed: '1e19' is not a whole number"},
    {"generate --seed 1/2", "--seed: '1/2' is not a whole number"},
    {"library build " RACK "--library $T/l --time-limit nan", "'nan' is not a number"},
    {"curve " RACK "--library $T/l --steps 10,,30", "--steps: '' is not a whole number"},
    {"curve " RACK "--library $T/l --steps $(seq -s, 65)", "at most 64 numbers"},
    {"solve " RACK_DEMANDS "--top 0 --format csv", "--top: '0' is not a whole number"},
    {"solve " RACK_DEMANDS "--verify=1", "takes no value"},
    {"solve " RACK "--need coers=1", "did you mean 'cores'?"},
    {"solve " RACK "--need cores", "NAME=VALUE"},
    {"solve " RACK "--need cores=many", "many"},
    {"solve " RACK_DEMANDS "--exclude 'psu*'", "no component matches 'psu*'"},
    {"solve " RACK_DEMANDS "--max web-1u=1.5", "not a whole number"},
    {"solve " RACK_DEMANDS "--price web-1u=1/3", "not a decimal"},
    {"solve " RACK_DEMANDS "--budget -1", "not a decimal of 0 or more"},
    {"solve " RACK_DEMANDS "--maximize fun", "fun"},
    {"solve " RACK_DEMANDS ">/dev/full", "standard output: cannot write: No space left"},
    {"solve " RACK_DEMANDS "--output $T/no/such/folder", "cannot write"},
    {"check " RACK_DEMANDS, "check needs --have"},
    {"check " RACK_DEMANDS "--have web-1u=1 --have web-1u=2", "given twice"},
};

START_TEST(a_mistake_gets_one_clear_line_and_code_3)
{
    command_result run = run_command("rbc %s", mistakes[_i].command);
    ck_assert_int_eq(run.code, 3);
    ck_assert_str_eq(run.out, "");
    ck_assert_msg(strncmp(run.err, "rbc: ", 5) == 0 && !strchr(run.err, '\n')[1], "%s", run.err);
    assert_contains(run.err, mistakes[_i].message);
}
END_TEST

START_TEST(a_number_means_the_same_in_every_command)
{
    command_result run = run_command(
        "rbc generate --seed 1e3 --demands 6/2 >$T/a.json && "
        "rbc generate --seed 1000 --demands ' 3' | cmp - $T/a.json && "
        "for limit in 1/2 5e-1 0x1p-1; do set -- $T/a.json --time-limit $limit --seed 1e3; "
        "rbc solve $@ && rbc library build $@ --library $T/l && "
        "rbc curve $@ --library $T/l --steps '1e1, 60/2' --format csv || exit; done");
    ck_assert_msg(run.code == 0, "%s", run.err);
    assert_contains(run.out, "\nguided,0,10,3,");
    assert_contains(run.out, "\nguided,0,30,3,");
}
END_TEST

START_TEST(output_replaces_a_file_only_when_complete_and_never_an_input)
{
    run_command("cp " RACK "$T/rack.csv; echo old >$T/out; printf 'cores\\n1\\nx\\n' >$T/bad.csv");
    ck_assert_int_eq(run_command("rbc solve " RACK "- --output $T/out <$T/bad.csv").code, 3);
    ck_assert_int_eq(run_command("rbc solve $T/rack.csv --need cores=1 --output $T/rack.csv").code,
                     3);
    ck_assert_str_eq(run_command("cmp " RACK "$T/rack.csv && cat $T/out").out, "old\n");
    ck_assert_str_eq(run_command("rbc solve " RACK_DEMANDS "--output $T/out").out, "");
    assert_contains(run_command("cat $T/out").out, "5 optimal");
    ck_assert_str_eq(run_command("ls -A $T | grep -v '^.[oe][ur][tr]$'").out,
                     "bad.csv\nout\nrack.csv\n");
}
END_TEST

START_TEST(names_stay_text_in_every_format)
{
    run_command("printf 'name,price,u\\n\"=a \"\"b\"\", [c]\",1,1\\nother,2,1\\n' >$T/c.csv");
    assert_contains(run_command("rbc solve $T/c.csv --need u=1 --format json").out,
                    "{\"=a \\\"b\\\", [c]\":1}");
    assert_contains(run_command("rbc solve $T/c.csv --need u=1 --format csv").out,
                    ",\"'=a \"\"b\"\", [c]\",1\n");
    assert_contains(run_command("rbc solve $T/c.csv --need u=1 --exclude '*[c]'").out, "cost 2");
    assert_contains(run_command("rbc solve $T/c.csv --need u=1 --min '=a \"b\", [c]=3'").out,
                    "cost 3");
}
END_TEST

START_TEST(csv_keeps_control_characters_from_a_terminal_but_not_from_a_file)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    run_command("printf 'name,price,u\\na\\033[2Jb,1,1\\n' >$T/c.csv");
    assert_contains(run_command("rbc solve $T/c.csv --need u=1 --format csv").out, "a\033[2Jb");
    run_command("rbc solve $T/c.csv --need u=1 --format csv >%s", ptsname(terminal));
    char shown[256] = {0};
    for (ssize_t got, length = 0; (got = read(terminal, shown + length, 255 - length)) > 0;)
        length += got;
    assert_contains(shown, ",a\\x1b[2Jb,1\r\n");
    close(terminal);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cli");
    TCase *cases = tcase_create("cli");
    tcase_add_loop_test(cases, the_hard_and_reported_cases_get_their_known_answers, 0, 2);
    tcase_add_loop_test(cases, a_command_prints_what_it_should, 0, RBC_COUNT(dialogues));
    tcase_add_test(cases, a_conflict_that_fractions_share_is_not_blamed_on_whole_units);
    tcase_add_test(cases, a_wide_catalogue_with_a_lossy_loop_is_proved_infeasible);
    tcase_add_test(cases, too_few_kinds_for_the_resources_are_refuted_without_a_search);
    tcase_add_test(cases, a_conflict_among_thousands_of_bounds_names_only_its_own);
    tcase_add_test(cases, a_long_chain_is_told_by_its_ends_and_the_likeliest_remedy_comes_first);
    tcase_add_loop_test(cases, a_mistake_gets_one_clear_line_and_code_3, 0, RBC_COUNT(mistakes));
    tcase_add_test(cases, a_number_means_the_same_in_every_command);
    tcase_add_test(cases, output_replaces_a_file_only_when_complete_and_never_an_input);
    tcase_add_test(cases, names_stay_text_in_every_format);
    tcase_add_test(cases, csv_keeps_control_characters_from_a_terminal_but_not_from_a_file);
    suite_add_tcase(suite, cases);
    return suite;
}
