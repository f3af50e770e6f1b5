/* The lists of a result, beside the command line's JSON and beside further solves. */
#include "tests/api/caller.h"

#include <inttypes.h>

static rbc_catalog *catalog;
static rbc_solver *solver;
static rbc_demand *demand;
static rbc_result *result;

/* With the first demand of the file, or of the catalogue. */
static void open_handles(rbc_catalog *loaded, const char *demands)
{
    catalog = loaded;
    rbc_demand_stream *stream = open_demands(catalog, demands);
    bool found;
    OK(rbc_solver_new(catalog, &solver, &err) || rbc_demand_new(catalog, &demand, &err) ||
       rbc_demands_next(stream, demand, &found, &err));
    rbc_demands_close(stream);
}

static void close_handles(void)
{
    rbc_result_free(result);
    rbc_demand_free(demand);
    rbc_solver_free(solver);
    rbc_catalog_free(catalog);
    result = NULL;
}

static rbc_outcome solve(void)
{
    rbc_result_free(result);
    OK(rbc_solve(solver, demand, &result, &err));
    return rbc_result_outcome(result);
}

static void assert_printed(buffer *b, const char *arguments)
{
    const char *json = run_command("rbc solve --format json %s | head -1", arguments).out;
    close_buffer(b);
    assert_contains(json, b->bytes);
    free(b->bytes);
}

START_TEST(counts_and_levels_are_those_of_the_command_line)
{
    open_handles(load("examples/factory/catalog.csv"), "examples/factory/demands.csv");
    OK(rbc_solver_set(solver, "idle", "*", &err));
    ck_assert_int_eq(solve(), RBC_OPTIMAL);
    buffer counts, levels;
    size_t j;
    int64_t count;
    double level;
    const char *exact;
    fputs("\"counts\":{", open_buffer(&counts));
    for (size_t k = 0; rbc_result_use(result, k, &j, &count); k++)
        fprintf(counts.stream, "%s\"%s\":%" PRId64, k ? "," : "", rbc_component_name(catalog, j),
                count);
    fputs("}", counts.stream);
    fputs("\"running\":{", open_buffer(&levels));
    for (size_t k = 0; (exact = rbc_result_running(result, k, &j, &level)); k++) {
        fprintf(levels.stream, "%s\"%s\":\"%s\"", k ? "," : "", rbc_component_name(catalog, j),
                exact);
        ck_assert(level > 0 && level <= (double)rbc_result_count(result, j));
    }
    fputs("}", levels.stream);
    const char *arguments = "examples/factory/catalog.csv examples/factory/demands.csv --idle '*'";
    assert_printed(&counts, arguments);
    assert_printed(&levels, arguments);
}
END_TEST

START_TEST(loads_place_each_item_in_units_that_are_bought)
{
    static const char items[] = "name,cpu,ram_gb,count,max\nweb,0.5,1,14,\ndb,3,20,4,1\n";
    rbc_catalog *nodes = load("examples/cluster/nodes.csv"), *with_items;
    OK(rbc_catalog_read_items(nodes, NULL, items, strlen(items), NULL, &with_items, &err));
    rbc_catalog_free(nodes);
    open_handles(with_items, NULL);
    ck_assert_str_eq(rbc_demand_name(demand), "demand");
    ck_assert_int_eq(solve(), RBC_OPTIMAL);
    int64_t placed[4] = {0}, units, count;
    size_t j, i, load = 0;
    for (; rbc_result_load(result, load, &j, &units); load++) {
        ck_assert(units > 0 && units <= rbc_result_count(result, j));
        for (size_t k = 0; rbc_result_load_item(result, load, k, &i, &count); k++) {
            ck_assert(i < 4 && rbc_resource_is_item(catalog, i));
            placed[i] += units * count;
        }
    }
    ck_assert(placed[2] == 14 && placed[3] == 4);
    ck_assert(!rbc_result_load_item(result, load, 0, &i, &count));
    rbc_value cost;
    char key[200];
    ck_assert(rbc_result_cost(result, &cost));
    snprintf(key, sizeof key, "\"cost\":%s,", cost.text);
    const char *json =
        run_command("printf '%s' | rbc solve examples/cluster/nodes.csv --items - --format json",
                    items)
            .out;
    assert_contains(json, key);
}
END_TEST

