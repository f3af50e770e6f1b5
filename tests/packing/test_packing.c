/* Packing against enumeration of every load and every fleet, which shares no code with it. */
#include "engine/api/solver.h"
#include "engine/questions/questions.h"
#include "rbc/base/array.h"
#include "rbc/base/text.h"
#include "search/packing/lp_parts.h"
#include "search/packing/parts.h"
#include "tests/support/enumerate.h"
#include "tests/support/suite.h"
#include "tests/support/what_if.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BLOCKS = 4, MOST_ITEMS = 5, MOST_STATES = 1024, LARGEST_BOX = 30000 };

/* Sizes count quarters, so they are finer than the problem's amounts. */
enum { SIZES_PER_AMOUNT = 2 };

/* A what-if problem whose first resources are taken up by items. It must not be copied. */
typedef struct {
    what_if posed;
    int items, dimensions;
    int64_t size[MOST_ITEMS][SMALL], max[MOST_ITEMS], wanted[MOST_ITEMS];
    int64_t taken[SMALL];
    double at_most[SMALL]; /* as the demand has it, in sizes */
    int states;            /* a state is a count of each item, in mixed radix */
    bool fits[SMALL][MOST_STATES];
    rbc_wide best;
} packing_case;

static void spread(const packing_case *c, int state, int64_t *counts)
{
    for (int i = 0; i < c->items; i++) {
        counts[i] = state % (c->wanted[i] + 1);
        state /= (int)c->wanted[i] + 1;
    }
}

static bool load_fits(const packing_case *c, int component, const int64_t *counts)
{
    for (int d = 0; d < c->dimensions; d++) {
        rbc_wide used = 0, amount = c->posed.problem.amounts[component][d];
        for (int i = 0; i < c->items; i++)
            used += counts[i] * c->size[i][d];
        if (used > 0 && used > amount * SIZES_PER_AMOUNT)
            return false;
    }
    for (int i = 0; i < c->items; i++)
        if (counts[i] > c->max[i])
            return false;
    return true;
}

static bool is_part_of(const packing_case *c, int part, int whole)
{
    int64_t small[MOST_ITEMS], large[MOST_ITEMS];
    spread(c, part, small);
    spread(c, whole, large);
    for (int i = 0; i < c->items; i++)
        if (small[i] > large[i])
            return false;
    return true;
}

/* Lets one more unit of the component hold any of its loads. Returns whether that adds a state. */
static bool add_unit(const packing_case *c, int component, bool *held)
{
    bool grew = false;
    for (int state = c->states - 1; state > 0; state--)
        for (int load = 1; load <= state && !held[state]; load++)
            if (c->fits[component][load] && held[state - load] && is_part_of(c, load, state))
                grew = held[state] = true;
    return grew;
}

static bool meets_limits(const packing_case *c, const int64_t *counts, rbc_wide cost)
{
    const small_problem *p = &c->posed.problem;
    int64_t total = 0;
    for (int j = 0; j < p->model.components; j++)
        total += counts[j];
    for (int i = 0; i < p->model.resources; i++) {
        rbc_wide net = net_amount(p, counts, i) * SIZES_PER_AMOUNT - c->taken[i];
        if (net < p->need[i] * SIZES_PER_AMOUNT || (double)net > c->at_most[i])
            return false;
    }
    return total <= c->posed.max_count && cost <= c->posed.budget;
}

static bool holds_items(const packing_case *c, const int64_t *counts)
{
    bool held[MOST_STATES] = {true};
    for (int j = 0; j < c->posed.problem.model.components; j++)
        for (int64_t unit = 0; unit < counts[j] && add_unit(c, j, held); unit++)
            continue;
    return held[c->states - 1];
}

static void try_fleet(void *context, const int64_t *counts, rbc_wide cost)
{
    packing_case *c = context;
    if ((c->best == NO_CONFIGURATION || cost < c->best) && meets_limits(c, counts, cost) &&
        holds_items(c, counts))
        c->best = cost;
}

static void find_best(packing_case *c)
{
    const small_problem *p = &c->posed.problem;
    for (int state = 0; state < c->states; state++) {
        int64_t counts[MOST_ITEMS];
        spread(c, state, counts);
        for (int j = 0; j < p->model.components; j++)
            c->fits[j][state] = load_fits(c, j, counts);
    }
    c->best = NO_CONFIGURATION;
    enumerate(&p->model, p->need, p->box, try_fleet, c);
}

