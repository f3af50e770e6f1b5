#include "engine/glpk/sparse_lp.h"
#include "rbc/base/random.h"
#include "search/sparse/lp_backend.h"
#include "search/sparse/sparse_search.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/random_problem.h"
#include "tests/support/suite.h"

enum { RING = 3000, COMPONENTS = 2 * RING };

static small_problem p;
static int64_t counts[COMPONENTS];

static rbc_answer solve_model(const rbc_model *model, const rbc_wide *need,
                              const rbc_sparse_solver *solver, int64_t max_steps)
{
    rbc_search search;
    rbc_task task = task_for(need);
    task.sparse = solver;
    task.max_steps = max_steps;
    rbc_answer answer = {.counts = counts};
    ck_assert_int_eq(rbc_search_init(&search, model, NULL), RBC_OK);
    rbc_search_begin(&search, &task, NULL);
    rbc_sparse_search(&search);
    ck_assert_int_eq(rbc_search_end(&search, &answer), RBC_OK);
    rbc_search_free(&search);
    return answer;
}

static rbc_answer solve(const rbc_sparse_solver *solver, int64_t max_steps)
{
    return solve_model(&p.model, p.need, solver, max_steps);
}

static void expect_none(const char *flaw, int seed)
{
    ck_assert_msg(!flaw, "seed %d: %s%s", seed, flaw, describe_problem(&p));
}

START_TEST(the_sparse_search_agrees_with_enumeration)
{
    for (int seed = 0; seed < seeds(1500); seed++) {
        random_problem(&p, seed, seed % 2 ? rules_for_seed(seed / 2) : 0);
        rbc_wide optimum = cheapest_by_enumeration(&p.model, p.need, p.box);
        rbc_answer answer = solve(&rbc_glpk_sparse_solver, 100000);
        expect_none(flaw_in_proof(&p.model, p.need, &answer, optimum), seed);
        answer = solve(&rbc_glpk_sparse_solver, seed % 7);
        expect_none(untruth(&p.model, p.need, &answer, optimum), seed);
    }
}
END_TEST

/* Its multipliers are fractions with some thirty digits, which no double holds. */
START_TEST(a_long_chain_without_its_raw_input_is_proved_infeasible)
{
    for (int seed = 0; seed < seeds(50); seed++) {
        rbc_random random = {seed};
        start_problem(&p, SMALL - 1, SMALL);
        for (int j = 0; j < SMALL - 1; j++) {
            p.price[j] = rbc_random_between(&random, 0, 9);
            p.amounts[j][j] = rbc_random_between(&random, 500, 999);
            p.amounts[j][j + 1] = -rbc_random_between(&random, 500, 999);
        }
        p.need[0] = 1000;
        finish_problem(&p);
        rbc_answer answer = solve(&rbc_glpk_sparse_solver, 100);
        expect_none(flaw_in_proof(&p.model, p.need, &answer, NO_CONFIGURATION), seed);
    }
}
END_TEST

static rbc_sparse_result answer_at_random(rbc_sparse_lp *lp, const int64_t *lower,
                                          const int64_t *upper, double *values, double *multipliers)
{
    (void)lp, (void)lower, (void)upper;
    static rbc_random random;
    for (int j = 0; j < p.model.components; j++)
        values[j] = 7 * rbc_random_unit(&random) - 1;
    for (int i = 0; i < p.model.resources; i++)
        multipliers[i] = 4 * rbc_random_unit(&random) - 1;
    return rbc_random_between(&random, 0, 3) > 0 ? RBC_LP_SOLVED : RBC_LP_EMPTY;
}

static void run_liar(const rbc_program *program, const rbc_reach *reach, const rbc_limits *limits,
                     void (*use)(void *context, rbc_sparse_lp *lp), void *context)
{
    (void)program, (void)reach;
    use(context, &(rbc_sparse_lp){answer_at_random, limits});
}

START_TEST(a_lying_lp_solver_cannot_make_an_answer_untrue)
{
    for (int seed = 0; seed < seeds(1500); seed++) {
        random_problem(&p, seed, 0);
        rbc_answer answer = solve(&(rbc_sparse_solver){run_liar}, 200);
        rbc_wide optimum = cheapest_by_enumeration(&p.model, p.need, p.box);
        expect_none(untruth(&p.model, p.need, &answer, optimum), seed);
    }
}
END_TEST

/* Resources stand in a ring of even length. A component provides one for 3, or two neighbours for
 * 4 or 5. Only the pairs for 4 that start at even places cover the ring at 2 a resource. */
START_TEST(thousands_of_resources_are_solved_to_a_proof)
{
    static int32_t start[COMPONENTS + 1], resource[3 * RING];
    static rbc_wide amount[3 * RING], price[COMPONENTS], need[RING];
    static int64_t min[COMPONENTS], max[COMPONENTS];
    int32_t entries = 0;
    for (int32_t j = 0; j < COMPONENTS; j++) {
        int32_t i = j % RING;
        if (j >= RING && i == RING - 1)
            resource[entries++] = 0;
        resource[entries++] = i;
        if (j >= RING && i < RING - 1)
            resource[entries++] = i + 1;
        start[j + 1] = entries;
        price[j] = j < RING ? 3 : 4 + i % 2;
        max[j] = RBC_UNLIMITED;
        need[i] = 7;
    }
    while (entries > 0)
        amount[--entries] = 1;
    rbc_model model = {COMPONENTS, RING, start, resource, amount,
                       price,      min,  max,   NULL,     RBC_UNLIMITED};
    rbc_answer answer = solve_model(&model, need, &rbc_glpk_sparse_solver, 100);
    ck_assert_ptr_null(flaw_in_proof(&model, need, &answer, 2 * 7 * RING));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("sparse");
    TCase *cases = tcase_create("sparse");
    tcase_add_test(cases, the_sparse_search_agrees_with_enumeration);
    tcase_add_test(cases, a_long_chain_without_its_raw_input_is_proved_infeasible);
    tcase_add_test(cases, a_lying_lp_solver_cannot_make_an_answer_untrue);
    tcase_add_test(cases, thousands_of_resources_are_solved_to_a_proof);
    suite_add_tcase(suite, cases);
    return suite;
}
