#include "cases/learn/active_selection.h"
#include "cases/learn/evaluation.h"
#include "cases/learn/svm.h"
#include "cases/learn/tuning.h"
#include "engine/experiments/synthetic_agents.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

enum { LEARNERS = 6, LABELS = 4, STATES = 3 };
static const rbc_learner *const learners[LEARNERS] = {&rbc_cblr_learner,   &rbc_cc_learner,
                                                      &rbc_pw_learner,     &rbc_ppw_learner,
                                                      &rbc_forest_learner, &rbc_vote_learner};

/* Each label is best in one quarter of the plane, and the ranking turns with the angle. */
static rbc_examples compass(int count, int neutral, uint64_t seed)
{
    rbc_examples examples;
    rbc_random random = {seed};
    ck_assert_int_eq(
        rbc_examples_init(&examples, (rbc_label_space){LABELS, neutral}, count, 2, NULL), RBC_OK);
    for (int row = 0; row < count; row++) {
        double *x = rbc_example_features(&examples, row);
        x[0] = 2 * rbc_random_unit(&random) - 1;
        x[1] = 2 * rbc_random_unit(&random) - 1;
        double levels[] = {x[0], x[1], -x[0], -x[1], 0};
        rbc_preferences_from_levels(rbc_example_preferences(&examples, row), levels,
                                    rbc_label_slots(examples.space));
    }
    ck_assert_int_eq(rbc_examples_rank(&examples, NULL), RBC_OK);
    return examples;
}

static float *tuned_scores(const rbc_examples *training, rbc_learning settings,
                           const rbc_examples *tests)
{
    float *scores;
    ck_assert_int_eq(rbc_tune(rbc_all_examples(training), &settings, NULL), RBC_OK);
    ck_assert_int_eq(rbc_train_and_predict(rbc_all_examples(training), &settings,
                                           rbc_all_examples(tests), &scores, NULL),
                     RBC_OK);
    return scores;
}

/* Large penalties would take most of the time, so cc tunes all but its penalty. */
static rbc_learning quick_settings(const rbc_learner *learner)
{
    rbc_learning settings = rbc_learning_defaults(learner);
    if (learner == &rbc_cc_learner)
        settings.open &= ~RBC_SETS_PENALTY;
    return settings;
}

/* Clears both sets. */
static double tuned_tau(rbc_examples training, const rbc_learner *learner, rbc_examples tests)
{
    float *scores = tuned_scores(&training, quick_settings(learner), &tests);
    rbc_mean measures[RBC_MEASURES] = {0};
    rbc_measure_sample(rbc_all_examples(&tests), scores, measures);
    free(scores);
    rbc_examples_clear(&training);
    rbc_examples_clear(&tests);
    return measures[RBC_KENDALL].mean;
}

START_TEST(learners_find_a_simple_rule_with_and_without_calibration)
{
    int neutral = _i / LEARNERS * 2;
    const rbc_learner *learner = learners[_i % LEARNERS];
    double tau = tuned_tau(compass(100, neutral, 1), learner, compass(200, neutral, 2));
    ck_assert_double_gt(tau, learner == &rbc_vote_learner ? 0.6 : 0.85);
}
END_TEST

START_TEST(learners_learn_from_single_pairs)
{
    rbc_examples training = compass(300, 0, 1);
    for (int row = 0; row < training.count; row++) {
        rbc_preferences p = rbc_example_preferences(&training, row);
        int a = row % LABELS, b = (a + 1 + row / LABELS % 3) % LABELS;
        bool ahead = rbc_preference(p, a, b) > 0;
        memset(p.at_least, 0, rbc_preferences_size(LABELS));
        rbc_preferences_add(p, ahead ? a : b, ahead ? b : a, false);
    }
    rbc_examples_rank(&training, NULL);
    ck_assert_double_gt(tuned_tau(training, learners[_i], compass(200, 0, 2)), 0.7);
}
END_TEST

static rbc_examples with_only_a_best_label(rbc_examples examples)
{
    for (int row = 0; row < examples.count; row++) {
        double levels[LABELS] = {0};
        levels[examples.rankings[row].entries[0].label] = -1;
        rbc_preferences_from_levels(rbc_example_preferences(&examples, row), levels, LABELS);
    }
    rbc_examples_rank(&examples, NULL);
    return examples;
}

