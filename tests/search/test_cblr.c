#include "rbc/base/random.h"
#include "search/graph/cblr.h"
#include "search/graph/exploration.h"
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
        task.order = (rbc_order)(seed / 60 % 4);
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

static void pose_two_sizes(small_problem *problem, int64_t need)
{
    start_problem(problem, 2, 1);
    problem->amounts[0][0] = 5, problem->price[0] = 4;
    problem->amounts[1][0] = 3, problem->price[1] = 3;
    problem->need[0] = need;
    finish_problem(problem);
}

START_TEST(the_published_search_adds_units_and_stops_at_the_calibration_label)
{
    small_problem problem;
    pose_two_sizes(&problem, 10);
    rbc_task task = task_for(problem.need);
    task.order = RBC_ORDER_PUBLISHED;
    task.advice.order = advise_the_second;
    int64_t counts[SMALL];
    rbc_answer answer = solve(&problem, &task, counts);
    ck_assert(answer.outcome == RBC_FEASIBLE && answer.steps == 4);
    ck_assert(counts[0] == 0 && counts[1] == 4); /* two of the first would cost 8 */
}
END_TEST

static int64_t note_first_choice(void *context, const rbc_trace_node *node)
{
    int32_t *first = context;
    if (*first < 0 && node->ranked > 0)
        *first = node->ranking[0];
    return 1;
}

START_TEST(the_beam_follows_the_advice_unless_told_to_be_greedy)
{
    small_problem problem;
    pose_two_sizes(&problem, 10);
    for (int greedy = 0; greedy < 2; greedy++) {
        int32_t first = -1;
        rbc_task task = task_for(problem.need);
        task.order = greedy ? RBC_ORDER_GREEDY : RBC_ORDER_CASES;
        task.advice.order = advise_the_second;
        task.tracer = (rbc_tracer){note_first_choice, &first};
        int64_t counts[SMALL];
        ck_assert(solve(&problem, &task, counts).cost == 8);
        ck_assert_int_eq(first, greedy ? 0 : 1);
    }
}
END_TEST

/* The witness tries 0 to 4 of the second: five of it can give way to three of the first. */
START_TEST(a_billion_units_take_no_more_steps_than_a_few)
{
    for (int64_t need = 5000000000; need < 5000000005; need++) {
        small_problem problem;
        pose_two_sizes(&problem, need);
        rbc_wide optimum = RBC_WIDE_MAX;
        for (int64_t small = 0; small < 5; small++) {
            rbc_wide cost = 3 * small + 4 * rbc_wide_ceil_divide(need - 3 * small, 5);
            optimum = cost < optimum ? cost : optimum;
        }
        rbc_task task = task_for(problem.need);
        task.max_steps = 20;
        int64_t counts[SMALL];
        ck_assert(solve(&problem, &task, counts).cost == optimum);
    }
}
END_TEST

/* Five stages, each with a slow machine and a dear, fast one, and barely the floor space for all.
 */
static void pose_tight_chain(small_problem *problem, rbc_random *random)
{
    enum { STAGES = 5, FLOOR = STAGES };
    start_problem(problem, 2 * STAGES, STAGES + 1);
    rbc_wide wanted = problem->need[0] = rbc_random_between(random, 50, 200);
    for (int stage = 0; stage < STAGES; stage++) {
        int64_t slow = rbc_random_between(random, 4, 9), fast = 3 * slow + 1;
        for (int is_fast = 0; is_fast < 2; is_fast++) {
            int j = 2 * stage + is_fast;
            problem->price[j] = is_fast ? 10 : 1;
            problem->amounts[j][FLOOR] = -1;
            problem->amounts[j][stage] = is_fast ? fast : slow;
            if (stage + 1 < STAGES)
                problem->amounts[j][stage + 1] = -problem->amounts[j][stage];
        }
        rbc_wide machines = rbc_wide_ceil_divide(wanted, fast);
        problem->need[FLOOR] -= machines; /* so the fast ones alone just fit */
        wanted = machines * fast;
    }
    finish_problem(problem);
}

START_TEST(nine_in_ten_chains_that_barely_fit_their_supply_are_answered)
{
    rbc_random random = {1};
    int answered = 0;
    for (int k = 0; k < 100; k++) {
        small_problem problem;
        pose_tight_chain(&problem, &random);
        rbc_task task = task_for(problem.need);
        task.max_steps = 300;
        int64_t counts[SMALL];
        rbc_answer answer = solve(&problem, &task, counts);
        ck_assert(answer.outcome != RBC_INFEASIBLE);
        answered += answer.outcome != RBC_UNKNOWN &&
                    plain_cost(&problem.model, problem.need, counts) == answer.cost;
    }
    ck_assert_int_ge(answered, 90);
}
END_TEST

static bool has_heard_of_an_answer(void *context)
{
    return ((const rbc_cost_bounds *)context)->found;
}

START_TEST(the_best_cost_so_far_is_reported_while_the_search_runs)
{
    small_problem problem;
    pose_tight_chain(&problem, &(rbc_random){2});
    rbc_cost_bounds bounds = {0};
    rbc_task task = task_for(problem.need);
    task.bounds = &bounds;
    task.limits = (rbc_limits){RBC_NEVER, has_heard_of_an_answer, &bounds};
    int64_t counts[SMALL];
    rbc_answer answer = solve(&problem, &task, counts);
    ck_assert(answer.outcome == RBC_FEASIBLE && bounds.cost == answer.cost);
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
        rbc_exploration asked = {problem.need,
                                 12,
                                 RBC_UNLIMITED,
                                 {.deadline = RBC_NEVER},
                                 .as_published = random.state % 2};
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
    tcase_add_test(cases, the_published_search_adds_units_and_stops_at_the_calibration_label);
    tcase_add_test(cases, the_beam_follows_the_advice_unless_told_to_be_greedy);
    tcase_add_test(cases, a_billion_units_take_no_more_steps_than_a_few);
    tcase_add_test(cases, nine_in_ten_chains_that_barely_fit_their_supply_are_answered);
    tcase_add_test(cases, the_best_cost_so_far_is_reported_while_the_search_runs);
    tcase_add_test(cases, exploration_gives_each_successor_the_cost_that_enumeration_does);
    suite_add_tcase(suite, cases);
    return suite;
}
