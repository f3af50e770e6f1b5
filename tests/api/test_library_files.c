/* Library files and curves, beside the commands that do the same. */
#include "tests/api/caller.h"

static rbc_catalog *catalog;

static double cell(rbc_report *report, const char *column)
{
    double value = rbc_report_number(report, 0, column);
    rbc_report_free(report);
    return value;
}

static double info(const char *name, const char *column)
{
    rbc_report *report;
    OK(rbc_library_file_info(scratch(name), catalog, NULL, &report, &err));
    return cell(report, column);
}

static void build_library(void)
{
    catalog = load(RACK);
    rbc_demand_stream *demands = open_demands(catalog, RACK_DEMANDS);
    rbc_report *report;
    OK(rbc_library_file_build(scratch("a"), catalog, demands, NULL, &report, &err));
    ck_assert(cell(report, "cases") == info("a", "cases") && info("a", "cases") > 10);
    rbc_demands_close(demands);
}

static void free_catalog(void)
{
    rbc_catalog_free(catalog);
}

static void assert_same_rows(const char *ours, const char *theirs)
{
    FILE *csv = fopen(scratch("export.csv"), "w");
    ck_assert_ptr_nonnull(csv);
    OK(rbc_library_file_export(scratch(ours), csv, &err));
    fclose(csv);
    ck_assert_int_eq(run_command("rbc library export $T/%s | cmp - $T/export.csv", theirs).code, 0);
}

START_TEST(each_function_leaves_the_library_that_its_command_does)
{
    run_command("rbc library build " RACK " " RACK_DEMANDS " --library $T/a2");
    assert_same_rows("a", "a2");

    rbc_options *options = OPTIONS("build", "sample", "3", "seed", "7", "threads", "2");
    OK(rbc_library_file_build(scratch("b"), catalog, NULL, options, NULL, &err));
    rbc_options_free(options);
    run_command("rbc library build " RACK " --sample 3 --seed 7 --library $T/b2");
    assert_same_rows("b", "b2");

    rbc_report *report;
    const char *inputs[] = {scratch("a"), scratch("b")};
    OK(rbc_library_file_merge(scratch("m"), inputs, 2, &report, &err));
    ck_assert(isnan(rbc_report_number(report, 0, "stale")));
    ck_assert(cell(report, "demands") == info("a", "demands") + 3);
    run_command("rbc library merge $T/a2 $T/b2 --output $T/m2");
    assert_same_rows("m", "m2");

    OK(rbc_library_file_prune(scratch("m"), catalog, 5, NULL, &report, &err));
    ck_assert(cell(report, "cases") == 5 && info("m", "cases") == 5);
    run_command("rbc library prune " RACK " --library $T/m2 --size 5");
    assert_same_rows("m", "m2");

    OK(rbc_library_file_refresh(scratch("m"), catalog, NULL, &report, &err));
    ck_assert(cell(report, "cases") > 5 && info("m", "stale") == 0);
    run_command("rbc library refresh " RACK " --library $T/m2");
    assert_same_rows("m", "m2");
}
END_TEST

START_TEST(a_library_for_items_keeps_their_loads)
{
    const char *inputs = "examples/cluster/nodes.csv --items examples/cluster/pods.csv";
    rbc_catalog *nodes = load("examples/cluster/nodes.csv"), *with_items;
    OK(rbc_catalog_read_items(nodes, "examples/cluster/pods.csv", NULL, 0, NULL, &with_items,
                              &err));
    rbc_demand_stream *demands = open_demands(with_items, NULL);
    rbc_report *report;
    OK(rbc_library_file_build(scratch("b"), with_items, demands, NULL, &report, &err));
    ck_assert(rbc_report_number(report, 0, "explored") == 0 && cell(report, "surveyed") == 1);
    OK(rbc_library_file_info(scratch("b"), with_items, NULL, &report, &err));
    ck_assert(rbc_report_number(report, 0, "stale") == 0 && cell(report, "loads") > 0);
    ck_assert_int_eq(run_command("rbc library build %s --library $T/b2", inputs).code, 0);
    assert_same_rows("b", "b2");
    const char *out =
        run_command("rbc library refresh %s --library $T/b && rbc library prune %s --library $T/b "
                    "--size 9 && "
                    "rbc library info $T/b %s --format json && rbc library export $T/b",
                    inputs, inputs, inputs)
            .out;
    assert_contains(out, "\"loads\":");
    assert_contains(out, "\"stale\":0");
    assert_contains(out, "bad,loads,");
    assert_contains(out, ":web=");

    rbc_options *options = OPTIONS("build", "sample", "5");
    FAILS(rbc_library_file_build(scratch("b"), with_items, NULL, options, NULL, &err),
          RBC_ERR_INPUT, "cannot draw");
    rbc_options_free(options);
    rbc_demands_close(demands);
    rbc_catalog_free(with_items);
    rbc_catalog_free(nodes);
}
END_TEST

