/* What --idle and --fixed make of a scenario's model.
 *
 * Whole counts give whole multiples of a resource's unit, so a demand may be rounded up to one.
 * Levels give any amount. A resource that they move therefore gets a unit in which the demand is
 * whole as it stands. */
#ifndef RBC_ENGINE_SOLVE_IDLING_H
#define RBC_ENGINE_SOLVE_IDLING_H

#include "engine/options/options.h"
#include "engine/solve/model_copy.h"
#include "rbc/model/demand.h"

/* All zeros, which is safe to clear, if nothing may idle. */
typedef struct {
    bool *idles;          /* per component */
    bool *fixed;          /* per resource of the catalogue, like the rest */
    bool *continuous;     /* some amount of it scales */
    rbc_number *units;    /* of the model's amounts */
    rbc_wide *plain_need; /* the latest demand in the catalogue's units, as a library knows them */
} rbc_idling;

/* Marks the entries that scale in `copy`, which has the catalogue's rows and perhaps a last one. */
rbc_status rbc_idling_init(rbc_idling *idling, const rbc_catalog *catalog,
                           const rbc_what_if *what_if, rbc_model_copy *copy, rbc_error *err);
void rbc_idling_clear(rbc_idling *idling);

/* Chooses the units for a demand, and sets `*changed` if that changes the amounts in `copy`. */
rbc_status rbc_idling_fit(rbc_idling *idling, const rbc_demand *demand, rbc_model_copy *copy,
                          bool *changed, rbc_error *err);

#endif
