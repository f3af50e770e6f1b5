#include "cases/io/notation.h"
#include "cases/ranking/examples.h"
#include "tests/support/suite.h"

#include <math.h>

enum { MOST = 40 };
static bool matrix[(MOST + 1) * (MOST + 1)];

static rbc_preferences blank(int labels)
{
    memset(matrix, 0, sizeof matrix);
    return (rbc_preferences){labels + 1, matrix};
}

/* The labels are called 1, 2, ... */
static rbc_preferences parsed(const char *text, int labels)
{
    rbc_names names = {0};
    for (int i = 0; i < labels; i++)
        rbc_labels_add(&names, (char[]){(char)('1' + i), '\0'}, NULL);
    rbc_preferences p = blank(labels);
    ck_assert_int_eq(rbc_preferences_parse(text, &names, p, NULL), RBC_OK);
    rbc_names_clear(&names);
    return p;
}

static void mean_ranks(rbc_preferences p, rbc_label_space space, float *ranks)
{
    rbc_ranked entries[MOST + 1];
    rbc_ranking ranking;
    ck_assert_int_eq(rbc_preferences_ranking(p, space, entries, &ranking, NULL), RBC_OK);
    rbc_ranking_spread(&ranking, space, ranks);
}

START_TEST(the_papers_example_combines_absolute_and_relative_preferences)
{
    rbc_preferences p = parsed("2>* | 4>* | *>1 | *>6 | 4>2 | 1~6", 6);
    ck_assert_int_eq(rbc_preference(p, 3, 5), 1);
    ck_assert(rbc_is_tie(p, 0, 5));
    ck_assert(!rbc_is_known(p, 2));
    float ranks[7];
    mean_ranks(p, (rbc_label_space){6, 1}, ranks);
    /* Five known positions, stretched over seven. */
    const double expected[] = {6, 8 / 3.0, 4, 4 / 3.0, 4, 6, 4};
    for (int slot = 0; slot < 7; slot++)
        ck_assert_double_eq_tol(ranks[slot], expected[slot], 1e-5);
}
END_TEST

/* Tries every order of the positions; those from `labels` on are the calibration label's. */
typedef struct {
    rbc_preferences p;
    int labels, size;
    int order[8];
    double extensions, sums[8];
} enumeration;

static void extend(enumeration *e, int placed, unsigned used)
{
    if (placed == e->size) {
        e->extensions++;
        for (int i = 0; i < placed; i++)
            e->sums[e->order[i]] += i + 1;
        return;
    }
    for (int item = 0; item < e->size; item++) {
        int slot = item < e->labels ? item : e->labels;
        bool fits = !(used >> item & 1);
        for (int i = 0; fits && i < placed; i++)
            fits = rbc_preference(e->p, slot, e->order[i]) <= 0;
        e->order[placed] = slot;
        if (fits)
            extend(e, placed + 1, used | 1U << item);
    }
}

START_TEST(ranks_are_the_means_over_all_extensions)
{
    rbc_random random = {_i};
    rbc_label_space space = {5, _i % 3};
    int slots = rbc_label_slots(space);
    rbc_preferences p = blank(5);
    for (int i = 0; i <= _i % 7; i++) {
        int a = (int)rbc_random_between(&random, 0, slots - 1);
        int b = (int)rbc_random_between(&random, 0, slots - 1);
        rbc_preferences_add(p, a, b, rbc_random_unit(&random) < 0.2);
    }
    enumeration e = {.p = p, .labels = 5, .size = 5 + space.neutral};
    extend(&e, 0, 0);
    float ranks[6];
    mean_ranks(p, space, ranks);
    for (int slot = 0; slot < slots; slot++)
        ck_assert_msg(
            fabs(ranks[slot] - e.sums[slot] / e.extensions / rbc_slot_width(space, slot)) < 1e-5,
            "seed %d, slot %d", _i, slot);
}
END_TEST

