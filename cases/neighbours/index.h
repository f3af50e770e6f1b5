/* Exact k-nearest-neighbour retrieval by Euclidean distance, in single precision. A small set is
 * scanned with vector instructions, and a large one gets a tree of bounding boxes. An index never
 * changes once built, so threads may share it. */
#ifndef RBC_CASES_NEIGHBOURS_INDEX_H
#define RBC_CASES_NEIGHBOURS_INDEX_H

#include "rbc/status.h"

typedef struct rbc_index rbc_index;

typedef struct {
    int index; /* the point's place among those given */
    float squared_distance;
} rbc_neighbour;

/* Copies `count` points, which may be none, of `dimensions` coordinates each. One that is not
 * finite is an error. */
rbc_status rbc_index_build(const float *points, int count, int dimensions, rbc_index **out,
                           rbc_error *err);

/* Likewise, but the last `categories` coordinates are whole numbers that only match or differ. Each
 * that differs adds RBC_MISMATCH to a squared distance, as an indicator for every value would. */
enum { RBC_MISMATCH = 2 };
rbc_status rbc_index_build_mixed(const float *points, int count, int dimensions, int categories,
                                 rbc_index **out, rbc_error *err);
void rbc_index_destroy(rbc_index *index);

/* Writes the k points nearest to a finite query, or all if there are fewer, and returns how many.
 * The nearest comes first, and of equally near ones the lowest index. Allocates nothing. */
int rbc_index_nearest(const rbc_index *index, const float *query, int k, rbc_neighbour *nearest);

#endif
