/* Every exact method, plain enumeration and GLPK, on the same small problems. */
#include "engine/glpk/verify.h"
#include "rbc/base/random.h"
#include "search/exact/internal.h"
#include "search/graph/deepening.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/random_problem.h"
#include "tests/support/suite.h"

static small_problem p;
static int64_t counts[SMALL];

static void expect_none(const char *flaw, const char *method, int seed)
{
    ck_assert_msg(!flaw, "seed %d, %s: %s%s", seed, method, flaw, describe_problem(&p));
}

static rbc_answer solve_exactly(rbc_exact *exact, rbc_task task)
{
    rbc_answer answer = {.counts = counts};
    rbc_error err;
    ck_assert_msg(rbc_exact_solve(exact, &task, &answer, &err) == RBC_OK, "%s%s", err.message,
                  describe_problem(&p));
    return answer;
}

static rbc_exact *new_exact(void)
{
    rbc_exact *exact;
    ck_assert_int_eq(rbc_exact_create(&p.model, &exact, NULL), RBC_OK);
    return exact;
}

/* Returns the optimum. */
static rbc_wide check_agreement(int seed)
{
    rbc_wide optimum;
    rbc_task task = task_with_optimum(&p, &optimum);
    rbc_exact *exact = new_exact();
    rbc_answer answer = solve_exactly(exact, task);
    expect_none(flaw_in_proof(&p.model, p.need, &answer, optimum), "exact", seed);
    rbc_exact_destroy(exact);

    rbc_state *state;
    ck_assert_int_eq(rbc_state_create(&p.model, &state, NULL), RBC_OK);
    ck_assert_int_eq(rbc_deepening_solve(state, &task, &answer, NULL), RBC_OK);
    expect_none(flaw_in_proof(&p.model, p.need, &answer, optimum), "deepening", seed);
    rbc_state_destroy(state);

    rbc_opinion glpk;
    ck_assert_int_eq(rbc_glpk_verify(&p.model, &task, &answer, &glpk, NULL), RBC_OK);
    expect_none(glpk.verdict == RBC_VERDICT_AGREES ? NULL : "no agreement", "GLPK", seed);
    return optimum;
}

START_TEST(exact_deepening_enumeration_and_glpk_agree) /* without rules, and then with them */
{
    int problems = seeds(3000), infeasible = 0;
    for (int seed = 0; seed < problems; seed++) {
        random_problem(&p, seed, _i ? rules_for_seed(seed) : 0);
        infeasible += check_agreement(seed) == NO_CONFIGURATION;
    }
    ck_assert(infeasible > problems / 10 && infeasible < problems / 2);
}
END_TEST

START_TEST(what_exact_keeps_from_earlier_demands_never_misleads_it)
{
    for (int seed = 0; seed < seeds(300); seed++) {
        random_problem(&p, seed, ALL_BOUNDED | (seed % 2 ? rules_for_seed(seed / 2) : 0));
        rbc_exact *exact = new_exact();
        rbc_random random = {seed};
        for (int demand = 0; demand < 12; demand++) {
            for (int i = 0; i < p.model.resources; i++)
                p.need[i] = rbc_random_between(&random, -8, 16);
            rbc_wide optimum;
            rbc_answer answer = solve_exactly(exact, task_with_optimum(&p, &optimum));
            expect_none(flaw_in_proof(&p.model, p.need, &answer, optimum), "exact", seed);
        }
        rbc_exact_destroy(exact);
    }
}
END_TEST

static void check_gap_and_budget(rbc_exact *exact, rbc_wide optimum, int seed)
{
    rbc_task task = task_for(p.need);
    task.gap = 0.25;
    rbc_answer answer = solve_exactly(exact, task);
    expect_none(untruth(&p.model, p.need, &answer, optimum), "gap", seed);
    ck_assert(answer.outcome != RBC_UNKNOWN && 4 * (answer.cost - answer.bound) <= answer.cost);
    task = task_for(p.need);
    task.budget = optimum;
    answer = solve_exactly(exact, task);
    expect_none(flaw_in_proof(&p.model, p.need, &answer, optimum), "budget", seed);
    if (task.budget-- > 0)
        ck_assert_int_eq(solve_exactly(exact, task).outcome, RBC_INFEASIBLE);
}

START_TEST(exact_says_nothing_untrue_under_limits_or_bad_advice)
{
    for (int seed = 0; seed < seeds(1000); seed++) {
        random_problem(&p, seed, seed % 2 ? rules_for_seed(seed / 2) : 0);
        rbc_wide optimum;
        rbc_task task = task_with_optimum(&p, &optimum);
        rbc_exact *exact = new_exact();
        rbc_random random = {seed};
        int64_t guess[SMALL];
        task.advice.start = guess;
        for (task.max_steps = 0; task.max_steps < 8; task.max_steps += task.max_steps + 1) {
            for (int j = 0; j < p.model.components; j++)
                guess[j] = rbc_random_between(&random, 0, p.box[j]);
            rbc_answer answer = solve_exactly(exact, task);
            expect_none(untruth(&p.model, p.need, &answer, optimum), "steps", seed);
        }
        if (optimum != NO_CONFIGURATION)
            check_gap_and_budget(exact, optimum, seed);
        rbc_exact_destroy(exact);
    }
}
END_TEST

static void solve_from_start(void *optimum, const int64_t *start, rbc_wide cost)
{
    rbc_wide least = *(rbc_wide *)optimum;
    if (cost == least || 2 * cost > 3 * least)
        return;
    rbc_task task = task_for(p.need);
    task.gap = (double)(cost - least) / (double)cost + 1e-9; /* which just leaves the optimum out */
    task.advice.start = start;
    rbc_exact *exact = new_exact();
    exact->search.thresholds.heuristics = 0;
    rbc_answer answer = solve_exactly(exact, task);
    expect_none(untruth(&p.model, p.need, &answer, least), "a start within the gap", 0);
    rbc_exact_destroy(exact);
}

START_TEST(what_a_gap_leaves_unsearched_is_not_said_to_be_empty)
{
    for (int seed = 0; seed < seeds(400); seed++) {
        random_problem(&p, seed, rules_for_seed(seed));
        rbc_wide optimum = cheapest_by_enumeration(&p.model, p.need, p.box);
        enumerate(&p.model, p.need, p.box, solve_from_start, &optimum);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("agreement");
    TCase *cases = tcase_create("agreement");
    tcase_add_loop_test(cases, exact_deepening_enumeration_and_glpk_agree, 0, 2);
    tcase_add_test(cases, what_exact_keeps_from_earlier_demands_never_misleads_it);
    tcase_add_test(cases, exact_says_nothing_untrue_under_limits_or_bad_advice);
    tcase_add_test(cases, what_a_gap_leaves_unsearched_is_not_said_to_be_empty);
    suite_add_tcase(suite, cases);
    return suite;
}
