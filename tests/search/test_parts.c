/* Problems that fall into parts, against the enumeration of each part. */
#include "rbc/base/random.h"
#include "rbc/base/text.h"
#include "rbc/model/catalog.h"
#include "search/exact/internal.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/reading.h"
#include "tests/support/suite.h"

enum { PARTS = 5, MOST = PARTS * SMALL, ITEMS = 30, VENDORS = 4, ROOM = VENDORS * (ITEMS + 1) };

static int64_t counts[ROOM];
static rbc_statistics statistics;

static rbc_answer solve(const rbc_model *model, rbc_task task, bool at_once)
{
    rbc_exact *exact;
    ck_assert_int_eq(rbc_exact_create(model, &exact, NULL), RBC_OK);
    if (at_once)
        exact->search.thresholds.parts = exact->search.thresholds.heuristics = 0;
    task.statistics = &statistics;
    rbc_answer answer = {.counts = counts};
    ck_assert_int_eq(rbc_exact_solve(exact, &task, &answer, NULL), RBC_OK);
    rbc_exact_destroy(exact);
    return answer;
}

static struct {
    rbc_model model;
    int32_t start[MOST + 1], resource[MOST * SMALL], links[MOST][2][SMALL];
    rbc_wide amount[MOST * SMALL], price[MOST], need[MOST];
    int64_t min[MOST], max[MOST], cheapest[MOST];
    rbc_rules rules[MOST];
} whole;

static const int32_t *renumber(const int32_t *components, int32_t count, int32_t by, int32_t *room)
{
    for (int32_t k = 0; k < count; k++)
        room[k] = components[k] + by;
    return room;
}

static void append(const small_problem *part)
{
    const rbc_model *from = &part->model;
    int32_t first = whole.model.components;
    for (int32_t k = 0, j = first; k < from->components; k++, j++) {
        whole.start[j + 1] = whole.start[j];
        for (int32_t e = from->start[k]; e < from->start[k + 1]; e++) {
            whole.resource[whole.start[j + 1]] = whole.model.resources + from->resource[e];
            whole.amount[whole.start[j + 1]++] = from->amount[e];
        }
        whole.price[j] = from->price[k];
        whole.min[j] = from->min[k];
        whole.max[j] = from->max[k];
        whole.cheapest[j] = part->cheapest[k];
        rbc_rules *rules = &whole.rules[j];
        *rules = from->rules ? from->rules[k] : (rbc_rules){.pack = 1};
        rules->required =
            renumber(rules->required, rules->required_count, first, whole.links[j][0]);
        rules->excluded =
            renumber(rules->excluded, rules->excluded_count, first, whole.links[j][1]);
    }
    memcpy(whole.need + whole.model.resources, part->need, sizeof *part->need * from->resources);
    whole.model.components += from->components;
    whole.model.resources += from->resources;
}

/* Returns the optimum. In one of four, the last part may have no configuration. */
static rbc_wide draw_whole(int seed)
{
    static small_problem parts[PARTS];
    whole.model = (rbc_model){
        0,           0,         whole.start, whole.resource, whole.amount,
        whole.price, whole.min, whole.max,   whole.rules,    .max_kinds = RBC_UNLIMITED};
    rbc_random random = {seed};
    rbc_wide total = 0;
    for (int k = 0; k < PARTS; k++) {
        rbc_wide optimum;
        do {
            uint64_t drawn = rbc_random_next(&random);
            random_problem(&parts[k], drawn, seed % 2 ? rules_for_seed(drawn) & ~WITH_KINDS : 0);
            task_with_optimum(&parts[k], &optimum);
        } while (optimum == 0 || (optimum == NO_CONFIGURATION && (k < PARTS - 1 || seed % 4 > 0)));
        append(&parts[k]);
        total = optimum == NO_CONFIGURATION ? optimum : total + optimum;
    }
    return total;
}

static void expect_none(const char *flaw, int seed)
{
    ck_assert_msg(!flaw, "seed %d: %s", seed, flaw);
}

START_TEST(the_optimum_is_the_sum_of_those_of_the_parts)
{
    for (int seed = 0; seed < seeds(400); seed++) {
        rbc_wide optimum = draw_whole(seed);
        rbc_task task = task_for(whole.need);
        task.debug_solution = whole.cheapest;
        rbc_answer answer = solve(&whole.model, task, true);
        expect_none(flaw_in_proof(&whole.model, whole.need, &answer, optimum), seed);
        task.max_steps = seed % 40;
        answer = solve(&whole.model, task, true);
        expect_none(untruth(&whole.model, whole.need, &answer, optimum), seed);
        ck_assert_int_le(answer.steps, task.max_steps);
        if (optimum == NO_CONFIGURATION)
            continue;
        task.max_steps = RBC_UNLIMITED;
        task.gap = 0.125;
        answer = solve(&whole.model, task, true);
        expect_none(untruth(&whole.model, whole.need, &answer, optimum), seed);
        ck_assert(answer.outcome != RBC_UNKNOWN && 8 * (answer.cost - answer.bound) <= answer.cost);
        task.gap = 0;
        task.budget = optimum - 1;
        ck_assert_int_eq(solve(&whole.model, task, true).outcome, RBC_INFEASIBLE);
    }
    ck_assert_int_gt(statistics.counts[RBC_PARTS], seeds(400));
}
END_TEST

