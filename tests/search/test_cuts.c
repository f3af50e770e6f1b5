/* Cutting planes, against enumeration. */
#include "rbc/base/random.h"
#include "search/cuts/landmarks.h"
#include "search/cuts/paths.h"
#include "search/cuts/separate.h"
#include "tests/support/lp_fixture.h"
#include "tests/support/suite.h"

enum { ROUNDS = 4 };

static lp_fixture f;

static bool open_seed(int seed)
{
    random_problem(&f.small, seed, ALL_BOUNDED | (seed % 2 == 0 ? 0 : rules_for_seed(seed / 2)));
    if (seed % 3 == 0)
        magnify(&f.small, seed, seed % 62);
    if (!open_fixture(&f, RBC_NO_BUDGET))
        return false;
    start_node(&f);
    return true;
}

static void check_cuts(void *context, const double *point, rbc_wide cost)
{
    (void)cost;
    for (int i = f.problem->constraints; i < f.problem->rows; i++)
        if (row_surplus(f.problem, i, point) < 0)
            ck_abort_msg("seed %d%s", *(int *)context, describe_problem(&f.small));
}

static bool is_fractional(const double *values)
{
    for (int j = 0; j < f.problem->columns; j++)
        if (fabs(values[j] - rint(values[j])) > 0.05)
            return true;
    return false;
}

typedef struct {
    int fractional, separated; /* LP points */
    int raised;                /* bounds */
} tally;

static void cut_in_rounds(int seed, tally *seen)
{
    double before = INFINITY;
    for (int round = 0; round < ROUNDS && solve_node(&f, INFINITY) == RBC_LP_OPTIMAL; round++) {
        seen->raised += f.node.objective > before * (1 + 1e-6);
        before = f.node.objective;
        rbc_cuts_remove_slack(&f.search, f.problem, &f.node);
        column_values values;
        rbc_node_values(&f.node, values);
        int added = rbc_cuts_add(&f.search, f.problem, &f.node);
        for (int i = f.problem->rows - added; i < f.problem->rows; i++)
            ck_assert_msg(row_surplus(f.problem, i, values) < 0, "seed %d", seed);
        seen->fractional += is_fractional(values);
        seen->separated += is_fractional(values) && added > 0;
        if (added == 0 || !visit_valid_points(&f, f.node.lower, f.node.upper, check_cuts, &seed))
            return;
    }
}

START_TEST(cuts_remove_most_fractional_points_and_no_valid_one)
{
    f.kind = _i;
    tally seen = {0};
    for (int seed = 0; seed < seeds(2000); seed++) {
        if (open_seed(seed))
            cut_in_rounds(seed, &seen);
        close_fixture(&f);
    }
    ck_assert_int_gt(seen.fractional, seeds(2000) / 3);
    ck_assert_int_gt(seen.separated, seen.fractional * 9 / 10);
    ck_assert_int_gt(seen.raised, seen.separated / 2);
}
END_TEST

/* Appends the cut, if there is one, to the problem alone. */
static bool round_random_combination(rbc_random *random)
{
    rbc_problem *problem = f.problem;
    column_values side;
    for (int j = 0; j < problem->stride; j++)
        side[j] = f.node.upper[j] < INFINITY && rbc_random_between(random, 0, 1) == 0 ? -1 : 1;
    rbc_multiple multiples[2];
    for (int t = 0; t < 2; t++) {
        int row = (int)rbc_random_between(random, 0, problem->constraints - 1);
        double share = (double)rbc_random_between(random, -30, 60) / 7;
        multiples[t] = (rbc_multiple){row, share * problem->scale[row]};
    }
    column_values entries;
    rbc_cut cut = {.entries = entries};
    if (!rbc_mir_cut(&f.search, &f.node, side, multiples, 2, &cut))
        return false;
    ck_assert(rbc_problem_add_cut(&f.search.arena, problem, entries, cut.need));
    return true;
}

