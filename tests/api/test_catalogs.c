/* Catalogues that are built in code, read back, and taken to bytes and files. */
#include "tests/api/caller.h"

#include <inttypes.h>

#define SEEDS "tests/fuzz/seeds/"

static const char table[] =
    "name,price,cpu,watts,maker,min,max,pack,min_order,setup,requires,excludes,price@10\n"
    "blade,310,16,-95,Acme,,9,,2,12.5,psu,card,290.25\n"
    "psu,45.50,,300,,1,,2,,,,,\n"
    "card,0.1,1/3,-7,Bits Ltd,,,,,,,,\n";

static void describe_component(FILE *out, const rbc_catalog *catalog, size_t j)
{
    static const char *const terms[] = {"price", "setup", "min", "max", "pack", "min_order"};
    rbc_value value;
    size_t index;
    int64_t from;
    const char *text, *heading;
    fprintf(out, "%s:", rbc_component_name(catalog, j));
    for (int t = 0; t < LENGTH(terms); t++)
        fprintf(out, " %s", rbc_component_term(catalog, j, terms[t], &value) ? value.text : "-");
    for (size_t k = 0; rbc_component_amount(catalog, j, k, &index, &value); k++)
        fprintf(out, " %s=%s", rbc_resource_name(catalog, index), value.text);
    for (size_t k = 0; rbc_component_link(catalog, j, "requires", k, &index); k++)
        fprintf(out, " +%s", rbc_component_name(catalog, index));
    for (size_t k = 0; rbc_component_link(catalog, j, "excludes", k, &index); k++)
        fprintf(out, " !%s", rbc_component_name(catalog, index));
    for (size_t k = 0; rbc_component_break(catalog, j, k, &from, &value); k++)
        fprintf(out, " %s@%" PRId64, value.text, from);
    for (size_t k = 0; (text = rbc_component_text(catalog, j, k, &heading)); k++)
        fprintf(out, " %s(%s)", heading, text);
    fputs("\n", out);
}

static void describe_answer(FILE *out, const rbc_result *result)
{
    rbc_value cost;
    size_t index;
    int64_t count;
    fputs(rbc_result_cost(result, &cost) ? cost.text : "none", out);
    for (size_t k = 0; rbc_result_use(result, k, &index, &count); k++)
        fprintf(out, " %zu*%" PRId64, index, count);
    for (size_t load = 0; rbc_result_load(result, load, &index, &count); load++)
        for (size_t k = 0; rbc_result_load_item(result, load, k, &index, &count); k++)
            fprintf(out, " [%zu*%" PRId64 "]", index, count);
    fputs("\n", out);
}

/* All that the getters say, and its own demands with their answers. The caller frees it. */
static char *describe(const rbc_catalog *catalog)
{
    buffer b;
    FILE *out = open_buffer(&b);
    for (size_t j = 0; j < rbc_component_count(catalog); j++)
        describe_component(out, catalog, j);
    rbc_demand_stream *stream = open_demands(catalog, NULL);
    rbc_demand *demand;
    rbc_solver *solver;
    OK(rbc_demand_new(catalog, &demand, &err));
    OK(rbc_solver_new(catalog, &solver, &err));
    for (bool found;;) {
        OK(rbc_demands_next(stream, demand, &found, &err));
        if (!found)
            break;
        rbc_value least, most;
        fputs(rbc_demand_name(demand), out);
        for (size_t i = 0; rbc_demand_range(demand, i, &least, &most); i++)
            fprintf(out, " %s%s:%s..%s ", rbc_resource_is_item(catalog, i) ? "item " : "",
                    rbc_resource_name(catalog, i), least.text, most.text);
        rbc_result *result;
        OK(rbc_solve(solver, demand, &result, &err));
        describe_answer(out, result);
        rbc_result_free(result);
    }
    rbc_solver_free(solver);
    rbc_demand_free(demand);
    rbc_demands_close(stream);
    return close_buffer(&b);
}