static void draw_items(packing_case *c, int64_t largest, int64_t most_wanted, rbc_text *csv)
{
    rbc_random *random = &c->posed.random;
    rbc_text_add(csv, "name,max");
    for (int d = 0; d < c->dimensions; d++)
        rbc_text_print(csv, ",r%d", d);
    c->states = 1;
    for (int i = 0; i < c->items; i++) {
        bool is_twin = i > 0 && rbc_random_between(random, 0, 5) == 0;
        c->max[i] =
            rbc_random_between(random, 0, 4) ? RBC_UNLIMITED : rbc_random_between(random, 1, 2);
        c->wanted[i] = rbc_random_between(random, 0, most_wanted);
        c->states *= (int)c->wanted[i] + 1;
        rbc_text_print(csv, c->max[i] == RBC_UNLIMITED ? "\ni%d," : "\ni%d,%d", i, (int)c->max[i]);
        for (int d = 0; d < c->dimensions; d++) {
            c->size[i][d] = is_twin ? c->size[i - 1][d] : rbc_random_between(random, 0, largest);
            c->taken[d] += c->wanted[i] * c->size[i][d];
            rbc_text_print(csv, ",%g", (double)c->size[i][d] * AMOUNT_UNIT / SIZES_PER_AMOUNT);
        }
    }
}

/* Moves the demand and the options to a catalogue that has the items. */
static void add_items(packing_case *c, int64_t largest, int64_t most_wanted)
{
    what_if *posed = &c->posed, old = *posed;
    rbc_text csv = {0};
    draw_items(c, largest, most_wanted, &csv);
    rbc_error err;
    rbc_status status = rbc_catalog_read_items(old.catalog, NULL, csv.bytes, csv.length, NULL,
                                               &posed->catalog, &err);
    ck_assert_msg(status == RBC_OK, "%s", err.message);
    ck_assert_int_eq(rbc_demand_new(posed->catalog, &posed->demand, NULL), RBC_OK);
    int resources = posed->problem.model.resources;
    for (int i = 0; i < resources; i++) {
        posed->demand->amounts[i] = old.demand->amounts[i];
        c->at_most[i] = INFINITY;
        if (rbc_demand_limits(old.demand, i)) {
            rbc_demand_bound(posed->demand, i, RBC_AT_MOST, old.demand->at_most[i], NULL);
            c->at_most[i] =
                rbc_number_to_double(old.demand->at_most[i]) / AMOUNT_UNIT * SIZES_PER_AMOUNT;
        }
    }
    for (int i = 0; i < c->items; i++) {
        posed->demand->amounts[resources + i] = rbc_number_whole(c->wanted[i]);
        rbc_text_print(&csv, " i%d=%d", i, (int)c->wanted[i]);
    }
    size_t length = strlen(posed->description);
    snprintf(posed->description + length, sizeof posed->description - length, "\n%s",
             rbc_text_string(&csv));
    rbc_text_clear(&csv);
    ck_assert_int_eq(rbc_solver_new(posed->catalog, &posed->solver, NULL), RBC_OK);
    rbc_options fresh = posed->solver->settings;
    posed->solver->settings = old.solver->settings;
    posed->solver->settings.catalog = posed->catalog;
    old.solver->settings = fresh;
    free_what_if(&old);
}

/* A component that consumes nothing may now be needed for each item, and for what they take up.
 * Returns whether the box is still small. */
static bool widen_box(packing_case *c)
{
    small_problem *p = &c->posed.problem;
    double volume = 1;
    for (int j = 0; j < p->model.components; j++) {
        int64_t more = 0;
        bool consumes = false;
        for (int i = 0; i < c->items; i++)
            more += c->wanted[i];
        for (int i = 0; i < p->model.resources; i++) {
            consumes |= p->amounts[j][i] < 0;
            while (p->amounts[j][i] > 0 && more * p->amounts[j][i] * SIZES_PER_AMOUNT < c->taken[i])
                more++;
        }
        p->box[j] += p->max[j] == RBC_UNLIMITED && !consumes ? more : 0;
        volume *= (double)p->box[j] + 1;
    }
    return volume <= LARGEST_BOX;
}

