#include "tests/support/reading.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define CATALOG "name,price,cpu,ram_gb,Ÿé\nblade,1,16,64,1\n"
#define BOTH "small cpu=8 ram_gb=64; large cpu=48.5"

/* Returns the end to write to. */
static int open_pipe(const rbc_catalog *catalog, const char *text, rbc_demand_stream **stream,
                     rbc_error *err)
{
    int ends[2];
    ck_assert(pipe(ends) == 0 && dup2(ends[0], STDIN_FILENO) == STDIN_FILENO);
    ck_assert_int_eq(write(ends[1], text, strlen(text)), strlen(text));
    rbc_demand_stream_open(catalog, "-", listening(RBC_DECIMAL_AUTO), stream, err);
    return ends[1];
}

/* A pipe is named like the file, so that the same messages are expected. */
static const reading_case tables[] = {
    {"name,cpu,ram_gb\nsmall,8,64\nlarge,48.5,\n", BOTH, NULL},
    {"RAM GB;Item;CPU\r\n64;small;8\r\n\r\n-;large;48,5", BOTH, NULL},
    {"Sizes for 2025\n\nname,cpu,ram_gb\nsmall,8,64\nlarge,48.5\n", BOTH, "this is the header"},
    {"name,cpu,ram_gb\n,cores,GB\nsmall,8,64\nlarge,48.5,\n", BOTH, NULL},
    {"name,why,cpu,ram_gb,\nsmall,,8,64,\nlarge,growth,48.5,,\n", BOTH, "'why' holds text"},
    {",name,cpu,ram_gb\n0,small,8,64\n1,large,48.5,\n", BOTH, NULL},
    {"cpu>=\n8\n-3\n", "1 cpu=8; 2 cpu=-3", "nothing consumes"},
    {"cpu\n8\n-3\n", "1 cpu=8; <stdin>:3: column 'cpu': nothing consumes 'cpu'...", NULL},
    {"name,cpu\nnothing,\n", "nothing", "a demand for nothing"},
    {"name,cpu\na,1\n# later\nname,cpu\nb,2\n", "a cpu=1; b cpu=2", "repeats the header"},
    {"cpu,4\nram_gb,8\n", "<stdin>:1: unknown resource '4'; the header names the...", NULL},
    {"name,ÿE\u0301\na,1\n", "a Ÿé=1", NULL},
    {"name,cpu\n", "", NULL},
    {"name;cpu;ram_gb\na;1,234;0,5\n", "a cpu=1.234 ram_gb=0.5", NULL},
    {"name,cpu,ram\na,1,2\n",
     "<stdin>:2: column 'ram': unknown resource 'ram'; did you mean 'ram_gb'?...", NULL},
    {"cpus,gpus\n1,2\n", "<stdin>:1: unknown resource 'cpus'; did you mean 'cpu'?", NULL},
    {"cpu,disk\n1,2 TB\n", "<stdin>:1: unknown resource 'disk'; if it does not matter...", NULL},
    {"cpu,CPU\n1,2\n", "<stdin>:2: duplicate column 'cpu', with '1 | 2'; keep one", NULL},
    {"cpu,CPU\n1,\n", "<stdin>:2: duplicate column 'cpu', with '1 |'; keep one", NULL},
    {"cpu,CPU\n2,2\n", "1 cpu=2", NULL},
    {"cpu,ram_gb\n250m,8 GB\n1.5,4\n", "1 cpu=0.25 ram_gb=8; 2 cpu=1.5 ram_gb=4", NULL},
    {"name,ram_gb\n,TB\na,2\n", "<stdin>:3: column 'ram_gb': '2' is in TB, but the catalogue...",
     NULL},
    {"RAM (TB)\n2\n", "<stdin>:2: column 'RAM (TB)': '2' is in TB, but the catalogue...", NULL},
    {"Ÿé\n2 kg\n", "<stdin>:2: column 'Ÿé': '2 kg' is in kg, but the catalogue gives...", NULL},
    {"name,cpu\nMinimum,1\nMaximum,2\n", "Minimum cpu=1; <stdin>:3: 'Maximum' may hold upper...",
     NULL},
    {"id,cpu\n7,1\n", "1 cpu=1", NULL},
    {"cpu,\n1,2\n", "<stdin>:2: a number in column 2, which has no heading", NULL},
    {"cpu\n1,5\n", "<stdin>:2: the row has 2 cells, the header 1; for a decimal comma...", NULL},
    {"cpu\n1\nx\n2\n", "1 cpu=1; <stdin>:3: column 'cpu': 'x' is not a number", NULL},
    {"{\"demands\": [{\"needs\": {\"cpu\": 2}}]}", "1 cpu=2", NULL},
};

START_TEST(demands_are_read_from_a_file)
{
    rbc_catalog *catalog = catalog_from("c.csv", CATALOG);
    check_case(&tables[_i], read_demands(catalog, "<stdin>", tables[_i].text));
    rbc_catalog_destroy(catalog);
}
END_TEST

