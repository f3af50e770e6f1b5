/* The cheapest configurations in order, and the queue and the index that finding them takes. */
#ifndef RBC_ENGINE_QUESTIONS_TOP_H
#define RBC_ENGINE_QUESTIONS_TOP_H

#include "engine/solve/method.h"
#include "engine/solve/result.h"
#include "rbc/base/arena.h"
#include "rbc/base/wide.h"

#include <stddef.h>

/* top.c */

typedef struct {
    int64_t wanted;
    /* Hears of each rank in turn, or once of why there is none. */
    rbc_status (*report)(void *context, const rbc_answer *answer, rbc_error *err);
    void *context;
    bool cut_short;      /* set if a limit ended the list early */
    int64_t bookkeeping; /* set to the comparisons and moves that it made, outside its searches */
} rbc_ranks;

/* A configuration is left out if another has no higher count and no higher cost. One is optimal if
 * it is proved for its rank. `answer` ends up as the first rank. */
rbc_status rbc_top(rbc_searcher *searcher, const rbc_task *task, rbc_ranks *ranks,
                   rbc_answer *answer, rbc_error *err);

/* cost_queue.c */

typedef struct {
    rbc_wide cost;
    int64_t arrival;
    void *item;
} rbc_queue_entry;

/* Zero it to start, and free `entries` at the end. The cheapest is the first. */
typedef struct {
    rbc_queue_entry *entries;
    size_t count, room;
    int64_t arrivals;
    int64_t moves; /* of entries so far: a measure of its work */
} rbc_cost_queue;

bool rbc_cost_queue_push(rbc_cost_queue *queue, rbc_wide cost, void *item); /* false: no memory */
void *rbc_cost_queue_pop(rbc_cost_queue *queue);

/* Puts all entries in the order in which they would leave. */
void rbc_cost_queue_sort(rbc_cost_queue *queue);

/* cover_index.c */

typedef struct {
    rbc_wide cost;
    bool minimal; /* proved to cover no other configuration */
    rbc_load_list loads;
    int32_t used;
    rbc_use uses[]; /* by rising component */
} rbc_point;

/* Zero it to start. */
typedef struct rbc_cover_index {
    rbc_use use;            /* that leads here from the parent */
    const rbc_point *point; /* whose uses end here, or NULL */
    struct rbc_cover_index *parent, *child, *sibling;
} rbc_cover_index;

/* The point is borrowed. False without memory. */
bool rbc_cover_index_add(rbc_cover_index *index, const rbc_point *point, rbc_arena *memory);

/* The cheapest other point that covers `point`, or NULL. `counts` is that point with a count for
 * every component. Adds the nodes that it looked at to `*visits`. */
const rbc_point *rbc_cover_index_find(const rbc_cover_index *index, const rbc_point *point,
                                      const int64_t *counts, int64_t *visits);

#endif
