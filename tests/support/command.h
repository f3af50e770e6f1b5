/* Runs the rbc program as a user would. */
#ifndef RBC_TESTS_SUPPORT_COMMAND_H
#define RBC_TESTS_SUPPORT_COMMAND_H

#include "rbc/base/error.h"

#include <check.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
    int code;
    const char *out, *err; /* they last until the next command */
} command_result;

/* A line for /bin/sh, with the built `rbc` on its path and $T a folder that lasts for the test. */
command_result run_command(const char *format, ...) RBC_PRINTF(1);

/* The paths of that folder, and of the program. */
const char *scratch_folder(void);
const char *rbc_executable(void);

#define assert_contains(text, part) \
    ck_assert_msg(strstr(text, part), "expected '%s' in: %.3000s", part, text)

#endif