/* With every rule, limit and what-if. False if the seed gives one that is too large. */
static bool pose_mixed(packing_case *c, uint64_t seed, unsigned features)
{
    *c = (packing_case){0};
    pose_what_if(&c->posed, seed, rules_for_seed(seed) | features);
    int resources = c->posed.problem.model.resources;
    c->items = (int)rbc_random_between(&c->posed.random, 1, 3);
    c->dimensions = (int)rbc_random_between(&c->posed.random, 1, resources < 2 ? resources : 2);
    add_items(c, 7, 3);
    if (!widen_box(c)) {
        free_what_if(&c->posed);
        return false;
    }
    find_best(c);
    return true;
}

/* Only prices and room, but more items, which fit so badly that the LP is far from the optimum. */
static bool pose_plain(packing_case *c, uint64_t seed)
{
    *c = (packing_case){
        .posed = {.random = {seed}, .max_count = RBC_UNLIMITED, .budget = RBC_UNLIMITED}};
    what_if *posed = &c->posed;
    small_problem *p = &posed->problem;
    c->items = (int)rbc_random_between(&posed->random, 3, MOST_ITEMS);
    c->dimensions = (int)rbc_random_between(&posed->random, 1, 3);
    start_problem(p, (int)rbc_random_between(&posed->random, 1, 6), c->dimensions);
    rbc_text csv = {0};
    rbc_text_print(&csv, "%.*s", 10 + 3 * c->dimensions, "name,price,r0,r1,r2");
    for (int j = 0; j < p->model.components; j++) {
        p->price[j] = rbc_random_between(&posed->random, 0, 20);
        for (int d = 0; d < c->dimensions; d++)
            p->price[j] += 3 * (p->amounts[j][d] = rbc_random_between(&posed->random, 6, 30));
        rbc_text_print(&csv, "\nc%d,%g", j, (double)p->price[j] * PRICE_UNIT);
        for (int d = 0; d < c->dimensions; d++)
            rbc_text_print(&csv, ",%g", (double)p->amounts[j][d] * AMOUNT_UNIT);
    }
    finish_problem(p);
    snprintf(posed->description, sizeof posed->description, "plain seed %d:\n%s", (int)seed,
             rbc_text_string(&csv));
    ck_assert_int_eq(rbc_catalog_read(NULL, csv.bytes, csv.length, NULL, &posed->catalog, NULL),
                     RBC_OK);
    ck_assert_int_eq(rbc_demand_new(posed->catalog, &posed->demand, NULL), RBC_OK);
    ck_assert_int_eq(rbc_solver_new(posed->catalog, &posed->solver, NULL), RBC_OK);
    rbc_text_clear(&csv);
    add_items(c, 26, c->items == MOST_ITEMS ? 2 : 3);

    rbc_wide least[MOST_STATES] = {0}, cheapest[MOST_STATES];
    for (int state = 1; state < c->states; state++) {
        int64_t counts[MOST_ITEMS];
        spread(c, state, counts);
        least[state] = cheapest[state] = INT64_MAX;
        for (int j = 0; j < p->model.components; j++)
            if (load_fits(c, j, counts) && p->price[j] < cheapest[state])
                cheapest[state] = p->price[j];
        for (int load = 1; load <= state; load++)
            if (cheapest[load] + least[state - load] < least[state] && is_part_of(c, load, state))
                least[state] = cheapest[load] + least[state - load];
    }
    c->best = least[c->states - 1] == INT64_MAX ? NO_CONFIGURATION : least[c->states - 1];
    return true;
}

static bool pose(packing_case *c, uint64_t seed)
{
    return seed % 3 == 0 ? pose_plain(c, seed) : pose_mixed(c, seed, 0);
}

/* Returns the cost, once the fleet and the loads have been recounted. */
static rbc_wide judge(const packing_case *c, const rbc_result *result)
{
    const what_if *posed = &c->posed;
    const small_problem *p = &posed->problem;
    int64_t counts[SMALL], loaded[SMALL] = {0}, placed[MOST_ITEMS] = {0}, units, count;
    for (int j = 0; j < p->model.components; j++)
        counts[j] = rbc_result_count(result, j);
    rbc_wide cost = plain_cost(&p->model, p->need, counts);
    rbc_value stated;
    expect(cost != NO_CONFIGURATION && meets_limits(c, counts, cost));
    expect(rbc_result_cost(result, &stated) && stated.value == (double)cost * PRICE_UNIT);
    size_t component, resource;
    for (size_t k = 0; rbc_result_load(result, k, &component, &units); k++) {
        int64_t held[MOST_ITEMS] = {0};
        for (size_t e = 0; rbc_result_load_item(result, k, e, &resource, &count); e++) {
            expect(count > 0);
            held[resource - p->model.resources] += count;
            placed[resource - p->model.resources] += units * count;
        }
        loaded[component] += units;
        expect(units > 0 && loaded[component] <= counts[component]);
        expect(load_fits(c, (int)component, held));
    }
    expect(memcmp(placed, c->wanted, sizeof placed) == 0);
    return cost;
}

