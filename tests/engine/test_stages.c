/* Objectives in order, trade-offs, shortfalls and changes, against plain enumeration. Each problem
 * has rules, limits and what-ifs. */
#include "engine/api/solver.h"
#include "rbc/base/text.h"
#include "tests/support/enumerate.h"
#include "tests/support/suite.h"
#include "tests/support/what_if.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BLOCKS = 2, MOST_OBJECTIVES = 3, KEYS = MOST_OBJECTIVES + 3, MOST_POINTS = 20000 };
enum { OBJECTIVES = 1, SHORT = 2, FROM = 4 };

typedef struct {
    const what_if *posed;
    rbc_objective objectives[MOST_OBJECTIVES];
    int objective_count;
    bool allows_short, has_from;
    int64_t from[SMALL], max_changes;
    rbc_wide need[SMALL]; /* that must be met */

    int points;
    double keys[MOST_POINTS][KEYS];
} question;

static question asked;

static double wanted(const what_if *posed, int resource)
{
    return rbc_number_to_double(posed->demand->amounts[resource]);
}

static double net(const what_if *posed, const int64_t *counts, int resource)
{
    return (double)net_amount(&posed->problem, counts, resource) * AMOUNT_UNIT;
}

static double amount_of(const what_if *posed, const int64_t *counts, rbc_objective objective)
{
    bool is_provided = false;
    for (int j = 0; j < posed->problem.model.components; j++)
        is_provided |= posed->problem.amounts[j][objective.resource] > 0;
    double amount = net(posed, counts, objective.resource);
    return objective.maximizes || is_provided ? amount : -amount;
}

static int64_t changes_to(const question *q, const int64_t *counts)
{
    int64_t changes = 0;
    for (int j = 0; q->has_from && j < q->posed->problem.model.components; j++)
        changes += llabs(counts[j] - q->from[j]);
    return changes;
}

/* The lower the better, and the first counts most. */
static void write_keys(const question *q, const int64_t *counts, rbc_wide cost, double *keys)
{
    memset(keys, 0, KEYS * sizeof *keys);
    for (int i = 0; i < q->posed->problem.model.resources; i++)
        if (net(q->posed, counts, i) < wanted(q->posed, i))
            keys[0] += 1 - net(q->posed, counts, i) / wanted(q->posed, i);
    for (int k = 0; k < q->objective_count; k++) {
        rbc_objective objective = q->objectives[k];
        keys[1 + k] = objective.resource == RBC_COST
                          ? (double)cost
                          : amount_of(q->posed, counts, objective) * (objective.maximizes ? -1 : 1);
    }
    keys[KEYS - 2] = (double)cost;
    keys[KEYS - 1] = (double)changes_to(q, counts);
}

static int compare_keys(const double *a, const double *b)
{
    for (int k = 0; k < KEYS; k++)
        if (fabs(a[k] - b[k]) > 1e-11)
            return a[k] < b[k] ? -1 : 1;
    return 0;
}

static void keep_point(void *context, const int64_t *counts, rbc_wide cost)
{
    question *q = context;
    if (!within_caps(q->posed, counts, cost) || changes_to(q, counts) > q->max_changes)
        return;
    if (q->points == MOST_POINTS)
        ck_abort_msg("too many points");
    write_keys(q, counts, cost, q->keys[q->points++]);
}

static void add_objective(what_if *posed, int resource)
{
    bool maximizes = resource != RBC_COST && rbc_random_between(&posed->random, 0, 2) == 0;
    for (int k = 0; k < asked.objective_count; k++)
        if (asked.objectives[k].resource == resource)
            return;
    asked.objectives[asked.objective_count++] = (rbc_objective){resource, maximizes};
    set_option(posed, maximizes ? "maximize" : "minimize",
               resource == RBC_COST ? "cost" : rbc_resource_name(posed->catalog, resource));
}

static void add_from(what_if *posed)
{
    char text[64];
    asked.has_from = true;
    for (int j = 0; j < posed->problem.model.components; j++) {
        int64_t count = rbc_random_between(&posed->random, -2, posed->problem.box[j] + 1);
        asked.from[j] = count < 0 ? 0 : count;
        snprintf(text, sizeof text, "%s=%d", rbc_component_name(posed->catalog, j),
                 (int)asked.from[j]);
        set_option(posed, "in-use", text);
    }
    if (rbc_random_between(&posed->random, 0, 2) == 0)
        return;
    asked.max_changes = rbc_random_between(&posed->random, 0, 8);
    snprintf(text, sizeof text, "%d", (int)asked.max_changes);
    set_option(posed, "max-changes", text);
}

static void begin_question(const what_if *posed)
{
    memset(&asked, 0, offsetof(question, keys));
    asked.posed = posed;
    asked.max_changes = RBC_UNLIMITED;
}

static void list_points(void)
{
    const small_problem *p = &asked.posed->problem;
    for (int i = 0; i < p->model.resources; i++)
        asked.need[i] = asked.allows_short && p->need[i] > 0 ? 0 : p->need[i];
    enumerate(&p->model, asked.need, p->box, keep_point, &asked);
}

