/* Production chains that are too large to enumerate, against GLPK's tree on a program written here,
 * with the search's thresholds lowered so that they take every path. */
#include "rbc/base/random.h"
#include "rbc/model/configuration.h"
#include "rbc/model/levels.h"
#include "search/exact/internal.h"
#include "search/guided/guided.h"
#include "search/rational/rational_search.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/random_problem.h"
#include "tests/support/suite.h"

#include <glpk.h>
#include <math.h>

enum { MOST_GOODS = 9, ROWS = MOST_GOODS + 1, COLUMNS = 6 * MOST_GOODS, MOST_COUNT = 60 };
enum { SPARSE_LP = 1, NO_COPIES = 2, HEURISTICS = 4, THREADS = 8, GUIDED = 16, PATH_MIXES = 32 };

static struct {
    rbc_model model;
    int32_t start[COLUMNS + 1], resource[COLUMNS * ROWS];
    rbc_wide amount[COLUMNS * ROWS], price[COLUMNS], need[ROWS];
    bool scales[COLUMNS * ROWS];
    int64_t min[COLUMNS], max[COLUMNS];
} f;

static int64_t counts[COLUMNS];

static bool one_in(rbc_random *random, int chances)
{
    return rbc_random_between(random, 1, chances) == 1;
}

/* The last resource is floor space, which does not scale. */
static void add_machine(rbc_random *random, const int64_t *recipe, int64_t speed)
{
    int32_t j = f.model.components++, e = f.start[j], floor = f.model.resources - 1;
    bool idles = !one_in(random, 8);
    for (int32_t i = 0; i <= floor; i++) {
        f.resource[e] = i;
        f.amount[e] = i == floor ? -1 : recipe[i] * speed;
        f.scales[e] = idles && i != floor;
        e += f.amount[e] != 0;
    }
    f.start[j + 1] = e;
    f.price[j] = one_in(random, 25) ? 0 : speed * rbc_random_between(random, 3, 9);
    f.min[j] = one_in(random, 40);
    f.max[j] = one_in(random, 8) ? rbc_random_between(random, 1, 4) : RBC_UNLIMITED;
}

/* Most recipes use earlier goods. Some have a by-product, and some close a cycle. */
static void draw_factory(uint64_t seed, int most_goods)
{
    rbc_random random = {seed};
    int goods = (int)rbc_random_between(&random, 2, most_goods);
    f.model = (rbc_model){0,
                          goods + 1,
                          f.start,
                          f.resource,
                          f.amount,
                          f.price,
                          f.min,
                          f.max,
                          .max_kinds = RBC_UNLIMITED,
                          .scales = f.scales};
    for (int good = 0; good < goods; good++) {
        for (int recipes = 1 + one_in(&random, 2); recipes > 0; recipes--) {
            int64_t recipe[ROWS] = {0};
            for (int inputs = good > 0 ? 2 : 0; inputs > 0; inputs--)
                recipe[rbc_random_between(&random, 0, one_in(&random, 8) ? goods - 1 : good - 1)] =
                    rbc_random_between(&random, -9, 2);
            recipe[good] = rbc_random_between(&random, 2, 12);
            for (int speed = 2, tiers = one_in(&random, 2) ? 1 : 3; tiers > 0; tiers--)
                add_machine(&random, recipe, speed += tiers % 2 + (tiers == 1));
        }
        f.need[good] =
            good == goods - 1 || one_in(&random, 3) ? rbc_random_between(&random, 1, 70) : 0;
    }
    f.need[goods] = -rbc_random_between(&random, goods, MOST_COUNT);
}

