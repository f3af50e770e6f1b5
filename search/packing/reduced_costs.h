/* What a worth row says of each load, in whole numbers.
 *
 * Price the items at their weights, and the side model's rows at any multipliers that are not
 * negative. Every plan then costs at least `bound`, plus the `surcharge` of any type that it uses,
 * plus what any one of its loads is worth less than the most for its type (Lagrangian relaxation).
 * So a plan of a given cost can only have the loads whose worth reaches a floor. */
#ifndef RBC_SEARCH_PACKING_REDUCED_COSTS_H
#define RBC_SEARCH_PACKING_REDUCED_COSTS_H

#include "search/packing/generation.h"

typedef struct {
    const rbc_worth_row *row;
    int shift;      /* the next three are costs times 2 to this power */
    rbc_wide *rate; /* per type: the worth of a unit, for its items and its amounts */
    rbc_wide total; /* the worth of the items and the needs */
    bool is_known;  /* false if those have too many digits */
} rbc_reduced_costs;

/* For the row that was made from this LP. `costs->rate` has room for each type. */
void rbc_reduced_costs_init(rbc_reduced_costs *costs, const rbc_master *master,
                            const rbc_worth_row *row);

/* No plan costs the result or less, which is at most `cap`. */
rbc_wide rbc_lagrangian_excluded(const rbc_reduced_costs *costs,
                                 const rbc_packing_instance *instance, rbc_wide cap);

/* Per type: no plan that costs `cap` or less has a load that is worth less. */
void rbc_worth_floors(const rbc_reduced_costs *costs, const rbc_packing_instance *instance,
                      rbc_wide cap, rbc_wide *floors);

#endif
