/* Writing files: round trips, names that stay text, and outputs that appear whole. */
#include "engine/api/load.h"
#include "rbc/base/escape.h"
#include "rbc/io/atomic_file.h"
#include "rbc/io/json/instance_writer.h"
#include "rbc/model/builder.h"
#include "search/exact/exact.h"
#include "tests/support/convert_files.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/random_problem.h"
#include "tests/support/reading.h"
#include "tests/support/suite.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Check's own assertions each cost a system call, even when they hold. */
#define MUST(call) ((call) == RBC_OK ? (void)0 : ck_abort_msg("%s failed: %s", #call, err.message))

static char folder[] = "/tmp/rbc-convert-XXXXXX";
static rbc_error err;

static void enter_folder(void)
{
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
}

/* Returns how many there were. */
static size_t remove_files(void)
{
    glob_t found = {0};
    glob("*", GLOB_PERIOD, NULL, &found);
    size_t count = 0;
    for (size_t i = 0; i < found.gl_pathc; i++)
        count += unlink(found.gl_pathv[i]) == 0;
    globfree(&found);
    return count;
}

static void leave_folder(void)
{
    remove_files();
    ck_assert(rmdir(folder) == 0);
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static const char *file_text(const char *path)
{
    static char text[4096];
    FILE *file = fopen(path, "r");
    ck_assert_msg(file, "%s is missing", path);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static rbc_status convert(const char *input, const char *demands, const char *output)
{
    return convert_files(input, demands, output, &err);
}

static const char *const names[] = {"a b", "a_b", "=1+1", "end", "\"é\",\n", "2e1"};

/* In tenths of the problem's price unit, and thirds of its amounts. */
static void add_component(rbc_builder *builder, const small_problem *p, int32_t j)
{
    const rbc_rules *rules = &p->rules[j];
    rbc_number tenth = {1, 10}, value;
    rbc_terms terms = {
        .min = p->min[j], .max = p->max[j], .pack = rules->pack, .min_order = rules->min_order};
    rbc_number_multiply(rbc_number_whole(p->price[j]), tenth, &terms.price);
    rbc_number_multiply(rbc_number_whole(rules->setup), tenth, &terms.setup);
    MUST(rbc_builder_component(builder, names[j], &terms, &err));
    for (int32_t i = 0; i < p->model.resources; i++) {
        rbc_number_multiply(rbc_number_whole(p->amounts[j][i]), (rbc_number){1, 3}, &value);
        MUST(rbc_builder_amount(builder, i, value, &err));
    }
    for (int32_t k = 0; k < rules->required_count; k++)
        MUST(rbc_builder_link(builder, RBC_LINK_REQUIRES, names[rules->required[k]], &err));
    for (int32_t k = 0; k < rules->excluded_count; k++)
        MUST(rbc_builder_link(builder, RBC_LINK_EXCLUDES, names[rules->excluded[k]], &err));
    for (int32_t k = 0; k < rules->break_count; k++) {
        rbc_number_multiply(rbc_number_whole(rules->breaks[k].price), tenth, &value);
        MUST(rbc_builder_break(builder, rules->breaks[k].from, value, &err));
    }
}

static void write_problem(const small_problem *p, const char *path)
{
    rbc_builder *builder;
    rbc_catalog *catalog;
    rbc_demand *demand;
    MUST(rbc_builder_create(&builder, &err));
    for (int32_t i = 0, index; i < p->model.resources; i++)
        MUST(rbc_builder_resource(builder, names[i + 1], &index, &err));
    for (int32_t j = 0; j < p->model.components; j++)
        add_component(builder, p, j);
    MUST(rbc_builder_finish(builder, &catalog, NULL, &err));
    MUST(rbc_demand_create(catalog, &demand, &err));
    for (int32_t i = 0; i < p->model.resources; i++)
        rbc_number_multiply(rbc_number_whole(p->need[i]), (rbc_number){1, 3}, &demand->amounts[i]);
    FILE *file = fopen(path, "w");
    rbc_instance_write_catalog(file, catalog);
    rbc_instance_write_demand(file, demand, true);
    rbc_instance_write_end(file);
    fclose(file);
    rbc_demand_destroy(demand);
    rbc_catalog_destroy(catalog);
    rbc_builder_destroy(builder);
}

/* In tenths, or NO_CONFIGURATION. */
static rbc_wide optimum_in(const char *path)
{
    rbc_catalog *catalog;
    rbc_demand_stream *stream;
    rbc_demand *demand;
    rbc_exact *exact;
    rbc_wide need[400];
    int64_t counts[400];
    bool found;
    MUST(rbc_input_load(path, NULL, &catalog, &err));
    MUST(rbc_demand_stream_open(catalog, NULL, NULL, &stream, &err));
    MUST(rbc_demand_create(catalog, &demand, &err));
    MUST(rbc_demand_stream_next(stream, demand, &found, &err));
    MUST(rbc_demand_scale(demand, need, &err));
    MUST(rbc_exact_create(&catalog->model, &exact, &err));
    rbc_task task = task_for(need);
    rbc_answer answer = {.counts = counts};
    MUST(rbc_exact_solve(exact, &task, &answer, &err));
    rbc_number cost = rbc_catalog_price(catalog, answer.cost);
    rbc_exact_destroy(exact);
    rbc_demand_destroy(demand);
    rbc_demand_stream_close(stream);
    rbc_catalog_destroy(catalog);
    return answer.outcome == RBC_OPTIMAL ? 10 * cost.numerator / cost.denominator
                                         : NO_CONFIGURATION;
}

START_TEST(a_trip_through_every_format_keeps_the_optimum)
{
    int linear = 0;
    for (int seed = 0; seed < 300; seed++) {
        small_problem p;
        random_problem(&p, seed, rules_for_seed(seed) & ~(WITH_OWNED | WITH_KINDS));
        rbc_wide optimum = cheapest_by_enumeration(&p.model, p.need, p.box);
        write_problem(&p, "a.json");
        unlink("b-demands.csv");
        MUST(convert("a.json", NULL, "b.csv"));
        MUST(convert("b.csv", "b-demands.csv", "c.json"));
        bool kept = optimum_in("c.json") == optimum;
        if (convert("c.json", NULL, seed % 2 ? "d.mps" : "d.lp") == RBC_OK) {
            MUST(convert(seed % 2 ? "d.mps" : "d.lp", NULL, seed % 2 ? "d.lp" : "d.mps"));
            MUST(convert(seed % 2 ? "d.lp" : "d.mps", NULL, "e.json"));
            kept &= optimum_in("e.json") == optimum;
            linear++;
        }
        if (!kept)
            ck_abort_msg("seed %d: %s", seed, describe_problem(&p));
    }
    ck_assert_int_gt(linear, 280);
}
END_TEST

START_TEST(a_maximisation_keeps_its_variables_and_sense_or_is_refused)
{
    write_file("a.lp", "max\n 3 x - y + 7\nst\n r: x + y <= 4\nbounds\n x <= 9\n -1 <= y <= 5\n"
                       "general\n x y\nend\n");
    MUST(convert("a.lp", NULL, "b.json"));
    MUST(convert("b.json", NULL, "c.mps"));
    MUST(convert("c.mps", NULL, "d.lp"));
    ck_assert_str_eq(strchr(file_text("d.lp"), '\n'),
                     "\nMaximize\n obj: + 3 x - 1 y + 7 constant\nSubject To\n"
                     " r: - 1 x - 1 y >= -4\nBounds\n 0 <= x <= 9\n -1 <= y <= 5\n constant = 1\n"
                     "Generals\n x\n y\nEnd\n");
    ck_assert_int_eq(convert("a.lp", NULL, "e.csv"), RBC_ERR_INPUT);
    ck_assert_int_eq(remove_files(), 4);
}
END_TEST

START_TEST(a_variable_with_no_lower_bound_survives_every_format)
{
    write_file("a.lp", "max\n x\nst\n r: x - y <= 4\nbounds\n -inf <= x <= 9\ngen\n x y\nend\n");
    MUST(convert("a.lp", NULL, "b.json"));
    MUST(convert("b.json", NULL, "c.mps"));
    MUST(convert("c.mps", NULL, "d.lp"));
    ck_assert_ptr_nonnull(
        strstr(file_text("d.lp"), " r: - 1 x + 1 y >= -4\nBounds\n -inf <= x <= 9\n"));
}
END_TEST

START_TEST(a_loop_with_rules_is_bounded_by_the_cost_of_a_solution)
{
    write_file("d.csv", "p\n4\n");
    write_file("a.csv", "name,price,p,q,setup\na,4,3,-1,\nb,4,-1,3,2\n");
    MUST(convert("a.csv", "d.csv", "m.lp"));
    ck_assert(optimum_in("m.lp") == 140);
    write_file("a.csv", "name,price,p,q,setup\na,0,3,-1,\nb,0,-1,3,2\n");
    ck_assert_int_eq(convert("a.csv", "d.csv", "m.lp"), RBC_ERR_RANGE);
    ck_assert_ptr_nonnull(strstr(err.message, "'b' need a finite bound"));
}
END_TEST

START_TEST(an_infeasible_model_needs_no_bounds_to_be_converted)
{
    write_file("a.lp", "min\n x + y\nst\n a: x + s + t >= 3\n b: x + s + t <= 2\n c: y - x >= 0\n"
                       "bounds\n x free\n s >= 2\n t >= 1\nsemi\n s t\nend\n");
    MUST(convert("a.lp", NULL, "b.mps"));
    ck_assert(optimum_in("b.mps") == NO_CONFIGURATION);
}
END_TEST

START_TEST(several_demands_make_numbered_models)
{
    write_file("a.csv", "name,price,u\na,1,2\n");
    write_file("d.csv", "u\n3\n7\n");
    MUST(convert("a.csv", "d.csv", "m.MPS"));
    ck_assert(optimum_in("m-1.MPS") == 20 && optimum_in("m-2.MPS") == 40);
    ck_assert_int_eq(remove_files(), 4);
}
END_TEST

START_TEST(a_name_that_looks_like_an_empty_cell_survives_a_table)
{
    const char *text =
        "{\"components\": [{\"name\": \"-\", \"price\": 1, \"provides\": {\"−\": 2}},"
        "{\"name\": \"–\", \"price\": 2, \"requires\": [\"—\"]},"
        "{\"name\": \"—\", \"price\": 3}, {\"name\": \"'—\", \"price\": 4}]}";
    write_file("a.json", text);
    MUST(convert("a.json", NULL, "a.csv"));
    ck_assert_str_eq(read_catalog("a.csv", file_text("a.csv")),
                     "- 1 −=2; – 2 requires —; — 3; '— 4");
}
END_TEST

START_TEST(no_input_is_overwritten_under_any_name)
{
    write_file("a.csv", "name,price,u\na,1,2\n");
    write_file("b-demands.csv", "u\n3\n");
    ck_assert(symlink("a.csv", "soft.csv") == 0 && link("a.csv", "hard.csv") == 0);
    const char *const outputs[] = {"./a.csv", "soft.csv", "hard.csv", "b.csv"};
    for (int i = 0; i < 4; i++) {
        ck_assert_int_eq(convert("a.csv", "b-demands.csv", outputs[i]), RBC_ERR_INPUT);
        ck_assert_ptr_nonnull(strstr(err.message, "will not overwrite an input"));
    }
    ck_assert_int_eq(remove_files(), 4);
}
END_TEST

START_TEST(a_bad_row_or_a_failed_write_leaves_the_old_file)
{
    write_file("a.csv", "name,price,u\na,1,2\n");
    write_file("d.csv", "u\n3\nx\n");
    write_file("out.json", "old");
    ck_assert_int_eq(convert("a.csv", "d.csv", "out.json"), RBC_ERR_INPUT);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, before.rlim_max});
    rbc_status status = convert("a.csv", NULL, "out.json");
    setrlimit(RLIMIT_FSIZE, &before);
    ck_assert_int_eq(status, RBC_ERR_IO);
    ck_assert_str_eq(err.message, "out.json: cannot write: File too large");
    ck_assert_str_eq(file_text("out.json"), "old");
    ck_assert_int_eq(remove_files(), 3);
}
END_TEST