START_TEST(stopped_work_leaves_the_library_as_it_was)
{
    run_command("cp $T/a $T/before");
    rbc_options *options = OPTIONS("build", "sample", "3");
    rbc_options_on_progress(options, stop_at_once, NULL);
    rbc_report *report;
    FAILS(rbc_library_file_refresh(scratch("a"), catalog, options, &report, &err), RBC_STOPPED,
          "as it was");
    FAILS(rbc_library_file_prune(scratch("a"), catalog, 5, options, &report, &err), RBC_STOPPED,
          "as it was");
    ck_assert_int_eq(rbc_library_file_build(scratch("a"), catalog, NULL, options, &report, NULL),
                     RBC_STOPPED);
    ck_assert_ptr_null(report);
    assert_same_rows("a", "before");
    rbc_options_free(options);
}
END_TEST

static bool stops_after_a_demand(void *context, const rbc_progress *progress)
{
    *(int64_t *)context = progress->all;
    return progress->done > 1;
}

START_TEST(a_build_that_is_stopped_keeps_what_it_has_studied)
{
    int64_t all = 0;
    buffer notes;
    rbc_options *options = OPTIONS("build", "sample", "20000", "threads", "2");
    rbc_options_on_progress(options, stops_after_a_demand, &all);
    rbc_options_on_note(options, write_note, open_buffer(&notes));
    OK(rbc_library_file_build(scratch("b"), catalog, NULL, options, NULL, &err));
    close_buffer(&notes);
    assert_contains(notes.bytes, "so far are saved");
    ck_assert(all == 20000 && info("b", "demands") > 0 && info("b", "demands") < 20000);
    free(notes.bytes);
    rbc_options_free(options);
}
END_TEST

START_TEST(misuse_is_refused)
{
    rbc_catalog *other = load("examples/office/catalog.csv");
    rbc_demand_stream *foreign = open_demands(other, "examples/office/demands.csv");
    rbc_options *options = OPTIONS("curve", NULL);
    FAILS(rbc_library_file_build(scratch("b"), catalog, foreign, NULL, NULL, &err), RBC_ERR_INPUT,
          "another catalogue");
    FAILS(rbc_library_file_build(scratch("b"), catalog, NULL, NULL, NULL, &err), RBC_ERR_INPUT,
          "no demands");
    FAILS(rbc_library_file_build(scratch("b"), catalog, NULL, options, NULL, &err), RBC_ERR_INPUT,
          "\"build\"");
    FAILS(rbc_library_file_info(scratch("a"), other, NULL, NULL, &err), RBC_ERR_INPUT, "catalogue");
    FAILS(rbc_library_file_merge(scratch("a"), NULL, 0, NULL, &err), RBC_ERR_INPUT, "no libraries");
    FAILS(rbc_curve_measure(catalog, NULL, options, NULL, NULL, NULL, NULL, &err), RBC_ERR_INPUT,
          "--folds");
    FILE *unwritable = fopen(RACK, "r");
    FAILS(rbc_library_file_export(scratch("a"), unwritable, &err), RBC_ERR_IO, "cannot write");
    fclose(unwritable);
    rbc_options_free(options);
    rbc_demands_close(foreign);
    rbc_catalog_free(other);
}
END_TEST

