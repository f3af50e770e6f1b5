#include "engine/library/demand_list.h"

#include "rbc/base/array.h"

void rbc_demand_list_clear(rbc_demand_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        rbc_demand_destroy(list->items[i]);
    free(list->items);
    *list = (rbc_demand_list){0};
}

rbc_status rbc_demand_list_add(rbc_demand_list *list, const rbc_catalog *catalog,
                               rbc_demand **added, rbc_error *err)
{
    if (list->count == list->room &&
        !rbc_array_grow(&list->items, &list->room, list->count + 1, sizeof(rbc_demand *)))
        return rbc_no_memory(err);
    rbc_status status = rbc_demand_create(catalog, added, err);
    if (status == RBC_OK)
        list->items[list->count++] = *added;
    return status;
}
