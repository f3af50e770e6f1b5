/* Rounds the LP over loads to a plan, and generates loads for what each rounding leaves. */
#ifndef RBC_SEARCH_PACKING_DIVE_H
#define RBC_SEARCH_PACKING_DIVE_H

#include "search/packing/generation.h"

typedef struct {
    bool is_by_type; /* the dearest type first; or else all whole units at once, in fewer steps */
    double noise;    /* from 0 to 1: how far its choices may stray from the LP's */
} rbc_dive_style;

/* Starts from a solved LP, which it uses up, and offers the plan. `fleet` is as for
 * rbc_packer_offer(). */
void rbc_dive_for_plan(rbc_master *master, rbc_pricing_effort effort, rbc_dive_style style,
                       const int64_t *fleet);

#endif