START_TEST(the_optimum_is_that_of_all_loads_and_fleets)
{
    static packing_case c;
    const what_if *posed = &c.posed;
    int met = 0, unmet = 0;
    for (int seed = _i; seed < seeds(4000); seed += BLOCKS) {
        if (!pose(&c, seed))
            continue;
        set_option(&c.posed, "reason", "true");
        rbc_result *result = solve_what_if(posed);
        if (c.best == NO_CONFIGURATION)
            expect(rbc_result_outcome(result) == RBC_INFEASIBLE && rbc_result_reason(result));
        else
            expect(rbc_result_outcome(result) == RBC_OPTIMAL && judge(&c, result) == c.best);
        met += c.best != NO_CONFIGURATION;
        unmet += c.best == NO_CONFIGURATION;
        rbc_result_free(result);
        free_what_if(&c.posed);
    }
    ck_assert_msg(met > 300 && unmet > 60, "%d met and %d not", met, unmet);
}
END_TEST

typedef struct {
    int64_t counts[SMALL], units;
    rbc_wide cost;
} fleet;

static fleet valid[LARGEST_BOX];
static int valid_count;

static void keep_fleet(void *context, const int64_t *counts, rbc_wide cost)
{
    const packing_case *c = context;
    if (!meets_limits(c, counts, cost) || !holds_items(c, counts))
        return;
    fleet *kept = &valid[valid_count++];
    *kept = (fleet){.cost = cost};
    for (int j = 0; j < c->posed.problem.model.components; j++)
        kept->units += kept->counts[j] = counts[j];
}

static int by_cost_then_units(const void *a, const void *b)
{
    const fleet *x = a, *y = b;
    if (x->cost != y->cost)
        return x->cost < y->cost ? -1 : 1;
    return (int)(x->units - y->units);
}

static bool covers(const fleet *small, const fleet *large)
{
    for (int j = 0; j < SMALL; j++)
        if (small->counts[j] > large->counts[j])
            return false;
    return true;
}

static void ask_for_ranks(packing_case *c)
{
    enum { RANKS = 5 };
    const what_if *posed = &c->posed;
    set_option(&c->posed, "top", "5");
    rbc_result *first = solve_what_if(posed);
    const rbc_result *result = valid_count > 0 ? first : NULL;
    expect(valid_count > 0 || rbc_result_outcome(first) == RBC_INFEASIBLE);
    for (int k = 0, rank = 0; k < valid_count && rank < RANKS; k++) {
        int better = 0;
        while (better < k && !covers(&valid[better], &valid[k]))
            better++;
        if (better < k)
            continue;
        expect(result && rbc_result_outcome(result) == RBC_OPTIMAL);
        expect(judge(c, result) == valid[k].cost);
        result = rbc_result_next(result);
        rank++;
    }
    expect(!result);
    rbc_result_free(first);
}

static void ask_for_most_of_a_resource(packing_case *c)
{
    const what_if *posed = &c->posed;
    const small_problem *p = &posed->problem;
    int i = (int)rbc_random_between(&c->posed.random, 0, p->model.resources - 1), best = 0;
    for (int k = 1; k < valid_count; k++)
        if (net_amount(p, valid[k].counts, i) > net_amount(p, valid[best].counts, i))
            best = k;
    set_option(&c->posed, "maximize", rbc_resource_name(posed->catalog, i));
    rbc_result *result = solve_what_if(posed);
    rbc_value amount;
    expect(rbc_result_outcome(result) == (valid_count > 0 ? RBC_OPTIMAL : RBC_INFEASIBLE));
    if (valid_count > 0) {
        rbc_wide left = net_amount(p, valid[best].counts, i) * SIZES_PER_AMOUNT - c->taken[i];
        expect(judge(c, result) == valid[best].cost && rbc_result_amount(result, &amount));
        expect(amount.value == (double)left * AMOUNT_UNIT / SIZES_PER_AMOUNT);
    }
    rbc_result_free(result);
}

