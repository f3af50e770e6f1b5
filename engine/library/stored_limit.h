/* How a library keeps an upper limit: as a quantity of a resource called `NAME<=`, which is then
 * part of the demand's key. No quantity is 0, so a limit of 0 is 1 of `NAME<=0`. */
#ifndef RBC_ENGINE_LIBRARY_STORED_LIMIT_H
#define RBC_ENGINE_LIBRARY_STORED_LIMIT_H

#include "rbc/base/names.h"
#include "rbc/model/demand.h"

typedef struct {
    char name[RBC_MAX_NAME + 8];
    double amount;
} rbc_stored_limit;

/* For a resource that the demand limits. */
void rbc_limit_to_store(const rbc_demand *demand, int32_t resource, rbc_stored_limit *out);

/* The resource that a stored name limits, or -1. The name is none of the catalogue's own. */
int32_t rbc_stored_limit_resource(const rbc_catalog *catalog, const char *name, bool *is_zero);

/* Sets the need or the limit that a stored quantity stands for, if the catalogue has its resource.
 */
rbc_status rbc_restore_quantity(rbc_demand *demand, const char *name, double stored,
                                rbc_error *err);

#endif
