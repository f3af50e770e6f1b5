/* Demands on which a search could stall, give up or find nothing, through the command line. */
#include "rbc/base/random.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"

#include <stdio.h>

#define DATA "tests/data/search/"

static const struct {
    const char *arguments, *out;
} cases[] = {
    /* Two prices without a common factor; the cost is HiGHS's. */
    {DATA "two-stock-lengths/patterns.csv " DATA "two-stock-lengths/pieces.csv",
     "\"status\":\"optimal\",\"cost\":1045.7,"},
    /* The first demand leaves a margin that is lost beside the second's cost. */
    {DATA "batch-stall/batch.json",
     "\"d2\",\"status\":\"optimal\",\"cost\":2571432171432000004800000,"},
    /* The LP's points have counts above 10^18, and others are as cheap. */
    {DATA "false-range-error/c.csv --need x=2e18", "\"optimal\",\"cost\":2000000000000000000,"},
    {DATA "false-range-error/amounts-1e12.json", "\"optimal\",\"cost\":0,"},
};

START_TEST(awkward_demands_are_proved)
{
    command_result run = run_command("rbc solve %s --format json --threads 1", cases[_i].arguments);
    ck_assert_int_eq(run.code, 0);
    assert_contains(run.out, cases[_i].out);
}
END_TEST

START_TEST(a_count_beyond_the_range_is_an_error_if_it_is_cheaper)
{
    command_result run = run_command("printf 'name,price,x\\nsmall,1,1\\nlarge,3e18,2e18\\n' | "
                                     "rbc solve - --need x=2e18");
    ck_assert_int_ne(run.code, 0);
    assert_contains(run.err, "a count above 10^18");
}
END_TEST

static FILE *create(const char *name)
{
    char path[512];
    snprintf(path, sizeof path, "%s/%s", scratch_folder(), name);
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    return file;
}

/* Prices rise and fall from tier to tier, so two tiers at once would be cheaper. */
START_TEST(thousands_of_price_breaks_are_priced_as_counting_does)
{
    enum { MOST_BREAKS = 4000, STEP = 5 };
    long breaks = _i == 0 ? MOST_BREAKS : 1000;
    long price[MOST_BREAKS + 1] = {900};
    rbc_random random = {_i};
    FILE *file = create("breaks.json");
    fputs(
        "{\"components\":[{\"name\":\"a\",\"price\":900,\"provides\":{\"x\":1},\"price_breaks\":{",
        file);
    for (int tier = 1; tier <= breaks; tier++) {
        price[tier] = (long)rbc_random_between(&random, 500, 900);
        fprintf(file, "%s\"%d\":%ld", tier > 1 ? "," : "", tier * STEP, price[tier]);
    }
    fputs("}}]}", file);
    ck_assert_int_eq(fclose(file), 0);
    long need = (long)rbc_random_between(&random, 100, 2 * breaks), cheapest = need * 900;
    for (long count = need; count < breaks * STEP; count++)
        cheapest = count * price[count / STEP] < cheapest ? count * price[count / STEP] : cheapest;
    char expected[64];
    snprintf(expected, sizeof expected, "\"optimal\",\"cost\":%ld,", cheapest);
    assert_contains(run_command("rbc solve $T/breaks.json --need x=%ld --format json", need).out,
                    expected);
}
END_TEST

/* Follows the last component, and closes the file. */
static void need_every_resource(FILE *file, int resources)
{
    fputs("],\"demands\":[{\"name\":\"all\",\"needs\":{", file);
    for (int i = 0; i < resources; i++)
        fprintf(file, "%s\"r%d\":10", i ? "," : "", i);
    fputs("}}]}", file);
    ck_assert_int_eq(fclose(file), 0);
}