START_TEST(a_replaced_file_keeps_its_mode_and_the_links_to_it)
{
    write_file("real", "old");
    ck_assert(chmod("real", 0640) == 0 && symlink("real", "link") == 0);
    rbc_output output;
    MUST(rbc_output_open(&output, "link", &err));
    fputs("new", output.stream);
    fflush(output.stream);
    ck_assert_str_eq(file_text("real"), "old");
    MUST(rbc_output_commit(&output, &err));
    struct stat info;
    ck_assert(stat("real", &info) == 0 && (info.st_mode & 0777) == 0640);
    ck_assert_str_eq(file_text("real"), "new");
}
END_TEST

static const char *const escapes[] = {
    [RBC_ESCAPE_JSON] = "\"=\\\"<&\\\\\\n\\u001b\\u202eé\ufffd\"",
    [RBC_ESCAPE_XML] = "=&quot;&lt;&amp;\\ \ufffd\xe2\x80\xaeé\ufffd",
    [RBC_ESCAPE_DOT] = "=&quot;&lt;&amp;\\\\ \ufffd\xe2\x80\xaeé\ufffd",
    [RBC_ESCAPE_CSV] = "\"'=\"\"<&\\\n\x1b\xe2\x80\xaeé\ufffd\"",
    [RBC_ESCAPE_TERMINAL] = "=\"<&\\\\n\\x1b\\u202eé\ufffd",
};

