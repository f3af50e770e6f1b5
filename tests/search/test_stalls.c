/* Kinds of problem on which a plain search stalls. Effort is counted in work, not timed. */
#include "rbc/base/random.h"
#include "rbc/model/count_bounds.h"
#include "search/exact/internal.h"
#include "tests/support/enumerate.h"
#include "tests/support/judge.h"
#include "tests/support/suite.h"

enum { MOST = 20000, ENTRIES = 20 * MOST };

static struct {
    rbc_model model;
    int32_t start[MOST + 1], resource[ENTRIES];
    rbc_wide amount[ENTRIES], price[MOST], need[2 * MOST];
    int64_t min[MOST], max[MOST], counts[MOST];
} m;

static rbc_random random_state;
static int64_t work;

static int draw(int low, int high)
{
    return (int)rbc_random_between(&random_state, low, high);
}

static void start_model(int resources, int seed)
{
    random_state = (rbc_random){seed};
    memset(m.need, 0, sizeof m.need);
    m.model = (rbc_model){0,       resources, m.start, m.resource, m.amount,
                          m.price, m.min,     m.max,   NULL,       .max_kinds = RBC_UNLIMITED};
}

static void add_component(rbc_wide price, int64_t max)
{
    int32_t j = m.model.components++;
    m.start[j + 1] = m.start[j];
    m.price[j] = price;
    m.max[j] = max;
}

/* To the newest component, by rising resource. */
static void add_amount(int resource, rbc_wide amount)
{
    int32_t e = m.start[m.model.components]++;
    m.resource[e] = resource;
    m.amount[e] = amount;
}

static rbc_answer solve(double gap, int64_t steps, rbc_mechanisms disabled)
{
    rbc_exact *exact;
    ck_assert(rbc_exact_create_variant(&m.model, (rbc_variant){.disabled = disabled}, &exact,
                                       NULL) == RBC_OK);
    rbc_task task = task_for(m.need);
    task.gap = gap;
    task.max_steps = steps;
    rbc_answer answer = {.counts = m.counts};
    ck_assert_int_eq(rbc_exact_solve(exact, &task, &answer, NULL), RBC_OK);
    work = exact->search.work;
    rbc_exact_destroy(exact);
    return answer;
}

static int64_t work_for_single_units(int size)
{
    start_model(1, 1);
    for (int j = 0; j < size; j++) {
        add_component(draw(100, 999), 1);
        add_amount(0, draw(1, 50));
    }
    m.need[0] = 15 * (rbc_wide)size;
    rbc_answer answer = solve(0.01, RBC_UNLIMITED, 0);
    ck_assert(answer.outcome != RBC_UNKNOWN &&
              plain_cost(&m.model, m.need, m.counts) == answer.cost);
    return work;
}

START_TEST(many_single_units_take_work_in_proportion)
{
    for (int size = MOST / 100; size <= MOST; size *= 10)
        ck_assert_int_lt(work_for_single_units(size), 2000 * size);
}
END_TEST

/* Each component may exceed the next by one. */
START_TEST(a_bound_carries_down_a_chain_of_any_length)
{
    start_model(MOST, 1);
    for (int j = 0; j < MOST; j++) {
        add_component(0, RBC_UNLIMITED);
        if (j > 0)
            add_amount(j - 1, 1);
        add_amount(j, -1);
        m.need[j] = -1;
    }
    ck_assert_int_eq(rbc_bound_valid_counts(&m.model, m.need, m.counts, NULL), RBC_OK);
    for (int j = 0; j < MOST; j++)
        ck_assert(m.counts[j] == MOST - j);
}
END_TEST

/* Too tall for exact arithmetic, though it has few columns. */
START_TEST(few_components_with_very_many_resources_are_proved)
{
    start_model(MOST / 2, _i);
    for (int j = 0; j < 20; j++) {
        add_component(draw(10, 99), RBC_UNLIMITED);
        for (int i = 0; i < m.model.resources; i++) {
            add_amount(i, draw(1, 9));
            m.need[i] = draw(10, 90);
        }
    }
    rbc_answer answer = solve(0, RBC_UNLIMITED, 0);
    ck_assert(answer.outcome == RBC_OPTIMAL &&
              plain_cost(&m.model, m.need, m.counts) == answer.cost);
    ck_assert_int_lt(work, 3000 * (int64_t)m.start[20]);
}
END_TEST

enum { TOWNS = 9, DEGREE_ROWS = 4 * TOWNS };

static int distance[TOWNS][TOWNS];

static int shortest_tour(int from, unsigned left)
{
    int shortest = left ? INT32_MAX : distance[from][0];
    for (int to = 1; to < TOWNS; to++) {
        int length =
            left >> to & 1 ? distance[from][to] + shortest_tour(to, left ^ 1U << to) : INT32_MAX;
        shortest = length < shortest ? length : shortest;
    }
    return shortest;
}