static void want_first_item(packing_case *c, int64_t count)
{
    for (int d = 0; d < c->dimensions; d++)
        c->taken[d] += (count - c->wanted[0]) * c->size[0][d];
    c->states = c->states / ((int)c->wanted[0] + 1) * ((int)count + 1);
    c->wanted[0] = count;
    find_best(c);
}

static bool is_room_limited(const packing_case *c)
{
    bool is_limited = false;
    for (int d = 0; d < c->dimensions; d++)
        is_limited |= c->size[0][d] > 0 && isfinite(c->at_most[d]);
    return is_limited;
}

static void ask_for_most_of_an_item(packing_case *c)
{
    enum { MOST = 7 };
    const what_if *posed = &c->posed;
    set_option(&c->posed, "maximize", "i0");
    expect(rbc_demand_set_at_most(posed->demand, "i0", "7", NULL) == RBC_OK);
    rbc_result *result;
    rbc_status status = rbc_solve(posed->solver, posed->demand, &result, NULL);
    expect(status == (is_room_limited(c) ? RBC_ERR_INPUT : RBC_OK));
    if (status != RBC_OK)
        return;
    int64_t asked = c->wanted[0];
    want_first_item(c, MOST);
    while (c->best == NO_CONFIGURATION && c->wanted[0] > asked)
        want_first_item(c, c->wanted[0] - 1);
    rbc_value amount;
    expect(rbc_result_outcome(result) == (valid_count > 0 ? RBC_OPTIMAL : RBC_INFEASIBLE));
    if (valid_count > 0)
        expect(judge(c, result) == c->best && rbc_result_amount(result, &amount) &&
               amount.value == (double)c->wanted[0]);
    rbc_result_free(result);
}

static void ask_for_checks(packing_case *c)
{
    const what_if *posed = &c->posed;
    const small_problem *p = &posed->problem;
    for (int round = 0; round < 6; round++) {
        fleet given = {0};
        if (valid_count > 0)
            given = valid[rbc_random_between(&c->posed.random, 0, valid_count - 1)];
        int j = (int)rbc_random_between(&c->posed.random, 0, p->model.components - 1);
        given.counts[j] = rbc_random_between(&c->posed.random, 0, p->box[j]);
        rbc_wide cost = plain_cost(&p->model, p->need, given.counts);
        bool holds = holds_items(c, given.counts);
        bool is_valid = holds && cost != NO_CONFIGURATION && meets_limits(c, given.counts, cost);
        rbc_result *result;
        expect(rbc_check(posed->solver, posed->demand, given.counts, &result, NULL) == RBC_OK);
        expect(rbc_result_outcome(result) == (is_valid ? RBC_FEASIBLE : RBC_INFEASIBLE));
        expect(!is_valid || judge(c, result) == cost);
        bool blames_items = false;
        for (size_t k = 0; rbc_result_fault(result, k); k++)
            blames_items |= strstr(rbc_result_fault(result, k), "items") != NULL;
        expect(blames_items == !holds);
        rbc_result_free(result);
    }
}

static void (*const questions[])(packing_case *c) = {ask_for_ranks, ask_for_most_of_a_resource,
                                                     ask_for_most_of_an_item, ask_for_checks};

START_TEST(each_question_is_answered_as_by_all_fleets)
{
    static packing_case c;
    const small_problem *p = &c.posed.problem;
    int with_choice = 0;
    for (int seed = 0; seed < seeds(1200); seed++) {
        if (!pose_mixed(&c, seed, ALL_BOUNDED))
            continue;
        valid_count = 0;
        enumerate(&p->model, p->need, p->box, keep_fleet, &c);
        qsort(valid, valid_count, sizeof *valid, by_cost_then_units);
        with_choice += valid_count > 1;
        questions[_i](&c);
        free_what_if(&c.posed);
    }
    ck_assert_int_gt(with_choice, 200);
}
END_TEST

