/* Limits, what-ifs, --top, --maximize, check and the reject callback, against plain enumeration. */
#include "engine/api/solver.h"
#include "search/exact/internal.h"
#include "tests/support/enumerate.h"
#include "tests/support/suite.h"
#include "tests/support/what_if.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCKS = 4, MOST_POINTS = 6000, HUGE_COUNT = 6000 };

struct point {
    int64_t counts[SMALL], total;
    rbc_wide cost;
};

struct points {
    const what_if *posed;
    bool (*reject)(void *context, const int64_t *counts);
    struct point items[MOST_POINTS];
    int count;
};

static struct points valid;

static void keep_point(void *context, const int64_t *counts, rbc_wide cost)
{
    struct points *points = context;
    if (!within_caps(points->posed, counts, cost) ||
        (points->reject && points->reject(NULL, counts)))
        return;
    struct point *point = &points->items[points->count++];
    *point = (struct point){.cost = cost};
    for (int j = 0; j < points->posed->problem.model.components; j++)
        point->total += point->counts[j] = counts[j];
}

static int by_cost_then_units(const void *a, const void *b)
{
    const struct point *x = a, *y = b;
    return x->cost != y->cost ? (x->cost < y->cost ? -1 : 1) : (int)(x->total - y->total);
}

static void list_valid(const what_if *posed, bool (*reject)(void *context, const int64_t *counts))
{
    valid.posed = posed;
    valid.reject = reject;
    valid.count = 0;
    enumerate(&posed->problem.model, posed->problem.need, posed->problem.box, keep_point, &valid);
    qsort(valid.items, valid.count, sizeof *valid.items, by_cost_then_units);
}

static bool has_no_more(const struct point *small, const struct point *large)
{
    for (int j = 0; j < SMALL; j++)
        if (small->counts[j] > large->counts[j])
            return false;
    return true;
}

/* The order puts whatever covers a point before it. */
static void drop_covered_points(void)
{
    int kept = 0;
    for (int k = 0; k < valid.count; k++) {
        int other = 0;
        while (other < kept && !has_no_more(&valid.items[other], &valid.items[k]))
            other++;
        if (other == kept)
            valid.items[kept++] = valid.items[k];
    }
    valid.count = kept;
}

/* A bounded search may fall short of a proof, but whatever it says must be true. */
static void expect_cheapest(const what_if *posed, bool must_prove)
{
    rbc_result *result = solve_what_if(posed);
    rbc_outcome outcome = rbc_result_outcome(result);
    int64_t counts[SMALL];
    rbc_value bound;
    expect(!must_prove || outcome == (valid.count > 0 ? RBC_OPTIMAL : RBC_INFEASIBLE));
    expect(outcome != RBC_INFEASIBLE || valid.count == 0);
    if (outcome == RBC_OPTIMAL || outcome == RBC_FEASIBLE) {
        rbc_wide cost = judged_cost(posed, result, counts);
        expect(valid.count > 0 && (outcome == RBC_FEASIBLE || cost == valid.items[0].cost));
    }
    if (valid.count > 0 && rbc_result_bound(result, &bound))
        expect(bound.value <= (double)valid.items[0].cost * PRICE_UNIT);
    rbc_result_free(result);
}

static void for_each_seed(int block, int usual, unsigned features, void (*test)(what_if *posed))
{
    static what_if posed;
    for (int seed = block; seed < seeds(usual); seed += BLOCKS) {
        pose_what_if(&posed, seed, rules_for_seed(seed) | features);
        test(&posed);
        free_what_if(&posed);
    }
}

static void solve_by_each_method(what_if *posed)
{
    list_valid(posed, NULL);
    expect_cheapest(posed, true);
    set_option(posed, "method", "deepening");
    expect_cheapest(posed, true);
    set_option(posed, "method", "cblr");
    expect_cheapest(posed, false);
    set_option(posed, "method", "guided");
    set_option(posed, "steps", "3");
    expect_cheapest(posed, false);
    set_option(posed, "steps", "100000");
    expect_cheapest(posed, true);
}

START_TEST(every_method_obeys_every_rule_and_option)
{
    for_each_seed(_i, 3000, 0, solve_by_each_method);
}
END_TEST

/* More sets of limited resources than a solver keeps searchers for, in any order. */
static void change_limits(what_if *posed)
{
    const small_problem *p = &posed->problem;
    for (int round = 0; round < 40; round++) {
        int i = (int)rbc_random_between(&posed->random, 0, p->model.resources - 1);
        bool lifts = posed->at_most[i] != RBC_UNLIMITED && round % 4 > 0;
        posed->at_most[i] = lifts ? RBC_UNLIMITED : rbc_random_between(&posed->random, 0, 25);
        char amount[40];
        snprintf(amount, sizeof amount, "%g", (double)posed->at_most[i] * AMOUNT_UNIT);
        expect(rbc_demand_set_at_most(posed->demand, rbc_resource_name(posed->catalog, i),
                                      lifts ? NULL : amount, NULL) == RBC_OK);
        list_valid(posed, NULL);
        expect_cheapest(posed, true);
    }
}