/* Column j + 1 is a count, and the one `components` later its level. */
static glp_prob *write_program(void)
{
    int n = f.model.components, m = f.model.resources, length = 0;
    static int rows[COLUMNS * (ROWS + 2) + 1], columns[COLUMNS * (ROWS + 2) + 1];
    static double values[COLUMNS * (ROWS + 2) + 1];
    glp_prob *lp = glp_create_prob();
    glp_add_cols(lp, 2 * n);
    glp_add_rows(lp, m + n);
    for (int i = 0; i < m + n; i++)
        glp_set_row_bnds(lp, i + 1, GLP_LO, i < m ? (double)f.need[i] : 0, 0);
    for (int j = 0; j < n; j++) {
        double most = fmin((double)f.max[j], MOST_COUNT);
        glp_set_col_kind(lp, j + 1, GLP_IV);
        glp_set_col_bnds(lp, j + 1, most > (double)f.min[j] ? GLP_DB : GLP_FX, (double)f.min[j],
                         most);
        glp_set_col_bnds(lp, n + j + 1, GLP_LO, 0, 0);
        glp_set_obj_coef(lp, j + 1, (double)f.price[j]);
        for (int e = f.start[j]; e < f.start[j + 1] + 2; e++) {
            int link = e - f.start[j + 1];
            rows[++length] = 1 + (link < 0 ? f.resource[e] : m + j);
            columns[length] = 1 + j + n * (link < 0 ? f.scales[e] : link);
            values[length] = link < 0 ? (double)f.amount[e] : 1 - 2 * link;
        }
    }
    glp_load_matrix(lp, length, rows, columns, values);
    return lp;
}

static rbc_wide cheapest_by_glpk(glp_prob *lp)
{
    glp_iocp settings;
    glp_init_iocp(&settings);
    settings.br_tech = GLP_BR_PCH;
    settings.tol_int = 1e-8;
    ck_assert_int_eq(glp_simplex(lp, NULL), 0);
    if (glp_get_status(lp) == GLP_NOFEAS)
        return NO_CONFIGURATION;
    ck_assert_int_eq(glp_intopt(lp, &settings), 0);
    return glp_mip_status(lp) == GLP_OPT ? llround(glp_mip_obj_val(lp)) : NO_CONFIGURATION;
}

/* By GLPK's rational simplex. */
static bool has_levels(glp_prob *lp)
{
    for (int j = 0; j < f.model.components; j++)
        glp_set_col_bnds(lp, j + 1, GLP_FX, (double)counts[j], 0);
    glp_std_basis(lp);
    return glp_exact(lp, NULL) == 0 && glp_get_status(lp) == GLP_OPT;
}

static void judge(int seed, const rbc_answer *answer)
{
    glp_term_out(GLP_OFF);
    glp_prob *lp = write_program();
    rbc_wide optimum = cheapest_by_glpk(lp);
    rbc_model rules_alone = f.model;
    rules_alone.resources = 0;
    bool agrees = optimum == NO_CONFIGURATION
                      ? answer->outcome == RBC_INFEASIBLE
                      : answer->outcome == RBC_OPTIMAL && answer->cost == optimum &&
                            plain_cost(&rules_alone, f.need, counts) == optimum && has_levels(lp);
    ck_assert_msg(agrees, "seed %d: outcome %d at %d, but GLPK has %d", seed, (int)answer->outcome,
                  (int)answer->cost, (int)optimum);
    glp_free_env();
}

static rbc_exact *exact_on(unsigned paths)
{
    rbc_exact *exact;
    ck_assert_int_eq(rbc_exact_create(&f.model, &exact, NULL), RBC_OK);
    rbc_thresholds *thresholds = &exact->search.thresholds;
    thresholds->tableau_entries *= !(paths & SPARSE_LP);
    thresholds->copying_bytes *= !(paths & NO_COPIES);
    thresholds->heuristics *= !(paths & HEURISTICS);
    thresholds->threads = 0;
    return exact;
}

