/* Finds, among many configurations, one that covers another: it has no higher count of anything and
 * no higher cost. A trie of their uses keeps that far below a comparison with each. */
#include "engine/questions/top.h"

static bool comes_before(rbc_use a, rbc_use b)
{
    return a.component != b.component ? a.component < b.component : a.count < b.count;
}

/* Siblings are sorted by their use. */
static rbc_cover_index *child_for(rbc_cover_index *node, rbc_use use, rbc_arena *memory)
{
    rbc_cover_index **link = &node->child;
    while (*link && comes_before((*link)->use, use))
        link = &(*link)->sibling;
    if (*link && !comes_before(use, (*link)->use))
        return *link;
    rbc_cover_index *child = RBC_TAKE(memory, rbc_cover_index, 1);
    if (!child)
        return NULL;
    *child = (rbc_cover_index){.use = use, .parent = node, .sibling = *link};
    return *link = child;
}

bool rbc_cover_index_add(rbc_cover_index *index, const rbc_point *point, rbc_arena *memory)
{
    rbc_cover_index *node = index;
    for (int32_t k = 0; node && k < point->used; k++)
        node = child_for(node, point->uses[k], memory);
    if (node)
        node->point = point;
    return node != NULL;
}

static const rbc_cover_index *next_outside(const rbc_cover_index *node)
{
    while (node && !node->sibling)
        node = node->parent;
    return node ? node->sibling : NULL;
}

const rbc_point *rbc_cover_index_find(const rbc_cover_index *index, const rbc_point *point,
                                      const int64_t *counts, int64_t *visits)
{
    const rbc_point *cheapest = NULL;
    rbc_wide cost = point->cost;
    for (const rbc_cover_index *node = index; node; ++*visits) {
        bool fits = node == index || node->use.count <= counts[node->use.component];
        if (fits && node->point && node->point != point && node->point->cost <= cost) {
            cheapest = node->point;
            cost = cheapest->cost - 1;
        }
        node = fits && node->child ? node->child : next_outside(node);
    }
    return cheapest;
}
