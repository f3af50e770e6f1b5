/* Small problems with every rule, limit and what-if. The witness enumerates the counts, and asks
 * GLPK's rational simplex whether any levels suit them. */
#include "engine/api/solver.h"
#include "engine/questions/conflict.h"
#include "rbc/base/big_number.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/suite.h"
#include "tests/support/what_if.h"

#include <glpk.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_CANDIDATES = 1 << 17, MOST_RANKS = 6, NO_RESOURCE = -1 };

#define GRID 21000 /* every amount is whole in so many parts, and so exact in GLPK's doubles */
#define TOLERANCE 1e-9

typedef struct {
    int64_t counts[SMALL];
    rbc_wide cost;
} candidate;

static what_if problem, *posed = &problem;
static const small_problem *p = &problem.problem;
static bool idles[SMALL], fixed[SMALL];
static candidate candidates[MOST_CANDIDATES]; /* all that keep the rules, the cheapest first */
static int candidate_count;

static bool one_in(int chances)
{
    return rbc_random_between(&posed->random, 1, chances) == 1;
}

static void keep_candidate(void *context, const int64_t *counts, rbc_wide cost)
{
    (void)context;
    int64_t total = 0;
    for (int j = 0; j < p->model.components; j++)
        total += counts[j];
    if (total > posed->max_count || cost > posed->budget)
        return;
    expect(candidate_count < MOST_CANDIDATES);
    memcpy(candidates[candidate_count].counts, counts, p->model.components * sizeof *counts);
    candidates[candidate_count++].cost = cost;
}

static int cheaper_first(const void *a, const void *b)
{
    return (int)(((const candidate *)a)->cost - ((const candidate *)b)->cost);
}

static void name_some(const char *option, char prefix, int count, int chances, bool *named)
{
    for (int k = 0; k < count; k++) {
        char name[16];
        snprintf(name, sizeof name, "%c%d", prefix, k);
        named[k] = one_in(chances) || (prefix == 'c' && k == 0);
        if (named[k])
            set_option(posed, option, name);
    }
}

/* Some needs lie between what whole units can give. */
static void pose(uint64_t seed, unsigned features)
{
    pose_what_if(posed, seed, rules_for_seed(seed / 2) * (seed % 2) | features);
    name_some("idle", 'c', p->model.components, seed % 3 == 0 ? 2 : 1, idles);
    name_some("fixed", 'r', p->model.resources, 4, fixed);
    for (int i = 0; i < p->model.resources; i++) {
        rbc_number *amount = &posed->demand->amounts[i];
        if (one_in(3))
            rbc_number_add(*amount, (rbc_number){-1, one_in(2) ? 3 : 7}, amount);
    }
    rbc_model rules_alone = p->model;
    rules_alone.resources = candidate_count = 0;
    enumerate(&rules_alone, p->need, p->box, keep_candidate, NULL);
    qsort(candidates, candidate_count, sizeof *candidates, cheaper_first);
}

static bool scales(int j, int i)
{
    return idles[j] && !fixed[i];
}

static double on_grid(rbc_number number)
{
    expect(GRID % number.denominator == 0);
    return (double)number.numerator * GRID / (double)number.denominator;
}

/* Adds the row of one resource, unless that alone shows that no levels suit the counts. */
static bool add_row(glp_prob *lp, const int64_t *counts, int i, bool is_objective)
{
    int columns[SMALL + 1], length = 0;
    double entries[SMALL + 1], given = 0, least = 0, most = 0;
    for (int j = 0; j < p->model.components; j++) {
        double amount = (double)p->amounts[j][i] * AMOUNT_UNIT * GRID;
        *(!scales(j, i) ? &given : amount < 0 ? &least : &most) += amount * (double)counts[j];
        columns[++length] = j + 1;
        entries[length] = scales(j, i) ? amount : 0;
        if (lp && is_objective)
            glp_set_obj_coef(lp, j + 1, entries[length]);
    }
    bool is_limited = rbc_demand_limits(posed->demand, i);
    double lower = on_grid(posed->demand->amounts[i]) - given;
    double upper = is_limited ? on_grid(posed->demand->at_most[i]) - given : INFINITY;
    if (lp) {
        int row = glp_add_rows(lp, 1);
        glp_set_mat_row(lp, row, length, columns, entries);
        glp_set_row_bnds(lp, row,
                         !is_limited     ? GLP_LO
                         : lower < upper ? GLP_DB
                                         : GLP_FX,
                         lower, upper);
    }
    if (lp && is_objective)
        glp_set_obj_coef(lp, 0, given);
    return lower <= upper && lower <= most && least <= upper;
}

