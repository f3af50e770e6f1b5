/* The table of features: the manual shows it, and the reject callback, which no command has, keeps
 * to it. test_combinations.py walks the rest. */
#include "engine/solve/features.h"
#include "rbc/base/array.h"
#include "rbc/base/text.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"

#include <stdio.h>

static const char *const methods[] = {"exact", "guided", "cblr", "deepening"};

static void add_name(rbc_text *text, const char *joint, const char *name)
{
    rbc_text_print(text, strncmp(name, "a ", 2) == 0 ? "%s%s" : "%s`%s`", joint, name);
}

static void add_row(rbc_text *text, const rbc_feature_row *row)
{
    add_name(text, "| ", row->name);
    bool any = row->methods == (1U << RBC_COUNT(methods)) - 1;
    rbc_text_add(text, any ? " | any" : " |");
    for (int m = 0, told = 0; m < RBC_COUNT(methods) && !any; m++)
        if (rbc_method_can(m, row->feature))
            add_name(text, told++ ? ", " : " ", methods[m]);
    rbc_text_add(text, " |");
    int told = 0;
    for (const rbc_feature_row *other = rbc_feature_table; other < row; other++)
        if (row->not_with & other->feature)
            add_name(text, told++ ? ", " : " ", other->name);
    rbc_text_add(text, " |\n");
}

START_TEST(the_manual_shows_the_table)
{
    rbc_text table = {0};
    rbc_text_add(&table, "| Feature | Methods | Not with |\n|---|---|---|\n");
    for (const rbc_feature_row *row = rbc_feature_table; row->name; row++) {
        ck_assert_uint_eq(row->feature, 1U << (row - rbc_feature_table));
        ck_assert_uint_lt(row->not_with, row->feature);
        add_row(&table, row);
    }
    rbc_text_add(&table, "\n");
    ck_assert_msg(strstr(run_command("cat docs/use/solving.md").out, rbc_text_string(&table)),
                  "docs/use/solving.md should have:\n%s", rbc_text_string(&table));
    rbc_text_clear(&table);
}
END_TEST

/* For 8 cpu, the configurations by cost are b for 5, 2 a for 6, a and b for 8, and 3 a for 9. */
static const char plain[] = "name,price,cpu,max\na,3,4,3\nb,5,8,1\n";
static const char shifted[] = "Minimize\n 3 a + 5 b\nSubject To\n cpu: 4 a + 8 b >= 4\nBounds\n"
                              " -1 <= a <= 2\n b <= 1\nGeneral\n a b\nEnd\n";

static bool has_b(void *context, const int64_t *counts)
{
    (void)context;
    return counts[1] > 0;
}

static size_t rank_a(void *context, const double *remaining, size_t *order)
{
    (void)context, (void)remaining;
    order[0] = 0;
    return 1;
}

static const struct {
    rbc_feature feature;
    const char *option, *value;
    double cost; /* without b */
} partners[] = {
    {RBC_WITH_SHIFTED, NULL, NULL, 0},
    {RBC_WITH_WHAT_IF, "min", "a=3", 9},
    {RBC_WITH_ITEMS, NULL, NULL, 0},
    {RBC_WITH_IDLE, "idle", "a", 0},
    {RBC_WITH_TOP, "top", "2", 6},
    {RBC_WITH_MAXIMIZE, "maximize", "cpu", 0},
    {RBC_WITH_MINIMIZE, "minimize", "cpu", 0},
    {RBC_WITH_SHORT, "allow-short", "true", 0},
    {RBC_WITH_FROM, "in-use", "a=1", 0},
    {RBC_WITH_VERIFY, "verify", "true", 6},
    {RBC_WITH_LEARN, NULL, NULL, 6},
    {RBC_WITH_TRACE, "trace", "tree.jsonl", 6},
    {RBC_WITH_RANDOM_ORDER, "order", "random", 6},
    {RBC_WITH_GREEDY_ORDER, "order", "greedy", 6},
    {RBC_WITH_PUBLISHED_ORDER, "order", "published", 6},
    {RBC_WITH_STEPS, "steps", "50", 6},
    {RBC_WITH_CHECK, NULL, NULL, 5},
};

