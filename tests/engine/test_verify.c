#include "engine/glpk/verify.h"
#include "engine/solve/method.h"
#include "rbc/base/random.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/random_problem.h"
#include "tests/support/suite.h"

#include <string.h>

static small_problem p;
static int64_t cheapest[SMALL]; /* the counts that come with every answer */

static rbc_opinion opinion_on(rbc_task task, rbc_outcome outcome, rbc_wide cost, rbc_wide bound)
{
    rbc_answer answer = {.outcome = outcome, .counts = cheapest, .cost = cost, .bound = bound};
    rbc_opinion opinion;
    ck_assert_int_eq(rbc_glpk_verify(&p.model, &task, &answer, &opinion, NULL), RBC_OK);
    return opinion;
}

static rbc_verdict verdict_on(rbc_task task, rbc_outcome outcome, rbc_wide cost, rbc_wide bound)
{
    return opinion_on(task, outcome, cost, bound).verdict;
}

static void keep_cheapest(void *context, const int64_t *counts, rbc_wide cost)
{
    rbc_wide *least = context;
    if (*least == NO_CONFIGURATION || cost < *least) {
        *least = cost;
        memcpy(cheapest, counts, sizeof *counts * p.model.components);
    }
}

static rbc_wide find_cheapest(void)
{
    rbc_wide least = NO_CONFIGURATION;
    enumerate(&p.model, p.need, p.box, keep_cheapest, &least);
    return least;
}

/* Without rules, counts may be unlimited, which is where columns dominate each other. */
static void draw(int seed)
{
    random_problem(&p, seed, seed % 2 == 0 ? 0 : ALL_BOUNDED | rules_for_seed(seed / 2));
}

#define expect(condition) ck_assert_msg(condition, "seed %d%s", seed, describe_problem(&p))

START_TEST(false_claims_are_refuted_and_unproved_ones_are_not)
{
    for (int seed = 0; seed < seeds(400); seed++) {
        draw(seed);
        rbc_wide best = find_cheapest();
        rbc_task task = task_for(p.need);
        if (best == NO_CONFIGURATION) {
            expect(verdict_on(task, RBC_OPTIMAL, 5, 5) == RBC_VERDICT_INCONCLUSIVE);
            expect(verdict_on(task, RBC_INFEASIBLE, 0, 0) == RBC_VERDICT_AGREES);
            continue;
        }
        expect(verdict_on(task, RBC_INFEASIBLE, 0, 0) == RBC_VERDICT_REFUTES);
        expect(verdict_on(task, RBC_OPTIMAL, best + 1, best + 1) == RBC_VERDICT_REFUTES);
        expect(verdict_on(task, RBC_OPTIMAL, best + 30, best + 30) == RBC_VERDICT_REFUTES);
        expect(verdict_on(task, RBC_UNKNOWN, 0, best + 1) == RBC_VERDICT_REFUTES);
        expect(verdict_on(task, RBC_FEASIBLE, best + 30, best + 1) == RBC_VERDICT_REFUTES);
        expect(verdict_on(task, RBC_FEASIBLE, best + 1, best) == RBC_VERDICT_INCONCLUSIVE);
        expect(verdict_on(task, RBC_FEASIBLE, best, 0) == RBC_VERDICT_AGREES);
        task.budget = best;
        expect(verdict_on(task, RBC_INFEASIBLE, 0, 0) == RBC_VERDICT_REFUTES);
        if (best == 0)
            continue;
        expect(verdict_on(task, RBC_OPTIMAL, best - 1, best - 1) == RBC_VERDICT_INCONCLUSIVE);
        task.budget = best - 1;
        expect(verdict_on(task, RBC_INFEASIBLE, 0, 0) == RBC_VERDICT_AGREES);
    }
}
END_TEST

/* Tiers of machines that turn one resource into the next. Odd seeds have prices near 10^9. */
static void draw_chain(int seed)
{
    enum { STAGES = 4, TIERS = SMALL / STAGES };
    rbc_random random = rbc_random_stream(seed, 0);
    start_problem(&p, SMALL, STAGES + 1);
    int64_t dearest = seed % 2 == 0 ? 40 : 300000000;
    for (int stage = 0; stage < STAGES; stage++) {
        int64_t made = rbc_random_between(&random, 1, 9), used = rbc_random_between(&random, 1, 9);
        for (int j = stage * TIERS; j < (stage + 1) * TIERS; j++) {
            int64_t speed = rbc_random_between(&random, 2, 7);
            p.price[j] = speed * dearest + rbc_random_between(&random, 0, dearest);
            p.amounts[j][stage] = speed * made;
            if (stage > 0)
                p.amounts[j][stage - 1] = -speed * used;
            p.amounts[j][STAGES] = rbc_random_between(&random, -2, 5);
        }
    }
    p.need[STAGES - 1] = rbc_random_between(&random, 20, 200);
    p.need[STAGES] = rbc_random_between(&random, -10, 40);
    finish_problem(&p);
}

