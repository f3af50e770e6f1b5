/* How close a bounded search comes to the optimum, by library size and by steps. */
#ifndef RBC_ENGINE_EXPERIMENTS_CURVE_H
#define RBC_ENGINE_EXPERIMENTS_CURVE_H

#include "cases/store/casebase.h"
#include "engine/experiments/score.h"
#include "engine/library/demand_list.h"
#include "engine/run/method.h"

typedef struct {
    const rbc_catalog *catalog;
    const rbc_demand_list *demands;
    const rbc_casebase *base;
    rbc_method method;
    const int64_t *sizes, *steps; /* a size of 0 is no library */
    int size_count, step_count;
    double seconds; /* for each solve, and for GLPK */
    uint64_t seed;
    int threads;
    bool (*cancelled)(void *context);                               /* gets NULL; may be NULL */
    void (*progress)(const char *stage, int64_t done, int64_t all); /* any thread; may be NULL */
} rbc_curve_plan;

/* What a demand's answers are measured against. */
typedef struct {
    rbc_outcome outcome; /* of `exact`; feasible if only a bounded search found a configuration */
    rbc_wide cost;       /* the least that any search found */
    rbc_verdict verdict;
    bool built_library;
} rbc_reference;

typedef struct {
    rbc_reference *references; /* per demand; one with no configuration is in no score */
    rbc_score *scores;         /* by size, then by steps */
    rbc_score exact;
} rbc_curve;

/* Clear the curve even on failure. After a cancellation its figures mean nothing. */
rbc_status rbc_curve_measure(const rbc_curve_plan *plan, rbc_curve *curve, rbc_error *err);
void rbc_curve_clear(rbc_curve *curve);

#endif