START_TEST(demands_are_read_from_a_pipe_alike)
{
    rbc_catalog *catalog = catalog_from("c.csv", CATALOG);
    rbc_demand_stream *stream;
    rbc_error err;
    close(open_pipe(catalog, tables[_i].text, &stream, &err));
    check_case(&tables[_i], stream ? describe_demands(catalog, stream) : err.message);
    rbc_catalog_destroy(catalog);
}
END_TEST

START_TEST(a_file_is_searched_ahead_for_what_settles_it)
{
    rbc_catalog *catalog = catalog_from("c.csv", CATALOG);
    ck_assert_str_eq(read_demands(catalog, "d.csv", "name;cpu\na;1,234\nb;2\nc;1.5"),
                     "a cpu=1234; b cpu=2; c cpu=1.5");
    ck_assert_str_eq(
        read_demands(catalog, "d.csv", "cpu,disk\n1,\n2,\n3,4"),
        "d.csv:1: unknown resource 'disk'; if it does not matter, use --column 'skip=disk'");
    ck_assert_str_eq(read_demands(catalog, "d.csv", "cpu,disk\n1,"), "1 cpu=1");
    rbc_catalog_destroy(catalog);
}
END_TEST

START_TEST(a_file_that_names_no_resource_is_not_taken_for_empty_demands)
{
    rbc_catalog *catalog = catalog_from("c.csv", CATALOG);
    ck_assert_ptr_nonnull(strstr(read_demands(catalog, "d.csv", "name|cpu\nsmall|8\n"),
                                 "d.csv:1: unknown resource 'name|cpu'"));
    ck_assert_ptr_nonnull(strstr(read_demands(catalog, "m.lp", "Minimize\n x\nEnd\n"),
                                 "m.lp:1: unknown resource 'Minimize'"));
    rbc_catalog_destroy(catalog);
}
END_TEST

static const char *const line_ends[] = {"\n", "\r", "\r\n"};

/* A reader that looked ahead would hang here. */
START_TEST(each_row_of_a_pipe_is_served_before_the_next_arrives)
{
    rbc_catalog *catalog = catalog_from("c.csv", CATALOG);
    rbc_demand_stream *stream;
    rbc_demand *demand;
    char header[16];
    snprintf(header, sizeof header, "name,cpu%s", line_ends[_i]);
    int writer = open_pipe(catalog, header, &stream, NULL);
    ck_assert(stream && rbc_demand_create(catalog, &demand, NULL) == RBC_OK);
    for (int row = 1; row <= 3; row++) {
        bool found;
        ck_assert(rbc_demand_stream_may_wait(stream));
        dprintf(writer, "\"d\",%d.125%s", row, line_ends[_i]);
        ck_assert(rbc_demand_stream_next(stream, demand, &found, NULL) == RBC_OK && found);
        ck_assert(demand->amounts[0].numerator == 8 * row + 1);
        ck_assert_int_eq(rbc_demand_stream_line(stream), row + 1);
    }
    close(writer);
    ck_assert_str_eq(describe_demands(catalog, stream), "");
    rbc_demand_destroy(demand);
    rbc_catalog_destroy(catalog);
}
END_TEST

START_TEST(rows_that_straddle_the_buffer_are_whole)
{
    enum { COUNT = 30000 };
    FILE *file = tmpfile();
    fputs("name,cpu\r\n", file);
    for (int row = 1; row <= COUNT; row++)
        fprintf(file, row % 3 ? "é,%d\r\n" : "\"é\",%d\r\n", row);
    rewind(file);
    ck_assert(dup2(fileno(file), STDIN_FILENO) == STDIN_FILENO);
    rbc_catalog *catalog = catalog_from("c.csv", CATALOG);
    rbc_demand_stream *stream;
    rbc_demand *demand;
    ck_assert_int_eq(rbc_demand_stream_open(catalog, "-", NULL, &stream, NULL), RBC_OK);
    ck_assert_int_eq(rbc_demand_create(catalog, &demand, NULL), RBC_OK);
    int right = 0;
    for (bool found; rbc_demand_stream_next(stream, demand, &found, NULL) == RBC_OK && found;)
        right += demand->amounts[0].numerator + 1 == rbc_demand_stream_line(stream) &&
                 strcmp(demand->name, "é") == 0;
    ck_assert_int_eq(right, COUNT);
    fclose(file);
    rbc_demand_stream_close(stream);
    rbc_demand_destroy(demand);
    rbc_catalog_destroy(catalog);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("demands");
    TCase *cases = tcase_create("demands");
    tcase_add_loop_test(cases, demands_are_read_from_a_file, 0, COUNT(tables));
    tcase_add_loop_test(cases, demands_are_read_from_a_pipe_alike, 0, COUNT(tables));
    tcase_add_test(cases, a_file_is_searched_ahead_for_what_settles_it);
    tcase_add_test(cases, a_file_that_names_no_resource_is_not_taken_for_empty_demands);
    tcase_add_loop_test(cases, each_row_of_a_pipe_is_served_before_the_next_arrives, 0,
                        COUNT(line_ends));
    tcase_add_test(cases, rows_that_straddle_the_buffer_are_whole);
    suite_add_tcase(suite, cases);
    return suite;
}
