/* Items: things that each lie whole in one unit of a component.
 *
 * In a catalogue with items, each item is one more resource, after the catalogue's own, that no
 * component provides. So a demand asks for items just as it asks for anything else.
 *
 * An item may have tags such as `arch=arm64`, and then lies only in a unit that has them too. Each
 * tag is one more dimension, in which such an item has the size 1, and a unit no room or any. */
#ifndef RBC_MODEL_CATALOG_ITEMS_H
#define RBC_MODEL_CATALOG_ITEMS_H

#include "rbc/base/names.h"
#include "rbc/model/demand.h"

/* A packing's LP has a row for each item, and its sizes are stored whole. */
enum { RBC_MAX_ITEMS = 10000, RBC_MAX_DIMENSIONS = 100 };

typedef struct rbc_items {
    int32_t count;
    int32_t first;           /* item i is resource first + i */
    int32_t dimensions;      /* the resources that the items name, and then their tags */
    const int32_t *resource; /* per dimension; -1 for a tag */
    const rbc_number *unit;  /* per dimension: a size as written is `size` times this */
    const int64_t *size;     /* a row of dimensions for each item; never negative */
    const int64_t *max;      /* per item: the most in one unit, or RBC_UNLIMITED */
    const int64_t *wanted;   /* per item: the table's own demand */
    bool has_counts;         /* or else that is one of each */
} rbc_items;

static inline bool rbc_is_item(const rbc_catalog *catalog, int32_t resource)
{
    const rbc_items *items = catalog->items;
    return items && resource >= items->first && resource - items->first < items->count;
}

static inline const int64_t *rbc_item_size(const rbc_items *items, int32_t item)
{
    return items->size + (size_t)item * items->dimensions;
}

/* How much of a dimension one unit of a component has room for, in that dimension's unit. */
rbc_wide rbc_items_capacity(const rbc_catalog *catalog, int32_t component, int32_t dimension);
/* Likewise for an entry of the catalogue's model, which is of that dimension's resource. */
rbc_wide rbc_items_room(const rbc_catalog *catalog, int32_t entry, int32_t dimension);

/* The name of a dimension's resource, or its tag. */
const char *rbc_items_dimension_name(const rbc_catalog *catalog, int32_t dimension);

/* What the demand's items take up of a resource, in the user's units. False on overflow. */
bool rbc_items_take(const rbc_demand *demand, int32_t resource, rbc_number *out);

/* A bit for each tag. */
typedef unsigned __int128 rbc_tag_set;

typedef struct {
    int64_t max, wanted;
    rbc_tag_set tags;
} rbc_item_terms;

/* Items as they are collected. Starts as zeros but for the dimensions. */
typedef struct {
    int32_t dimensions;
    int32_t resource[RBC_MAX_DIMENSIONS]; /* all different */
    bool has_counts;
    int32_t count;
    rbc_names names, tags;
    rbc_number *sizes;
    rbc_item_terms *terms;
    bool *fits; /* a row of components for each tag */
    size_t size_room, term_room, fit_room;
} rbc_item_list;

void rbc_item_list_clear(rbc_item_list *list);

/* Messages of these three give no place: the caller adds it. `size` has a number per dimension. */
rbc_status rbc_item_list_add(rbc_item_list *list, const rbc_number *size, rbc_item_terms terms,
                             rbc_error *err);
/* Names the first item that has no name yet. */
rbc_status rbc_item_list_name(rbc_item_list *list, const rbc_catalog *base, const char *name,
                              rbc_error *err);
/* Adds a tag that is new. The caller then sets `*fits`, per component, to whether it has it. */
rbc_status rbc_item_list_tag(rbc_item_list *list, const rbc_catalog *base, const char *tag,
                             bool **fits, rbc_error *err);

/* A new catalogue. It shares memory with `base`, but either may be destroyed first. */
rbc_status rbc_catalog_with_items(const rbc_catalog *base, const rbc_item_list *list,
                                  rbc_catalog **out, rbc_error *err);

#endif