START_TEST(every_mix_of_paths_agrees_with_glpk)
{
    rbc_statistics statistics = {0};
    for (int seed = 0; seed < seeds(640); seed++) {
        unsigned paths = seed % PATH_MIXES;
        draw_factory(seed, MOST_GOODS);
        atomic_int spare_threads = 2;
        rbc_task task = task_for(f.need);
        task.spare_threads = paths & THREADS ? &spare_threads : NULL;
        task.statistics = &statistics;
        rbc_exact *exact = exact_on(paths);
        rbc_answer answer = {.counts = counts};
        rbc_status status =
            (paths & GUIDED ? rbc_guided_solve : rbc_exact_solve)(exact, &task, &answer, NULL);
        ck_assert_int_eq(status, RBC_OK);
        rbc_exact_destroy(exact);
        judge(seed, &answer);
    }
    ck_assert(statistics.algorithms >> RBC_SPARSE_TREE & 1);
    ck_assert_int_gt(statistics.counts[RBC_CUTS], 0);
    ck_assert_int_gt(statistics.counts[RBC_NEIGHBOURHOOD_BOXES], 0);
}
END_TEST

static rbc_answer solve_in_rationals(void)
{
    rbc_task task = task_for(f.need);
    rbc_exact *exact = exact_on(0);
    rbc_answer answer = {.counts = counts};
    rbc_search_begin(&exact->search, &task, NULL);
    rbc_rational_search(&exact->search, NULL);
    ck_assert_int_eq(rbc_search_end(&exact->search, &answer), RBC_OK);
    rbc_exact_destroy(exact);
    return answer;
}

static rbc_answer solve(void)
{
    rbc_task task = task_for(f.need);
    rbc_exact *exact = exact_on(0);
    rbc_answer answer = {.counts = counts};
    ck_assert_int_eq(rbc_exact_solve(exact, &task, &answer, NULL), RBC_OK);
    rbc_exact_destroy(exact);
    return answer;
}

START_TEST(the_rational_tree_alone_agrees_with_glpk)
{
    for (int seed = 0; seed < seeds(200); seed++) {
        draw_factory(seed, 3);
        rbc_answer answer = solve_in_rationals();
        judge(seed, &answer);
    }
}
END_TEST

/* GLPK takes so low a level for none, so the witness is the rational tree. */
START_TEST(a_machine_that_barely_runs_is_still_bought)
{
    for (int seed = 0; seed < seeds(200); seed++) {
        draw_factory(seed, 5);
        rbc_random random = {~(uint64_t)seed};
        for (int32_t j = 0; j < f.model.components; j++) {
            rbc_wide speed = (rbc_wide)1 << rbc_random_between(&random, 0, seed % 60);
            for (int32_t e = f.start[j]; e < f.start[j + 1] - 1; e++)
                f.amount[e] *= speed;
        }
        rbc_answer known = solve_in_rationals(), answer = solve();
        ck_assert_msg(answer.outcome == known.outcome && answer.cost == known.cost &&
                          (known.outcome == RBC_OPTIMAL || known.outcome == RBC_INFEASIBLE),
                      "seed %d: outcome %d, but %d in rationals", seed, (int)answer.outcome,
                      (int)known.outcome);
    }
}
END_TEST

/* A factory whose every row is `factor` times as fine has the same optimum. Asking for one part
 * more is within any floating-point tolerance, and yet costs what a millionth of a unit more does.
 */
START_TEST(a_need_beyond_the_last_digit_of_doubles_is_met_in_full)
{
    const rbc_wide factors[] = {1000000, 1000000000000, (rbc_wide)1000000000000 * 1000000000000};
    int dearer = 0;
    for (int seed = 0; seed < seeds(200); seed++) {
        rbc_wide costs[4];
        for (int k = 0; k < 4; k++) {
            draw_factory(seed, 4);
            rbc_wide factor = k == 0 ? 1 : factors[k - 1];
            for (int32_t e = 0; e < f.start[f.model.components]; e++)
                f.amount[e] *= factor;
            for (int32_t i = 0; i < f.model.resources; i++)
                f.need[i] = f.need[i] * factor + (k > 0 && i == f.model.resources - 2);
            rbc_answer answer = solve();
            ck_assert_msg(answer.outcome == RBC_OPTIMAL || answer.outcome == RBC_INFEASIBLE,
                          "seed %d, factor %d", seed, k);
            costs[k] = answer.outcome == RBC_OPTIMAL ? answer.cost : RBC_WIDE_MAX;
        }
        ck_assert_msg(costs[0] <= costs[1] && costs[1] == costs[2] && costs[2] == costs[3],
                      "seed %d", seed);
        dearer += costs[0] < costs[1];
    }
    ck_assert_int_gt(dearer, 0);
}
END_TEST