/* No enumeration reaches that far, so the witness is a plain packing of a great many. */
START_TEST(an_item_is_unbounded_just_if_a_million_can_be_had)
{
    static packing_case c;
    const what_if *posed = &c.posed;
    int unbounded = 0, bounded = 0;
    for (int seed = 0; seed < seeds(600); seed++) {
        if (!pose_mixed(&c, seed, 0))
            continue;
        if (c.best != NO_CONFIGURATION && !is_room_limited(&c)) {
            set_option(&c.posed, "maximize", "i0");
            rbc_result *most = solve_what_if(posed);
            set_option(&c.posed, "maximize", NULL);
            set_option(&c.posed, "gap", "1");
            expect(rbc_demand_set(posed->demand, "i0", "1000000", NULL) == RBC_OK);
            rbc_result *many = solve_what_if(posed);
            bool is_met = rbc_result_outcome(many) != RBC_INFEASIBLE;
            expect(rbc_result_outcome(most) == (is_met ? RBC_UNBOUNDED : RBC_OPTIMAL));
            unbounded += is_met;
            bounded += !is_met;
            rbc_result_free(most);
            rbc_result_free(many);
        }
        free_what_if(&c.posed);
    }
    ck_assert_msg(unbounded > 30 && bounded > 30, "%d unbounded and %d not", unbounded, bounded);
}
END_TEST

static bool stops_after(void *context, const rbc_progress *progress)
{
    (void)progress;
    return --*(int *)context < 0;
}

START_TEST(a_search_that_is_cut_short_says_only_what_is_true)
{
    static packing_case c;
    const what_if *posed = &c.posed;
    int unproved = 0;
    for (int seed = 0; seed < seeds(1200); seed++) {
        if (!pose(&c, seed))
            continue;
        int polls = seed % 3;
        if (seed % 2)
            set_option(&c.posed, "gap", "0.2");
        else
            rbc_solver_on_progress(posed->solver, stops_after, &polls);
        rbc_result *result = solve_what_if(posed);
        rbc_outcome outcome = rbc_result_outcome(result);
        rbc_value bound = {0};
        rbc_result_bound(result, &bound);
        if (c.best == NO_CONFIGURATION) {
            expect(outcome == RBC_INFEASIBLE || outcome == RBC_UNKNOWN);
        } else {
            expect(outcome != RBC_INFEASIBLE && bound.value <= (double)c.best * PRICE_UNIT);
            rbc_wide cost = outcome == RBC_UNKNOWN ? NO_CONFIGURATION : judge(&c, result);
            expect(outcome != RBC_OPTIMAL || cost == c.best);
            expect(seed % 2 == 0 || (cost >= 0 && bound.value >= 0.8 * (double)cost * PRICE_UNIT));
        }
        unproved += outcome == RBC_FEASIBLE;
        rbc_result_free(result);
        free_what_if(&c.posed);
    }
    ck_assert_int_gt(unproved, 50);
}
END_TEST

/* Returns the cost of the best plan among the loads that are listed under that cap. */
static rbc_wide choose_among_listed(packing_case *c, rbc_packer *packer, rbc_wide cap)
{
    const what_if *posed = &c->posed;
    const int64_t effort = 1000000000;
    rbc_wide rate[SMALL], floors[SMALL];
    rbc_fleets fleets;
    rbc_master master;
    expect(rbc_fleets_init(&fleets, packer));
    expect(rbc_master_open(&master, packer, packer->instance.side.max, true));
    expect(rbc_generate_loads(&master, (rbc_pricing_effort){effort, effort, false}));
    /* Any multipliers must do, so some are spoilt. */
    for (int r = 0; r < master.rows && posed->random.state % 2; r++)
        master.dual[r] *= 0.5 + rbc_random_unit(&c->posed.random);
    const rbc_worth_row *row = rbc_fleets_add_row(&fleets, &master, effort);
    rbc_reduced_costs costs = {.rate = rate};
    rbc_reduced_costs_init(&costs, &master, row);
    rbc_master_close(&master);
    expect(rbc_lagrangian_excluded(&costs, &packer->instance, 2 * cap + 1) < cap);
    rbc_worth_floors(&costs, &packer->instance, cap, floors);
    rbc_loads listed = {0};
    expect(rbc_list_loads(packer, &(rbc_listing){row->weight, floors, INT32_MAX, effort}, &listed));
    rbc_choose_among(packer, &listed, effort);
    rbc_loads_clear(&listed);
    return packer->found ? packer->cost : NO_CONFIGURATION;
}

