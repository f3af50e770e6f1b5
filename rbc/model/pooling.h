/* What a need for items asks of the units in all, wherever each item lies. */
#ifndef RBC_MODEL_POOLING_H
#define RBC_MODEL_POOLING_H

#include "rbc/model/catalog_items.h"

/* In one demand. It leaves a count times a weight or a size well within 128 bits. */
#define RBC_MOST_PLACED INT64_C(1000000000000)

/* How many of an item a need asks for. */
static inline rbc_wide rbc_items_wanted(const rbc_items *items, const rbc_wide *need, int32_t item)
{
    return need[items->first + item] > 0 ? need[items->first + item] : 0;
}

/* Moves every need and limit by what the wanted items add or take up, so that `pooled` asks for no
 * items. `model` is the one that the demand is posed on. The counts of items are those of `need`,
 * which may have been raised since, and the demand gives the amounts before their rounding. */
rbc_status rbc_pool_items(const rbc_demand *demand, const rbc_model *model, const rbc_wide *need,
                          rbc_wide *pooled, rbc_error *err);

/* How many of an item one unit of a component can hold, if it holds nothing else. */
int64_t rbc_items_fitting(const rbc_catalog *catalog, int32_t component, int32_t item);

#endif