START_TEST(a_name_stays_text)
{
    const char name[] = "=\"<&\\\n\x1b\xe2\x80\xaeé\xff";
    char escaped[RBC_ESCAPED_ROOM(sizeof name)];
    ck_assert_uint_eq(rbc_escape(_i, name, escaped), strlen(escapes[_i]));
    ck_assert_str_eq(escaped, escapes[_i]);
    FILE *file = fopen("name", "w");
    rbc_write_escaped(file, _i, name);
    fclose(file);
    ck_assert_str_eq(file_text("name"), escapes[_i]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("convert");
    TCase *cases = tcase_create("convert");
    tcase_add_test(cases, a_trip_through_every_format_keeps_the_optimum);
    tcase_add_test(cases, a_maximisation_keeps_its_variables_and_sense_or_is_refused);
    tcase_add_test(cases, a_variable_with_no_lower_bound_survives_every_format);
    tcase_add_test(cases, a_loop_with_rules_is_bounded_by_the_cost_of_a_solution);
    tcase_add_test(cases, an_infeasible_model_needs_no_bounds_to_be_converted);
    tcase_add_test(cases, several_demands_make_numbered_models);
    tcase_add_test(cases, a_name_that_looks_like_an_empty_cell_survives_a_table);
    tcase_add_test(cases, no_input_is_overwritten_under_any_name);
    tcase_add_test(cases, a_bad_row_or_a_failed_write_leaves_the_old_file);
    tcase_add_test(cases, a_replaced_file_keeps_its_mode_and_the_links_to_it);
    tcase_add_loop_test(cases, a_name_stays_text, 0, COUNT(escapes));
    tcase_add_checked_fixture(cases, enter_folder, leave_folder);
    suite_add_tcase(suite, cases);
    return suite;
}