/* Every machine is free, and at hand in plenty. Returns whether they meet the need. */
static bool own_a_factory(int seed, rbc_random *random)
{
    draw_factory(seed, 6);
    f.need[f.model.resources - 1] = 0;
    for (int32_t j = 0; j < f.model.components; j++) {
        f.price[j] = f.min[j] = 0;
        f.max[j] = RBC_UNLIMITED;
        counts[j] = rbc_random_between(random, 1, 20);
        f.need[f.model.resources - 1] -= counts[j];
    }
    rbc_wide net[ROWS], cost;
    return rbc_recount(&f.model, f.need, counts, net, &cost).kind == RBC_FAULT_NONE;
}

START_TEST(levels_follow_changing_counts)
{
    int found = 0, trials = 0;
    for (int seed = 0; seed < seeds(100); seed++) {
        rbc_random random = {~(uint64_t)seed};
        own_a_factory(seed, &random);
        glp_term_out(GLP_OFF);
        glp_prob *lp = write_program();
        rbc_levels levels;
        rbc_levels_solve(&levels,
                         (rbc_level_question){&f.model, f.need, counts, .goal = RBC_ANY_LEVELS});
        for (int turn = 0; turn < 10; turn++, trials++) {
            for (int32_t j = 0; j < f.model.components; j++)
                counts[j] = one_in(&random, 3) ? rbc_random_between(&random, 0, 15) : counts[j];
            bool works = rbc_levels_solve_again(&levels, counts) == RBC_LEVELS_FOUND;
            ck_assert_msg(works == has_levels(lp), "seed %d, turn %d", seed, turn);
            found += works;
        }
        rbc_levels_clear(&levels);
        glp_free_env();
    }
    ck_assert(found > trials / 5 && found < trials * 4 / 5);
}
END_TEST

START_TEST(no_free_machine_is_left_that_could_go)
{
    int trimmed = 0;
    for (int seed = 0; seed < seeds(100); seed++) {
        rbc_random random = {~(uint64_t)seed};
        if (!own_a_factory(seed, &random))
            continue;
        rbc_wide net[ROWS], cost;
        rbc_recount_at_full_speed(&f.model, f.need, counts, net, &cost);
        rbc_trim(&f.model, f.need, &(rbc_limits){.deadline = RBC_NEVER}, counts, net, &cost);
        glp_term_out(GLP_OFF);
        glp_prob *lp = write_program();
        ck_assert_msg(has_levels(lp), "seed %d", seed);
        for (int32_t j = 0; j < f.model.components; j++) {
            counts[j]--;
            ck_assert_msg(counts[j] < 0 || !has_levels(lp), "seed %d, machine %d", seed, j);
            counts[j]++;
        }
        glp_free_env();
        trimmed++;
    }
    ck_assert_int_gt(trimmed, 30);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("factories");
    TCase *cases = tcase_create("factories");
    tcase_add_test(cases, every_mix_of_paths_agrees_with_glpk);
    tcase_add_test(cases, the_rational_tree_alone_agrees_with_glpk);
    tcase_add_test(cases, a_machine_that_barely_runs_is_still_bought);
    tcase_add_test(cases, a_need_beyond_the_last_digit_of_doubles_is_met_in_full);
    tcase_add_test(cases, levels_follow_changing_counts);
    tcase_add_test(cases, no_free_machine_is_left_that_could_go);
    suite_add_tcase(suite, cases);
    return suite;
}
