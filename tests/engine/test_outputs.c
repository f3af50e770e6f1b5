/* Where commands write: never over an input, whole or not at all, and in the format of the name. */
#include "engine/rbc.h"
#include "rbc/base/array.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define RACK "examples/rack/catalog.csv examples/rack/demands.csv "
#define IN_SCRATCH "cp examples/rack/*.csv examples/commute/*.csv $T && cd $T && "
#define INPUTS "catalog.csv demands.csv "

static const char *const collisions[] = {
    "rbc solve " INPUTS "--library n --learn --output n",
    "rbc solve " INPUTS "--library ./n --learn --output $T/n",
    "mkdir -p a && rbc solve " INPUTS "--library a/../n --learn --output n",
    "ln -s n link && rbc solve " INPUTS "--library link --learn --output n",
    "ln -s $T/n link && rbc solve " INPUTS "--library n --learn --output link",
    "ln -s . here && rbc solve " INPUTS "--library here/n --learn --output n",
    "rbc solve " INPUTS "--library n --learn >n",
    "rbc library build " INPUTS "--library n >n",
    "rbc solve " INPUTS ">>demands.csv",
    "rbc curve " INPUTS "--library n --plot n",
    "rbc experiment search-curve --runs 1 --plot n --output ./n",
    "rbc experiment search-curve --runs 1 --plot n >n",
};

START_TEST(an_output_that_is_also_another_of_the_files_is_refused_even_if_new)
{
    command_result run = run_command(IN_SCRATCH "%s", collisions[_i]);
    ck_assert_int_eq(run.code, 3);
    ck_assert_msg(strstr(run.err, "overwrite an input") || strstr(run.err, "the same file"), "%s",
                  run.err);
    ck_assert_int_eq(
        run_command("cmp examples/rack/demands.csv $T/demands.csv && test ! -s $T/n").code, 0);
}
END_TEST

START_TEST(a_link_to_a_new_file_stays_a_link)
{
    command_result run = run_command(
        IN_SCRATCH "mkdir a && ln -s a/n n && ln -s a/out out && rbc solve " INPUTS
                   "--library n --learn --output out && test -L n -a -L out && ls -A a");
    ck_assert_str_eq(run.out, "n\nout\n");
}
END_TEST

static const char *const printers[] = {
    "--help",
    "--version",
    "help library",
    "help solve",
    "solve --help",
    "solve " INPUTS,
    "solve " INPUTS "--library n --learn --format json",
    "check " INPUTS "--have web-1u=1",
    "generate",
    "library build " INPUTS "--library n",
    "library info n",
    "library export n",
    "library merge n --output n",
    "curve " INPUTS "--library n --plot p.svg",
    "rank evaluate trips.csv",
    "rank predict trips.csv new.csv",
    "rank select trips.csv new.csv",
    "experiment search-curve --runs 1",
    "experiment cblr-table --runs 1 --labels 2",
    "experiment active-table --runs 1 --labels 2 --examples 10",
};

START_TEST(a_failed_write_to_standard_output_is_an_error_in_every_command)
{
    run_command(IN_SCRATCH "rbc solve " INPUTS "--library n --learn");
    for (int closed = 0; closed < 2; closed++) {
        command_result run =
            run_command("cd $T && rbc %s >%s", printers[_i], closed ? "&-" : "/dev/full");
        ck_assert_msg(run.code == 3, "%s: exit code %d", printers[_i], run.code);
        assert_contains(run.err, "standard output: cannot write: ");
    }
}
END_TEST

START_TEST(generate_writes_the_same_problem_in_the_format_of_the_name)
{
    command_result run = run_command(
        "cd $T && for x in json csv lp mps; do rbc generate --demands 1 --output x.$x; done && "
        "head -c 5 x.csv && for x in x.json 'x.csv x-demands.csv' x.lp x.mps; do "
        "rbc solve $x --format csv | sed -n 2p | cut -d, -f2,3; done | uniq -c");
    assert_contains(run.out, "name,");
    assert_contains(run.out, " 4 optimal,");
    assert_contains(run_command("cd $T && rbc generate --demands 7 --output y.CSV && "
                                "rbc solve y.CSV y-demands.CSV")
                        .out,
                    "7 optimal");
}
END_TEST

START_TEST(the_name_of_the_output_chooses_the_format_unless_one_is_given)
{
    command_result run = run_command(
        "for x in a.csv a.json a.jsonl 'b.csv --format json'; do rbc solve " RACK "--output $T/$x; "
        "done; cd $T; head -qc 6 a.csv a.json a.jsonl b.csv");
    ck_assert_str_eq(run.out, "name,s{\"name{\"name{\"name");
}
END_TEST

