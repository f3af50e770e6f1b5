#include "search/graph/frontier.h"

#include "rbc/base/array.h"

#include <assert.h>

enum { MOST_NODES = 1 << 19 }; /* 24 MB, and some tens of thousands of steps */

int32_t rbc_beam_tree_add(rbc_beam_tree *tree, rbc_beam_node node)
{
    size_t id = tree->count > 0 ? tree->count : RBC_ROOT_NODE;
    tree->is_full |= id == MOST_NODES || !rbc_reserve(tree->nodes, tree->room, id + 1);
    if (tree->is_full)
        return RBC_NO_NODE;
    tree->nodes[id] = node;
    tree->count = id + 1;
    return (int32_t)id;
}

/* Going up, the first node of a component has its final count. */
void rbc_beam_tree_go_to(const rbc_beam_tree *tree, int32_t node, rbc_state *state,
                         const rbc_wide *need)
{
    rbc_state_reset(state, need);
    for (; node != RBC_ROOT_NODE; node = tree->nodes[node].parent) {
        int32_t j = tree->nodes[node].component;
        if (tree->nodes[node].count > state->counts[j])
            rbc_state_add_lot(state, j, tree->nodes[node].count - state->counts[j]);
    }
}

static int32_t merge(rbc_beam_node *nodes, int32_t a, int32_t b)
{
    int32_t top = RBC_NO_NODE, *link = &top;
    while (a != RBC_NO_NODE && b != RBC_NO_NODE) {
        int32_t first = nodes[b].priority < nodes[a].priority ? b : a;
        b = first == b ? a : b;
        a = nodes[first].right;
        nodes[first].right = nodes[first].left;
        *link = first;
        link = &nodes[first].left;
    }
    *link = a != RBC_NO_NODE ? a : b;
    return top;
}

void rbc_queue_push(rbc_beam_tree *tree, int32_t *queue, int32_t node)
{
    tree->nodes[node].left = tree->nodes[node].right = RBC_NO_NODE;
    *queue = merge(tree->nodes, *queue, node);
}

int32_t rbc_queue_pop(rbc_beam_tree *tree, int32_t *queue)
{
    int32_t first = *queue;
    assert(first != RBC_NO_NODE);
    *queue = merge(tree->nodes, tree->nodes[first].left, tree->nodes[first].right);
    return first;
}

void rbc_frontier_add(rbc_frontier *frontier, rbc_beam_tree *tree, size_t depth, int32_t node)
{
    assert(depth <= frontier->count);
    tree->is_full |= !rbc_reserve(frontier->levels, frontier->room, depth + 1);
    if (tree->is_full)
        return;
    if (depth == frontier->count)
        frontier->levels[frontier->count++] = (rbc_beam_level){RBC_NO_NODE, RBC_NO_NODE};
    rbc_queue_push(tree, &frontier->levels[depth].fresh, node);
}