/* The most of the resource that the counts can give, or 0 without one; NAN if no levels suit. */
static double most_of(const int64_t *counts, int resource)
{
    for (int i = 0; i < p->model.resources; i++)
        if (!add_row(NULL, counts, i, false))
            return NAN;
    glp_term_out(GLP_OFF);
    glp_prob *lp = glp_create_prob();
    glp_set_obj_dir(lp, GLP_MAX);
    glp_add_cols(lp, p->model.components);
    for (int j = 0; j < p->model.components; j++)
        glp_set_col_bnds(lp, j + 1, counts[j] > 0 ? GLP_DB : GLP_FX, 0, (double)counts[j]);
    for (int i = 0; i < p->model.resources; i++)
        add_row(lp, counts, i, i == resource);
    expect(glp_simplex(lp, NULL) == 0 && glp_exact(lp, NULL) == 0);
    double most = glp_get_status(lp) == GLP_OPT ? glp_get_obj_val(lp) / GRID : NAN;
    glp_delete_prob(lp);
    return most;
}

static bool works(const int64_t *counts)
{
    return !isnan(most_of(counts, NO_RESOURCE));
}

static rbc_wide cheapest(void)
{
    for (int k = 0; k < candidate_count; k++)
        if (works(candidates[k].counts))
            return candidates[k].cost;
    return NO_CONFIGURATION;
}

static int compare(const mpq_t fraction, rbc_number number)
{
    mpq_t other;
    mpq_init(other);
    rbc_mpq_set_number(other, number);
    int order = mpq_cmp(fraction, other);
    mpq_clear(other);
    return order;
}

static void add_up(const rbc_result *result, int i, mpq_t net)
{
    mpq_t term, amount;
    mpq_inits(term, amount, NULL);
    for (int j = 0; j < p->model.components; j++) {
        int64_t count = rbc_result_count(result, j);
        const rbc_running *running = rbc_result_running_of(result, j);
        expect((running != NULL) == (idles[j] && count > 0));
        mpq_set_si(term, count, 1);
        if (running && !fixed[i])
            expect(mpq_set_str(term, running->level, 10) == 0);
        expect(mpq_sgn(term) >= 0 && mpq_cmp_si(term, count, 1) <= 0);
        mpq_set_si(amount, (long)p->amounts[j][i], 2);
        mpq_canonicalize(amount);
        mpq_mul(term, term, amount);
        mpq_add(net, net, term);
    }
    mpq_clears(term, amount, NULL);
}

/* The levels meet the demand exactly, none can be lowered alone, and the balances follow them. */
static void judge_levels(const rbc_result *result)
{
    const rbc_demand *demand = posed->demand;
    rbc_balance balances[SMALL];
    expect(rbc_result_balances(result, demand, balances, NULL) == RBC_OK);
    bool is_held[SMALL] = {0};
    for (int i = 0; i < p->model.resources; i++) {
        mpq_t net;
        mpq_init(net);
        add_up(result, i, net);
        int below = compare(net, demand->amounts[i]);
        int above = rbc_demand_limits(demand, i) ? compare(net, demand->at_most[i]) : -1;
        expect(below >= 0 && above <= 0);
        for (int j = 0; j < p->model.components; j++)
            is_held[j] |= scales(j, i) && ((below == 0 && p->amounts[j][i] > 0) ||
                                           (above == 0 && p->amounts[j][i] < 0));
        rbc_number spare;
        expect(rbc_number_parse(balances[i].spare.text, &spare, NULL) == RBC_OK);
        expect(rbc_number_add(spare, demand->amounts[i], &spare) && compare(net, spare) == 0);
        double stated = balances[i].provided.value - balances[i].consumed.value;
        expect(fabs(stated - mpq_get_d(net)) < TOLERANCE);
        mpq_clear(net);
    }
    for (int k = 0; k < result->running_count; k++)
        expect(is_held[result->running[k].component] || !strcmp(result->running[k].level, "0"));
}

/* Returns its cost. */
static rbc_wide judge(const rbc_result *result, int64_t *counts)
{
    int64_t total = 0;
    for (int j = 0; j < p->model.components; j++)
        total += counts[j] = rbc_result_count(result, j);
    rbc_model rules_alone = p->model;
    rules_alone.resources = 0;
    rbc_wide cost = plain_cost(&rules_alone, p->need, counts);
    expect(cost != NO_CONFIGURATION && cost <= posed->budget && total <= posed->max_count);
    expect(rbc_number_to_double(result->cost) == (double)cost * PRICE_UNIT);
    judge_levels(result);
    return cost;
}

static void judge_proof(const rbc_result *result, rbc_wide optimum)
{
    int64_t counts[SMALL];
    expect(result->outcome == (optimum == NO_CONFIGURATION ? RBC_INFEASIBLE : RBC_OPTIMAL));
    expect(optimum == NO_CONFIGURATION || judge(result, counts) == optimum);
}

