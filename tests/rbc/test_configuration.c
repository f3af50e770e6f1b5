#include "rbc/base/random.h"
#include "rbc/model/configuration.h"
#include "tests/support/suite.h"

/* Two components on two resources. */
static rbc_model pair(const rbc_wide amount[4], const rbc_wide price[2])
{
    static const int32_t start[] = {0, 2, 4}, resource[] = {0, 1, 0, 1};
    static const int64_t min[] = {0, 0}, max[] = {RBC_UNLIMITED, RBC_UNLIMITED};
    return (rbc_model){2,     2,   start, resource, amount,
                       price, min, max,   NULL,     .max_kinds = RBC_UNLIMITED};
}

static rbc_fault_kind fault_of(const rbc_model *model, const rbc_wide *need, int64_t a, int64_t b)
{
    rbc_wide net[2], cost;
    return rbc_recount(model, need, (int64_t[]){a, b}, net, &cost).kind;
}

START_TEST(a_recount_finds_each_kind_of_fault)
{
    const rbc_wide amount[] = {2, -1, 1, 3}, price[] = {5, 7}, need[] = {3, 0};
    rbc_model model = pair(amount, price);
    ck_assert_int_eq(fault_of(&model, need, 1, 1), RBC_FAULT_NONE);
    ck_assert_int_eq(fault_of(&model, need, 4, 1), RBC_FAULT_SHORT);
    ck_assert_int_eq(fault_of(&model, need, -1, 9), RBC_FAULT_MIN);
    model.max = (int64_t[]){9, 5};
    ck_assert_int_eq(fault_of(&model, need, 0, 6), RBC_FAULT_MAX);
    model.max_kinds = 1;
    ck_assert_int_eq(fault_of(&model, need, 1, 1), RBC_FAULT_KINDS);
    model.max_kinds = 2;
    rbc_rules rules[] = {{.pack = 2}, {.pack = 1, .required_count = 1, .required = (int32_t[]){0}}};
    model.rules = rules;
    ck_assert_int_eq(fault_of(&model, need, 1, 1), RBC_FAULT_PACK);
    ck_assert_int_eq(fault_of(&model, need, 0, 3), RBC_FAULT_REQUIRES);
    rules[0] = (rbc_rules){.pack = 1, .excluded_count = 1, .excluded = (int32_t[]){1}};
    ck_assert_int_eq(fault_of(&model, need, 1, 1), RBC_FAULT_EXCLUDES);
    const rbc_wide huge[] = {RBC_WIDE_MAX / 2, 1, 1, 1};
    model = pair(huge, price);
    ck_assert_int_eq(fault_of(&model, need, 3, 0), RBC_FAULT_OVERFLOW);
}
END_TEST

START_TEST(a_count_costs_its_cheapest_split_into_owned_and_bought_units)
{
    rbc_random random = {_i};
    for (int round = 0; round < 500; round++) {
        rbc_wide price[] = {rbc_random_between(&random, 0, 9), 0};
        rbc_price_break breaks[] = {
            {rbc_random_between(&random, 1, 5), rbc_random_between(&random, 0, 9)},
            {rbc_random_between(&random, 6, 12), rbc_random_between(&random, 0, 9)}};
        rbc_rules rules = {.setup = rbc_random_between(&random, 0, 5),
                           .pack = rbc_random_between(&random, 1, 4),
                           .owned = rbc_random_between(&random, 0, 6),
                           .break_count = 2,
                           .breaks = breaks};
        rbc_model model = pair(NULL, price);
        model.rules = &rules;
        int64_t count = rbc_random_between(&random, 0, 20);
        rbc_wide best = -1, cost = -1;
        for (int64_t bought = 0; bought <= count; bought += rules.pack) {
            rbc_wide each = bought >= breaks[1].from   ? breaks[1].price
                            : bought >= breaks[0].from ? breaks[0].price
                                                       : price[0];
            rbc_wide total = bought * each + (bought ? rules.setup : 0);
            if (count - bought <= rules.owned && (best < 0 || total < best))
                best = total;
        }
        ck_assert_int_eq(rbc_component_cost(&model, 0, count, &cost),
                         best < 0 ? RBC_FAULT_PACK : RBC_FAULT_NONE);
        ck_assert(best < 0 || cost == best);
    }
}
END_TEST

static const struct {
    rbc_wide amount[4], need[2];
    int64_t before[2], at_most[2];
} free_pairs[] = {
    {{2, 1, 1, 2}, {4, 0}, {50, 50}, {0, 4}},
    /* A loop with one unit of play, and one with none. */
    {{1, -1, -1, 1}, {-1, 0}, {1000000000000, 1000000000000}, {0, 0}},
    {{1, -1, -1, 1}, {0, 0}, {7, 7}, {0, 0}},
    /* A loop that is needed, but gains slowly. */
    {{1000, -999, -999, 999}, {1, -999}, {1000000000000, 1000000000000}, {1, 0}},
    {{1000, -999, -999, 999}, {5000, -999}, {1000000000000, 1000000000000}, {5000, 5000}},
};

START_TEST(trimming_leaves_no_needless_free_unit)
{
    const rbc_wide price[] = {0, 0}, *need = free_pairs[_i].need;
    rbc_model model = pair(free_pairs[_i].amount, price);
    int64_t counts[] = {free_pairs[_i].before[0], free_pairs[_i].before[1]};
    rbc_wide net[2], recounted[2], cost;
    ck_assert_int_eq(rbc_recount(&model, need, counts, net, &cost).kind, RBC_FAULT_NONE);
    rbc_trim(&model, need, &(rbc_limits){.deadline = RBC_NEVER}, counts, net, &cost);
    ck_assert_int_le(counts[0], free_pairs[_i].at_most[0]);
    ck_assert_int_le(counts[1], free_pairs[_i].at_most[1]);
    ck_assert_int_ne(fault_of(&model, need, counts[0] - 1, counts[1]), RBC_FAULT_NONE);
    ck_assert_int_ne(fault_of(&model, need, counts[0], counts[1] - 1), RBC_FAULT_NONE);
    ck_assert_int_eq(rbc_recount(&model, need, counts, recounted, &cost).kind, RBC_FAULT_NONE);
    ck_assert_mem_eq(net, recounted, sizeof net);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("configuration");
    TCase *cases = tcase_create("configuration");
    tcase_add_test(cases, a_recount_finds_each_kind_of_fault);
    tcase_add_loop_test(cases, a_count_costs_its_cheapest_split_into_owned_and_bought_units, 0, 4);
    tcase_add_loop_test(cases, trimming_leaves_no_needless_free_unit, 0,
                        sizeof free_pairs / sizeof *free_pairs);
    suite_add_tcase(suite, cases);
    return suite;
}
