/* Batches, against enumeration. Callbacks only record, since Check's assertions are not for
 * threads. */
#include "tests/api/caller.h"

#include <pthread.h>
#include <stdatomic.h>

enum { DEMANDS = 3000, MOST_NEED = 60, MOST_LARGE = 3 };

static const char table[] = "name,price,cpu\nsmall,4,3\nmedium,9,7\nlarge,13,11\nfree,0,1\n";

static rbc_catalog *catalog;
static rbc_solver *solver;
static rbc_demand *demands[DEMANDS];
static rbc_demand_stream *stream;

static struct {
    int count, stop_at;
    bool is_wrong, needs_odd_small;
} taken;

static int need_of(int k)
{
    return 1 + k * 37 % MOST_NEED;
}

static int cheapest(int need)
{
    int best = INT32_MAX;
    for (int large = 0; large <= MOST_LARGE; large++)
        for (int medium = 0; medium <= need / 7 + 1; medium++)
            for (int small = taken.needs_odd_small; small <= need / 3 + 2;
                 small += 1 + taken.needs_odd_small)
                if (3 * small + 7 * medium + 11 * large >= need &&
                    4 * small + 8 * medium + 13 * large < best)
                    best = 4 * small + 8 * medium + 13 * large;
    return best;
}

static bool take(void *context, rbc_demand *demand, rbc_result *result)
{
    (void)context;
    rbc_value cost;
    taken.is_wrong |= strtol(rbc_demand_name(demand), NULL, 10) != taken.count + 1 ||
                      !rbc_result_cost(result, &cost) ||
                      cost.value != cheapest(need_of(taken.count));
    rbc_demand_free(demand);
    rbc_result_free(result);
    return ++taken.count == taken.stop_at;
}

static void open_handles(void)
{
    OK(rbc_catalog_read(NULL, table, strlen(table), NULL, &catalog, &err));
    OK(rbc_solver_new(catalog, &solver, &err) || rbc_solver_set(solver, "exclude", "fr*", &err) ||
       rbc_solver_set(solver, "max", "large=3", &err) ||
       rbc_solver_set(solver, "price", "medium=8", &err));
    for (int k = 0; k < DEMANDS; k++) {
        char need[16];
        snprintf(need, sizeof need, "%d", need_of(k));
        OK(rbc_demand_new(catalog, &demands[k], &err) ||
           rbc_demand_set(demands[k], rbc_resource_name(catalog, 0), need, &err));
    }
    OK(rbc_demands_list(catalog, (const rbc_demand *const *)demands, DEMANDS, &stream, &err));
    memset(&taken, 0, sizeof taken);
}

static void close_handles(void)
{
    rbc_demands_close(stream);
    for (int k = 0; k < DEMANDS; k++)
        rbc_demand_free(demands[k]);
    rbc_solver_free(solver);
    rbc_catalog_free(catalog);
}

START_TEST(answers_come_in_order_under_the_solvers_options)
{
    OK(rbc_solve_many(solver, stream, _i, take, NULL, &err));
    ck_assert(taken.count == DEMANDS && !taken.is_wrong);
    OK(rbc_solve_many(solver, stream, _i, take, NULL, &err));
    ck_assert_int_eq(taken.count, DEMANDS);
}
END_TEST

static bool has_even_small(void *context, const int64_t *counts)
{
    (void)context;
    return counts[0] % 2 == 0;
}

START_TEST(every_thread_has_the_reject_callback)
{
    OK(rbc_solver_set(solver, "method", "deepening", &err));
    rbc_solver_set_reject(solver, has_even_small, NULL);
    taken.needs_odd_small = true;
    OK(rbc_solve_many(solver, stream, 4, take, NULL, &err));
    ck_assert(taken.count == DEMANDS && !taken.is_wrong);
}
END_TEST

START_TEST(nothing_is_taken_after_take_says_stop)
{
    taken.stop_at = 1000;
    ck_assert_int_eq(rbc_solve_many(solver, stream, 4, take, NULL, NULL), RBC_STOPPED);
    ck_assert(taken.count == 1000 && !taken.is_wrong);
}
END_TEST

