/* How --top and --maximize behave over a long run: their progress, and the growth of their work. */
#include "engine/queries/top.h"
#include "engine/rbc.h"
#include "rbc/base/random.h"
#include "rbc/base/text.h"
#include "tests/support/judge.h"
#include "tests/support/random_problem.h"
#include "tests/support/suite.h"

#include <math.h>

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
    ck_assert(!rbc_catalog_parse(rbc_text_string(&text), text.length, NULL, &catalog, NULL) &&
              !rbc_demand_new(catalog, &demand, NULL) && !rbc_solver_new(catalog, &solver, NULL) &&
              !rbc_demand_set(demand, "a", "400", NULL) &&
              !rbc_demand_set(demand, "b", "400", NULL));
    rbc_text_free(&text);
}

static void close_handles(void)
{
    rbc_solver_free(solver);
    rbc_demand_free(demand);
    rbc_catalog_free(catalog);
}

typedef struct {
    int calls_left; /* until it stops the solve */
    rbc_progress last;
} watcher;

static bool watch(void *context, const rbc_progress *progress)
{
    watcher *w = context;
    ck_assert(isnan(w->last.cost) || !isnan(progress->cost));
    w->last = *progress;
    return --w->calls_left == 0;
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
    return suite;
}