START_TEST(learners_predict_ties_where_the_examples_have_them)
{
    double tau = tuned_tau(with_only_a_best_label(compass(120, 0, 1)), learners[_i],
                           with_only_a_best_label(compass(200, 0, 2)));
    ck_assert_double_gt(tau, sqrt(0.5)); /* the most that a strict ranking can reach */
}
END_TEST

static rbc_examples in_odd_units(rbc_examples examples)
{
    for (int row = 0; row < examples.count; row++) {
        double *x = rbc_example_features(&examples, row);
        x[0] = row % 25 ? 1.7e12 + 1000 * x[0] : NAN;
        x[1] *= 1e-9;
    }
    return examples;
}

START_TEST(units_and_a_few_missing_values_do_little_harm)
{
    ck_assert_double_gt(
        tuned_tau(in_odd_units(compass(100, 0, 1)), learners[_i], in_odd_units(compass(200, 0, 2))),
        0.8);
}
END_TEST

START_TEST(the_thread_count_changes_no_bit_of_the_result)
{
    rbc_examples examples = compass(60, 1, 1);
    rbc_examples tests = compass(50, 1, 2);
    rbc_learning settings = quick_settings(learners[_i]);
    float *alone = tuned_scores(&examples, settings, &tests);
    settings.threads = 7;
    float *together = tuned_scores(&examples, settings, &tests);
    ck_assert_mem_eq(alone, together, sizeof(float[50][LABELS + 1]));
    free(alone);
    free(together);
    rbc_examples_clear(&examples);
    rbc_examples_clear(&tests);
}
END_TEST

START_TEST(cross_validation_finds_nothing_in_noise)
{
    rbc_examples examples = compass(120, 0, 1);
    rbc_random random = {99};
    for (int i = 0; i < 2 * examples.count; i++)
        examples.features[i] = rbc_random_unit(&random);
    rbc_learning settings = quick_settings(learners[_i]);
    rbc_evaluation evaluation = {0};
    for (int fold = 0; fold < 2; fold++)
        ck_assert_int_eq(rbc_evaluate_fold(&examples, &settings, 2, fold, &evaluation, NULL),
                         RBC_OK);
    ck_assert(evaluation.measures[RBC_KENDALL].count == examples.count);
    ck_assert_double_lt(fabs(evaluation.measures[RBC_KENDALL].mean), 0.2);
    rbc_examples_clear(&examples);
}
END_TEST

START_TEST(a_single_example_is_repeated)
{
    rbc_examples one = compass(1, 0, 1);
    rbc_examples tests = compass(1, 0, 2);
    float *scores = tuned_scores(&one, rbc_learning_defaults(learners[_i]), &tests);
    rbc_concordance pairs = rbc_concordance_of(rbc_example_preferences(&one, 0), one.space, scores);
    ck_assert_int_eq(pairs.balance, 6);
    free(scores);
    rbc_examples_clear(&one);
    rbc_examples_clear(&tests);
}
END_TEST

/* The paper's definition: each constraint is a point with the example's features in one label's
 * block and their negatives in another's, and is given to libsvm twice, once negated. */
static void train_on_expansion(const rbc_examples *examples, const rbc_learning *settings,
                               double *w)
{
    enum { WIDE = LABELS * STATES };
    int count = 2 * examples->count * (LABELS - 1);
    float *points = calloc(count, sizeof(float[WIDE]));
    signed char *classes = calloc(count, 1);
    for (int i = 0; i < count; i++) {
        int row = i / 2 / (LABELS - 1);
        const rbc_ranked *pair = &examples->rankings[row].entries[i / 2 % (LABELS - 1)];
        classes[i] = i % 2 ? -1 : 1;
        for (int d = 0; d < STATES; d++) {
            float x = (float)(classes[i] * rbc_example_features(examples, row)[d]);
            points[i * WIDE + pair[0].label * STATES + d] = x;
            points[i * WIDE + pair[1].label * STATES + d] = -x;
        }
    }
    rbc_svm_points *copy = rbc_svm_copy(
        &(rbc_training){.count = count, .dimensions = WIDE, .points = points}, settings);
    rbc_svm_task task = {classes, settings->penalty, calloc(count, sizeof(double)), 0};
    ck_assert_int_eq(rbc_svm_train(copy, &task, NULL, NULL), RBC_OK);
    for (int i = 0; i < count * WIDE; i++)
        w[i % WIDE] += task.weights[i / WIDE] * points[i];
    rbc_svm_points_destroy(copy);
    free(task.weights);
    free(classes);
    free(points);
}

