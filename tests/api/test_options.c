/* Options by name, and the demands that are read or set with them. */
#include "tests/api/caller.h"

static const char *const topics[][2] = {{"solve", "solve"},
                                        {"read", "solve"},
                                        {"write", "convert"},
                                        {"build", "library build"},
                                        {"refresh", "library refresh"},
                                        {"curve", "curve"},
                                        {"rank", "rank predict"}};

START_TEST(each_listed_option_is_in_its_commands_help_and_takes_its_default)
{
    const char *help = run_command("rbc %s --help", topics[_i][1]).out;
    rbc_catalog *catalog = load(RACK);
    rbc_solver *solver;
    rbc_report *list;
    rbc_options *options = _i > 0 ? OPTIONS(topics[_i][0], NULL) : NULL;
    OK(rbc_solver_new(catalog, &solver, &err));
    OK(rbc_options_list(topics[_i][0], &list, &err));
    ck_assert_uint_ge(rbc_report_rows(list), 2);
    for (size_t row = 0; row < rbc_report_rows(list); row++) {
        const char *name = rbc_report_text(list, row, "name");
        const char *initial = rbc_report_text(list, row, "default");
        ck_assert_ptr_nonnull(rbc_report_text(list, row, "kind"));
        if (strcmp(name, "reason") != 0 && strcmp(name, "in-use") != 0 &&
            strcmp(name, "more-tables") != 0)
            assert_contains(help, rbc_report_text(list, row, "help"));
        OK(options ? rbc_options_set(options, name, initial, &err)
                   : rbc_solver_set(solver, name, initial, &err));
        char beyond[32];
        double max = rbc_report_number(list, row, "max");
        snprintf(beyond, sizeof beyond, "%.0f", 2 * max);
        if (options && !isnan(max))
            ck_assert_int_ne(rbc_options_set(options, name, beyond, &err), RBC_OK);
    }
    rbc_report_free(list);
    rbc_options_free(options);
    rbc_solver_free(solver);
    rbc_catalog_free(catalog);
}
END_TEST

START_TEST(a_report_has_nothing_beyond_its_edges)
{
    rbc_report *list;
    rbc_report_type type;
    OK(rbc_options_list("read", &list, &err));
    ck_assert_str_eq(rbc_report_column(list, 6, &type), "repeats");
    ck_assert_int_eq(type, RBC_REPORT_BOOLEAN);
    ck_assert_str_eq(rbc_report_text(list, 0, "name"), "need");
    ck_assert(rbc_report_number(list, 0, "repeats") == 1 &&
              rbc_report_number(list, 1, "repeats") == 0);
    ck_assert_ptr_null(rbc_report_column(list, 8, NULL));
    ck_assert_ptr_null(rbc_report_text(list, rbc_report_rows(list), "name"));
    ck_assert_ptr_null(rbc_report_text(list, 0, "colour"));
    ck_assert(isnan(rbc_report_number(list, SIZE_MAX, "min")));
    rbc_report_free(list);
}
END_TEST

START_TEST(wrong_topics_names_and_values_are_refused)
{
    rbc_options *options;
    rbc_catalog *catalog;
    FAILS(rbc_options_new("reed", &options, &err), RBC_ERR_INPUT, "'read'");
    FAILS(rbc_options_new("solve", &options, &err), RBC_ERR_INPUT, "rbc_solver_set");
    options = OPTIONS("rank", NULL);
    FAILS(rbc_options_set(options, "tree", "5", &err), RBC_ERR_INPUT, "'trees'");
    FAILS(rbc_options_set(options, "kernel", "cubic", &err), RBC_ERR_INPUT, "kernel: 'cubic'");
    FAILS(rbc_options_set(options, "kernel", "", &err), RBC_ERR_INPUT, "empty");
    FAILS(rbc_catalog_read(RACK, NULL, 0, options, &catalog, &err), RBC_ERR_INPUT,
          "not for \"rank\"");
    FAILS(rbc_catalog_read(NULL, NULL, 0, NULL, &catalog, &err), RBC_ERR_INPUT, "no path");
    rbc_options_free(options);
}
END_TEST

static size_t count_components(const rbc_options *options)
{
    static const char sheet[] = "Artikel;Netto;cpu;Lager\n"
                                "K\xe4se;1,5;2;Ost\n"
                                "Brot;2,5;3;West\n"
                                "Wein;;4;Ost\n"
                                "Bier;9;5;Ost\n";
    rbc_catalog *catalog;
    if (rbc_catalog_read("liste.csv", sheet, strlen(sheet), options, &catalog, &err) != RBC_OK)
        return 0;
    ck_assert_str_eq(rbc_component_name(catalog, 0), "Käse");
    size_t count = rbc_component_count(catalog);
    rbc_catalog_free(catalog);
    return count;
}

