/* A user's program from the time of release 0.1.0, which calls each of its functions. It must go on
 * working as it is, so never adapt it to a change. Its argument is a path for a new library. */
#include <rbc.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(claim) expect(claim, #claim, __LINE__)
#define OK(call) EXPECT((call) == RBC_OK)

static rbc_error err;

static void expect(bool holds, const char *claim, int line)
{
    if (holds)
        return;
    fprintf(stderr, "line %d: %s (last error: %s)\n", line, claim, err.message);
    exit(1);
}

static bool is(const char *text, const char *expected)
{
    return text && strcmp(text, expected) == 0;
}

static bool equals(const rbc_value *value, const char *text, double number)
{
    return is(value->text, text) && value->value == number;
}

static void check_layouts(void)
{
    EXPECT(sizeof(rbc_error) == 512);
    EXPECT(sizeof(rbc_value) == 184 && offsetof(rbc_value, value) == 176);
    EXPECT(sizeof(rbc_reading) == 24);
    EXPECT(offsetof(rbc_reading, note) == 8 && offsetof(rbc_reading, context) == 16);
    EXPECT(offsetof(rbc_progress, cost) == 8 && offsetof(rbc_progress, bound) == 16);
    EXPECT(sizeof(rbc_balance) == 744 && offsetof(rbc_balance, tight) == 736);
    EXPECT(offsetof(rbc_balance, consumed) == 184 && offsetof(rbc_balance, needed) == 368);
    EXPECT(RBC_ERR_INPUT == 1 && RBC_ERR_IO == 4 && RBC_ERR_INTERNAL == 5);
    EXPECT(RBC_OPTIMAL == 0 && RBC_INFEASIBLE == 2 && RBC_UNBOUNDED == 4);
    EXPECT(RBC_VERDICT_AGREES == 2 && RBC_VERDICT_REFUTES == 3);
}

static void count_note(void *context, const char *note)
{
    *(int *)context += strstr(note, "colour") != NULL;
}

/* For 7 cores, the cheapest is one of each: 2.5 + 4 + 1. */
static rbc_catalog *parse_catalog(void)
{
    static const char text[] = "name;price;cores;power;colour\n"
                               "small;2,5;2;-1;red\n"
                               "large;4;5;-2;blue\n"
                               "supply;1;;4;grey\n";
    int notes = 0;
    rbc_reading reading = {',', count_note, &notes};
    rbc_catalog *catalog;
    OK(rbc_catalog_parse(text, sizeof text - 1, &reading, &catalog, &err));
    EXPECT(notes == 1);
    EXPECT(rbc_component_count(catalog) == 3 && is(rbc_component_name(catalog, 1), "large"));
    EXPECT(rbc_resource_count(catalog) == 2 && is(rbc_resource_name(catalog, 1), "power"));
    EXPECT(!rbc_component_name(catalog, 3) && !rbc_resource_name(catalog, 2));
    return catalog;
}

static rbc_result *solve(rbc_solver *solver, const rbc_demand *demand, const char *cost)
{
    rbc_result *result;
    rbc_value value;
    OK(rbc_solve(solver, demand, &result, &err));
    EXPECT(rbc_result_outcome(result) == RBC_OPTIMAL);
    EXPECT(rbc_result_cost(result, &value) && equals(&value, cost, strtod(cost, NULL)));
    return result;
}

static void check_result(rbc_solver *solver, const rbc_demand *demand)
{
    OK(rbc_solver_set(solver, "verify", "true", &err));
    rbc_result *result = solve(solver, demand, "7.5");
    OK(rbc_solver_set(solver, "verify", NULL, &err));
    rbc_value value;
    EXPECT(rbc_result_bound(result, &value) && equals(&value, "7.5", 7.5));
    EXPECT(!rbc_result_amount(result, &value) && !rbc_result_next(result));
    EXPECT(rbc_result_count(result, 0) == 1 && rbc_result_count(result, 2) == 1);
    EXPECT(rbc_result_verdict(result) == RBC_VERDICT_AGREES);
    EXPECT(rbc_result_seconds(result) > 0 && rbc_result_steps(result) >= 0);

    rbc_balance balances[3];
    strcpy(balances[2].provided.text, "untouched");
    OK(rbc_result_balances(result, demand, balances, &err));
    EXPECT(equals(&balances[0].needed, "7", 7) && balances[0].tight);
    EXPECT(equals(&balances[1].provided, "4", 4) && equals(&balances[1].consumed, "3", 3));
    EXPECT(equals(&balances[1].spare, "1", 1) && is(balances[2].provided.text, "untouched"));
    rbc_result_free(result);

    const int64_t unpowered[] = {1, 1, 0};
    OK(rbc_check(solver, demand, unpowered, &result, &err));
    EXPECT(rbc_result_outcome(result) == RBC_INFEASIBLE);
    EXPECT(is(rbc_result_fault(result, 0), "power is short by 3") && !rbc_result_fault(result, 1));
    rbc_result_free(result);
}