START_TEST(statistics_have_the_names_and_counts_of_the_command_line)
{
    open_handles(load(RACK), RACK_DEMANDS);
    double value;
    solve();
    ck_assert_ptr_null(rbc_result_statistic(result, 0, &value));
    OK(rbc_solver_set(solver, "stats", "true", &err) ||
       rbc_solver_set(solver, "method", "guided", &err));
    solve();
    const char *json = run_command("head -2 " RACK_DEMANDS " | rbc solve " RACK
                                   " - --method guided --stats --format json")
                           .out;
    const char *name;
    int searches = 0;
    for (size_t k = 0; (name = rbc_result_statistic(result, k, &value)); k++) {
        char key[80];
        bool is_search = strncmp(name, "searches.", 9) == 0;
        if (strchr(name, '.'))
            snprintf(key, sizeof key, "\"%s\"", strchr(name, '.') + 1);
        else
            snprintf(key, sizeof key, "\"%s\":%.0f,", name, value);
        if (!is_search || value == 1)
            assert_contains(json, key);
        searches += is_search && value == 1;
    }
    ck_assert_int_ge(searches, 1);
}
END_TEST

static size_t row_of(const rbc_report *conflict, const char *kind)
{
    for (size_t row = 0; row < rbc_report_rows(conflict); row++)
        if (strcmp(rbc_report_text(conflict, row, "kind"), kind) == 0)
            return row;
    ck_abort_msg("no %s in: %s", kind, rbc_result_reason(result));
    return 0;
}

START_TEST(glpk_has_a_bound_only_where_it_is_inconclusive)
{
    open_handles(load(RACK), "examples/rack/demands.csv");
    OK(rbc_solver_set(solver, "verify", "true", &err));
    rbc_value bound;
    ck_assert_int_eq(solve(), RBC_OPTIMAL);
    ck_assert_int_eq(rbc_result_verdict(result), RBC_VERDICT_AGREES);
    ck_assert(!rbc_result_glpk_bound(result, &bound));

    /* One step finds nothing, and GLPK's search then ends at the optimum. */
    OK(rbc_solver_set(solver, "method", "cblr", &err) ||
       rbc_solver_set(solver, "steps", "1", &err));
    ck_assert_int_eq(solve(), RBC_UNKNOWN);
    ck_assert(rbc_result_glpk_bound(result, &bound));
    ck_assert_str_eq(bound.text, "7540");
}
END_TEST

START_TEST(a_conflict_names_its_conditions_and_the_nearest_that_works)
{
    open_handles(load(RACK), NULL);
    OK(rbc_demand_set(demand, "gpus", "9", &err) ||
       rbc_solver_set(solver, "max", "gpu-4u=2", &err));
    ck_assert_int_eq(solve(), RBC_INFEASIBLE);
    ck_assert_ptr_null(rbc_result_conflict(result));
    OK(rbc_solver_set(solver, "reason", "true", &err));
    solve();
    const rbc_report *conflict = rbc_result_conflict(result);
    size_t max = row_of(conflict, "max"), need = row_of(conflict, "need");
    ck_assert_uint_eq(rbc_report_rows(conflict), 2);
    ck_assert_str_eq(rbc_report_text(conflict, max, "subject"), "gpu-4u");
    ck_assert_str_eq(rbc_report_text(conflict, max, "essential"), "true");
    ck_assert_str_eq(rbc_report_text(conflict, need, "subject"), "gpus");
    ck_assert_str_eq(rbc_report_text(conflict, need, "nearest"), "8");
    ck_assert_str_eq(rbc_report_text(conflict, need, "suffices"), "true");
}
END_TEST

START_TEST(the_nearest_budget_count_or_limit_meets_the_demand)
{
    static const char *const kinds[] = {"budget", "max-count", "max-kinds", "at_most"};
    const char *kind = kinds[_i];
    open_handles(load(RACK), NULL);
    OK(rbc_demand_set(demand, "gpus", "9", &err) || rbc_solver_set(solver, "reason", "true", &err));
    OK(_i < 3 ? rbc_solver_set(solver, kind, "2", &err)
              : rbc_demand_set_at_most(demand, "gpus", "10", &err));
    ck_assert_int_eq(solve(), RBC_INFEASIBLE);
    const rbc_report *conflict = rbc_result_conflict(result);
    size_t row = row_of(conflict, kind);
    const char *nearest = rbc_report_text(conflict, row, "nearest");
    bool suffices = rbc_report_number(conflict, row, "suffices") == 1;
    ck_assert_ptr_nonnull(nearest);
    OK(_i < 3 ? rbc_solver_set(solver, kind, nearest, &err)
              : rbc_demand_set_at_most(demand, "gpus", nearest, &err));
    ck_assert_int_eq(solve(), suffices ? RBC_OPTIMAL : RBC_INFEASIBLE);
}
END_TEST