/* Frees both. */
static void assert_same(rbc_catalog *a, rbc_catalog *b)
{
    char *left = describe(a), *right = describe(b);
    ck_assert_msg(strcmp(left, right) == 0, "%.1500s\nis not\n%.1500s", left, right);
    free(left);
    free(right);
    rbc_catalog_free(a);
    rbc_catalog_free(b);
}

static rbc_catalog *parse_table(void)
{
    rbc_catalog *catalog;
    OK(rbc_catalog_read(NULL, table, strlen(table), NULL, &catalog, &err));
    return catalog;
}

START_TEST(the_getters_give_what_the_table_says)
{
    rbc_catalog *catalog = parse_table();
    char *text = describe(catalog);
    ck_assert_str_eq(text,
                     "blade: 310 12.5 0 9 1 2 cpu=16 watts=-95 +psu !card 290.25@10 maker(Acme)\n"
                     "psu: 45.5 0 1 - 2 0 watts=300 maker()\n"
                     "card: 0.1 0 0 - 1 0 cpu=1/3 watts=-7 !blade maker(Bits Ltd)\n");
    free(text);
    size_t index;
    OK(rbc_component_find(catalog, "PSU", &index, &err));
    ck_assert_uint_eq(index, 1);
    OK(rbc_resource_find(catalog, "watts", &index, &err));
    ck_assert_uint_eq(index, 1);
    FAILS(rbc_component_find(catalog, "blades", &index, &err), RBC_ERR_INPUT, "blade'");
    FAILS(rbc_resource_find(catalog, "maker", &index, &err), RBC_ERR_INPUT, "is no resource");
    rbc_catalog_free(catalog);
}
END_TEST

START_TEST(a_number_out_of_range_gets_nothing)
{
    rbc_catalog *catalog = parse_table();
    const size_t beyond[] = {3, (size_t)1 << 32, SIZE_MAX};
    size_t index, bad = beyond[_i];
    rbc_value value;
    int64_t from;
    const char *heading;
    ck_assert(!rbc_component_term(catalog, bad, "price", &value));
    ck_assert(!rbc_component_term(catalog, 0, "colour", &value));
    ck_assert(!rbc_resource_is_item(catalog, bad));
    for (size_t j = bad, k = 0, turn = 0; turn < 2; j = 0, k = bad, turn++) {
        ck_assert(!rbc_component_amount(catalog, j, k, &index, &value));
        ck_assert(!rbc_component_link(catalog, j, "requires", k, &index));
        ck_assert(!rbc_component_break(catalog, j, k, &from, &value));
        ck_assert(!rbc_component_text(catalog, j, k, &heading));
    }
    rbc_catalog_free(catalog);
}
END_TEST

