/* Small versions of the two experiments, against the published figures. */
#include "engine/experiments/active_table.h"
#include "engine/experiments/cblr_table.h"
#include "rbc/base/mean.h"
#include "tests/support/suite.h"

START_TEST(a_cell_of_the_cblr_table_is_near_the_papers)
{
    rbc_cblr_cell cell = {10, 5, RBC_CBLR_TABLE_EXAMPLES};
    rbc_mean position[2] = {0}, spearman[2] = {0};
    for (int run = 0; run < 10; run++) {
        rbc_cblr_accuracy results[2];
        ck_assert_int_eq(rbc_cblr_table_run(cell, rbc_random_stream(1, run), NULL, results, NULL),
                         RBC_OK);
        for (int l = 0; l < 2; l++) {
            rbc_mean_add(&position[l], results[l].position);
            rbc_mean_add(&spearman[l], results[l].spearman);
        }
    }
    for (int l = 0; l < 2; l++) {
        rbc_cblr_accuracy published = rbc_cblr_table_published(cell, l);
        ck_assert_double_eq_tol(position[l].mean, published.position, 0.03);
        ck_assert_double_eq_tol(spearman[l].mean, published.spearman, l == 0 ? 0.03 : 0.08);
    }
}
END_TEST

/* At 20 examples. Runs vary by about 0.08, so a mean of 16 has a standard error of 0.02. */
START_TEST(the_start_of_the_active_table_is_near_the_papers)
{
    rbc_active_study study = {.setting = _i, .labels = 10, .points = 2};
    rbc_mean on_orderings[RBC_ACTIVE_STRATEGIES] = {0}, spearman[RBC_ACTIVE_STRATEGIES] = {0};
    for (int run = 0; run < 16; run++) {
        rbc_active_curves curves;
        ck_assert_int_eq(
            rbc_active_table_run(&study, rbc_random_stream(1, run), NULL, &curves, NULL), RBC_OK);
        for (int s = 0; s < RBC_ACTIVE_STRATEGIES; s++) {
            rbc_mean_add(&on_orderings[s], curves.at[s][1].on_orderings);
            rbc_mean_add(&spearman[s], curves.at[s][1].spearman);
            ck_assert(curves.at[s][0].spearman == curves.at[s - s % 2][0].spearman);
        }
    }
    for (int s = 0; s < RBC_ACTIVE_STRATEGIES; s++)
        ck_assert_double_eq_tol(on_orderings[s].mean, rbc_active_table_published(&study, s, 1),
                                0.06);

    double gains = 0, published_gains = 0;
    for (int random = 0, active = 1; active < RBC_ACTIVE_STRATEGIES; random += 2, active += 2) {
        double gain = on_orderings[active].mean - on_orderings[random].mean;
        double published = rbc_active_table_published(&study, active, 1) -
                           rbc_active_table_published(&study, random, 1);
        ck_assert_double_gt(gain, 0);
        ck_assert_double_gt(spearman[active].mean, spearman[random].mean);
        ck_assert_double_eq_tol(gain, published, 0.05);
        gains += gain;
        published_gains += published;
    }
    ck_assert_double_gt(gains, published_gains / 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("ranking tables");
    TCase *cases = tcase_create("ranking tables");
    tcase_add_test(cases, a_cell_of_the_cblr_table_is_near_the_papers);
    tcase_add_loop_test(cases, the_start_of_the_active_table_is_near_the_papers, 0, 2);
    suite_add_tcase(suite, cases);
    return suite;
}