START_TEST(reading_options_add_up_and_can_be_taken_back)
{
    rbc_options *options =
        OPTIONS("read", "column", "name=Artikel", "where", "Lager=Ost", "encoding", "latin1",
                "column", "price=Netto", "skip-unpriced", "true", "decimal", "comma");
    buffer notes;
    rbc_options_on_note(options, write_note, open_buffer(&notes));
    ck_assert_uint_eq(count_components(options), 2);
    OK(rbc_options_set(options, "where", "cpu<5", &err));
    ck_assert_uint_eq(count_components(options), 1);
    OK(rbc_options_set(options, "where", NULL, &err));
    ck_assert_uint_eq(count_components(options), 3);
    OK(rbc_options_set(options, "skip-unpriced", "false", &err));
    ck_assert_uint_eq(count_components(options), 0);
    assert_contains(err.message, "liste.csv:4");
    close_buffer(&notes);
    assert_contains(notes.bytes, "price");
    free(notes.bytes);
    rbc_options_free(options);
}
END_TEST

/* Lists the sides that are set, and closes the stream. */
static void assert_demands(const rbc_catalog *catalog, rbc_demand_stream *stream,
                           const char *expected)
{
    buffer b;
    FILE *out = open_buffer(&b);
    rbc_demand *demand;
    OK(rbc_demand_new(catalog, &demand, &err));
    for (bool found;;) {
        OK(rbc_demands_next(stream, demand, &found, &err));
        if (!found)
            break;
        fputs(rbc_demand_name(demand), out);
        rbc_value least, most;
        for (size_t i = 0; rbc_demand_range(demand, i, &least, &most); i++)
            if (least.value != 0 || isfinite(most.value))
                fprintf(out, " %s:%s..%s", rbc_resource_name(catalog, i), least.text, most.text);
        fputs(";", out);
    }
    close_buffer(&b);
    ck_assert_str_eq(b.bytes, expected);
    free(b.bytes);
    rbc_demand_free(demand);
    rbc_demands_close(stream);
}

START_TEST(demands_start_from_the_limits_and_need_has_the_last_word)
{
    static const char rows[] = "Site,cores,gpus\nnorth,8,1\nsouth,,2\n";
    run_command("printf 'resource,min,max\\ncores,4,\\nram_gb,,900\\n' > $T/limits.csv");
    rbc_catalog *catalog = load(RACK);
    rbc_options *options = OPTIONS("read", "limits", scratch("limits.csv"), "need", "gpus==4",
                                   "column", "demand=Site");
    rbc_demand_stream *table, *only;
    OK(rbc_demands_read(catalog, NULL, rows, strlen(rows), options, &table, &err));
    OK(rbc_demands_read(catalog, NULL, NULL, 0, options, &only, &err));
    rbc_options_free(options);
    assert_demands(
        catalog, table,
        "north cores:8.. ram_gb:0..900 gpus:4..4;south cores:4.. ram_gb:0..900 gpus:4..4;");
    assert_demands(catalog, only, "demand cores:4.. ram_gb:0..900 gpus:4..4;");
    assert_demands(catalog, open_demands(catalog, NULL), "");
    options = OPTIONS("read", "need", "core=1");
    FAILS(rbc_demands_read(catalog, NULL, NULL, 0, options, &only, &err), RBC_ERR_INPUT, "'cores'");
    ck_assert_ptr_null(only);
    rbc_options_free(options);
    rbc_catalog_free(catalog);
}
END_TEST

START_TEST(demands_are_set_in_code_and_listed)
{
    rbc_catalog *catalog = load(RACK), *other = load(RACK);
    rbc_demand *demands[3];
    for (int k = 0; k < 3; k++) {
        OK(rbc_demand_new(catalog, &demands[k], &err));
        OK(rbc_demand_set(demands[k], "cores", "1/3", &err) ||
           rbc_demand_set_at_most(demands[k], "cores", "7.5", &err));
        OK(rbc_demand_set_name(demands[k], "named", &err));
    }
    ck_assert_int_ne(rbc_demand_set_at_most(demands[0], "cores", "many", &err), RBC_OK);
    ck_assert_int_ne(rbc_demand_set(demands[0], "cores", "few", &err), RBC_OK);
    for (int k = 1; k < 3; k++)
        OK(rbc_demand_set(demands[k], "cores", k == 1 ? "2" : NULL, &err) ||
           rbc_demand_set_at_most(demands[k], "cores", NULL, &err));
    OK(rbc_demand_set_name(demands[2], "", &err));

    const rbc_demand *const *list = (const rbc_demand *const *)demands;
    rbc_demand_stream *stream;
    FAILS(rbc_demands_list(other, list, 3, &stream, &err), RBC_ERR_INPUT, "another catalogue");
    OK(rbc_demands_list(catalog, list, 3, &stream, &err));
    assert_demands(catalog, stream, "named cores:1/3..7.5;named cores:2..;3;");
    for (int k = 0; k < 3; k++)
        rbc_demand_free(demands[k]);
    rbc_catalog_free(other);
    rbc_catalog_free(catalog);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("options");
    TCase *cases = tcase_create("options");
    tcase_set_timeout(cases, 120);
    tcase_add_loop_test(cases, each_listed_option_is_in_its_commands_help_and_takes_its_default, 0,
                        LENGTH(topics));
    tcase_add_test(cases, a_report_has_nothing_beyond_its_edges);
    tcase_add_test(cases, wrong_topics_names_and_values_are_refused);
    tcase_add_test(cases, reading_options_add_up_and_can_be_taken_back);
    tcase_add_test(cases, demands_start_from_the_limits_and_need_has_the_last_word);
    tcase_add_test(cases, demands_are_set_in_code_and_listed);
    suite_add_tcase(suite, cases);
    return suite;
}
