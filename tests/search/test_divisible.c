/* Mixed problems, against every whole count and way of buying, each with GLPK's exact simplex. The
 * prices are small, so that many costs tie or round up to the same. */
#include "engine/solve/method.h"
#include "rbc/base/big_number.h"
#include "rbc/base/random.h"
#include "search/exact/internal.h"
#include "tests/support/enumerate.h"
#include "tests/support/random_problem.h"
#include "tests/support/suite.h"

#include <glpk.h>
#include <math.h>

#define CLOSE 1e-11

enum { MOST_WHOLE = 3, UNUSED = 0, OWNED = 1, FIRST_TIER = 2 };

static small_problem p;
static bool divisible[SMALL];

static bool is_required(int j)
{
    for (int k = 0; k < p.model.components; k++)
        for (int r = 0; r < p.rules[k].required_count; r++)
            if (p.required[k][r] == j)
                return true;
    return false;
}

static void make_divisible(int j, rbc_random *random)
{
    rbc_rules *rules = &p.rules[j];
    rules->pack = 1;
    for (int t = 0; t < rules->break_count; t++) {
        rbc_wide before = t > 0 ? p.breaks[j][t - 1].price : p.price[j];
        p.breaks[j][t].price = p.breaks[j][t].price < before ? p.breaks[j][t].price : before;
    }
    if (is_required(j) && p.min[j] == 0) {
        rules->min_order = rules->min_order > 0 ? rules->min_order : 1;
        rules->owned = 0;
    }
    if (rbc_random_between(random, 0, 2) == 0)
        p.max[j] = RBC_UNLIMITED;
}

static void draw(int seed)
{
    rbc_random random = {~(uint64_t)seed};
    random_problem(&p, seed, seed % 3 == 0 ? 0 : rules_for_seed(seed / 3));
    for (int j = 0; j < p.model.components; j++) {
        divisible[j] = seed % 10 == 0 || rbc_random_between(&random, 0, 1);
        if (divisible[j])
            make_divisible(j, &random);
        else if (p.max[j] > MOST_WHOLE)
            p.max[j] = MOST_WHOLE;
    }
    if (seed % 7 == 0 && p.model.components > 1 && !p.model.rules) { /* twins, which tie */
        memcpy(p.amounts[1], p.amounts[0], sizeof p.amounts[0]);
        p.price[1] = p.price[0];
    }
    finish_problem(&p);
    p.model.divisible = divisible;
}

static void bound(glp_prob *lp, int column, double lower, double upper)
{
    int kind = lower == upper ? GLP_FX : GLP_DB;
    glp_set_col_bnds(lp, column, upper >= (double)RBC_UNLIMITED ? GLP_LO : kind, lower, upper);
}

/* Each component has a column for what is bought, one for what is owned, and a row for their sum.
 */
static glp_prob *write_lp(void)
{
    int n = p.model.components, m = p.model.resources;
    glp_prob *lp = glp_create_prob();
    glp_add_cols(lp, 2 * n);
    glp_add_rows(lp, m + 2 * n);
    for (int i = 0; i < m; i++)
        glp_set_row_bnds(lp, i + 1, GLP_LO, (double)p.need[i], 0);
    for (int j = 0; j < n; j++) {
        int rows[SMALL + 3] = {0, m + 2 * j + 1, m + 2 * j + 2}, length = 2;
        double entries[SMALL + 3] = {0, 1, 1};
        for (int i = 0; i < m; i++) {
            rows[++length] = i + 1;
            entries[length] = (double)p.amounts[j][i];
        }
        glp_set_mat_col(lp, 2 * j + 1, length, rows, entries);
        glp_set_mat_col(lp, 2 * j + 2, length, rows, entries);
        glp_set_row_bnds(lp, rows[1], GLP_LO, (double)p.min[j], 0);
        glp_set_row_bnds(lp, rows[2], p.max[j] == RBC_UNLIMITED ? GLP_FR : GLP_UP, 0,
                         (double)p.max[j]);
    }
    return lp;
}

/* Writes a whole count, or a way to get a divisible component. Returns what it costs besides the
 * LP, or -1 if there is no such way. */