static bool has_fraction(const rbc_result *result)
{
    for (int k = 0; k < result->running_count; k++)
        if (strchr(result->running[k].level, '/'))
            return true;
    return false;
}

static void finish(rbc_result *result)
{
    rbc_result_free(result);
    free_what_if(posed);
}

START_TEST(the_cheapest_counts_are_proved_and_their_levels_waste_nothing)
{
    int fractional = 0;
    for (int seed = 0; seed < seeds(3000); seed++) {
        pose(seed, ALL_BOUNDED);
        rbc_result *result = solve_what_if(posed);
        judge_proof(result, cheapest());
        fractional += has_fraction(result);
        finish(result);
    }
    ck_assert_int_gt(fractional, 500);
}
END_TEST

START_TEST(a_search_that_stops_early_says_nothing_untrue)
{
    for (int seed = 0; seed < seeds(1000); seed++) {
        pose(seed, ALL_BOUNDED);
        set_option(posed, seed % 3 ? "method" : "gap", seed % 3 ? "guided" : "0.3");
        if (seed % 3)
            set_option(posed, "steps", seed % 3 == 1 ? "2" : "100");
        rbc_result *result = solve_what_if(posed);
        rbc_wide optimum = cheapest();
        int64_t counts[SMALL];
        if (result->outcome == RBC_OPTIMAL || result->outcome == RBC_INFEASIBLE)
            judge_proof(result, optimum);
        else if (optimum != NO_CONFIGURATION)
            expect(rbc_number_to_double(result->bound) <= (double)optimum * PRICE_UNIT);
        expect(result->outcome != RBC_FEASIBLE || judge(result, counts) >= optimum);
        finish(result);
    }
}
END_TEST

/* The box may miss the optimum here, so GLPK's own tree has to confirm it. */
START_TEST(counts_without_a_max_are_proved_and_verified)
{
    int agreed = 0;
    for (int seed = 0; seed < seeds(1000); seed++) {
        pose(seed, 0);
        set_option(posed, "verify", "true");
        rbc_result *result = solve_what_if(posed);
        rbc_wide known = cheapest();
        int64_t counts[SMALL];
        if (result->outcome == RBC_INFEASIBLE)
            expect(known == NO_CONFIGURATION);
        else
            expect(result->outcome == RBC_OPTIMAL &&
                   (judge(result, counts) <= known || known == NO_CONFIGURATION));
        expect(result->verdict != RBC_VERDICT_REFUTES);
        agreed += result->verdict == RBC_VERDICT_AGREES;
        finish(result);
    }
    ck_assert_int_gt(agreed, seeds(1000) * 9 / 10);
}
END_TEST

static bool covers(const candidate *better, const candidate *other)
{
    bool has_less = false;
    for (int j = 0; j < p->model.components; j++) {
        if (better->counts[j] > other->counts[j])
            return false;
        has_less |= better->counts[j] < other->counts[j];
    }
    return has_less && better->cost <= other->cost;
}

static bool is_rank(const candidate *c)
{
    for (int k = 0; k < candidate_count && candidates[k].cost <= c->cost; k++)
        if (covers(&candidates[k], c) && works(candidates[k].counts))
            return false;
    return true;
}

START_TEST(ranks_are_those_of_enumeration)
{
    for (int seed = 0; seed < seeds(200); seed++) {
        pose(seed, ALL_BOUNDED);
        set_option(posed, "top", "6");
        rbc_result *first = solve_what_if(posed);
        const rbc_result *result = first->has_cost ? first : NULL;
        for (int k = 0, ranks = 0; k < candidate_count && ranks < MOST_RANKS; k++) {
            if (!works(candidates[k].counts) || !is_rank(&candidates[k]))
                continue;
            candidate listed;
            expect(result && result->outcome == RBC_OPTIMAL);
            listed.cost = judge(result, listed.counts);
            expect(listed.cost == candidates[k].cost && is_rank(&listed));
            result = result->next;
            ranks++;
        }
        expect(!result);
        finish(first);
    }
}
END_TEST

/* At full speed, which no levels exceed. */
static double provided(const int64_t *counts, int resource)
{
    double sum = 0;
    for (int j = 0; j < p->model.components; j++)
        sum += fmax((double)p->amounts[j][resource], 0) * AMOUNT_UNIT * (double)counts[j];
    return sum;
}

