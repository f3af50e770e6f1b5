/* Upper limits as searches see them. "At most N of a resource" is "at least -N of its negative", so
 * the model gets one more row for each resource that is limited. */
#ifndef RBC_MODEL_LIMITED_MODEL_H
#define RBC_MODEL_LIMITED_MODEL_H

#include "rbc/model/demand.h"

/* All zeros is safe to clear. */
typedef struct {
    rbc_model model; /* the base's rows, and then the negated ones, by rising resource */
    int32_t limit_count;
    int32_t *limited; /* the resource of each negated row */
    int32_t *start, *resource;
    rbc_wide *amount;
    bool *scales;
} rbc_limited_model;

/* `base` starts with the rows of the demand's catalogue, and must outlive the copy. */
rbc_status rbc_limited_model_init(rbc_limited_model *copy, const rbc_model *base,
                                  const rbc_demand *demand, rbc_error *err);
void rbc_limited_model_clear(rbc_limited_model *copy);

/* Whether the demand limits just these resources, by whatever amounts. */
bool rbc_limited_model_serves(const rbc_limited_model *copy, const rbc_demand *demand);

/* How many needs a model with the rows of `base` can come to, once it is limited. */
static inline size_t rbc_most_rows(const rbc_model *base)
{
    return 2 * (size_t)base->resources;
}

/* Fills `need` for the catalogue's own model, limited by the demand. */
rbc_status rbc_limited_need(const rbc_demand *demand, rbc_wide *need, rbc_error *err);

#endif