static void expect_lists(const rbc_result *result, const int64_t *counts)
{
    const what_if *posed = asked.posed;
    size_t index, listed = 0;
    rbc_value value;
    for (int k = 0; k < asked.objective_count; k++)
        if (asked.objectives[k].resource != RBC_COST)
            expect(rbc_result_objective(result, listed++, &index, &value) &&
                   (int)index == asked.objectives[k].resource &&
                   value.value == amount_of(posed, counts, asked.objectives[k]));
    expect(!rbc_result_objective(result, listed, &index, &value));
    listed = 0;
    for (int i = 0; i < posed->problem.model.resources; i++)
        if (net(posed, counts, i) < wanted(posed, i))
            expect(rbc_result_shortfall(result, listed++, &index, &value) && (int)index == i &&
                   fabs(value.value + net(posed, counts, i) - wanted(posed, i)) < 1e-9);
    expect(!rbc_result_shortfall(result, listed, &index, &value));
    listed = 0;
    for (int j = 0; asked.has_from && j < posed->problem.model.components; j++)
        if (counts[j] != asked.from[j])
            expect(rbc_result_change(result, listed++, &index, &value) && (int)index == j &&
                   value.value == (double)(counts[j] - asked.from[j]));
    expect(!rbc_result_change(result, listed, &index, &value));
}

/* Fails unless the result is valid, and says what it is. */
static void judge(const rbc_result *result, double *keys)
{
    const what_if *posed = asked.posed;
    int64_t counts[SMALL] = {0};
    rbc_value stated;
    for (int j = 0; j < posed->problem.model.components; j++)
        counts[j] = rbc_result_count(result, j);
    rbc_wide cost = plain_cost(&posed->problem.model, asked.need, counts);
    expect(cost != NO_CONFIGURATION && within_caps(posed, counts, cost));
    expect(changes_to(&asked, counts) <= asked.max_changes);
    expect(rbc_result_cost(result, &stated) && stated.value == (double)cost * PRICE_UNIT);
    expect_lists(result, counts);
    write_keys(&asked, counts, cost, keys);
}

/* Returns the outcome. */
static rbc_outcome ask_in_order(what_if *posed, unsigned parts)
{
    begin_question(posed);
    for (int k = 0; parts & OBJECTIVES && k < MOST_OBJECTIVES; k++)
        if (k == 0 || rbc_random_between(&posed->random, 0, 1))
            add_objective(posed, (int)rbc_random_between(&posed->random, RBC_COST,
                                                         posed->problem.model.resources - 1));
    asked.allows_short = parts & SHORT;
    set_option(posed, "allow-short", asked.allows_short ? "true" : "false");
    if (parts & FROM)
        add_from(posed);
    set_option(posed, "reason", "true");
    set_option(posed, "verify", rbc_random_between(&posed->random, 0, 7) ? "false" : "true");
    list_points();
    const double *best = asked.keys[0];
    for (int k = 0; k < asked.points; k++)
        best = compare_keys(asked.keys[k], best) < 0 ? asked.keys[k] : best;

    rbc_result *result = solve_what_if(posed);
    rbc_outcome outcome = rbc_result_outcome(result);
    expect(outcome == (asked.points == 0 ? RBC_INFEASIBLE : best[0] > 0 ? RBC_SHORT : RBC_OPTIMAL));
    expect(rbc_result_verdict(result) != RBC_VERDICT_REFUTES);
    expect((rbc_result_reason(result) != NULL) == (asked.points == 0));
    if (asked.points > 0) {
        double keys[KEYS];
        rbc_value bound;
        judge(result, keys);
        expect(compare_keys(keys, best) == 0);
        expect(rbc_result_bound(result, &bound) && bound.value == keys[KEYS - 2] * PRICE_UNIT);
    }
    rbc_result_free(result);
    return outcome;
}

START_TEST(each_stage_gets_the_best_that_the_earlier_ones_leave)
{
    static what_if posed;
    unsigned parts = _i;
    int usual = 0;
    for (int seed = 0; seed < seeds(900); seed++) {
        pose_what_if(&posed, seed + 10000 * parts, rules_for_seed(seed) | ALL_BOUNDED);
        usual += ask_in_order(&posed, parts) == (parts & SHORT ? RBC_SHORT : RBC_OPTIMAL);
        free_what_if(&posed);
    }
    ck_assert_int_gt(usual, 90);
}
END_TEST

/* The cheapest point with a better amount than `last`, and among those the best; or NULL. */
static const double *next_point(const double *last)
{
    const double *next = NULL;
    for (int k = 0; k < asked.points; k++) {
        const double *keys = asked.keys[k];
        if ((!last || keys[1] < last[1]) &&
            (!next || keys[KEYS - 2] < next[KEYS - 2] ||
             (keys[KEYS - 2] == next[KEYS - 2] && keys[1] < next[1])))
            next = keys;
    }
    return next;
}

/* Returns the number of points. A bounded search may miss some, but none of its own beats another.
 */
