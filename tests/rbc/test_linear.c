#include "rbc/model/count_bounds.h"
#include "rbc/model/linearize.h"
#include "search/exact/exact.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/random_problem.h"
#include "tests/support/suite.h"

enum { BATCH = 400, ROOM = 400 };

/* The program as a model with no rules. An equality is two resources. */
typedef struct {
    rbc_model model;
    int32_t start[ROOM], resource[4 * ROOM];
    rbc_wide amount[4 * ROOM], price[ROOM], need[ROOM];
    int64_t min[ROOM], max[ROOM];
} plain_model;

static void add_amounts(plain_model *plain, const rbc_linear *linear, int32_t j)
{
    int32_t resources = 0, *end = &plain->start[j + 1];
    *end = plain->start[j];
    for (const rbc_linear_row *row = linear->rows; row < linear->rows + linear->row_count; row++) {
        for (int sign = 1; sign >= (row->equality ? -1 : 1); sign -= 2, resources++) {
            plain->need[resources] = sign * row->bound;
            for (size_t k = row->start; k < row->end; k++) {
                if (linear->entries[k].column != j)
                    continue;
                plain->resource[*end] = resources;
                plain->amount[(*end)++] = sign * linear->entries[k].coefficient;
            }
        }
    }
    plain->model.resources = resources;
}

static rbc_wide solve_linear(const rbc_linear *linear, int64_t *counts)
{
    static plain_model plain;
    plain.model = (rbc_model){.components = linear->column_count,
                              .start = plain.start,
                              .resource = plain.resource,
                              .amount = plain.amount,
                              .price = plain.price,
                              .min = plain.min,
                              .max = plain.max,
                              .max_kinds = RBC_UNLIMITED};
    for (int32_t j = 0; j < linear->column_count; j++) {
        plain.price[j] = linear->columns[j].cost;
        plain.min[j] = linear->columns[j].lower;
        plain.max[j] = linear->columns[j].upper;
        add_amounts(&plain, linear, j);
    }
    rbc_exact *exact;
    rbc_task task = task_for(plain.need);
    rbc_answer answer = {.counts = counts};
    if (rbc_exact_create(&plain.model, &exact, NULL) != RBC_OK ||
        rbc_exact_solve(exact, &task, &answer, NULL) != RBC_OK)
        ck_abort_msg("the search failed");
    rbc_exact_destroy(exact);
    return answer.outcome == RBC_OPTIMAL ? answer.cost : NO_CONFIGURATION;
}

START_TEST(the_linear_form_has_the_optimum_that_enumeration_finds)
{
    int written = 0;
    for (int seed = _i * BATCH; seed < (_i + 1) * BATCH; seed++) {
        small_problem p;
        random_problem(&p, seed, rules_for_seed(seed));
        rbc_wide optimum = cheapest_by_enumeration(&p.model, p.need, p.box);
        const rbc_wide caps[] = {RBC_NO_CAP, optimum < 0 ? 0 : optimum, optimum + 20};
        for (int k = 0; k < 3; k++) {
            rbc_linear *linear;
            int64_t counts[ROOM];
            if (rbc_linear_create(&p.model, p.need, caps[k], &linear, NULL, NULL) != RBC_OK)
                continue;
            written++;
            if (solve_linear(linear, counts) != optimum ||
                (optimum >= 0 && plain_cost(&p.model, p.need, counts) != optimum))
                ck_abort_msg("seed %d, cap %d: %s", seed, k, describe_problem(&p));
            rbc_linear_destroy(linear);
        }
    }
    ck_assert_int_gt(written, 3 * BATCH * 9 / 10);
}
END_TEST

typedef struct {
    int32_t components;
    int64_t upper[SMALL];
    bool broken;
} bound_check;

static void check_bounds(void *context, const int64_t *counts, rbc_wide cost)
{
    bound_check *check = context;
    (void)cost;
    for (int32_t j = 0; j < check->components; j++)
        check->broken |= counts[j] > check->upper[j];
}

START_TEST(no_valid_configuration_is_above_the_bounds_from_supply)
{
    int tightened = 0;
    for (int seed = 0; seed < 2000; seed++) {
        small_problem p;
        random_problem(&p, seed, 0);
        bound_check check = {.components = p.model.components};
        if (rbc_bound_valid_counts(&p.model, p.need, check.upper, NULL) == RBC_OK)
            enumerate(&p.model, p.need, p.box, check_bounds, &check);
        if (check.broken)
            ck_abort_msg("seed %d: %s", seed, describe_problem(&p));
        tightened += check.upper[0] < p.max[0];
    }
    ck_assert_int_gt(tightened, 100);
}
END_TEST

START_TEST(a_loop_has_no_finite_bound_until_the_cost_is_capped)
{
    small_problem p;
    start_problem(&p, 2, 2);
    p.amounts[0][0] = p.amounts[1][1] = 3;
    p.amounts[0][1] = p.amounts[1][0] = -1;
    p.price[0] = p.price[1] = p.need[0] = 4;
    p.rules[1].setup = 2;
    finish_problem(&p);
    rbc_linear *linear;
    int32_t unbounded;
    ck_assert_int_eq(rbc_linear_create(&p.model, p.need, RBC_NO_CAP, &linear, &unbounded, NULL),
                     RBC_ERR_RANGE);
    ck_assert_int_eq(unbounded, 1);
    ck_assert_int_eq(rbc_linear_create(&p.model, p.need, 30, &linear, &unbounded, NULL), RBC_OK);
    int64_t counts[ROOM];
    ck_assert(solve_linear(linear, counts) == 14);
    rbc_linear_destroy(linear);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("linear");
    TCase *cases = tcase_create("linear");
    tcase_add_loop_test(cases, the_linear_form_has_the_optimum_that_enumeration_finds, 0, 8);
    tcase_add_test(cases, no_valid_configuration_is_above_the_bounds_from_supply);
    tcase_add_test(cases, a_loop_has_no_finite_bound_until_the_cost_is_capped);
    suite_add_tcase(suite, cases);
    return suite;
}
