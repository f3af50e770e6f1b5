/* Another build of librbc as a peer. It is called through the API of version 0.1.0 alone. */
#ifndef RBC_BENCHMARKS_HARNESS_BASELINE_H
#define RBC_BENCHMARKS_HARNESS_BASELINE_H

#include "benchmarks/harness/contest.h"

/* Enters the plan's baseline, and times it on each demand just as rbc is timed. */
void run_baseline(contest *c);

#endif