START_TEST(the_builder_makes_what_the_reader_does)
{
    rbc_builder *b;
    rbc_catalog *built;
    OK(rbc_builder_new(&b, &err));
    OK(rbc_builder_add(b, "blade", "310", &err) || rbc_builder_add_amount(b, "cpu", "10", &err) ||
       rbc_builder_add_amount(b, "watts", "-95", &err) ||
       rbc_builder_add_amount(b, "cpu", "6", &err) ||
       rbc_builder_add_text(b, "maker", "Acme", &err) || rbc_builder_set(b, "max", "9", &err) ||
       rbc_builder_set(b, "min_order", "2", &err) || rbc_builder_set(b, "setup", "12.5", &err) ||
       rbc_builder_set(b, "requires", "psu", &err) ||
       rbc_builder_set(b, "excludes", "card", &err) ||
       rbc_builder_add_break(b, 10, "290.25", &err));
    OK(rbc_builder_add(b, "psu", "1", &err) || rbc_builder_set(b, "price", "45.5", &err) ||
       rbc_builder_add_amount(b, "watts", "300", &err) || rbc_builder_set(b, "min", "1", &err) ||
       rbc_builder_set(b, "pack", "2", &err));
    OK(rbc_builder_add(b, "card", "0.1", &err) || rbc_builder_add_amount(b, "cpu", "1/3", &err) ||
       rbc_builder_add_amount(b, "watts", "-7", &err) ||
       rbc_builder_add_text(b, "maker", "Bits Ltd", &err));

    /* None of these leaves a trace. */
    FAILS(rbc_builder_add(b, "card", "1", &err), RBC_ERR_INPUT, "duplicate name");
    FAILS(rbc_builder_add(b, "fan", "-1", &err), RBC_ERR_INPUT, "negative price");
    FAILS(rbc_builder_add_amount(b, "heat", "hot", &err), RBC_ERR_INPUT, "heat of 'card'");
    FAILS(rbc_builder_set(b, "pack", "0", &err), RBC_ERR_INPUT, "1 or more");
    FAILS(rbc_builder_set(b, "maxx", "1", &err), RBC_ERR_INPUT, "'max'");
    ck_assert_int_ne(rbc_builder_set(b, "max", "1.5", &err), RBC_OK);
    FAILS(rbc_builder_add_break(b, 0, "1", &err), RBC_ERR_INPUT, "starts at 1");
    FAILS(rbc_builder_add_text(b, "maker", "Other", &err), RBC_ERR_INPUT, "two texts");

    OK(rbc_catalog_build(b, &built, &err));
    FAILS(rbc_builder_add(b, "late", "1", &err), RBC_ERR_INPUT, "used up");
    rbc_builder_free(b);
    ck_assert_uint_eq(rbc_resource_count(built), 2);
    assert_same(built, parse_table());
}
END_TEST

START_TEST(a_builder_refuses_calls_out_of_order)
{
    rbc_builder *b;
    rbc_catalog *built;
    OK(rbc_builder_new(&b, &err));
    FAILS(rbc_builder_add_amount(b, "cpu", "1", &err), RBC_ERR_INPUT, "add a component");
    FAILS(rbc_builder_set(b, "max", "1", &err), RBC_ERR_INPUT, "add a component");
    OK(rbc_builder_add(b, "blade", "1", &err) || rbc_builder_set(b, "requires", "psu", &err));
    FAILS(rbc_catalog_build(b, &built, &err), RBC_ERR_INPUT, "psu");
    ck_assert_ptr_null(built);
    FAILS(rbc_builder_set(b, "max", "1", &err), RBC_ERR_INPUT, "used up");
    FAILS(rbc_catalog_build(b, &built, &err), RBC_ERR_INPUT, "used up");
    rbc_builder_free(b);
}
END_TEST

static const char *const files[] = {
    SEEDS "catalog/german.csv", SEEDS "catalog/limits.csv",  SEEDS "catalog/rules.csv",
    SEEDS "catalog/tiers.csv",  SEEDS "instance/rules.json", SEEDS "instance/shifted.json",
    SEEDS "model/shifted.mps",  SEEDS "model/maxnoub.lp",    "examples/cluster/nodes.csv"};

/* After the files come a table with text, and then items. */
static rbc_catalog *sample(int k)
{
    if (k <= LENGTH(files))
        return k < LENGTH(files) ? load(files[k]) : parse_table();
    rbc_catalog *nodes = load("examples/cluster/nodes.csv"), *with_items;
    OK(rbc_catalog_read_items(nodes, "examples/cluster/pods.csv", NULL, 0, NULL, &with_items,
                              &err));
    rbc_catalog_free(nodes);
    return with_items;
}

START_TEST(a_catalogue_comes_back_from_bytes_whole)
{
    rbc_catalog *catalog = sample(_i), *copy;
    buffer first, second;
    OK(rbc_catalog_serialize(catalog, open_buffer(&first), &err));
    close_buffer(&first);
    OK(rbc_catalog_deserialize(first.bytes, first.size, &copy, &err));
    OK(rbc_catalog_serialize(copy, open_buffer(&second), &err));
    close_buffer(&second);
    ck_assert(first.size == second.size && memcmp(first.bytes, second.bytes, first.size) == 0);
    free(first.bytes);
    free(second.bytes);
    assert_same(catalog, copy);
}
END_TEST

