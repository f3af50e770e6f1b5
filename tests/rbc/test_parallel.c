#include "rbc/base/array.h"
#include "rbc/base/parallel.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdio.h>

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

static const struct {
    const char *files;
    double cores;
} quotas[] = {
    {"echo 0::/ >groups; echo 150000 100000 >cpu.max", 1.5},
    {"echo 0::/ >groups; echo max 100000 >cpu.max", INFINITY},
    {"echo 0::/a/b >groups; echo 200000 100000 >a/cpu.max; echo max 100000 >a/b/cpu.max", 2},
    {"echo 3:cpu,cpuacct:/docker/1 >groups; cd cpu; echo 50000 >cpu.cfs_quota_us; "
     "echo 100000 >cpu.cfs_period_us",
     0.5},
    {"echo 3:cpu:/ >groups; cd cpu; echo -1 >cpu.cfs_quota_us; echo 100000 >cpu.cfs_period_us",
     INFINITY},
    {"true", INFINITY},
};

START_TEST(a_quota_is_found_in_either_version_of_control_groups)
{
    run_command("cd $T; mkdir -p a/b cpu; %s", quotas[_i].files);
    char groups[1100];
    snprintf(groups, sizeof groups, "%s/groups", scratch_folder());
    ck_assert(rbc_cpu_quota(groups, scratch_folder()) == quotas[_i].cores);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("parallel");
    TCase *cases = tcase_create("parallel");
    tcase_add_loop_test(cases, every_index_is_visited_once, 1, THREADS + 1);
    tcase_add_loop_test(cases, the_failure_with_the_lowest_index_is_returned, 1, THREADS + 1);
    tcase_add_loop_test(cases, a_quota_is_found_in_either_version_of_control_groups, 0,
                        RBC_COUNT(quotas));
    suite_add_tcase(suite, cases);
    return suite;
}