static const char *const false_names[] = {
    "solve " INPUTS "--output r.pdf",
    "solve " INPUTS "--output r.tsv",
    "solve " INPUTS "--output r.PDF --format csv",
    "solve " INPUTS "--output r.xlsx --format json",
    "check " INPUTS "--have web-1u=1 --output r.dot",
    "generate --output r.xlsx",
    "library export n --output r.json",
    "curve " INPUTS "--folds 2 --plot r.png",
};

START_TEST(a_name_that_promises_another_format_is_refused)
{
    command_result run =
        run_command(IN_SCRATCH "rbc %s; echo $?; ls -A | grep '^r\\.\\|tmp'", false_names[_i]);
    ck_assert_str_eq(run.out, "3\n");
    assert_contains(run.err, " r.");
}
END_TEST

START_TEST(a_replaced_file_keeps_its_owner_group_and_mode)
{
    /* Only root may give a file away; anyone else compares their own. */
    command_result run = run_command(
        IN_SCRATCH
        "echo old >r.csv; chown 12:34 r.csv; chmod 640 r.csv; stat -c %%u:%%g:%%a r.csv >was; "
        "rbc solve " INPUTS
        "--output r.csv && stat -c %%u:%%g:%%a r.csv | cmp - was && head -c 4 r.csv");
    ck_assert_str_eq(run.out, "name");
    run = run_command("cd $T; echo old >log; rbc solve " INPUTS
                      "--output /dev/fd/3 3>>log; head -n 1 log");
    ck_assert_str_eq(run.out, "old\n");
}
END_TEST

static const char *const side_files[][2] = {
    {"site.csv", "site-demands.csv"}, {"m.lp", "m-2.lp"}, {"m.mps", "m-1.mps"}};

START_TEST(a_conversion_replaces_no_file_that_nobody_named)
{
    const char *named = side_files[_i][0], *other = side_files[_i][1];
    command_result run = run_command(IN_SCRATCH "mkdir o; echo mine >o/%s; rbc convert " INPUTS
                                                "--output o/%s; echo $?; cat o/*; ls -A o | wc -l",
                                     other, named);
    ck_assert_str_eq(run.out, "3\nmine\n1\n");
    assert_contains(run.err, other);
    run = run_command(
        "cd $T; rm o/*; for n in 1 2; do rbc convert " INPUTS "--output o/%s || exit; done", named);
    ck_assert_int_eq(run.code, 0);
}
END_TEST

START_TEST(a_conversion_leaves_no_model_of_an_earlier_run)
{
    command_result run = run_command("cd $T; echo mine >'m[1]-9.lp'; for n in 1 4 2 1; do "
                                     "rbc generate --demands $n --seed $n --output 'm[1].lp' && "
                                     "echo $(LC_ALL=C ls -A | grep lp); done");
    ck_assert_str_eq(run.out, "m[1]-9.lp m[1].lp\n"
                              "m[1]-1.lp m[1]-2.lp m[1]-3.lp m[1]-4.lp m[1]-9.lp\n"
                              "m[1]-1.lp m[1]-2.lp m[1]-9.lp\n"
                              "m[1]-9.lp m[1].lp\n");
}
END_TEST

START_TEST(a_conversion_that_fails_midway_changes_nothing)
{
    command_result run =
        run_command(IN_SCRATCH "mkdir o; rbc convert " INPUTS "--output o/m.lp; cp -r o was; "
                               "printf 'cores\\n1\\n2\\n3\\nx\\n' | rbc convert catalog.csv - "
                               "--output o/m.lp; echo $?; diff -r o was");
    ck_assert_str_eq(run.out, "3\n");
}
END_TEST

START_TEST(a_merge_adds_to_an_input_and_wipes_nothing_else)
{
    command_result run = run_command(
        IN_SCRATCH "rbc solve catalog.csv --need cores=1 --library all --learn && cp all was && "
                   "rbc solve catalog.csv --need cores=2 --library new --learn && rbc library "
                   "merge new --output all");
    ck_assert_int_eq(run.code, 3);
    run = run_command("cd $T && cmp all was && rbc library merge ./all new --output all >log && "
                      "rbc library info all --format json");
    assert_contains(run.out, "\"demands\":2,");
}
END_TEST

START_TEST(every_library_command_takes_the_options_for_reading)
{
    command_result run = run_command(
        "cd $T; printf 'part,usd,u,ok\\na,2,1,y\\nb,3,2,y\\nc,,9,y\\nd,1,9,n\\n' >c.csv; set -e; "
        "o='--column name=part --column price=usd --where ok=y --skip-unpriced --format json'; "
        "rbc solve c.csv $o --need u=5 --library n --learn; rbc library refresh c.csv --library n "
        "$o; "
        "rbc library prune c.csv --library n --size 1 $o; rbc library info n c.csv $o");
    assert_contains(run.out, "\"stale\":0");
}
END_TEST