START_TEST(a_query_finds_a_studied_demand_at_no_distance)
{
    rbc_library *library;
    rbc_solver *solver;
    rbc_demand *demand;
    rbc_report *report;
    rbc_result *result;
    rbc_value cost;
    bool found;
    rbc_demand_stream *demands = open_demands(catalog, RACK_DEMANDS);
    OK(rbc_library_open(catalog, scratch("a"), false, NULL, &library, &err) ||
       rbc_solver_new(catalog, &solver, &err) || rbc_demand_new(catalog, &demand, &err) ||
       rbc_demands_next(demands, demand, &found, &err));
    FAILS(rbc_library_query(solver, demand, &report, &err), RBC_ERR_INPUT, "no library");
    OK(rbc_solver_set_library(solver, library, &err) ||
       rbc_solver_set(solver, "neighbours", "1", &err) ||
       rbc_solver_set(solver, "distance", "euclidean", &err) ||
       rbc_library_query(solver, demand, &report, &err) ||
       rbc_solve(solver, demand, &result, &err));
    ck_assert(rbc_result_cost(result, &cost));
    int checked = 0;
    for (size_t row = 0; row < rbc_report_rows(report); row++) {
        const char *field = rbc_report_text(report, row, "field");
        double value = rbc_report_number(report, row, "value");
        ck_assert(rbc_report_number(report, row, "neighbour") <= 1);
        checked += strcmp(field, "distance") == 0 && value == 0;
        checked += strcmp(field, "cost") == 0 && value == cost.value;
    }
    ck_assert_int_eq(checked, 2);
    ck_assert(cell(report, "neighbour") == 0);
    rbc_result_free(result);
    rbc_demand_free(demand);
    rbc_demands_close(demands);
    rbc_solver_free(solver);
    rbc_library_free(library);
}
END_TEST

START_TEST(a_curves_scores_are_the_means_of_its_attempts)
{
    rbc_options *options = OPTIONS("curve", "library", scratch("a"), "method", "cblr", "steps",
                                   "500", "sizes", "5", "time-limit", "60");
    rbc_demand_stream *demands = open_demands(catalog, RACK_DEMANDS);
    rbc_report *scores, *attempts;
    buffer svg, notes;
    rbc_options_on_note(options, write_note, open_buffer(&notes));
    OK(rbc_curve_measure(catalog, demands, options, "<rack>", open_buffer(&svg), &scores, &attempts,
                         &err));
    close_buffer(&svg);
    close_buffer(&notes);
    assert_contains(svg.bytes, "&lt;rack&gt;: --method cblr");
    assert_contains(notes.bytes, "flatters");
    ck_assert_uint_eq(rbc_report_rows(scores), 3);
    size_t each = (size_t)rbc_report_number(scores, 0, "demands");
    ck_assert(each > 0 && rbc_report_rows(attempts) == 3 * each);
    for (size_t row = 0; row < 3; row++) {
        double gaps = 0;
        for (size_t k = row * each; k < (row + 1) * each; k++) {
            double cost = rbc_report_number(attempts, k, "cost");
            gaps += isnan(cost) ? 1 : 1 - rbc_report_number(attempts, k, "optimum") / cost;
        }
        ck_assert_double_eq_tol(rbc_report_number(scores, row, "gap"), gaps / (double)each, 1e-9);
    }
    ck_assert_str_eq(rbc_report_text(scores, 2, "method"), "exact");
    rbc_report_free(scores);
    rbc_report_free(attempts);

    rbc_options_on_progress(options, stop_at_once, NULL);
    ck_assert_int_eq(rbc_curve_measure(catalog, demands, options, NULL, NULL, &scores, NULL, &err),
                     RBC_STOPPED);
    ck_assert_ptr_null(scores);
    free(svg.bytes);
    free(notes.bytes);
    rbc_demands_close(demands);
    rbc_options_free(options);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("library_files");
    TCase *cases = tcase_create("library_files");
    tcase_set_timeout(cases, 300);
    tcase_add_checked_fixture(cases, build_library, free_catalog);
    tcase_add_test(cases, each_function_leaves_the_library_that_its_command_does);
    tcase_add_test(cases, a_library_for_items_keeps_their_loads);
    tcase_add_test(cases, stopped_work_leaves_the_library_as_it_was);
    tcase_add_test(cases, a_build_that_is_stopped_keeps_what_it_has_studied);
    tcase_add_test(cases, misuse_is_refused);
    tcase_add_test(cases, a_query_finds_a_studied_demand_at_no_distance);
    tcase_add_test(cases, a_curves_scores_are_the_means_of_its_attempts);
    suite_add_tcase(suite, cases);
    return suite;
}