/* The optimum comes from rbc. If it were too low, its recount would fail; if too high, GLPK would
 * refute it. */
START_TEST(a_cost_one_unit_too_high_is_refuted_where_glpk_has_to_branch)
{
    int agreed = 0;
    for (int seed = 0; seed < seeds(100); seed++) {
        draw_chain(seed);
        rbc_task task = task_for(p.need);
        rbc_answer answer = {.counts = cheapest};
        expect(rbc_search_once(RBC_METHOD_EXACT, &p.model, &task, &answer, NULL) == RBC_OK);
        if (answer.outcome != RBC_OPTIMAL)
            continue;
        rbc_wide best = answer.cost;
        expect(verdict_on(task, RBC_OPTIMAL, best, best) == RBC_VERDICT_AGREES);
        expect(verdict_on(task, RBC_OPTIMAL, best + 1, best + 1) == RBC_VERDICT_REFUTES);
        expect(verdict_on(task, RBC_INFEASIBLE, 0, 0) == RBC_VERDICT_REFUTES);
        agreed++;
    }
    ck_assert_int_gt(agreed, seeds(100) / 2);
}
END_TEST

START_TEST(beside_an_unproved_answer_the_bound_is_the_optimum)
{
    for (int seed = 0; seed < seeds(200); seed++) {
        draw(seed);
        rbc_wide best = find_cheapest();
        rbc_wide expected = best == NO_CONFIGURATION ? RBC_NO_BUDGET : best;
        expect(opinion_on(task_for(p.need), RBC_UNKNOWN, 0, 0).bound == expected);
    }
}
END_TEST

static bool stops_at_once(void *context)
{
    (void)context;
    return true;
}

START_TEST(an_unfinished_search_reports_a_bound_from_its_lp_up_to_the_optimum)
{
    /* a - b = 1/2 has no whole solution until the dear third component helps, and as a and b are
     * free, the branch without it has no end. The LP costs 21, and the optimum 1021. */
    start_problem(&p, 4, 3);
    p.amounts[0][0] = p.amounts[1][1] = 2;
    p.amounts[0][1] = p.amounts[1][0] = -2;
    p.amounts[2][0] = p.amounts[2][1] = p.amounts[3][2] = 1;
    p.price[2] = 1000;
    p.price[3] = 7;
    p.need[0] = 1;
    p.need[1] = -1;
    p.need[2] = 3;
    finish_problem(&p);
    rbc_opinion opinion = opinion_on(task_for(p.need), RBC_UNKNOWN, 0, 0);
    ck_assert_int_eq(opinion.verdict, RBC_VERDICT_INCONCLUSIVE);
    ck_assert(opinion.bound >= 21 && opinion.bound <= 1021);

    for (int seed = 0; seed < seeds(30); seed++) {
        draw_chain(seed);
        rbc_task task = task_for(p.need);
        rbc_answer answer = {.counts = cheapest};
        expect(rbc_search_once(RBC_METHOD_EXACT, &p.model, &task, &answer, NULL) == RBC_OK);
        task.limits.cancelled = stops_at_once;
        if (answer.outcome == RBC_OPTIMAL)
            expect(opinion_on(task, RBC_FEASIBLE, 2 * answer.cost, 0).bound <= answer.cost);
    }
}
END_TEST

START_TEST(a_point_that_only_tolerances_accept_refutes_nothing)
{
    /* The consumer keeps the row from being rounded. */
    start_problem(&p, 2, 1);
    p.price[0] = p.min[1] = 1;
    p.amounts[0][0] = p.need[0] = (rbc_wide)1 << 60;
    p.amounts[1][0] = -1;
    finish_problem(&p);
    cheapest[0] = 2;
    cheapest[1] = 1;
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
    tcase_add_test(cases, a_cost_one_unit_too_high_is_refuted_where_glpk_has_to_branch);
    tcase_add_test(cases, beside_an_unproved_answer_the_bound_is_the_optimum);
    tcase_add_test(cases, an_unfinished_search_reports_a_bound_from_its_lp_up_to_the_optimum);
    tcase_add_test(cases, a_point_that_only_tolerances_accept_refutes_nothing);
    tcase_add_test(cases, a_search_that_would_never_end_is_given_up);
    tcase_add_test(cases, a_point_that_the_caller_rejects_refutes_nothing);
    suite_add_tcase(suite, cases);
    return suite;
}
