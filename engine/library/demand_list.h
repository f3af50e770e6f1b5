/* Demands held in memory, for work that goes over them more than once. */
#ifndef RBC_ENGINE_LIBRARY_DEMAND_LIST_H
#define RBC_ENGINE_LIBRARY_DEMAND_LIST_H

#include "rbc/model/demand.h"

/* All zeros is an empty one. It owns its demands. */
typedef struct {
    rbc_demand **items;
    size_t count, room;
} rbc_demand_list;

void rbc_demand_list_clear(rbc_demand_list *list);

/* Appends an unnamed demand for nothing. */
rbc_status rbc_demand_list_add(rbc_demand_list *list, const rbc_catalog *catalog,
                               rbc_demand **added, rbc_error *err);

#endif
