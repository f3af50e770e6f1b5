#include "cases/learn/regression_tree.h"

#include "rbc/base/simd.h"

#include <stdlib.h>
#include <string.h>

typedef rbc_tree_lanes lanes;
typedef int32_t int_lanes __attribute__((vector_size(sizeof(lanes))));

enum { SLOTS_AT_ONCE = 4 }; /* their sums stay in registers */

typedef struct {
    const rbc_tree_data *data;
    rbc_random random;
    const int *rows; /* of the node at hand */
    int count;
} grower;

typedef struct {
    int feature; /* -1 if nothing splits the rows */
    float threshold, gain;
} split;

RBC_INLINE lanes point_of(const grower *g, int i, int vector)
{
    return g->data->points[(size_t)g->rows[i] * g->data->vectors + vector];
}

RBC_INLINE const float *ranks_of(const grower *g, int i)
{
    return &g->data->ranks[(size_t)g->rows[i] * g->data->slots];
}

/* Uniform between each feature's extremes. */
RBC_INLINE lanes draw_thresholds(grower *g, int vector)
{
    lanes low = point_of(g, 0, vector);
    lanes high = low;
    for (int i = 1; i < g->count; i++) {
        lanes point = point_of(g, i, vector);
        int_lanes lower = point < low;
        int_lanes higher = point > high;
        low = (lanes)(((int_lanes)point & lower) | ((int_lanes)low & ~lower));
        high = (lanes)(((int_lanes)point & higher) | ((int_lanes)high & ~higher));
    }
    uint64_t words[sizeof(lanes) / sizeof(uint64_t)];
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        words[i] = rbc_random_next(&g->random);
    int_lanes bits;
    memcpy(&bits, words, sizeof bits);
    lanes threshold =
        low + (high - low) * __builtin_convertvector(bits & 0xffffff, lanes) * 0x1p-24F;
    int_lanes inside = threshold < high;
    return (lanes)(((int_lanes)threshold & inside) | ((int_lanes)low & ~inside));
}

/* The squared error that each threshold removes is the sum over the slots of
 * (left sum - left count * mean)^2, times count / (left count * right count). */
RBC_INLINE lanes gains_of(const grower *g, int vector, lanes thresholds)
{
    const rbc_tree_data *data = g->data;
    float count = (float)g->count;
    lanes left = {0};
    lanes squares = {0};
    for (int first = 0; first < data->slots; first += SLOTS_AT_ONCE) {
        lanes sums[SLOTS_AT_ONCE] = {0};
        float totals[SLOTS_AT_ONCE] = {0};
        left = (lanes){0};
        for (int i = 0; i < g->count; i++) {
            lanes goes_left = -__builtin_convertvector(point_of(g, i, vector) <= thresholds, lanes);
            const float *ranks = ranks_of(g, i) + first; /* may run into the next row: unused */
            left += goes_left;
            for (int s = 0; s < SLOTS_AT_ONCE; s++) {
                sums[s] += goes_left * ranks[s];
                totals[s] += ranks[s];
            }
        }
        for (int s = 0; s < SLOTS_AT_ONCE && first + s < data->slots; s++) {
            lanes excess = sums[s] - left * (totals[s] / count);
            bool neutral = data->neutral > 0 && first + s == data->slots - 1;
            squares += excess * excess * (float)(neutral ? data->neutral : 1);
        }
    }
    float leaf = (float)data->leaf;
    int_lanes allowed = (left >= leaf) & (count - left >= leaf);
    lanes gains = squares / (left * (count - left));
    return (lanes)(((int_lanes)gains & allowed) | ((int_lanes)((lanes){0} - 1) & ~allowed));
}

RBC_VECTORISED static split best_split(grower *g)
{
    split best = {.feature = -1, .gain = -1};
    /* Small nodes have many equal gains. Starting anywhere keeps the first feature from winning. */
    uint64_t start = rbc_random_next(&g->random);
    int vector = (int)((start >> 32) * g->data->vectors >> 32);
    for (int tried = 0; tried < g->data->vectors; tried++) {
        lanes thresholds = draw_thresholds(g, vector);
        lanes gains = gains_of(g, vector, thresholds);
        int best_lane = -1;
        for (unsigned i = 0; i < RBC_TREE_LANES; i++) {
            int lane = (int)((start ^ i) % RBC_TREE_LANES);
            best_lane = gains[lane] > best.gain ? lane : best_lane;
            best.gain = gains[lane] > best.gain ? gains[lane] : best.gain;
        }
        if (best_lane >= 0)
            best = (split){vector * RBC_TREE_LANES + best_lane, thresholds[best_lane], best.gain};
        vector = vector + 1 < g->data->vectors ? vector + 1 : 0;
    }
    return best;
}

static bool all_rank_alike(const grower *g)
{
    for (int i = 1; i < g->count; i++)
        for (int slot = 0; slot < g->data->slots; slot++)
            if (ranks_of(g, i)[slot] != ranks_of(g, 0)[slot])
                return false;
    return true;
}

/* Moves the rows at or below the threshold to the front, without branching, and counts them. */
static int divide(const rbc_tree_data *data, int *rows, int count, split by)
{
    const float *feature = (const float *)data->points + by.feature;
    size_t stride = (size_t)data->vectors * RBC_TREE_LANES;
    int left = 0;
    for (int i = 0; i < count; i++) {
        int row = rows[i];
        rows[i] = rows[left];
        rows[left] = row;
        left += feature[row * stride] <= by.threshold;
    }
    return left;
}

bool rbc_tree_grow(const rbc_tree_data *data, rbc_random random, rbc_tree *tree)
{
    tree->nodes = malloc(2 * (size_t)data->count * sizeof *tree->nodes);
    tree->rows = calloc(data->count, sizeof *tree->rows);
    if (!tree->nodes || !tree->rows)
        return false;
    for (int row = 0; row < data->count; row++)
        tree->rows[row] = row;

    /* Every node starts as a leaf, and the array is its own queue. */
    grower g = {.data = data, .random = random};
    tree->nodes[0] = (rbc_tree_node){.feature = -data->count};
    int size = 1;
    for (int at = 0; at < size; at++) {
        rbc_tree_node *node = &tree->nodes[at];
        int first = node->next;
        g.rows = &tree->rows[first];
        g.count = -node->feature;
        if (all_rank_alike(&g)) {
            node->feature = -1; /* one row stands for them all */
            continue;
        }
        split best = g.count >= 2 * data->leaf ? best_split(&g) : (split){.feature = -1};
        if (best.feature < 0)
            continue;
        int left = divide(data, &tree->rows[first], g.count, best);
        *node = (rbc_tree_node){best.feature, best.threshold, size};
        tree->nodes[size++] = (rbc_tree_node){.feature = -left, .next = first};
        tree->nodes[size++] = (rbc_tree_node){.feature = left - g.count, .next = first + left};
    }
    rbc_tree_node *fitted = realloc(tree->nodes, size * sizeof *fitted);
    tree->nodes = fitted ? fitted : tree->nodes;
    return true;
}

void rbc_tree_clear(rbc_tree *tree)
{
    free(tree->nodes);
    free(tree->rows);
}