START_TEST(a_solver_carries_no_limit_over_to_the_next_demand)
{
    for_each_seed(_i, 200, 0, change_limits);
}
END_TEST

START_TEST(a_search_under_an_upper_limit_gets_the_training_of_a_library)
{
    rbc_catalog *catalog;
    rbc_library *library;
    rbc_solver *solver;
    rbc_demand *demand;
    rbc_result *result;
    ck_assert(!rbc_catalog_load("tests/data/format-2/blends.csv", NULL, &catalog, NULL) &&
              !rbc_library_open(catalog, "tests/data/format-2/training.library", false, NULL,
                                &library, NULL) &&
              !rbc_solver_new(catalog, &solver, NULL) &&
              !rbc_solver_set_library(solver, library, NULL) &&
              !rbc_demand_new(catalog, &demand, NULL) && !rbc_demand_set(demand, "a", "33", NULL) &&
              !rbc_demand_set_at_most(demand, "a", "60", NULL) &&
              !rbc_solve(solver, demand, &result, NULL));
    ck_assert(solver->posed.searcher != &solver->posed.unlimited);
    ck_assert(solver->posed.searcher->exact->search.tuning.usual.demands > 5);
    rbc_result_free(result);
    rbc_demand_free(demand);
    rbc_solver_free(solver);
    rbc_library_free(library);
    rbc_catalog_free(catalog);
}
END_TEST

static int agreements;

static void ask_glpk(what_if *posed)
{
    set_option(posed, "verify", "true");
    rbc_result *result = solve_what_if(posed);
    expect(rbc_result_verdict(result) != RBC_VERDICT_REFUTES);
    agreements += rbc_result_verdict(result) == RBC_VERDICT_AGREES;
    rbc_result_free(result);
}

START_TEST(glpk_confirms_nearly_every_answer_under_rules_and_options)
{
    agreements = 0;
    for_each_seed(_i, 1000, 0, ask_glpk);
    ck_assert_int_gt(agreements, seeds(1000) / BLOCKS * 95 / 100);
}
END_TEST

static void expect_ranks(what_if *posed, bool must_prove)
{
    int wanted = (int)rbc_random_between(&posed->random, 1, 12), rank = 0;
    char text[16];
    snprintf(text, sizeof text, "%d", wanted);
    set_option(posed, "top", text);
    rbc_result *first = solve_what_if(posed);
    bool taken[MOST_POINTS] = {false};
    rbc_value bound;
    for (const rbc_result *result = first; result && rbc_result_cost(result, &bound);
         result = rbc_result_next(result), rank++) {
        struct point point = {0};
        point.cost = judged_cost(posed, result, point.counts);
        expect(rbc_result_bound(result, &bound));
        expect(rank >= valid.count || bound.value <= (double)valid.items[rank].cost * PRICE_UNIT);
        if (!must_prove && rbc_result_outcome(result) == RBC_FEASIBLE)
            continue;
        expect(rbc_result_outcome(result) == RBC_OPTIMAL);
        expect(rank < valid.count && point.cost == valid.items[rank].cost);
        int k = 0;
        while (k < valid.count &&
               memcmp(valid.items[k].counts, point.counts, sizeof point.counts) != 0)
            k++;
        expect(k < valid.count && !taken[k]);
        taken[k] = true;
    }
    expect(!must_prove || rank == (wanted < valid.count ? wanted : valid.count));
    expect(!must_prove || (rbc_result_outcome(first) == RBC_INFEASIBLE) == (valid.count == 0));
    rbc_result_free(first);
}

static void rank_configurations(what_if *posed)
{
    list_valid(posed, NULL);
    drop_covered_points();
    expect_ranks(posed, true);
    set_option(posed, "method", "deepening");
    expect_ranks(posed, true);
    set_option(posed, "method", "cblr");
    set_option(posed, "steps", "10");
    expect_ranks(posed, false);
    set_option(posed, "method", "guided");
    set_option(posed, "steps", "3");
    expect_ranks(posed, false);
}

START_TEST(top_lists_the_cheapest_that_no_other_covers)
{
    for_each_seed(_i, 3000, 0, rank_configurations);
}
END_TEST

static bool has_odd_total(void *context, const int64_t *counts)
{
    (void)context;
    int64_t total = 0;
    for (int j = 0; j < valid.posed->problem.model.components; j++)
        total += counts[j];
    return total % 2 == 1;
}

static void solve_with_callback(what_if *posed)
{
    list_valid(posed, has_odd_total);
    rbc_solver_set_reject(posed->solver, has_odd_total, NULL);
    set_option(posed, "method", "cblr");
    expect_cheapest(posed, false);
    set_option(posed, "method", "deepening");
    expect_cheapest(posed, true);
    drop_covered_points();
    expect_ranks(posed, true);
}

START_TEST(a_callback_can_reject_any_configuration)
{
    for_each_seed(_i, 600, ALL_BOUNDED, solve_with_callback);
}
END_TEST

/* In these problems only a component that consumes nothing can grow without end. */
struct growth {
    const what_if *posed;
    int resource;
    bool outside_box, endless;
};