START_TEST(the_meta_kernel_gives_what_libsvm_finds_on_the_expanded_examples)
{
    rbc_examples examples;
    rbc_decision_problem problem = {RBC_EXPECTED_UTILITY_UNIT_LENGTH, LABELS, STATES, 30};
    ck_assert_int_eq(rbc_draw_decisions(problem, &(rbc_random){_i}, &examples, NULL), RBC_OK);
    rbc_learning settings = rbc_learning_defaults(&rbc_cc_learner);
    settings.open = 0;
    settings.scale = RBC_SCALE_NONE;
    settings.kernel = RBC_KERNEL_LINEAR;
    settings.as_published = true;
    settings.penalty = pow(10, _i % 3);
    double w[LABELS * STATES] = {0};
    train_on_expansion(&examples, &settings, w);
    float *scores = tuned_scores(&examples, settings, &examples);
    for (int i = 0; i < examples.count * LABELS; i++) {
        double utility = 0;
        for (int d = 0; d < STATES; d++)
            utility += w[i % LABELS * STATES + d] * rbc_example_features(&examples, i / LABELS)[d];
        ck_assert_double_eq_tol(-scores[i], utility, 0.05 + 0.02 * fabs(utility));
    }
    free(scores);
    rbc_examples_clear(&examples);
}
END_TEST

START_TEST(platts_sigmoid_recovers_the_odds_that_drew_the_classes)
{
    enum { COUNT = 20000 };
    static double outputs[COUNT];
    static signed char classes[COUNT];
    rbc_random random = {1};
    for (int i = 0; i < COUNT; i++) {
        outputs[i] = 4 * rbc_random_unit(&random) - 2;
        classes[i] = rbc_random_unit(&random) < 1 / (1 + exp(0.5 - 2 * outputs[i])) ? 1 : -1;
    }
    rbc_sigmoid fitted = rbc_sigmoid_fit(outputs, classes, COUNT);
    ck_assert_double_eq_tol(fitted.slope, 2, 0.1);
    ck_assert_double_eq_tol(fitted.offset, -0.5, 0.1);
}
END_TEST

/* The features say nothing, and earlier labels tend to be better. */
static rbc_examples noisy_trend(int count, uint64_t seed)
{
    rbc_examples examples = compass(count, 0, seed);
    rbc_random random = {seed + 100};
    for (int row = 0; row < count; row++) {
        double levels[LABELS];
        for (int label = 0; label < LABELS; label++)
            levels[label] = label + 6 * rbc_random_unit(&random);
        rbc_preferences_from_levels(rbc_example_preferences(&examples, row), levels, LABELS);
    }
    rbc_examples_rank(&examples, NULL);
    return examples;
}

START_TEST(soft_votes_discount_an_svm_that_has_learnt_noise)
{
    rbc_examples training = noisy_trend(400, 1);
    rbc_examples tests = noisy_trend(500, 2);
    rbc_learning settings = rbc_learning_defaults(&rbc_ppw_learner);
    settings.open = 0;
    settings.gamma = 50;
    settings.penalty = 10;
    float *scores = tuned_scores(&training, settings, &tests);
    int ours = 0, best = 0;
    for (int row = 0; row < tests.count; row++) {
        rbc_preferences truth = rbc_example_preferences(&tests, row);
        ours += rbc_concordance_of(truth, tests.space, &scores[row * LABELS]).balance;
        best += rbc_concordance_of(truth, tests.space, (float[]){0, 1, 2, 3}).balance;
    }
    ck_assert_double_gt(ours, 0.9 * best);
    free(scores);
    rbc_examples_clear(&training);
    rbc_examples_clear(&tests);
}
END_TEST

START_TEST(selection_prefers_a_boundary_and_puts_off_repeats)
{
    rbc_examples training = compass(300, 0, 1);
    rbc_examples pool = compass(4, 0, 2);
    const double features[] = {0.85, 0.4, 0, 0, 0, 0, -0.4, 0.85};
    memcpy(pool.features, features, sizeof features);
    rbc_learning settings = quick_settings(learners[_i]);
    rbc_ranker *ranker;
    ck_assert_int_eq(rbc_ranker_train(rbc_all_examples(&training), &settings, &ranker, NULL),
                     RBC_OK);
    rbc_choice choices[4];
    ck_assert_int_eq(rbc_select_examples(ranker, rbc_all_examples(&pool), 4, choices, NULL),
                     RBC_OK);
    ck_assert_int_eq(choices[0].place, 1);
    ck_assert_int_eq(choices[3].place, 2);
    rbc_ranker_destroy(ranker);
    rbc_examples_clear(&training);
    rbc_examples_clear(&pool);
}
END_TEST

