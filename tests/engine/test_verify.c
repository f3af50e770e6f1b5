#include "engine/glpk/verify.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/random_problem.h"
#include "tests/support/suite.h"

static small_problem p;

static rbc_verdict verdict_on(rbc_task task, rbc_outcome outcome, rbc_wide cost, rbc_wide bound)
{
    rbc_answer answer = {.outcome = outcome, .cost = cost, .bound = bound};
    rbc_verdict verdict;
    ck_assert_int_eq(rbc_glpk_verify(&p.model, &task, &answer, &verdict, NULL), RBC_OK);
    return verdict;
}

START_TEST(false_claims_are_refuted_and_unproved_ones_are_not)
{
    for (int seed = 0; seed < 200; seed++) {
        random_problem(&p, seed, ALL_BOUNDED | rules_for_seed(seed));
        rbc_wide best = cheapest_by_enumeration(&p.model, p.need, p.box);
        rbc_task task = task_for(p.need);
        if (best == NO_CONFIGURATION) {
            ck_assert_int_eq(verdict_on(task, RBC_OPTIMAL, 5, 5), RBC_VERDICT_INCONCLUSIVE);
            continue;
        }
        ck_assert_int_eq(verdict_on(task, RBC_INFEASIBLE, 0, 0), RBC_VERDICT_REFUTES);
        ck_assert_int_eq(verdict_on(task, RBC_OPTIMAL, best + 1, best + 1), RBC_VERDICT_REFUTES);
        ck_assert_int_eq(verdict_on(task, RBC_UNKNOWN, 0, best + 1), RBC_VERDICT_REFUTES);
        ck_assert_int_eq(verdict_on(task, RBC_FEASIBLE, best + 1, best), RBC_VERDICT_INCONCLUSIVE);
        ck_assert_int_eq(verdict_on(task, RBC_FEASIBLE, best, 0), RBC_VERDICT_AGREES);
        task.budget = best - 1;
        if (best > 0)
            ck_assert_int_eq(verdict_on(task, RBC_INFEASIBLE, 0, 0), RBC_VERDICT_AGREES);
    }
}
END_TEST

START_TEST(a_point_that_only_tolerances_accept_refutes_nothing)
{
    start_problem(&p, 1, 1);
    p.price[0] = 1;
    p.amounts[0][0] = (rbc_wide)1 << 60;
    p.need[0] = p.amounts[0][0] + 1;
    finish_problem(&p);
    ck_assert_int_eq(verdict_on(task_for(p.need), RBC_OPTIMAL, 2, 2), RBC_VERDICT_INCONCLUSIVE);
}
END_TEST

START_TEST(a_search_that_would_never_end_is_given_up)
{
    /* 2(a - b) = 1, with no bound on either. */
    start_problem(&p, 2, 2);
    p.price[0] = p.price[1] = 1;
    p.amounts[0][0] = p.amounts[1][1] = 2;
    p.amounts[0][1] = p.amounts[1][0] = -2;
    p.need[0] = 1;
    p.need[1] = -1;
    finish_problem(&p);
    ck_assert_int_ne(verdict_on(task_for(p.need), RBC_INFEASIBLE, 0, 0), RBC_VERDICT_REFUTES);
}
END_TEST

static bool rejects_one(void *context, const int64_t *counts)
{
    (void)context;
    return counts[0] == 1;
}

START_TEST(a_point_that_the_caller_rejects_refutes_nothing)
{
    start_problem(&p, 1, 1);
    p.price[0] = p.amounts[0][0] = p.need[0] = 1;
    finish_problem(&p);
    rbc_task task = task_for(p.need);
    task.reject = rejects_one;
    ck_assert_int_eq(verdict_on(task, RBC_OPTIMAL, 2, 2), RBC_VERDICT_INCONCLUSIVE);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("verify");
    TCase *cases = tcase_create("verify");
    tcase_add_test(cases, false_claims_are_refuted_and_unproved_ones_are_not);
    tcase_add_test(cases, a_point_that_only_tolerances_accept_refutes_nothing);
    tcase_add_test(cases, a_search_that_would_never_end_is_given_up);
    tcase_add_test(cases, a_point_that_the_caller_rejects_refutes_nothing);
    suite_add_tcase(suite, cases);
    return suite;
}
