#include "rbc/base/deadline.h"
#include "tests/support/suite.h"

START_TEST(a_past_deadline_stops_work_and_a_distant_one_does_not)
{
    ck_assert(rbc_limits_reached(&(rbc_limits){.deadline = rbc_now() - 1}));
    ck_assert(!rbc_limits_reached(&(rbc_limits){.deadline = RBC_NEVER}));
}
END_TEST

static bool says_stop(void *context)
{
    return *(const bool *)context;
}

START_TEST(the_caller_can_cancel_before_the_deadline)
{
    bool stop = false;
    rbc_limits limits = {.deadline = RBC_NEVER, .cancelled = says_stop, .context = &stop};
    ck_assert(!rbc_limits_reached(&limits));
    stop = true;
    ck_assert(rbc_limits_reached(&limits));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("limits");
    TCase *cases = tcase_create("limits");
    tcase_add_test(cases, a_past_deadline_stops_work_and_a_distant_one_does_not);
    tcase_add_test(cases, the_caller_can_cancel_before_the_deadline);
    suite_add_tcase(suite, cases);
    return suite;
}
