/* What every search is asked, and what it answers. */
#ifndef RBC_SEARCH_TASK_H
#define RBC_SEARCH_TASK_H

#include "rbc/base/deadline.h"
#include "rbc/base/error.h"
#include "rbc/model/model.h"
#include "search/statistics.h"

#include <stdatomic.h>

#define RBC_NO_BUDGET RBC_WIDE_MAX

/* The configuration that met an earlier demand. It may be invalid for this one, or stale. */
typedef struct {
    int32_t used;             /* how many kinds of component */
    const int32_t *component; /* rising */
    const int64_t *count;     /* from 1 to RBC_MAX_COUNT */
    double scale;             /* about how many times larger the present demand is */
} rbc_precedent;

/* Experience from outside. It only advises: a search may ignore it, and never trusts it. */
typedef struct {
    /* Writes the components worth adding when `remaining` is still needed, best first, and
     * returns how many there are. `order` has room for every component. May be NULL. */
    int32_t (*order)(void *context, const rbc_wide *remaining, int32_t *order);
    /* Writes the configurations of up to `wanted` solved demands, nearest to `need` first, and
     * returns how many there are. They last until the search returns. May be NULL. */
    int32_t (*precedents)(void *context, const rbc_wide *need, int32_t wanted,
                          rbc_precedent *nearest);
    void *context;
    const int64_t *start; /* a configuration that may meet the demand, or NULL */
} rbc_advice;

/* How a search stands, for a display of progress. */
typedef struct {
    bool found;
    rbc_wide cost, bound; /* of the best configuration, if one is found; as in rbc_answer */
} rbc_standing;

typedef struct {
    const rbc_wide *need; /* one per resource */
    rbc_wide budget;      /* dearer configurations do not count; or RBC_NO_BUDGET */
    double gap;           /* stop once (cost - bound) / cost is at most this; 1 takes the first */
    int64_t max_steps;    /* or RBC_UNLIMITED */
    uint64_t seed;
    rbc_limits limits;
    rbc_standing *standing;     /* a search may update it before it asks `limits`; may be NULL */
    rbc_statistics *statistics; /* may be NULL, which spares reading the clock */
    /* How many threads have nothing to do. A long search takes some from the count, and gives them
     * back as it ends. May be NULL. */
    atomic_int *spare_threads;
    rbc_advice advice;
    /* A rule that only code can express: true rules out these otherwise valid counts. Only the
     * searches that add one component at a time can obey it. May be NULL. */
    bool (*reject)(void *context, const int64_t *counts);
    void *reject_context;
} rbc_task;

typedef struct {
    rbc_outcome outcome;
    int64_t *counts; /* the caller's array, one per component; set if optimal or feasible */
    rbc_wide cost;   /* likewise */
    rbc_wide bound;  /* no configuration is cheaper; at least 0, and meaningless if infeasible */
    int64_t steps;
    const char *obstacle; /* why it ended with no proof and at no limit; else NULL */
} rbc_answer;

#endif
