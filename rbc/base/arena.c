#include "rbc/base/arena.h"

#include <stdlib.h>

enum { SMALLEST_BLOCK = 1 << 15, LARGEST_SPARE = 1 << 23 };

struct rbc_arena_block {
    struct rbc_arena_block *next;
    size_t size, below; /* its own bytes, and those of the blocks before it */
    _Alignas(RBC_ARENA_ALIGNMENT) char memory[];
};

static void free_blocks(rbc_arena *arena, struct rbc_arena_block **link)
{
    while (*link) {
        struct rbc_arena_block *block = *link;
        *link = block->next;
        arena->held -= block->size;
        free(block);
    }
}

void *rbc_arena_grow(rbc_arena *arena, size_t bytes)
{
    struct rbc_arena_block **link = arena->at.block ? &arena->at.block->next : &arena->first;
    if (!*link || (*link)->size < bytes) {
        free_blocks(arena, link);
        size_t spare = arena->held < LARGEST_SPARE ? arena->held : LARGEST_SPARE;
        size_t size = bytes + spare + SMALLEST_BLOCK;
        *link = aligned_alloc(RBC_ARENA_ALIGNMENT, sizeof **link + size);
        if (!*link) {
            arena->failed = true;
            return NULL;
        }
        (*link)->next = NULL;
        (*link)->size = size;
        (*link)->below = arena->held;
        arena->held += size;
    }
    struct rbc_arena_block *block = *link;
    arena->at = (rbc_arena_mark){block, block->memory + bytes, block->memory + block->size};
    return block->memory;
}

size_t rbc_arena_used(const rbc_arena *arena)
{
    const struct rbc_arena_block *block = arena->at.block;
    return block ? block->below + (size_t)(arena->at.top - block->memory) : 0;
}

void rbc_arena_clear(rbc_arena *arena)
{
    free_blocks(arena, &arena->first);
    *arena = (rbc_arena){0};
}
