/* guided on a core of a wide catalogue: against enumeration with every rule, and against GLPK. */
#include "engine/glpk/verify.h"
#include "rbc/base/random.h"
#include "search/guided/guided.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/random_problem.h"
#include "tests/support/suite.h"

#include <string.h>

enum { WIDE = 400, ROWS = 5, HEAD = 60 };

static rbc_model model;
static int32_t start[WIDE + 1], resource[WIDE * SMALL];
static rbc_wide amount[WIDE * SMALL], price[WIDE], need[ROWS];
static int64_t min[WIDE], max[WIDE], counts[WIDE];
static rbc_rules rules[WIDE];
static int32_t ranking[WIDE], ranked;

static int32_t give_ranking(void *context, const rbc_wide *remaining, int32_t *order)
{
    (void)context, (void)remaining;
    memcpy(order, ranking, ranked * sizeof *order);
    return ranked;
}

static void rank_from(int32_t first, int32_t count)
{
    for (ranked = 0; ranked < count; ranked++)
        ranking[ranked] = (first + ranked) % WIDE;
}

static rbc_answer solve(rbc_task task)
{
    rbc_exact *memory;
    rbc_answer answer = {.counts = counts};
    ck_assert_int_eq(rbc_exact_create(&model, &memory, NULL), RBC_OK);
    ck_assert_int_eq(rbc_guided_solve(memory, &task, &answer, NULL), RBC_OK);
    ck_assert_int_le(answer.steps, task.max_steps);
    rbc_exact_destroy(memory);
    return answer;
}

static rbc_task ranked_task(const rbc_wide *demand, int64_t steps)
{
    rbc_task task = task_for(demand);
    task.advice.order = give_ranking;
    task.max_steps = steps;
    return task;
}

/* The components after the small problem's own only cost and consume, so its optimum stays. */
static void pad(const small_problem *p)
{
    int32_t own = p->model.components;
    memcpy(start, p->start, sizeof p->start);
    memcpy(resource, p->resource, sizeof p->resource);
    memcpy(amount, p->amount, sizeof p->amount);
    for (int32_t j = 0; j < WIDE; j++) {
        price[j] = j < own ? p->price[j] : j;
        min[j] = j < own ? p->min[j] : 0;
        max[j] = j < own ? p->max[j] : RBC_UNLIMITED;
        rules[j] = j < own ? p->rules[j] : (rbc_rules){.pack = 1};
        if (j >= own) {
            start[j + 1] = start[j] + (p->model.resources > 0);
            resource[start[j]] = 0;
            amount[start[j]] = -j;
        }
    }
    model = (rbc_model){WIDE,
                        p->model.resources,
                        start,
                        resource,
                        amount,
                        price,
                        min,
                        max,
                        p->model.rules ? rules : NULL,
                        .max_kinds = p->model.max_kinds};
}

START_TEST(no_ranking_makes_an_answer_untrue_under_any_rule) /* _i: the order */
{
    static small_problem p;
    for (int seed = 0; seed < seeds(400); seed++) {
        random_problem(&p, seed, rules_for_seed(seed));
        rbc_wide optimum = cheapest_by_enumeration(&p.model, p.need, p.box);
        pad(&p);
        rank_from(seed % 7, HEAD);
        for (int64_t steps = 1; steps < 5000; steps *= 16) {
            rbc_task task = ranked_task(p.need, steps);
            task.order = (rbc_order[]){RBC_ORDER_CASES, RBC_ORDER_GREEDY, RBC_ORDER_RANDOM}[_i];
            rbc_answer answer = solve(task);
            const char *flaw =
                (steps > 1000 ? flaw_in_proof : untruth)(&model, p.need, &answer, optimum);
            ck_assert_msg(!flaw, "seed %d: %s%s", seed, flaw, describe_problem(&p));
        }
    }
}
END_TEST

/* The last resource is a tight supply. With `twins`, components come in sixes that differ only in
 * price, which share a throughput. */
