/* Safe bounds, against enumeration in exact integers. */
#include "rbc/base/random.h"
#include "search/lp/safe_bound.h"
#include "tests/support/enumerate.h"
#include "tests/support/lp_fixture.h"
#include "tests/support/suite.h"

static lp_fixture f;
static rbc_wide optimum; /* of the fixture's problem, without its offset */

static void keep_least(void *context, const double *point, rbc_wide cost)
{
    (void)context;
    (void)point;
    if (optimum == NO_CONFIGURATION || cost < optimum)
        optimum = cost;
}

/* Solves the LP and finds the optimum. With 50 bits or more, one rounding exceeds a unit of cost.
 */
static bool open_seed(int seed, int bits)
{
    random_problem(&f.small, seed, ALL_BOUNDED);
    magnify(&f.small, seed, bits);
    optimum = NO_CONFIGURATION;
    if (!open_fixture(&f, RBC_NO_BUDGET) ||
        !visit_valid_points(&f, f.problem->lower, f.problem->upper, keep_least, NULL))
        return false;
    start_node(&f);
    return solve_node(&f, INFINITY) != RBC_LP_STUCK;
}

static double optimum_rounded_up(void)
{
    double rounded = (double)optimum;
    return (rbc_wide)rounded < optimum ? nextafter(rounded, INFINITY) : rounded;
}

static void check_fixing(void *context, const double *point, rbc_wide cost)
{
    if (cost == optimum && !is_within(f.problem, f.node.lower, f.node.upper, point))
        ck_abort_msg("seed %d%s", *(int *)context, describe_problem(&f.small));
}

/* For a problem with a valid point. */
static void check_that_the_optimum_stays(int seed)
{
    double bound = rbc_safe_bound(&f.search, &f.node, NULL);
    ck_assert_msg(bound <= 0 || (rbc_wide)ceil(bound) <= optimum, "seed %d", seed);
    ck_assert_msg(rbc_safe_excluded_cost(&f.search, &f.node) < f.problem->offset + optimum,
                  "seed %d", seed);
    double cutoff = optimum_rounded_up();
    const double lengths[] = {0, 0.3, 7, 1e9, INFINITY};
    for (int row = 0; row < f.node.rows; row++) {
        for (size_t k = 0; k < sizeof lengths / sizeof *lengths; k++) {
            rbc_dual_step up = {row, 1, lengths[k]}, down = {row, -1, lengths[k]};
            if (rbc_safe_prune(&f.search, &f.node, up, cutoff) ||
                rbc_safe_prune(&f.search, &f.node, down, cutoff))
                ck_abort_msg("seed %d%s", seed, describe_problem(&f.small));
        }
    }
    ck_assert_msg(rbc_reduced_cost_fixing(&f.search, &f.node, cutoff), "seed %d", seed);
    visit_valid_points(&f, f.problem->lower, f.problem->upper, check_fixing, &seed);
}

START_TEST(no_bound_passes_the_optimum_however_large_the_numbers)
{
    f.kind = _i;
    int checked = 0;
    for (int seed = 0; seed < seeds(2000); seed++) {
        if (open_seed(seed, seed % 2 == 0 ? seed % 62 : 60) && optimum != NO_CONFIGURATION) {
            check_that_the_optimum_stays(seed);
            checked++;
        }
        close_fixture(&f);
    }
    ck_assert_int_gt(checked, seeds(2000) / 3);
}
END_TEST

static double corrupted(double value, rbc_random *random)
{
    const double wild[] = {0, -1, 1e-300, 1e300, -1e300, INFINITY, -INFINITY, NAN};
    int64_t last = sizeof wild / sizeof *wild - 1;
    if (rbc_random_between(random, 0, 9) == 0)
        return wild[rbc_random_between(random, 0, last)];
    return (value + 1) * (double)rbc_random_between(random, -100, 200) / 100;
}

/* The reduced costs of the surpluses are the multipliers. */
static void corrupt_tableau(rbc_node *node, rbc_random *random)
{
    for (int k = 0; k < node->width; k++) {
        node->reduced[k] = corrupted(node->reduced[k], random);
        for (int i = 0; node->tableau && i < node->rows; i++)
            rbc_node_row(node, i)[k] = corrupted(rbc_node_row(node, i)[k], random);
    }
    for (int i = 0; i < node->rows; i++)
        node->value[i] = corrupted(node->value[i], random);
    node->objective = corrupted(node->objective, random);
}

START_TEST(no_bound_passes_the_optimum_whatever_the_tableau_holds)
{
    f.kind = _i;
    int checked = 0;
    for (int seed = 0; seed < seeds(2000); seed++) {
        rbc_random random = rbc_random_stream(seed, 2);
        if (open_seed(seed, seed % 2 == 0 ? 0 : seed % 62) && optimum != NO_CONFIGURATION) {
            corrupt_tableau(&f.node, &random);
            check_that_the_optimum_stays(seed);
            checked++;
        }
        close_fixture(&f);
    }
    ck_assert_int_gt(checked, seeds(2000) / 3);
}
END_TEST

START_TEST(a_sound_tableau_yields_the_bound_of_its_lp_or_a_proof_of_infeasibility)
{
    f.kind = _i;
    int bounds = 0, rays = 0;
    for (int seed = 0; seed < seeds(1000); seed++) {
        if (open_seed(seed, 0) && f.step.row >= 0) {
            ck_assert_msg(rbc_safe_prune(&f.search, &f.node, f.step, INFINITY), "seed %d", seed);
            rays++;
        } else if (optimum != NO_CONFIGURATION) {
            ck_assert_double_eq_tol(rbc_safe_bound(&f.search, &f.node, NULL), f.node.objective,
                                    1e-6);
            bounds++;
        }
        close_fixture(&f);
    }
    ck_assert_int_gt(bounds, seeds(1000) / 3);
    ck_assert_int_gt(rays, seeds(1000) / 20);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("safe_bound");
    TCase *cases = tcase_create("safe_bound");
    tcase_add_loop_test(cases, no_bound_passes_the_optimum_however_large_the_numbers, 0,
                        KINDS_OF_LP);
    tcase_add_loop_test(cases, no_bound_passes_the_optimum_whatever_the_tableau_holds, 0,
                        KINDS_OF_LP);
    tcase_add_loop_test(cases,
                        a_sound_tableau_yields_the_bound_of_its_lp_or_a_proof_of_infeasibility, 0,
                        KINDS_OF_LP);
    suite_add_tcase(suite, cases);
    return suite;
}
