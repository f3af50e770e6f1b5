/* The command line that the solver benchmarks share. */
#ifndef RBC_BENCHMARKS_HARNESS_PLAN_H
#define RBC_BENCHMARKS_HARNESS_PLAN_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    int demands;              /* the first so many of each catalogue */
    double limit;             /* seconds for each */
    const char *solvers;      /* names between commas, or NULL for all */
    const char *only;         /* likewise for catalogues */
    const char *mechanisms;   /* likewise for those of the search */
    const char *idle, *fixed; /* likewise for the patterns of those options; NULL for none */
    int divisible;            /* one component in this many; 0 for none */
    uint64_t seed;
    bool cpu, each;
    FILE *record;
    const char *replay;
    const char *baseline; /* the path of another build of librbc, or NULL */
    const char **folders; /* one per catalogue, and then NULL */
} plan;

/* `defaults` gives the number of demands and the limit, and may give solvers and patterns. */
plan read_plan(int argc, char **argv, plan defaults);

/* Whether a list like `solvers` has that name. */
bool is_listed(const char *list, const char *name);

#endif
