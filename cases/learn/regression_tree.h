/* One extremely randomised regression tree on ranks. A node draws a threshold for every feature,
 * and keeps the one that leaves the least squared error. */
#ifndef RBC_CASES_LEARN_REGRESSION_TREE_H
#define RBC_CASES_LEARN_REGRESSION_TREE_H

#include "cases/learn/learner.h"

enum { RBC_TREE_LANES = 8 };
typedef float rbc_tree_lanes __attribute__((vector_size(RBC_TREE_LANES * sizeof(float))));

/* What all the trees of a forest are grown from. */
typedef struct {
    int count, slots;
    int vectors;            /* for each point, padded with zeros */
    rbc_tree_lanes *points; /* a point's features lie side by side, and are all tried at once */
    float *ranks;           /* by row and slot, from the middle rank */
    int neutral;            /* the weight of the last slot; 0 if it is a label like the others */
    int leaf;
} rbc_tree_data;

typedef struct {
    int feature; /* below 0 in a leaf: minus the number of its rows */
    float threshold;
    int next; /* the child at or below the threshold, with the other after it; or the first row */
} rbc_tree_node;

typedef struct {
    rbc_tree_node *nodes;
    int *rows;
} rbc_tree;

/* False if there is no memory. Clear the tree either way. */
bool rbc_tree_grow(const rbc_tree_data *data, rbc_random random, rbc_tree *tree);
void rbc_tree_clear(rbc_tree *tree);

/* The training rows whose mean ranks are the tree's prediction. */
static inline const int *rbc_tree_leaf(const rbc_tree *tree, const float *point, int *count)
{
    const rbc_tree_node *node = tree->nodes;
    while (node->feature >= 0)
        node = &tree->nodes[node->next + (point[node->feature] > node->threshold)];
    *count = -node->feature;
    return &tree->rows[node->next];
}

#endif
