/* Prints the cheapest configuration for each demand in a file.
 *
 *     cc solve.c $(pkg-config --cflags --libs rbc) -o solve
 *     ./solve rack/catalog.csv rack/demands.csv
 */
#include <rbc.h>

#include <inttypes.h>
#include <stdio.h>

static void print_result(const rbc_catalog *catalog, const char *name, const rbc_result *result)
{
    rbc_value cost;
    if (!rbc_result_cost(result, &cost)) {
        const char *reason = rbc_result_reason(result);
        printf("%s: %s\n", name, reason ? reason : "nothing was found in time");
        return;
    }
    printf("%s: %s%s\n", name, cost.text,
           rbc_result_outcome(result) == RBC_OPTIMAL ? "" : " (not proved best)");
    for (size_t component = 0; component < rbc_component_count(catalog); component++) {
        int64_t count = rbc_result_count(result, component);
        if (count != 0)
            printf("  %" PRId64 " %s\n", count, rbc_component_name(catalog, component));
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: solve CATALOG DEMANDS\n");
        return 1;
    }
    rbc_catalog *catalog = NULL;
    rbc_demand_stream *demands = NULL;
    rbc_demand *demand = NULL;
    rbc_solver *solver = NULL;
    rbc_error err;

    /* RBC_OK is 0, so each chain stops at its first failure. */
    bool failed = rbc_catalog_load(argv[1], NULL, &catalog, &err) ||
                  rbc_demands_open(catalog, argv[2], NULL, &demands, &err) ||
                  rbc_demand_new(catalog, &demand, &err) ||
                  rbc_solver_new(catalog, &solver, &err) ||
                  rbc_solver_set(solver, "time-limit", "10", &err) ||
                  rbc_solver_set(solver, "reason", "true", &err);
    for (bool found = true; found && !failed;) {
        rbc_result *result = NULL;
        failed = rbc_demands_next(demands, demand, &found, &err) ||
                 (found && rbc_solve(solver, demand, &result, &err));
        if (result)
            print_result(catalog, rbc_demand_name(demand), result);
        rbc_result_free(result);
    }
    if (failed)
        fprintf(stderr, "solve: %s\n", err.message);

    rbc_solver_free(solver);
    rbc_demand_free(demand);
    rbc_demands_close(demands);
    rbc_catalog_free(catalog);
    return failed;
}