static double choose(glp_prob *lp, int j, int64_t way)
{
    const rbc_rules *rules = &p.rules[j];
    int tier = divisible[j] ? (int)way - FIRST_TIER : -1;
    glp_set_obj_coef(lp, 2 * j + 1, 0);
    bound(lp, 2 * j + 2, 0, divisible[j] && way != UNUSED ? (double)rules->owned : 0);
    if (!divisible[j]) {
        rbc_rules alone = *rules;
        alone.required_count = alone.excluded_count = 0;
        rbc_model one = {1,
                         0,
                         (int32_t[]){0, 0},
                         .price = &p.price[j],
                         .min = &p.min[j],
                         .max = &p.max[j],
                         .rules = &alone,
                         .max_kinds = RBC_UNLIMITED};
        bound(lp, 2 * j + 1, (double)way, (double)way);
        return (double)plain_cost(&one, NULL, &way);
    }
    if (tier < 0) {
        bound(lp, 2 * j + 1, 0, 0);
        return way == OWNED && rules->owned == 0 ? -1 : 0;
    }
    double from = fmax(tier > 0 ? (double)p.breaks[j][tier - 1].from : 0, (double)rules->min_order);
    double to = tier < rules->break_count ? (double)p.breaks[j][tier].from : INFINITY;
    if (from > to)
        return -1;
    bound(lp, 2 * j + 1, from, to);
    glp_set_obj_coef(lp, 2 * j + 1, (double)(tier > 0 ? p.breaks[j][tier - 1].price : p.price[j]));
    return (double)rules->setup;
}

static bool obeys_links(const int64_t *used)
{
    int kinds = 0;
    for (int j = 0; j < p.model.components; j++) {
        kinds += used[j] > 0;
        for (int k = 0; used[j] && k < p.rules[j].required_count; k++)
            if (!used[p.required[j][k]])
                return false;
        for (int k = 0; used[j] && k < p.rules[j].excluded_count; k++)
            if (used[p.excluded[j][k]])
                return false;
    }
    return kinds <= p.model.max_kinds;
}

static void try_ways(glp_prob *lp, int j, int64_t *ways, double cost, double *best)
{
    if (cost >= *best)
        return;
    if (j == p.model.components) {
        glp_std_basis(lp);
        if (obeys_links(ways) && glp_exact(lp, NULL) == 0 && glp_get_status(lp) == GLP_OPT)
            *best = fmin(*best, cost + glp_get_obj_val(lp));
        return;
    }
    bool is_always_on = divisible[j] && !p.model.rules && p.model.max_kinds == RBC_UNLIMITED;
    int64_t last = divisible[j] ? FIRST_TIER + p.rules[j].break_count : p.max[j];
    for (ways[j] = is_always_on ? FIRST_TIER : 0; ways[j] <= last; ways[j]++) {
        double more = choose(lp, j, ways[j]);
        if (more >= 0)
            try_ways(lp, j + 1, ways, cost + more, best);
    }
}

static double cheapest(void)
{
    glp_term_out(GLP_OFF);
    double best = INFINITY;
    try_ways(write_lp(), 0, (int64_t[SMALL]){0}, 0, &best);
    glp_free_env();
    return best;
}

/* The amounts meet every need exactly. Returns how many are fractions. */
static int recount(const rbc_answer *answer, int seed)
{
    int fractions = 0;
    mpq_t net, amount, entry;
    mpq_inits(net, amount, entry, NULL);
    for (int i = 0; i < p.model.resources; i++) {
        mpq_set_si(net, -(long)p.need[i], 1);
        for (int j = 0; j < p.model.components; j++) {
            mpq_set_si(amount, answer->counts[j], 1);
            if (answer->amounts && answer->amounts[j]) {
                ck_assert(divisible[j]);
                mpq_set_str(amount, answer->amounts[j], 10);
                fractions += i == 0;
            }
            mpq_set_si(entry, (long)p.amounts[j][i], 1);
            mpq_mul(amount, amount, entry);
            mpq_add(net, net, amount);
        }
        ck_assert_msg(mpq_sgn(net) >= 0, "seed %d is short", seed);
    }
    mpq_clears(net, amount, entry, NULL);
    ck_assert(obeys_links(answer->counts));
    return fractions;
}

static double cost_of(const rbc_answer *answer)
{
    mpq_t exact;
    mpq_init(exact);
    mpq_set_si(exact, (long)answer->cost, 1);
    if (answer->exact_cost)
        mpq_set_str(exact, answer->exact_cost, 10);
    double cost = mpq_get_d(exact);
    mpq_clear(exact);
    return cost;
}

