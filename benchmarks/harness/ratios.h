/* The table of typical times, with the fastest peer's over rbc's. */
#ifndef RBC_BENCHMARKS_HARNESS_RATIOS_H
#define RBC_BENCHMARKS_HARNESS_RATIOS_H

#include "benchmarks/harness/contest.h"
#include "benchmarks/harness/support.h"

/* Start it at zero. */
typedef struct {
    int rows;
    rbc_mean ratio;
    double lowest;
} ratio_table;

/* The first entrant is measured against the fastest of the others. */
void add_ratio_row(ratio_table *table, const contest *c);
void finish_ratios(const ratio_table *table);

#endif