/* A cover, and a chain with a cycle at every level. */
START_TEST(a_large_catalogue_has_an_answer_before_its_first_lp)
{
    enum { RESOURCES = 1000 };
    rbc_random random = {1};
    FILE *file = create("large.json");
    fputs("{\"components\":[", file);
    for (int j = 0; j < 2 * RESOURCES; j++) {
        int i = j / 2,
            other = (i + 1 + (int)rbc_random_between(&random, 0, RESOURCES - 2)) % RESOURCES;
        fprintf(file, "%s{\"name\":\"c%d\",\"price\":%d,\"provides\":{\"r%d\":7", j ? "," : "", j,
                (int)rbc_random_between(&random, 1, 99), i);
        if (_i == 0)
            fprintf(file, ",\"r%d\":3}}", other);
        else if (j % 2 || i > 0)
            fprintf(file, "},\"consumes\":{\"r%d\":3}}", j % 2 ? other : i - 1);
        else
            fputs("}}", file);
    }
    need_every_resource(file, RESOURCES);
    command_result run = run_command("rbc solve $T/large.json --gap 1 --format json");
    assert_contains(run.out, "\"status\":\"feasible\"");
    assert_contains(run.out, "\"steps\":0");
}
END_TEST

/* The cheaper provider of each resource requires, at one remove, a part that excludes the next. */
START_TEST(a_large_catalogue_with_conflicting_rules_has_an_answer_before_its_first_lp)
{
    enum { RESOURCES = 1000 };
    FILE *file = create("rules.json");
    fputs("{\"components\":[", file);
    for (int i = 0; i < RESOURCES; i++) {
        fprintf(file, "%s{\"name\":\"dear%d\",\"price\":9,\"provides\":{\"r%d\":1}},", i ? "," : "",
                i, i);
        fprintf(file, "{\"name\":\"cheap%d\",\"price\":1,\"provides\":{\"r%d\":1},", i, i);
        fprintf(file, "\"requires\":[\"kit%d\"]},", i);
        fprintf(file, "{\"name\":\"kit%d\",\"price\":1,\"requires\":[\"part%d\"]},", i, i);
        fprintf(file, "{\"name\":\"part%d\",\"price\":1,\"excludes\":[\"part%d\"]}", i,
                (i + 1) % RESOURCES);
    }
    need_every_resource(file, RESOURCES);
    command_result run = run_command("rbc solve $T/rules.json --gap 1 --format json");
    assert_contains(run.out, "\"status\":\"feasible\"");
    assert_contains(run.out, "\"steps\":0");
}
END_TEST

/* Doubles cannot tell these amounts apart, and they are too many for exact arithmetic. */
START_TEST(a_search_that_gives_up_has_a_configuration_and_says_why)
{
#define WHY "floating point cannot decide a part of it that is too large for exact arithmetic"
    FILE *file = create("alike.csv");
    fputs("name,price,x,y\nsupply,1,0,1\n", file);
    for (int j = 0; j < 400; j++)
        fprintf(file, "c%d,1,1%017d,-1%017d\n", j, j * j, j * j);
    ck_assert_int_eq(fclose(file), 0);
    const char *solve = "rbc solve $T/alike.csv --need x=300000000000000077 --format";
    command_result run = run_command("%s json", solve);
    assert_contains(run.out, "\"status\":\"feasible\"");
    assert_contains(run.out, "\"reason\":\"" WHY "\"");
    assert_contains(run_command("%s csv", solve).err, " is unproved: " WHY);
    assert_contains(run_command("%s text", solve).out, "the search gave up, as " WHY);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("hard_demands");
    TCase *tests = tcase_create("hard_demands");
    tcase_add_loop_test(tests, awkward_demands_are_proved, 0, sizeof cases / sizeof *cases);
    tcase_add_test(tests, a_count_beyond_the_range_is_an_error_if_it_is_cheaper);
    tcase_add_loop_test(tests, thousands_of_price_breaks_are_priced_as_counting_does, 0, 3);
    tcase_add_loop_test(tests, a_large_catalogue_has_an_answer_before_its_first_lp, 0, 2);
    tcase_add_test(tests,
                   a_large_catalogue_with_conflicting_rules_has_an_answer_before_its_first_lp);
    tcase_add_test(tests, a_search_that_gives_up_has_a_configuration_and_says_why);
    suite_add_tcase(suite, tests);
    return suite;
}
