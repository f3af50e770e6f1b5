/* How close a bounded search comes to the optimum, by library size and by budget. */
#ifndef RBC_ENGINE_EXPERIMENTS_CURVE_H
#define RBC_ENGINE_EXPERIMENTS_CURVE_H

#include "cases/store/casebase.h"
#include "engine/api/watch.h"
#include "engine/experiments/score.h"
#include "engine/library/demand_list.h"
#include "engine/options/options.h"
#include "engine/report/plot.h"

enum { RBC_CURVE_ROOM = RBC_LIST_ROOM + 1 }; /* for the sizes: those asked for, and 0 */

enum { RBC_MOST_SEARCHES = 12 }; /* every method in every order */

typedef struct {
    rbc_method method;
    rbc_order order;
    char method_name[12], order_name[12];
} rbc_curve_search;

typedef struct {
    const rbc_catalog *catalog;
    const rbc_what_if *what_if; /* may be NULL */
    const rbc_demand_list *demands;
    const rbc_casebase *base; /* unless there are folds; empty if there is only a ranker */
    rbc_curve_search searches[RBC_MOST_SEARCHES];
    int search_count;
    rbc_ranker_callback ranker; /* for the sizes above 0 */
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

/* One search, at one size and with one budget. */
typedef struct {
    rbc_score all;
    rbc_score common; /* of the demands that every cell answered, in every repeat */
    rbc_mean paired;  /* each demand's gap, less its gap in the like cell of the first search */
    /* By repeat, then by demand. NULL if it is not measured: the paper's search needs a library. */
    rbc_attempt *attempts;
} rbc_curve_cell;

typedef struct {
    /* The first is 0, which is no library. Each fold's library has its own size, so these are
     * means where they exceed one of those. */
    int64_t sizes[RBC_CURVE_ROOM];
    int size_count, cell_count;
    rbc_curve_cell *cells;     /* by search, then by size, then by budget */
    rbc_reference *references; /* per demand; one with no configuration is in no score */
    int *folds;                /* from 0: by repeat, then by demand */
    rbc_score exact, exact_common;
    rbc_number price_unit; /* of all costs */
} rbc_curve;

static inline rbc_curve_cell *rbc_curve_cell_at(const rbc_curve_plan *plan, const rbc_curve *curve,
                                                int search, int size, int budget)
{
    return &curve->cells[(search * curve->size_count + size) * plan->budget_count + budget];
}

typedef struct {
    int search, size, budget;
} rbc_curve_place;

static inline rbc_curve_place rbc_curve_place_of(const rbc_curve_plan *plan, const rbc_curve *curve,
                                                 int cell)
{
    int row = cell / plan->budget_count;
    return (rbc_curve_place){row / curve->size_count, row % curve->size_count,
                             cell % plan->budget_count};
}

/* Clear the curve even on failure. After a cancellation its figures mean nothing. */
rbc_status rbc_curve_run(const rbc_curve_plan *plan, rbc_curve *curve, rbc_error *err);
void rbc_curve_clear(rbc_curve *curve);

/* curve_score.c */

/* Lowers each unproved reference to the best cost that any attempt found, and fills the scores. */
rbc_status rbc_curve_score(const rbc_curve_plan *plan, rbc_curve *curve, rbc_error *err);

/* A curve's two tables (curve_report.c). Each ends with the rows of `exact`, which set the optima.
 */

typedef struct {
    const rbc_curve_plan *plan;
    const rbc_curve *curve;
    int64_t unproved, unconfirmed, refuted; /* optima */
} rbc_curve_findings;

/* A row for each search, size and budget. */
rbc_status rbc_curve_report_scores(const rbc_curve_findings *findings, rbc_report **out,
                                   rbc_error *err);
/* And for each repeat and demand. */
rbc_status rbc_curve_report_attempts(const rbc_curve_findings *findings, rbc_report **out,
                                     rbc_error *err);

/* Its plot (curve_plot.c): the gap against time, and each measure that has something to show
 * against the library's size and against the budget. */

rbc_plot_point rbc_ratio_point(double x, const rbc_score *score);
rbc_plot_point rbc_percent_point(double x, const rbc_mean *share);

/* False without memory. A failed write shows in the stream's error flag. */
bool rbc_curve_plot(const rbc_curve_plan *plan, const rbc_curve *curve, const char *title,
                    FILE *svg);

#endif