static int walk_tradeoff(what_if *posed, bool must_prove)
{
    rbc_result *first = solve_what_if(posed);
    const rbc_result *result = first;
    const double *point = next_point(NULL);
    expect(!must_prove || (rbc_result_outcome(first) == RBC_INFEASIBLE) == !point);
    double keys[KEYS], last[KEYS] = {0};
    int count = 0;
    for (; result && result->has_cost; result = rbc_result_next(result)) {
        judge(result, keys);
        expect(result->rank == ++count);
        expect(count == 1 || (keys[1] < last[1] && keys[KEYS - 2] > last[KEYS - 2]));
        while (!must_prove && point && point[1] > keys[1])
            point = next_point(point);
        if (must_prove || rbc_result_outcome(result) == RBC_OPTIMAL)
            expect(point && compare_keys(keys, point) == 0);
        if (must_prove) {
            expect(rbc_result_outcome(result) == RBC_OPTIMAL && !rbc_result_is_cut_short(result));
            point = next_point(point);
        }
        memcpy(last, keys, sizeof keys);
    }
    expect(!must_prove || !point);
    rbc_result_free(first);
    return count;
}

START_TEST(a_tradeoff_lists_just_the_pairs_that_no_other_beats)
{
    static what_if posed;
    int long_ones = 0;
    for (int seed = _i; seed < seeds(3000); seed += BLOCKS) {
        pose_what_if(&posed, seed, rules_for_seed(seed) | ALL_BOUNDED);
        begin_question(&posed);
        add_objective(&posed,
                      (int)rbc_random_between(&posed.random, 0, posed.problem.model.resources - 1));
        set_option(&posed, "tradeoff", "true");
        list_points();
        long_ones += walk_tradeoff(&posed, true) > 2;
        set_option(&posed, "method", seed % 4 < 2 ? "cblr" : "guided");
        set_option(&posed, "steps", "5");
        walk_tradeoff(&posed, false);
        free_what_if(&posed);
    }
    ck_assert_int_gt(long_ones, 30);
}
END_TEST

/* Needs that are large primes have no short common denominator. There is stock for half of each,
 * and the last row makes the two first resources compete for one unit. */
START_TEST(shares_of_many_different_needs_are_weighed_exactly_or_said_to_be_unproved)
{
    static const int primes[] = {1000003, 1000033, 1000037, 1000039, 1000081, 1000099, 1000117};
    static const struct {
        int needs;
        bool competes, is_proved;
    } cases[] = {{7, false, true}, {3, true, true}, {7, true, false}};
    int needs = cases[_i].needs;
    rbc_text csv = {0};
    rbc_text_add(&csv, "name,price,max,excludes,r0,r1,r2,r3,r4,r5,r6\n");
    for (int i = 0; i < needs; i++)
        rbc_text_print(&csv, "c%d,1,500000,,%.*s1%.*s\n", i, i, ",,,,,,", 6 - i, ",,,,,,");
    if (cases[_i].competes)
        rbc_text_add(&csv, "a,2,1,b,1,,,,,,\nb,1,1,,,1,,,,,\n");
    rbc_catalog *catalog;
    rbc_demand *demand;
    rbc_solver *solver;
    rbc_result *result;
    ck_assert_int_eq(rbc_catalog_read(NULL, csv.bytes, csv.length, NULL, &catalog, NULL), RBC_OK);
    ck_assert_int_eq(rbc_demand_new(catalog, &demand, NULL), RBC_OK);
    for (int i = 0; i < needs; i++)
        demand->amounts[i] = rbc_number_whole(primes[i]);
    ck_assert_int_eq(rbc_solver_new(catalog, &solver, NULL), RBC_OK);
    ck_assert_int_eq(rbc_solver_set(solver, "allow-short", "true", NULL), RBC_OK);
    ck_assert_int_eq(rbc_solve(solver, demand, &result, NULL), RBC_OK);
    ck_assert_int_eq(rbc_result_outcome(result), RBC_SHORT);
    ck_assert((rbc_result_reason(result) == NULL) == cases[_i].is_proved);
    for (int i = 0; i < needs; i++)
        ck_assert_int_eq(rbc_result_count(result, i), 500000);
    if (cases[_i].competes && cases[_i].is_proved)
        ck_assert_int_eq(rbc_result_count(result, needs), 1); /* the larger share, though dearer */
    rbc_result_free(result);
    rbc_solver_free(solver);
    rbc_demand_free(demand);
    rbc_catalog_free(catalog);
    rbc_text_clear(&csv);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("stages");
    TCase *cases = tcase_create("stages");
    tcase_set_timeout(cases, 120);
    tcase_add_loop_test(cases, each_stage_gets_the_best_that_the_earlier_ones_leave, 1, 2 * FROM);
    tcase_add_loop_test(cases, a_tradeoff_lists_just_the_pairs_that_no_other_beats, 0, BLOCKS);
    tcase_add_loop_test(
        cases, shares_of_many_different_needs_are_weighed_exactly_or_said_to_be_unproved, 0, 3);
    suite_add_tcase(suite, cases);
    return suite;
}
