/* Fails each allocation of a packing in turn. The linker sends rbc's own allocations here. */
#include "engine/rbc.h"
#include "tests/support/suite.h"

#include <string.h>

static int countdown = -1;

#define WRAP(name, parameters, arguments)                                         \
    void *real_##name parameters __asm__("__real_" #name);                        \
    void *wrap_##name parameters __asm__("__wrap_" #name);                        \
    void *wrap_##name parameters                                                  \
    {                                                                             \
        return countdown >= 0 && countdown-- == 0 ? NULL : real_##name arguments; \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *block, size_t size), (block, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))

static const char nodes[] = "name,price,cpu,ram,setup\na,101,10,31,\nb,173,19,47,3\nc,59,7,12,\n";
static const char pods[] = "name,cpu,ram\np,4,7\nq,3,16\nr,6,11\ns,5,5\n";

/* The cost, or -1 for a demand that is infeasible and has a reason. */
static rbc_status pack(const rbc_catalog *base, const char *budget, double *cost)
{
    rbc_catalog *catalog = NULL;
    rbc_demand *demand = NULL;
    rbc_solver *solver = NULL;
    rbc_result *result = NULL;
    rbc_status status =
        rbc_catalog_read_items(base, NULL, pods, strlen(pods), NULL, &catalog, NULL);
    status = status ? status : rbc_demand_new(catalog, &demand, NULL);
    for (const char *item = "p\0q\0r\0s\0"; *item && status == RBC_OK; item += 2)
        status = rbc_demand_set(demand, item, "5", NULL);
    status = status ? status : rbc_solver_new(catalog, &solver, NULL);
    status = status ? status : rbc_solver_set(solver, "budget", budget, NULL);
    status = status ? status : rbc_solver_set(solver, "reason", "true", NULL);
    status = status ? status : rbc_solve(solver, demand, &result, NULL);
    rbc_value value = {.value = status == RBC_OK && rbc_result_reason(result) ? -1 : 0};
    if (status == RBC_OK && rbc_result_outcome(result) == RBC_OPTIMAL)
        rbc_result_cost(result, &value);
    *cost = value.value;
    rbc_result_free(result);
    rbc_solver_free(solver);
    rbc_demand_free(demand);
    rbc_catalog_free(catalog);
    return status;
}

START_TEST(running_out_of_memory_is_an_error_or_changes_nothing)
{
    const char *budget = _i ? "500" : "5000";
    rbc_catalog *base;
    double expected, cost;
    ck_assert_int_eq(rbc_catalog_read(NULL, nodes, strlen(nodes), NULL, &base, NULL), RBC_OK);
    ck_assert_int_eq(pack(base, budget, &expected), RBC_OK);
    ck_assert(_i ? expected == -1 : expected > 500);
    int failures = 0;
    for (bool reached = true; reached; failures++) {
        countdown = failures;
        rbc_status status = pack(base, budget, &cost);
        reached = countdown < 0;
        countdown = -1;
        ck_assert_msg(status == RBC_OK ? cost == expected : status == RBC_ERR_MEMORY && reached,
                      "allocation %d: status %d, cost %g", failures, status, cost);
    }
    ck_assert_int_gt(failures, 100);
    rbc_catalog_free(base);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("packing_memory");
    TCase *cases = tcase_create("packing_memory");
    tcase_set_timeout(cases, 600);
    tcase_add_loop_test(cases, running_out_of_memory_is_an_error_or_changes_nothing, 0, 2);
    suite_add_tcase(suite, cases);
    return suite;
}