static int order_row(int from, int to)
{
    return DEGREE_ROWS + from * TOWNS + to;
}

/* Miller, Tucker and Zemlin's rows. The places in the tour are free, and can all rise together. */
START_TEST(free_counts_that_rows_only_set_apart_need_no_bound)
{
    start_model(order_row(TOWNS, 0), _i);
    for (int from = 0; from < TOWNS; from++) {
        for (int to = 0; to < TOWNS; to++) {
            distance[from][to] = draw(10, 99);
            add_component(distance[from][to], from != to);
            for (int side = 0; side < 4; side++) {
                int row = side * TOWNS + (side < 2 ? from : to), sign = side % 2 ? -1 : 1;
                add_amount(row, sign);
                m.need[row] = sign;
            }
            if (from > 0 && to > 0 && from != to) {
                add_amount(order_row(from, to), -TOWNS);
                m.need[order_row(from, to)] = 1 - TOWNS;
            }
        }
    }
    for (int town = 1; town < TOWNS; town++) {
        add_component(0, RBC_UNLIMITED);
        for (int from = 1; from < TOWNS; from++)
            for (int to = 1; to < TOWNS; to++)
                if ((from == town) != (to == town))
                    add_amount(order_row(from, to), to == town ? 1 : -1);
    }
    rbc_answer answer = solve(0, 5000, 0);
    ck_assert_ptr_null(
        flaw_in_proof(&m.model, m.need, &answer, shortest_tour(0, (1U << TOWNS) - 2)));
    ck_assert_int_lt(work, 50000000);
}
END_TEST

enum { PERIODS = 40 };

/* One item with a setup in each period, against Wagner and Whitin's recursion. */
START_TEST(setups_along_a_flow_are_proved_in_few_steps)
{
    start_model(2 * PERIODS, _i);
    rbc_wide cheapest[PERIODS + 1] = {0};
    int setup[PERIODS];
    for (int t = 0; t < PERIODS; t++) {
        m.need[2 * t] = draw(20, 120);
        add_component(setup[t] = draw(300, 600), 1);
        add_amount(2 * t + 1, 120 * PERIODS);
        add_component(0, RBC_UNLIMITED);
        add_amount(2 * t, 1);
        add_amount(2 * t + 1, -1);
        add_component(1, RBC_UNLIMITED);
        add_amount(2 * t, -1);
        if (t + 1 < PERIODS)
            add_amount(2 * t + 2, 1);
        cheapest[t + 1] = RBC_WIDE_MAX;
        rbc_wide holding = 0, carried = 0;
        for (int made = t; made >= 0; made--) {
            rbc_wide cost = cheapest[made] + setup[made] + holding;
            cheapest[t + 1] = cost < cheapest[t + 1] ? cost : cheapest[t + 1];
            carried += m.need[2 * made];
            holding += carried;
        }
    }
    rbc_answer answer = solve(0, 3000, 0);
    ck_assert_ptr_null(flaw_in_proof(&m.model, m.need, &answer, cheapest[PERIODS]));
}
END_TEST

/* An exact cover with no prices at all: every ratio test is a tie. */
START_TEST(an_lp_without_prices_does_not_stall)
{
    enum { ROWS = 300, COLUMNS = 1500 };
    start_model(2 * ROWS, _i);
    for (int j = COLUMNS - 1; j >= 0; j--) {
        add_component(0, 1);
        for (int third = 0; third < 3; third++) {
            int i = third * ROWS / 3 + (j < ROWS / 3 ? j : draw(0, ROWS / 3 - 1));
            add_amount(2 * i, 1);
            add_amount(2 * i + 1, -1);
            m.need[2 * i] = 1;
            m.need[2 * i + 1] = -1;
        }
    }
    solve(0, 1, 1U << RBC_USE_PERTURBATION);
    int64_t unperturbed = work;
    solve(0, 1, 0);
    ck_assert_int_lt(2 * work, unperturbed);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("stalls");
    TCase *cases = tcase_create("stalls");
    tcase_add_test(cases, many_single_units_take_work_in_proportion);
    tcase_add_test(cases, few_components_with_very_many_resources_are_proved);
    tcase_add_test(cases, a_bound_carries_down_a_chain_of_any_length);
    tcase_add_loop_test(cases, free_counts_that_rows_only_set_apart_need_no_bound, 0, 6);
    tcase_add_loop_test(cases, setups_along_a_flow_are_proved_in_few_steps, 0, 6);
    tcase_add_loop_test(cases, an_lp_without_prices_does_not_stall, 0, 2);
    suite_add_tcase(suite, cases);
    return suite;
}