START_TEST(a_closed_pipe_loses_no_learning_and_leaves_no_unfinished_file)
{
    command_result run = run_command(
        IN_SCRATCH
        "(echo cores; yes 8) | rbc solve catalog.csv - --library n --learn | head -n 1 >log; "
        "rbc library info n --format json; mkfifo f; { exec <f; } & exec 3>f; wait; "
        "rbc curve " INPUTS "--library n --per-demand --plot p.svg >&3; ls -A");
    assert_contains(run.out, "\"demands\":1,");
    ck_assert_ptr_null(strstr(run.out, ".tmp"));
    ck_assert_ptr_null(strstr(run.err, "pipe\n"));
}
END_TEST

static const char *const long_writers[] = {
    "generate --demands 1000000000 --output o/a.json",
    "generate --demands 1000000000 --output o/a.lp",
    "experiment search-curve --runs 100000 --plot o/a.svg",
};

START_TEST(a_terminated_run_leaves_the_old_file_and_no_other)
{
    command_result run = run_command(
        "cd $T; mkdir o; for x in json lp svg; do echo old >o/a.$x; done; rbc %s >log & "
        "until ls -A o | grep -q tmp; do sleep 0.01; done; kill $!; wait $!; echo $?; "
        "cat o/*; ls -A o | wc -l",
        long_writers[_i]);
    ck_assert_str_eq(run.out, "143\nold\nold\nold\n3\n");
}
END_TEST

/* The kernel kills a process at its first write past the limit. Returns whether it did. */
static bool is_killed_creating(const rbc_catalog *catalog, const char *path, rlim_t bytes)
{
    pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, SIG_DFL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes});
        rbc_library *library;
        _exit((int)rbc_library_open(catalog, path, true, NULL, &library, NULL));
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(status == 0 || WTERMSIG(status) == SIGXFSZ);
    return status != 0;
}

START_TEST(a_kill_during_the_first_write_leaves_no_library_or_one_that_opens)
{
    char path[1100];
    snprintf(path, sizeof path, "%s/n", scratch_folder());
    rbc_catalog *catalog;
    ck_assert_int_eq(rbc_catalog_load("examples/rack/catalog.csv", NULL, &catalog, NULL), RBC_OK);
    rlim_t bytes = 0;
    for (; is_killed_creating(catalog, path, bytes); bytes += 2048)
        ck_assert_int_eq(run_command("test ! -e $T/n || rbc library info $T/n").code, 0);
    ck_assert_uint_gt(bytes, 0);
    ck_assert_int_eq(run_command("rbc library info $T/n").code, 0);
    rbc_catalog_free(catalog);
}
END_TEST

START_TEST(processes_that_create_one_library_at_once_lose_nothing)
{
    command_result run = run_command(
        IN_SCRATCH
        "for n in 1 2 3 4 5 6 7 8; do rbc solve catalog.csv --need cores=$n --library n "
        "--learn >/dev/null & done; wait; rbc library info n --format json; ls -A | grep rbc-");
    assert_contains(run.out, "\"demands\":8,");
    ck_assert_ptr_null(strstr(run.out, ".tmp"));
    ck_assert_str_eq(run.err, "");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("outputs");
    TCase *cases = tcase_create("outputs");
    tcase_add_loop_test(cases, an_output_that_is_also_another_of_the_files_is_refused_even_if_new,
                        0, RBC_COUNT(collisions));
    tcase_add_test(cases, a_link_to_a_new_file_stays_a_link);
    tcase_add_loop_test(cases, a_failed_write_to_standard_output_is_an_error_in_every_command, 0,
                        RBC_COUNT(printers));
    tcase_add_test(cases, generate_writes_the_same_problem_in_the_format_of_the_name);
    tcase_add_test(cases, the_name_of_the_output_chooses_the_format_unless_one_is_given);
    tcase_add_loop_test(cases, a_name_that_promises_another_format_is_refused, 0,
                        RBC_COUNT(false_names));
    tcase_add_test(cases, a_replaced_file_keeps_its_owner_group_and_mode);
    tcase_add_loop_test(cases, a_conversion_replaces_no_file_that_nobody_named, 0,
                        RBC_COUNT(side_files));
    tcase_add_test(cases, a_conversion_leaves_no_model_of_an_earlier_run);
    tcase_add_test(cases, a_conversion_that_fails_midway_changes_nothing);
    tcase_add_test(cases, a_merge_adds_to_an_input_and_wipes_nothing_else);
    tcase_add_test(cases, every_library_command_takes_the_options_for_reading);
    tcase_add_test(cases, a_closed_pipe_loses_no_learning_and_leaves_no_unfinished_file);
    tcase_add_loop_test(cases, a_terminated_run_leaves_the_old_file_and_no_other, 0,
                        RBC_COUNT(long_writers));
    tcase_add_test(cases, a_kill_during_the_first_write_leaves_no_library_or_one_that_opens);
    tcase_add_test(cases, processes_that_create_one_library_at_once_lose_nothing);
    suite_add_tcase(suite, cases);
    return suite;
}
