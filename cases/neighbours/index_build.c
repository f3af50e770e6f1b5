#include "cases/neighbours/index_layout.h"

#include "rbc/base/error.h"
#include "rbc/base/random.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { SPREAD_SAMPLE = 32 };

typedef struct {
    float key;
    int index;
} keyed_point;

typedef struct {
    const float *points;
    size_t dimensions;
    rbc_random random; /* for pivots; it shapes the tree, but no answer */
} sorter;

/* The dimension in which a sample of the points varies most. */
static size_t widest_dimension(const sorter *s, const keyed_point *run, int count)
{
    int stride = count / SPREAD_SAMPLE;
    size_t widest = 0;
    double most = -1;
    for (size_t d = 0; d < s->dimensions; d++) {
        double origin = s->points[run[0].index * s->dimensions + d];
        double sum = 0;
        double squares = 0;
        for (int i = 0; i < SPREAD_SAMPLE; i++) {
            double offset = s->points[run[i * stride].index * s->dimensions + d] - origin;
            sum += offset;
            squares += offset * offset;
        }
        double spread = squares - sum * sum / SPREAD_SAMPLE;
        if (spread > most) {
            most = spread;
            widest = d;
        }
    }
    return widest;
}

/* Moves the keys below `limit` to the front, without branching on them, and counts them. */
static int partition(keyed_point *run, int count, float limit)
{
    int below = 0;
    for (int i = 0; i < count; i++) {
        keyed_point point = run[i];
        run[i] = run[below];
        run[below] = point;
        below += point.key < limit;
    }
    return below;
}

/* Quickselect: the `wanted` lowest keys come first. */
static void select_lowest(sorter *s, keyed_point *run, int count, int wanted)
{
    while (wanted > 0 && wanted < count) {
        float pivot = run[rbc_random_between(&s->random, 0, count - 1)].key;
        int below = partition(run, count, pivot);
        if (below >= wanted) {
            count = below;
            continue;
        }
        if (below == 0) /* the pivot is the lowest key: pass all its copies */
            below = partition(run, count, nextafterf(pivot, INFINITY));
        run += below;
        count -= below;
        wanted -= below;
    }
}

/* Splits at powers of two, so that no node of the tree straddles a split above it. */
static void put_in_kd_order(sorter *s, keyed_point *run, int count)
{
    while (count > RBC_LEAF_POINTS) {
        int left = RBC_LEAF_POINTS;
        while (left < count - left)
            left *= 2;
        size_t d = widest_dimension(s, run, count);
        for (int i = 0; i < count; i++)
            run[i].key = s->points[run[i].index * s->dimensions + d];
        select_lowest(s, run, count, left);
        put_in_kd_order(s, run, left);
        run += left;
        count -= left;
    }
}

static rbc_float_lanes *new_lanes(size_t count)
{
    return aligned_alloc(sizeof(rbc_float_lanes), (count + 1) * sizeof(rbc_float_lanes));
}

static void store_points(rbc_index *index, const float *points, const keyed_point *order)
{
    size_t dimensions = index->dimensions;
    for (size_t at = 0; at < (size_t)index->leaves * RBC_LEAF_POINTS; at++) {
        const float *point =
            at < (size_t)index->count ? &points[order[at].index * dimensions] : NULL;
        rbc_float_lanes *block = &index->blocks[at / RBC_FLOAT_LANES * dimensions];
        for (size_t d = 0; d < dimensions; d++)
            block[d][at % RBC_FLOAT_LANES] = point ? point[d] : INFINITY;
        index->indices[at] = at < (size_t)index->count ? order[at].index : INT_MAX;
    }
}

static void widen(float ends[2], rbc_float_lanes low, rbc_float_lanes high)
{
    for (int lane = 0; lane < RBC_FLOAT_LANES; lane++) {
        float top = high[lane] < INFINITY ? high[lane] : -INFINITY; /* padding has no extent */
        ends[0] = low[lane] < ends[0] ? low[lane] : ends[0];
        ends[1] = top > ends[1] ? top : ends[1];
    }
}

