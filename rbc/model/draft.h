/* A catalogue as its builder has collected it, before it is scaled. */
#ifndef RBC_MODEL_DRAFT_H
#define RBC_MODEL_DRAFT_H

#include "rbc/model/builder.h"
#include "rbc/model/catalog_store.h"

/* An amount under its resource, or a price under the count at which it starts. */
typedef struct {
    int64_t key;
    rbc_number value;
} rbc_keyed;

typedef struct {
    rbc_keyed *items;
    size_t count, room;
} rbc_keyed_list;

typedef struct {
    rbc_terms terms;
    int32_t amounts_end, breaks_end; /* each starts where the component before it ends */
} rbc_draft;

typedef struct {
    int32_t from, to; /* `to` numbers a name in `linked` until the links are resolved */
    rbc_link kind;
} rbc_draft_link;

typedef struct {
    int32_t component;
    rbc_keyed amount;
} rbc_late_amount;

struct rbc_builder {
    rbc_catalog *catalog; /* holds the names from the start */
    rbc_draft *drafts;
    size_t draft_room;
    rbc_keyed_list amounts, breaks;
    rbc_late_amount *late;
    size_t late_count, late_room, measure_room;
    rbc_draft_link *links;
    size_t link_count, link_room;
    size_t extent_count, extent_room, share_count, share_room; /* of the first components */
    rbc_strings divisible;
    rbc_names linked, left_out;
    bool has_rules, has_origin, is_finished;
    int32_t culprit; /* of a failure to finish, or -1 */
};

/* Gives the store an extent, or a share, for every component so far. NULL without memory. */
rbc_extent *rbc_builder_list_extents(rbc_builder *builder);
rbc_share *rbc_builder_list_shares(rbc_builder *builder);

/* The component that was added last, or -1. */
static inline int32_t rbc_builder_last(const rbc_builder *builder)
{
    return builder->catalog->store->components.count - 1;
}

#endif
