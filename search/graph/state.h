/* A configuration that grows one component at a time: the node of the paper's search graph. */
#ifndef RBC_SEARCH_GRAPH_STATE_H
#define RBC_SEARCH_GRAPH_STATE_H

#include "rbc/base/error.h"
#include "rbc/model/model.h"

#include <stddef.h>

#define RBC_DEAD_END RBC_WIDE_MAX

/* Read the fields freely; only the functions below change them. */
typedef struct {
    const rbc_model *model;
    int64_t *counts;     /* always within `max`, `pack`, `excludes` and `max_kinds` */
    rbc_wide *remaining; /* need minus net amount, per resource; short if positive */
    rbc_wide cost;       /* of `counts` */
    rbc_wide floor;      /* the least that `counts` or more can cost: a break may undercut `cost` */
    int64_t kinds;       /* components in use */
    int64_t faults;      /* short resources, and `requires` that are not met */
    struct rbc_state_index *index;
} rbc_state;

typedef enum {
    RBC_MOVED,
    RBC_BLOCKED, /* no valid configuration lies that way */
    RBC_TOO_BIG  /* a count or sum would overflow, so nothing is known of what lies that way */
} rbc_move;

/* Valid as long as the state is, whatever moves are made. */
typedef struct {
    const int32_t *components;
    int32_t count;
} rbc_choices;

/* Valid until the next call of rbc_state_key(). */
typedef struct {
    const uint8_t *bytes;
    size_t length;
} rbc_key;

/* The model must outlive the state. Reset it before use. */
rbc_status rbc_state_create(const rbc_model *model, rbc_state **out, rbc_error *err);
void rbc_state_destroy(rbc_state *state); /* accepts NULL */

/* Starts over from the least counts that `min` allows. Unless it moved, the state is of no use. */
rbc_move rbc_state_reset(rbc_state *state, const rbc_wide *need);

/* Goes to the component's next possible count: one more, or a whole pack. Unless it moved, the
 * state is unchanged. */
rbc_move rbc_state_add(rbc_state *state, int32_t component);

/* Undoes the latest rbc_state_add() that moved and is not undone yet. */
void rbc_state_remove(rbc_state *state, int32_t component);

/* Likewise for a lot of 1 to RBC_MAX_COUNT units, which is rounded up to a pack and cut to `max`.
 */
rbc_move rbc_state_add_lot(rbc_state *state, int32_t component, int64_t units);

/* Undoes the latest move, given the count that its component had before. */
void rbc_state_restore(rbc_state *state, int32_t component, int64_t count);

/* Whether `excludes` and `max_kinds` let a component come into use that is not in use. */
bool rbc_state_may_use(const rbc_state *state, int32_t component);

/* Whether they and `max` allow more of the component. */
static inline bool rbc_state_is_available(const rbc_state *state, int32_t component)
{
    const rbc_model *model = state->model;
    bool is_plain = !model->rules && state->kinds < model->max_kinds;
    return state->counts[component] < model->max[component] &&
           (is_plain || state->counts[component] > 0 || rbc_state_may_use(state, component));
}

/* Whether `counts` is a valid configuration. */
static inline bool rbc_state_complete(const rbc_state *state)
{
    return state->faults == 0;
}

/* No valid configuration with at least these counts is cheaper. RBC_DEAD_END says there is none. */
rbc_wide rbc_state_bound(const rbc_state *state);

/* A short list, best value first, such that any valid configuration with at least these counts
 * has more of one of them. For a complete state, any cheaper one has. */
rbc_choices rbc_state_choices(const rbc_state *state);

/* Whether the state is complete, and more of this component cannot make it cheaper. Unless a
 * callback may reject it, a search must pass such a choice over: a free one would never run out. */
bool rbc_state_is_sated(const rbc_state *state, int32_t component);

/* Every component, for going on from a complete state that was rejected. */
rbc_choices rbc_state_all_choices(const rbc_state *state);

/* States with the same key can be completed in the same ways, at the same extra cost. It holds the
 * remaining demand, and the counts that a bound or rule depends on. A `whole` key holds every count
 * instead, as it must when a callback judges configurations. */
rbc_key rbc_state_key(rbc_state *state, bool whole);

#endif
