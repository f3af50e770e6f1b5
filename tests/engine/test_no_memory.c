/* Fails each allocation of some work in turn. The linker sends rbc's own allocations here. */
#include "engine/rbc.h"
#include "tests/support/convert_files.h"
#include "tests/support/reading.h"
#include "tests/support/suite.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int countdown = -1;

static bool fails(void)
{
    if (countdown < 0 || countdown-- > 0)
        return false;
    errno = ENOMEM;
    return true;
}

#define WRAP(name, parameters, arguments)                  \
    void *real_##name parameters __asm__("__real_" #name); \
    void *wrap_##name parameters __asm__("__wrap_" #name); \
    void *wrap_##name parameters                           \
    {                                                      \
        return fails() ? NULL : real_##name arguments;     \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *block, size_t size), (block, size))
WRAP(strdup, (const char *text), (text))

#define SEEDS "tests/fuzz/seeds/"

static const char *const conversions[][3] = {
    {SEEDS "catalog/rules.csv", SEEDS "demands/plain.csv", "out.json"},
    {SEEDS "catalog/german.csv", NULL, "out.csv"},
    {SEEDS "instance/rules.json", NULL, "out.mps"},
    {SEEDS "model/shifted.mps", NULL, "out.lp"},
    {SEEDS "model/shifted.lp", NULL, "out.json"},
};

START_TEST(running_out_of_memory_is_an_error_that_leaves_no_file)
{
    char folder[] = "/tmp/rbc-memory-XXXXXX", output[64];
    snprintf(output, sizeof output, "%s/%s", mkdtemp(folder), conversions[_i][2]);
    int failures = 0;
    for (;; failures++) {
        rbc_error err = {""};
        countdown = failures;
        rbc_status status = convert_files(conversions[_i][0], conversions[_i][1], output, &err);
        bool reached = countdown < 0;
        countdown = -1;
        ck_assert_msg(status == (reached ? RBC_ERR_MEMORY : RBC_OK), "allocation %d: %s", failures,
                      err.message);
        if (!reached)
            break;
        ck_assert(access(output, F_OK) != 0);
    }
    ck_assert_int_gt(failures, 30);
    ck_assert(unlink(output) == 0 && rmdir(folder) == 0);
}
END_TEST

static rbc_status build_in_code(rbc_error *err)
{
    rbc_builder *builder;
    rbc_catalog *catalog = NULL;
    rbc_status status = rbc_builder_new(&builder, err);
    if (!status && !(status = rbc_builder_add(builder, "blade", "3", err)) &&
        !(status = rbc_builder_add_amount(builder, "cpu", "2", err)) &&
        !(status = rbc_builder_add_break(builder, 5, "2", err)) &&
        !(status = rbc_builder_add_text(builder, "maker", "Acme", err)) &&
        !(status = rbc_builder_set(builder, "requires", "blade", err)))
        status = rbc_catalog_build(builder, &catalog, err);
    rbc_catalog_free(catalog);
    rbc_builder_free(builder);
    return status;
}

static rbc_status copy_by_bytes(const char *path, const char *items, rbc_error *err)
{
    static char bytes[1 << 14];
    FILE *stream = fmemopen(bytes, sizeof bytes, "w");
    rbc_catalog *plain, *with_items = NULL, *copy = NULL;
    rbc_status status = rbc_catalog_read(path, NULL, 0, NULL, &plain, err);
    if (!status && items)
        status = rbc_catalog_read_items(plain, items, NULL, 0, NULL, &with_items, err);
    if (!status && !(status = rbc_catalog_serialize(items ? with_items : plain, stream, err)))
        status = rbc_catalog_deserialize(bytes, ftell(stream), &copy, err);
    fclose(stream);
    rbc_catalog_free(copy);
    rbc_catalog_free(with_items);
    rbc_catalog_free(plain);
    return status;
}

static rbc_status copy_catalogs(rbc_error *err)
{
    rbc_status status = copy_by_bytes(SEEDS "catalog/limits.csv", NULL, err);
    if (!status && !(status = copy_by_bytes(SEEDS "instance/rules.json", NULL, err)))
        status = copy_by_bytes("examples/cluster/nodes.csv", "examples/cluster/pods.csv", err);
    return status;
}

static bool count_answer(void *count, rbc_demand *demand, rbc_result *result)
{
    ++*(int *)count;
    rbc_demand_free(demand);
    rbc_result_free(result);
    return false;
}

static rbc_status solve_a_batch(rbc_error *err)
{
    static const char table[] = "name,price,cpu\nblade,3,2\ncard,2,1\n", rows[] = "cpu\n1\n5\n50\n";
    rbc_options *options;
    rbc_catalog *catalog = NULL;
    rbc_demand_stream *demands = NULL;
    rbc_solver *solver = NULL;
    int answers = 0;
    rbc_status status = rbc_options_new("read", &options, err);
    if (!status && !(status = rbc_options_set(options, "need", "cpu<=9", err)) &&
        !(status = rbc_catalog_read(NULL, table, strlen(table), options, &catalog, err)) &&
        !(status = rbc_demands_read(catalog, NULL, rows, strlen(rows), options, &demands, err)) &&
        !(status = rbc_solver_new(catalog, &solver, err)) &&
        !(status = rbc_solver_set(solver, "reason", "true", err)))
        status = rbc_solve_many(solver, demands, 1, count_answer, &answers, err);
    rbc_solver_free(solver);
    rbc_demands_close(demands);
    rbc_catalog_free(catalog);
    rbc_options_free(options);
    return status || answers == 3 ? status : RBC_ERR_INTERNAL;
}

static rbc_status rank_labels(rbc_error *err)
{
    static const double features[] = {0, 1, 2, 3}, positions[] = {1, 2, 1, 2, 2, 1, 2, 1};
    double predicted[8];
    rbc_options *options;
    rbc_report *list = NULL;
    rbc_label_ranker *ranker = NULL;
    rbc_status status = rbc_options_new("rank", &options, err);
    if (!status && !(status = rbc_options_list("rank", &list, err)) &&
        !(status = rbc_options_set(options, "threads", "1", err)) &&
        !(status = rbc_label_ranker_fit(features, positions, 4, 1, 2, options, &ranker, err)))
        status = rbc_label_ranker_predict(ranker, features, predicted, 4, 1, 2, NULL, err);
    rbc_label_ranker_free(ranker);
    rbc_report_free(list);
    rbc_options_free(options);
    return status;
}

static rbc_status (*const programs[])(rbc_error *) = {build_in_code, copy_catalogs, solve_a_batch,
                                                      rank_labels};

/* Work may also do without what it could not have. A sanitizer shows whether anything leaks. */
START_TEST(the_public_api_reports_lack_of_memory)
{
    int errors = 0;
    for (int allocation = 0, reached = true; reached; allocation++) {
        rbc_error err = {""};
        countdown = allocation;
        rbc_status status = programs[_i](&err);
        reached = countdown < 0;
        countdown = -1;
        ck_assert_msg(status == RBC_OK || (reached && status == RBC_ERR_MEMORY),
                      "allocation %d: %s", allocation, err.message);
        errors += status != RBC_OK;
    }
    ck_assert_int_gt(errors, 15);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("no_memory");
    TCase *cases = tcase_create("no_memory");
    tcase_add_loop_test(cases, running_out_of_memory_is_an_error_that_leaves_no_file, 0,
                        COUNT(conversions));
    tcase_add_loop_test(cases, the_public_api_reports_lack_of_memory, 0, COUNT(programs));
    suite_add_tcase(suite, cases);
    return suite;
}
