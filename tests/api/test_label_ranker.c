/* Label rankers on matrices, beside `rbc rank predict`. */
#include "tests/api/caller.h"

enum { TRAINING = 40, QUERIES = 600, ROWS = TRAINING + QUERIES, COLUMNS = 2, LABELS = 3 };

static const char *const learners[] = {"cblr", "vote", "cc", "pw", "ppw", "forest"};
static double features[ROWS * COLUMNS], positions[ROWS * LABELS], predicted[QUERIES * LABELS];
static const double *const queries = features + (size_t)TRAINING * COLUMNS;
static const double *const truth = positions + (size_t)TRAINING * LABELS;

/* The labels are ranked by x, y and a constant. */
static void make_data(void)
{
    for (size_t row = 0; row < ROWS; row++) {
        double merits[] = {(double)(row * 37 % 101), (double)(row * 53 % 97) + 0.25, 50.5};
        memcpy(&features[row * COLUMNS], merits, COLUMNS * sizeof *merits);
        for (size_t a = 0; a < LABELS; a++)
            positions[row * LABELS + a] =
                1 + (merits[(a + 1) % LABELS] > merits[a]) + (merits[(a + 2) % LABELS] > merits[a]);
    }
}

static void write_rows(const char *name, size_t first, size_t end)
{
    FILE *file = fopen(scratch(name), "w");
    ck_assert_ptr_nonnull(file);
    fputs("x,y,L1,L2,L3\n", file);
    for (size_t row = first; row < end; row++) {
        const double *x = &features[row * COLUMNS], *p = &positions[row * LABELS];
        fprintf(file, "%g,%g,%g,%g,%g\n", x[0], x[1], p[0], p[1], p[2]);
    }
    fclose(file);
}

static rbc_label_ranker *fit(const rbc_options *options)
{
    rbc_label_ranker *ranker;
    OK(rbc_label_ranker_fit(features, positions, TRAINING, COLUMNS, LABELS, options, &ranker,
                            &err));
    return ranker;
}

/* Reads lines such as L2>L1~L3. */
static void assert_predicts(const rbc_label_ranker *ranker, const char *lines)
{
    OK(rbc_label_ranker_predict(ranker, queries, predicted, QUERIES, COLUMNS, LABELS, NULL, &err));
    ck_assert_uint_eq(strlen(lines), (size_t)QUERIES * LABELS * 3);
    for (int k = 0, position = 1; k < QUERIES * LABELS; k++, lines += 3) {
        if (k % LABELS == 0 || lines[-1] == '>')
            position = k % LABELS + 1;
        ck_assert(predicted[k - k % LABELS + lines[1] - '1'] == position);
    }
}

START_TEST(predictions_are_those_of_the_command_and_of_the_tuned_options)
{
    write_rows("train.csv", 0, TRAINING);
    write_rows("queries.csv", TRAINING, ROWS);
    const char *lines =
        run_command("rbc rank predict $T/train.csv $T/queries.csv --learner %s", learners[_i]).out;
    rbc_options *options = OPTIONS("rank", "learner", learners[_i]);
    rbc_label_ranker *tuned = fit(options);
    assert_predicts(tuned, lines);
    const char *name, *value;
    for (size_t k = 0; (name = rbc_label_ranker_tuned(tuned, k, &value)); k++)
        OK(rbc_options_set(options, name, value, &err));
    rbc_label_ranker *again = fit(options);
    rbc_options_free(options);
    assert_predicts(again, lines);
    rbc_label_ranker_free(tuned);
    rbc_label_ranker_free(again);
}
END_TEST

