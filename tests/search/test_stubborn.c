/* Catalogues on which a branch on one count settles next to nothing. */
#include "engine/rbc.h"
#include "engine/solve/method.h"
#include "rbc/base/random.h"
#include "rbc/base/text.h"
#include "rbc/model/catalog.h"
#include "search/exact/exact.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/reading.h"
#include "tests/support/suite.h"

enum { MOST_COMPONENTS = 100, MOST_TOTAL = 2500, LEVELS = 7 };

static rbc_random random_state;

static int draw(int low, int high)
{
    return (int)rbc_random_between(&random_state, low, high);
}

/* Frees the table. Its rows and prices must be coprime, so that the model keeps their units. */
static void expect_proof(rbc_text *table, const rbc_wide *need, rbc_wide optimum)
{
    rbc_catalog *catalog = catalog_from("stubborn.csv", rbc_text_string(table));
    rbc_exact *exact;
    rbc_task task = task_for(need);
    task.max_steps = 50000;
    rbc_answer answer = {.counts = (int64_t[MOST_COMPONENTS]){0}};
    ck_assert_int_eq(rbc_exact_create(&catalog->model, &exact, NULL), RBC_OK);
    ck_assert_int_eq(rbc_exact_solve(exact, &task, &answer, NULL), RBC_OK);
    const char *flaw = flaw_in_proof(&catalog->model, need, &answer, optimum);
    ck_assert_msg(!flaw, "%s, with a first need of %lld:\n%s", flaw, (long long)need[0],
                  rbc_text_string(table));
    rbc_exact_destroy(exact);
    rbc_catalog_free(catalog);
    rbc_text_clear(table);
}

static void add_offer(rbc_text *table, rbc_wide *cheapest, int name, int price, int size)
{
    rbc_text_print(table, "offer%d,%d,%d,%d,1\n", name, price, size, -size);
    for (int total = MOST_TOTAL; total >= size; total--) {
        rbc_wide rest = cheapest[total - size];
        if (rest != NO_CONFIGURATION &&
            (cheapest[total] == NO_CONFIGURATION || rest + price < cheapest[total]))
            cheapest[total] = rest + price;
    }
}

START_TEST(many_offers_of_a_few_sizes_make_an_exact_total)
{
    random_state = (rbc_random){_i};
    static rbc_wide cheapest[MOST_TOTAL + 1];
    for (int total = 0; total <= MOST_TOTAL; total++)
        cheapest[total] = total == 0 ? 0 : NO_CONFIGURATION;
    rbc_text table = {0};
    rbc_text_add(&table, "name,price,size,room,max\n");
    add_offer(&table, cheapest, 0, 1009, 11);
    for (int j = 1; j < 80; j++)
        add_offer(&table, cheapest, j, draw(300, 303), j % 2 ? 20 : 30);
    int total = 10 * draw(10, 180) + draw(0, 2);
    expect_proof(&table, (rbc_wide[]){total, -total}, cheapest[total]);
}
END_TEST

typedef struct {
    int price, makes, takes;
} machine;

/* A level's second machine, if it has one, takes far more for what it makes. So as many of it as
 * the first one makes are better exchanged for some of the first. */
static const machine machines[LEVELS][2] = {
    {{5, 3, 678}, {7, 2, 645}},
    {{9, 8, 802}, {5, 4, 517}},
    {{8, 2, 268}, {5, 5, 965}},
    {{6, 6, 763}},
    {{4, 5, 769}},
    {{0, 9, 1154}, {0, 4, 737}},
    {{7, 4, 0}},
};

static rbc_wide cheapest_chain(int level, rbc_wide wanted)
{
    if (level == LEVELS)
        return 0;
    machine first = machines[level][0], second = machines[level][1];
    rbc_wide best = RBC_WIDE_MAX;
    for (rbc_wide seconds = 0; seconds < (second.makes > 0 ? first.makes : 1); seconds++) {
        rbc_wide rest = wanted - seconds * second.makes;
        rbc_wide firsts = rest > 0 ? rbc_wide_ceil_divide(rest, first.makes) : 0;
        rbc_wide cost = firsts * first.price + seconds * second.price +
                        cheapest_chain(level + 1, firsts * first.takes + seconds * second.takes);
        best = cost < best ? cost : best;
    }
    return best;
}