static void try_growing(void *context, const int64_t *counts, rbc_wide cost)
{
    struct growth *growth = context;
    const small_problem *p = &growth->posed->problem;
    for (int j = 0; j < p->model.components; j++) {
        int64_t grown[SMALL];
        memcpy(grown, counts, p->model.components * sizeof *grown);
        grown[j] = HUGE_COUNT;
        if (p->amounts[j][growth->resource] > 0 &&
            (cost = plain_cost(&p->model, p->need, grown)) != NO_CONFIGURATION) {
            growth->outside_box = true;
            growth->endless |= within_caps(growth->posed, grown, cost);
        }
    }
}

static void maximize_a_resource(what_if *posed)
{
    const small_problem *p = &posed->problem;
    int resource = (int)rbc_random_between(&posed->random, 0, p->model.resources - 1);
    set_option(posed, "maximize", rbc_resource_name(posed->catalog, resource));
    static const char *const methods[] = {"exact", "guided", "cblr", "deepening"};
    int method = (int)rbc_random_between(&posed->random, 0, 3);
    set_option(posed, "method", methods[method]);
    struct growth growth = {.posed = posed, .resource = resource};
    enumerate(&p->model, p->need, p->box, try_growing, &growth);
    list_valid(posed, NULL);
    const struct point *best = valid.items;
    for (const struct point *point = best; point < valid.items + valid.count; point++)
        if (net_amount(p, point->counts, resource) > net_amount(p, best->counts, resource))
            best = point;

    rbc_result *result = solve_what_if(posed);
    rbc_outcome outcome = rbc_result_outcome(result);
    /* Only `exact` must prove the cost, since the most may take thousands of units. */
    bool unproved = method > 0 && outcome == RBC_FEASIBLE;
    expect((unproved ? RBC_OPTIMAL : outcome) == (valid.count == 0 ? RBC_INFEASIBLE
                                                  : growth.endless ? RBC_UNBOUNDED
                                                                   : RBC_OPTIMAL));
    if (outcome == RBC_OPTIMAL || unproved) {
        int64_t counts[SMALL];
        rbc_value amount;
        rbc_wide cost = judged_cost(posed, result, counts), net = net_amount(p, counts, resource);
        expect(rbc_result_amount(result, &amount) && amount.value == (double)net * AMOUNT_UNIT);
        expect(net >= net_amount(p, best->counts, resource));
        expect(growth.outside_box ||
               (net == net_amount(p, best->counts, resource) && (unproved || cost == best->cost)));
    }
    rbc_result_free(result);
}

START_TEST(maximize_finds_the_most_at_the_least_cost_or_that_there_is_no_limit)
{
    for_each_seed(_i, 3000, 0, maximize_a_resource);
    for_each_seed(_i, 1000, ALL_BOUNDED, maximize_a_resource);
}
END_TEST

static void check_random_counts(what_if *posed)
{
    const small_problem *p = &posed->problem;
    for (int round = 0; round < 20; round++) {
        int64_t counts[SMALL];
        for (int j = 0; j < p->model.components; j++)
            counts[j] = rbc_random_between(&posed->random, 0, p->box[j] + (round % 4 == 0));
        rbc_wide cost = plain_cost(&p->model, p->need, counts);
        bool is_valid = cost != NO_CONFIGURATION && within_caps(posed, counts, cost);
        rbc_result *result;
        if (rbc_check(posed->solver, posed->demand, counts, &result, NULL) != RBC_OK ||
            (rbc_result_outcome(result) == RBC_FEASIBLE) != is_valid ||
            (rbc_result_fault(result, 0) == NULL) != is_valid)
            ck_abort_msg("round %d is misjudged; %s", round, posed->description);
        if (is_valid)
            judged_cost(posed, result, counts);
        rbc_result_free(result);
    }
}

START_TEST(check_finds_a_fault_in_exactly_the_invalid_configurations)
{
    for_each_seed(_i, 1000, 0, check_random_counts);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("questions");
    TCase *cases = tcase_create("questions");
    tcase_add_loop_test(cases, every_method_obeys_every_rule_and_option, 0, BLOCKS);
    tcase_add_loop_test(cases, glpk_confirms_nearly_every_answer_under_rules_and_options, 0,
                        BLOCKS);
    tcase_add_loop_test(cases, a_solver_carries_no_limit_over_to_the_next_demand, 0, BLOCKS);
    tcase_add_loop_test(cases, top_lists_the_cheapest_that_no_other_covers, 0, BLOCKS);
    tcase_add_loop_test(cases, a_callback_can_reject_any_configuration, 0, BLOCKS);
    tcase_add_loop_test(cases, maximize_finds_the_most_at_the_least_cost_or_that_there_is_no_limit,
                        0, BLOCKS);
    tcase_add_loop_test(cases, check_finds_a_fault_in_exactly_the_invalid_configurations, 0,
                        BLOCKS);
    tcase_add_test(cases, a_search_under_an_upper_limit_gets_the_training_of_a_library);
    suite_add_tcase(suite, cases);
    return suite;
}
