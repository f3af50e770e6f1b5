/* The states that a beam has reached: as a tree, and as queues of those that wait at each depth. */
#ifndef RBC_SEARCH_GRAPH_FRONTIER_H
#define RBC_SEARCH_GRAPH_FRONTIER_H

#include "search/graph/state.h"

enum { RBC_NO_NODE = 0, RBC_ROOT_NODE = 1 };

typedef struct {
    int32_t parent, component;
    int64_t count;       /* that the component has here */
    double estimate;     /* of the cheapest configuration from here; it errs on the low side */
    double priority;     /* the lowest goes first */
    int64_t traced;      /* its number in the trace, or that of its nearest ancestor with one */
    int32_t left, right; /* in its queue, which is a skew heap */
} rbc_beam_node;

/* Zero it to start, and add the root first. */
typedef struct {
    rbc_beam_node *nodes;
    size_t count, room;
    bool is_full; /* a node or a depth was refused */
} rbc_beam_tree;

/* Each queue is the number of its first node. */
typedef struct {
    int32_t fresh;
    int32_t completed; /* those whose priority takes a greedy completion into account */
} rbc_beam_level;

/* Zero it to start. */
typedef struct {
    rbc_beam_level *levels;
    size_t count, room;
} rbc_frontier;

/* Returns the node's number, or RBC_NO_NODE if the tree is full. */
int32_t rbc_beam_tree_add(rbc_beam_tree *tree, rbc_beam_node node);

/* Gives the state the node's counts. */
void rbc_beam_tree_go_to(const rbc_beam_tree *tree, int32_t node, rbc_state *state,
                         const rbc_wide *need);

void rbc_queue_push(rbc_beam_tree *tree, int32_t *queue, int32_t node);
int32_t rbc_queue_pop(rbc_beam_tree *tree, int32_t *queue); /* which is not empty */

/* Queues a node as fresh, at a depth of at most the frontier's `count`. */
void rbc_frontier_add(rbc_frontier *frontier, rbc_beam_tree *tree, size_t depth, int32_t node);

#endif
