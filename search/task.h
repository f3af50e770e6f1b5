/* What every search is asked, and what it answers. */
#ifndef RBC_SEARCH_TASK_H
#define RBC_SEARCH_TASK_H

#include "rbc/base/arena.h"
#include "rbc/base/deadline.h"
#include "rbc/base/error.h"
#include "rbc/model/model.h"
#include "search/statistics.h"

#include <stdatomic.h>

#define RBC_NO_BUDGET RBC_WIDE_MAX

struct rbc_demand;

/* In the order of RBC_METHOD_NAMES. */
typedef enum {
    RBC_METHOD_EXACT,
    RBC_METHOD_GUIDED,
    RBC_METHOD_CBLR,
    RBC_METHOD_DEEPENING
} rbc_method;
#define RBC_METHOD_NAMES "exact|guided|cblr|deepening"

typedef struct {
    int32_t resource; /* of the catalogue: the one that stands for the item */
    int64_t count;
} rbc_held;

/* Units of one component that each hold the same items. */
typedef struct {
    int32_t component;
    int64_t units;
    int32_t kinds;
    const rbc_held *items; /* by rising resource */
} rbc_unit_load;

typedef struct {
    const rbc_unit_load *of;
    int32_t count;
} rbc_load_list;

/* Each load is cut down to what is wanted and what fits. Counts are from 0 to RBC_MAX_COUNT. */
typedef struct {
    rbc_load_list ranked; /* the most promising first; their units mean nothing */
    rbc_load_list start;  /* a plan that may hold the items */
} rbc_load_advice;

/* The configuration that met an earlier demand. It may be invalid for this one, or stale. */
typedef struct {
    int32_t used;             /* how many kinds of component */
    const int32_t *component; /* rising */
    const int64_t *count;     /* from 1 to RBC_MAX_COUNT */
    double scale;             /* about how many times larger the present demand is */
} rbc_precedent;

/* What one more unit of a resource cost an earlier LP, in the model's units. */
typedef struct {
    int32_t resource;
    double price; /* above 0 */
} rbc_shadow_price;

/* The shadow prices at one state. Their product with any remaining demand estimates, from below,
 * what is still to pay. */
typedef struct {
    uint64_t digest; /* the same for the same prices */
    int32_t count;
    const rbc_shadow_price *of;
    bool is_stale; /* prices or components have changed since, so they may overrate a remainder */
} rbc_shadow_prices;

/* What the cases behind a ranking say besides. It lasts until the next ranking. */
typedef struct {
    const double *units; /* per component: about how many they would still add, or 0 */
    const rbc_shadow_prices *const *prices;
    int32_t price_count;
} rbc_forecast;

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
    const int64_t *start;                    /* a configuration that may meet the demand, or NULL */
    rbc_forecast (*forecast)(void *context); /* for the latest `order`; may be NULL */
    /* For a demand with items. They last until the search returns. May be NULL. */
    rbc_load_advice (*loads)(void *context, const struct rbc_demand *demand);
} rbc_advice;

/* Where the ranking of `cblr` comes from, in the order of RBC_ORDER_NAMES. */
typedef enum {
    RBC_ORDER_CASES,     /* the advice, or greedy if there is none */
    RBC_ORDER_PUBLISHED, /* the advice, in the paper's own search */
    RBC_ORDER_GREEDY,
    RBC_ORDER_RANDOM
} rbc_order;
#define RBC_ORDER_NAMES "cases|published|greedy|random"

typedef enum {
    RBC_TRACE_EXPANDED,
    RBC_TRACE_BEST,   /* a valid configuration, and the cheapest so far */
    RBC_TRACE_DROPPED /* its LP shows nothing cheaper than that */
} rbc_trace_kind;

