/* Random problems, as in Brinker and Hüllermeier (2007), section 4.2: amounts from -1 to 3, and
 * prices from 1 to 3.
 *
 * Up to the paper's size, needs are from 1 to 5, and are drawn again until a configuration costs at
 * most 25. Beyond it that would take too long, so each demand is made from a configuration. */
#ifndef RBC_ENGINE_EXPERIMENTS_GENERATOR_H
#define RBC_ENGINE_EXPERIMENTS_GENERATOR_H

#include "rbc/model/demand.h"

enum { RBC_PAPER_SIZE = 5, RBC_PAPER_COST = 25 };

typedef struct rbc_generator rbc_generator;

/* Draws the catalogue. Both sizes are at least 1. */
rbc_status rbc_generator_create(int32_t resources, int32_t components, uint64_t seed,
                                rbc_generator **out, rbc_error *err);
void rbc_generator_destroy(rbc_generator *generator); /* accepts NULL */

/* The generator owns the catalogue, and the demand, which lasts until the next is drawn. */
const rbc_catalog *rbc_generator_catalog(const rbc_generator *generator);
rbc_status rbc_generator_next(rbc_generator *generator, const rbc_demand **demand, rbc_error *err);

#endif
