/* What the solver benchmarks share. They are programs, so any failure ends them. */
#ifndef RBC_BENCHMARKS_HARNESS_SUPPORT_H
#define RBC_BENCHMARKS_HARNESS_SUPPORT_H

#include "rbc/base/error.h"
#include "rbc/base/mean.h"

#include <stddef.h>
#include <stdio.h>

_Noreturn void die(const char *format, ...) RBC_PRINTF(1);

/* Dies with the message unless all is well. */
void require(rbc_status status, const rbc_error *err);

void *allocate(size_t count, size_t size); /* zeroed */

/* A string that lasts until the program ends. */
const char *format_text(const char *format, ...) RBC_PRINTF(1);

/* A path in a folder that is removed when the program ends. */
const char *scratch_path(const char *name);

FILE *open_file(const char *path, const char *mode);
void close_file(FILE *file);

typedef struct {
    double seconds, megabytes; /* from start to exit, and at the peak */
} usage;

/* Runs the command that $RBC names, with these arguments, and its output going to a file. */
#define run_rbc(output, ...) run_command(output, (const char *[]){"rbc", __VA_ARGS__, NULL})
usage run_command(const char *output, const char **arguments);

/* For a geometric mean. */
void add_logarithm(rbc_mean *logarithms, double value);
double geometric_mean(const rbc_mean *logarithms);

#endif
