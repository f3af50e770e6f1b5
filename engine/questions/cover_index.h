/* Finds, among many configurations, one that covers another: it has no higher count of anything and
 * no higher cost. A trie of their uses keeps that far below a comparison with each. */
#ifndef RBC_ENGINE_QUESTIONS_COVER_INDEX_H
#define RBC_ENGINE_QUESTIONS_COVER_INDEX_H

#include "engine/solve/result.h"
#include "rbc/base/arena.h"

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
