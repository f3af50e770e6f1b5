/* What a state looks up about its model, and its scratch memory. Private to search/graph/. */
#ifndef RBC_SEARCH_GRAPH_STATE_INDEX_H
#define RBC_SEARCH_GRAPH_STATE_INDEX_H

#include "search/graph/state.h"

typedef struct {
    rbc_choices providers;  /* best value first */
    const double *provided; /* by a unit of each of those */
    double largest;         /* of its amounts, provided or consumed; at least 1 */
    bool consumed;          /* if not, one surplus is as good as another */
    double least_rate;      /* just below the least that one more unit of it can add to the floor */
    double least_price;     /* of a provider */
    int32_t tier; /* above that of whatever its providers consume, unless that needs it in turn */
} rbc_resource_index;

typedef struct rbc_state_index {
    rbc_resource_index *resources;
    double *amount;            /* the model's, rounded; and then what `provided` points into */
    int32_t *downstream_first; /* the resources, each before those of its providers' inputs */
    bool has_consumers;
    rbc_choices all;
    rbc_choices keyed;      /* those whose count is part of the key */
    rbc_choices requiring;  /* those that require another */
    rbc_choices discounted; /* those with price breaks */
    int32_t *lists;         /* owns every list above */
    int32_t *wanted;        /* per component, how many of those in use require it */
    uint8_t *key;
} rbc_state_index;

enum { RBC_KEY_FIELD = 24 }; /* the most bytes that a resource or component takes in a key */

rbc_state_index *rbc_state_index_create(const rbc_model *model); /* NULL without memory */
void rbc_state_index_destroy(rbc_state_index *index);            /* accepts NULL */

#endif
