#include "search/graph/transpositions.h"

#define HASH_NONFATAL_OOM 1
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

enum { FIRST_BLOCK = 1 << 14, LARGEST_BLOCK = 1 << 21 };

struct rbc_state_entry {
    UT_hash_handle hh;
    alignas(max_align_t) uint8_t data[]; /* the value, then the key */
};

/* Entries are cut from blocks, so that clearing does not have to visit them. */
struct rbc_state_block {
    struct rbc_state_block *older;
    size_t used, size;
    alignas(max_align_t) uint8_t data[];
};

static void *take(rbc_state_table *table, size_t size)
{
    size = (size + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
    struct rbc_state_block *block = table->blocks;
    if (!block || block->size - block->used < size) {
        size_t room = size + (table->bytes < LARGEST_BLOCK ? table->bytes : LARGEST_BLOCK);
        room = room < FIRST_BLOCK ? FIRST_BLOCK : room;
        if (table->bytes + room > table->max_bytes || !(block = malloc(sizeof *block + room)))
            return NULL;
        *block = (struct rbc_state_block){.older = table->blocks, .size = room};
        table->blocks = block;
        table->bytes += room;
    }
    block->used += size;
    return block->data + block->used - size;
}

void *rbc_state_table_find(const rbc_state_table *table, rbc_key key)
{
    struct rbc_state_entry *entry;
    HASH_FIND(hh, table->entries, key.bytes, (unsigned)key.length, entry);
    return entry ? entry->data : NULL;
}

void *rbc_state_table_add(rbc_state_table *table, rbc_key key)
{
    struct rbc_state_entry *entry = take(table, sizeof *entry + table->value_size + key.length);
    if (!entry)
        return NULL;
    memset(entry->data, 0, table->value_size);
    uint8_t *bytes = memcpy(entry->data + table->value_size, key.bytes, key.length);
    HASH_ADD_KEYPTR(hh, table->entries, bytes, (unsigned)key.length, entry);
    return entry->hh.tbl ? entry->data : NULL; /* how uthash reports that memory ran out */
}

void rbc_state_table_clear(rbc_state_table *table)
{
    HASH_CLEAR(hh, table->entries);
    while (table->blocks) {
        struct rbc_state_block *older = table->blocks->older;
        free(table->blocks);
        table->blocks = older;
    }
    table->bytes = 0;
}
