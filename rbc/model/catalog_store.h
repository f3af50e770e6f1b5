/* The memory behind a catalogue, for the code that builds or reads one. */
#ifndef RBC_MODEL_CATALOG_STORE_H
#define RBC_MODEL_CATALOG_STORE_H

#include "rbc/base/names.h"
#include "rbc/io/source.h"
#include "rbc/model/catalog_items.h"
#include "rbc/model/text_columns.h"

#include <stdatomic.h>

typedef struct {
    rbc_items view;
    int32_t *resource;
    rbc_number *unit;
    rbc_number *ratio; /* per dimension: the unit of its resource over its own */
    int64_t *size, *max, *wanted;
    rbc_names tags; /* of the dimensions that are no resources */
    bool *fits;     /* a row of components for each of those */
} rbc_item_store;

typedef struct rbc_catalog_store {
    rbc_catalog *base;  /* that it shares with, or NULL: see rbc_catalog_share() */
    atomic_int sharers; /* each keeps it from being destroyed once */
    rbc_item_store items;
    char **files; /* that it was read from, as absolute paths; NULL for a pipe or memory */
    size_t file_count, file_room;

    rbc_names components, resources;
    int32_t *start, *resource;
    rbc_wide *amount, *price;
    int64_t *min, *max;
    rbc_extent *extents;
    rbc_share *shares;
    rbc_number *units;
    rbc_text_columns text;
    rbc_stated_unit *measures; /* of the first resources, if any */
    size_t measure_count;

    /* What its tables leave to those that are read later. */
    rbc_names reached; /* each --column and --where that named one of their columns */
    bool has_decimal_comma;

    rbc_rules *rules;
    int32_t *links;
    rbc_price_break *breaks;

    rbc_origin origin;
    int64_t *offset;
    bool *mirrored;
    rbc_part *part;

    /* The demands that came with it are in one of these, if any. */
    rbc_source *instance; /* read again for each stream, so that their number costs no memory */
    rbc_number *needs;    /* one per resource: the right-hand side of an MPS or LP file */
    int32_t *upper_sides; /* likewise: the resource that is minus its row's upper side, or -1 */
    rbc_demand *limits;   /* from the foot of a table; any other demand starts from them too */
} rbc_catalog_store;

/* A catalogue with the components of `base`, whose memory it keeps alive. The caller gives it
 * resources, units, needs and limits of its own. NULL without memory. */
rbc_catalog *rbc_catalog_share(const rbc_catalog *base);

#endif
