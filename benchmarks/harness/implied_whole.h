/* Columns that a modeller would declare continuous, because they come out whole anyway. */
#ifndef RBC_BENCHMARKS_HARNESS_IMPLIED_WHOLE_H
#define RBC_BENCHMARKS_HARNESS_IMPLIED_WHOLE_H

#include "rbc/model/linearize.h"

/* Marks as levels the columns that form a network: their entries are 1 or -1, and each has at most
 * one of either in the rows that it shares with the others. Once the rest are whole, so is every
 * vertex. Returns how many there are. */
int32_t relax_implied_whole(rbc_linear *linear);

#endif
