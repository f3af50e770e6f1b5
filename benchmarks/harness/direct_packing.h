/* What a user would write in place of rbc's packing. Both start from rbc's own reduction, so they
 * see only the components that no other can stand in for, and equal items as one kind. */
#ifndef RBC_BENCHMARKS_HARNESS_DIRECT_PACKING_H
#define RBC_BENCHMARKS_HARNESS_DIRECT_PACKING_H

#include "benchmarks/peers/peer.h"
#include "search/packing/instance.h"

typedef struct {
    rbc_arena arena;
    rbc_packing_instance instance;
} direct_packing;

/* Dies if the demand or its catalogue has anything but items and plain components. */
direct_packing direct_packing_open(const rbc_demand *demand);
void direct_packing_close(direct_packing *direct);

/* Tries each type as the one to open, moves every unit to the cheapest type that holds its load,
 * and returns the least cost. */
rbc_wide first_fit_decreasing(const direct_packing *direct);

/* The assignment model: each slot takes one type or none, and a whole number of each kind. It has a
 * few more slots than `units`, which are known to do. Returns the seconds until the peer has a
 * point that costs `target` or less, or infinity. Building the model is not timed. */
double time_direct_model(const direct_packing *direct, const peer *solver, int64_t units,
                         rbc_wide target, stopwatch watch);

#endif
