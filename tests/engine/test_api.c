/* The public header, as a caller uses it. */
#include "engine/rbc.h"
#include "tests/support/suite.h"

#include <string.h>

static const char table[] = "name,price,cpu,watts\n"
                            "blade,310,16,-95\n"
                            "psu,45.50,,300\n"
                            "card,0.1,1/3,-7\n";

static rbc_catalog *catalog;
static rbc_demand *demand;
static rbc_solver *solver;
static rbc_result *result;
static rbc_error err;

static void open_handles(void)
{
    ck_assert_int_eq(rbc_catalog_read(NULL, table, strlen(table), NULL, &catalog, &err), RBC_OK);
    ck_assert_int_eq(rbc_demand_new(catalog, &demand, &err), RBC_OK);
    ck_assert_int_eq(rbc_demand_set(demand, "cpu", "32.1", &err), RBC_OK);
    ck_assert_int_eq(rbc_solver_new(catalog, &solver, &err), RBC_OK);
}

static void close_handles(void)
{
    rbc_result_free(result);
    rbc_solver_free(solver);
    rbc_demand_free(demand);
    rbc_catalog_free(catalog);
    result = NULL;
}

static const char *solved_cost(void)
{
    static rbc_value cost;
    rbc_result_free(result);
    ck_assert_msg(rbc_solve(solver, demand, &result, &err) == RBC_OK, "%s", err.message);
    return rbc_result_cost(result, &cost) ? cost.text : "none";
}

START_TEST(a_result_has_exact_counts_and_balances)
{
    ck_assert_str_eq(solved_cost(), "146.2");
    ck_assert_int_eq(rbc_result_count(result, 0), 0);
    ck_assert_int_eq(rbc_result_count(result, 1), 3);
    ck_assert_int_eq(rbc_result_count(result, 2), 97);
    ck_assert_int_eq(rbc_result_count(result, 3), 0);
    ck_assert_ptr_null(rbc_component_name(catalog, 3));
    rbc_balance balances[2];
    ck_assert_int_eq(rbc_result_balances(result, demand, balances, &err), RBC_OK);
    ck_assert_str_eq(balances[0].provided.text, "97/3");
    ck_assert_str_eq(balances[0].spare.text, "7/30");
    ck_assert_str_eq(balances[1].consumed.text, "679");
    ck_assert(balances[0].tight && !balances[1].tight);
}
END_TEST

START_TEST(options_can_change_between_solves_and_be_restored)
{
    ck_assert_int_eq(rbc_solver_set(solver, "exclude", "card", &err), RBC_OK);
    ck_assert_str_eq(solved_cost(), "975.5");
    ck_assert_int_eq(rbc_solver_set(solver, "budget", "975.49", &err), RBC_OK);
    ck_assert_str_eq(solved_cost(), "none");
    ck_assert_ptr_null(rbc_result_reason(result));
    ck_assert_int_eq(rbc_solver_set(solver, "budget", "lots", NULL), RBC_ERR_INPUT);
    ck_assert_int_eq(rbc_solver_set(solver, "reason", "true", &err), RBC_OK);
    ck_assert_str_eq(solved_cost(), "none");
    ck_assert_ptr_nonnull(strstr(rbc_result_reason(result), "a budget of 975.5 would do"));
    ck_assert_int_eq(rbc_solver_set(solver, "exclude", NULL, &err), RBC_OK);
    ck_assert_str_eq(solved_cost(), "146.2");
    ck_assert_int_eq(rbc_solver_set(solver, "timelimit", "1", &err), RBC_ERR_INPUT);
    ck_assert_ptr_nonnull(strstr(err.message, "time-limit"));
}
END_TEST

static bool rejects_all(void *context, const int64_t *counts)
{
    (void)context, (void)counts;
    return true;
}

