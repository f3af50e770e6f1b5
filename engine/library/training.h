/* Carries the tuning of `exact` through a library: which settings won, what branching on each
 * component gains, and which resources are needed together. */
#ifndef RBC_ENGINE_LIBRARY_TRAINING_H
#define RBC_ENGINE_LIBRARY_TRAINING_H

#include "engine/library/demand_list.h"
#include "engine/library/recorder.h"
#include "search/exact/exact.h"

/* Trains on the first `count` demands and then on the library's `earlier` ones, and adds the tuning
 * to the recorder's case base. It adds nothing if it is stopped, or if all those are too few. */
rbc_status rbc_training_record(rbc_recorder *recorder, const rbc_demand_list *demands, size_t count,
                               const rbc_casebase *earlier, const rbc_limits *limits,
                               rbc_error *err);

bool rbc_training_exists(const rbc_casebase *base, uint64_t edition);

/* Hands over the case base's tuning for that edition of the catalogue, if it has any. */
void rbc_training_recall(const rbc_casebase *base, const rbc_catalog *catalog, uint64_t edition,
                         rbc_exact *exact);

#endif
