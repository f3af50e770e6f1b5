#include "engine/library/load_index.h"

#include "rbc/base/array.h"
#include "rbc/base/digest.h"

void rbc_load_index_clear(rbc_load_index *index)
{
    free(index->first);
    free(index->loads);
    free(index->items);
    free(index->example);
    free(index->rankings);
    free(index->entries);
    *index = (rbc_load_index){0};
}

bool rbc_load_index_add(rbc_load_index *index, const rbc_catalog *catalog, const rbc_record *record,
                        const int32_t *component, const int32_t *resource)
{
    size_t length = record->load_length + 1;
    if (!rbc_reserve(index->first, index->first_room, index->demands + 2) ||
        !rbc_reserve(index->loads, index->load_room, index->count + length) ||
        !rbc_reserve(index->items, index->item_room, index->item_count + length))
        return false;
    index->first[index->demands] = index->count;
    rbc_unit_load *load = NULL; /* while its component is lost */
    for (int32_t k = 0; k < record->load_length; k++) {
        rbc_load_entry entry = record->loads[k];
        if (entry.is_head) {
            load = component[entry.name] < 0 ? NULL : &index->loads[index->count++];
            if (load)
                *load = (rbc_unit_load){component[entry.name], .units = entry.count};
        } else if (load && rbc_is_item(catalog, resource[entry.name])) {
            index->items[index->item_count++] = (rbc_held){resource[entry.name], entry.count};
            load->kinds++;
        }
    }
    index->first[++index->demands] = index->count;
    return true;
}

typedef struct {
    uint64_t digest;
    int32_t load;
} keyed;

static int by_digest(const void *a, const void *b)
{
    const keyed *left = a, *right = b;
    if (left->digest != right->digest)
        return left->digest < right->digest ? -1 : 1;
    return left->load - right->load;
}

/* Points each load at its items, and gives it a label. Two that share a digest by chance only cost
 * some advice. */
static void label_loads(rbc_load_index *index, keyed *keys, int32_t *label)
{
    const rbc_held *held = index->items;
    for (int32_t k = 0; k < index->count; k++) {
        rbc_unit_load *load = &index->loads[k];
        keys[k] = (keyed){rbc_digest(0, load->component), k};
        for (load->items = held; held < load->items + load->kinds; held++)
            keys[k].digest += rbc_digest(held->resource + 1, held->count);
    }
    qsort(keys, index->count, sizeof *keys, by_digest);
    for (int32_t k = 0; k < index->count; k++) {
        if (k == 0 || keys[k].digest != keys[k - 1].digest)
            index->example[index->space.labels++] = keys[k].load;
        label[keys[k].load] = index->space.labels - 1;
    }
}

/* `ranked_by` is scratch: per label, the last demand that ranked it, from 1. */
static void rank_loads(rbc_load_index *index, const int32_t *label, int32_t *ranked_by)
{
    for (int32_t d = 0; d < index->demands; d++) {
        rbc_ranked *entries = index->entries + index->first[d];
        int count = 0;
        for (int32_t k = index->first[d]; k < index->first[d + 1]; k++) {
            if (ranked_by[label[k]] <= d)
                entries[count++] = (rbc_ranked){label[k], index->loads[k].units > 0 ? 1.0F : 2.0F};
            ranked_by[label[k]] = d + 1;
        }
        index->rankings[d] =
            rbc_ranking_from_levels(entries, count, index->space, RBC_UNLISTED_NEUTRAL);
    }
}

bool rbc_load_index_finish(rbc_load_index *index)
{
    size_t room = (size_t)index->count + 1;
    keyed *keys = calloc(room, sizeof *keys);
    int32_t *label = calloc(2 * room, sizeof *label);
    index->example = calloc(room, sizeof *index->example);
    index->entries = calloc(room, sizeof *index->entries);
    index->rankings = calloc(index->demands + 1, sizeof *index->rankings);
    bool has_memory = keys && label && index->example && index->entries && index->rankings;
    if (has_memory) {
        label_loads(index, keys, label);
        rank_loads(index, label, label + room);
    }
    free(keys);
    free(label);
    return has_memory;
}
