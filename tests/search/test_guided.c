/* The guided search against plain enumeration, with no advice and with the worst. */
#include "search/guided/guided.h"
#include "tests/support/command.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/mislead.h"
#include "tests/support/suite.h"

static small_problem p;
static int64_t counts[SMALL];

static rbc_exact *new_memory(void)
{
    rbc_exact *memory;
    ck_assert_int_eq(rbc_exact_create(&p.model, &memory, NULL), RBC_OK);
    return memory;
}

static rbc_answer solve(rbc_exact *memory, rbc_task task)
{
    rbc_answer answer = {.counts = counts};
    rbc_error err;
    ck_assert_msg(rbc_guided_solve(memory, &task, &answer, &err) == RBC_OK, "%s%s", err.message,
                  describe_problem(&p));
    ck_assert_int_le(answer.steps, task.max_steps);
    return answer;
}

static void expect_none(const char *flaw, int seed)
{
    ck_assert_msg(!flaw, "seed %d: %s%s", seed, flaw, describe_problem(&p));
}

/* Twelve components leave some off the shortlist, and few whole points make for a real tree. */
static void draw_wide_problem(int seed)
{
    rbc_random random = {seed};
    start_problem(&p, SMALL, 4);
    for (int j = 0; j < SMALL; j++) {
        p.price[j] = rbc_random_between(&random, 10, 99);
        p.box[j] = p.max[j] = 1 + (j < 2);
        for (int i = 0; i < 4; i++)
            p.amounts[j][i] = rbc_random_between(&random, -25, 60);
    }
    for (int i = 0; i < 4; i++)
        p.need[i] = rbc_random_between(&random, 20, 150);
    finish_problem(&p);
}

/* Returns the optimum. */
static rbc_wide draw_problem(int seed)
{
    if (seed % 8 == 0)
        draw_wide_problem(seed);
    else
        random_problem(&p, seed, seed % 2 ? rules_for_seed(seed / 2) : 0);
    return cheapest_counts(&p.model, p.need, p.box, p.cheapest);
}

static rbc_task advised_task(bool misled, int seed)
{
    static misleader liar;
    rbc_task task = task_for(p.need);
    task.debug_solution = p.cheapest;
    if (misled)
        task.advice = mislead(&liar, &p.model, seed);
    return task;
}

START_TEST(no_budget_makes_an_answer_untrue_and_enough_steps_give_a_proof) /* _i: misled */
{
    int unproved = 0;
    for (int seed = 0; seed < seeds(3000); seed++) {
        rbc_wide optimum = draw_problem(seed);
        rbc_exact *memory = new_memory();
        rbc_task task = advised_task(_i, seed);
        rbc_answer answer = solve(memory, task);
        expect_none(flaw_in_proof(&p.model, p.need, &answer, optimum), seed);
        for (task.max_steps = 0; task.max_steps < 40; task.max_steps += 1 + task.max_steps / 2) {
            answer = solve(memory, task);
            expect_none(untruth(&p.model, p.need, &answer, optimum), seed);
            unproved += task.max_steps > 3 && answer.outcome == RBC_FEASIBLE;
        }
        rbc_exact_destroy(memory);
    }
    ck_assert_int_gt(unproved, 100);
}
END_TEST

START_TEST(a_gap_and_a_cost_budget_are_obeyed) /* _i: misled */
{
    for (int seed = 0; seed < seeds(1000); seed++) {
        rbc_wide optimum = draw_problem(seed);
        if (optimum == NO_CONFIGURATION)
            continue;
        rbc_exact *memory = new_memory();
        rbc_task task = advised_task(_i, seed);
        task.gap = 0.25;
        rbc_answer answer = solve(memory, task);
        expect_none(untruth(&p.model, p.need, &answer, optimum), seed);
        ck_assert(answer.outcome != RBC_UNKNOWN && 4 * (answer.cost - answer.bound) <= answer.cost);
        task.gap = 0;
        task.budget = optimum;
        answer = solve(memory, task);
        expect_none(flaw_in_proof(&p.model, p.need, &answer, optimum), seed);
        if (task.budget-- > 0)
            ck_assert_int_eq(solve(memory, task).outcome, RBC_INFEASIBLE);
        rbc_exact_destroy(memory);
    }
}
END_TEST

START_TEST(a_hundred_steps_settle_nearly_every_small_problem)
{
    int problems = 200, proved = 0;
    for (int seed = 0; seed < problems; seed++) {
        draw_wide_problem(seed);
        rbc_exact *memory = new_memory();
        rbc_task task = task_for(p.need);
        task.max_steps = 100;
        rbc_outcome outcome = solve(memory, task).outcome;
        proved += outcome == RBC_OPTIMAL || outcome == RBC_INFEASIBLE;
        rbc_exact_destroy(memory);
    }
    ck_assert_int_ge(proved, problems * 95 / 100);
}
END_TEST

START_TEST(an_answer_does_not_depend_on_earlier_demands)
{
    for (int seed = 0; seed < seeds(100); seed++) {
        draw_wide_problem(seed);
        rbc_exact *used = new_memory();
        rbc_task task = task_for(p.need);
        task.max_steps = 8;
        for (int demand = 0; demand < 4; demand++) {
            p.need[demand] -= 15;
            rbc_exact *fresh = new_memory();
            rbc_answer first = solve(fresh, task), later = solve(used, task);
            ck_assert_msg(first.outcome == later.outcome && first.cost == later.cost &&
                              first.bound == later.bound && first.steps == later.steps,
                          "seed %d", seed);
            rbc_exact_destroy(fresh);
        }
        rbc_exact_destroy(used);
    }
}
END_TEST

/* Their numbers strain doubles. The first three columns of our CSV are those of expected.csv. */
START_TEST(what_is_proved_of_the_hard_cases_is_their_known_answer)
{
    command_result run = run_command(
        "for case in tests/data/hard/*; do\n"
        "    rbc solve $case/catalog.csv $case/demands.csv --method guided --format csv |\n"
        "    cut -d, -f1-3 | grep -E ',(optimal|infeasible),' | uniq | tee -a \"$T/proved\" |\n"
        "    grep -vxFf $case/expected.csv\n"
        "done 2>&1 | grep -v '^rbc: note: '; test $(wc -l <\"$T/proved\") -ge 60");
    ck_assert_msg(run.code == 0 && !*run.out && !*run.err, "%d: %s%s", run.code, run.out, run.err);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("guided");
    TCase *cases = tcase_create("guided");
    tcase_add_loop_test(cases, no_budget_makes_an_answer_untrue_and_enough_steps_give_a_proof, 0,
                        2);
    tcase_add_loop_test(cases, a_gap_and_a_cost_budget_are_obeyed, 0, 2);
    tcase_add_test(cases, a_hundred_steps_settle_nearly_every_small_problem);
    tcase_add_test(cases, an_answer_does_not_depend_on_earlier_demands);
    tcase_add_test(cases, what_is_proved_of_the_hard_cases_is_their_known_answer);
    suite_add_tcase(suite, cases);
    return suite;
}
