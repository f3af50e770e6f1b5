#include "engine/glpk/guard.h"
#include "tests/support/suite.h"

#include <glpk.h>
#include <string.h>

static rbc_status misuse(void *context, const rbc_glpk_call *call, rbc_error *err)
{
    (void)context, (void)call, (void)err;
    glp_add_rows(glp_create_prob(), -1);
    return RBC_OK;
}

START_TEST(a_fatal_error_becomes_a_status_and_spares_the_hosts_objects)
{
    glp_prob *own = glp_create_prob();
    glp_add_rows(own, 3);
    rbc_error err;
    ck_assert_int_eq(rbc_glpk_run(misuse, NULL, NULL, &err), RBC_ERR_INTERNAL);
    ck_assert_ptr_nonnull(strstr(err.message, "glp_add_rows"));
    ck_assert_int_eq(glp_get_num_rows(own), 3);
    glp_free_env();
}
END_TEST

static rbc_status exhaust(void *context, const rbc_glpk_call *call, rbc_error *err)
{
    (void)context, (void)call, (void)err;
    glp_mem_limit(1);
    glp_alloc(4, 1 << 20);
    return RBC_OK;
}

START_TEST(running_out_of_memory_is_told_apart)
{
    ck_assert_int_eq(rbc_glpk_run(exhaust, NULL, NULL, NULL), RBC_ERR_MEMORY);
}
END_TEST

static rbc_status chatter(void *context, const rbc_glpk_call *call, rbc_error *err)
{
    (void)context;
    glp_printf("first\nsec");
    glp_printf("ond\n");
    return rbc_fail(err, RBC_ERR_INPUT, "%s, %s", call->said[1].message, call->said[0].message);
}

START_TEST(work_can_read_what_glpk_would_have_printed)
{
    rbc_error err;
    ck_assert_int_eq(rbc_glpk_run(chatter, NULL, NULL, &err), RBC_ERR_INPUT);
    ck_assert_str_eq(err.message, "first, second");
}
END_TEST

static rbc_status never_stop(void *context, const rbc_glpk_call *call, rbc_error *err)
{
    (void)context, (void)err;
    while (call)
        glp_printf("still working\n");
    return RBC_OK;
}

START_TEST(work_that_ignores_its_limit_is_abandoned)
{
    rbc_limits limits = {.deadline = rbc_now()};
    ck_assert_int_eq(rbc_glpk_run(never_stop, NULL, &limits, NULL), RBC_ERR_INTERNAL);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("glpk_guard");
    TCase *cases = tcase_create("glpk_guard");
    tcase_add_test(cases, a_fatal_error_becomes_a_status_and_spares_the_hosts_objects);
    tcase_add_test(cases, running_out_of_memory_is_told_apart);
    tcase_add_test(cases, work_can_read_what_glpk_would_have_printed);
    tcase_add_test(cases, work_that_ignores_its_limit_is_abandoned);
    suite_add_tcase(suite, cases);
    return suite;
}
