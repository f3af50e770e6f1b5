/* A set of loads. A load is a type with the items that one unit of it holds. */
#ifndef RBC_SEARCH_PACKING_LOADS_H
#define RBC_SEARCH_PACKING_LOADS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int32_t kind;
    int64_t count; /* at least 1 */
} rbc_portion;

typedef struct {
    int32_t type, length;
    size_t first;  /* of its portions, which are by rising kind */
    int64_t units; /* that hold it, where the set is a plan */
} rbc_load;

/* All zeros is an empty set. Once memory runs out, `failed` stays set. */
typedef struct {
    rbc_load *of;
    int32_t count;
    rbc_portion *portions;
    size_t portion_count, room, portion_room;
    int32_t *slots; /* a hash table of loads, counted from 1 */
    size_t slot_count;
    bool failed;
} rbc_loads;

void rbc_loads_clear(rbc_loads *loads);

/* Empties the set, and keeps its memory. */
void rbc_loads_reset(rbc_loads *loads);

/* Adds `units` to the load with that count per kind, which joins the set if it is new. Returns its
 * index, or -1 without memory. */
int32_t rbc_loads_add(rbc_loads *loads, int32_t type, const int64_t *counts, int32_t kinds,
                      int64_t units);

/* Likewise for portions that lie outside the set. */
int32_t rbc_loads_add_portions(rbc_loads *loads, int32_t type, const rbc_portion *portions,
                               int32_t length, int64_t units);

static inline const rbc_portion *rbc_portions_of(const rbc_loads *loads, int32_t index)
{
    return loads->portions + loads->of[index].first;
}

/* Adds a load of another set. */
static inline int32_t rbc_loads_copy(rbc_loads *loads, const rbc_loads *others, int32_t index,
                                     int64_t units)
{
    const rbc_load *load = &others->of[index];
    return rbc_loads_add_portions(loads, load->type, rbc_portions_of(others, index), load->length,
                                  units);
}

/* Writes a count per kind, of no more than `limit` each; NULL is no limit. */
void rbc_loads_spread(const rbc_loads *loads, int32_t index, const int64_t *limit, int64_t *counts,
                      int32_t kinds);

#endif