/* Every vendor offers every item, with a least order and two price breaks. */
typedef struct {
    int least, price[3];
} offer;

static const int breaks[3] = {0, 40, 150};

static int cost_of_offer(const offer *o, int need)
{
    int cheapest = INT32_MAX;
    for (int units = need > o->least ? need : o->least; units <= 200; units++) {
        int tier = (units >= breaks[1]) + (units >= breaks[2]);
        cheapest = units * o->price[tier] < cheapest ? units * o->price[tier] : cheapest;
    }
    return cheapest;
}

/* Returns what the item costs from that vendor alone. Splitting an order never pays, as a vendor is
 * cheaper than the next in every tier or in none. */
static int write_offer(rbc_text *table, rbc_random *random, int item, int vendor, int need)
{
    int level = (int)rbc_random_between(random, 10, 40);
    offer o = {(int)rbc_random_between(random, 1, 30), {5 * level, 4 * level, 3 * level}};
    rbc_text_print(table, "o%d_%d,1+ %d; %d+ %d; %d+ %d,%d,ship%d,", item, vendor, o.price[0],
                   breaks[1], o.price[1], breaks[2], o.price[2], o.least, vendor);
    for (int i = 0; i < ITEMS; i++)
        rbc_text_add(table, i == item ? ",1" : ",");
    rbc_text_add(table, "\n");
    return cost_of_offer(&o, need);
}

static rbc_wide cheapest_order(int costs[ITEMS][VENDORS], const int *shipping)
{
    rbc_wide cheapest = RBC_WIDE_MAX;
    for (unsigned used = 1; used < 1U << VENDORS; used++) {
        rbc_wide total = 0;
        for (int v = 0; v < VENDORS; v++)
            total += (used >> v & 1) * shipping[v];
        for (int i = 0; i < ITEMS; i++) {
            int least = INT32_MAX;
            for (int v = 0; v < VENDORS; v++)
                least = used >> v & 1 && costs[i][v] < least ? costs[i][v] : least;
            total += least;
        }
        cheapest = total < cheapest ? total : cheapest;
    }
    return cheapest;
}

START_TEST(an_order_is_proved_though_shipping_ties_its_items_together)
{
    rbc_random random = {_i};
    rbc_text table = {0};
    rbc_wide need[ITEMS];
    int costs[ITEMS][VENDORS], shipping[VENDORS];
    rbc_text_add(&table, "name,price,min_order,requires,max");
    for (int i = 0; i < ITEMS; i++)
        rbc_text_print(&table, ",item%d", i);
    rbc_text_add(&table, "\n");
    for (int i = 0; i < ITEMS; i++) {
        need[i] = rbc_random_between(&random, 30, 140);
        for (int v = 0; v < VENDORS; v++)
            costs[i][v] = write_offer(&table, &random, i, v, (int)need[i]);
    }
    for (int v = 0; v < VENDORS; v++) {
        shipping[v] = v == 0 ? 1 : (int)rbc_random_between(&random, 1000, 30000);
        rbc_text_print(&table, "ship%d,%d,,,1", v, shipping[v]);
        for (int i = 0; i < ITEMS; i++)
            rbc_text_add(&table, ",");
        rbc_text_add(&table, "\n");
    }
    rbc_catalog *catalog = catalog_from("order.csv", rbc_text_string(&table));
    rbc_task task = task_for(need);
    task.max_steps = 100000;
    rbc_answer answer = solve(&catalog->model, task, false);
    expect_none(flaw_in_proof(&catalog->model, need, &answer, cheapest_order(costs, shipping)), _i);
    ck_assert_int_gt(statistics.counts[RBC_PARTS], 0);
    rbc_catalog_destroy(catalog);
    rbc_text_clear(&table);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("parts");
    TCase *cases = tcase_create("parts");
    tcase_add_test(cases, the_optimum_is_the_sum_of_those_of_the_parts);
    tcase_add_loop_test(cases, an_order_is_proved_though_shipping_ties_its_items_together, 0, 8);
    suite_add_tcase(suite, cases);
    return suite;
}