static rbc_text chain_table(int levels, const machine (*choices)[2])
{
    rbc_text table = {0};
    rbc_text_add(&table, "name,price");
    for (int i = 0; i < levels; i++)
        rbc_text_print(&table, ",r%d", i);
    for (int j = 0; j < 2 * levels; j++) {
        int level = j / 2;
        machine m = choices[level][j % 2];
        if (m.makes == 0)
            continue;
        rbc_text_print(&table, "\nmachine%d,%d", j, m.price);
        for (int i = 0; i < levels; i++)
            rbc_text_print(&table, ",%d", i == level ? m.makes : i == level + 1 ? -m.takes : 0);
    }
    return table;
}

START_TEST(a_chain_with_choices_reaches_trillions)
{
    rbc_text table = chain_table(LEVELS, machines);
    expect_proof(&table, (rbc_wide[LEVELS]){_i}, cheapest_chain(0, _i));
}
END_TEST

/* Rounding one level up leaves slack for a sliver of a worse machine on the level before. */
START_TEST(a_chain_with_slivers_has_a_first_configuration)
{
    static const machine choices[][2] = {
        {{1, 4, 56}},
        {{1, 3, 28}, {1, 7, 75}},
        {{1, 6, 75}, {1, 2, 17}},
        {{1, 3, 30}},
        {{1, 7, 65}},
        {{1, 9, 121}},
        {{1, 6, 48}, {1, 9, 134}},
        {{1, 6, 90}},
        {{1, 9, 84}},
        {{1, 9, 113}, {1, 6, 67}},
        {{1, 8, 0}},
    };
    enum { LENGTH = sizeof choices / sizeof *choices };
    rbc_text table = chain_table(LENGTH, choices);
    rbc_catalog *catalog = catalog_from("stubborn.csv", rbc_text_string(&table));
    rbc_task task = task_for((rbc_wide[LENGTH]){_i});
    task.gap = 1;
    task.max_steps = 3000;
    rbc_answer answer = {.counts = (int64_t[MOST_COMPONENTS]){0}};
    ck_assert_int_eq(rbc_search_once(RBC_METHOD_EXACT, &catalog->model, &task, &answer, NULL),
                     RBC_OK);
    ck_assert(rbc_outcome_has_counts(answer.outcome));
    rbc_catalog_free(catalog);
    rbc_text_clear(&table);
}
END_TEST

/* The fractions of the cycle never run out, so a search must not wait for a whole point before it
 * looks at the setup. The packs of `a` repeat their remainders after 55. */
START_TEST(a_free_cycle_does_not_hide_a_rule)
{
    rbc_text table = {0};
    rbc_text_add(&table, "name,price,p,q,r,s,pack,setup\na,0,1,-1,,,24,\nb,0,,3,-3,,,530019201070\n"
                         "c,0,,,2,-1000,,\nd,0,-1,,,500,55,\nshop,9,,,,1,,\n");
    int fewest = INT32_MAX;
    for (int a = 24; a <= 24 * 55; a += 24) {
        int b = a / 3 + 1, c = (3 * b + 1) / 2, d = (a - 5) / 55 * 55;
        int shop = 2 + 1000 * c - 500 * d;
        fewest = shop < fewest ? shop : fewest;
    }
    expect_proof(&table, (rbc_wide[]){5, 1, 0, 2}, 530019201070 + 9 * (rbc_wide)fewest);
}
END_TEST

/* The first three rows depend only on a - c and b - c, and leave those a triangle with no whole
 * point. Nothing bounds c. */
START_TEST(unrelated_components_do_not_hide_an_empty_tube)
{
    rbc_text table = {0};
    rbc_text_add(&table, "name,price,p,q,r,other\na,0,3,-2,-1,\nb,0,1,1,-2,\nc,0,-4,1,3,\n");
    for (int j = 1; j < MOST_COMPONENTS - 3; j++)
        rbc_text_print(&table, "other%d,%d,,,,%d\n", j, j + 1, j);
    expect_proof(&table, (rbc_wide[]){1, -1, -1, 0}, NO_CONFIGURATION);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("stubborn");
    TCase *cases = tcase_create("stubborn");
    tcase_add_loop_test(cases, many_offers_of_a_few_sizes_make_an_exact_total, 0, 20);
    tcase_add_loop_test(cases, a_chain_with_choices_reaches_trillions, 1, 30);
    tcase_add_loop_test(cases, a_chain_with_slivers_has_a_first_configuration, 1, 4);
    tcase_add_test(cases, a_free_cycle_does_not_hide_a_rule);
    tcase_add_test(cases, unrelated_components_do_not_hide_an_empty_tube);
    suite_add_tcase(suite, cases);
    return suite;
}