/* Fills in the box of one leaf, or of one node of the level below. */
static void enclose(rbc_index *index, int level, size_t child)
{
    size_t dimensions = index->dimensions;
    rbc_float_lanes *node = &index->boxes[level][child / RBC_FLOAT_LANES * dimensions * 2];
    for (size_t d = 0; d < dimensions; d++) {
        float ends[2] = {INFINITY, -INFINITY};
        bool exists = child < (size_t)index->children[level];
        if (exists && level > 0) {
            const rbc_float_lanes *below = &index->boxes[level - 1][(child * dimensions + d) * 2];
            widen(ends, below[0], below[1]);
        }
        for (size_t b = 0; exists && level == 0 && b < RBC_LEAF_BLOCKS; b++) {
            rbc_float_lanes block = index->blocks[(child * RBC_LEAF_BLOCKS + b) * dimensions + d];
            widen(ends, block, block);
        }
        node[2 * d][child % RBC_FLOAT_LANES] = ends[0];
        node[2 * d + 1][child % RBC_FLOAT_LANES] = ends[1];
    }
}

static bool build_tree(rbc_index *index)
{
    for (int children = index->leaves; children > 1;) {
        int nodes = (children + RBC_FLOAT_LANES - 1) / RBC_FLOAT_LANES;
        int level = index->levels++;
        index->children[level] = children;
        index->boxes[level] = new_lanes((size_t)nodes * index->dimensions * 2);
        if (!index->boxes[level])
            return false;
        for (int child = 0; child < nodes * RBC_FLOAT_LANES; child++)
            enclose(index, level, child);
        children = nodes;
    }
    return true;
}

static bool fill_index(rbc_index *index, const float *points)
{
    size_t stored = (size_t)index->leaves * RBC_LEAF_POINTS;
    index->blocks = new_lanes(stored / RBC_FLOAT_LANES * index->dimensions);
    index->indices = malloc((stored + 1) * sizeof *index->indices);
    keyed_point *order = calloc(stored + 1, sizeof *order);
    bool ok = index->blocks && index->indices && order;
    if (ok) {
        bool large = index->count > RBC_SCAN_POINTS;
        for (int i = 0; i < index->count; i++)
            order[i].index = i;
        if (large && index->dimensions > 0)
            put_in_kd_order(&(sorter){.points = points, .dimensions = index->dimensions}, order,
                            index->count);
        store_points(index, points, order);
        ok = !large || build_tree(index);
    }
    free(order);
    return ok;
}

rbc_status rbc_index_build(const float *points, int count, int dimensions, rbc_index **out,
                           rbc_error *err)
{
    return rbc_index_build_mixed(points, count, dimensions, 0, out, err);
}

rbc_status rbc_index_build_mixed(const float *points, int count, int dimensions, int categories,
                                 rbc_index **out, rbc_error *err)
{
    *out = NULL;
    for (size_t i = 0; i < (size_t)count * dimensions; i++)
        if (!isfinite(points[i]))
            return rbc_fail(err, RBC_ERR_RANGE, "case %zu has a coordinate that is out of range",
                            i / dimensions + 1);
    rbc_index *index = calloc(1, sizeof *index);
    if (!index)
        return rbc_no_memory(err);
    index->count = count;
    index->dimensions = dimensions;
    index->categories = categories;
    index->leaves = count / RBC_LEAF_POINTS + (count % RBC_LEAF_POINTS > 0);
    if (!fill_index(index, points)) {
        rbc_index_destroy(index);
        return rbc_no_memory(err);
    }
    *out = index;
    return RBC_OK;
}

void rbc_index_destroy(rbc_index *index)
{
    if (!index)
        return;
    for (int level = 0; level < index->levels; level++)
        free(index->boxes[level]);
    free(index->blocks);
    free(index->indices);
    free(index);
}