static void draw_wide(int seed, bool twins)
{
    rbc_random random = {seed}, shape = random;
    for (int32_t j = 0; j < WIDE; j++) {
        if (!twins || j % 6 == 0)
            shape.state = rbc_random_next(&random);
        rbc_random same = shape;
        price[j] = rbc_random_between(&random, 1, 30);
        min[j] = 0;
        max[j] = twins ? 2 : RBC_UNLIMITED;
        start[j + 1] = start[j] + ROWS;
        for (int i = 0; i < ROWS; i++) {
            resource[start[j] + i] = i;
            amount[start[j] + i] = rbc_random_between(&same, 1, 30) * (i == ROWS - 1 ? -1 : 1);
            price[j] += amount[start[j] + i] / 2 + 8;
        }
    }
    for (int i = 0; i < ROWS; i++)
        need[i] = i == ROWS - 1 ? -rbc_random_between(&random, 5, 30)
                                : rbc_random_between(&random, 20, 120);
    model = (rbc_model){
        WIDE, ROWS, start, resource, amount, price, min, max, .max_kinds = RBC_UNLIMITED};
}

/* With no ranking there is no core. GLPK confirms that search, but takes minutes on twins. */
static rbc_wide optimum_of_whole(bool asks_glpk)
{
    rbc_task task = task_for(need);
    rbc_answer answer = solve(task);
    if (asks_glpk) {
        rbc_opinion glpk;
        ck_assert_int_eq(rbc_glpk_verify(&model, &task, &answer, &glpk, NULL), RBC_OK);
        ck_assert_int_eq(glpk.verdict, RBC_VERDICT_AGREES);
    }
    return answer.outcome == RBC_OPTIMAL ? answer.cost : NO_CONFIGURATION;
}

START_TEST(the_bound_holds_of_the_whole_catalogue_and_no_answer_is_lost) /* _i: with twins */
{
    int unproved = 0;
    for (int seed = 0; seed < seeds(25); seed++) {
        draw_wide(seed, _i);
        rbc_wide optimum = optimum_of_whole(!_i);
        rank_from(seed * 17, HEAD);
        for (int64_t steps = 1; steps < 1000; steps *= 3) {
            rbc_task task = ranked_task(need, steps);
            rbc_answer answer = solve(task);
            const char *flaw = untruth(&model, need, &answer, optimum);
            ck_assert_msg(!flaw, "seed %d: %s", seed, flaw);
            unproved += answer.outcome == RBC_FEASIBLE && answer.bound > optimum / 2;
            task.advice.order = NULL;
            ck_assert(answer.outcome != RBC_UNKNOWN || solve(task).outcome != RBC_FEASIBLE);
        }
    }
    ck_assert_int_gt(unproved, 10);
}
END_TEST

START_TEST(a_ranking_that_starts_with_the_optimum_finds_it_in_a_few_steps)
{
    int found[2] = {0}, problems = 30;
    for (int seed = 0; seed < problems; seed++) {
        draw_wide(seed, false);
        need[ROWS - 1] *= 10;
        rbc_wide optimum = solve(task_for(need)).cost;
        rank_from(seed, HEAD);
        int32_t best[WIDE], used = 0;
        for (int32_t j = 0; j < WIDE; j++)
            if (counts[j] > 0)
                best[used++] = j;
        found[0] += solve(ranked_task(need, 6)).cost == optimum;
        memcpy(ranking, best, used * sizeof *best);
        found[1] += solve(ranked_task(need, 6)).cost == optimum;
    }
    ck_assert_int_ge(found[1], problems * 3 / 4);
    ck_assert_int_le(found[0], found[1] - 5);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("core");
    TCase *cases = tcase_create("core");
    tcase_add_loop_test(cases, no_ranking_makes_an_answer_untrue_under_any_rule, 0, 3);
    tcase_add_loop_test(cases, the_bound_holds_of_the_whole_catalogue_and_no_answer_is_lost, 0, 2);
    tcase_add_test(cases, a_ranking_that_starts_with_the_optimum_finds_it_in_a_few_steps);
    suite_add_tcase(suite, cases);
    return suite;
}
