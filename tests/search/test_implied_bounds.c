/* The upper bounds that a sum of rows implies, against plain enumeration. */
#include "rbc/base/random.h"
#include "search/presolve/implied_bounds.h"
#include "tests/support/judge.h"
#include "tests/support/random_problem.h"
#include "tests/support/suite.h"

#include <string.h>

enum { COLUMNS = 3, ROWS = 3, REACH = 24 };

static rbc_problem *random_supplies(rbc_arena *arena, uint64_t seed)
{
    rbc_random random = rbc_random_stream(seed, 0);
    rbc_problem *problem = rbc_problem_create(arena, COLUMNS, ROWS, true);
    problem->rows = problem->constraints = ROWS;
    memset(problem->matrix, 0, sizeof(double) * ROWS * problem->stride);
    for (int j = 0; j < COLUMNS; j++) {
        problem->lower[j] = (double)rbc_random_between(&random, 0, 1);
        problem->upper[j] = rbc_random_between(&random, 0, 4) ? INFINITY : 3;
        for (int i = 0; i < ROWS; i++)
            rbc_problem_row(problem, i)[j] = (double)rbc_random_between(&random, -6, 4);
    }
    for (int i = 0; i < ROWS; i++) {
        problem->need[i] = (double)rbc_random_between(&random, -20, 3);
        rbc_problem_row_changed(problem, i);
    }
    rbc_problem_index(problem);
    return problem;
}

static bool is_valid(const rbc_problem *problem, const double *point)
{
    for (int j = 0; j < COLUMNS; j++)
        if (point[j] < problem->lower[j] || point[j] > problem->upper[j])
            return false;
    for (int i = 0; i < ROWS; i++) {
        double net = 0;
        for (int j = 0; j < COLUMNS; j++)
            net += rbc_problem_row(problem, i)[j] * point[j];
        if (net < problem->need[i])
            return false;
    }
    return true;
}

static bool cuts_off_a_valid_point(const rbc_node *node)
{
    for (int index = 0; index < REACH * REACH * REACH; index++) {
        double point[COLUMNS];
        bool beyond = false;
        for (int j = 0, rest = index; j < COLUMNS; j++, rest /= REACH) {
            point[j] = rest % REACH;
            beyond |= point[j] > node->upper[j];
        }
        if (beyond && is_valid(node->problem, point))
            return true;
    }
    return false;
}

START_TEST(implied_bounds_are_often_found_and_cut_off_nothing_valid)
{
    rbc_search search = {0};
    rbc_task task = task_for(NULL);
    int bounded = 0;
    for (int seed = 0; seed < seeds(1000); seed++) {
        rbc_search_reset(&search, &task, NULL);
        rbc_node node;
        ck_assert(rbc_node_start(&search, random_supplies(&search.arena, seed), &node));
        rbc_imply_upper_bounds(&search, &node);
        ck_assert_msg(!cuts_off_a_valid_point(&node), "seed %d", seed);
        bounded += node.upper[0] + node.upper[1] + node.upper[2] < INFINITY;
    }
    ck_assert_int_gt(bounded, seeds(1000) / 2);
    rbc_arena_clear(&search.arena);
    rbc_arena_clear(&search.scratch);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("implied_bounds");
    TCase *cases = tcase_create("implied_bounds");
    tcase_add_test(cases, implied_bounds_are_often_found_and_cut_off_nothing_valid);
    suite_add_tcase(suite, cases);
    return suite;
}
