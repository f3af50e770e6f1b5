/* A host's rounding mode, traps and locale change no answer, and are there for it afterwards. */
#include "engine/rbc.h"
#include "rbc/base/array.h"
#include "rbc/base/digest.h"
#include "rbc/base/parallel.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"

#include <fenv.h>
#include <float.h>
#include <glob.h>
#include <locale.h>
#include <stdio.h>
#ifdef __x86_64__
#include <pmmintrin.h>
#endif

static void round_upward(void)
{
    fesetround(FE_UPWARD);
}

static void round_downward(void)
{
    fesetround(FE_DOWNWARD);
}

static void trap_everything(void)
{
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_ALL_EXCEPT);
}

/* As loading a library that was built with -ffast-math does. */
static void flush_to_zero(void)
{
#ifdef __x86_64__
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
}

/* It has a decimal comma, and its capital of i is not I. */
static void speak_turkish(void)
{
    ck_assert_int_eq(run_command("localedef -i tr_TR -f ISO-8859-9 $T/tr").code, 0);
    setenv("LOCPATH", scratch_folder(), 1);
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "tr"));
}

static void (*const hosts[])(void) = {round_upward, round_downward, trap_everything, flush_to_zero,
                                      speak_turkish};

/* Without arithmetic, which might trap. */
static uint64_t environment(void)
{
    uint64_t sum = rbc_digest(fegetround(), fegetexcept());
#ifdef __x86_64__
    sum = rbc_digest(sum, _mm_getcsr());
#endif
    return rbc_digest_text(rbc_digest(sum, fetestexcept(FE_ALL_EXCEPT)),
                           localeconv()->decimal_point);
}

static rbc_error err;
#define MUST(call) ck_assert_msg((call) == RBC_OK, "%s", err.message)

static uint64_t add_result(uint64_t sum, const rbc_result *result, const rbc_demand *demand)
{
    rbc_value cost = {0};
    rbc_balance balances[64] = {0};
    if (rbc_result_cost(result, &cost))
        MUST(rbc_result_balances(result, demand, balances, &err));
    (void)rbc_result_seconds(result);
    sum = rbc_digest(rbc_digest(sum, rbc_result_outcome(result)), rbc_result_steps(result));
    sum = rbc_digest_bytes(sum, &balances[0].spare.value, sizeof(double));
    return rbc_digest_bytes(rbc_digest_text(sum, cost.text), &cost.value, sizeof(double));
}

static uint64_t solve_all(const rbc_catalog *catalog, rbc_solver *solver, const char *path)
{
    rbc_demand_stream *stream;
    rbc_demand *demand;
    MUST(rbc_demands_open(catalog, path, NULL, &stream, &err));
    MUST(rbc_demand_new(catalog, &demand, &err));
    uint64_t sum = 0;
    for (bool found; rbc_demands_next(stream, demand, &found, &err) == RBC_OK && found;) {
        rbc_result *result;
        MUST(rbc_solve(solver, demand, &result, &err));
        sum = add_result(sum, result, demand);
        rbc_result_free(result);
    }
    rbc_demand_free(demand);
    rbc_demands_close(stream);
    return sum;
}

/* A digest of the outcomes, costs and steps: by exact, which fills a library, and then by guided.
 */
static uint64_t solve_folder(const char *folder)
{
    char path[1100];
    rbc_catalog *catalog;
    rbc_solver *solver;
    rbc_library *library;
    snprintf(path, sizeof path, "%scatalog.csv", folder);
    MUST(rbc_catalog_load(path, NULL, &catalog, &err));
    ck_assert_uint_le(rbc_resource_count(catalog), 64);
    snprintf(path, sizeof path, "%s/library", scratch_folder());
    remove(path);
    MUST(rbc_library_open(catalog, path, true, NULL, &library, &err));
    MUST(rbc_solver_new(catalog, &solver, &err));
    MUST(rbc_solver_set(solver, "time-limit", "99.9", &err));
    MUST(rbc_solver_set_library(solver, library, &err));
    snprintf(path, sizeof path, "%sdemands.csv", folder);
    uint64_t sum = solve_all(catalog, solver, path);
    MUST(rbc_library_save(library, NULL, &err));
    MUST(rbc_solver_set(solver, "method", "guided", &err));
    sum = rbc_digest(sum, solve_all(catalog, solver, path));
    rbc_solver_free(solver);
    rbc_library_free(library);
    rbc_catalog_free(catalog);
    return sum;
}

START_TEST(every_host_gets_the_same_answers_in_the_same_steps)
{
    glob_t folders;
    ck_assert_int_eq(
        glob("{tests/data/hard/*,examples/{rack,office,factory}}/", GLOB_BRACE, NULL, &folders), 0);
    uint64_t expected[64];
    ck_assert_uint_le(folders.gl_pathc, RBC_COUNT(expected));
    for (size_t k = 0; k < folders.gl_pathc; k++)
        expected[k] = solve_folder(folders.gl_pathv[k]);
    hosts[_i]();
    feclearexcept(FE_ALL_EXCEPT);
    uint64_t before = environment();
    for (size_t k = 0; k < folders.gl_pathc; k++)
        ck_assert_msg(solve_folder(folders.gl_pathv[k]) == expected[k], "%s", folders.gl_pathv[k]);
    ck_assert_uint_eq(environment(), before);
    globfree(&folders);
}
END_TEST

