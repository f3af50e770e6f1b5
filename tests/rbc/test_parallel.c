#include "rbc/base/parallel.h"
#include "tests/support/suite.h"

enum { COUNT = 1000, THREADS = 4 };

struct tally {
    int visits[COUNT];
    int64_t sums[THREADS];
    int64_t fails_from;
};

static rbc_status visit(void *context, int worker, int64_t index, rbc_error *err)
{
    struct tally *tally = context;
    if (index >= tally->fails_from)
        return rbc_fail(err, RBC_ERR_RANGE, "failed at %d", (int)index);
    tally->visits[index]++;
    tally->sums[worker] += index;
    return RBC_OK;
}

START_TEST(every_index_is_visited_once)
{
    struct tally tally = {.fails_from = COUNT};
    ck_assert_int_eq(rbc_parallel_for(_i, COUNT, visit, &tally, NULL), RBC_OK);
    int64_t sum = 0;
    for (int worker = 0; worker < _i; worker++)
        sum += tally.sums[worker];
    ck_assert_int_eq(sum, COUNT * (COUNT - 1) / 2);
    for (int i = 0; i < COUNT; i++)
        ck_assert_int_eq(tally.visits[i], 1);
}
END_TEST

START_TEST(the_failure_with_the_lowest_index_is_returned)
{
    struct tally tally = {.fails_from = 700};
    rbc_error err;
    ck_assert_int_eq(rbc_parallel_for(_i, COUNT, visit, &tally, &err), RBC_ERR_RANGE);
    ck_assert_str_eq(err.message, "failed at 700");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("parallel");
    TCase *cases = tcase_create("parallel");
    tcase_add_loop_test(cases, every_index_is_visited_once, 1, THREADS + 1);
    tcase_add_loop_test(cases, the_failure_with_the_lowest_index_is_returned, 1, THREADS + 1);
    suite_add_tcase(suite, cases);
    return suite;
}
