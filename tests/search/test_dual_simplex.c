/* The dual simplex method, against GLPK's rational simplex. */
#include "rbc/base/random.h"
#include "tests/support/lp_fixture.h"
#include "tests/support/suite.h"

#include <glpk.h>

#define TOLERANCE 1e-6

static lp_fixture f;

/* Too large to enumerate, so that a solve takes many pivots and bound flips. */
static void draw_wide_problem(small_problem *p, uint64_t seed)
{
    rbc_random random = rbc_random_stream(seed, 0);
    start_problem(p, SMALL, (int32_t)rbc_random_between(&random, 2, SMALL));
    for (int i = 0; i < p->model.resources; i++)
        p->need[i] = rbc_random_between(&random, -20, 150);
    for (int j = 0; j < SMALL; j++) {
        p->price[j] = rbc_random_between(&random, 0, 30);
        if (rbc_random_between(&random, 0, 3) > 0)
            p->max[j] = rbc_random_between(&random, 1, 5);
        for (int i = 0; i < p->model.resources; i++)
            if (rbc_random_between(&random, 0, 2) > 0)
                p->amounts[j][i] = rbc_random_between(&random, -12, 25);
    }
    finish_problem(p);
}

/* Odd seeds are small and degenerate. */
static bool open_seed(int seed)
{
    if (seed % 2 == 0)
        draw_wide_problem(&f.small, seed);
    else
        random_problem(&f.small, seed, rules_for_seed(seed / 2));
    return open_fixture(&f, RBC_NO_BUDGET) && f.problem->rows > 0 && f.problem->columns > 0;
}

/* Of the LP over the node's box; infinite if that is infeasible. */
static double optimum_by_glpk(const rbc_node *node)
{
    const rbc_problem *problem = node->problem;
    glp_prob *lp = glp_create_prob();
    glp_add_rows(lp, problem->rows);
    glp_add_cols(lp, problem->columns);
    int columns[MOST_COLUMNS + 1];
    double entries[MOST_COLUMNS + 1];
    for (int j = 0; j < problem->columns; j++) {
        int finite_kind = node->lower[j] < node->upper[j] ? GLP_DB : GLP_FX;
        glp_set_col_bnds(lp, j + 1, node->upper[j] < INFINITY ? finite_kind : GLP_LO,
                         node->lower[j], node->upper[j]);
        glp_set_obj_coef(lp, j + 1, problem->price[j]);
        columns[j + 1] = j + 1;
    }
    for (int i = 0; i < problem->rows; i++) {
        for (int j = 0; j < problem->columns; j++)
            entries[j + 1] = rbc_problem_entry(problem, i, j);
        glp_set_mat_row(lp, i + 1, problem->columns, columns, entries);
        glp_set_row_bnds(lp, i + 1, GLP_LO, problem->need[i], 0);
    }
    glp_smcp settings;
    glp_init_smcp(&settings);
    settings.msg_lev = GLP_MSG_OFF;
    ck_assert_int_eq(glp_exact(lp, &settings), 0);
    double optimum = glp_get_status(lp) == GLP_OPT ? glp_get_obj_val(lp) : INFINITY;
    glp_delete_prob(lp);
    glp_free_env();
    return optimum;
}

static void check_point(double optimum, int seed)
{
    column_values values;
    rbc_node_values(&f.node, values);
    double cost = 0;
    for (int j = 0; j < f.problem->columns; j++) {
        ck_assert_msg(values[j] > f.node.lower[j] - TOLERANCE, "seed %d", seed);
        ck_assert_msg(values[j] < f.node.upper[j] + TOLERANCE, "seed %d", seed);
        cost += f.problem->price[j] * values[j];
    }
    for (int i = 0; i < f.problem->rows; i++)
        ck_assert_msg(row_surplus(f.problem, i, values) > -TOLERANCE, "seed %d", seed);
    ck_assert_msg(fabs(cost - optimum) < TOLERANCE * (1 + optimum), "seed %d", seed);
    ck_assert_msg(fabs(f.node.objective - optimum) < TOLERANCE * (1 + optimum), "seed %d", seed);
}