START_TEST(every_host_reads_headings_in_capitals)
{
    static const char text[] = "MAXIMIZE\n 0.5 x\nSUBJECT TO\n x <= INF\nBINARY\n x\nEND\n";
    rbc_catalog *catalog;
    hosts[_i]();
    MUST(rbc_catalog_read(NULL, text, strlen(text), NULL, &catalog, &err));
    ck_assert_uint_eq(rbc_component_count(catalog), 1);
    rbc_catalog_free(catalog);
    MUST(rbc_catalog_load("tests/data/models/tr.lp", NULL, &catalog, &err));
    rbc_catalog_free(catalog);
    MUST(rbc_catalog_load("tests/data/models/tr3.lp", NULL, &catalog, &err));
    ck_assert_uint_eq(rbc_component_count(catalog), 2); /* BINARY is not a third */
    rbc_catalog_free(catalog);
}
END_TEST

static void on_note(void *seen, const char *note)
{
    (void)note;
    *(uint64_t *)seen = environment();
}

static bool on_progress(void *seen, const rbc_progress *progress)
{
    (void)progress;
    *(uint64_t *)seen = environment();
    return true;
}

static bool on_configuration(void *seen, const int64_t *counts)
{
    (void)counts;
    *(uint64_t *)seen = environment();
    return true;
}

START_TEST(callbacks_run_in_the_hosts_environment)
{
    static const char text[] = "name,price,u,max,colour\na,0.1,1,UNLIMITED,red\n";
    hosts[_i]();
    uint64_t before = environment(), noting = 0, stopping = 0, solving = 0, checking = 0;
    rbc_catalog *catalog;
    rbc_demand *demand;
    rbc_solver *solver;
    rbc_result *solved, *checked;
    rbc_options *options;
    MUST(rbc_options_new("read", &options, &err));
    rbc_options_on_note(options, on_note, &noting);
    MUST(rbc_catalog_read(NULL, text, strlen(text), options, &catalog, &err));
    rbc_options_free(options);
    MUST(rbc_demand_new(catalog, &demand, &err));
    MUST(rbc_demand_set(demand, "u", "1/3", &err));
    MUST(rbc_solver_new(catalog, &solver, &err));
    MUST(rbc_solver_set(solver, "method", "deepening", &err));
    rbc_solver_on_progress(solver, on_progress, &stopping);
    rbc_solver_set_reject(solver, on_configuration, &solving);
    MUST(rbc_solve(solver, demand, &solved, &err));
    rbc_solver_set_reject(solver, on_configuration, &checking);
    MUST(rbc_check(solver, demand, (int64_t[]){1}, &checked, &err));
    ck_assert(noting == before && stopping == before && solving == before && checking == before);
    rbc_result_free(solved);
    rbc_result_free(checked);
    rbc_solver_free(solver);
    rbc_demand_free(demand);
    rbc_catalog_free(catalog);
}
END_TEST

static rbc_status print_arithmetic(void *texts, int worker, int64_t index, rbc_error *error)
{
    (void)worker, (void)error;
    volatile double one = 1, least = DBL_MIN;
    snprintf(((char(*)[80])texts)[index], 80, "%a %a %a", one / 3, one / 10, least / 2);
    return RBC_OK;
}

START_TEST(our_threads_have_our_environment)
{
    static char expected[1][80], texts[2000][80];
    print_arithmetic(expected, 0, 0, NULL);
    hosts[_i]();
    MUST(rbc_parallel_for(4, RBC_COUNT(texts), print_arithmetic, texts, &err));
    for (int k = 0; k < RBC_COUNT(texts); k++)
        ck_assert_str_eq(texts[k], expected[0]);
}
END_TEST

static void be_an_ordinary_host(void)
{
    fesetenv(FE_DFL_ENV);
    setlocale(LC_ALL, "C");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("environment");
    TCase *cases = tcase_create("environment");
    tcase_add_checked_fixture(cases, NULL, be_an_ordinary_host);
    tcase_add_loop_test(cases, every_host_gets_the_same_answers_in_the_same_steps, 0,
                        RBC_COUNT(hosts));
    tcase_add_loop_test(cases, every_host_reads_headings_in_capitals, 0, RBC_COUNT(hosts));
    tcase_add_loop_test(cases, callbacks_run_in_the_hosts_environment, 0, RBC_COUNT(hosts));
    tcase_add_loop_test(cases, our_threads_have_our_environment, 0, RBC_COUNT(hosts));
    suite_add_tcase(suite, cases);
    return suite;
}