START_TEST(the_order_has_the_prices_of_its_own_solve_and_adds_up)
{
    open_handles(load("examples/office/catalog.csv"), "examples/office/demands.csv");
    OK(rbc_solver_set(solver, "own", "monitor=1", &err) ||
       rbc_solver_set(solver, "price", "monitor=0.125", &err));
    solve();
    rbc_solver_free(solver);
    solver = NULL;
    rbc_report *order;
    OK(rbc_result_order(result, &order, &err));
    double sum = 0, monitors = 0;
    for (size_t row = 0; row < rbc_report_rows(order); row++) {
        sum += rbc_report_number(order, row, "cost");
        if (strcmp(rbc_report_text(order, row, "component"), "monitor") == 0) {
            ck_assert_str_eq(rbc_report_text(order, row, "unit_price"), "0.125");
            monitors = rbc_report_number(order, row, "owned");
        }
    }
    rbc_value cost;
    ck_assert(rbc_result_cost(result, &cost) && sum == cost.value && monitors == 1);
    rbc_report_free(order);
    FILE *full = fopen("/dev/full", "w");
    FAILS(rbc_result_write(result, demand, "order", NULL, full, &err), RBC_ERR_IO, "cannot write");
    fclose(full);
}
END_TEST

START_TEST(a_given_configuration_comes_back_beside_the_best)
{
    open_handles(load(RACK), RACK_DEMANDS);
    OK(rbc_solver_set(solver, "have", "web-1u=1", &err));
    ck_assert_int_eq(solve(), RBC_OPTIMAL);
    const rbc_result *given = rbc_result_given(result);
    rbc_value best, own, saving;
    ck_assert(rbc_result_outcome(given) == RBC_INFEASIBLE && rbc_result_fault(given, 0));
    ck_assert(rbc_result_cost(result, &best) && rbc_result_cost(given, &own) &&
              rbc_result_saving(result, &saving));
    ck_assert(saving.value == own.value - best.value);
    ck_assert_str_eq(rbc_solver_extra(solver, 0), "given");
}
END_TEST

START_TEST(what_has_no_effect_gets_one_note_and_a_trace_is_written)
{
    open_handles(load(RACK), RACK_DEMANDS);
    buffer notes;
    rbc_solver_on_note(solver, write_note, open_buffer(&notes));
    OK(rbc_solver_set(solver, "steps", "5", &err));
    solve();
    solve();
    OK(rbc_solver_set(solver, "method", "cblr", &err) ||
       rbc_solver_set(solver, "trace", scratch("t.dot"), &err));
    solve();
    assert_contains(run_command("cat $T/t.dot").out, "n1 -> n2");
    OK(rbc_demand_set(demand, "cores", "-4", &err));
    solve();
    solve();
    ck_assert_str_eq(close_buffer(&notes), "--steps limits only the methods guided and cblr\n"
                                           "nothing consumes 'cores', so a supply of it changes "
                                           "nothing; for an upper limit, write 'cores<=4'\n");
    free(notes.bytes);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("results");
    TCase *cases = tcase_create("results");
    tcase_set_timeout(cases, 120);
    tcase_add_checked_fixture(cases, NULL, close_handles);
    tcase_add_test(cases, counts_and_levels_are_those_of_the_command_line);
    tcase_add_test(cases, loads_place_each_item_in_units_that_are_bought);
    tcase_add_test(cases, statistics_have_the_names_and_counts_of_the_command_line);
    tcase_add_test(cases, glpk_has_a_bound_only_where_it_is_inconclusive);
    tcase_add_test(cases, a_conflict_names_its_conditions_and_the_nearest_that_works);
    tcase_add_loop_test(cases, the_nearest_budget_count_or_limit_meets_the_demand, 0, 4);
    tcase_add_test(cases, the_order_has_the_prices_of_its_own_solve_and_adds_up);
    tcase_add_test(cases, a_given_configuration_comes_back_beside_the_best);
    tcase_add_test(cases, what_has_no_effect_gets_one_note_and_a_trace_is_written);
    suite_add_tcase(suite, cases);
    return suite;
}
