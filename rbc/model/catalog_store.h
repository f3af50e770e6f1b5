/* The memory behind a catalogue, for the code that builds or reads one. */
#ifndef RBC_MODEL_CATALOG_STORE_H
#define RBC_MODEL_CATALOG_STORE_H

#include "rbc/base/names.h"
#include "rbc/io/source.h"
#include "rbc/model/demand.h"
#include "rbc/model/text_columns.h"

typedef struct rbc_catalog_store {
    rbc_names components, resources;
    int32_t *start, *resource;
    rbc_wide *amount, *price;
    int64_t *min, *max;
    rbc_number *units;
    rbc_text_columns text;

    rbc_rules *rules;
    int32_t *links;
    rbc_price_break *breaks;

    rbc_origin origin;
    int64_t *offset;
    bool *mirrored;

    /* The demands that came with it are in one of these, if any. */
    rbc_source *instance; /* read again for each stream, so that their number costs no memory */
    rbc_number *needs;    /* one per resource: the right-hand side of an MPS or LP file */
    rbc_demand *limits;   /* from the foot of a table; any other demand starts from them too */
} rbc_catalog_store;

#endif
