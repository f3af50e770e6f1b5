#include "cases/ranking/aggregation.h"
#include "tests/support/suite.h"

enum { C = RBC_CALIBRATION };

static void expect_ranks(rbc_ranking ranking, rbc_label_space space, const double *expected)
{
    float ranks[8];
    rbc_ranking_spread(&ranking, space, ranks);
    for (int slot = 0; slot < rbc_label_slots(space); slot++) {
        ck_assert_double_eq_tol(ranks[slot], expected[slot], 1e-5);
        ck_assert(rbc_ranking_rank(&ranking, rbc_slot_label(space, slot)) == ranks[slot]);
    }
}

START_TEST(tied_labels_share_their_mean_position)
{
    rbc_label_space space = {4, 0};
    rbc_ranked entries[] = {{0, 7}, {1, -2}, {2, 7}, {3, 9}};
    expect_ranks(rbc_ranking_from_levels(entries, 4, space, RBC_UNLISTED_UNKNOWN), space,
                 (double[]){2.5, 1, 2.5, 4});
}
END_TEST

START_TEST(unlisted_labels_go_where_they_are_told)
{
    static const double expected[][6] = {
        [RBC_UNLISTED_UNKNOWN] = {5.25, 3.5, 3.5, 1.75, 3.5, 3.5},
        [RBC_UNLISTED_NEUTRAL] = {6, 3.5, 3.5, 1, 3.5, 3.5},
        [RBC_UNLISTED_BEHIND] = {6, 4, 4, 1, 4, 2},
    };
    rbc_label_space space = {5, 1};
    rbc_ranked entries[] = {{0, 2}, {C, 1}, {3, 0}};
    rbc_ranking ranking = rbc_ranking_from_levels(entries, 3, space, _i);
    expect_ranks(ranking, space, expected[_i]);
    ck_assert_int_eq(rbc_ranking_acceptable(&ranking), 1);
}
END_TEST

START_TEST(a_repeated_neutral_label_widens_the_gap)
{
    rbc_label_space space = {2, 3};
    rbc_ranked entries[] = {{0, 0}, {C, 1}, {1, 2}};
    expect_ranks(rbc_ranking_from_levels(entries, 3, space, RBC_UNLISTED_BEHIND), space,
                 (double[]){1, 5, 3});
}
END_TEST

/* Section 2.2 of the paper: 1>2>3 half of the time, 3>2>1 at 0.3 and 2>1>3 at 0.2. */
static const rbc_ranked orders[][3] = {
    {{0, 1}, {1, 2}, {2, 3}}, {{2, 1}, {1, 2}, {0, 3}}, {{1, 1}, {0, 2}, {2, 3}}};
static const rbc_ranking rankings[] = {{orders[0], 3, 2}, {orders[1], 3, 2}, {orders[2], 3, 2}};
static const rbc_neighbour drawn[] = {{0, 1}, {0, 1}, {0, 1}, {0, 1}, {0, 1},
                                      {1, 1}, {1, 1}, {1, 1}, {2, 1}, {2, 1}};

START_TEST(borda_uses_whole_rankings_and_plurality_only_their_tops)
{
    rbc_label_space space = {3, 0};
    rbc_tally *tally = rbc_tally_new(space);
    rbc_voters voters = {rankings, drawn, 10, RBC_EQUAL_WEIGHTS};
    expect_ranks(rbc_borda(tally, &voters), space, (double[]){1.8, 1.8, 2.4});
    expect_ranks(rbc_plurality(tally, &voters), space, (double[]){0.5, 0.8, 0.7});
    rbc_tally_destroy(tally);
}
END_TEST

START_TEST(nearer_cases_weigh_more_and_an_exact_match_decides)
{
    rbc_label_space space = {3, 0};
    rbc_tally *tally = rbc_tally_new(space);
    rbc_neighbour nearest[] = {{1, 1}, {0, 9}};
    rbc_voters voters = {rankings, nearest, 2, RBC_DISTANCE_WEIGHTS};
    expect_ranks(rbc_borda(tally, &voters), space, (double[]){2.5, 2, 1.5});
    nearest[0].squared_distance = 0;
    expect_ranks(rbc_borda(tally, &voters), space, (double[]){3, 2, 1});
    rbc_tally_destroy(tally);
}
END_TEST

START_TEST(sparse_rankings_aggregate_as_their_spread_ranks_do)
{
    rbc_label_space space = {5, 1};
    rbc_ranked first[] = {{3, 0}, {C, 1}, {0, 2}};
    rbc_ranked second[] = {{1, 0}, {3, 1}, {C, 2}};
    rbc_ranking both[] = {rbc_ranking_from_levels(first, 3, space, RBC_UNLISTED_BEHIND),
                          rbc_ranking_from_levels(second, 3, space, RBC_UNLISTED_BEHIND)};
    rbc_tally *tally = rbc_tally_new(space);
    rbc_voters voters = {both, (rbc_neighbour[]){{0, 1}, {1, 2}}, 2, RBC_EQUAL_WEIGHTS};
    rbc_ranking mean = rbc_borda(tally, &voters);
    expect_ranks(mean, space, (double[]){5.5, 2.5, 4.5, 1.5, 4.5, 2.5});
    ck_assert_int_eq(mean.count, 4);
    ck_assert_int_eq(rbc_ranking_acceptable(&mean), 2);
    rbc_tally_destroy(tally);
}
END_TEST

START_TEST(disagreement_is_one_minus_the_mean_correlation)
{
    rbc_tally *tally = rbc_tally_new((rbc_label_space){3, 0});
    static const struct {
        rbc_neighbour pair[2];
        double expected;
    } examples[] = {{{{0, 1}, {0, 1}}, 0}, {{{0, 1}, {2, 1}}, 0.25}, {{{0, 1}, {1, 1}}, 1}};
    rbc_voters voters = {rankings, examples[_i].pair, 2, RBC_EQUAL_WEIGHTS};
    ck_assert_double_eq_tol(rbc_disagreement(tally, &voters), examples[_i].expected, 1e-6);
    rbc_tally_destroy(tally);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("ranking");
    TCase *cases = tcase_create("ranking");
    tcase_add_test(cases, tied_labels_share_their_mean_position);
    tcase_add_loop_test(cases, unlisted_labels_go_where_they_are_told, 0, 3);
    tcase_add_test(cases, a_repeated_neutral_label_widens_the_gap);
    tcase_add_test(cases, borda_uses_whole_rankings_and_plurality_only_their_tops);
    tcase_add_test(cases, nearer_cases_weigh_more_and_an_exact_match_decides);
    tcase_add_test(cases, sparse_rankings_aggregate_as_their_spread_ranks_do);
    tcase_add_loop_test(cases, disagreement_is_one_minus_the_mean_correlation, 0, 3);
    suite_add_tcase(suite, cases);
    return suite;
}