/* Returns how many amounts are fractions. */
static int compare(rbc_searcher *searcher, rbc_task task, double best, int seed)
{
    RBC_LOCAL_ARENA(memory);
    task.memory = &memory;
    rbc_answer answer = {.counts = (int64_t[SMALL]){0}};
    rbc_error err;
    ck_assert_msg(rbc_searcher_run(searcher, &task, &answer, &err) == RBC_OK, "seed %d: %s\n%s",
                  seed, err.message, describe_problem(&p));
    bool must_prove = task.gap == 0 && task.max_steps == RBC_UNLIMITED;
    if (best > (double)task.budget + CLOSE) {
        ck_assert_msg(answer.outcome == RBC_INFEASIBLE ||
                          (!must_prove && answer.outcome == RBC_UNKNOWN),
                      "seed %d: outcome %d\n%s", seed, answer.outcome, describe_problem(&p));
        return 0;
    }
    ck_assert_msg(answer.outcome != RBC_INFEASIBLE &&
                      (answer.outcome == RBC_OPTIMAL || !must_prove),
                  "seed %d: outcome %d\n%s", seed, answer.outcome, describe_problem(&p));
    if (answer.outcome != RBC_OPTIMAL)
        ck_assert_msg((double)answer.bound <= best + CLOSE, "seed %d: a false bound", seed);
    if (answer.outcome == RBC_UNKNOWN)
        return 0;
    double cost = cost_of(&answer);
    ck_assert_msg(cost > best - CLOSE && (answer.outcome != RBC_OPTIMAL || cost < best + CLOSE),
                  "seed %d: %.12g, not %.12g\n%s", seed, cost, best, describe_problem(&p));
    return recount(&answer, seed);
}

static rbc_task plain_task(void)
{
    return (rbc_task){p.need, RBC_NO_BUDGET, .max_steps = RBC_UNLIMITED,
                      .limits.deadline = rbc_now() + INT64_C(20000000000)};
}

START_TEST(every_path_finds_the_optimum)
{
    int feasible = 0, fractional = 0;
    for (int seed = 0; seed < seeds(3000); seed++) {
        draw(seed);
        double best = cheapest();
        rbc_searcher searcher = {RBC_METHOD_EXACT, .model = &p.model};
        rbc_task task = plain_task();
        feasible += best < INFINITY;
        fractional += compare(&searcher, task, best, seed) > 0;
        /* The second demand has a kept basis. Then come cuts, heuristics and the sparse LP. */
        task.budget = best < INFINITY ? (rbc_wide)best + seed % 2 : RBC_NO_BUDGET;
        compare(&searcher, task, best, seed);
        rbc_searcher_clear(&searcher);
        ck_assert_int_eq(rbc_searcher_prepare(&searcher, NULL), RBC_OK);
        rbc_search *search = &searcher.exact->search;
        search->thresholds.heuristics = search->thresholds.supply_cuts = 0;
        search->thresholds.tableau_entries *= seed % 2;
        search->tuning.usual.work = 1e7;
        search->disabled |= (rbc_mechanisms)(seed % 4 < 2) << RBC_USE_LATTICE;
        compare(&searcher, plain_task(), best, seed);
        task = plain_task();
        task.gap = 0.2;
        compare(&searcher, task, best, seed);
        searcher.method = RBC_METHOD_GUIDED;
        task = plain_task();
        task.max_steps = seed % 3 == 0 ? RBC_UNLIMITED : 1 + seed % 8;
        compare(&searcher, task, best, seed);
        rbc_searcher_clear(&searcher);
    }
    ck_assert_msg(feasible > seeds(3000) / 3 && fractional > feasible / 3, "%d and %d", feasible,
                  fractional);
}
END_TEST

/* The divisible component gives a part in 2^60 more or less than the whole one. */
START_TEST(costs_closer_than_doubles_are_told_apart)
{
    const rbc_wide large = (rbc_wide)1 << 60;
    for (int more = -1; more <= 1; more += 2) {
        start_problem(&p, 2, 1);
        p.amounts[0][0] = p.need[0] = large;
        p.amounts[1][0] = large + more;
        p.price[0] = p.price[1] = 3;
        finish_problem(&p);
        p.model.divisible = memcpy(divisible, (bool[]){false, true}, 2);
        RBC_LOCAL_ARENA(memory);
        rbc_task task = plain_task();
        task.memory = &memory;
        rbc_answer answer = {.counts = (int64_t[SMALL]){0}};
        ck_assert_int_eq(rbc_search_once(RBC_METHOD_EXACT, &p.model, &task, &answer, NULL), RBC_OK);
        ck_assert_int_eq(answer.outcome, RBC_OPTIMAL);
        ck_assert_str_eq(answer.exact_cost,
                         more < 0 ? "3" : "3458764513820540928/1152921504606846977");
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("divisible");
    TCase *cases = tcase_create("divisible");
    tcase_set_timeout(cases, 600);
    tcase_add_test(cases, every_path_finds_the_optimum);
    tcase_add_test(cases, costs_closer_than_doubles_are_told_apart);
    suite_add_tcase(suite, cases);
    return suite;
}