START_TEST(damaged_bytes_are_refused)
{
    rbc_catalog *catalog = parse_table(), *copy;
    buffer b;
    OK(rbc_catalog_serialize(catalog, open_buffer(&b), &err));
    close_buffer(&b);
    for (size_t k = 0; k < b.size; k++) {
        FAILS(rbc_catalog_deserialize(b.bytes, k, &copy, &err), RBC_ERR_INPUT,
              "no whole catalogue");
        b.bytes[k] ^= 4;
        ck_assert_int_eq(rbc_catalog_deserialize(b.bytes, b.size, &copy, NULL), RBC_ERR_INPUT);
        b.bytes[k] ^= 4;
    }
    free(b.bytes);
    rbc_catalog_free(catalog);
}
END_TEST

START_TEST(writing_makes_the_files_of_rbc_convert)
{
    static const char *const names[] = {"x.json", "x.csv", "x.lp"};
    rbc_catalog *catalog = load("examples/factory/catalog.csv");
    rbc_demand_stream *demands = open_demands(catalog, "examples/factory/demands.csv");
    rbc_options *options = _i == 2 ? OPTIONS("write", "idle", "*") : NULL;
    ck_assert_int_eq(run_command("mkdir $T/api $T/cli && rbc convert examples/factory/catalog.csv "
                                 "examples/factory/demands.csv --output $T/cli/%s %s",
                                 names[_i], options ? "--idle '*'" : "")
                         .code,
                     0);
    char name[32];
    snprintf(name, sizeof name, "api/%s", names[_i]);
    OK(rbc_catalog_write(catalog, demands, scratch(name), options, &err));
    ck_assert_int_eq(run_command("diff -r $T/api $T/cli").code, 0);
    rbc_options_free(options);
    rbc_demands_close(demands);
    rbc_catalog_free(catalog);
}
END_TEST

START_TEST(writing_leaves_no_file_if_it_is_stopped_or_would_lose_items)
{
    rbc_catalog *catalog = parse_table(), *with_items = sample(LENGTH(files) + 1);
    rbc_options *options = OPTIONS("write", NULL);
    rbc_options_on_progress(options, stop_at_once, NULL);
    ck_assert_int_eq(rbc_catalog_write(catalog, NULL, scratch("x.json"), options, &err),
                     RBC_STOPPED);
    FAILS(rbc_catalog_write(with_items, NULL, scratch("x.json"), NULL, &err), RBC_ERR_INPUT,
          "items");
    ck_assert_int_ne(run_command("ls $T/x.json*").code, 0);
    rbc_options_free(options);
    rbc_catalog_free(with_items);
    rbc_catalog_free(catalog);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("catalogs");
    TCase *cases = tcase_create("catalogs");
    tcase_set_timeout(cases, 120);
    tcase_add_test(cases, the_getters_give_what_the_table_says);
    tcase_add_loop_test(cases, a_number_out_of_range_gets_nothing, 0, 3);
    tcase_add_test(cases, the_builder_makes_what_the_reader_does);
    tcase_add_test(cases, a_builder_refuses_calls_out_of_order);
    tcase_add_loop_test(cases, a_catalogue_comes_back_from_bytes_whole, 0, LENGTH(files) + 2);
    tcase_add_test(cases, damaged_bytes_are_refused);
    tcase_add_loop_test(cases, writing_makes_the_files_of_rbc_convert, 0, 3);
    tcase_add_test(cases, writing_leaves_no_file_if_it_is_stopped_or_would_lose_items);
    suite_add_tcase(suite, cases);
    return suite;
}
