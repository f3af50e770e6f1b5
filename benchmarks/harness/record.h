/* A contest demand by demand: for reading, and for saving slow peers from being run again. */
#ifndef RBC_BENCHMARKS_HARNESS_RECORD_H
#define RBC_BENCHMARKS_HARNESS_RECORD_H

#include "benchmarks/harness/contest.h"

void print_attempts(const contest *c);
void record_attempts(const contest *c);

/* Enters the solvers in the plan's record that have not run. */
void replay_attempts(contest *c);

#endif
