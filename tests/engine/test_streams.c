/* Batches: their order on any number of threads, rows that arrive one by one, and Ctrl-C. */
#include "engine/api/batch.h"
#include "engine/api/solver.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define RACK "examples/rack/catalog.csv"

/* Mostly quick rows, some of them infeasible. Every 500th is too much for `deepening`, and so lasts
 * until the time limit. */
static void write_demands(int rows)
{
    run_command("awk 'BEGIN { print \"name,cores,gpus\"; for (i = 1; i <= %d; i++) "
                "print \"d\" i \",\" (i %% 500 == 7 ? 5000 : i %% 40) \",\" (i %% 97 ? 0 : 999) }' "
                ">$T/demands.csv",
                rows);
}

START_TEST(any_number_of_threads_gives_the_same_costs_in_the_same_order)
{
    write_demands(2000);
    for (int threads = 1; threads <= 7; threads += 3) {
        command_result run = run_command(
            "rbc solve " RACK " $T/demands.csv --threads %d --format json >$T/out; code=$?\n"
            "cut -d, -f1-3 $T/out >$T/%d; exit $code",
            threads, threads);
        ck_assert_msg(run.code == 1 && !*run.err, "code %d: %.3000s", run.code, run.err);
    }
    ck_assert_str_eq(run_command("cmp $T/1 $T/4 && cmp $T/1 $T/7 && wc -l <$T/1").out, "2000\n");
}
END_TEST

START_TEST(demands_behind_a_slow_one_keep_their_places)
{
    write_demands(1200);
    command_result run = run_command(
        "rbc solve " RACK " $T/demands.csv --need gpus=0 --method deepening --time-limit 0.05 "
        "--threads %d --format json | cut -d'\"' -f4 >$T/names\n"
        "tail -n +2 $T/demands.csv | cut -d, -f1 | cmp - $T/names",
        _i);
    ck_assert_msg(run.code == 0 && !*run.err, "%s%.3000s", run.out, run.err);
}
END_TEST

START_TEST(a_bad_row_ends_the_run_after_the_answers_before_it)
{
    write_demands(700);
    command_result run =
        run_command("{ cat $T/demands.csv; echo bad,many,0; echo late,1,0; } | "
                    "rbc solve " RACK " - --threads 3 --format json >$T/out; code=$?\n"
                    "wc -l <$T/out; exit $code");
    ck_assert_int_eq(run.code, 3);
    ck_assert_str_eq(run.out, "700\n");
    assert_contains(run.err, ":702: ");
}
END_TEST

struct dialogue {
    pid_t process;
    FILE *to, *from;
    char line[4096];
};