/* Most small problems are settled before any listing, so this runs it alone. */
START_TEST(the_loads_within_the_gap_make_an_optimal_plan)
{
    static packing_case c;
    const what_if *posed = &c.posed;
    int tried = 0;
    for (int seed = _i; seed < seeds(2000); seed += BLOCKS) {
        if (!pose(&c, seed))
            continue;
        rbc_solver *solver = posed->solver;
        rbc_demand *demand = posed->demand;
        int resources = posed->problem.model.resources;
        bool has_need[SMALL];
        for (int i = 0; i < resources; i++) {
            rbc_number taken;
            has_need[i] = demand->amounts[i].numerator > 0;
            expect(rbc_items_take(demand, i, &taken));
            rbc_number_add(demand->amounts[i], taken, &demand->amounts[i]);
            if (rbc_demand_limits(demand, i))
                rbc_number_add(demand->at_most[i], taken, &demand->at_most[i]);
        }
        for (int i = 0; i < c.items; i++)
            demand->amounts[resources + i] = rbc_number_whole(0);
        rbc_result_free(solve_what_if(posed)); /* which leaves its model and need in the solver */
        rbc_packing_demand asked = {posed->catalog, solver->posed.model, solver->posed.need,
                                    c.wanted, has_need};
        rbc_task task = {.budget = solver->posed.scenario.budget, .limits.deadline = RBC_NEVER};
        rbc_packer packer;
        expect(rbc_packer_init(&packer, &asked, &task, NULL) == RBC_OK);
        if (c.best != NO_CONFIGURATION && c.states > 1) {
            double unit = rbc_number_to_double(solver->posed.scenario.price_unit);
            rbc_wide best = llround((double)c.best * PRICE_UNIT / unit);
            expect(choose_among_listed(&c, &packer, best) == best);
            tried++;
        }
        rbc_packer_clear(&packer);
        free_what_if(&c.posed);
    }
    ck_assert_int_gt(tried, 150);
}
END_TEST

static void draw_load(packing_case *c, rbc_unit_load *load, rbc_held *items)
{
    static const int64_t counts[] = {1, 1, 1, 2, 2, 3, 1000, RBC_MAX_COUNT};
    rbc_random *random = &c->posed.random;
    const rbc_model *model = &c->posed.problem.model;
    *load = (rbc_unit_load){(int32_t)rbc_random_between(random, 0, model->components - 1),
                            counts[rbc_random_between(random, 0, 7)],
                            (int32_t)rbc_random_between(random, 0, MOST_ITEMS), items};
    for (int e = 0; e < load->kinds; e++)
        items[e] =
            (rbc_held){model->resources + (int32_t)rbc_random_between(random, 0, c->items - 1),
                       counts[rbc_random_between(random, 0, 7)]};
}

static rbc_load_advice give_loads(void *context, const rbc_demand *demand)
{
    (void)demand;
    return *(const rbc_load_advice *)context;
}

START_TEST(no_advice_can_make_an_answer_wrong)
{
    enum { LOADS = 12 };
    static packing_case c;
    const what_if *posed = &c.posed;
    for (int seed = 0; seed < seeds(1000); seed++) {
        if (!pose(&c, seed))
            continue;
        rbc_unit_load *loads = calloc(LOADS, sizeof *loads);
        rbc_held items[LOADS][MOST_ITEMS];
        for (int k = 0; k < LOADS; k++)
            draw_load(&c, &loads[k], items[k]);
        rbc_solver *solver = posed->solver;
        rbc_result_free(solve_what_if(posed));
        rbc_load_advice advice = {{loads, LOADS}, {loads, 1 + seed % LOADS}};
        rbc_task task = rbc_posed_task(&solver->posed);
        task.advice = (rbc_advice){.loads = give_loads, .context = &advice};
        rbc_result *result;
        expect(rbc_ask(&solver->posed, &(rbc_question){0}, &task, &result, NULL) == RBC_OK);
        expect(c.best == NO_CONFIGURATION
                   ? result->outcome == RBC_INFEASIBLE
                   : result->outcome == RBC_OPTIMAL && judge(&c, result) == c.best);
        rbc_result_free(result);
        free(loads);
        free_what_if(&c.posed);
    }
}
END_TEST

