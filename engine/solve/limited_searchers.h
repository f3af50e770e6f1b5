/* A searcher for each set of limited resources that a batch has used lately. Each learns from its
 * demands as a plain searcher does, and the plain one is left as it is for those without limits. */
#ifndef RBC_ENGINE_SOLVE_LIMITED_SEARCHERS_H
#define RBC_ENGINE_SOLVE_LIMITED_SEARCHERS_H

#include "engine/solve/method.h"
#include "rbc/model/limited_model.h"

/* Enough for a table with three columns of limits that are filled in any combination. */
enum { RBC_KEPT_SEARCHERS = 8 };

/* All zeros is an empty one. */
typedef struct {
    struct rbc_limited_searcher *recent[RBC_KEPT_SEARCHERS]; /* the latest first */
} rbc_limited_searchers;

/* Gives a searcher for the demand: `plain` itself, or else one with its method, on its
 * model limited. That lasts until the next call. Clear them before the plain model changes. */
rbc_status rbc_searcher_for(rbc_limited_searchers *kept, rbc_searcher *plain,
                            const rbc_demand *demand, rbc_searcher **out, rbc_error *err);

void rbc_limited_searchers_clear(rbc_limited_searchers *kept);

#endif
