/* A catalogue: names, and a model with the units that scale it. Immutable once built. */
#ifndef RBC_MODEL_CATALOG_H
#define RBC_MODEL_CATALOG_H

#include "rbc/base/number.h"
#include "rbc/io/cell/unit.h"
#include "rbc/model/model.h"

/* No scaled amount, price or need is larger, which leaves room to add them up. */
#define RBC_MAX_SCALED ((rbc_wide)1 << 120)

/* What a component is to an MPS or LP file. Results show only variables. */
typedef enum {
    RBC_PART_VARIABLE,
    RBC_PART_NEGATIVE, /* is subtracted from the one before it, which has no bound either way */
    /* The last, and the only one with a price. Two rows make it the cost less a floor, which each
     * solve has to find: see engine/solve/floor.h. */
    RBC_PART_EXCESS
} rbc_part;

/* How a catalogue made from an MPS or LP file maps back to that file's terms. */
typedef struct {
    const int64_t *offset; /* a variable is offset + count, or offset - count if mirrored */
    const bool *mirrored;
    const rbc_part *part;
    rbc_number constant; /* the objective is constant + cost, or constant - cost if maximizing */
    bool maximizing;
} rbc_origin;

/* The unit in which a table has a resource. */
typedef struct {
    char unit[RBC_UNIT_ROOM]; /* "" if it states none, or only the resource's name does */
    bool is_mixed;            /* its cells had several, so that a plain number is ambiguous */
    bool is_percentage; /* its amounts are not known to add up, so only a ratio may ask for it */
} rbc_stated_unit;

/* How much of a component there may be. Only a divisible one has fractions here. */
typedef struct {
    bool is_divisible;
    rbc_number min, max;  /* `max` is RBC_UNLIMITED for none */
    rbc_number min_order; /* 0 for none; 1 is a rule once the component is divisible */
    rbc_number owned;
} rbc_extent;

#define RBC_ANY_EXTENT ((rbc_extent){false, {0, 1}, {RBC_UNLIMITED, 1}, {0, 1}, {0, 1}})

static inline bool rbc_extent_has_max(const rbc_extent *extent)
{
    return extent->max.numerator != RBC_UNLIMITED || extent->max.denominator != 1;
}

/* Bounds on a component's part of all the units in use, from 0 to 1. */
typedef struct {
    rbc_number min, max;
} rbc_share;

#define RBC_ANY_SHARE ((rbc_share){{0, 1}, {1, 1}})

static inline bool rbc_share_has_min(const rbc_share *share)
{
    return share->min.numerator > 0;
}

static inline bool rbc_share_has_max(const rbc_share *share)
{
    return share->max.numerator < share->max.denominator;
}

typedef struct rbc_catalog {
    rbc_model model; /* whole: a min is rounded down, and a max, min_order or owned up */
    const char *const *component_names;
    const char *const *resource_names;
    const rbc_number *resource_units; /* an amount as written is model.amount times its unit */
    rbc_number price_unit;            /* likewise for prices, setups and breaks */
    const rbc_origin *origin;         /* NULL if counts and cost are the file's own terms */
    const struct rbc_items *items;    /* NULL if there are none: see catalog_items.h */
    const rbc_extent *extents;        /* per component, or NULL if the model says it all */
    const rbc_share *shares;          /* per component, or NULL if none is bounded */
    bool has_divisible;
    bool has_demands;                /* in the same file */
    struct rbc_catalog_store *store; /* owns all of the above */
} rbc_catalog;

static inline rbc_part rbc_catalog_part(const rbc_catalog *catalog, int32_t component)
{
    return catalog->origin ? catalog->origin->part[component] : RBC_PART_VARIABLE;
}

static inline bool rbc_catalog_needs_floor(const rbc_catalog *catalog)
{
    return rbc_catalog_part(catalog, catalog->model.components - 1) == RBC_PART_EXCESS;
}

/* The index of that name, or -1. */
int32_t rbc_catalog_find_component(const rbc_catalog *catalog, const char *name);
int32_t rbc_catalog_find_resource(const rbc_catalog *catalog, const char *name);

/* For a name that a user typed: forgives letter case and the like where that leaves one match.
 * The error suggests the nearest name. */
rbc_status rbc_catalog_match_component(const rbc_catalog *catalog, const char *name, int32_t *index,
                                       rbc_error *err);
rbc_status rbc_catalog_match_resource(const rbc_catalog *catalog, const char *name, int32_t *index,
                                      rbc_error *err);

rbc_stated_unit rbc_catalog_unit(const rbc_catalog *catalog, int32_t resource);

rbc_extent rbc_catalog_extent(const rbc_catalog *catalog, int32_t component);

static inline rbc_share rbc_catalog_share_of(const rbc_catalog *catalog, int32_t component)
{
    return catalog->shares ? catalog->shares[component] : RBC_ANY_SHARE;
}

/* Entry `entry` of the model, and a price, setup or break in it, in the user's units. */
rbc_number rbc_catalog_amount(const rbc_catalog *catalog, int32_t entry);
rbc_number rbc_catalog_price(const rbc_catalog *catalog, rbc_wide scaled);

/* While it is being read, notes a file that no output may replace. `path` may be NULL or "-". */
rbc_status rbc_catalog_add_file(rbc_catalog *catalog, const char *path, rbc_error *err);
const char *rbc_catalog_file(const rbc_catalog *catalog); /* that of its components, or NULL */
/* Refuses an output that is one of those files. */
rbc_status rbc_catalog_spare_files(const rbc_catalog *catalog, const char *output, rbc_error *err);

void rbc_catalog_destroy(rbc_catalog *catalog); /* accepts NULL */

#endif
