/* A demand on one catalogue, in the user's own units. */
#ifndef RBC_MODEL_DEMAND_H
#define RBC_MODEL_DEMAND_H

#include "rbc/base/text.h"
#include "rbc/model/catalog.h"

#include <stddef.h>

/* What a number says of a resource's net amount. */
typedef enum {
    RBC_NO_SIDE,
    RBC_AT_LEAST = 1,
    RBC_AT_MOST = 2,
    RBC_EXACTLY = RBC_AT_LEAST | RBC_AT_MOST
} rbc_side;

/* The net amount of `resource` is at least, or at most, `value` times that of `per`. */
typedef struct {
    int32_t resource, per;
    rbc_side side; /* never both */
    rbc_number value;
} rbc_ratio;

typedef struct rbc_demand {
    const rbc_catalog *catalog;
    char *name;          /* never NULL */
    size_t name_room;    /* so that a stream can refill one demand without allocating */
    rbc_number *amounts; /* the least net amount of each resource */
    rbc_number *at_most; /* the most, where rbc_demand_limits() says so; NULL until there is one */
    int32_t limit_count;
    rbc_ratio *ratios; /* by rising resource, `per` and side */
    int32_t ratio_count;
    size_t ratio_room;
    bool is_set_in_code; /* and not read from a table */
    rbc_text inputs;     /* the files that it was read from; see rbc_inputs_add() */
} rbc_demand;

/* Whether the resource has an upper limit. */
static inline bool rbc_demand_limits(const rbc_demand *demand, int32_t resource)
{
    return demand->limit_count > 0 && demand->at_most[resource].denominator != 0;
}

/* An unnamed demand for nothing. */
rbc_status rbc_demand_create(const rbc_catalog *catalog, rbc_demand **out, rbc_error *err);
void rbc_demand_destroy(rbc_demand *demand); /* accepts NULL */

/* Makes it that again. */
void rbc_demand_reset(rbc_demand *demand);

rbc_status rbc_demand_rename(rbc_demand *demand, const char *name, rbc_error *err);

/* Makes it the same as `from`, which is for the same catalogue. */
rbc_status rbc_demand_copy(rbc_demand *demand, const rbc_demand *from, rbc_error *err);

/* Replaces that side of the resource, or both. */
rbc_status rbc_demand_bound(rbc_demand *demand, int32_t resource, rbc_side side, rbc_number amount,
                            rbc_error *err);
void rbc_demand_lift_limit(rbc_demand *demand, int32_t resource);

/* Likewise for a side as the user sees it. An MPS or LP file's row is a resource for its lower
 * side, and minus one for its upper. */
rbc_status rbc_demand_state(rbc_demand *demand, int32_t resource, rbc_side side, rbc_number amount,
                            rbc_error *err);
/* A number with no sign before it does not say which side of such a row it is for. */
rbc_status rbc_refuse_plain_row(const rbc_catalog *catalog, int32_t resource, rbc_error *err);

/* Fills `need`, one per resource, in multiples of `units` and rounded up. */
rbc_status rbc_demand_scale_in(const rbc_demand *demand, const rbc_number *units, rbc_wide *need,
                               rbc_error *err);

/* Likewise for the rows of its upper limits: minus each of them, by rising resource. */
rbc_status rbc_demand_scale_limits(const rbc_demand *demand, const rbc_number *units,
                                   rbc_wide *need, rbc_error *err);

static inline rbc_status rbc_demand_scale(const rbc_demand *demand, rbc_wide *need, rbc_error *err)
{
    return rbc_demand_scale_in(demand, demand->catalog->resource_units, need, err);
}

/* The needs and then the limits, in the catalogue's units: up to rbc_most_rows() of them. */
rbc_status rbc_limited_need(const rbc_demand *demand, rbc_wide *need, rbc_error *err);

static inline size_t rbc_most_rows(const rbc_model *model)
{
    return 2 * (size_t)model->resources;
}

#endif
