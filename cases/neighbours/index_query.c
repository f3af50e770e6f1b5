/* Distances are compared by their bits, which for floats of 0 or more are in the same order. */
#include "cases/neighbours/index_layout.h"

#include "rbc/base/simd.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int32_t int_lanes __attribute__((vector_size(sizeof(rbc_float_lanes))));

enum { INFINITE_BITS = 0x7f800000, SCAN_BLOCKS = RBC_SCAN_POINTS / RBC_FLOAT_LANES };

typedef struct {
    const rbc_index *index;
    const float *query;
    rbc_neighbour *nearest; /* in order; places not yet filled hold points at infinity */
    int k;
    int32_t limit; /* no neighbour is further than this */
} search;

RBC_INLINE int32_t bits_of(float distance)
{
    int32_t bits;
    memcpy(&bits, &distance, sizeof bits);
    return bits;
}

RBC_INLINE int64_t key_of(rbc_neighbour neighbour)
{
    return (int64_t)bits_of(neighbour.squared_distance) << 32 | neighbour.index;
}

RBC_INLINE int_lanes lesser(int_lanes a, int_lanes b)
{
    for (int lane = 0; lane < RBC_FLOAT_LANES; lane++)
        a[lane] = a[lane] < b[lane] ? a[lane] : b[lane];
    return a;
}

/* A bit for each lane that is no more than `limit`. */
RBC_INLINE uint32_t lanes_within(int_lanes distances, int32_t limit)
{
    int_lanes signs = distances - (limit + 1);
#ifdef __SSE__
    typedef float half __attribute__((vector_size(sizeof(rbc_float_lanes) / 2)));
    rbc_float_lanes x = (rbc_float_lanes)signs;
    return __builtin_ia32_movmskps((half){x[0], x[1], x[2], x[3]}) |
           __builtin_ia32_movmskps((half){x[4], x[5], x[6], x[7]}) << 4;
#else
    uint32_t mask = 0;
    for (int lane = 0; lane < RBC_FLOAT_LANES; lane++)
        mask |= (uint32_t)(signs[lane] < 0) << lane;
    return mask;
#endif
}

/* The k-th lowest lane, for k up to the number of lanes. */
RBC_INLINE int32_t kth_lowest(int_lanes values, int k)
{
    int_lanes ahead = {0};
    for (int lane = 0; lane < RBC_FLOAT_LANES; lane++)
        ahead -= (values[lane] - values) >> 31;
    int_lanes candidates = values & ((ahead - k) >> 31);
    int32_t highest = 0;
    for (int lane = 0; lane < RBC_FLOAT_LANES; lane++)
        highest = candidates[lane] > highest ? candidates[lane] : highest;
    return highest;
}

RBC_INLINE void offer(search *s, rbc_neighbour candidate)
{
    int64_t key = key_of(candidate);
    int at = s->k - 1;
    if (key >= key_of(s->nearest[at]))
        return;
    for (; at > 0 && key < key_of(s->nearest[at - 1]); at--)
        s->nearest[at] = s->nearest[at - 1];
    s->nearest[at] = candidate;
}

RBC_INLINE rbc_float_lanes mismatches(rbc_float_lanes difference)
{
    return (rbc_float_lanes)((difference != 0) & bits_of(RBC_MISMATCH));
}

RBC_INLINE void measure_leaf(const search *s, size_t leaf, rbc_float_lanes *distances)
{
    size_t dimensions = s->index->dimensions, numeric = dimensions - s->index->categories;
    const rbc_float_lanes *blocks = &s->index->blocks[leaf * RBC_LEAF_BLOCKS * dimensions];
    rbc_float_lanes sums[RBC_LEAF_BLOCKS] = {0};
    for (size_t d = numeric; d < dimensions; d++)
        for (size_t b = 0; b < RBC_LEAF_BLOCKS; b++)
            sums[b] += mismatches(s->query[d] - blocks[b * dimensions + d]);
    for (size_t d = 0; d < numeric; d++)
        for (size_t b = 0; b < RBC_LEAF_BLOCKS; b++) {
            rbc_float_lanes difference = s->query[d] - blocks[b * dimensions + d];
            sums[b] += difference * difference;
        }
    for (size_t b = 0; b < RBC_LEAF_BLOCKS; b++)
        distances[b] = sums[b];
}

RBC_INLINE void offer_leaf(search *s, size_t leaf, const rbc_float_lanes *distances)
{
    uint32_t within = 0;
    for (int b = 0; b < RBC_LEAF_BLOCKS; b++)
        within |= lanes_within((int_lanes)distances[b], s->limit) << b * RBC_FLOAT_LANES;
    if (!within)
        return;
    const int *indices = &s->index->indices[leaf * RBC_LEAF_POINTS];
    for (; within; within &= within - 1) {
        int at = __builtin_ctz(within);
        offer(s,
              (rbc_neighbour){indices[at], distances[at / RBC_FLOAT_LANES][at % RBC_FLOAT_LANES]});
    }
    int32_t furthest = bits_of(s->nearest[s->k - 1].squared_distance);
    s->limit = furthest < s->limit ? furthest : s->limit;
}