START_TEST(the_most_of_a_resource_is_the_exact_fraction)
{
    int fractions = 0;
    for (int seed = 0; seed < seeds(500); seed++) {
        pose(seed, ALL_BOUNDED);
        set_option(posed, "maximize", "r0");
        rbc_result *result = solve_what_if(posed);
        double most = -INFINITY;
        rbc_wide cost = NO_CONFIGURATION;
        for (int k = 0; k < candidate_count; k++) {
            const int64_t *counts = candidates[k].counts;
            double amount = provided(counts, 0) > most ? most_of(counts, 0) : NAN;
            if (amount > most + TOLERANCE) {
                most = amount;
                cost = candidates[k].cost;
            }
        }
        if (cost != NO_CONFIGURATION) {
            expect(result->amounts.count == 1);
            expect(fabs(rbc_number_to_double(result->amounts.items->value) - most) < TOLERANCE);
            posed->demand->amounts[0] = result->amounts.items->value;
            fractions += !rbc_number_is_decimal(result->amounts.items->value);
        }
        judge_proof(result, cost);
        finish(result);
    }
    ck_assert_int_gt(fractions, 5);
}
END_TEST

START_TEST(a_check_finds_faults_exactly_where_no_levels_suit)
{
    int valid = 0;
    for (int seed = 0; seed < seeds(3000); seed++) {
        pose(seed, ALL_BOUNDED);
        rbc_result *result = NULL;
        if (candidate_count > 0) {
            int64_t *counts =
                candidates[rbc_random_between(&posed->random, 0, candidate_count - 1)].counts;
            expect(rbc_check(posed->solver, posed->demand, counts, &result, NULL) == RBC_OK);
            expect(works(counts) == (result->outcome == RBC_FEASIBLE));
            expect(works(counts) == (rbc_result_fault(result, 0) == NULL));
            if (result->outcome == RBC_FEASIBLE)
                judge_levels(result);
            valid += result->outcome == RBC_FEASIBLE;
        }
        finish(result);
    }
    ck_assert_int_gt(valid, 300);
}
END_TEST

/* It works, and a step more would not. */
static void judge_remedy(const rbc_posed *scaled, const rbc_condition *condition)
{
    rbc_number *amount = &posed->demand->amounts[condition->subject], asked = *amount;
    for (int step = 0; step < 2; step++) {
        expect(rbc_posed_amount(scaled, condition->subject, condition->nearest + step, amount));
        expect((cheapest() == NO_CONFIGURATION) == (step == 1));
    }
    *amount = asked;
}

START_TEST(a_reason_offers_the_nearest_demand_that_levels_can_meet)
{
    int remedies = 0;
    for (int seed = 0; seed < seeds(1000); seed++) {
        pose(seed, ALL_BOUNDED);
        set_option(posed, "reason", "true");
        rbc_result *result = solve_what_if(posed);
        rbc_conflict conflict = {0};
        rbc_posed *scaled = &posed->solver->posed;
        rbc_task task = rbc_posed_task(scaled);
        if (result->outcome == RBC_INFEASIBLE)
            expect(*rbc_result_reason(result) &&
                   rbc_conflict_find(scaled, &task, &conflict, NULL) == RBC_OK);
        for (size_t k = 0; k < conflict.count; k++) {
            const rbc_condition *condition = &conflict.conditions[k];
            expect(!condition->kept || condition->essential);
            if (condition->kind == RBC_CONDITION_NEED && condition->remedy == RBC_REMEDY_FULL) {
                judge_remedy(scaled, condition);
                remedies++;
            }
        }
        free(conflict.conditions);
        finish(result);
    }
    ck_assert_int_gt(remedies, 100);
}
END_TEST

START_TEST(one_solver_serves_demands_in_any_fractions)
{
    for (int seed = 0; seed < seeds(300); seed++) {
        pose(seed, ALL_BOUNDED);
        for (int turn = 0; turn < 5; turn++) {
            rbc_number *amount = &posed->demand->amounts[turn % p->model.resources];
            rbc_number_add(*amount, (rbc_number){turn % 2 ? 1 : -2, one_in(2) ? 3 : 7}, amount);
            rbc_result *result = solve_what_if(posed);
            judge_proof(result, cheapest());
            rbc_result_free(result);
        }
        finish(NULL);
    }
}
END_TEST

static void free_glpk(void)
{
    glp_free_env();
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("idling");
    TCase *cases = tcase_create("idling");
    tcase_add_checked_fixture(cases, NULL, free_glpk);
    tcase_add_test(cases, the_cheapest_counts_are_proved_and_their_levels_waste_nothing);
    tcase_add_test(cases, a_search_that_stops_early_says_nothing_untrue);
    tcase_add_test(cases, counts_without_a_max_are_proved_and_verified);
    tcase_add_test(cases, ranks_are_those_of_enumeration);
    tcase_add_test(cases, the_most_of_a_resource_is_the_exact_fraction);
    tcase_add_test(cases, a_check_finds_faults_exactly_where_no_levels_suit);
    tcase_add_test(cases, a_reason_offers_the_nearest_demand_that_levels_can_meet);
    tcase_add_test(cases, one_solver_serves_demands_in_any_fractions);
    suite_add_tcase(suite, cases);
    return suite;
}