/* Returns whether the LP is feasible. */
static bool solve_and_compare(int seed)
{
    double optimum = optimum_by_glpk(&f.node);
    rbc_lp_result expected = optimum < INFINITY ? RBC_LP_OPTIMAL : RBC_LP_BEYOND;
    ck_assert_msg(solve_node(&f, INFINITY) == expected, "seed %d", seed);
    if (optimum < INFINITY)
        check_point(optimum, seed);
    return optimum < INFINITY;
}

START_TEST(the_optimum_and_infeasibility_are_those_of_glpk)
{
    f.kind = _i;
    int feasible = 0, infeasible = 0;
    for (int seed = 0; seed < seeds(600); seed++) {
        if (open_seed(seed)) {
            start_node(&f);
            if (solve_and_compare(seed))
                feasible++;
            else
                infeasible++;
        }
        close_fixture(&f);
    }
    ck_assert_int_gt(feasible, seeds(600) / 3);
    ck_assert_int_gt(infeasible, seeds(600) / 20);
}
END_TEST

/* Goes on in a copy of the node, with one column on either side of its value. */
static void branch_at_random(rbc_random *random)
{
    column_values values;
    rbc_node_values(&f.node, values);
    rbc_node parent = f.node;
    ck_assert(rbc_node_copy(&f.search, &parent, &f.node));
    int j = (int)rbc_random_between(random, 0, f.problem->columns - 1);
    double lower = f.node.lower[j], upper = f.node.upper[j];
    if (rbc_random_between(random, 0, 1) == 0)
        upper = fmax(lower, ceil(values[j] - TOLERANCE) - 1);
    else
        lower = fmin(upper, floor(values[j] + TOLERANCE) + 1);
    rbc_node_narrow(&f.node, j, lower, upper);
}

START_TEST(a_warm_start_after_branching_reaches_the_optimum_of_glpk)
{
    enum { DEPTH = 8 };
    f.kind = _i;
    int warm_starts = 0;
    for (int seed = 0; seed < seeds(200); seed++) {
        rbc_random random = rbc_random_stream(seed, 2);
        if (open_seed(seed)) {
            start_node(&f);
            for (int depth = 0; depth < DEPTH && solve_and_compare(seed); depth++) {
                branch_at_random(&random);
                warm_starts++;
            }
        }
        close_fixture(&f);
    }
    ck_assert_int_gt(warm_starts, seeds(200));
}
END_TEST

START_TEST(a_cutoff_ends_the_solve_only_if_the_optimum_is_beyond_it)
{
    f.kind = _i;
    int compared = 0;
    for (int seed = 0; seed < seeds(300); seed++) {
        if (open_seed(seed)) {
            start_node(&f);
            double optimum = optimum_by_glpk(&f.node);
            ck_assert_msg(optimum == INFINITY || solve_node(&f, optimum) == RBC_LP_OPTIMAL,
                          "seed %d", seed);
            start_node(&f);
            ck_assert_msg(solve_node(&f, optimum - 0.01) == RBC_LP_BEYOND, "seed %d", seed);
            compared += optimum < INFINITY;
        }
        close_fixture(&f);
    }
    ck_assert_int_gt(compared, seeds(300) / 3);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("dual_simplex");
    TCase *cases = tcase_create("dual_simplex");
    tcase_add_loop_test(cases, the_optimum_and_infeasibility_are_those_of_glpk, 0, KINDS_OF_LP);
    tcase_add_loop_test(cases, a_warm_start_after_branching_reaches_the_optimum_of_glpk, 0,
                        KINDS_OF_LP);
    tcase_add_loop_test(cases, a_cutoff_ends_the_solve_only_if_the_optimum_is_beyond_it, 0,
                        KINDS_OF_LP);
    suite_add_tcase(suite, cases);
    return suite;
}
