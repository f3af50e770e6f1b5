/* Small problems for property tests: written by hand, or drawn from a seed. */
#ifndef RBC_TESTS_SUPPORT_RANDOM_PROBLEM_H
#define RBC_TESTS_SUPPORT_RANDOM_PROBLEM_H

#include "rbc/model/model.h"

enum { SMALL = 12 }; /* the most components, resources or price breaks */

/* What random_problem() may use beyond negative amounts, zero prices and bounds. */
enum {
    WITH_REQUIRES = 1 << 0,
    WITH_EXCLUDES = 1 << 1,
    WITH_SETUP = 1 << 2,
    WITH_PACK = 1 << 3,
    WITH_BREAKS = 1 << 4,
    WITH_OWNED = 1 << 5,
    WITH_KINDS = 1 << 6,
    WITH_MIN_ORDER = 1 << 7,
    WITH_EVERY_RULE = (1 << 8) - 1,
    ALL_BOUNDED = 1 << 8 /* every component has a max */
};

/* `model` points into the struct, so it must not be copied. */
typedef struct {
    rbc_model model;
    rbc_wide need[SMALL];
    int64_t box[SMALL]; /* a valid configuration outside it has a smaller one that is no dearer */
    rbc_wide amounts[SMALL][SMALL]; /* by component, then resource; read by finish_problem() */

    int64_t cheapest[SMALL]; /* written by task_with_optimum() */

    rbc_wide price[SMALL];
    int64_t min[SMALL], max[SMALL];
    rbc_rules rules[SMALL];
    int32_t required[SMALL][SMALL], excluded[SMALL][SMALL];
    rbc_price_break breaks[SMALL][SMALL];
    int32_t start[SMALL + 1], resource[SMALL * SMALL];
    rbc_wide amount[SMALL * SMALL];
} small_problem;

/* Free, unbounded components that do nothing. Fill in the arrays, then finish the problem. */
void start_problem(small_problem *problem, int32_t components, int32_t resources);
void finish_problem(small_problem *problem);

/* Up to 6 components and 4 resources, with a box that is quick to enumerate. */
void random_problem(small_problem *problem, uint64_t seed, unsigned features);

/* Cycles through each rule alone, all of them, and random mixes. */
unsigned rules_for_seed(uint64_t seed);

/* How many seeds a property test tries: `usual`, times RBC_TEST_EFFORT if that is set. */
int seeds(int usual);

/* The whole problem as text for a failure message. The next call overwrites it. */
const char *describe_problem(const small_problem *problem);

#endif