static rbc_catalog *catalog_for(rbc_feature feature)
{
    const char *text = feature == RBC_WITH_SHIFTED ? shifted : plain, *items = "name,cpu\nx,1\n";
    rbc_catalog *base, *catalog;
    ck_assert_int_eq(rbc_catalog_read(NULL, text, strlen(text), NULL, &base, NULL), RBC_OK);
    if (feature != RBC_WITH_ITEMS)
        return base;
    ck_assert_int_eq(rbc_catalog_read_items(base, NULL, items, strlen(items), NULL, &catalog, NULL),
                     RBC_OK);
    rbc_catalog_free(base);
    return catalog;
}

START_TEST(a_reject_callback_is_obeyed_or_refused_by_name)
{
    int method = _i % RBC_COUNT(methods), k = _i / RBC_COUNT(methods);
    rbc_feature feature = partners[k].feature;
    rbc_catalog *catalog = catalog_for(feature);
    rbc_solver *solver;
    rbc_demand *demand;
    rbc_library *library = NULL;
    char path[4096];
    snprintf(path, sizeof path, "%s/file.jsonl", scratch_folder());
    ck_assert_int_eq(rbc_solver_new(catalog, &solver, NULL), RBC_OK);
    ck_assert_int_eq(rbc_demand_new(catalog, &demand, NULL), RBC_OK);
    if (feature != RBC_WITH_SHIFTED)
        ck_assert_int_eq(rbc_demand_set(demand, "cpu", "8", NULL), RBC_OK);
    ck_assert_int_eq(rbc_solver_set(solver, "method", methods[method], NULL), RBC_OK);
    const char *value = feature == RBC_WITH_TRACE ? path : partners[k].value;
    if (partners[k].option)
        ck_assert_int_eq(rbc_solver_set(solver, partners[k].option, value, NULL), RBC_OK);
    if (feature == RBC_WITH_LEARN)
        ck_assert_int_eq(rbc_library_open(catalog, path, true, NULL, &library, NULL), RBC_OK);
    if (feature == RBC_WITH_PUBLISHED_ORDER)
        rbc_solver_set_ranker(solver, rank_a, NULL);
    ck_assert_int_eq(rbc_solver_set_library(solver, library, NULL), RBC_OK);
    rbc_solver_set_reject(solver, has_b, NULL);

    rbc_result *result;
    rbc_error err, expected;
    rbc_status status = feature == RBC_WITH_CHECK
                            ? rbc_check(solver, demand, (int64_t[]){0, 1}, &result, &err)
                            : rbc_solve(solver, demand, &result, &err);
    unsigned features = RBC_WITH_REJECT | (feature & ~RBC_WITH_STEPS);
    ck_assert_int_eq(status, rbc_features_check(method, features, &expected));
    rbc_value cost;
    if (status != RBC_OK) {
        ck_assert_str_eq(err.message, expected.message);
    } else {
        ck_assert(rbc_result_cost(result, &cost) && cost.value == partners[k].cost);
        ck_assert((rbc_result_outcome(result) == RBC_INFEASIBLE) == (feature == RBC_WITH_CHECK));
    }
    rbc_result_free(result);
    rbc_solver_free(solver);
    rbc_library_free(library);
    rbc_demand_free(demand);
    rbc_catalog_free(catalog);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("features");
    TCase *cases = tcase_create("features");
    tcase_set_timeout(cases, 60);
    tcase_add_test(cases, the_manual_shows_the_table);
    tcase_add_loop_test(cases, a_reject_callback_is_obeyed_or_refused_by_name, 0,
                        RBC_COUNT(partners) * RBC_COUNT(methods));
    suite_add_tcase(suite, cases);
    return suite;
}
