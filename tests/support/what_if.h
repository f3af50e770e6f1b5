/* A small problem as a user would pose it: partly in a catalogue, and partly as what-if options. */
#ifndef RBC_TESTS_SUPPORT_WHAT_IF_H
#define RBC_TESTS_SUPPORT_WHAT_IF_H

#include "engine/rbc.h"
#include "rbc/base/random.h"
#include "tests/support/random_problem.h"

#include <check.h>

/* The problem's prices count quarters, and its amounts halves. */
#define PRICE_UNIT 0.25
#define AMOUNT_UNIT 0.5

/* It must not be copied. */
typedef struct {
    small_problem problem;     /* with every option applied, but for the next three */
    int64_t max_count, budget; /* or RBC_UNLIMITED */
    int64_t at_most[SMALL];    /* likewise, per resource */
    bool excluded[SMALL];      /* by an option; `stated_max` is then the catalogue's */
    int64_t stated_max[SMALL];
    rbc_random random;
    rbc_catalog *catalog;
    rbc_demand *demand;
    rbc_solver *solver;
    char description[3600];
} what_if;

/* Wherever `posed` is in scope. Unlike ck_assert(), it costs nothing while it holds. */
#define expect(condition) \
    ((condition) ? (void)0 : ck_abort_msg("not %s; %s", #condition, posed->description))

void pose_what_if(what_if *posed, uint64_t seed, unsigned features);
void free_what_if(what_if *posed);

/* Fails the test unless the solver takes it. */
void set_option(what_if *posed, const char *option, const char *value);
rbc_result *solve_what_if(const what_if *posed);

rbc_wide net_amount(const small_problem *p, const int64_t *counts, int resource);

/* Whether counts that are valid for `problem` also keep to the count, budget and upper limits. */
bool within_caps(const what_if *posed, const int64_t *counts, rbc_wide cost);

/* Fills in the counts, and returns their cost by the plainest means. It fails the test unless they
 * are valid, and cost what the result says. */
rbc_wide judged_cost(const what_if *posed, const rbc_result *result, int64_t *counts);

#endif
