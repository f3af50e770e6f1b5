/* A stack of memory. A search takes from its top and gives back by mark, so that once it is warm
 * no node calls malloc. */
#ifndef RBC_BASE_ARENA_H
#define RBC_BASE_ARENA_H

#include "rbc/base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

enum { RBC_ARENA_ALIGNMENT = 32 };

typedef struct {
    struct rbc_arena_block *block;
    char *top, *end;
} rbc_arena_mark;

/* Zero it to start. */
typedef struct {
    rbc_arena_mark at;
    struct rbc_arena_block *first;
    size_t held; /* bytes taken from the system */
    bool failed; /* some request returned NULL, so that a run of them needs one check */
} rbc_arena;

void *rbc_arena_grow(rbc_arena *arena, size_t bytes);
void rbc_arena_clear(rbc_arena *arena);

/* Declares an arena that is cleared as its block ends. */
#define RBC_LOCAL_ARENA(name) RBC_LOCAL(rbc_arena_clear) rbc_arena name = {0}

/* Aligned for vectors, and not cleared. */
static inline void *rbc_arena_take(rbc_arena *arena, size_t bytes)
{
    bytes = (bytes + RBC_ARENA_ALIGNMENT - 1) & ~(size_t)(RBC_ARENA_ALIGNMENT - 1);
    if (bytes >= (size_t)(arena->at.end - arena->at.top))
        return rbc_arena_grow(arena, bytes);
    void *memory = arena->at.top;
    arena->at.top += bytes;
    return memory;
}

#define RBC_TAKE(arena, type, count) ((type *)rbc_arena_take(arena, sizeof(type) * (size_t)(count)))

static inline void *rbc_arena_take_zeros(rbc_arena *arena, size_t bytes)
{
    void *memory = rbc_arena_take(arena, bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

static inline void *rbc_arena_copy(rbc_arena *arena, const void *from, size_t bytes)
{
    void *memory = rbc_arena_take(arena, bytes);
    return memory ? memcpy(memory, from, bytes) : NULL;
}

#define RBC_TAKE_ZEROS(arena, type, count) \
    ((type *)rbc_arena_take_zeros(arena, sizeof(type) * (size_t)(count)))
#define RBC_COPY(arena, from, count) rbc_arena_copy(arena, from, sizeof *(from) * (size_t)(count))

/* The bytes below the top. */
size_t rbc_arena_used(const rbc_arena *arena);

/* Gives back everything taken since `mark` was copied from `arena->at`. */
static inline void rbc_arena_release(rbc_arena *arena, rbc_arena_mark mark)
{
    arena->at = mark;
}

#endif
