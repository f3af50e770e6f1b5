/* A sparse LP solver, which `engine` hands to the search. Nothing that it says is trusted. */
#ifndef RBC_SEARCH_SPARSE_LP_BACKEND_H
#define RBC_SEARCH_SPARSE_LP_BACKEND_H

#include "search/core/reach.h"

typedef enum {
    RBC_LP_SOLVED,
    RBC_LP_EMPTY,      /* the multipliers are a ray that is meant to show it */
    RBC_LP_UNFINISHED, /* the multipliers may still give a bound */
    RBC_LP_NO_TIME     /* likewise, and there is no time for another solve */
} rbc_sparse_result;

typedef struct rbc_sparse_lp {
    /* Takes bounds and gives values per column of the program, and multipliers per row. Only
     * those within reach are touched. Each solve starts from the basis of the last. */
    rbc_sparse_result (*solve)(struct rbc_sparse_lp *lp, const int64_t *lower, const int64_t *upper,
                               double *values, double *multipliers);
    const rbc_limits *limits; /* to be used instead of the task's */
} rbc_sparse_lp;

typedef struct rbc_sparse_solver {
    /* Loads the program and calls `use`, perhaps on another thread, and waits for it. If the
     * solver fails or has no time, `use` is not called or is left in the middle of a solve. */
    void (*run)(const rbc_program *program, const rbc_reach *reach, const rbc_limits *limits,
                void (*use)(void *context, rbc_sparse_lp *lp), void *context);
} rbc_sparse_solver;

#endif
