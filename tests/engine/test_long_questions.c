/* How a long run behaves: the progress that it reports, and the growth of the work of --top. */
#include "engine/questions/top.h"
#include "engine/rbc.h"
#include "rbc/base/random.h"
#include "rbc/base/text.h"
#include "tests/support/command.h"
#include "tests/support/judge.h"
#include "tests/support/random_problem.h"
#include "tests/support/suite.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { RESOURCES = 3 };

static small_problem p;

/* Any mix of components will do, so there are millions of ranks. */
static void draw_problem(void)
{
    rbc_random random = {1};
    start_problem(&p, SMALL, RESOURCES);
    for (int j = 0; j < SMALL; j++) {
        for (int i = 0; i < RESOURCES; i++) {
            p.amounts[j][i] = rbc_random_between(&random, 10, 60);
            p.price[j] += p.amounts[j][i] * rbc_random_between(&random, 90, 110);
        }
    }
    for (int i = 0; i < RESOURCES; i++)
        p.need[i] = 400;
    finish_problem(&p);
}

typedef struct {
    int64_t count;
    rbc_wide cost;
} listing;

static rbc_status count_rank(void *context, const rbc_answer *answer, rbc_error *err)
{
    (void)err;
    listing *list = context;
    if (answer->cost < list->cost)
        ck_abort_msg("rank %lld is out of order", (long long)list->count);
    *list = (listing){list->count + 1, answer->cost};
    return RBC_OK;
}

static int64_t bookkeeping_for(int64_t wanted, double gap)
{
    rbc_searcher searcher = {.method = RBC_METHOD_EXACT, .model = &p.model};
    rbc_task task = task_for(p.need);
    task.gap = gap;
    listing list = {0};
    rbc_ranks ranks = {.wanted = wanted, .report = count_rank, .context = &list};
    int64_t counts[SMALL];
    rbc_answer answer = {.counts = counts};
    ck_assert_int_eq(rbc_top(&searcher, &task, &ranks, &answer, NULL), RBC_OK);
    ck_assert_int_eq(list.count, wanted);
    rbc_searcher_clear(&searcher);
    return ranks.bookkeeping;
}

START_TEST(ten_times_the_ranks_take_far_less_than_a_hundred_times_the_bookkeeping)
{
    draw_problem();
    double gap = _i == 0 ? 0 : 0.01;
    ck_assert_int_lt(bookkeeping_for(3000, gap), 40 * bookkeeping_for(300, gap));
}
END_TEST

static rbc_catalog *catalog;
static rbc_demand *demand;
static rbc_solver *solver;

static void open_handles(void)
{
    draw_problem();
    rbc_text text = {0};
    rbc_text_add(&text, "name,price,a,b,c\n");
    for (int j = 0; j < SMALL; j++)
        rbc_text_print(&text, "part%d,%d,%d,%d,%d\n", j, (int)p.price[j], (int)p.amounts[j][0],
                       (int)p.amounts[j][1], (int)p.amounts[j][2]);
    ck_assert(!rbc_catalog_read(NULL, rbc_text_string(&text), text.length, NULL, &catalog, NULL) &&
              !rbc_demand_new(catalog, &demand, NULL) && !rbc_solver_new(catalog, &solver, NULL) &&
              !rbc_demand_set(demand, "a", "400", NULL) &&
              !rbc_demand_set(demand, "b", "400", NULL));
    rbc_text_clear(&text);
}

static void close_handles(void)
{
    rbc_solver_free(solver);
    rbc_demand_free(demand);
    rbc_catalog_free(catalog);
}

typedef struct {
    int calls_left; /* with a cost, until it stops the solve */
    rbc_progress last;
} watcher;

static bool watch(void *context, const rbc_progress *progress)
{
    watcher *w = context;
    ck_assert(isnan(w->last.cost) || !isnan(progress->cost));
    w->last = *progress;
    return !isnan(progress->cost) && --w->calls_left == 0;
}

/* Returns the cost of the result. */
static double solve_until(watcher *w, int calls)
{
    *w = (watcher){.calls_left = calls, .last.cost = NAN};
    rbc_solver_on_progress(solver, watch, w);
    rbc_result *result;
    rbc_value cost;
    ck_assert_int_eq(rbc_solve(solver, demand, &result, NULL), RBC_OK);
    ck_assert(rbc_result_cost(result, &cost));
    ck_assert_int_eq(w->calls_left, 0);
    rbc_result_free(result);
    return cost.value;
}

