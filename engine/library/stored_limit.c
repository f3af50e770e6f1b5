#include "engine/library/stored_limit.h"

#include <stdio.h>
#include <string.h>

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

int32_t rbc_stored_limit_resource(const rbc_catalog *catalog, const char *name, bool *is_zero)
{
    const char *sign = strrchr(name, '<');
    if (!sign || sign[1] != '=')
        return -1;
    *is_zero = sign[2] == '0';
    const char *rest = sign + (*is_zero ? strlen("<=0") : strlen("<="));
    if (rest[strspn(rest, " ")] != '\0')
        return -1;
    rbc_stored_limit limited;
    snprintf(limited.name, sizeof limited.name, "%.*s", (int)(sign - name), name);
    return rbc_catalog_find_resource(catalog, limited.name);
}
