/* Advice drawn at random, which must never make an answer untrue. */
#ifndef RBC_TESTS_SUPPORT_MISLEAD_H
#define RBC_TESTS_SUPPORT_MISLEAD_H

#include "rbc/base/random.h"
#include "search/task.h"
#include "tests/support/random_problem.h"

enum { MISLEADING_PRECEDENTS = 3 };

typedef struct {
    rbc_random random;
    int32_t components;
    int64_t start[SMALL];
    int32_t used[MISLEADING_PRECEDENTS][SMALL];
    int64_t counts[MISLEADING_PRECEDENTS][SMALL];
    int32_t resources;
    double units[SMALL];
    rbc_shadow_price price[SMALL];
    rbc_shadow_prices prices;
    const rbc_shadow_prices *price_list;
} misleader;

/* The advice points into `liar`. */
rbc_advice mislead(misleader *liar, const rbc_model *model, uint64_t seed);

#endif
