/* Several solvers on the same demands, with every answer recounted and held against the others. */
#ifndef RBC_BENCHMARKS_HARNESS_CONTEST_H
#define RBC_BENCHMARKS_HARNESS_CONTEST_H

#include "benchmarks/harness/demand_set.h"
#include "benchmarks/harness/plan.h"
#include "engine/rbc.h"

enum { MOST_ENTRANTS = 12 };

typedef struct {
    rbc_outcome outcome;
    rbc_wide cost; /* in the model's units, if it has a configuration */
    double seconds;
    bool invalid; /* its configuration failed the recount, so its outcome is unknown */
    bool beaten;  /* it claimed a proof, but another solver found something cheaper */
} attempt;

typedef struct {
    const char *name;
    bool ours;
    attempt *attempts;
} entrant;

typedef struct {
    const plan *plan;
    const workload *load;
    rbc_solver *poser; /* it only turns each demand into a model and a need */
    int demands, count;
    entrant entrants[MOST_ENTRANTS];
} contest;

contest contest_start(const plan *p, const workload *load);
entrant *contest_enter(contest *c, const char *name, bool ours);

/* For any build of librbc: the option "time-limit", and a progress callback for a stopwatch. */
const char *contest_time_limit(const contest *c);
bool contest_out_of_cpu(void *watch, const rbc_progress *progress);

/* Fills in the attempt's cost, or marks it invalid. */
void contest_recount(const contest *c, attempt *a, int demand, const int64_t *counts);

/* A solver with the plan's time limit and patterns. */
rbc_solver *contest_solver(const contest *c);

/* Loads its model, untimed like a peer's, and then times each demand. */
void contest_attempt_all(const contest *c, rbc_solver *solver, attempt *attempts);

void contest_run_rbc(contest *c);

/* Reports disagreements, and prints and records what the plan asks for. Dies if rbc is wrong. */
void contest_judge(contest *c);

/* All of the above, for every solver in the plan. */
contest contest_hold(const plan *p, const workload *load);
void contest_free(contest *c);

static inline bool has_cost(attempt a)
{
    return a.outcome == RBC_OPTIMAL || a.outcome == RBC_FEASIBLE;
}

static inline bool is_proved(attempt a)
{
    return (a.outcome == RBC_OPTIMAL || a.outcome == RBC_INFEASIBLE) && !a.beaten;
}

/* The time that counts: no more than the limit, which is what a time-out counts as. */
double counted_seconds(const contest *c, attempt a);

/* The geometric mean of those. */
double typical_seconds(const contest *c, const entrant *e);
int proved_count(const contest *c, const entrant *e);

#endif
