#include "search/graph/deepening.h"
#include "search/graph/transpositions.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/random_problem.h"
#include "tests/support/suite.h"

static small_problem p;
static int64_t counts[SMALL];

static rbc_answer solve(rbc_task task)
{
    rbc_state *state;
    rbc_answer answer = {.counts = counts};
    ck_assert_int_eq(rbc_state_create(&p.model, &state, NULL), RBC_OK);
    ck_assert_int_eq(rbc_deepening_solve(state, &task, &answer, NULL), RBC_OK);
    rbc_state_destroy(state);
    return answer;
}

static void expect_none(const char *flaw, int seed)
{
    ck_assert_msg(!flaw, "seed %d: %s%s", seed, flaw, describe_problem(&p));
}

START_TEST(a_search_that_is_cut_short_says_nothing_untrue)
{
    for (int seed = 0; seed < 1500; seed++) {
        random_problem(&p, seed, rules_for_seed(seed));
        rbc_wide optimum = cheapest_by_enumeration(&p.model, p.need, p.box);
        rbc_task task = task_for(p.need);
        for (task.max_steps = 0; task.max_steps < 100; task.max_steps += task.max_steps + 1) {
            rbc_answer answer = solve(task);
            expect_none(untruth(&p.model, p.need, &answer, optimum), seed);
            ck_assert_int_le(answer.steps, task.max_steps);
        }
        task = task_for(p.need);
        task.gap = 0.25;
        rbc_answer answer = solve(task);
        expect_none(untruth(&p.model, p.need, &answer, optimum), seed);
        ck_assert(optimum == NO_CONFIGURATION || 4 * (answer.cost - answer.bound) <= answer.cost);
    }
}
END_TEST

START_TEST(a_budget_admits_its_own_amount_and_no_more)
{
    for (int seed = 0; seed < 500; seed++) {
        random_problem(&p, seed, rules_for_seed(seed));
        rbc_task task = task_for(p.need);
        task.budget = cheapest_by_enumeration(&p.model, p.need, p.box);
        rbc_answer answer = solve(task);
        expect_none(flaw_in_proof(&p.model, p.need, &answer, task.budget--), seed);
        ck_assert_int_eq(solve(task).outcome, RBC_INFEASIBLE);
    }
}
END_TEST

static bool rejects_two_in_three(void *context, const int64_t *candidate)
{
    (void)context;
    int64_t sum = 0;
    for (int j = 0; j < p.model.components; j++)
        sum += (j + 1) * candidate[j];
    return sum % 3 != 1;
}

static void keep_least_accepted(void *context, const int64_t *candidate, rbc_wide cost)
{
    rbc_wide *least = context;
    if (!rejects_two_in_three(NULL, candidate) && (*least == NO_CONFIGURATION || cost < *least))
        *least = cost;
}

START_TEST(the_answer_is_the_cheapest_that_a_callback_accepts)
{
    for (int seed = 0; seed < 1500; seed++) {
        random_problem(&p, seed, ALL_BOUNDED | (seed % 5 ? rules_for_seed(seed) : 0));
        rbc_wide optimum = NO_CONFIGURATION;
        enumerate(&p.model, p.need, p.box, keep_least_accepted, &optimum);
        rbc_task task = task_for(p.need);
        task.reject = rejects_two_in_three;
        rbc_answer answer = solve(task);
        expect_none(flaw_in_proof(&p.model, p.need, &answer, optimum), seed);
        ck_assert(answer.outcome == RBC_INFEASIBLE || !rejects_two_in_three(NULL, counts));
    }
}
END_TEST

/* One resource, and a component that provides a unit of it. */
static void single_provider(rbc_wide price, rbc_wide need)
{
    start_problem(&p, 1, 1);
    p.amounts[0][0] = 1;
    p.price[0] = price;
    p.need[0] = need;
    finish_problem(&p);
}

START_TEST(a_price_break_can_make_it_cheaper_to_buy_more)
{
    single_provider(10, 8);
    p.breaks[0][p.rules[0].break_count++] = (rbc_price_break){10, 7};
    finish_problem(&p);
    rbc_answer answer = solve(task_for(p.need));
    ck_assert(answer.outcome == RBC_OPTIMAL && answer.cost == 70 && counts[0] == 10);
}
END_TEST