START_TEST(the_score_is_kendalls_tau)
{
    rbc_options *options = OPTIONS("rank", "neighbours", "1");
    rbc_label_ranker *ranker = fit(options);
    OK(rbc_label_ranker_predict(ranker, queries, predicted, QUERIES, COLUMNS, LABELS, NULL, &err));
    double balance = 0, kendall;
    for (int k = 0; k < QUERIES * LABELS; k++) {
        int other = k - k % LABELS + (k + 1) % LABELS;
        balance += (predicted[k] < predicted[other]) == (truth[k] < truth[other]) ? 1 : -1;
    }
    OK(rbc_label_ranker_score(ranker, queries, truth, QUERIES, COLUMNS, LABELS, NULL, &kendall,
                              &err));
    ck_assert_double_eq_tol(kendall, balance / (QUERIES * LABELS), 1e-9);
    ck_assert(kendall > 0.7 && kendall < 1);
    rbc_label_ranker_free(ranker);
    rbc_options_free(options);
}
END_TEST

START_TEST(unknown_values_are_taken_and_empty_rankings_left_out)
{
    features[0] = positions[0] = NAN;
    positions[LABELS] = positions[LABELS + 1] = NAN;
    buffer notes;
    rbc_options *options = OPTIONS("rank", NULL);
    rbc_options_on_note(options, write_note, open_buffer(&notes));
    rbc_label_ranker *ranker = fit(options);
    close_buffer(&notes);
    assert_contains(notes.bytes, "left out: 1");
    double kendall;
    OK(rbc_label_ranker_score(ranker, features, positions, TRAINING, COLUMNS, LABELS, NULL,
                              &kendall, &err));
    ck_assert(kendall > 0.7);
    free(notes.bytes);
    rbc_label_ranker_free(ranker);
    rbc_options_free(options);
}
END_TEST

START_TEST(misuse_is_refused_and_work_can_be_stopped)
{
    rbc_label_ranker *ranker = fit(NULL), *none;
    rbc_options *options = OPTIONS("rank", "trees", "5");
    FAILS(
        rbc_label_ranker_fit(features, positions, TRAINING, COLUMNS, LABELS, options, &none, &err),
        RBC_ERR_INPUT, "no use for --trees");
    FAILS(rbc_label_ranker_fit(features, positions, 0, COLUMNS, LABELS, NULL, &none, &err),
          RBC_ERR_INPUT, "nothing to learn");
    FAILS(rbc_label_ranker_fit(features, positions, 2, COLUMNS, 501, NULL, &none, &err),
          RBC_ERR_RANGE, "labels");
    FAILS(rbc_label_ranker_fit(features, positions, SIZE_MAX, COLUMNS, LABELS, NULL, &none, &err),
          RBC_ERR_RANGE, "too many");
    FAILS(rbc_label_ranker_predict(ranker, queries, predicted, 1, 1, LABELS, NULL, &err),
          RBC_ERR_INPUT, "trained on 2");
    OK(rbc_options_set(options, "learner", "forest", &err));
    rbc_options_on_progress(options, stop_at_once, NULL);
    ck_assert_int_eq(
        rbc_label_ranker_fit(features, positions, TRAINING, COLUMNS, LABELS, options, &none, &err),
        RBC_STOPPED);
    ck_assert_ptr_null(none);
    ck_assert_int_eq(
        rbc_label_ranker_predict(ranker, queries, predicted, 1, COLUMNS, LABELS, options, &err),
        RBC_STOPPED);
    features[3] = INFINITY;
    FAILS(rbc_label_ranker_predict(ranker, features, predicted, 2, COLUMNS, LABELS, NULL, &err),
          RBC_ERR_INPUT, "row 2: feature 2");
    rbc_label_ranker_free(ranker);
    rbc_options_free(options);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("label_ranker");
    TCase *cases = tcase_create("label_ranker");
    tcase_set_timeout(cases, 120);
    tcase_add_checked_fixture(cases, make_data, NULL);
    tcase_add_loop_test(cases, predictions_are_those_of_the_command_and_of_the_tuned_options, 0,
                        LENGTH(learners));
    tcase_add_test(cases, the_score_is_kendalls_tau);
    tcase_add_test(cases, unknown_values_are_taken_and_empty_rankings_left_out);
    tcase_add_test(cases, misuse_is_refused_and_work_can_be_stopped);
    suite_add_tcase(suite, cases);
    return suite;
}