START_TEST(a_reject_callback_needs_a_method_that_can_obey_it)
{
    rbc_solver_set_reject(solver, rejects_all, NULL);
    ck_assert_int_eq(rbc_solve(solver, demand, &result, &err), RBC_ERR_INPUT);
    ck_assert_ptr_null(result);
    ck_assert(!rbc_solver_set(solver, "method", "deepening", &err) &&
              !rbc_solver_set(solver, "max-count", "6", &err) &&
              !rbc_solver_set(solver, "reason", "true", &err));
    ck_assert_str_eq(solved_cost(), "none");
    ck_assert_ptr_nonnull(strstr(rbc_result_reason(result), "callback"));
}
END_TEST

static bool stops_on_third_call(void *context, const rbc_progress *progress)
{
    ck_assert(progress->seconds >= 0);
    return ++*(int *)context >= 3;
}

START_TEST(a_progress_callback_can_end_a_solve)
{
    int calls = 0;
    rbc_solver_set_reject(solver, rejects_all, NULL);
    rbc_solver_on_progress(solver, stops_on_third_call, &calls);
    ck_assert(!rbc_solver_set(solver, "method", "deepening", &err));
    ck_assert_str_eq(solved_cost(), "none");
    ck_assert_int_eq(rbc_result_outcome(result), RBC_UNKNOWN);
    ck_assert_int_eq(calls, 3);
}
END_TEST

START_TEST(a_demand_for_another_catalogue_is_refused)
{
    rbc_catalog *other;
    rbc_demand *foreign;
    rbc_demand_stream *stream;
    bool found;
    ck_assert(!rbc_catalog_load("examples/rack/catalog.csv", NULL, &other, &err) &&
              !rbc_demand_new(other, &foreign, &err) &&
              !rbc_demands_open(other, "examples/rack/demands.csv", NULL, &stream, &err));
    ck_assert_int_eq(rbc_solve(solver, foreign, &result, &err), RBC_ERR_INPUT);
    ck_assert_int_eq(rbc_demands_next(stream, demand, &found, &err), RBC_ERR_INPUT);
    rbc_demands_close(stream);
    rbc_demand_free(foreign);
    rbc_catalog_free(other);
}
END_TEST

static const char *cell_beside_name(void *name, size_t row, size_t column, rbc_cell_type *type)
{
    const char *cells[2][3] = {{"price", "name", "cpu"}, {"5", name, "2"}};
    *type = RBC_TYPE_TEXT;
    return cells[row][column];
}

START_TEST(a_table_in_memory_must_be_utf8)
{
    char latin1[] = "caf\xe9", utf8[] = "caf\xc3\xa9";
    rbc_memory_table cells = {.rows = 2, .columns = 3, .cell = cell_beside_name, .context = latin1};
    rbc_options *options;
    rbc_catalog *read;
    ck_assert_int_eq(rbc_options_new("read", &options, &err), RBC_OK);
    ck_assert_int_eq(rbc_options_add_table(options, "parts", &cells, &err), RBC_ERR_INPUT);
    ck_assert_str_eq(err.message, "row 1, column 1: the text is not UTF-8");

    cells.context = utf8;
    ck_assert_int_eq(rbc_options_add_table(options, "parts", &cells, &err), RBC_OK);
    ck_assert_int_eq(rbc_catalog_load("parts", options, &read, &err), RBC_OK);
    ck_assert_str_eq(rbc_component_name(read, 0), utf8);
    rbc_catalog_free(read);
    rbc_options_free(options);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("api");
    TCase *cases = tcase_create("api");
    tcase_add_checked_fixture(cases, open_handles, close_handles);
    tcase_add_test(cases, a_result_has_exact_counts_and_balances);
    tcase_add_test(cases, options_can_change_between_solves_and_be_restored);
    tcase_add_test(cases, a_reject_callback_needs_a_method_that_can_obey_it);
    tcase_add_test(cases, a_progress_callback_can_end_a_solve);
    tcase_add_test(cases, a_demand_for_another_catalogue_is_refused);
    tcase_add_test(cases, a_table_in_memory_must_be_utf8);
    suite_add_tcase(suite, cases);
    return suite;
}
