/* How close a bounded search comes to the optimum, by library size and by budget. */
#ifndef RBC_ENGINE_EXPERIMENTS_CURVE_H
#define RBC_ENGINE_EXPERIMENTS_CURVE_H

#include "cases/store/casebase.h"
#include "engine/api/watch.h"
#include "engine/experiments/score.h"
#include "engine/library/demand_list.h"
#include "engine/options/options.h"

enum { RBC_CURVE_ROOM = RBC_LIST_ROOM + 1 }; /* for the sizes: those asked for, and 0 */

typedef struct {
    const rbc_catalog *catalog;
    const rbc_what_if *what_if; /* may be NULL */
    const rbc_demand_list *demands;
    const rbc_casebase *base; /* unless there are folds */
    rbc_method method;
    rbc_order order;
    rbc_retrieval retrieval;
    const int64_t *sizes;  /* rising; with none, they are the whole library and thirds of it */
    const double *budgets; /* rising: steps, or seconds if `is_timed` */
    int size_count, budget_count;
    bool is_timed;
    int folds;      /* 0, or from 2: each is tested on a library that is built from the others */
    int repeats;    /* from 1. Each takes the next seed, for its folds, samples and searches */
    double seconds; /* for each optimum, for GLPK, and for each search by steps */
    uint64_t seed;
    int threads;
    rbc_watch *watch;
} rbc_curve_plan;

/* What a demand's answers are measured against. */
typedef struct {
    rbc_attempt exact;
    rbc_outcome outcome; /* of `exact`; feasible if only a bounded search found a configuration */
    rbc_wide cost;       /* the least that any search found */
    rbc_verdict verdict;
    bool built_library;
} rbc_reference;

/* One size with one budget. */
typedef struct {
    rbc_score all;
    rbc_score common;      /* of the demands that every cell answered, in every repeat */
    rbc_attempt *attempts; /* by repeat, then by demand */
} rbc_curve_cell;

typedef struct {
    /* The first is 0, which is no library. Each fold's library has its own size, so these are
     * means where they exceed one of those. */
    int64_t sizes[RBC_CURVE_ROOM];
    int size_count, cell_count;
    rbc_curve_cell *cells;     /* by size, then by budget */
    rbc_reference *references; /* per demand; one with no configuration is in no score */
    int *folds;                /* from 0: by repeat, then by demand */
    rbc_score exact, exact_common;
    rbc_number price_unit; /* of all costs */
} rbc_curve;

/* Clear the curve even on failure. After a cancellation its figures mean nothing. */
rbc_status rbc_curve_run(const rbc_curve_plan *plan, rbc_curve *curve, rbc_error *err);
void rbc_curve_clear(rbc_curve *curve);

#endif
