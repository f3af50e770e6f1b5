#ifndef RBC_TESTS_SUPPORT_SUITE_H
#define RBC_TESTS_SUPPORT_SUITE_H

#include <check.h>

/* Each test program defines this. It runs with the project's root as its working directory. */
Suite *test_suite(void);

#endif
