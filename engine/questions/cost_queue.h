/* A binary heap that yields the cheapest item first. Ties leave in the order they came. */
#ifndef RBC_ENGINE_QUESTIONS_COST_QUEUE_H
#define RBC_ENGINE_QUESTIONS_COST_QUEUE_H

#include "rbc/base/wide.h"

#include <stddef.h>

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

#endif
