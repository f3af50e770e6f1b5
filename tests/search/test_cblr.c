#include "rbc/base/random.h"
#include "search/explore/exploration.h"
#include "search/graph/cblr.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/mislead.h"
#include "tests/support/random_problem.h"
#include "tests/support/suite.h"

#include <string.h>

enum { PROBLEMS = 1500 };

static rbc_answer solve(const small_problem *problem, const rbc_task *task, int64_t *counts)
{
    rbc_state *state;
    rbc_answer answer = {.counts = counts};
    ck_assert_int_eq(rbc_state_create(&problem->model, &state, NULL), RBC_OK);
    ck_assert_int_eq(rbc_cblr_solve(state, task, &answer, NULL), RBC_OK);
    rbc_state_destroy(state);
    return answer;
}

START_TEST(no_budget_or_advice_makes_an_answer_untrue)
{
    int proved = 0;
    for (uint64_t seed = 0; seed < PROBLEMS; seed++) {
        small_problem problem;
        random_problem(&problem, seed, seed % 2 ? rules_for_seed(seed / 2) : 0);
        misleader liar;
        rbc_task task = task_for(problem.need);
        task.max_steps = (int64_t)(seed % 60);
        if (seed % 3 != 0)
            task.advice = mislead(&liar, &problem.model, seed);
        int64_t counts[SMALL];
        rbc_answer answer = solve(&problem, &task, counts);
        const char *flaw =
            untruth(&problem.model, problem.need, &answer,
                    cheapest_by_enumeration(&problem.model, problem.need, problem.box));
        ck_assert_msg(!flaw, "seed %d: %s\n%s", (int)seed, flaw, describe_problem(&problem));
        ck_assert_int_le(answer.steps, task.max_steps);
        proved += answer.outcome == RBC_OPTIMAL;
    }
    ck_assert_int_gt(proved, PROBLEMS / 10);
}
END_TEST

START_TEST(enough_steps_end_in_a_proof_whatever_the_advice)
{
    for (uint64_t seed = 0; seed < PROBLEMS; seed++) {
        small_problem problem;
        random_problem(&problem, seed, rules_for_seed(seed) | ALL_BOUNDED);
        misleader liar;
        rbc_task task = task_for(problem.need);
        task.advice = mislead(&liar, &problem.model, seed);
        int64_t counts[SMALL];
        rbc_answer answer = solve(&problem, &task, counts);
        const char *flaw =
            flaw_in_proof(&problem.model, problem.need, &answer,
                          cheapest_by_enumeration(&problem.model, problem.need, problem.box));
        ck_assert_msg(!flaw, "seed %d: %s\n%s", (int)seed, flaw, describe_problem(&problem));
    }
}
END_TEST

typedef struct {
    int32_t components;
    rbc_wide cheapest;
} judge;

static bool breaks_odd_rule(void *context, const int64_t *counts)
{
    int64_t sum = 0;
    for (int32_t j = 0; j < ((const judge *)context)->components; j++)
        sum += (j + 1) * counts[j];
    return sum % 3 != 1;
}

static void keep_cheapest_accepted(void *context, const int64_t *counts, rbc_wide cost)
{
    judge *so_far = context;
    if (!breaks_odd_rule(so_far, counts) &&
        (so_far->cheapest == NO_CONFIGURATION || cost < so_far->cheapest))
        so_far->cheapest = cost;
}

START_TEST(a_callback_rules_out_just_what_it_rejects)
{
    for (uint64_t seed = 0; seed < PROBLEMS / 3; seed++) {
        small_problem problem;
        random_problem(&problem, seed, rules_for_seed(seed) | ALL_BOUNDED);
        judge witness = {problem.model.components, NO_CONFIGURATION};
        enumerate(&problem.model, problem.need, problem.max, keep_cheapest_accepted, &witness);
        misleader liar;
        rbc_task task = task_for(problem.need);
        task.advice = mislead(&liar, &problem.model, seed);
        task.reject = breaks_odd_rule;
        task.reject_context = &witness;
        int64_t counts[SMALL];
        rbc_answer answer = solve(&problem, &task, counts);
        const char *flaw = flaw_in_proof(&problem.model, problem.need, &answer, witness.cheapest);
        ck_assert_msg(!flaw, "seed %d: %s\n%s", (int)seed, flaw, describe_problem(&problem));
        ck_assert(answer.outcome == RBC_INFEASIBLE || !breaks_odd_rule(&witness, counts));
    }
}
END_TEST