/* Mispredicted branches cost more than distances do. So all distances come first, and the least of
 * each lane bound the k-th nearest: few points beyond the answer are then offered. */
RBC_INLINE void scan(search *s, size_t first_leaf, size_t leaves, rbc_float_lanes *distances)
{
    int_lanes least = (int_lanes){0} + INFINITE_BITS;
    for (size_t leaf = 0; leaf < leaves; leaf++) {
        rbc_float_lanes *own = &distances[leaf * RBC_LEAF_BLOCKS];
        measure_leaf(s, first_leaf + leaf, own);
        for (int b = 0; b < RBC_LEAF_BLOCKS; b++)
            least = lesser(least, (int_lanes)own[b]);
    }
    if (s->limit == INFINITE_BITS && s->k <= RBC_FLOAT_LANES)
        s->limit = kth_lowest(least, s->k);
    for (size_t leaf = 0; leaf < leaves; leaf++)
        offer_leaf(s, first_leaf + leaf, &distances[leaf * RBC_LEAF_BLOCKS]);
}

RBC_INLINE rbc_float_lanes positive_part(rbc_float_lanes x)
{
    return (rbc_float_lanes)((int_lanes)x & ~((int_lanes)x >> 31));
}

/* Lower bounds on the distances to a node's children, with the lane in the last three bits. They
 * are shrunk by more than two sums of these terms can differ, however they are rounded. */
RBC_INLINE int_lanes measure_node(const search *s, int level, int node)
{
    size_t dimensions = s->index->dimensions, numeric = dimensions - s->index->categories;
    const rbc_float_lanes *box = &s->index->boxes[level][node * dimensions * 2];
    rbc_float_lanes sum = {0};
    for (size_t d = 0; d < dimensions; d++) {
        rbc_float_lanes gap =
            positive_part(box[2 * d] - s->query[d]) + positive_part(s->query[d] - box[2 * d + 1]);
        sum += d < numeric ? gap * gap : mismatches(gap);
    }
    sum *= 1 / (1 + 4 * FLT_EPSILON * (float)dimensions);
    const int_lanes lanes = {0, 1, 2, 3, 4, 5, 6, 7};
    int_lanes absent = (s->index->children[level] - 1 - node * RBC_FLOAT_LANES - lanes) >> 31;
    return ((int_lanes)sum & -RBC_FLOAT_LANES) | lanes | (absent & INT32_MAX);
}

/* Depth first, the nearest box first. */
RBC_INLINE void descend(search *s)
{
    int_lanes bounds[RBC_TREE_LEVELS];
    int top = s->index->levels - 1;
    int level = top;
    int node = 0;
    bounds[level] = measure_node(s, level, node);
    while (level <= top) {
        int32_t least = INT32_MAX;
        for (int lane = 0; lane < RBC_FLOAT_LANES; lane++)
            least = bounds[level][lane] < least ? bounds[level][lane] : least;
        if ((least & -RBC_FLOAT_LANES) > s->limit) {
            level++;
            node /= RBC_FLOAT_LANES;
            continue;
        }
        bounds[level] |= ((bounds[level] - least - 1) >> 31) & INT32_MAX;
        int child = node * RBC_FLOAT_LANES + least % RBC_FLOAT_LANES;
        if (level == 0) {
            rbc_float_lanes distances[RBC_LEAF_BLOCKS];
            scan(s, child, 1, distances);
        } else {
            level--;
            node = child;
            bounds[level] = measure_node(s, level, node);
        }
    }
}

RBC_VECTORISED static void find_nearest(const rbc_index *index, const float *query, int k,
                                        rbc_neighbour *nearest)
{
    search s = {.index = index, .query = query, .nearest = nearest, .k = k, .limit = INFINITE_BITS};
    if (index->levels > 0) {
        descend(&s);
    } else {
        rbc_float_lanes distances[SCAN_BLOCKS];
        scan(&s, 0, index->leaves, distances);
    }
}

int rbc_index_nearest(const rbc_index *index, const float *query, int k, rbc_neighbour *nearest)
{
    k = k < index->count ? k : index->count;
    /* Without coordinates every point is at distance 0, and so would the padding be. */
    for (int i = 0; i < k; i++)
        nearest[i] = index->dimensions ? (rbc_neighbour){INT_MAX, INFINITY} : (rbc_neighbour){i, 0};
    if (k > 0 && index->dimensions > 0)
        find_nearest(index, query, k, nearest);
    return k;
}
