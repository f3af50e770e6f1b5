/* Fails each allocation of a conversion in turn. The linker sends rbc's own allocations here. */
#include "tests/support/convert_files.h"
#include "tests/support/reading.h"
#include "tests/support/suite.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int countdown = -1;

static bool fails(void)
{
    if (countdown < 0 || countdown-- > 0)
        return false;
    errno = ENOMEM;
    return true;
}

#define WRAP(name, parameters, arguments)                  \
    void *real_##name parameters __asm__("__real_" #name); \
    void *wrap_##name parameters __asm__("__wrap_" #name); \
    void *wrap_##name parameters                           \
    {                                                      \
        return fails() ? NULL : real_##name arguments;     \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *block, size_t size), (block, size))
WRAP(strdup, (const char *text), (text))

#define SEEDS "tests/fuzz/seeds/"

static const char *const conversions[][3] = {
    {SEEDS "catalog/rules.csv", SEEDS "demands/plain.csv", "out.json"},
    {SEEDS "catalog/german.csv", NULL, "out.csv"},
    {SEEDS "instance/rules.json", NULL, "out.mps"},
    {SEEDS "model/shifted.mps", NULL, "out.lp"},
    {SEEDS "model/shifted.lp", NULL, "out.json"},
};

START_TEST(running_out_of_memory_is_an_error_that_leaves_no_file)
{
    char folder[] = "/tmp/rbc-memory-XXXXXX", output[64];
    snprintf(output, sizeof output, "%s/%s", mkdtemp(folder), conversions[_i][2]);
    rbc_conversion conversion = {conversions[_i][0], conversions[_i][1], output,
                                 .limits.deadline = RBC_NEVER};
    int failures = 0;
    for (;; failures++) {
        rbc_error err = {""};
        countdown = failures;
        rbc_status status = convert_files(&conversion, &err);
        bool reached = countdown < 0;
        countdown = -1;
        ck_assert_msg(status == (reached ? RBC_ERR_MEMORY : RBC_OK), "allocation %d: %s", failures,
                      err.message);
        if (!reached)
            break;
        ck_assert(access(output, F_OK) != 0);
    }
    ck_assert_int_gt(failures, 30);
    ck_assert(unlink(output) == 0 && rmdir(folder) == 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("no_memory");
    TCase *cases = tcase_create("no_memory");
    tcase_add_loop_test(cases, running_out_of_memory_is_an_error_that_leaves_no_file, 0,
                        COUNT(conversions));
    suite_add_tcase(suite, cases);
    return suite;
}