static int32_t advise_the_second(void *context, const rbc_wide *remaining, int32_t *order)
{
    (void)context, (void)remaining;
    order[0] = 1;
    return 1;
}

START_TEST(the_search_follows_the_advice_and_else_is_greedy)
{
    small_problem problem;
    start_problem(&problem, 2, 1);
    problem.amounts[0][0] = 5, problem.price[0] = 4;
    problem.amounts[1][0] = 3, problem.price[1] = 3;
    problem.need[0] = 6;
    finish_problem(&problem);
    rbc_task task = task_for(problem.need);
    task.max_steps = 2;
    int64_t counts[SMALL];
    ck_assert(solve(&problem, &task, counts).cost == 7 && counts[0] == 1 && counts[1] == 1);
    task.advice.order = advise_the_second;
    ck_assert(solve(&problem, &task, counts).cost == 6 && counts[0] == 0 && counts[1] == 2);
}
END_TEST

typedef struct {
    small_problem *problem;
    int sightings;
} auditor;

/* A successor's cost is its price plus the optimum of what then remains. */
static rbc_status audit(void *context, const rbc_sighting *sighting, rbc_error *err)
{
    (void)err;
    auditor *seen = context;
    const small_problem *problem = seen->problem;
    seen->sightings++;
    ck_assert(rbc_sighting_tells_apart(sighting));
    for (const rbc_successor *next = sighting->successors;
         next < sighting->successors + sighting->count; next++) {
        rbc_wide rest[SMALL];
        for (int32_t i = 0; i < problem->model.resources; i++)
            rest[i] = sighting->remaining[i] - problem->amounts[next->component][i];
        int64_t box[SMALL];
        for (int32_t j = 0; j < problem->model.components; j++)
            box[j] = (int64_t)(sighting->reach / problem->price[j]);
        rbc_wide finish = cheapest_by_enumeration(&problem->model, rest, box);
        rbc_wide cost = problem->price[next->component] + finish;
        ck_assert(next->cost ==
                  (finish == NO_CONFIGURATION || cost > sighting->reach ? RBC_DEAD_END : cost));
    }
    return RBC_OK;
}

START_TEST(exploration_gives_each_successor_the_cost_that_enumeration_does)
{
    small_problem problem;
    auditor seen = {&problem, 0};
    for (rbc_random random = {1}; seen.sightings < 1000;) {
        start_problem(&problem, 3, 3);
        for (int j = 0; j < 3; j++) {
            problem.price[j] = rbc_random_between(&random, 1, 3);
            problem.need[j] = rbc_random_between(&random, 1, 5);
            for (int i = 0; i < 3; i++)
                problem.amounts[j][i] = rbc_random_between(&random, -1, 3);
        }
        finish_problem(&problem);
        rbc_state *state;
        ck_assert_int_eq(rbc_state_create(&problem.model, &state, NULL), RBC_OK);
        rbc_exploration asked = {
            problem.need, 12, RBC_UNLIMITED, {.deadline = RBC_NEVER}, random.state % 2};
        bool finished;
        ck_assert_int_eq(rbc_explore(state, &asked, (rbc_observer){audit, &seen}, &finished, NULL),
                         RBC_OK);
        ck_assert(finished);

        int before = seen.sightings;
        asked.max_steps = 2;
        ck_assert_int_eq(rbc_explore(state, &asked, (rbc_observer){audit, &seen}, &finished, NULL),
                         RBC_OK);
        ck_assert_int_eq(seen.sightings, before);
        rbc_state_destroy(state);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cblr");
    TCase *cases = tcase_create("cblr");
    tcase_add_test(cases, no_budget_or_advice_makes_an_answer_untrue);
    tcase_add_test(cases, enough_steps_end_in_a_proof_whatever_the_advice);
    tcase_add_test(cases, a_callback_rules_out_just_what_it_rejects);
    tcase_add_test(cases, the_search_follows_the_advice_and_else_is_greedy);
    tcase_add_test(cases, exploration_gives_each_successor_the_cost_that_enumeration_does);
    suite_add_tcase(suite, cases);
    return suite;
}