START_TEST(rounding_any_combination_of_rows_removes_no_valid_point)
{
    f.kind = _i;
    int checked = 0;
    for (int seed = 0; seed < seeds(1000); seed++) {
        rbc_random random = rbc_random_stream(seed, 2);
        if (open_seed(seed) && f.problem->constraints > 0) {
            int made = 0;
            for (int k = 0; k < SPARE_ROWS; k++)
                made += round_random_combination(&random);
            if (visit_valid_points(&f, f.node.lower, f.node.upper, check_cuts, &seed))
                checked += made;
        }
        close_fixture(&f);
    }
    ck_assert_int_gt(checked, 5 * seeds(1000));
}
END_TEST

/* Each component provides a resource or two, and mostly consumes later ones; so there are chains,
 * and some cycles. Some provide far more than is needed, as a setup does. */
static void draw_network(int seed)
{
    rbc_random random = rbc_random_stream(seed, 3);
    small_problem *p = &f.small;
    int resources = (int)rbc_random_between(&random, 3, 5);
    start_problem(p, 7, resources);
    for (int j = 0; j < 7; j++) {
        int product = j % resources;
        for (int i = 0; i < resources; i++) {
            if (rbc_random_between(&random, 0, i == product + 1 ? 8 : 60) < 6)
                p->amounts[j][i] = -rbc_random_between(&random, 1, 3);
            else if (rbc_random_between(&random, 0, 12) == 0)
                p->amounts[j][i] = rbc_random_between(&random, 1, 9);
        }
        p->amounts[j][product] = rbc_random_between(&random, 1, j % 2 ? 4 : 20);
        p->price[j] = rbc_random_between(&random, 0, 30);
        p->max[j] = p->box[j] = rbc_random_between(&random, 1, 3);
        p->min[j] = rbc_random_between(&random, 0, 12) == 0;
    }
    for (int i = 0; i < resources; i++)
        p->need[i] =
            i == 0 ? rbc_random_between(&random, 1, 4) : rbc_random_between(&random, -4, 4) / 2;
    finish_problem(p);
    if (seed % 3 == 0)
        magnify(p, seed, seed % 62);
}

typedef struct {
    rbc_cut cut;
    int broken; /* by the LP's point */
    const double *values;
} collector;

static rbc_cut *room_for_cut(void *context)
{
    return f.problem->rows < f.problem->row_room ? &((collector *)context)->cut : NULL;
}

static void append_cut(void *context)
{
    collector *c = context;
    ck_assert(rbc_problem_add_cut(&f.search.arena, f.problem, c->cut.entries, c->cut.need));
    c->broken += row_surplus(f.problem, f.problem->rows - 1, c->values) < 0;
}

START_TEST(cuts_that_follow_supplies_remove_no_valid_point) /* along paths, and landmarks */
{
    f.kind = SPARSE_LP;
    column_values values, entries;
    int checked = 0;
    collector c = {{.entries = entries}, .values = values};
    for (int seed = 0; seed < seeds(2000); seed++) {
        draw_network(seed);
        rbc_supply supply;
        if (open_fixture(&f, RBC_NO_BUDGET)) {
            start_node(&f);
            if (seed % 4 == 0 && f.problem->columns > 0) /* as after a branch */
                rbc_node_narrow(&f.node, 0, f.node.upper[0], f.node.upper[0]);
            bool solved = solve_node(&f, INFINITY) == RBC_LP_OPTIMAL;
            rbc_node_values(&f.node, values);
            if (solved && rbc_supply_create(&f.search, &f.node, values, &supply))
                (_i ? rbc_landmark_cuts : rbc_path_cuts)(
                    &f.search, &supply, (rbc_cut_sink){room_for_cut, append_cut, &c});
            if (f.problem->rows > f.problem->constraints)
                checked += visit_valid_points(&f, f.node.lower, f.node.upper, check_cuts, &seed);
        }
        close_fixture(&f);
    }
    ck_assert_int_gt(c.broken, seeds(2000) / 4);
    ck_assert_int_gt(checked, seeds(2000) / 5);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cuts");
    TCase *cases = tcase_create("cuts");
    tcase_add_loop_test(cases, cuts_remove_most_fractional_points_and_no_valid_one, 0, KINDS_OF_LP);
    tcase_add_loop_test(cases, rounding_any_combination_of_rows_removes_no_valid_point, 0,
                        KINDS_OF_LP);
    tcase_add_loop_test(cases, cuts_that_follow_supplies_remove_no_valid_point, 0, 2);
    suite_add_tcase(suite, cases);
    return suite;
}