START_TEST(a_bad_demand_ends_the_batch_after_the_answers_before_it)
{
    OK(rbc_demand_set(demands[1500], rbc_resource_name(catalog, 0), "1e37", &err));
    FAILS(rbc_solve_many(solver, stream, 4, take, NULL, &err), RBC_ERR_RANGE, "demand '1501': ");
    ck_assert(taken.count == 1500 && !taken.is_wrong);
}
END_TEST

START_TEST(misuse_is_refused_before_any_answer)
{
    rbc_catalog *other = load(RACK);
    rbc_demand_stream *foreign = open_demands(other, RACK_DEMANDS);
    FAILS(rbc_solve_many(solver, foreign, 2, take, NULL, &err), RBC_ERR_INPUT, "another catalogue");
    FAILS(rbc_solve_many(solver, stream, -1, take, NULL, &err), RBC_ERR_RANGE, "threads");
    OK(rbc_solver_set(solver, "order", "published", &err));
    FAILS(rbc_solve_many(solver, stream, 2, take, NULL, &err), RBC_ERR_INPUT, "cblr");
    ck_assert_int_eq(taken.count, 0);
    rbc_demands_close(foreign);
    rbc_catalog_free(other);
}
END_TEST

typedef struct {
    pthread_t caller;
    int calls;
    bool was_elsewhere;
    atomic_bool is_searching;
} watcher;

/* With no bound on `small`, this makes every search endless. */
static bool rejects_all(void *context, const int64_t *counts)
{
    (void)counts;
    atomic_store(&((watcher *)context)->is_searching, true);
    return true;
}

static bool stops_a_search(void *context, const rbc_progress *progress)
{
    watcher *w = context;
    w->was_elsewhere |= !pthread_equal(pthread_self(), w->caller);
    w->calls++;
    return atomic_load(&w->is_searching) && (!progress->stage || progress->all == DEMANDS);
}

static bool take_unknown(void *context, rbc_demand *demand, rbc_result *result)
{
    (void)context;
    taken.count++;
    taken.is_wrong |= rbc_result_outcome(result) != RBC_UNKNOWN;
    rbc_demand_free(demand);
    rbc_result_free(result);
    return false;
}

START_TEST(stop_comes_on_the_callers_thread_and_ends_endless_solves)
{
    watcher w = {.caller = pthread_self()};
    OK(rbc_solver_set(solver, "method", "deepening", &err) ||
       rbc_solver_set(solver, "time-limit", "1e6", &err));
    rbc_solver_set_reject(solver, rejects_all, &w);
    rbc_solver_on_progress(solver, stops_a_search, &w);
    ck_assert_int_eq(rbc_solve_many(solver, stream, 3, take_unknown, NULL, &err), RBC_STOPPED);
    ck_assert(w.calls >= 2 && !w.was_elsewhere);
    ck_assert(taken.count >= 1 && taken.count <= 3 && !taken.is_wrong);

    rbc_result *result;
    w.calls = 0;
    OK(rbc_solve(solver, demands[0], &result, &err)); /* it has its own callback again */
    ck_assert_int_ge(w.calls, 1);
    rbc_result_free(result);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("solve_many");
    TCase *cases = tcase_create("solve_many");
    tcase_set_timeout(cases, 120);
    tcase_add_checked_fixture(cases, open_handles, close_handles);
    tcase_add_loop_test(cases, answers_come_in_order_under_the_solvers_options, 0, 5);
    tcase_add_test(cases, every_thread_has_the_reject_callback);
    tcase_add_test(cases, nothing_is_taken_after_take_says_stop);
    tcase_add_test(cases, a_bad_demand_ends_the_batch_after_the_answers_before_it);
    tcase_add_test(cases, misuse_is_refused_before_any_answer);
    tcase_add_test(cases, stop_comes_on_the_callers_thread_and_ends_endless_solves);
    suite_add_tcase(suite, cases);
    return suite;
}
