/* The length of a fixed array, and arrays that grow. */
#ifndef RBC_BASE_ARRAY_H
#define RBC_BASE_ARRAY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define RBC_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* Points `array` at so many zeros, and one more. False if there is no memory. */
#define RBC_ALLOCATE(array, count) \
    (((array) = calloc((size_t)(count) + 1, sizeof *(array))) != NULL)

/* `array` is the address of a pointer of any type. It is left as it was on failure. */
static inline bool rbc_array_grow(void *array, size_t *room, size_t wanted, size_t item_size)
{
    size_t larger = *room + *room / 2 + 16;
    if (larger < wanted)
        larger = wanted;
    void *items;
    memcpy(&items, array, sizeof items);
    items = larger <= SIZE_MAX / item_size ? realloc(items, larger * item_size) : NULL;
    if (!items)
        return false;
    memcpy(array, &items, sizeof items);
    *room = larger;
    return true;
}

/* Makes room in `items` for `wanted` of them. False if there is no memory. */
#define rbc_reserve(items, room, wanted) \
    ((size_t)(wanted) <= (room) || rbc_array_grow(&(items), &(room), wanted, sizeof *(items)))

#endif
