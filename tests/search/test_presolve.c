/* Presolve and propagation, against enumeration. */
#include "rbc/base/random.h"
#include "search/presolve/presolve.h"
#include "search/presolve/propagate.h"
#include "tests/support/enumerate.h"
#include "tests/support/lp_fixture.h"
#include "tests/support/suite.h"

#include <string.h>

enum { AMPLE_EFFORT = 1000000 };

static lp_fixture f;

/* Plain problems are where dominance applies, and large numbers where rounding does. Returns the
 * optimum. */
static rbc_wide draw(int seed)
{
    random_problem(&f.small, seed, seed % 2 == 0 ? 0 : rules_for_seed(seed / 2));
    if (seed % 5 == 0)
        magnify(&f.small, seed, seed % 62);
    return cheapest_by_enumeration(&f.small.model, f.small.need, f.small.box);
}

/* The tightest cutoff that still admits the optimum, or none. */
static rbc_wide budget_for(int seed, rbc_wide optimum)
{
    return seed % 3 == 0 && optimum != NO_CONFIGURATION ? optimum : RBC_NO_BUDGET;
}

static void keep_least_that_meets_the_rows(void *context, const double *point, rbc_wide cost)
{
    for (int i = 0; i < f.problem->rows; i++)
        if (f.problem->doubt[i] == 0 && row_surplus(f.problem, i, point) < 0)
            return;
    rbc_wide *least = context;
    if (*least == NO_CONFIGURATION || f.problem->offset + cost < *least)
        *least = f.problem->offset + cost;
}

START_TEST(presolve_keeps_a_cheapest_point_and_often_removes_columns)
{
    f.kind = _i;
    int compared = 0, smaller = 0;
    for (int seed = 0; seed < seeds(4000); seed++) {
        rbc_wide optimum = draw(seed);
        rbc_wide least = NO_CONFIGURATION;
        bool enumerated = true;
        if (open_fixture(&f, budget_for(seed, optimum))) {
            int columns = f.problem->columns;
            f.problem = rbc_presolve(&f.search, f.problem, 0, AMPLE_EFFORT);
            if (f.problem) {
                enumerated = visit_valid_points(&f, f.problem->lower, f.problem->upper,
                                                keep_least_that_meets_the_rows, &least);
                compared += enumerated;
                smaller += f.problem->columns < columns;
            }
        }
        ck_assert_msg(!enumerated || least == optimum, "seed %d%s", seed,
                      describe_problem(&f.small));
        close_fixture(&f);
    }
    ck_assert_int_gt(compared, seeds(4000) / 2);
    ck_assert_int_gt(smaller, compared / 3);
}
END_TEST

typedef struct {
    column_values lower, upper;
    bool is_empty;
    int seed;
} propagated_box;

static void check_survival(void *context, const double *point, rbc_wide cost)
{
    const propagated_box *box = context;
    bool survives = !box->is_empty && is_within(f.problem, box->lower, box->upper, point);
    if (!survives && f.problem->offset + cost <= f.task.budget)
        ck_abort_msg("seed %d%s", box->seed, describe_problem(&f.small));
}

/* Returns whether it narrowed anything. */
static bool propagate_and_check(int seed)
{
    propagated_box after = {.seed = seed};
    memcpy(after.lower, f.problem->lower, sizeof(double) * f.problem->stride);
    memcpy(after.upper, f.problem->upper, sizeof(double) * f.problem->stride);
    rbc_box box = {.lower = after.lower, .upper = after.upper};
    for (int sweep = 0; sweep < 3 && !after.is_empty; sweep++)
        after.is_empty =
            !rbc_propagate_cutoff(f.problem, &box, rbc_problem_cutoff(&f.search, f.problem)) ||
            !rbc_propagate_rows(&f.search, f.problem, &box) ||
            !rbc_propagate_clauses(&f.search, f.problem, &box);
    return visit_valid_points(&f, f.problem->lower, f.problem->upper, check_survival, &after) &&
           box.changes > 0;
}

START_TEST(propagation_keeps_every_point_within_the_cutoff_and_often_narrows)
{
    f.kind = _i;
    int narrowed = 0;
    for (int seed = 0; seed < seeds(3000); seed++) {
        if (open_fixture(&f, budget_for(seed, draw(seed))))
            narrowed += propagate_and_check(seed);
        close_fixture(&f);
    }
    ck_assert_int_gt(narrowed, seeds(3000) / 5);
}
END_TEST

START_TEST(propagation_allows_for_rounding_in_a_row_that_is_met_exactly)
{
    enum { PROVIDERS = 6 };
    f.kind = _i;
    int narrowed = 0;
    for (int seed = 0; seed < seeds(1000); seed++) {
        rbc_random random = rbc_random_stream(seed, 0);
        start_problem(&f.small, PROVIDERS, 1);
        for (int j = 0; j < PROVIDERS; j++) {
            f.small.price[j] = f.small.box[j] = f.small.max[j] = 1;
            f.small.amounts[j][0] = rbc_random_between(&random, 1, INT64_C(1) << 60);
            f.small.need[0] += f.small.amounts[j][0];
        }
        finish_problem(&f.small);
        if (open_fixture(&f, RBC_NO_BUDGET))
            narrowed += propagate_and_check(seed);
        close_fixture(&f);
    }
    ck_assert_int_gt(narrowed, seeds(1000) / 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("presolve");
    TCase *cases = tcase_create("presolve");
    tcase_add_loop_test(cases, presolve_keeps_a_cheapest_point_and_often_removes_columns, 0,
                        KINDS_OF_LP);
    tcase_add_loop_test(cases, propagation_keeps_every_point_within_the_cutoff_and_often_narrows, 0,
                        KINDS_OF_LP);
    tcase_add_loop_test(cases, propagation_allows_for_rounding_in_a_row_that_is_met_exactly, 0,
                        KINDS_OF_LP);
    suite_add_tcase(suite, cases);
    return suite;
}
