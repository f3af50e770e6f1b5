#include "engine/library/stored_limit.h"

#include <stdio.h>

void rbc_limit_to_store(const rbc_demand *demand, int32_t resource, rbc_stored_limit *out)
{
    const rbc_catalog *catalog = demand->catalog;
    bool is_zero = demand->at_most[resource].numerator == 0;
    out->amount = is_zero ? 1 : rbc_number_to_double(demand->at_most[resource]);
    int length = snprintf(out->name, sizeof out->name, "%s%s", catalog->resource_names[resource],
                          is_zero ? "<=0" : "<=");
    /* Spaces set it apart from a real resource of that name, which is never too long for them. */
    while (rbc_catalog_find_resource(catalog, out->name) >= 0) {
        out->name[length++] = ' ';
        out->name[length] = '\0';
    }
}
