/* One demand's packing problem, reduced to what can matter.
 *
 * Items that nothing tells apart are one kind. A component stays, as a type, unless another can
 * always stand in for it. Only the rows that some fleet could break are kept. */
#ifndef RBC_SEARCH_PACKING_INSTANCE_H
#define RBC_SEARCH_PACKING_INSTANCE_H

#include "rbc/base/arena.h"
#include "rbc/model/pooling.h"

/* What is to be packed, in the terms of a catalogue with items. */
typedef struct {
    const rbc_catalog *catalog;
    const rbc_model *model; /* the catalogue's, with any what-ifs and the rows of upper limits */
    const rbc_wide *need;   /* per row: for no items, but for what they take up besides */
    const int64_t *wanted;  /* per item */
    const bool *has_need;   /* per dimension: whether more is needed than the items take up */
} rbc_packing_demand;

typedef struct {
    int32_t kinds, dimensions;
    int32_t *kind_of; /* per item; -1 if none is wanted */
    int64_t *size;    /* a row of dimensions for each kind */
    int64_t *wanted;  /* per kind; at least 1 */
    int64_t *most;    /* per kind: in one unit, and no more than is wanted */
    int64_t placed;   /* the sum of `wanted` */

    /* What a fleet must meet besides holding the items. Its components are the types, by rising
     * price. */
    rbc_model side;
    rbc_wide *need;     /* per row of that */
    int32_t *component; /* per type */
    int32_t *type_of;   /* per component, or -1 */
    int64_t *capacity;  /* a row of dimensions for each type; no load that fits needs more */
    bool *is_plain;     /* per type: any count will do, each unit at the same price */
} rbc_packing_instance;

/* It all lies in `arena`. */
rbc_status rbc_packing_instance_init(rbc_packing_instance *instance,
                                     const rbc_packing_demand *demand, rbc_arena *arena,
                                     rbc_error *err);

static inline const int64_t *rbc_kind_size(const rbc_packing_instance *instance, int32_t kind)
{
    return instance->size + (size_t)kind * instance->dimensions;
}

static inline const int64_t *rbc_type_capacity(const rbc_packing_instance *instance, int32_t type)
{
    return instance->capacity + (size_t)type * instance->dimensions;
}

static inline bool rbc_has_room_for(const int64_t *capacity, const int64_t *used,
                                    int32_t dimensions)
{
    for (int32_t d = 0; d < dimensions; d++)
        if (capacity[d] < used[d])
            return false;
    return true;
}

/* How many of a kind fit in `room`, up to `limit`. */
static inline int64_t rbc_fitting(const rbc_packing_instance *instance, int32_t kind,
                                  const int64_t *room, int64_t limit)
{
    const int64_t *size = rbc_kind_size(instance, kind);
    if (limit > instance->most[kind])
        limit = instance->most[kind];
    for (int32_t d = 0; d < instance->dimensions; d++) {
        if (size[d] > room[d])
            return 0;
        if ((rbc_wide)size[d] * limit > room[d])
            limit = room[d] / size[d];
    }
    return limit;
}

/* Takes the room for so many of a kind; a negative count gives it back. */
static inline void rbc_take_room(const rbc_packing_instance *instance, int32_t kind, int64_t count,
                                 int64_t *room)
{
    for (int32_t d = 0; d < instance->dimensions; d++)
        room[d] -= count * rbc_kind_size(instance, kind)[d];
}

/* The first type that can take over a load which uses so much of `type`, at no loss; or `type`. */
int32_t rbc_cheapest_holder(const rbc_packing_instance *instance, int32_t type,
                            const int64_t *used);

/* No unit of the type is bought for less. */
rbc_wide rbc_least_unit_price(const rbc_model *model, int32_t type);

#endif