static void start(struct dialogue *dialogue, const char *method)
{
    int in[2], out[2];
    ck_assert(pipe(in) == 0 && pipe(out) == 0);
    dialogue->process = fork();
    ck_assert_int_ge(dialogue->process, 0);
    if (dialogue->process == 0) {
        dup2(in[0], STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        close(in[1]);
        execl(rbc_executable(), "rbc", "solve", RACK, "-", "--format", "json", "--threads", "3",
              "--method", method, "--time-limit", "1000", NULL);
        _exit(127);
    }
    close(in[0]);
    close(out[1]);
    dialogue->to = fdopen(in[1], "w");
    dialogue->from = fdopen(out[0], "r");
}

static const char *ask(struct dialogue *dialogue, const char *rows)
{
    fputs(rows, dialogue->to);
    fflush(dialogue->to);
    return fgets(dialogue->line, sizeof dialogue->line, dialogue->from) ? dialogue->line : "";
}

static int exit_code(const struct dialogue *dialogue)
{
    int status;
    ck_assert_int_eq(waitpid(dialogue->process, &status, 0), dialogue->process);
    fclose(dialogue->from);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

START_TEST(each_row_of_standard_input_is_answered_as_it_arrives)
{
    struct dialogue dialogue;
    start(&dialogue, "exact");
    const char *answer = ask(&dialogue, "name,cores\nfirst,16\n");
    assert_contains(answer, "\"first\",\"status\":\"optimal\",\"cost\":3760,");
    answer = ask(&dialogue, "second,32\n");
    assert_contains(answer, "\"second\",\"status\":\"optimal\",\"cost\":5650,");
    fclose(dialogue.to);
    ck_assert_int_eq(exit_code(&dialogue), 0);
}
END_TEST

START_TEST(an_interrupt_ends_the_wait_for_input)
{
    struct dialogue dialogue;
    start(&dialogue, "exact");
    ck_assert_str_ne(ask(&dialogue, "name,cores\nfirst,16\nunfinished,1"), "");
    kill(dialogue.process, SIGINT);
    ck_assert_str_eq(ask(&dialogue, ""), "");
    ck_assert_int_eq(exit_code(&dialogue), 130);
    fclose(dialogue.to);
}
END_TEST

static double processor_seconds(pid_t process)
{
    clockid_t clock;
    struct timespec used = {0};
    ck_assert(clock_getcpuclockid(process, &clock) == 0 && clock_gettime(clock, &used) == 0);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

/* Reading a row takes next to no processor time, so only a search can use this much, however busy
 * the machine is. */
static void wait_for_search(const struct dialogue *dialogue)
{
    double before = processor_seconds(dialogue->process);
    while (processor_seconds(dialogue->process) < before + 0.1)
        usleep(1000);
}

START_TEST(an_interrupt_prints_what_is_known_of_a_running_search)
{
    struct dialogue dialogue;
    start(&dialogue, "deepening");
    ck_assert_str_ne(ask(&dialogue, "name,cores,ram_gb,disk_tb\nfirst,16,0,0\n"), "");
    fputs("endless,3000,30000,1500\n", dialogue.to);
    fflush(dialogue.to);
    wait_for_search(&dialogue);
    kill(dialogue.process, SIGINT);
    const char *answer = ask(&dialogue, "");
    assert_contains(answer, "{\"name\":\"endless\",");
    ck_assert_ptr_null(strstr(answer, "optimal"));
    assert_contains(answer, "\"steps\":");
    ck_assert_ptr_null(strstr(answer, "\"steps\":0"));
    ck_assert_int_eq(exit_code(&dialogue), 130);
    fclose(dialogue.to);
}
END_TEST

START_TEST(a_terminated_run_leaves_no_unfinished_file)
{
    /* The writer's open() returns once rbc has opened its demands, which is after its output. */
    command_result run = run_command("mkdir $T/results; mkfifo $T/rows\n"
                                     "rbc solve " RACK " $T/rows --output $T/results/out &\n"
                                     "exec 3>$T/rows; ls -A $T/results | wc -l\n"
                                     "kill $!; wait; ls -A $T/results");
    ck_assert_str_eq(run.out, "1\n");
}
END_TEST

/* The first thread waits until another has had a turn. */
static rbc_status answer_if_prepared(void *others, const rbc_turn *turn, rbc_error *err)
{
    atomic_fetch_add((atomic_int *)others, turn->worker > 0);
    while (atomic_load((atomic_int *)others) == 0)
        sched_yield();
    return turn->solver->posed.model ? RBC_OK : rbc_fail(err, RBC_ERR_INTERNAL, "no scenario");
}

static rbc_status deliver_nowhere(void *context, rbc_text *answers, bool pauses, rbc_error *err)
{
    (void)context, (void)answers, (void)pauses, (void)err;
    return RBC_OK;
}

static void show_nothing(void *context, int64_t answered, const char *slow)
{
    (void)context, (void)answered, (void)slow;
}

static bool never(void *context)
{
    (void)context;
    return false;
}

/* --trace reads the scenario before it solves, on whichever thread has its demand. */
START_TEST(every_thread_has_a_prepared_solver)
{
    rbc_catalog *catalog;
    atomic_int others = 0;
    rbc_batch batch = {.threads = 2,
                       .context = &others,
                       .answer = answer_if_prepared,
                       .deliver = deliver_nowhere,
                       .progress = show_nothing,
                       .cancelled = never};
    ck_assert_int_eq(rbc_catalog_load(RACK, NULL, &catalog, NULL), RBC_OK);
    ck_assert_int_eq(rbc_solver_new(catalog, &batch.solver, NULL), RBC_OK);
    ck_assert_int_eq(
        rbc_demands_open(catalog, "examples/rack/demands.csv", NULL, &batch.demands, NULL), RBC_OK);
    ck_assert_int_eq(rbc_batch_run(&batch, NULL), RBC_OK);
    rbc_demands_close(batch.demands);
    rbc_solver_free(batch.solver);
    rbc_catalog_free(catalog);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("streams");
    TCase *cases = tcase_create("streams");
    tcase_add_test(cases, any_number_of_threads_gives_the_same_costs_in_the_same_order);
    tcase_add_loop_test(cases, demands_behind_a_slow_one_keep_their_places, 1, 4);
    tcase_add_test(cases, a_bad_row_ends_the_run_after_the_answers_before_it);
    tcase_add_test(cases, each_row_of_standard_input_is_answered_as_it_arrives);
    tcase_add_test(cases, an_interrupt_ends_the_wait_for_input);
    tcase_add_test(cases, an_interrupt_prints_what_is_known_of_a_running_search);
    tcase_add_test(cases, a_terminated_run_leaves_no_unfinished_file);
    tcase_add_test(cases, every_thread_has_a_prepared_solver);
    suite_add_tcase(suite, cases);
    return suite;
}