START_TEST(progress_with_top_is_that_of_the_first_rank)
{
    ck_assert(!rbc_solver_set(solver, "top", "10000", NULL));
    watcher w;
    double cost = solve_until(&w, 500);
    ck_assert_double_eq(w.last.cost, cost);
    ck_assert_double_eq(w.last.bound, cost);
}
END_TEST

START_TEST(progress_with_maximize_is_the_cost_of_the_most_so_far)
{
    const double budget = 1e9;
    ck_assert(!rbc_solver_set(solver, "maximize", "c", NULL) &&
              !rbc_solver_set(solver, "budget", "1e9", NULL));
    watcher early, late;
    double early_cost = solve_until(&early, 3);
    double late_cost = solve_until(&late, 10);
    ck_assert(early_cost <= early.last.cost && late_cost <= late.last.cost);
    ck_assert(early.last.cost < late.last.cost && late.last.cost <= budget);
    ck_assert(isnan(late.last.bound));
}
END_TEST

/* A market split that may fall short at a price. A configuration and
 * a bound are at hand at once, and a proof is out of reach. */
static void write_market_split(rbc_text *catalog_text, rbc_text *demand_text)
{
    enum { MARKETS = 7, RETAILERS = 60, SHARE = 1500 };
    rbc_random random = {1};
    rbc_text_add(catalog_text, "name,price,min,max");
    rbc_text_add(demand_text, "name");
    for (int i = 0; i < MARKETS; i++) {
        rbc_text_print(catalog_text, ",sold%d,room%d", i, i);
        rbc_text_print(demand_text, ",sold%d,room%d", i, i);
    }
    rbc_text_add(demand_text, "\nsplit");
    for (int i = 0; i < MARKETS; i++)
        rbc_text_print(demand_text, ",%d,%d", SHARE, -SHARE);
    for (int j = 0; j < RETAILERS; j++) {
        rbc_text_print(catalog_text, "\nretailer%d,%s,1", j, j == 0 ? "100,1" : "0,0");
        for (int i = 0; i < MARKETS; i++) {
            int amount = (int)rbc_random_between(&random, 1, 99);
            rbc_text_print(catalog_text, ",%d,%d", amount, -amount);
        }
    }
    for (int k = 0; k < MARKETS; k++) {
        rbc_text_print(catalog_text, "\nshortfall%d,1,0,", k);
        for (int i = 0; i < MARKETS; i++)
            rbc_text_print(catalog_text, ",%d,0", i == k);
    }
}

START_TEST(a_terminal_shows_the_cost_and_bound_of_a_running_solve)
{
    rbc_text catalog_text = {0}, demand_text = {0};
    write_market_split(&catalog_text, &demand_text);
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    char path[4096];
    snprintf(path, sizeof path, "%s/c.csv", scratch_folder());
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(rbc_text_string(&catalog_text), file) >= 0 && fclose(file) == 0);
    run_command("echo '%s' >$T/d.csv; exec 2>%s; "
                "TERM=xterm rbc solve $T/c.csv $T/d.csv >/dev/null & echo $! >$T/pid",
                rbc_text_string(&demand_text), ptsname(terminal));
    char shown[512] = "";
    for (ssize_t got = 1; got > 0 && !(strstr(shown, ", cost ") && strstr(shown, ", bound "));) {
        got = read(terminal, shown, sizeof shown - 1);
        shown[got > 0 ? got : 0] = '\0';
    }
    run_command("kill $(cat $T/pid)");
    close(terminal);
    rbc_text_clear(&catalog_text);
    rbc_text_clear(&demand_text);
    assert_contains(shown, "split: ");
    assert_contains(shown, ", bound 10");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("long_questions");
    TCase *growth = tcase_create("growth");
    tcase_add_loop_test(
        growth, ten_times_the_ranks_take_far_less_than_a_hundred_times_the_bookkeeping, 0, 2);
    suite_add_tcase(suite, growth);
    TCase *progress = tcase_create("progress");
    tcase_add_checked_fixture(progress, open_handles, close_handles);
    tcase_add_test(progress, progress_with_top_is_that_of_the_first_rank);
    tcase_add_test(progress, progress_with_maximize_is_the_cost_of_the_most_so_far);
    suite_add_tcase(suite, progress);
    TCase *terminal = tcase_create("terminal");
    tcase_add_test(terminal, a_terminal_shows_the_cost_and_bound_of_a_running_solve);
    suite_add_tcase(suite, terminal);
    return suite;
}
