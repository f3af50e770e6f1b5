/* A demand on one catalogue, in the user's own units. */
#ifndef RBC_MODEL_DEMAND_H
#define RBC_MODEL_DEMAND_H

#include "rbc/model/catalog.h"

#include <stddef.h>

typedef struct rbc_demand {
    const rbc_catalog *catalog;
    char *name;          /* never NULL */
    size_t name_room;    /* so that a stream can refill one demand without allocating */
    rbc_number *amounts; /* one per resource */
} rbc_demand;

/* An unnamed demand for nothing. */
rbc_status rbc_demand_create(const rbc_catalog *catalog, rbc_demand **out, rbc_error *err);
void rbc_demand_destroy(rbc_demand *demand); /* accepts NULL */

/* Makes it that again. */
void rbc_demand_reset(rbc_demand *demand);

rbc_status rbc_demand_rename(rbc_demand *demand, const char *name, rbc_error *err);

/* Fills `need`, one per resource, in the model's units and rounded up. */
rbc_status rbc_demand_scale(const rbc_demand *demand, rbc_wide *need, rbc_error *err);

#endif