/* A node that a search spent a step on, or that improved its answer. */
typedef struct {
    rbc_trace_kind kind;
    int64_t parent;        /* what `visit` returned for it, or 0 at a root */
    const int64_t *counts; /* what is chosen so far */
    int32_t capped;        /* a component of which this node has at most `cap`, or -1 */
    int64_t cap;
    double estimate;        /* of the whole cost; 0 if there is none */
    const int32_t *ranking; /* the components to try from here, best first */
    int32_t ranked;
} rbc_trace_node;

typedef struct {
    /* Returns a number for the node, from 1. May be NULL. */
    int64_t (*visit)(void *context, const rbc_trace_node *node);
    void *context;
} rbc_tracer;

/* A search's primal and dual bounds, for a display of progress. */
typedef struct {
    bool found;
    rbc_wide cost, bound; /* of the best configuration, if one is found; as in rbc_answer */
} rbc_cost_bounds;

typedef struct {
    const rbc_wide *need; /* one per resource */
    rbc_wide budget;      /* dearer configurations do not count; or RBC_NO_BUDGET */
    double gap;           /* stop once (cost - bound) / cost is at most this; 1 takes the first */
    int64_t max_steps;    /* or RBC_UNLIMITED */
    int64_t most_work;    /* as in rbc_answer, for exact, guided and packing; 0 for no limit */
    uint64_t seed;
    rbc_limits limits;
    rbc_cost_bounds *bounds;    /* a search may update it before it asks `limits`; may be NULL */
    rbc_statistics *statistics; /* may be NULL, which spares reading the clock */
    /* How many threads have nothing to do. A long search takes some from the count, and gives them
     * back as it ends. May be NULL. */
    atomic_int *spare_threads;
    rbc_advice advice;
    const rbc_wide *advised_need; /* `need` in the units of the advice; NULL if they are the same */
    rbc_order order;
    rbc_tracer tracer; /* of cblr and guided */
    /* A rule that only code can express: true rules out these otherwise valid counts. Only the
     * searches that add to a configuration can obey it. May be NULL. */
    bool (*reject)(void *context, const int64_t *counts);
    void *reject_context;
    const int64_t *debug_solution; /* counts, for search/lp/debug_solution.h; usually NULL */
    /* The demand, if its catalogue has items; else NULL. `need` then says how many of each item to
     * place, and leaves out the room that they take. */
    const struct rbc_demand *packed;
    rbc_arena *memory; /* for the answer's loads, levels and amounts */
    bool wants_basis;
} rbc_task;

typedef struct {
    rbc_outcome outcome;
    int64_t *counts; /* the caller's array, one per component; set if optimal or feasible */
    rbc_wide cost;   /* likewise */
    rbc_wide bound;  /* no configuration is cheaper; at least 0, and meaningless if infeasible */
    int64_t steps;
    const char *obstacle; /* why it ended with no proof and at no limit; else NULL */
    int64_t work;         /* of exact, guided and packing: about nanoseconds, but repeatable */
    /* Per component, the sum of its units' levels as a fraction, or NULL for 0. With no array,
     * either nothing may idle or the levels have not been asked for. */
    const char *const *levels;
    /* These two are NULL unless components are divisible. The count of such a one is its amount
     * rounded up, and its entry here is that fraction, or NULL if it is whole. `cost` is rounded up
     * too, and `bound` is below it unless the answer is optimal. */
    const char *const *amounts;
    const char *exact_cost;
    rbc_load_list loads; /* by rising component */
    rbc_load_list basis; /* if the task wants them, the loads of the packing's LP, with no units */
} rbc_answer;

/* The highest cost that would still put a point of cost `best` outside the gap. */
static inline rbc_wide rbc_highest_wanted(rbc_wide best, double gap)
{
    if (gap >= 1)
        return -1;
    if (gap <= 0)
        return best - 1;
    return best - 1 - (rbc_wide)(rbc_wide_to_double(best) * gap * (1 - 0x1p-50));
}

static inline bool rbc_outcome_has_counts(rbc_outcome outcome)
{
    return outcome == RBC_OPTIMAL || outcome == RBC_FEASIBLE;
}

#endif
