/* A catalogue: names, and a model with the units that scale it. Immutable once built. */
#ifndef RBC_MODEL_CATALOG_H
#define RBC_MODEL_CATALOG_H

#include "rbc/base/number.h"
#include "rbc/io/cell/unit.h"
#include "rbc/model/model.h"

/* No scaled amount, price or need is larger, which leaves room to add them up. */
#define RBC_MAX_SCALED ((rbc_wide)1 << 120)

/* How a catalogue made from an MPS or LP file maps back to that file's terms. */
typedef struct {
    const int64_t *offset; /* a variable is offset + count, or offset - count if mirrored */
    const bool *mirrored;
    rbc_number constant; /* the objective is constant + cost, or constant - cost if maximizing */
    bool maximizing;
} rbc_origin;

/* The unit in which a table has a resource. */
typedef struct {
    char unit[RBC_UNIT_ROOM]; /* "" if it states none, or only the resource's name does */
    bool is_mixed;            /* its cells had several, so that a plain number is ambiguous */
} rbc_stated_unit;

typedef struct rbc_catalog {
    rbc_model model;
    const char *const *component_names;
    const char *const *resource_names;
    const rbc_number *resource_units; /* an amount as written is model.amount times its unit */
    rbc_number price_unit;            /* likewise for prices, setups and breaks */
    const rbc_origin *origin;         /* NULL if counts and cost are the file's own terms */
    const struct rbc_items *items;    /* NULL if there are none: see catalog_items.h */
    bool has_demands;                 /* in the same file */
    struct rbc_catalog_store *store;  /* owns all of the above */
} rbc_catalog;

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