static void check_questions(rbc_solver *solver, const rbc_demand *demand)
{
    rbc_value value;
    OK(rbc_solver_set(solver, "top", "2", &err));
    rbc_result *result = solve(solver, demand, "7.5");
    EXPECT(rbc_result_cost(rbc_result_next(result), &value) && equals(&value, "9", 9));
    rbc_result_free(result);
    OK(rbc_solver_set(solver, "top", NULL, &err));

    OK(rbc_solver_set(solver, "budget", "10", &err));
    OK(rbc_solver_set(solver, "maximize", "cores", &err));
    result = solve(solver, demand, "9");
    EXPECT(rbc_result_amount(result, &value) && equals(&value, "10", 10));
    rbc_result_free(result);
    OK(rbc_solver_set(solver, "maximize", NULL, &err));

    OK(rbc_solver_set(solver, "budget", "5", &err));
    OK(rbc_solver_set(solver, "reason", "true", &err));
    OK(rbc_solve(solver, demand, &result, &err));
    EXPECT(rbc_result_outcome(result) == RBC_INFEASIBLE);
    EXPECT(strstr(rbc_result_reason(result), "7.5") != NULL);
    rbc_result_free(result);
    OK(rbc_solver_set(solver, "budget", NULL, &err));
    EXPECT(rbc_solver_set(solver, "gap", "2", &err) == RBC_ERR_RANGE);
    EXPECT(rbc_solver_set(solver, "no-such-option", "1", &err) == RBC_ERR_INPUT);
}

static void check_library(const rbc_catalog *catalog, rbc_solver *solver, const rbc_demand *demand,
                          const char *path)
{
    rbc_library *library;
    EXPECT(rbc_library_open(catalog, path, false, NULL, &library, &err) == RBC_ERR_IO && !library);
    for (int learn = 1; learn >= 0; learn--) {
        OK(rbc_library_open(catalog, path, learn, NULL, &library, &err));
        OK(rbc_solver_set_library(solver, library, &err));
        rbc_result_free(solve(solver, demand, "7.5"));
        OK(rbc_library_save(library, &err));
        OK(rbc_solver_set_library(solver, NULL, &err));
        rbc_library_free(library);
    }
}

static bool has_as_many_small(void *least, const int64_t *counts)
{
    return counts[0] >= *(int64_t *)least;
}

static bool stop_at_once(void *latest, const rbc_progress *progress)
{
    *(rbc_progress *)latest = *progress;
    return true;
}

static void check_callbacks(rbc_solver *solver, const rbc_demand *demand)
{
    int64_t least = 1;
    OK(rbc_solver_set(solver, "method", "deepening", &err));
    rbc_solver_set_reject(solver, has_as_many_small, &least);
    rbc_result_free(solve(solver, demand, "9"));

    least = 0;
    rbc_progress latest = {.seconds = -1};
    rbc_result *result;
    rbc_solver_on_progress(solver, stop_at_once, &latest);
    OK(rbc_solve(solver, demand, &result, &err));
    EXPECT(rbc_result_outcome(result) == RBC_UNKNOWN);
    EXPECT(latest.seconds >= 0 && latest.cost != latest.cost);
    rbc_result_free(result);
}

static void check_files(void)
{
    rbc_catalog *catalog;
    rbc_demand_stream *stream;
    rbc_demand *demand;
    OK(rbc_catalog_load("tests/data/reports/lossy-loop/catalog.csv", NULL, &catalog, &err));
    OK(rbc_demands_open(catalog, "tests/data/reports/lossy-loop/demands.csv", NULL, &stream, &err));
    OK(rbc_demand_new(catalog, &demand, &err));
    bool found;
    OK(rbc_demands_next(stream, demand, &found, &err));
    EXPECT(found && is(rbc_demand_name(demand), "loop"));
    OK(rbc_demands_next(stream, demand, &found, &err));
    EXPECT(found && is(rbc_demand_name(demand), "with-stock"));
    OK(rbc_demands_next(stream, demand, &found, &err));
    EXPECT(!found);
    rbc_demand_free(demand);
    rbc_demands_close(stream);
    rbc_catalog_free(catalog);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2 && strchr(rbc_version(), '.'));
    check_layouts();
    check_files();
    rbc_catalog *catalog = parse_catalog();
    rbc_demand *demand;
    rbc_solver *solver;
    OK(rbc_demand_new(catalog, &demand, &err));
    OK(rbc_demand_set(demand, "cores", "14/2", &err));
    OK(rbc_solver_new(catalog, &solver, &err));
    check_result(solver, demand);
    check_questions(solver, demand);
    check_library(catalog, solver, demand, argv[1]);
    check_callbacks(solver, demand);
    rbc_solver_free(solver);
    rbc_demand_free(demand);
    rbc_catalog_free(catalog);
    return 0;
}