START_TEST(the_estimate_for_a_tangled_order_keeps_every_preference)
{
    rbc_random random = {1};
    rbc_preferences p = blank(MOST);
    for (int i = 0; i < 2 * MOST; i++) {
        int a = (int)rbc_random_between(&random, 0, MOST - 1);
        rbc_preferences_add(p, a, (int)rbc_random_between(&random, 0, MOST - 1), false);
    }
    float ranks[MOST];
    mean_ranks(p, (rbc_label_space){MOST, 0}, ranks);
    for (int a = 0; a < MOST; a++)
        for (int b = 0; b < MOST; b++)
            if (rbc_preference(p, a, b) > 0)
                ck_assert(ranks[a] < ranks[b]);
}
END_TEST

START_TEST(a_contradiction_is_refused_however_indirect)
{
    rbc_preferences p = parsed("1>2|2~3|3>4", 4);
    ck_assert(!rbc_preferences_add(p, 3, 0, false));
    ck_assert(!rbc_preferences_add(p, 0, 3, true));
    ck_assert(!rbc_preferences_add(p, 1, 2, false));
    ck_assert(rbc_preferences_add(p, 0, 3, false));
}
END_TEST

static const struct {
    const char *truth;
    rbc_label_space space;
    float scores[5];
    double expected[RBC_MEASURES];
} measured[] = {
    {"1>2>3>4", {4, 0}, {1, 2, 3, 4}, {1, 1, 0, 0}},
    {"1>2>3>4", {4, 0}, {4, 3, 2, 1}, {-1, -1, 8, 3}},
    {"1>2>3>4", {4, 0}, {7, 7, 7, 7}, {0, 0, 4, 1.5}},
    /* The correlations of these two are SciPy's. */
    {"3~4>2>1~5", {5, 0}, {1, 4, 7, 1, 0}, {-0.5892557, -0.6488857, 11, 1.5}},
    {"3~4>2>1~5", {5, 0}, {-1, -4, -7, -1, 0}, {0.5892557, 0.6488857, 5, 0}},
    /* Label 2 is unknown, so it does not matter where it is put. */
    {"3>1>4", {4, 0}, {1, 0, 2, 3}, {1 / 3.0, 0.5, 2, 1}},
    /* Label 2 is on the wrong side, which costs more with three neutral copies than with one. */
    {"1>2>*", {2, 1}, {1, 3, 2}, {1 / 3.0, 0.5, 2, 0}},
    {"1>2>*", {2, 3}, {1, 3, 2}, {1 / 7.0, 0.25, 6, 0}},
};

START_TEST(measures_match_worked_examples)
{
    rbc_label_space space = measured[_i].space;
    rbc_preferences p = parsed(measured[_i].truth, space.labels);
    rbc_ranked entries[6];
    rbc_ranking ranking;
    ck_assert_int_eq(rbc_preferences_ranking(p, space, entries, &ranking, NULL), RBC_OK);
    double values[RBC_MEASURES];
    rbc_measure_all(p, &ranking, space, measured[_i].scores, values);
    for (int m = 0; m < RBC_MEASURES; m++)
        ck_assert_double_eq_tol(values[m], measured[_i].expected[m], 1e-6);
}
END_TEST

START_TEST(close_scores_are_tied_but_never_across_the_calibration_label)
{
    float scores[] = {1, 1.2F, 1.5F, 3, 1.3F};
    rbc_tie_close_scores(scores, (rbc_label_space){4, 1}, 0.5);
    ck_assert(scores[0] == scores[1] && scores[1] < scores[4] && scores[4] < scores[2] &&
              scores[2] < scores[3]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("preferences");
    TCase *cases = tcase_create("preferences");
    tcase_add_test(cases, the_papers_example_combines_absolute_and_relative_preferences);
    tcase_add_loop_test(cases, ranks_are_the_means_over_all_extensions, 0, 126);
    tcase_add_test(cases, the_estimate_for_a_tangled_order_keeps_every_preference);
    tcase_add_test(cases, a_contradiction_is_refused_however_indirect);
    tcase_add_loop_test(cases, measures_match_worked_examples, 0,
                        sizeof measured / sizeof *measured);
    tcase_add_test(cases, close_scores_are_tied_but_never_across_the_calibration_label);
    suite_add_tcase(suite, cases);
    return suite;
}