/* The dear component's break is out of reach, and the free one's gains nothing. */
START_TEST(a_free_component_is_not_added_for_ever_in_hope_of_a_break)
{
    start_problem(&p, 2, 2);
    p.amounts[0][0] = p.amounts[1][0] = p.need[0] = p.price[1] = 1;
    p.amounts[1][1] = -1;
    p.need[1] = -1;
    p.min[1] = 1;
    for (int j = 0; j < 2; j++) {
        p.breaks[j][0] = (rbc_price_break){.from = 3, .price = 0};
        p.rules[j].break_count = 1;
    }
    finish_problem(&p);
    rbc_answer answer = solve(task_for(p.need));
    expect_none(flaw_in_proof(&p.model, p.need, &answer, 1), 0);
}
END_TEST

START_TEST(advice_is_recounted)
{
    single_provider(3, 5);
    rbc_task task = task_for(p.need);
    task.max_steps = 0;
    task.advice.start = (int64_t[]){4};
    ck_assert_int_eq(solve(task).outcome, RBC_UNKNOWN);
    task.advice.start = (int64_t[]){6};
    rbc_answer answer = solve(task);
    ck_assert(answer.outcome == RBC_FEASIBLE && answer.cost == 18 && answer.bound == 15);
}
END_TEST

START_TEST(a_count_beyond_the_depth_limit_ends_the_search_without_a_deadline)
{
    single_provider(_i, 1000000000);
    rbc_answer answer = solve(task_for(p.need));
    ck_assert(answer.outcome == RBC_UNKNOWN && answer.bound == _i * p.need[0]);
}
END_TEST

START_TEST(an_overflow_is_not_taken_for_infeasibility)
{
    single_provider(RBC_WIDE_MAX / 4, 100);
    ck_assert_int_eq(solve(task_for(p.need)).outcome, RBC_UNKNOWN);
}
END_TEST

static bool after_ten_calls(void *context)
{
    return ++*(int *)context > 10;
}

START_TEST(an_endless_lossy_loop_can_be_cancelled)
{
    start_problem(&p, 2, 2);
    p.amounts[0][0] = p.amounts[1][1] = 1;
    p.amounts[0][1] = p.amounts[1][0] = -2;
    p.need[0] = 1;
    finish_problem(&p);
    int calls = 0;
    rbc_task task = task_for(p.need);
    task.limits = (rbc_limits){RBC_NEVER, after_ten_calls, &calls};
    ck_assert_int_eq(solve(task).outcome, RBC_UNKNOWN);
    ck_assert_int_eq(calls, 11);
}
END_TEST

START_TEST(a_full_table_refuses_new_keys_and_keeps_the_old)
{
    rbc_state_table table = {.value_size = sizeof(int), .max_bytes = 1 << 18};
    int n = 0;
    rbc_key key = {(const uint8_t *)&n, sizeof n};
    for (int *value; (value = rbc_state_table_add(&table, key)); n++)
        *value = n;
    ck_assert(n > 1000 && table.bytes <= table.max_bytes && !rbc_state_table_find(&table, key));
    while (n-- > 0)
        ck_assert_int_eq(*(int *)rbc_state_table_find(&table, key), n);
    rbc_state_table_clear(&table);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("deepening");
    TCase *cases = tcase_create("deepening");
    tcase_add_test(cases, a_search_that_is_cut_short_says_nothing_untrue);
    tcase_add_test(cases, a_budget_admits_its_own_amount_and_no_more);
    tcase_add_test(cases, the_answer_is_the_cheapest_that_a_callback_accepts);
    tcase_add_test(cases, a_price_break_can_make_it_cheaper_to_buy_more);
    tcase_add_test(cases, a_free_component_is_not_added_for_ever_in_hope_of_a_break);
    tcase_add_test(cases, advice_is_recounted);
    tcase_add_loop_test(cases, a_count_beyond_the_depth_limit_ends_the_search_without_a_deadline, 0,
                        2);
    tcase_add_test(cases, an_overflow_is_not_taken_for_infeasibility);
    tcase_add_test(cases, an_endless_lossy_loop_can_be_cancelled);
    tcase_add_test(cases, a_full_table_refuses_new_keys_and_keeps_the_old);
    suite_add_tcase(suite, cases);
    return suite;
}
