/* How an index lies in memory: shared by the code that builds it and the code that searches it.
 *
 * Points are stored in blocks of eight, a vector for each coordinate. In a large set they are put
 * in k-d order, so that each run of 32 (a leaf) is compact, as is each run of 8 leaves, of 64, and
 * so on. A node holds the bounding boxes of eight such runs, and one pass measures them all. */
#ifndef RBC_CASES_NEIGHBOURS_INDEX_LAYOUT_H
#define RBC_CASES_NEIGHBOURS_INDEX_LAYOUT_H

#include "cases/neighbours/index.h"

enum {
    RBC_FLOAT_LANES = 8,
    RBC_LEAF_BLOCKS = 4,
    RBC_LEAF_POINTS = RBC_LEAF_BLOCKS * RBC_FLOAT_LANES,
    RBC_SCAN_POINTS = 1024, /* up to here a scan beats the tree */
    RBC_TREE_LEVELS = 9     /* enough for any int count */
};

typedef float rbc_float_lanes __attribute__((vector_size(RBC_FLOAT_LANES * sizeof(float))));

struct rbc_index {
    int count, dimensions, categories;
    int leaves;
    rbc_float_lanes *blocks; /* padded to whole leaves with points at infinity */
    int *indices;            /* of each stored point; INT_MAX for padding */
    int levels;              /* 0 without a tree */
    /* For each level from the leaves up, node and dimension: the low ends, then the high ends. */
    rbc_float_lanes *boxes[RBC_TREE_LEVELS];
    int children[RBC_TREE_LEVELS]; /* how many boxes each level has */
};

#endif
