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

START_TEST(the_start_of_the_active_table_is_near_the_papers)
{
    rbc_active_study study = {.setting = _i, .labels = 10, .points = 2};
    rbc_mean at_twenty[RBC_ACTIVE_STRATEGIES] = {0};
    for (int run = 0; run < 6; run++) {
        rbc_active_curves curves;
        ck_assert_int_eq(
            rbc_active_table_run(&study, rbc_random_stream(1, run), NULL, &curves, NULL), RBC_OK);
        for (int s = 0; s < RBC_ACTIVE_STRATEGIES; s++) {
            rbc_mean_add(&at_twenty[s], curves.at[s][1].on_orderings);
            ck_assert(curves.at[s][0].spearman == curves.at[s - s % 2][0].spearman);
        }
    }
    /* Runs vary by about 0.09 here, so this is some three standard errors. */
    for (int s = 0; s < RBC_ACTIVE_STRATEGIES; s++)
        ck_assert_double_eq_tol(at_twenty[s].mean, rbc_active_table_published(&study, s, 1), 0.11);
    if (study.setting == RBC_MINMAX_SETTING) /* the paper's largest gain, that of pw */
        ck_assert_double_gt(at_twenty[3].mean, at_twenty[2].mean + 0.05);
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