/* Whether a load of one type is listed, by trying every count of every kind. */
typedef struct {
    const rbc_packing_instance *in;
    const rbc_listing *listing;
    rbc_loads *listed;
    int64_t counts[SMALL], room[SMALL];
    int found;
} load_walk;

static void expect_listed(load_walk *w, int32_t kind, rbc_wide worth)
{
    const rbc_packing_instance *in = w->in;
    if (kind < in->kinds) {
        for (int64_t n = rbc_fitting(in, kind, w->room, RBC_UNLIMITED); n >= 0; n--) {
            rbc_take_room(in, kind, w->counts[kind] = n, w->room);
            expect_listed(w, kind + 1, worth + n * w->listing->weight[kind]);
            rbc_take_room(in, kind, -n, w->room);
        }
        return;
    }
    bool is_due = worth >= w->listing->floors[0];
    for (int32_t k = 0; is_due && k < in->kinds; k++)
        is_due = w->counts[k] == in->most[k] || rbc_fitting(in, k, w->room, 1) == 0;
    int32_t known = w->listed->count;
    if (is_due && rbc_loads_add(w->listed, 0, w->counts, in->kinds, 0) == known)
        ck_abort_msg("a load is not listed");
    w->found += is_due;
}

/* Units that hold many items, for which the listing makes its tables. */
START_TEST(every_full_load_that_reaches_its_floor_is_listed)
{
    int total = 0;
    for (int seed = 0; seed < seeds(40); seed++) {
        rbc_random random = {seed};
        int64_t size[SMALL * 3], most[SMALL], weight[SMALL], capacity[3], max = RBC_UNLIMITED;
        rbc_task task = {.budget = RBC_NO_BUDGET, .limits.deadline = RBC_NEVER};
        rbc_packer packer = {.instance = {SMALL, 1 + seed % 3, .size = size, .most = most,
                                          .side = {1, .max = &max}, .capacity = capacity,
                                          .is_plain = &(bool){true}},
                             .task = &task,
                             .wanted = RBC_NO_BUDGET,
                             .work_limit = INT64_MAX};
        const rbc_packing_instance *in = &packer.instance;
        int64_t scale = seed % 2 ? 1000000007 : 1;
        for (int d = 0; d < in->dimensions; d++)
            capacity[d] = scale * rbc_random_between(&random, 700, 900);
        for (int k = 0; k < SMALL; k++) {
            most[k] = k == 0 ? 40 : rbc_random_between(&random, 1, 5);
            weight[k] = rbc_random_between(&random, 0, 9);
            for (int d = 0; d < in->dimensions; d++) {
                int64_t own = k < 2 ? rbc_random_between(&random, k ? 0 : 50, k ? 3 : 60)
                                    : rbc_random_between(&random, 60, 200);
                size[k * in->dimensions + d] = scale * own;
                weight[k] += own;
            }
        }
        rbc_wide floor = in->dimensions * rbc_random_between(&random, 700, 830);
        rbc_loads listed = {0};
        rbc_listing listing = {weight, &floor, INT32_MAX, INT64_MAX / 2};
        ck_assert(rbc_list_loads(&packer, &listing, &listed));
        load_walk walk = {in, &listing, .listed = &listed};
        memcpy(walk.room, capacity, sizeof *capacity * in->dimensions);
        expect_listed(&walk, 0, 0);
        ck_assert_int_eq(walk.found, listed.count);
        total += walk.found;
        rbc_loads_clear(&listed);
        rbc_packer_clear(&packer);
    }
    ck_assert_int_gt(total, 10000);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("packing");
    TCase *cases = tcase_create("packing");
    tcase_set_timeout(cases, 600);
    tcase_add_loop_test(cases, the_optimum_is_that_of_all_loads_and_fleets, 0, BLOCKS);
    tcase_add_loop_test(cases, each_question_is_answered_as_by_all_fleets, 0, RBC_COUNT(questions));
    tcase_add_test(cases, an_item_is_unbounded_just_if_a_million_can_be_had);
    tcase_add_test(cases, a_search_that_is_cut_short_says_only_what_is_true);
    tcase_add_loop_test(cases, the_loads_within_the_gap_make_an_optimal_plan, 0, BLOCKS);
    tcase_add_test(cases, no_advice_can_make_an_answer_wrong);
    tcase_add_test(cases, every_full_load_that_reaches_its_floor_is_listed);
    suite_add_tcase(suite, cases);
    return suite;
}
