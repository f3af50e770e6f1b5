/* What a state looks up about its model, and its scratch memory. Private to search/state*.c. */
#ifndef RBC_SEARCH_GRAPH_STATE_INDEX_H
#define RBC_SEARCH_GRAPH_STATE_INDEX_H

#include "search/graph/state.h"

typedef struct {
    rbc_choices providers; /* best value first */
    bool consumed;         /* if not, one surplus is as good as another */
    double least_rate;     /* just below the least that one more unit of it can add to the floor */
} rbc_resource_index;

typedef struct rbc_state_index {
    rbc_resource_index *resources;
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