static void count_steps(const void *context, int trial, rbc_learning_step step)
{
    int *const *largest = context; /* the count of a step, in training and in tuning */
    ck_assert(step.index >= 0 && step.index < step.count);
    if (strcmp(step.unit, "query") != 0 && step.count > (*largest)[trial > 0])
        (*largest)[trial > 0] = step.count;
}

/* Also finds the largest counts that progress reports, and clears the examples. */
static double watched_tau(rbc_examples *examples, rbc_learning settings, int *largest)
{
    settings.progress = count_steps;
    settings.progress_context = &largest;
    rbc_evaluation evaluation = {0};
    ck_assert_int_eq(rbc_evaluate_fold(examples, &settings, 2, 0, &evaluation, NULL), RBC_OK);
    rbc_examples_clear(examples);
    return evaluation.measures[RBC_KENDALL].mean;
}

START_TEST(tuning_reports_its_progress)
{
    rbc_examples examples = compass(20, 0, 1);
    int largest[2] = {0};
    watched_tau(&examples, quick_settings(learners[_i]), largest);
    ck_assert_int_gt(largest[1], 0);
}
END_TEST

START_TEST(many_pairs_are_tuned_on_some_and_all_are_trained)
{
    rbc_examples examples;
    rbc_decision_problem problem = {RBC_EXPECTED_UTILITY_UNIT_LENGTH, 30, STATES, 50};
    ck_assert_int_eq(rbc_draw_decisions(problem, &(rbc_random){1}, &examples, NULL), RBC_OK);
    int largest[2] = {0};
    ck_assert_double_gt(watched_tau(&examples, rbc_learning_defaults(&rbc_pw_learner), largest),
                        0.85);
    ck_assert_int_eq(largest[0], 30 * 29 / 2);
    ck_assert_int_eq(largest[1], 16 * 15 / 2);
}
END_TEST

START_TEST(a_deadline_stops_every_learner)
{
    rbc_examples examples = compass(20, 0, 1);
    rbc_learning settings = quick_settings(learners[_i]);
    settings.limits = &(rbc_limits){.deadline = 0};
    ck_assert_int_ne(rbc_evaluate_fold(&examples, &settings, 2, 0, &(rbc_evaluation){0}, NULL),
                     RBC_OK);
    rbc_examples_clear(&examples);
}
END_TEST

Suite *test_suite(void)
{
    enum { BUT_VOTE = LEARNERS - 1 }; /* which sees only the best label */
    Suite *suite = suite_create("learners");
    TCase *cases = tcase_create("learners");
    tcase_add_loop_test(cases, learners_find_a_simple_rule_with_and_without_calibration, 0,
                        2 * LEARNERS - 1);
    tcase_add_loop_test(cases, learners_learn_from_single_pairs, 0, BUT_VOTE);
    tcase_add_loop_test(cases, learners_predict_ties_where_the_examples_have_them, 0, LEARNERS);
    tcase_add_loop_test(cases, units_and_a_few_missing_values_do_little_harm, 0, BUT_VOTE);
    tcase_add_loop_test(cases, the_thread_count_changes_no_bit_of_the_result, 0, LEARNERS);
    tcase_add_loop_test(cases, cross_validation_finds_nothing_in_noise, 0, LEARNERS);
    tcase_add_loop_test(cases, a_single_example_is_repeated, 0, BUT_VOTE);
    tcase_add_loop_test(cases, the_meta_kernel_gives_what_libsvm_finds_on_the_expanded_examples, 0,
                        9);
    tcase_add_test(cases, platts_sigmoid_recovers_the_odds_that_drew_the_classes);
    tcase_add_test(cases, soft_votes_discount_an_svm_that_has_learnt_noise);
    tcase_add_loop_test(cases, selection_prefers_a_boundary_and_puts_off_repeats, 0, LEARNERS);
    tcase_add_loop_test(cases, tuning_reports_its_progress, 0, LEARNERS);
    tcase_add_test(cases, many_pairs_are_tuned_on_some_and_all_are_trained);
    tcase_add_loop_test(cases, a_deadline_stops_every_learner, 0, LEARNERS);
    suite_add_tcase(suite, cases);
    return suite;
}
