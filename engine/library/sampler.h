/* Draws demands for a catalogue whose user has none yet. */
#ifndef RBC_ENGINE_LIBRARY_SAMPLER_H
#define RBC_ENGINE_LIBRARY_SAMPLER_H

#include "engine/library/demand_list.h"

/* Appends `count` demands. Each asks for much of what a few random components provide. What those
 * consume is traced back through providers, and whatever is left over comes free, so the demand can
 * be met unless a rule forbids it. */
rbc_status rbc_sample_demands(const rbc_catalog *catalog, size_t count, uint64_t seed,
                              rbc_demand_list *list, rbc_error *err);

#endif
